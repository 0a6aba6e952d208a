//! Checks that the events which VRChat runs by name can fire, and get their parameters.

use foldhash::{HashMap, HashSet};

use super::names::add_export;
use super::subject::Subject;
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span, Suggester};
use crate::catalog::{Api, CHANGE_PREFIX, Event, events, may_be_both, udon_name};
use crate::program::{HeapIndex, Program, SourceMap, Symbol};

struct Check<'a> {
    program: &'a Program,
    map: &'a SourceMap,
    exports: HashSet<&'a str>,
    variables: HashMap<&'a str, &'a Symbol<HeapIndex>>,
    suggester: Suggester,
}

pub fn check(program: &Program, map: &SourceMap, api: Option<&Api>, findings: &mut Findings) {
    // UdonSharp names events and their parameters itself. A near name there is an ordinary method.
    if program.class_name().is_some() {
        return;
    }
    let check = Check {
        program,
        map,
        exports: program.entry_points.exports.iter().map(String::as_str).collect(),
        variables: program.variables.symbols.iter().map(|it| (it.name.as_str(), it)).collect(),
        suggester: Suggester::default(),
    };
    let events = events(api);
    let all_parameters: HashSet<_> = events.values().flatten().map(|(name, _)| *name).collect();
    let strings: HashSet<_> =
        program.slots().filter_map(|(index, _)| program.string_at(index)).collect();
    for Symbol { name, .. } in &program.entry_points.symbols {
        let span = map.entry_points.get(name).copied().unwrap_or_default();
        let found = match (events.get(name.as_str()), check.exports.contains(name.as_str())) {
            _ if name.starts_with(CHANGE_PREFIX) => Vec::from_iter(check.change_event(name, span)),
            (Some(parameters), true) => {
                let check = |it| check.parameter((name, span), it, &all_parameters);
                parameters.iter().copied().filter_map(check).collect()
            }
            // An event that the program sends by name is a custom one.
            (None, true) if !strings.contains(&name.encode_utf16().collect::<Vec<_>>()[..]) => {
                let slip = events.keys().find(|event| is_slip_for(name, event));
                let meant = slip.map(|it| (*it).to_owned()).or_else(|| check.meant_change(name));
                let meant = meant.filter(|meant| !check.exports.contains(meant.as_str()));
                Vec::from_iter(meant.map(|meant| {
                    let message = format!("VRChat has no event `{name}`, so it never calls this");
                    Diagnostic::warning(Code::MisspeltEvent, span, message)
                        .help(format!("did you mean `{meant}`?"))
                }))
            }
            _ => continue,
        };
        found.into_iter().for_each(|finding| findings.add(finding));
    }
}

/// Reports each label that is named like an event, but that neither VRChat nor the code can reach.
pub fn check_exports(subject: &Subject, findings: &mut Findings) {
    let (code, graph) = (&subject.analysis.code, &subject.analysis.graph);
    let table = &code.program.entry_points;
    for symbol in table.symbols.iter().filter(|symbol| Event::find(&symbol.name).is_some()) {
        let is_reached = |position| {
            let mut live = graph.blocks.iter().filter(|block| graph[block.function].is_live);
            live.any(|block| block.code.contains(&position))
        };
        let name = &symbol.name;
        if !table.exports.contains(name) && !code.position(symbol.address).is_some_and(is_reached) {
            let span = subject.map.entry_points.get(name).copied().unwrap_or_default();
            let message = format!("`{name}` isn't exported, so VRChat never calls it");
            let warning = Diagnostic::warning(Code::UnexportedEvent, span, message);
            findings.add(add_export(warning, name, subject.map));
        }
    }
}

impl Check<'_> {
    fn change_event(&self, name: &str, span: Span) -> Option<Diagnostic> {
        let variable = &name[CHANGE_PREFIX.len()..];
        let warning = |cause: String| {
            Diagnostic::warning(Code::ChangeEvent, span, format!("`{name}` never fires: {cause}"))
        };
        if !self.variables.contains_key(variable) {
            let meant = self.suggester.nearest(variable, self.variables.keys());
            let help = meant.map(|meant| format!("did you mean `{CHANGE_PREFIX}{meant}`?"));
            return Some(warning(format!("there is no variable `{variable}`")).maybe_help(help));
        }
        (!self.exports.contains(name))
            .then(|| add_export(warning("it isn't exported".to_owned()), name, self.map))
    }

    /// The change event that `name` is, but for a slip in its prefix.
    fn meant_change(&self, name: &str) -> Option<String> {
        let cuts = name.char_indices().take(2 * CHANGE_PREFIX.len());
        cuts.map(|(at, _)| name.split_at(at)).find_map(|(prefix, variable)| {
            let prefix = prefix.to_lowercase().replace("variable", "var");
            (self.variables.contains_key(variable)
                && strsim::osa_distance(&prefix, &CHANGE_PREFIX.to_lowercase()) <= 2)
                .then(|| [CHANGE_PREFIX, variable].concat())
        })
    }

    fn parameter(
        &self,
        (event, span): (&str, Span),
        (parameter, ty): (&str, &str),
        all_parameters: &HashSet<&str>,
    ) -> Option<Diagnostic> {
        let warning = |at, message: String| {
            Diagnostic::warning(Code::EventParameter, self.map.slot(at), message)
                .related(span, "the event is here")
        };
        if let Some(symbol) = self.variables.get(parameter) {
            let declared = udon_name(symbol.ty.as_deref()?);
            return (!may_be_both(&declared, ty)).then(|| {
                let message =
                    format!("`{event}` puts a `{ty}` in `{parameter}`, which is a `{declared}`");
                warning(symbol.address, message).help(format!("declare it as `%{ty}`"))
            });
        }
        let near = self.program.variables.symbols.iter().find(|symbol| {
            is_slip_for(&symbol.name, parameter) && !all_parameters.contains(symbol.name.as_str())
        })?;
        let message = format!("`{event}` doesn't fill `{}`", near.name);
        Some(warning(near.address, message).help(format!("did you mean `{parameter}`?")))
    }
}

/// The same but for case and a leading underscore, or else one slip of the finger away.
fn is_slip_for(written: &str, known: &str) -> bool {
    let is_one_edit = || {
        written.starts_with('_') == known.starts_with('_')
            && strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase()) <= 1
    };
    let is_numbered = || {
        written.ends_with(|c: char| c.is_ascii_digit())
            != known.ends_with(|c: char| c.is_ascii_digit())
    };
    written.len().abs_diff(known.len()) <= 1
        && (written.trim_start_matches('_').eq_ignore_ascii_case(known.trim_start_matches('_'))
            || (is_one_edit() && !is_numbered()))
}
