//! Short ways to write a program and to see what it does.

use udonasm::Program;
use udonasm::vm::{Error, Fault, Machine};

pub const LOG: &str = r#"EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid""#;

/// The text of a program whose code begins at `_start`.
pub fn source(data: &str, code: &str) -> String {
    format!(
        ".data_start\n{data}\n.data_end\n.code_start\n.export _start\n_start:\n{code}\n.code_end\n"
    )
}

pub fn program(data: &str, code: &str) -> Program {
    let text = source(data, code);
    udonasm::assemble(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Pushes the operands, which are separated by spaces, and calls the extern.
pub fn call(signature: &str, operands: &str) -> String {
    let pushes: String =
        operands.split_whitespace().map(|name| format!("PUSH, {name}\n")).collect();
    format!("{pushes}EXTERN, \"{signature}\"\n")
}

/// What the program logs at its start.
pub fn logs(data: &str, code: &str) -> Vec<String> {
    let (program, mut lines) = (program(data, code), Vec::new());
    let mut machine = Machine::new(&program).unwrap();
    machine.on_log(|_, message| {
        lines.push(message.to_owned());
        Ok(())
    });
    machine.start().unwrap();
    drop(machine);
    lines
}

/// The literals of some variables, which are separated by spaces, after the start.
pub fn after(data: &str, code: &str, variables: &str) -> Vec<String> {
    let program = program(data, code);
    let mut machine = Machine::new(&program).unwrap();
    machine.start().unwrap();
    variables.split_whitespace().map(|name| machine.get(name).unwrap().to_string()).collect()
}

pub fn fault(data: &str, code: &str) -> Fault {
    match Machine::new(&program(data, code)).unwrap().start() {
        Err(Error::Fault(fault)) => *fault,
        other => panic!("no fault: {other:?}"),
    }
}
