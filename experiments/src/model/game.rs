//! Getting a game to its start, and a connection to it.

use seta_core::RunError;
use seta_envs::remote::{Launched, Reply, Request, Unity};
use std::cell::Cell;
use std::net::{Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::path::Path;
use std::time::{Duration, Instant};

/// A game that is launched has so many time-outs to begin listening.
const STARTING: u32 = 6;
const BETWEEN_KNOCKS: Duration = Duration::from_millis(5);

pub enum Game {
    /// A command line, which is run anew for each test.
    Launched(String),
    /// The address of a game that is running, and whether it has been played.
    Running(String, Cell<bool>),
}

/// The connection is closed before the game is ended.
pub(super) struct Connection {
    pub unity: Unity,
    pub process: Option<Launched>,
}

impl Game {
    pub fn at(address: &str) -> Self {
        Self::Running(address.to_owned(), Cell::new(false))
    }

    pub(super) fn start(
        &self,
        timeout: Duration,
        trace: Option<&Path>,
    ) -> Result<Connection, RunError> {
        let connection = match self {
            Self::Launched(command) => launch(command, timeout, trace),
            Self::Running(address, is_used) => {
                let reset = reset(address, timeout, is_used.replace(true));
                reset.map_err(|why| format!("the game at {address} {why}"))
            }
        };
        connection.map_err(RunError)
    }
}

fn launch(command: &str, timeout: Duration, trace: Option<&Path>) -> Result<Connection, String> {
    let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|free| free.local_addr());
    let address = free.map_err(|why| format!("no port is free for the game: {why}"))?;
    let mut environment = vec![("SETA_PORT", address.port().to_string())];
    environment.extend(trace.map(|path| ("SETA_TRACE", path.display().to_string())));
    let (mut process, began) = (Launched::start(command, &[], &environment)?, Instant::now());
    let why = loop {
        // With nobody listening, the system may join a socket to itself.
        let stream = TcpStream::connect(address).ok();
        if let Some(stream) = stream.filter(|stream| stream.local_addr().ok() != Some(address)) {
            return Ok(Connection {
                unity: Unity::new(stream, timeout),
                process: Some(process),
            });
        }
        if let Some(status) = process.status().filter(|status| !status.success()) {
            break format!("ended ({status}) before it listened on SETA_PORT");
        }
        if began.elapsed() > timeout * STARTING {
            let seconds = (timeout * STARTING).as_secs_f64();
            break format!(
                "did not listen on SETA_PORT within {seconds} s; a release build has no bridge"
            );
        }
        std::thread::sleep(BETWEEN_KNOCKS);
    };
    Err(format!("the game {why}{}", last_words(&process)))
}

fn reset(address: &str, timeout: Duration, is_used: bool) -> Result<Connection, String> {
    let unreached = |why: std::io::Error| format!("cannot be reached: {why}");
    let found = address.to_socket_addrs().map_err(unreached)?;
    // The bridge listens on IPv4, and `localhost` may give IPv6 first.
    let found = found
        .min_by_key(|found| found.is_ipv6())
        .ok_or("has no address")?;
    let stream = TcpStream::connect_timeout(&found, timeout).map_err(unreached)?;
    let mut unity = Unity::new(stream, timeout);
    match unity.ask(&Request::RESET) {
        Ok(Reply::Refused(why)) if is_used => {
            Err(format!("cannot be reset for another test: {why}"))
        }
        Err(why) => Err(format!("cannot be reset: {why}")),
        Ok(_) => Ok(Connection {
            unity,
            process: None,
        }),
    }
}

pub(super) fn last_words(process: &Launched) -> String {
    match process.last_words() {
        words if words.is_empty() => words,
        words => format!("; it last printed: {words}"),
    }
}
