//! The real binary, from outside.

mod desk;
mod patrol;
mod published;
mod rank;
mod train;
