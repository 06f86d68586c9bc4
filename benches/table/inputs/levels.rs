//! Levels, and what designers and researchers make of them.

use super::{seta, write};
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
    let gene = |number| luck.number(number as u64).share();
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
        let clears = luck.number(number as u64).below(100);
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

pub fn sweep(cells: usize, _: Stream) {
    crate::cells::write_sweep(".".as_ref(), cells);
}

/// It needs `godot3-server`.
pub fn godot_game(_: usize, _: Stream) {
    seta("example godot game");
}
