//! A dungeon's model against its simulation, and the suites that are made of it.

use seta_agents::coverage::{Coverage, Diverse, Test, Testers};
use seta_core::{Behaviour, Ending, Errors, Population, Skill, Stream, Trial};
use seta_envs::dungeon::{Dungeon, Keys, Layout, Quest, Tile};
use seta_envs::statechart::{Machine, Model, State};
use std::collections::{BTreeSet, HashSet};

const MANOR: &str = include_str!("../../examples/dungeons/manor.txt");

/// A zone, the doors that are open, and a passage that can be taken then.
type Ability = (usize, u16, usize);

fn dungeon(text: &str) -> Dungeon {
    Dungeon::parse("map", text).unwrap()
}

fn machine(text: &str) -> Machine {
    Machine::new(Model::from_toml("model", text).unwrap().into()).unwrap()
}

fn testers(text: &str, tests: usize, seed: u64) -> Testers {
    Coverage::new(tests, seed).populate(&dungeon(text)).unwrap()
}

fn trial(member: usize) -> Trial {
    Trial::new(Errors::NONE, Stream::new(1)).by(member)
}

fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut draws = 0..;
    move |sides| Stream::new(seed).number(draws.next().unwrap()).below(sides)
}

/// Walls, doors, buttons and goals fall anywhere: in corridors, side by side, under the start.
fn random_map(seed: u64) -> String {
    const SIZE: [usize; 2] = [20, 13];
    let (mut below, mut rows) = (dice(seed), [[b'.'; SIZE[0]]; SIZE[1]]);
    for &mark in b"xAxBxxCxA" {
        let (mut at, axis) = (SIZE.map(&mut below), below(2));
        let first = at[axis].saturating_sub(6);
        for along in first..(first + 2 + below(16)).min(SIZE[axis]) {
            at[axis] = along;
            rows[at[1]][at[0]] = mark;
        }
    }
    let [x, y] = SIZE.map(|side| below(side - 1));
    rows[y][x..x + 2].copy_from_slice(b"p.");
    rows[y + 1][x..x + 2].copy_from_slice(b"..");
    for &mark in b"1123400" {
        let mut cells = std::iter::repeat_with(|| SIZE.map(&mut below));
        let [x, y] = cells.find(|&[x, y]| rows[y][x] == b'.').unwrap();
        rows[y][x] = mark;
    }
    rows.map(|row| String::from_utf8(row.into()).unwrap())
        .join("\n")
}

/// Tries every key at every pixel, with every set of open doors. Says too if the goal was reached.
fn by_simulation(text: &str, layout: &Layout) -> (BTreeSet<Ability>, bool) {
    let cell_of = |door| {
        let found = |(row, line): (usize, &str)| Some([line.find(door)? as i32, row as i32]);
        text.lines().enumerate().find_map(found)
    };
    let cells = ['A', 'B', 'C'].map(cell_of);
    let open = |quest: &Quest| {
        let is_open = |&door: &usize| cells[door].is_some_and(|at| quest.tile(at) != Tile::Door);
        (0..3).filter(is_open).map(|door| 1 << door).sum::<u16>()
    };
    let mut first = Quest::new(&dungeon(text));
    first.press(Keys::default());
    let (mut quests, mut seen) = (vec![first], HashSet::new());
    let (mut abilities, mut is_solved) = (BTreeSet::new(), false);
    while let Some(quest) = quests.pop() {
        is_solved |= quest.ending == Some(Ending::Success);
        for keys in (0..9).map(Keys::of).filter(|_| quest.ending.is_none()) {
            let mut next = quest.clone();
            next.tick = 0;
            next.press(keys);
            // From a place on one spot, a straight step touches at most one more.
            if let [from] = layout.zones_under(quest.place).collect::<Vec<_>>()[..]
                && keys.way.contains(&0)
                && let Some(to) = layout.zones_under(next.place).find(|&to| to != from)
            {
                let passage = layout.passage(from, to).unwrap();
                abilities.insert((from, open(&quest) & doors(layout), passage));
            }
            if seen.insert((next.place, open(&next))) {
                quests.push(next);
            }
        }
    }
    (abilities, is_solved)
}

/// Those that a body fits on.
fn doors(layout: &Layout) -> u16 {
    (layout.zones.iter()).fold(0, |all, zone| all | zone.holds.doors)
}

fn by_model(layout: &Layout) -> BTreeSet<Ability> {
    let mut machine = machine(&layout.model("map"));
    let opened = |zone: usize| layout.zones[zone].holds.buttons & doors(layout);
    let mut states = vec![(machine.start(), opened(layout.start))];
    let (mut seen, mut abilities) = (HashSet::new(), BTreeSet::new());
    while let Some((state, open)) = states.pop() {
        if seen.insert((state, open)) {
            for one in machine.moves(state).unwrap().iter() {
                abilities.insert((state.place(), open, one.edge));
                states.push((one.to, open | opened(one.to.place())));
            }
        }
    }
    abilities
}

#[test]
fn the_model_allows_just_what_the_player_can_do() {
    let (mut solved, mut with_unreachable) = (0, 0);
    for seed in 0..120 {
        let text = random_map(seed);
        let testers = testers(&text, 6, seed);
        let Testers { layout, suite, .. } = &testers;
        let (abilities, is_solved) = by_simulation(&text, layout);
        assert_eq!(by_model(layout), abilities, "\n{text}");
        assert_eq!(suite.can_end, is_solved, "\n{text}");

        let possible: BTreeSet<_> = abilities.iter().map(|ability| ability.2).collect();
        let reachable = (0..layout.passages.len()).filter(|&edge| suite.reachable[edge]);
        assert_eq!(reachable.collect::<BTreeSet<_>>(), possible, "\n{text}");
        let planned: BTreeSet<_> = suite.tests.iter().flatten().copied().collect();
        assert_eq!(planned, possible, "\n{text}");
        for (member, test) in suite.tests.iter().enumerate() {
            let played = testers.play(trial(member)).unwrap();
            assert_eq!(played.trace.succeeded(), is_solved, "{test:?}\n{text}");
            // Its way may also cross a winding border and come back.
            let mut taken = played.passages.iter();
            let is_followed = test.iter().all(|edge| taken.any(|own| own == edge));
            assert!(is_followed, "{test:?} {:?}\n{text}", played.passages);
        }
        solved += usize::from(is_solved);
        with_unreachable += usize::from(possible.len() < layout.passages.len());
    }
    assert!((20..115).contains(&solved), "{solved}");
    assert!((20..115).contains(&with_unreachable), "{with_unreachable}");
}

#[test]
fn the_manor_has_its_rooms_and_the_direct_route_enters_no_other() {
    let Testers { layout, suite, .. } = testers(MANOR, 1, 0);
    let is_room = |name: &&String| name.starts_with("Room");
    let names = layout.zones.iter().map(|zone| &zone.name);
    assert_eq!(names.filter(is_room).count(), 8);
    let entered = suite.tests[0].iter().map(|&edge| layout.passages[edge][1]);
    let middles: Vec<_> = entered.map(|zone| layout.zones[zone].middle).collect();
    assert!(middles.iter().all(|[_, row]| *row < 27), "{middles:?}");
}

/// The distance of a test from its nearest other, on average.
fn diversity(tests: &[Test]) -> f64 {
    let nearest = |(number, test): (usize, &Test)| {
        let others = tests.iter().enumerate().filter(|other| other.0 != number);
        let apart = |(_, other): (_, &Test)| {
            strsim::generic_levenshtein(test, other) as f64 / test.len().max(other.len()) as f64
        };
        others.map(apart).fold(1.0, f64::min)
    };
    tests.iter().enumerate().map(nearest).sum::<f64>() / tests.len() as f64
}

/// The shortest way to each state, the nearest first.
fn ways_from(machine: &mut Machine, first: State) -> Vec<(State, Test)> {
    let (mut ways, mut seen) = (vec![(first, Test::new())], HashSet::from([first]));
    let mut numbers = 0..;
    while let Some((state, way)) = numbers.next().and_then(|number| ways.get(number).cloned()) {
        let moves = machine.moves(state).unwrap();
        let new = moves.iter().filter(|one| seen.insert(one.to));
        ways.extend(new.map(|one| (one.to, [&way[..], &[one.edge]].concat())));
    }
    ways
}

#[test]
fn the_suite_is_more_diverse_than_short_or_random_tests() {
    const TESTS: usize = 32;
    let Testers { layout, suite, .. } = testers(MANOR, TESTS, 0);
    let (mut machine, mut below) = (machine(&layout.model("manor")), dice(0));
    let start = machine.start();
    let ways = ways_from(&mut machine, start);
    // To a random state, on for some random steps, and to the goal.
    let mut draw = |steps: usize| {
        let (mut state, mut test) = ways[below(ways.len())].clone();
        for _ in 0..steps {
            let moves = machine.moves(state).unwrap();
            if let Some(one) = moves.get(below(moves.len().max(1))) {
                test.push(one.edge);
                state = one.to;
            }
        }
        let mut onwards = ways_from(&mut machine, state).into_iter();
        let rest = onwards.find(|(end, _)| layout.zones[end.place()].holds.goal);
        [test, rest.unwrap().1].concat()
    };
    let short: Vec<_> = (0..TESTS).map(|_| draw(0)).collect();
    let random: Vec<_> = (0..TESTS).map(|_| draw(12)).collect();
    let [own, short, random] = [&suite.tests, &short, &random].map(|tests| diversity(tests));
    println!("diversity: {own:.3}; shortest {short:.3}; random {random:.3}");
    assert_eq!(suite.tests.len(), TESTS);
    assert!((suite.diversity() - own).abs() < 1e-9);
    assert!(own > 2.0 * short && own > 1.2 * random);

    assert_eq!(testers(MANOR, TESTS, 0).suite.tests, suite.tests);
    assert_ne!(testers(MANOR, TESTS, 1).suite.tests, suite.tests);
}

#[test]
fn a_trap_is_covered_and_other_tests_keep_out_of_it() {
    let text = "state = { Hall = {}, Yard = {}, Pit = {}, Out = {} }
        transition = [
            { from = 'Hall', to = 'Pit' },
            { from = 'Hall', to = 'Yard' },
            { from = 'Yard', to = 'Hall' },
            { from = 'Yard', to = 'Out' },
            { from = 'Pit', to = 'Out', guard = 'false' },
        ]";
    let diverse = Coverage::new(5, 0).0;
    let suite = diverse.suite(&mut machine(text), |one| one == 3).unwrap();
    assert_eq!(suite.reachable, [true, true, true, true, false]);
    assert_eq!(suite.tests[0], [1, 3]);
    let mut lasts: Vec<_> = suite.tests.iter().map(|own| own[own.len() - 1]).collect();
    lasts.sort_unstable();
    assert_eq!(lasts, [0, 3, 3, 3, 3]);
}

#[test]
fn a_search_past_its_limit_ends_with_what_it_has() {
    let hall = "...1....2....3....4....5....6....7....8....9....ABCDEFGHI...0";
    let doors = hall.replace(|mark: char| mark.is_ascii_digit(), ".");
    let text = format!("p{doors}\n.{doors}\n.{doors}\n.{hall}");
    let within = |states| {
        let usual = Coverage::new(4, 0).0;
        let limited = Coverage(Diverse { states, ..usual });
        limited.populate(&dungeon(&text)).unwrap().suite
    };
    let [few, some, all] = [20, 2000, Coverage::STATES].map(within);
    assert!(all.is_whole && all.can_end && !all.reachable.contains(&false));
    assert!(!some.is_whole && some.can_end);
    assert!(!few.is_whole && !few.can_end && few.reachable.contains(&false));
    for (edge, is_reachable) in few.reachable.into_iter().enumerate() {
        let is_planned = few.tests.iter().any(|test| test.contains(&edge));
        assert_eq!(is_planned, is_reachable);
    }
}

#[test]
fn testers_who_err_still_find_their_way() {
    let testers = testers(&MANOR.replace(['^', 'f'], "."), 8, 0);
    for member in 0..testers.members() {
        let erring = Trial::new(Skill::Novice.errors(), Stream::new(2)).by(member);
        let trace = testers.trace(erring).unwrap();
        assert!(trace.succeeded());
        assert_ne!(trace.x, testers.trace(trial(member)).unwrap().x);
    }
    assert_eq!(testers.block(trial(0)).unwrap().survivors, [32]);
    assert!(testers.trace(trial(testers.members())).is_err());
}
