use super::common::{evaluate, grid, is_length, not_finite};
use seta_agents::qd::{
    Archive, Axis, Batch, CmaMae, Emitter, Gaussian, Grid, Outcome, QdError, Reevaluation,
    Scheduler, Solutions,
};
use seta_core::Stream;
use std::sync::mpsc::{Sender, channel};

fn scheduler() -> Scheduler {
    let gaussian = Gaussian::new(&[0.0; 3], 0.3, 4).unwrap();
    let emitters: Vec<Box<dyn Emitter>> = vec![
        Box::new(gaussian.clone()),
        Box::new(gaussian),
        Box::new(CmaMae::new(&[0.0; 3], 0.3, 4).unwrap()),
    ];
    let scheduler = Scheduler::new(
        grid().annealed(0.01, 0.0).unwrap(),
        emitters,
        Stream::new(1),
    );
    scheduler.with_result(grid()).unwrap()
}

fn run(scheduler: &mut Scheduler, iterations: usize) {
    for _ in 0..iterations {
        let (objectives, descriptors) = evaluate(scheduler.ask().unwrap());
        scheduler.tell(&objectives, &descriptors).unwrap();
    }
}

#[test]
fn a_refused_batch_leaves_no_trace_and_can_be_told_again() {
    let (mut troubled, mut calm) = (scheduler(), scheduler());
    assert_eq!(troubled.tell(&[], &[]), Err(QdError::NotAsked));
    let (objectives, descriptors) = evaluate(troubled.ask().unwrap());
    for bad in [f32::NAN, f32::INFINITY] {
        let (mut bad_objectives, mut bad_descriptors) = (objectives.clone(), descriptors.clone());
        (bad_objectives[11], bad_descriptors[21]) = (bad.into(), bad);
        let refusal = troubled.tell(&bad_objectives, &descriptors);
        assert_eq!(refusal.err(), not_finite("objective", 11));
        let refusal = troubled.tell(&objectives, &bad_descriptors);
        assert_eq!(refusal.err(), not_finite("descriptor", 10));
    }
    assert!(is_length(
        troubled.tell(&objectives[1..], &descriptors[2..])
    ));
    assert!(is_length(troubled.tell(&objectives, &descriptors[1..])));
    assert!(troubled.archive().elites().is_empty() && troubled.result().elites().is_empty());

    troubled.tell(&objectives, &descriptors).unwrap();
    assert_eq!(
        troubled.tell(&objectives, &descriptors),
        Err(QdError::NotAsked)
    );
    run(&mut troubled, 20);
    run(&mut calm, 21);
    assert_eq!(troubled.result().elites(), calm.result().elites());
}

#[test]
fn each_emitter_and_each_ask_has_its_own_luck() {
    let mut scheduler = scheduler();
    let first = scheduler.ask().unwrap().clone();
    assert_ne!(first[0], first[4]);
    assert_ne!(first[0], scheduler.ask().unwrap()[0]);
}

#[test]
fn the_result_archive_keeps_what_annealing_lets_go() {
    let mut scheduler = scheduler();
    scheduler.insert(&[0.0; 3], 50.0, &[0.0; 2]).unwrap();
    assert_eq!(scheduler.archive().stats().best, Some(50.0));
    run(&mut scheduler, 50);
    assert!(scheduler.archive().stats().best <= Some(10.0));
    assert_eq!(scheduler.into_result().stats().best, Some(50.0));

    let other = Grid::new(3, &[Axis::new(0.0..=1.0, 2)]).unwrap();
    assert!(is_length(self::scheduler().with_result(other)));
}

/// Proposes the same solutions each time, and reports what it is told of them.
struct Fixed(Solutions, Sender<(Vec<f32>, f64)>);

impl Emitter for Fixed {
    fn ask(&mut self, _: &dyn Archive, _: Stream) -> Result<Solutions, QdError> {
        Ok(self.0.clone())
    }

    fn tell(
        &mut self,
        _: &dyn Archive,
        batch: &Batch,
        outcomes: &[Outcome],
    ) -> Result<(), QdError> {
        assert_eq!((batch.len(), outcomes.len()), (self.0.len(), self.0.len()));
        for (index, outcome) in outcomes.iter().enumerate() {
            assert_eq!(batch.solution(index), &self.0[index]);
            let told = (batch.descriptor(index).to_vec(), outcome.improvement);
            self.1.send(told).unwrap();
        }
        Ok(())
    }
}

#[test]
fn a_callers_emitters_hear_of_their_own_solutions() {
    let (sender, told) = channel();
    let fixed = |length, values: &[f32]| -> Box<dyn Emitter> {
        let solutions = Solutions::new(length, values.to_vec()).unwrap();
        Box::new(Fixed(solutions, sender.clone()))
    };
    let emitters = vec![fixed(3, &[1.0; 3]), fixed(3, &[]), fixed(3, &[2.0; 6])];
    run(&mut Scheduler::new(grid(), emitters, Stream::new(1)), 1);
    let expected = [
        (vec![1.0; 2], 9.0),
        (vec![2.0; 2], 6.0),
        (vec![2.0; 2], 6.0),
    ];
    assert_eq!(told.try_iter().collect::<Vec<_>>(), expected);

    let mut short = Scheduler::new(grid(), vec![fixed(2, &[0.0; 6])], Stream::new(1));
    assert!(is_length(short.ask()));
}

#[test]
fn a_search_can_move_to_another_thread() {
    let (mut moved, mut stayed) = (scheduler(), scheduler());
    run(&mut stayed, 5);
    let worker = std::thread::spawn(move || {
        run(&mut moved, 5);
        Reevaluation::ask(moved.result(), 1).unwrap()
    });
    let expected = Reevaluation::ask(stayed.result(), 1).unwrap();
    assert_eq!(worker.join().unwrap().solutions(), expected.solutions());
}
