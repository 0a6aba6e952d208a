//! What a player can see, and which instruction wrote it last.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::client::Client;
use super::part::{PartId, Place, PlayerId, Site};
use super::state::World;
use crate::vm::inside::{Content, TRANSFORM};
use crate::vm::{Object, Type, Value};

/// These pass at once, or are the engine's to change.
const FLEETING: [&str; 9] = [
    "trigger",
    "time",
    "timeSamples",
    "clip",
    "pitch",
    "velocity",
    "angularVelocity",
    "IsHeld",
    "currentPlayer",
];

/// Numbers that programs have worked out look alike within this share.
const TOLERANCE: f64 = 1e-3;

/// A variable or a property, named alike for all players.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub part: PartId,
    /// The variable or the property that holds an asset, if the spot is that asset's.
    pub via: Option<Arc<str>>,
    pub name: Arc<str>,
}

#[derive(Clone)]
pub struct Write {
    /// `None` where a control or the network wrote it.
    pub site: Option<Site>,
    /// The behaviours whose events were running, outermost first.
    pub callers: SmallVec<[PartId; 4]>,
    pub is_in_sync: bool,
    pub ty: Type,
}

/// One player's latest writes. Only a lenient world keeps them.
#[derive(Clone, Default)]
pub struct Writes {
    pub properties: BTreeMap<Spot, Write>,
    /// To the variable that is watched.
    pub variable: Option<Write>,
    /// Where each asset that was changed has been found, if anywhere.
    holders: HashMap<PartId, Option<(PartId, Arc<str>)>>,
}

/// A value that can be held against another player's.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// `None` if nothing has set it.
    text: Option<String>,
    floats: Vec<f64>,
    asset: Option<(u128, i64)>,
    /// Null, false, 0 or empty, as what nothing has set is taken to be.
    is_blank: bool,
}

impl Seen {
    pub fn is_set(&self) -> bool {
        self.text.is_some()
    }

    pub fn has_floats(&self) -> bool {
        !self.floats.is_empty()
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank || !self.is_set()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= TOLERANCE * a.abs().max(1.0);
        let has_floats = self.has_floats() && self.floats.len() == other.floats.len();
        (self.text == other.text && self.asset == other.asset)
            || (self.is_blank() && other.is_blank())
            || (has_floats && self.floats.iter().zip(&other.floats).all(is_near))
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.as_deref().unwrap_or("its first value"))
    }
}

fn floats(value: &Value) -> Option<Vec<f64>> {
    match value {
        &Value::Single(number) => Some(vec![number.into()]),
        &Value::Double(number) => Some(vec![number]),
        Value::Vector2(parts) => Some(parts.map(f64::from).into()),
        Value::Vector3(parts) => Some(parts.map(f64::from).into()),
        _ => {
            let Content::Fields(fields) = value.content()? else { return None };
            Some(fields.iter().map(floats).collect::<Option<Vec<_>>>()?.concat())
        }
    }
}

impl Client<'_> {
    /// The name under which a player sees a property. `None` if they don't.
    fn visible_name<'n>(&self, id: PartId, name: &'n str) -> Option<&'n str> {
        let part = self.part(id);
        if FLEETING.contains(&name) || part.is_a("UnityEngineRigidbody") {
            return None;
        } else if !part.is_a(TRANSFORM) {
            return Some(name);
        }
        let is_loose = ["Rigidbody", "VRCPickup", "VRCObjectSync"]
            .iter()
            .any(|it| self.component(id, it).is_some());
        match name {
            "localScale" | "sizeDelta" | "parent" => Some(name),
            _ if is_loose => None,
            "position" | "localPosition" | "anchoredPosition" => Some("localPosition"),
            "rotation" | "localRotation" | "eulerAngles" | "localEulerAngles" | "forward"
            | "up" | "right" => Some("localRotation"),
            _ => None,
        }
    }
}

impl World<'_> {
    /// Notes that a property is being written.
    pub(super) fn note_write(&mut self, at: Place, name: &str, value: &Value) {
        let Some(seen) = self.client(at.player).visible_name(at.part, name) else { return };
        let (part, via) = match at.part.is_shared() {
            true => (at.part, None),
            false if let Some((part, via)) = self.holder_of(at) => (part, Some(via)),
            false => return,
        };
        let ty = match seen {
            "localPosition" => Some(Type::known("UnityEngineVector3")),
            "localRotation" => Some(Type::known("UnityEngineQuaternion")),
            _ => value.type_of(),
        };
        let write = self.write_by(self.running_site(), ty);
        let spot = Spot { part, via, name: seen.into() };
        self.client_mut(at.player).writes.properties.insert(spot, write);
    }

    pub(super) fn write_by(&self, site: Option<Site>, ty: Option<Type>) -> Write {
        let ty = ty.unwrap_or_else(|| Type::known("SystemObject"));
        Write {
            site,
            callers: self.turn.waiting.iter().map(|(at, _)| at.part).collect(),
            is_in_sync: self.turn.is_in_sync,
            ty,
        }
    }

    /// The renderer whose material an asset is, or else the running behaviour's field that holds it.
    fn holder_of(&mut self, asset: Place) -> Option<(PartId, Arc<str>)> {
        let client = self.client(asset.player);
        if let Some(known) = client.writes.holders.get(&asset.part) {
            return known.clone();
        }
        let identity = client.handle(asset.part).identity();
        let is_it = |value: &Value| matches!(value, Value::Object(it) if it.identity() == identity);
        let renderers =
            client.parts.iter().filter(|it| it.1.properties.get("material").is_some_and(is_it));
        let renderer = renderers.map(|(id, _)| (*id, Arc::from("material"))).min();
        let found = renderer.or_else(|| {
            let caller = self.running_site()?.at;
            let mut fields = self.code(caller)?.program.variables.exports.iter();
            let field =
                self.inspect(caller, |it| fields.find(|name| it.get(name).is_ok_and(is_it)));
            Some((caller.part, field??.as_str().into()))
        });
        let found = found.filter(|(part, _)| part.is_shared());
        self.client_mut(asset.player).writes.holders.insert(asset.part, found.clone());
        found
    }

    /// What a player sees of a property. `None` if its object is hidden from them.
    pub(super) fn look(&mut self, player: PlayerId, spot: &Spot, ty: &Type) -> Option<Seen> {
        let client = self.client(player);
        let object = client.knows(spot.part).then(|| client.handle(spot.part))?;
        let is_shown = match &*spot.name {
            "activeSelf" => {
                client.holder(spot.part).parent.is_none_or(|it| client.is_active_in_hierarchy(it))
            }
            _ => client.is_active_in_hierarchy(spot.part),
        };
        if object.is_gone() || !is_shown {
            return None;
        }
        let object = match &spot.via {
            Some(via) => self.object_in(player.at(spot.part), via),
            None => Some(object),
        };
        let value = object.and_then(|it| self.property(player, &it, &spot.name, ty));
        Some(self.seen(player, value.as_ref()))
    }

    fn object_in(&mut self, at: Place, name: &str) -> Option<Object> {
        let variable = self.inspect(at, |machine| machine.behaviour().get_variable(name).ok());
        match variable.unwrap_or_else(|| self.part(at).properties.get(name).cloned())? {
            Value::Object(object) => Some(object),
            _ => None,
        }
    }

    pub(super) fn seen(&self, player: PlayerId, value: Option<&Value>) -> Seen {
        let Some(value) = value else { return Seen::default() };
        let (mut text, mut asset) = (self.show(player, value), None);
        if let Value::Object(object) = value {
            asset = self.client(player).asset_id(object);
            text = asset.and(object.name()).map_or(text, |name| Value::from(name).to_string());
        }
        let floats = floats(value).unwrap_or_default();
        let is_blank = matches!(&*text, "null" | "false" | "0" | "\"\"" | "[]")
            || (!floats.is_empty() && floats.iter().all(|it| it.abs() <= TOLERANCE));
        Seen { text: Some(text), floats, asset, is_blank }
    }

    /// As a scenario names it.
    pub(super) fn path_to(&self, player: PlayerId, spot: &Spot) -> String {
        let (client, part) = (self.client(player), self.part(player.at(spot.part)));
        let is_plain = part.class.is_empty() || part.is_game_object() || part.is_a(TRANSFORM);
        let via = spot.via.as_ref().map(|it| format!(".{it}")).unwrap_or_default();
        let head = if is_plain { client.path_of(spot.part) } else { client.full_name(spot.part) };
        format!("{head}{via}.{}", spot.name)
    }
}
