//! What the players do in one run.

use std::fmt;

use crate::world::body::Gesture;
use crate::world::given::Given;
use crate::world::network::Lag;

/// How long all has to settle after the last move, in seconds.
pub const SETTLING: f32 = 10.0;

/// In tenths of a second: the least time between two moves of one player, and from a join to the
/// joiner's first move or to their leaving.
const BETWEEN_MOVES: u32 = 2;
const BEFORE_FIRST_MOVE: u32 = 30;
const BEFORE_LEAVING: u32 = 10;

/// What one player does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Deed {
    /// Clicks an object, after giving its control's property of this name a value.
    Click(String, Option<(&'static str, Given)>),
    /// Does something else to an object.
    Gesture(Gesture, String),
    /// Comes into the instance.
    Join,
    /// Leaves it.
    Leave,
}

/// One step of a finding. It displays as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The tenths of a second since the move before.
    pub pause: u32,
    /// Who makes it.
    pub player: String,
    /// What they do.
    pub deed: Deed,
}

#[derive(Clone, Debug)]
pub struct Script {
    /// How many of the cast are there from the start.
    pub players: usize,
    pub lag: Lag,
    pub moves: Vec<Move>,
}

impl Deed {
    /// The path of what it is done to.
    pub fn object(&self) -> Option<&str> {
        match self {
            Self::Click(object, _) | Self::Gesture(_, object) => Some(object),
            Self::Join | Self::Leave => None,
        }
    }
}

impl Move {
    /// Its pause in seconds.
    pub fn seconds(&self) -> f32 {
        self.pause as f32 / 10.0
    }
}

/// The shortest pause after which a person can act again, or leave.
pub fn least_pause(earlier: &[Move], player: &str, is_leaving: bool) -> u32 {
    let Some(own) = earlier.iter().rposition(|it| it.player == player) else { return 0 };
    let needed = match (&earlier[own].deed, is_leaving) {
        (Deed::Join, true) => BEFORE_LEAVING,
        (Deed::Join, false) => BEFORE_FIRST_MOVE,
        (_, true) => 0,
        (_, false) => BETWEEN_MOVES,
    };
    needed.saturating_sub(earlier[own + 1..].iter().map(|it| it.pause).sum())
}

impl Script {
    /// The same with other moves, slowed down to what people can do.
    pub fn with_moves(&self, moves: impl IntoIterator<Item = Move>) -> Self {
        let mut paced = Vec::new();
        for next in moves {
            let least = least_pause(&paced, &next.player, matches!(next.deed, Deed::Leave));
            paced.push(Move { pause: next.pause.max(least), ..next });
        }
        Self { moves: paced, ..*self }
    }

    pub fn with_lag(&self, seconds: f32) -> Self {
        Self { lag: Lag { seconds, ..self.lag }, ..self.clone() }
    }

    pub fn has_joins(&self) -> bool {
        self.moves.iter().any(|it| matches!(it.deed, Deed::Join))
    }

    /// Whether one player makes all the moves, and nobody comes or goes.
    pub fn is_solo(&self) -> bool {
        self.moves.iter().all(|it| it.deed.object().is_some() && it.player == self.moves[0].player)
    }
}

impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Click(object, None) => write!(f, "clicks {object}"),
            Self::Click(object, Some((_, value))) => write!(f, "sets {object} to {value}"),
            Self::Gesture(Gesture::PickUp, object) => write!(f, "picks up {object}"),
            Self::Gesture(gesture, object) => write!(f, "{}s {object}", gesture.key()),
            Self::Join => f.write_str("joins"),
            Self::Leave => f.write_str("leaves"),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.player, self.deed)
    }
}
