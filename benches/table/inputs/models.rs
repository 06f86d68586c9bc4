//! Stories, state machines, and a game to test.

use super::{run, seta, write};
use serde_json::{Value, json};
use seta_core::Stream;
use std::fmt::Write;

/// Each passage leads to the next and to one further on. Some set or ask for one of four flags.
pub fn story(passages: usize, luck: Stream) {
    let mut text = ":: StoryTitle\nTale\n\n:: Start\n[[P0]]\n".to_owned();
    for passage in 0..passages {
        let luck = luck.number(passage as u64);
        let [next, further] = [1, 2 + luck.below(9)].map(|on| (passage + on).min(passages));
        let flag = luck.purpose("flag").below(4);
        let way = match passage % 10 {
            3 => format!("(set: $flag{flag} to 1)[[P{further}]]"),
            7 => format!("(if: $flag{flag} is 1)[ [[P{further}]] ]"),
            _ => format!("[[P{further}]]"),
        };
        writeln!(text, "\n:: P{passage}\nThe way forks.\n[[P{next}]]\n{way}").unwrap();
    }
    writeln!(text, "\n:: P{passages}\nThe end.").unwrap();
    write("story.twee", text);
}

pub fn model(edges: usize, luck: Stream) {
    ring(edges, luck, false);
}

pub fn guarded_model(edges: usize, luck: Stream) {
    ring(edges, luck, true);
}

/// A ring, with as many edges again across it. A tenth of those may set or need one of four flags.
fn ring(edges: usize, luck: Stream, has_guards: bool) {
    let vertices = edges / 2;
    let edge = |number: usize| {
        let draw = |purpose, count| luck.purpose(purpose).number(number as u64).below(count);
        let [from, to] = match number < vertices {
            true => [number, (number + 1) % vertices],
            false => [draw("from", vertices), draw("to", vertices)],
        };
        let [from, to] = [from, to].map(|vertex| format!("v{vertex}"));
        let mut edge =
            json!({"id": format!("e{number}"), "sourceVertexId": from, "targetVertexId": to});
        let flag = format!("on[{}]", draw("flag", 4));
        match number % 20 {
            _ if !has_guards || number < vertices => {}
            0 => edge["guard"] = json!(format!("!{flag}")),
            1 => edge["actions"] = json!([format!("{flag} = !{flag}")]),
            _ => {}
        }
        edge
    };
    let vertex = |number| json!({"id": format!("v{number}")});
    let model = json!({
        "startElementId": "v0",
        "actions": ["on = [false, false, false, false]"],
        "vertices": (0..vertices).map(vertex).collect::<Value>(),
        "edges": (0..edges).map(edge).collect::<Value>(),
    });
    write("model.json", json!({ "models": [model] }).to_string());
}

/// The example, with the Unity package's real C#. It needs Mono.
pub fn quiz(_: usize, _: Stream) {
    seta("example quiz quiz");
    let options = "-optimize -define:SETA_BRIDGE -out:quiz.exe";
    run("mcs", &format!("{options} -recurse:quiz/*.cs"));
}
