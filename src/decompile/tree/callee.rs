//! An extern as C# sees it: how it is written, and what it may do.

use super::types::{OBJECT, Ty, Types, is};
use crate::catalog::{BEHAVIOUR, EVENT_RECEIVER, Effects, Signature};

/// How tightly an expression holds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Assignment,
    Choice,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Unary,
    Primary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Binary(&'static str, Precedence),
    Unary(&'static str),
    Conversion {
        is_implicit: bool,
    },
    /// A property, or with parameters an indexer or an array's element.
    Get,
    Set,
    New,
    Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Out,
    Ref,
}

/// A call's operands are the instance, the parameters and a generic's type, as far as it has them.
#[derive(Clone, Debug)]
pub struct Callee {
    pub owner: Ty,
    /// Without `get_` or `set_`.
    pub member: String,
    pub form: Form,
    pub has_instance: bool,
    pub parameters: Vec<(Ty, Passing)>,
    /// `Object` or its array for a generic, whose type operand says more.
    pub result: Option<Ty>,
    pub takes_type: bool,
    /// The type argument of a generic that has no operand for it.
    pub generic: Option<Ty>,
    /// Is known only for the methods of a project's own classes.
    pub is_overloaded: bool,
    pub effects: Effects,
}

impl Callee {
    pub fn of(signature: &Signature, has_instance: bool, types: &Types) -> Self {
        let ty = |name| match name {
            "T" | "TArray" | "ListT" | "IEnumerableT" => types.get(OBJECT),
            _ => types.get(name),
        };
        let by_reference = match signature.method {
            // An operator can only take `in`.
            name if name.starts_with("op_") => Passing::Value,
            _ if signature.reads_references() => Passing::Ref,
            _ => Passing::Out,
        };
        let parameters = signature.parameters.iter().map(|&name| match name.strip_suffix("Ref") {
            Some(name) => (ty(name), by_reference),
            None => (ty(name), Passing::Value),
        });
        let owner = ty(if signature.owner == EVENT_RECEIVER { BEHAVIOUR } else { signature.owner });
        let form = form_of(signature, has_instance, &owner);
        let member =
            signature.method.split_once('_').filter(|_| matches!(form, Form::Get | Form::Set));
        Self {
            effects: signature.effects(),
            member: member.map_or(signature.method, |(_, member)| member).to_owned(),
            parameters: parameters.collect(),
            result: signature.result.map(|name| match name {
                "TArray" => types.get("SystemObjectArray"),
                _ => ty(name),
            }),
            takes_type: signature.takes_type(),
            generic: None,
            is_overloaded: false,
            owner,
            form,
            has_instance,
        }
    }

    pub fn is(&self, owner: &str, member: &str) -> bool {
        self.member == member && is(&self.owner, owner)
    }

    pub fn is_element(&self, form: Form) -> bool {
        self.form == form
            && self.owner.element().is_some()
            && self.parameters.len() == 1 + usize::from(form == Form::Set)
    }

    /// Whether this is `Convert.ToInt32(x)` or its like.
    pub fn is_cast_name(&self) -> bool {
        let result = self.result.as_ref().and_then(|ty| ty.udon.strip_prefix("System"));
        is(&self.owner, "SystemConvert")
            && self.parameters.len() == 1
            && !self.has_instance
            && result.is_some()
            && result == self.member.strip_prefix("To")
    }

    pub fn sign(&self) -> Option<&'static str> {
        match self.form {
            Form::Binary(sign, _) => Some(sign),
            _ => None,
        }
    }

    /// A struct is changed where it stands, as by `position.x = 1` or `direction.Normalize()`.
    pub fn changes_instance(&self) -> bool {
        self.has_instance && self.owner.shape.is_value_type() && self.result.is_none()
    }
}

fn form_of(signature: &Signature, has_instance: bool, owner: &Ty) -> Form {
    let (count, has_result) = (signature.parameters.len(), signature.result.is_some());
    let is_array = owner.element().is_some() && has_instance;
    let is_indexer = |name| has_instance && matches!(name, "Item" | "Chars");
    match (signature.method.split_once('_'), count) {
        _ if signature.method == "ctor" && has_result => Form::New,
        (None, 1) if is_array && signature.method == "Get" && has_result => Form::Get,
        (None, 2) if is_array && signature.method == "Set" && !has_result => Form::Set,
        (Some(("get", name)), _) if has_result && (count == 0 || is_indexer(name)) => Form::Get,
        (Some(("set", name)), 1..) if !has_result && (count == 1 || is_indexer(name)) => Form::Set,
        _ if has_instance || !has_result => Form::Method,
        (Some(("op", "Implicit")), 1) => Form::Conversion { is_implicit: true },
        (Some(("op", "Explicit")), 1) => Form::Conversion { is_implicit: false },
        (Some(("op", "UnaryNegation")), 1) if signature.owner == "SystemBoolean" => {
            Form::Unary("!")
        }
        (Some(("op", "UnaryNegation" | "UnaryMinus")), 1) => Form::Unary("-"),
        (Some(("op", "UnaryPlus")), 1) => Form::Unary("+"),
        (Some(("op", name)), 2) => binary(name).unwrap_or(Form::Method),
        (None, 2) if signature.owner == "SystemString" && signature.method == "Concat" => {
            Form::Binary("+", Precedence::Sum)
        }
        _ => Form::Method,
    }
}

/// Udon's conditional operators take two finished values, so they are C#'s `&` and `|`.
fn binary(name: &str) -> Option<Form> {
    use Precedence::{BitAnd, BitOr, BitXor, Equality, Product, Relation, Shift, Sum};
    let (sign, precedence) = match name {
        "Multiplication" | "Multiply" => ("*", Product),
        "Division" => ("/", Product),
        "Remainder" | "Modulus" => ("%", Product),
        "Addition" => ("+", Sum),
        "Subtraction" => ("-", Sum),
        "LeftShift" => ("<<", Shift),
        "RightShift" => (">>", Shift),
        "LessThan" => ("<", Relation),
        "LessThanOrEqual" => ("<=", Relation),
        "GreaterThan" => (">", Relation),
        "GreaterThanOrEqual" => (">=", Relation),
        "Equality" => ("==", Equality),
        "Inequality" => ("!=", Equality),
        "LogicalAnd" | "ConditionalAnd" => ("&", BitAnd),
        "LogicalXor" | "ConditionalXor" => ("^", BitXor),
        "LogicalOr" | "ConditionalOr" => ("|", BitOr),
        _ => return None,
    };
    Some(Form::Binary(sign, precedence))
}
