//! A model in motion. Each script runs once for each set of values that it meets.

use super::engine::Engine;
use super::{Effect, Model, Start, Way};
use crate::InputError;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

/// Past either of these, searches give up: the bytes of all values, and [`Engine::work`].
const MOST_BYTES: usize = 256 << 20;
const MOST_WORK: u64 = 20_000;
/// The numbers of the first two texts.
const NO_VARIABLES: u32 = 0;
const NO_EFFECTS: u32 = 1;

/// A place in the model, and the values of all variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    place: u32,
    values: u32,
}

impl State {
    pub fn place(self) -> usize {
        self.place as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub edge: usize,
    pub to: State,
}

pub struct Machine {
    model: Arc<Model>,
    engine: Engine,
    start: State,
    /// The effects of starting.
    opening: Vec<u32>,
    /// Variables and effects, as JSON.
    texts: IndexSet<String, FxBuildHasher>,
    bytes: usize,
    /// The text of each diagram's variables, and then that of `global`.
    values: IndexSet<Box<[u32]>, FxBuildHasher>,
    /// By script, and the two texts that it saw.
    guards: FxHashMap<(usize, [u32; 2]), bool>,
    actions: FxHashMap<(usize, [u32; 2]), [u32; 3]>,
    moves: FxHashMap<State, Rc<[Move]>>,
    closed: Vec<bool>,
}

impl Machine {
    pub fn new(model: Arc<Model>) -> Result<Self, InputError> {
        let empty = vec![NO_VARIABLES; model.diagrams.len() + 1];
        let mut machine = Self {
            engine: Engine::new(&model)?,
            start: State {
                place: model.first_place() as u32,
                values: 0,
            },
            opening: Vec::new(),
            texts: ["{}", "[]"].map(str::to_owned).into_iter().collect(),
            bytes: 0,
            values: IndexSet::from_iter([empty.into()]),
            guards: FxHashMap::default(),
            actions: FxHashMap::default(),
            moves: FxHashMap::default(),
            closed: vec![false; model.edges.len()],
            model: model.clone(),
        };
        let setup = model.diagrams.iter().flat_map(|diagram| &diagram.setup);
        let mut scripts: Vec<_> = setup.copied().collect();
        if let Start::Vertex(_) = model.start {
            scripts.extend(entries(&model, model.first_place(), None));
        }
        let mut opening = Vec::new();
        machine.start.values = machine.run(scripts, 0, &mut opening)?;
        machine.opening = opening;
        Ok(machine)
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn start(&self) -> State {
        self.start
    }

    /// The edges whose guards hold, in the model's order.
    pub fn moves(&mut self, state: State) -> Result<Rc<[Move]>, InputError> {
        if let Some(known) = self.moves.get(&state) {
            return Ok(known.clone());
        }
        let (model, mut moves) = (self.model.clone(), Vec::new());
        for &way in model.ways(state.place()) {
            if !self.closed[way.edge]
                && let Some(to) = self.take(state, way, &mut Vec::new())?
            {
                moves.push(Move { edge: way.edge, to });
            }
        }
        Ok(self.moves.entry(state).or_insert(moves.into()).clone())
    }

    /// Where an edge leads from a state, if it can be taken there.
    pub fn follow(&mut self, state: State, edge: usize) -> Result<Option<Move>, InputError> {
        let moves = self.moves(state)?;
        let found = moves.binary_search_by_key(&edge, |one| one.edge);
        Ok(found.ok().map(|index| moves[index]))
    }

    /// What starting a test sends and expects.
    pub fn opening(&self) -> Result<Vec<Effect>, InputError> {
        self.parsed(&self.opening)
    }

    /// The same for an edge that can be taken.
    pub fn effects(&mut self, state: State, edge: usize) -> Result<Vec<Effect>, InputError> {
        let (model, mut texts) = (self.model.clone(), Vec::new());
        let ways = model.ways(state.place());
        if let Ok(index) = ways.binary_search_by_key(&edge, |way| way.edge) {
            self.take(state, ways[index], &mut texts)?;
        }
        self.parsed(&texts)
    }

    /// A hash of each single value among the variables, with its name.
    pub fn facts(&self, state: State) -> Vec<u64> {
        let texts = self.values[state.values as usize].iter().zip(0..);
        let parsed = |text: u32| serde_json::from_str(&self.texts[text as usize]);
        let mut open: Vec<_> = texts
            .map(|(&text, scope)| (scope, parsed(text).unwrap_or_default()))
            .collect();
        let mut facts = Vec::new();
        while let Some((name, value)) = open.pop() {
            match value {
                Value::Array(parts) => open.extend(
                    parts
                        .into_iter()
                        .zip(0..)
                        .map(|(part, index)| (FxBuildHasher.hash_one((name, index)), part)),
                ),
                Value::Object(parts) => open.extend(
                    parts
                        .into_iter()
                        .map(|(key, part)| (FxBuildHasher.hash_one((name, key)), part)),
                ),
                single => facts.push(FxBuildHasher.hash_one((name, single))),
            }
        }
        facts
    }

    /// Takes an edge out of use, or puts it back.
    pub fn close(&mut self, edge: usize, is_closed: bool) {
        self.closed[edge] = is_closed;
        self.moves.clear();
    }

    pub fn is_closed(&self, edge: usize) -> bool {
        self.closed[edge]
    }

    /// Its values take so much room, or its scripts have run so long, that no search should go on.
    pub fn is_spent(&self) -> bool {
        self.bytes > MOST_BYTES || self.engine.work() > MOST_WORK
    }

    fn take(
        &mut self,
        state: State,
        way: Way,
        effects: &mut Vec<u32>,
    ) -> Result<Option<State>, InputError> {
        let model = self.model.clone();
        let (edge, mut place, mut values) = (&model.edges[way.edge], state.place(), state.values);
        if let Some(twin) = way.source
            && !model.lineage(place).any(|outer| outer == twin)
        {
            (place, values) = (twin, self.run(model.vertices[twin].entry, values, effects)?);
        }
        if let Some(guard) = edge.guard
            && !self.holds(guard, values)?
        {
            return Ok(None);
        }
        let scripts = match (way.source, edge.to) {
            (_, None) => edge.action.into_iter().collect(),
            (None, _) => (edge.action.into_iter().chain(entries(&model, way.to, None))).collect(),
            (Some(source), Some(target)) => {
                // The innermost state around both ends is neither left nor entered.
                let around = |vertex| model.lineage(vertex).skip(1);
                let kept = around(source).find(|&outer| around(target).any(|one| one == outer));
                let left = model.lineage(place).take_while(|&one| Some(one) != kept);
                let exits = left.filter_map(|one| model.vertices[one].exit);
                let scripts = exits.chain(edge.action);
                scripts
                    .chain(entries(&model, way.to, kept))
                    .collect::<Vec<_>>()
            }
        };
        Ok(Some(State {
            place: way.to as u32,
            values: self.run(scripts, values, effects)?,
        }))
    }

    /// The two texts that a script sees.
    fn seen(&self, script: usize, values: u32) -> [u32; 2] {
        let texts = &self.values[values as usize];
        [
            texts[self.model.scripts[script].diagram],
            texts[texts.len() - 1],
        ]
    }

    fn holds(&mut self, guard: usize, values: u32) -> Result<bool, InputError> {
        let seen = self.seen(guard, values);
        if let Some(&known) = self.guards.get(&(guard, seen)) {
            return Ok(known);
        }
        let texts = seen.map(|text| self.texts[text as usize].as_str());
        let holds = self.engine.holds(&self.model.scripts[guard], texts)?;
        self.guards.insert((guard, seen), holds);
        Ok(holds)
    }

    fn run(
        &mut self,
        actions: impl IntoIterator<Item = usize>,
        mut values: u32,
        effects: &mut Vec<u32>,
    ) -> Result<u32, InputError> {
        for action in actions {
            let seen = self.seen(action, values);
            let [own, common, told] = self.act(action, seen)?;
            effects.extend((told != NO_EFFECTS).then_some(told));
            if [own, common] != seen {
                let mut texts = self.values[values as usize].clone();
                texts[self.model.scripts[action].diagram] = own;
                texts[self.model.diagrams.len()] = common;
                let bytes = size_of_val(&*texts);
                let (index, is_new) = self.values.insert_full(texts);
                self.bytes += if is_new { bytes } else { 0 };
                values = index as u32;
            }
        }
        Ok(values)
    }

    fn act(&mut self, action: usize, seen: [u32; 2]) -> Result<[u32; 3], InputError> {
        if let Some(&known) = self.actions.get(&(action, seen)) {
            return Ok(known);
        }
        let script = &self.model.scripts[action];
        let texts = seen.map(|text| self.texts[text as usize].as_str());
        let mut numbers = [0; 3];
        for (number, text) in numbers.iter_mut().zip(self.engine.act(script, texts)?) {
            let bytes = text.len();
            let (index, is_new) = self.texts.insert_full(text);
            self.bytes += if is_new { bytes } else { 0 };
            *number = index as u32;
        }
        if self.bytes > 2 * MOST_BYTES {
            let most = (2 * MOST_BYTES) >> 20;
            return Err(script.fault(&format!("takes the variables past the limit of {most} MiB")));
        }
        self.actions.insert((action, seen), numbers);
        Ok(numbers)
    }

    fn parsed(&self, texts: &[u32]) -> Result<Vec<Effect>, InputError> {
        let mut effects = Vec::new();
        for &text in texts {
            let more = serde_json::from_str::<Vec<_>>(&self.texts[text as usize]);
            effects.extend(more.map_err(|error| self.model.fault(error.to_string()))?);
        }
        Ok(effects)
    }
}

/// The entry actions on the way in to a place, from inside `kept`.
fn entries(model: &Model, place: usize, kept: Option<usize>) -> Vec<usize> {
    let entered = model.lineage(place).take_while(|&one| Some(one) != kept);
    let mut scripts: Vec<_> = entered
        .filter_map(|one| model.vertices[one].entry)
        .collect();
    scripts.reverse();
    scripts
}
