//! What buttons, toggles and the like are wired to: the rows of their UnityEvents.

use super::datum::{Call, Datum};
use super::links::Links;
use super::model::Place;
use super::proxy;
use crate::base::limits::Limit;
use crate::container::scene::{Node, field};

/// The kinds of an Event Trigger's entries, by their numbers.
const TRIGGERS: &str = "PointerEnter PointerExit PointerDown PointerUp PointerClick Drag Drop Scroll \
                        UpdateSelected Select Deselect Move InitializePotentialDrag BeginDrag \
                        EndDrag Submit Cancel";

const OBJECT: &str = "UnityEngineObject";

/// A component that calls something.
#[derive(Debug)]
pub struct Control {
    /// The path of its GameObject.
    pub object: String,
    pub place: Place,
    /// Each event, such as `onClick`, with its calls.
    pub events: Vec<(String, Vec<Datum>)>,
}

impl Control {
    pub fn calls(&self) -> impl Iterator<Item = &Datum> {
        self.events.iter().flat_map(|(_, calls)| calls)
    }

    /// Its calls without their targets.
    pub fn methods(&self) -> String {
        let method = |datum: &Datum| match datum {
            Datum::Call(call) => format!("{}{:?}", call.method, call.arguments),
            _ => String::new(),
        };
        self.calls().map(method).collect()
    }
}

pub fn controls(links: &Links) -> Result<Vec<Control>, Limit> {
    let (hierarchy, mut controls) = (links.hierarchy, Vec::new());
    for (position, object) in hierarchy.objects.iter().enumerate() {
        let mut rows = Vec::new();
        rows_in("", &object.fields, &mut rows);
        let mut events: Vec<(String, Vec<Datum>)> = Vec::new();
        for (name, row) in rows {
            let Some(call) = call(row, object.is_partial, links)? else { continue };
            match events.last_mut() {
                Some((last, calls)) if *last == name => calls.push(call),
                _ => events.push((name, vec![call])),
            }
        }
        if !events.is_empty() && !hierarchy.is_removed(position) {
            let place = Place { position, id: object.id, heading: object.heading };
            let object = hierarchy.path(position);
            links.room.spend(size_of::<Control>() + object.len())?;
            controls.push(Control { object, place, events });
        }
    }
    Ok(controls)
}

/// Adds each row with the name of its event. `node` is the value of the field `key`.
fn rows_in<'a>(key: &str, node: &'a Node, rows: &mut Vec<(String, &'a Node)>) {
    for row in node.get(field::CALLS).get("m_Calls").elements() {
        // Unity 2021 renamed an input field's event.
        let name = key.trim_start_matches("m_").replace("OnDidEndEdit", "OnEndEdit");
        rows.push((name.strip_prefix("On").map_or(name.clone(), |rest| format!("on{rest}")), row));
    }
    let trigger =
        node.get("eventID").text().and_then(|id| TRIGGERS.split(' ').nth(id.parse().ok()?));
    let trigger = trigger.map(|kind| format!("on{kind}"));
    for (key, inner) in node.fields() {
        rows_in(trigger.as_ref().unwrap_or(key), inner, rows);
    }
    for element in node.elements() {
        rows_in(key, element, rows);
    }
}

/// `None` for a row that has no function. An instance stores only what differs in a row that it adds,
/// so the rest is empty, unless the prefab is missing.
fn call(row: &Node, is_partial: bool, links: &Links) -> Result<Option<Datum>, Limit> {
    let method = row.get("m_MethodName").text().unwrap_or(if is_partial { "?" } else { "" });
    if method.is_empty() {
        return Ok(None);
    }
    let value = |node: &Node, ty, empty: &str| match node {
        Node::Unknown if !is_partial => {
            proxy::value(&Node::Text(empty.to_owned()), Some(ty), links)
        }
        node => proxy::value(node, Some(ty), links),
    };
    // By the row's mode. In mode 0 the control gives the argument, and in 1 there is none.
    let kinds = [
        ("2", "m_ObjectArgument", OBJECT, ""),
        ("3", "m_IntArgument", "SystemInt32", "0"),
        ("4", "m_FloatArgument", "SystemSingle", "0"),
        ("5", "m_StringArgument", "SystemString", ""),
        ("6", "m_BoolArgument", "SystemBoolean", "0"),
    ];
    let mode = row.get("m_Mode").text();
    let mut arguments = Vec::from_iter((mode == Some("0")).then_some(Datum::Unknown));
    for (number, key, ty, empty) in kinds {
        let node = row.get("m_Arguments").get(key);
        if mode.map_or(*node != Node::Unknown, |mode| mode == number) {
            arguments.push(links.typed(Some(ty), value(node, ty, empty)?));
        }
    }
    links.room.spend(size_of::<Call>() + method.len())?;
    Ok(Some(Datum::Call(Box::new(Call {
        target: value(row.get("m_Target"), OBJECT, "")?,
        method: method.to_owned(),
        arguments,
        is_off: row.get("m_CallState").text() == Some("0"),
    }))))
}
