//! What the environments show, against the plain way of working it out.

use proptest::prelude::*;
use seta_core::{Action, Env};
use seta_envs::patrol::{Intrusion, SiteFile, World, distance};
use seta_envs::platformer::Platformer;
use seta_envs::platformer::sim::layout::{TILE, TILE_BITS, at, cell, cell_at};
use std::path::Path;
use std::sync::Arc;

fn observation(env: &impl Env) -> Vec<f32> {
    let mut seen = vec![f32::NAN; env.observation_space().dimensions()];
    env.observe(&mut seen);
    seen
}

/// All that follows the player's own numbers.
fn surroundings(env: &Platformer) -> Vec<f32> {
    let (stage, state) = (env.stage(), env.state());
    let (x, y) = (state[at::X], state[at::Y]);
    let tiles = |length: i32| length as f32 / TILE as f32;
    let mut sprites: Vec<_> = stage.sprites(state).collect();
    sprites.sort_by_key(|sprite| (sprite.x - x).abs() + (sprite.y - y).abs());
    let mut seen = Vec::new();
    for s in sprites {
        seen.extend([
            (s.kind + 1) as f32,
            tiles(s.x - x),
            tiles(s.y - y),
            s.facing as f32,
        ]);
    }
    seen.resize(8 * 4, 0.0);
    for column in (-7..=7).map(|offset| (x >> TILE_BITS) + offset) {
        for row in (-7..=7).map(|offset| (y >> TILE_BITS) + offset) {
            let bits = cell_at(stage.words(), &stage.rules, state, column, row);
            let (floor, wall) = (bits & cell::STOPS_FALL != 0, bits & cell::STOPS_SIDE != 0);
            seen.push(f32::from(u8::from(floor) + u8::from(floor && wall)));
        }
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_platformer_shows_the_nearest_sprites_and_the_tiles_as_they_are_now(
        air in "-{8}[-gk]{20}\n-{8}[-X%]{20}\n[-12SU]{28}\n-{28}",
        script in prop::collection::vec((0..32u32, 1..12usize), 40),
    ) {
        let level = format!("{air}\n--M\n{}", "X".repeat(28));
        let mut env = Platformer::new(level.parse().unwrap());
        for held in script.into_iter().flat_map(|(held, ticks)| vec![held; ticks]) {
            if env.step(&Action::Discrete(held)).ending.is_some() {
                env.reset(None);
            }
            prop_assert_eq!(&observation(&env)[8..], surroundings(&env));
        }
    }

    #[test]
    fn an_intruder_notices_a_guard_in_a_clear_line_within_twice_its_range(
        [left, top] in prop::array::uniform2(8..16),
        seed: u64,
        script in prop::collection::vec(prop::array::uniform2(-0.6..1f32), 200),
    ) {
        let (right, bottom) = (left + 4, top + 3);
        let text = format!(
            "size = [40, 30]\nresolution = 1\nentries = [[1.5, 1.5]]\ntarget = [38, 1]\n\
             [[wall]]\npolygon = [[{left}, {top}], [{right}, {top}], [{right}, {bottom}]]\n\
             [[patrol]]\nguard = [{{ route = [[25, 5], [25, 25], [5, 25]], range = 8, fov = 10 }}]"
        );
        let site = Arc::new(SiteFile::parse("site", &text, Path::new("")).unwrap().site);
        let world = Arc::new(World::new(&site, &site.patrols[0]).unwrap());
        let mut env = Intrusion::new(world.clone());
        env.reset(Some(seed));
        for velocity in script {
            if env.step(&Action::Continuous(velocity.into())).ending.is_some() {
                env.reset(None);
            }
            let guard = world.watchers[0].poses[env.pose_number(0)].at;
            let [own, guard] = [env.position(), guard].map(|at| at.map(f64::from));
            let mut line = site.ground.line(own, guard);
            let is_hidden = line.any(|cell| site.ground.terrain(cell).stops_sight);
            let is_noticed = distance([own, guard]) <= 16.0 && !is_hidden;
            prop_assert_eq!(observation(&env)[9], f32::from(is_noticed));
        }
    }
}
