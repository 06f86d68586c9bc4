//! Finding the nearest thing that an aim wants, in this test or in a new one.

use super::aim::Aim;
use super::marks::Marks;
use super::search::{Found, Next, drawn_from, search_with};
use rustc_hash::FxHashSet;
use seta_envs::InputError;
use seta_envs::statechart::{Machine, Move, State};

/// A search that is only a first try looks at so many states.
pub const GLANCE: usize = 2000;
/// After so many searches that met the limit, all later ones only glance.
const MOST_SETBACKS: usize = 4;
/// The most pairs of a place and a value that a search by novelty remembers.
const MOST_FACTS: usize = 4_000_000;

/// A move, or else the start of a new test.
pub type Step = Option<Move>;

pub struct Seeker<'a> {
    pub machine: &'a mut Machine,
    pub marks: Marks,
    /// The most states that one search looks at.
    pub limit: usize,
    pub setbacks: usize,
}

impl Seeker<'_> {
    /// Makes the aim give up what no arrow leads to.
    pub fn trim(&self, aim: &mut Aim) {
        let drawn = self.drawn(self.machine.start());
        aim.abandon(|mark| !drawn[mark]);
    }

    /// The steps to the nearest mark that is wanted. If there are none, the aim stops wanting.
    pub fn nearest(
        &mut self,
        from: State,
        aim: &mut Aim,
        turn: usize,
    ) -> Result<Vec<Step>, InputError> {
        let start = self.machine.start();
        let mut found = self.nearest_within(from, aim, turn)?;
        let is_anew = !matches!(found, Found::Way(_)) && from != start;
        if is_anew {
            if self
                .marks
                .of_place(start.place())
                .any(|mark| aim.wants(mark))
            {
                return Ok(vec![None]);
            }
            found = self.nearest_within(start, aim, turn)?;
        }
        match found {
            Found::Way(moves) => {
                let anew = is_anew.then_some(None);
                return Ok(anew
                    .into_iter()
                    .chain(moves.into_iter().map(Some))
                    .collect());
            }
            Found::Nothing => aim.abandon(|_| true),
            Found::Unknown => aim.give_up(),
        }
        Ok(Vec::new())
    }

    /// The shortest way to one mark, if it is near.
    pub fn glance(&mut self, from: State, mark: usize) -> Result<Option<Vec<Move>>, InputError> {
        let limit = self.limit.min(GLANCE + self.machine.model().places());
        Ok(match self.find(from, limit, 0, |one| one == mark)? {
            Found::Way(moves) => Some(moves),
            _ => None,
        })
    }

    fn nearest_within(&mut self, from: State, aim: &Aim, turn: usize) -> Result<Found, InputError> {
        let wants = |mark| aim.wants(mark);
        let near = self.find(from, self.limit.min(GLANCE), turn, wants)?;
        if near != Found::Unknown {
            return Ok(near);
        }
        // A counter makes states without end, so the arrows are asked first.
        let drawn = self.drawn(from);
        if !aim.wanted().into_iter().any(|mark| drawn[mark]) {
            return Ok(Found::Nothing);
        }
        if self.setbacks >= MOST_SETBACKS {
            return Ok(near);
        }
        if let novel @ Found::Way(_) = self.find_by_novelty(from, turn, wants)? {
            return Ok(novel);
        }
        let far = self.find(from, self.limit, turn, wants)?;
        self.setbacks += usize::from(far == Found::Unknown);
        Ok(far)
    }

    fn find(
        &mut self,
        from: State,
        limit: usize,
        turn: usize,
        wants: impl Fn(usize) -> bool,
    ) -> Result<Found, InputError> {
        let next = |_: &_, (), one, _| match self.marks.of_move(one).any(&wants) {
            true => Next::Done,
            false => Next::On(()),
        };
        search_with(self.machine, (from, ()), limit, turn, next)
    }

    /// Goes on only from states in which some variable has a value that is new at that place
    /// (Lipovetzky and Geffner, 2012). That counts far, however many other variables there are.
    fn find_by_novelty(
        &mut self,
        from: State,
        turn: usize,
        wants: impl Fn(usize) -> bool,
    ) -> Result<Found, InputError> {
        let (mut known, mut met) = (FxHashSet::default(), FxHashSet::default());
        let next = |machine: &Machine, (), one: Move, _| {
            if self.marks.of_move(one).any(&wants) {
                return Next::Done;
            }
            let count = known.len();
            if count < MOST_FACTS && met.insert(one.to) {
                let facts = machine.facts(one.to).into_iter().chain([0]);
                known.extend(facts.map(|fact| (one.to.place(), fact)));
            }
            if known.len() > count {
                Next::On(())
            } else {
                Next::Skip
            }
        };
        search_with(self.machine, (from, ()), self.limit / 4, turn, next)
    }

    /// The marks that could be reached if every guard held.
    pub fn drawn(&self, from: State) -> Vec<bool> {
        let mut drawn = vec![false; self.marks.count()];
        self.marks
            .of_place(from.place())
            .for_each(|mark| drawn[mark] = true);
        for (edge, to) in drawn_from(self.machine, from.place()) {
            self.marks
                .of_way(edge, to)
                .for_each(|mark| drawn[mark] = true);
        }
        drawn
    }
}
