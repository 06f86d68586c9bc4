//! The CSV files. Numbers have full precision; one that does not exist is an empty cell.

use crate::{Drawn, format, readings};
use seta_core::{Estimate, Reading, Record, Spot, Study};

type Row = Vec<String>;

/// A row for each level.
pub fn ranking(study: &Study) -> Drawn {
    let scalars = readings::distinct(study, Reading::scalar);
    let mut header = texts("rank,name,path,status,tie_first,tie_last");
    for (Reading { name, .. }, _) in &scalars {
        header.extend(["", ".low", ".high"].map(|end| text(&format!("{name}{end}"))));
    }
    header.extend(texts("hotspot.x,hotspot.y,hotspot.share,hotspot.cause"));
    header.extend(texts("furthest.x,furthest.y,sha256"));

    let rows = study.records.iter().map(|record| {
        let mut row = identity(record);
        row.push(record.status.name().into());
        row.extend(pair(record.ties));
        for (reading, _) in &scalars {
            let scalar = readings::scalar(record, &reading.name);
            let cells = scalar.map(|scalar| estimate(&scalar.estimate));
            row.extend(cells.unwrap_or_default());
        }
        let worst = readings::hotspots(record).first();
        row.extend(worst.map(spot).unwrap_or_default());
        row.extend(pair(record.furthest));
        row.push(text(&record.sha256));
        row
    });
    sheet(header, rows)
}

/// A row for each point of each curve.
pub fn curves(study: &Study) -> Drawn {
    let mut rows = Vec::new();
    for record in &study.records {
        for reading in &record.readings {
            let Some(curve) = readings::curve(reading) else {
                continue;
            };
            for (amount, success) in &curve.points {
                let mut row = identity(record);
                row.extend([text(&reading.name), text(&curve.unit), number(*amount)]);
                row.extend(estimate(success));
                rows.push(row);
            }
        }
    }
    let header = texts("rank,name,path,curve,unit,amount,success,low,high");
    sheet(header, rows)
}

/// A row for each hotspot.
pub fn hotspots(study: &Study) -> Drawn {
    let mut rows = Vec::new();
    for record in &study.records {
        for (number, hotspot) in (1_u32..).zip(readings::hotspots(record)) {
            let mut row = identity(record);
            row.push(number.to_string());
            row.extend(spot(hotspot));
            rows.push(row);
        }
    }
    sheet(texts("rank,name,path,hotspot,x,y,share,cause"), rows)
}

fn sheet(header: Row, rows: impl IntoIterator<Item = Row>) -> Drawn {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    for row in rows {
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn identity(record: &Record) -> Row {
    let rank = record.rank.map(|rank| rank.to_string()).unwrap_or_default();
    vec![rank, text(&record.name), text(&record.path)]
}

fn estimate(estimate: &Estimate) -> [String; 3] {
    let value = estimate.value.map(number).unwrap_or_default();
    [value, number(estimate.low), number(estimate.high)]
}

fn spot(spot: &Spot) -> [String; 4] {
    let [x, y] = pair(Some([spot.x, spot.y]));
    [x, y, number(spot.share), text(&spot.cause)]
}

fn pair(pair: Option<[u32; 2]>) -> [String; 2] {
    let cells = pair.map(|pair| pair.map(|number| number.to_string()));
    cells.unwrap_or_default()
}

fn number(number: f64) -> String {
    if number.is_finite() {
        number.to_string()
    } else {
        String::new()
    }
}

fn texts(header: &str) -> Row {
    header.split(',').map(str::to_owned).collect()
}

/// An apostrophe in front keeps a spreadsheet from running the text as a formula.
fn text(text: &str) -> String {
    let text = format::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}
