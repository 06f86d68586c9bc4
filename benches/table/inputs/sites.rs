//! A guarded yard.

use super::write;
use seta_core::Stream;
use std::fmt::Write;

/// The side of a block in metres. Most have a shed, and lanes run between them.
const BLOCK: usize = 10;
const BLOCKS_A_GUARD: usize = 8;

/// One patrol, whose guards each walk round three crossings that are near each other. They
/// keep off the entries and the target, so the site is open, which is the case that takes time.
pub fn site(area: usize, luck: Stream) {
    let rows = (area / 2 / BLOCK.pow(2)).isqrt().max(2);
    let columns = (area / BLOCK.pow(2)).div_ceil(rows);
    let (width, height) = (columns * BLOCK + 1, rows * BLOCK + 1);
    let mut map = format!("type octile\nheight {height}\nwidth {width}\nmap\n");
    for y in 0..height {
        let is_shed = |x: usize| {
            let side = luck
                .number((y / BLOCK * columns + x / BLOCK) as u64)
                .below(7);
            [x, y]
                .iter()
                .all(|at| (2..2 + side).contains(&(at % BLOCK)))
        };
        map.extend((0..width).map(|x| if is_shed(x) { '@' } else { '.' }));
        map.push('\n');
    }
    write("yard.map", map);

    let place = |x: usize, y: usize| format!("[{}.5, {}.5]", x * BLOCK, y * BLOCK);
    let (entries, target) = ([place(0, 0), place(0, rows)], place(columns, rows / 2));
    let mut site = format!(
        "map = 'yard.map'\nresolution = 0.5\nentries = [{}]\n\
         target = {{ at = {target}, task = 5, escape = true }}\n[[patrol]]\n",
        entries.join(", ")
    );
    for guard in 0..(rows * columns).div_ceil(BLOCKS_A_GUARD) {
        let luck = luck.purpose("guard").number(guard as u64);
        let near = |axis: &str, count: usize, stop: u64| {
            let luck = luck.purpose(axis);
            (luck.below(count) + luck.number(stop).below(4)).min(count)
        };
        let stops =
            [0, 1, 2].map(|stop| place(1 + near("x", columns - 2, stop), near("y", rows, stop)));
        let route = stops.join(", ");
        writeln!(site, "[[patrol.guard]]\nroute = [{route}]\nrange = 8").unwrap();
    }
    write("site.toml", site);
}
