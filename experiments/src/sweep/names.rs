//! The settings that each kind of study has. Those of a physics, a site and PPO come from their
//! schemas, so a new one there can be swept at once.

use super::file::Kind;
use super::settings::Settings;
use crate::experience::ExperienceFile;
use schemars::{JsonSchema, schema_for};
use serde_json::Value;
use seta_envs::nearest;
use seta_envs::patrol::SiteFile;
use seta_envs::platformer::Physics;
use seta_learning::ppo;

const ERRORS: &str = "errors.timing errors.delay errors.pause errors.noise";

/// Each name, in which `*` stands for any word, and whether it takes only whole numbers.
pub(super) struct Names(Kind, Vec<(String, bool)>);

impl Names {
    pub fn of(kind: Kind) -> Self {
        let (own, errors) = match kind {
            Kind::Rank => (
                "player physics legend project calibration precision episodes curves by experience goals",
                ERRORS,
            ),
            Kind::Analyse => ("experience goals", ERRORS),
            Kind::Patrol => ("patrol batches intruders unseeded", ""),
            Kind::Train => (
                "physics legend project patrol slots errors.observation env.*",
                ERRORS,
            ),
            Kind::Robustness => (
                "player success by episodes curves max_steps errors.observation env.*",
                ERRORS,
            ),
        };
        let typed = within::<Settings>("");
        let is_whole = |name: &str| typed.iter().any(|(known, whole)| known == name && *whole);
        let words = ["scenario seed", own, errors]
            .into_iter()
            .flat_map(str::split_whitespace);
        let mut names: Vec<_> = words
            .map(|name| (name.to_owned(), is_whole(name)))
            .collect();
        if matches!(kind, Kind::Rank | Kind::Train) {
            names.extend(within::<Physics>("physics."));
        }
        if matches!(kind, Kind::Train | Kind::Robustness) {
            names.extend(within::<ppo::Settings>("training."));
        }
        if matches!(kind, Kind::Rank | Kind::Analyse) {
            names.extend(within::<ExperienceFile>("experience."));
        }
        if kind == Kind::Patrol {
            names.extend(within::<SiteFile>("site."));
        }
        Self(kind, names)
    }

    pub fn is_whole(&self, name: &str) -> bool {
        self.find(name) == Some(true)
    }

    /// The message has the nearest name that there is.
    pub fn check(&self, name: &str) -> Result<(), String> {
        if self.find(name).is_some() {
            return Ok(());
        }
        let all = || self.1.iter().map(|(known, _)| known.as_str());
        let tail = format!(".{}", name.to_lowercase());
        let last = |name: &'_ str| name.rsplit('.').next().unwrap_or_default().to_owned();
        let by_last = || {
            let lasts: Vec<_> = all().map(last).collect();
            let word = nearest(&last(name), lasts.iter().map(String::as_str))?;
            all().find(|known| last(known) == word)
        };
        let found = all().find(|known| known.ends_with(&tail));
        let remedy = match found.or_else(|| nearest(name, all())).or_else(by_last) {
            Some(known) => format!("did you mean `{known}`?"),
            None => {
                let mut groups: Vec<_> = all().map(group).collect();
                groups.dedup();
                format!("it has {}", groups.join(", "))
            }
        };
        let kind = self.0.name();
        Err(format!(
            "this `{kind}` study has no setting `{name:.80}`; {remedy}"
        ))
    }

    /// Numbers in a name pick from a file's lists, and are passed over.
    fn find(&self, name: &str) -> Option<bool> {
        let is_word = |part: &&str| {
            !["site.", "experience."]
                .iter()
                .any(|start| name.starts_with(start))
                || part.parse::<usize>().is_err()
        };
        let parts: Vec<_> = name.split('.').filter(is_word).collect();
        let fits = |(known, _): &&(String, bool)| {
            let mut pairs = known.split('.').zip(&parts);
            known.split('.').count() == parts.len() && pairs.all(|(a, b)| a == "*" || a == *b)
        };
        self.1.iter().find(fits).map(|(_, whole)| *whole)
    }
}

fn group(name: &str) -> String {
    name.split_once('.')
        .map_or(name.to_owned(), |(first, _)| format!("{first}.*"))
}

fn within<T: JsonSchema>(prefix: &str) -> Vec<(String, bool)> {
    let (schema, mut names) = (schema_for!(T).to_value(), Vec::new());
    walk(&schema, &schema, prefix, &mut names);
    names
}

/// `name` is empty or ends in a dot.
fn walk(root: &Value, schema: &Value, name: &str, names: &mut Vec<(String, bool)>) {
    let target = schema["$ref"]
        .as_str()
        .and_then(|at| root.pointer(&at[1..]));
    let options = schema["anyOf"].as_array().into_iter().flatten();
    let mut inner: Vec<_> = target
        .into_iter()
        .chain(options)
        .map(|s| (s, name.to_owned()))
        .collect();
    inner.extend(schema.get("items").map(|items| (items, name.to_owned())));
    let properties = schema["properties"].as_object().into_iter().flatten();
    inner.extend(properties.map(|(key, schema)| (schema, format!("{name}{key}."))));
    let others = schema.get("additionalProperties").filter(|s| s.is_object());
    inner.extend(others.map(|schema| (schema, format!("{name}*."))));
    if inner.is_empty() && schema["type"] != "null" {
        let is_whole = schema["type"].to_string().contains("integer");
        names.push((name.trim_end_matches('.').to_owned(), is_whole));
    }
    for (schema, name) in inner {
        walk(root, schema, &name, names);
    }
}
