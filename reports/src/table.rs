//! The ranking as short cells, for a terminal.

use crate::{format, readings};
use seta_core::{Reading, Record, Study};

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

/// Rank, name, verdict, the scalar that ranks with its interval, the other scalars that fit, and the
/// worst place. Records without ranks stand side by side if their scalars do not all fit.
pub fn table(study: &Study) -> Table {
    let subject = &study.subject;
    let column = |heading: &str, cell: &dyn Fn(&Record) -> String| {
        let cells = study.records.iter().map(cell);
        printable(
            &[heading.to_owned()]
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>(),
        )
    };
    let name = |record: &Record| format::shortened(&record.name, subject.width / 4);
    let status = |record: &Record| subject.status(record.status).to_owned();
    let mut columns = Vec::from_iter(subject.is_ranked().then(|| column("#", &format::rank)));
    columns.push(column(&format::capitalised(&subject.noun), &name));
    columns.extend(format::status_heading(study).map(|heading| column(&heading, &status)));
    let places =
        readings::has_places(study).then(|| column(format::WORST_PLACE, &format::worst_place));

    let scalars = readings::scalars(study);
    let mut taken: usize = columns
        .iter()
        .chain(&places)
        .map(|cells| width(cells))
        .sum();
    for (reading, _) in &scalars {
        let ranks = readings::ranks(study, reading);
        let cell = |record: &Record| match (readings::scalar(record, &reading.name), ranks) {
            (Some(scalar), true) if record.rank.is_some() => format::estimate(scalar),
            (_, true) => status(record),
            (scalar, false) => scalar.map(format::value).unwrap_or_default(),
        };
        let alike = scalars
            .iter()
            .filter(|(other, _)| other.label == reading.label);
        let cells = match ranks || alike.count() > 1 {
            true => column(&format::title(reading), &cell),
            false => column(&reading.label, &cell),
        };
        if ranks || taken + width(&cells) <= subject.width {
            taken += width(&cells);
            columns.push(cells);
        } else if !subject.is_ranked() {
            return side_by_side(study);
        }
    }
    columns.extend(places);
    let row = |index: usize| columns.iter().map(|cells| cells[index].clone()).collect();
    Table {
        header: row(0),
        rows: (1..=study.records.len()).map(row).collect(),
    }
}

/// A row for each scalar, and a column for each of the first records.
fn side_by_side(study: &Study) -> Table {
    const MOST: usize = 5;
    let row = |first: &str, cell: &dyn Fn(&Record) -> String| {
        let cells = study.records.iter().take(MOST).map(cell);
        printable(
            &[first.to_owned()]
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>(),
        )
    };
    let of_scalar = |(Reading { name, .. }, _): (&Reading, _)| {
        row(name, &|record| {
            readings::scalar(record, name)
                .map(format::estimate)
                .unwrap_or_default()
        })
    };
    Table {
        header: row("Reading", &|record| format::shortened(&record.name, 24)),
        rows: readings::scalars(study)
            .into_iter()
            .map(of_scalar)
            .collect(),
    }
}

/// Of a column, with a space on either side.
fn width(cells: &[String]) -> usize {
    let letters = cells.iter().map(|cell| cell.chars().count());
    letters.max().unwrap_or(0) + 2
}

fn printable(cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| format::printable(cell)).collect()
}
