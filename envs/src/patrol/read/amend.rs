//! Writing a site file again, with one more patrol.

use super::SiteFile;
use super::chart::undo;
use super::cover::rounded;
use super::files::resolve;
use super::value::tidied;
use crate::patrol::{Camera, Guard, Patrol, Point};
use std::path::{Component, Path, PathBuf};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

impl SiteFile {
    /// The site file with its comments, and then the name, guards and cameras of `patrol` and the
    /// sensors of patrol number `base` as one more patrol. Its paths work from `folder`. A name
    /// that is taken gets a number.
    pub fn amended(&self, base: usize, patrol: &Patrol, folder: &Path) -> String {
        let mut document: DocumentMut = self.text.parse().expect("it has been parsed before");
        let folder = absolute(folder);
        // The new patrol must come last, so it goes under the spelling that starts last.
        let keys = document.iter().map(|(key, _)| key);
        let key = match keys.filter(|key| key.starts_with("patrol")).last() {
            Some("patrols") => "patrols",
            _ => "patrol",
        };

        self.relink(document.get_mut("map"), &folder);
        let mut sensors = ArrayOfTables::new();
        let old = tables(document.as_table_mut(), "patrol");
        let is_first = old.is_empty();
        for (index, old) in old.into_iter().enumerate() {
            for guard in tables(old, "guard") {
                match guard.get_mut("route") {
                    Some(route) if route.is_table_like() => {
                        let file = route.as_table_like_mut().and_then(|r| r.get_mut("file"));
                        self.relink(file, &folder);
                    }
                    route => self.relink(route, &folder),
                }
            }
            if index == base {
                sensors.extend(tables(old, "sensor").into_iter().map(|old| copied(old)));
            }
        }
        make_appendable(&mut document, key);

        let mut new = Table::new();
        new["name"] = self.free_name(&patrol.name).into();
        let guards = patrol.guards.iter().map(|guard| self.guard(guard));
        new["guard"] = Item::ArrayOfTables(guards.collect());
        let cameras = patrol.cameras.iter().map(|camera| self.camera(camera));
        new["camera"] = Item::ArrayOfTables(cameras.collect());
        new["sensor"] = Item::ArrayOfTables(sensors);
        // A file with no patrol has an empty one, which stays.
        let added = is_first.then(Table::new).into_iter().chain([new]);
        let mut ending = DocumentMut::new();
        ending[key] = Item::ArrayOfTables(added.collect());
        format!("{}\n\n{ending}", document.to_string().trim_end())
    }

    fn relink(&self, item: Option<&mut Item>, folder: &Path) {
        let Some(value) = item.and_then(Item::as_value_mut) else {
            return;
        };
        let Some(written) = value.as_str().filter(|path| Path::new(path).is_relative()) else {
            return;
        };
        // Only the folder is resolved: a link's own name says what kind of file it is.
        let file = resolve(&self.folder, written);
        let file =
            absolute(file.parent().unwrap_or(&file)).join(file.file_name().unwrap_or_default());
        let path = pathdiff::diff_paths(&file, folder).unwrap_or(file);
        let comments = value.decor().clone();
        *value = path.to_string_lossy().replace('\\', "/").into();
        *value.decor_mut() = comments;
    }

    fn free_name(&self, wanted: &str) -> String {
        let wanted = tidied(wanted).unwrap_or("patrol".to_owned());
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        let is_free = |name: &String| self.site.patrols.iter().all(|old| old.name != *name);
        names.find(is_free).unwrap_or_default()
    }

    fn guard(&self, guard: &Guard) -> Table {
        let speed = guard.stops.first().map_or(1.0, |stop| stop.speed);
        let mut route = Array::new();
        for stop in &guard.stops {
            let mut fields = InlineTable::new();
            fields.insert("at", self.point(stop.at));
            if stop.pause != 0.0 {
                fields.insert("pause", number(stop.pause));
            }
            if stop.speed != speed {
                fields.insert("speed", number(stop.speed));
            }
            let waypoint = match fields.len() {
                1 => self.point(stop.at),
                _ => fields.into(),
            };
            route.push_formatted(waypoint.decorated("\n    ", ""));
        }
        route.set_trailing_comma(true);
        route.set_trailing("\n");

        let mut table = Table::new();
        table["name"] = guard.name.as_str().into();
        table["route"] = route.into();
        for (key, value) in [("speed", speed), ("range", guard.range), ("fov", guard.fov)] {
            table[key] = number(value).into();
        }
        if guard.stops.len() == 1 || guard.facing != 0.0 {
            table["facing"] = number(guard.facing.rem_euclid(360.0)).into();
        }
        let unless_zero = [
            ("offset", guard.offset),
            ("random_pause", guard.random.pause),
            ("random_reverse", guard.random.reverse),
        ];
        for (key, value) in unless_zero.into_iter().filter(|field| field.1 != 0.0) {
            table[key] = number(value).into();
        }
        if guard.random.start {
            table["random_start"] = true.into();
        }
        table
    }

    fn camera(&self, camera: &Camera) -> Table {
        let mut table = Table::new();
        table["name"] = camera.name.as_str().into();
        table["at"] = self.point(camera.at).into();
        let fields = [
            ("range", camera.range, true),
            ("fov", camera.fov, true),
            ("facing", camera.facing.rem_euclid(360.0), true),
            ("sweep", camera.sweep, camera.period != 0.0),
            ("period", camera.period, camera.period != 0.0),
            ("offset", camera.offset, camera.offset != 0.0),
            ("detection", camera.detection, camera.detection != 1.0),
        ];
        for (key, value, _) in fields.into_iter().filter(|field| field.2) {
            table[key] = number(value).into();
        }
        table
    }

    /// With the fewest decimals that read back as the same place.
    fn point(&self, at: Point) -> Value {
        let site = self.site.frame.site;
        let at = rounded(at.map(|part| part.min(part.floor() + 0.999)));
        let exact = site.apply(at);
        let shorter = (0..12).map(|decimals| exact.map(|part| to_decimals(part, decimals)));
        let reads_back = |written: &Point| {
            let read = undo(site, *written);
            (0..2).all(|axis| (read[axis] - at[axis]).abs() < 0.000_49)
        };
        let written = shorter.into_iter().find(reads_back).unwrap_or(exact);
        Value::Array(written.into_iter().collect())
    }
}

/// With links followed as far as the path exists, so that `..` leads where it seems to.
pub fn absolute(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(&path).unwrap_or(path).components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        if resolved.is_symlink() {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}

/// The tables under a key or its plural, in whichever of TOML's ways they are written.
fn tables<'a>(owner: &'a mut dyn TableLike, key: &str) -> Vec<&'a mut dyn TableLike> {
    let mut tables: Vec<&mut dyn TableLike> = Vec::new();
    for (name, item) in owner.iter_mut() {
        if name.get().trim_end_matches('s') != key {
            continue;
        }
        match item {
            Item::ArrayOfTables(list) => tables.extend(list.iter_mut().map(|table| table as _)),
            Item::Value(Value::Array(list)) => {
                let inline = list.iter_mut().filter_map(Value::as_inline_table_mut);
                tables.extend(inline.map(|table| table as _));
            }
            _ => tables.extend(item.as_table_like_mut()),
        }
    }
    tables
}

/// A `[[patrol]]` can follow only others of that form.
fn make_appendable(document: &mut DocumentMut, key: &str) {
    if document.get(key).is_none_or(Item::is_array_of_tables) {
        return;
    }
    let old = document.remove(key).unwrap_or_default();
    let list = old.into_array_of_tables().unwrap_or_else(|old| {
        let lone = old.into_table().into_iter().map(|mut table| {
            table.set_dotted(false);
            table
        });
        lone.collect()
    });
    document[key] = Item::ArrayOfTables(list);
}

fn copied(table: &dyn TableLike) -> Table {
    let fields = table.iter().map(|(key, item)| (key, item.clone()));
    fields.collect()
}

fn number(value: f64) -> Value {
    to_decimals(value, 6).into()
}

fn to_decimals(value: f64, decimals: i32) -> f64 {
    let scale = 10.0_f64.powi(decimals);
    // Adding zero takes the sign off a negative zero.
    (value * scale).round() / scale + 0.0
}
