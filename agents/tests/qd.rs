//! Quality diversity, through its public interface.

#[path = "../../benches/sphere/problem.rs"]
mod problem;

mod qd {
    mod archives;
    mod cma;
    mod common;
    mod emitters;
    mod grid;
    mod reevaluation;
    mod scheduler;
    mod sphere;
    mod unstructured;
}
