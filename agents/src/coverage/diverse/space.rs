//! All states of a machine at once, and whole tests through them.

use crate::coverage::Test;
use crate::coverage::luck::Luck;
use rustc_hash::FxHashMap;
use seta_core::Stream;
use seta_envs::InputError;
use seta_envs::statechart::Machine;
use std::cmp::Reverse;
use std::collections::VecDeque;

/// The most steps that a test takes beyond the way to its purpose and the way from there to an end.
const DETOUR: u32 = 12;

/// An edge, and the state at its other end.
#[derive(Clone, Copy)]
pub(super) struct Link {
    edge: usize,
    state: usize,
}

/// How many steps it has, and the one of them that is at this end.
type Way = (usize, Option<Link>);

/// The states that a machine can come to. The start is the first.
pub(super) struct Space {
    links: Vec<Vec<Link>>,
    pub is_whole: bool,
    /// By state, a shortest way back to the start.
    from_start: Vec<Option<Way>>,
    /// By state, a shortest way on to an end.
    to_end: Vec<Option<Way>>,
}

impl Space {
    pub fn of(
        machine: &mut Machine,
        most: usize,
        is_end: impl Fn(usize) -> bool,
    ) -> Result<Self, InputError> {
        let mut states = vec![machine.start()];
        let mut numbers = FxHashMap::from_iter([(machine.start(), 0)]);
        let (mut links, mut backwards) = (vec![Vec::new()], vec![Vec::new()]);
        let mut open = VecDeque::from([0]);
        while states.len() <= most && !machine.is_spent() {
            // Breadth keeps tests short. If it will not get through, depth gets to what lies far.
            let next = match states.len() <= most / 2 {
                true => open.pop_front(),
                false => open.pop_back(),
            };
            let Some(from) = next else { break };
            for one in machine.moves(states[from])?.iter() {
                let state = *numbers.entry(one.to).or_insert(states.len());
                if state == states.len() {
                    states.push(one.to);
                    links.push(Vec::new());
                    backwards.push(Vec::new());
                    open.push_back(state);
                }
                let edge = one.edge;
                links[from].push(Link { edge, state });
                backwards[state].push(Link { edge, state: from });
            }
        }
        let ends = (0..states.len()).filter(|&state| is_end(states[state].place()));
        Ok(Self {
            is_whole: open.is_empty(),
            from_start: tree(&links, [0].into()),
            to_end: tree(&backwards, ends.collect()),
            links,
        })
    }

    pub fn can_end(&self) -> bool {
        self.to_end[0].is_some()
    }

    /// For each edge, the state and the link by which the shortest whole test takes it.
    pub fn entrances(&self, edges: usize) -> Vec<Option<(usize, Link)>> {
        let mut best: Vec<Option<(usize, Link)>> = vec![None; edges];
        for (state, links) in self.links.iter().enumerate() {
            for &link in links {
                if best[link.edge].is_none_or(|old| self.cost((state, link)) < self.cost(old)) {
                    best[link.edge] = Some((state, link));
                }
            }
        }
        best
    }

    /// Whether a test by this link is left without an end, and how long it is.
    fn cost(&self, (state, link): (usize, Link)) -> (bool, usize) {
        let (before, after) = (self.from_start[state], self.to_end[link.state]);
        let steps = [before, after].into_iter().flatten().map(|way| way.0);
        (after.is_none(), steps.sum())
    }

    /// The farthest edges come first, since tests of them cover much on their way.
    pub fn cover(&self, entrances: &[Option<(usize, Link)>], most: usize) -> Vec<Test> {
        let mut order: Vec<_> = entrances.iter().copied().flatten().collect();
        order.sort_by_key(|&entrance| Reverse(self.cost(entrance)));
        let mut covered = vec![false; entrances.len()];
        let mut tests = Vec::new();
        if self.can_end() || order.is_empty() {
            tests.push(self.finish(Vec::new(), 0, |_| None));
            tests[0].iter().for_each(|&edge| covered[edge] = true);
        }
        for (state, link) in order {
            if covered[link.edge] || tests.len() == most {
                continue;
            }
            let mut test = self.way_to(state);
            test.push(link.edge);
            test.iter().for_each(|&edge| covered[edge] = true);
            let test = self.finish(test, link.state, |links| {
                let new = links.iter().copied().find(|link| !covered[link.edge]);
                new.inspect(|link| covered[link.edge] = true)
            });
            test.iter().for_each(|&edge| covered[edge] = true);
            tests.push(test);
        }
        tests
    }

    /// A test that goes to any state, and strays from there.
    pub fn draw(&self, stream: Stream) -> Test {
        let mut luck = Luck::new(stream);
        let mut state = luck.below(self.links.len());
        // From a trap, it backs out to where it can still end.
        while self.can_end()
            && self.to_end[state].is_none()
            && let Some((_, Some(back))) = self.from_start[state]
        {
            state = back.state;
        }
        let mut steps = 0..luck.below(DETOUR as usize + 1);
        self.finish(self.way_to(state), state, |links| {
            steps
                .next()
                .and(links.get(luck.below(links.len())).copied())
        })
    }

    fn way_to(&self, state: usize) -> Test {
        let back = |state: usize| self.from_start[state]?.1;
        let links = std::iter::successors(back(state), |link| back(link.state));
        let mut test: Test = links.map(|link| link.edge).collect();
        test.reverse();
        test
    }

    /// Takes a test on to an end. `stray` may choose other steps, among those that lose no end.
    fn finish(
        &self,
        mut test: Test,
        mut state: usize,
        mut stray: impl FnMut(&[Link]) -> Option<Link>,
    ) -> Test {
        let mut strays = 0;
        loop {
            let way = self.to_end[state];
            let is_safe = |link: &&Link| way.is_none() || self.to_end[link.state].is_some();
            let safe: Vec<_> = self.links[state].iter().filter(is_safe).copied().collect();
            let chosen = if strays < DETOUR { stray(&safe) } else { None };
            strays += u32::from(chosen.is_some());
            let Some(link) = chosen.or(way.and_then(|way| way.1)) else {
                return test;
            };
            test.push(link.edge);
            state = link.state;
        }
    }
}

/// For each state that the links lead to from the roots, a shortest way back.
fn tree(links: &[Vec<Link>], mut open: VecDeque<usize>) -> Vec<Option<Way>> {
    let mut ways = vec![None; links.len()];
    open.iter().for_each(|&root| ways[root] = Some((0, None)));
    while let Some(state) = open.pop_front() {
        let steps = ways[state].map_or(0, |way| way.0) + 1;
        for link in &links[state] {
            if ways[link.state].is_none() {
                ways[link.state] = Some((steps, Some(Link { state, ..*link })));
                open.push_back(link.state);
            }
        }
    }
    ways
}
