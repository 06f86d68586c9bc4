//! A sweep as tidy tables, for CSV files and data frames.

use crate::sheets::text;
use serde_json::{Value, json};
use seta_core::swept::{Aggregate, Choice, Figures, Swept};
use std::path::Path;

/// Its rows are made as they are read. A number that does not exist, or is infinite, is null.
pub struct Sheet<'a> {
    pub name: &'static str,
    pub header: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Vec<Value>> + Send + 'a>,
}

pub fn sheets(swept: &Swept) -> [Sheet<'_>; 4] {
    [
        aggregates("summary", swept, &swept.summary),
        aggregates("effects", swept, &swept.effects),
        cells(swept),
        curves(swept),
    ]
}

impl<'a> Sheet<'a> {
    /// Each row begins with the settings.
    fn new(
        name: &'static str,
        swept: &'a Swept,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl Iterator<Item = (&'a Choice, Vec<Value>)> + Send + 'a,
    ) -> Self {
        let settings = swept.settings.iter().map(|setting| setting.name.clone());
        let row = |(choice, rest): (&Choice, Vec<Value>)| {
            let values = swept.settings.iter().zip(choice).map(|(setting, value)| {
                let value = value.map(|value| &setting.values[value as usize]);
                match value.filter(|_| setting.numeric) {
                    Some(number) => serde_json::from_str(number).unwrap_or_default(),
                    None => json!(value),
                }
            });
            values.chain(rest).collect()
        };
        Self {
            name,
            header: settings
                .chain(columns.into_iter().map(Into::into))
                .collect(),
            rows: Box::new(rows.map(row)),
        }
    }

    pub(super) fn write(self, path: &Path) -> csv::Result<()> {
        let mut writer = csv::Writer::from_path(path)?;
        writer.write_record(self.header.iter().map(|name| text(name)))?;
        for row in self.rows {
            writer.write_record(row.into_iter().map(|value| match value {
                Value::Null => String::new(),
                Value::String(words) => text(&words),
                number => number.to_string(),
            }))?;
        }
        Ok(writer.flush()?)
    }
}

fn aggregates<'a>(name: &'static str, swept: &'a Swept, all: &'a [Aggregate]) -> Sheet<'a> {
    let row = |own: &'a Aggregate| {
        let Figures { name, unit, .. } = &swept.figures[own.figure as usize];
        let [ends, stratified] = [own.mean.interval, own.mean.stratified]
            .map(|ends| ends.unwrap_or([f64::NAN; 2]).map(Value::from));
        let first = [json!(name), json!(unit), json!(own.mean.value)];
        let counts = [own.cells, own.measured, own.bounded].map(Value::from);
        (
            &own.choice,
            [&first[..], &ends, &counts, &stratified].concat(),
        )
    };
    let columns = "reading unit iqm low high cells measured bounded stratified.low stratified.high"
        .split(' ');
    Sheet::new(name, swept, columns, all.iter().map(row))
}

fn cells(swept: &Swept) -> Sheet<'_> {
    let scalars: Vec<_> = swept.figures.iter().filter(|own| !own.is_curve).collect();
    let mut columns = vec!["status".to_owned()];
    for Figures { name, .. } in &scalars {
        let is_taken = swept.settings.iter().any(|setting| setting.name == *name);
        let ends = [if is_taken { ".value" } else { "" }, ".low", ".high"];
        columns.extend(ends.map(|end| format!("{name}{end}")));
    }
    columns.extend(["steps", "notes", "cell"].map(str::to_owned));
    let rows = (0..).zip(&swept.rows).map(move |(number, row)| {
        let mut values = vec![json!(row.status)];
        for estimate in scalars.iter().map(|figures| figures.of_row(number)) {
            let figures = estimate.map(|own| [json!(own.value), json!(own.low), json!(own.high)]);
            values.extend(figures.unwrap_or_default());
        }
        values.extend([json!(row.steps), json!(row.notes), json!(row.cell)]);
        (&row.choice, values)
    });
    Sheet::new("cells", swept, columns, rows)
}

fn curves(swept: &Swept) -> Sheet<'_> {
    let curves = swept.figures.iter().filter(|own| own.is_curve);
    let points = curves.flat_map(|curve| curve.points.iter().map(move |point| (curve, point)));
    let rows = points.map(|(Figures { name, unit, .. }, point)| {
        let (amount, own) = (point.amount, point.estimate);
        let values = [
            json!(name),
            json!(unit),
            json!(amount),
            json!(own.value),
            json!(own.low),
            json!(own.high),
        ];
        (&swept.rows[point.row as usize].choice, values.into())
    });
    Sheet::new(
        "curves",
        swept,
        "curve unit amount success low high".split(' '),
        rows,
    )
}
