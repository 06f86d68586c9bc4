//! What all that draws or compares a record takes for granted. It is checked both when a record is
//! written and when it is read.

use super::table::Fault;
use seta_core::{Picture, Record, Trace, Value};

pub fn check(record: &Record) -> Result<(), Fault> {
    let name = &record.name;
    if record
        .picture
        .as_ref()
        .is_some_and(|picture| !is_whole(picture))
    {
        return Err(format!("the picture of {name:?} does not fit its size or its looks").into());
    }
    match record
        .readings
        .iter()
        .find(|reading| !is_even(&reading.value))
    {
        Some(reading) => Err(format!(
            "the columns of `{}` in {name:?} differ in length",
            reading.name
        )
        .into()),
        None => Ok(()),
    }
}

fn is_whole(picture: &Picture) -> bool {
    let Picture {
        width,
        height,
        cells,
        looks,
        ..
    } = picture;
    fills([*width, *height], cells.len())
        && cells.iter().all(|&look| usize::from(look) < looks.len())
}

fn fills([width, height]: [u32; 2], count: usize) -> bool {
    u64::from(width) * u64::from(height) == count as u64 && (width == 0) == (height == 0)
}

fn is_even(value: &Value) -> bool {
    match value {
        Value::Field(field) => fills([field.width, field.height], field.values.len()),
        Value::Tracks(tracks) => tracks.iter().all(|track| track.x.len() == track.y.len()),
        Value::Replay(Trace {
            time,
            x,
            y,
            actions,
            signals,
            actors,
            ..
        }) => {
            let mut columns = [x, y]
                .into_iter()
                .chain(actions.values())
                .chain(signals.values());
            let of_actors = [actors.look.len(), actors.x.len(), actors.y.len()];
            columns.all(|column| column.len() == time.len()) && of_actors == [actors.row.len(); 3]
        }
        Value::Scalar(_) | Value::Curve(_) | Value::Timeline(_) | Value::HeatMap(_) => true,
    }
}
