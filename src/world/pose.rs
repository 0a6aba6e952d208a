//! Transforms: how a GameObject stands in its parent and in the world, as far as the scene tells.

use super::client::Client;
use super::part::{Origin, PartId, Place, Pose};
use super::plan::RECT_TRANSFORM;
use super::state::World;
use crate::vm::inside::{AXES, Argument, IDENTITY, Outcome, Quaternion, Vector, assemble};
use crate::vm::{Type, Value};

pub type Vector3 = Vector<3>;

const DIRECTIONS: [&str; 3] = ["right", "up", "forward"];

/// What a vector stands for, and so which parts of a transform bear on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Point,
    Vector,
    Direction,
}

fn times<const N: usize>(left: Vector<N>, right: Vector<N>) -> Vector<N> {
    left.zip(right, |left, right| left * right)
}

fn over(left: Vector3, right: Vector3) -> Vector3 {
    left.zip(right, |left, right| if right == 0.0 { 0.0 } else { left / right })
}

/// `None` stays unknown, which a property of a value type holds as null.
pub fn value_of(known: Option<impl Outcome>) -> Value {
    known.into_value().unwrap_or_default()
}

pub fn known<T: Argument>(value: &Value) -> Option<T> {
    Option::<T>::read(value).ok().flatten()
}

impl Client<'_> {
    fn pose(&self, id: PartId) -> Pose {
        let pose = self.part(id).pose;
        let Some(rect) = self.rect_transform(id) else { return pose };
        let position = || {
            let Vector([x, y]) = self.anchor(rect)? + self.pair(rect, "anchoredPosition")?;
            Some(Vector([x, y, pose.position?.0[2]]))
        };
        Pose { position: position(), ..pose }
    }

    /// The poses of a GameObject and of those above it, up to the world.
    fn poses(&self, id: Option<PartId>) -> Option<Vec<Pose>> {
        let lineage = id.into_iter().flat_map(|id| self.lineage(id));
        lineage.map(|part| part.is_placed().then(|| self.pose(part.holder))).collect()
    }

    /// From the space of a GameObject into the world's.
    pub fn to_world(
        &self,
        id: Option<PartId>,
        mut vector: Vector3,
        meaning: Meaning,
    ) -> Option<Vector3> {
        for pose in self.poses(id)? {
            if meaning != Meaning::Direction && vector.0 != [0.0; 3] {
                vector = times(vector, pose.scale?);
            }
            if vector.0 != [0.0; 3] {
                vector = pose.rotation?.turn(vector);
            }
            if meaning == Meaning::Point {
                vector = vector + pose.position?;
            }
        }
        Some(vector)
    }

    pub fn to_local(
        &self,
        id: Option<PartId>,
        mut vector: Vector3,
        meaning: Meaning,
    ) -> Option<Vector3> {
        for pose in self.poses(id)?.into_iter().rev() {
            if meaning == Meaning::Point {
                vector = vector - pose.position?;
            }
            vector = pose.rotation?.inverse().turn(vector);
            if meaning != Meaning::Direction {
                vector = over(vector, pose.scale?);
            }
        }
        Some(vector)
    }

    fn rotation(&self, id: Option<PartId>) -> Option<Quaternion> {
        self.poses(id)?
            .into_iter()
            .try_fold(IDENTITY, |below, pose| Some(pose.rotation?.after(below)))
    }

    /// How long a GameObject's own axes would be in the world, if it had this scale.
    fn stretch(&self, id: PartId, scale: Vector3) -> Option<Vector3> {
        let (part, rotation) = (self.part(id), self.rotation(Some(id))?);
        let along = |axis: Vector3| {
            let axis_above = part.pose.rotation?.turn(times(axis, scale));
            Some(self.to_world(part.parent, axis_above, Meaning::Vector)?.dot(rotation.turn(axis)))
        };
        Some(Vector([along(AXES[0])?, along(AXES[1])?, along(AXES[2])?]))
    }

    /// A property of the Transform of a GameObject. Where the hierarchy doesn't tell, what was set does.
    pub fn spatial(&self, id: PartId, name: &str) -> Option<Value> {
        let set = |name| self.part(*self.part(id).components.first()?).properties.get(name);
        let rotation = || self.rotation(Some(id)).or_else(|| known(set("rotation")?));
        let value = match name {
            "localPosition" => value_of(self.pose(id).position),
            "localRotation" => value_of(self.part(id).pose.rotation),
            "localScale" => value_of(self.part(id).pose.scale),
            "localEulerAngles" => {
                value_of(self.part(id).pose.rotation.map(Quaternion::euler_angles))
            }
            "position" => {
                let position = self.to_world(Some(id), Vector([0.0; 3]), Meaning::Point);
                value_of(position.or_else(|| known(set(name)?)))
            }
            "rotation" => value_of(rotation()),
            "eulerAngles" => value_of(rotation().map(Quaternion::euler_angles)),
            "lossyScale" => value_of(self.stretch(id, self.part(id).pose.scale?)),
            "localToWorldMatrix" => matrix(|vector, it| self.to_world(Some(id), vector, it))?,
            "worldToLocalMatrix" => matrix(|vector, it| self.to_local(Some(id), vector, it))?,
            "rect" => {
                let rect = self.rect_transform(id)?;
                let size = self.size(rect)?;
                let corner = times(size, self.pair(rect, "pivot")?) * -1.0;
                assemble(
                    "UnityEngineRect",
                    [corner.0, size.0].concat().into_iter().map(Value::from).collect(),
                )
                .ok()?
            }
            _ => value_of(Some(
                rotation()?.turn(AXES[DIRECTIONS.iter().position(|it| *it == name)?]),
            )),
        };
        // Null keeps a stored value from being read where it no longer holds.
        Some(value).filter(|value| !value.is_null() || self.part(id).origin != Origin::Listed)
    }

    /// The RectTransform of a GameObject of the scene.
    fn rect_transform(&self, id: PartId) -> Option<PartId> {
        let first = self.part(id).components.first().copied();
        first.filter(|&it| {
            self.part(it).ty.udon_name() == RECT_TRANSFORM && self.part(it).piece.is_some()
        })
    }

    fn pair(&self, rect: PartId, name: &str) -> Option<Vector<2>> {
        known(&self.held(rect, name, &Type::known("UnityEngineVector2"))?)
    }

    /// A rectangle grows with the one around it. What a layout group does to it, only the engine knows.
    fn size(&self, rect: PartId) -> Option<Vector<2>> {
        let (mut size, mut share) = (Vector([0.0; 2]), Vector([1.0; 2]));
        for rect in self.lineage(rect).map_while(|part| self.rect_transform(part.holder)) {
            if self.is_laid_out(rect) || self.component(rect, "ContentSizeFitter").is_some() {
                return None;
            }
            size = size + times(share, self.pair(rect, "sizeDelta")?);
            share = times(share, self.pair(rect, "anchorMax")? - self.pair(rect, "anchorMin")?);
            if share.0 == [0.0; 2] {
                break;
            }
        }
        Some(size)
    }

    fn is_laid_out(&self, rect: PartId) -> bool {
        let siblings =
            self.holder(rect).parent.into_iter().flat_map(|it| &self.part(it).components);
        siblings.map(|&it| self.part(it)).any(|it| it.is_on && it.class.ends_with("LayoutGroup"))
    }

    /// The point in its parent from which a rectangle's `anchoredPosition` counts.
    fn anchor(&self, rect: PartId) -> Option<Vector<2>> {
        let Some(outer) = self.holder(rect).parent.and_then(|it| self.rect_transform(it)) else {
            return Some(Vector([0.0; 2]));
        };
        let (least, most) = (self.pair(rect, "anchorMin")?, self.pair(rect, "anchorMax")?);
        let share =
            least + times(most - least, self.pair(rect, "pivot")?) - self.pair(outer, "pivot")?;
        (!self.is_laid_out(rect)).then_some(times(share, self.size(outer)?))
    }

    /// Whether a GameObject has a VRC Object Sync, or the early SDKs' box for it.
    fn syncs_position(&self, id: PartId) -> bool {
        let mut pieces = self.part(id).components.iter().filter_map(|&it| self.part(it).piece);
        pieces.any(|it| {
            it.class == "VRCObjectSync" || it.behaviour.as_ref().is_some_and(|it| it.syncs_position)
        })
    }

    fn set_local_position(&mut self, id: PartId, position: Option<Vector3>) {
        self.part_mut(id).pose.position = position;
        if let Some(rect) = self.rect_transform(id) {
            let anchored =
                position.zip(self.anchor(rect)).map(|(Vector([x, y, _]), it)| Vector([x, y]) - it);
            self.part_mut(rect)
                .properties
                .insert("anchoredPosition".to_owned(), value_of(anchored));
        }
    }
}

fn matrix(map: impl Fn(Vector3, Meaning) -> Option<Vector3>) -> Option<Value> {
    let columns = AXES.map(|axis| (axis, Meaning::Vector, 0.0)).into_iter();
    let mut fields = Vec::new();
    for (vector, meaning, last) in columns.chain([(Vector([0.0; 3]), Meaning::Point, 1.0)]) {
        fields.extend(map(vector, meaning)?.0.into_iter().chain([last]).map(Value::Single));
    }
    assemble("UnityEngineMatrix4x4", fields).ok()
}

impl World<'_> {
    /// Sets a property of a Transform. Null makes it unknown.
    pub(super) fn write_spatial(&mut self, at: Place, name: &str, value: Value) {
        let client = self.client_mut(at.player);
        let (id, parent) = (client.part(at.part).holder, client.holder(at.part).parent);
        let is_placed = client.part(id).is_placed();
        let is_rotation = matches!(name, "rotation" | "localRotation");
        let vector = (!is_rotation).then(|| known::<Vector3>(&value)).flatten();
        let rotation = is_rotation.then(|| known::<Quaternion>(&value)).flatten();
        client.part_mut(at.part).properties.insert(name.to_owned(), value);
        let (local, stale) = match name {
            "localPosition" => {
                client.set_local_position(id, vector);
                (name, "position")
            }
            "position" => {
                let local = vector
                    .filter(|_| is_placed)
                    .and_then(|it| client.to_local(parent, it, Meaning::Point));
                client.set_local_position(id, local);
                ("localPosition", "localPosition")
            }
            "localRotation" => {
                client.part_mut(id).pose.rotation = rotation;
                (name, "rotation")
            }
            "rotation" => {
                let above = client.rotation(parent).filter(|_| is_placed);
                client.part_mut(id).pose.rotation =
                    above.zip(rotation).map(|(above, it)| above.inverse().after(it));
                ("localRotation", "localRotation")
            }
            "localScale" => return client.part_mut(id).pose.scale = vector,
            "eulerAngles" | "localEulerAngles" => {
                let name = if name == "eulerAngles" { "rotation" } else { "localRotation" };
                return self.write_spatial(at, name, value_of(vector.map(Quaternion::euler)));
            }
            _ if let Some(axis) = DIRECTIONS.iter().position(|it| *it == name) => {
                let rotation = vector.and_then(|it| match axis {
                    2 => Quaternion::looking(it, AXES[1]).ok(),
                    _ => Quaternion::between(AXES[axis], it).ok(),
                });
                return self.write_spatial(at, "rotation", value_of(rotation));
            }
            // These move a rectangle's edges.
            "offsetMin" | "offsetMax" | "anchoredPosition3D" => {
                let unknown =
                    ["sizeDelta", "anchoredPosition"].map(|it| (it.to_owned(), Value::Null));
                return client.part_mut(at.part).properties.extend(unknown);
            }
            _ => return,
        };
        client.part_mut(at.part).properties.remove(stale);
        if client.syncs_position(id) && client.has_loaded {
            let name = if local == "localPosition" { "localPosition" } else { "localRotation" };
            let value = client.spatial(id, name).unwrap_or_default();
            if self.owner(at) == at.player {
                self.share(at, name, value);
            }
        }
    }

    /// As in Unity, nothing happens where an object would end up under itself.
    pub(super) fn set_parent(&mut self, at: Place, parent: &Value, stays_in_place: bool) {
        let client = self.client_mut(at.player);
        let id = client.part(at.part).holder;
        let above = client.id_in_hierarchy(parent).map(|it| client.part(it).holder);
        if above.is_some_and(|above| client.lineage(above).any(|part| part.holder == id)) {
            return;
        }
        let before = ["position", "rotation", "lossyScale"]
            .map(|it| client.spatial(id, it).unwrap_or_default());
        let old = std::mem::replace(&mut client.part_mut(id).parent, above);
        if old != above {
            old.into_iter().for_each(|old| client.part_mut(old).children.retain(|&it| it != id));
            above.into_iter().for_each(|above| client.part_mut(above).children.push(id));
        }
        client.part_mut(at.part).properties.insert("parent".to_owned(), parent.clone());
        // Under an object that the world doesn't hold, its place is unknown.
        if above.is_some() || parent.is_null() {
            client.part_mut(id).properties.insert("parent".to_owned(), Value::Null);
        }
        if stays_in_place && old != above {
            let [position, rotation, scale] = before;
            self.write_spatial(at, "rotation", rotation);
            self.write_spatial(at, "position", position);
            let client = self.client_mut(at.player);
            let scale = known(&scale).zip(client.stretch(id, Vector([1.0; 3])));
            client.part_mut(id).pose.scale = scale.map(|(scale, stretch)| over(scale, stretch));
        }
        self.follow_activity_below(at.player.at(id));
    }

    /// An index past the end, or a negative one, means the last place.
    pub(super) fn set_sibling_index(&mut self, at: Place, index: i32) {
        let client = self.client_mut(at.player);
        client.part_mut(at.part).properties.insert("siblingIndex".to_owned(), index.into());
        let id = client.part(at.part).holder;
        if let Some(parent) = client.part(id).parent {
            let siblings = &mut client.part_mut(parent).children;
            siblings.retain(|&it| it != id);
            siblings.insert((index as usize).min(siblings.len()), id);
        }
    }
}
