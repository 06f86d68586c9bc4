//! The figures of `docs/experience.md`: `cargo bench --bench experience -- FLOWER_HUNTER`

#[path = "common/run.rs"]
mod run;

use std::fmt::Write;
use std::path::PathBuf;

fn main() {
    scale();
    coverage();
    if let Some(folder) = std::env::args().skip(1).find(|word| word != "--bench") {
        load(folder.into());
    }
}

/// A bound that spans a tenth of the trace would show a checker that is quadratic.
fn scale() {
    for rows in [100_000, 1_000_000] {
        let mut text = "time,x,y,fear,joy,attention\n".to_owned();
        for row in 0..rows {
            let (x, attention) = (row / 1000 % 100, u8::from(row % 7 == 0));
            writeln!(
                text,
                "{row},{x},{},{},{},{attention}",
                row % 50,
                row % 11,
                row / (rows / 20)
            )
            .unwrap();
        }
        let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
        std::fs::write(&file, text).unwrap();
        let goal = format!(
            "--goal Valid(G(rises(fear)->F[0,{}]rises(joy))) --goal Sat(FJ!JFJ)",
            rows / 10
        );
        let [without, with] = ["", &goal].map(|goals| run::run("analyse", file.path(), goals));
        println!(
            "{rows} rows: {:.2} s, and with two goals {:.2} s and {:.0} MiB",
            without.seconds, with.seconds, with.mebibytes
        );
    }
}

/// The manor, and castles of 9, 90 and 900 rooms with all nine buttons and doors.
fn coverage() {
    let manor = include_str!("../examples/dungeons/manor.txt").to_owned();
    let castles = [[3, 3], [10, 9], [30, 30]].map(|[columns, rows]| {
        let name = format!("{} rooms", columns * rows);
        (name, castle(columns, rows))
    });
    for (name, map) in [("the manor".to_owned(), manor)].into_iter().chain(castles) {
        let file = tempfile::Builder::new().suffix(".txt").tempfile().unwrap();
        std::fs::write(&file, map).unwrap();
        let run = run::run("analyse", file.path(), "--behaviour coverage");
        let own = &run.document["scenarios"][0];
        println!(
            "{name}: {:.2} s, {:.0} MiB, {} tests, diversity {}, transitions {}",
            run.seconds, run.mebibytes, own["plays"], own["diversity"], own["transitions"]
        );
    }
}

/// Each room has a doorway to each beside it. Nine have a button, and the door of the one before.
fn castle(columns: usize, rows: usize) -> String {
    const SIDE: usize = 13;
    let mut map = vec![vec!['x'; columns * SIDE + 1]; rows * SIDE + 1];
    let (rooms, apart) = (columns * rows, columns * rows / 9);
    for room in 0..rooms {
        let [x, y] = [room % columns, room / columns].map(|number| number * SIDE);
        let lock = (room % apart == 0).then_some((room / apart) as u8);
        (1..SIDE).for_each(|down| map[y + down][x + 1..x + SIDE].fill('.'));
        for along in 5..8 {
            if x > 0 {
                map[y + along][x] = lock.map_or('.', |lock| char::from(b'A' + (lock + 8) % 9));
            }
            if y > 0 {
                map[y][x + along] = '.';
            }
        }
        map[y + 2][x + 10] = lock.map_or('m', |lock| char::from(b'1' + lock));
    }
    map[2][2] = 'p';
    map[rows * SIDE - 2][columns * SIDE - 2] = '0';
    let lines: Vec<_> = map.into_iter().map(String::from_iter).collect();
    lines.join("\n")
}

fn load(folder: PathBuf) {
    for level in 1..=3 {
        let found = run::run("analyse", folder.join(format!("maps/Level{level}.csv")), "").document;
        let own = &found["scenarios"][0];
        println!(
            "level {level}: load {} in {}",
            own["load"], own["intervals"]["load"]
        );
    }
}
