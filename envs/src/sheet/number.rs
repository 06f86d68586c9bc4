//! Numbers as the spreadsheets of any country write them.

/// What may stand between thousands.
const SEPARATORS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelled {
    /// With the decimal mark that it shows its writer to use.
    Sure { number: f64, mark: Option<char> },
    /// Such as `1,250`, whose mark may set apart decimals or thousands.
    Either {
        mark: char,
        decimal: f64,
        whole: f64,
    },
}

impl Spelled {
    pub fn read(text: &str) -> Option<Self> {
        if let Some(rest) = text.strip_prefix('−').filter(|rest| !rest.contains('−')) {
            return Self::read(&format!("-{rest}"));
        }
        let sure = |number, mark| Self::Sure { number, mark };
        let Some(last) = text.rfind(['.', ',']) else {
            return Some(sure(
                plain(text).or_else(|| plain(&ungrouped(text)?))?,
                None,
            ));
        };
        let (mark, other) = match text.as_bytes()[last] {
            b'.' => ('.', ','),
            _ => (',', '.'),
        };
        let (before, after) = (&text[..last], &text[last + 1..]);
        let decimal = plain(text).or_else(|| {
            let digits = ungrouped(before).filter(|_| !before.contains(mark));
            plain(&format!("{}.{after}", digits.as_deref().unwrap_or(before)))
        });
        match (decimal, ungrouped(text).and_then(|digits| plain(&digits))) {
            (Some(decimal), Some(whole)) => Some(Self::Either {
                mark,
                decimal,
                whole,
            }),
            (Some(decimal), None) => Some(sure(decimal, Some(mark))),
            (None, whole) => Some(sure(whole?, Some(other))),
        }
    }
}

fn plain(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| !number.is_nan())
}

/// A whole number without its separators, if they are all alike and stand between its thousands.
fn ungrouped(text: &str) -> Option<String> {
    let separator = text.chars().find(|one| SEPARATORS.contains(one))?;
    let mut groups = text.trim_start_matches(['-', '+']).split(separator);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group));
    is_grouped.then(|| text.replace(separator, ""))
}
