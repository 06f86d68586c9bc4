//! Games on loopback that say what a file holds, whatever they are asked.

use super::Outcome;
use seta_core::{Step, VectorEnv};
use seta_envs::remote::godot::{Door, Game, Level, Remote};
use seta_envs::remote::{Reply, Request, Unity};
use std::io::Write;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{fs, thread};

const STEPS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(60);

/// The file is the game's whole stream, with the lengths of its frames.
pub fn unity(path: &Path) -> Outcome {
    // A closed connection holds its port for a minute, so all cases share one.
    static LISTENER: LazyLock<Mutex<TcpListener>> =
        LazyLock::new(|| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().into());
    let bytes = fs::read(path)?;
    let listener = LISTENER.lock().unwrap();
    let stream = TcpStream::connect(listener.local_addr()?)?;
    let (game, _) = listener.accept()?;
    thread::scope(|scope| {
        scope.spawn(|| {
            (&game)
                .write_all(&bytes)
                .and(game.shutdown(Shutdown::Write))
        });
        let mut unity = Unity::new(stream, PATIENCE);
        for _ in 0..STEPS {
            if let Reply::View(objects) = unity.ask(&Request::GET_VIEW)? {
                assert!(objects.iter().all(|shown| !shown.text.contains('\0')));
            }
        }
        Ok(())
    })
}

/// Each line of the file is a frame.
pub fn godot(path: &Path) -> Outcome {
    let mut frames = Vec::new();
    for line in fs::read(path)?.split(|&byte| byte == b'\n') {
        frames.extend((line.len() as u32).to_le_bytes().iter().chain(line));
    }
    // This ends the talk without closing it, which would hold the port.
    frames.extend(u32::MAX.to_le_bytes());
    let game = Game {
        listen: Some((Ipv4Addr::LOCALHOST, 0).into()),
        ..Game::default()
    };
    let door = Door::open(&game, &Level::default(), 0, 0)?;
    let stream = TcpStream::connect(door.address())?;
    thread::scope(|scope| {
        scope.spawn(|| (&stream).write_all(&frames));
        play(Remote::admit(&game, vec![door])?)
    })
}

fn play(mut remote: Remote) -> Outcome {
    let (slots, size) = (remote.slots(), remote.observation_space().dimensions());
    let actions = vec![0.0; slots * remote.action_space().dimensions()];
    let (mut seen, mut steps) = (vec![0.0; slots * size], vec![Step::default(); slots]);
    for step in 0..STEPS {
        for (slot, own) in seen.chunks_mut(size).enumerate() {
            if step == 0 || steps[slot].ending.is_some() {
                remote.reset(slot, 0, own)?;
            }
        }
        remote.step(&vec![true; slots], &actions, &mut seen, &mut steps)?;
        let rewards = steps.iter().map(|step| &step.reward);
        assert!(seen.iter().chain(rewards).all(|number| number.is_finite()));
    }
    Ok(())
}
