//! Quality diversity: a search for many good solutions that behave in different ways.
//!
//! [`Emitter`]s propose solutions, the caller evaluates them, and an [`Archive`] keeps the best of
//! each kind. A [`Scheduler`] joins them. Nothing here knows what a solution stands for.
//!
//! ```
//! use seta_agents::qd::{Axis, Grid, IsoLine, Scheduler};
//! use seta_core::Stream;
//!
//! let archive = Grid::new(3, &[Axis::new(-1.0..=1.0, 20)])?;
//! let emitter = IsoLine::new(&[0.0; 3], 0.1, 0.2, 32)?;
//! let mut scheduler = Scheduler::new(archive, vec![Box::new(emitter)], Stream::new(1));
//! for _ in 0..100 {
//!     let solutions = scheduler.ask()?;
//!     let objectives: Vec<f64> = solutions.iter().map(|x| -f64::from(x[1].hypot(x[2]))).collect();
//!     let descriptors: Vec<f32> = solutions.iter().map(|x| x[0]).collect();
//!     scheduler.tell(&objectives, &descriptors)?;
//! }
//! assert_eq!(scheduler.result().stats().coverage, Some(1.0));
//! # Ok::<(), seta_agents::qd::QdError>(())
//! ```

mod archives;
mod batch;
mod emitters;
mod error;
mod luck;
mod policies;
mod reevaluation;
mod scheduler;
mod solutions;

pub use archives::{Archive, Axis, Elite, Grid, Outcome, Stats, Status, Unstructured};
pub use batch::Batch;
pub use emitters::{Bounds, CmaMae, Emitter, Gaussian, IsoLine};
pub use error::QdError;
pub(crate) use luck::normals;
pub use policies::{Choice, Lesson, Practice, Shape};
pub use reevaluation::Reevaluation;
pub use scheduler::Scheduler;
pub use solutions::Solutions;
