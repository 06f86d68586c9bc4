//! Choosing a move, by branch and bound.
//!
//! On the ground the table offers its moves, cheapest first, and enemies can only add to their
//! cost. In the air the move under way stays unless it has soured.

use super::imagine::*;
use super::layout::*;
use super::rehearsal::*;
use super::risk::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::draw;
use seta_envs::platformer::sim::layout::*;

/// What each restless tick adds to the cost of a move that gains nothing. In the end this
/// outweighs any risk.
const BOREDOM: i32 = 2 * TICK;
/// It looks no further for a move that could save less than this.
const CONTENT: i32 = 8 * TICK;
/// No mistimed try meets an enemy that the move as meant passes this far off.
const WIDE_BERTH: i32 = 40 * PX;
/// In the air it can still correct a large error, so it tries only the small ones.
const AIR_TRIES: i32 = 3;
/// A loss of progress that is no mere run-up.
const SETBACK: i32 = 6 * TILE;
const UNTRIED: i32 = 8 * HOPELESS;

/// A move to consider, and what is known of it before it is tried.
#[cfg_attr(feature = "gpu", derive(CubeType))]
struct Offer {
    plan: i32,
    /// Ticks since it began.
    phase: i32,
    tries: i32,
    /// The table's cost, or 0.
    tabled: i32,
    /// Whether that cost includes the risk of the terrain.
    trusted: bool,
    /// Costs that no try shows.
    extra: i32,
    /// A further cost, if it brings the player no nearer to the exit than it has been.
    if_idle: i32,
    /// The node that the player is at, or `LOST`.
    node: i32,
}

/// Sets the mind's plan for the player of `dream`, who is at tick `now`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn choose(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    key: u32,
    brain: &mut [i32],
    scratch: &mut [i32],
    dream: &Dream,
    now: i32,
) {
    let node = node_of(rules, known, guide, &dream.hero);
    let here = node_at(guide, node.max(0));
    let mut count = guide.air_moves + 1;
    let mut to_go = variable(HOPELESS);
    if node >= 0 {
        count = guide.ground_moves + 1;
        to_go = known[here + record::COST];
    }
    // After a harmless fall, the way back up is progress again.
    let fell_back =
        rules.field != 0 && to_go < HOPELESS && state[at::PROGRESS] < brain[mind::TO_GO] - SETBACK;
    if fell_back || to_go < brain[mind::NEAREST] - TICK {
        brain[mind::NEAREST] = to_go;
        brain[mind::TO_GO] = state[at::PROGRESS];
        brain[mind::PROGRESSED] = brain[mind::CLOCK];
    }
    let restless = (brain[mind::CLOCK] - brain[mind::PROGRESSED] - guide.calm).max(0);
    // Every other half second, a restless player follows whims instead of the table.
    let spell = 2 * restless / guide.second;
    let roaming = restless > 0 && spell & 1 == 0 && to_go < HOPELESS;
    // Changing course in the air is itself a risk.
    let swerve = guide.death >> 3;

    let mut best = variable(UNTRIED);
    // No offer from here on can cost less.
    let mut least = 0i32;
    let mut index = 0i32;
    while index < count {
        let mut offer = Offer {
            plan: guide.ground_moves + index - 1,
            phase: 0,
            tries: AIR_TRIES,
            tabled: 0,
            trusted: false,
            extra: 0,
            if_idle: 0,
            node,
        };
        if node >= 0 {
            let bits = known[here + record::ENTRIES + index as usize];
            read_entry(known, guide, here, bits, dream, &mut offer);
            offer.if_idle = restless * BOREDOM;
            if roaming {
                let whim = draw(key, spell, 128 + (offer.plan & 127) as u32) & 255;
                offer.extra += (whim as i32 * restless * TICK) >> 9;
                offer.tabled = 0;
                offer.trusted = false;
            } else {
                least = offer.tabled + CONTENT;
            }
            if bits & entry::PLAIN != 0 && offer.trusted && index + scratch[ENEMIES] + restless == 0
            {
                brain[mind::PLAN] = offer.plan;
                brain[mind::BEGAN] = now;
                best = offer.tabled;
            }
        } else if index == 0 {
            offer.plan = brain[mind::PLAN];
            offer.phase = now - brain[mind::BEGAN];
        } else {
            // Holding the button is no other move once the jump is spent.
            let holds = move_of(known, guide, offer.plan).release > 0;
            offer.tries *= bit(dream.hero.jump > 0 || !holds);
            offer.extra = swerve;
        }

        if least >= best {
            count = 0;
        } else if offer.tries > 0 {
            let nearest = brain[mind::NEAREST];
            let price = appraise(
                stage, rules, state, known, guide, scratch, dream, &offer, nearest, best,
            );
            if node < 0 && index == 0 && price.as_meant < HOPELESS {
                least = price.as_meant + swerve;
            }
            if price.cost < best {
                best = price.cost;
                brain[mind::PLAN] = offer.plan;
                brain[mind::BEGAN] = now - offer.phase;
            }
        }
        index += 1;
    }
}

/// Fills an offer from an entry of the node at `here`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn read_entry(
    known: &[i32],
    guide: &Guide,
    here: usize,
    bits: i32,
    dream: &Dream,
    offer: &mut Offer,
) {
    offer.plan = bits & entry::MOVE;
    offer.tries = TRIES as i32;
    if offer.plan == entry::ROUTE {
        let tick = known[here + record::ROUTE_TICK];
        offer.plan += tick.max(0);
        offer.tries *= bit(tick >= 0);
    }
    offer.tabled = known[here + record::COST] + (bits >> entry::COST_BITS);
    if bits >> entry::COST_BITS == entry::MOST {
        offer.tabled = HOPELESS;
    }
    // On a ladder or a wall, a node stands for a whole tile of height.
    offer.trusted = bits & entry::ROUGH == 0 && dream.hero.ground && dream.hero.poise.ladder == 0;
    if move_of(known, guide, offer.plan).release > 0 && dream.hero.ground {
        offer.extra = rush(guide, dream.grounded);
    }
}

#[cfg_attr(feature = "gpu", derive(CubeType))]
struct Price {
    cost: i32,
    /// Without risks and extras.
    as_meant: i32,
}

/// Tries an offer from the exact state, and stops as soon as it costs `best` or more.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn appraise(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    scratch: &mut [i32],
    dream: &Dream,
    offer: &Offer,
    nearest: i32,
    best: i32,
) -> Price {
    // The table's word stands unless the exact state is worse than its node by a whole failure.
    // A player who doubted it sooner would dither at every edge, hoping for a better moment.
    let faith = guide.death * bit(offer.trusted);
    let mut price = Price {
        cost: offer.tabled + offer.extra,
        as_meant: 0,
    };
    let mut terrain = 0i32;
    let mut others = offer.extra;
    let mut attempt = 0i32;
    while attempt < offer.tries && price.cost < best {
        let slip = slip_of(attempt);
        let outcome = rehearse(
            stage,
            rules,
            state,
            known,
            guide,
            scratch,
            dream,
            offer.plan,
            offer.phase,
            slip,
        );
        let value = value_of(known, guide, &outcome);
        others += weighted(outcome.threat, slip);
        if attempt == 0 {
            price.as_meant = value;
            terrain = value;
            others += offer.if_idle * bit(value - outcome.cost >= nearest - TICK);
            // A ladder's node may promise a step aside that a floor above still blocks. Hanging
            // there must not look cheaper than climbing on.
            if dream.hero.poise.ladder != 0 && outcome.node == offer.node {
                others += guide.second * TICK;
            }
            if value >= HOPELESS || (offer.trusted && outcome.clearance > WIDE_BERTH) {
                attempt = offer.tries;
            }
        } else if outcome.threat == 0 {
            terrain += regret(guide, price.as_meant, value, slip);
        }
        // Where the way winds, a jump that comes down in the wrong place is soon a long way off.
        let astray = (price.as_meant - guide.second * TICK / 2) * bit(rules.field != 0);
        price.cost = offer.tabled.max(terrain - faith).max(astray) + others;
        attempt += 1;
    }
    price
}
