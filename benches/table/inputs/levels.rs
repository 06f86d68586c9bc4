//! Levels, and what designers and researchers make of them.

use super::{below, seta, uniform, write};
use seta_core::Stream;
use seta_envs::platformer::Recipe;
use std::fmt::Write;
use std::fs;

const COLUMNS: usize = 150;

/// Of middling daring, which keeps it possible.
fn text(columns: usize, luck: Stream) -> String {
    let recipe = Recipe {
        columns,
        jump_height: 4,
        jump_gap: 7,
    };
    let gene = |number| uniform(luck.number(number as u64));
    let mut genes: Vec<_> = (0..recipe.genes()).map(gene).collect();
    genes[0] = 0.4;
    recipe.text(&genes)
}

pub fn levels(count: usize, luck: Stream) {
    for number in 0..count {
        let level = text(COLUMNS, luck.number(number as u64));
        write(format!("levels/{number}.txt"), level);
    }
}

pub fn level(_: usize, luck: Stream) {
    levels(1, luck);
}

pub fn long_level(columns: usize, luck: Stream) {
    write("levels/0.txt", text(columns, luck));
}

/// Each level beside a copy without its goombas.
pub fn edited(count: usize, luck: Stream) {
    levels(count, luck);
    for number in 0..count {
        let level = fs::read_to_string(format!("levels/{number}.txt")).unwrap();
        write(format!("edited/{number}.txt"), level.replace('g', "-"));
    }
}

pub fn attempts(count: usize, luck: Stream) {
    levels(count, luck);
    let mut table = "level,attempts,clears\n".to_owned();
    for number in 0..count {
        let clears = below(luck.number(number as u64), 100);
        writeln!(table, "{number}.txt,100,{clears}").unwrap();
    }
    write("attempts.csv", table);
}

pub fn suite(count: usize, luck: Stream) {
    levels(count, luck);
    let suite = "[[test]]\nscenarios = ['levels']\ngoals = ['solved', 'difficulty < 20']";
    write("suite.toml", suite);
}

pub fn recordings(count: usize, luck: Stream) {
    levels(count, luck);
    for number in 0..count {
        let recording = seta(&format!("replay levels/{number}.txt"));
        write(format!("recordings/{number}.csv"), recording);
    }
}

pub fn ranking(count: usize, luck: Stream) {
    levels(count, luck);
    seta("rank levels --episodes 32 --curves off");
    fs::rename("results/rank-001", "ranking").unwrap();
}

/// Cells that take next to no play, so that their whole time bounds the overhead.
pub fn sweep(cells: usize, _: Stream) {
    for number in 0..cells / 100 {
        // They differ in their coins.
        let coins = format!("{number:010b}").replace('0', "-").replace('1', "o");
        let level = format!("{coins}\n-\n-\n-\n-M-F\nXXXX\n");
        write(format!("levels/{number}.txt"), level);
    }
    let sweep = "settings = { scenario = 'levels', curves = 'off', episodes = 32 }\n\
                 grid = { errors.timing = { from = 5, to = 100, step = 5 }, seed = { from = 1, to = 5 } }";
    write("sweep.toml", sweep);
}

/// It needs `godot3-server`.
pub fn godot_game(_: usize, _: Stream) {
    seta("example godot game");
}
