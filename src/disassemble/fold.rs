//! Finds the calls and copies that can be printed on one line, with no need of the API list.
//!
//! A line is only given where the assembler takes it back, so this asks what that asks.

use foldhash::HashMap;

use super::named::Named;
use crate::catalog::{Input, Overload, fits, may_be_both, operator_of, sdk_accepts, udon_name};
use crate::program::{HeapIndex, Opcode};
use crate::syntax::ast::{Expression, Literal, LiteralKind, Name, Short};

pub struct Folder<'p> {
    named: &'p Named<'p>,
    /// The Udon name of each slot's declared type.
    types: Vec<String>,
    /// By the position of each call whose arguments are known.
    has_instance: HashMap<usize, bool>,
}

impl<'p> Folder<'p> {
    pub fn new(named: &'p Named<'p>) -> Self {
        let program = named.analysis.code.program;
        let types =
            program.heap.iter().map(|it| udon_name(program.this_type(it).unwrap_or(&it.ty)));
        let steps = named.analysis.graph.steps.iter();
        let has_instance = steps.filter_map(|it| Some((it.position, it.has_instance?))).collect();
        Self { named, types: types.collect(), has_instance }
    }

    /// For the run of pushes that starts at `first`: the statement that ends it, and the positions
    /// of that statement's first push and of its instruction.
    pub fn statement_after(&self, first: usize) -> Option<(Short<'p>, usize, usize)> {
        let Named { analysis, labels, .. } = self.named;
        let code = &analysis.code;
        let last = (first..code.end()).find(|&at| code.opcode(at) != Some(Opcode::Push))?;
        let overload = match code.opcode(last)? {
            Opcode::Copy => None,
            Opcode::Extern => Some(Overload::of(code.extern_name(last)?, &[])?),
            _ => return None,
        };
        let count = match &overload {
            Some(it) => {
                let has_instance = *self.has_instance.get(&last)?;
                it.signature.arguments_without_instance() + usize::from(has_instance)
            }
            None => 2,
        };
        let start = last.checked_sub(count).filter(|start| *start >= first)?;
        if (start + 1..=last).any(|at| labels.spelling(at).is_some()) {
            return None;
        }
        let pushed = code.instructions[start..last].iter().map(|it| self.pushed(it.slot()?));
        let pushed = pushed.collect::<Option<Vec<_>>>()?;
        let statement = match overload {
            Some(overload) => self.call(&overload, code.instructions[last].slot()?, pushed)?,
            None => copy(pushed)?,
        };
        Some((statement, start, last))
    }

    fn pushed(&self, slot: HeapIndex) -> Option<Pushed<'p, '_>> {
        Some(Pushed {
            literal: self.named.slots.operand(slot)?.into(),
            ty: &self.types[slot.index()],
        })
    }

    fn call(
        &self,
        overload: &Overload,
        name: HeapIndex,
        mut pushed: Vec<Pushed<'p, '_>>,
    ) -> Option<Short<'p>> {
        let signature = &overload.signature;
        let name = self.pushed(name).filter(|name| !name.is_variable())?.literal;
        let target = match signature.result {
            Some(result) => {
                Some(pushed.pop().filter(|it| it.is_variable() && may_be_both(it.ty, result))?)
            }
            None => None,
        };
        let owner = (pushed.len() > overload.inputs.len()).then(|| Input::of(signature.owner));
        let mut pairs = std::iter::zip(owner.iter().chain(&overload.inputs), &pushed);
        let suits = |(input, it): (&Input, &Pushed)| match it.is_variable() {
            true => may_be_both(it.ty, input.ty),
            false => !input.is_written && fits(it.ty, input.ty),
        };
        if !pairs.all(suits) {
            return None;
        }
        let is_exact = |built_in: &Overload| {
            built_in.inputs.iter().map(|it| it.ty).eq(pushed.iter().map(|it| it.ty))
                && target.as_ref().zip(signature.result).is_some_and(|(it, ty)| fits(ty, it.ty))
        };
        let operator = operator_of(overload.name).filter(|(_, built_in)| is_exact(built_in));
        let arguments = pushed.into_iter().map(|it| it.literal).collect();
        let value = match operator {
            Some((symbol, _)) => Expression::Operation(Name::spelt(symbol), arguments),
            None => Expression::Call(name, arguments),
        };
        Some(Short { target: target.map(|it| it.literal), value })
    }
}

struct Pushed<'p, 't> {
    literal: Literal<'p>,
    ty: &'t str,
}

impl Pushed<'_, '_> {
    /// Otherwise it is a string in place.
    fn is_variable(&self) -> bool {
        matches!(self.literal.kind, LiteralKind::Name(_))
    }
}

fn copy<'p>(pushed: Vec<Pushed<'p, '_>>) -> Option<Short<'p>> {
    let [source, target] = <[_; 2]>::try_from(pushed).ok().filter(|it| it[1].is_variable())?;
    let value = if fits(source.ty, target.ty) {
        source.literal
    } else if source.is_variable() && sdk_accepts(target.ty) && may_be_both(source.ty, target.ty) {
        LiteralKind::Typed(Box::new((Name::spelt(target.ty.to_owned()), source.literal))).into()
    } else {
        return None;
    };
    Some(Short { target: Some(target.literal), value: Expression::Term(value) })
}
