//! What one instruction takes off the stack, and which of that it writes.

use foldhash::HashMap;

use super::code::{Code, Signatures};
use super::stack::Stack;
use crate::catalog::{Api, Signature, udon_name};
use crate::program::{HeapIndex, Opcode, TypeName, Value};

/// The operands of an extern, in the order of their pushes.
pub struct Arguments<'a, T> {
    pub instance: Option<&'a T>,
    pub parameters: &'a [T],
    pub result: Option<&'a T>,
}

impl<'a, T> Arguments<'a, T> {
    /// `operands` are all that a call of `signature` takes.
    pub fn of(signature: &Signature, operands: &'a [T]) -> Self {
        let (instance, rest) =
            operands.split_at(operands.len() - signature.arguments_without_instance());
        let (parameters, rest) = rest.split_at(signature.parameters.len());
        let result = &rest[signature.takes_type().into()..];
        Self { instance: instance.first(), parameters, result: result.first() }
    }

    /// The result and the `out` and `ref` arguments, each with its Udon type.
    pub fn written<'s>(&self, signature: &Signature<'s>) -> impl Iterator<Item = (&'a T, &'s str)> {
        let parameters = self.parameters.iter().zip(&signature.parameters);
        let by_reference =
            parameters.filter_map(|(operand, ty)| Some((operand, ty.strip_suffix("Ref")?)));
        by_reference.chain(self.result.zip(signature.result))
    }
}

/// How many entries an instruction other than `EXTERN` takes.
pub fn taken_by(opcode: Opcode) -> usize {
    match opcode {
        Opcode::Copy => 2,
        Opcode::Pop | Opcode::JumpIfFalse => 1,
        _ => 0,
    }
}

/// Decides whether each call takes an instance.
pub struct Instances<'a> {
    code: &'a Code<'a>,
    /// What the API list or the name says of each extern.
    settled: HashMap<HeapIndex, bool>,
    suits: HashMap<(HeapIndex, &'a TypeName), bool>,
}

impl<'a> Instances<'a> {
    pub fn new(code: &'a Code, signatures: &Signatures, api: Option<&Api>) -> Self {
        let settled = code.extern_names().filter_map(|(slot, name)| {
            Some((slot, signatures.get(&slot)?.takes_instance(name, api)?))
        });
        Self { code, settled: settled.collect(), suits: HashMap::default() }
    }

    /// `below` is the slot just under the arguments. Where its type decides, `stack` learns how
    /// that could be wrong.
    pub fn decide(
        &mut self,
        (name, signature): (HeapIndex, &Signature),
        below: Option<HeapIndex>,
        stack: &mut Stack,
    ) -> bool {
        if let Some(&settled) = self.settled.get(&name) {
            return settled;
        }
        let program = self.code.program;
        let Some(slot) = below.and_then(|below| program.slot(below)) else { return false };
        let ty = program.this_type(slot).unwrap_or(&slot.ty);
        let suits = *(self.suits.entry((name, ty)))
            .or_insert_with(|| signature.suits_instance(&udon_name(ty)));
        stack.doubt.may_hold_more |= suits;
        stack.doubt.may_hold_less |= !suits && !matches!(slot.value, Value::Scalar(_));
        suits
    }
}
