//! What a study found, in a few sentences.

use crate::{format, readings};
use seta_core::{Record, Status, Study, Subject};

/// The finding, and what backs it.
pub fn of(study: &Study) -> [String; 2] {
    let Subject {
        noun,
        plural,
        first,
        ..
    } = &study.subject;
    let count = study.records.len();
    let records = format!("{count} {}", if count == 1 { noun } else { plural });
    if !study.subject.is_ranked() {
        return study
            .subject
            .lead
            .clone()
            .map(|words| words.replace("{records}", &records));
    }
    let Some(best) = study.records.first().filter(|record| record.rank.is_some()) else {
        return [format!("No {noun} could be ranked."), String::new()];
    };
    let Some([alone, among]) = study.subject.verdicts.get(best.status.name()) else {
        let ranked = study
            .records
            .iter()
            .filter_map(|record| record.rank)
            .count();
        let key = "Bars are 95% intervals; = marks a tie, where they overlap.";
        return [
            format!("{ranked} of {records} ranked, {first} first."),
            key.to_owned(),
        ];
    };
    let verb = if best.ties.is_some() {
        "ties for"
    } else {
        "is"
    };
    let finding = if count == 1 { alone } else { among };
    let finding = finding.replace("{standing}", &format!("{verb} the {first} of {records}"));
    let backing = [figures(study, best), rivals(study, best), tally(study)];
    let backing: Vec<String> = backing.into_iter().flatten().collect();
    [format!("{} {finding}", quoted(best)), backing.join(" ")]
}

/// The scalar that ranks, and the next, which breaks ties.
fn figures(study: &Study, best: &Record) -> Option<String> {
    let scalars = readings::scalars(study).into_iter().take(2);
    let clauses = scalars.filter_map(|(reading, _)| {
        let estimate = format::estimate(readings::scalar(best, &reading.name)?);
        Some(format!(
            "{} is {estimate}",
            format::title(reading).to_lowercase()
        ))
    });
    let clauses = clauses.collect::<Vec<_>>().join(", and its ");
    (!clauses.is_empty()).then(|| format!("Its {clauses}."))
}

fn rivals(study: &Study, best: &Record) -> Option<String> {
    let [_, last] = best.ties?;
    let tied = |record: &&Record| record.rank.is_some_and(|rank| rank <= last);
    let names: Vec<String> = study.records[1..].iter().filter(tied).map(quoted).collect();
    (!names.is_empty()).then(|| format!("It is too close to tell from {}.", names.join(", ")))
}

fn tally(study: &Study) -> Option<String> {
    let part = |status: Status| {
        let records = study.records.iter();
        let count = records.filter(|record| record.status == status).count();
        (count > 0).then(|| format!("{count} {}", status.name()))
    };
    let parts: Vec<String> = Status::ALL.into_iter().filter_map(part).collect();
    (study.records.len() > 1).then(|| format!("Verdicts: {}.", parts.join(", ")))
}

fn quoted(record: &Record) -> String {
    format!("“{}”", record.name)
}
