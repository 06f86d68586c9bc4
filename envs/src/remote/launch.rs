//! A game as a child process, which does not outlive Seta.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// How much of a game's output is kept.
const KEPT_BYTES: usize = 2048;
const KEPT_LINES: usize = 6;

/// The process ids of the games that have not been dropped.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Dropping it ends the game, and whatever the game has started.
pub struct Launched {
    child: Child,
    output: Arc<Mutex<VecDeque<u8>>>,
    listener: JoinHandle<()>,
}

impl Launched {
    /// The command line is split as a shell would split it, but no shell runs it.
    pub fn start(
        command_line: &str,
        arguments: &[String],
        environment: &[(&str, String)],
    ) -> Result<Self, String> {
        Self::start_in(Path::new(""), command_line, arguments, environment)
    }

    /// The same in another folder, from which a relative path to the program is also taken.
    pub fn start_in(
        folder: &Path,
        command_line: &str,
        arguments: &[String],
        environment: &[(&str, String)],
    ) -> Result<Self, String> {
        let words = shlex::split(command_line)
            .ok_or_else(|| format!("a quote is not closed in the command {command_line:?}"))?;
        let (program, words) = words.split_first().ok_or("the game's command is empty")?;
        let start = || {
            let folder = std::path::absolute(folder.join("."))?;
            let mut command = match Path::new(program).components().count() {
                0 | 1 => Command::new(program),
                _ => Command::new(folder.join(program)),
            };
            command.args(words).args(arguments).current_dir(folder);
            command.envs(environment.iter().map(|(name, value)| (name, value)));
            Self::spawn(command)
        };
        start().map_err(|why| format!("cannot start {program}: {why}"))
    }

    fn spawn(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null());
        command.stdout(writer.try_clone()?).stderr(writer);
        family::found(&mut command);
        let mut running = locked(&RUNNING);
        let child = command.spawn()?;
        running.push(child.id());
        let output = Arc::default();
        let kept = Arc::clone(&output);
        Ok(Self {
            child,
            output,
            listener: thread::spawn(move || keep_last(reader, &kept)),
        })
    }

    pub fn has_ended(&mut self) -> bool {
        self.status().is_some()
    }

    /// How it has ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// The last lines that it printed, if any, joined by ` | `.
    pub fn last_words(&self) -> String {
        // A game that is just dying may have words still on their way.
        for _ in 0..20 {
            if !self.listener.is_finished() {
                thread::sleep(Duration::from_millis(5));
            }
        }
        let bytes: Vec<_> = locked(&self.output).iter().copied().collect();
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines: Vec<_> = lines.collect();
        lines[lines.len().saturating_sub(KEPT_LINES)..].join(" | ")
    }

    /// Ends every game, for a process that is about to exit without dropping them. No other can
    /// be started or dropped while the result is held.
    #[must_use]
    pub fn end_all() -> impl Sized {
        let running = locked(&RUNNING);
        running.iter().copied().for_each(family::end);
        running
    }
}

impl Drop for Launched {
    fn drop(&mut self) {
        let mut running = locked(&RUNNING);
        running.retain(|&id| id != self.child.id());
        family::end(self.child.id());
        // It may have left its family, or have ended long ago.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn keep_last(mut reader: PipeReader, kept: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; KEPT_BYTES];
    while let Ok(bytes @ 1..) = reader.read(&mut chunk) {
        let mut kept = locked(kept);
        kept.extend(&chunk[..bytes]);
        let surplus = kept.len().saturating_sub(KEPT_BYTES);
        kept.drain(..surplus);
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A process with its descendants. It is out of reach of the terminal's Ctrl-C, so that Seta can
/// finish a step first.
#[cfg(unix)]
mod family {
    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;
    use std::os::unix::process::CommandExt;

    pub fn found(command: &mut std::process::Command) {
        command.process_group(0);
    }

    pub fn end(id: u32) {
        // It fails if none of them is left.
        let _ = killpg(Pid::from_raw(id as i32), Signal::SIGKILL);
    }
}

#[cfg(windows)]
mod family {
    use std::os::windows::process::CommandExt;
    use std::process::Command;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub fn found(command: &mut Command) {
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    pub fn end(id: u32) {
        let whole_tree = ["/F", "/T", "/PID", &id.to_string()];
        // It fails if none of them is left.
        let _ = Command::new("taskkill").args(whole_tree).output();
    }
}
