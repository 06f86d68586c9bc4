//! A plain picture of a world as it is now.

use crate::world::World;
use seta_core::{Env, Picture, Shape};
use seta_envs::patrol::Intrusion;
use seta_envs::platformer::sim::layout::{TILE, at, cell, cell_at};
use seta_envs::platformer::{Platformer, Stage};

type Colour = [u8; 3];

const AGENT: Colour = [43, 92, 196];
const PAPER: Colour = [240, 244, 250];
/// The platformer's view, in tiles, and the pixels of a tile.
const VIEW: [f32; 2] = [24.0, 16.0];
const TILE_PIXELS: f32 = 16.0;
/// The longer side of a site, in pixels.
const SITE_PIXELS: f32 = 512.0;

/// The shape of the array, and its red, green and blue by rows.
pub fn render(world: &World) -> ([usize; 3], Vec<u8>) {
    let canvas = match world {
        World::Platformer(env) => platformer(env),
        World::Patrol(env) => patrol(env),
    };
    let [width, height] = canvas.size;
    ([height, width, 3], canvas.pixels.into_flattened())
}

fn platformer(env: &Platformer) -> Canvas {
    let (stage, state) = (env.stage(), env.state());
    let tiles = |length: i32| length as f32 / TILE as f32;
    let mut picture = stage.picture();
    for (index, look) in (0..).zip(&mut picture.cells) {
        let (column, row) = (index % stage.rules.columns, index / stage.rules.columns);
        let is_used_up = stage.cell(column, row) & cell::CHANGES != 0
            && cell_at(stage.words(), &stage.rules, state, column, row) == 0;
        let marks_a_start = *look >= Stage::sprite_look(0);
        if is_used_up || marks_a_start {
            *look = 0;
        }
    }
    let (hero, level) = (
        [at::X, at::Y].map(|word| tiles(state[word])),
        extent(&picture),
    );
    let follow = |i: usize| (hero[i] - VIEW[i] / 2.0).max(0.0).min(level[i] - VIEW[i]);
    let mut canvas = Canvas::new(&picture, [follow(0).max(0.0), follow(1)], VIEW, TILE_PIXELS);
    for sprite in stage.sprites(state) {
        let look = &picture.looks[usize::from(Stage::sprite_look(sprite.kind))];
        let middle = [tiles(sprite.x), tiles(sprite.y) - look.height / 2.0];
        canvas.oval(middle, [0.45, look.height / 2.0], look.colour);
    }
    let half = tiles(state[at::HEIGHT]) / 2.0;
    canvas.oval([hero[0], hero[1] - half], [0.35, half], AGENT);
    canvas
}

fn patrol(env: &Intrusion) -> Canvas {
    const TARGET: Colour = [40, 160, 90];
    const WATCHER: Colour = [214, 45, 32];
    const CONE: Colour = [250, 214, 170];
    let (world, site) = (env.world(), &env.world().site);
    let picture = site.picture();
    let view = extent(&picture);
    let scale = SITE_PIXELS / view[0].max(view[1]);
    let mut canvas = Canvas::new(&picture, [0.0; 2], view, scale);
    let poses: Vec<_> = (0..world.lookers())
        .map(|number| env.pose_number(number))
        .collect();
    canvas.paint([[0.0; 2], view], |point| {
        let mut exposures = world.exposures(site.ground.cell_at(point.map(f64::from))?);
        let is_seen = exposures.any(|exposure| {
            let pose = poses.get(exposure.watcher).map_or(0, |&pose| pose as i32);
            (0..exposure.poses).contains(&(pose - exposure.first))
        });
        is_seen.then_some(CONE)
    });
    let dot = [5.0 / scale; 2];
    for target in &site.targets {
        canvas.oval(target.at.map(|part| part as f32), dot, TARGET);
    }
    for (watcher, &pose) in world.watchers.iter().zip(&poses) {
        canvas.oval(watcher.poses[pose].at, dot, WATCHER);
    }
    canvas.oval(env.position(), dot, AGENT);
    canvas
}

fn extent(picture: &Picture) -> [f32; 2] {
    [picture.width as f32, picture.height as f32]
}

/// Places are in the picture's cells.
struct Canvas {
    corner: [f32; 2],
    scale: f32,
    size: [usize; 2],
    pixels: Vec<Colour>,
}

impl Canvas {
    fn new(picture: &Picture, corner: [f32; 2], view: [f32; 2], scale: f32) -> Self {
        // Video encoders want even sides.
        let size = view.map(|cells| ((cells * scale).ceil() as usize).next_multiple_of(2));
        let mut canvas = Self {
            corner,
            scale,
            size,
            pixels: vec![PAPER; size[0] * size[1]],
        };
        canvas.paint([[0.0; 2], extent(picture)], |[x, y]| {
            let cell = picture.cells[y as usize * picture.width as usize + x as usize];
            let look = &picture.looks[usize::from(cell)];
            let (across, down) = ((x.fract() - 0.5).abs(), y.fract());
            let is_inked = match look.shape {
                Shape::Blank | Shape::Outline => false,
                Shape::Ledge => down < 0.3,
                Shape::Dot => across.hypot(down - 0.5) < 0.3,
                Shape::Flag => across < 0.12,
                _ => true,
            };
            is_inked.then_some(look.colour)
        });
        canvas
    }

    fn oval(&mut self, [x, y]: [f32; 2], [wide, tall]: [f32; 2], colour: Colour) {
        let area = [[x - wide, y - tall], [x + wide, y + tall]];
        self.paint(area, |[across, down]| {
            (((across - x) / wide).hypot((down - y) / tall) <= 1.0).then_some(colour)
        });
    }

    /// Asks for the colour of each pixel whose middle lies between two corners.
    fn paint(&mut self, [from, to]: [[f32; 2]; 2], colour: impl Fn([f32; 2]) -> Option<Colour>) {
        let [columns, rows] = [0, 1].map(|axis| {
            let middle = |pixel: usize| self.corner[axis] + (pixel as f32 + 0.5) / self.scale;
            let middles = (0..self.size[axis]).map(|pixel| (pixel, middle(pixel)));
            let inside = middles.filter(|(_, middle)| (from[axis]..to[axis]).contains(middle));
            inside.collect::<Vec<_>>()
        });
        for (row, y) in rows {
            for &(column, x) in &columns {
                if let Some(colour) = colour([x, y]) {
                    self.pixels[row * self.size[0] + column] = colour;
                }
            }
        }
    }
}
