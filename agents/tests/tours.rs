//! Tours of random models, against an exhaustive search that knows nothing of Seta's machine.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seta_agents::coverage::{Reach, Settings, Walk, Walker, shrink};
use seta_core::Stream;
use seta_envs::statechart::{Machine, Model, Stage};
use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

/// An edge between numbered states, which may need and may change one variable from 0 to 2.
#[derive(Clone, Copy, Debug)]
struct Arrow {
    from: u8,
    to: u8,
    needs: Option<u8>,
    adds: u8,
}

impl Arrow {
    fn taken(self, (place, value): (u8, u8)) -> Option<(u8, u8)> {
        let is_open = place == self.from && self.needs.is_none_or(|needed| needed == value);
        is_open.then_some((self.to, (value + self.adds) % 3))
    }
}

fn arrows() -> impl Strategy<Value = Vec<Arrow>> {
    let parts = (0..4u8, 0..4u8, prop::option::weighted(0.4, 0..3u8), 0..2u8);
    let arrow = parts.prop_map(|(from, to, needs, adds)| Arrow {
        from,
        to,
        needs,
        adds,
    });
    prop::collection::vec(arrow, 1..11)
}

fn machine(arrows: &[Arrow]) -> Machine {
    let mut text = "variables.x = 0\n[state.s0]\n[state.s1]\n[state.s2]\n[state.s3]\n".to_owned();
    for (
        index,
        Arrow {
            from,
            to,
            needs,
            adds,
        },
    ) in arrows.iter().enumerate()
    {
        let guard = needs.map_or(String::new(), |needed| format!("x == {needed}"));
        text += &format!("[[transition]]\nname = 'e{index}'\nfrom = 's{from}'\nto = 's{to}'\n");
        text += &format!("guard = '{guard}'\naction = 'x = (x + {adds}) % 3'\n");
    }
    Machine::new(Arc::new(Model::from_toml("random", &text).unwrap())).unwrap()
}

fn walk(machine: &mut Machine, generator: &str) -> Walk {
    let settings = Settings {
        stream: Stream::new(1),
        states: 100_000,
        is_live: false,
    };
    let mut walker = Walker::new(machine, &Stage::parse(generator).unwrap(), settings).unwrap();
    walker.run().unwrap();
    walker.finish()
}

/// Each set of edges that one test can take, in the order of its fewest steps.
fn covers(arrows: &[Arrow]) -> Vec<(u32, usize)> {
    let (mut queue, mut seen) = (VecDeque::from([((0, 0), 0, 0)]), HashSet::new());
    let mut found = Vec::new();
    while let Some((state, covered, steps)) = queue.pop_front() {
        if seen.insert((state, covered)) {
            found.push((covered, steps));
            for (index, arrow) in arrows.iter().enumerate() {
                queue.extend(
                    arrow
                        .taken(state)
                        .map(|next| (next, covered | 1 << index, steps + 1)),
                );
            }
        }
    }
    found
}

/// The edges that the tests take, which must be possible.
fn taken(arrows: &[Arrow], tests: &[Vec<usize>]) -> u32 {
    for test in tests {
        let end = test
            .iter()
            .try_fold((0, 0), |state, &edge| arrows[edge].taken(state));
        assert!(end.is_some(), "{test:?}");
    }
    tests
        .iter()
        .flatten()
        .fold(0, |bits, edge| bits | 1 << edge)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_generator_covers_just_what_can_be_reached(arrows in arrows()) {
        let reachable = covers(&arrows).iter().fold(0, |bits, cover| bits | cover.0);
        let mut machine = machine(&arrows);
        for generator in ["tour", "random", "quick_random", "weighted_random"] {
            let walk = walk(&mut machine, generator);
            prop_assert!(walk.is_met, "{generator}");
            prop_assert_eq!(taken(&arrows, &walk.tests), reachable, "{}", generator);
            for (index, reach) in walk.edges.iter().enumerate() {
                prop_assert_eq!(*reach == Reach::Covered, reachable >> index & 1 == 1);
                prop_assert_eq!(reach.is_unreachable(), reachable >> index & 1 == 0);
            }
        }
    }

    #[test]
    fn a_small_tour_is_the_shortest_under_guards(arrows in arrows()) {
        let covers = covers(&arrows);
        let reachable = covers.iter().fold(0, |bits, cover| bits | cover.0);
        let walk = walk(&mut machine(&arrows), "tour");
        match covers.iter().find(|cover| cover.0 == reachable) {
            Some(&(_, steps)) => {
                prop_assert_eq!((walk.steps(), walk.is_shortest), (steps, true));
                prop_assert!(walk.tests.len() <= 1);
            }
            None => prop_assert!(walk.tests.len() > 1),
        }
    }

    #[test]
    fn given_edges_are_taken_in_the_fewest_steps(arrows in arrows(), picks in [0..99usize, 0..99]) {
        let [a, b] = picks.map(|pick| pick % arrows.len());
        let (covers, mut machine) = (covers(&arrows), machine(&arrows));
        let both = covers.iter().find(|cover| cover.0 >> a & cover.0 >> b & 1 == 1);
        let any = walk(&mut machine, &format!("tour(reached_edge(e{a}) and reached_edge(e{b}))"));
        let orders = [[a, b], [b, a]].map(|[a, b]| walk(&mut machine, &format!("in_order(e{a}, e{b})")));
        if let Some(&(_, steps)) = both {
            prop_assert_eq!((any.steps(), any.is_met), (steps, true));
        }
        if a != b {
            let met = orders.iter().filter(|walk| walk.is_met);
            prop_assert_eq!(met.map(Walk::steps).min(), both.map(|cover| cover.1));
        }
        if let [test] = &orders[0].tests[..] {
            taken(&arrows, &orders[0].tests);
            prop_assert!(test.last() == Some(&b) && test[..test.len() - 1].contains(&a));
        }
    }

    /// The fault shows at one edge, once another has been taken.
    #[test]
    fn a_long_failing_test_shrinks_to_a_valid_short_one(arrows in arrows()) {
        let mut machine = machine(&arrows);
        let long = walk(&mut machine, "random(length(300))").tests.pop().unwrap_or_default();
        let [.., cause, _, last] = long[..] else { return Ok(()) };
        let fails = |test: &[usize]| {
            taken(&arrows, &[test.to_vec()]);
            let after = test.iter().position(|&edge| edge == cause)? + 1;
            Some(after + test[after..].iter().position(|&edge| edge == last)? + 1)
        };
        let short = shrink(&mut machine, &long, |_, test| fails(test)).unwrap();
        prop_assert!(fails(&short).is_some() && short.last() == Some(&last));
        // There are twelve states, and so at most twelve steps to each of the two edges.
        prop_assert!(short.len() <= 24, "{short:?}");
    }
}

#[test]
fn weights_are_chances() {
    let mut text = "[state.only]\n".to_owned();
    for weight in [0.6, 0.0, 0.1, 0.0] {
        text += &format!("[[transition]]\nfrom = 'only'\nweight = {weight}\n");
    }
    let mut machine = Machine::new(Arc::new(Model::from_toml("dice", &text).unwrap())).unwrap();
    let walk = walk(&mut machine, "weighted_random(length(20000))");
    for (edge, chance) in [0.6, 0.15, 0.1, 0.15].into_iter().enumerate() {
        let count = walk.tests[0].iter().filter(|&&one| one == edge).count();
        assert!(
            (count as f64 / 20_000.0 - chance).abs() < 0.012,
            "{edge}: {count}"
        );
    }
}

#[test]
fn a_high_count_is_reached_among_other_counters() {
    let mut text = "variables = { a = 0, b = 0, c = 0, d = 0 }\n[state.only]\n".to_owned();
    for script in [
        "action = 'a++'",
        "action = 'b++'",
        "action = 'c++'",
        "action = 'd++'",
        "guard = 'c == 200'",
    ] {
        text += &format!("[[transition]]\nfrom = 'only'\n{script}\n");
    }
    let mut machine = Machine::new(Arc::new(Model::from_toml("counts", &text).unwrap())).unwrap();
    let settings = Settings {
        stream: Stream::new(1),
        states: 10_000,
        is_live: false,
    };
    let mut walker = Walker::new(&mut machine, &[], settings).unwrap();
    walker.run().unwrap();
    let walk = walker.finish();
    assert_eq!((walk.is_met, walk.steps()), (true, 204));
}
