//! Every name in a text, with what it stands for. It rests on the tree alone, so errors leave it whole.

use foldhash::{HashMap, HashSet};

use super::document::Kind;
use crate::assemble::{includes_library, library};
use crate::base::diagnostic::Span;
use crate::catalog::{Shape, Type};
use crate::lint::OwnName;
use crate::program::{Opcode, OperandKind};
use crate::syntax::ast::{
    Block, Directive, Expression, Literal, LiteralKind, MacroCall, Marker, Name, Statement,
    StatementKind,
};
use crate::syntax::spelling::{read_name, read_string, spell_local_name, spell_name};

/// What all the occurrences of one thing share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub kind: Kind,
    /// In its one plain spelling.
    pub name: String,
    /// Where the macro starts that it is local to.
    pub scope: Option<u32>,
}

impl Key {
    pub fn new(kind: Kind, spelling: &str) -> Self {
        let name = match read_name(spelling) {
            (name, true) => spell_local_name(&name),
            (name, false) => spell_name(&name).into_owned(),
        };
        Self { kind, name, scope: None }
    }
}

#[derive(Debug)]
pub struct Occurrence {
    pub span: Span,
    pub key: Key,
    /// The whole definition, if this is it.
    pub defines: Option<Span>,
    /// A string that the behaviour sends to itself.
    pub is_quoted: bool,
}

#[derive(Debug, Default)]
pub struct Index {
    /// In the order of their spans.
    pub occurrences: Vec<Occurrence>,
    /// Each block marker, with the block that follows it.
    pub markers: Vec<(Span, Option<Block>)>,
    pub includes: Vec<Span>,
    pub events: HashSet<String>,
    pub has_library: bool,
}

impl Index {
    pub fn of(
        statements: &[Statement],
        own_names: &[OwnName],
        callees: Vec<(String, Span)>,
    ) -> Self {
        let has_library = statements.iter().any(includes_library);
        let mut builder = Builder { own_names, ..Builder::default() };
        builder.index.has_library = has_library;
        builder.learn(if has_library { library() } else { &[] }, false);
        builder.learn(statements, true);
        statements.iter().for_each(|statement| builder.statement(statement));
        let mut index = builder.index;
        index.occurrences.extend(callees.into_iter().map(|(name, span)| {
            let key = Key { kind: Kind::Extern, name, scope: None };
            Occurrence { span, key, defines: None, is_quoted: false }
        }));
        // A file that is included twice is met twice.
        index.occurrences.sort_by_key(|occurrence| occurrence.span);
        index.occurrences.dedup_by_key(|occurrence| occurrence.span);
        index
    }

    /// The name that the cursor is in, or just after.
    pub fn at(&self, offset: usize) -> Option<&Occurrence> {
        let after = self.occurrences.partition_point(|it| it.span.start as usize <= offset);
        self.occurrences[..after].last().filter(|it| offset <= it.span.end as usize)
    }

    pub fn all<'s>(&'s self, key: &Key) -> impl Iterator<Item = &'s Occurrence> {
        self.occurrences.iter().filter(move |occurrence| occurrence.key == *key)
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.iter().filter(|occurrence| occurrence.defines.is_some())
    }

    pub fn definition(&self, key: &Key) -> Option<&Occurrence> {
        self.definitions().find(|occurrence| occurrence.key == *key)
    }
}

#[derive(Default)]
struct Builder<'a> {
    index: Index,
    own_names: &'a [OwnName],
    labels: HashSet<Key>,
    variables: HashSet<Key>,
    /// For each macro, whether each parameter is jumped to or pushed, if its body shows that.
    parameters: HashMap<&'a str, Vec<(&'a str, Option<Kind>)>>,
    block: Option<Block>,
    /// The open macro, by the position of its name among the occurrences and by its start.
    scope: Option<(usize, u32)>,
}

fn parameter<'a>(literal: &'a Literal) -> &'a str {
    if let LiteralKind::Parameter(name) = &literal.kind { name } else { "" }
}

/// The operands of a one-line statement or a test. That of a member is its owner.
fn terms<'s, 'a>(statement: &'s StatementKind<'a>) -> impl Iterator<Item = &'s Literal<'a>> {
    let (target, value) = match statement {
        StatementKind::Short(short) => (short.target.as_ref(), Some(&short.value)),
        StatementKind::Flow(_, test) => (None, test.as_deref()),
        _ => (None, None),
    };
    target
        .into_iter()
        .chain(value.into_iter().flat_map(Expression::terms))
        .map(|term| if let LiteralKind::Member(member) = &term.kind { &member.owner } else { term })
}

fn kind_of_operand(opcode: Opcode) -> Kind {
    if opcode.operand() == Some(OperandKind::Address) { Kind::Label } else { Kind::Variable }
}

impl<'a> Builder<'a> {
    /// What must be known of the whole text before a name in it can be told.
    fn learn(&mut self, statements: &'a [Statement<'a>], with_labels: bool) {
        let mut open: Option<(&str, u32)> = None;
        for statement in statements {
            match &statement.kind {
                StatementKind::MacroStart(header) => {
                    let unused = header.arguments.iter().map(|it| (parameter(it), None));
                    self.parameters.insert(&header.name.spelling, unused.collect());
                    open = Some((&header.name.spelling, statement.span.start));
                }
                StatementKind::Marker(_) => open = None,
                StatementKind::Label(name) if with_labels => {
                    let scope = open.map(|(_, start)| start);
                    self.labels.insert(Key { scope, ..Key::new(Kind::Label, &name.spelling) });
                }
                StatementKind::Variable(variable) => {
                    self.variables.insert(Key::new(Kind::Variable, &variable.name.spelling));
                }
                StatementKind::Instruction(opcode, Some(operand)) => {
                    self.learn_use(open, operand, kind_of_operand(*opcode));
                }
                kind => {
                    for term in terms(kind) {
                        self.learn_use(open, term, Kind::Variable);
                    }
                }
            }
        }
    }

    fn learn_use(&mut self, open: Option<(&str, u32)>, operand: &Literal, kind: Kind) {
        let known = open.and_then(|(name, _)| self.parameters.get_mut(name));
        let used = known.into_iter().flatten().filter(|it| it.0 == parameter(operand));
        used.for_each(|it| it.1 = Some(kind));
    }

    fn key(&self, kind: Kind, spelling: &str) -> Key {
        let mut key = Key { scope: self.scope.map(|(_, start)| start), ..Key::new(kind, spelling) };
        let is_local = kind == Kind::MacroParameter || self.labels.contains(&key);
        key.scope = key.scope.filter(|_| is_local);
        key
    }

    fn is_label(&self, spelling: &str) -> bool {
        self.labels.contains(&self.key(Kind::Label, spelling))
    }

    fn add(&mut self, kind: Kind, spelling: &str, span: Span, defines: Option<Span>) {
        let key = self.key(kind, spelling);
        self.index.occurrences.push(Occurrence { span, key, defines, is_quoted: false });
    }

    fn name(&mut self, kind: Kind, name: &Name) {
        self.add(kind, &name.spelling, name.span, None);
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        let define = |this: &mut Self, kind, name: &Name| {
            this.add(kind, &name.spelling, name.span, Some(*span));
        };
        match kind {
            StatementKind::Marker(marker) => {
                if let Some((name, start)) = self.scope.take() {
                    let whole = Span { start, end: span.end };
                    let is_closed = *marker == Marker::End(Block::Macro) && start < span.end;
                    let defines = &mut self.index.occurrences[name].defines;
                    *defines = is_closed.then_some(whole).or(*defines);
                }
                self.block = if let Marker::Start(block) = marker { Some(*block) } else { None };
                self.index.markers.push((*span, self.block));
            }
            StatementKind::MacroStart(header) => {
                self.scope = Some((self.index.occurrences.len(), span.start));
                self.block = Some(Block::Macro);
                self.index.markers.push((*span, self.block));
                define(self, Kind::Macro, &header.name);
                header.arguments.iter().for_each(|it| self.parameter(it, Some(it.span)));
            }
            StatementKind::Variable(variable) => {
                define(self, Kind::Variable, &variable.name);
                self.typed(&variable.ty, &variable.value);
            }
            StatementKind::BrokenVariable(name) => define(self, Kind::Variable, name),
            StatementKind::Label(name) => define(self, Kind::Label, name),
            StatementKind::Instruction(opcode, Some(operand)) => {
                self.operand(operand, Some(kind_of_operand(*opcode)));
            }
            StatementKind::MacroCall(call) => self.call(call),
            StatementKind::Short(_) | StatementKind::Flow(..) => {
                terms(kind).for_each(|term| self.term(term));
            }
            StatementKind::Directive(directive, arguments) => {
                self.directive(*directive, arguments, *span);
            }
            StatementKind::Instruction(_, None) | StatementKind::UnknownInstruction(_) => {}
        }
    }

    /// A declared variable wins over all else that a name may be.
    fn term(&mut self, term: &Literal) {
        let is_variable = |literal: &Literal| matches!(&literal.kind, LiteralKind::Name(name) if self.variables.contains(&Key::new(Kind::Variable, name)));
        match &term.kind {
            LiteralKind::Typed(typed) if is_variable(&typed.1) => {
                self.name(Kind::Type, &typed.0);
                self.operand(&typed.1, Some(Kind::Variable));
            }
            LiteralKind::Name(_) => self.operand(term, is_variable(term).then_some(Kind::Variable)),
            LiteralKind::Parameter(_) => self.parameter(term, None),
            _ => self.value(term),
        }
    }

    fn call(&mut self, call: &MacroCall) {
        self.name(Kind::Macro, &call.name);
        for (position, argument) in call.arguments.iter().enumerate() {
            let parameters = self.parameters.get(&*call.name.spelling);
            self.operand(argument, parameters.and_then(|all| all.get(position)?.1));
        }
    }

    fn directive(&mut self, directive: Directive, arguments: &[Literal], span: Span) {
        let of_block = if self.block == Some(Block::Data) { Kind::Variable } else { Kind::Label };
        match (directive, arguments) {
            (Directive::Include, _) => self.index.includes.push(span),
            (Directive::Export | Directive::RowOrder, [name])
            | (Directive::RawSymbol, [_, _, name]) => {
                if let (Directive::Export, Kind::Label, LiteralKind::Name(event)) =
                    (directive, of_block, &name.kind)
                {
                    self.index.events.insert(Key::new(Kind::Label, event).name);
                }
                self.operand(name, Some(of_block));
            }
            (Directive::Sync | Directive::RawSync, [name, ..]) => {
                self.operand(name, Some(Kind::Variable));
            }
            (Directive::Network, [name, rest @ ..]) => {
                self.operand(name, Some(Kind::Label));
                rest.iter().for_each(|it| self.operand(it, Some(Kind::Variable)));
            }
            (Directive::Type, [Literal { kind: LiteralKind::Type(name), span: at }, ..]) => {
                self.add(Kind::Type, name, last_bytes(*at, name), Some(span));
            }
            _ => {}
        }
    }

    fn parameter(&mut self, literal: &Literal, defines: Option<Span>) {
        if let LiteralKind::Parameter(name) = &literal.kind {
            self.add(Kind::MacroParameter, name, last_bytes(literal.span, name), defines);
        }
    }

    /// Where `kind` isn't known, a name is a label if there is one.
    fn operand(&mut self, literal: &Literal, kind: Option<Kind>) {
        match &literal.kind {
            LiteralKind::Name(name) => {
                let guess = if self.is_label(name) { Kind::Label } else { Kind::Variable };
                self.add(kind.unwrap_or(guess), name, literal.span, None);
            }
            LiteralKind::Parameter(_) => self.parameter(literal, None),
            LiteralKind::Property(names) => self.name(Kind::Variable, &names.0),
            LiteralKind::Tuple(items) => {
                for item in items {
                    item.name.iter().for_each(|name| self.name(Kind::Variable, name));
                    self.operand(&item.value, kind);
                }
            }
            _ => self.value(literal),
        }
    }

    fn typed(&mut self, ty: &Name, value: &Literal) {
        self.name(Kind::Type, ty);
        let is_enum = || {
            let element = Type::builtin(ty.spelling.trim_end_matches("Array"));
            element.is_some_and(|ty| matches!(ty.shape, Shape::Enum))
        };
        let may_name_member = matches!(value.kind, LiteralKind::Name(_) | LiteralKind::List(_));
        if !(may_name_member && is_enum()) {
            self.value(value);
        }
    }

    fn value(&mut self, Literal { kind, span }: &Literal) {
        match kind {
            LiteralKind::Name(name) if self.is_label(name) => {
                self.add(Kind::Label, name, *span, None);
            }
            LiteralKind::String(spelling) => self.string(spelling, *span),
            LiteralKind::Type(name) => self.add(Kind::Type, name, last_bytes(*span, name), None),
            LiteralKind::Typed(typed) => self.typed(&typed.0, &typed.1),
            LiteralKind::Constant(value) => self.value(value),
            LiteralKind::Anchored(anchored) => self.value(&anchored.1),
            LiteralKind::Repeat(repeat) => self.value(&repeat.0),
            LiteralKind::Tuple(items) | LiteralKind::List(items) => {
                items.iter().for_each(|item| self.value(&item.value));
            }
            LiteralKind::Call(call) => {
                let items = call.arguments.iter().chain(&call.body).flatten();
                items.for_each(|item| self.value(&item.value));
            }
            _ => {}
        }
    }

    fn string(&mut self, spelling: &str, span: Span) {
        let key = if spelling.contains(".__") {
            Key { kind: Kind::Extern, name: spelling.trim_matches('"').to_owned(), scope: None }
        } else {
            let text = String::from_utf16_lossy(&read_string(spelling));
            let Some(own) = self.own_names.iter().find(|own| own.text == text) else { return };
            let kind = if own.is_variable { Kind::Variable } else { Kind::Label };
            Key::new(kind, &spell_name(&text))
        };
        self.index.occurrences.push(Occurrence { span, key, defines: None, is_quoted: true });
    }
}

/// The name at the end of `span`, without its `$` or `%`.
fn last_bytes(span: Span, name: &str) -> Span {
    Span { start: span.end - name.len() as u32, ..span }
}
