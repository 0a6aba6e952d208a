//! Prints the rows of the symbol, export and sync tables that declarations don't give.

use foldhash::{HashMap, HashSet};

use super::lister::Lister;
use super::settings::row_order;
use crate::program::{SYNC_MODES, Symbol, SymbolTable, SyncProperty, SyncRow, WHOLE_VARIABLE};
use crate::syntax::ast::{Directive, Item, Literal, LiteralKind, Name};

impl<'p> Lister<'p> {
    pub(super) fn variable_rows(&mut self) {
        let (table, slots) = (&self.program.variables, &self.named.slots);
        self.exports(table);
        self.sync_rows();
        for symbol in table.symbols.iter().filter(|symbol| !slots.declares(symbol)) {
            self.raw_symbol(symbol, slots.operand(symbol.address), symbol.address.0);
        }
        self.row_order(&table.symbols);
    }

    /// Returns the exports that can stand at their labels, by position, and prints any others.
    pub(super) fn entry_point_rows(&mut self) -> Vec<(usize, &'p str)> {
        let (table, code, labels) =
            (&self.program.entry_points, &self.named.analysis.code, &self.named.labels);
        if let Some(order) = self.program.update_order.filter(|&order| order != 0) {
            self.printer.directive(Directive::UpdateOrder, [Literal::number(order)]);
        }
        let mut positions = HashMap::default();
        for symbol in &table.symbols {
            match code.position(symbol.address).filter(|_| labels.declares(code, symbol)) {
                Some(position) => positions.extend([(&symbol.name, position)]),
                None => self.raw_symbol(symbol, self.label(symbol.address), symbol.address.0),
            }
        }
        self.row_order(&table.symbols);
        let placed: Option<Vec<_>> =
            table.exports.iter().map(|name| Some((*positions.get(name)?, name.as_str()))).collect();
        placed.filter(|placed| placed.is_sorted_by(|a, b| a.0 < b.0)).unwrap_or_else(|| {
            self.exports(table);
            Vec::new()
        })
    }

    /// Declares the types that aren't built in. It comes last, when all have been met.
    pub(super) fn type_declarations(&mut self) {
        for ty in self.program.entry_points.symbols.iter().filter_map(|symbol| symbol.ty.as_ref()) {
            self.speller.type_argument(ty);
        }
        for (index, arguments) in self.speller.declarations().into_iter().enumerate() {
            if index == 0 {
                self.printer.blank_line();
            }
            self.printer.directive(Directive::Type, arguments);
        }
    }

    fn exports<A>(&mut self, table: &SymbolTable<A>) {
        let exported: HashSet<_> = table.exports.iter().collect();
        let names = table.symbols.iter().map(|symbol| &symbol.name);
        let mut unexported: HashSet<_> = names.filter(|name| exported.contains(name)).collect();
        for name in &table.exports {
            let directive =
                if unexported.remove(name) { Directive::Export } else { Directive::RawExport };
            let span = self.printer.directive(directive, [Literal::name(name)]);
            self.map
                .raw_rows
                .extend((directive == Directive::RawExport).then(|| (name.clone(), span)));
        }
    }

    fn sync_rows(&mut self) {
        let mut variables = HashSet::default();
        for row in &self.program.sync {
            let lines = match is_regular(row) && variables.insert(&row.variable) {
                true => row
                    .properties
                    .iter()
                    .map(|property| (Directive::Sync, sync_arguments(row, property)))
                    .collect(),
                false => vec![(Directive::RawSync, raw_sync_arguments(row))],
            };
            let spans: Vec<_> = lines
                .into_iter()
                .map(|(directive, arguments)| self.printer.directive(directive, arguments))
                .collect();
            let keys =
                row.properties.iter().map(|property| (row.variable.clone(), property.name.clone()));
            self.map.sync.extend(keys.zip(spans.into_iter().cycle()));
        }
    }

    fn raw_symbol<A>(&mut self, symbol: &Symbol<A>, address: Option<LiteralKind>, number: u32) {
        let ty = symbol
            .ty
            .as_ref()
            .map_or(LiteralKind::Null.into(), |ty| self.speller.type_argument(ty));
        let address = address.map_or_else(|| Literal::word(number), Literal::from);
        let span = self
            .printer
            .directive(Directive::RawSymbol, [Literal::name(&symbol.name), ty, address]);
        self.map.raw_rows.insert(symbol.name.clone(), span);
    }

    fn row_order<A: Ord + Copy>(&mut self, symbols: &[Symbol<A>]) {
        if !row_order(self.program).holds_for(symbols) {
            self.printer.directive(
                Directive::RowOrder,
                [Literal::tuple(symbols.iter().map(|symbol| Literal::name(&symbol.name)))],
            );
        }
    }
}

/// Whether `.sync` lines can give this row.
pub fn is_regular(row: &SyncRow) -> bool {
    let mut names = HashSet::default();
    !row.properties.is_empty() && row.properties.iter().all(|property| names.insert(&property.name))
}

pub fn sync_arguments<'p>(row: &'p SyncRow, property: &'p SyncProperty) -> [Literal<'p>; 2] {
    let target = match property.name.as_str() {
        WHOLE_VARIABLE => Literal::name(&row.variable),
        name => LiteralKind::Property(Box::new((Name::of(&row.variable), Name::of(name)))).into(),
    };
    [target, mode(property)]
}

pub fn raw_sync_arguments(row: &SyncRow) -> [Literal<'_>; 2] {
    [
        Literal::name(&row.variable),
        Literal::tuple(
            row.properties.iter().map(|property| Item::named(&property.name, mode(property))),
        ),
    ]
}

fn mode(property: &SyncProperty) -> Literal<'static> {
    let known = usize::try_from(property.mode).ok().and_then(|mode| SYNC_MODES.get(mode));
    known.map_or_else(|| Literal::number(property.mode), |mode| Literal::name(mode))
}
