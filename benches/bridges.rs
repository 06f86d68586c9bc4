//! What the bridges to game engines cost: `cargo bench --bench bridges -- [SECTION]`
//!
//! With `GODOT_RL_PYTHON` naming a Python that has the package `godot-rl`, that is timed too.

#[path = "../envs/tests/godot/mock.rs"]
mod mock;

use serde_json::json;
use seta_core::{Step, VectorEnv};
use seta_envs::remote::godot::{Game, Remote};
use seta_experiments::game::GameFile;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const STEPS: u32 = 20_000;

fn main() {
    let sections: &[(&str, fn())] = &[("loopback", loopback), ("godot", godot)];
    let wanted = std::env::args().skip(1).find(|word| word != "--bench");
    for (name, section) in sections {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            section();
        }
    }
}

/// A game that does nothing but read each message and send an answer that it has ready.
fn idle_game(stream: TcpStream, agents: usize, numbers: usize) {
    let numbers: Vec<_> = (0..numbers).map(|n| (n as f64).sin()).collect();
    let answer = |kind: &str| {
        let answer = json!({
            "type": kind,
            "obs": vec![json!({ "obs": numbers }); agents],
            "reward": vec![0.25; agents],
            "done": vec![false; agents],
        });
        answer.to_string()
    };
    let info = mock::plain_info(agents, numbers.len()).to_string();
    let (reset, step) = (answer("reset"), answer("step"));
    mock::serve(stream, |message| match message["type"].as_str() {
        Some("env_info") => &info,
        Some("reset") => &reset,
        _ => &step,
    });
}

/// The median and the mean of whole steps, in microseconds.
fn time(mut remote: Remote, count: u32) -> [f64; 2] {
    let (slots, size) = (remote.slots(), remote.observation_space().dimensions());
    let (mut seen, mut steps) = (vec![0.0; slots * size], vec![Step::default(); slots]);
    let (active, actions) = (vec![true; slots], vec![1.0; slots]);
    let mut times = Vec::new();
    for number in 0..count {
        for (slot, seen) in seen.chunks_mut(size).enumerate() {
            if number == 0 || steps[slot].ending.is_some() {
                remote.reset(slot, 0, seen).unwrap();
            }
        }
        let began = Instant::now();
        (remote.step(&active, &actions, &mut seen, &mut steps)).unwrap();
        times.push(began.elapsed());
    }
    times.sort();
    let mean = times.iter().sum::<Duration>() / count;
    [times[times.len() / 2], mean].map(|time| time.as_secs_f64() * 1e6)
}

fn loopback() {
    for (agents, numbers) in [(1, 8), (1, 128), (16, 8), (16, 128)] {
        let game = Game {
            max_steps: 100_000,
            ..Game::default()
        };
        let (remote, _) = mock::connected(game, move |stream| idle_game(stream, agents, numbers));
        let [median, mean] = time(remote.unwrap(), STEPS);
        print!("{agents} agents, {numbers} numbers: {median:.1} µs a step (mean {mean:.1})");
        match std::env::var("GODOT_RL_PYTHON") {
            Ok(python) => println!("; godot-rl {} µs", peer(&python, agents, numbers)),
            Err(_) => println!(),
        }
    }
}

/// The median step of the Python package, against the same game.
fn peer(python: &str, agents: usize, numbers: usize) -> String {
    let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
    let address = free.unwrap();
    let mut trainer = Command::new(python)
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/godot_peer.py"))
        .args([address.port().to_string(), STEPS.to_string()])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    while trainer.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(100));
        if let Ok(stream) = TcpStream::connect(address) {
            idle_game(stream, agents, numbers);
            break;
        }
    }
    let printed = String::from_utf8(trainer.wait_with_output().unwrap().stdout).unwrap();
    printed.lines().last().unwrap_or("failed").to_owned()
}

/// The example game, which needs `godot3-server`.
fn godot() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/godot/game.toml");
    let GameFile { game, levels, .. } = GameFile::read(&path).unwrap();
    for (copies, runners) in [(1, 1), (1, 16), (2, 16)] {
        let (mut game, mut level) = (game.clone(), levels[0].clone());
        game.copies = copies;
        level.arguments.push(format!("--runners={runners}"));
        let [_, mean] = time(Remote::start(&game, &[level], 0).unwrap(), STEPS / 4);
        let rate = f64::from(copies * runners) * 1e6 / mean;
        println!("Godot, {copies} copies of {runners} agents: {rate:.0} agent steps a second");
    }
}
