//! Chooses the fields that are shown, pairs accessors into properties, and names every member.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::hints::{for_type, held_name};
use super::identifiers::{Taken, identifier, lower_camel, upper_camel};
use super::private::{self, held_method_name, passes_for_event};
use crate::compilers::{Purpose, property_of_backing_field};
use crate::decompile::tree::{
    Class, Expr, Method, MethodId, Passing, Statement, Storage, Uses, Var, visit_heads,
};
use crate::program::Opcode;

pub struct Members {
    pub fields: Vec<Var>,
    pub properties: Vec<Property>,
    /// The property that each accessor belongs to.
    pub accessors: HashMap<MethodId, usize>,
    /// Every member's name. Those of UdonSharp's helpers only overload what a behaviour inherits.
    pub names: Taken,
    pub helpers: HashSet<String>,
}

#[derive(Default)]
pub struct Property {
    pub name: String,
    pub getter: Option<MethodId>,
    pub setter: Option<MethodId>,
    /// The field of a `{ get; set; }`.
    pub backing: Option<Var>,
    /// The program doesn't hold its name.
    pub is_made_up: bool,
}

pub fn name(class: &mut Class, uses: &Uses) -> Members {
    let mut names = Taken::default();
    let mut fields = shown_fields(class, uses);
    let (named, unnamed): (Vec<Var>, Vec<Var>) =
        fields.iter().partition(|&&it| matches!(class[it].purpose, Purpose::Field(_)));
    for var in named {
        let symbol = class[var].symbol.filter(|_| class[var].is_known_by_name);
        class[var].name =
            names.claim_exactly(&identifier(symbol.or(held_name(class, var)).unwrap_or_default()));
    }
    let shown: Vec<_> = class.method_ids().filter(|&id| class[id].body.is_some()).collect();
    let in_script = private::in_script(class, &shown);
    let mut properties = properties(class, &shown, &in_script, &mut names);
    let mut accessors = HashMap::default();
    for (index, property) in properties.iter_mut().enumerate() {
        for (verb, accessor) in [("get", property.getter), ("set", property.setter)] {
            let Some(accessor) = accessor else { continue };
            class[accessor].name = format!("{verb}_{}", property.name);
            accessors.insert(accessor, index);
        }
        property.backing = backing_field(class, uses, property);
        let is_unnamed = |id| held_method_name(&class[id]).is_none();
        property.is_made_up = property.getter.is_none()
            && property.backing.is_none()
            && property.setter.is_some_and(is_unnamed);
    }
    let backing: HashSet<_> = properties.iter().filter_map(|it| it.backing).collect();
    fields.retain(|field| !backing.contains(field));
    let (exported, private): (Vec<_>, Vec<_>) = shown
        .into_iter()
        .filter(|id| !accessors.contains_key(id))
        .partition(|&id| class[id].event.is_some());
    name_exported(class, exported, &mut names);
    let helpers = private::name(class, private, &in_script, &mut names);
    for var in unnamed {
        let wish = held_name(class, var)
            .map_or_else(|| for_type(&class[var].ty), |it| identifier(&lower_camel(it)));
        let is_unknown = class.is_unknown(var) && uses.writes(var) == 0;
        let wish = if is_unknown { format!("unknown{}", upper_camel(&wish)) } else { wish };
        class[var].name = names.claim(&format!("_{wish}"), |_| true);
    }
    Members { fields, properties, accessors, names, helpers }
}

/// Those that the author declared, and those that the code still uses.
fn shown_fields(class: &Class, uses: &Uses) -> Vec<Var> {
    let calls = class.program.instructions().filter(|it| it.opcode() == Some(Opcode::Extern));
    let extern_names: HashSet<_> = calls.filter_map(|it| it.slot()).collect();
    let is_declared = |var: Var| {
        let names_extern = class[var].slot.is_some_and(|slot| extern_names.contains(&slot));
        matches!(class[var].purpose, Purpose::Field(_))
            && (class[var].is_known_by_name || !names_extern)
    };
    let all = (0..class.variables.len()).map(Var);
    all.filter(|&var| {
        class[var].storage == Storage::Field && (uses.total(var) > 0 || is_declared(var))
    })
    .collect()
}

/// The field of `return field;`.
fn returned_field(class: &Class, getter: MethodId) -> Option<Var> {
    let [only] = class[getter].body.as_deref()? else { return None };
    only.as_simple()?.as_returned()?.as_read().filter(|&var| class[var].storage == Storage::Field)
}

fn properties(
    class: &Class,
    methods: &[MethodId],
    in_script: &HashMap<MethodId, String>,
    names: &mut Taken,
) -> Vec<Property> {
    let is_setter = |method: &Method| {
        method.result.is_none()
            && matches!(method.parameters[..], [(var, Passing::Value)] if held_name(class, var) == Some("value"))
    };
    let mut found: BTreeMap<String, Property> = BTreeMap::new();
    let mut by_field = HashMap::default();
    for &id in methods {
        let method = &class[id];
        let (verb, name) =
            held_method_name(method).and_then(|it| it.split_at_checked(4)).unwrap_or_default();
        if verb == "get_" && method.parameters.is_empty() && method.result.is_some() {
            found.entry(identifier(name)).or_default().getter.get_or_insert(id);
            by_field.extend(returned_field(class, id).map(|field| (field, identifier(name))));
        } else if verb == "set_" && is_setter(method) {
            found.entry(identifier(name)).or_default().setter.get_or_insert(id);
        }
    }
    // A private setter has lost its name, but the field that it sets tells.
    for &id in methods
        .iter()
        .filter(|&&id| held_method_name(&class[id]).is_none() && is_setter(&class[id]))
    {
        let (value, _) = class[id].parameters[0];
        let mut field = class[id].callback.map(|(field, _)| field);
        visit_heads(class[id].body.as_deref().unwrap_or_default(), &mut |head| {
            field = field.or(head
                .as_copy()
                .filter(|&(it, source)| source == value && !class[it].is_local())
                .map(|(it, _)| it));
        });
        let own_name = |field| {
            let name = held_name(class, field)?;
            let backed = property_of_backing_field(name).map(identifier);
            let written = in_script.get(&id).and_then(|it| it.strip_prefix("set_"));
            let name = written.map_or_else(|| upper_camel(name), str::to_owned);
            backed.or_else(|| class[id].callback.map(|_| identifier(&name)))
        };
        let Some(name) =
            field.and_then(|field| by_field.get(&field).cloned().or_else(|| own_name(field)))
        else {
            continue;
        };
        let name = if names.has(&name) { name + "Property" } else { name };
        found.entry(name).or_default().setter.get_or_insert(id);
    }
    let methods: HashSet<_> =
        methods.iter().filter_map(|&id| held_method_name(&class[id])).collect();
    let mut properties = Vec::new();
    for (name, mut property) in found {
        let types = property.getter.zip(property.setter).map(|(getter, setter)| {
            (&class[getter].result, &class[class[setter].parameters[0].0].ty)
        });
        if types
            .is_some_and(|(result, value)| result.as_ref().is_none_or(|it| it.udon != value.udon))
        {
            property.getter = None;
        }
        let own = [format!("get_{name}"), format!("set_{name}"), name.clone()];
        if !own.iter().any(|it| names.has(it)) && !methods.contains(&*name) {
            own.iter().for_each(|it| names.add(it));
            properties.push(Property { name, ..property });
        }
    }
    properties
}

/// The field that the accessors do nothing but get and set, and that nothing else uses.
fn backing_field(class: &Class, uses: &Uses, property: &Property) -> Option<Var> {
    let field = returned_field(class, property.getter?)?;
    let sets = |setter: MethodId| {
        let only = class[setter]
            .body
            .as_deref()
            .filter(|body| body.len() == 1)
            .and_then(<[Statement]>::first);
        only.and_then(Statement::as_simple).and_then(Expr::as_copy)
            == Some((field, class[setter].parameters[0].0))
    };
    let counts =
        (uses.reads(field), uses.writes(field)) == (1, u32::from(property.setter.is_some()));
    let is_hidden = !class[field].is_known_by_name
        && held_name(class, field).and_then(property_of_backing_field).is_some();
    (is_hidden && counts && property.setter.is_none_or(sets)).then_some(field)
}

/// Methods that UdonSharp numbered are overloads, as long as their parameters tell them apart.
fn name_exported(class: &mut Class, mut methods: Vec<MethodId>, names: &mut Taken) {
    // A name that stands as it is in the program goes first.
    methods.sort_by_key(|&id| class[id].event != held_method_name(&class[id]));
    let (mut overloads, mut signatures) = (HashSet::default(), HashSet::default());
    for id in methods {
        let (event, name) = (
            class[id].event.unwrap_or_default(),
            identifier(held_method_name(&class[id]).unwrap_or_default()),
        );
        let types: Vec<_> =
            class[id].parameters.iter().map(|(var, _)| class[*var].ty.udon.clone()).collect();
        let is_free =
            !names.has(&name) || overloads.contains(&name) && class[id].built_in().is_none();
        class[id].name = if passes_for_event(class, id, &name) {
            class[id].gap = Some(
                "this event is renamed, since a method of its name would be one that VRChat runs",
            );
            names.claim_exactly(&format!("{name}_"))
        } else if is_free && signatures.insert((name.clone(), types)) {
            names.add(&name);
            overloads.insert(name.clone());
            name
        } else {
            names.claim_exactly(&identifier(event))
        };
    }
}
