//! Types and their members, by the names that C# has for them.

use std::fmt;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::api::{Api, Parameter};
use super::bases::{as_class, lineage};
use super::names::{BEHAVIOUR, EVENT_RECEIVER, TYPE_KEYWORDS};
use super::signature::Signature;
use super::table::Row;
use super::types::Type;

/// One extern, as a call shows it.
#[derive(Clone, Debug)]
pub struct Overload<'a> {
    pub name: &'a str,
    pub signature: Signature<'a>,
    pub has_instance: bool,
    /// What stands between the brackets: the parameters, and then a generic's type.
    pub inputs: Vec<Input<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// Empty without the API list.
    pub name: &'a str,
    pub ty: &'a str,
    /// An `out` or `ref` parameter.
    pub is_written: bool,
}

impl<'a> Input<'a> {
    pub fn of(ty: &'a str) -> Self {
        let written = ty.strip_suffix("Ref");
        Self { name: "", ty: written.unwrap_or(ty), is_written: written.is_some() }
    }
}

impl<'a> Overload<'a> {
    /// `listed` is what the API list says to push, or else empty.
    pub fn of(name: &'a str, listed: &'a [Parameter]) -> Option<Self> {
        let signature = Signature::parse(name)?;
        let has_instance = listed.first().is_some_and(|first| first.name == "instance");
        let types = signature.parameters.iter().copied();
        let types = types.chain(signature.takes_type().then_some("SystemType"));
        let mut inputs: Vec<_> = types.map(Input::of).collect();
        for (input, parameter) in inputs.iter_mut().zip(listed.iter().skip(has_instance.into())) {
            input.name = &parameter.name;
        }
        Some(Self { name, signature, has_instance, inputs })
    }

    /// The field or property that it reads or sets.
    pub fn property(&self) -> Option<&'a str> {
        let method = self.signature.method;
        match self.inputs.len() {
            0 => method.strip_prefix("get_"),
            1 => method.strip_prefix("set_"),
            _ => None,
        }
    }

    /// What is written after the dot.
    pub fn member(&self) -> &'a str {
        self.property().unwrap_or(self.signature.method)
    }
}

impl fmt::Display for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (written, colon) = (self.is_written, !self.name.is_empty());
        let (written, colon) = (if written { "ref " } else { "" }, if colon { ": " } else { "" });
        write!(f, "{written}{}{colon}%{}", self.name, self.ty)
    }
}

impl fmt::Display for Overload<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inputs: Vec<_> = self.inputs.iter().map(Input::to_string).collect();
        match (self.property(), self.inputs.first()) {
            (Some(property), Some(value)) => write!(f, "{property} = %{}", value.ty)?,
            (Some(property), None) => f.write_str(property)?,
            (None, _) if self.signature.method == "ctor" => {
                return write!(f, "new {}({})", self.signature.owner, inputs.join(", "));
            }
            (None, _) => write!(f, "{}({})", self.signature.method, inputs.join(", "))?,
        }
        self.signature.result.map_or(Ok(()), |result| write!(f, ": %{result}"))
    }
}

impl Api {
    /// The externs of one owner whose method's name starts with `start`.
    fn overloads_from(&self, owner: &str, start: &str) -> Vec<Overload<'_>> {
        let listed = self.externs_starting(owner, format!("{owner}.__{start}"));
        listed.filter_map(|(name, listed)| Overload::of(name, &listed.parameters)).collect()
    }

    /// The externs of this name that the type has, and then those of each type that it derives from.
    pub(crate) fn overloads(&self, udon: &str, method: &str) -> Vec<Vec<Overload<'_>>> {
        let start = format!("{method}__");
        let found = owners(udon).into_iter().map(|owner| self.overloads_from(&owner, &start));
        found.filter(|overloads| !overloads.is_empty()).collect()
    }

    /// What may follow a dot, by name. A member hides those of that name in the type's bases.
    pub(crate) fn members_of(&self, udon: &str, has_instance: bool) -> Vec<Overload<'_>> {
        let mut all: Vec<Overload> = Vec::new();
        for owner in owners(udon) {
            let mut own = self.overloads_from(&owner, "");
            own.retain(|it| {
                it.has_instance == has_instance
                    && !it.signature.is_surely_static()
                    && !all.iter().any(|nearer| nearer.member() == it.member())
            });
            all.append(&mut own);
        }
        all.sort_by_key(Overload::member);
        all
    }
}

/// The names under which the externs of a type may be listed, the nearest first.
fn owners(udon: &str) -> Vec<String> {
    let mut owners = lineage(&as_class(udon));
    if let Some(rest) = owners[0].strip_prefix(BEHAVIOUR) {
        owners.insert(0, [EVENT_RECEIVER, rest].concat());
    }
    owners
}

/// Each name without its namespace, and the Udon names of the types that it most likely means.
static SHORT_NAMES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut all: HashMap<_, (_, Vec<_>)> = HashMap::default();
    for row in Row::all() {
        let full = row.dotnet().split(',').next().unwrap_or_default();
        if full.contains('`') {
            continue;
        }
        let rank = (full.contains('+'), !full.starts_with("Unity"));
        let short = full.rsplit(['.', '+']).next().unwrap_or(full);
        let best = all.entry(short).or_insert((rank, Vec::new()));
        if rank < best.0 {
            *best = (rank, Vec::new());
        }
        best.1.extend((rank == best.0).then_some(row.udon()));
    }
    let keywords = TYPE_KEYWORDS.into_iter().map(|(keyword, udon)| (keyword, vec![udon]));
    all.into_iter().map(|(short, (_, types))| (short, types)).chain(keywords).collect()
});

pub fn short_type_names() -> impl Iterator<Item = &'static str> {
    SHORT_NAMES.keys().copied()
}

/// The Udon names of the types that C#'s name, or an Udon name, may mean. One is the rule.
pub fn types_named(name: &str, api: Option<&Api>) -> Vec<String> {
    let element = name.trim_end_matches("[]");
    let arrays = "Array".repeat((name.len() - element.len()) / 2);
    let joined = element.replace('.', "");
    let is_listed = || api.is_some_and(|api| api.externs_of(&joined).next().is_some());
    if Type::builtin(&joined).is_some() || is_listed() {
        return vec![joined + &arrays];
    }
    let ends_alike = |udon: &&str| udon.ends_with(&joined);
    let found = match element.rsplit_once('.') {
        // A nested type, as in `VRCPlayerApi.TrackingDataType`.
        Some(_) => Row::all().map(Row::udon).filter(ends_alike).collect(),
        None => SHORT_NAMES.get(element).cloned().unwrap_or_default(),
    };
    found.into_iter().map(|udon| [udon, &arrays].concat()).collect()
}
