//! Frames on a socket: a little-endian `u32` length, then so many bytes.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The longest frame, in bytes.
pub const LONGEST: usize = 16 << 20;
const HEADER: usize = size_of::<u32>();
/// The least that one read asks for.
const CHUNK: usize = 64 << 10;
/// A game that answers sooner than this is waited for awake, since waking a core that has gone to
/// sleep can take longer than all the rest of a step.
const PROMPT: Duration = Duration::from_micros(300);

/// A connection to a game. After an error it is of no further use.
pub struct Wire {
    stream: TcpStream,
    timeout: Duration,
    /// What the socket's own limits were last set to.
    patience: Option<Duration>,
    /// The last frame came within [`PROMPT`].
    is_prompt: bool,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    /// The part of `incoming` that has arrived and not been given out.
    unread: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Broken {
    #[error("the game did not answer within {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("the game closed the connection")]
    Closed,
    /// With a whole sentence that says what was wrong.
    #[error("{0}")]
    Garbled(String),
}

impl Wire {
    /// `timeout` is for each whole frame, however slowly its bytes come.
    pub fn new(stream: TcpStream, timeout: Duration) -> Self {
        // These fail only on a socket that is dead, which the first frame will show.
        let _ = stream.set_nodelay(true);
        let _ = stream.set_nonblocking(false);
        Self {
            stream,
            timeout,
            patience: None,
            is_prompt: false,
            outgoing: Vec::new(),
            incoming: vec![0; CHUNK],
            unread: 0..0,
        }
    }

    /// For the frames from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    pub fn send(&mut self, frame: &[u8]) -> Result<(), Broken> {
        if frame.len() > LONGEST {
            return Err(too_long("cannot send", frame.len()));
        }
        self.outgoing.clear();
        self.outgoing.extend((frame.len() as u32).to_le_bytes());
        self.outgoing.extend(frame);
        let (mut began, mut sent) = (None, 0);
        while sent < self.outgoing.len() {
            self.limit_wait(&mut began)?;
            let written = self.stream.write(&self.outgoing[sent..]);
            sent += moved(written)?;
        }
        Ok(())
    }

    pub fn receive(&mut self) -> Result<&[u8], Broken> {
        let (asked, mut began) = (Instant::now(), None);
        if self.is_prompt && self.unread.is_empty() {
            self.watch(asked).map_err(|_| Broken::Closed)?;
        }
        let filled = self.fill(HEADER, &mut began);
        self.is_prompt = asked.elapsed() < PROMPT;
        filled.map_err(|why| match self.unread.len() {
            0 => why,
            bytes => partial(&why, format!("{bytes} of the {HEADER} bytes of its length")),
        })?;
        let header = self.incoming[self.unread.start..].first_chunk();
        let length = u32::from_le_bytes(*header.expect("it has just been filled")) as usize;
        if length > LONGEST {
            return Err(too_long("the game announced", length));
        }
        let filled = self.fill(HEADER + length, &mut began);
        let arrived = self.unread.len() - HEADER;
        filled.map_err(|why| partial(&why, format!("{arrived} of {length} bytes")))?;
        let start = self.unread.start + HEADER;
        self.unread.start = start + length;
        Ok(&self.incoming[start..start + length])
    }

    /// Reads what comes first, if it comes promptly. A fault is left for the next read to meet.
    fn watch(&mut self, asked: Instant) -> io::Result<()> {
        self.stream.set_nonblocking(true)?;
        while asked.elapsed() < PROMPT {
            match self.stream.read(&mut self.incoming) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::yield_now(),
                read => {
                    self.unread = 0..read.unwrap_or(0);
                    break;
                }
            }
        }
        self.stream.set_nonblocking(false)
    }

    /// Reads until so many bytes are unread.
    fn fill(&mut self, bytes: usize, began: &mut Option<Instant>) -> Result<(), Broken> {
        if self.unread.len() < bytes {
            self.incoming.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            self.incoming.resize(self.incoming.len().max(bytes), 0);
        }
        while self.unread.len() < bytes {
            self.limit_wait(began)?;
            let read = self.stream.read(&mut self.incoming[self.unread.end..]);
            self.unread.end += moved(read)?;
        }
        Ok(())
    }

    /// Lets the next call on the socket take what is left of a frame's time. A frame's first call
    /// gets all of it, so that the usual frame costs no further call to the system.
    fn limit_wait(&mut self, began: &mut Option<Instant>) -> Result<(), Broken> {
        let spent = began.map_or(Duration::ZERO, |began| began.elapsed());
        began.get_or_insert_with(Instant::now);
        let left = self.timeout.saturating_sub(spent);
        if left.is_zero() {
            return Err(Broken::TimedOut(self.timeout));
        }
        if self.patience.replace(left) != Some(left) {
            let limited = self.stream.set_read_timeout(Some(left));
            let limited = limited.and_then(|()| self.stream.set_write_timeout(Some(left)));
            limited.map_err(|_| Broken::Closed)?;
        }
        Ok(())
    }
}

/// How many bytes a read or a write moved. Whether time is up is for the next call to say.
fn moved(result: io::Result<usize>) -> Result<usize, Broken> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    match result {
        Ok(bytes @ 1..) => Ok(bytes),
        Err(error) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => Ok(0),
        _ => Err(Broken::Closed),
    }
}

fn partial(why: &Broken, arrived: String) -> Broken {
    Broken::Garbled(format!("{why}, after only part of a frame: {arrived}"))
}

fn too_long(what: &str, length: usize) -> Broken {
    Broken::Garbled(format!(
        "{what} a frame of {length} bytes, and the limit is {} MiB",
        LONGEST >> 20
    ))
}
