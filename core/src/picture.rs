//! How a scenario looks, in terms that need no knowledge of its world.

use crate::Frame;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top left; each an index into `looks`.
    pub cells: Vec<u8>,
    pub looks: Vec<Look>,
    /// Where it lies, if it is a map seen from above.
    pub frame: Option<Frame>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// Such as `brick` or `goomba`. It may be a user's text.
    pub name: String,
    pub shape: Shape,
    /// Red, green, blue.
    pub colour: [u8; 3],
    /// In cells, upward from the bottom edge. On a map, a look of height 1 or more stops sight.
    pub height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Nothing is drawn.
    Blank,
    /// A filled cell.
    Block,
    /// The outline of a cell.
    Outline,
    /// A strip along the top of a cell.
    Ledge,
    /// A small disc.
    Dot,
    /// A pole with a pennant.
    Flag,
    /// A rounded body. In a cell, it marks where an actor starts.
    Creature,
    /// A pointed body. In a cell, it marks where an actor starts.
    Spike,
    /// Two rails and their rungs.
    Ladder,
    /// A row of points on the floor of a cell.
    Thorns,
    /// The lower half of a cell.
    Slab,
    /// A triangle that is high at the right, and one that is high at the left.
    Rise,
    Descent,
    /// A ring with a bit.
    Key,
}

impl Shape {
    pub const ALL: [Self; 14] = [
        Self::Blank,
        Self::Block,
        Self::Outline,
        Self::Ledge,
        Self::Dot,
        Self::Flag,
        Self::Creature,
        Self::Spike,
        Self::Ladder,
        Self::Thorns,
        Self::Slab,
        Self::Rise,
        Self::Descent,
        Self::Key,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Block => "block",
            Self::Outline => "outline",
            Self::Ledge => "ledge",
            Self::Dot => "dot",
            Self::Flag => "flag",
            Self::Creature => "creature",
            Self::Spike => "spike",
            Self::Ladder => "ladder",
            Self::Thorns => "thorns",
            Self::Slab => "slab",
            Self::Rise => "rise",
            Self::Descent => "descent",
            Self::Key => "key",
        }
    }
}
