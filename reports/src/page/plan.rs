//! What lies on the plan of a site, packed for the page.

use super::packing::{pack, pack_scaled};
use super::scene::{STEPS_PER_CELL, STEPS_PER_SECOND};
use crate::colours::{self, StressScale, css};
use crate::format::{self, printable};
use crate::readings;
use crate::site::{Route, Site};
use serde_json::{Map, Value as Json, json};
use seta_core::{Field, Reading, Record, Role, Study, Track};

pub const STEPS_PER_DEGREE: f32 = 4.0;
/// Of the unit that a field is shown in.
pub const STEPS_PER_UNIT: f32 = 10.0;
/// Packed in place of a field's NaN and infinity. Its other values are not negative.
const NOWHERE: i32 = -1;
const NEVER: i32 = -2;

/// What the colours of the map mean.
pub fn key() -> Json {
    let role = |role: Role| (role.name().to_owned(), json!(css(colours::role(role))));
    json!({
        "ground": css(colours::GROUND),
        "roles": Map::from_iter(Role::ALL.map(role)),
        "stress": colours::STRESS.map(css),
    })
}

pub fn of(study: &Study, record: &Record) -> Json {
    let site = Site::of(record);
    let scale = StressScale::of(site.population);
    let intruder = |one: &Track| {
        let mut line = line(one);
        line["colour"] = css(scale.colour(one)).into();
        line
    };
    let fields = record.readings.iter();
    let fields = fields.filter_map(|reading| Some(field(study, reading, reading.field()?)));
    // A route that is also one of a list is given once, as that.
    let (mut routes, mut others): (Vec<_>, Vec<_>) =
        site.routes.iter().partition(|route| route.list().is_some());
    let course = |route: &Route| line(route.intruder);
    others.retain(|other| routes.iter().all(|weak| course(weak) != course(other)));
    routes.extend(others);
    json!({
        "frame": {
            "metres": site.frame.metres,
            "site": site.frame.site,
            "earth": site.frame.earth,
        },
        "toCells": site.frame.site.inverse(),
        "decimals": site.frame.decimals(),
        "scenery": site.scenery().map(track).collect::<Json>(),
        "population": site.population.iter().map(intruder).collect::<Json>(),
        "stressEnds": scale.ends.map(|ends| ends.map(|end| format::quantity(end, "m"))),
        "crowd": Reading::find(&record.readings, Reading::POPULATION).map(heading),
        "routes": routes.into_iter().map(|one| route(study, one)).collect::<Json>(),
        "fields": fields.collect::<Json>(),
    })
}

fn heading(reading: &Reading) -> Json {
    json!({ "label": printable(&reading.label), "meaning": printable(&reading.meaning) })
}

fn route(study: &Study, route: &Route) -> Json {
    let figure = |[name, unit]: &[String; 2]| {
        let value = *route.intruder.figures.get(name)?;
        match unit.is_empty() {
            true => (value != 0.0).then(|| printable(name)),
            false => Some(printable(&format!(
                "{name} {}",
                format::quantity(value, unit)
            ))),
        }
    };
    let mut packed = heading(route.reading);
    packed["figures"] = study.subject.figures.iter().filter_map(figure).collect();
    packed["intruder"] = track(route.intruder);
    packed["watchers"] = route.watchers.iter().map(track).collect();
    packed
}

fn line(track: &Track) -> Json {
    let cells = |column: &[f32]| pack_scaled(column.iter().copied(), STEPS_PER_CELL);
    json!({ "x": cells(&track.x), "y": cells(&track.y) })
}

fn track(track: &Track) -> Json {
    let mut packed = line(track);
    packed["name"] = printable(&track.name).into();
    packed["role"] = track.role.name().into();
    packed["words"] = printable(&track.words).into();
    packed["time"] = pack_scaled(track.time.iter().copied(), STEPS_PER_SECOND).into();
    packed["facing"] = pack_scaled(track.facing.iter().copied(), STEPS_PER_DEGREE).into();
    for name in ["range", "fov", "period"] {
        packed[name] = json!(track.figures.get(name));
    }
    packed
}

fn field(study: &Study, reading: &Reading, field: &Field) -> Json {
    let (factor, unit) = format::shown_unit(&field.unit);
    let step = |&value: &f32| match value {
        _ if value.is_nan() => NOWHERE,
        _ if value.is_infinite() => NEVER,
        _ => (value.max(0.0) * factor as f32 * STEPS_PER_UNIT).round() as i32,
    };
    // One scale for all patrols, so that their maps compare.
    let records = study.records.iter();
    let alike = records.filter_map(|other| Reading::find(&other.readings, &reading.name)?.field());
    let values = alike.flat_map(|field| &field.values);
    let extent = readings::positive_maximum(values.map(|&value| value.into()));
    let mut packed = heading(reading);
    packed["width"] = field.width.into();
    packed["stride"] = field.stride.into();
    packed["unit"] = printable(unit).into();
    packed["extent"] = (extent * factor).into();
    packed["values"] = pack(field.values.iter().map(step)).into();
    packed
}
