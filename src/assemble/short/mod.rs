//! Turns a one-line statement into its pushes and its one instruction, and checks its types.

mod mistakes;
mod operands;
mod overloads;

use std::borrow::Cow;
use std::iter::zip;

pub use self::operands::{Checked, Typing};

use self::mistakes::needs_list;
use self::operands::{Argument, Nature, OBJECT, Owner, error, nested};
use self::overloads::{Site, check_presence, no_operator};
use super::macros::{Frame, Operand};
use crate::base::diagnostic::{Code, Span};
use crate::base::printable::counted;
use crate::catalog::{
    Input, Overload, Type, built_in_operators, fits, has_built_in_operators, may_be_both,
    operator_names,
};
use crate::syntax::ast::{Expression, Literal, LiteralKind, Name, Short};
use crate::syntax::spelling::read_string;

/// The operands that a statement has without spelling them as one.
static NEGATIVE_INFINITY: Literal = implied(LiteralKind::Number(Cow::Borrowed("-Infinity")));
static NEW: Literal = implied(LiteralKind::Name(Cow::Borrowed("new")));
static TEST: Literal = implied(LiteralKind::Name(Cow::Borrowed(CONDITION)));

/// The variable that holds the result of a test until the jump.
pub const CONDITION: &str = "__condition";

const fn implied(kind: LiteralKind) -> Literal {
    Literal { kind, span: Span { start: 0, end: 0 } }
}

pub enum Pushed<'a> {
    Variable(Operand<'a>),
    Constant(Operand<'a>, Type),
    /// The Boolean that `.if` and `.while` test.
    Test,
}

pub struct Lowered<'a> {
    /// Each with its place in the statement.
    pub pushes: Vec<(Pushed<'a>, Span)>,
    /// The extern's signature, and what stands for it. Without one, the statement is a copy.
    pub callee: Option<(String, Span)>,
}

impl<'a> Typing<'a, '_> {
    pub fn statement(&mut self, short: &'a Short<'a>, frame: &Frame<'a>) -> Checked<Lowered<'a>> {
        match (&short.target, &short.value) {
            (Some(Literal { kind: LiteralKind::Member(member), span }), value) => {
                let value = self.sole_term(value, frame)?.map_or_else(|| two_steps(*span), Ok)?;
                let owner = self.owner(&member.owner, frame)?;
                let method = format!("set_{}", member.name.spelling);
                self.member(&owner, &member.name, &method, &[value], None)
            }
            (Some(target), value) => {
                let target = self.target(target, frame)?;
                self.expression(value, Some(&target), frame)
            }
            (None, value) => self.expression(value, None, frame),
        }
    }

    /// The call that a test needs, if it needs one, and the Boolean to jump by.
    pub fn test(
        &mut self,
        test: &'a Expression<'a>,
        frame: &Frame<'a>,
        span: Span,
    ) -> Checked<(Option<Lowered<'a>>, Pushed<'a>)> {
        if let Some(term) = self.sole_term(test, frame)? {
            if !self.fits(&term, "SystemBoolean") {
                return Err(Some(self.misfit(&term, "SystemBoolean", "a test is")));
            }
            return Ok((None, self.push(&term, "SystemBoolean").0));
        }
        let operand = Operand { literal: &TEST, scope: frame.scope, span };
        let result = Argument { operand, at: span, nature: Nature::Test };
        Ok((Some(self.expression(test, Some(&result), frame)?), Pushed::Test))
    }

    /// `target = new`, for a text that has a variable of that name.
    pub fn copy_of_new(
        &mut self,
        target: &'a Literal<'a>,
        frame: &Frame<'a>,
    ) -> Checked<Lowered<'a>> {
        let (target, mut source) = (self.target(target, frame)?, self.argument(&NEW, frame)?);
        (source.at, source.operand.span) = (target.at, target.at);
        self.copy(&source, &target)
    }

    fn target(&mut self, written: &'a Literal<'a>, frame: &Frame<'a>) -> Checked<Argument<'a>> {
        let target = self.argument(written, frame)?;
        let span = target.operand.span;
        match &target.operand.literal.kind {
            _ if target.is_variable() => Ok(target),
            LiteralKind::Name(name) => Err(Some(self.undefined(name, span))),
            _ => {
                let message = "this writes to a constant".to_owned();
                error(Code::ConstantWritten, span, message, "a variable stands before `=`")
            }
        }
    }

    /// The operand, if the expression needs no extern.
    fn sole_term(
        &mut self,
        expression: &'a Expression<'a>,
        frame: &Frame<'a>,
    ) -> Checked<Option<Argument<'a>>> {
        match expression {
            Expression::Term(Literal { kind: LiteralKind::Member(member), .. })
                if self.enum_of(member)?.is_none() =>
            {
                Ok(None)
            }
            Expression::Term(term) => self.argument(term, frame).map(Some),
            Expression::Operation(operator, operands)
                if let [Literal { kind: LiteralKind::Name(name), span }] = &operands[..]
                    && (&*operator.spelling, &**name) == ("-", "Infinity")
                    && !self.is_declared(name) =>
            {
                let mut infinity = self.argument(&NEGATIVE_INFINITY, frame)?;
                (infinity.at, infinity.operand.span) = (*span, *span);
                Ok(Some(infinity))
            }
            _ => Ok(None),
        }
    }

    fn expression(
        &mut self,
        expression: &'a Expression<'a>,
        target: Option<&Argument<'a>>,
        frame: &Frame<'a>,
    ) -> Checked<Lowered<'a>> {
        if let (Some(source), Some(target)) = (self.sole_term(expression, frame)?, target) {
            return self.copy(&source, target);
        }
        match expression {
            Expression::Term(term) => {
                let LiteralKind::Member(member) = &term.kind else { return nested(term.span) };
                let owner = self.owner(&member.owner, frame)?;
                let method = format!("get_{}", member.name.spelling);
                self.member(&owner, &member.name, &method, &[], target)
            }
            Expression::Operation(operator, operands) => {
                let operands = self.arguments(operands, frame)?;
                self.operation(operator, &operands, target)
            }
            Expression::Call(Literal { kind: LiteralKind::Member(member), .. }, arguments) => {
                let owner = self.owner(&member.owner, frame)?;
                let arguments = self.arguments(arguments, frame)?;
                self.member(&owner, &member.name, &member.name.spelling, &arguments, target)
            }
            Expression::Call(signature, arguments) => {
                let arguments = self.arguments(arguments, frame)?;
                self.by_signature(signature, &arguments, target)
            }
            Expression::New(call) => {
                let owner = Owner::Type(self.type_named(&call.name.spelling, call.name.span)?);
                let arguments = self.arguments(&call.arguments, frame)?;
                self.member(&owner, &call.name, "ctor", &arguments, target)
            }
        }
    }

    fn arguments(
        &mut self,
        all: &'a [Literal<'a>],
        frame: &Frame<'a>,
    ) -> Checked<Vec<Argument<'a>>> {
        all.iter().map(|argument| self.argument(argument, frame)).collect()
    }

    fn push(&self, argument: &Argument<'a>, wanted: &str) -> (Pushed<'a>, Span) {
        let pushed = match self.constant_type(argument, wanted) {
            Some(ty) => Pushed::Constant(argument.operand, ty),
            None if matches!(argument.nature, Nature::Test) => Pushed::Test,
            None => Pushed::Variable(argument.operand),
        };
        (pushed, argument.at)
    }

    /// Where there is no overload to choose, `null` is also the default of a value type.
    fn is_value_of(&self, argument: &Argument, wanted: &str) -> bool {
        self.fits(argument, wanted)
            || argument.ty().is_none() && matches!(argument.operand.literal.kind, LiteralKind::Null)
    }

    fn copy(&self, source: &Argument<'a>, target: &Argument<'a>) -> Checked<Lowered<'a>> {
        let wanted = target.ty().unwrap_or(OBJECT);
        if !self.is_value_of(source, wanted) {
            return Err(Some(self.misfit(source, wanted, &format!("`{}` is", target.text()))));
        }
        Ok(Lowered {
            pushes: vec![self.push(source, wanted), self.push(target, wanted)],
            callee: None,
        })
    }

    fn call(&self, overload: &Overload, site: &Site<'_, 'a>) -> Lowered<'a> {
        let instance = site.instance.map(|it| self.push(it, overload.signature.owner));
        let inputs =
            zip(site.arguments, &overload.inputs).map(|(it, input)| self.push(it, input.ty));
        let pushes = instance.into_iter().chain(inputs);
        Lowered {
            pushes: pushes.chain(site.target.map(|it| self.push(it, OBJECT))).collect(),
            callee: Some((overload.name.to_owned(), site.span)),
        }
    }

    /// `method` is the extern's name for what is written as `name`.
    fn member(
        &self,
        owner: &Owner<'a>,
        name: &Name,
        method: &str,
        arguments: &[Argument<'a>],
        target: Option<&Argument<'a>>,
    ) -> Checked<Lowered<'a>> {
        let Some(api) = self.api else {
            return needs_list(owner, (method, name.span), arguments, target);
        };
        let instance = owner.instance();
        let mut groups = api.overloads(owner.udon(), method);
        for group in &mut groups {
            // A constructor isn't inherited, unless it makes an array.
            group.retain(|it| {
                let made = it.signature.result.filter(|_| method == "ctor");
                it.has_instance == instance.is_some()
                    && made.is_none_or(|it| fits(it, owner.udon()))
            });
        }
        groups.retain(|group| !group.is_empty());
        if groups.is_empty() {
            return Err(Some(self.unknown_member(owner, name, method)));
        }
        let site = Site { name: &name.spelling, span: name.span, instance, arguments, target };
        let chosen = self.choose(&groups, &site)?;
        Ok(self.call(chosen, &site))
    }

    fn operation(
        &self,
        operator: &Name,
        operands: &[Argument<'a>],
        target: Option<&Argument<'a>>,
    ) -> Checked<Lowered<'a>> {
        let (symbol, span) = (&*operator.spelling, operator.span);
        let site = Site { name: symbol, span, instance: None, arguments: operands, target };
        let types = || operands.iter().filter_map(Argument::ty);
        let Some(other) = types().find(|ty| !has_built_in_operators(ty)) else {
            let groups = [built_in_operators(symbol, operands.len())];
            let has = |ty| groups[0].iter().any(|it| it.signature.owner == ty);
            let typed = || operands.iter().filter(|it| it.is_variable()).filter_map(Argument::ty);
            if let Some(ty) = typed().next().filter(|_| !typed().any(has)) {
                return no_operator(&site, ty);
            }
            return Ok(self.call(self.choose(&groups, &site)?, &site));
        };
        let names = operator_names(symbol, operands.len());
        let Some(api) = self.api else {
            let method = names.last().copied().unwrap_or_default();
            return needs_list(&Owner::Type(other.to_owned()), (method, span), operands, target);
        };
        let mut groups = Vec::new();
        for ty in types().filter(|_| symbol != "!") {
            groups.extend(names.iter().flat_map(|name| api.overloads(ty, name)));
        }
        // As objects, values would be compared by their boxes, and never be equal.
        let is_value = |ty| Type::builtin(ty).is_some_and(|ty| ty.shape.is_value_type());
        let are_related = types().all(|a| types().all(|b| may_be_both(a, b)));
        groups
            .retain(|it| it[0].signature.owner != OBJECT || are_related && !types().any(is_value));
        groups.sort_by_key(|it| it[0].signature.owner == OBJECT);
        if groups.iter().all(|it| has_built_in_operators(it[0].signature.owner))
            && (groups.is_empty() || other != OBJECT)
        {
            return no_operator(&site, other);
        }
        Ok(self.call(self.choose(&groups, &site)?, &site))
    }

    /// The list has no say here, so that the text means the same on any machine. And since this is
    /// the form for what has no other, only a type that can never be right is refused.
    fn by_signature(
        &self,
        Literal { kind, span }: &Literal,
        arguments: &[Argument<'a>],
        target: Option<&Argument<'a>>,
    ) -> Checked<Lowered<'a>> {
        let LiteralKind::String(spelling) = kind else { return nested(*span) };
        let name = String::from_utf16_lossy(&read_string(spelling));
        let Some(overload) = Overload::of(&name, &[]) else {
            let help = "an extern is named like `Type.__Method__Param1_Param2__Result`";
            return error(Code::Syntax, *span, "this is not an extern's signature".into(), help);
        };
        let (signature, wanted) = (&overload.signature, overload.inputs.len());
        let takes_instance = signature.takes_instance(&name, None);
        let has_instance = takes_instance.unwrap_or(arguments.len() > wanted);
        if arguments.len() != wanted + usize::from(has_instance) {
            let instance = match takes_instance {
                Some(true) => "an instance and ",
                Some(false) => "",
                None => "an instance, if it has one, and ",
            };
            let (wanted, given) = (counted(wanted, "argument"), arguments.len());
            let message = format!("this takes {instance}{wanted}, but gets {given}");
            return error(Code::TypeMismatch, *span, message, format!("it is `{overload}`"));
        }
        let (instance, rest) = arguments.split_at(has_instance.into());
        let site = Site {
            name: signature.method,
            span: *span,
            instance: instance.first(),
            arguments: rest,
            target,
        };
        check_presence(signature.result, &site)?;
        let owner = has_instance.then(|| Input::of(signature.owner));
        for (input, argument) in zip(owner.iter().chain(&overload.inputs), arguments) {
            let suits = match (argument.is_variable(), argument.ty()) {
                (true, Some(ty)) => may_be_both(ty, input.ty),
                _ => !input.is_written && self.is_value_of(argument, input.ty),
            };
            if !suits {
                return Err(Some(self.refused(input, argument, &format!("`{}`", site.name))));
            }
        }
        if let (Some(result), Some(target)) = (signature.result, target)
            && target.ty().is_some_and(|ty| !may_be_both(ty, result))
        {
            return Err(Some(self.misplaced_result(result, target, *span)));
        }
        Ok(self.call(&overload, &site))
    }
}

fn two_steps<T>(member: Span) -> Checked<T> {
    let message = "a member is set to a variable or a literal".to_owned();
    let help = "a statement is one instruction: put the value in a variable on the line before";
    error(Code::Syntax, member, message, help)
}
