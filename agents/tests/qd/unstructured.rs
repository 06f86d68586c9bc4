use super::common::{is_setting, uniform};
use seta_agents::qd::{Archive, Status, Unstructured};
use seta_core::Stream;

fn insert(archive: &mut Unstructured, objective: f64, at: f32) -> Status {
    archive.insert(&[at], objective, &[at]).unwrap().status
}

fn places(archive: &Unstructured) -> Vec<f32> {
    archive.elites().iter().map(|e| e.descriptor[0]).collect()
}

#[test]
fn novelty_is_the_mean_distance_to_the_ten_nearest() {
    let mut archive = Unstructured::new(1, 2, 0.0).unwrap();
    assert_eq!(archive.novelty(&[0.0, 0.0]), Ok(f64::INFINITY));
    // At distances of 5 times these.
    for step in [
        12.0, 2.0, 9.0, 1.0, 11.0, 3.0, 10.0, 4.0, 8.0, 5.0, 7.0, 6.0,
    ] {
        archive
            .insert(&[0.0], 0.0, &[3.0 * step, 4.0 * step])
            .unwrap();
        if step == 2.0 {
            assert_eq!(archive.novelty(&[0.0, 0.0]), Ok(35.0));
        }
    }
    assert_eq!(archive.novelty(&[0.0, 0.0]), Ok(27.5));
    let archive = archive.with_neighbours(2).unwrap();
    assert_eq!(archive.novelty(&[0.0, 0.0]), Ok(7.5));
}

#[test]
fn what_is_not_novel_competes_with_its_nearest() {
    let mut archive = Unstructured::new(1, 1, 3.0).unwrap();
    assert_eq!(insert(&mut archive, 1.0, 0.0), Status::New);
    assert_eq!(insert(&mut archive, 9.0, 3.0), Status::New);
    assert_eq!(insert(&mut archive, 5.0, 2.0), Status::Rejected);
    assert_eq!(insert(&mut archive, 5.0, 1.0), Status::Improved);
    assert_eq!(insert(&mut archive, 0.0, 50.0), Status::New);
    // Its mean distance is large, but it is a repeat.
    assert_eq!(insert(&mut archive, 0.0, 50.0), Status::Rejected);
    assert_eq!(places(&archive), [1.0, 3.0, 50.0]);
}

#[test]
fn a_full_archive_gives_up_the_worse_of_its_closest_pair() {
    let open = Unstructured::new(1, 1, 0.0).unwrap();
    let mut archive = open.with_capacity(8).unwrap();
    let mut evictions = 0;
    for number in 0..500 {
        let stream = Stream::new(number);
        let at = (uniform(stream) * number as f64) as f32;
        let before = archive.elites().to_vec();
        if insert(&mut archive, uniform(stream.number(1)), at) != Status::New || number < 8 {
            continue;
        }
        let gap = |(a, b): (usize, usize)| (before[a].solution[0] - before[b].solution[0]).abs();
        let pairs = (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
        let (a, b) = pairs.min_by(|&x, &y| gap(x).total_cmp(&gap(y))).unwrap();
        let a_is_worse = before[a].objective < before[b].objective;
        assert_eq!(places(&archive)[if a_is_worse { a } else { b }], at);
        assert!(
            before
                .iter()
                .all(|e| (e.solution[0] - at).abs() > gap((a, b)))
        );
        evictions += 1;
    }
    assert!(evictions > 20, "{evictions}");
}

#[test]
fn a_capacity_of_one_keeps_the_best() {
    let open = Unstructured::new(1, 1, 0.0).unwrap();
    let mut archive = open.with_capacity(1).unwrap();
    for (objective, at) in [(1.0, 0.0), (3.0, 10.0), (2.0, 99.0)] {
        insert(&mut archive, objective, at);
    }
    assert_eq!(places(&archive), [10.0]);
}

#[test]
fn senseless_settings_are_refused() {
    for (solution, descriptor, threshold) in [(0, 1, 1.0), (1, 0, 1.0), (1, 1, f64::NAN)] {
        assert!(is_setting(Unstructured::new(
            solution, descriptor, threshold
        )));
    }
    let mut archive = Unstructured::new(1, 1, 1.0).unwrap();
    assert!(is_setting(archive.clone().with_neighbours(0)));
    assert!(is_setting(archive.clone().with_capacity(0)));
    insert(&mut archive, 0.0, 0.0);
    assert!(is_setting(archive.with_capacity(5)));
}
