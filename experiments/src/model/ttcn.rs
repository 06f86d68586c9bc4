//! Tests as TTCN-3, with the test port for the Unity bridge.

use super::oracle::Oracle;
use seta_agents::coverage::Test;
use seta_envs::InputError;
use seta_envs::statechart::{Command, Machine};

const PORT: [(&str, &str); 5] = [
    (
        "SetaBridge.ttcn",
        include_str!("../../../engines/ttcn3/SetaBridge.ttcn"),
    ),
    (
        "SetaPort.cc",
        include_str!("../../../engines/ttcn3/SetaPort.cc"),
    ),
    (
        "SetaPort.hh",
        include_str!("../../../engines/ttcn3/SetaPort.hh"),
    ),
    ("run.sh", include_str!("../../../engines/ttcn3/run.sh")),
    ("seta.cfg", include_str!("../../../engines/ttcn3/seta.cfg")),
];
/// Titan makes C++ of every step, and compiles about this many in some minutes.
const MOST_STEPS: usize = 20_000;

/// The names and texts of all files that Titan needs.
pub fn ttcn3(
    machine: &mut Machine,
    tests: &[Test],
) -> Result<Vec<(&'static str, String)>, InputError> {
    let model = machine.model().clone();
    if tests.iter().map(Vec::len).sum::<usize>() > MOST_STEPS {
        return Err(model.fault(format!(
            "the tests are over TTCN-3's limit of {MOST_STEPS} steps"
        )));
    }
    let (mut cases, mut control) = (String::new(), String::new());
    for (test, number) in tests.iter().zip(1..) {
        let mut oracle = Oracle::begin(machine)?;
        cases += &format!("\n  testcase tc_{number}() runs on Tester {{\n    f_begin();\n");
        cases += &step("the start", &oracle, 0.0);
        for &edge in test {
            let Some(one) = machine.follow(oracle.state, edge)? else {
                break;
            };
            oracle.step(machine, one)?;
            cases += &step(model.edges[edge].title(), &oracle, model.edges[edge].wait);
        }
        cases += "    f_end();\n  }\n";
        control += &format!("    execute(tc_{number}());\n");
    }
    let suite = format!(
        "module SetaSuite {{\n  import from SetaBridge all;\n{cases}\n  control {{\n{control}  }}\n}}\n"
    );
    let port = PORT.map(|(name, text)| (name, text.to_owned()));
    Ok(port
        .into_iter()
        .chain([("SetaSuite.ttcn", suite)])
        .collect())
}

fn step(name: &str, oracle: &Oracle, wait: f64) -> String {
    let mut lines = format!("    f_step({});\n", quoted(name));
    for (Command { command, id, text }, _) in &oracle.commands {
        let [command, id, text] = [command, id, text].map(|words| quoted(words));
        lines += &format!("    f_send({command}, {id}, {text});\n");
    }
    let or_omit = |value: Option<String>| value.unwrap_or_else(|| "omit".to_owned());
    let objects = oracle.view.0.iter().map(|(id, expected)| {
        let visible = or_omit(expected.visible.map(|visible| visible.to_string()));
        let [text, position] =
            [&expected.text, &expected.position].map(|words| or_omit(words.as_deref().map(quoted)));
        format!(
            "\n      {{id := {}, visible := {visible}, text := {text}, position := {position}}}",
            quoted(id)
        )
    });
    lines
        + &format!(
            "    f_expect({{{}}}, {wait:.3});\n",
            objects.collect::<Vec<_>>().join(",")
        )
}

/// Whatever is not plain ASCII is given by number, so that no text can end its string.
fn quoted(text: &str) -> String {
    let is_plain = |c: &char| matches!(c, ' '..='~') && !matches!(c, '"' | '\\' | '?');
    let characters: Vec<_> = text.chars().collect();
    let runs = characters.chunk_by(|a, b| is_plain(a) && is_plain(b));
    let parts = runs.map(|run| match u32::from(run[0]).to_be_bytes() {
        _ if is_plain(&run[0]) => format!("\"{}\"", String::from_iter(run)),
        [group, plane, row, cell] => format!("char({group}, {plane}, {row}, {cell})"),
    });
    match parts.collect::<Vec<_>>().join(" & ") {
        joined if joined.is_empty() => "\"\"".to_owned(),
        joined => joined,
    }
}
