//! A plain picture of a world as it is now.

use crate::world::World;
use seta_core::Env;
use seta_envs::patrol::Intrusion;
use seta_envs::platformer::Platformer;
use seta_reports::Canvas;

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
    ([canvas.height, canvas.width, 3], canvas.rgb())
}

fn platformer(env: &Platformer) -> Canvas {
    let mut canvas = blank(VIEW, TILE_PIXELS);
    seta::paint_play(
        &mut canvas,
        env.stage(),
        &env.stage().picture(),
        env.state(),
    );
    canvas
}

fn patrol(env: &Intrusion) -> Canvas {
    const TARGET: Colour = [40, 160, 90];
    const WATCHER: Colour = [214, 45, 32];
    const CONE: Colour = [250, 214, 170];
    let (world, site) = (env.world(), &env.world().site);
    let picture = site.picture();
    let view = [picture.width as f32, picture.height as f32];
    let scale = SITE_PIXELS / view[0].max(view[1]);
    let mut canvas = blank(view, scale);
    canvas.scenery(&picture, |_, _| true);
    let poses: Vec<_> = (0..world.lookers())
        .map(|number| env.pose_number(number))
        .collect();
    canvas.fill([[0.0; 2], view], |point| {
        let mut exposures = world.exposures(site.ground.cell_at(point.map(f64::from))?);
        let is_seen = exposures.any(|exposure| {
            let pose = poses.get(exposure.watcher).map_or(0, |&pose| pose as i32);
            (0..exposure.poses).contains(&(pose - exposure.first))
        });
        is_seen.then_some(CONE)
    });
    let mut dot = |[x, y]: [f32; 2], colour: Colour| {
        let radius = 5.0 / scale;
        let area = [[x - radius, y - radius], [x + radius, y + radius]];
        canvas.fill(area, |[across, down]| {
            ((across - x).hypot(down - y) <= radius).then_some(colour)
        });
    };
    for target in &site.targets {
        dot(target.at.map(|part| part as f32), TARGET);
    }
    for (watcher, &pose) in world.watchers.iter().zip(&poses) {
        dot(watcher.poses[pose].at, WATCHER);
    }
    dot(env.position(), AGENT);
    canvas
}

/// `view` is in cells.
fn blank(view: [f32; 2], scale: f32) -> Canvas {
    // Video encoders want even sides.
    let [width, height] = view.map(|cells| ((cells * scale).ceil() as usize).next_multiple_of(2));
    let mut canvas = Canvas::new(width, height, scale);
    canvas.paper = PAPER;
    canvas
}
