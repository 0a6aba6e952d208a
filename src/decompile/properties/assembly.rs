//! The text of a program that is being generated, and the choices that shape it.

use std::fmt::{Display, Write};

pub const INT: &str = "SystemInt32";
pub const BOOL: &str = "SystemBoolean";
pub const ADDRESS: &str = "SystemUInt32";

#[derive(Default)]
pub struct Assembly<'a> {
    /// Every decision is taken from these, and is the simplest one once they run out.
    pub choices: std::slice::Iter<'a, u8>,
    data: String,
    code: String,
    count: usize,
}

impl Assembly<'_> {
    pub fn pick(&mut self, of: usize) -> usize {
        self.choices.next().map_or(0, |&choice| usize::from(choice) % of)
    }

    pub fn one_of(&mut self, names: &[String]) -> String {
        names[self.pick(names.len())].clone()
    }

    pub fn declare(&mut self, line: impl Display) {
        let _ = writeln!(self.data, "{line}");
    }

    pub fn emit(&mut self, line: impl Display) {
        let _ = writeln!(self.code, "{line}");
    }

    pub fn labels<const N: usize>(&mut self, stems: [&str; N]) -> [String; N] {
        self.count += 1;
        stems.map(|stem| format!("@{stem}_{}", self.count))
    }

    pub fn place(&mut self, label: &str) {
        self.emit(format_args!("{label}: NOP"));
    }

    /// A new slot, named as UdonSharp names those of this kind.
    pub fn slot(&mut self, kind: &str, ty: &str, value: impl Display) -> String {
        self.count += 1;
        let name = format!("__{kind}_{ty}_{}", self.count);
        self.declare(format_args!("{name}: %{ty}, {value}"));
        name
    }

    pub fn constant(&mut self, value: usize) -> String {
        self.slot("const", INT, value)
    }

    pub fn copy(&mut self, source: &str, target: &str) {
        self.emit(format_args!("PUSH, {source} PUSH, {target} COPY"));
    }

    pub fn call(&mut self, signature: &str, operands: &[&str]) {
        let pushes: String = operands.iter().map(|it| format!("PUSH, {it} ")).collect();
        self.emit(format_args!("{pushes}EXTERN, \"{signature}\""));
    }

    pub fn operate(&mut self, name: &str, operands: [&str; 3], ty: &str) {
        self.call(&format!("{INT}.__op_{name}__{INT}_{INT}__{ty}"), &operands);
    }

    /// Adds one to a variable, or takes one away.
    pub fn step(&mut self, name: &str, variable: &str) {
        let one = self.constant(1);
        self.operate(name, [variable, &one, variable], INT);
    }

    pub fn compare(&mut self, name: &str, left: &str, right: usize) -> String {
        let (right, result) = (self.constant(right), self.slot("intnl", BOOL, "null"));
        self.operate(name, [left, &right, &result], BOOL);
        result
    }

    pub fn jump(&mut self, label: &str) {
        self.emit(format_args!("JUMP, {label}"));
    }

    pub fn jump_unless(&mut self, condition: &str, label: &str) {
        self.emit(format_args!("PUSH, {condition} JUMP_IF_FALSE, {label}"));
    }

    pub fn finish(self) -> String {
        format!(".data_start\n{}.data_end\n.code_start\n{}.code_end\n", self.data, self.code)
    }
}
