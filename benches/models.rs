//! The figures of `seta model`: `cargo bench --bench models -- [SuperLarge.json]`
//!
//! The last section needs Mono.

#[allow(dead_code)]
#[path = "common/run.rs"]
mod run;

use serde_json::{Value, json};
use seta_envs::remote::{Launched, Reply, Request, Unity};
use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const ROUND_TRIPS: usize = 20_000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    if let Some(path) = std::env::args().skip(1).find(|word| word != "--bench") {
        let file: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        for copies in [1, 10] {
            tour(
                &format!("{copies} × the given model"),
                &ring(&file["models"][0], copies),
                folder,
            );
        }
    }
    unity(folder);
}

/// The whole command, with its report: the best of three.
fn tour(name: &str, model: &Value, folder: &Path) {
    let path = folder.join("model.json");
    fs::write(&path, json!({ "models": [model] }).to_string()).unwrap();
    let runs = [(); 3].map(|()| run::run("model", &path, "--generator tour"));
    let best = runs
        .iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .unwrap();
    let [covered, edges, steps, shortest] =
        ["covered", "edges", "steps", "shortest"].map(|key| &best.document[key]);
    println!(
        "{name}: {covered} of {edges} edges in {steps} steps (proved shortest: {shortest}), {:.3} s, {:.0} MiB",
        best.seconds, best.mebibytes
    );
}

/// Copies of a model, in which the first edge leads to the next copy.
fn ring(model: &Value, copies: usize) -> Value {
    let id = |id: &Value, copy: usize| json!(format!("{}-{copy}", id.as_str().unwrap()));
    let (mut vertices, mut edges) = (Vec::new(), Vec::new());
    for copy in 0..copies {
        for vertex in model["vertices"].as_array().unwrap() {
            vertices.push(json!({"id": id(&vertex["id"], copy), "name": vertex["name"]}));
        }
        for (index, edge) in model["edges"].as_array().unwrap().iter().enumerate() {
            let source = edge.get("sourceVertexId").map(|source| id(source, copy));
            let target = id(
                &edge["targetVertexId"],
                (copy + usize::from(index == 0)) % copies,
            );
            if source.is_some() || copy == 0 {
                let (id, name) = (id(&edge["id"], copy), &edge["name"]);
                edges.push(json!({"id": id, "name": name, "sourceVertexId": source, "targetVertexId": target}));
            }
        }
    }
    json!({"startElementId": id(&model["startElementId"], 0), "vertices": vertices, "edges": edges})
}

/// Round trips to the quiz's real C#.
fn unity(folder: &Path) {
    let (root, game) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        folder.join("quiz.exe"),
    );
    let mut compiler = Command::new("mcs");
    compiler
        .current_dir(root)
        .arg(format!("-out:{}", game.display()));
    compiler.args([
        "-optimize",
        "-define:SETA_BRIDGE",
        "-recurse:engines/unity/Runtime/Core/*.cs",
        "-recurse:examples/quiz/*.cs",
    ]);
    assert!(compiler.status().unwrap().success());

    let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
    let address = free.unwrap();
    let port = [("SETA_PORT", address.port().to_string())];
    let _game = Launched::start("mono", &[game.display().to_string()], &port).unwrap();
    std::thread::sleep(Duration::from_secs(2));
    let mut unity = Unity::new(TcpStream::connect(address).unwrap(), Duration::from_secs(5));
    let (mut times, mut objects) = (Vec::new(), 0);
    for _ in 0..ROUND_TRIPS {
        let began = Instant::now();
        if let Reply::View(shown) = unity.ask(&Request::GET_VIEW).unwrap() {
            objects = shown.len();
        }
        times.push(began.elapsed());
    }
    times.sort();
    println!(
        "Unity bridge, {objects} objects: {:.1?} a round trip",
        times[ROUND_TRIPS / 2]
    );
}
