//! The syntax tree. Leaves keep their spelling, so printing a tree changes no value.

use std::borrow::Cow;

use super::spelling;
use crate::base::diagnostic::Span;
use crate::base::scalar::ScalarKind;
use crate::program::Opcode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    Asset,
    Data,
    Code,
    Macro,
}

impl Block {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Asset => "asset",
            Self::Data => "data",
            Self::Code => "code",
            Self::Macro => "macro",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Start(Block),
    End(Block),
}

/// The words that open, divide and close a branch or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    If,
    Else,
    IfEnd,
    While,
    WhileEnd,
}

impl Flow {
    pub const ALL: [Self; 5] = [Self::If, Self::Else, Self::IfEnd, Self::While, Self::WhileEnd];

    pub const fn spelling(self) -> &'static str {
        match self {
            Self::If => ".if",
            Self::Else => ".else",
            Self::IfEnd => ".if_end",
            Self::While => ".while",
            Self::WhileEnd => ".while_end",
        }
    }

    /// Whether a body follows it.
    pub fn opens(self) -> bool {
        matches!(self, Self::If | Self::Else | Self::While)
    }

    /// Whether a body ends before it.
    pub fn closes(self) -> bool {
        matches!(self, Self::Else | Self::IfEnd | Self::WhileEnd)
    }
}

macro_rules! directives {
    ($($variant:ident $spelling:literal in [$($block:ident),*], $example:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Directive { $($variant,)* }

        impl Directive {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $spelling,)* }
            }

            /// The blocks in which it may stand. `.include` needs none.
            pub const fn blocks(self) -> &'static [Block] {
                match self { $(Self::$variant => &[$(Block::$block),*],)* }
            }

            /// Arguments that show how it is used.
            pub const fn example(self) -> &'static str {
                match self { $(Self::$variant => $example,)* }
            }
        }
    };
}

directives! {
    Include ".include" in [], "\"lib/doors.uasm\"";
    Export ".export" in [Data, Code], "name";
    Sync ".sync" in [Data], "variable, none";
    UpdateOrder ".update_order" in [Code], "-5";
    Type ".type" in [Asset, Data], "%MyEnum, \"My.Enum, Assembly\", enum";
    Network ".network" in [Asset, Code], "Event, 5, (parameter)";
    Name ".name" in [Asset], "\"MyProgram\"";
    Generation ".generation" in [Asset], "4";
    Encoding ".encoding" in [Asset], "base64";
    Signature ".signature" in [Asset], "\"0a1b\"";
    GzipOs ".gzip_os" in [Asset], "0x03";
    LineEndings ".line_endings" in [Asset], "crlf";
    Script ".script" in [Asset], "11500000, \"<32 hex digits>\", 3";
    Object ".object" in [Asset], "2100000, \"<32 hex digits>\", 2";
    HeapCapacity ".heap_capacity" in [Asset], "exact";
    Layout ".layout" in [Asset], "no_update_order";
    RowOrder ".row_order" in [Data, Code], "(first, second)";
    RawSymbol ".raw_symbol" in [Data, Code], "name, %SystemInt32, 0";
    RawExport ".raw_export" in [Data, Code], "name";
    RawSync ".raw_sync" in [Data], "variable, (property: linear)";
    RawWord ".raw_word" in [Code], "0x00000003";
    RawByte ".raw_byte" in [Code], "0x00";
}

/// The arguments of `.layout`: the ways in which a blob may differ from what Unity writes today.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutOption {
    NoUpdateOrder,
    RowsByAddress,
    NarrowStrings,
}

impl LayoutOption {
    pub const ALL: [Self; 3] = [Self::NoUpdateOrder, Self::RowsByAddress, Self::NarrowStrings];

    pub const fn keyword(self) -> &'static str {
        match self {
            Self::NoUpdateOrder => "no_update_order",
            Self::RowsByAddress => "rows_by_address",
            Self::NarrowStrings => "narrow_strings",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind<'a> {
    Marker(Marker),
    Directive(Directive, Vec<Literal<'a>>),
    Variable(Box<Variable<'a>>),
    Label(Name<'a>),
    Instruction(Opcode, Option<Literal<'a>>),
    MacroStart(Box<MacroCall<'a>>),
    MacroCall(Box<MacroCall<'a>>),
    Short(Box<Short<'a>>),
    /// `.if` and `.while` come with their test.
    Flow(Flow, Option<Box<Expression<'a>>>),
    /// A declaration whose value has a syntax error.
    BrokenVariable(Name<'a>),
    UnknownInstruction(Name<'a>),
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub ty: Name<'a>,
    pub value: Literal<'a>,
}

#[derive(Clone, Debug)]
pub struct MacroCall<'a> {
    pub name: Name<'a>,
    pub arguments: Vec<Literal<'a>>,
}

/// A copy or an extern's call with its pushes, on one line: `target = value`, or a bare call.
#[derive(Clone, Debug)]
pub struct Short<'a> {
    pub target: Option<Literal<'a>>,
    pub value: Expression<'a>,
}

/// What one instruction can work out.
#[derive(Clone, Debug)]
pub enum Expression<'a> {
    Term(Literal<'a>),
    /// An operator, with one operand or two.
    Operation(Name<'a>, Vec<Literal<'a>>),
    /// A member or a signature, and its arguments.
    Call(Literal<'a>, Vec<Literal<'a>>),
    /// After `new`.
    New(MacroCall<'a>),
}

impl<'a> Expression<'a> {
    /// A value has `-name` as one word, for the sake of `-Infinity`. Here it is an operation.
    pub fn of(term: Literal<'a>) -> Self {
        let Some(name) = term.negated_name() else { return Self::Term(term) };
        let Span { start, end } = term.span;
        let operand = Literal {
            span: Span { start: end - name.len() as u32, end },
            kind: LiteralKind::Name(name.to_owned().into()),
        };
        let minus = Name { spelling: "-".into(), span: Span { start, end: start + 1 } };
        Self::Operation(minus, vec![operand])
    }

    /// Its operands, after the member or the signature that it calls.
    pub fn terms(&self) -> impl Iterator<Item = &Literal<'a>> {
        let (first, rest) = match self {
            Self::Term(term) => (Some(term), &[][..]),
            Self::Call(callee, arguments) => (Some(callee), &arguments[..]),
            Self::Operation(_, arguments) | Self::New(MacroCall { arguments, .. }) => {
                (None, &arguments[..])
            }
        };
        first.into_iter().chain(rest)
    }
}

/// `owner.name`, where the owner is a variable or a type.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub owner: Literal<'a>,
    pub name: Name<'a>,
}

#[derive(Clone, Debug)]
pub struct Name<'a> {
    /// With its `@` and backticks, if it has them.
    pub spelling: Cow<'a, str>,
    pub span: Span,
}

impl<'a> Name<'a> {
    /// For a tree that wasn't parsed from text.
    pub fn spelt(spelling: impl Into<Cow<'a, str>>) -> Self {
        Self { spelling: spelling.into(), span: Span::default() }
    }

    /// The name that reads back as `text`.
    pub fn of(text: &'a str) -> Self {
        Self::spelt(spelling::spell_name(text))
    }
}

#[derive(Clone, Debug)]
pub struct Literal<'a> {
    pub kind: LiteralKind<'a>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LiteralKind<'a> {
    Null,
    This,
    Bool(bool),
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    Char(Cow<'a, str>),
    Name(Cow<'a, str>),
    /// `$name`, in a macro.
    Parameter(Cow<'a, str>),
    /// `=value`, as an operand.
    Constant(Box<Literal<'a>>),
    /// `%Type`, as an argument.
    Type(Cow<'a, str>),
    /// `*name`
    Alias(Cow<'a, str>),
    /// `&name value`
    Anchored(Box<(Name<'a>, Literal<'a>)>),
    /// `%Type value`
    Typed(Box<(Name<'a>, Literal<'a>)>),
    /// `variable->property`
    Property(Box<(Name<'a>, Name<'a>)>),
    Member(Box<Member<'a>>),
    /// `value; count`
    Repeat(Box<(Literal<'a>, Literal<'a>)>),
    Tuple(Box<[Item<'a>]>),
    List(Box<[Item<'a>]>),
    Call(Box<Call<'a>>),
    /// A list of primitives, left as bytes so that a large array needs no node for each element.
    /// As the only item of a call's body, it is that body. The parser never makes one.
    Packed(ScalarKind, &'a [u8]),
}

impl<'a> From<LiteralKind<'a>> for Literal<'a> {
    fn from(kind: LiteralKind<'a>) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl<'a> Literal<'a> {
    pub fn number(number: impl ToString) -> Self {
        LiteralKind::Number(number.to_string().into()).into()
    }

    pub fn word(word: u32) -> Self {
        Self::number(format_args!("0x{word:08X}"))
    }

    /// The name that reads back as `text`.
    pub fn name(text: &'a str) -> Self {
        LiteralKind::Name(spelling::spell_name(text)).into()
    }

    pub fn string(units: &[u16]) -> Self {
        LiteralKind::String(spelling::spell_string(units).into()).into()
    }

    pub fn text(text: &str) -> Self {
        Self::string(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn tuple(items: impl IntoIterator<Item = impl Into<Item<'a>>>) -> Self {
        LiteralKind::Tuple(items.into_iter().map(Into::into).collect()).into()
    }

    /// `path` is one name or more, each after a dot, and ends at `end`. All but the last join the
    /// owner, as in `UnityEngine.Random.value`.
    pub fn member(mut owner: Self, path: &'a str, end: usize) -> Self {
        let (middle, name) = path.rsplit_once('.').unwrap_or_default();
        let name = Name { spelling: name.into(), span: Span::new(end - name.len(), end) };
        if !middle.is_empty() {
            let first = match &owner.kind {
                LiteralKind::Name(first) => first.to_string(),
                LiteralKind::Parameter(first) => format!("${first}"),
                _ => "this".to_owned(),
            };
            owner.kind = LiteralKind::Name((first + middle).into());
            owner.span.end = name.span.start - 1;
        }
        let span = Span { start: owner.span.start, ..name.span };
        Self { kind: LiteralKind::Member(Box::new(Member { owner, name })), span }
    }

    /// The name in `-name`.
    pub fn negated_name(&self) -> Option<&str> {
        let LiteralKind::Number(spelling) = &self.kind else { return None };
        spelling.strip_prefix('-').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// `function(argument)`
    pub fn call(function: &'a str, argument: Literal<'a>) -> Self {
        let call = Call {
            function: Name::spelt(function),
            arguments: Some([argument.into()].into()),
            body: None,
        };
        LiteralKind::Call(Box::new(call)).into()
    }
}

/// One element between brackets.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub name: Option<Box<Name<'a>>>,
    pub value: Literal<'a>,
}

impl<'a> Item<'a> {
    pub fn named(name: &'a str, value: Literal<'a>) -> Self {
        Self { name: Some(Box::new(Name::of(name))), value }
    }
}

impl<'a> From<Literal<'a>> for Item<'a> {
    fn from(value: Literal<'a>) -> Self {
        Self { name: None, value }
    }
}

/// `function(arguments) { body }`, with at least one of the two.
#[derive(Clone, Debug)]
pub struct Call<'a> {
    pub function: Name<'a>,
    pub arguments: Option<Box<[Item<'a>]>>,
    pub body: Option<Box<[Item<'a>]>>,
}

impl<'a> Call<'a> {
    /// The argument of `function(argument)`.
    pub fn sole_argument(&self) -> Option<&Literal<'a>> {
        match (self.arguments.as_deref()?, &self.body) {
            ([Item { name: None, value }], None) => Some(value),
            _ => None,
        }
    }
}
