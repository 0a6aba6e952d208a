//! In a review of C#, one edit never hides another in the same method.

use proptest::prelude::*;
use proptest::sample::Index;

use super::config;
use super::review::change_instruction;
use crate::vm::Machine;
use crate::{LineKind, Program, Subject, assemble, diff_csharp, disassemble};

/// Writes an event as a compiler would, with one choice from `choices` for each statement.
struct Writer<'a> {
    choices: std::slice::Iter<'a, u8>,
    data: String,
    /// An instruction or a label each.
    code: Vec<String>,
    count: usize,
}

impl Writer<'_> {
    fn lines(&mut self, text: &str) {
        self.code.extend(text.split("; ").map(str::to_owned));
    }

    fn temporary(&mut self, ty: &str) -> String {
        self.count += 1;
        self.data += &format!("__intnl_System{ty}_{}: %System{ty}, null\n", self.count);
        format!("__intnl_System{ty}_{}", self.count)
    }

    fn operation(&mut self, name: &str, operands: [&str; 2], result: &str) -> String {
        let slot = self.temporary(result);
        let signature = format!("SystemInt32.__op_{name}__SystemInt32_SystemInt32__System{result}");
        let [left, right] = operands;
        self.lines(&format!("PUSH, {left}; PUSH, {right}; PUSH, {slot}; EXTERN, \"{signature}\""));
        slot
    }

    fn unless(&mut self, limit: u8, label: &str) {
        let holds = self.operation("LessThan", ["total", &format!("={limit}")], "Boolean");
        self.lines(&format!("PUSH, {holds}; JUMP_IF_FALSE, {label}"));
    }

    fn log(&mut self, operand: &str) {
        self.lines(&format!(
            "PUSH, {operand}; EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\""
        ));
    }

    /// `exit` is where `break` goes.
    fn block(&mut self, exit: &str) {
        while let Some(&choice) = self.choices.next() {
            self.count += 1;
            let [start, end] = ["start", "end"].map(|it| format!("@{it}{}", self.count));
            match choice % 12 {
                0..=2 => return,
                3 => self.log(&format!("\"text {}\"", self.count)),
                4 | 5 => {
                    let sum = self.operation("Addition", ["total", &format!("={choice}")], "Int32");
                    self.lines(&format!("PUSH, {sum}; PUSH, total; COPY"));
                }
                6 => {
                    self.unless(choice, &start);
                    self.block(exit);
                    self.lines(&format!("JUMP, {end}; {start}:"));
                    self.block(exit);
                    self.lines(&format!("{end}:"));
                }
                7 | 8 => {
                    self.lines(&format!("{start}:"));
                    self.unless(choice, &end);
                    self.block(&end);
                    self.lines(&format!("JUMP, {start}; {end}:"));
                }
                9 => self.unless(choice, exit),
                // What follows never runs.
                10 => self.lines(&format!("JUMP, {exit}")),
                _ => {
                    self.lines(&format!("PUSH, =false; JUMP_IF_FALSE, {end}"));
                    self.block(exit);
                    self.lines(&format!("{end}:"));
                }
            }
        }
    }
}

/// The event logs `word` first. `extra` goes in at `place`.
fn program(choices: &[u8], word: &str, (place, extra): (Index, &str)) -> Program {
    let mut writer =
        Writer { choices: choices.iter(), data: String::new(), code: Vec::new(), count: 0 };
    let word = format!("\"{word}\"");
    writer.log(&word);
    while writer.choices.len() > 0 {
        writer.block("@last");
    }
    writer.lines("@last:");
    writer.log("total");
    writer.code.insert(place.index(writer.code.len()), extra.to_owned());
    let (data, code) = (writer.data, writer.code.join("\n"));
    assemble(&format!(
        ".data_start total: %SystemInt32, 0  {data} .data_end
         .code_start .export _start _start: {code} JUMP, 0xFFFFFFFC .code_end"
    ))
    .unwrap()
}

/// What a reviewer is told, without the context and the numbers of lines.
fn told(old: &Program, new: &Program) -> Vec<String> {
    let review = diff_csharp(old, new, None).unwrap();
    let lines = review.hunks.iter().flat_map(|hunk| &hunk.lines);
    let lines = lines.filter(|line| line.kind != LineKind::Context);
    let unseen = review.changes.iter().filter(|it| it.subject == Subject::OnlyInstructions);
    let lines = lines.map(|line| format!("{:?} {}", line.kind, line.text.trim()));
    lines.chain(unseen.map(|change| format!("only instructions: {}", change.name))).collect()
}

/// What the event logs first and whether it faults, from several starts.
fn behaviour(program: &Program) -> Vec<Option<(Vec<String>, bool)>> {
    let from = |total: i32| {
        let mut lines = Vec::new();
        let mut machine = Machine::new(program).ok()?;
        machine.on_log(|_, message| {
            lines.push(message.to_owned());
            Ok(())
        });
        machine.set("total", total).ok()?;
        machine.set_max_steps(MOST_STEPS);
        let faults = machine.start().is_err() && machine.steps() < MOST_STEPS;
        drop(machine);
        Some((lines.into_iter().take(8).collect(), faults))
    };
    [0, 40, 100, 160, 220, 300].map(from).into()
}

const MOST_STEPS: u64 = 5000;

/// These show wherever they are put, also where they never run or change nothing.
const INSERTIONS: [&str; 5] = [
    "NOP",
    "PUSH, total POP",
    "PUSH, =7 PUSH, total COPY",
    "PUSH, \"extra\" EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"",
    "ANNOTATION, 0x5",
];

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: u32::MAX, ..config() })]

    #[test]
    fn an_edit_shows_beside_another_in_the_same_method(
        choices in prop::collection::vec(any::<u8>(), 1..16),
        place: Index,
        edit in 0..1000_u32,
    ) {
        let [old, first] = ["old", "new"].map(|word| program(&choices, word, (place, "")));
        let (alone, mut both) = (told(&old, &first), first.clone());
        prop_assert_eq!(&alone, &["Removed Debug.Log(\"old\");", "Added Debug.Log(\"new\");"]);
        let (kind, choice) = (edit as usize % 12, edit / 12);
        match INSERTIONS.get(kind) {
            Some(extra) => both = program(&choices, "new", (place, extra)),
            None if kind == INSERTIONS.len() => both = program(&choices, "new", (place, "JUMP, @last")),
            None => prop_assume!(change_instruction(&mut both, place, choice).is_some()),
        }
        prop_assume!(kind < INSERTIONS.len() || behaviour(&first) != behaviour(&both));
        let texts = [&first, &both].map(|program| disassemble(program).unwrap());
        prop_assert_ne!(told(&old, &both), alone, "{}\n{}", texts[0], texts[1]);
    }
}
