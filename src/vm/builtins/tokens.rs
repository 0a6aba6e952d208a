//! `VRC.SDK3.Data.DataToken`, as the SDK's own behaves.

use super::marshal::{Argument, DataError, Named, Outcome, TokenType, named, read_other};
use super::objects;
use super::table::Receiver::{Instance, Static};
use super::table::{Overload, Table};
use crate::base::scalar::ScalarKind;
use crate::catalog::Shape;
use crate::vm::dotnet::compare::{compare, tokens_equal};
use crate::vm::dotnet::convert::{widen, widens};
use crate::vm::runtime::data::{DATA_ERROR, TOKEN, TOKEN_KINDS};
use crate::vm::runtime::{Cause, Fallible, Loader, Text, Token, Type, Value};

named!(Token = TOKEN,);

impl Argument for Token {
    fn read(value: &Value) -> Fallible<Self> {
        value.token().cloned().map_or_else(|| read_other(value), Ok)
    }
}

impl Outcome for Token {
    fn into_value(self) -> Fallible<Value> {
        self.boxed()
    }
}

pub fn list(table: &mut Table) {
    objects::inherited(table, objects::instance::<Token>);
    for (kind, (name, ty)) in (0..).zip(TOKEN_KINDS).skip(1) {
        let made = move |call: &mut Overload| take_as(call, kind, ty);
        table.overloads(Static, "ctor", ty, made);
        table.overloads_giving(ty, Instance, &format!("get_{name}"), "", move |call| {
            held(call.take()?, kind)
        });
        if kind != Token::REFERENCE {
            table.overloads(Static, "op_Implicit", ty, made);
            table.overloads_giving(ty, Static, "op_Explicit", TOKEN, move |call| {
                held(call.take()?, kind)
            });
            table.overloads(Instance, "Equals", ty, move |call| holds(&call.take()?, &made(call)?));
        }
        if ty != bool::NAME {
            equality(table, ty, made, holds);
        }
    }
    equality(
        table,
        TOKEN,
        |call| call.take(),
        |left, right| Ok(tokens_equal(left, right)? && !as_double(left).is_some_and(f64::is_nan)),
    );
    for name in ["ctor", "op_Implicit"] {
        table.overloads(Static, name, "UnityEngineObject", |call| {
            take_as(call, Token::REFERENCE, Value::NAME)
        });
    }
    table.function("ctor", |DataError(error), message: Option<Text>| {
        let value = message.map(Value::from).unwrap_or_default();
        Token { kind: Token::ERROR, error: error as u8, value }
    });
    table.method("Equals", |this: Token, other: Token| tokens_equal(&this, &other));
    table.overloads(Instance, "CompareTo", &format!("{TOKEN} | Object"), |call| {
        let (this, is_typed) = (call.take::<Token>()?.boxed()?, call.next_is::<Token>());
        match call.take::<Value>()? {
            other if is_typed || other.token().is_some() => {
                compare(&this, &Token::read(&other)?.boxed()?)
            }
            _ => Ok(1),
        }
    });
    table.method("get_TokenType", |this: Token| TokenType(this.kind.into()));
    table.method("get_IsNumber", |this: Token| this.is_number());
    table.method("get_IsEmpty", |this: Token| this.kind == 0);
    table.method("get_IsNull", |this: Token| this.kind != Token::ERROR && !this.value.is_valid());
    table.overloads_giving("SystemDouble", Instance, "get_Number", "", |call| {
        held(call.take()?, Token::DOUBLE)
    });
    table.method("Bitcast", |this: Token, TokenType(kind)| {
        match (this.value.to_scalar(), u8::try_from(kind).ok().and_then(scalar_of)) {
            (Some(scalar), Some(target)) if this.kind < Token::STRING => {
                Ok(Token::of(Value::from_bits(target, scalar.bits())))
            }
            _ => Err(Cause::exception("InvalidOperationException", "only a primitive has bits")),
        }
    });
}

/// `==` and `!=` between a token and a `ty`, on either side.
fn equality(
    table: &mut Table,
    ty: &str,
    take: impl Fn(&mut Overload) -> Fallible<Token> + Copy + 'static,
    are_equal: fn(&Token, &Token) -> Fallible<bool>,
) {
    for (name, same) in [("op_Equality", true), ("op_Inequality", false)] {
        table.overloads(Static, name, &format!("{ty}Ref {TOKEN}Ref"), move |call| {
            let plain = take(call)?;
            Ok(are_equal(&call.take()?, &plain)? == same)
        });
        table.overloads(Static, name, &format!("{TOKEN}Ref {ty}Ref"), move |call| {
            Ok(are_equal(&call.take()?, &take(call)?)? == same)
        });
    }
}

/// Whether a token equals a plain value. Unlike two tokens, numbers may then differ in type.
fn holds(token: &Token, plain: &Token) -> Fallible<bool> {
    Ok(match (token.value.integer(), plain.value.integer()) {
        _ if !(token.is_number() && plain.is_number()) => {
            plain.kind != 0 && tokens_equal(token, plain)?
        }
        (Some(left), Some(right)) => left == right,
        _ => as_double(token) == as_double(plain),
    })
}

fn as_double(token: &Token) -> Option<f64> {
    f64::read(&held(Some(token).filter(|it| it.is_number())?.clone(), Token::DOUBLE).ok()?).ok()
}

/// Takes an argument of the type `ty`, as a token of the kind that holds those.
fn take_as(call: &mut Overload, kind: u8, ty: &str) -> Fallible<Token> {
    if ty == DATA_ERROR {
        return call.take().map(|DataError(error)| Token {
            kind,
            error: error as u8,
            value: Value::Null,
        });
    }
    let ty = Type::known(ty);
    let value = Loader::or_default(&call.take()?, &ty)?;
    let kind = if value.is_null() && kind != Token::REFERENCE { 0 } else { kind };
    value.check(&ty).map(|()| Token { kind, error: 0, value })
}

fn scalar_of(kind: u8) -> Option<ScalarKind> {
    let (_, ty) = TOKEN_KINDS.get(usize::from(kind))?;
    if let Shape::Scalar(scalar) = Type::known(ty).shape() { Some(*scalar) } else { None }
}

/// The token's value as the kind `wanted`. A number widens, but for a UInt32 to an Int64, and an error has its message.
fn held(token: Token, wanted: u8) -> Fallible<Value> {
    match (token.kind, wanted) {
        (_, Token::ERROR) => DataError(token.error.into()).into_value(),
        (Token::ERROR, Token::STRING) => Ok(token.value),
        _ if token.kind == wanted => Ok(token.value),
        _ if let (Some(found), Some(target)) = (scalar_of(token.kind), scalar_of(wanted))
            && widens(found, target)
            && (found, target) != (ScalarKind::U32, ScalarKind::I64) =>
        {
            widen(&token.value, target)
        }
        _ => {
            let found =
                if token.kind == Token::ERROR { token.error_name() } else { token.kind_name() };
            let (wanted, _) = TOKEN_KINDS[usize::from(wanted)];
            let message = format!("the token is read as {wanted}, but it is {found}");
            Err(Cause::exception("InvalidOperationException", message))
        }
    }
}
