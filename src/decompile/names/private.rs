//! Names the methods that aren't exported: as the program does, as the script does, or else by a
//! name that is marked as made up.

use foldhash::{HashMap, HashSet};

use super::evidence::Evidence;
use super::hints::{for_helper, for_method};
use super::identifiers::{Taken, identifier, lower_camel, upper_camel};
use super::script;
use crate::catalog::Event;
use crate::compilers::method_name;
use crate::decompile::tree::{Class, Method, MethodId};
use crate::program::ScriptWord;

/// What each method's name starts with that is neither the program's nor the script's.
pub const MADE_UP: &str = "anon_";

const LONGEST_SUFFIX: usize = 24;

pub fn held_method_name<'p>(method: &Method<'p>) -> Option<&'p str> {
    // VRChat never runs an `_update` that isn't exported, so that is no `Update`.
    let label = method.label.map(|it| if Event::find(it).is_some() { it } else { method_name(it) });
    method.event.map(method_name).or(label)
}

/// Whether UdonSharp takes a method of this name and these parameters for one of VRChat's events.
pub fn passes_for_event(class: &Class, method: MethodId, name: &str) -> bool {
    let parameters = &class[method].parameters;
    let event = Event::find(&format!("_{}", lower_camel(name))).filter(|it| it.method == name);
    class[method].built_in().is_none()
        && event.is_some_and(|event| {
            let types = parameters.iter().map(|(var, _)| &*class[*var].ty.udon);
            parameters.is_empty() || types.eq(event.parameters.iter().map(|it| it.ty))
        })
}

/// The names that the script has for those of `methods` that the program doesn't name.
pub fn in_script(class: &Class, methods: &[MethodId]) -> HashMap<MethodId, String> {
    if class.program.origin.methods.is_empty() {
        return HashMap::default();
    }
    let authors = methods.iter().filter(|&&id| for_helper(class, &class[id]).is_none());
    let authors: Vec<_> = authors.map(|&id| (id, held_method_name(&class[id]))).collect();
    script::names(class, &authors)
}

/// Gives the names of UdonSharp's helpers.
pub fn name(
    class: &mut Class,
    methods: Vec<MethodId>,
    in_script: &HashMap<MethodId, String>,
    names: &mut Taken,
) -> HashSet<String> {
    let (mut helpers, mut real, mut made_up) = (HashSet::default(), Vec::new(), Vec::new());
    let mut added = Vec::new();
    for id in methods {
        let method = &class[id];
        let helper = for_helper(class, method);
        helpers.extend(helper.clone().filter(|it| !names.has(it)));
        let held = held_method_name(method).map(|name| name.strip_prefix("__").unwrap_or(name));
        match (held.or(in_script.get(&id).map(String::as_str)), helper) {
            (Some(name), _) => real.push((id, identifier(name))),
            (None, Some(helper)) => added.push((id, helper)),
            (None, None) => made_up.push((id, for_method(class, method).replace('_', ""))),
        }
    }
    real.sort_by_key(|(id, _)| in_script.contains_key(id));
    for (id, name) in real {
        // An overload's number mustn't pass for a part of its name.
        let is_free = !names.has(&name) && !passes_for_event(class, id, &name);
        class[id].name = names.claim(&if is_free { name } else { name + "_" }, |_| true);
    }
    for (id, wish) in added.into_iter().chain(told_apart(class, made_up)) {
        class[id].name = names.claim(&wish, |_| true);
    }
    helpers
}

/// Namesakes each get the first word that only they have, since a number would change with their
/// order.
fn told_apart(class: &Class, mut wishes: Vec<(MethodId, String)>) -> Vec<(MethodId, String)> {
    wishes.sort_by(|a, b| a.1.cmp(&b.1));
    let mut names = Vec::new();
    for namesakes in wishes.chunk_by(|a, b| a.1 == b.1) {
        if let [(id, wish)] = namesakes {
            names.push((*id, format!("{MADE_UP}{wish}")));
            continue;
        }
        let words: Vec<_> = namesakes.iter().map(|(id, _)| suffixes(class, *id)).collect();
        let mut holders = HashMap::<_, usize>::default();
        for word in words.iter().flat_map(HashSet::<&String>::from_iter) {
            *holders.entry(word).or_default() += 1;
        }
        for ((id, wish), words) in namesakes.iter().zip(&words) {
            let own = words.iter().find(|it| holders[it] == 1).map(|it| format!("_{it}"));
            names.push((*id, format!("{MADE_UP}{wish}{}", own.unwrap_or_default())));
        }
    }
    names
}

fn suffixes(class: &Class, method: MethodId) -> Vec<String> {
    let Evidence { written, implied, calls } = Evidence::of(class, &class[method]);
    let words = written.iter().chain(&implied).map(|word| match word {
        ScriptWord::Name(it) | ScriptWord::Member(it) | ScriptWord::Text(it) => it.clone(),
        ScriptWord::Number(bits) => f32::from_bits(*bits).to_string(),
    });
    let callees = calls.iter().filter_map(|&it| held_method_name(&class[it])).map(str::to_owned);
    let suffix = |word: String| {
        let letters = word.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_SUFFIX);
        upper_camel(&letters.collect::<String>())
    };
    words.chain(callees).map(suffix).filter(|it| !it.is_empty()).collect()
}
