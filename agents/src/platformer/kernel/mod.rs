//! Whole episodes (player, errors and world) over flat words, for CPU and GPU alike.

mod arcs;
mod choice;
mod episode;
mod imagine;
mod layout;
mod look;
mod reflex;
mod rehearsal;
mod risk;
mod senses;
mod threats;

pub(super) use arcs::WORK;
pub(super) use episode::{advance, enact, is_looking};
pub(super) use imagine::{Dream, IMAGINED, SCRATCH};
pub(super) use layout::*;
pub(super) use reflex::{WIDEST, commit, glance, pick};
pub(super) use rehearsal::{LOST, WON, node_of, rehearse};
pub(super) use risk::{TRIES, regret, slip_of};
pub(super) use senses::{INPUTS, TERRAIN, survey};
