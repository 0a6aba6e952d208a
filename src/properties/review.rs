//! The diff reports every single change, and nothing but changes.

use proptest::prelude::*;
use proptest::sample::Index;

use super::{arbitrary, config};
use crate::base::scalar::Scalar;
use crate::program::*;
use crate::{LineKind, assemble, diff, diff_csharp, review_csharp, review_text};

/// Code as a compiler makes it: many look-alike temporaries, calls and a jump table. `first` is
/// where its counters start, and `reversed` turns the order of its slots and tables around.
fn compiled(steps: &[u8], first: usize, reversed: bool) -> Program {
    let mut data = vec![
        "score: %SystemInt32, 1".to_owned(),
        ".export score".to_owned(),
        ".sync score, linear".to_owned(),
    ];
    data.extend(
        [
            ".export back",
            "back: %SystemUInt32, 0",
            "__gintnl_SystemUInt32Array_0: %SystemUInt32Array, { @at0, @helper }",
        ]
        .map(str::to_owned),
    );
    let mut code = ".export _start _start:\n".to_owned();
    for (number, step) in steps.iter().enumerate() {
        let [temporary, constant, address] =
            ["intnl_SystemInt32", "const_SystemInt32", "gintnl_SystemUInt32"]
                .map(|stem| format!("__{stem}_{}", first + number));
        data.extend([
            format!("{temporary}: %SystemInt32, 0"),
            format!("{constant}: %SystemInt32, {}", step % 3),
        ]);
        code += &format!(
            "NOP @at{number}: PUSH, {constant} PUSH, {temporary} COPY PUSH, {temporary}\n"
        );
        code += &match step % 4 {
            0 => format!("JUMP_IF_FALSE, @at{}\n", usize::from(*step) % steps.len()),
            1 => "PUSH, score COPY\n".to_owned(),
            2 => "EXTERN, \"A.__f__SystemInt32__SystemVoid\"\n".to_owned(),
            _ => {
                data.push(format!("{address}: %SystemUInt32, @back{number}"));
                format!("POP PUSH, {address} JUMP, @helper @back{number}:\n")
            }
        };
    }
    if reversed {
        data.reverse();
    }
    let helper = "JUMP, 0xFFFFFFFC @helper: PUSH, back COPY JUMP_INDIRECT, back";
    assemble(&format!(
        ".data_start {} .data_end .code_start {code} {helper} .code_end",
        data.join("\n")
    ))
    .unwrap()
}

fn any_program() -> impl Strategy<Value = Program> {
    prop_oneof![
        arbitrary::program(),
        prop::collection::vec(any::<u8>(), 1..12).prop_map(|steps| compiled(&steps, 0, false))
    ]
}

/// `None` where the change doesn't apply, or only renumbers.
pub fn change_instruction(program: &mut Program, at: Index, other: u32) -> Option<()> {
    let instructions: Vec<_> = program.instructions().collect();
    let instruction = *instructions.get(at.index(instructions.len().max(1)))?;
    let Operation::Known(opcode, operand) = instruction.operation else { return None };
    let (offset, word) = match (opcode.operand(), other % 3) {
        (None, _) | (_, 0) => (
            0,
            *Opcode::ALL
                .iter()
                .cycle()
                .skip(other as usize)
                .find(|new| new.size() == opcode.size() && **new != opcode)? as u32,
        ),
        (Some(OperandKind::Address), _) => {
            (4, instructions[other as usize % instructions.len()].address.0)
        }
        (Some(OperandKind::Slot), _) => (4, other % (program.heap.len() as u32 + 1)),
    };
    let is_unused =
        instructions.iter().all(|instruction| instruction.slot() != Some(HeapIndex(word)));
    let is_renumbering = instruction.slot().is_some()
        && is_unused
        && program.slot(HeapIndex(word)).map(|slot| &slot.ty)
            == program.slot(HeapIndex(operand)).map(|slot| &slot.ty);
    (offset == 0 || (word != operand && !is_renumbering)).then(|| {
        program.code[instruction.address.0 as usize + offset..][..4]
            .copy_from_slice(&word.to_be_bytes())
    })
}

fn change_value(program: &mut Program, at: Index) -> Option<()> {
    let fields =
        program.objects.iter_mut().flat_map(|node| &mut node.fields).map(|field| &mut field.value);
    let mut values: Vec<_> =
        program.heap.iter_mut().map(|slot| &mut slot.value).chain(fields).collect();
    let at = at.index(values.len().max(1));
    let mut value = &mut **values.get_mut(at)?;
    loop {
        match value {
            Value::Scalar(scalar) => {
                *scalar = Scalar::from_bits(
                    scalar.kind(),
                    scalar.bits() ^ if scalar.as_u32().is_some() { 4 } else { 1 },
                )
            }
            Value::String(units) => *units = [units, &[0x20][..]].concat().into(),
            Value::Packed { bytes, .. } => *bytes.first_mut()? ^= 4,
            Value::Type(ty) => *ty = format!("{ty}2").into(),
            Value::UnityObject(index) => *index ^= 1,
            Value::Null => *value = Value::string(""),
            Value::Struct(node) => {
                value = &mut node.fields.last_mut()?.value;
                continue;
            }
            Value::Array { entries, .. } => {
                value = &mut entries.last_mut()?.value;
                continue;
            }
            _ => return None,
        }
        return Some(());
    }
}

fn change_row(program: &mut Program, which: u32) -> Option<()> {
    match which % 12 {
        0 => drop(program.variables.exports.pop()?),
        1 => drop(program.entry_points.exports.pop()?),
        2 => drop(program.variables.symbols.pop()?),
        3 => drop(program.entry_points.symbols.pop()?),
        4 => program.variables.symbols.first_mut()?.name.push_str("_renamed"),
        5 => program.variables.symbols.first_mut()?.ty = Some("Changed, A".into()),
        6 => program.sync.first_mut()?.properties.first_mut()?.mode += 1,
        7 => program.sync.push(program.sync.first()?.clone()),
        8 => program.network.first_mut()?.rate ^= 1,
        9 => program.unity_objects.first_mut()?.file_id ^= 1,
        10 => program.update_order = Some(program.update_order.unwrap_or(0) ^ 1),
        _ => program.heap_capacity += 1,
    }
    Some(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4 * config().cases, max_global_rejects: u32::MAX, ..config() })]

    #[test]
    fn any_single_change_is_reported(old in any_program(), part in 0..3, at: Index, choice in 0..1000_u32) {
        let mut new = old.clone();
        let changed = match part {
            0 => change_instruction(&mut new, at, choice),
            1 => change_value(&mut new, at),
            _ => change_row(&mut new, choice),
        };
        prop_assume!(changed.is_some());
        let texts = [&old, &new].map(|program| crate::disassemble(program).unwrap());
        prop_assert!(!diff(&old, &new).unwrap().is_empty(), "{}\n{}", texts[0], texts[1]);
        let (plain, csharp) = (diff(&old, &new).unwrap(), diff_csharp(&old, &new, None).unwrap());
        let shows_lines = |diff: &crate::Diff| diff.count(LineKind::Added) + diff.count(LineKind::Removed) > 0;
        prop_assert!(!csharp.is_empty() && shows_lines(&csharp) == shows_lines(&plain), "{}\n{}", texts[0], texts[1]);
        // A change that C# shows must not make it drop another.
        let reordered = Program { update_order: Some(12_345), ..old.clone() };
        let beside = [&old, &new].map(|it| serde_json::json!(diff_csharp(&reordered, it, None).unwrap()));
        prop_assert!(beside[0] != beside[1], "{}", serde_json::json!(plain));
        // Git's text shows a constant without its name, so it is only held to code and values.
        prop_assert!(part == 2 || review_text(&old).unwrap() != review_text(&new).unwrap(), "{}\n{}", texts[0], texts[1]);
        prop_assert!(part == 2 || review_csharp(&old).unwrap() != review_csharp(&new).unwrap());
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn renumbering_and_reordering_are_no_change(steps in prop::collection::vec(any::<u8>(), 1..12), first in 1..20_usize) {
        let (old, new) = (compiled(&steps, 0, false), compiled(&steps, first, true));
        prop_assert!(diff(&old, &new).unwrap().is_empty());
        prop_assert_eq!(review_text(&old).unwrap(), review_text(&new).unwrap());
        prop_assert!(diff_csharp(&old, &new, None).unwrap().is_empty());
        prop_assert_eq!(review_csharp(&old).unwrap(), review_csharp(&new).unwrap());
    }

    #[test]
    fn the_container_and_the_order_of_rows_are_no_change(old in arbitrary::program()) {
        let mut new = Program { container: Container::default(), ..old.clone() };
        new.variables.symbols.reverse();
        new.variables.exports.reverse();
        new.entry_points.symbols.reverse();
        new.sync.reverse();
        let hunks = diff(&old, &new).unwrap().hunks;
        prop_assert!(hunks.is_empty(), "{:#?}", hunks);
    }
}
