//! A bar in a terminal, and else lines for a log.

use crate::{Result, output};
use indicatif::{HumanDuration, ProgressBar};
use seta_experiments::sweep::Ran;
use std::time::{Duration, Instant};

const STEPS: usize = 10_000;
/// Lines come no oftener than this, and ever more rarely as a run goes on.
const PAUSE: Duration = Duration::from_secs(5);

pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
    /// When the last line came.
    told: Option<Instant>,
    reused: usize,
    last: Ran,
}

impl Progress {
    pub fn new(reused: usize) -> Result<Self> {
        Ok(Self {
            bar: output::progress_bar(STEPS, "{msg}")?,
            started: Instant::now(),
            told: None,
            reused,
            last: Ran::default(),
        })
    }

    pub fn update(&mut self, ran: Ran) {
        self.last = ran;
        self.bar.set_position((ran.share * STEPS as f64) as u64);
        self.bar.set_message(self.words());
        let (spent, share) = (self.started.elapsed(), ran.share.min(1.0));
        let is_due = |told: Instant| told.elapsed() >= PAUSE.max(spent / 20);
        if self.bar.is_hidden() && ran.stored < ran.cells && self.told.is_none_or(is_due) {
            let left = Duration::try_from_secs_f64(spent.as_secs_f64() * (1.0 - share) / share);
            let left = left.map(|left| format!(", about {} left", HumanDuration(left)));
            output::tell("progress", &(self.words() + &left.unwrap_or_default()));
            self.told = Some(Instant::now());
        }
    }

    fn words(&self) -> String {
        let Ran {
            cells,
            stored,
            failed,
            ..
        } = self.last;
        let failed = (failed > 0).then(|| format!(" ({failed} failed)"));
        format!("{stored} of {cells} cells{}", failed.unwrap_or_default())
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        let (seconds, reused) = (self.started.elapsed().as_secs_f64(), self.reused);
        output::tell(
            "ran",
            &format!(
                "{} in {seconds:.1} s; {reused} were done before",
                self.words()
            ),
        );
    }
}
