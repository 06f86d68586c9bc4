//! A damaged file is read or refused with a reason. `SETA_CASES` asks for a longer run.

#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
mod inputs;
#[path = "../../envs/tests/fuzz/fuzzer/mutate.rs"]
mod mutate;
mod results;
mod spoil;

use desk::Desk;
use mutate::{Dice, mutate};
use seta_core::Stream;
use std::collections::HashSet;
use std::fs;
use std::time::{Duration, Instant};

/// Further cases of an input, for as long as all are refused or none.
const SPARE: u64 = 200;
/// A changed number may ask for a long run, which is ended after so long and is no fault.
const PATIENCE: Duration = Duration::from_secs(10);

type Change = fn(&[u8], &mut Dice) -> Vec<u8>;

/// Runs the commands on many changed versions of a file. One that fails is kept.
fn try_cases(desk: &Desk, file: &str, change: Change, commands: &[&str]) {
    try_file(desk, file, change, commands, false);
}

/// The same for a file that says what to play, and so may ask for a long run or a goal that fails.
fn try_input(desk: &Desk, file: &str, change: Change, commands: &[&str]) {
    try_file(desk, file, change, commands, true);
}

fn try_file(desk: &Desk, file: &str, change: Change, commands: &[&str], is_input: bool) {
    let cases = std::env::var("SETA_CASES").map_or(16, |cases| cases.parse().unwrap());
    let (original, mut outcomes) = (fs::read(desk.path(file)).unwrap(), HashSet::new());
    for case in 0..cases + if is_input { SPARE } else { 0 } {
        if case >= cases && outcomes.len() == 2 {
            break;
        }
        let changed = change(&original, &mut Dice::new(Stream::new(case)));
        for command in commands {
            fs::write(desk.path(file), &changed).unwrap();
            let mut run = assert_cmd::Command::from(desk.command(command));
            if is_input {
                run.timeout(PATIENCE);
            }
            let began = Instant::now();
            let run = run.output().unwrap();
            let (code, told) = (run.status.code(), String::from_utf8_lossy(&run.stderr));
            let is_sound = match code {
                Some(0) => true,
                Some(1) => is_input,
                Some(2) => !told.is_empty(),
                Some(_) => false,
                None => is_input && began.elapsed() >= PATIENCE,
            };
            if !is_sound {
                let kept = format!("{}/damage-{case}", env!("CARGO_TARGET_TMPDIR"));
                fs::write(&kept, changed).unwrap();
                panic!("`{command}` with {kept} as {file}: {}\n{told}", run.status);
            }
            outcomes.insert(code == Some(2));
            fs::remove_dir_all(desk.path("out")).ok();
        }
    }
    fs::write(desk.path(file), original).unwrap();
    // Else the cases would try only the checksums, or nothing at all.
    assert_eq!(outcomes.len(), 2, "{file}: all refused, or none");
}

fn mangle(text: &[u8], dice: &mut Dice) -> Vec<u8> {
    mutate(text, text, dice)
}
