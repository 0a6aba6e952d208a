//! What a program says of the class that it was compiled from.

use crate::program::{Program, Value};

/// Where UdonSharp 1.x and 0.x keep the name of the class.
const CLASS_NAME_VARIABLES: [&str; 2] = ["__refl_typename", "__refl_const_intnl_udonTypeName"];

const MOST_BASES: usize = 32;

impl Program {
    /// The UdonSharp class that this was compiled from, if the program says.
    pub fn class_name(&self) -> Option<String> {
        CLASS_NAME_VARIABLES.iter().find_map(|name| {
            let units = self.string_at(self.variables.find(name)?.address)?;
            Some(String::from_utf16_lossy(units))
        })
    }

    /// The ids of the class and of its base classes. Only a derived class lists them.
    pub(crate) fn base_class_ids(&self) -> Vec<i64> {
        let slot = self.variables.find("__refl_typeids").and_then(|it| self.slot(it.address));
        let Some(Value::Object(array)) = slot.map(|it| &it.value) else { return Vec::new() };
        match self.objects[array.index()].sole_entry() {
            Some(Value::Packed { bytes, .. }) => {
                bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it has the type id that UdonSharp 1.x gives a class.
    pub(crate) fn has_class_id(&self) -> bool {
        self.variables.symbols.iter().any(|it| holds_class_id(&it.name))
    }

    /// Whether it asks other behaviours for their type ids.
    pub(crate) fn seeks_classes(&self) -> bool {
        let mut strings = self.slots().filter_map(|(index, _)| self.string_at(index));
        strings.any(|it| holds_class_id(&String::from_utf16_lossy(it)))
    }

    /// The type ids of the classes between its own and `UdonSharpBehaviour`, the nearest first.
    pub(crate) fn base_ids(&self) -> Vec<i64> {
        self.base_class_ids().into_iter().skip(1).take(MOST_BASES).collect()
    }
}

/// Whether a variable holds the name or an id of the class, for other behaviours to read.
pub fn describes_class(name: &str) -> bool {
    name.starts_with("__refl_") || matches!(name, "__typeID" | "__inheritsTypeIDs")
}

pub fn holds_class_name(name: &str) -> bool {
    CLASS_NAME_VARIABLES.contains(&name)
}

/// Whether UdonSharp 1.x keeps the id of a class, by which it finds components, under this name.
pub fn holds_class_id(name: &str) -> bool {
    matches!(name, "__refl_typeid" | "__refl_typeids")
}
