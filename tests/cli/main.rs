//! The real binary, from outside.

mod coverage;
mod design;
mod desk;
mod editors;
mod examples;
mod experience;
mod formats;
mod goals;
mod model;
mod model_play;
mod patrol;
mod personas;
mod players;
mod predictors;
mod published;
mod rank;
mod story;
mod sweep;
mod sweep_endurance;
mod train;
mod usage;
