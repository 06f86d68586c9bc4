//! The columns of replays.

use super::table::{Attributes, Fault, Joiner, Reader, Writer, link_name};
use hdf5_pure::H5Element;
use seta_core::{Event, Trace, Value};
use std::collections::BTreeMap;
use std::iter::zip;

/// The attributes that list a trace's own columns, as JSON.
pub fn heading(trace: &Trace) -> Result<[(&'static str, String); 2], Fault> {
    let names =
        |columns: &BTreeMap<String, _>| serde_json::to_string(&Vec::from_iter(columns.keys()));
    Ok([
        ("actions", names(&trace.actions)?),
        ("signals", names(&trace.signals)?),
    ])
}

/// Every trace has the actions and signals of `first`.
pub fn write(table: &mut Writer<Trace>, first: &Trace) {
    let rows = |table: &mut Joiner<Trace>| {
        table.numbers("time", |trace| &trace.time);
        table.numbers("x", |trace| &trace.x);
        table.numbers("y", |trace| &trace.y);
        for name in first.actions.keys() {
            table.numbers(&action_column(name), |trace| &trace.actions[name]);
        }
        for name in first.signals.keys() {
            table.numbers(&signal_column(name), |trace| &trace.signals[name]);
        }
    };
    let actors = |table: &mut Joiner<Trace>| {
        table.numbers("row", |trace| &trace.actors.row);
        table.numbers("look", |trace| &trace.actors.look);
        table.numbers("x", |trace| &trace.actors.x);
        table.numbers("y", |trace| &trace.actors.y);
    };
    let events = |table: &mut Writer<Event>| {
        table.numbers("row", |event| event.row);
        table.texts("name", |event| &event.name);
    };
    table.joined("rows", |trace| trace.time.len(), rows);
    table.joined("actors", |trace| trace.actors.row.len(), actors);
    table.lists("events", |trace| &trace.events, events);
}

pub fn read(table: &Reader, heading: &Attributes) -> Result<Vec<Value>, Fault> {
    let events = table.lists("events", |table| {
        let events = zip(table.numbers("row")?, table.texts("name")?);
        Ok(events.map(|(row, name)| Event { row, name }).collect())
    })?;
    let traces = events.into_iter().map(|events| Trace {
        events,
        ..Trace::default()
    });
    let mut traces = Traces {
        table,
        traces: traces.collect(),
    };
    traces.fill("rows", "time", |trace| &mut trace.time)?;
    traces.fill("rows", "x", |trace| &mut trace.x)?;
    traces.fill("rows", "y", |trace| &mut trace.y)?;
    for name in serde_json::from_str::<Vec<String>>(&heading.text("actions")?)? {
        traces.fill("rows", &action_column(&name), |trace| {
            trace.actions.entry(name.clone()).or_default()
        })?;
    }
    for name in serde_json::from_str::<Vec<String>>(&heading.text("signals")?)? {
        traces.fill("rows", &signal_column(&name), |trace| {
            trace.signals.entry(name.clone()).or_default()
        })?;
    }
    traces.fill("actors", "row", |trace| &mut trace.actors.row)?;
    traces.fill("actors", "look", |trace| &mut trace.actors.look)?;
    traces.fill("actors", "x", |trace| &mut trace.actors.x)?;
    traces.fill("actors", "y", |trace| &mut trace.actors.y)?;
    Ok(traces.traces.into_iter().map(Value::Replay).collect())
}

/// The traces of a table, while they are read column by column.
struct Traces<'a> {
    table: &'a Reader,
    traces: Vec<Trace>,
}

impl Traces<'_> {
    fn fill<T: H5Element>(
        &mut self,
        list: &str,
        column: &str,
        field: impl Fn(&mut Trace) -> &mut Vec<T>,
    ) -> Result<(), Fault> {
        let parts = self.table.lists(list, |table| table.numbers(column))?;
        for (trace, part) in zip(&mut self.traces, parts) {
            *field(trace) = part;
        }
        Ok(())
    }
}

fn action_column(name: &str) -> String {
    link_name(&format!("action.{name}"))
}

fn signal_column(name: &str) -> String {
    link_name(&format!("signal.{name}"))
}
