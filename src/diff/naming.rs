//! Decides what each slot and label is called in the text that is compared.

use foldhash::{HashMap, HashSet};

use super::pairing::Pairing;
use super::side::{LABEL_MARK, Side};
use crate::base::limits::Limit;
use crate::base::printable::printable;
use crate::compilers::COUNTER;
use crate::disassemble::SEPARATOR;

pub struct Names {
    /// By entity. No two slots, and no two labels, have the same.
    pub names: Vec<String>,
    /// By slot: the value, with its labels named.
    pub values: Vec<String>,
    /// By slot: what an instruction shows in place of the name. It stands for that slot alone.
    pub operands: Vec<Option<String>>,
    pub is_inline: Vec<bool>,
}

impl Names {
    /// The old side keeps its names, and lends them to its partners. What is new gets a prime
    /// if its name is taken.
    pub fn paired(sides: &[Side; 2], pairing: &Pairing) -> Result<[Self; 2], Limit> {
        let [old, new] = sides;
        let old_names: Vec<_> = old.entities.iter().map(|entity| entity.name.clone()).collect();
        let taken: HashSet<_> = old_names
            .iter()
            .enumerate()
            .map(|(index, name)| (index < old.slots.len(), name))
            .collect();
        let new_names = new.entities.iter().zip(&pairing.partners[1]).enumerate().map(
            |(index, (entity, partner))| match partner {
                Some(partner) => old_names[*partner].clone(),
                None if taken.contains(&(index < new.slots.len(), &entity.name)) => {
                    format!("{}'", entity.name)
                }
                None => entity.name.clone(),
            },
        );
        let new_names = new_names.collect();
        let is_inline = |which: usize| {
            let agrees = |partner: &Option<usize>| {
                partner.is_none_or(|partner| sides[1 - which].slots[partner].is_inline)
            };
            sides[which]
                .slots
                .iter()
                .zip(&pairing.partners[which])
                .map(|(slot, partner)| slot.is_inline && agrees(partner))
                .collect()
        };
        let mut both =
            [Self::new(old, old_names, is_inline(0))?, Self::new(new, new_names, is_inline(1))?];
        tell_constants_apart(&mut both);
        for ((names, side), partners) in both.iter_mut().zip(sides).zip(&pairing.partners) {
            names.show_types(side, |slot| partners[slot].is_none());
        }
        Ok(both)
    }

    /// Numbers compiler-made slots in the order of their first use, starting anew in each function.
    /// Those that other programs know by name keep it.
    pub fn by_function(side: &Side) -> Result<Self, Limit> {
        let mut names: Vec<_> = side.entities.iter().map(|entity| entity.name.clone()).collect();
        let mut order: Vec<_> = (0..side.slots.len()).collect();
        order.sort_by_key(|&slot| {
            (side.slots[slot].first_use, &side.slots[slot].ty, &side.slots[slot].value)
        });
        let mut counters: HashMap<_, usize> = HashMap::default();
        for slot in order {
            let masked = side.entities[slot].masked.as_ref().filter(|_| !side.is_interface(slot));
            let Some(masked) = masked else { continue };
            let function = side.slots[slot].first_use.and_then(|line| {
                side.functions[..side.functions.partition_point(|(start, _)| *start <= line)].last()
            });
            let function = function
                .map_or("", |(_, label)| side.entities[*label].name.trim_start_matches('@'));
            let counter = counters.entry((masked, function)).or_default();
            names[slot] =
                format!("{}@{function}", printable(&masked.replace(COUNTER, &counter.to_string())));
            *counter += 1;
        }
        let is_inline = |slot: usize| side.slots[slot].is_inline && !side.is_interface(slot);
        let mut one = [Self::new(side, names, (0..side.slots.len()).map(is_inline).collect())?];
        tell_constants_apart(&mut one);
        let [mut names] = one;
        names.show_types(side, |_| true);
        Ok(names)
    }

    fn new(side: &Side, names: Vec<String>, is_inline: Vec<bool>) -> Result<Self, Limit> {
        let labels = side.slots.iter().flat_map(|slot| &slot.labels);
        Limit::LISTING_SIZE.check(labels.map(|&label| names[label].len()).sum())?;
        let values = side.slots.iter().map(|slot| {
            let labels = slot.labels.iter().map(|&label| names[label].as_str()).chain([""]);
            slot.value.split(LABEL_MARK).zip(labels).flat_map(<[&str; 2]>::from).collect::<String>()
        });
        let values: Vec<_> = values.collect();
        let operands =
            side.slots.iter().zip(&values).zip(&is_inline).map(|((slot, value), is_inline)| {
                let is_evident = matches!(
                    slot.ty.as_str(),
                    "SystemString" | "SystemInt32" | "SystemBoolean" | "SystemType"
                ) && value != "null"
                    && value != "this";
                let is_label = slot.value == LABEL_MARK;
                (*is_inline && slot.first_use.is_some()).then(|| {
                    if is_evident || is_label {
                        // A string needs no `=`, as in a source.
                        [if slot.ty == "SystemString" { "" } else { "=" }, value].concat()
                    } else {
                        format!("=%{} {value}", slot.ty)
                    }
                })
            });
        Ok(Self { operands: operands.collect(), names, values, is_inline })
    }

    /// A temporary has no declaration, so its type is shown at its uses unless its name has it.
    fn show_types(&mut self, side: &Side, applies: impl Fn(usize) -> bool) {
        for (index, slot) in side.slots.iter().enumerate() {
            let name = &self.names[index];
            if !self.is_inline[index]
                && side.entities[index].masked.is_some()
                && applies(index)
                && !name.contains(&format!("_{}_", slot.ty))
            {
                self.operands[index] = Some(format!("{name}  # %{}", slot.ty));
            }
        }
    }
}

/// Where different slots would show as the same value, or as a name, each gets its own name beside it.
fn tell_constants_apart(sides: &mut [Names]) {
    let mut owners: HashMap<&String, Option<&String>> = HashMap::default();
    for names in sides.iter() {
        for (operand, name) in names.operands.iter().zip(&names.names) {
            let owner = owners.entry(operand.as_ref().unwrap_or(name)).or_insert(Some(name));
            *owner = owner.filter(|owner| *owner == name);
        }
    }
    let ambiguous: HashSet<_> = owners
        .into_iter()
        .filter(|(_, owner)| owner.is_none())
        .map(|(text, _)| text.clone())
        .collect();
    for names in sides {
        for (operand, name) in names.operands.iter_mut().zip(&names.names) {
            if let Some(operand) = operand.as_mut().filter(|operand| ambiguous.contains(*operand)) {
                operand.extend(["  # ", name]);
            }
        }
    }
}

/// The names that no person chose, each with what it says apart from its number.
pub fn made_up(sides: &[Side; 2], names: &[Names; 2]) -> HashMap<String, String> {
    let mut stems = HashMap::default();
    for (side, names) in sides.iter().zip(names) {
        for (index, (entity, name)) in side.entities.iter().zip(&names.names).enumerate() {
            let stem = match &entity.masked {
                Some(_) if index >= side.slots.len() => label_stem(name),
                Some(masked) if !side.is_interface(index) => masked.clone(),
                _ => continue,
            };
            stems.insert(name.clone(), stem);
        }
    }
    stems
}

/// `@helper_` for `@helper_no2_7'`. The function's name stays, since a call shows nothing else.
fn label_stem(name: &str) -> String {
    let is_digit = |character: char| character.is_ascii_digit();
    let mut parts = name.trim_end_matches('\'').split(SEPARATOR);
    let mut stem = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        stem.extend([
            if part.starts_with(is_digit) { "" } else { SEPARATOR },
            part.trim_start_matches(is_digit),
        ]);
    }
    match stem.trim_end_matches(is_digit) {
        short if short.ends_with('_') || short.ends_with("_return") => short.to_owned(),
        _ => stem,
    }
}
