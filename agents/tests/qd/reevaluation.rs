use super::common::{archives, evaluate, fill, grid, is_length, is_setting, not_finite, uniform};
use seta_agents::qd::{
    Archive, Bounds, Elite, Gaussian, QdError, Reevaluation, Scheduler, Solutions,
};
use seta_core::Stream;

#[test]
fn it_takes_the_luck_out_of_a_noisy_objective() {
    let noisy = |solutions: &Solutions, stream: Stream| {
        let (mut objectives, descriptors) = evaluate(solutions);
        for (objective, number) in objectives.iter_mut().zip(0..) {
            *objective += 3.0 * uniform(stream.number(number));
        }
        (objectives, descriptors)
    };
    let bias = |archive: &dyn Archive| {
        let luck = |e: &Elite| e.objective - (10.0 - f64::from(e.solution[2]).powi(2));
        archive.elites().iter().map(luck).sum::<f64>() / archive.elites().len() as f64
    };
    let emitter = Gaussian::new(&[0.0; 3], 0.3, 100).unwrap();
    let emitter = emitter.within(Bounds::uniform(3, -1.0..=1.0).unwrap());
    let mut scheduler = Scheduler::new(grid(), vec![Box::new(emitter.unwrap())], Stream::new(1));
    for number in 0..100 {
        let (objectives, descriptors) = noisy(scheduler.ask().unwrap(), Stream::new(number));
        scheduler.tell(&objectives, &descriptors).unwrap();
    }
    let archive = scheduler.result_mut();
    assert!(bias(archive) > 2.5);

    // With the first score in the mean, a bias of 0.55 would remain.
    let again = Reevaluation::ask(archive, 4).unwrap();
    let (objectives, descriptors) = noisy(again.solutions(), Stream::new(100));
    again.tell(archive, &objectives, &descriptors).unwrap();
    assert_eq!(archive.elites().len(), 100);
    assert!(bias(archive).abs() < 0.25, "{}", bias(archive));
}

#[test]
fn an_elite_becomes_the_mean_of_all_its_reevaluations() {
    for mut archive in archives() {
        let archive = &mut *archive;
        archive.insert(&[1.0; 3], 100.0, &[-1.0, -1.0]).unwrap();
        let again = Reevaluation::ask(archive, 2).unwrap();
        assert_eq!(again.solutions().as_flat(), [1.0; 6]);
        again
            .tell(archive, &[1.0, 3.0], &[0.0, 1.0, 1.0, 1.0])
            .unwrap();
        let again = Reevaluation::ask(archive, 1).unwrap();
        again.tell(archive, &[8.0], &[0.5, -0.5]).unwrap();

        let elite = archive.find(&[0.5, 0.5]).unwrap().unwrap();
        assert!((elite.objective - 4.0).abs() < 1e-12);
        assert_eq!(
            (&elite.descriptor[..], elite.evaluations),
            (&[0.5, 0.5][..], 4)
        );
        assert_eq!(archive.elites().len(), 1);
        archive.insert(&[2.0; 3], 5.0, &[0.5, 0.5]).unwrap();
        assert_eq!(archive.elites()[0].evaluations, 1);
    }
}

#[test]
fn elites_that_move_to_one_place_compete_for_it() {
    for mut archive in archives() {
        let archive = &mut *archive;
        archive.insert(&[1.0; 3], 9.0, &[-1.0; 2]).unwrap();
        archive.insert(&[2.0; 3], 5.0, &[1.0; 2]).unwrap();
        let again = Reevaluation::ask(archive, 1).unwrap();
        again.tell(archive, &[3.0, 4.0], &[-1.0; 4]).unwrap();
        assert_eq!(archive.elites().len(), 1);
        assert_eq!(archive.elites()[0].solution, [2.0; 3]);
    }
}

#[test]
fn without_noise_nothing_is_lost_and_bad_results_are_refused() {
    for mut archive in archives() {
        let archive = &mut *archive;
        fill(archive);
        let before = archive.elites().to_vec();
        assert!(is_setting(Reevaluation::ask(archive, 0)));
        let again = Reevaluation::ask(archive, 3).unwrap();
        let (objectives, descriptors) = evaluate(again.solutions());
        let mut spoilt = objectives.clone();
        spoilt[4] = f64::NAN;
        let refusal = again.tell(archive, &spoilt, &descriptors);
        assert_eq!(refusal.err(), not_finite("objective", 4));
        assert!(is_length(again.tell(
            archive,
            &objectives[1..],
            &descriptors
        )));
        assert_eq!(archive.elites(), before);

        again.tell(archive, &objectives, &descriptors).unwrap();
        for old in before {
            let new = archive.find(&old.descriptor).unwrap().unwrap();
            assert_eq!(
                (&new.solution, new.objective),
                (&old.solution, old.objective)
            );
        }
        let twice = again.tell(archive, &objectives, &descriptors);
        assert_eq!(twice, Err(QdError::Stale));
    }
}
