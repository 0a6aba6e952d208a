//! Reports all that stops VRChat from loading a program.

use crate::base::diagnostic::{Code, Diagnostic, Findings};
use crate::catalog::{Refusal, refusals, udon_name};
use crate::program::{Program, SourceMap};

pub fn check(program: &Program, map: &SourceMap, is_whole: bool, findings: &mut Findings) {
    let row = |name: &str| map.raw_rows.get(name).copied();
    for refusal in refusals(program) {
        let warning = |code, span| {
            Diagnostic::warning(code, span, format!("VRChat can't load this program: {refusal}"))
        };
        findings.add(match refusal {
            Refusal::This { slot, declared, .. } => {
                let message = format!("`this` can't resolve to a `{}`", udon_name(declared));
                let help = "`this` is a `UnityEngineGameObject`, a `UnityEngineTransform` or a `VRCUdonUdonBehaviour`; get any other component from one";
                Diagnostic::warning(Code::UnresolvableThis, map.slot(slot), message).help(help)
            }
            Refusal::Type(slot, _) => warning(Code::Unloadable, map.slot(slot))
                .help("a variable can only have one of the SDK's types, or be an array of one"),
            // The gaps that errors leave would only be reported again.
            _ if !is_whole => continue,
            Refusal::Opcode(address, _) => warning(Code::InvalidOpcode, map.instruction(address)),
            Refusal::PartialWord(address) => warning(Code::Unloadable, map.instruction(address)),
            Refusal::Export(name) | Refusal::MissingSlot(name) => {
                warning(Code::Unloadable, row(name).unwrap_or_default())
            }
            Refusal::SharedSlot(first, second) => {
                warning(Code::Unloadable, row(second).or(row(first)).unwrap_or_default())
            }
        });
    }
}
