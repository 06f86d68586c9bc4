//! Sweeps: many runs from one file. `docs/sweeps.md` is the manual.
//!
//! A [`Plan`] lists the cells, each under the hash of all that it depends on. [`run`] does those
//! that a [`Folder`] lacks, and [`merge`] joins what the folder has. No step needs a lock, or knows
//! of any other process.

mod axes;
mod details;
mod file;
mod folder;
mod inputs;
mod kinds;
mod merge;
mod names;
mod plan;
mod run;
mod settings;
mod shelf;
pub mod slurm;
mod summary;
mod table;

pub use details::Detail;
pub use file::SweepFile;
pub use folder::{Folder, State};
pub use merge::{Merged, merge};
pub use plan::{Plan, Shard};
pub use run::{Ran, run};

pub type Fault = Box<dyn std::error::Error + Send + Sync>;

/// Told of a file of cells that is passed over.
pub type Warn<'a> = &'a (dyn Fn(String) + Sync);
