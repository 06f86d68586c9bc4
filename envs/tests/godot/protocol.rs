//! Games that keep to the protocol.

use crate::Table;
use crate::mock::{connected, plain_info, serve};
use serde_json::{Value, json};
use seta_core::{Ending, Space, VectorEnv};
use seta_envs::remote::godot::{Game, Played, Success};
use std::thread::JoinHandle;

/// Agents see their step's number, earn what they press, and succeed if they end on a press. The
/// thread gives all that it was sent.
fn counting(game: Game, lengths: &'static [u64]) -> (Table, JoinHandle<Vec<Value>>) {
    let (remote, thread) = connected(game, move |stream| {
        let (mut heard, mut times) = (Vec::new(), vec![0; lengths.len()]);
        serve(stream, |message| {
            let mut reply = json!({ "type": message["type"] });
            match message["type"].as_str().unwrap() {
                "env_info" => reply = plain_info(lengths.len(), 1),
                "reset" => times.fill(0),
                _ => {
                    let actions = message["action"].as_array().unwrap().iter();
                    let pressed: Vec<_> = actions.map(|action| &action["go"]).collect();
                    for (time, length) in times.iter_mut().zip(lengths) {
                        *time = (*time + 1) % length;
                    }
                    let info = pressed.iter().map(|&go| json!({ "is_success": go == 1 }));
                    reply = json!({ "type": "step", "reward": pressed });
                    reply["done"] = times.iter().map(|&time| time == 0).collect();
                    reply["info"] = info.collect();
                }
            }
            reply["obs"] = times.iter().map(|time| json!({ "obs": [time] })).collect();
            heard.push(message);
            reply.to_string()
        });
        heard
    });
    (Table::new(remote.unwrap()), thread)
}

fn resets(table: Table, game: JoinHandle<Vec<Value>>) -> usize {
    drop(table);
    let heard = game.join().unwrap();
    heard.iter().filter(|one| one["type"] == "reset").count()
}

/// What one agent sees at a reset, and what it is sent for an action.
fn exchange(spaces: [Value; 2], observation: Value, action: &[f32]) -> (Space, Vec<f32>, Value) {
    let (remote, game) = connected(Game::default(), move |stream| {
        let mut sent = Value::Null;
        serve(stream, |message| {
            sent = message["action"][0].clone();
            let kind = message["type"].as_str().unwrap().replace("action", "step");
            let reply = json!({
                "type": kind, "n_agents": 1.0, "obs": [observation], "reward": [0], "done": [0],
                "observation_space": [spaces[0]], "action_space": [spaces[1]],
            });
            reply.to_string()
        });
        sent
    });
    let mut table = Table::new(remote.unwrap());
    table.reset(0).unwrap();
    table.step(&[true], action).unwrap();
    let (space, seen) = (table.remote.action_space(), table.seen.clone());
    drop(table);
    (space, seen, game.join().unwrap())
}

#[test]
fn named_observations_are_flattened_and_discrete_actions_combined() {
    let senses = json!({
        "rays": { "space": "box", "size": [2.0, 2.0] },
        "mode": { "space": "discrete", "size": 3 },
    });
    let controls = json!({
        "run": { "action_type": "discrete", "size": 3 },
        "jump": { "action_type": "discrete", "size": 2 },
    });
    let observation = json!({ "rays": [[0.5, 2], [true, -4]], "mode": 2, "unasked": "x" });
    let (space, seen, sent) = exchange([senses, controls], observation, &[5.0]);
    assert_eq!(space, Space::Discrete(6));
    assert_eq!(seen, [0.0, 0.0, 1.0, 0.5, 2.0, 1.0, -4.0]);
    assert_eq!(sent, json!({ "jump": 1, "run": 2 }));
}

#[test]
fn mixed_actions_make_a_box() {
    let senses = plain_info(1, 1)["observation_space"].take();
    let controls = json!({
        "aim": { "action_type": "continuous", "size": 2 },
        "duck": { "action_type": "discrete", "size": 2 },
        "gear": { "action_type": "discrete", "size": 5 },
    });
    let action = [-0.5, 3.0, -0.9, 0.6];
    let (space, _, sent) = exchange([senses, controls], json!({ "obs": [0] }), &action);
    assert_eq!(space.dimensions(), 4);
    assert_eq!(sent, json!({ "aim": [-0.5, 1.0], "duck": 0, "gear": 3 }));
}

#[test]
fn an_agent_that_is_done_goes_on_without_a_reset_of_the_others() {
    let (mut table, game) = counting(Game::default(), &[2, 3]);
    (0..2).for_each(|slot| table.reset(slot).unwrap());
    (0..2).for_each(|_| table.step(&[true; 2], &[1.0, 0.0]).unwrap());
    assert_eq!(table.steps[0].ending, Some(Ending::Success));
    assert_eq!(table.steps[1].ending, None);
    assert_eq!(table.seen, [1.0, 2.0]);
    table.reset(0).unwrap();
    assert_eq!(table.seen, [0.0, 2.0]);
    table.step(&[true; 2], &[1.0, 0.0]).unwrap();
    assert!(matches!(table.steps[1].ending, Some(Ending::Failure(_))));
    let played = Played {
        steps: 6,
        episodes: 2,
        successes: 1,
    };
    assert_eq!(table.remote.played(), played);
    assert_eq!(resets(table, game), 1);
}

#[test]
fn after_some_sat_out_all_start_afresh_with_one_reset() {
    let (mut table, game) = counting(Game::default(), &[3, 2]);
    table.reset(0).unwrap();
    (0..3).for_each(|_| table.step(&[true, false], &[1.0, 1.0]).unwrap());
    assert_eq!(table.steps[1].reward, 0.0);
    (0..2).for_each(|slot| table.reset(slot).unwrap());
    table.step(&[true; 2], &[0.0; 2]).unwrap();
    assert_eq!(table.seen, [1.0, 1.0]);
    assert_eq!(resets(table, game), 2);
}

#[test]
fn only_a_lone_agent_can_be_cut_off() {
    let game = |solo| Game {
        solo,
        max_steps: 2,
        ..Game::default()
    };
    let (mut table, thread) = counting(game(true), &[9, 9]);
    table.reset(0).unwrap();
    (0..2).for_each(|_| table.step(&[true], &[1.0]).unwrap());
    assert_eq!(table.steps[0].ending, Some(Ending::OutOfTime));
    table.reset(0).unwrap();
    assert_eq!(table.seen, [0.0]);
    assert_eq!(resets(table, thread), 2);

    let (mut table, _) = counting(game(false), &[9, 9]);
    (0..2).for_each(|slot| table.reset(slot).unwrap());
    table.step(&[true; 2], &[0.0; 2]).unwrap();
    let error = table.step(&[true; 2], &[0.0; 2]).unwrap_err().0;
    assert!(error.contains("solo = true"), "{error}");
}

#[test]
fn an_episode_that_a_reset_broke_off_is_not_played_on() {
    let (mut table, _) = counting(Game::default(), &[9, 9]);
    (0..2).for_each(|slot| table.reset(slot).unwrap());
    table.step(&[true; 2], &[0.0; 2]).unwrap();
    table.reset(0).unwrap();
    let error = table.step(&[true; 2], &[0.0; 2]).unwrap_err().0;
    assert!(error.contains("cannot restart one agent"), "{error}");
}

#[test]
fn a_done_that_is_left_over_from_a_reset_ends_nothing() {
    let (mut table, _) = counting(Game::default(), &[1]);
    table.reset(0).unwrap();
    table.step(&[true], &[1.0]).unwrap();
    assert_eq!(
        (table.steps[0].reward, &table.steps[0].ending),
        (0.0, &None)
    );
    table.step(&[true], &[1.0]).unwrap();
    assert_eq!(table.steps[0].ending, Some(Ending::Success));
}

#[test]
fn a_game_whose_reset_clears_done_may_end_in_one_step() {
    let (remote, _) = connected(Game::default(), |stream| {
        serve(stream, |message| {
            let mut reply = plain_info(1, 1);
            reply["type"] = message["type"]
                .as_str()
                .unwrap()
                .replace("action", "step")
                .into();
            reply["done"] = json!([message["type"] == "action"]);
            (reply["obs"], reply["reward"]) = (json!([{ "obs": [0] }]), json!([1]));
            reply["info"] = json!([{ "is_success": true }]);
            reply.to_string()
        })
    });
    let mut table = Table::new(remote.unwrap());
    table.reset(0).unwrap();
    table.step(&[true], &[1.0]).unwrap();
    let step = &table.steps[0];
    assert_eq!((step.reward, &step.ending), (1.0, &Some(Ending::Success)));
}

#[test]
fn each_rule_of_success_draws_its_line() {
    let rules = [
        (Success::Return(2.0), true),
        (Success::Return(2.5), false),
        (Success::LastReward(0.0), true),
        (Success::LastReward(0.5), false),
        (Success::Steps(3), true),
        (Success::Steps(4), false),
    ];
    for (success, expected) in rules {
        let game = Game {
            success: success.clone(),
            ..Game::default()
        };
        let (mut table, _) = counting(game, &[3]);
        table.reset(0).unwrap();
        for press in [1.0, 1.0, 0.0] {
            table.step(&[true], &[press]).unwrap();
        }
        let succeeded = table.steps[0].ending == Some(Ending::Success);
        assert_eq!(succeeded, expected, "{success:?}");
    }
}

#[test]
fn it_listens_on_loopback_by_default() {
    assert_eq!(Game::default().address().to_string(), "127.0.0.1:11008");
    let launched = Game {
        command: Some("game".to_owned()),
        ..Game::default()
    };
    assert_eq!(launched.address().to_string(), "127.0.0.1:0");
}
