//! What a walk has covered, and why not the rest.

use super::marks::Marks;
use super::search::{Found, Next, search_with};
use super::seeker::Seeker;
use super::{Test, Walker};
use seta_envs::InputError;
use seta_envs::statechart::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Covered,
    /// It can be reached, but the walk did not go there.
    Missed,
    /// No arrow leads to it from the start.
    Apart,
    /// Arrows lead to it, but guards never let a walk get there.
    Barred,
    /// It was not found within the limit of states.
    Unknown,
}

impl Reach {
    pub fn is_unreachable(self) -> bool {
        matches!(self, Self::Apart | Self::Barred)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Walk {
    pub tests: Vec<Test>,
    pub edges: Vec<Reach>,
    pub vertices: Vec<Reach>,
    pub requirements: Vec<(String, Reach)>,
    /// Each stop condition came true. A share of the model is one of what can be reached.
    pub is_met: bool,
    /// It is proved that no walk does so in fewer steps, with no more tests.
    pub is_shortest: bool,
    /// A script failed while the rest of the model was looked through.
    pub fault: Option<InputError>,
}

impl Walk {
    /// Of tests that can be taken as they stand. `passed` says how many edges of each count.
    pub fn of(
        machine: &mut Machine,
        tests: Vec<Test>,
        passed: &[usize],
        limit: usize,
    ) -> Result<Self, InputError> {
        let marks = Marks::new(machine.model());
        let mut seen = vec![false; marks.count()];
        marks
            .of_place(machine.start().place())
            .for_each(|mark| seen[mark] = true);
        for (test, &passed) in tests.iter().zip(passed) {
            let mut state = machine.start();
            for &edge in &test[..passed] {
                let Some(one) = machine.follow(state, edge)? else {
                    break;
                };
                marks.of_move(one).for_each(|mark| seen[mark] = true);
                state = one.to;
            }
        }
        let seeker = Seeker {
            machine,
            marks,
            limit,
            setbacks: 0,
        };
        Ok(Self::surveyed(seeker, tests, &seen))
    }

    pub fn steps(&self) -> usize {
        self.tests.iter().map(Vec::len).sum()
    }

    fn surveyed(mut seeker: Seeker, tests: Vec<Test>, seen: &[bool]) -> Self {
        let first = |(&is_seen, is_drawn)| match (is_seen, is_drawn) {
            (true, _) => Reach::Covered,
            (false, true) => Reach::Unknown,
            (false, false) => Reach::Apart,
        };
        let drawn = seeker.drawn(seeker.machine.start());
        let mut reach: Vec<_> = seen.iter().zip(drawn).map(first).collect();
        let fault = survey(&mut seeker, &mut reach).err();
        let requirements = reach.split_off(seeker.marks.requirement(0));
        Self {
            tests,
            vertices: reach.split_off(seeker.marks.vertex(0)),
            edges: reach,
            requirements: seeker
                .marks
                .requirements
                .into_iter()
                .zip(requirements)
                .collect(),
            is_met: true,
            is_shortest: false,
            fault,
        }
    }
}

impl Walker<'_> {
    /// Takes every step that is left.
    pub fn run(&mut self) -> Result<(), InputError> {
        while let Some(step) = self.propose()? {
            self.take(step);
        }
        Ok(())
    }

    /// Gives the walk so far, and opens any edge that it avoided.
    pub fn finish(mut self) -> Walk {
        for edge in 0..self.seeker.machine.model().edges.len() {
            if self.seeker.machine.is_closed(edge) {
                self.seeker.machine.close(edge, false);
            }
        }
        self.tests.retain(|test| !test.is_empty());
        let is_met = self.is_met && self.is_done();
        Walk {
            is_met,
            is_shortest: self.is_shortest && is_met,
            ..Walk::surveyed(self.seeker, self.tests, &self.seen)
        }
    }
}

/// Settles the marks that are unknown, as far as the limit allows.
fn survey(seeker: &mut Seeker, reach: &mut [Reach]) -> Result<(), InputError> {
    let start = seeker.machine.start();
    let mut unknown = reach.iter().filter(|&&one| one == Reach::Unknown).count();
    if unknown == 0 {
        return Ok(());
    }
    let next = |_: &_, (), one, _| {
        for mark in seeker.marks.of_move(one) {
            if reach[mark] == Reach::Unknown {
                (reach[mark], unknown) = (Reach::Missed, unknown - 1);
            }
        }
        if unknown == 0 {
            Next::Done
        } else {
            Next::On(())
        }
    };
    if search_with(seeker.machine, (start, ()), seeker.limit, 0, next)? == Found::Nothing {
        let never_met = reach.iter_mut().filter(|one| **one == Reach::Unknown);
        never_met.for_each(|one| *one = Reach::Barred);
    }
    Ok(())
}
