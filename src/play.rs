//! `seta play`

use crate::options::{Common, Level};
use crate::replay::{FRAMES, as_csv};
use crate::{Result, output, paint_play};
use clap::Args;
use minifb::{Key, KeyRepeat, Window, WindowOptions};
use serde_json::json;
use seta_core::{Ending, Picture};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{TILE_BITS, at, button};
use seta_reports::Canvas;
use std::time::{Duration, Instant};

const SIZE: [usize; 2] = [960, 540];
const TILE_PIXELS: f32 = 30.0;
const HELP: &str =
    "arrows move, Space jumps, Shift runs, C dashes, R reads the files again, Esc ends";
/// The end of a try is shown for this long.
const PAUSE: Duration = Duration::from_millis(700);
/// After a longer stall, such as a dragged window, the game does not catch up.
const STALL: Duration = Duration::from_millis(200);
const KEYS: [(i32, &[Key]); 7] = [
    (button::LEFT, &[Key::Left, Key::A]),
    (button::RIGHT, &[Key::Right, Key::D]),
    (button::UP, &[Key::Up, Key::W]),
    (button::DOWN, &[Key::Down, Key::S]),
    (button::JUMP, &[Key::Space, Key::Z]),
    (button::SPEED, &[Key::LeftShift, Key::RightShift, Key::X]),
    (button::DASH, &[Key::C]),
];

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    level: Level,
}

/// One try at a level.
struct Game {
    stage: Stage,
    picture: Picture,
    checkpoints: Vec<[usize; 2]>,
    state: Vec<i32>,
    inputs: Vec<i32>,
    /// How many of the inputs lead to the last checkpoint.
    safe: usize,
}

impl Play {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut game = self.begin()?;
        output::note(&game.stage.level().notes);
        let window = Window::new("Seta", SIZE[0], SIZE[1], WindowOptions::default());
        let mut window = window.map_err(|error| {
            format!("cannot open a window ({error}); `seta play` needs a desktop")
        })?;
        window.set_target_fps(120);
        window.set_title(&format!("Seta: {HELP}"));
        output::tell("keys", HELP);

        let mut canvas = Canvas::new(SIZE[0], SIZE[1], TILE_PIXELS);
        let (mut due, mut tapped, mut endings, mut best) = (Instant::now(), 0, Vec::new(), None);
        while window.is_open() && !window.is_key_down(Key::Escape) {
            let pressed = window.get_keys_pressed(KeyRepeat::No);
            if pressed.contains(&Key::R) {
                match self.begin() {
                    Ok(fresh) => game = fresh,
                    Err(error) => output::tell("error", &error.to_string()),
                }
            }
            // A tap between two ticks still counts for one.
            tapped |= buttons(|key| pressed.contains(&key));
            if due.elapsed() > STALL {
                due = Instant::now();
            }
            while due <= Instant::now() {
                due += Duration::from_secs_f64(game.stage.physics().tick_ms() / 1000.0);
                if let Some(ending) =
                    game.tick(std::mem::take(&mut tapped) | buttons(|key| window.is_key_down(key)))
                {
                    output::tell("try", ending.name());
                    endings.push(ending.name().to_owned());
                    best = (ending == Ending::Success)
                        .then(|| game.stage.frames(&game.inputs))
                        .or(best);
                    due += PAUSE;
                }
            }
            paint_play(&mut canvas, &game.stage, &game.picture, &game.state);
            window.update_with_buffer(&canvas.pixels, SIZE[0], SIZE[1])?;
        }

        let frames = as_csv(&best.unwrap_or_else(|| game.stage.frames(&game.inputs)))?;
        let folder = output::save(common.out(), "play", |folder| {
            output::write(&folder.join(FRAMES), frames)
        })?;
        output::conclude(json!({ "tries": endings }), "", Some(&folder), common)?;
        output::tell_file("frames", &folder.join(FRAMES));
        Ok(0)
    }

    fn begin(&self) -> Result<Game> {
        let stage = self.level.read()?;
        Ok(Game {
            picture: stage.picture(),
            checkpoints: stage.checkpoints().collect(),
            state: stage.start(),
            inputs: Vec::new(),
            safe: 0,
            stage,
        })
    }
}

fn buttons(is_down: impl Fn(Key) -> bool) -> i32 {
    let down = KEYS
        .iter()
        .filter(|(_, keys)| keys.iter().any(|&key| is_down(key)));
    down.map(|(button, _)| button).sum()
}

impl Game {
    /// Gives the ending on the tick that brings it. The next tick begins the next try.
    fn tick(&mut self, held: i32) -> Option<Ending> {
        if let Some(ending) = self.stage.ending(self.state[at::STATUS]) {
            self.safe *= usize::from(matches!(ending, Ending::Failure(_)));
            self.inputs.truncate(self.safe);
            self.state = self.stage.after(&self.inputs);
        }
        self.inputs.push(held);
        self.stage.step(&mut self.state, held);
        let [x, y] = [at::X, at::Y].map(|word| (self.state[word] >> TILE_BITS) as usize);
        let ending = self.stage.ending(self.state[at::STATUS]);
        // It counts once the player stands near it, so that no try begins in a fall.
        if ending.is_none() && self.state[at::GROUND] != 0 {
            let reached = self
                .checkpoints
                .extract_if(.., |cell| cell[0].abs_diff(x).max(cell[1].abs_diff(y)) <= 2);
            self.safe = if reached.count() > 0 {
                self.inputs.len()
            } else {
                self.safe
            };
        } else if matches!(ending, Some(Ending::Success | Ending::OutOfTime)) {
            self.checkpoints = self.stage.checkpoints().collect();
        }
        ending
    }
}
