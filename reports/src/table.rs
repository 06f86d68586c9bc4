//! The ranking as short cells, for a terminal.

use crate::{format, readings};
use seta_core::{Reading, Record, Study, Subject};

/// Every row is as long as the header, and no cell holds a control character.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            header: header.iter().map(|&cell| cell.to_owned()).collect(),
            rows: rows.into_iter().map(|row| printable(&row)).collect(),
        }
    }
}

pub fn table(study: &Study) -> Table {
    match study.subject {
        Subject::Levels | Subject::Environments => levels(study),
        Subject::Scenarios => scenarios(study),
        Subject::Patrols | Subject::Preview => patrols(study),
    }
}

/// A row for each scalar, and a column for each of the first scenarios.
fn scenarios(study: &Study) -> Table {
    const MOST: usize = 5;
    let records = || study.records.iter().take(MOST);
    let names: Vec<_> = records()
        .map(|record| format::shortened(&record.name, 24))
        .collect();
    let header: Vec<_> = ["Reading"]
        .into_iter()
        .chain(names.iter().map(String::as_str))
        .collect();
    let row = |(reading, _): (&Reading, _)| {
        let cell = |record| {
            readings::scalar(record, &reading.name)
                .map(format::estimate)
                .unwrap_or_default()
        };
        [reading.name.clone()]
            .into_iter()
            .chain(records().map(cell))
            .collect()
    };
    Table::new(&header, readings::scalars(study).into_iter().map(row))
}

/// Rank, name, the scalar that ranks with its interval, the other scalars, and the worst hotspot.
fn levels(study: &Study) -> Table {
    let scalars = readings::scalars(study).into_iter();
    let (ranking, mut others): (Vec<_>, Vec<_>) = scalars
        .map(|(reading, _)| reading)
        .partition(|reading| reading.name == study.ranked_by);

    // A level's row must fit a terminal.
    others.truncate(10);
    let heading = |reading: &&Reading| match study.subject {
        Subject::Levels => reading.label.clone(),
        _ => format::title(reading),
    };
    let lead = ranking.first().map_or("Status".to_owned(), heading);
    let has_places = study.subject == Subject::Levels;
    let noun = if has_places { "Level" } else { "Environment" };
    let mut header = vec!["#".to_owned(), noun.to_owned(), lead];
    header.extend(others.iter().map(heading));
    header.extend(has_places.then(|| "Worst spot".into()));

    let row = |record: &Record| {
        let lead = lead_cell(study, record);
        let mut cells = vec![format::rank(record), record.name.clone(), lead];
        for reading in &others {
            let scalar = readings::scalar(record, &reading.name);
            cells.push(scalar.map(format::value).unwrap_or_default());
        }
        cells.extend(has_places.then(|| format::worst_place(record)));
        printable(&cells)
    };
    Table {
        header: printable(&header),
        rows: study.records.iter().map(row).collect(),
    }
}

/// Rank, name, verdict, the scalar that ranks with its interval, and the other scalars that fit.
fn patrols(study: &Study) -> Table {
    const WIDTH: usize = 100;
    const LONGEST_NAME: usize = 24;
    let column = |heading: &str, cell: &dyn Fn(&Record) -> String| {
        let mut cells = vec![heading.to_owned()];
        cells.extend(study.records.iter().map(cell));
        printable(&cells)
    };
    let name = |record: &Record| format::shortened(&record.name, LONGEST_NAME);
    let verdict = |record: &Record| format::status(study.subject, record.status).to_owned();
    let mut columns = vec![column("Patrol", &name)];
    if study.subject == Subject::Patrols {
        columns.insert(0, column("#", &format::rank));
        columns.push(column("Verdict", &verdict));
    }
    for (reading, _) in readings::scalars(study) {
        let cell = |record: &Record| match readings::scalar(record, &reading.name) {
            None => String::new(),
            Some(_) if reading.name == study.ranked_by => lead_cell(study, record),
            Some(scalar) => format::value(scalar),
        };
        columns.push(column(&format::title(reading), &cell));
        if columns.iter().map(|cells| width(cells)).sum::<usize>() > WIDTH {
            columns.pop();
        }
    }
    let row = |index: usize| columns.iter().map(|cells| cells[index].clone()).collect();
    Table {
        header: row(0),
        rows: (1..=study.records.len()).map(row).collect(),
    }
}

/// Of a column, with a space on either side.
fn width(cells: &[String]) -> usize {
    let letters = cells.iter().map(|cell| cell.chars().count());
    letters.max().unwrap_or(0) + 2
}

fn lead_cell(study: &Study, record: &Record) -> String {
    match record.rank.and(readings::scalar(record, &study.ranked_by)) {
        Some(scalar) => format::estimate(scalar),
        None => format::status(study.subject, record.status).to_owned(),
    }
}

fn printable(cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| format::printable(cell)).collect()
}
