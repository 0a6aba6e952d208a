//! One program, prepared for comparison: its lines, and the key of each slot and label.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use crate::analysis::{Analysis, Role};
use crate::base::limits::Limit;
use crate::compilers::{is_interface, mask, names_constant};
use crate::disassemble::{Named, Speller};
use crate::program::{HeapIndex, Operation, Program, Value};
use crate::syntax::ast::{Literal, LiteralKind};
use crate::syntax::literal_text;
use crate::syntax::number::Position;
use crate::syntax::spelling::{continues_name, read_name};

/// Stands for a label in the text of a value. Printed text never holds it.
pub const LABEL_MARK: &str = "\u{1}";

/// A constant longer than this, unless it is a string, is declared rather than shown at each use.
const LONGEST_INLINE: usize = 160;

/// Two slots or labels may be paired only if they have the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u32);

/// Numbers the keys of both sides.
pub struct Keys<'p> {
    numbers: HashMap<String, Key>,
    /// The names that something outside the program relies on, however they look.
    public: HashSet<&'p str>,
    /// The words in strings that could be such a name, or its start. Code finds variables by them.
    quoted: HashSet<String>,
}

impl<'p> Keys<'p> {
    pub fn for_programs(programs: &[&'p Program]) -> Self {
        let (mut public, mut quoted) = (HashSet::default(), HashSet::default());
        for program in programs {
            let in_objects =
                program.objects.iter().flat_map(|node| &node.fields).map(|it| &it.value);
            for value in program.heap.iter().map(|slot| &slot.value).chain(in_objects) {
                add_words(value, &mut quoted);
            }
            let exports = program.variables.exports.iter().chain(&program.entry_points.exports);
            let network = program.network.iter().flat_map(|entry| {
                entry.parameters.iter().map(|parameter| &parameter.name).chain([&entry.name])
            });
            public.extend(
                exports
                    .chain(network)
                    .chain(program.sync.iter().map(|row| &row.variable))
                    .map(String::as_str),
            );
        }
        Self { numbers: HashMap::default(), public, quoted }
    }

    fn mask(&self, name: &str) -> Option<String> {
        let masked = mask(name).filter(|_| !self.public.contains(name))?;
        let stem = name.rfind('_').map_or(name, |end| &name[..=end]);
        let is_quoted = self.quoted.contains(name) || self.quoted.contains(stem);
        // Those of the interface are only paired: another number is a change all the same.
        (!is_quoted || is_interface(name)).then_some(masked)
    }

    fn key(&mut self, parts: &[&str]) -> Key {
        let next = Key(self.numbers.len() as u32);
        *self.numbers.entry(parts.join("\0")).or_insert(next)
    }
}

fn add_words(value: &Value, words: &mut HashSet<String>) {
    if let Value::String(units) = value {
        let text = String::from_utf16_lossy(units);
        let all = text.split(|it: char| !continues_name(it));
        words.extend(all.filter(|word| word.starts_with("__")).map(str::to_owned));
    }
    for field in value.fields() {
        add_words(&field.value, words);
    }
}

/// A slot or a label.
pub struct Entity {
    pub name: String,
    /// The name without its counters. `None` for one that a person chose.
    pub masked: Option<String>,
    pub key: Key,
}

#[derive(Default)]
pub struct SlotFacts {
    pub ty: String,
    /// With [`LABEL_MARK`] in the place of each of `labels`.
    pub value: String,
    pub labels: Vec<usize>,
    pub is_default: bool,
    /// A compiler-made constant, which is shown by its value.
    pub is_inline: bool,
    /// The first line that names it.
    pub first_use: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct CodeLine {
    /// `None` for a label.
    pub operation: Option<Operation>,
    /// The label itself, or the operand.
    pub entity: Option<usize>,
}

pub struct Side<'p> {
    pub program: &'p Program,
    pub named: Named<'p>,
    /// The slots by heap index, and then the labels.
    pub entities: Vec<Entity>,
    pub slots: Vec<SlotFacts>,
    pub lines: Vec<CodeLine>,
    /// The first line of each function, and its label.
    pub functions: Vec<(usize, usize)>,
    /// The label at each position that has one.
    pub labels: HashMap<usize, usize>,
    pub type_declarations: Vec<[Literal<'static>; 3]>,
}

impl<'p> Side<'p> {
    pub fn of(program: &'p Program, keys: &mut Keys) -> Result<Self, Limit> {
        let named = Named::of(program);
        let slot = |(index, _)| {
            let (symbol, spelling) =
                (named.slots.symbol(index), named.slots.spelling(index).unwrap_or_default());
            let name = if index.index() < named.slots.declared() {
                spelling.to_owned()
            } else {
                format!("@string_{}", index.0)
            };
            Entity {
                name,
                masked: symbol
                    .map_or(Some("@unnamed_#".to_owned()), |symbol| keys.mask(&symbol.name)),
                key: Key(0),
            }
        };
        let entities = program.slots().map(slot).collect();
        let slots = program.heap.iter().map(|_| SlotFacts::default()).collect();
        let (lines, functions, labels, type_declarations) = Default::default();
        let mut side =
            Self { program, named, entities, slots, lines, functions, labels, type_declarations };
        side.read_labels(keys);
        side.read_lines();
        side.read_values(keys)?;
        Ok(side)
    }

    fn read_labels(&mut self, keys: &mut Keys) {
        self.entities.reserve_exact(self.named.labels.count());
        self.labels.reserve(self.named.labels.count());
        for position in 0..=self.named.analysis.code.end() {
            let Some(spelling) = self.named.labels.spelling(position) else { continue };
            let (name, is_local) = read_name(spelling);
            let masked = if is_local { Some("@".to_owned()) } else { keys.mask(&name) };
            let key = keys.key(&["label", masked.as_deref().unwrap_or(spelling)]);
            self.labels.insert(position, self.entities.len());
            self.entities.push(Entity { name: spelling.to_owned(), masked, key });
        }
    }

    fn read_lines(&mut self) {
        let Named { analysis: Analysis { code, addresses, .. }, labels, .. } = &self.named;
        // A local label that nothing refers to is the disassembler's guess, not part of the program.
        let mut is_referred_to = vec![false; code.end() + 1];
        self.lines.reserve_exact(code.end() + self.labels.len());
        let rows = self
            .program
            .entry_points
            .symbols
            .iter()
            .filter_map(|symbol| code.position(symbol.address));
        let targets = (0..code.end()).filter_map(|position| code.target(position));
        rows.chain(targets)
            .chain(addresses.all(code))
            .for_each(|position| is_referred_to[position] = true);
        for (position, is_referred_to) in is_referred_to.into_iter().enumerate() {
            if labels.role(position) != Role::None {
                let label = self.labels[&position];
                self.functions.extend(
                    (labels.role(position) == Role::Function).then_some((self.lines.len(), label)),
                );
                self.lines.extend(
                    is_referred_to.then_some(CodeLine { operation: None, entity: Some(label) }),
                );
            }
            let Some(instruction) = code.instructions.get(position) else { break };
            let slot =
                instruction.slot().map(HeapIndex::index).filter(|&slot| slot < self.slots.len());
            if let Some(slot) = slot {
                self.slots[slot].first_use.get_or_insert(self.lines.len());
            }
            let entity = slot.or_else(|| self.labels.get(&code.target(position)?).copied());
            self.lines.push(CodeLine { operation: Some(instruction.operation), entity });
        }
    }

    fn read_values(&mut self, keys: &mut Keys) -> Result<(), Limit> {
        let Named { analysis: Analysis { code, addresses, writes, .. }, slots: slot_names, .. } =
            &self.named;
        let symbols = self.program.variables.symbols.iter();
        let undeclared = symbols.filter(|symbol| !slot_names.declares(symbol));
        let undeclared: HashSet<_> = undeclared.map(|symbol| symbol.address).collect();
        // A shared object is spelt where it is first met, so the order mustn't depend on numbering.
        let mut order: Vec<_> = self.program.slots().collect();
        if self.program.reference_counts().iter().any(|&count| count > 1) {
            order.sort_by_key(|(index, _)| {
                let entity = &self.entities[index.index()];
                (
                    entity.masked.is_some(),
                    entity.masked.as_ref().unwrap_or(&entity.name),
                    self.slots[index.index()].first_use,
                )
            });
        }
        let mut speller = Speller::new(self.program);
        let mut size = 0;
        for (index, slot) in order {
            let (entity, facts) =
                (&mut self.entities[index.index()], &mut self.slots[index.index()]);
            let labels = RefCell::new(Vec::new());
            let label_of = |word| {
                labels.borrow_mut().push(self.labels[&addresses.position(code, index, word)?]);
                Some(LABEL_MARK.to_owned())
            };
            let holder = entity.masked.as_ref().map_or(&entity.name[..], |_| "shared");
            let (ty, value) = speller.slot(
                slot,
                holder,
                addresses.holds_addresses(index).then_some(&label_of),
                Position::Nested,
            )?;
            (facts.ty, facts.value, facts.labels) =
                (ty.spelling.into_owned(), literal_text(&value), labels.into_inner());
            facts.is_default = speller.is_default(slot) && facts.labels.is_empty();
            let is_short =
                facts.value.len() <= LONGEST_INLINE || matches!(value.kind, LiteralKind::String(_));
            let is_constant = |masked: &String| {
                (names_constant(masked) || !facts.is_default)
                    && !writes.is_variable(index)
                    && !writes.has_unseen_writes(index)
                    && !undeclared.contains(&index)
            };
            facts.is_inline = is_short && entity.masked.as_ref().is_some_and(is_constant);
            entity.key = match &entity.masked {
                Some(masked) => keys.key(&["made", masked, &facts.ty, &facts.value]),
                None => keys.key(&["chosen", &entity.name]),
            };
            size += facts.value.len();
            Limit::LISTING_SIZE.check(size)?;
        }
        self.type_declarations = speller.declarations();
        Ok(())
    }
}
