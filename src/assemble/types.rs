//! Resolves the type names of one text.

use std::sync::Arc;

use foldhash::HashMap;

use super::arguments::{Use, keyword, text};
use super::assembly::Resolved;
use super::blocks::Structure;
use super::names::{check_length, duplicate};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span, Suggester, nearest};
use crate::catalog::{Kind, TYPE_KEYWORDS, Type, Types, sdk_type_names};
use crate::syntax::ast::{Directive, LiteralKind, StatementKind};
use crate::syntax::spelling::read_name;

#[derive(Default)]
pub struct TypeScope<'a> {
    types: Types,
    resolved: HashMap<&'a str, Type>,
    suggester: Suggester,
}

impl<'a> TypeScope<'a> {
    pub fn declared_in(structure: &Structure<'a>, findings: &mut Findings) -> Self {
        let mut scope = Self::default();
        let mut spans = HashMap::default();
        let runs = structure.runs.iter().filter(|run| Directive::Type.blocks().contains(&run.0));
        for (block, statement) in runs.flat_map(|(block, run)| run.iter().map(|it| (*block, it))) {
            let StatementKind::Directive(directive @ Directive::Type, arguments) = &statement.kind
            else {
                continue;
            };
            let used = Use { block, directive: *directive, arguments, span: statement.span };
            let declared = declaration(&used).and_then(|(name, ty)| {
                match spans.insert(name.clone(), used.span) {
                    Some(first) => {
                        Err(duplicate(&format!("the type `{name}` is declared"), used.span, first))
                    }
                    None => Ok((name, ty)),
                }
            });
            match declared {
                Ok((name, ty)) => scope.types.declare(name, ty),
                Err(error) => findings.add(error),
            }
        }
        scope
    }

    pub fn resolve(&mut self, spelling: &'a str, span: Span) -> Resolved<Type> {
        if let Some(ty) = self.resolved.get(spelling) {
            return Ok(ty.clone());
        }
        let (name, local) = read_name(spelling);
        let Some(ty) = self.types.resolve(&name).filter(|_| !local) else {
            let meant = self.suggester.if_affordable(|| self.meant_by(&name));
            let help = match meant {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!(
                    "declare a type that the SDK lacks with `.type %{spelling}, \"Namespace.Name, Assembly\", class`"
                ),
            };
            return Err(Diagnostic::error(
                Code::UnknownType,
                span,
                format!("unknown type `{spelling}`"),
            )
            .help(help));
        };
        check_length(&ty.name, span)?;
        self.resolved.insert(spelling, ty.clone());
        Ok(ty)
    }

    /// A built-in type, or one that a variable has been seen to have.
    pub fn with_udon_name(&self, udon: &str) -> Option<Type> {
        let seen = || self.resolved.values().find(|ty| &*ty.udon == udon).cloned();
        self.types.resolve(udon).or_else(seen)
    }

    /// Reads a type as C# would spell it, then as one without its namespace, then as a slip.
    fn meant_by(&self, written: &str) -> Option<String> {
        let element = written.trim_end_matches("[]");
        let arrays = "Array".repeat((written.len() - element.len()) / 2);
        let keyword =
            TYPE_KEYWORDS.iter().find(|(keyword, _)| *keyword == element).map(|(_, udon)| *udon);
        let name = keyword.unwrap_or(element).replace('.', "") + &arrays;
        let known = || sdk_type_names().chain(self.types.declared_names().cloned());
        let in_namespace = |known: &String| known.len() > name.len() && known.ends_with(&name);
        let resolves = |name: &String| self.types.resolve(name).is_some();
        let mut usual =
            ["", "System", "UnityEngine"].into_iter().map(|namespace| [namespace, &name].concat());
        let qualified =
            || known().filter(in_namespace).min_by_key(|known| (known.len(), known.clone()));
        usual.find(resolves).or_else(|| nearest(&name, known())).or_else(qualified)
    }
}

fn declaration(used: &Use) -> Resolved<(String, Type)> {
    let [name, dotnet, kind] = used.exactly()?;
    let LiteralKind::Type(spelling) = &name.kind else { return Err(used.misused()) };
    let kind = Kind::ALL[keyword(kind, &Kind::ALL.map(Kind::keyword))?];
    Ok((read_name(spelling).0.into_owned(), Type::declared(Arc::from(text(dotnet)?), kind)))
}
