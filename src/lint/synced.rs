//! Checks that synced variables keep their types, and that one sync method suits them all.

use super::names::{Mention, mention_at};
use super::subject::Subject;
use crate::analysis::{Arguments, Operand, Reach, Signatures, Source, Write};
use crate::base::diagnostic::{Code, Diagnostic, Findings};
use crate::catalog::{derives_from, sync_modes_of};
use crate::program::{SYNC_MODES, WHOLE_VARIABLE};

pub fn check(
    subject: &Subject,
    signatures: &Signatures,
    mentions: &[Mention],
    findings: &mut Findings,
) {
    let (mut array, mut interpolated) = (None, None);
    for &(slot, row) in &subject.synced {
        let (name, ty) = (&row.variable, subject.types.declared(slot));
        let Some(whole) = row.properties.iter().find(|it| it.name == WHOLE_VARIABLE) else {
            continue;
        };
        // A row that is wrong by itself is reported as that.
        let Some(mode) = usize::try_from(whole.mode).ok().and_then(|it| sync_modes_of(ty).get(it))
        else {
            continue;
        };
        let key = (name.clone(), whole.name.clone());
        let span = subject.map.sync.get(&key).copied().unwrap_or_default();
        if ty.ends_with("Array") {
            array.get_or_insert((name, span));
        } else if *mode != SYNC_MODES[0] {
            interpolated.get_or_insert((name, span, mode));
        }
        for write in subject.analysis.writes.to(slot) {
            let Some(other) = other_type(subject, signatures, mentions, write) else { continue };
            let at = subject.span(subject.analysis.graph.steps[write.step].position);
            let message = format!("this puts a `{other}` in `{name}`, which is synced as a `{ty}`");
            findings.add(
                Diagnostic::warning(Code::SyncedType, at, message)
                    .related(span, "it is synced here")
                    .help("a variable takes the type of what is put in it; convert the value first, as with `SystemConvert`"),
            );
        }
    }
    if let (Some((array, array_span)), Some((name, span, mode))) = (array, interpolated) {
        let message =
            format!("`{mode}` needs continuous sync, but the array `{array}` needs manual sync");
        findings.add(
            Diagnostic::warning(Code::SyncConflict, span, message)
                .related(array_span, "the array is synced here")
                .help(format!("sync `{name}` with `none`, or move it to a behaviour of its own")),
        );
    }
}

/// The type that a write gives its target, if that surely isn't the declared one.
fn other_type<'a>(
    subject: &'a Subject,
    signatures: &Signatures<'a>,
    mentions: &[Mention],
    write: &Write,
) -> Option<&'a str> {
    let (code, graph) = (&subject.analysis.code, &subject.analysis.graph);
    let (step, declared) = (&graph.steps[write.step], subject.types.declared(write.target));
    let is_by_name = || mention_at(mentions, write.step).is_some();
    match (step.callee(code).map(|name| &signatures[&name]), write.source) {
        _ if write.reach == Reach::Elements => None,
        (signature, Source::Copy(source)) if signature.is_none() || is_by_name() => {
            subject.other_type(source.slot()?, write.step, |ty| derives_from(declared, ty))
        }
        (signature, _) => {
            let signature = signature.filter(|signature| !signature.is_generic())?;
            let arguments = Arguments::of(signature, graph.operands(step));
            let mut written = arguments.written(signature);
            let (_, ty) = written.find(|(target, _)| **target == Operand::Slot(write.target))?;
            (!derives_from(declared, ty)).then_some(ty)
        }
    }
}
