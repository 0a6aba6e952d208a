//! Which externs are properties, and what a property gives: what follows from the hierarchy, or what
//! was set, or what the scene stores.

use super::client::Client;
use super::part::{PartId, PlayerId};
use super::setup::PLAYER;
use super::state::World;
use crate::catalog::Signature;
use crate::vm::inside::{BEHAVIOUR, Content, GAME_OBJECT, TRANSFORM, UNITY_OBJECT};
use crate::vm::{Array, Object, Type, Value};

/// The property that an extern reads or writes.
pub struct Access<'s> {
    /// As C# spells a property: `text`, `activeSelf`, `walkSpeed`.
    pub name: String,
    /// The first parameter picks one of many, as in `Animator.SetBool(name, value)`.
    pub is_keyed: bool,
    /// The parameter that gives the new value.
    pub written: Option<usize>,
    pub ty: &'s str,
}

impl<'s> Access<'s> {
    /// `get_x`, `set_x`, `GetX`, `SetX` and `SetXWithoutNotify` are all the property `x`.
    pub fn of(signature: &Signature<'s>) -> Option<Self> {
        let (verb, rest) = signature.method.split_at_checked(3)?;
        let name = match rest.strip_prefix('_') {
            Some(name) => name.to_owned(),
            None if rest == "Active" => "activeSelf".to_owned(),
            None => {
                let (first, rest) = rest.trim_end_matches("WithoutNotify").split_at_checked(1)?;
                first.to_lowercase() + rest
            }
        };
        let parameters = &signature.parameters[..];
        let is_key = |ty: &str| matches!(ty, "SystemString" | "SystemInt32");
        let (is_keyed, written, ty) = match (verb, parameters, signature.result) {
            _ if parameters.iter().any(|ty| ty.ends_with("Ref")) => return None,
            ("get" | "Get", [], Some(ty)) => (false, None, ty),
            ("get" | "Get", [key], Some(ty)) if is_key(key) => (true, None, ty),
            ("set" | "Set", [key, ty], None) if is_key(key) => (true, Some(1), *ty),
            ("set" | "Set", [ty], None) => (false, Some(0), *ty),
            ("Set", [ty, _], None) if name == "parent" => (false, Some(0), *ty),
            _ => return None,
        };
        Some(Self { name, is_keyed, written, ty })
    }

    /// The properties that `signature` writes or reads. Two externs write two.
    pub fn all_of(signature: &Signature<'s>) -> Vec<Self> {
        let names = match signature.method {
            "SetPositionAndRotation" => ["position", "rotation"],
            "SetLocalPositionAndRotation" => ["localPosition", "localRotation"],
            _ => return Self::of(signature).into_iter().collect(),
        };
        let written = names.into_iter().zip(&signature.parameters).enumerate();
        let access = |(at, (name, &ty)): (usize, (&str, _))| Self {
            name: name.to_owned(),
            is_keyed: false,
            written: Some(at),
            ty,
        };
        written.map(access).collect()
    }
}

/// The properties that a path can name though no program has an extern for them: owner, names and type.
pub const GIVEN_PROPERTIES: [(&str, &str, &str); 22] = [
    (GAME_OBJECT, "activeSelf activeInHierarchy", "SystemBoolean"),
    (GAME_OBJECT, "layer", "SystemInt32"),
    (GAME_OBJECT, "tag", "SystemString"),
    (UNITY_OBJECT, "name", "SystemString"),
    (BEHAVIOUR, "DisableInteractive", "SystemBoolean"),
    (BEHAVIOUR, "InteractionText", "SystemString"),
    ("UnityEngineBehaviour", "enabled", "SystemBoolean"),
    ("UnityEngineCollider", "enabled isTrigger", "SystemBoolean"),
    ("UnityEngineRenderer", "enabled", "SystemBoolean"),
    (TRANSFORM, "position localPosition localScale lossyScale", "UnityEngineVector3"),
    (TRANSFORM, "eulerAngles localEulerAngles", "UnityEngineVector3"),
    (TRANSFORM, "rotation localRotation", "UnityEngineQuaternion"),
    (TRANSFORM, "parent", TRANSFORM),
    (TRANSFORM, "childCount", "SystemInt32"),
    ("UnityEngineUIText", "text", "SystemString"),
    ("TMProTMP_Text", "text", "SystemString"),
    ("UnityEngineUIInputField", "text", "SystemString"),
    ("TMProTMP_InputField", "text", "SystemString"),
    ("UnityEngineUISelectable", "interactable", "SystemBoolean"),
    ("UnityEngineUIToggle", "isOn", "SystemBoolean"),
    ("UnityEngineUISlider", "value", "SystemSingle"),
    ("UnityEngineUIDropdown", "value", "SystemInt32"),
];

impl Client<'_> {
    /// What has been set.
    pub fn recorded(&self, object: &Object, name: &str) -> Option<Value> {
        self.part(self.id_of(object)?).properties.get(name).cloned()
    }

    /// What has been set, or else what the scene stores.
    pub fn held(&self, id: PartId, name: &str, ty: &Type) -> Option<Value> {
        self.part(id).properties.get(name).cloned().or_else(|| self.stored(id, name, ty))
    }

    /// A property that follows from the hierarchy.
    fn derived(&self, id: PartId, name: &str) -> Option<Value> {
        let (part, holder) = (self.part(id), self.holder(id));
        let is_behaviour = part.ty.udon_name() == BEHAVIOUR;
        Some(match name {
            _ if holder.components.is_empty() => return None,
            "activeSelf" if part.is_game_object() => part.is_on.into(),
            "enabled" if is_behaviour => part.is_on.into(),
            "activeInHierarchy" => self.is_active_in_hierarchy(id).into(),
            "isActiveAndEnabled" if is_behaviour || part.is_whole() => {
                (part.is_on && self.is_active_in_hierarchy(id)).into()
            }
            "gameObject" => self.handle(part.holder).into(),
            "transform" | "rectTransform" => self.transform(id)?.into(),
            _ if !part.is_a(TRANSFORM) => return None,
            "parent" if holder.is_placed() => {
                holder.parent.and_then(|it| self.transform(it)).map(Value::from).unwrap_or_default()
            }
            "root" => {
                self.transform(self.lineage(id).last().filter(|it| it.is_placed())?.holder)?.into()
            }
            "childCount" if holder.is_whole() => (holder.children.len() as i32).into(),
            "siblingIndex" if holder.is_placed() => {
                let siblings = match holder.parent.map(|parent| self.part(parent)) {
                    Some(parent) => &Some(parent).filter(|it| it.is_whole())?.children,
                    None => &self.plan.roots,
                };
                (siblings.iter().position(|&it| it == part.holder)? as i32).into()
            }
            _ => self.spatial(part.holder, name)?,
        })
    }

    /// A renderer's own materials are copies of the shared ones, made when they are first asked for.
    fn own_materials(&mut self, id: PartId, name: &str) -> Option<Value> {
        let ty = Type::known("UnityEngineMaterialArray");
        let Value::Array(shared) = self.stored(id, "sharedMaterials", &ty)? else { return None };
        let copy = |it: &Value| Some(Object::allocate(it.type_of()?, Content::Opaque).ok()?.into());
        let copies = shared.values().iter().map(|it| copy(it).unwrap_or_default()).collect();
        let own = Array::new(ty, copies).ok()?;
        let properties = &mut self.part_mut(id).properties;
        properties.entry("material".to_owned()).or_insert(own.get(0).unwrap_or_default());
        properties.entry("materials".to_owned()).or_insert(own.into());
        properties.get(name).cloned()
    }
}

impl World<'_> {
    /// `None` if nothing tells.
    pub(super) fn property(
        &mut self,
        player: PlayerId,
        object: &Object,
        name: &str,
        ty: &Type,
    ) -> Option<Value> {
        let client = self.client_mut(player);
        let id = client.id_of(object);
        let told = id.and_then(|id| client.derived(id, name).or_else(|| client.held(id, name, ty)));
        let value = told.or_else(|| match (object.ty().udon_name(), name) {
            (_, "name") => object.name().map(Value::from),
            (GAME_OBJECT, "gameObject") | (TRANSFORM, "transform") => Some(object.clone().into()),
            (GAME_OBJECT, "activeInHierarchy") => {
                client.recorded(object, "activeSelf").or(Some(true.into()))
            }
            (GAME_OBJECT, "activeSelf") | (BEHAVIOUR, "enabled") => Some(true.into()),
            (BEHAVIOUR, "DisableInteractive") => Some(false.into()),
            (PLAYER, _) if name.starts_with("playerTag(") => Some("".into()),
            (_, "material" | "materials") => client.own_materials(id?, name),
            _ => None,
        });
        value.filter(|value| value.check(ty).is_ok())
    }

    pub(super) fn write_property(
        &mut self,
        player: PlayerId,
        object: &Object,
        name: &str,
        value: Value,
    ) {
        let id = self.client_mut(player).adopt(object);
        if self.is_lenient() {
            self.note_write(player.at(id), name, &value);
        }
        let client = self.client_mut(player);
        let (at, holder) = (player.at(id), client.part(id).holder);
        let is_transform = client.part(id).is_a(TRANSFORM) && holder != id;
        match (name, &value) {
            // A component shares its name with its GameObject.
            ("name", Value::String(text)) => {
                client.part_mut(holder).name = Some(text.clone());
                let parts = [holder].into_iter().chain(client.part(holder).components.clone());
                parts.for_each(|part| client.handle(part).set_name(text.clone()));
            }
            ("activeSelf" | "enabled", &Value::Boolean(is_on)) => {
                let part = client.part_mut(id);
                part.properties.insert(name.to_owned(), value);
                if std::mem::replace(&mut part.is_on, is_on) != is_on {
                    self.follow_activity_below(at);
                }
            }
            ("parent", _) if is_transform => self.set_parent(at, &value, true),
            ("siblingIndex", &Value::Int32(index)) if is_transform => {
                self.set_sibling_index(at, index)
            }
            _ if is_transform => self.write_spatial(at, name, value),
            _ => {
                let value = client.within_range(id, name, value);
                client.part_mut(id).properties.insert(name.to_owned(), value);
            }
        }
    }
}
