//! How long each message takes. A seed fixes one time for each way, so a step that is left out
//! changes none of the others.

use crate::world::clock::frames_in;
use crate::world::part::{PartId, PlayerId};
use crate::world::random::Random;
use crate::world::state::{Message, World};

/// A network on which messages take time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lag {
    /// The longest that a message takes. With 0, all arrive at once.
    pub seconds: f32,
    /// Decides each delay, and who is the next master.
    pub seed: u32,
}

impl Message {
    pub fn sender(&self) -> PlayerId {
        match *self {
            Self::Event { from, .. } | Self::Values { from, .. } | Self::Save(from) => from,
            Self::Serialize(at) | Self::Transfer { asker: at, .. } => at.player,
            Self::Property { from, .. } => from.player,
        }
    }
}

impl World<'_> {
    /// In frames. One sender's events and changes of owner all take as long, and so keep their order.
    /// Values first wait, and then travel to each receiver.
    pub(super) fn delay_of(&self, message: &Message) -> u64 {
        let longest = self.server.lag.map_or(0, |lag| frames_in(lag.seconds));
        let (way, player, part, longest) = match *message {
            _ if longest == 0 => return 0,
            Message::Serialize(at) => (1, at.player, at.part, longest / 2),
            Message::Values { to, .. } => (2, to.player, to.part, longest / 2),
            _ => (3, message.sender(), PartId(0), longest),
        };
        1 + self.draw(way, player, part) % longest.max(1)
    }

    /// Which of those who stay is the master once the old one has left.
    pub(in crate::world) fn next_master(&self, staying: &[PlayerId]) -> Option<PlayerId> {
        let rank = |player: &PlayerId| self.server.lag.map(|_| self.draw(4, *player, PartId(0)));
        staying.iter().copied().min_by_key(rank)
    }

    /// By the player's name, which stays when others are left out.
    fn draw(&self, way: u64, player: PlayerId, part: PartId) -> u64 {
        let seed = self.server.lag.map_or(0, |lag| lag.seed);
        let name = self.client(player).name.bytes().map(u64::from);
        Random::mixed([seed.into(), way, part.0 as u64].into_iter().chain(name))
    }
}
