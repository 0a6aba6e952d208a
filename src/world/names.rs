//! What a scenario calls objects and components: paths, or any end of one that is unique.

use super::client::Client;
use super::error::Error;
use super::part::{Label, Origin, Part, PartId};
use crate::vm::inside::TRANSFORM;

impl Label {
    fn step(&self) -> Option<String> {
        let twin = self.twin.map(|twin| format!("[{twin}]")).unwrap_or_default();
        Some(format!("{}{twin}", self.name.as_ref()?))
    }
}

/// `name` and `2` for `name[2]`.
pub fn split_index(text: &str) -> Option<(&str, usize)> {
    let (name, index) = text.strip_suffix(']')?.rsplit_once('[')?;
    Some((name, index.parse().ok()?))
}

impl Client<'_> {
    /// The labels of a part's GameObject and of those above it, as far as they have names.
    fn labels(&self, id: PartId) -> impl Iterator<Item = &Label> {
        let first = &self.holder(id).label;
        let all = std::iter::successors(Some(first), |label| Some(&self.part(label.above?).label));
        all.filter(|label| label.name.is_some())
    }

    /// Whether `name` ends the path of a part's GameObject, and if so, whether it is all of it.
    pub fn is_called(&self, id: PartId, mut name: &str) -> Option<bool> {
        let mut labels = self.labels(id).peekable();
        loop {
            let label = labels.next()?;
            let own = label.name.as_deref()?;
            let numbered = split_index(name).filter(|(_, twin)| *twin == label.twin.unwrap_or(0));
            let rest = name.strip_suffix(own).or_else(|| numbered?.0.strip_suffix(own))?;
            match (rest, labels.peek()) {
                ("" | "/", None) => return Some(true),
                ("", _) => return Some(false),
                _ => name = rest.strip_suffix('/')?,
            }
        }
    }

    pub fn path_of(&self, id: PartId) -> String {
        let mut steps: Vec<_> = self.labels(id).filter_map(Label::step).collect();
        steps.reverse();
        steps.join("/")
    }

    /// A part's path, with its class if another behaviour could be meant.
    pub fn name_of(&self, id: PartId) -> String {
        let others = self.holder(id).components.iter().filter(|&&it| it != id);
        match self.part(id).role.is_some()
            && others.into_iter().any(|&it| self.part(it).role.is_some())
        {
            true => self.full_name(id),
            false => self.path_of(id),
        }
    }

    /// A component's path and class, with its number if its GameObject has several of that class.
    pub fn full_name(&self, id: PartId) -> String {
        let (class, components) = (self.part(id).class, &self.holder(id).components);
        let twins: Vec<_> = components.iter().filter(|&&it| self.part(it).class == class).collect();
        let twin = twins.iter().position(|&&it| it == id).filter(|_| twins.len() > 1);
        let twin = twin.map(|twin| format!("[{twin}]")).unwrap_or_default();
        format!("{}.{class}{twin}", self.path_of(id))
    }

    fn labelled(&self) -> impl Iterator<Item = (PartId, &Part<'_>)> {
        let planned = self.plan.parts.iter().enumerate().map(|(at, part)| (PartId(at), part));
        let added = self.parts.iter().filter(|(id, _)| id.0 >= self.plan.parts.len());
        let all = planned.chain(added.map(|(id, part)| (*id, &**part)));
        all.filter(|(_, part)| part.label.name.is_some() && part.origin != Origin::Listed)
    }

    /// The listed thing or the GameObject of this name. A whole path wins over the end of one, and the
    /// scene over a prefab.
    pub fn find(&self, name: &str) -> Result<Option<PartId>, Error> {
        if let Some(thing) = self.plan.setup.things.get_index_of(name) {
            return Ok(Some(self.plan.listed[thing]));
        }
        let ranked = |(id, part): (_, &Part)| {
            Some(((part.origin == Origin::Prefab, !self.is_called(id, name)?), id))
        };
        let mut found: Vec<_> = self.labelled().filter_map(ranked).collect();
        found.sort_unstable();
        match found.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default() {
            [] => Ok(None),
            [(_, only)] => Ok(Some(*only)),
            several => Err(Error::ambiguous(name, several.iter().map(|it| self.path_of(it.1)))),
        }
    }

    /// For suggestions: the listed names, and the ends of paths that have as many steps as `name`.
    pub fn names_like(&self, name: &str) -> Vec<String> {
        let end = |(id, _)| {
            let path = self.path_of(id);
            let start = path.rmatch_indices('/').nth(name.matches('/').count());
            path[start.map_or(0, |(at, _)| at + 1)..].to_owned()
        };
        let mut ends: Vec<_> = self.labelled().map(end).collect();
        ends.sort_unstable();
        self.plan.setup.things.keys().cloned().chain(ends).collect()
    }

    /// A part, its GameObject, and that one's components. Those of a missing prefab's root include all
    /// that may be its.
    pub fn family(&self, id: PartId) -> Vec<PartId> {
        let holder = self.holder(id);
        let nameless =
            holder.children.iter().map(|&it| self.part(it)).filter(|it| it.label.name.is_none());
        let others =
            holder.components.iter().chain(nameless.flat_map(|it| it.components.iter().skip(1)));
        let others = [&holder.holder].into_iter().chain(others).filter(|&&it| it != id);
        [id].into_iter().chain(others.copied()).collect()
    }

    /// The one of a part's family that a word such as `Slider`, `Lamp[1]` or `transform` names.
    pub fn relative(&self, id: PartId, word: &str) -> Option<PartId> {
        let (class, twin) = split_index(word).unwrap_or((word, 0));
        let mut family = self.family(self.part(id).holder).into_iter();
        match class {
            "gameObject" => family.find(|&it| self.part(it).is_game_object()),
            "transform" => family.find(|&it| self.part(it).is_a(TRANSFORM)),
            _ => family.filter(|&it| self.part(it).class == class && !class.is_empty()).nth(twin),
        }
    }
}
