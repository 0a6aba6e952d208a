//! Checks variables, sync rows and network entry points.

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::{Code, Diagnostic, Findings, Span, Suggester};
use crate::catalog::{BEHAVIOUR, EVENT_RECEIVER, network_type_number, sync_modes_of, udon_name};
use crate::program::SourceMap;
use crate::program::{HeapIndex, NetworkEntry, Program, SYNC_MODES, Symbol, WHOLE_VARIABLE};

const MOST_PARAMETERS: usize = 8;
const RATES: std::ops::RangeInclusive<i32> = 1..=100;

pub fn check(program: &Program, map: &SourceMap, findings: &mut Findings) {
    let symbols = program.symbols_by_slot();
    let exported: HashSet<_> = program.variables.exports.iter().collect();
    for ((index, slot), symbol) in program.slots().zip(symbols) {
        let finding = match (symbol, program.this_type(slot)) {
            (None, Some(_)) => {
                let message = "`this` only resolves in a variable whose name is stored";
                Diagnostic::warning(Code::UnresolvableThis, map.slot(index), message)
                    .help("leave out the `@`")
            }
            (Some(symbol), None)
                if exported.contains(&symbol.name) && udon_name(&slot.ty) == EVENT_RECEIVER =>
            {
                let message = format!("the Inspector can't fill a `{EVENT_RECEIVER}`");
                let help = format!(
                    "declare the variable as `%{BEHAVIOUR}`; only extern signatures use the other name"
                );
                Diagnostic::warning(Code::ReceiverType, map.slot(index), message).help(help)
            }
            _ => continue,
        };
        findings.add(finding);
    }
    if program.sync.is_empty() && program.network.is_empty() {
        return;
    }
    let variables =
        program.variables.symbols.iter().map(|symbol| (symbol.name.as_str(), symbol)).collect();
    let mut check = Check { program, map, variables, suggester: Suggester::default(), findings };
    check.sync_rows();
    let exports = program.entry_points.exports.iter().collect();
    program
        .network
        .iter()
        .zip(&map.network)
        .for_each(|(entry, span)| check.network(entry, *span, &exports));
}

struct Check<'a> {
    program: &'a Program,
    map: &'a SourceMap,
    variables: HashMap<&'a str, &'a Symbol<HeapIndex>>,
    suggester: Suggester,
    findings: &'a mut Findings,
}

impl Check<'_> {
    /// The Udon type of a variable, and where it is declared.
    fn variable(&self, name: &str) -> Option<(String, Span)> {
        let symbol = self.variables.get(name)?;
        Some((udon_name(symbol.ty.as_deref().unwrap_or_default()), self.map.slot(symbol.address)))
    }

    fn sync_rows(&mut self) {
        for row in &self.program.sync {
            for property in &row.properties {
                let name = &row.variable;
                let span = self
                    .map
                    .sync
                    .get(&(name.clone(), property.name.clone()))
                    .copied()
                    .unwrap_or_default();
                let warning = |code, message: String| Diagnostic::warning(code, span, message);
                let Some((udon, declared)) = self.variable(name) else {
                    let help = self.suggester.did_you_mean(name, self.variables.keys());
                    self.findings.add(
                        warning(
                            Code::UndeclaredSync,
                            format!("`{name}` is synced, but is not a variable"),
                        )
                        .maybe_help(help),
                    );
                    continue;
                };
                let modes = sync_modes_of(&udon);
                self.findings.add(match usize::try_from(property.mode).ok().and_then(|mode| SYNC_MODES.get(mode)) {
                    None => warning(Code::UnknownSyncMode, format!("unknown sync mode {}", property.mode)),
                    // The type of a property isn't known here, nor that of a variable with an error.
                    Some(_) if udon.is_empty() || property.name != WHOLE_VARIABLE => continue,
                    Some(mode) if modes.contains(mode) => continue,
                    Some(_) if modes.is_empty() => warning(Code::UnsyncableType, format!("`{name}` is a `{udon}`, which doesn't sync"))
                        .related(declared, "it is declared here")
                        .help("primitives, strings, vectors, quaternions, colours, `VRCUrl` and arrays of those sync"),
                    Some(mode) => warning(Code::UnsyncableMode, format!("a `{udon}` can't be synced with `{mode}`"))
                        .help(format!("use `{}`", modes.join("` or `"))),
                });
            }
        }
    }

    fn network(&mut self, entry: &NetworkEntry, span: Span, exports: &HashSet<&String>) {
        let name = &entry.name;
        let warning = |code, message: String| Diagnostic::warning(code, span, message);
        if !exports.contains(name) {
            let help = self
                .suggester
                .did_you_mean(name, exports)
                .unwrap_or_else(|| format!("add `.export {name}` to the code block"));
            self.findings.add(
                warning(
                    Code::NetworkNotExported,
                    format!("the network entry point `{name}` is not an exported event"),
                )
                .help(help),
            );
        }
        if !RATES.contains(&entry.rate) {
            self.findings.add(warning(
                Code::NetworkRate,
                format!("a rate of {} a second is outside 1 to 100", entry.rate),
            ));
        }
        if entry.parameters.len() > MOST_PARAMETERS {
            let message = format!(
                "`{name}` has {} parameters, but a network event takes at most {MOST_PARAMETERS}",
                entry.parameters.len()
            );
            self.findings.add(
                warning(Code::NetworkParameterCount, message)
                    .help("send several values in one array"),
            );
        }
        for parameter in &entry.parameters {
            let name = &parameter.name;
            let (problem, help) =
                match self.variable(name).map(|(udon, _)| (network_type_number(&udon), udon)) {
                    None => (
                        "is not a variable".to_owned(),
                        self.suggester.did_you_mean(name, self.variables.keys()),
                    ),
                    Some((None, udon)) => {
                        (format!("is a `{udon}`, which can't be sent over the network"), None)
                    }
                    Some((Some(number), _)) if number == parameter.type_number => continue,
                    Some((Some(number), udon)) => (
                        format!("is a `{udon}`, whose type number is {number}"),
                        Some("leave the number out".to_owned()),
                    ),
                };
            self.findings.add(
                warning(Code::NetworkParameter, format!("the parameter `{name}` {problem}"))
                    .maybe_help(help),
            );
        }
    }
}
