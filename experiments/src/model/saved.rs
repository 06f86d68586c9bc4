//! Tests as a file, which names edges by their ids.

use serde::{Deserialize, Serialize};
use seta_agents::coverage::Test;
use seta_envs::statechart::{Machine, Model};
use seta_envs::{InputError, from_json, read_text_within};
use std::collections::HashMap;
use std::path::Path;

const FORMAT: u32 = 1;
/// Room for the longest walk, with long ids.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Saved {
    format: u32,
    pub tests: Vec<Vec<String>>,
}

impl Saved {
    pub fn new<'a>(model: &Model, tests: impl IntoIterator<Item = &'a Test>) -> Self {
        let ids = |test: &Test| {
            test.iter()
                .map(|&edge| model.edges[edge].id.clone())
                .collect()
        };
        Self {
            format: FORMAT,
            tests: tests.into_iter().map(ids).collect(),
        }
    }

    /// The file's tests, if the model can still take them.
    pub fn read(path: &Path, machine: &mut Machine) -> Result<Vec<Test>, InputError> {
        let file = path.display().to_string();
        let saved: Self = from_json(&file, &read_text_within(path, MOST_BYTES)?.1)?;
        if saved.format != FORMAT {
            let message = format!(
                "it has format {}, and this Seta reads {FORMAT}",
                saved.format
            );
            return Err(InputError::new(&file, message));
        }
        if saved.tests.is_empty() {
            return Err(InputError::new(&file, "it has no test"));
        }
        let model = machine.model().clone();
        let numbers: HashMap<_, _> = model.edges.iter().map(|edge| &edge.id).zip(0..).collect();
        let mut tests = Vec::new();
        for (ids, number) in saved.tests.iter().zip(1..) {
            let (mut state, mut test) = (machine.start(), Test::new());
            for (id, step) in ids.iter().zip(1..) {
                let fault = |why| {
                    InputError::new(
                        &file,
                        format!("step {step} of test {number}, `{id}`, {why}"),
                    )
                };
                let edge = *numbers
                    .get(id)
                    .ok_or_else(|| fault("is not in the model"))?;
                let one = machine.follow(state, edge)?;
                state = one
                    .ok_or_else(|| fault("cannot be taken there in the model"))?
                    .to;
                test.push(edge);
            }
            tests.push(test);
        }
        Ok(tests)
    }
}
