//! Code that was edited at random still has a text, a class and a diff, and none takes forever.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use udonasm::inspect::Audit;
use udonasm::{Disassembler, LineKind, assemble, diff, diff_csharp, disassemble};

use crate::sandbox::{asset, sources_in};

#[derive(Clone, Debug)]
enum Edit {
    Delete,
    Repeat,
    Swap,
    Jump,
    Branch,
}

fn disassemblies() -> Vec<String> {
    let sources = ["tests/conventions", "tests/decompile"].into_iter().flat_map(sources_in);
    sources.map(|(_, source)| disassemble(&assemble(&source).unwrap()).unwrap()).collect()
}

fn edits() -> impl Strategy<Value = Vec<(Edit, [Index; 2])>> {
    let edit = select(&[Edit::Delete, Edit::Repeat, Edit::Swap, Edit::Jump, Edit::Branch]);
    prop::collection::vec((edit, any::<[Index; 2]>()), 1..8)
}

fn edited(text: &str, edits: &[(Edit, [Index; 2])]) -> String {
    let (data, code) = text.split_once(".code_start").unwrap();
    let mut lines: Vec<_> = code.lines().map(str::to_owned).collect();
    let instructions: Vec<_> =
        (0..lines.len()).filter(|&at| lines[at].starts_with("        ")).collect();
    let labels: Vec<_> = code.lines().filter_map(|line| line.trim().strip_suffix(':')).collect();
    for (edit, [first, second]) in edits {
        let (at, other, label) =
            (*first.get(&instructions), *second.get(&instructions), second.get(&labels));
        match edit {
            Edit::Delete => lines[at].clear(),
            Edit::Repeat => lines[at] = format!("{}\n{}", lines[at], lines[other]),
            Edit::Swap => lines.swap(at, other),
            Edit::Jump => lines[at] += &format!("\nJUMP, {label}"),
            Edit::Branch => lines[at] += &format!("\nPUSH, 0 JUMP_IF_FALSE, {label}"),
        }
    }
    format!("{data}.code_start{}", lines.join("\n"))
}

fn is_instruction(line: &str) -> bool {
    let first = line.trim_start().split([',', ' ']).next().unwrap();
    "NOP PUSH POP JUMP_IF_FALSE JUMP EXTERN ANNOTATION JUMP_INDIRECT COPY"
        .split(' ')
        .any(|it| it == first)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0x5544_4F4E),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edit_keeps_the_round_trip_and_shows_in_both_diffs(text in select(disassemblies()), edits in edits()) {
        let source = edited(&text, &edits);
        let (old, new) = (assemble(&text).unwrap(), assemble(&source).unwrap());
        let annotated = Disassembler::new().run_with_csharp(&new, None).unwrap();
        prop_assert!(asset(&annotated) == asset(&source), "{}", annotated);
        let (instructions, csharp) = (diff(&old, &new).unwrap(), diff_csharp(&old, &new, None).unwrap());
        let [before, after] = [&old, &new].map(|it| it.instructions().map(|it| it.opcode()).collect::<Vec<_>>());
        let count = |kind| {
            let lines = instructions.hunks.iter().flat_map(|hunk| &hunk.lines);
            lines.filter(|line| line.kind == kind && is_instruction(&line.text)).count()
        };
        prop_assert_eq!(before.len() + count(LineKind::Added), after.len() + count(LineKind::Removed));
        let shown = csharp.count(LineKind::Added) + csharp.count(LineKind::Removed);
        prop_assert!(before == after || shown > 0, "the C# hides a change in {}", source);
        Audit::of(&new, None);
    }
}

#[test]
fn a_recursion_that_eats_its_callers_stack_is_followed_to_an_end() {
    let source = r#".data_start
            link: %SystemUInt32, 0  first: %SystemUInt32, @first  second: %SystemUInt32, @second
            n: %SystemInt32, 0  more: %SystemBoolean, false
        .data_end
        .code_start .export _start
        _start: PUSH, first  PUSH, n  PUSH, n  PUSH, n  JUMP, @times
        @first: PUSH, second  PUSH, n  PUSH, n  JUMP, @times
        @second: JUMP, 0xFFFFFFFC
        @times: EXTERN, "SystemInt32.__op_Multiplication__SystemInt32_SystemInt32__SystemInt32"
            PUSH, link  COPY  PUSH, more  JUMP_IF_FALSE, _start  JUMP_INDIRECT, link
        .code_end"#;
    assert_eq!(asset(&disassemble(&assemble(source).unwrap()).unwrap()), asset(source));
}
