//! Checks extern names, and the types of what is pushed for them.

use foldhash::HashSet;

use super::subject::Subject;
use crate::analysis::{Operand, Signatures};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Suggester};
use crate::catalog::{Api, Direction, Extern, may_be_both};
use crate::program::Opcode;

pub fn check(subject: &Subject, signatures: &Signatures, findings: &mut Findings) {
    check_names(subject, signatures, findings);
    let graph = &subject.analysis.graph;
    let calls = graph.steps.iter().filter(|step| step.has_instance.is_some());
    for step in calls.filter(|step| graph[graph[step.block].function].is_live) {
        let finding = wrong_argument(subject, step.position, graph.operands(step));
        finding.into_iter().for_each(|finding| findings.add(finding));
    }
}

fn check_names(subject: &Subject, signatures: &Signatures, findings: &mut Findings) {
    let (mut seen, suggester) = (HashSet::default(), Suggester::default());
    for (position, instruction) in subject.analysis.code.instructions.iter().enumerate() {
        let slot = instruction
            .slot()
            .filter(|&slot| instruction.opcode() == Some(Opcode::Extern) && seen.insert(slot));
        // A slot that is filled at run time may name anything.
        let Some(slot) = slot.filter(|&slot| !subject.analysis.writes.is_variable(slot)) else {
            continue;
        };
        let warning =
            |code, message: String| Diagnostic::warning(code, subject.span(position), message);
        let Some(name) = subject.analysis.code.extern_name(position) else {
            findings.add(warning(
                Code::MalformedExtern,
                format!(
                    "{} holds no extern's name, and is never given one",
                    subject.describe(slot)
                ),
            ));
            continue;
        };
        if subject.listed_extern(position).is_some() {
            continue;
        }
        let nearest =
            subject.api.and_then(|api| suggester.if_affordable(|| nearest_externs(api, name)));
        match signatures.get(&slot) {
            None => {
                let form = "an extern is named like `Type.__Method__Param1_Param2__Result`";
                findings.add(
                    warning(Code::MalformedExtern, "this is not an extern's signature".to_owned())
                        .help(form)
                        .maybe_help(nearest),
                );
            }
            Some(_) if subject.api.is_some() => {
                findings.add(
                    warning(
                        Code::UnknownExtern,
                        "the API list has no such extern, but the list may be older than your SDK"
                            .to_owned(),
                    )
                    .maybe_help(nearest),
                );
            }
            Some(_) => {}
        }
    }
}

fn nearest_externs(api: &Api, name: &str) -> Option<String> {
    let nearest = Some(api.nearest_externs(name)).filter(|nearest| !nearest.is_empty())?;
    Some(format!("did you mean `{}`?", nearest.join("` or `")))
}

pub fn push_order(listed: &Extern) -> String {
    let parameters = listed
        .parameters
        .iter()
        .map(|parameter| format!("{}: %{}", parameter.name, parameter.type_name));
    format!("push, in this order: {}", parameters.collect::<Vec<_>>().join(", "))
}

/// The first argument that can't be of its parameter's type.
fn wrong_argument(subject: &Subject, position: usize, operands: &[Operand]) -> Option<Diagnostic> {
    let listed = subject.listed_extern(position)?;
    let name = subject.analysis.code.extern_name(position)?;
    // With a push missing, the rest are in the wrong places, which is reported as that.
    let operands = Some(operands).filter(|all| !all.contains(&Operand::Unknown))?;
    let pairs = listed.parameters.iter().zip(operands);
    let mut wrong = pairs.filter_map(|(parameter, it)| Some((parameter, it.slot()?))).filter(
        |(parameter, slot)| {
            // Every component has these under its own name, and UdonSharp calls them on any other.
            let is_component = parameter.name == "instance" && name.contains(".__GetComponent");
            let suits = |ty: &str| {
                may_be_both(ty, &parameter.type_name)
                    || (is_component && may_be_both(ty, "UnityEngineComponent"))
            };
            match parameter.direction {
                Direction::Out => !suits(subject.types.declared(*slot)),
                Direction::In | Direction::InOut => !subject.types.may_hold(*slot, suits),
            }
        },
    );
    wrong.next().map(|(parameter, slot)| {
        let (name, needed) = (&parameter.name, &parameter.type_name);
        let message = format!(
            "`{name}` is a `{needed}`, but {} is a `{}`",
            subject.describe(slot),
            subject.types.declared(slot)
        );
        let finding = Diagnostic::warning(
            Code::ExternArgumentType,
            subject.span(position),
            format!("the parameter {message}"),
        );
        finding.related(subject.map.slot(slot), "it is declared here").help(push_order(listed))
    })
}
