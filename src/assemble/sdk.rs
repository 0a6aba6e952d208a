//! Reports each place where a text goes beyond what VRChat's own assembler takes.

use foldhash::HashSet;

use super::assembly::Assembly;
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span};
use crate::catalog::sdk_accepts;
use crate::program::{OperandKind, SDK_HEAP_CAPACITY};
use crate::syntax::ast::{
    Block, Directive, Literal, LiteralKind, Marker, Statement, StatementKind, Variable,
};
use crate::syntax::number::Number;

pub fn report_extensions(statements: &[Statement], assembly: &mut Assembly) {
    let all_variables = statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Variable(variable) => Some(&*variable.name.spelling),
        _ => None,
    });
    let mut check = Check {
        findings: &mut assembly.findings,
        undeclared: all_variables.collect(),
        block: None,
    };
    statements.iter().for_each(|statement| check.statement(statement));
    if let Some(span) = assembly.map.slots.get(SDK_HEAP_CAPACITY as usize) {
        check.report(*span, "a 513th heap slot");
    }
}

struct Check<'a, 'r> {
    findings: &'r mut Findings,
    /// The variables whose declaration is still to come.
    undeclared: HashSet<&'a str>,
    block: Option<Block>,
}

impl Check<'_, '_> {
    fn report(&mut self, span: Span, what: &str) {
        let error = Diagnostic::error(
            Code::SdkExtension,
            span,
            format!("VRChat's assembler doesn't take {what}"),
        );
        self.findings.add(error.help("`udonasm disasm --sdk` rewrites what can be rewritten"));
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Marker(Marker::Start(block)) => {
                self.block = Some(*block);
                if *block == Block::Asset {
                    self.report(span, "an asset block");
                }
            }
            StatementKind::MacroStart(header) => {
                self.block = Some(Block::Macro);
                self.name(&header.name.spelling, header.name.span);
            }
            StatementKind::Directive(directive, arguments) => {
                self.directive(*directive, arguments, span)
            }
            StatementKind::Variable(variable) => self.variable(variable),
            StatementKind::Label(name) => self.name(&name.spelling, name.span),
            StatementKind::Instruction(opcode, Some(operand)) => {
                self.operand(opcode.operand(), operand)
            }
            StatementKind::MacroCall(_) => self.report(span, "a macro call"),
            StatementKind::Short(_) => self.report(span, "a one-line statement"),
            StatementKind::Flow(flow, Some(_)) => {
                self.report(span, &format!("`{}`", flow.spelling()))
            }
            _ => {}
        }
    }

    fn name(&mut self, spelling: &str, span: Span) {
        if spelling.starts_with('@') {
            self.report(span, "a local name");
        } else if spelling.starts_with('`') {
            self.report(span, "a name in backticks");
        }
    }

    fn directive(&mut self, directive: Directive, arguments: &[Literal], span: Span) {
        if !matches!(directive, Directive::Export | Directive::Sync | Directive::UpdateOrder) {
            return self.report(span, &format!("`{}`", directive.spelling()));
        }
        for argument in arguments {
            match &argument.kind {
                LiteralKind::Name(spelling) => self.name(spelling, argument.span),
                LiteralKind::Property(names) => [&names.0, &names.1]
                    .into_iter()
                    .for_each(|name| self.name(&name.spelling, name.span)),
                LiteralKind::Number(spelling)
                    if directive == Directive::UpdateOrder
                        && Number::read(spelling).is_in_sdk() => {}
                _ => self.report(argument.span, "this number here"),
            }
        }
    }

    fn operand(&mut self, kind: Option<OperandKind>, operand: &Literal) {
        match &operand.kind {
            LiteralKind::Name(name) => {
                self.name(name, operand.span);
                if kind == Some(OperandKind::Slot)
                    && self.block != Some(Block::Macro)
                    && self.undeclared.contains(&**name)
                {
                    self.report(operand.span, "a variable before its declaration");
                }
            }
            LiteralKind::Number(spelling)
                if spelling.starts_with('-') || !Number::read(spelling).is_unsigned() =>
            {
                self.report(operand.span, "a decimal operand without `u`");
            }
            LiteralKind::Number(spelling)
                if kind == Some(OperandKind::Address)
                    && self.block != Some(Block::Macro)
                    && Number::read(spelling).magnitude().is_some_and(|it| it % 4 != 0) =>
            {
                let message =
                    "VRChat's assembler doesn't take a jump that isn't to a multiple of 4";
                let error = Diagnostic::error(Code::SdkExtension, operand.span, message);
                self.findings.add(error.help("`JUMP, 0xFFFFFFFC` ends the event"));
            }
            LiteralKind::Constant(_) => self.report(operand.span, "a constant in place"),
            LiteralKind::String(spelling) if spelling.starts_with('e') => {
                self.report(operand.span, "an escaped string")
            }
            _ => {}
        }
    }

    fn variable(&mut self, Variable { name, ty, value }: &Variable) {
        self.undeclared.remove(&*name.spelling);
        self.name(&name.spelling, name.span);
        if !sdk_accepts(&ty.spelling) {
            self.report(ty.span, &format!("the type `{}`", ty.spelling));
        }
        let what = match (&value.kind, &*ty.spelling) {
            (LiteralKind::Null | LiteralKind::This, _) => return,
            (LiteralKind::String(spelling), "SystemString") if spelling.starts_with('"') => return,
            (LiteralKind::String(_), "SystemString") => "an escaped string".to_owned(),
            (LiteralKind::Name(_), "SystemUInt32") => "a label as a value".to_owned(),
            (
                kind,
                "SystemInt32" | "SystemUInt32" | "SystemSingle" | "SystemDouble" | "SystemString",
            ) => match kind {
                LiteralKind::Number(spelling) if Number::read(spelling).is_in_sdk() => return,
                _ => "a value written like this".to_owned(),
            },
            (_, udon) => format!("a value other than `null` or `this` for a `{udon}`"),
        };
        self.report(value.span, &what);
    }
}
