//! What each experiment tells the reports of its records. Each declares it in its own folder.

use seta_core::{Status, Subject};

pub fn levels() -> Subject {
    declared(include_str!("rank/report.toml"))
}

pub fn patrols() -> Subject {
    declared(include_str!("patrol/report.toml"))
}

/// Patrols that are only drawn.
pub fn preview() -> Subject {
    let lead = [
        "A preview: no intruder has tested this site.",
        "Check the routes and what they cover. Click the map for coordinates.",
    ];
    Subject {
        first: String::new(),
        lead: lead.map(str::to_owned),
        statuses: [(Status::Unknown.name().to_owned(), String::new())].into(),
        ..patrols()
    }
}

/// Worlds of the user's own.
pub fn environments() -> Subject {
    declared(include_str!("robustness/report.toml"))
}

/// Recorded traces, dungeons and stories.
pub fn scenarios() -> Subject {
    declared(include_str!("experience/report.toml"))
}

/// By its plural.
pub(crate) fn named(name: &str) -> Option<Subject> {
    let all = [levels(), patrols(), environments(), scenarios()];
    all.into_iter().find(|subject| subject.plural == name)
}

fn declared(text: &str) -> Subject {
    toml::from_str(text).expect("the tests read each declaration")
}
