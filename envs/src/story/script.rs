//! A story without its prose: what each passage sets, tests and offers, in either format.

use super::value::{Doubt, Value, Var};
use indexmap::{IndexMap, IndexSet};

/// The name of the passage before this one.
pub const PREVIOUS: Var = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Harlowe,
    SugarCube,
}

#[derive(Debug, Default)]
pub struct Script {
    pub dialect: Dialect,
    pub passages: IndexMap<String, Passage>,
    pub start: usize,
    /// Played once, before the start.
    pub startup: Vec<Node>,
    /// Played before and after every passage.
    pub header: Vec<Node>,
    pub footer: Vec<Node>,
    pub offers: Vec<Offer>,
    /// With their `$` or `_`. Those without one are Seta's own, such as counts of visits.
    pub variables: IndexSet<String>,
    /// The name of each macro that is not followed, and of its passage.
    pub unfollowed: IndexSet<(String, String)>,
    /// What may act on any page, such as the story's JavaScript.
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, Default)]
pub struct Passage {
    pub tags: Vec<String>,
    pub body: Vec<Node>,
    /// The format gives it a role, so it needs no link to it.
    pub is_special: bool,
    /// The variable that counts its visits, if anything asks.
    pub visits: Option<Var>,
}

#[derive(Clone, Debug)]
pub enum Node {
    Set(Var, Expr),
    /// The first branch whose condition holds is played.
    If(Vec<(Expr, Vec<Node>)>),
    /// Puts one of the story's offers on the page.
    Show(usize),
    /// Takes the offers of a named part off the page.
    Clear(String),
    Goto(Expr),
    Include(Expr),
    /// Something that is not followed, and the variables that it names.
    Opaque(Doubt, Vec<Var>),
}

/// Something on a page that the reader may act on.
#[derive(Clone, Debug)]
pub struct Offer {
    pub label: String,
    pub kind: Kind,
    /// Played on a click.
    pub body: Vec<Node>,
    /// The named parts of the page that it is in.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Link(Expr),
    /// Stays on the page. One that `needs` a mark works only beside a mark with its label.
    Hook {
        once: bool,
        needs: bool,
    },
    /// Words or a named hook that another macro makes clickable.
    Mark,
    Input(Var, Value),
    Undo,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(Value),
    Var(Var),
    Apply(Op, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Not,
    And,
    Or,
    /// `a ? b : c`
    Choose,
    Equal,
    Less,
    AtMost,
    More,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Floor,
    Ceil,
    Round,
    Abs,
    Contains,
    Get,
    /// A list or map, a key, and the key's new value.
    With,
    List,
    Set,
    Map,
    Push,
    Remove,
    Random,
    Either,
    /// The name and tags of the current passage.
    Passage,
}

impl Op {
    pub fn of(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Apply(self, operands.into())
    }

    pub fn compares(self) -> bool {
        use Op::*;
        matches!(self, Equal | Less | AtMost | More | AtLeast)
    }
}

impl Expr {
    pub const TRUE: Self = Self::Const(Value::Bool(true));

    pub fn text(text: &str) -> Self {
        Self::Const(Value::text(text))
    }

    pub fn number(number: f64) -> Self {
        Self::Const(Value::number(number))
    }

    pub fn unknown(doubt: Doubt) -> Self {
        Self::Const(Value::Unknown(doubt))
    }

    pub fn constant(&self) -> Option<&Value> {
        match self {
            Self::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Apply(_, operands) => 1 + operands.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn reads(&self, found: &mut impl Extend<Var>) {
        match self {
            Self::Const(_) => {}
            Self::Var(var) => found.extend([*var]),
            Self::Apply(_, operands) => operands.iter().for_each(|operand| operand.reads(found)),
        }
    }
}

impl Script {
    pub fn name(&self, passage: usize) -> &str {
        self.passages
            .get_index(passage)
            .map_or("", |(name, _)| name)
    }

    /// Links are forgiven the spaces around a name.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.passages.get_index_of(name);
        exact.or_else(|| self.passages.get_index_of(name.trim()))
    }

    /// What a variable holds before it is set.
    pub fn unset(&self, var: Var) -> Value {
        match self.dialect == Dialect::Harlowe || !self.variables[var].starts_with(['$', '_']) {
            true => Value::number(0.0),
            false => Value::Undefined,
        }
    }
}
