//! Making a door or gate open the wall or fence that it is drawn on.

use crate::patrol::read::regions::Window;
use crate::patrol::{Ground, Point, distance};
use std::collections::VecDeque;

/// The metres of wall that a door goes through beyond what is drawn.
const DEPTH: f64 = 1.5;
/// In metres, of a door that is given as a point.
const WIDTH: f64 = 1.0;
/// The metres by which a drawn door may miss its wall.
const MISS: f64 = 0.3;
/// A door with this share of its sides against a barrier is set in it, and not in a doorway.
const EMBEDDED: f64 = 0.4;
/// In square metres. Anything smaller between a door and a wall is no room to lead to.
const NOOK: f64 = 0.5;

/// How a door is drawn, which says where its wall may be when it is not set in one.
#[derive(Clone, Copy)]
pub enum Drawn {
    Point,
    /// Between two points, in cells: the wall is to one side.
    Along(Point, Point),
    /// By colour, which may be a door's swing and says nothing of the wall.
    Coloured,
}

/// In cells; the two more allow for how a wall and a door round differently.
pub fn reach(ground: &Ground) -> usize {
    (DEPTH / ground.metres) as usize + 2
}

/// Puts a door of `terrain` in the cells that it is drawn on. Says whether it joins two sides.
pub fn hang(ground: &mut Ground, mut cells: Vec<usize>, terrain: u8, drawn: Drawn) -> bool {
    let is_barrier = |cell: &usize| ground.terrain(*cell).stops_guards;
    if let Drawn::Point = drawn {
        let (middle, radius) = (ground.middle(cells[0]), WIDTH / 2.0 / ground.metres);
        let is_near = |cell: &usize| distance([ground.middle(*cell), middle]) <= radius;
        let window = Window::around(ground, &cells, radius as usize);
        cells.extend(window.cells().filter(is_barrier).filter(is_near));
    }
    // A door across a passage ends on its walls, and must not open what is behind them.
    let gap: Vec<_> = cells
        .iter()
        .copied()
        .filter(|cell| !is_barrier(cell))
        .collect();
    let is_doorway = fills_passage(ground, &gap);
    for &cell in if is_doorway { &gap } else { &cells } {
        ground.cells[cell] = terrain;
    }
    is_doorway || open(ground, &cells, drawn)
}

/// Whether these open cells are one piece that parts the ground around it.
fn fills_passage(ground: &Ground, cells: &[usize]) -> bool {
    if cells.is_empty() {
        return false;
    }
    let window = Window::around(ground, cells, reach(ground) + 2);
    let mut is_door = vec![false; window.area()];
    (cells.iter()).for_each(|&cell| is_door[window.local(cell)] = true);
    let is_open = |local| !ground.terrain(window.cell(local)).stops_guards;
    let sides = window.regions(|local| !is_door[local] && is_open(local));
    let rim = cells
        .iter()
        .flat_map(|&cell| window.neighbours(window.local(cell)));
    let mut rooms = rim
        .map(|local| sides.labels[local] as usize)
        .filter(|&side| is_room(ground, sides.sizes[side]));
    let first = rooms.next();
    rooms.any(|room| Some(room) != first) && window.regions(|local| is_door[local]).sizes.len() == 2
}

fn is_room(ground: &Ground, cells: usize) -> bool {
    cells >= 3 && cells as f64 * ground.metres.powi(2) >= NOOK
}

/// Deepens the door in `cells` until it touches ground on two sides. Says whether it does.
pub fn open(ground: &mut Ground, cells: &[usize], drawn: Drawn) -> bool {
    let reach = reach(ground);
    let window = Window::around(ground, cells, reach + 2);
    let is_barrier = |local| ground.terrain(window.cell(local)).stops_guards;
    let door: Vec<_> = cells.iter().map(|&cell| window.local(cell)).collect();
    let mut steps = vec![usize::MAX; window.area()];
    door.iter().for_each(|&local| steps[local] = 0);

    let rim = door.iter().flat_map(|&local| window.neighbours(local));
    let rim: Vec<_> = rim.filter(|&local| steps[local] != 0).collect();
    let against = rim.iter().filter(|&&local| is_barrier(local)).count();
    let is_embedded = against as f64 >= EMBEDDED * rim.len() as f64;
    let may_dig = |local| match drawn {
        _ if is_embedded => true,
        Drawn::Point => true,
        Drawn::Along(from, to) => is_beside(from, to, ground.middle(window.cell(local))),
        Drawn::Coloured => false,
    };

    let sides = window.regions(|local| steps[local] != 0 && !is_barrier(local));

    let miss = (MISS / ground.metres) as usize + 1;
    // The first two sides that a flood from the door meets, and the cells where it does.
    let mut met: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut queue = VecDeque::from(door);
    while let Some(local) = queue.pop_front() {
        let (side, step) = (sides.labels[local] as usize, steps[local]);
        if is_room(ground, sides.sizes[side]) {
            match met.iter().position(|(known, _)| *known == side) {
                Some(at) if steps[met[at].1[0]] == step => met[at].1.push(local),
                None if met.len() < 2 => met.push((side, vec![local])),
                _ => {}
            }
        }
        if step > 0 && !(may_dig(local) && step <= if side == 0 { reach } else { miss }) {
            continue;
        }
        for next in window.neighbours(local) {
            if steps[next] == usize::MAX && (step == 0 || may_dig(next)) {
                steps[next] = step + 1;
                queue.push_back(next);
            }
        }
    }
    if met.len() < 2 {
        return false;
    }

    // Every shortest way back is dug, so that the opening is as wide as the door.
    let terrain = ground.cells[cells[0]];
    let mut dug = vec![false; window.area()];
    let mut open: Vec<_> = met.into_iter().flat_map(|(_, cells)| cells).collect();
    while let Some(local) = open.pop() {
        for back in window.neighbours(local) {
            if steps[back] > 0 && steps[back] == steps[local] - 1 && !dug[back] {
                dug[back] = true;
                ground.cells[window.cell(back)] = terrain;
                open.push(back);
            }
        }
    }
    true
}

/// The allowance lets a door shorter than a cell have something beside it.
fn is_beside(from: Point, to: Point, point: Point) -> bool {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let length = x.hypot(y);
    let along = ((point[0] - from[0]) * x + (point[1] - from[1]) * y) / length;
    (-0.75..=length + 0.75).contains(&along)
}
