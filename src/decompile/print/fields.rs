//! Writes a field, with its attributes and its first value.

use foldhash::{HashMap, HashSet};

use super::literals::truth;
use super::methods::access;
use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::{Text, string};
use super::values::is_default;
use crate::base::scalar::{Scalar, ScalarKind};
use crate::base::tokens::{TokenKind, Tokens};
use crate::catalog::{fits_any, sync_modes_of};
use crate::compilers::Purpose;
use crate::decompile::tree::{Expr, Var, is, is_script, visit_heads};
use crate::program::{Argument, DeclaredField, Value};

const URL: &str = "VRCSDKBaseVRCUrl";
const COMPARISONS: &str = "op_Equality op_Inequality *Equals *IndexOf Contains* GetHashCode";

/// A longer array is spread over lines.
const LONGEST_VALUE: usize = 100;
/// Short items share a line, always this many, so that a changed one changes no other line.
const ITEMS_PER_LINE: usize = 8;
const LONGEST_SHORT_ITEM: usize = 12;

const UNSHARED: &str = "it starts as the same object as another field, which UdonSharp can't say";
pub const UNSPELT: &str = "its first value can't be written in C#";

impl Printer<'_, '_> {
    pub fn fields(&mut self, fields: &[Var]) {
        let mut holders = HashMap::<_, Vec<_>>::default();
        for &field in self.members.fields.iter().filter(|&&it| is(&self.class[it].ty, URL)) {
            if let Some(&Value::Object(id)) =
                self.class[field].slot.map(|it| self.class.first_value(it))
            {
                holders.entry(id).or_default().push(field);
            }
        }
        let mut shared: HashSet<_> =
            holders.into_values().filter(|it| it.len() > 1).flatten().collect();
        if !shared.is_empty() && !self.compares_urls() {
            shared.clear();
        }
        fields.iter().for_each(|field| self.field(*field, shared.contains(field)));
    }

    /// A URL can't be changed, so only a comparison with another tells it from an equal one.
    fn compares_urls(&self) -> bool {
        let class = self.class;
        let compares = |expr: &Expr| {
            expr.as_extern().is_some_and(|(callee, operands)| {
                fits_any(COMPARISONS, &callee.member)
                    && operands.iter().any(|it| is(&class.type_of(it), URL))
                    && !operands.iter().any(|it| class.is_null(it))
            })
        };
        let mut is_found = false;
        for body in class.methods.iter().filter_map(|method| method.body.as_ref()) {
            visit_heads(body, &mut |head| is_found |= head.any(&compares));
        }
        is_found
    }

    fn field(&mut self, var: Var, shares_url: bool) {
        let variable = &self.class[var];
        let declared = variable.symbol.and_then(|it| self.class.declared(it));
        if declared.is_some_and(|it| it.has("Header") || it.has("Space")) {
            self.blank_line();
        }
        let member = self.write_member(&variable.name, None, |printer| {
            let (mut head, access) = printer.inspector_attributes(var, declared);
            for attribute in [printer.sync_attribute(var), printer.callback_attribute(var)] {
                head.append(&attribute.map(|it| cs!("[{}] ", it)).unwrap_or_default());
            }
            let (ty, name) =
                (printer.type_name(&variable.ty), named(TokenKind::Field, &variable.name));
            head.append(&cs!("{} {} {}", access, ty, name));
            match shares_url {
                true => printer.with_shared_url(var, head),
                false => printer.with_first_value(var, head, ";"),
            }
        });
        member.is_made_up = !matches!(variable.purpose, Purpose::Field(_));
    }

    /// Code compares URLs by reference. Without static fields, UdonSharp can share only the empty one.
    fn with_shared_url(&mut self, var: Var, head: Tokens) {
        let (ty, slot) = (&self.class[var].ty, self.class[var].slot);
        let url = slot.and_then(|slot| self.value(self.class.first_value(slot), ty, 0));
        if url.is_some_and(|it| it.text.ends_with("(\"\")")) {
            let text = cs!("{} = {}.Empty;", head, self.type_name(ty));
            return self.line(text);
        }
        self.gap(None, UNSHARED);
        self.line(TokenKind::Comment.of(format!("// udonasm: {UNSHARED}")));
        self.with_first_value(var, head, ";");
    }

    /// Writes those that have a line to themselves, and gives the others, and the field's access.
    /// Whether it is serialized goes by the program alone.
    fn inspector_attributes(
        &mut self,
        var: Var,
        declared: Option<&DeclaredField>,
    ) -> (Tokens, Tokens) {
        let (variable, mut head) = (&self.class[var], Tokens::default());
        let attributes = declared.into_iter().flat_map(|it| &it.attributes);
        let contrary = if variable.is_exported { "NonSerialized" } else { "SerializeField" };
        let mut is_public = variable.is_exported;
        for attribute in attributes.filter(|it| it.name != contrary) {
            let name = self.attribute(attribute.namespace, attribute.name);
            let arguments: Vec<_> =
                attribute.arguments.iter().filter_map(|it| self.argument_of(it)).collect();
            let text = if arguments.is_empty() {
                cs!("[{}]", name)
            } else {
                cs!("[{}({})]", name, list(&arguments))
            };
            match attribute.name {
                "Header" | "Space" | "Tooltip" => self.line(text),
                _ => head.append(&cs!("{} ", text)),
            }
            is_public ^= matches!(attribute.name, "NonSerialized" | "SerializeField");
        }
        let is_reached = variable.symbol.is_some_and(|it| self.class.is_spelt(it));
        (head, if is_reached && !is_public { cs!("internal") } else { access(is_public) })
    }

    fn argument_of(&mut self, argument: &Argument) -> Option<Tokens> {
        Some(match argument {
            Argument::Text(text) => self.counted(string(text)),
            Argument::Integer(number) => Text::number(number).text,
            Argument::Real(number) => {
                self.scalar(Scalar::from_bits(ScalarKind::F32, number.to_bits().into()))?.text
            }
            Argument::Truth(holds) => truth(*holds).text,
        })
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
        let ty = if self.class.is_stored_as(&variable.ty, &ty) { variable.ty.clone() } else { ty };
        let text = match self.collection(value, &ty, 0) {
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
            (Value::Scalar(it), _) if is_script(&variable.ty) => self.integer(
                if it.kind().is_signed() { it.signed() } else { it.bits() as i128 },
                &variable.ty,
            ),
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
        let mode = match row.properties.first().map_or(0, |property| property.mode) {
            0 => return Some(attribute),
            1 => "Linear",
            _ => "Smooth",
        };
        // A graph may ask for an interpolation that its type lacks, which UdonSharp refuses.
        let modes = sync_modes_of(&self.class[var].ty.udon);
        Some(
            if modes.iter().any(|it| it.eq_ignore_ascii_case(mode))
                || is_script(&self.class[var].ty)
            {
                cs!("{}({}.{})", attribute, self.qualified("UdonSharp", "UdonSyncMode"), cs!(mode))
            } else {
                cs!(
                    "{} {}",
                    attribute,
                    TokenKind::Comment.of(format!("/* {mode}, which this type can't be */"))
                )
            },
        )
    }

    fn callback_attribute(&mut self, var: Var) -> Option<Tokens> {
        let setter = *self.callbacks.get(&var)?;
        let property =
            self.members.accessors.get(&setter).map(|&at| &self.members.properties[at].name);
        let name = named(
            TokenKind::Function,
            &property.cloned().unwrap_or_else(|| self.callback_name(var)),
        );
        Some(cs!("{}(nameof({}))", self.attribute("UdonSharp", "FieldChangeCallback"), name))
    }

    /// A member can't hide an attribute, whose full name ends in `Attribute`.
    pub fn attribute(&mut self, namespace: &str, name: &str) -> Tokens {
        self.usings.insert(namespace.to_owned());
        TokenKind::Type.of(name)
    }
}
