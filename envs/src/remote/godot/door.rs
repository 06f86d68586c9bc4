//! Starting one process of a game, and waiting for it to connect.

use super::link::Link;
use super::{Game, Level};
use crate::remote::{Launched, Wire};
use std::io::ErrorKind;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(5);

/// A port on which one process is expected.
pub struct Door {
    listener: TcpListener,
    address: SocketAddr,
    launched: Option<Launched>,
    pub(super) level: String,
    pub(super) seed: u32,
}

impl Door {
    /// Listens, and starts the game if it has a command. Where its port is fixed, process
    /// `number` gets one that is so much higher.
    pub fn open(game: &Game, level: &Level, number: u16, seed: u32) -> Result<Self, String> {
        let mut wanted = game.address();
        if wanted.port() != 0 {
            wanted.set_port(wanted.port().saturating_add(number));
        }
        let listen = || {
            let listener = TcpListener::bind(wanted)?;
            listener.set_nonblocking(true)?;
            listener.local_addr().map(|address| (listener, address))
        };
        let (listener, address) =
            listen().map_err(|why| format!("cannot listen on {wanted}: {why}"))?;

        let mut arguments = level.arguments.clone();
        arguments.push(format!("--port={}", address.port()));
        arguments.push(format!("--env_seed={seed}"));
        arguments.extend(game.action_repeat.map(|n| format!("--action_repeat={n}")));
        arguments.extend(game.speedup.map(|factor| format!("--speedup={factor}")));
        let launch = |command| Launched::start_in(&game.folder, command, &arguments, &[]);
        Ok(Self {
            launched: game.command.as_deref().map(launch).transpose()?,
            listener,
            address,
            level: level.name.clone(),
            seed,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn admit(mut self, game: &Game) -> Result<Link, String> {
        let waited = self.wait(game.start_timeout);
        let stream = waited.map_err(|why| super::link::explained(why, self.launched.as_mut()))?;
        let wire = Wire::new(stream, Duration::from_secs_f64(game.timeout));
        Ok(Link::new(wire, self.launched))
    }

    fn wait(&mut self, seconds: f64) -> Result<TcpStream, String> {
        let (began, address) = (Instant::now(), self.address);
        loop {
            let has_ended = self.launched.as_mut().is_some_and(Launched::has_ended);
            match self.listener.accept() {
                Ok((stream, _)) => return Ok(stream),
                Err(why) if why.kind() != ErrorKind::WouldBlock => {
                    return Err(format!("cannot listen on {address}: {why}"));
                }
                _ if has_ended => return Err("the game never connected".to_owned()),
                _ if began.elapsed().as_secs_f64() > seconds => {
                    return Err(format!("no game connected to {address} within {seconds} s"));
                }
                _ => thread::sleep(POLL),
            }
        }
    }
}
