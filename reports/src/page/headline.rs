//! What a study of patrols found, in a few sentences.

use crate::format::{self, printable};
use crate::readings;
use seta_core::{Record, Status, Study, Subject};

/// The finding, and what backs it.
pub fn of(study: &Study) -> [String; 2] {
    if study.subject == Subject::Preview {
        let advice = "Check the routes and what they cover. Click the map for coordinates.";
        return ["A preview: no intruder has tested this site.", advice].map(str::to_owned);
    }
    let Some(best) = study.records.first().filter(|record| record.rank.is_some()) else {
        return ["No patrol could be ranked.".into(), String::new()];
    };
    let backing = [figures(study, best), rivals(study, best), tally(study)];
    let backing: Vec<String> = backing.into_iter().flatten().collect();
    [finding(study, best), backing.join(" ")]
}

fn finding(study: &Study, best: &Record) -> String {
    let name = quoted(best);
    let count = study.records.len();
    let standing = match best.ties {
        None => format!("is the best of {count} patrols"),
        Some(_) => format!("ties for the best of {count} patrols"),
    };
    match (best.status, count) {
        (Status::Closed, 1) => format!("{name} is closed: no route gets past it unseen."),
        (Status::Closed, _) => format!("{name} {standing}: no route gets past it unseen."),
        (Status::Open, 1) => format!("{name} leaks: an intruder can get past it unseen."),
        (Status::Open, _) => format!("{name} {standing}, but it leaks."),
        _ => format!("{name} is undecided: no intruder was found, but that proves nothing."),
    }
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
    (!clauses.is_empty()).then(|| printable(&format!("Its {clauses}.")))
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
    format!("“{}”", printable(&record.name))
}
