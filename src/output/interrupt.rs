//! Ctrl-C

use super::disk::WRITING;
use crate::Result;
use seta_envs::remote::Launched;
use std::sync::atomic::{AtomicBool, Ordering};

/// The next Ctrl-C only clears this.
static PATIENT: AtomicBool = AtomicBool::new(false);

/// The exit code after Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Ctrl-C ends the process at once, or just after a result that is being written is whole.
pub fn stop_cleanly_on_interrupt() -> Result<()> {
    let stop = || {
        if PATIENT.swap(false, Ordering::Relaxed) {
            return;
        }
        let _finished = WRITING.lock();
        let _ended = Launched::end_all();
        std::process::exit(INTERRUPTED.into());
    };
    Ok(ctrlc::set_handler(stop)?)
}

/// Leaves the first Ctrl-C to the caller, who can ask whether it has come.
pub fn defer_interrupt() -> impl Fn() -> bool {
    PATIENT.store(true, Ordering::Relaxed);
    || !PATIENT.load(Ordering::Relaxed)
}

/// Undoes that.
pub fn heed_interrupt() {
    PATIENT.store(false, Ordering::Relaxed);
}
