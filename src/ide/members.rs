//! The members after a dot, and the parameters of the call that is being typed.

use super::document::{Document, Kind, Position};
use super::index::Key;
use crate::catalog::{BEHAVIOUR, Input, Overload, types_named};
use crate::syntax::spelling::continues_name;

/// The call whose brackets the cursor is in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// Each overload, the shortest first.
    pub forms: Vec<Form>,
    /// Which argument the cursor is at, from 0.
    pub argument: usize,
}

/// One overload.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Form {
    /// Its name, parameters and result.
    pub label: String,
    /// Each parameter, as the label has it.
    pub parameters: Vec<String>,
}

pub fn is_word(character: char) -> bool {
    continues_name(character) || matches!(character, '@' | '.')
}

/// What stands before the innermost bracket that `line` leaves open, and the commas since.
fn open_call(line: &str) -> Option<(&str, usize)> {
    let (mut open, mut quote) = (Vec::new(), None);
    for (at, character) in line.char_indices() {
        match (quote, character) {
            (Some(opened), _) => quote = quote.filter(|_| opened != character),
            (_, '"' | '\'') => quote = Some(character),
            (_, '#') => return None,
            (_, '(' | '{') => open.push((line[..at].trim_end(), 0)),
            (_, ')' | '}') => drop(open.pop()),
            (_, ',') => open.last_mut().into_iter().for_each(|call| call.1 += 1),
            _ => {}
        }
    }
    open.pop()
}

impl Document<'_> {
    /// The overloads of the member, constructor or signature whose brackets a position is in.
    pub fn call(&self, at: Position) -> Option<Call> {
        let before = &self.text.sources.all()[..self.offset(at)?];
        let line = before.rsplit(['\r', '\n']).next()?;
        let (overloads, argument) = self.open_overloads(line)?;
        let form = |overload: &Overload| Form {
            label: overload.to_string(),
            parameters: overload.inputs.iter().map(Input::to_string).collect(),
        };
        let forms: Vec<_> = overloads.iter().map(form).collect();
        (!forms.is_empty()).then_some(Call { forms, argument })
    }

    pub(super) fn open_overloads<'s>(
        &'s self,
        line: &'s str,
    ) -> Option<(Vec<Overload<'s>>, usize)> {
        let (head, argument) = open_call(line)?;
        if let Some(quoted) = head.strip_suffix('"') {
            let name = quoted.rsplit('"').next()?;
            let listed = self.api.and_then(|api| api.find_extern(name));
            let mut overload = Overload::of(name, listed.map_or(&[], |it| &it.parameters))?;
            if overload.signature.takes_instance(name, self.api) == Some(true) {
                let instance = Input { name: "instance", ..Input::of(overload.signature.owner) };
                overload.inputs.insert(0, instance);
            }
            return Some((vec![overload], argument));
        }
        let (lead, callee) = head.split_at(head.trim_end_matches(is_word).len());
        let (owner, method) = match lead.trim_end().ends_with("new") {
            true => (callee, "ctor"),
            false => callee.rsplit_once('.')?,
        };
        let (udon, has_instance) = self.owner(owner)?;
        let mut overloads = self.api?.overloads(&udon, method).into_iter().next()?;
        overloads.retain(|it| it.has_instance == has_instance);
        overloads.sort_by_key(|it| it.inputs.len());
        Some((overloads, argument))
    }

    /// The Udon name of the type of what stands before a dot, and whether that is an instance.
    pub(super) fn owner(&self, name: &str) -> Option<(String, bool)> {
        match self.index.definition(&Key::new(Kind::Variable, name)) {
            _ if name == "this" => Some((BEHAVIOUR.to_owned(), true)),
            Some(variable) => {
                let ty = self.within(variable.defines?).find(|it| it.key.kind == Kind::Type)?;
                Some((ty.key.name.clone(), true))
            }
            None => Some((types_named(name, self.api).pop()?, false)),
        }
    }
}
