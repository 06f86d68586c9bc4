//! The CSV files. Numbers have full precision; one that does not exist is an empty cell.

use crate::site::{self, Site};
use crate::{Drawn, format, readings};
use seta_core::{Estimate, Reading, Record, Spot, Study};
use std::collections::BTreeSet;

type Row = Vec<String>;

/// A row for each record.
pub fn ranking(study: &Study) -> Drawn {
    let scalars = readings::distinct(study, Reading::scalar);
    let (has_places, status) = (readings::has_places(study), study.subject.status_key());
    let mut header = texts(&format!("rank,name,path,{status},tie_first,tie_last"));
    for (Reading { name, .. }, _) in &scalars {
        header.extend(["", ".low", ".high"].map(|end| text(&format!("{name}{end}"))));
    }
    if has_places {
        header.extend(texts("hotspot.x,hotspot.y,hotspot.share,hotspot.cause"));
        header.extend(texts("furthest.x,furthest.y"));
    }
    header.push("sha256".into());

    let rows = study.records.iter().map(|record| {
        let mut row = identity(record);
        row.push(record.status.name().into());
        row.extend(pair(record.ties));
        for (reading, _) in &scalars {
            let scalar = readings::scalar(record, &reading.name);
            let cells = scalar.map(|scalar| estimate(&readings::known(scalar)));
            row.extend(cells.unwrap_or_default());
        }
        if has_places {
            let worst = readings::hotspots(record).first();
            row.extend(worst.map(spot).unwrap_or_default());
            row.extend(pair(record.furthest));
        }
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

/// A row for each intruder of each patrol. Places are in the site's coordinates.
pub fn intruders(study: &Study) -> Drawn {
    let sites: Vec<Site> = study.records.iter().map(Site::of).collect();
    let all = sites.iter().flat_map(|site| site.population);
    let figures = BTreeSet::from_iter(all.flat_map(|intruder| intruder.figures.keys()));
    let mut header = texts("rank,name,path,intruder");
    header.extend(texts(
        "start.time,start.x,start.y,end.time,end.x,end.y,length",
    ));
    header.extend(figures.iter().map(|name| text(name)));

    let mut rows = Vec::new();
    for (record, site) in study.records.iter().zip(&sites) {
        for intruder in site.population {
            let mut row = identity(record);
            row.push(text(&intruder.name));
            let points: Vec<_> = site::points(intruder).collect();
            let start = (intruder.time.first(), points.first());
            for (time, point) in [start, (intruder.time.last(), points.last())] {
                let time = time.map(|&time| number(site::widened(time)));
                let place = point.map(|&point| site.frame.site.apply(point).map(number));
                row.push(time.unwrap_or_default());
                row.extend(place.unwrap_or_default());
            }
            let step = |pair: &[[f64; 2]]| (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1]);
            let cells = points
                .windows(2)
                .map(step)
                .fold(0.0, |sum, step| sum + step);
            row.push(number(cells * site.frame.metres));
            let own = figures.iter().map(|&name| intruder.figures.get(name));
            row.extend(own.map(|value| value.copied().map(number).unwrap_or_default()));
            rows.push(row);
        }
    }
    sheet(header, rows)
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
pub fn text(text: &str) -> String {
    let text = format::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}
