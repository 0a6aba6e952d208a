//! Names the objects that values refer to.

use foldhash::HashMap;

use super::around::Around;
use super::datum::{Datum, Link};
use crate::base::limits::Limit;
use crate::container::scene::{Allowance, Detail, Hierarchy, Object, Reference, field};

pub struct Links<'a> {
    pub hierarchy: &'a Hierarchy,
    pub assets: &'a Around<'a>,
    pub room: &'a Allowance,
    /// For each behaviour and each script that holds one's values: the behaviour and its program.
    pub behaviours: HashMap<usize, (usize, Option<String>)>,
}

impl Links<'_> {
    pub fn datum(&self, reference: Reference) -> Result<Datum, Limit> {
        let link = |name, id| Link {
            name,
            id,
            is_missing: false,
            asset: None,
            behaviour: None,
            position: None,
        };
        let link = match reference {
            Reference::Null => return Ok(Datum::Null),
            Reference::Id(id) => {
                Link { is_missing: true, ..link(format!("missing object {id}"), id) }
            }
            Reference::Asset { guid, id } => {
                let name = self.assets.path(guid).unwrap_or_else(|| format!("asset {guid:032x}"));
                Link { asset: Some(guid), ..link(name, id) }
            }
            Reference::Object(at) if self.hierarchy.is_removed(at) => return Ok(Datum::Null),
            Reference::Object(at) => {
                let behaviour = self.behaviours.get(&at).map(|(behaviour, _)| *behaviour);
                let link = link(self.name(at), self.hierarchy.objects[at].id);
                Link { behaviour, position: behaviour.or(Some(at)), ..link }
            }
        };
        self.room.spend(link.name.len()).map(|()| Datum::Object(link))
    }

    /// Only a world needs the type of what an `object[]` holds, or of what a control passes.
    pub fn typed(&self, ty: Option<&str>, value: Datum) -> Datum {
        match ty.filter(|_| self.assets.detail == Detail::All) {
            Some(ty) => Datum::Typed(ty.to_owned(), Box::new(value)),
            None => value,
        }
    }

    pub fn name(&self, at: usize) -> String {
        let (object, path) = (&self.hierarchy.objects[at], self.hierarchy.path(at));
        let class = match (self.behaviours.get(&at), &*object.class) {
            (Some((_, program)), _) => {
                program.clone().unwrap_or_else(|| "UdonBehaviour".to_owned())
            }
            (None, "GameObject" | "") => return path,
            (None, class) => self.script_name(object).unwrap_or_else(|| class.to_owned()),
        };
        format!("{path} ({class})")
    }

    pub fn script_name(&self, object: &Object) -> Option<String> {
        let path = self.assets.path(object.fields.get(field::SCRIPT).reference().guid()?)?;
        path.ends_with(".cs").then(|| stem(&path).to_owned())
    }
}

/// A file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
