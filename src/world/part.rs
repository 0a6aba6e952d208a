//! A GameObject, a component or an asset, and where it stands.

use std::rc::Rc;

use foldhash::HashMap;

use crate::catalog::derives_from;
use crate::inspect::Piece;
use crate::vm::inside::{GAME_OBJECT, Quaternion, Vector};
use crate::vm::{Address, Text, Type, Value};

pub const COMPONENT: &str = "UnityEngineComponent";

/// Counts those who have ever joined, from 0. `playerId` is one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub usize);

/// The same for all players, unless one of them has made the part for themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub usize);

/// One player's copy of one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub player: PlayerId,
    pub part: PartId,
}

/// An instruction, in one player's copy of a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub at: Place,
    /// The program's position among the plan's codes.
    pub code: usize,
    pub address: Address,
}

impl PlayerId {
    pub fn at(self, part: PartId) -> Place {
        Place { player: self, part }
    }
}

/// When the owner of a behaviour sends its synced variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyncMethod {
    /// After `RequestSerialization`.
    #[default]
    Manual,
    /// When one has changed, and five times a second.
    Continuous,
    /// Never. The behaviour takes no network events either.
    None,
}

/// Where a part comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The setup lists it, so nothing is known of it but what gets set.
    Listed,
    Scene,
    /// It isn't in the scene, and is only there to be instantiated.
    Prefab,
    /// One player has instantiated it, and the network knows nothing of it.
    Local,
    /// It is one of this player's player objects.
    Player(PlayerId),
}

/// What makes a component a behaviour that has a program.
#[derive(Clone, Copy)]
pub struct Role {
    /// Its position among the plan's codes.
    pub code: usize,
    pub sync: SyncMethod,
    /// Otherwise it only has its variables.
    pub runs: bool,
}

/// How a GameObject stands in its parent, as far as that is known.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub position: Option<Vector<3>>,
    pub rotation: Option<Quaternion>,
    pub scale: Option<Vector<3>>,
}

/// What a scenario calls a GameObject. It stays when the object is renamed or moved.
#[derive(Clone, Default)]
pub struct Label {
    pub name: Option<Rc<str>>,
    /// Its number among siblings of that name, if there are any.
    pub twin: Option<usize>,
    pub above: Option<PartId>,
}

#[derive(Clone)]
pub struct Part<'a> {
    pub ty: Type,
    /// As C# or the Inspector has it: `Slider`. Empty if it isn't known.
    pub class: &'a str,
    pub origin: Origin,
    /// A component's GameObject. Anything else is its own.
    pub holder: PartId,
    pub label: Label,
    pub name: Option<Text>,
    pub parent: Option<PartId>,
    pub children: Vec<PartId>,
    /// The Transform comes first.
    pub components: Vec<PartId>,
    pub pose: Pose,
    /// Whether a GameObject is active, or a behaviour enabled.
    pub is_on: bool,
    pub role: Option<Role>,
    /// What the scene stores of it, or of what it is a copy of.
    pub piece: Option<&'a Piece>,
    /// In a copy: the parts that take the place of those that the piece refers to.
    pub links: Option<Rc<HashMap<PartId, PartId>>>,
    /// What has been set.
    pub properties: HashMap<String, Value>,
}

impl Part<'_> {
    pub fn new(ty: Type, origin: Origin, holder: PartId) -> Self {
        let (class, label, name, parent, children, components, pose) = Default::default();
        let (role, piece, links, properties) = Default::default();
        let is_on = true;
        Self {
            ty,
            class,
            origin,
            holder,
            label,
            name,
            parent,
            children,
            components,
            pose,
            is_on,
            role,
            piece,
            links,
            properties,
        }
    }

    pub fn is_a(&self, udon_type: &str) -> bool {
        derives_from(self.ty.udon_name(), udon_type)
    }

    pub fn is_game_object(&self) -> bool {
        self.ty.udon_name() == GAME_OBJECT
    }

    /// Whether all its components and children are known.
    pub fn is_whole(&self) -> bool {
        self.piece.is_some_and(|piece| !piece.is_partial)
    }

    /// Whether it is known what is just above it.
    pub fn is_placed(&self) -> bool {
        self.piece.is_some_and(|piece| !piece.is_adrift) || self.properties.contains_key("parent")
    }

    /// The part that a position in the scene means to this one.
    pub fn linked(&self, position: usize) -> PartId {
        let id = PartId(position);
        self.links.as_ref().and_then(|links| links.get(&id)).copied().unwrap_or(id)
    }
}
