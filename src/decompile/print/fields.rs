//! Writes a field, with its attributes and its first value.

use foldhash::HashMap;

use super::printer::Printer;
use super::values::is_default;
use crate::compilers::Purpose;
use crate::decompile::names::identifiers::escaped;
use crate::decompile::tree::{Var, is};
use crate::program::{ObjectId, Value};

const URL: &str = "VRCSDKBaseVRCUrl";

/// A longer array is spread over lines.
const LONGEST_VALUE: usize = 100;
/// Short items share a line, always this many, so that a changed one changes no other line.
const ITEMS_PER_LINE: usize = 8;
const LONGEST_SHORT_ITEM: usize = 12;

pub const UNSPELT: &str = "its first value can't be written in C#";

impl Printer<'_, '_> {
    pub fn fields(&mut self) {
        let mut holders = HashMap::default();
        for &field in &self.members.fields {
            let Some(slot) = self.class[field].slot.filter(|_| is(&self.class[field].ty, URL))
            else {
                continue;
            };
            let value = self.class.first_value(slot);
            if let &Value::Object(id) = value
                && *holders.entry(id).or_insert(field) != field
                && !self.shared.contains_key(&id)
            {
                self.shared_url(id, value, &self.class[holders[&id]].name);
            }
        }
        self.members.fields.iter().for_each(|&field| self.field(field));
    }

    /// Code compares URLs by reference, so fields that start with the same one must keep it.
    fn shared_url(&mut self, id: ObjectId, value: &Value, holder: &str) {
        let (ty, mut name) = (self.class.types.get(URL), format!("First_{holder}"));
        while self.members.names.has(&name) || self.outer_names.contains(&name) {
            name.push('_');
        }
        let Some(url) = self.value(value, &ty, 0) else { return };
        let text = format!("private static readonly {} {name} = {url};", self.type_name(&ty));
        self.write_member(&name, None, |printer| printer.line(text));
        self.shared.insert(id, name);
    }

    fn field(&mut self, var: Var) {
        let variable = &self.class[var];
        let member = self.write_member(&variable.name, None, |printer| {
            let attributes =
                printer.sync_attribute(var).into_iter().chain(printer.callback_attribute(var));
            let attributes: String =
                attributes.map(|attribute| format!("[{attribute}] ")).collect();
            let access = if variable.is_exported { "public" } else { "private" };
            let head = format!(
                "{attributes}{access} {} {}",
                printer.type_name(&variable.ty),
                escaped(&variable.name)
            );
            printer.with_first_value(var, head, ";");
        });
        member.is_made_up = !matches!(variable.purpose, Purpose::Field(_));
    }

    /// Writes `head = value;`, or `head` and `end` where the value is the default.
    pub fn with_first_value(&mut self, var: Var, head: String, end: &str) {
        let variable = &self.class[var];
        let slot = variable.slot.filter(|&slot| !self.class.starts_as_this(slot));
        let own = slot.map(|slot| {
            (
                self.class.first_value(slot),
                self.class.types.get(&self.class.program.heap[slot.index()].ty),
            )
        });
        let Some((value, ty)) = own.filter(|(value, ty)| {
            !is_default(value, ty) || ty.shape.is_value_type() && !variable.ty.shape.is_value_type()
        }) else {
            return self.line(head + end);
        };
        let text = match self.collection(value, 0) {
            Some(it)
                if it.items.iter().map(|item| item.len() + 2).sum::<usize>() > LONGEST_VALUE =>
            {
                let is_short = it.items.iter().all(|item| item.len() <= LONGEST_SHORT_ITEM);
                self.open(format!("{head} = {}", it.head));
                it.items
                    .chunks(if is_short { ITEMS_PER_LINE } else { 1 })
                    .for_each(|row| self.line(row.join(", ") + ","));
                self.depth -= 1;
                return self.line(format!("}}{};", it.tail));
            }
            Some(collection) => Some(collection.on_one_line()),
            None => self.value(value, &ty, 0),
        };
        let Some(text) = text else {
            self.gap(None, UNSPELT);
            return self.line(format!("{head}{end} // udonasm: {UNSPELT}"));
        };
        let text = self.converted(text, &ty, &variable.ty);
        let is_small =
            variable.ty.primitive().is_some_and(|kind| kind.is_integer() && kind.size() < 4);
        let text = text
            .text
            .split_once(')')
            .filter(|_| is_small)
            .map_or(&*text.text, |(_, number)| number.trim_matches(['(', ')']));
        self.line(format!("{head} = {text};"));
    }

    fn sync_attribute(&mut self, var: Var) -> Option<String> {
        let symbol = self.class[var].symbol.filter(|_| self.class[var].is_known_by_name)?;
        let row = *self.synced.get(symbol)?;
        let attribute = self.attribute("UdonSharp", "UdonSynced");
        Some(match row.properties.first().map_or(0, |property| property.mode) {
            0 => attribute,
            1 => format!("{attribute}({}.Linear)", self.qualified("UdonSharp", "UdonSyncMode")),
            _ => format!("{attribute}({}.Smooth)", self.qualified("UdonSharp", "UdonSyncMode")),
        })
    }

    fn callback_attribute(&mut self, var: Var) -> Option<String> {
        let setter = *self.callbacks.get(&var)?;
        let property =
            self.members.accessors.get(&setter).map(|&at| &self.members.properties[at].name);
        let name = escaped(property.unwrap_or(&self.class[setter].name));
        Some(format!("{}(nameof({name}))", self.attribute("UdonSharp", "FieldChangeCallback")))
    }

    /// A member can't hide an attribute, whose full name ends in `Attribute`.
    pub fn attribute(&mut self, namespace: &str, name: &str) -> String {
        self.usings.insert(namespace.to_owned());
        name.to_owned()
    }
}
