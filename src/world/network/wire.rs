//! A value on its way to another player.

use crate::catalog::network_type_number;
use crate::vm::inside::{Content, Fallible, meter};
use crate::vm::{Array, Value};
use crate::world::setup::URL;

/// What arrives of a value: an array of its own, since all else that syncs never changes.
pub fn copy_of(value: &Value) -> Fallible<Value> {
    let Value::Array(array) = value else { return Ok(value.clone()) };
    meter::spend(array.len())?;
    Ok(Array::collect(array.ty().clone(), array.to_vec().into_iter())?.into())
}

/// How a string travels: in an event as UTF-8, and as a synced value in two bytes a character.
#[derive(Clone, Copy)]
pub enum Letters {
    Narrow,
    Wide,
}

/// The bytes of a value as VRChat's documentation counts them, which leaves out all headers.
pub fn bytes_of(value: &Value, letters: Letters) -> usize {
    let bytes_of = |value: &Value| bytes_of(value, letters);
    match value {
        Value::String(text) if matches!(letters, Letters::Wide) => 2 * text.len(),
        Value::String(text) => text.to_string().len(),
        Value::Vector2(parts) => 4 * parts.len(),
        Value::Vector3(parts) => 4 * parts.len(),
        Value::Array(array) if network_type_number(array.ty().udon_name()).is_some() => {
            let has_lengths = matches!(array.element_type().udon_name(), "SystemString" | URL);
            array.values().iter().map(|it| bytes_of(it) + 4 * usize::from(has_lengths)).sum()
        }
        _ if let Some(Content::Fields(fields)) = value.content() => {
            fields.iter().map(bytes_of).sum()
        }
        _ => value.scalar_kind().map_or(0, |kind| kind.size()),
    }
}
