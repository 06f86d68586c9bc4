//! Patterns of emotions, such as `J¬FS`.

use super::{Formula, WHENEVER};
use crate::signal;

/// A letter stands for the first of its signals that a trace has.
const LETTERS: [(char, &[&str]); 7] = [
    ('H', &["hope"]),
    ('J', &["joy"]),
    ('S', &["satisfaction"]),
    ('F', &["fear"]),
    ('D', &["distress", "dominance"]),
    ('P', &["disappointment", "pleasure"]),
    ('A', &["arousal"]),
];
const LONGEST: usize = 100;

/// None if the text is no pattern.
pub(super) fn parse(text: &str) -> Option<Formula> {
    let (mut steps, mut forbidden, mut is_negated) = (Vec::new(), Vec::new(), false);
    let mut letters = text.chars().filter(|letter| !letter.is_whitespace());
    while let Some(letter) = letters.next() {
        let signals = match letter.to_ascii_uppercase() {
            '!' | '¬' | '~' if !is_negated => {
                is_negated = true;
                continue;
            }
            '{' => vec![signal::named(
                &letters
                    .by_ref()
                    .take_while(|&c| c != '}')
                    .collect::<String>(),
            )],
            letter => {
                let (_, signals) = LETTERS.iter().find(|(known, _)| *known == letter)?;
                signals.iter().map(|&name| name.to_owned()).collect()
            }
        };
        match std::mem::take(&mut is_negated) {
            true => forbidden.push(Formula::Rises(signals).negated()),
            false => steps.push((std::mem::take(&mut forbidden), Formula::Rises(signals))),
        }
    }
    let is_closed = text.matches('{').count() == text.matches('}').count();
    if is_negated || !is_closed || steps.len() > LONGEST || steps.len() + forbidden.len() == 0 {
        return None;
    }

    // From the end. What is forbidden last is so also after a letter in the last row.
    let mut rest = Formula::All(forbidden).always(WHENEVER);
    for (place, (forbidden, rise)) in steps.into_iter().rev().enumerate() {
        let after = match place {
            0 => Formula::Next(rest.negated().into()).negated(),
            _ => Formula::Next(rest.into()),
        };
        rest = Formula::Until(
            Formula::All(forbidden).into(),
            WHENEVER,
            Formula::All(vec![rise, after]).into(),
        );
    }
    Some(rest)
}
