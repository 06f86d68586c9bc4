//! The words of a reflex in a script, of the intruder's wits, and of what its network is told.

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::words;

words! {
    /// The head of a reflex. Stations follow it, and places count from its start.
    Habit, load_habit {
        /// The ticks from one look to the next, which are also those between two stations.
        beat: 0,
        patience: 1,
        /// The mean pause, in ticks.
        pause: 2,
        /// What takes a beat to 65,536.
        scale: 3,
        /// How many stations there are, and which is at the target.
        stations: 4,
        target: 5,
        network: 6,
    }
}

words! {
    /// A place on the route. A spare one ends the list.
    Station, load_station {
        /// Its leg, and the ticks from that leg's start.
        leg: 0,
        into: 1,
        /// The ticks that the script needs to get here without waits, and those that a fence, a
        /// door or the task then takes.
        effort: 2,
        hold: 3,
        /// When the timetable has the intruder here.
        due: 4,
        /// Where its threats start. They end where those of the next station start.
        threats: 5,
    }
}

words! {
    /// A part of some watcher's round in which it sees a station.
    Threat, load_threat {
        /// Where the belief about that watcher is among the wits.
        belief: 0,
        direction: 1,
        /// What makes a moment of the round count from the start of that part, and its length.
        lead: 2,
        ticks: 3,
        period: 4,
        /// In 256ths, the chance that this part meets an intruder who comes at a random time.
        share: 5,
        /// In 256ths, the chance of being noticed if it is a camera; else 0.
        camera: 6,
    }
}

/// What the network chooses from. Of equals it takes the first.
pub mod order {
    pub const GO: i32 = 0;
    pub const WAIT: i32 = 1;
    pub const BACK: i32 = 2;
    pub const COUNT: usize = 3;
}

/// The words that an intruder with a reflex keeps besides.
pub mod wit {
    /// The order that it follows, the one that it has chosen, and the tick when that takes over.
    pub const ORDER: usize = 0;
    pub const CHOSEN: usize = 1;
    pub const DUE: usize = 2;
    /// The tick of its next look.
    pub const LOOK: usize = 3;
    /// The tick until which it hesitates to set off in the middle of a leg.
    pub const RESUME: usize = 4;
    /// The ticks that it has spent in those hesitations, waiting and backing off.
    pub const LOST: usize = 5;
    /// Of those, the ones in which it backed off.
    pub const BACKED: usize = 6;
    /// The last station that it has passed.
    pub const STATION: usize = 7;
    /// The belief about all that keep to a timetable; then one for each other guard.
    pub const BELIEFS: usize = 8;
}

pub mod belief {
    /// In 256ths. It is 0 for a guard who has not been noticed.
    pub const TRUST: usize = 0;
    pub const DIRECTION: usize = 1;
    /// What takes a tick of the clock to a moment of the guard's round.
    pub const OFFSET: usize = 2;
    /// The tick at which it was last noticed.
    pub const NOTICED: usize = 3;
    pub const WORDS: usize = 4;
}

/// The network's inputs. Four of them tell of each zone of the route.
pub mod input {
    /// How soon after the intruder a guard is expected there, and how shortly before it.
    pub const SOON: usize = 0;
    pub const LATELY: usize = 1;
    /// The chance of meeting a guard there whom it has lost track of.
    pub const BLIND: usize = 2;
    /// How narrowly a camera misses it.
    pub const CAMERA: usize = 3;
    pub const EACH: usize = 4;

    /// The zones: two behind and four ahead, where it stands, and the target.
    pub const HERE: usize = 6 * EACH;
    pub const TARGET: usize = 7 * EACH;
    pub const ZONES: usize = 8 * EACH;

    pub const WAITING: usize = ZONES;
    pub const BACKING: usize = ZONES + 1;
    pub const HESITATING: usize = ZONES + 2;
    /// Whether it is at its task, and the share of that which is done.
    pub const WORKING: usize = ZONES + 3;
    pub const WORK: usize = ZONES + 4;
    /// The shares of its route and of its patience that it has used.
    pub const PROGRESS: usize = ZONES + 5;
    pub const IMPATIENCE: usize = ZONES + 6;
    /// How near the nearest guard is that it notices.
    pub const GUARD: usize = ZONES + 7;
    /// Two: how near a fence, door or task is behind it, and ahead.
    pub const HOLDS: usize = ZONES + 8;
    pub const COUNT: usize = ZONES + 10;
}

/// Room for the inputs, and for any layer of the network.
pub const WIDEST: usize = 48;
