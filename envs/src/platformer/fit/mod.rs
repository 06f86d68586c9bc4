//! Finding a physics from recordings of play. It needs no level: walls, landings and enemies spoil
//! some frames, and each law is the one that most of the others obey.

mod jump;
mod lines;
mod run;
mod take;

pub use take::Take;

use super::PhysicsFile;
use toml::{Table, Value};

/// Speeds within this share of the usual one count as equal.
const TOLERANCE: f64 = 0.002;
/// A law that fewer of its frames obey is not the game's.
const LEAST_AGREEMENT: f64 = 0.5;
const USUAL_RATE: f64 = 30.0;

#[derive(Clone, Debug)]
pub struct Fit {
    /// What a physics file holds.
    pub physics: Table,
    pub frames: usize,
    /// The shares of the frames of running, and of falling, that obey it.
    pub agreement: Vec<f64>,
    pub notes: Vec<String>,
}

/// From frames to seconds.
struct Scale {
    rate: f64,
    /// In the recording's lengths a frame.
    tolerance: f64,
}

#[derive(Default)]
struct Findings {
    physics: Table,
    agreement: Vec<f64>,
    /// What the recordings do not show, and what they give only a bound for.
    unseen: Vec<&'static str>,
    bounds: Vec<&'static str>,
}

/// `frame_rate` and `tile` go before what the recordings say.
pub fn fit(takes: &[Take], frame_rate: Option<f64>, tile: Option<f64>) -> Result<Fit, String> {
    let fact = |index: usize| takes.iter().find_map(|take| take.facts[index]);
    let (rate, tile, steps) = (frame_rate.or(fact(0)), tile.or(fact(1)), take::steps(takes));
    if takes
        .iter()
        .any(|take| take.facts[0].is_some_and(|own| Some(own) != fact(0)))
    {
        return Err("the recordings differ in their frame rate; fit them apart".to_owned());
    }
    let moving = steps
        .iter()
        .flatten()
        .map(|step| step.dx.abs())
        .filter(|&speed| speed > 0.0);
    let scale = Scale {
        rate: rate.unwrap_or(USUAL_RATE),
        tolerance: TOLERANCE * lines::median(moving).ok_or("the player never moves sideways")?,
    };
    let mut findings = Findings::default();
    findings
        .physics
        .extend(tile.map(|tile| ("tile".to_owned(), rounded(tile))));
    findings
        .physics
        .insert("frame_rate".to_owned(), rounded(scale.rate));
    for (key, length) in [("width", fact(2)), ("height", fact(3))] {
        length
            .into_iter()
            .for_each(|length| findings.set("player", key, length));
    }
    let is_whole = |step: &take::Step| step.dx.fract() == 0.0 && step.rise.fract() == 0.0;
    let hint = match steps.iter().flatten().all(is_whole) {
        true => "; the positions are whole numbers, so record them before they are rounded",
        false => "",
    };
    let fitted = run::fit(&steps, &scale, &mut findings)
        .and_then(|()| jump::fit(&steps, &scale, &mut findings));
    fitted.map_err(|why| format!("{why}{hint}"))?;
    let least = findings.agreement.iter().copied().fold(1.0, f64::min);
    if least < LEAST_AGREEMENT {
        return Err(format!(
            "only {:.0}% of the frames of running or falling follow one law; record each step of \
             the physics once, on level ground{hint}",
            100.0 * least
        ));
    }

    // Without a size of tiles, any will do that makes the jump a usual one.
    let side = findings.physics["jump"]["height"]
        .as_float()
        .map(|height| height / 4.0);
    let whole = PhysicsFile::of("the fit", findings.physics.clone()).on_tiles(side);
    whole.map_err(|error| {
        format!(
            "the fit is no physics that Seta can play: {}",
            error.message
        )
    })?;
    let mut notes: Vec<_> = findings
        .bounds
        .iter()
        .map(|bound| format!("{bound}."))
        .collect();
    notes.extend(rate.is_none().then(|| {
        format!("No frame rate is given, so it is taken to be {USUAL_RATE}; --frame-rate sets it.")
    }));
    notes.extend(fact(2).is_none().then(|| {
        "The player's size is not in the recordings; set player.width and player.height.".to_owned()
    }));
    notes.extend(
        findings
            .unseen
            .iter()
            .map(|what| format!("The recordings do not show {what}.")),
    );
    Ok(Fit {
        physics: findings.physics,
        frames: steps.iter().map(Vec::len).sum(),
        agreement: findings.agreement,
        notes,
    })
}

impl Scale {
    fn time(&self, frames: f64) -> f64 {
        frames / self.rate
    }

    fn speed(&self, a_frame: f64) -> f64 {
        a_frame * self.rate
    }

    fn acceleration(&self, a_frame: f64) -> f64 {
        a_frame * self.rate * self.rate
    }

    fn drag(&self, kept: f64) -> f64 {
        (-kept.ln() * self.rate).abs()
    }
}

impl Findings {
    fn set(&mut self, table: &str, key: &str, number: f64) {
        self.put(table, key, rounded(number));
    }

    fn put(&mut self, table: &str, key: &str, value: Value) {
        if let Value::Table(table) = self.physics.entry(table).or_insert(Table::new().into()) {
            table.insert(key.to_owned(), value);
        }
    }
}

/// To five digits.
fn rounded(number: f64) -> Value {
    Value::Float(format!("{number:.4e}").parse().unwrap_or(number))
}
