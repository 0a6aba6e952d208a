//! Chooses among the externs of one name, by C#'s rules.

use std::cmp::Ordering;
use std::iter::zip;

use super::mistakes::listed;
use super::operands::{Argument, Checked, OBJECT, Typing, error, scalar};
use crate::base::diagnostic::{Code, Diagnostic, Span};
use crate::base::printable::counted;
use crate::base::scalar::ScalarKind;
use crate::catalog::{Input, Overload, fits};
use crate::syntax::ast::{Item, Literal, LiteralKind};

/// What is asked of an extern.
pub struct Site<'s, 'a> {
    /// The member or the operator, as it is written.
    pub name: &'s str,
    pub span: Span,
    pub instance: Option<&'s Argument<'a>>,
    pub arguments: &'s [Argument<'a>],
    pub target: Option<&'s Argument<'a>>,
}

impl Site<'_, '_> {
    /// The type of the result, as far as the arguments tell. Of a generic's, that may be nothing.
    fn result(&self, overload: &Overload) -> Option<String> {
        let array = self.instance.and_then(|it| it.ty()?.strip_suffix("Array"));
        match overload.signature.result? {
            generic @ ("T" | "TArray") => {
                let named = type_in(self.arguments.last()?.operand.literal)?;
                Some([named, &generic[1..]].concat())
            }
            // An array that Udon has no externs for borrows those of a base class.
            result if overload.signature.method == "Get" => {
                Some(array.unwrap_or(result).to_owned())
            }
            result => Some(result.to_owned()),
        }
    }

    fn takes_result(&self, overload: &Overload) -> bool {
        match self.target.and_then(Argument::ty) {
            None => overload.signature.result.is_none(),
            Some(_) if overload.signature.result.is_none() => false,
            Some(wanted) => self.result(overload).is_none_or(|result| fits(&result, wanted)),
        }
    }
}

/// The type in `typeof(%Type)`.
fn type_in<'a>(literal: &'a Literal) -> Option<&'a str> {
    let LiteralKind::Call(call) = &literal.kind else { return None };
    match call.arguments.as_deref()? {
        [Item { value: Literal { kind: LiteralKind::Type(name), .. }, .. }] => Some(name),
        _ => None,
    }
}

/// Whether C# converts the first type of number to the second without being asked.
fn widens(from: &str, to: &str) -> bool {
    use ScalarKind::{Bool, Char, Decimal, F32, F64, Guid};
    let (Some(from), Some(to)) = (scalar(from), scalar(to)) else { return false };
    match (from, to) {
        (Bool | Guid | F64 | Decimal, _) | (_, Bool | Guid | Char) => false,
        (F32, _) => to == F64,
        (_, F32 | F64 | Decimal) => true,
        _ => from.size() < to.size() && (to.is_signed() || !from.is_signed()),
    }
}

/// Whether the first of two types that an argument fits suits it more closely.
fn is_closer(argument: &Argument, first: &str, second: &str) -> bool {
    let own = argument.ty().unwrap_or_default();
    let is_signed = |udon| scalar(udon).map(ScalarKind::is_signed);
    match argument.operand.literal.kind {
        _ if first == second || second == own => false,
        _ if first == own || fits(first, second) || widens(first, second) => true,
        _ if fits(second, first) || widens(second, first) => false,
        // A number is an enum's member, and `this` a GameObject, only where nothing else will do.
        LiteralKind::Number(_) => is_signed(first) > is_signed(second),
        LiteralKind::This => fits(own, first) && !fits(own, second),
        _ => false,
    }
}

fn compare(arguments: &[Argument], first: &Overload, second: &Overload) -> Ordering {
    let leads = |a: &Overload, b: &Overload| {
        zip(arguments, zip(&a.inputs, &b.inputs)).any(|(it, (a, b))| is_closer(it, a.ty, b.ty))
    };
    leads(first, second).cmp(&leads(second, first))
}

impl Typing<'_, '_> {
    fn takes(&self, input: &Input, argument: &Argument) -> bool {
        if !input.is_written {
            return self.fits(argument, input.ty);
        }
        let is_generic = matches!(input.ty, "T" | "TArray");
        argument.is_variable()
            && self.fits(argument, input.ty)
            && (is_generic || argument.ty().is_some_and(|ty| fits(input.ty, ty)))
    }

    /// `groups` has the externs of each type, the nearest first, and none is empty.
    pub fn choose<'o, 'e>(
        &self,
        groups: &'o [Vec<Overload<'e>>],
        site: &Site,
    ) -> Checked<&'o Overload<'e>> {
        let arguments = site.arguments;
        for group in groups {
            let applies = |it: &&Overload| {
                it.inputs.len() == arguments.len()
                    && zip(&it.inputs, arguments).all(|(input, it)| self.takes(input, it))
            };
            let (generic, plain): (Vec<_>, Vec<_>) =
                group.iter().filter(applies).partition(|it| it.signature.is_generic());
            let best = |all: &[&'o Overload<'e>]| -> Vec<_> {
                let is_beaten = |it| all.iter().any(|other| compare(arguments, other, it).is_gt());
                let unbeaten: Vec<_> = all.iter().copied().filter(|it| !is_beaten(it)).collect();
                if unbeaten.is_empty() { all.to_vec() } else { unbeaten }
            };
            let (mut found, generic) = (best(&plain), best(&generic));
            // A generic is what gives `GetComponent(typeof(%T))` the type that it names.
            if found.is_empty()
                || !found.iter().any(|it| site.takes_result(it)) && !generic.is_empty()
            {
                found = generic;
            }
            // Conversions differ in nothing but their result.
            if found.iter().all(|it| it.signature.parameters == found[0].signature.parameters)
                && let Some(only) = found
                    .iter()
                    .find(|it| it.signature.result == site.target.and_then(Argument::ty))
            {
                found = vec![only];
            }
            match found[..] {
                [] => {}
                [only] => return self.check_result(site, only).map(|()| only),
                _ => {
                    let message =
                        format!("{} externs suit this `{}` alike", found.len(), site.name);
                    let names = listed(found.iter().map(|it| format!("\"{}\"", it.name)));
                    let help = format!(
                        "give a literal its type, as in `%SystemString null`, or call one by its signature: {names}"
                    );
                    return error(Code::AmbiguousCall, site.span, message, help);
                }
            }
        }
        Err(Some(self.none_applies(groups, site)))
    }

    fn check_result(&self, site: &Site, overload: &Overload) -> Checked<()> {
        check_presence(overload.signature.result, site)?;
        match (site.result(overload), site.target) {
            (Some(result), Some(target)) if !site.takes_result(overload) => {
                Err(Some(self.misplaced_result(&result, target, site.span)))
            }
            _ => Ok(()),
        }
    }

    /// Blames an argument of the overload that comes nearest.
    fn none_applies(&self, groups: &[Vec<Overload>], site: &Site) -> Diagnostic {
        let Site { name, arguments, .. } = *site;
        let forms = || format!("there is {}", listed(groups[0].iter()));
        let merit = |overload: &&Overload| {
            let pairs = || zip(&overload.inputs, arguments);
            let is_near = |(input, it): &(&Input, &Argument)| {
                it.ty().is_some_and(|ty| widens(ty, input.ty) || ty == input.ty)
            };
            let taken = pairs().filter(|(input, it)| self.takes(input, it)).count();
            (taken, site.takes_result(overload), pairs().filter(is_near).count())
        };
        let counted_alike = groups.iter().flatten().filter(|it| it.inputs.len() == arguments.len());
        let wrong = counted_alike.rev().max_by_key(merit).and_then(|nearest| {
            zip(&nearest.inputs, arguments).find(|(input, it)| !self.takes(input, it))
        });
        let Some((input, argument)) = wrong else {
            let message = format!("no `{name}` takes {}", counted(arguments.len(), "argument"));
            return Diagnostic::error(Code::TypeMismatch, site.span, message).help(forms());
        };
        let is_operator = !name.starts_with(char::is_alphabetic);
        let error = self.refused(input, argument, &format!("`{name}`"));
        match error.help {
            None if !is_operator && argument.bare_name().is_none() => error.help(forms()),
            _ => error,
        }
    }

    /// `callee` is how the message calls the extern.
    pub fn refused(&self, input: &Input, argument: &Argument, callee: &str) -> Diagnostic {
        if input.is_written && !argument.is_variable() && argument.bare_name().is_none() {
            let message = format!("{callee} writes to this argument, so it must be a variable");
            return Diagnostic::error(Code::ConstantWritten, argument.operand.span, message);
        }
        let verb = if input.is_written { "writes" } else { "takes" };
        self.misfit(argument, input.ty, &format!("here {callee} {verb}"))
    }
}

/// A result needs a variable, and a variable a result.
pub fn check_presence(result: Option<&str>, site: &Site) -> Checked<()> {
    match (result, site.target) {
        (Some(result), None) => {
            let result = if matches!(result, "T" | "TArray") { OBJECT } else { result };
            let message = format!("`{}` gives a `{result}`, which needs a variable", site.name);
            error(Code::TypeMismatch, site.span, message, "put `name =` before it")
        }
        (None, Some(_)) => {
            let message = format!("`{}` gives no result", site.name);
            error(Code::TypeMismatch, site.span, message, "call it on a line of its own")
        }
        _ => Ok(()),
    }
}

pub fn no_operator<T>(&Site { name, span, arguments, .. }: &Site, ty: &str) -> Checked<T> {
    let (first, last) = (arguments[0].text(), arguments[arguments.len() - 1].text());
    let help = match name {
        "==" | "!=" => format!("`{first}.Equals({last})` compares any two values"),
        "+" if arguments.iter().any(|it| it.ty() == Some("SystemString")) => {
            format!("`String.Concat({first}, {last})` joins any two values")
        }
        _ => format!("`udonasm externs {ty} op_` lists those that it has"),
    };
    error(Code::TypeMismatch, span, format!("Udon has no `{name}` for a `{ty}`"), help)
}
