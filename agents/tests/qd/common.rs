//! A small problem with solutions of 3 numbers, of which the first 2 are the descriptor.

use seta_agents::qd::{
    Archive, Axis, Batch, Emitter, Grid, Outcome, QdError, Solutions, Unstructured,
};
use seta_core::Stream;

pub fn grid() -> Grid {
    Grid::new(3, &[Axis::new(-1.0..=1.0, 10); 2]).unwrap()
}

pub fn archives() -> Vec<Box<dyn Archive>> {
    let unstructured = Unstructured::new(3, 2, 0.3).unwrap();
    vec![
        Box::new(grid()),
        Box::new(grid().annealed(0.1, -1000.0).unwrap()),
        Box::new(unstructured.clone()),
        Box::new(unstructured.with_capacity(12).unwrap()),
    ]
}

pub fn evaluate(solutions: &Solutions) -> (Vec<f64>, Vec<f32>) {
    let objectives = solutions.iter().map(|x| 10.0 - f64::from(x[2] * x[2]));
    let descriptors = solutions.iter().flat_map(|x| [x[0], x[1]]);
    (objectives.collect(), descriptors.collect())
}

pub fn offer(archive: &mut dyn Archive, solutions: &Solutions) -> Vec<Outcome> {
    let (objectives, descriptors) = evaluate(solutions);
    let batch = Batch::new(solutions, &objectives, &descriptors, 2).unwrap();
    archive.add(&batch).unwrap()
}

/// Offers 200 solutions from all over the descriptors' range.
pub fn fill(archive: &mut dyn Archive) {
    let values = (0..600).map(|number| uniform(Stream::new(7).number(number)) as f32);
    offer(archive, &Solutions::new(3, values.collect()).unwrap());
}

/// From -1 to 1.
pub fn uniform(stream: Stream) -> f64 {
    stream.share() * 2.0 - 1.0
}

/// One ask and tell, without a scheduler.
pub fn step(emitter: &mut dyn Emitter, archive: &mut dyn Archive, stream: Stream) -> Solutions {
    let solutions = emitter.ask(archive, stream).unwrap();
    let (objectives, descriptors) = evaluate(&solutions);
    let batch = Batch::new(&solutions, &objectives, &descriptors, 2).unwrap();
    let outcomes = archive.add(&batch).unwrap();
    emitter.tell(archive, &batch, &outcomes).unwrap();
    solutions
}

pub fn is_setting<T>(result: Result<T, QdError>) -> bool {
    matches!(result, Err(QdError::Setting(_)))
}

pub fn is_length<T>(result: Result<T, QdError>) -> bool {
    matches!(result, Err(QdError::Length { .. }))
}

pub fn not_finite(what: &'static str, index: usize) -> Option<QdError> {
    Some(QdError::NotFinite { what, index })
}
