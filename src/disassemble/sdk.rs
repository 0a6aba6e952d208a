//! Prints a program in the language of VRChat's own assembler, or lists why it can't be.
//!
//! That language has no local labels, so jumps to them become numbers. An unnamed slot can only be
//! made by the first use of a string, so data and code blocks alternate where the heap needs it.

use foldhash::{HashMap, HashSet};

use super::code::statement;
use super::comments::{Commenter, Remarks};
use super::lister::print_class;
use super::named::Named;
use super::tables::{is_regular, sync_arguments};
use super::values::Speller;
use crate::analysis::{Analysis, Role};
use crate::base::limits::Limit;
use crate::base::printable::shortened;
use crate::catalog::{Type, sdk_accepts, udon_name};
use crate::container::Error;
use crate::program::{
    HeapIndex, Operation, Program, SDK_HEAP_CAPACITY, STRING, SYNC_MODES, SymbolTable,
    WHOLE_VARIABLE,
};
use crate::syntax::ast::{
    Block, Directive, Literal, LiteralKind, Marker, Name, StatementKind, Variable,
};
use crate::syntax::number::{Number, Position};
use crate::syntax::spelling::{is_plain_name, spell_name, spell_plain_string};
use crate::syntax::{Printer, literal_text};

/// How much of a value an error quotes.
const QUOTED_LENGTH: usize = 60;

/// How a slot comes to be.
enum Origin<'p> {
    Declaration(Box<Variable<'p>>),
    /// The first use of this string, by the instruction at this position.
    Operand(String, usize),
}

pub fn listing(named: &Named, remarks: Remarks) -> Result<String, Error> {
    let program = named.analysis.code.program;
    let mut obstacles = table_obstacles(program, named);
    let origins = origins(program, named, &mut obstacles)?;
    obstacles.extend(unaligned_jumps(named, &origins));
    if !obstacles.is_empty() {
        return Err(Error::Inexpressible(obstacles));
    }
    let mut writer = Writer {
        named,
        origins: &origins,
        commenter: Commenter::new(named, remarks),
        is_one_block: origins.is_sorted_by_key(|origin| matches!(origin, Origin::Operand(..))),
        printer: Printer::new("\n"),
        slots_done: 0,
        code_done: 0,
    };
    print_class(&mut writer.printer, program);
    writer.blocks(program)?;
    Ok(writer.printer.finish())
}

fn table_obstacles(program: &Program, named: &Named) -> Vec<String> {
    let Named { analysis: Analysis { code, .. }, labels, slots } = named;
    let mut obstacles = Vec::new();
    if program.heap.len() > SDK_HEAP_CAPACITY as usize {
        obstacles.push(format!(
            "a heap of {} slots, since it stops at {SDK_HEAP_CAPACITY}",
            program.heap.len()
        ));
    }
    let mut add = |what: &str, name: &str| obstacles.push(format!("{what} `{}`", spell_name(name)));
    program.network.iter().for_each(|entry| add("the network entry point", &entry.name));
    let variables = program
        .variables
        .symbols
        .iter()
        .filter(|symbol| !slots.declares(symbol) || !is_plain_name(&symbol.name));
    variables.for_each(|symbol| add("the symbol", &symbol.name));
    let entry_points = program
        .entry_points
        .symbols
        .iter()
        .filter(|symbol| !labels.declares(code, symbol) || !is_plain_name(&symbol.name));
    entry_points.for_each(|symbol| add("the entry point", &symbol.name));
    irregular_exports(&program.variables)
        .chain(irregular_exports(&program.entry_points))
        .for_each(|name| add("the export of", name));
    let mut synced = HashSet::default();
    for row in &program.sync {
        let properties = row.properties.iter().all(|property| {
            (property.name == WHOLE_VARIABLE || is_plain_name(&property.name))
                && property.mode < SYNC_MODES.len() as u64
        });
        if !(properties
            && is_regular(row)
            && is_plain_name(&row.variable)
            && synced.insert(&row.variable))
        {
            add("the sync row of", &row.variable);
        }
    }
    let odd = code.instructions.iter().filter(|instruction| instruction.opcode().is_none());
    obstacles.extend(odd.map(|instruction| {
        format!("the code at {}, which is no instruction", instruction.address)
    }));
    obstacles.extend(
        (0..program.unity_objects.len())
            .map(|index| format!("the reference to Unity object {index}")),
    );
    obstacles
}

/// The SDK refuses these, unless the operand is a string that makes the slot of that number.
fn unaligned_jumps(named: &Named, origins: &[Origin]) -> Vec<String> {
    let jumps = named.analysis.code.instructions.iter().enumerate().filter_map(|(position, it)| {
        let target = it.target().filter(|target| target.0 % 4 != 0)?;
        let origin = origins.get(target.0 as usize);
        (!matches!(origin, Some(Origin::Operand(_, at)) if *at == position))
            .then(|| format!("the jump at {} to {target}, which is no multiple of 4", it.address))
    });
    jumps.collect()
}

fn irregular_exports<A>(table: &SymbolTable<A>) -> impl Iterator<Item = &String> {
    let mut unexported: HashSet<_> = table.symbols.iter().map(|symbol| &symbol.name).collect();
    table.exports.iter().filter(move |name| !unexported.remove(name))
}

fn origins<'p>(
    program: &'p Program,
    named: &'p Named,
    obstacles: &mut Vec<String>,
) -> Result<Vec<Origin<'p>>, Limit> {
    let mut speller = Speller::new(program);
    let mut strings = HashSet::default();
    let first_uses =
        first_uses(named, false).or_else(|| first_uses(named, true)).unwrap_or_default();
    let mut origins = Vec::new();
    for (index, slot) in program.slots() {
        let name = named.slots.spelling(index).unwrap_or_default();
        let plain =
            program.string_at(index).filter(|_| &*slot.ty == STRING).and_then(spell_plain_string);
        if named.slots.symbol(index).is_none() {
            match (plain.filter(|plain| strings.insert(plain.clone())), first_uses.get(&index)) {
                (Some(plain), Some(&position)) => origins.push(Origin::Operand(plain, position)),
                _ => obstacles.push(format!(
                    "the unnamed slot {}, {}",
                    index.0,
                    shortened(name, QUOTED_LENGTH)
                )),
            }
            continue;
        }
        let (ty, value) = speller.slot(slot, name, None, Position::Top)?;
        let value = plain.map_or(value, |plain| LiteralKind::String(plain.into()).into());
        let dotnet = program.this_type(slot).unwrap_or(&slot.ty);
        if Type::from_dotnet(dotnet).is_none() || !sdk_accepts(&udon_name(dotnet)) {
            obstacles.push(format!("the type of `{name}`, %{}", ty.spelling));
        } else if !is_sdk_value(&value, &ty.spelling) {
            obstacles.push(format!(
                "the value of `{name}`, {}",
                shortened(&literal_text(&value), QUOTED_LENGTH)
            ));
        }
        origins.push(Origin::Declaration(Box::new(Variable {
            name: Name::spelt(name),
            ty,
            value,
        })));
    }
    Ok(origins)
}

fn is_sdk_value(value: &Literal, udon: &str) -> bool {
    match (&value.kind, udon) {
        (LiteralKind::Null | LiteralKind::This, _)
        | (LiteralKind::Number(_), "SystemInt32" | "SystemUInt32") => true,
        (LiteralKind::String(spelling), "SystemString") => spelling.starts_with('"'),
        (LiteralKind::Number(spelling), "SystemSingle" | "SystemDouble") => {
            Number::read(spelling).is_in_sdk()
        }
        _ => false,
    }
}

/// For each unnamed slot, the instruction that makes it: each must come after the one before.
/// The SDK also takes a string as a jump's operand, which is only resorted to `with_jumps`.
fn first_uses(named: &Named, with_jumps: bool) -> Option<HashMap<HeapIndex, usize>> {
    let mut instructions = named.analysis.code.instructions.iter().enumerate();
    let unnamed = named
        .analysis
        .code
        .program
        .slots()
        .map(|(index, _)| index)
        .filter(|&index| named.slots.symbol(index).is_none());
    let mut first_uses = HashMap::default();
    for index in unnamed {
        let found = instructions.find(|(_, instruction)| {
            instruction.slot() == Some(index)
                || (with_jumps && instruction.target().is_some_and(|target| target.0 == index.0))
        });
        match found {
            Some((position, _)) => first_uses.insert(index, position),
            None => return with_jumps.then_some(first_uses),
        };
    }
    Some(first_uses)
}

struct Writer<'a> {
    named: &'a Named<'a>,
    origins: &'a [Origin<'a>],
    commenter: Commenter<'a>,
    /// With several code blocks, every jump is a number.
    is_one_block: bool,
    printer: Printer,
    slots_done: usize,
    code_done: usize,
}

impl Writer<'_> {
    fn blocks(&mut self, program: &Program) -> Result<(), Limit> {
        loop {
            let declarations =
                self.origins[self.slots_done..].iter().map_while(|origin| match origin {
                    Origin::Declaration(variable) => Some(variable),
                    Origin::Operand(..) => None,
                });
            let declarations: Vec<_> = declarations.collect();
            let first = self.slots_done as u32;
            self.slots_done += declarations.len();
            let next_declaration = self.origins[self.slots_done..]
                .iter()
                .position(|origin| matches!(origin, Origin::Declaration(_)));
            self.printer.marker(Marker::Start(Block::Data));
            if next_declaration.is_none() {
                self.exports(&program.variables.exports);
                for row in &program.sync {
                    for property in &row.properties {
                        self.printer.directive(Directive::Sync, sync_arguments(row, property));
                    }
                }
            }
            for (slot, variable) in (first..).map(HeapIndex).zip(declarations) {
                self.printer.statement(&StatementKind::Variable(variable.clone()));
                self.commenter.after_slot(&mut self.printer, slot, &variable.value);
            }
            self.printer.marker(Marker::End(Block::Data));
            self.printer.blank_line();
            self.code_block(program, next_declaration.map(|strings| self.slots_done + strings))?;
            if next_declaration.is_none() {
                return Ok(());
            }
            self.printer.blank_line();
        }
    }

    fn exports(&mut self, names: &[String]) {
        for name in names {
            self.printer.directive(Directive::Export, [Literal::name(name)]);
        }
    }

    /// Prints code until the heap has `slots_wanted` slots, or else to its end.
    fn code_block(&mut self, program: &Program, slots_wanted: Option<usize>) -> Result<(), Limit> {
        let (code, labels) = (&self.named.analysis.code, &self.named.labels);
        self.printer.marker(Marker::Start(Block::Code));
        if slots_wanted.is_none() {
            if let Some(order) = program.update_order.filter(|&order| order != 0) {
                let spelt = if order == i32::MIN {
                    Literal::word(order.cast_unsigned())
                } else {
                    Literal::number(order)
                };
                self.printer.directive(Directive::UpdateOrder, [spelt]);
            }
            self.exports(&program.entry_points.exports);
        }
        while self.code_done <= code.end() && slots_wanted != Some(self.slots_done) {
            let position = self.code_done;
            self.code_done += 1;
            if labels.role(position) == Role::Function && position > 0 {
                self.printer.blank_line();
            }
            if let Some(label) = self.entry_point(position) {
                self.printer.statement(&StatementKind::Label(Name::spelt(label)));
            }
            if position < code.end() {
                self.instruction(position);
            }
            Limit::LISTING_SIZE.check(self.printer.size() - self.commenter.size)?;
        }
        self.printer.marker(Marker::End(Block::Code));
        Ok(())
    }

    fn entry_point(&self, position: usize) -> Option<String> {
        self.named
            .labels
            .spelling(position)
            .filter(|label| !label.starts_with('@'))
            .map(str::to_owned)
    }

    fn instruction(&mut self, position: usize) {
        let instruction = self.named.analysis.code.instructions[position];
        let Operation::Known(_, word) = instruction.operation else { return };
        let makes_slot = matches!(self.origins.get(self.slots_done), Some(Origin::Operand(_, at)) if *at == position);
        self.slots_done += usize::from(makes_slot);
        let operand = match self.origins[..self.slots_done]
            .get(word as usize)
            .filter(|_| makes_slot || instruction.slot().is_some())
        {
            Some(Origin::Declaration(variable)) => {
                Some(LiteralKind::Name(variable.name.spelling.clone()))
            }
            Some(Origin::Operand(string, _)) => Some(LiteralKind::String(string.into())),
            None => {
                let target =
                    self.named.analysis.code.target(position).filter(|_| self.is_one_block);
                target
                    .and_then(|target| self.entry_point(target))
                    .map(|label| LiteralKind::Name(label.into()))
            }
        };
        self.commenter.before_instruction(&mut self.printer, position);
        self.printer.statement(&statement(instruction, operand));
        self.commenter.after_line(&mut self.printer, position..=position);
    }
}
