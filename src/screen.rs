//! A moment of play as pixels.

use seta_core::{Look, Picture, Shape};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{PX, TILE, at};
use seta_reports::Canvas;

/// Paints what is around the player. `picture` is the stage's.
pub fn paint_play(canvas: &mut Canvas, stage: &Stage, picture: &Picture, state: &[i32]) {
    let tiles = |length: i32| length as f32 / TILE as f32;
    let feet = [tiles(state[at::X]), tiles(state[at::Y] + PX)];
    let view = [canvas.width, canvas.height].map(|pixels| pixels as f32 / canvas.cell);
    let spare = [
        picture.width as f32 - view[0],
        picture.height as f32 - view[1],
    ];
    // A small level lies at the bottom left.
    let follow = |axis: usize| (feet[axis] - view[axis] / 2.0).max(0.0).min(spare[axis]);
    canvas.corner = [follow(0).max(0.0), follow(1)];

    let first_sprite = usize::from(Stage::sprite_look(0));
    let marks_a_start = |[x, y]: [usize; 2], look: &Look| {
        usize::from(picture.cells[y * picture.width as usize + x]) >= first_sprite
            && !matches!(look.shape, Shape::Key | Shape::Block)
    };
    canvas.scenery(picture, |cell, look| {
        !marks_a_start(cell, look) && stage.still_shows(state, cell)
    });
    for (look, foot) in stage.actors(state) {
        canvas.paint(&picture.looks[usize::from(look)], foot, 1.0);
    }
    let (half, top) = (
        tiles(stage.rules.half_width),
        feet[1] - tiles(state[at::HEIGHT] + PX),
    );
    let colour = if state[at::SAFE] > 1 {
        [150, 180, 240]
    } else {
        [43, 92, 196]
    };
    canvas.fill([[feet[0] - half, top], [feet[0] + half, feet[1]]], |_| {
        Some(colour)
    });
}
