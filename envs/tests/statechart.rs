//! What models mean, and the world that they make.

use seta_core::{Action, Ending, Env};
use seta_envs::statechart::{Condition, Generator, Machine, Model, Stage, State, Statechart, View};
use std::sync::Arc;

fn read(files: &[(&str, &str)]) -> Result<Machine, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let machine = Model::read(&[folder.path().join(files[0].0)]).and_then(|model| {
        let mut machine = Machine::new(Arc::new(model))?;
        machine.moves(machine.start()).map(|_| machine)
    });
    machine.map_err(|error| error.to_string())
}

/// The names of the edges that can be taken.
fn open(machine: &mut Machine, state: State) -> Vec<String> {
    let moves = machine.moves(state).unwrap();
    let names = moves
        .iter()
        .map(|one| machine.model().edges[one.edge].title().to_owned());
    names.collect()
}

/// Where some edges lead, the ids that the last one sends, and the view after it.
fn after(machine: &mut Machine, names: &[&str]) -> (State, String, View) {
    let (mut state, mut view) = (machine.start(), View::default());
    let mut sent = view.apply(machine.opening().unwrap());
    for name in names {
        let edge = machine.model().edges_named(name).unwrap()[0];
        sent = view.apply(machine.effects(state, edge).unwrap());
        state = machine.follow(state, edge).unwrap().expect(name).to;
    }
    let ids: Vec<_> = sent.into_iter().map(|command| command.id).collect();
    (state, ids.join(" "), view)
}

const OUTER: &str = r#"
variables.coins = 0
[state.A]
diagram = "inner.toml"
shows = "panel"
entry = "trigger('+A')"
exit = "trigger('-A')"
[state.B]
entry = "trigger('+B')"
[[transition]]
name = "leave"
from = "A"
to = "B"
guard = "coins > 0"
trigger = "go"
[[transition]]
name = "again"
from = "A"
to = "A"
[[transition]]
name = "wave"
from = ["A", "B"]
trigger = "hand"
"#;
const INNER: &str = r#"
[state.Z1]
shows = ["panel", "coin"]
entry = "trigger('+Z1')"
exit = "trigger('-Z1')"
[state.A2]
entry = "trigger('+A2')"
exit = "trigger('-A2')"
[[transition]]
name = "earn"
from = "Z1"
to = "A2"
action = "coins++; view.purse.text = coins"
"#;

#[test]
fn states_are_left_and_entered_as_in_a_statechart() {
    let machine = &mut read(&[("outer.toml", OUTER), ("inner.toml", INNER)]).unwrap();
    let cases: [(&[&str], &str); 5] = [
        (&[], "+A +Z1"),
        (&["earn"], "-Z1 +A2"),
        (&["earn", "wave"], "hand"),
        (&["earn", "again"], "-A2 -A +A +Z1"),
        (&["earn", "leave"], "-A2 -A go +B"),
    ];
    for (names, sent) in cases {
        assert_eq!(after(machine, names).1, sent, "{names:?}");
    }
    assert_eq!(open(machine, machine.start()), ["again", "wave", "earn"]);
    let (state, _, view) = after(machine, &["earn"]);
    assert_eq!(open(machine, state), ["leave", "again", "wave"]);
    assert_eq!(
        ["panel", "coin"].map(|id| view.0[id].visible),
        [Some(true), Some(false)]
    );
    assert_eq!(view.0["purse"].text.as_deref(), Some("1"));
}

#[test]
fn only_the_view_that_is_read_makes_states_differ() {
    for (guard, is_same) in [("true", true), ("view.name.text != 'b'", false)] {
        let text = format!(
            "view.name.text = 'a'\n[state.A]\n[[transition]]\nname = 'type'\nfrom = 'A'\nguard = \"{guard}\"\naction = \"view.name.text = 'b'\""
        );
        let machine = &mut read(&[("m.toml", &text)]).unwrap();
        let state = after(machine, &["type"]).0;
        assert_eq!(state == machine.start(), is_same);
        assert_eq!(open(machine, state).is_empty(), !is_same);
    }
}

#[test]
fn graphwalker_models_have_their_own_variables_and_share_global_ones() {
    let text = r#"/* Two models. */ {"models": [
      {"actions": ["var x = 1", "view = 'list'", "global.n = 0", "function one() { return 1 }"],
       "startElementId": "a",
       "vertices": [{"id": "a", "sharedState": "S"}],
       "edges": [{"id": "e", "name": "add", "sourceVertexId": "a", "targetVertexId": "a",
                  "guard": "x == one() && view == 'list'", "actions": ["global.n++"]}]},
      {"actions": ["x = 2"],
       "vertices": [{"id": "a", "sharedState": "S", "name": null}],
       "edges": [{"id": "e", "name": "use", "sourceVertexId": "a", "targetVertexId": "a",
                  "guard": "x == 2 && global.n == 1 && typeof one == 'undefined'"}]}]}"#;
    let machine = &mut read(&[("m.json", text)]).unwrap();
    assert_eq!(open(machine, machine.start()), ["add"]);
    let state = after(machine, &["add", "use"]).0;
    assert_eq!(open(machine, state), ["add", "use"]);
    assert_eq!(
        [0, 1].map(|edge| machine.model().edges[edge].id.clone()),
        ["e", "e #2"]
    );
}

fn graphml(vertex: &str, edge: &str) -> String {
    format!(
        "<graphml xmlns:y='y'><graph>
        <node id='g'><y:NodeLabel>Group</y:NodeLabel><graph>
        <node id='s'><y:NodeLabel>START</y:NodeLabel></node></graph></node>
        <node id='v'><y:NodeLabel>{vertex}<y:LabelModel/></y:NodeLabel></node>
        <edge id='e' source='s' target='v'><y:EdgeLabel>{edge}</y:EdgeLabel></edge>
        </graph></graphml>"
    )
}

#[test]
fn labels_of_yed_are_read_in_any_order() {
    let vertex = "v_One\nSHARED: S\nINIT: list = [2]; weight = 4;\nREQTAG = R 1, R2";
    for edge in [
        "e_Go[list[0] &lt; 3]/weight = weight / 2;\nREQTAG=R3\nWeight = 0.5 dependency=80",
        "weight=.5\n/* why */ e_Go\n/ weight /= 2\n[list[0]&#60;3]\ndependency = 80\nREQTAG: R3",
    ] {
        let machine = &mut read(&[("m.graphml", &graphml(vertex, edge))]).unwrap();
        assert_eq!(open(machine, machine.start()), ["e_Go"]);
        let Model {
            edges, vertices, ..
        } = &**machine.model();
        assert_eq!((edges[0].weight, edges[0].dependency), (0.5, 80.0));
        assert_eq!(edges[0].requirements, ["R3"]);
        assert_eq!((vertices.len(), &*vertices[1].name), (2, "v_One"));
        assert_eq!(vertices[1].requirements, ["R 1", "R2"]);
        assert_eq!(vertices[1].shared.as_deref(), Some("S"));
    }
    let blocked = read(&[("m.graphml", &graphml("v_One BLOCKED", "e_Go"))]).unwrap();
    assert_eq!(blocked.model().blocked, ["v_One", "e_Go"]);
}

#[test]
fn a_faulty_script_is_named_with_its_line_and_cause() {
    let cases = [
        ("guard", "x >", "does not parse"),
        ("guard", "y > 0", "y is not defined"),
        ("guard", "global.y > 0", "global.y is not defined"),
        ("guard", "x = 1", "change nothing"),
        ("guard", "x.y", "neither true nor false"),
        (
            "guard",
            "(() => { for (;;) try { for (;;); } catch {} })()",
            "does not end",
        ),
        ("guard", "/(a+)+b/.test('a'.repeat(60))", "does not end"),
        ("guard", "(function f() { return f() + 1 })()", "stack"),
        ("guard", "Math.random() < 0.5", "Math.random"),
        ("guard", "Date.now() > 0", "Date is not defined"),
        ("guard", "require('fs')", "require is not defined"),
        ("guard", "std.open('m.toml', 'r')", "std is not defined"),
        ("guard", "fetch", "fetch is not defined"),
        ("action", "x = 'a'.repeat(2 ** 29)", "fails"),
        ("action", "x = 0 / 0", "x became NaN"),
        ("action", "x = new Set()", "only what JSON can"),
        ("action", "view.a.txt = 1", "view.a has no txt"),
        ("action", "view = {}", "not view itself"),
    ];
    for (key, source, cause) in cases {
        let text = format!(
            "variables.x = 0\n[state.A]\n[[transition]]\nname = 'jump'\nfrom = 'A'\n{key} = \"{source}\""
        );
        let error = read(&[("m.toml", &text)]).err().expect(source);
        assert!(
            error.contains(&format!("m.toml:3:1: the {key} of `jump`")),
            "{error}"
        );
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    let cut = graphml("v", "e");
    let cases = [
        (
            "[state.Menu]\n[[transition]]\nfrom = 'Mneu'",
            ":2:1: there is no state `Mneu`; did you mean `Menu`?",
        ),
        (
            "[state.A]\ninside = 'B'\n[state.B]\ninside = 'A'",
            "inside itself",
        ),
        ("[state.A]\ndiagram = 'm'", "hold each other"),
        ("[state.A]\nstart = 'B'\n[state.B]", "`B` is not inside `A`"),
        ("[state.A]\nshow = 'x'", "did you mean `shows`?"),
        ("", "there is no state"),
        (
            r#"{"models": [{"vertices": [{"id": "a"}]}]}"#,
            "there is no start",
        ),
        (
            r#"{"models": [{"edges": [{"id": "e", "targetVertexId": "z"}]}]}"#,
            "`e` ends at `z`",
        ),
        (
            r#"{"models": [{"generator": "randm(never)"}]}"#,
            "did you mean `random`?",
        ),
        ("{\"models\": [\n}", ":2:1:"),
        (&cut[..cut.len() - 10], "ends too early"),
        (&graphml("v", "e[x"), "the guard has no `]`"),
        ("<svg/>", "no GraphML"),
    ];
    for (text, cause) in cases {
        let error = read(&[("m", text)]).err().expect(text);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn generators_are_read_in_graphwalkers_spellings() {
    use Condition::*;
    let stage = |generator, until| Stage { generator, until };
    let random = vec![stage(Generator::Random, EdgeCoverage(100.0))];
    assert_eq!(Stage::parse("RandomPath(EdgeCoverage(100))"), Ok(random));
    let text =
        "quickrandom(length(5) OR (never && reached_vertex( v_A ))) AStarPath(reached_edge(e))";
    let first = Any(vec![
        Length(5),
        All(vec![Never, ReachedVertex("v_A".into())]),
    ]);
    let stages = vec![
        stage(Generator::QuickRandom, first),
        stage(Generator::Tour, ReachedEdge("e".into())),
    ];
    assert_eq!(Stage::parse(text), Ok(stages));
    let deep = format!("random{}", "(".repeat(5000));
    for wrong in [
        "random(edge_coverage(101))",
        "random(never",
        "random()",
        "é",
        &deep,
    ] {
        assert!(Stage::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn the_world_rewards_each_new_edge() {
    let machine = read(&[("outer.toml", OUTER), ("inner.toml", INNER)]).unwrap();
    let mut world = Statechart::new(machine.model().clone()).unwrap();
    let mut seen = vec![0.0; world.observation_space().dimensions()];
    for _ in 0..2 {
        world.reset(None);
        world.observe(&mut seen);
        let [inside, can, did] = [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 1.0, 1.0], [0.0; 4]];
        assert_eq!(seen, [inside, can, did].concat());
        let steps = [1, 0, 4, 2, 3, 3, 1].map(|action| world.step(&Action::Discrete(action)));
        assert_eq!(
            steps.each_ref().map(|step| step.reward),
            [0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 1.0]
        );
        assert_eq!(
            steps.map(|step| step.ending)[5..],
            [None, Some(Ending::Success)]
        );
    }
}
