//! A behaviour, as the Inspector shows it.

use std::sync::Arc;

use serde::Serialize;

use super::datum::Datum;
use crate::container::scene::Heading;
use crate::program::Program;

/// UdonSharp's mode that takes any sync method which lets network events through.
pub const NO_VARIABLE_SYNC: &str = "no variable sync";

/// One UdonBehaviour of a scene or a prefab.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Behaviour {
    /// The path of its GameObject.
    pub object: String,
    /// What its program is called: the class, or else the file's name, or else the guid.
    pub program: Option<String>,
    /// The path of the program's source, if that is found.
    pub source: Option<String>,
    /// The path of the compiled program, if that is found.
    pub compiled: Option<String>,
    /// `none`, `continuous` or `manual`. `None` if it is in a prefab that is missing.
    pub sync: Option<&'static str>,
    /// Whether its box is ticked.
    pub is_enabled: bool,
    /// Whether its GameObject is active, and all those above it.
    pub is_active: bool,
    /// Whether its object's position is synced, by a VRC Object Sync or by the early SDKs' box.
    pub syncs_position: bool,
    /// What a player reads who points at it.
    pub interact_text: Option<String>,
    /// From how far it can be used.
    pub proximity: Option<Datum>,
    /// Its Inspector values.
    pub values: Vec<Setting>,
    #[serde(skip)]
    pub(super) place: Place,
    /// The id of the script that holds its values, or else its own.
    #[serde(skip)]
    pub(super) script: i64,
    /// The id and the path of each inactive GameObject that it is on or under.
    #[serde(skip)]
    pub(super) inactive: Vec<(i64, String)>,
    #[serde(skip)]
    pub(super) guid: Option<u128>,
    /// The sync method that its UdonSharp class demands.
    #[serde(skip)]
    pub(super) forced_sync: Option<&'static str>,
    #[serde(skip)]
    pub(crate) code: Option<Arc<Program>>,
}

/// Where an object stands in its hierarchy and its file.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub position: usize,
    pub id: i64,
    pub heading: Heading,
}

/// One Inspector value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// The variable.
    pub name: String,
    /// The Udon name of its type, if that is known.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// Its value.
    pub value: Datum,
    /// What the value is without its type, if that differs.
    #[serde(skip)]
    pub(super) untyped: Option<Datum>,
}

impl Behaviour {
    /// The sync method that a build gives it.
    pub(super) fn built_sync(&self) -> Option<&'static str> {
        match self.forced_sync {
            Some(NO_VARIABLE_SYNC) => self.sync.filter(|&it| it != "none").or(Some("manual")),
            forced => forced.or(self.sync),
        }
    }

    /// The variables that its program syncs. `None` if the program is unknown.
    pub fn synced_variables(&self) -> Option<Vec<String>> {
        Some(self.code.as_ref()?.sync.iter().map(|row| row.variable.clone()).collect())
    }

    /// Whether its program is known to have an `Interact` event.
    pub fn is_interactive(&self) -> bool {
        self.code
            .as_ref()
            .is_some_and(|it| it.entry_points.exports.iter().any(|it| it == "_interact"))
    }
}
