//! The patrol figures of `docs/performance.md` and `docs/validity.md`:
//! `cargo bench --bench patrols -- [steps] [gpu] [sites] [seeds] [exact] [guards] [effort]
//! [randomised] [emitters]`

#[path = "../../experiments/tests/patrol/random.rs"]
mod random;
mod reacting;
#[path = "../common/run.rs"]
mod run;
mod speed;
mod validity;

const PLANT: &str = "examples/sites/power-plant.toml";

const SECTIONS: [(&str, fn()); 9] = [
    ("steps", speed::steps),
    ("gpu", speed::gpu),
    ("sites", speed::sites),
    ("seeds", validity::seeds),
    ("exact", validity::exact),
    ("guards", validity::guards),
    ("effort", validity::effort),
    ("randomised", reacting::randomised),
    ("emitters", reacting::emitters),
];

/// All sections run unless some are named.
fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section();
        }
    }
}
