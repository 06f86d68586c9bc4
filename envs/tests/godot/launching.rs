//! Games as child processes.

use seta_envs::remote::Launched;
use seta_envs::remote::godot::{Game, Level, Remote};
use std::fs::File;
use std::io::Read;
use std::process::Command;

fn error_of(command: &str) -> String {
    let game = Game {
        command: Some(command.to_owned()),
        action_repeat: Some(3),
        speedup: Some(2.5),
        ..Game::default()
    };
    let level = Level {
        name: "cave".to_owned(),
        arguments: vec!["--level=$HOME".to_owned()],
    };
    Remote::start(&game, &[level], 0).err().unwrap().0
}

#[test]
fn a_game_that_quits_is_quoted_and_has_got_its_arguments() {
    let error = error_of(r#"sh -c 'echo "$@"; exit 3' game"#);
    let parts = [
        "cave: the game never connected",
        "status: 3",
        "--level=$HOME --port=",
        "--env_seed=",
        "--action_repeat=3 --speedup=2.5",
    ];
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn commands_that_cannot_run() {
    assert!(error_of("./absent").contains("cannot start ./absent"));
    assert!(error_of("game 'open").contains("quote"));
    assert!(error_of(" ").contains("empty"));
}

#[test]
fn what_a_wrapper_has_started_ends_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let wrapper = "sh -c '(sleep 30; echo survived) > pipe & wait'";
    let launched = Launched::start_in(folder.path(), wrapper, &[], &[]).unwrap();
    let mut reader = File::open(pipe).unwrap();
    drop(launched);
    let mut said = String::new();
    reader.read_to_string(&mut said).unwrap();
    assert_eq!(said, "");
}
