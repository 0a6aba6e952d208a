//! Each kind of fault, and what it reports.

use udonasm::vm::{Error, Machine};

use crate::support::{call, fault, program};

#[test]
fn each_fault_names_its_cause_and_its_address() {
    let data = "n: %SystemInt32, 5  zero: %SystemInt32, 0  s: %SystemString, null  a: %SystemInt32Array, { 1, 2 }
        odd: %SystemUInt32, 2  texts: %SystemStringArray, { null }  key: %UnityEngineKeyCode, 32";
    let cases = [
        ("POP".into(), 0, "stack underflow: the instruction takes 1, and the stack holds 0"),
        (
            "PUSH, n COPY".into(),
            8,
            "stack underflow: the instruction takes 2, and the stack holds 1",
        ),
        (
            call("SystemMath.__Abs__SystemInt32__SystemInt32", "n"),
            8,
            "stack underflow: the instruction takes 2, and the stack holds 1",
        ),
        (
            "PUSH, n JUMP_IF_FALSE, 0".into(),
            8,
            "wrong type: expected SystemBoolean, found SystemInt32",
        ),
        ("JUMP_INDIRECT, n".into(), 0, "wrong type: expected SystemUInt32, found SystemInt32"),
        ("EXTERN, n".into(), 0, "wrong type: expected SystemString, found SystemInt32"),
        (
            call("SystemSingleArray.__Get__SystemInt32__SystemSingle", "a zero n"),
            24,
            "wrong type: expected SystemSingleArray, found SystemInt32Array",
        ),
        (
            call("SystemObjectArray.__Set__SystemInt32_SystemObject__SystemVoid", "texts zero n"),
            24,
            "wrong type: expected SystemString, found SystemInt32",
        ),
        (
            call("SystemString.__get_Length__SystemInt32", "s n"),
            16,
            "null reference: expected SystemString, found null",
        ),
        (
            call("SystemInt32Array.__Get__SystemInt32__SystemInt32", "a n n"),
            24,
            "index out of range: the index is 5, and the length is 2",
        ),
        (
            call("SystemInt32.__op_Division__SystemInt32_SystemInt32__SystemInt32", "n zero n"),
            24,
            "DivideByZeroException: attempted to divide by zero",
        ),
        ("NOP JUMP, 6".into(), 4, "unaligned jump: 0x00000006 is not a multiple of 4"),
        ("JUMP_INDIRECT, odd".into(), 0, "unaligned jump: 0x00000002 is not a multiple of 4"),
        ("JUMP, 12 ANNOTATION, 3".into(), 12, "unknown opcode 0x00000003"),
        ("JUMP, 0xFFFFFFFE".into(), 0, "unaligned jump: 0xFFFFFFFE is not a multiple of 4"),
        ("PUSH, 511 PUSH, n COPY".into(), 16, "heap index 511 was never set"),
        ("PUSH, n .raw_word 1".into(), 8, "the code ends in the middle of this instruction"),
        ("PUSH, n PUSH, 512 COPY".into(), 16, "heap index 512 is outside the heap"),
        (
            call("UnityEngineTime.__get_time__SystemSingle", "n"),
            8,
            "unsupported extern UnityEngineTime.__get_time__SystemSingle",
        ),
        (
            call("SystemObject.__ToString__SystemString", "key s"),
            16,
            "the name of a UnityEngineKeyCode needs the engine",
        ),
    ];
    for (code, address, message) in cases {
        let fault = fault(data, &code);
        assert_eq!(
            (fault.address.0, fault.cause.to_string().as_str()),
            (address, message),
            "{code}"
        );
    }
}

#[test]
fn a_program_that_vrchat_refuses_does_not_load() {
    let score = r#".type %Score, "Game.Score, Assembly-CSharp", class"#;
    for (data, code, reason) in [
        ("", "JUMP, 0xFFFFFFFC .raw_word 3", "0x00000003 at 0x00000008 is no opcode"),
        ("", "NOP .raw_byte 0", "the code ends in a part of a word, at 0x00000004"),
        (&format!("{score} s: %Score, null"), "", "no type `Game.Score, Assembly-CSharp`"),
        ("c: %UnityEngineCamera, this", "", "`this` can't be a UnityEngineCamera"),
        (".raw_export ghost", "", "`ghost` is exported, but has no symbol"),
        ("", ".raw_export Ghost", "`Ghost` is exported, but has no symbol"),
        ("v: %SystemInt32, 1 .raw_symbol w, %SystemInt32, v", "", "name one heap slot"),
    ] {
        let error = Machine::new(&program(data, code)).err();
        let is_refused = matches!(&error, Some(Error::Unloadable(found)) if found.contains(reason));
        assert!(is_refused, "{data}{code}: {error:?}");
    }
    let as_a_value = format!("{score} t: %SystemType, typeof(%Score)");
    assert!(Machine::new(&program(&as_a_value, "")).is_ok());
}

#[test]
fn an_extern_that_udon_lacks_is_not_made_up() {
    for signature in [
        "SystemInt64.__op_Remainder__SystemInt64_SystemInt64__SystemInt64",
        "SystemString.__get_Chars__SystemInt32__SystemChar",
        "SystemInt32ArrayArray.__get_Length__SystemInt32",
    ] {
        assert_eq!(
            fault("", &call(signature, "")).cause.to_string(),
            format!("unsupported extern {signature}")
        );
    }
}

#[test]
fn a_fault_shows_the_arguments_apart_from_the_rest_of_the_stack() {
    let code = call("SystemInt32.__Parse__SystemString__SystemInt32", "low high text n");
    let data = format!(
        r#"low: %SystemByte, 1  high: %SystemUInt32, 2  n: %SystemInt32, 0  text: %SystemString, "{}""#,
        "x".repeat(500)
    );
    let fault = fault(&data, &code);
    let shown = |operands: &[udonasm::vm::Operand]| {
        operands.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(
        shown(&fault.arguments),
        [format!("text = \"{}\"…", "x".repeat(80)), "n = 0".into()]
    );
    assert_eq!(shown(&fault.stack), ["high = 2", "low = 1"]);
}
