//! Seta's own format. A file and the files that its states hold are one diagram.

use super::{Draft, stem};
use crate::statechart::{Diagram, Edge, Expected, Stage, Start, Vertex};
use crate::text::hint;
use crate::{InputError, from_toml, read_text};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use toml::Spanned;

const DEEPEST: usize = 32;
const MOST_FILES: usize = 1000;
const LONGEST_WAIT: f64 = 3600.0;

/// A model for `seta model`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelFile {
    name: Option<String>,
    /// The state that tests begin in. The first one, if none is named.
    #[schemars(with = "Option<String>")]
    start: Option<Spanned<String>>,
    /// How to walk it, such as `random(edge_coverage(100))`. `tour` if none is named.
    #[schemars(with = "Option<String>")]
    generator: Option<Spanned<String>>,
    /// JavaScript that runs before each test, for functions that guards and actions share.
    #[schemars(with = "Option<String>")]
    setup: Option<Spanned<String>>,
    /// With their first values. All diagrams share them.
    #[serde(default)]
    variables: BTreeMap<String, Value>,
    /// What is expected of the game's objects at the start.
    #[serde(default)]
    view: BTreeMap<String, Expected>,
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, StateFile>")]
    state: BTreeMap<String, Spanned<StateFile>>,
    #[serde(default)]
    #[schemars(with = "Vec<Transition>")]
    transition: Vec<Spanned<Transition>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct StateFile {
    /// The state that it is part of.
    inside: Option<String>,
    /// The state inside it that a transition to it leads to. The first one, if none is named.
    start: Option<String>,
    /// Another model file, whose states are inside this one.
    diagram: Option<String>,
    /// Objects that are visible in it, and hidden wherever no state shows them.
    shows: Words,
    /// JavaScript that runs on entering it.
    entry: String,
    /// JavaScript that runs on leaving it.
    exit: String,
    requirements: Words,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Transition {
    name: Option<String>,
    /// It can be taken from these states, and from any inside them.
    from: Words,
    /// Without it, no state is left or entered.
    to: Option<String>,
    /// JavaScript that says whether it can be taken.
    #[serde(default)]
    guard: String,
    /// Labels to type into, by id.
    #[serde(default)]
    set: BTreeMap<String, String>,
    /// Buttons to press, after that.
    #[serde(default)]
    trigger: Words,
    /// JavaScript that changes variables and `view`.
    #[serde(default)]
    action: String,
    /// How many more seconds the game may take to show what is expected.
    #[serde(default)]
    wait: f64,
    #[serde(default)]
    requirements: Words,
    /// Its chance under `weighted_random`.
    #[serde(default)]
    weight: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a word or a list of words is expected")]
enum Words {
    One(String),
    Many(Vec<String>),
}

impl Default for Words {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Words {
    fn all(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Many(words) => words,
        }
    }
}

/// One of a diagram's files.
struct Part {
    file: String,
    /// Where each line starts.
    lines: Vec<usize>,
    read: ModelFile,
    /// The state that holds it.
    holder: Option<String>,
}

impl Part {
    fn fault<T>(&self, at: &Spanned<T>, message: impl Into<String>) -> InputError {
        let line = self
            .lines
            .partition_point(|&start| start <= at.span().start);
        InputError::new(&self.file, message).at(line, 1)
    }
}

/// A diagram's states by name, in the order of its files.
struct States<'a> {
    named: IndexMap<&'a str, (&'a Part, &'a Spanned<StateFile>)>,
    /// The number of the first among the model's vertices.
    first: usize,
}

impl States<'_> {
    fn number<T>(&self, name: &str, part: &Part, at: &Spanned<T>) -> Result<usize, InputError> {
        let found = self
            .named
            .get_index_of(name)
            .map(|index| self.first + index);
        found.ok_or_else(|| {
            let hint = hint(name, self.named.keys().copied());
            part.fault(at, format!("there is no state `{name:.80}`{hint}"))
        })
    }
}

pub(super) fn add(draft: &mut Draft, file: &str, text: &str) -> Result<(), InputError> {
    let mut parts = Vec::new();
    gather(file, text, None, 0, &mut parts)?;
    let top = &parts[0];
    let generator = top
        .read
        .generator
        .as_ref()
        .map(|text| Stage::parse(text.get_ref()).map_err(|cause| top.fault(text, cause)));
    draft.model.diagrams.push(Diagram {
        name: top.read.name.clone().unwrap_or_else(|| stem(file)),
        file: file.to_owned(),
        generator: generator.transpose()?.unwrap_or_default(),
        is_native: true,
        ..Diagram::default()
    });
    let states = states(&parts, draft.model.vertices.len())?;
    add_setup(draft, &parts, &states)?;
    add_vertices(draft, &states)?;
    for part in &parts {
        for transition in &part.read.transition {
            add_edge(draft, part, transition, &states)?;
        }
    }
    let mut start = states.first;
    for part in &parts {
        let Some(name) = &part.read.start else {
            continue;
        };
        let named = states.number(name.get_ref(), part, name)?;
        match &part.holder {
            None => start = named,
            Some(holder) => begin_in(draft, states.number(holder, part, name)?, named, part, name)?,
        }
    }
    for (index, (part, state)) in states.named.values().enumerate() {
        if let Some(name) = &state.get_ref().start {
            begin_in(
                draft,
                states.first + index,
                states.number(name, part, state)?,
                part,
                state,
            )?;
        }
    }
    draft.start.get_or_insert(Start::Vertex(start));
    Ok(())
}

fn gather(
    file: &str,
    text: &str,
    holder: Option<String>,
    depth: usize,
    parts: &mut Vec<Part>,
) -> Result<(), InputError> {
    let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
    let part = Part {
        file: file.to_owned(),
        lines: std::iter::once(0).chain(breaks).collect(),
        read: from_toml(file, text)?,
        holder,
    };
    let folder = Path::new(file).parent().unwrap_or(Path::new(""));
    let mut held = Vec::new();
    for (name, state) in &part.read.state {
        if let Some(diagram) = &state.get_ref().diagram {
            if depth == DEEPEST || parts.len() >= MOST_FILES {
                let limits = format!("{DEEPEST} deep or {MOST_FILES} in all");
                let message =
                    format!("diagrams hold each other, or are over the limit of {limits}");
                return Err(part.fault(state, message));
            }
            held.push((name.clone(), folder.join(diagram)));
        }
    }
    parts.push(part);
    for (holder, path) in held {
        let (_, text) = read_text(&path)?;
        gather(
            &path.display().to_string(),
            &text,
            Some(holder),
            depth + 1,
            parts,
        )?;
    }
    Ok(())
}

fn states(parts: &[Part], first: usize) -> Result<States<'_>, InputError> {
    let mut named = IndexMap::new();
    for part in parts {
        let mut own: Vec<_> = part.read.state.iter().collect();
        own.sort_by_key(|(_, state)| state.span().start);
        if own.is_empty() {
            return Err(InputError::new(
                &part.file,
                "there is no state; write [state.NAME]",
            ));
        }
        for (name, state) in own {
            if let Some((other, _)) = named.insert(name.as_str(), (part, state)) {
                return Err(part.fault(state, format!("{} has a state `{name}` too", other.file)));
            }
        }
    }
    Ok(States { named, first })
}

fn add_setup(draft: &mut Draft, parts: &[Part], states: &States) -> Result<(), InputError> {
    let shown = states
        .named
        .values()
        .flat_map(|(_, state)| state.get_ref().shows.all());
    let mut source = showing(shown, false);
    let mut known = HashMap::new();
    for part in parts {
        for (name, value) in &part.read.variables {
            if known
                .insert(name, value)
                .is_some_and(|other| other != value)
            {
                let message =
                    format!("the variable `{name}` has another first value in another diagram");
                return Err(InputError::new(&part.file, message));
            }
            source += &format!("globalThis[{}] = {value};\n", json!(name));
        }
        for (id, expected) in &part.read.view {
            for (key, value) in json!(expected).as_object().into_iter().flatten() {
                source += &format!("view[{}].{key} = {value};\n", json!(id));
            }
        }
    }
    let origin = InputError::new(&parts[0].file, "setting the variables");
    let mut scripts = vec![draft.script(source, origin)];
    for part in parts {
        if let Some(setup) = &part.read.setup {
            scripts.push(draft.script(setup.get_ref().clone(), part.fault(setup, "the setup")));
        }
    }
    let diagram = draft.model.diagrams.len() - 1;
    draft.model.diagrams[diagram]
        .setup
        .extend(scripts.into_iter().flatten());
    Ok(())
}

fn add_vertices(draft: &mut Draft, states: &States) -> Result<(), InputError> {
    for (name, (part, state)) in &states.named {
        let parent = state.get_ref().inside.as_ref().or(part.holder.as_ref());
        draft.model.vertices.push(Vertex {
            id: (*name).to_owned(),
            name: (*name).to_owned(),
            diagram: draft.model.diagrams.len() - 1,
            parent: parent
                .map(|parent| states.number(parent, part, state))
                .transpose()?,
            requirements: state.get_ref().requirements.all().to_vec(),
            ..Vertex::default()
        });
    }
    for (index, (name, (part, state))) in states.named.iter().enumerate() {
        let (vertex, own) = (states.first + index, state.get_ref());
        let outer: Vec<_> = draft.model.lineage(vertex).skip(1).take(DEEPEST).collect();
        if outer.len() == DEEPEST {
            let message = format!("`{name}` is inside itself, or over the limit of {DEEPEST} deep");
            return Err(part.fault(state, message));
        }
        if let Some(&parent) = outer.first() {
            draft.model.vertices[parent].initial.get_or_insert(vertex);
        }
        let shown_around = |id: &String| {
            let mut around = outer.iter().map(|&one| states.named[one - states.first].1);
            around.any(|state| state.get_ref().shows.all().contains(id))
        };
        let shown = || own.shows.all().iter().filter(|id| !shown_around(id));
        let origin = |key: &str| part.fault(state, format!("the {key} of `{name}`"));
        let entry = draft.script(showing(shown(), true) + &own.entry, origin("entry"));
        let exit = draft.script(showing(shown(), false) + &own.exit, origin("exit"));
        (
            draft.model.vertices[vertex].entry,
            draft.model.vertices[vertex].exit,
        ) = (entry, exit);
    }
    Ok(())
}

fn begin_in<T>(
    draft: &mut Draft,
    outer: usize,
    inner: usize,
    part: &Part,
    at: &Spanned<T>,
) -> Result<(), InputError> {
    if !draft.model.lineage(inner).skip(1).any(|one| one == outer) {
        let [inner, outer] = [inner, outer].map(|one| &draft.model.vertices[one].name);
        return Err(part.fault(
            at,
            format!("`{inner}` is not inside `{outer}`, which starts there"),
        ));
    }
    draft.model.vertices[outer].initial = Some(inner);
    Ok(())
}

fn add_edge(
    draft: &mut Draft,
    part: &Part,
    at: &Spanned<Transition>,
    states: &States,
) -> Result<(), InputError> {
    let own = at.get_ref();
    let name = own.name.clone().unwrap_or_else(|| {
        let from = own.from.all().join(" or ");
        match (own.trigger.all(), &own.to) {
            ([], Some(to)) => format!("{from} to {to}"),
            ([], None) => format!("stay in {from}"),
            (buttons, _) => buttons.join(" then "),
        }
    });
    if own.from.all().is_empty() {
        return Err(part.fault(at, format!("`{name}` is from no state")));
    }
    if !(0.0..=LONGEST_WAIT).contains(&own.wait) || !(0.0..1e100).contains(&own.weight) {
        let message =
            format!("`{name}` needs a wait from 0 to {LONGEST_WAIT} s, and a weight from 0 up");
        return Err(part.fault(at, message));
    }
    let typed = own
        .set
        .iter()
        .map(|(id, text)| format!("setText({}, {});\n", json!(id), json!(text)));
    let pressed = own
        .trigger
        .all()
        .iter()
        .map(|id| format!("trigger({});\n", json!(id)));
    let action = typed.chain(pressed).collect::<String>() + &own.action;
    let number = |name: &String| states.number(name, part, at);
    let origin = |key: &str| part.fault(at, format!("the {key} of `{name}`"));
    let edge = Edge {
        diagram: draft.model.diagrams.len() - 1,
        from: own
            .from
            .all()
            .iter()
            .map(number)
            .collect::<Result<_, _>>()?,
        to: own.to.as_ref().map(number).transpose()?,
        guard: draft.script(own.guard.clone(), origin("guard")),
        action: draft.script(action, origin("action")),
        requirements: own.requirements.all().to_vec(),
        weight: own.weight,
        dependency: 0.0,
        wait: own.wait,
        id: name.clone(),
        name,
    };
    draft.model.edges.push(edge);
    Ok(())
}

fn showing<'a>(ids: impl Iterator<Item = &'a String>, is_visible: bool) -> String {
    ids.map(|id| format!("view[{}].visible = {is_visible};\n", json!(id)))
        .collect()
}
