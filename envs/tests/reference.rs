//! The physics against plays recorded from the Mario AI Framework.

use seta_envs::platformer::sim::layout::button::RIGHT;
use seta_envs::platformer::{Stage, parse_inputs};
use std::fs;
use std::path::Path;

/// How many of the 15 recordings of a set are followed within half a pixel to their last frame,
/// and end in the same way.
fn followed(data: &Path, set: &str, levels: &str) -> usize {
    let follows = |number: &u32| {
        let level = fs::read_to_string(data.join(format!("{levels}/lvl-{number}.txt"))).unwrap();
        let name = format!("mario-traces/{set}_lvl-{number}.csv");
        let recording = fs::read_to_string(data.join(&name)).unwrap();
        let stage: Stage = level.parse().unwrap();
        let frames = stage.frames(&parse_inputs(&name, &recording).unwrap());
        recording.lines().skip(1).enumerate().all(|(index, line)| {
            let fields: Vec<_> = line.split(',').collect();
            let near =
                |ours: f64, i: usize| (ours - fields[i].parse::<f64>().unwrap()).abs() <= 0.5;
            let agrees = frames.get(index).is_some_and(|frame| {
                let status = match frame.status.as_str() {
                    "running" => "RUNNING",
                    "clear" => "WIN",
                    _ => "LOSE",
                };
                near(frame.x, 6) && near(frame.y, 7) && status == fields[14]
            });
            if !agrees {
                println!("{name} departs at {line}: {:?}", frames.get(index));
            }
            agrees
        })
    };
    (1..=15).filter(follows).count()
}

#[test]
fn follows_every_recording() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/levels");
    if !data.is_dir() {
        // Not `eprintln!`, which the test runner would hide.
        let note = format!("SKIPPED follows_every_recording: no {}\n", data.display());
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        return;
    }
    let counts = [
        followed(&data, "random_noenemy", "mario-traces/noenemy_levels"),
        followed(&data, "random", "mario"),
        followed(&data, "astar", "mario"),
    ];
    assert_eq!(counts, [15, 15, 15]);
}

/// There a player wins by passing the pole's column, at any height.
#[test]
fn a_pole_is_a_finish_line_whatever_it_stands_on() {
    for foot in ["%", "#", "-"] {
        let air = "-\n".repeat(4);
        let text = format!("--------F---\n--------{foot}---\n{air}-M\nXXXXXXXXXXXX");
        let stage: Stage = text.parse().unwrap();
        let frames = stage.frames(&[RIGHT; 60]);
        assert_eq!(frames.last().unwrap().status, "clear", "{foot}");
        assert!(stage.is_usual(), "{foot}");
    }
}
