//! The best route for one who reacts is seldom the best fixed one, so routes are bred too.

use super::{Drill, Reflex};
use crate::patrol::approaches::SLOTS;
use crate::patrol::breed::Breeder;
use crate::patrol::heats::{Entrant, Heat, race};
use crate::patrol::{Atlas, Leg, Script};
use rand::RngExt;
use rayon::prelude::*;
use seta_core::{RunError, Stream};
use std::sync::Arc;

const HEATS: [Heat; 3] = [(usize::MAX, 16), (4, 32), (2, 96)];
/// A drill keeps the routes of this many sides at most.
const ROUTES: usize = 12;
const CHILDREN: usize = 96;

impl Drill<'_> {
    /// Races its routes against others under a reflex, and keeps the best of each side.
    pub fn reroute(
        &mut self,
        others: &[Script],
        reflex: Option<&Arc<Reflex>>,
        stream: Stream,
    ) -> Result<(), RunError> {
        let entrant = |script: &Script| {
            Entrant::new(
                script.with(reflex),
                self.approaches.niche(script) / SLOTS,
                (),
            )
        };
        let in_time = |script: &&Script| script.finish <= self.approaches.horizon;
        let field = self.routes.iter().chain(others.iter().filter(in_time));
        let field = field.map(entrant).collect();
        let mut best = race(self.runner, self.dose, field, &HEATS, stream)?;
        best.sort_by_key(|entrant| std::cmp::Reverse(entrant.successes));
        best.truncate(ROUTES);
        self.routes = best.iter().map(|best| best.script.with(None)).collect();
        Ok(())
    }

    /// Changed routes, most of them from the likeliest. Half are changed as any script is, most
    /// often before a place where the parent was seen; the others are made plainer.
    pub fn children(&self, atlas: &Atlas, reflex: &Arc<Reflex>, stream: Stream) -> Vec<Script> {
        let child = |number: usize| {
            let stream = stream.number(number as u64);
            let mut breeder = Breeder::new(atlas, stream);
            let [one, other] = [(); 2].map(|()| breeder.luck.random_range(0..self.routes.len()));
            let parent = &self.routes[one.min(other)];
            if breeder.luck.random() {
                return breeder.plainer(parent);
            }
            let trouble = self
                .runner
                .replay(&parent.with(Some(reflex)), stream.word());
            let trouble = Some(trouble).filter(|outcome| !outcome.succeeded());
            breeder.vary(parent, trouble, self.approaches.window)
        };
        (0..CHILDREN).into_par_iter().filter_map(child).collect()
    }

    /// Its routes with a reflex, at their own times and in each slot.
    pub fn intruders(&self, reflex: &Arc<Reflex>) -> Vec<Script> {
        let retimed = |route: &Script| {
            let own = self.approaches.niche(route) % SLOTS;
            let mut scripts = self.approaches.in_each_slot(route);
            scripts[own] = route.clone();
            scripts.map(|script| script.with(Some(reflex)))
        };
        self.routes.iter().flat_map(retimed).collect()
    }
}

impl Breeder<'_> {
    /// With fewer corners, and perhaps at full pace and without waits. Each corner costs a pause,
    /// in which nobody can get out of a guard's way; and a reflex chooses its own moments.
    fn plainer(&mut self, parent: &Script) -> Option<Script> {
        let hurries: bool = self.luck.random();
        let mut script = parent.clone();
        for _ in 0..self.luck.random_range(1..=parent.legs.len() / 2 + 1) {
            let corner = self.luck.random_range(0..script.legs.len().max(1));
            let mut draft = script.draft(|_, leg| {
                if hurries {
                    Leg::to(leg.to)
                } else {
                    leg.pinned()
                }
            });
            if corner + 1 < script.way_end(corner) {
                let (way, index) = script.place_of(corner);
                draft.ways[way][index].to = draft.ways[way].remove(index + 1).to;
            }
            script = draft.settle(self.atlas.world()).unwrap_or(script);
        }
        (script != *parent).then_some(script)
    }
}
