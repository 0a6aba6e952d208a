//! The list of an SDK's externs, events and enum members, read at run time.

mod corrections;
mod json;
mod packed;
mod search;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub use self::search::{Match, best_externs, search};

/// Why an API list couldn't be read.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ApiError(#[from] Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("the API list's xz data can't be unpacked: {0}")]
    Xz(#[from] lzma_rs::error::Error),
    #[error("not an API list: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the API list is damaged, or was installed by a later release")]
    Packed,
}

/// The externs, events and enum members of one SDK version.
#[derive(Debug, Default)]
pub struct Api {
    version: Option<String>,
    /// By the name that starts their externs' signatures.
    types: HashMap<String, TypeFacts>,
    /// The name and Udon type of each variable that an event fills.
    events: BTreeMap<String, Vec<(String, String)>>,
    /// The members that are only unpacked when they are asked for.
    packed: Vec<u8>,
}

#[derive(Debug, Default)]
struct TypeFacts {
    packed: Range<usize>,
    members: OnceLock<Members>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
struct Members {
    enum_values: BTreeMap<String, i64>,
    externs: BTreeMap<String, Extern>,
}

/// One function that `EXTERN` can call.
#[derive(Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Extern {
    /// What to push before the call, in order.
    pub parameters: Vec<Parameter>,
}

/// One push before an extern call.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(from = "(String, String, Direction)", into = "(String, String, Direction)")]
#[non_exhaustive]
pub struct Parameter {
    /// The parameter's name. Where the list has none, it is one that tells its part, such as `result`.
    pub name: String,
    /// Its Udon type name.
    pub type_name: String,
    /// Whether the extern reads it, writes it or both.
    pub direction: Direction,
}

impl From<(String, String, Direction)> for Parameter {
    fn from((name, type_name, direction): (String, String, Direction)) -> Self {
        Self { name, type_name, direction }
    }
}

impl From<Parameter> for (String, String, Direction) {
    fn from(Parameter { name, type_name, direction }: Parameter) -> Self {
        (name, type_name, direction)
    }
}

/// How an extern uses a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Direction {
    /// It is read.
    In,
    /// It is written.
    Out,
    /// It is written, and perhaps read: the list doesn't tell `out` from `ref`.
    InOut,
}

impl Api {
    /// Reads the JSON list, plain or packed with xz, or what [`Api::pack`] gave.
    pub fn parse(file: &[u8]) -> Result<Self, ApiError> {
        Ok(if packed::is_packed(file) { packed::read(file) } else { json::read(file) }?)
    }

    /// The list in a form that is read in about a hundredth of the time.
    pub fn pack(&self) -> Vec<u8> {
        packed::write(self)
    }

    /// The version of the SDK, if the list gives it.
    pub fn sdk_version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The externs whose signature holds every one of `words`, in any case, sorted by signature.
    pub fn search(&self, words: &[impl AsRef<str>]) -> Vec<(&str, &Extern)> {
        let words = search::Words::of(words);
        let mut found: Vec<_> = self.externs().filter(|(name, _)| words.are_in(name)).collect();
        found.sort_unstable_by_key(|(signature, _)| *signature);
        found
    }

    fn members<'a>(&self, facts: &'a TypeFacts) -> &'a Members {
        facts.members.get_or_init(|| packed::members(&self.packed[facts.packed.clone()]))
    }

    pub(crate) fn find_extern(&self, signature: &str) -> Option<&Extern> {
        self.members(self.types.get(owner_of(signature))?).externs.get(signature)
    }

    /// In no order.
    pub(crate) fn externs(&self) -> impl Iterator<Item = (&str, &Extern)> {
        self.types.keys().flat_map(|owner| self.externs_of(owner))
    }

    pub(crate) fn externs_of(&self, owner: &str) -> impl Iterator<Item = (&str, &Extern)> {
        let externs = self.types.get(owner).into_iter().flat_map(|it| &self.members(it).externs);
        externs.map(|(signature, found)| (signature.as_str(), found))
    }

    /// Those of an owner's externs whose signature has this start.
    pub(crate) fn externs_starting(
        &self,
        owner: &str,
        start: String,
    ) -> impl Iterator<Item = (&str, &Extern)> {
        let from = self.types.get(owner).map(|it| self.members(it).externs.range(start.clone()..));
        let externs = from.into_iter().flatten().take_while(move |it| it.0.starts_with(&start));
        externs.map(|(signature, found)| (signature.as_str(), found))
    }

    pub(crate) fn enum_members(&self, udon: &str) -> Option<&BTreeMap<String, i64>> {
        Some(&self.members(self.types.get(udon)?).enum_values)
    }
}

fn owner_of(signature: &str) -> &str {
    signature.split_once('.').map_or(signature, |(owner, _)| owner)
}

/// Each event's entry point, with the name and Udon type of each variable that it fills. A list
/// adds those of a newer SDK to the built-in ones.
pub fn events(api: Option<&Api>) -> BTreeMap<&str, Vec<(&str, &str)>> {
    let listed = api.into_iter().flat_map(|api| &api.events).map(|(name, parameters)| {
        (&**name, parameters.iter().map(|(name, ty)| (&**name, &**ty)).collect())
    });
    // These come last and so win: the list has the wrong variables for the two joint events.
    let built_in = super::Event::all().map(|(name, event)| {
        (name, event.parameters.iter().map(|it| (&*it.variable, it.ty)).collect())
    });
    listed.chain(built_in).collect()
}
