//! The operators of both formats, by precedence.

use super::builder::Builder;
use super::tokens::{Token, tokens};
use crate::story::script::{Expr, Op};
use crate::story::value::Value;

/// Operators and open brackets on the way to any one term. This bounds every recursion over it.
const MOST_DEPTH: usize = 200;
/// `it` copies an expression, so a large one could double again and again.
const LARGEST_IT: usize = 16;
const COMPARING: u8 = 3;

/// Its spelling, operation and precedence, whether it is denied, and whether its sides are swapped.
type Operator = (&'static [&'static str], Op, u8, bool, bool);

/// Longer spellings first.
const OPERATORS: &[Operator] = &[
    (&["or", "||"], Op::Or, 1, false, false),
    (&["and", "&&"], Op::And, 2, false, false),
    (&["is not in"], Op::Contains, COMPARING, true, true),
    (&["is in"], Op::Contains, COMPARING, false, true),
    (&["does not contain"], Op::Contains, COMPARING, true, false),
    (&["contains"], Op::Contains, COMPARING, false, false),
    (&["<=", "lte", "is <="], Op::AtMost, COMPARING, false, false),
    (
        &[">=", "gte", "is >="],
        Op::AtLeast,
        COMPARING,
        false,
        false,
    ),
    (&["<", "lt", "is <"], Op::Less, COMPARING, false, false),
    (&[">", "gt", "is >"], Op::More, COMPARING, false, false),
    (
        &["is not", "isnot", "neq", "!=", "!=="],
        Op::Equal,
        COMPARING,
        true,
        false,
    ),
    (
        &["is", "eq", "==", "==="],
        Op::Equal,
        COMPARING,
        false,
        false,
    ),
    (&["+"], Op::Add, 4, false, false),
    (&["-"], Op::Subtract, 4, false, false),
    (&["*"], Op::Multiply, 5, false, false),
    (&["/"], Op::Divide, 5, false, false),
    (&["%"], Op::Remainder, 5, false, false),
];

/// Its methods give `None` for what they cannot read.
pub struct Parser<'a> {
    pub builder: &'a mut Builder,
    pub tokens: Vec<Token>,
    pub at: usize,
    /// What Harlowe's `it` stands for.
    pub it: Option<Expr>,
    /// The last comparison, which Harlowe repeats in `$a is 1 or 2`.
    compared: Option<&'static Operator>,
    depth: usize,
}

impl Builder {
    /// One that cannot be read is unknown, in the name of its macro.
    pub fn expression(&mut self, name: &str, text: &str) -> Expr {
        let mut parser = Parser::new(self, text);
        let read = parser.expression().filter(|_| parser.is_done());
        read.unwrap_or_else(|| Expr::unknown(self.doubt(name)))
    }
}

impl<'a> Parser<'a> {
    pub fn new(builder: &'a mut Builder, text: &str) -> Self {
        Self {
            tokens: tokens(text, builder.script.dialect),
            builder,
            at: 0,
            it: None,
            compared: None,
            depth: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn take(&mut self) -> Option<Token> {
        self.at += 1;
        self.tokens.get(self.at - 1).cloned()
    }

    /// Whether these words and signs, with spaces between them, come next.
    pub fn sees(&self, spelling: &str) -> bool {
        let mut words = spelling.split(' ').zip(self.at..);
        words.all(|(word, at)| match self.tokens.get(at) {
            Some(Token::Word(own)) => own == word,
            Some(Token::Sign(own)) => *own == word,
            _ => false,
        })
    }

    pub fn eats(&mut self, spelling: &str) -> bool {
        let is_next = self.sees(spelling);
        self.at += usize::from(is_next) * spelling.split(' ').count();
        is_next
    }

    pub fn deeper(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MOST_DEPTH).then_some(())
    }

    pub fn expression(&mut self) -> Option<Expr> {
        let depth = self.depth;
        self.deeper()?;
        let mut whole = self.above(0)?;
        if !self.builder.is_harlowe() && self.eats("?") {
            let yes = self.expression()?;
            self.eats(":").then_some(())?;
            whole = Op::Choose.of([whole, yes, self.expression()?]);
        }
        self.depth = depth;
        Some(whole)
    }

    fn operator(&self) -> Option<(&'static Operator, &'static str)> {
        OPERATORS.iter().find_map(|operator| {
            let spelling = operator.0.iter().find(|spelling| self.sees(spelling))?;
            Some((operator, *spelling))
        })
    }

    fn above(&mut self, least: u8) -> Option<Expr> {
        let is_harlowe = self.builder.is_harlowe();
        let mut left = match self.operator() {
            // `$a > 1 and < 5`
            Some((&(_, _, COMPARING, ..), _)) if is_harlowe => self.it.clone()?,
            _ => self.unary()?,
        };
        while let Some((operator, spelling)) = self.operator().filter(|(one, _)| one.2 > least) {
            self.eats(spelling);
            self.deeper()?;
            let precedence = operator.2;
            let mut right = self.above(precedence)?;
            if precedence == COMPARING {
                self.it = Some(left.clone()).filter(|it| it.size() <= LARGEST_IT);
                self.compared = Some(operator);
            } else if is_harlowe && precedence < COMPARING {
                let is_bare = |side: &Expr| {
                    matches!(side.constant(), Some(Value::Number(_) | Value::Text(_)))
                };
                if is_bare(&left) {
                    return None;
                }
                if is_bare(&right) {
                    right = applied(self.compared?, self.it.clone()?, right);
                }
            }
            left = applied(operator, left, right);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        let signs = ["not", "!", "-", "+", "def", "ndef"];
        let Some(sign) = signs.into_iter().find(|sign| self.eats(sign)) else {
            return self.term();
        };
        self.deeper()?;
        let inner = self.unary()?;
        let is_undefined = |inner| Op::Equal.of([inner, Expr::Const(Value::Undefined)]);
        Some(match (sign, inner.constant().and_then(Value::as_number)) {
            ("-", Some(number)) => Expr::number(-number),
            ("-", None) => Op::Subtract.of([Expr::number(0.0), inner]),
            ("+", _) => Op::Multiply.of([Expr::number(1.0), inner]),
            ("ndef", _) => is_undefined(inner),
            ("def", _) => Op::Not.of([is_undefined(inner)]),
            _ => Op::Not.of([inner]),
        })
    }
}

fn applied(&(_, op, _, is_denied, is_swapped): &Operator, left: Expr, right: Expr) -> Expr {
    let plain = op.of(if is_swapped {
        [right, left]
    } else {
        [left, right]
    });
    if is_denied {
        Op::Not.of([plain])
    } else {
        plain
    }
}
