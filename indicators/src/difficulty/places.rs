//! Where play fails, and episodes that show it.

use super::survival::Survival;
use seta_core::{Errors, HeatMap, Population, RunError, Skill, Spot, Stream, Trace, Trial};
use std::collections::BTreeMap;

/// A hotspot takes in the failures within this many cells.
const RADIUS: u32 = 3;
const MOST_HOTSPOTS: usize = 5;
const LEAST_SHARE: f64 = 0.02;
/// Rows of play that may go into the search for examples.
const SEARCH_ROWS: usize = 10_000;

pub(super) fn heat_map(survival: &Survival) -> HeatMap {
    let spot = |(([x, y], cause), share): (([u32; 2], &str), f64)| Spot {
        x,
        y,
        share,
        cause: cause.to_owned(),
    };
    with_hotspots(survival.shares().into_iter().map(spot).collect())
}

/// `cells` are by column.
pub(crate) fn with_hotspots(cells: Vec<Spot>) -> HeatMap {
    let mut rest = cells.clone();
    let mut hotspots = Vec::new();
    while hotspots.len() < MOST_HOTSPOTS {
        let total = |centre| around(&rest, centre).map(|spot| spot.share).sum::<f64>();
        let Some((centre, share)) = heaviest(rest.iter().map(|spot| (spot, total(spot)))) else {
            break;
        };
        if share < LEAST_SHARE && !hotspots.is_empty() {
            break;
        }
        let mut causes = BTreeMap::new();
        for spot in around(&rest, centre) {
            *causes.entry(&spot.cause).or_default() += spot.share;
        }
        let cause = heaviest(causes).map_or(&centre.cause, |(cause, _)| cause);
        let of_cause = around(&rest, centre).filter(|spot| spot.cause == *cause);
        let main =
            heaviest(of_cause.map(|spot| (spot, spot.share))).map_or(centre, |(spot, _)| spot);
        hotspots.push(Spot {
            share,
            ..main.clone()
        });
        let centre = centre.clone();
        rest.retain(|spot| !is_near(&centre, spot.x, spot.y));
    }
    HeatMap { cells, hotspots }
}

fn is_near(centre: &Spot, x: u32, y: u32) -> bool {
    centre.x.abs_diff(x) <= RADIUS && centre.y.abs_diff(y) <= RADIUS
}

fn around<'a>(spots: &'a [Spot], centre: &'a Spot) -> impl Iterator<Item = &'a Spot> {
    let first = spots.partition_point(|spot| spot.x + RADIUS < centre.x);
    let columns = spots[first..]
        .iter()
        .take_while(|spot| spot.x <= centre.x + RADIUS);
    columns.filter(|spot| is_near(centre, spot.x, spot.y))
}

fn heaviest<T>(things: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    things.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
}

/// A clear, and the failure at the worst hotspot that some whole episode reaches.
pub(super) fn examples(
    population: &dyn Population,
    skills: impl Fn(Skill) -> Errors,
    hotspots: &[Spot],
    stream: Stream,
) -> Result<[Option<Trace>; 2], RunError> {
    let play = |errors, number| {
        let stream = stream.number(number);
        population.trace(Trial::new(errors, stream))
    };
    let mut clear = None;
    let mut failure: Option<(usize, Trace)> = None;
    let mut rows = 0;
    for number in 0.. {
        let typical = hotspots.is_empty() || failure.as_ref().is_some_and(|(rank, _)| *rank == 0);
        if rows > SEARCH_ROWS || (typical && (clear.is_some() || number >= 8)) {
            break;
        }
        let trace = play(skills(Skill::Regular), number)?;
        rows += trace.time.len();
        if trace.succeeded() {
            clear.get_or_insert(trace);
            continue;
        }
        let x = trace.x.last().map_or(0, |&x| x as u32);
        let shows = |spot: &Spot| trace.ending() == Some(&spot.cause) && is_near(spot, x, spot.y);
        let rank = hotspots.iter().position(shows).unwrap_or(usize::MAX);
        if failure.as_ref().is_none_or(|(best, _)| rank < *best) {
            failure = Some((rank, trace));
        }
    }
    for errors in [skills(Skill::Expert), Errors::NONE] {
        if clear.is_none() {
            clear = Some(play(errors, 0)?).filter(Trace::succeeded);
        }
    }
    Ok([clear, failure.map(|(_, trace)| trace)])
}
