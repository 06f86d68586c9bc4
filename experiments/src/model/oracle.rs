//! What a test sends at each step, and what the game should show afterwards.

use seta_envs::InputError;
use seta_envs::remote::Request;
use seta_envs::statechart::{Command, Machine, Move, State, View};

pub(super) struct Oracle {
    pub state: State,
    pub view: View,
    /// Those of the last step, which fit their fields.
    pub commands: Vec<(Command, Request)>,
}

impl Oracle {
    pub fn begin(machine: &Machine) -> Result<Self, InputError> {
        let mut view = View::default();
        let commands = fitted(view.apply(machine.opening()?));
        Ok(Self {
            state: machine.start(),
            view,
            commands: commands
                .map_err(|why| machine.model().fault(format!("at the start, {why}")))?,
        })
    }

    pub fn step(&mut self, machine: &mut Machine, one: Move) -> Result<(), InputError> {
        let effects = machine.effects(self.state, one.edge)?;
        let model = machine.model();
        let (edge, vertex) = (&model.edges[one.edge], &model.vertices[one.to.place()]);
        let diagram = &model.diagrams[edge.diagram];
        let is_silent = effects.is_empty();
        let mut commands = self.view.apply(effects);
        // GraphWalker calls a method for each edge and vertex, by its name.
        if is_silent && !diagram.is_native {
            let names = [&edge.name, &vertex.name]
                .into_iter()
                .filter(|name| !name.is_empty());
            commands.extend(names.map(|name| Command {
                command: name.clone(),
                ..Command::default()
            }));
        }
        let unfit = |why| InputError::new(&diagram.file, format!("in `{}`, {why}", edge.title()));
        (self.state, self.commands) = (one.to, fitted(commands).map_err(unfit)?);
        Ok(())
    }
}

fn fitted(commands: Vec<Command>) -> Result<Vec<(Command, Request)>, String> {
    let fit = |command: Command| Request::new(&command).map(|request| (command, request));
    commands.into_iter().map(fit).collect()
}
