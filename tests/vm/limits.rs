//! Programs that would exhaust the memory, the stack or the user's patience.

use udonasm::vm::Machine;

use crate::behaviour::send;
use crate::support::{call, fault, program};

const NEW_OBJECTS: &str = "SystemObjectArray.__ctor__SystemInt32__SystemObjectArray";
const STORE: &str = "SystemObjectArray.__Set__SystemInt32_SystemObject__SystemVoid";

#[test]
fn each_limit_stops_the_run_and_is_named() {
    let data = r#"most: %SystemInt32, 2147483647  a: %SystemObject, null
        s: %SystemString, "ab"  t: %SystemType, typeof(%SystemInt32)  self: %VRCUdonUdonBehaviour, this"#;
    let forever = |code: String| code + "JUMP, _start";
    let pad = "SystemString.__PadLeft__SystemInt32__SystemString";
    for (code, limit) in [
        (call(NEW_OBJECTS, "most a"), "run memory"),
        (call(pad, "s most s"), "string length"),
        (
            forever(call(
                "SystemString.__Concat__SystemString_SystemString__SystemString",
                "s s s",
            )),
            "string length",
        ),
        (forever("PUSH, a ".repeat(30)), "stack size"),
        (send("_start"), "event nesting"),
        (forever(call("SystemType.__MakeArrayType__SystemType", "t t")), "array type nesting"),
    ] {
        let message = fault(data, &code).cause.to_string();
        assert!(message.contains(&format!("over the {limit} limit")), "{code}: {message}");
    }
}

#[test]
fn an_endless_loop_over_a_large_string_runs_out_of_work_long_before_steps() {
    let data =
        r#"s: %SystemString, ""  length: %SystemInt32, 4000000  same: %SystemBoolean, false"#;
    let code = call("SystemString.__PadLeft__SystemInt32__SystemString", "s length s")
        + "@again:"
        + &call("SystemObject.__Equals__SystemObject__SystemBoolean", "s s same")
        + "JUMP, @again";
    assert!(fault(data, &code).cause.to_string().contains("extern work"));
}

#[test]
fn a_loop_over_numbers_and_arrays_allocates_nothing() {
    let data = "i: %SystemInt32, 0  one: %SystemInt32, 1  x: %SystemSingle, 0  done: %SystemBoolean, false  a: %SystemInt32Array, { 0, 0 }";
    let code = [
        &call("SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32", "i one i"),
        &call("SystemInt32Array.__Set__SystemInt32_SystemInt32__SystemVoid", "a one i"),
        &call("SystemInt32Array.__Get__SystemInt32__SystemInt32", "a one i"),
        &call("SystemConvert.__ToSingle__SystemInt32__SystemSingle", "i x"),
        &call("UnityEngineMathf.__Sqrt__SystemSingle__SystemSingle", "x x"),
        "PUSH, i PUSH, x COPY NOP PUSH, done JUMP_IF_FALSE, _start",
    ];
    let program = program(data, &code.concat());
    let allocations = |rounds: u64| {
        let mut machine = Machine::new(&program).unwrap();
        machine.set_max_steps(rounds * 24);
        allocation_counter::measure(|| assert!(machine.start().is_err())).count_total
    };
    // The first run fills the thread's table of types. The rest is linking, and the final fault.
    let [_, short, long] = [1000, 1000, 9000].map(allocations);
    assert_eq!(short, long);
}

#[test]
fn memory_that_is_freed_no_longer_counts() {
    let data = r#"s: %SystemString, ""  length: %SystemInt32, 4000000  copy: %SystemString, null"#;
    let code = call("SystemString.__PadLeft__SystemInt32__SystemString", "s length s")
        + &call("SystemString.__Copy__SystemString__SystemString", "s copy").repeat(100);
    let program = program(data, &code);
    assert!(Machine::new(&program).unwrap().start().is_ok());
}

#[test]
fn a_very_long_chain_of_arrays_is_printed_and_freed_without_recursion() {
    let data = "zero: %SystemInt32, 0  one: %SystemInt32, 1  head: %SystemObject, null  link: %SystemObject, null";
    let code = call(NEW_OBJECTS, "one link")
        + &call(STORE, "link zero head")
        + "PUSH, link PUSH, head COPY JUMP, _start";
    let program = program(data, &code);
    let mut machine = Machine::new(&program).unwrap();
    machine.set_max_steps(1_000_000);
    assert!(machine.start().unwrap_err().to_string().contains("step limit"));
    assert!(machine.get("head").unwrap().to_string().contains("{ … }"));
}
