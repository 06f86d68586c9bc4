//! The tester's end of the Unity bridge. `docs/unity.md` describes its messages.

use super::{Broken, Wire};
use crate::statechart::Command;
use std::net::TcpStream;
use std::time::Duration;

/// The sizes of the fields, each of which ends in at least one NUL.
const COMMAND: usize = 48;
const ID: usize = 24;
const FLAGS: usize = 24;
const TEXT: usize = 512;
const POSITION: usize = 12;
const RECORD: usize = ID + FLAGS + TEXT + POSITION;

pub struct Unity {
    wire: Wire,
}

/// A command that fits its fields.
pub struct Request([u8; COMMAND + RECORD]);

pub enum Reply<'a> {
    View(Vec<Shown<'a>>),
    /// With the game's reason.
    Refused(&'a str),
}

/// One of a game's test objects.
#[derive(Clone, Copy, Debug)]
pub struct Shown<'a> {
    pub id: &'a str,
    pub is_visible: bool,
    pub text: &'a str,
    pub position: &'a str,
}

impl Request {
    pub const GET_VIEW: Self = Self::bare("get view state");
    pub const RESET: Self = Self::bare("reset");

    pub fn new(Command { command, id, text }: &Command) -> Result<Self, String> {
        let mut bytes = [0; _];
        let fields = [
            ("command", command, 0, COMMAND),
            ("id", id, COMMAND, ID),
            ("text", text, COMMAND + ID + FLAGS, TEXT),
        ];
        for (name, words, at, size) in fields {
            if words.len() >= size {
                let (length, most) = (words.len(), size - 1);
                return Err(format!(
                    "the {name} `{words:.40}` has {length} bytes, and only {most} fit its field"
                ));
            }
            if words.contains('\0') {
                return Err(format!(
                    "the {name} `{words:.40}` has a NUL, which would cut it short"
                ));
            }
            bytes[at..at + words.len()].copy_from_slice(words.as_bytes());
        }
        Ok(Self(bytes))
    }

    const fn bare(command: &str) -> Self {
        let mut bytes = [0; COMMAND + RECORD];
        bytes
            .split_at_mut(command.len())
            .0
            .copy_from_slice(command.as_bytes());
        Self(bytes)
    }
}

impl Unity {
    pub const PORT: u16 = 11009;

    pub fn new(stream: TcpStream, timeout: Duration) -> Self {
        Self {
            wire: Wire::new(stream, timeout),
        }
    }

    /// For the requests from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.wire.set_timeout(timeout);
    }

    pub fn ask(&mut self, request: &Request) -> Result<Reply<'_>, Broken> {
        self.wire.send(&request.0)?;
        let frame = self.wire.receive()?;
        let parts = frame.split_at_checked(COMMAND);
        let parts = parts.map(|(command, records)| (command, records.as_chunks::<RECORD>()));
        let Some((command, (records, []))) = parts else {
            let length = frame.len();
            return Err(garbled(format!(
                "{length} bytes, which are no command and whole records"
            )));
        };
        let objects = records.iter().map(shown).collect::<Result<Vec<_>, _>>()?;
        match (field(command)?, &objects[..]) {
            ("view state", _) => Ok(Reply::View(objects)),
            ("error", [reason]) => Ok(Reply::Refused(reason.text)),
            (other, _) => Err(garbled(format!(
                "`{other}`, which is no view state and no error"
            ))),
        }
    }
}

fn shown(record: &[u8; RECORD]) -> Result<Shown<'_>, Broken> {
    let (id, rest) = record.split_at(ID);
    let (flags, rest) = rest.split_at(FLAGS);
    let (text, position) = rest.split_at(TEXT);
    Ok(Shown {
        id: field(id)?,
        is_visible: field(flags)?.split(',').any(|flag| flag == "visible"),
        text: field(text)?,
        position: field(position)?,
    })
}

fn field(bytes: &[u8]) -> Result<&str, Broken> {
    let words = std::ffi::CStr::from_bytes_until_nul(bytes).ok();
    let words = words.and_then(|words| words.to_str().ok());
    words.ok_or_else(|| garbled("a field that is no UTF-8 text with a NUL after it".to_owned()))
}

fn garbled(what: String) -> Broken {
    Broken::Garbled(format!("the game sent {what}"))
}
