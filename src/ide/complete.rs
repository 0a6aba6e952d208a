//! What may be typed next. It goes by the line up to the cursor, which no tree holds yet.

use super::document::{Document, Kind, Place, Position};
use super::hover::{built_in_macro, usage};
use super::members::is_word;
use crate::assemble::library;
use crate::base::diagnostic::Span;
use crate::base::printable::shortened;
use crate::catalog::{Match, Overload, best_externs, events, sdk_type_names, short_type_names};
use crate::program::{Opcode, OperandKind, SYNC_MODES};
use crate::syntax::ast::{Block, StatementKind};
use crate::syntax::spelling::continues_name;

/// The best externs are offered, and more as more is typed.
const MOST_EXTERNS: usize = 100;
const LONGEST_DETAIL: usize = 120;

/// What can take the place of what is being typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completions {
    /// What any of them replaces. It lies in one line.
    pub place: Place,
    /// The best comes first. They suit what has been typed so far.
    pub items: Vec<Completion>,
}

/// One thing to type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// What a menu shows.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// Some lines about it.
    pub detail: String,
    /// The text, in pieces. Each second piece is a blank to fill in, by its name. Later lines are
    /// indented from the first.
    pub pieces: Vec<String>,
}

impl Completion {
    fn word(label: impl Into<String>, kind: Kind, detail: impl Into<String>) -> Self {
        let label = label.into();
        Self { pieces: vec![label.clone()], label, kind, detail: detail.into() }
    }
}

impl Document<'_> {
    /// Externs, members, types, events, variables, labels, macros or keywords, as suits a position.
    pub fn completions(&self, at: Position) -> Option<Completions> {
        let (all, cursor) = (self.text.sources.all(), self.offset(at)?);
        let start = all[..cursor].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let end = all[cursor..].find(['\r', '\n']).map_or(all.len(), |at| cursor + at);
        let line = &all[start..cursor];
        if line.split('"').step_by(2).any(|code| code.contains('#')) {
            return None;
        }
        let open_quote = line.rfind('"').filter(|_| line.matches('"').count() % 2 == 1);
        let word = open_quote.unwrap_or_else(|| line.trim_end_matches(is_word).len());
        let (before, typed) = (line[..word].trim_end(), line[word..].trim_start_matches('"'));
        let rest = &all[cursor..end];
        let end = cursor
            + match open_quote {
                Some(_) => rest.find('"').map_or(0, |quote| quote + 1),
                None => rest.len() - rest.trim_start_matches(is_word).len(),
            };
        let head = before.strip_suffix(',').map_or("", str::trim_end);
        if let Some(indent) = head.strip_suffix(Opcode::Extern.mnemonic()) {
            let previous = all[..start].trim_end().rsplit('\n').next().unwrap_or_default();
            let items = self.externs(typed, previous.trim_start().starts_with("PUSH"));
            return Some(Completions {
                place: self.place(Span::new(start + indent.len(), end)),
                items,
            });
        }
        let member = typed.rsplit_once('.').filter(|(owner, _)| !owner.is_empty());
        let (mut items, word, typed) = match (open_quote, member) {
            (Some(_), _) => (self.own_names(before), word, typed),
            (None, Some((owner, member))) => {
                let has_brackets = all[end..].starts_with('(');
                (self.members(owner, has_brackets), word + owner.len() + 1, member)
            }
            (None, None) => (self.words(&line[..word], cursor), word, typed),
        };
        let typed = typed.to_lowercase();
        items.retain(|item| item.label.to_lowercase().contains(&typed));
        items.sort_by_cached_key(|item| !item.label.to_lowercase().starts_with(&typed));
        Some(Completions { place: self.place(Span::new(start + word, end)), items })
    }

    fn externs(&self, typed: &str, follows_push: bool) -> Vec<Completion> {
        let words: Vec<_> = typed.split_whitespace().collect();
        let best = self.api.map(|api| best_externs(api, &words, MOST_EXTERNS)).unwrap_or_default();
        let offers = |found: &Match| {
            let call = format!("EXTERN, \"{}\"", found.name);
            let named = Completion::word(found.name, Kind::Extern, usage(found));
            let mut pieces = vec![String::new()];
            for parameter in &found.parameters {
                pieces.last_mut().into_iter().for_each(|text| text.push_str("PUSH, "));
                pieces.extend([parameter.name.clone(), "\n".to_owned()]);
            }
            pieces.last_mut().into_iter().for_each(|text| text.push_str(&call));
            let alone = (follows_push && pieces.len() > 1).then(|| Completion {
                label: format!("{} (without pushes)", found.name),
                pieces: vec![call],
                ..named.clone()
            });
            alone.into_iter().chain([Completion { pieces, ..named }])
        };
        best.iter().flat_map(offers).collect()
    }

    /// One for each name. A method that has a sole overload comes with a blank for each parameter.
    fn members(&self, owner: &str, has_brackets: bool) -> Vec<Completion> {
        let (Some(api), Some((udon, has_instance))) = (self.api, self.owner(owner)) else {
            return Vec::new();
        };
        let offer = |overloads: &[Overload]| {
            let (first, name) = (&overloads[0], overloads[0].member());
            let lines: Vec<_> = overloads.iter().map(Overload::to_string).collect();
            let kind = if first.property().is_some() { Kind::Property } else { Kind::Extern };
            let word = Completion::word(name, kind, lines.join("\n"));
            match overloads {
                _ if has_brackets || kind == Kind::Property => word,
                [only] => with_blanks(word, only.inputs.iter().map(|it| it.name)),
                _ => with_blanks(word, [""].into_iter()),
            }
        };
        let members = api.members_of(&udon, has_instance);
        let members = members.chunk_by(|a, b| a.member() == b.member()).map(offer);
        self.enum_members(&udon).filter(|_| !has_instance).chain(members).collect()
    }

    fn enum_members(&self, udon: &str) -> impl Iterator<Item = Completion> + use<'_> {
        let members = self.api.and_then(|api| api.enum_members(udon)).into_iter().flatten();
        members.map(|(name, value)| Completion::word(name, Kind::EnumMember, value.to_string()))
    }

    /// The names that a behaviour can send to itself.
    fn own_names(&self, before: &str) -> Vec<Completion> {
        let kinds: &[_] =
            if before.ends_with(".include") { &[] } else { &[Kind::Event, Kind::Variable] };
        let stored = self.defined(kinds, None).filter(|it| !it.label.starts_with(['@', '`']));
        stored.map(|it| Completion { pieces: vec![format!("\"{}\"", it.label)], ..it }).collect()
    }

    fn defined(&self, kinds: &[Kind], scope: Option<u32>) -> impl Iterator<Item = Completion> {
        let visible = self
            .index
            .definitions()
            .filter(move |it| it.key.scope.is_none_or(|it| Some(it) == scope));
        visible.filter_map(move |found| {
            let kind = Some(self.kind_of(&found.key)).filter(|kind| kinds.contains(kind))?;
            let detail = shortened(self.source(found.defines?), LONGEST_DETAIL);
            Some(Completion::word(&found.key.name, kind, detail))
        })
    }

    /// `lead` is the line up to the word that is being typed.
    fn words(&self, lead: &str, cursor: usize) -> Vec<Completion> {
        const LABELS: &[Kind] = &[Kind::Label, Kind::Event];
        const VALUES: &[&str] = &["true", "false", "this", "null"];
        let before = lead.trim_end();
        let file = self.text.sources.file_of(Span::new(cursor, cursor));
        let markers = self.index.markers.iter();
        let marker = markers
            .filter(|it| (file.start..cursor).contains(&(it.0.start as usize)))
            .max_by_key(|it| it.0);
        let (scope, block) = marker.map_or((None, None), |it| (Some(it.0.start), it.1));
        let defined = |kinds| self.defined(kinds, scope).collect::<Vec<_>>();
        let keywords = |words: &[&str]| {
            words.iter().map(|word| Completion::word(*word, Kind::Keyword, "")).collect::<Vec<_>>()
        };
        let head = before.trim_end_matches([',', ' ', '\t']);
        let last = &head[head.trim_end_matches(|c| continues_name(c) || "%.".contains(c)).len()..];
        let operand = Opcode::from_mnemonic(last).and_then(Opcode::operand);
        let terms = || [defined(&[Kind::Variable]), keywords(VALUES), type_names()].concat();
        let is_in_place =
            before.strip_suffix('=').is_some_and(|it| it.trim_end().ends_with([',', '(']));
        match (before.chars().next_back(), last) {
            (Some('%'), _) if before.len() == lead.len() || block == Some(Block::Data) => {
                let types = sdk_type_names().map(|name| Completion::word(name, Kind::Type, ""));
                let mut types: Vec<_> = types.chain(defined(&[Kind::Type])).collect();
                types.sort_by_key(|it| it.label.len());
                types
            }
            (Some('$'), _) => defined(&[Kind::MacroParameter]),
            _ if is_in_place => [keywords(VALUES), defined(LABELS)].concat(),
            (Some('='), _) => [terms(), keywords(&["new"])].concat(),
            (Some('+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<' | '>' | '!'), _)
            | (_, ".if" | ".while") => terms(),
            (_, "new") => type_names(),
            _ if operand == Some(OperandKind::Address) => defined(LABELS),
            _ if operand.is_some() => defined(&[Kind::Variable]),
            (_, ".include") => keywords(&["std"]),
            (_, ".sync" | ".export") if block == Some(Block::Data) => defined(&[Kind::Variable]),
            (_, ".export") => {
                defined(&[Kind::Label]).into_iter().chain(self.new_events(false)).collect()
            }
            (_, ".network") => defined(&[Kind::Event]),
            (Some(','), _) if before.trim_start().starts_with(".sync") => keywords(&SYNC_MODES),
            (_, "%SystemUInt32") => defined(LABELS),
            (_, ty) if ty.starts_with('%') => {
                self.enum_members(&ty[1..]).chain(keywords(&["null", "this"])).collect()
            }
            (Some('(' | ','), _) if let Some((overloads, at)) = self.open_overloads(before) => {
                let mut types: Vec<_> =
                    overloads.iter().filter_map(|it| Some(it.inputs.get(at)?.ty)).collect();
                types.sort_unstable();
                types.dedup();
                types.into_iter().flat_map(|ty| self.enum_members(ty)).chain(terms()).collect()
            }
            (Some('(' | ','), _) => defined(&[Kind::Variable, Kind::Label, Kind::Event]),
            (None | Some(':'), _) if matches!(block, Some(Block::Code | Block::Macro)) => [
                self.statements(block),
                defined(&[Kind::Variable]),
                keywords(&["this"]),
                type_names(),
            ]
            .concat(),
            (None | Some(':'), _) => self.statements(block),
            _ => Vec::new(),
        }
    }

    fn statements(&self, block: Option<Block>) -> Vec<Completion> {
        let dotted = crate::syntax::dotted_words()
            .map(|(word, _)| Completion::word(word, Kind::Keyword, ""));
        if block == Some(Block::Data) {
            return self.event_parameters().chain(dotted).collect();
        }
        let opcodes = Opcode::ALL.iter().map(|opcode| {
            let comma = if opcode.operand().is_some() { ", " } else { "" };
            let pieces = vec![[opcode.mnemonic(), comma].concat()];
            Completion { pieces, ..Completion::word(opcode.mnemonic(), Kind::Keyword, "") }
        });
        let library = library().iter().filter(|_| self.index.has_library);
        let built_in = library.filter_map(|statement| match &statement.kind {
            StatementKind::MacroStart(header) => {
                let name = &*header.name.spelling;
                Some(Completion::word(name, Kind::Macro, built_in_macro(name)?))
            }
            _ => None,
        });
        let macros = self.defined(&[Kind::Macro], None).chain(built_in).map(with_arguments);
        opcodes.chain(macros).chain(self.new_events(true)).chain(dotted).collect()
    }

    /// VRChat's events that aren't exported yet. `as_block` writes the export and the label.
    fn new_events(&self, as_block: bool) -> impl Iterator<Item = Completion> {
        let new =
            events(self.api).into_iter().filter(|(name, _)| !self.index.events.contains(*name));
        new.map(move |(name, variables)| {
            let lines = variables.iter().map(|(name, ty)| format!("# fills {name}: %{ty}\n"));
            let event = Completion::word(name, Kind::Event, lines.collect::<String>());
            let pieces = vec![format!(".export {name}\n{name}:")];
            if as_block { Completion { pieces, ..event } } else { event }
        })
    }

    /// The declarations of the variables that the exported events fill.
    fn event_parameters(&self) -> impl Iterator<Item = Completion> {
        let used =
            events(self.api).into_iter().filter(|(name, _)| self.index.events.contains(*name));
        used.flat_map(|(event, variables)| {
            variables.into_iter().map(move |(name, ty)| Completion {
                pieces: vec![format!("{name}: %{ty}, null")],
                ..Completion::word(name, Kind::Variable, format!("# filled by {event}"))
            })
        })
    }
}

/// As C# has them, the shortest first.
fn type_names() -> Vec<Completion> {
    let mut names: Vec<_> = short_type_names().collect();
    names.sort_unstable_by_key(|name| (name.len(), *name));
    names.into_iter().map(|name| Completion::word(name, Kind::Type, "")).collect()
}

/// A macro's call, with a blank for each parameter in the header that its detail shows.
fn with_arguments(call: Completion) -> Completion {
    let header = call.detail.split_once(".macro_start").map_or("", |(_, rest)| rest);
    let parameters = header.split(')').next().unwrap_or_default().split('$').skip(1);
    with_blanks(call.clone(), parameters.map(|name| name.trim_end_matches(|c| !continues_name(c))))
}

fn with_blanks<'a>(call: Completion, names: impl Iterator<Item = &'a str>) -> Completion {
    let mut pieces = vec![format!("{}(", call.label)];
    for name in names {
        pieces.extend([name, ", "].map(str::to_owned));
    }
    match &mut pieces[..] {
        [only] => only.push(')'),
        [.., last] => *last = ")".to_owned(),
        [] => {}
    }
    Completion { pieces, ..call }
}
