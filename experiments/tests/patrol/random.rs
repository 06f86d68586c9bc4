//! Random small sites, and what the population and exact search each make of one. The tests and
//! the validity benchmark share it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use seta_agents::Device;
use seta_agents::patrol::{Approaches, Atlas, Intruders, Runner, Search, Survey, survey};
use seta_core::{Reading, Record, Stream};
use seta_envs::patrol::{Chance, Patrol, Site, SiteFile, World};
use std::fmt::Write;
use std::sync::Arc;

/// A yard with crates, a grid of rooms or a maze, with up to five guards and two cameras.
pub fn site(seed: u64) -> Site {
    let (luck, folder) = (
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
        tempfile::tempdir().unwrap(),
    );
    loop {
        let (width, height) = (luck.random_range(16..40), luck.random_range(10..28));
        let open = walls(width, height, luck);
        let rows = open.chunks(width).map(|row| {
            row.iter()
                .map(|&open| if open { '.' } else { '@' })
                .chain(['\n'])
        });
        let map = format!(
            "type octile\nheight {height}\nwidth {width}\nmap\n{}",
            rows.flatten().collect::<String>()
        );
        std::fs::write(folder.path().join("site.map"), map).unwrap();

        let cells: Vec<_> = (0..open.len()).filter(|&cell| open[cell]).collect();
        let place = |luck: &mut Xoshiro256PlusPlus, from: usize, to: usize| {
            let cells: Vec<_> = cells
                .iter()
                .filter(|&cell| (from..to).contains(&(cell % width)))
                .collect();
            let cell = cells.choose(luck).map_or(0, |cell| **cell);
            format!("[{}.5, {}.5]", cell % width, cell / width)
        };
        let places = |luck: &mut Xoshiro256PlusPlus, most: usize, to: usize| {
            let count = luck.random_range(1..=most);
            (0..count)
                .map(|_| place(luck, 0, to))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut text = format!(
            "map = 'site.map'\nresolution = 0.5\nentries = [{}]\n",
            places(luck, 2, width / 4)
        );
        let (task, escape) = (luck.random_range(-8..12).max(0), luck.random_bool(0.25));
        let target = place(luck, width * 3 / 4, width);
        writeln!(text, "target = {{ at = {target}, task = {task}, escape = {escape} }}\n[intruder]\nspeed = 1.0\n[[patrol]]").unwrap();
        for _ in 0..luck.random_range(1..=5) {
            let (route, speed) = (places(luck, 4, width), luck.random_range(0.5..2.0));
            let (range, fov) = (luck.random_range(3..10), luck.random_range(60..=360));
            writeln!(
                text,
                "[[patrol.guard]]\nroute = [{route}]\nspeed = {speed}\nrange = {range}\nfov = {fov}"
            )
            .unwrap();
        }
        for _ in 0..luck.random_range(-1..3) {
            let (at, facing, period) = (
                place(luck, 0, width),
                luck.random_range(0..360),
                luck.random_range(8..40),
            );
            writeln!(text, "[[patrol.camera]]\nat = {at}\nrange = 8\nfov = 60\nfacing = {facing}\nsweep = 150\nperiod = {period}").unwrap();
        }
        // A site whose places are not joined is refused, and drawn again.
        if let Ok(file) = SiteFile::parse("site.toml", &text, folder.path()) {
            return file.site;
        }
    }
}

/// The same kind of site, where every guard has a random start and most also wait or turn back.
pub fn randomised(seed: u64) -> Site {
    let mut site = site(seed);
    let luck = &mut Xoshiro256PlusPlus::seed_from_u64(!seed);
    for guard in &mut site.patrols[0].guards {
        guard.random = Chance {
            start: true,
            pause: f64::from(luck.random_range(-5..15).max(0)),
            reverse: f64::from(luck.random_range(-3..4).max(0)) / 10.0,
        };
    }
    site
}

fn walls(width: usize, height: usize, luck: &mut Xoshiro256PlusPlus) -> Vec<bool> {
    let mut open = vec![true; width * height];
    let room = *[0, 2, 3, 5, 7].choose(luck).unwrap();
    if room == 0 {
        for _ in 0..width * height / 30 {
            let (x, y) = (luck.random_range(0..width), luck.random_range(0..height));
            let (across, down) = (luck.random_range(1..5), luck.random_range(1..5));
            for row in y..(y + down).min(height) {
                open[row * width + x..row * width + (x + across).min(width)].fill(false);
            }
        }
        return open;
    }
    for (cell, open) in open.iter_mut().enumerate() {
        *open = !(cell % width).is_multiple_of(room) && !(cell / width).is_multiple_of(room);
    }
    for (x, y) in (0..width)
        .step_by(room)
        .flat_map(|x| (0..height).step_by(room).map(move |y| (x, y)))
    {
        let along = luck.random_range(1..room);
        for (x, y) in [(x + along, y), (x, y + along)] {
            if (1..width).contains(&x) && (1..height).contains(&y) && luck.random_bool(0.7) {
                open[y * width + x] = true;
            }
        }
    }
    open
}

/// Counts of sites.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// Exact search found a route, and it was replayed; and the unseeded population found one too.
    pub routed: usize,
    pub found_too: usize,
    /// Exact search found a route that failed when it was replayed.
    pub false_routes: usize,
    /// It proved the site closed; and an intruder got through all the same.
    pub closed: usize,
    pub contradicted: usize,
    /// It did neither; and the population found a route.
    pub undecided: usize,
    pub found_alone: usize,
}

impl Score {
    pub fn add(&mut self, site: Site, batches: usize) {
        let (site, stream) = (Arc::new(site), Stream::new(0));
        let world = Arc::new(World::new(&site, &site.patrols[0]).unwrap());
        let approaches = Approaches::new(&site, std::slice::from_ref(&world)).unwrap();
        let (runner, atlas) = (
            Runner::new(world.clone(), &Device::Cpu).unwrap(),
            Atlas::new(&world),
        );
        let search = Search::new(&approaches, &atlas, &runner, stream).unwrap();
        let findings = search.run_until_through(batches).unwrap();
        let any = |scripts| {
            !Intruders::select(&runner, &approaches, scripts, stream)
                .unwrap()
                .members
                .is_empty()
        };
        let found = usize::from(any(findings.as_slice()));

        match &survey(&world, &approaches) {
            Survey::Closed => {
                (self.closed, self.contradicted) = (self.closed + 1, self.contradicted + found)
            }
            Survey::Routes(routes) if routes.is_empty() => {
                (self.undecided, self.found_alone) = (self.undecided + 1, self.found_alone + found);
            }
            Survey::Routes(routes) => {
                (self.routed, self.found_too) = (self.routed + 1, self.found_too + found);
                self.false_routes += usize::from(
                    !routes
                        .iter()
                        .all(|route| runner.replay(route, 0).succeeded()),
                );
            }
        }
    }
}

/// A patrol without its last guard, named `fewer`, and whole, named `more`.
pub fn fewer_and_more(patrol: &Patrol) -> [Patrol; 2] {
    [("fewer", 1), ("more", 0)].map(|(name, less)| Patrol {
        name: name.to_owned(),
        guards: patrol.guards[..patrol.guards.len() - less].to_vec(),
        ..patrol.clone()
    })
}

/// Whether `more` has a vulnerability or openness whose interval is all above that of `fewer`.
pub fn got_worse(records: &[Record]) -> bool {
    let estimate = |patrol: &str, name| {
        let record = records.iter().find(|record| record.name == patrol).unwrap();
        Reading::find(&record.readings, name)
            .and_then(Reading::scalar)
            .unwrap()
            .estimate
    };
    ["vulnerability", "openness"]
        .into_iter()
        .any(|name| estimate("more", name).low > estimate("fewer", name).high)
}
