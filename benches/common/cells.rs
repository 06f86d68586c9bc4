//! A sweep whose cells take next to no play, so that their whole time bounds the overhead.

use std::fs;
use std::path::Path;

/// Writes `sweep.toml` and its levels.
pub fn write_sweep(folder: &Path, cells: usize) {
    fs::create_dir_all(folder.join("levels")).unwrap();
    for number in 0..cells / 100 {
        // They differ in their coins.
        let coins = format!("{number:010b}").replace('0', "-").replace('1', "o");
        let level = format!("{coins}\n-\n-\n-\n-M-F\nXXXX\n");
        fs::write(folder.join(format!("levels/{number}.txt")), level).unwrap();
    }
    let sweep = "settings = { scenario = 'levels', curves = 'off', episodes = 32 }\n\
                 grid = { errors.timing = { from = 5, to = 100, step = 5 }, seed = { from = 1, to = 5 } }";
    fs::write(folder.join("sweep.toml"), sweep).unwrap();
}
