//! The real binary, from outside.

mod design;
mod desk;
mod editors;
mod goals;
mod patrol;
mod players;
mod published;
mod rank;
mod sweep;
mod sweep_endurance;
mod train;
