//! Checks the names that a behaviour sends to itself. VRChat ignores a wrong one without a word.

use foldhash::{HashMap, HashSet};

use super::subject::Subject;
use crate::analysis::{Operand, Signatures};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span, Suggester};
use crate::base::printable::{counted, shortened};
use crate::catalog::{ByName, Part, network_type_number};
use crate::compilers::compiler_of;
use crate::program::{HeapIndex, NetworkEntry, SourceMap};
use crate::syntax::spelling::spell_name;

const LONGEST_QUOTED: usize = 100;

/// A call that gives this behaviour the name of one of its events or variables.
pub struct Mention<'a> {
    /// Its position among the graph's steps.
    pub step: usize,
    pub name: String,
    /// The constant that holds the name.
    pub slot: HeapIndex,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Variable,
    Event,
    /// With its arguments.
    NetworkEvent(&'a [Operand]),
}

pub fn mentions<'a>(subject: &'a Subject, signatures: &Signatures) -> Vec<Mention<'a>> {
    let (code, graph) = (&subject.analysis.code, &subject.analysis.graph);
    let program = code.program;
    let mention = |step: usize| {
        let call = &graph.steps[step];
        let signature = &signatures[&call.callee(code)?];
        let ByName { behaviour, name, part } = signature.by_name(graph.operands(call))?;
        // Most calls are to other behaviours, and this spares them a search.
        if !subject.reaching.may_be_this(*behaviour) {
            return None;
        }
        let kind = match part {
            Part::Event | Part::Delayed(_) => Kind::Event,
            Part::NetworkEvent(arguments) => Kind::NetworkEvent(arguments),
            Part::Set(_) | Part::Get(_) | Part::TypeOfVariable => Kind::Variable,
        };
        let receiver = program.slot(subject.origin(behaviour.slot()?, step)?)?;
        let slot = subject.origin(name.slot()?, step)?;
        let name = String::from_utf16_lossy(program.string_at(slot)?);
        program.this_type(receiver).map(|_| Mention { step, name, slot, kind })
    };
    (0..graph.steps.len()).filter_map(mention).collect()
}

pub fn mention_at<'m, 'a>(mentions: &'m [Mention<'a>], step: usize) -> Option<&'m Mention<'a>> {
    mentions.get(mentions.binary_search_by_key(&step, |it| it.step).ok()?)
}

/// A string whose only use is to give this behaviour the name of one of its own parts.
pub struct OwnName {
    pub text: String,
    pub is_variable: bool,
}

pub fn own_names(subject: &Subject, mentions: Vec<Mention>) -> Vec<OwnName> {
    let graph = &subject.analysis.graph;
    let steps: HashSet<_> = mentions.iter().map(|it| (it.step, Operand::Slot(it.slot))).collect();
    let mut names: HashMap<_, _> = mentions.into_iter().map(|it| (it.slot, it)).collect();
    for (index, step) in graph.steps.iter().enumerate() {
        let is_call = step.has_instance.is_some();
        let others =
            graph.operands(step).iter().filter(|it| is_call && !steps.contains(&(index, **it)));
        others.filter_map(|operand| operand.slot()).for_each(|slot| drop(names.remove(&slot)));
    }
    let own =
        |it: Mention| OwnName { text: it.name, is_variable: matches!(it.kind, Kind::Variable) };
    names.into_values().map(own).collect()
}

pub fn check(subject: &Subject, mentions: &[Mention], findings: &mut Findings) {
    if mentions.is_empty() {
        return;
    }
    let program = subject.analysis.code.program;
    let variables: HashSet<_> = program.variables.symbols.iter().map(|it| &it.name).collect();
    let labels: HashSet<_> = program.entry_points.symbols.iter().map(|it| &it.name).collect();
    let exports: HashSet<_> = program.entry_points.exports.iter().collect();
    let rows = program.network.iter().zip(&subject.map.network);
    let rows: HashMap<_, _> = rows.map(|(row, span)| (&row.name, (row, *span))).collect();
    let suggester = Suggester::default();
    for Mention { step, name, slot, kind } in mentions {
        let span = subject.span(subject.analysis.graph.steps[*step].position);
        let missing = |code, what: &str, known: &HashSet<&String>| {
            let name = shortened(name, LONGEST_QUOTED);
            Diagnostic::warning(code, span, format!("this behaviour has no {what} `{name}`"))
                .related(subject.map.slot(*slot), "the name is here")
                .maybe_help(suggester.did_you_mean(&name, known))
        };
        let finding = match kind {
            Kind::Variable => (!variables.contains(name))
                .then(|| missing(Code::UnknownVariable, "variable", &variables)),
            // CyanTrigger sends an empty name where an action has no event to send.
            _ if name.is_empty() && compiler_of(program) == Some("CyanTrigger") => None,
            _ if !exports.contains(name) && labels.contains(name) => {
                let message = format!("`{name}` isn't exported, so sending it does nothing");
                let warning = Diagnostic::warning(Code::UnexportedEvent, span, message);
                let label = subject.map.entry_points.get(name).copied().unwrap_or_default();
                Some(add_export(warning.related(label, "the label is here"), name, subject.map))
            }
            _ if !exports.contains(name) => Some(missing(Code::UnknownEvent, "event", &labels)),
            Kind::Event => None,
            Kind::NetworkEvent(arguments) => {
                network_call(subject, (name, span), (arguments, *step), rows.get(name).copied())
            }
        };
        finding.into_iter().for_each(|finding| findings.add(finding));
    }
}

pub fn add_export(warning: Diagnostic, name: &str, map: &SourceMap) -> Diagnostic {
    let label = map.entry_points.get(name).copied().unwrap_or_default();
    let line = format!(".export {}", spell_name(name));
    let before = Span { end: label.start, ..label };
    warning.help(format!("add `{line}`")).fix(format!("Add `{line}`"), before, line + "\n    ")
}

fn network_call(
    subject: &Subject,
    (name, span): (&str, Span),
    (arguments, step): (&[Operand], usize),
    row: Option<(&NetworkEntry, Span)>,
) -> Option<Diagnostic> {
    let warning = |message: String| Diagnostic::warning(Code::NetworkCall, span, message);
    let Some((row, row_span)) = row else {
        let (message, parameters) = match arguments {
            [] if name.starts_with('_') => ("a name that starts with `_` isn't sent", ""),
            [] => return None,
            _ => ("arguments can't be sent", ", (parameter)"),
        };
        let help = format!("add `.network {name}, 5{parameters}` to the code block");
        return Some(
            warning(format!("{message} without a `.network` row for `{name}`")).help(help),
        );
    };
    let message = if arguments.len() == row.parameters.len() {
        row.parameters.iter().zip(arguments).find_map(|(parameter, argument)| {
            let slot = argument.slot()?;
            let suits = |ty: &str| network_type_number(ty) == Some(parameter.type_number);
            let ty = subject.other_type(slot, step, suits)?;
            let (given, wanted) = (subject.describe(slot), &parameter.name);
            Some(format!("{given} is a `{ty}`, which isn't the type of the parameter `{wanted}`"))
        })?
    } else {
        let wanted = counted(row.parameters.len(), "argument");
        format!("`{name}` takes {wanted}, but gets {}", arguments.len())
    };
    Some(warning(message).related(row_span, "its row is here"))
}
