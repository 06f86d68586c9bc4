//! The metrics on made-up cases whose true values are known.

mod course;
mod difficulty;
mod intervals;
