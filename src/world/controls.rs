//! Buttons, toggles, sliders and input fields, which call what the scene has wired to them.

use super::client::Client;
use super::execute::with_stack;
use super::part::{PartId, Place, PlayerId};
use super::pose::known;
use super::state::World;
use crate::base::limits::Limit;
use crate::inspect::{Call, Datum};
use crate::vm::inside::{Argument, equals};
use crate::vm::{Object, Type, Value};

/// Each class of control that has a value, with the name and the type of that.
const VALUES: [(&str, &str, &str); 8] = [
    ("Toggle", "isOn", "SystemBoolean"),
    ("Slider", "value", "SystemSingle"),
    ("Scrollbar", "value", "SystemSingle"),
    ("Dropdown", "value", "SystemInt32"),
    ("TMP_Dropdown", "value", "SystemInt32"),
    ("InputField", "text", "SystemString"),
    ("TMP_InputField", "text", "SystemString"),
    ("VRCUrlInputField", "url", "VRCSDKBaseVRCUrl"),
];

/// The events of a click, in order. A control has those of its kind.
const CLICK: [&str; 7] = [
    "onPointerDown",
    "onPointerUp",
    "onClick",
    "onValueChanged",
    "onPointerClick",
    "onSubmit",
    "onEndEdit",
];

impl Client<'_> {
    pub fn typed<T: Argument>(&self, id: PartId, name: &str) -> Option<T> {
        known(&self.held(id, name, &Type::known(T::NAME))?)
    }

    /// The name of a control's value, and the value.
    pub fn control_value(&self, id: PartId) -> Option<(&'static str, Option<Value>)> {
        let (_, name, ty) = VALUES.iter().find(|(class, ..)| *class == self.part(id).class)?;
        Some((name, self.held(id, name, &Type::known(ty))))
    }

    /// A slider keeps its value within its range.
    pub fn within_range(&self, id: PartId, name: &str, value: Value) -> Value {
        let ("Slider", "value", Value::Single(number)) = (self.part(id).class, name, &value) else {
            return value;
        };
        let number = number.max(self.typed(id, "minValue").unwrap_or(f32::MIN));
        let number = number.min(self.typed(id, "maxValue").unwrap_or(f32::MAX));
        (if self.typed(id, "wholeNumbers") == Some(true) {
            number.round_ties_even()
        } else {
            number
        })
        .into()
    }

    /// The components of a GameObject that a click does something to.
    pub fn controls(&self, id: PartId) -> Vec<PartId> {
        let is_control = |&it: &PartId| {
            let events = self.part(it).piece.map_or(&[][..], |piece| &piece.events);
            self.part(it).is_a("UnityEngineUISelectable")
                || events.iter().any(|it| CLICK.contains(&&*it.0))
        };
        self.family(id).into_iter().filter(is_control).collect()
    }

    /// Whether a control or a behaviour is switched on for clicks.
    pub fn is_usable(&self, id: PartId) -> bool {
        let (name, when_off) = match self.part(id).role {
            Some(_) => ("DisableInteractive", true),
            None => ("interactable", false),
        };
        self.part(id).is_on && self.typed(id, name) != Some(when_off)
    }

    /// The other toggles in a toggle's group, and the group.
    fn rivals(&self, toggle: PartId) -> Option<(Vec<PartId>, PartId)> {
        let group = |id| {
            self.id_in_hierarchy(&self.held(
                id,
                "group",
                &Type::known("UnityEngineUIToggleGroup"),
            )?)
        };
        let own = group(toggle)?;
        let all = (0..self.plan.parts.len()).map(PartId).chain(self.parts.keys().copied());
        let mut rivals: Vec<_> =
            all.filter(|&it| it != toggle && self.part(it).class == "Toggle").collect();
        rivals.retain(|&it| group(it) == Some(own) && self.is_active_in_hierarchy(it));
        rivals.sort_unstable();
        rivals.dedup();
        Some((rivals, own))
    }
}

impl World<'_> {
    /// Sets a property as a program does: a control whose value changes calls what it is wired to.
    pub(super) fn change_property(
        &mut self,
        player: PlayerId,
        object: &Object,
        name: &str,
        value: Value,
    ) {
        let client = self.client(player);
        let control = client.id_of(object).and_then(|id| Some((id, client.control_value(id)?)));
        self.write_property(player, object, name, value);
        let Some((id, (_, before))) = control.filter(|(_, (own, _))| *own == name) else { return };
        let now = self.client(player).recorded(object, name).unwrap_or_default();
        if before.is_none_or(|before| !equals(&before, &now).unwrap_or(false)) {
            if let (Value::Boolean(true), Some((rivals, _))) =
                (&now, self.client(player).rivals(id))
            {
                for rival in rivals {
                    self.change_property(
                        player,
                        &self.client(player).handle(rival),
                        name,
                        false.into(),
                    );
                }
            }
            self.invoke(player.at(id), "onValueChanged");
        }
    }

    /// Clicks a GameObject's controls, or else interacts with it. One that no player could use stays as it is.
    pub(super) fn click_on(&mut self, at: Place) {
        let client = self.client(at.player);
        let mut controls = client.controls(at.part);
        let behaviours = if controls.is_empty() { self.behaviours_on(at) } else { Vec::new() };
        controls.retain(|&it| client.is_usable(it));
        let behaviours: Vec<_> =
            behaviours.into_iter().filter(|it| client.is_usable(it.part)).collect();
        if !client.is_active_in_hierarchy(at.part) {
            return self.note(at, "the click did nothing, since the object is inactive");
        } else if controls.is_empty() && behaviours.is_empty() {
            return self.note(at, "the click did nothing, since the control is switched off");
        }
        behaviours.into_iter().for_each(|it| self.run_event(it, "_interact"));
        for event in CLICK {
            for &id in &controls {
                match (event, self.client(at.player).control_value(id)) {
                    ("onValueChanged", Some(("isOn", Some(Value::Boolean(is_on))))) => {
                        self.flip(at.player.at(id), is_on);
                    }
                    _ => self.invoke(at.player.at(id), event),
                }
            }
        }
    }

    /// The toggle that is on in a group stays so, unless the group allows for none.
    fn flip(&mut self, toggle: Place, is_on: bool) {
        let client = self.client(toggle.player);
        match client.rivals(toggle.part) {
            Some((_, group)) if is_on && client.typed(group, "allowSwitchOff") == Some(false) => {
                self.invoke(toggle, "onValueChanged");
            }
            _ => self.change_property(
                toggle.player,
                &client.handle(toggle.part),
                "isOn",
                (!is_on).into(),
            ),
        }
    }

    /// Makes the calls of one of a control's UnityEvents.
    fn invoke(&mut self, control: Place, event: &str) {
        let events = self.part(control).piece.map_or(&[][..], |piece| &piece.events);
        self.turn.control_depth += 1;
        self.or_fail(Limit::EVENT_NESTING.check(self.turn.control_depth));
        for datum in events.iter().filter(|(name, _)| name == event).flat_map(|(_, calls)| calls) {
            if let (Datum::Call(call), true) = (datum, self.runs_code)
                && !call.is_off
                && with_stack(|| self.make_call(control, call)).is_none()
            {
                self.note(control, &format!("its call of `{datum}` did nothing"));
            }
        }
        self.turn.control_depth -= 1;
    }

    /// `None` if the target is missing, or the scene doesn't tell the whole call.
    fn make_call(&mut self, control: Place, call: &Call) -> Option<()> {
        let client = self.client(control.player);
        let read = |datum, ty| client.read(control.part, datum, &Type::known(ty));
        let Value::Object(target) = read(&call.target, "UnityEngineObject")? else { return None };
        let argument = match call.arguments.first() {
            Some(Datum::Unknown) => client.control_value(control.part).and_then(|(_, value)| value),
            Some(Datum::Typed(ty, datum)) => read(datum, ty),
            _ => None,
        };
        let behaviour = client.id_of(&target).map(|id| control.player.at(id));
        match (&*call.method, argument, behaviour.filter(|&at| self.status(at).is_some())) {
            _ if target.is_gone() => return None,
            ("SendCustomEvent" | "RunProgram", Some(Value::String(name)), behaviour) => {
                let name = name.to_string();
                self.send_custom_event(
                    behaviour.filter(|&it| self.code(it).is_some_and(|it| it.has(&name)))?,
                    &name,
                );
            }
            ("Interact", _, behaviour) => self.run_event(behaviour?, "_interact"),
            ("SetActive", Some(value), _) => {
                self.write_property(control.player, &target, "activeSelf", value)
            }
            (method, Some(value), _) if let Some(name) = method.strip_prefix("set_") => {
                self.change_property(control.player, &target, name, value);
            }
            ("?", ..) | (.., Some(_)) => return None,
            // The rest is sound and animation.
            _ => {}
        }
        Some(())
    }
}
