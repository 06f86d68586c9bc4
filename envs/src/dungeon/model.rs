//! A layout as an extended state machine, in the format of `docs/models.md`.

use super::Layout;
use super::layout::marks;
use toml::Value;

impl Layout {
    /// The text of a model file. A variable says of each door whether it is open.
    pub fn model(&self, name: &str) -> String {
        let start = &self.zones[self.start];
        let mut lines = vec![
            "# The numbers in a name are a column and a row of the map, counted from 0.".to_owned(),
            format!("name = {}", Value::from(name)),
            format!("start = {:?}", start.name),
            "\n[variables]".to_owned(),
        ];
        let doors = (self.zones.iter()).fold(0, |all, zone| all | zone.holds.doors);
        // A button under the start is pressed in the first tick.
        let open: Vec<_> = variables(start.holds.buttons).collect();
        lines.extend(variables(doors).map(|door| format!("{door} = {}", open.contains(&door))));
        lines.push(String::new());
        lines.extend((self.zones.iter()).map(|zone| format!("[state.{:?}]", zone.name)));
        for passage in &self.passages {
            let [from, to] = passage.map(|zone| &self.zones[zone]);
            lines.push("\n[[transition]]".to_owned());
            lines.push(format!("from = {:?}", from.name));
            lines.push(format!("to = {:?}", to.name));
            let guard: Vec<_> = variables(to.holds.doors).collect();
            let opened = variables(to.holds.buttons & doors);
            let action: Vec<_> = opened.map(|door| format!("{door} = true")).collect();
            for (key, script) in [("guard", guard.join(" && ")), ("action", action.join("; "))] {
                lines.extend((!script.is_empty()).then(|| format!("{key} = {script:?}")));
            }
        }
        lines.join("\n") + "\n"
    }
}

fn variables(doors: u16) -> impl Iterator<Item = String> {
    marks(doors, 'a').map(|mark| format!("door_{mark}"))
}
