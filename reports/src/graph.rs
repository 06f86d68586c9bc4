//! A story or a model as a graph: nodes in rows, with the start at the top.

mod layout;

use crate::printable;
use layout::Layout;

/// Of a larger graph, only so many nodes are drawn: the marked ones, and those near the start.
pub const MOST_DRAWN: usize = 200;
/// In pixels.
const BOX: [f64; 2] = [136.0, 34.0];
/// In characters.
pub const LONGEST_NAME: usize = 20;
const GREY: &str = "#626b7a";
const RED: &str = "#b3261e";

/// The first node is the start.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    /// A few words under the name.
    pub remark: String,
    pub role: Role,
    pub is_round: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    OnEveryPath,
    Ending,
    Fault,
    Unreachable,
    /// The last four are a model's. Its transitions are nodes too, so that each has a label.
    State,
    Covered,
    Missed,
    Failed,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Open,
    ToFault,
    Uncertain,
    Closed,
}

impl Role {
    /// Its words in the key, its fill and its outline.
    fn look(self) -> [&'static str; 3] {
        match self {
            Self::Plain => ["node", "#ffffff", GREY],
            Self::OnEveryPath => ["on every path", "#e0eafc", "#2b5cc4"],
            Self::Ending => ["ending", "#dff3e4", "#1e7a3c"],
            Self::Fault => ["fault", "#fde3e0", RED],
            Self::Unreachable => ["unreachable", "#eceef1", "#a9b0bb"],
            Self::State => ["state", "#e0eafc", "#2b5cc4"],
            Self::Covered => ["transition taken", "#dff3e4", "#1e7a3c"],
            Self::Missed => ["not covered", "#fff3d6", "#b26a00"],
            Self::Failed => ["failed", "#fde3e0", RED],
        }
    }
}

impl Way {
    /// Its words in the key, its colour and its dashes.
    fn look(self) -> [&'static str; 3] {
        match self {
            Self::Open => ["link", GREY, "none"],
            Self::ToFault => ["shortest way to a fault", RED, "none"],
            Self::Uncertain => ["uncertain", "#b26a00", "6 3"],
            Self::Closed => ["never taken", "#a9b0bb", "2 3"],
        }
    }
}

impl Graph {
    pub fn svg(&self) -> String {
        let layout = Layout::of(self);
        let (width, height) = (layout.width, layout.height);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>"#
        );
        let mut lines: Vec<_> = layout.lines.iter().collect();
        lines.sort_by_key(|(way, _)| *way == Way::ToFault);
        svg.extend(lines.into_iter().map(|(way, points)| arrow(*way, points)));
        for &(node, [x, y]) in &layout.boxes {
            svg += &self.nodes[node].svg(x, y);
        }
        svg + &self.key() + "</svg>\n"
    }

    fn key(&self) -> String {
        use {Role::*, Way::*};
        let roles = [
            OnEveryPath,
            Ending,
            Fault,
            State,
            Covered,
            Missed,
            Failed,
            Unreachable,
        ]
        .into_iter();
        let roles = roles.filter(|role| self.nodes.iter().any(|one| one.role == *role));
        let roles = roles.map(Role::look).map(|[words, fill, line]| {
            (
                words,
                format!(r#"<rect width="20" height="12" rx="3" fill="{fill}" stroke="{line}"/>"#),
            )
        });
        let ways = [ToFault, Uncertain, Closed].into_iter();
        let ways = ways.filter(|way| self.links.iter().any(|link| link.way == *way));
        let ways = ways.map(Way::look).map(|[words, colour, dashes]| {
            (
                words,
                format!(r#"<path d="M0 6H20" stroke="{colour}" stroke-dasharray="{dashes}"/>"#),
            )
        });
        let mut x = 8;
        let entries = roles.chain(ways).map(|(words, sample)| {
            let entry = format!(
                r#"<g transform="translate({x} 8)">{sample}<text x="24" y="10" font-size="11" fill="{GREY}">{words}</text></g>"#
            );
            x += 36 + 6 * words.len();
            entry
        });
        entries.collect()
    }
}

impl Node {
    fn svg(&self, x: f64, y: f64) -> String {
        let [_, fill, line] = self.role.look();
        let corner = if self.is_round { BOX[1] / 2.0 } else { 6.0 };
        let ([width, height], name, remark) = (
            BOX,
            short(&self.name, LONGEST_NAME),
            short(&self.remark, LONGEST_NAME + 3),
        );
        let (left, top) = (x - width / 2.0, y - height / 2.0);
        let (upper, lower) = (y + if remark.is_empty() { 4.0 } else { -2.0 }, y + 11.0);
        format!(
            r#"<rect x="{left:.0}" y="{top:.0}" width="{width}" height="{height}" rx="{corner}" fill="{fill}" stroke="{line}"/><g text-anchor="middle"><text x="{x:.0}" y="{upper:.0}">{name}</text><text x="{x:.0}" y="{lower:.0}" font-size="10" fill="{GREY}">{remark}</text></g>"#
        )
    }
}

/// As text that fits a box.
fn short(text: &str, longest: usize) -> String {
    let text = match text.chars().count() > longest {
        true => format!("{text:.*}…", longest - 1),
        false => text.to_owned(),
    };
    printable(&text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// A curve that is upright at each of its points.
fn arrow(way: Way, points: &[[f64; 2]]) -> String {
    let ([[x, y], ..], [.., [_, before], [tip_x, tip_y]]) = (points, points) else {
        return String::new();
    };
    let [_, colour, dashes] = way.look();
    let mut path = format!("M{x:.0} {y:.0}");
    for [[x0, y0], [x1, y1]] in points.array_windows() {
        let middle = y0.midpoint(*y1);
        path += &format!("C{x0:.0} {middle:.0} {x1:.0} {middle:.0} {x1:.0} {y1:.0}");
    }
    let back = 6.0 * (before - tip_y).signum();
    format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-dasharray="{dashes}"/><path d="M{tip_x:.0} {tip_y:.0}l-3.5 {back}h7z" fill="{colour}"/>"#
    )
}
