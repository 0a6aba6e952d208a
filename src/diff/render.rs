//! Prints one side as the lines that are compared.

use std::cell::Cell;
use std::ops::Range;

use super::naming::Names;
use super::side::{CodeLine, Side};
use crate::base::limits::Limit;
use crate::disassemble::{
    network_arguments, object_arguments, raw_sync_arguments, statement, sync_arguments,
};
use crate::program::{Address, Instruction, SDK_HEAP_CAPACITY, Symbol, SyncRow};
use crate::syntax::ast::{Directive, Literal, LiteralKind, StatementKind};
use crate::syntax::statement_text;

pub struct Text<'a> {
    side: &'a Side<'a>,
    names: &'a Names,
    /// Declarations and table rows, sorted.
    pub data: Vec<String>,
    /// The first line of each function, and its name.
    pub functions: Vec<(usize, &'a str)>,
    /// The bytes of code printed so far.
    size: Cell<usize>,
}

impl<'a> Text<'a> {
    pub fn of(side: &'a Side<'a>, names: &'a Names, show_capacity: bool) -> Self {
        let mut data = settings(side, show_capacity);
        data.extend(rows(side, names));
        data.extend(variables(side, names));
        let functions = side.functions.iter().map(|&(start, label)| (start, &*names.names[label]));
        Self { side, names, data, functions: functions.collect(), size: Cell::new(0) }
    }

    /// These of the side's lines. All of them would take more memory than the program, so they are
    /// printed when they are needed, and count against the limit then.
    pub fn code(&self, lines: Range<usize>) -> Result<Vec<String>, Limit> {
        let mut code = Vec::with_capacity(lines.len());
        for line in &self.side.lines[lines] {
            let text = self.line(line);
            self.size.set(self.size.get() + text.len());
            Limit::LISTING_SIZE.check(self.size.get())?;
            code.push(text);
        }
        Ok(code)
    }

    fn line(&self, line: &CodeLine) -> String {
        let Names { names, operands, .. } = self.names;
        let name = line.entity.map(|entity| {
            operands.get(entity).and_then(Option::as_deref).unwrap_or(&names[entity])
        });
        let Some(operation) = line.operation else {
            return [name.unwrap_or_default(), ":"].concat();
        };
        let instruction = Instruction { address: Address::default(), operation };
        let operand = name.map(|name| LiteralKind::Name(name.into()));
        ["    ", &statement_text(&statement(instruction, operand))].concat()
    }
}

fn directive<'a>(directive: Directive, arguments: impl Into<Vec<Literal<'a>>>) -> String {
    statement_text(&StatementKind::Directive(directive, arguments.into()))
}

fn settings(side: &Side, show_capacity: bool) -> Vec<String> {
    let program = side.program;
    let mut lines = Vec::new();
    // An absent program has a capacity of 0.
    if show_capacity
        && program.heap_capacity != SDK_HEAP_CAPACITY
        && (program.heap_capacity > 0 || program.update_order.is_some())
    {
        let is_exact = program.heap_capacity as usize == program.heap.len();
        lines.push(directive(
            Directive::HeapCapacity,
            [if is_exact {
                Literal::name("exact")
            } else {
                Literal::number(program.heap_capacity)
            }],
        ));
    }
    lines.extend(
        program
            .update_order
            .filter(|&order| order != 0)
            .map(|order| directive(Directive::UpdateOrder, [Literal::number(order)])),
    );
    let objects = program.unity_objects.iter().enumerate();
    lines.extend(objects.map(|(index, object)| {
        format!("{}  # unity({index})", directive(Directive::Object, object_arguments(object)))
    }));
    lines
}

fn rows(side: &Side, names: &Names) -> Vec<String> {
    let (program, named) = (side.program, &side.named);
    let export = |name| directive(Directive::Export, [Literal::name(name)]);
    let mut lines: Vec<_> = program.variables.exports.iter().map(|name| export(name)).collect();
    lines.extend(program.entry_points.exports.iter().map(|name| export(name) + "  # event"));
    lines.extend(program.sync.iter().map(sync_line));
    lines.extend(
        network_arguments(program).map(|arguments| directive(Directive::Network, arguments)),
    );
    lines.extend(
        side.type_declarations
            .iter()
            .map(|arguments| directive(Directive::Type, arguments.clone())),
    );
    for symbol in program.variables.symbols.iter().filter(|symbol| !named.slots.declares(symbol)) {
        lines.push(raw_symbol(
            symbol,
            names.names[..side.slots.len()].get(symbol.address.index()),
            symbol.address.0,
        ));
    }
    for symbol in program
        .entry_points
        .symbols
        .iter()
        .filter(|symbol| !named.labels.declares(&named.analysis.code, symbol))
    {
        let label = named
            .analysis
            .code
            .position(symbol.address)
            .and_then(|position| side.labels.get(&position));
        lines.push(
            raw_symbol(symbol, label.map(|&label| &names.names[label]), symbol.address.0)
                + "  # event",
        );
    }
    lines.sort_unstable();
    lines
}

fn sync_line(row: &SyncRow) -> String {
    match row.properties.as_slice() {
        [property] => directive(Directive::Sync, sync_arguments(row, property)),
        _ => directive(Directive::RawSync, raw_sync_arguments(row)),
    }
}

fn raw_symbol<A>(symbol: &Symbol<A>, target: Option<&String>, number: u32) -> String {
    let ty = symbol.ty.as_deref().map_or(LiteralKind::Null.into(), Literal::text);
    let target =
        target.map_or_else(|| Literal::word(number), |name| LiteralKind::Name(name.into()).into());
    directive(Directive::RawSymbol, [Literal::name(&symbol.name), ty, target])
}

/// A compiler-made slot is only declared where its uses don't say all about it.
fn variables(side: &Side, names: &Names) -> Vec<String> {
    let declared = side.slots.iter().enumerate().filter(|&(index, slot)| {
        side.entities[index].masked.is_none()
            || slot.first_use.is_none()
            || !(slot.is_default || names.is_inline[index])
    });
    let mut lines: Vec<_> = declared
        .map(|(index, slot)| {
            format!("{}: %{}, {}", names.names[index], slot.ty, names.values[index])
        })
        .collect();
    lines.sort_unstable();
    lines
}
