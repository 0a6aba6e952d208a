//! The operands of a one-line statement: what each is, and which types it fits.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::HashSet;

use crate::assemble::blocks::Structure;
use crate::assemble::macros::{Frame, Operand};
use crate::assemble::names::{Kind, Names, Scope};
use crate::assemble::types::TypeScope;
use crate::assemble::values::natural_type;
use crate::base::diagnostic::{Code, Diagnostic, Span, Suggester};
use crate::base::printable::shortened;
use crate::base::scalar::ScalarKind;
use crate::catalog::{
    Api, BEHAVIOUR, Shape, Type, as_class, fits, may_be_both, sdk_accepts, short_type_names,
    types_named,
};
use crate::syntax::ast::{Literal, LiteralKind, Member, Name, StatementKind};
use crate::syntax::literal_text;
use crate::syntax::number::Number;

pub const OBJECT: &str = "SystemObject";

/// How much of an operand a message shows.
const LONGEST_QUOTED: usize = 60;

/// An error of `None` follows from one that has been reported.
pub type Checked<T> = Result<T, Option<Diagnostic>>;

pub fn error<T>(code: Code, span: Span, message: String, help: impl Into<String>) -> Checked<T> {
    Err(Some(Diagnostic::error(code, span, message).help(help)))
}

pub fn nested<T>(span: Span) -> Checked<T> {
    let help = "a statement is one instruction: put this in a variable on the line before";
    error(Code::Syntax, span, "expressions don't nest".to_owned(), help)
}

#[derive(Clone)]
pub struct Argument<'a> {
    pub operand: Operand<'a>,
    /// Where the statement has it. In a macro, that isn't where it was written.
    pub at: Span,
    pub nature: Nature,
}

#[derive(Clone)]
pub enum Nature {
    /// With its declared type, or the one that `%Type name` claims.
    Variable(Rc<str>),
    /// A literal that names its type.
    Typed(Type),
    /// A literal that takes the type that is wanted. Where any will do, it has this one.
    Untyped(Option<&'static str>),
    /// The Boolean that `.if` and `.while` test.
    Test,
}

impl Argument<'_> {
    pub fn ty(&self) -> Option<&str> {
        match &self.nature {
            Nature::Variable(udon) | Nature::Typed(Type { udon, .. }) => Some(udon),
            Nature::Untyped(natural) => *natural,
            Nature::Test => Some("SystemBoolean"),
        }
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.nature, Nature::Variable(_) | Nature::Test)
    }

    /// A name that is no variable, and so can only be an enum's member.
    pub fn bare_name(&self) -> Option<&str> {
        match (&self.nature, &self.operand.literal.kind) {
            (Nature::Untyped(None), LiteralKind::Name(name)) => Some(name),
            _ => None,
        }
    }

    pub fn text(&self) -> String {
        shortened(&literal_text(self.operand.literal), LONGEST_QUOTED)
    }
}

/// What stands before a dot.
pub enum Owner<'a> {
    Instance(Argument<'a>),
    /// By its Udon name.
    Type(String),
}

impl<'a> Owner<'a> {
    pub fn udon(&self) -> &str {
        match self {
            Self::Instance(instance) => instance.ty().unwrap_or(OBJECT),
            Self::Type(udon) => udon,
        }
    }

    pub fn instance(&self) -> Option<&Argument<'a>> {
        if let Self::Instance(instance) = self { Some(instance) } else { None }
    }
}

/// The names of the whole text, since a statement may come before a declaration.
struct Declared<'a> {
    /// Each variable's type, unless its declaration is broken.
    variables: Names<'a, Option<&'a Name<'a>>>,
    labels: HashSet<&'a str>,
}

impl<'a> Declared<'a> {
    fn in_text(structure: &Structure<'a>) -> Self {
        let (mut variables, mut labels) = (Names::new(Kind::Variable), HashSet::default());
        let runs = structure.runs.iter().map(|(_, run)| *run);
        for statement in runs.chain(structure.macros.iter().map(|it| it.body)).flatten() {
            // The layout reports a name that is declared twice.
            let _ = match &statement.kind {
                StatementKind::Variable(it) => {
                    variables.define(&it.name, Scope::default(), Some(&it.ty))
                }
                StatementKind::BrokenVariable(it) => variables.define(it, Scope::default(), None),
                StatementKind::Label(name) => {
                    labels.insert(&*name.spelling);
                    continue;
                }
                _ => continue,
            };
        }
        Self { variables, labels }
    }
}

pub struct Typing<'a, 'r> {
    pub api: Option<&'r Api>,
    pub suggester: Suggester,
    types: &'r mut TypeScope<'a>,
    structure: &'r Structure<'a>,
    /// Most texts have no one-line statement, and don't pay for this.
    declared: OnceCell<Declared<'a>>,
}

impl<'a, 'r> Typing<'a, 'r> {
    pub fn new(
        structure: &'r Structure<'a>,
        types: &'r mut TypeScope<'a>,
        api: Option<&'r Api>,
    ) -> Self {
        Self { api, suggester: Suggester::default(), types, structure, declared: OnceCell::new() }
    }

    fn declared(&self) -> &Declared<'a> {
        self.declared.get_or_init(|| Declared::in_text(self.structure))
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.declared().variables.get(name, Scope::default()).is_some()
    }

    fn variable_type(&mut self, literal: &Literal) -> Checked<Option<Rc<str>>> {
        let LiteralKind::Name(name) = &literal.kind else { return Ok(None) };
        let Some(ty) = self.declared().variables.get(name, Scope::default()) else {
            return Ok(None);
        };
        let ty = ty.ok_or(None)?;
        Ok(Some(self.types.resolve(&ty.spelling, ty.span)?.udon))
    }

    pub fn argument(
        &mut self,
        written: &'a Literal<'a>,
        frame: &Frame<'a>,
    ) -> Checked<Argument<'a>> {
        let mut operand = frame.substitute(written)?;
        let nature = match &operand.literal.kind {
            LiteralKind::Constant(value) => {
                operand.literal = value;
                self.literal(value)?
            }
            LiteralKind::Member(member) => {
                Nature::Typed(self.enum_of(member)?.map_or_else(|| nested(operand.span), Ok)?)
            }
            LiteralKind::Typed(typed) if let Some(actual) = self.variable_type(&typed.1)? => {
                let claimed = self.types.resolve(&typed.0.spelling, typed.0.span)?.udon;
                if !may_be_both(&actual, &claimed) {
                    let message = format!("a `{actual}` is never a `{claimed}`");
                    let help = "a type before a variable converts nothing; `Convert` does";
                    return error(Code::TypeMismatch, operand.span, message, help);
                }
                operand.literal = &typed.1;
                Nature::Variable(claimed)
            }
            _ => match self.variable_type(operand.literal)? {
                Some(ty) => Nature::Variable(ty),
                None => self.literal(operand.literal)?,
            },
        };
        Ok(Argument { operand, at: written.span, nature })
    }

    fn literal(&mut self, literal: &'a Literal<'a>) -> Checked<Nature> {
        if literal.negated_name().is_some_and(|it| it != "Infinity" || self.is_declared(it)) {
            return nested(literal.span);
        }
        Ok(Nature::Untyped(match &literal.kind {
            LiteralKind::Typed(typed) => {
                return Ok(Nature::Typed(self.types.resolve(&typed.0.spelling, typed.0.span)?));
            }
            LiteralKind::This => Some(BEHAVIOUR),
            LiteralKind::Name(name) if name == "NaN" || name == "Infinity" => Some("SystemSingle"),
            LiteralKind::Name(name) if self.declared().labels.contains(&**name) => {
                Some("SystemUInt32")
            }
            LiteralKind::Call(call) if call.function.spelling == "typeof" => Some("SystemType"),
            LiteralKind::Number(spelling) if Number::read(spelling).is_integer() => {
                let holds = |udon: &&str| scalar(udon).is_some_and(|it| holds(it, spelling));
                let natural = natural_type(&literal.kind);
                natural.into_iter().chain(["SystemInt64", "SystemUInt64"]).find(holds).or(natural)
            }
            kind => natural_type(kind),
        }))
    }

    /// The enum, if this is like `KeyCode.Space`.
    pub fn enum_of(&self, member: &Member) -> Checked<Option<Type>> {
        let LiteralKind::Name(name) = &member.owner.kind else { return Ok(None) };
        if self.is_declared(name) {
            return Ok(None);
        }
        let ty = Type::builtin(&self.type_named(name, member.owner.span)?);
        Ok(ty.filter(|ty| matches!(ty.shape, Shape::Enum)))
    }

    pub fn owner(&mut self, written: &'a Literal<'a>, frame: &Frame<'a>) -> Checked<Owner<'a>> {
        let Operand { literal, span, .. } = frame.substitute(written)?;
        match &literal.kind {
            LiteralKind::Name(name) if !self.is_declared(name) => {
                self.type_named(name, span).map(Owner::Type)
            }
            _ => self.argument(written, frame).map(Owner::Instance),
        }
    }

    /// The Udon name of the type that C# calls so.
    pub fn type_named(&self, name: &str, span: Span) -> Checked<String> {
        let first = name.split('.').next().unwrap_or(name);
        if first != name && (first == "this" || first.starts_with('$') || self.is_declared(first)) {
            return nested(span);
        }
        let mut found = types_named(name, self.api);
        if found.len() > 1 {
            let message = format!("several types are called `{name}`");
            let help = format!("did you mean `{}`?", found.join("` or `"));
            return error(Code::UnknownType, span, message, help);
        }
        found.pop().ok_or_else(|| {
            let error = self.undefined(name, span);
            let help = error.help.or_else(|| self.suggester.did_you_mean(name, short_type_names()));
            let message = format!("`{name}` is neither a variable nor a type");
            Some(Diagnostic { message, help, ..error })
        })
    }

    pub fn undefined(&self, name: &str, span: Span) -> Diagnostic {
        let help = match name.find(['<', '>', '[']).map(|at| name.split_at(at)) {
            Some((array, rest)) if rest.starts_with('[') => Some(format!(
                "brackets are part of a name: an element is `{array}.Get(i)` or `{array}.Set(i, value)`"
            )),
            Some(_) => Some("`<` and `>` can be part of a name, so put a space before them".into()),
            None if name == "new" => {
                Some("a constructor is called like `new Vector2(0, 1)` or `new int[](8)`".into())
            }
            None => None,
        };
        self.declared().variables.undefined(name, span).maybe_help(help)
    }

    /// Whether C# would take the argument for a parameter of this type, with no conversion.
    pub fn fits(&self, argument: &Argument, wanted: &str) -> bool {
        match wanted {
            "T" => return argument.ty().is_some(),
            "TArray" => return argument.ty().is_some_and(|ty| ty.ends_with("Array")),
            "ListT" => return argument.ty().is_some_and(|ty| ty.contains("GenericList")),
            _ => {}
        }
        let is_natural = argument.ty().is_some_and(|ty| fits(ty, wanted));
        if !matches!(argument.nature, Nature::Untyped(_)) {
            return is_natural;
        }
        let shape = self.types.with_udon_name(wanted).map_or(Shape::Class(None), |ty| ty.shape);
        match (&argument.operand.literal.kind, shape) {
            (LiteralKind::Number(spelling), Shape::Scalar(kind)) => holds(kind, spelling),
            _ if is_natural => true,
            (LiteralKind::Null, shape) => !shape.is_value_type(),
            (LiteralKind::This, _) => {
                matches!(wanted, "UnityEngineGameObject" | "UnityEngineTransform")
            }
            (LiteralKind::Number(spelling), Shape::Enum) => Number::read(spelling).is_integer(),
            // Without the list, reading the value says that it is needed.
            (LiteralKind::Name(name), Shape::Enum) => self.api.is_none_or(|api| {
                api.enum_members(wanted).is_some_and(|members| members.contains_key(&**name))
            }),
            (LiteralKind::Name(_), Shape::Scalar(ScalarKind::F64)) => {
                argument.ty() == Some("SystemSingle")
            }
            (LiteralKind::Tuple(items), Shape::Struct(Some(it)) | Shape::Class(Some(it))) => {
                items.len() == it.fields.len() || items.iter().all(|item| item.name.is_some())
            }
            (LiteralKind::String(_), Shape::Scalar(ScalarKind::Guid))
            | (LiteralKind::List(_), Shape::Array(_)) => true,
            (LiteralKind::Call(_) | LiteralKind::Alias(_), _) => argument.ty().is_none(),
            _ => false,
        }
    }

    /// The type of the slot that a literal gets where `wanted` is. `None` for a variable.
    pub fn constant_type(&self, argument: &Argument, wanted: &str) -> Option<Type> {
        match &argument.nature {
            Nature::Variable(_) | Nature::Test => None,
            Nature::Typed(ty) => Some(ty.clone()),
            Nature::Untyped(natural) => {
                let is_null = matches!(argument.operand.literal.kind, LiteralKind::Null);
                let named = self.types.with_udon_name(&as_class(wanted));
                let named = named.filter(|ty| !is_null || sdk_accepts(&ty.udon));
                match natural {
                    Some(natural) if fits(natural, wanted) => Type::builtin(natural),
                    _ => named.or_else(|| Type::builtin(natural.unwrap_or(OBJECT))),
                }
            }
        }
    }
}

pub fn scalar(udon: &str) -> Option<ScalarKind> {
    ScalarKind::ALL.into_iter().find(|kind| kind.udon_name() == udon)
}

/// Whether a number, as it is spelt, is a value of this kind.
fn holds(kind: ScalarKind, spelling: &str) -> bool {
    let number = Number::read(spelling);
    match kind {
        ScalarKind::Bool | ScalarKind::Char | ScalarKind::Guid => false,
        ScalarKind::F32 => !matches!(number.suffix, Some('d' | 'm')),
        ScalarKind::F64 => number.suffix != Some('m'),
        ScalarKind::Decimal => !matches!(number.suffix, Some('f' | 'd')),
        _ => number.to_integer(kind).is_some(),
    }
}
