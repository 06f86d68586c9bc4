//! Distances, clusters, and how personas play and evolve.

use proptest::prelude::*;
use seta_agents::BlackBox;
use seta_agents::persona::{Evolution, Mind, Persona, cluster, distances, distances_to};
use seta_core::{Behaviour, Errors, Population, Skill, Stream, Trace, Trial};
use seta_envs::dungeon::{Dungeon, Quest};

const CRYPT: &str = include_str!("../../examples/dungeons/crypt.txt");
const LITTLE_FIRE: &str = include_str!("../../examples/dungeons/little-fire.txt");
const MUCH_FIRE: &str = include_str!("../../examples/dungeons/much-fire.txt");
/// Noise, long runs, and strings that look alike at every eighth symbol.
const STRINGS: &str = "[abc]{0,200}|(a{1,90}|b{1,90}|z){0,8}|(a[b-z]{7}){28,34}";

fn dungeon(text: &str) -> Dungeon {
    Dungeon::parse("map", text).unwrap()
}

fn play(persona: &Persona, map: &str, errors: Errors, seed: u64) -> Trace {
    let trace = persona.play(&dungeon(map), errors, Stream::new(seed));
    trace.unwrap()
}

fn last(trace: &Trace, signal: &str) -> f32 {
    *trace.signals[signal].last().unwrap()
}

#[test]
fn the_reports_example_is_four_edits_apart() {
    assert_eq!(distances_to(&[b"dddwsd".to_vec()], b"wwddsdd"), [4]);
}

#[test]
fn clusters_are_the_heaps_with_their_middles() {
    let places: [u32; 9] = [0, 1, 2, 3, 4, 500, 501, 502, 2000];
    let table = places.map(|a| places.map(|b| a.abs_diff(b)).to_vec());
    let found = cluster(&table);
    let exemplars: Vec<_> = found.clusters.iter().map(|c| c.exemplar).collect();
    assert_eq!(exemplars, [2, 6, 8]);
    assert_eq!(found.clusters[1].members, [5, 6, 7]);
    assert!(found.converged);
}

/// At the report's damping, scikit-learn does not settle on these either.
#[test]
fn heaps_of_nearly_equal_plays_settle() {
    for (plays, heaps) in [(100, 5), (150, 7)] {
        let places = Vec::from_iter((0..plays).map(|play: u32| play % heaps * 10 + play % 2));
        let row = |a: &u32| Vec::from_iter(places.iter().map(|&b| a.abs_diff(b)));
        let found = cluster(&Vec::from_iter(places.iter().map(row)));
        assert_eq!(
            (found.converged, found.clusters.len()),
            (true, heaps as usize)
        );
    }
}

#[test]
fn identical_plays_are_one_cluster() {
    for count in [1, 2, 7] {
        assert_eq!(cluster(&vec![vec![0; count]; count]).clusters.len(), 1);
    }
}

#[test]
fn the_usual_personas_mostly_clear_a_map_with_a_far_button() {
    for persona in Persona::usual() {
        let plays = (0..10).map(|seed| play(&persona, CRYPT, Skill::Regular.errors(), seed));
        let cleared = plays.filter(Trace::succeeded).count();
        assert!(cleared >= 7, "{}: {cleared}", persona.name);
    }
}

#[test]
fn much_fire_costs_over_half_the_health_and_a_little_under_a_tenth() {
    for persona in Persona::usual() {
        let [little, much] =
            [LITTLE_FIRE, MUCH_FIRE].map(|map| play(&persona, map, Skill::Regular.errors(), 0));
        assert!(little.succeeded() && much.succeeded());
        assert!((91.0..100.0).contains(&last(&little, "health")));
        assert!(last(&much, "health") < 40.0);
    }
}

#[test]
fn each_parameter_does_what_it_says() {
    let room = "\
        .............f..............................\n\
        ........................m...................\n\
        ..................................r.........\n";
    let open = format!("{}\n", ".".repeat(44));
    let way = format!("p{}^^{}0\n", ".".repeat(20), ".".repeat(20));
    let map = format!("{room}{}{way}{open}", open.repeat(9));
    let count = |genes, event: &str| {
        let trace = play(&Persona::new("", genes), &map, Errors::NONE, 0);
        assert!(trace.succeeded());
        trace.events.iter().filter(|e| e.name == event).count()
    };
    for (genes, event) in [
        ([30, 100, 0, 0, 0], "kill"),
        ([30, 0, 100, 0, 0], "coin"),
        ([30, 0, 0, 100, 0], "food"),
    ] {
        assert_eq!(count(genes, event), 1, "{event}");
        assert_eq!(count([100, 0, 0, 0, 0], event), 0, "{event}");
    }
    assert_eq!(count([100, 0, 0, 0, 0], "fire"), 0);

    // East and south both lead on from the crypt's first room.
    let after_five_seconds = |explore| {
        let persona = Persona::new("", [100, 50, 0, 0, explore]);
        let trace = play(&persona, CRYPT, Errors::NONE, 0);
        [trace.x[40], trace.y[40]]
    };
    assert!(after_five_seconds(0)[0] > 20.0);
    assert!(after_five_seconds(30)[1] > 15.0);
}

#[test]
fn a_play_depends_on_its_stream_alone() {
    let persona = &Persona::usual()[0];
    let [first, again, other] = [1, 1, 2].map(|n| play(persona, CRYPT, Skill::Novice.errors(), n));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_persona_is_an_ordinary_agent_in_an_ordinary_world() {
    let map = dungeon(LITTLE_FIRE);
    let agents = BlackBox(vec![Mind::new(&Persona::usual()[0], &map)]);
    let population = agents.populate(&Quest::new(&map)).unwrap();
    let trace = population.trace(Trial::new(Errors::NONE, Stream::new(0)));
    assert!(trace.unwrap().succeeded());
}

#[test]
fn evolution_finds_the_play_of_a_hidden_persona() {
    let map = dungeon(CRYPT);
    let exemplar = Persona::new("", [60, 80, 70, 10, 30]).actions(&map);
    let evolve = |generations| {
        let evolution = Evolution {
            population: 20,
            generations,
        };
        evolution.run("found", &map, &exemplar, Stream::new(0))
    };
    let ((_, by_chance), (found, distance)) = (evolve(1), evolve(12));
    assert_eq!(distances_to(&[found.actions(&map)], &exemplar), [distance]);
    assert!(distance < by_chance, "{distance} {by_chance}");
    assert!((distance as usize) < exemplar.len() / 10, "{distance}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn distances_are_those_of_strsim(texts in prop::collection::vec(STRINGS, 1..12)) {
        let strings: Vec<_> = texts.iter().map(|text| text.as_bytes().to_vec()).collect();
        for (text, row) in texts.iter().zip(distances(&strings)) {
            let expected = texts.iter().map(|other| strsim::levenshtein(text, other) as u32);
            prop_assert_eq!(&row, &expected.collect::<Vec<_>>());
            prop_assert_eq!(row, distances_to(&strings, text.as_bytes()));
        }
    }

    #[test]
    fn any_persona_reaches_a_goal_that_nothing_guards(genes: [u8; 5], seed: u64) {
        let map = CRYPT.replace(['f', '^'], ".");
        let persona = Persona::new("", genes.map(|gene| gene % 101));
        prop_assert!(play(&persona, &map, Skill::Novice.errors(), seed).succeeded());
    }
}
