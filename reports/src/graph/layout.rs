//! Places for nodes and links, in the manner of Sugiyama, Tagawa and Toda (1981).

use super::{BOX, Graph, MOST_DRAWN, Role, Way};

/// In pixels.
const ROW: f64 = 70.0;
const GAP: f64 = 14.0;
const TOP: f64 = 56.0;
const LEAST_WIDTH: f64 = 760.0;
const SWEEPS: usize = 8;
const MOST_LINKS: usize = 1000;

pub struct Layout {
    pub width: f64,
    pub height: f64,
    /// Nodes, and their centres.
    pub boxes: Vec<(usize, [f64; 2])>,
    pub lines: Vec<(Way, Vec<[f64; 2]>)>,
}

/// A node, or a place where a link crosses a row.
#[derive(Clone, Default)]
struct Slot {
    row: usize,
    x: f64,
    width: f64,
    neighbours: Vec<usize>,
}

impl Layout {
    pub fn of(graph: &Graph) -> Self {
        let (drawn, rows) = rows(graph);
        let slot = |row: &Option<usize>| Slot {
            row: row.unwrap_or(0),
            width: BOX[0],
            ..Slot::default()
        };
        let mut slots: Vec<_> = rows.iter().map(slot).collect();
        let mut chains = Vec::new();
        let links = graph.links.iter().filter(|link| link.from != link.to);
        let links = links.filter_map(|link| Some((link, rows[link.from]?, rows[link.to]?)));
        for (link, from, to) in links.take(MOST_LINKS) {
            let mut chain = vec![link.from];
            for gone in 1..from.abs_diff(to) {
                let row = if from < to { from + gone } else { from - gone };
                chain.push(slots.len());
                slots.push(Slot {
                    row,
                    ..Slot::default()
                });
            }
            chain.push(link.to);
            for &[a, b] in chain.array_windows() {
                slots[a].neighbours.push(b);
                slots[b].neighbours.push(a);
            }
            chains.push((link.way, from < to, chain));
        }
        let mut by_row = vec![Vec::new(); rows.iter().flatten().max().map_or(0, |last| last + 1)];
        for at in drawn.iter().copied().chain(rows.len()..slots.len()) {
            by_row[slots[at].row].push(at);
        }
        let width = arrange(&mut slots, &mut by_row).max(LEAST_WIDTH);
        let centre = |at: usize| [width / 2.0 + slots[at].x, TOP + ROW * slots[at].row as f64];
        let lines = chains.into_iter().map(|(way, is_down, chain)| {
            // Links that go back up keep to one side of those that come down.
            let (aside, half) = if is_down {
                (0.0, BOX[1] / 2.0)
            } else {
                (40.0, -BOX[1] / 2.0)
            };
            let edges = chain.into_iter().flat_map(|at| {
                let [x, y] = centre(at);
                let x = if at < rows.len() { x + aside } else { x };
                [[x, y - half], [x, y + half]]
            });
            let mut points: Vec<_> = edges.skip(1).collect();
            points.pop();
            (way, points)
        });
        Self {
            width,
            height: TOP + ROW * (by_row.len() as f64 - 0.5),
            lines: lines.collect(),
            boxes: drawn.into_iter().map(|at| (at, centre(at))).collect(),
        }
    }
}

/// The nodes to draw, and the row of each. Only links that close a loop go upwards.
fn rows(graph: &Graph) -> (Vec<usize>, Vec<Option<usize>>) {
    let count = graph.nodes.len();
    let mut next = vec![Vec::new(); count];
    graph
        .links
        .iter()
        .for_each(|link| next[link.from].push(link.to));
    let mut drawn = breadth_first(&next);
    let is_marked = |at: usize| {
        matches!(
            graph.nodes[at].role,
            Role::Fault | Role::Ending | Role::Failed
        )
    };
    if count > MOST_DRAWN {
        drawn.sort_by_key(|&at| !(at == 0 || is_marked(at)));
        drawn.truncate(MOST_DRAWN);
    }
    let mut is_waiting = vec![false; count];
    drawn.iter().for_each(|&at| is_waiting[at] = true);
    let mut finished = Vec::new();
    for &root in &drawn {
        depth_first(root, &next, &mut is_waiting, &mut finished);
    }
    let mut rows: Vec<Option<usize>> = vec![None; count];
    let mut least = vec![0; count];
    for &at in finished.iter().rev() {
        let row = least[at];
        rows[at] = Some(row);
        for &to in &next[at] {
            least[to] = least[to].max(row + 1);
        }
    }
    // A node that nothing leads to stands just above where it leads.
    for &at in &drawn {
        let below = next[at].iter().filter_map(|&to| rows[to]).min();
        if at != 0 && rows[at] == Some(0) {
            rows[at] = Some(below.unwrap_or(0).saturating_sub(1));
        }
    }
    (drawn, rows)
}

fn breadth_first(next: &[Vec<usize>]) -> Vec<usize> {
    let mut is_new = vec![true; next.len()];
    let mut order = Vec::new();
    for root in 0..next.len() {
        let mut done = order.len();
        order.extend(std::mem::take(&mut is_new[root]).then_some(root));
        while let Some(&at) = order.get(done) {
            order.extend(
                next[at]
                    .iter()
                    .filter(|&&to| std::mem::take(&mut is_new[to])),
            );
            done += 1;
        }
    }
    order
}

fn depth_first(at: usize, next: &[Vec<usize>], is_waiting: &mut [bool], finished: &mut Vec<usize>) {
    if std::mem::take(&mut is_waiting[at]) {
        for &to in &next[at] {
            depth_first(to, next, is_waiting, finished);
        }
        finished.push(at);
    }
}

/// Orders each row by the mean place of its neighbours, about a centre line. Gives the width.
fn arrange(slots: &mut [Slot], by_row: &mut [Vec<usize>]) -> f64 {
    let mut widest: f64 = 0.0;
    for row in (0..SWEEPS)
        .flat_map(|_| 0..by_row.len())
        .collect::<Vec<_>>()
    {
        let pull = |at: usize| {
            let places = slots[at].neighbours.iter().map(|&other| slots[other].x);
            places.sum::<f64>() / slots[at].neighbours.len().max(1) as f64
        };
        let row = &mut by_row[row];
        row.sort_by(|&a, &b| pull(a).total_cmp(&pull(b)));
        let width: f64 = row.iter().map(|&at| slots[at].width + GAP).sum();
        let mut left = -width / 2.0;
        for &at in &*row {
            slots[at].x = left + (slots[at].width + GAP) / 2.0;
            left += slots[at].width + GAP;
        }
        widest = widest.max(width);
    }
    widest
}
