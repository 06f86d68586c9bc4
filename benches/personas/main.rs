//! The clustering's speed in `docs/performance.md`: `cargo bench --bench personas -- PYTHON FOLDER`
//!
//! PYTHON has `rapidfuzz` and `scikit-learn`. FOLDER is Flower Hunter's `First_Study`, unpacked.

use cpu_time::ProcessTime;
use serde_json::Value;
use seta_agents::persona::{cluster, distances};
use seta_envs::dungeon::read_log;
use seta_experiments::personas::logs_at;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

const USAGE: &str = "usage: cargo bench --bench personas -- PYTHON FOLDER";
const ROUNDS: usize = 3;

fn main() -> ExitCode {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let python = words.next().expect(USAGE);
    let folder = [PathBuf::from(words.next().expect(USAGE))];
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1);
    one_thread.build_global().unwrap();

    let mut met = true;
    for level in ["Level1", "Level2", "Level3"] {
        let files = logs_at(&folder, Path::new(level)).unwrap();
        let logs: Vec<_> = files.iter().map(|file| read_log(file).unwrap()).collect();
        let [ours, theirs] = race(&logs, &python);
        println!(
            "{level}: {:.0} ms, rapidfuzz and scikit-learn {:.0} ms, {:.1} times as fast",
            ours * 1e3,
            theirs * 1e3,
            theirs / ours
        );
        met &= theirs >= 2.0 * ours;
    }
    if met {
        return ExitCode::SUCCESS;
    }
    eprintln!("short of twice their speed");
    ExitCode::FAILURE
}

/// The least seconds of each. They take turns, so that they meet the same load, and must agree.
fn race(logs: &[Vec<u8>], python: &str) -> [f64; 2] {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = |log: &Vec<u8>| log.iter().map(|action| b'a' + action).collect::<Vec<_>>();
    let lines: Vec<_> = logs.iter().map(line).collect();
    std::fs::write(&file, lines.join(&b'\n')).unwrap();

    let [mut ours, mut theirs] = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        let started = ProcessTime::now();
        let table = distances(logs);
        let clustering = cluster(&table);
        ours = ours.min(started.elapsed().as_secs_f64());

        let peer = peer(python, file.path());
        theirs = theirs.min(peer["seconds"].as_f64().unwrap());
        assert_eq!(peer["distances"], Value::from(table));
        let labels = peer["labels"].as_array().unwrap();
        for found in clustering.clusters {
            let alike = (0..logs.len()).filter(|&play| labels[play] == labels[found.exemplar]);
            assert_eq!(alike.collect::<Vec<_>>(), found.members);
        }
    }
    [ours, theirs]
}

fn peer(python: &str, strings: &Path) -> Value {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/personas/with_rapidfuzz.py");
    let mut command = Command::new(python);
    command.arg(script).arg(strings).stderr(Stdio::inherit());
    command.envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")]);
    serde_json::from_slice(&command.output().unwrap().stdout).expect("the peer failed")
}
