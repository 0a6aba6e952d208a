//! Generated programs do the same as bytecode in the machine and as the tree that was recovered.

mod assembly;
mod generator;
mod interpreter;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use self::generator::{CLOCK, DICE, FIELDS, METHODS, Style};
use self::interpreter::{Interpreter, Stop};
use super::tree::Class;
use crate::analysis::Analysis;
use crate::program::Program;
use crate::vm::{Extern, Externs, Machine, Value};

const STYLES: [Style; 4] = [Style::UdonSharp, Style::Branching, Style::Tangled, Style::Soup];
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

/// The same log, and whether it ends where the class says that it can't follow the program.
fn as_tree(class: &Class) -> (Vec<String>, bool) {
    let chance = Chance::default();
    let mut interpreter = Interpreter::new(class, move || chance.next(), MOST_STEPS);
    for _ in 0..RUNS {
        if let Err(stop) = interpreter.send("Run") {
            return (interpreter.log, matches!(stop, Stop::Gap));
        }
        let fields = FIELDS.map(|name| format!("{name} = {}", interpreter.field(name)));
        interpreter.log.extend(fields);
    }
    (interpreter.log, false)
}

fn choices() -> impl Strategy<Value = [Vec<u8>; METHODS.len()]> {
    prop::array::uniform(prop::collection::vec(any::<u8>(), 0..160))
}

/// The same ones each time.
fn samples(count: usize, style: Style) -> impl Iterator<Item = String> {
    let mut runner = TestRunner::new(crate::properties::config());
    (0..count).map(move |_| {
        generator::program(&choices().new_tree(&mut runner).unwrap().current(), style)
    })
}

fn sources() -> impl Strategy<Value = (Style, String)> {
    (choices(), prop::sample::select(&STYLES))
        .prop_map(|(it, style)| (style, generator::program(&it, style)))
}

proptest! {
#![proptest_config(crate::properties::config())]

#[test]
fn the_recovered_tree_does_the_same((style, source) in sources()) {
    let program = crate::assemble(&source).unwrap();
    let text = || crate::decompile(&program, None).unwrap().to_string();
    let class = super::recover(&Analysis::of(&program, None), None, None, &mut |_, _| {});
    let (mut expected, has_ended) = in_machine(&program);
        let (mut found, has_gap) = as_tree(&class);
        // An address that is set just before a jump can pass for a call, and confuse a recursion.
        if has_gap && style >= Style::Tangled {
            expected.truncate(found.len());
        }
    if !has_ended {
        found.truncate(expected.len());
    }
    prop_assert_eq!(found, expected, "{}", text());

    } }

/// One that leaves a loop from the only case of a `switch` that goes on is about all that remains.
#[test]
fn code_from_a_language_without_goto_rarely_keeps_one() {
    let texts = samples(40, Style::UdonSharp).map(|source| {
        crate::decompile(&crate::assemble(&source).unwrap(), None).unwrap().to_string()
    });
    let tangled: Vec<_> = texts.filter(|text| text.contains("goto ")).collect();
    assert!(tangled.len() <= 1, "{}", tangled.concat());
}

/// `FOLDER=out COUNT=10 cargo test --lib write_programs -- --ignored`
#[test]
#[ignore = "a tool, which gives a C# compiler this many programs of each style"]
fn write_programs() {
    let [folder, count] = ["FOLDER", "COUNT"].map(|name| std::env::var(name).unwrap());
    for style in STYLES {
        for (number, source) in samples(count.parse().unwrap(), style).enumerate() {
            std::fs::write(format!("{folder}/{style:?}{number}.uasm"), source).unwrap();
        }
    }
}

/// `UASM=door.uasm cargo test --lib dump_each_pass -- --ignored --nocapture`
#[test]
#[ignore = "a tool, which prints the tree after each pass"]
fn dump_each_pass() {
    let source = std::fs::read_to_string(std::env::var("UASM").unwrap()).unwrap();
    let program = crate::assemble(&source).unwrap();
    let mut dump = |pass: &str, class: &Class| println!("== after {pass}\n{class}");
    super::recover(&Analysis::of(&program, None), None, None, &mut dump);
}
