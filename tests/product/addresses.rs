//! Code addresses in the heap are found by their use, and other numbers stay numbers.

use udonasm::{assemble, disassemble};

const GET: &str = "EXTERN, \"SystemUInt32Array.__Get__SystemInt32__SystemUInt32\"";
const ADD: &str = "EXTERN, \"SystemUInt32.__op_Addition__SystemUInt32_SystemUInt32__SystemUInt32\"";
const LOG: &str = "EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"";
const HALT: &str = "JUMP, 0xFFFFFFFC";
const RETURN: &str = "PUSH, r COPY JUMP_INDIRECT, r";

/// Disassembles `code`, in which `a` and `b` start out as the address of `@here`.
fn text_of(code: &str) -> String {
    let data = "a: %SystemUInt32, @here  b: %SystemUInt32, @here  r: %SystemUInt32, 0  t: %SystemUInt32, 0 \
                i: %SystemInt32, 0  table: %SystemUInt32Array, { @here, _start, 0xFFFFFFFC }";
    disassemble(
        &assemble(&format!(
            ".data_start {data} .data_end .code_start .export _start _start: {code} .code_end"
        ))
        .unwrap(),
    )
    .unwrap()
}

/// The variables whose value prints with a label.
fn labelled(code: &str) -> Vec<String> {
    let text = text_of(code);
    let declarations = text.lines().filter_map(|line| line.trim().split_once(": %"));
    declarations
        .filter(|(_, value)| value.contains(['@', '_']))
        .map(|(name, _)| name.to_owned())
        .collect()
}

#[test]
fn a_pushed_return_address_is_found_past_other_calls() {
    assert_eq!(
        labelled(&format!("PUSH, a PUSH, b {LOG} JUMP, @f @here: {HALT} @f: {RETURN}")),
        ["a"]
    );
}

#[test]
fn an_argument_that_equals_the_return_address_stays_a_number() {
    assert_eq!(
        labelled(&format!(
            "PUSH, a PUSH, b JUMP, @f @here: {HALT} @f: PUSH, t COPY PUSH, t {LOG} {RETURN}"
        )),
        ["a"]
    );
    assert_eq!(labelled(&format!("PUSH, b JUMP, @f @here: {HALT} @f: {LOG} {HALT}")), [""; 0]);
}

#[test]
fn a_copied_return_address_need_not_follow_the_jump() {
    assert_eq!(
        labelled(&format!("PUSH, a PUSH, r COPY JUMP, @f NOP @here: {HALT} @f: JUMP_INDIRECT, r")),
        ["a"]
    );
}

#[test]
fn a_temporary_that_also_carries_a_number_does_not_make_it_an_address() {
    let code = format!(
        "PUSH, b PUSH, t COPY PUSH, t {LOG} PUSH, a PUSH, t COPY JUMP, @f @here: {HALT} @f: JUMP_INDIRECT, t"
    );
    assert_eq!(labelled(&code), ["a"]);
}

#[test]
fn a_return_address_in_dead_code_or_of_a_call_that_never_returns_is_found() {
    assert_eq!(labelled(&format!("{HALT} PUSH, a JUMP, @f @here: {HALT} @f: {RETURN}")), ["a"]);
    assert_eq!(labelled(&format!("PUSH, a JUMP, @f @here: {HALT} @f: JUMP, @f")), ["a"]);
}

#[test]
fn a_jump_table_is_found_and_keeps_its_halting_address() {
    let text =
        text_of(&format!("PUSH, table PUSH, i PUSH, t {GET} JUMP_INDIRECT, t @here: {HALT}"));
    assert!(text.contains("{ @_start_1, _start, 0xFFFFFFFC }") && !text.contains('#'), "{text}");
    assert_eq!(
        labelled(&format!("PUSH, table PUSH, i PUSH, t {GET} PUSH, t {LOG} @here: {HALT}")),
        [""; 0]
    );
}

#[test]
fn a_computed_jump_has_its_base_found_and_gets_a_comment() {
    let code = format!("PUSH, r PUSH, a PUSH, t {ADD} JUMP_INDIRECT, t @here: {HALT}");
    assert_eq!(labelled(&code), ["a"]);
    assert!(text_of(&code).contains("# targets can't be told"));
}

#[test]
fn names_do_not_shift_when_other_code_changes() {
    let functions =
        format!("PUSH, a JUMP, @f @here: {HALT} other: JUMP, @on NOP @on: {HALT} @f: {RETURN}");
    let tail = |text: String| text[text.find("\n\n    other:").unwrap()..].to_owned();
    assert_eq!(
        tail(text_of(&functions)),
        tail(text_of(&format!("JUMP, @new POP @new: {functions}")))
    );
}
