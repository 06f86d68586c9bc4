use crate::worlds::{Home, unit_box};
use crate::*;
use seta_agents::network::Policy;
use seta_core::Space;
use std::fs;

#[test]
fn a_run_resumed_at_every_update_is_the_undisturbed_one() {
    let folder = tempfile::tempdir().unwrap();
    let [whole_path, path] = ["whole", "pieces"].map(|name| folder.path().join(name));
    for (env, normalise) in Home::both().into_iter().zip([false, true]) {
        let settings = Settings {
            steps: 1000,
            horizon: 13,
            minibatch: 16,
            anneal: true,
            anneal_clip: true,
            normalise,
            soap: normalise,
            ..settings()
        };
        let mut whole = trainer(env.clone(), settings.clone(), 5);
        let curve = finish(&mut whole);
        whole.save(&whole_path).unwrap();

        trainer(env.clone(), settings, 5).save(&path).unwrap();
        for progress in curve {
            let envs = eight(env.clone());
            let mut trainer = Trainer::resume(&path, WORLD, envs, &Device::Cpu).unwrap();
            assert_eq!(trainer.update().unwrap(), progress);
            trainer.save(&path).unwrap();
        }
        let bytes = fs::read(&path).unwrap();
        assert!(bytes == fs::read(&whole_path).unwrap());
        assert_eq!(Policy::from_bytes(&bytes).unwrap(), whole.policy());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.safetensors");
    let env = Home::new(Space::Discrete(3));
    let mut trainer = trainer(env.clone(), settings(), 0);
    trainer.update().unwrap();
    trainer.save(&path).unwrap();
    let refused = |world, envs, reason: &str| {
        let error = Trainer::resume(&path, world, envs, &Device::Cpu).err();
        let error = error.expect(reason).0;
        assert!(error.contains("run.safetensors"), "{error}");
        assert!(error.contains(reason), "{error}");
    };
    refused("test-v2", eight(env.clone()), r#""test-v1", not "test-v2""#);
    refused(WORLD, Many(vec![env.clone()]), "slot count of 8, not 1");
    refused(WORLD, eight(Home::new(unit_box(1))), "actions Discrete(3)");
    let mut changed = env.clone();
    changed.stretch = 2.0;
    refused(WORLD, eight(changed), "the world has changed");

    let bytes = fs::read(&path).unwrap();
    let mut newer = bytes.clone();
    let format = br#"format\":1"#;
    let place = bytes.windows(format.len()).position(|part| part == format);
    newer[place.unwrap() + format.len() - 1] = b'7';
    let with_nan = [&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat();
    for (bytes, reason) in [
        (&bytes[..bytes.len() - 1], "cut short"),
        (&bytes[..100], "cut short"),
        (&[], "cut short"),
        (&newer, "has format 7"),
        (&with_nan, "finite"),
        (&trainer.policy().to_bytes(), "a policy, but no run"),
    ] {
        fs::write(&path, bytes).unwrap();
        refused(WORLD, eight(env.clone()), reason);
    }
}

#[test]
fn unbounded_actions_survive_a_file() {
    let actions = Space::Box {
        low: vec![f32::NEG_INFINITY, 0.1],
        high: vec![0.3, f32::INFINITY],
    };
    let policy = trainer(Home::new(actions), settings(), 0).policy();
    assert_eq!(Policy::from_bytes(&policy.to_bytes()).unwrap(), policy);
}
