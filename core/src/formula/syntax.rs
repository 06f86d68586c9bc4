//! Reading a formula. From the loosest: `implies`, `or`, `and`, `until`, and what comes before one
//! operand.

use super::{Claim, Formula, Quantifier, Term, WHENEVER, pattern};
use crate::signal;

const LONGEST: usize = 2000;
const DEEPEST: usize = 60;
/// Each sign, and whether it holds for less, equal and greater.
const SIGNS: [(&str, [bool; 3]); 10] = [
    ("<=", [true, true, false]),
    ("≤", [true, true, false]),
    (">=", [false, true, true]),
    ("≥", [false, true, true]),
    ("!=", [true, false, true]),
    ("≠", [true, false, true]),
    ("==", [false, true, false]),
    ("=", [false, true, false]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

type Parsed<T> = Result<T, String>;

/// The quantifier, and where the formula begins. One that begins with a word of time is for all traces.
pub(super) fn quantifier(text: &str) -> Option<(Quantifier, usize)> {
    let mut reader = Reader::new(text);
    let words = [
        ("sat", Quantifier::Sat),
        ("valid", Quantifier::Valid),
        ("unsat usat", Quantifier::UnSat),
    ];
    match words.into_iter().find(|(words, _)| reader.eat(words)) {
        Some((_, quantifier)) => Some((quantifier, reader.at)),
        None => reader
            .eat("always eventually never")
            .then_some((Quantifier::Valid, 0)),
    }
}

pub(super) fn claim(text: &str) -> Parsed<Claim> {
    let text = text.trim();
    let mut reader = Reader::new(text);
    let (quantifier, start) =
        quantifier(text).ok_or_else(|| reader.expected("`Sat(`, `Valid(` or `UnSat(`"))?;
    reader.at = start;
    let inner = reader
        .rest()
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let formula = match inner
        .filter(|_| text.len() <= LONGEST)
        .and_then(pattern::parse)
    {
        Some(pattern) => pattern,
        None => reader.whole()?,
    };
    Ok(Claim {
        text: text.to_owned(),
        quantifier,
        formula,
    })
}

pub(super) fn formula(text: &str) -> Parsed<Formula> {
    Reader::new(text).whole()
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
        }
    }

    fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    fn skip(&mut self, bytes: usize) {
        self.at = self.text.len() - self.rest().len() + bytes;
    }

    fn expected(&self, what: &str) -> String {
        let (text, rest) = (self.text, self.rest());
        let place = text[..text.len() - rest.len()].chars().count() + 1;
        let found = if rest.is_empty() {
            "it ends".to_owned()
        } else {
            format!("it has \"{rest:.20}\"")
        };
        format!("in \"{text:.200}\", at character {place}: expected {what}, but {found}")
    }

    /// Passes over the first of these words or signs that comes next, in any letter case.
    fn eat(&mut self, options: &str) -> bool {
        let rest = self.rest();
        let comes = |option: &&str| {
            let is_cut =
                || option.ends_with(is_wordy) && rest[option.len()..].starts_with(is_wordy);
            rest.get(..option.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(option))
                && !is_cut()
        };
        options
            .split(' ')
            .find(comes)
            .map(|option| self.skip(option.len()))
            .is_some()
    }

    fn need(&mut self, sign: &str) -> Parsed<()> {
        let first = sign.split(' ').next().unwrap_or(sign);
        self.eat(sign)
            .then_some(())
            .ok_or_else(|| self.expected(&format!("`{first}`")))
    }

    fn whole(&mut self) -> Parsed<Formula> {
        if self.text.len() > LONGEST {
            return Err(format!(
                "\"{:.40}…\" is over the limit of {LONGEST} characters",
                self.text
            ));
        }
        let formula = self.implication()?;
        self.rest()
            .is_empty()
            .then_some(formula)
            .ok_or_else(|| self.expected("`and`, `or`, `until` or the end"))
    }

    fn deeper(&mut self, read: fn(&mut Self) -> Parsed<Formula>) -> Parsed<Formula> {
        if self.depth == DEEPEST {
            return Err(self.expected(&format!("at most {DEEPEST} levels of nesting")));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    fn implication(&mut self) -> Parsed<Formula> {
        let mut options = vec![self.conjunction()?];
        while self.eat("or || | ∨") {
            options.push(self.conjunction()?);
        }
        let first = if options.len() == 1 {
            options.remove(0)
        } else {
            Formula::any(options)
        };
        Ok(match self.eat("implies -> => →") {
            true => Formula::any(vec![first.negated(), self.deeper(Self::implication)?]),
            false => first,
        })
    }

    fn conjunction(&mut self) -> Parsed<Formula> {
        let mut parts = vec![self.succession()?];
        while self.eat("and && & ∧") {
            parts.push(self.succession()?);
        }
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Formula::All(parts)
        })
    }

    fn succession(&mut self) -> Parsed<Formula> {
        let first = self.operand()?;
        Ok(match self.eat("until U") {
            true => Formula::Until(
                first.into(),
                self.bounds()?,
                self.deeper(Self::succession)?.into(),
            ),
            false => first,
        })
    }

    /// A letter such as `X` is an operator only before a bracket, since `x` is a signal.
    fn operator(&mut self, words: &str, letter: char) -> bool {
        let after = self.rest().strip_prefix(letter).map(str::trim_start);
        let is_short = after.is_some_and(|after| after.starts_with(['(', '[']));
        self.eat(words) || (is_short && self.eat(&letter.to_string()))
    }

    fn operand(&mut self) -> Parsed<Formula> {
        let inner = |reader: &mut Self| reader.deeper(Self::operand);
        Ok(if self.eat("not ! ¬") {
            inner(self)?.negated()
        } else if self.operator("always □", 'G') {
            let within = self.bounds()?;
            inner(self)?.always(within)
        } else if self.eat("never") {
            let within = self.bounds()?;
            inner(self)?.eventually(within).negated()
        } else if self.operator("eventually ◇", 'F') {
            let within = self.bounds()?;
            inner(self)?.eventually(within)
        } else if self.operator("next", 'X') {
            Formula::Next(inner(self)?.into())
        } else if self.eat("begins") {
            Formula::Begins(inner(self)?.into())
        } else if self.eat("(") {
            let formula = self.deeper(Self::implication)?;
            self.need(")").map(|()| formula)?
        } else {
            self.fact()?
        })
    }

    fn fact(&mut self) -> Parsed<Formula> {
        Ok(if self.eat("true") {
            Formula::Truth(true)
        } else if self.eat("false") {
            Formula::Truth(false)
        } else if self.eat("rises") {
            Formula::Rises(vec![self.argument()?])
        } else if self.eat("falls") {
            Formula::Falls(self.argument()?)
        } else if self.eat("event") {
            Formula::Event(self.argument()?)
        } else if self.eat("in") {
            let across = self.span(")")?;
            self.need("x × *")?;
            Formula::Inside([across, self.span(")")?])
        } else {
            let first = self.term()?;
            let sign = SIGNS.iter().find(|(sign, _)| self.eat(sign));
            let hint = "a comparison such as `health < 20`, or a pattern of the letters H, J, S, F, D, P and A";
            Formula::Compare(
                first,
                sign.ok_or_else(|| self.expected(hint))?.1,
                self.term()?,
            )
        })
    }

    fn argument(&mut self) -> Parsed<String> {
        self.need("(")?;
        let written = self.rest().split(['(', ')']).next().unwrap_or_default();
        let name = Some(signal::named(written)).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| self.expected("a name"))?;
        self.skip(written.len());
        self.need(")").map(|()| name)
    }

    fn bounds(&mut self) -> Parsed<[f32; 2]> {
        if !self.rest().starts_with('[') {
            return Ok(WHENEVER);
        }
        let before = self.at;
        let bounds = self.span("]")?;
        (bounds[0] >= 0.0).then_some(bounds).ok_or_else(|| {
            self.at = before;
            self.expected("seconds from 0 on")
        })
    }

    fn span(&mut self, end: &str) -> Parsed<[f32; 2]> {
        self.need("[")?;
        let from = self.number().ok_or_else(|| self.expected("a number"))?;
        self.need(",")?;
        let missing = self.expected(&format!("a number from {from} on"));
        let to = self.number().filter(|&to| to >= from).ok_or(missing)?;
        self.need(end).map(|()| [from, to])
    }

    fn number(&mut self) -> Option<f32> {
        let rest = self.rest();
        let is_past = |&(at, own): &(usize, char)| {
            !(is_wordy(own) || own == '.' || (own == '-' && (at == 0 || rest[..at].ends_with('e'))))
        };
        let length = rest
            .char_indices()
            .find(is_past)
            .map_or(rest.len(), |(at, _)| at);
        let number = rest[..length]
            .parse()
            .ok()
            .filter(|number: &f32| !number.is_nan())?;
        self.skip(length);
        Some(if self.eat("%") {
            number / 100.0
        } else {
            number
        })
    }

    fn term(&mut self) -> Parsed<Term> {
        if let Some(number) = self.number() {
            return Ok(Term::Number(number));
        }
        let word = self
            .rest()
            .split(|letter| !is_wordy(letter))
            .next()
            .unwrap_or_default();
        if !word.starts_with(char::is_alphabetic) {
            return Err(self.expected("a signal or a number"));
        }
        self.skip(word.len());
        Ok(Term::Signal(signal::named(word)))
    }
}

fn is_wordy(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
