//! The game's side of the protocol, on a thread.

use serde_json::{Value, json};
use seta_core::RunError;
use seta_envs::remote::Wire;
use seta_envs::remote::godot::{Door, Game, Level, Remote};
use std::net::{Ipv4Addr, TcpStream};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Lets `play` be the game, on a free port.
pub fn connected<T: Send + 'static>(
    mut game: Game,
    play: impl FnOnce(TcpStream) -> T + Send + 'static,
) -> (Result<Remote, RunError>, JoinHandle<T>) {
    game.listen = Some((Ipv4Addr::LOCALHOST, 0).into());
    let level = Level {
        name: "mock".to_owned(),
        ..Level::default()
    };
    let door = Door::open(&game, &level, 0, 7).unwrap();
    let stream = TcpStream::connect(door.address()).unwrap();
    let thread = thread::spawn(move || play(stream));
    (Remote::admit(&game, vec![door]), thread)
}

/// Gives each message but the handshake to `answer`, until the trainer leaves.
pub fn serve<R: AsRef<[u8]>>(stream: TcpStream, mut answer: impl FnMut(Value) -> R) {
    let mut wire = Wire::new(stream, Duration::from_secs(60));
    while let Ok(frame) = wire.receive() {
        let message: Value = serde_json::from_slice(frame).unwrap();
        let is_over = match message["type"].as_str().unwrap() {
            "handshake" => false,
            "close" => true,
            _ => wire.send(answer(message).as_ref()).is_err(),
        };
        if is_over {
            return;
        }
    }
}

/// Of agents that see so many numbers, and have one button.
pub fn plain_info(agents: usize, numbers: usize) -> Value {
    json!({
        "type": "env_info",
        "n_agents": agents,
        "observation_space": { "obs": { "space": "box", "size": [numbers] } },
        "action_space": { "go": { "action_type": "discrete", "size": 2 } },
    })
}
