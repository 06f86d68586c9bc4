//! Whole episodes (player, errors and world) over flat words, for CPU and GPU alike.

mod choice;
mod episode;
mod imagine;
mod layout;
mod look;
mod rehearsal;
mod risk;

pub(super) use episode::advance;
pub(super) use imagine::{Dream, IMAGINED, SCRATCH};
pub(super) use layout::*;
pub(super) use rehearsal::{LOST, WON, node_of, rehearse};
pub(super) use risk::{TRIES, regret, slip_of};
