//! Writes a field, with its attributes and its first value.

use foldhash::HashMap;

use super::methods::access;
use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::Text;
use super::values::is_default;
use crate::base::tokens::{TokenKind, Tokens};
use crate::compilers::Purpose;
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
        let text = cs!(
            "private static readonly {} {} = {};",
            self.type_name(&ty),
            TokenKind::Field.of(&name),
            url
        );
        self.write_member(&name, None, |printer| printer.line(text));
        self.shared.insert(id, name);
    }

    fn field(&mut self, var: Var) {
        let variable = &self.class[var];
        let member = self.write_member(&variable.name, None, |printer| {
            let mut head = Tokens::default();
            for attribute in [printer.sync_attribute(var), printer.callback_attribute(var)] {
                head.append(&attribute.map(|it| cs!("[{}] ", it)).unwrap_or_default());
            }
            let (ty, name) =
                (printer.type_name(&variable.ty), named(TokenKind::Field, &variable.name));
            head.append(&cs!("{} {} {}", access(variable.is_exported), ty, name));
            printer.with_first_value(var, head, ";");
        });
        member.is_made_up = !matches!(variable.purpose, Purpose::Field(_));
    }

    /// Writes `head = value;`, or `head` and `end` where the value is the default.
    pub fn with_first_value(&mut self, var: Var, head: Tokens, end: &'static str) {
        let variable = &self.class[var];
        let slot = variable.slot.filter(|&slot| !self.class.starts_as_this(slot));
        if slot.is_some() && self.class.is_unknown(var) {
            let remark = TokenKind::Comment.of("// udonasm: its first value is unknown");
            return self.line(cs!("{}{} {}", head, cs!(end), remark));
        }
        let own = slot.map(|slot| {
            (
                self.class.first_value(slot),
                self.class.types.get(&self.class.program.heap[slot.index()].ty),
            )
        });
        let Some((value, ty)) = own.filter(|(value, ty)| {
            !is_default(value, ty) || ty.shape.is_value_type() && !variable.ty.shape.is_value_type()
        }) else {
            return self.line(cs!("{}{}", head, cs!(end)));
        };
        let text = match self.collection(value, 0) {
            Some(it)
                if it.items.iter().map(|item| item.len() + 2).sum::<usize>() > LONGEST_VALUE =>
            {
                let is_short = it.items.iter().all(|item| item.len() <= LONGEST_SHORT_ITEM);
                self.open(cs!("{} = {}", head, it.head));
                it.items
                    .chunks(if is_short { ITEMS_PER_LINE } else { 1 })
                    .for_each(|row| self.line(cs!("{},", list(row))));
                self.depth -= 1;
                return self.line(cs!("}{};", cs!(it.tail)));
            }
            Some(collection) => Some(collection.on_one_line()),
            None => self.value(value, &ty, 0),
        };
        let Some(text) = text else {
            self.gap(None, UNSPELT);
            return self.line(cs!(
                "{}{} {}",
                head,
                cs!(end),
                TokenKind::Comment.of(format!("// udonasm: {UNSPELT}"))
            ));
        };
        // C# gives a constant that fits the type of its field by itself.
        let text = match (value, variable.ty.primitive()) {
            (Value::Scalar(it), Some(kind))
                if it.kind() == kind && kind.is_integer() && kind.size() < 4 =>
            {
                Text::number(if kind.is_signed() { it.signed() } else { it.bits() as i128 })
            }
            _ => self.converted(text, &ty, &variable.ty),
        };
        self.line(cs!("{} = {};", head, text));
    }

    fn sync_attribute(&mut self, var: Var) -> Option<Tokens> {
        let symbol = self.class[var].symbol.filter(|_| self.class[var].is_known_by_name)?;
        let row = *self.synced.get(symbol)?;
        let attribute = self.attribute("UdonSharp", "UdonSynced");
        Some(match row.properties.first().map_or(0, |property| property.mode) {
            0 => attribute,
            1 => cs!("{}({}.Linear)", attribute, self.qualified("UdonSharp", "UdonSyncMode")),
            _ => cs!("{}({}.Smooth)", attribute, self.qualified("UdonSharp", "UdonSyncMode")),
        })
    }

    fn callback_attribute(&mut self, var: Var) -> Option<Tokens> {
        let setter = *self.callbacks.get(&var)?;
        let property =
            self.members.accessors.get(&setter).map(|&at| &self.members.properties[at].name);
        let name = named(TokenKind::Function, property.unwrap_or(&self.class[setter].name));
        Some(cs!("{}(nameof({}))", self.attribute("UdonSharp", "FieldChangeCallback"), name))
    }

    /// A member can't hide an attribute, whose full name ends in `Attribute`.
    pub fn attribute(&mut self, namespace: &str, name: &str) -> Tokens {
        self.usings.insert(namespace.to_owned());
        TokenKind::Type.of(name)
    }
}
