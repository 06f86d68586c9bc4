//! The shortest steps that can be found for an aim. The postman's plan is the optimum where no
//! guard refuses it. Elsewhere many plans are tried and mended, and a small aim is searched whole.

use super::aim::{Aim, Spent};
use super::luck::Luck;
use super::postman::{Leg, Postman};
use super::search::{Found, Next, search_with};
use super::seeker::{Seeker, Step};
use rustc_hash::FxHashMap;
use seta_envs::InputError;
use seta_envs::statechart::State;

const MOST_TRIES: usize = 2000;
/// A try costs about as much as the square of its steps. All together may cost this.
const MOST_EFFORT: usize = 20_000_000;

pub struct Tour {
    pub steps: Vec<Step>,
    /// It is proved that none is shorter.
    pub is_shortest: bool,
}

/// Steps that have been tried out.
#[derive(Clone)]
struct Try {
    state: State,
    steps: Vec<Step>,
    aim: Aim,
}

impl Try {
    fn take(&mut self, seeker: &Seeker, steps: impl IntoIterator<Item = Step>) {
        for step in steps {
            if self.is_done() {
                return;
            }
            self.state = step.map_or(seeker.machine.start(), |one| one.to);
            match step {
                Some(one) => self.aim.cover(seeker.marks.of_move(one)),
                None => self.aim.cover(seeker.marks.of_place(self.state.place())),
            };
            self.steps.push(step);
        }
    }

    fn is_done(&self) -> bool {
        self.aim.is_met(Spent::default()) || self.steps.len() > super::MOST_STEPS
    }

    /// New tests, and then moves.
    fn cost(&self) -> [usize; 2] {
        let moves = self.steps.iter().flatten().count();
        [self.steps.len() - moves, moves]
    }

    /// Keeps to a plan where guards let it, and else finds a way to the plan's next wanted edge.
    fn follow(&mut self, seeker: &mut Seeker, plan: &[Leg]) -> Result<(), InputError> {
        let (model, mut is_on_plan) = (seeker.machine.model().clone(), true);
        let mut asides = FxHashMap::<usize, Vec<usize>>::default();
        for &leg in plan {
            let Leg::Edge(edge) = leg else {
                self.take(
                    seeker,
                    self.steps
                        .last()
                        .is_none_or(Option::is_some)
                        .then_some(None),
                );
                is_on_plan = true;
                continue;
            };
            // Edges that stay where they are, and are still wanted, are taken in passing.
            let place = self.state.place();
            let staying = asides.entry(place).or_insert_with(|| {
                let edges = model.ways(place).iter().map(|way| way.edge);
                edges
                    .filter(|&edge| model.edges[edge].to.is_none())
                    .collect()
            });
            staying.retain(|&aside| self.aim.wants(aside));
            for &aside in staying.iter().filter(|&&aside| aside != edge) {
                let one = seeker.machine.follow(self.state, aside)?;
                self.take(seeker, one.map(Some));
            }
            let way = match seeker.machine.follow(self.state, edge)? {
                _ if model.edges[edge].to.is_none() && !self.aim.wants(edge) => continue,
                Some(one) if is_on_plan => Some(vec![one]),
                _ if self.aim.wants(edge) => seeker.glance(self.state, edge)?,
                _ => None,
            };
            is_on_plan = way.is_some();
            self.take(seeker, way.into_iter().flatten().map(Some));
        }
        Ok(())
    }

    /// Goes on to whatever is nearest.
    fn finish(&mut self, seeker: &mut Seeker, luck: &mut Luck) -> Result<(), InputError> {
        while !self.is_done() {
            let steps = seeker.nearest(self.state, &mut self.aim, luck.below(1 << 16))?;
            if steps.is_empty() {
                break;
            }
            self.take(seeker, steps);
        }
        Ok(())
    }
}

/// For the marks that the aim wants. It leaves any length or duration to the caller.
pub fn tour(
    seeker: &mut Seeker,
    from: State,
    aim: &Aim,
    luck: &mut Luck,
) -> Result<Tour, InputError> {
    let mut blank = Try {
        state: from,
        steps: Vec::new(),
        aim: aim.clone(),
    };
    let mut best = blank.clone();
    let mut postman = postman(seeker, from, aim);
    if let Some(postman) = &postman {
        best.follow(seeker, &postman.plan(luck))?;
    }
    best.finish(seeker, luck)?;

    // What the first try did not reach, later ones need not look for.
    let mut is_reached = vec![false; seeker.marks.count()];
    let moves = best.steps.iter().flatten();
    let start = seeker.marks.of_place(seeker.machine.start().place());
    let reached = moves
        .flat_map(|&one| seeker.marks.of_move(one))
        .chain(start);
    reached.for_each(|mark| is_reached[mark] = true);
    let has_missed = aim.wanted().into_iter().any(|mark| !is_reached[mark]);
    if has_missed && (aim.wants_all() || !best.is_done()) {
        blank.aim.abandon(|mark| !is_reached[mark]);
        postman = self::postman(seeker, from, &blank.aim);
    }

    let least = postman.as_ref().map(|postman| postman.least);
    let tries = (MOST_EFFORT / best.steps.len().max(1).pow(2)).min(MOST_TRIES);
    for number in 0..tries {
        if Some(best.cost()) == least || seeker.setbacks > 0 && number >= MOST_TRIES / 100 {
            break;
        }
        let mut other = blank.clone();
        match &postman {
            Some(postman) if number % 4 == 0 => other.follow(seeker, &postman.plan(luck))?,
            _ if number % 4 == 1 => {}
            _ => other.follow(seeker, &shaken(&best.steps, luck))?,
        }
        other.finish(seeker, luck)?;
        if is_whole(seeker, &other, &blank.aim) && other.cost() <= best.cost() {
            best = other;
        }
    }
    let mut is_shortest = Some(best.cost()) == least;
    if !is_shortest && best.is_done() {
        match exactly(seeker, &blank, best.cost())? {
            Found::Way(moves) => {
                (best.steps, is_shortest) = (moves.into_iter().map(Some).collect(), true)
            }
            Found::Nothing => is_shortest = best.cost()[0] == 0,
            Found::Unknown => {}
        }
    }
    Ok(Tour {
        steps: best.steps,
        is_shortest,
    })
}

/// Whether a try got all that it set out for, and did not just stop wanting it.
fn is_whole(seeker: &Seeker, tried: &Try, aim: &Aim) -> bool {
    let mut aim = aim.clone();
    let moves = tried.steps.iter().flatten();
    aim.cover(moves.flat_map(|&one| seeker.marks.of_move(one)));
    aim.is_met(Spent::default()) || aim.wants_nothing()
}

/// For an aim that needs each of some edges.
fn postman(seeker: &Seeker, from: State, aim: &Aim) -> Option<Postman> {
    let (wanted, model) = (aim.wanted(), seeker.machine.model());
    if !aim.wants_all() || !wanted.iter().all(|&mark| seeker.marks.is_edge(mark)) {
        return None;
    }
    let mut is_wanted = vec![false; model.edges.len()];
    wanted.into_iter().for_each(|edge| is_wanted[edge] = true);
    Postman::new(
        model,
        from.place(),
        &seeker.drawn(seeker.machine.start()),
        &is_wanted,
    )
}

/// The steps as a plan, with a stretch of them moved elsewhere or left out.
fn shaken(steps: &[Step], luck: &mut Luck) -> Vec<Leg> {
    let leg = |step: &Step| step.map_or(Leg::NewTest, |one| Leg::Edge(one.edge));
    let mut plan: Vec<_> = steps.iter().map(leg).collect();
    let first = luck.below(plan.len());
    let end = plan.len().min(first + 1 + luck.below(8));
    let stretch: Vec<_> = plan.drain(first..end).collect();
    if luck.below(2) == 0 {
        let at = luck.below(plan.len() + 1);
        plan.splice(at..at, stretch);
    }
    plan
}

/// One test that costs less than `known`, by a search over states and the marks covered.
fn exactly(seeker: &mut Seeker, blank: &Try, known: [usize; 2]) -> Result<Found, InputError> {
    let wanted = blank.aim.wanted();
    if wanted.len() > u64::BITS as usize {
        return Ok(Found::Unknown);
    }
    let bit = |mark: usize| wanted.binary_search(&mark).map_or(0, |index| 1u64 << index);
    let edges = wanted.iter().filter(|&&mark| seeker.marks.is_edge(mark));
    let needed = match blank.aim.wants_all() {
        true => edges.fold(0, |bits, &edge| bits | bit(edge)),
        false => 0,
    };
    let next = |_: &_, before: u64, one, depth: usize| {
        let covered = seeker
            .marks
            .of_move(one)
            .fold(before, |bits, mark| bits | bit(mark));
        let marks = wanted
            .iter()
            .copied()
            .filter(|&mark| covered & bit(mark) != 0);
        if [0, depth + (needed & !covered).count_ones() as usize] >= known {
            Next::Skip
        } else if covered != before
            && needed & !covered == 0
            && blank.aim.would_be_met(marks, Spent::default())
        {
            Next::Done
        } else {
            Next::On(covered)
        }
    };
    search_with(seeker.machine, (blank.state, 0), seeker.limit, 0, next)
}
