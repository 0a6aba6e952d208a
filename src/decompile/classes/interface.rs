//! The members of a class that others can reach, and those that a base class declares for its heirs.

use std::iter::{repeat, zip};

use foldhash::HashMap;

use crate::catalog::udon_name;
use crate::decompile::names::members::Members;
use crate::decompile::tree::{
    BASE_CLASS, BEHAVIOUR, COMPONENTS, Class, MethodId, Passing, SCRIPTS, Var,
};
use crate::program::{Interface, PeerField, PeerMethod, PeerParameter, Peers, Program, Value};

/// Gives the interface of each class of a project.
#[derive(Clone, Copy)]
pub struct Interfaces<'a> {
    pub peers: &'a Peers,
    /// Decompiles a program as far as its interface.
    pub describe: &'a dyn Fn(&Program) -> Interface,
}

impl<'a> Interfaces<'a> {
    pub fn of(self, class: &str) -> Option<&'a Interface> {
        let peer = self.peers.classes.get(class)?;
        Some(peer.interface.get_or_init(|| match &peer.program {
            Some(program) => (self.describe)(program),
            None => self.shared(&peer.heirs),
        }))
    }

    /// A method as the outermost class that has it declares it.
    pub fn method(self, class: &str, event: &str) -> Option<&'a PeerMethod> {
        let bases = self.peers.classes.get(class)?.bases.iter().rev().map(String::as_str);
        bases.chain([class]).find_map(|it| self.of(it)?.method(event))
    }

    /// A program doesn't say which class declared a member. A base gets those that all of its heirs
    /// have and that some program names, and the methods whose numbers come before theirs.
    fn shared(self, heirs: &[String]) -> Interface {
        let heirs: Vec<_> = heirs.iter().filter_map(|it| self.of(it)).collect();
        let mut shared = heirs.first().copied().cloned().unwrap_or_default();
        let is_named = |name: &String| self.peers.spelt.contains(name);
        shared.fields.retain(|symbol, field| {
            let is_everywhere = heirs.iter().all(|it| it.fields.get(symbol) == Some(field));
            is_everywhere && is_named(symbol) && !field.has_callback
        });
        let accessors = |methods: &[PeerMethod], name: &str| {
            methods.iter().filter(|it| it.is_accessor && it.name == name).count()
        };
        shared.methods.retain_mut(|method| {
            let event = method.event.clone();
            heirs.iter().all(|heir| heir.method(&event).is_some_and(|it| merge(method, it)))
        });
        let common = shared.methods.clone();
        let is_wanted = |method: &PeerMethod| {
            common.iter().any(|it| it.name == method.name && is_named(&it.event))
        };
        let is_numbered = |it: &PeerMethod| it.is_accessor || !it.parameters.is_empty();
        let end =
            common.iter().rposition(|it| is_wanted(it) && is_numbered(it)).map_or(0, |at| at + 1);
        shared.methods.retain(|method| {
            let count = accessors(&common, &method.name);
            let is_early =
                is_numbered(method) && common[..end].iter().any(|it| it.name == method.name);
            (is_early || is_wanted(method))
                && heirs.iter().all(|heir| accessors(&heir.methods, &method.name) == count)
        });
        shared
    }
}

impl Interface {
    pub fn method(&self, event: &str) -> Option<&PeerMethod> {
        self.methods.iter().find(|it| it.event == event)
    }
}

/// Makes `method` one that `other` can override too, if there is one.
fn merge(method: &mut PeerMethod, other: &PeerMethod) -> bool {
    // A property's type is its field's too, which stays with the heir.
    let is_free = !method.is_accessor;
    let merge_types = |own: &mut String, other: &String| {
        let kind = behaviour_kind(own).filter(|&it| is_free && Some(it) == behaviour_kind(other));
        if kind.is_some_and(|erased| udon_name(own) == erased) {
            own.clone_from(other);
        }
        kind.is_some() || own == other
    };
    method.is_overloaded |= other.is_overloaded;
    other.may_override
        && (&method.name, method.parameters.len()) == (&other.name, other.parameters.len())
        && method.result.is_some() == other.result.is_some()
        && zip(&mut method.result, &other.result).all(|(own, other)| merge_types(own, other))
        && zip(&mut method.parameters, &other.parameters).all(|(own, other)| {
            (&own.symbol, own.is_by_value) == (&other.symbol, other.is_by_value)
                && merge_types(&mut own.ty, &other.ty)
        })
}

/// The Udon type of a behaviour of any class, or of an array of them.
fn behaviour_kind(dotnet: &str) -> Option<&'static str> {
    let udon = udon_name(dotnet);
    let is_script = dotnet.ends_with(SCRIPTS) || udon.starts_with(BASE_CLASS);
    (is_script || udon == BEHAVIOUR || udon == COMPONENTS).then_some(if dotnet.contains('[') {
        COMPONENTS
    } else {
        BEHAVIOUR
    })
}

/// Gives each override the types of the method that it overrides.
pub fn inherit(class: &mut Class, bases: &[Base], interfaces: Interfaces) {
    for (base, &id) in bases.iter().flat_map(|base| repeat(base).zip(&base.methods)) {
        let Some(declared) = class[id].event.and_then(|it| interfaces.method(&base.name, it))
        else {
            continue;
        };
        for ((var, _), parameter) in zip(class[id].parameters.clone(), &declared.parameters) {
            class[var].ty = class.types.get(&parameter.ty);
        }
        class[id].result = declared.result.as_ref().map(|it| class.types.get(it));
    }
}

/// A base class, with the members of an heir that it is the first to declare.
pub struct Base {
    pub name: String,
    pub fields: Vec<Var>,
    pub methods: Vec<MethodId>,
}

/// From the outermost on.
pub fn bases(class: &Class, members: &Members, interfaces: Interfaces) -> Vec<Base> {
    let (mut fields, mut methods) = (members.fields.clone(), Vec::from_iter(class.method_ids()));
    let base = |name: &String| {
        let shared = interfaces.of(name).filter(|_| !class.program.origin.is_compared);
        let has_field =
            |var: &mut Var| shared.is_some_and(|it| it.fields.contains_key(&class[*var].name));
        let has_method = |id: &mut MethodId| {
            shared.zip(class[*id].event).is_some_and(|(it, event)| it.method(event).is_some())
        };
        Base {
            name: name.clone(),
            fields: fields.extract_if(.., has_field).collect(),
            methods: methods.extract_if(.., has_method).collect(),
        }
    };
    class.bases_of(&class.program.class_name().unwrap_or_default()).iter().rev().map(base).collect()
}

pub fn describe(class: &Class, members: &Members) -> Interface {
    let mut counts = HashMap::<_, usize>::default();
    class.methods.iter().for_each(|it| *counts.entry(&it.name).or_default() += 1);
    let method = |id: MethodId| method(class, members, id, counts[&class[id].name] > 1);
    Interface {
        fields: members.fields.iter().filter_map(|&var| field(class, var)).collect(),
        methods: class.method_ids().filter_map(method).collect(),
    }
}

fn field(class: &Class, var: Var) -> Option<(String, PeerField)> {
    let variable = &class[var];
    let symbol = variable.symbol.filter(|it| *it == variable.name && class.is_spelt(it))?;
    let value = match class.first_value(variable.slot?) {
        Value::Object(id) => format!("{:?}", class.program.object(*id)),
        value => format!("{value:?}"),
    };
    let sync = class.program.sync.iter().find(|row| row.variable == symbol);
    let field = PeerField {
        name: variable.name.clone(),
        ty: variable.ty.name.to_string(),
        has_callback: class.methods.iter().any(|it| it.callback.is_some_and(|it| it.0 == var)),
        details: format!("{value} {sync:?} {}", variable.is_exported),
    };
    Some((symbol.to_owned(), field))
}

fn method(
    class: &Class,
    members: &Members,
    id: MethodId,
    is_overloaded: bool,
) -> Option<PeerMethod> {
    let method = &class[id];
    let (event, built_in) = (method.event.filter(|_| method.body.is_some())?, method.built_in());
    // Unity's events are private, and another class can't set the arguments of any event.
    built_in.is_none_or(|it| !it.is_unitys && method.parameters.is_empty()).then_some(())?;
    let property = members.accessors.get(&id).map(|&at| &members.properties[at]);
    let mut accessors = property.iter().flat_map(|it| it.getter.into_iter().chain(it.setter));
    let parameters = method.parameters.iter().map(|&(var, passing)| PeerParameter {
        symbol: class[var].symbol.unwrap_or_default().to_owned(),
        ty: class[var].ty.name.to_string(),
        is_by_value: passing == Passing::Value,
    });
    Some(PeerMethod {
        event: event.to_owned(),
        name: property.map_or(&method.name, |it| &it.name).clone(),
        is_accessor: property.is_some(),
        is_overloaded,
        may_override: built_in.is_none()
            && accessors.all(|it| class[it].event.is_some())
            && class.program.network.iter().all(|row| row.name != event),
        parameters: parameters.collect(),
        result: method.result.as_ref().map(|it| it.name.to_string()),
    })
}
