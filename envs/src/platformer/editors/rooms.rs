//! Rooms that adjoin, as one level or as one each.

use crate::platformer::level::{Cell, Draft, Tile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What to make of LDtk levels that open into each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rooms {
    /// Join them, unless several have a start.
    #[default]
    Auto,
    /// They are one level.
    Join,
    /// Each is a level, from where it is entered to where it is left.
    Apart,
}

pub(super) struct Room {
    pub name: String,
    /// The world and depth that it lies in, and its top left there in tiles. Rooms without a
    /// place adjoin nothing.
    pub place: Option<([i64; 2], [i64; 2])>,
    pub draft: Result<Draft, String>,
}

/// One level of a file.
pub(in crate::platformer) struct Part {
    pub name: String,
    /// The names of the rooms that it is made of.
    pub rooms: Vec<String>,
    pub draft: Result<Draft, String>,
}

pub(super) fn arrange(rooms: Vec<Room>, choice: Rooms) -> Vec<Part> {
    let has_start = |room: &Room| {
        room.draft
            .as_ref()
            .is_ok_and(|draft| !draft.starts.is_empty())
    };
    let mut firsts: Vec<_> = (0..rooms.len()).collect();
    firsts.sort_by_key(|&index| !has_start(&rooms[index]));
    let mut seen = vec![false; rooms.len()];
    let mut parts = Vec::new();
    for first in firsts {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        // Each room of the group, and the one from which it is entered.
        let mut group = vec![(first, first)];
        let mut next = 0;
        while let Some(&(from, _)) = group.get(next) {
            next += 1;
            for to in 0..rooms.len() {
                if !seen[to] && !opening(&rooms[from], &rooms[to]).is_empty() {
                    seen[to] = true;
                    group.push((to, from));
                }
            }
        }
        let members: Vec<_> = group.iter().map(|&(index, _)| &rooms[index]).collect();
        let several = members.iter().filter(|room| has_start(room)).count() > 1;
        let joined = match choice {
            _ if members.len() == 1 => None,
            Rooms::Auto if !several => Some(join(&members)).filter(Result::is_ok),
            Rooms::Join => Some(join(&members)),
            _ => None,
        };
        match joined {
            Some(draft) => parts.push((first, members, draft)),
            None => parts.extend(
                group
                    .iter()
                    .map(|&(index, _)| (index, vec![&rooms[index]], apart(&rooms, &group, index))),
            ),
        }
    }
    parts.sort_by_key(|&(index, ..)| index);
    let part = |(index, members, draft): (usize, Vec<&Room>, _)| Part {
        name: rooms[index].name.clone(),
        rooms: members.iter().map(|room| room.name.clone()).collect(),
        draft,
    };
    parts.into_iter().map(part).collect()
}

/// The open cells of `from` that have an open cell of `to` beside them.
fn opening(from: &Room, to: &Room) -> Vec<Cell> {
    let (Some((here, at)), Some((there, other_at)), Ok(own), Ok(other)) =
        (from.place, to.place, &from.draft, &to.draft)
    else {
        return Vec::new();
    };
    let size = |draft: &Draft| [draft.grid.width as i64, draft.grid.height as i64];
    let offset = [0, 1].map(|axis| other_at[axis] - at[axis]);
    let near = |axis: usize| {
        (offset[axis] - 1).max(0)..(offset[axis] + size(other)[axis] + 1).min(size(own)[axis])
    };
    let is_open = |draft: &Draft, [x, y]: [i64; 2]| {
        let inside = (0..size(draft)[0]).contains(&x) && (0..size(draft)[1]).contains(&y);
        inside && !draft.grid.get([x as usize, y as usize]).is_solid()
    };
    let leads_on = |&[x, y]: &[i64; 2]| {
        let beside = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
        is_open(own, [x, y])
            && beside
                .iter()
                .any(|[x, y]| is_open(other, [x - offset[0], y - offset[1]]))
    };
    let cells = near(0)
        .filter(|_| here == there)
        .flat_map(|x| near(1).map(move |y| [x, y]));
    cells
        .filter(leads_on)
        .map(|cell| cell.map(|n| n as usize))
        .collect()
}

fn apart(rooms: &[Room], group: &[(usize, usize)], index: usize) -> Result<Draft, String> {
    let (room, mut draft) = (&rooms[index], rooms[index].draft.clone()?);
    let marked = !draft.exits.is_empty();
    for &(to, from) in group.iter().filter(|(to, from)| to != from) {
        if to == index && draft.starts.is_empty() {
            draft.entrance = opening(room, &rooms[from]).last().copied();
        } else if from == index && !marked {
            draft.exits.extend(opening(room, &rooms[to]));
            let sentence = format!("The way into {} is an exit.", rooms[to].name);
            draft.remarks.sentences.push(sentence);
        }
    }
    Ok(draft)
}

/// The rooms all have a place and a draft.
fn join(rooms: &[&Room]) -> Result<Draft, String> {
    let placed: Vec<_> = rooms
        .iter()
        .filter_map(|room| Some((room.place?.1, room.draft.as_ref().ok()?)))
        .collect();
    let least = [0, 1].map(|axis| placed.iter().map(|(at, _)| at[axis]).min().unwrap_or(0));
    let corner = |at: &[i64; 2]| [0, 1].map(|axis| (at[axis] - least[axis]) as usize);
    let width = placed
        .iter()
        .map(|(at, room)| corner(at)[0] + room.grid.width)
        .max();
    let height = placed
        .iter()
        .map(|(at, room)| corner(at)[1] + room.grid.height)
        .max();
    let joined = Draft::new(width.unwrap_or(0), height.unwrap_or(0));
    let mut whole =
        joined.map_err(|why| format!("with its rooms joined, {why}, or set rooms = \"apart\""))?;

    let (width, height) = (whole.grid.width, whole.grid.height);
    let mut covered = vec![false; width * height];
    for (at, room) in placed {
        let [left, top] = corner(&at);
        let moved = |[x, y]: Cell| [x + left, y + top];
        for cell in room.grid.cells() {
            whole.lay(moved(cell), room.grid.get(cell));
            covered[moved(cell)[0] * height + moved(cell)[1]] = true;
        }
        let mut room = room.clone();
        room.sprites
            .iter_mut()
            .for_each(|sprite| sprite.cell = moved(sprite.cell));
        let ways = room.sprites.iter_mut().map(|sprite| &mut sprite.way);
        for way in ways.chain(room.lifts.iter_mut().map(|lift| &mut lift.way)) {
            way.points
                .iter_mut()
                .for_each(|[x, y]| (*x, *y) = (*x + left as f64, *y + top as f64));
        }
        whole.sprites.extend(room.sprites);
        whole.lifts.extend(room.lifts);
        whole.rails.extend(room.rails.into_iter().map(moved));
        whole.starts.extend(room.starts.into_iter().map(moved));
        whole.exits.extend(room.exits.into_iter().map(moved));
        whole.remarks.merge(room.remarks, [left, top]);
    }

    // Where no room is there is rock, but for the sky above an open top and the pit below an open floor.
    for (x, column) in covered.chunks(height).enumerate() {
        let first = column.iter().position(|&covered| covered).unwrap_or(0);
        let last = column.iter().rposition(|&covered| covered).unwrap_or(0);
        let [sky, pit] = [first, last].map(|y| !whole.grid.get([x, y]).is_solid());
        let is_rock = |&y: &usize| !(column[y] || (sky && y < first) || (pit && y > last));
        (0..height)
            .filter(is_rock)
            .for_each(|y| whole.grid.set([x, y], Tile::Solid));
    }
    let names: Vec<_> = rooms
        .iter()
        .map(|room| room.name.as_str())
        .take(12)
        .collect();
    let more = if rooms.len() > names.len() {
        " and more"
    } else {
        ""
    };
    let sentence = format!(
        "It joins {} rooms: {}{more}.",
        rooms.len(),
        names.join(", ")
    );
    whole.remarks.sentences.push(sentence);
    Ok(whole)
}
