//! The ranking as short cells, for a terminal.

use crate::{format, readings};
use seta_core::{Record, Study};

/// Every row is as long as the header, and no cell holds a control character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Rank, name, the scalar that ranks with its interval, the other scalars, and the worst hotspot.
pub fn table(study: &Study) -> Table {
    let scalars = readings::scalars(study).into_iter();
    let (ranking, others): (Vec<_>, Vec<_>) = scalars
        .map(|(reading, _)| reading)
        .partition(|reading| reading.name == study.ranked_by);

    let lead = ranking.first().map_or("Status", |reading| &reading.label);
    let mut header = vec!["#".to_owned(), "Level".to_owned(), lead.to_owned()];
    header.extend(others.iter().map(|reading| reading.label.clone()));
    header.push("Worst spot".into());

    let row = |record: &Record| {
        let lead = lead_cell(record, &study.ranked_by);
        let mut cells = vec![format::rank(record), record.name.clone(), lead];
        for reading in &others {
            let scalar = readings::scalar(record, &reading.name);
            cells.push(scalar.map(format::value).unwrap_or_default());
        }
        cells.push(format::worst_place(record));
        printable(&cells)
    };
    Table {
        header: printable(&header),
        rows: study.records.iter().map(row).collect(),
    }
}

fn lead_cell(record: &Record, ranked_by: &str) -> String {
    let Some(scalar) = record.rank.and(readings::scalar(record, ranked_by)) else {
        return format::status(record.status).to_owned();
    };
    match format::interval(scalar) {
        Some(interval) => format!("{} ({interval})", format::value(scalar)),
        None => format::value(scalar),
    }
}

fn printable(cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| format::printable(cell)).collect()
}
