//! What text means: the SDK's rules, and the extensions.

use udonasm::{Disassembler, Error, Format, assemble, disassemble};

use crate::sandbox::{HELLO, asset, compile, sources_in, with_settings};

fn text_of(source: &str) -> String {
    disassemble(&assemble(source).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

/// How the disassembler spells a type and value.
fn respelt(value: &str) -> String {
    let text = text_of(&format!(".data_start v: {value} .data_end"));
    text.lines()
        .find_map(|line| line.trim().strip_prefix("v: ")?.split_once(", "))
        .unwrap()
        .1
        .to_owned()
}

fn holds(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.windows(needle.len()).any(|window| window == needle)
}

#[test]
fn values_have_the_meaning_that_the_sdk_gives_them() {
    for (value, expected) in [
        ("%SystemDouble, 0.1", "0.10000000149011612"),
        ("%SystemDouble, 16777217", "16777217"),
        ("%SystemInt32, 0xFFFFFFFF", "-1"),
        ("%SystemInt32, - 007", "-7"),
        ("%SystemUInt32, 5U", "5"),
        ("%SystemSingle, 0X10", "16.0"),
        ("%SystemSingle, -0.0", "-0.0"),
        ("%SystemSingle, 1.00000005960464477539062500001", "1.0"),
        ("%SystemString, \"a\\\\nb\\t\"", "\"a\\\\nb\\t\""),
        ("%SystemString, \"a\nb\"", "\"a\\nb\""),
        ("%SystemString, \"a\r\nb\"", "e\"a\\r\\nb\""),
        ("%SystemInt32, null", "0"),
    ] {
        assert_eq!(respelt(value), expected, "{value}");
    }
}

#[test]
fn values_are_stored_as_dotnet_stores_them() {
    let guid = [
        0x33, 0x22, 0x11, 0x00, 0x55, 0x44, 0x77, 0x66, 0x88, 0x99, 0xAA, 0xBB, 0xCC, 0xDD, 0xEE,
        0xFF,
    ];
    for (value, bytes) in [
        ("%SystemDecimal, -429496729.7", &[0, 0, 1, 0x80, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0][..]),
        ("%SystemGuid, \"00112233-4455-6677-8899-aabbccddeeff\"", &guid),
        ("%UnityEngineSpace, -2", &[0xFE, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0]),
        ("%SystemDouble, 0.1d", &0.1_f64.to_le_bytes()),
        ("%SystemSingle, NaN", &[0, 0, 0xC0, 0xFF]),
    ] {
        let blob = compile(&format!(".data_start v: {value} .data_end"), Format::Odin);
        assert!(holds(&blob, &[b"V\0a\0l\0u\0e\0", bytes].concat()), "{value}");
    }
}

#[test]
fn a_string_operand_takes_the_next_slot_once_and_never_merges_with_a_variable() {
    let source = r#".data_start a: %SystemString, "x" .data_end
        .code_start PUSH, "x" PUSH, b PUSH, "x" PUSH, a .code_end
        .data_start b: %SystemInt32, 0 .data_end"#;
    let code = [1, 1, 1, 2, 1, 1, 1, 0].map(u32::to_be_bytes);
    assert!(holds(&compile(source, Format::Odin), code.as_flattened()));
}

#[test]
fn the_heap_grows_past_the_capacity_of_the_sdk() {
    let source = format!(
        ".data_start {} .data_end",
        (0..600).map(|n| format!("v{n}: %SystemInt32, 0\n")).collect::<String>()
    );
    assert!(holds(
        &compile(&source, Format::Odin),
        &[b"i\0t\0y\0", &600_u32.to_le_bytes()[..]].concat()
    ));
}

#[test]
fn each_generation_has_its_own_fields() {
    let fields = [
        "serializedProgramBytesString",
        "serializedProgramCompressedBytes",
        "serializedSignature",
        "networkCalling",
    ];
    for generation in 1..=4 {
        let asset = asset(&with_settings(&format!(".generation {generation}"), HELLO));
        assert_eq!(
            fields.map(|field| asset.contains(field)),
            [1, 2, 3, 4].map(|since| generation >= since)
        );
        assert!(matches!(udonasm::verify(asset.as_bytes()).unwrap(), udonasm::Verdict::Identical));
    }
}

#[test]
fn macros_take_arguments_nest_and_have_labels_of_their_own() {
    let with_macros = ".data_start a: %SystemBoolean, true .data_end
        .macro_start skip_unless($flag) PUSH, $flag JUMP_IF_FALSE, @over NOP @over: .macro_end
        .code_start twice(a) .code_end
        .macro_start twice($x) skip_unless($x) skip_unless($x) .macro_end";
    let by_hand = ".data_start a: %SystemBoolean, true .data_end
        .code_start PUSH, a JUMP_IF_FALSE, 20 NOP PUSH, a JUMP_IF_FALSE, 40 NOP .code_end";
    assert_eq!(text_of(with_macros), text_of(by_hand));
}

#[test]
fn sdk_text_passes_the_sdk_check_and_is_the_same_program() {
    let interleaved = r#".code_start a: PUSH, "x" JUMP, "y" .code_end .data_start v: %SystemInt32, 1 .data_end .code_start PUSH, v JUMP, a .code_end"#;
    let subroutine =
        sources_in("examples").into_iter().find(|(name, _)| name == "subroutine").unwrap().1;
    for source in [HELLO, interleaved, &subroutine] {
        let lowered = Disassembler::new().sdk(true).run(&assemble(source).unwrap()).unwrap();
        assert_eq!(
            udonasm::Checker::new().sdk(true).text(&lowered).report.errors(),
            0,
            "{lowered}"
        );
        assert_eq!(compile(&lowered, Format::Odin), compile(source, Format::Odin));
    }
}

#[test]
fn all_that_the_sdk_cannot_express_is_listed() {
    let source = r#".data_start a: %SystemBoolean, true  b: %SystemBoolean, false  c: %SystemString, e"\""  d: %SystemDouble, 0.1d .data_end
        .code_start .network Open, 1 .code_end"#;
    let Err(Error::Inexpressible(obstacles)) =
        Disassembler::new().sdk(true).run(&assemble(source).unwrap())
    else {
        panic!()
    };
    let expected = [
        "the network entry point `Open`",
        "the value of `a`, true",
        r#"the value of `c`, e"\"""#,
        "the value of `d`, 0.1d",
    ];
    assert_eq!(obstacles, expected);
}

#[test]
fn formatting_keeps_comments_and_the_program_and_is_idempotent() {
    let messy = "# top\n.data_start a :%SystemInt32,- 1 # why\n\n\n b: %SystemInt32Array, {1, # one\n 2} c: %SystemString, \"x\r\n y\"\n\
                 # last\n.data_end .code_start _start: PUSH,\na # pushed\nPOP @x: .code_end # end";
    let format =
        |text: &str| String::from_utf8(udonasm::format(text.as_bytes()).unwrap().unwrap()).unwrap();
    let tidy = format(messy);
    insta::assert_snapshot!("formatted", tidy.replace('\r', "␍"));
    assert_eq!(format(&tidy), tidy);
    assert_eq!(asset(&tidy), asset(messy));
}

#[test]
fn the_text_in_the_manual_assembles() {
    let pages = [include_str!("../../docs/language.md"), include_str!("../../docs/format.md")];
    let blocks: Vec<_> = pages.iter().flat_map(|it| it.split("```uasm\n").skip(1)).collect();
    assert!(blocks.len() > 3);
    for block in blocks {
        text_of(block.split_once("```").unwrap().0);
    }
}

/// Large texts are parsed in halves, and linted while they are saved.
#[test]
fn a_large_text_reads_the_same_wherever_its_middle_falls() {
    let lines = "        PUSH, v\n        POP\n".repeat(8000);
    let text = |value: &str, code: &str| {
        format!(".data_start v: %SystemString, \"{value}\" .data_end\n.code_start\n{code}.code_end")
    };
    let in_string = text_of(&text(&lines, ""));
    assert_eq!(in_string.matches("PUSH, v\\n").count(), 8000);
    let in_one_piece = text("", &lines.replace("    ", " "));
    let checker = udonasm::Checker::new();
    let compiled = |text: &str| {
        checker.compile(udonasm::Input::read(text).unwrap(), Format::Odin, "").unwrap()
    };
    assert_eq!(compiled(&text("", &lines)).bytes, Some(compile(&in_one_piece, Format::Odin)));
    let warned = compiled(&text("", &format!(".export _start _start:\n{lines}POP\n")));
    assert!(warned.bytes.is_some() && warned.checked.report.codes().eq(["stack-underflow"]));
    let broken = compiled(&text("", &format!("{lines}PUSH,,\n")));
    assert!(broken.bytes.is_none() && broken.checked.report.to_string().contains(":16003:"));
}
