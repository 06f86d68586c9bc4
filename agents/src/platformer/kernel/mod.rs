//! Whole episodes (player, errors and world) over flat words, for CPU and GPU alike.

mod episode;
mod imagine;
mod layout;
mod look;
mod rehearsal;

pub(super) use episode::advance;
pub(super) use imagine::{Dream, IMAGINED, SCRATCH};
pub(super) use layout::*;
pub(super) use rehearsal::{LOST, TRIES, WON, node_of, regret, rehearse, slip_of};
