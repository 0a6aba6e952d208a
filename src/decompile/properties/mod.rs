//! Generated programs do the same as bytecode in the machine and as the tree that was recovered.

mod assembly;
mod generator;
mod interpreter;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use self::generator::{CLOCK, DICE, FIELDS, Style};
use self::interpreter::Interpreter;
use super::tree::{Class, visit_statements};
use crate::analysis::Analysis;
use crate::program::Program;
use crate::vm::{Extern, Externs, Machine, Value};

/// Many of the programs never end.
const MOST_STEPS: u64 = 4000;
/// The later runs show what a wrongly chosen local would lose.
const RUNS: usize = 3;

/// Answers for the dice and for the clock, from one sequence, so that their order matters.
#[derive(Clone, Default)]
struct Chance(Rc<Cell<u32>>);

impl Chance {
    fn next(&self) -> i32 {
        self.0.set(self.0.get().wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
        (self.0.get() >> 16) as i32 % 5
    }
}

impl Externs for Chance {
    fn resolve(&self, signature: &str) -> Option<Extern> {
        let count = [(CLOCK, 1), (DICE, 3)].into_iter().find(|(it, _)| *it == signature)?.1;
        let chance = self.clone();
        Some(Extern::new(count, move |call| call.set(count - 1, chance.next())))
    }
}

/// What was logged, with the fields after each run, and whether the steps were enough.
fn in_machine(program: &Program) -> (Vec<String>, bool) {
    let log = RefCell::new(Vec::new());
    let mut machine = Machine::new(program).unwrap();
    machine.add_externs(Chance::default());
    machine.set_max_steps(MOST_STEPS);
    machine.on_log(|_, message| {
        log.borrow_mut().push(message.to_owned());
        Ok(())
    });
    for _ in 0..RUNS {
        if machine.run_event("Run").is_err() {
            break;
        }
        log.borrow_mut().extend(FIELDS.map(|name| match machine.get(name).unwrap() {
            Value::Int32(value) => format!("{name} = {value}"),
            other => panic!("{other:?}"),
        }));
    }
    (log.take(), machine.steps() < MOST_STEPS)
}

fn as_tree(class: &Class) -> Vec<String> {
    let chance = Chance::default();
    let mut interpreter = Interpreter::new(class, move || chance.next(), MOST_STEPS);
    for _ in 0..RUNS {
        if interpreter.send("Run").is_err() {
            break;
        }
        let fields = FIELDS.map(|name| format!("{name} = {}", interpreter.field(name)));
        interpreter.log.extend(fields);
    }
    interpreter.log
}

fn sources() -> impl Strategy<Value = (Style, String)> {
    let styles = &[Style::UdonSharp, Style::Branching, Style::Tangled, Style::Soup][..];
    let choices = prop::array::uniform(prop::collection::vec(any::<u8>(), 0..160));
    (choices, prop::sample::select(styles))
        .prop_map(|(choices, style)| (style, generator::program(&choices, style)))
}

proptest! {
    #![proptest_config(crate::properties::config())]

    #[test]
    fn the_recovered_tree_does_the_same((style, source) in sources()) {
        let program = crate::assemble(&source).unwrap();
        let text = || crate::decompile(&program, None).unwrap().to_string();
        let class = super::recover(&Analysis::of(&program, None), None, &mut |_, _| {});
        let ((expected, has_ended), mut found) = (in_machine(&program), as_tree(&class));
        if !has_ended {
            found.truncate(expected.len());
        }
        prop_assert_eq!(found, expected, "{}", text());

        let mut gotos = 0;
        for body in class.methods.iter().filter_map(|method| method.body.as_ref()) {
            visit_statements(body, &mut |it| gotos += usize::from(it.as_goto().is_some()));
        }
        prop_assert!(gotos == 0 || style != Style::UdonSharp, "{}", text());
    }
}

/// `FOLDER=out PROPTEST_CASES=40 cargo test --lib write_programs -- --ignored`
#[test]
#[ignore = "a tool, which gives a C# compiler the same programs"]
fn write_programs() {
    let folder = std::path::PathBuf::from(std::env::var("FOLDER").unwrap());
    let mut runner = TestRunner::new(crate::properties::config());
    for number in 0..runner.config().cases {
        let (style, source) = sources().new_tree(&mut runner).unwrap().current();
        std::fs::write(folder.join(format!("{style:?}{number}.uasm")), source).unwrap();
    }
}

/// `UASM=door.uasm cargo test --lib dump_each_pass -- --ignored --nocapture`
#[test]
#[ignore = "a tool, which prints the tree after each pass"]
fn dump_each_pass() {
    let source = std::fs::read_to_string(std::env::var("UASM").unwrap()).unwrap();
    let program = crate::assemble(&source).unwrap();
    let mut dump = |pass: &str, class: &Class| println!("== after {pass}\n{class}");
    super::recover(&Analysis::of(&program, None), None, &mut dump);
}
