use crate::worlds::{Home, Still, unit_box};
use crate::*;
use seta_core::Space;
use std::fs;

#[test]
fn a_bad_number_stops_the_run_and_leaves_the_last_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.safetensors");
    for (then, reason) in [
        (
            (f32::NAN, 1.0),
            "observation with NaN at index 0, at step 41",
        ),
        ((1.0, f32::NAN), "slot 0 gave a reward of NaN, at step 41"),
        ((1.0, f32::INFINITY), "a reward of inf"),
        ((1.0, 1e38), "diverged after 256 steps"),
    ] {
        let env = Still {
            sound: 40,
            then,
            ..Still::default()
        };
        let mut trainer = trainer(env, settings(), 0);
        trainer.update().unwrap();
        trainer.save(&path).unwrap();
        let good = fs::read(&path).unwrap();
        let error = trainer.update().unwrap_err().0;
        assert!(error.contains(reason), "{error}");
        assert!(trainer.update().is_err() && trainer.save(&path).is_err());
        assert!(fs::read(&path).unwrap() == good);
    }
}

fn refusal(envs: impl VectorEnv, settings: Settings) -> String {
    let trainer = Trainer::new(settings, WORLD, envs, 0, &Device::Cpu);
    trainer.err().unwrap().0
}

#[test]
fn unsupported_spaces_are_named() {
    let backwards = Space::Box {
        low: vec![1.0],
        high: vec![0.0],
    };
    for (spaces, reason) in [
        ([Space::Discrete(4), Space::Discrete(2)], "one-hot"),
        ([unit_box(0), Space::Discrete(2)], "observations hold no"),
        ([unit_box(1), Space::Discrete(0)], "no action"),
        ([unit_box(1), unit_box(0)], "actions hold no"),
        ([unit_box(1), backwards], "low bound"),
    ] {
        let env = Still {
            spaces,
            ..Still::default()
        };
        let error = refusal(eight(env), settings());
        assert!(error.contains(reason), "{error}");
    }
    assert!(refusal(Many::<Still>(vec![]), settings()).contains("at least one"));
}

#[test]
fn bad_settings_are_named() {
    for (json, reason) in [
        (r#"{"minibatch": 0}"#, "`minibatch` must be at least 1"),
        (r#"{"discount": 1.5}"#, "from 0 to 1, not 1.5"),
        (r#"{"learning_rate": -1}"#, "`learning_rate` must be"),
        (r#"{"hidden": [8, 0]}"#, "each of `hidden`"),
        (r#"{"horizon": 1000000000000}"#, "does not fit in memory"),
    ] {
        let error = refusal(eight(Still::default()), serde_json::from_str(json).unwrap());
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn weights_of_another_shape_are_no_warm_start() {
    let [discrete, mut continuous] = Home::both().map(|env| trainer(env, settings(), 0));
    let error = continuous.start_from(&discrete.policy()).unwrap_err().0;
    assert!(error.contains("1-16-3 Tanh with discrete actions, not 1-16-1"));
}
