//! Generated programs do the same as bytecode in the machine and as the tree that was recovered.

mod generator;
mod interpreter;

use proptest::prelude::*;

use self::generator::Style;
use self::interpreter::Interpreter;
use super::tree::visit_statements;
use crate::analysis::Analysis;
use crate::program::Program;
use crate::vm::Machine;

fn machine_log(program: &Program) -> Vec<String> {
    let mut log = Vec::new();
    let mut machine = Machine::new(program).unwrap();
    machine.on_log(|_, message| {
        log.push(message.to_owned());
        Ok(())
    });
    // The second run shows what a wrongly chosen local would lose.
    (0..2).for_each(|_| machine.run_event("Run").unwrap());
    drop(machine);
    log
}

proptest! {
    #![proptest_config(crate::properties::config())]

    #[test]
    fn the_recovered_tree_does_the_same(
        choices in prop::collection::vec(any::<u8>(), 0..400),
        style in prop::sample::select(&[Style::UdonSharp, Style::Branching, Style::Tangled][..]),
    ) {
        let program = crate::assemble(&generator::program(&choices, style)).unwrap();
        let text = || crate::decompile(&program, None).unwrap().to_string();
        let class = super::recover(&Analysis::of(&program, None), None, &mut |_, _| {});
        let mut interpreter = Interpreter::new(&class, || 0, u64::MAX);
        (0..2).for_each(|_| _ = interpreter.send("Run"));
        prop_assert_eq!(interpreter.log, machine_log(&program), "{}", text());

        let mut gotos = 0;
        for body in class.methods.iter().filter_map(|method| method.body.as_ref()) {
            visit_statements(body, &mut |it| gotos += usize::from(it.as_goto().is_some()));
        }
        prop_assert!(gotos == 0 || style != Style::UdonSharp, "{}", text());
    }
}

/// `UASM=door.uasm cargo test --lib dump_each_pass -- --ignored --nocapture`
#[test]
#[ignore = "a tool, which prints the tree after each pass"]
fn dump_each_pass() {
    let source = std::fs::read_to_string(std::env::var("UASM").unwrap()).unwrap();
    let program = crate::assemble(&source).unwrap();
    let mut dump = |pass: &str, class: &super::Class| println!("== after {pass}\n{class}");
    super::recover(&Analysis::of(&program, None), None, &mut dump);
}
