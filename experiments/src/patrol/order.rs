//! Ranks: by vulnerability, and by openness where that cannot tell patrols apart.

use seta_core::{Estimate, Reading, Record, Status};
use seta_indicators::intrusion::{Openness, Vulnerability};

/// Vulnerabilities within this share of each other count as equal, since a search may differ by as
/// much from seed to seed.
const ALIKE: f64 = 0.02;
const TIE_BREAK: &str = "Another patrol is about as vulnerable, so openness decides the rank.";

/// Closed patrols come first, then unknown ones, which are tied with all.
pub(super) fn order(records: &mut [Record]) {
    let class = |record: &Record| {
        [Status::Closed, Status::Unknown]
            .iter()
            .position(|&status| status == record.status)
            .unwrap_or(2)
    };
    let by = |name: &'static str| {
        move |a: &Record, b: &Record| value(a, name).total_cmp(&value(b, name))
    };
    records.sort_by(|a, b| class(a).cmp(&class(b)).then(by(Vulnerability::NAME)(a, b)));

    let (count, mut first) = (records.len() as u32, 0);
    while first < records.len() {
        let lead = &records[first];
        let alike = |other: &&Record| {
            let near = value(other, Vulnerability::NAME) * (1.0 - ALIKE)
                <= value(lead, Vulnerability::NAME);
            class(other) == class(lead) && (near || overlap(lead, other, Vulnerability::NAME))
        };
        let end = first + records[first..].iter().take_while(alike).count().max(1);
        records[first..end].sort_by(by(Openness::NAME));
        for index in first..end {
            if end - first > 1 && records[index].status == Status::Open {
                records[index].notes.insert(1, TIE_BREAK.to_owned());
            }
            let tied = |&other: &usize| overlap(&records[index], &records[other], Openness::NAME);
            let [from, to] = [(first..end).find(tied), (first..end).rfind(tied)]
                .map(|rank| rank.unwrap_or(index) as u32 + 1);
            let ties = if records[index].status == Status::Unknown {
                [1, count]
            } else {
                [from, to]
            };
            records[index].rank = Some(index as u32 + 1);
            records[index].ties = (ties[0] != ties[1]).then_some(ties);
        }
        first = end;
    }
}

pub(super) fn estimate(record: &Record, name: &str) -> Estimate {
    let scalar = Reading::find(&record.readings, name).and_then(Reading::scalar);
    scalar.map_or(
        Estimate {
            value: None,
            low: 0.0,
            high: 1.0,
        },
        |scalar| scalar.estimate,
    )
}

pub(super) fn value(record: &Record, name: &str) -> f64 {
    estimate(record, name).value.unwrap_or(1.0)
}

fn overlap(a: &Record, b: &Record, name: &str) -> bool {
    let (a, b) = (estimate(a, name), estimate(b, name));
    a.low <= b.high && b.low <= a.high
}
