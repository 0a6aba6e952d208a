//! What a program compares players' names with: how worlds give someone special rights.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::scalar::ScalarKind;
use crate::catalog::{Signature, fits_any};
use crate::compilers::{is_compiler_made, is_interface};
use crate::inspect::flow::Flow;
use crate::inspect::methods::{Method, Methods};
use crate::program::{HeapIndex, Value};

/// Something that a player's name is compared with.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ComparedName {
    /// The text. `None` if it is computed, and else for whatever the Inspector puts in the variable.
    pub name: Option<String>,
    /// Whether it is worked out at run time, or arrives from outside, so that it could be any name.
    pub is_computed: bool,
    /// The variable that holds it, unless it is a constant.
    pub variable: Option<String>,
    /// The methods that compare.
    pub methods: Vec<Method>,
}

fn compares(signature: &Signature) -> bool {
    let owners = "SystemString SystemChar SystemInt32 SystemObject SystemArray SystemStringArray VRCSDK3DataDataList \
                  VRCSDK3DataDataDictionary VRCSDK3DataDataToken SystemTextRegularExpressionsRegex";
    let methods = "op_Equality op_Inequality Equals ReferenceEquals Compare CompareOrdinal \
                   CompareTo Contains ContainsKey ContainsValue TryGetValue StartsWith EndsWith \
                   IndexOf LastIndexOf BinarySearch IsMatch";
    fits_any(methods, signature.method) && fits_any(owners, signature.owner)
}

/// Whether the result still stands for the name, or the names, that the first input was.
fn passes_on(signature: &Signature) -> bool {
    let methods = "ToLower ToLowerInvariant ToUpper ToUpperInvariant Trim TrimStart TrimEnd \
                   Normalize Replace Split Substring ToString GetHashCode get_String op_Implicit \
                   op_Explicit";
    fits_any(methods, signature.method)
        || (signature.method == "ctor" && signature.owner == "VRCSDK3DataDataToken")
}

/// Whether the result still has the name in it, if the input had.
fn holds_input(signature: &Signature) -> bool {
    let methods = "Concat Format Join Pad* Insert Remove ToCharArray get_Chars";
    passes_on(signature) || signature.owner == "SystemString" && fits_any(methods, signature.method)
}

pub fn find(flow: &Flow, methods: &Methods) -> Vec<ComparedName> {
    let gives_name = |step: usize| {
        flow.call(step).is_some_and(|call| {
            (call.signature.owner, call.signature.method)
                == ("VRCSDKBaseVRCPlayerApi", "get_displayName")
        })
    };
    if !flow.calls().any(|call| gives_name(call.step)) {
        return Vec::new();
    }
    let mut slots: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut computed = Vec::new();
    for call in flow.calls().filter(|call| compares(call.signature)) {
        let [left, right] = call.inputs().take(2).collect::<Vec<_>>()[..] else { continue };
        for (one, other) in [(left, right), (right, left)] {
            if !flow.origins(call.step, one, holds_input).results.into_iter().any(gives_name) {
                continue;
            }
            let other = flow.origins(call.step, other, passes_on);
            if other.is_open || !other.results.is_empty() {
                computed.push(call.step);
            }
            other.slots.iter().for_each(|&slot| slots.entry(slot).or_default().push(call.step));
        }
    }
    let mut found: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    if !computed.is_empty() {
        found.insert((true, None, None), computed);
    }
    let synced: BTreeSet<_> = flow.program.sync.iter().map(|row| &row.variable).collect();
    for (slot, steps) in slots {
        let variable = flow.name(slot).filter(|name| !is_compiler_made(name)).map(str::to_owned);
        let texts = flow.strings(slot).into_iter().map(|(text, _)| text);
        let mut names: Vec<_> =
            texts.filter(|text| !text.trim().is_empty()).map(|text| (false, Some(text))).collect();
        if flow.analysis.writes.is_exported(slot) {
            names.push((false, None));
        }
        if variable.as_ref().is_some_and(|it| synced.contains(it))
            || hides_name(flow, slot, names.is_empty())
        {
            names.push((true, None));
        }
        for (is_computed, name) in names.into_iter().take_while(|_| flow.spend(steps.len())) {
            found.entry((is_computed, variable.clone(), name)).or_default().extend(&steps);
        }
    }
    let name = |((is_computed, variable, name), steps): (_, Vec<_>)| ComparedName {
        name,
        is_computed,
        variable,
        methods: methods.of_steps(steps),
    };
    found.into_iter().map(name).collect()
}

/// Whether the slot holds a name's hash, or gets its value from another behaviour.
fn hides_name(flow: &Flow, slot: HeapIndex, is_blank: bool) -> bool {
    let (writes, name) = (&flow.analysis.writes, flow.name(slot));
    let is_hash = flow.program.slot(slot).is_some_and(
        |slot| matches!(slot.value, Value::Scalar(it) if it.kind() == ScalarKind::I32 && it.bits() != 0),
    );
    let is_only_received = |name| {
        is_blank && (!is_compiler_made(name) || is_interface(name)) && !writes.is_variable(slot)
    };
    is_hash || name.is_some_and(is_only_received)
}
