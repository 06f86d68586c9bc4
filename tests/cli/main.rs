//! The real binary, from outside.

mod desk;
mod patrol;
mod players;
mod published;
mod rank;
mod train;
