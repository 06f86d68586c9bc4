//! One test in a game: each step is sent, and what the game shows is checked.

use super::game::{Connection, Game, last_words};
use super::oracle::Oracle;
use super::told;
use serde::Serialize;
use seta_core::RunError;
use seta_envs::remote::{Broken, Reply, Request, Shown};
use seta_envs::statechart::{Expected, Machine, Move, State, View};
use std::path::Path;
use std::time::{Duration, Instant};

/// A view that is wrong is asked for again at once, then ever more rarely.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub struct Player<'a> {
    pub game: Game,
    /// For each answer.
    pub timeout: Duration,
    /// How long a view that is wrong is asked for again.
    pub settle: Duration,
    /// The folder in which a launched game is to record each test.
    pub traces: &'a Path,
    pub should_stop: &'a dyn Fn() -> bool,
}

/// How a game differed from its model.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub kind: Kind,
    /// The first object that was wrong.
    object: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    View,
    TimeOut,
    Closed,
    Refused,
    Garbled,
}

impl Mismatch {
    fn new(kind: Kind, message: String) -> Self {
        Self {
            kind,
            object: String::new(),
            message,
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.object == other.object
    }
}

impl From<Broken> for Mismatch {
    fn from(broken: Broken) -> Self {
        let kind = match broken {
            Broken::TimedOut(_) => Kind::TimeOut,
            Broken::Closed => Kind::Closed,
            Broken::Garbled(_) => Kind::Garbled,
        };
        Self::new(kind, broken.to_string())
    }
}

pub(super) struct Play<'a> {
    player: &'a Player<'a>,
    connection: Connection,
    oracle: Oracle,
}

impl<'a> Play<'a> {
    /// A test with a number is recorded.
    pub fn begin(
        player: &'a Player,
        machine: &Machine,
        number: Option<usize>,
    ) -> Result<Result<Self, Mismatch>, RunError> {
        let trace =
            number.map(|number| player.traces.join(format!("test-{:03}.jsonl", number + 1)));
        let mut play = Self {
            player,
            oracle: Oracle::begin(machine).map_err(told)?,
            connection: player.game.start(player.timeout, trace.as_deref())?,
        };
        Ok(play.check(Duration::ZERO).map_or(Ok(play), Err))
    }

    pub fn state(&self) -> State {
        self.oracle.state
    }

    pub fn step(&mut self, machine: &mut Machine, one: Move) -> Result<Option<Mismatch>, RunError> {
        self.oracle.step(machine, one).map_err(told)?;
        Ok(self.check(Duration::from_secs_f64(
            machine.model().edges[one.edge].wait,
        )))
    }

    fn check(&mut self, wait: Duration) -> Option<Mismatch> {
        let mut mismatch = self.exchange(wait).err()?;
        if let (Kind::Closed, Some(process)) = (mismatch.kind, &self.connection.process) {
            mismatch.message += &last_words(process);
        }
        Some(mismatch)
    }

    fn exchange(&mut self, wait: Duration) -> Result<(), Mismatch> {
        let unity = &mut self.connection.unity;
        unity.set_timeout(self.player.timeout + wait);
        let mut ask = |request: &Request| match unity.ask(request)? {
            Reply::View(shown) => Ok(difference(&self.oracle.view, shown)),
            Reply::Refused(why) => Err(Mismatch::new(
                Kind::Refused,
                format!("the game refused: {why}"),
            )),
        };
        let mut wrong = match self.oracle.commands.is_empty() {
            true => ask(&Request::GET_VIEW)?,
            false => None,
        };
        for (_, request) in &self.oracle.commands {
            wrong = ask(request)?;
        }
        let began = Instant::now();
        while wrong.is_some() && began.elapsed() < self.player.settle + wait {
            std::thread::sleep(LONGEST_PAUSE.min(began.elapsed() / 2));
            wrong = ask(&Request::GET_VIEW)?;
        }
        wrong.map_or(Ok(()), Err)
    }
}

fn difference(view: &View, mut shown: Vec<Shown>) -> Option<Mismatch> {
    shown.sort_unstable_by_key(|object| object.id);
    let mut wrong = view.0.iter().filter_map(|(id, expected)| {
        let found = shown.binary_search_by_key(&id.as_str(), |object| object.id);
        Some((id, fault(expected, found.ok().map(|index| shown[index]))?))
    });
    let (id, fault) = wrong.next()?;
    let more = match wrong.count() {
        0 => String::new(),
        1 => "; 1 more object differs".to_owned(),
        count => format!("; {count} more objects differ"),
    };
    Some(Mismatch {
        kind: Kind::View,
        object: id.clone(),
        message: format!("`{id}` {fault}{more}"),
    })
}

/// An object that the game does not list counts as hidden.
fn fault(expected: &Expected, shown: Option<Shown>) -> Option<String> {
    let Some(shown) = shown else {
        return (expected.visible != Some(false))
            .then(|| "is not among the game's objects".to_owned());
    };
    if expected
        .visible
        .is_some_and(|visible| visible != shown.is_visible)
    {
        let words = if shown.is_visible {
            "is visible, and should be hidden"
        } else {
            "is hidden, and should be visible"
        };
        return Some(words.to_owned());
    }
    let texts = [
        ("text", &expected.text, shown.text),
        ("position", &expected.position, shown.position),
    ];
    texts.into_iter().find_map(|(part, expected, seen)| {
        let expected = expected.as_deref().filter(|&expected| expected != seen)?;
        Some(format!(
            "has the {part} \"{seen}\", and should have \"{expected}\""
        ))
    })
}
