//! Words the mistakes of one-line statements, each with what would fit.

use super::operands::{Argument, Checked, Nature, OBJECT, Owner, Typing, error, scalar};
use crate::base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::catalog::{BEHAVIOUR, EVENT_RECEIVER, Overload, fits};
use crate::syntax::ast::Name;

const MOST_LISTED: usize = 8;

pub fn listed(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    let more = items.len().checked_sub(MOST_LISTED).filter(|more| *more > 0);
    let shown = items.take(MOST_LISTED).map(|item| format!("`{}`", item.to_string()));
    let all: Vec<_> = shown.chain(more.map(|more| format!("and {more} more"))).collect();
    all.join(", ")
}

impl Typing<'_, '_> {
    /// How to get a value of one type, which is written `text`, as another.
    pub fn conversion(&self, text: &str, from: &str, to: &str) -> Option<String> {
        let is_simple =
            |udon| udon == "SystemString" || udon != "SystemGuid" && scalar(udon).is_some();
        let listed = |owner, method| {
            let all = self.api?.overloads(owner, method).into_iter().flatten();
            let mut all = all.filter(|it| it.signature.result == Some(to));
            all.find(|it| matches!(it.inputs[..], [input] if input.ty == from)).map(|it| it.name)
        };
        let form = if fits(to, from) {
            return Some(format!("if it holds one, write `%{to} {text}`"));
        } else if is_simple(from) && is_simple(to) {
            let method = to.replace("System", "To");
            match self.api {
                Some(_) => format!("Convert.{method}({text})"),
                None => format!("\"SystemConvert.__{method}__{from}__{to}\"({text})"),
            }
        } else if to == "SystemString" {
            format!("{text}.ToString()")
        } else if fits(from, "UnityEngineComponent") && to == "UnityEngineGameObject" {
            format!("{text}.gameObject")
        } else if fits(to, "UnityEngineComponent")
            && (from == "UnityEngineGameObject" || fits(from, "UnityEngineComponent"))
        {
            format!("{text}.GetComponent(typeof(%{to}))")
        } else {
            let methods = [(to, "op_Implicit"), (from, "op_Implicit"), (from, "op_Explicit")];
            let name = methods.into_iter().find_map(|(owner, method)| listed(owner, method))?;
            format!("\"{name}\"({text})")
        };
        Some(format!("`{form}` gives a `{to}`"))
    }

    /// An argument that doesn't fit. `role` says what wants the type, as in "`count` is".
    pub fn misfit(&self, argument: &Argument, wanted: &str, role: &str) -> Diagnostic {
        let (text, span) = (argument.text(), argument.operand.span);
        if let Some(name) = argument.bare_name() {
            let members = self.api.and_then(|api| api.enum_members(wanted));
            let help = members.and_then(|it| self.suggester.did_you_mean(name, it.keys()));
            return self.undefined(name, span).maybe_help(help);
        }
        let (found, help) = match (&argument.nature, argument.ty()) {
            (Nature::Variable(_) | Nature::Typed(_), Some(ty)) => {
                (format!("`{text}` is a `{ty}`"), self.conversion(&text, ty, wanted))
            }
            _ => (format!("`{text}` is not one"), None),
        };
        let message = format!("{role} a `{wanted}`, but {found}");
        Diagnostic::error(Code::TypeMismatch, span, message).maybe_help(help)
    }

    /// A result that doesn't fit its variable.
    pub fn misplaced_result(&self, result: &str, target: &Argument, span: Span) -> Diagnostic {
        let wanted = target.ty().unwrap_or(OBJECT);
        if matches!(target.nature, Nature::Test) {
            let message = format!("a test is a `{wanted}`, but this gives a `{result}`");
            return Diagnostic::error(Code::TypeMismatch, span, message);
        }
        let message = format!("this gives a `{result}`, but `{}` is a `{wanted}`", target.text());
        let help = self.conversion("result", result, wanted);
        let help = help.map(|it| format!("take it into a variable `result: %{result}`; then {it}"));
        Diagnostic::error(Code::TypeMismatch, target.operand.span, message).maybe_help(help)
    }

    /// `method` is the extern's name for what was written as `member`.
    pub fn unknown_member(&self, owner: &Owner, member: &Name, method: &str) -> Diagnostic {
        let (ty, has_instance) = (owner.udon(), matches!(owner, Owner::Instance(_)));
        let name = &*member.spelling;
        let members = |has_instance| self.api.map(|api| api.members_of(ty, has_instance));
        let help = self.suggester.if_affordable(|| {
            let (own, others) = (members(has_instance)?, members(!has_instance)?);
            let property = |all: &[Overload]| {
                all.iter().find(|it| it.member() == name).map(|it| it.property().is_some())
            };
            Some(match (property(&own), property(&others)) {
                _ if method == "ctor" => return None,
                (Some(true), _) if method == name => "it is a property: drop the brackets".into(),
                (Some(true), _) if method.starts_with("set_") => "it can only be read".into(),
                (Some(true), _) => "it can only be set".into(),
                (Some(false), _) => format!("it is a method: write `{name}(…)`"),
                (_, Some(_)) if has_instance => format!("it is static: write `{ty}.{name}`"),
                (_, Some(_)) => "it isn't static: put a variable before the dot".into(),
                _ if name.contains('<') => {
                    "a generic's type is its last argument: `GetComponent(typeof(%Type))`".into()
                }
                _ => nearest_members(name, &own)?,
            })
        });
        let message = match method.strip_suffix(name) {
            _ if method == "ctor" => format!("Udon has no constructor of `{ty}`"),
            Some("get_") => format!("`{ty}` has no `{name}` to read"),
            Some("set_") => format!("`{ty}` has no `{name}` to set"),
            _ => format!("`{ty}` has no method `{name}`"),
        };
        Diagnostic::error(Code::UnknownMember, member.span, message).maybe_help(help)
    }
}

fn nearest_members(name: &str, members: &[Overload]) -> Option<String> {
    let mut names: Vec<_> = members.iter().map(Overload::member).collect();
    names.dedup();
    did_you_mean(name, &names).or_else(|| {
        let wanted = name.to_lowercase();
        let likeness = |it: &str| {
            let lowered = it.to_lowercase();
            let overlaps = lowered.contains(&wanted) || wanted.contains(&lowered);
            (!overlaps, strsim::osa_distance(&lowered, &wanted))
        };
        if name.len() < 100 {
            names.sort_by_cached_key(|it| likeness(it));
        }
        names.truncate(3);
        (!names.is_empty()).then(|| format!("the nearest are `{}`", names.join("`, `")))
    })
}

/// Says how to get the list, and gives the signature that the operands' own types suggest.
pub fn needs_list<T>(
    owner: &Owner,
    (method, span): (&str, Span),
    arguments: &[Argument],
    target: Option<&Argument>,
) -> Checked<T> {
    let ty = owner.udon().replace(BEHAVIOUR, EVENT_RECEIVER);
    let types: Vec<_> = arguments.iter().map(|it| it.ty().unwrap_or(OBJECT)).collect();
    let gap = if types.is_empty() && method != "ctor" { "" } else { "__" };
    let result = target.and_then(Argument::ty).unwrap_or("SystemVoid");
    let instance = owner.instance().into_iter();
    let texts: Vec<_> = instance.chain(arguments).map(Argument::text).collect();
    let target = target.filter(|it| !matches!(it.nature, Nature::Test));
    let target = target.map(|it| it.text() + " = ").unwrap_or_default();
    let (types, texts) = (types.join("_"), texts.join(", "));
    let help = format!(
        "`udonasm api install` gets it. A whole signature needs none, as in \
         `{target}\"{ty}.__{method}__{types}{gap}{result}\"({texts})`; its types must be the \
         extern's own, which may be bases of these"
    );
    let message =
        format!("the members of `{}` can't be looked up without the API list", owner.udon());
    error(Code::NeedsApi, span, message, help)
}
