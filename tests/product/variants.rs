//! Files as people have them give the same program as clean ones.

use udonasm::{Format, Verdict, load, save, verify};

use crate::sandbox::{Sandbox, TOGGLE, asset, compile, with_hex, with_settings};

fn source() -> String {
    with_settings(".name \"Tür\" .signature \"00e0\" .network _interact, 5, (isOn)", TOGGLE)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn wrapped(digits: &str, line_start: &str) -> String {
    digits
        .as_bytes()
        .chunks(76)
        .map(|line| str::from_utf8(line).unwrap())
        .collect::<Vec<_>>()
        .join(line_start)
}

/// The ways in which any text file gets saved.
fn saved(text: &str) -> Vec<Vec<u8>> {
    let (marked, crlf) = (format!("\u{FEFF}{text}"), text.replace('\n', "\r\n"));
    let powershell = utf16(&format!("\u{FEFF}{crlf}"), u16::to_le_bytes);
    let in_utf16 = [powershell, utf16(&marked, u16::to_be_bytes), utf16(text, u16::to_le_bytes)];
    let others = [
        marked,
        crlf,
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
        format!("\n{text}\n\n"),
        text.replace('\n', " \n"),
    ];
    others.map(String::into_bytes).into_iter().chain(in_utf16).collect()
}

/// All that a file says of its program, whatever its container.
fn content(bytes: &[u8]) -> (Vec<u8>, Option<String>, bool) {
    let program =
        load(bytes).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(bytes)));
    (
        save(&program, Format::Odin).unwrap(),
        program.name().map(str::to_owned),
        program.has_network_entry_points(),
    )
}

#[test]
fn every_text_format_is_read_however_it_was_saved() {
    let base64 = asset(&source().replace(".name", ".encoding base64 .name"));
    let compiled = [Format::Asset, Format::Hex, Format::UdonJson]
        .map(|format| String::from_utf8(compile(&source(), format)).unwrap());
    for clean in compiled.into_iter().chain([source(), base64]) {
        for variant in saved(&clean) {
            assert_eq!(content(&variant), content(clean.as_bytes()));
        }
    }
}

#[test]
fn hex_may_be_upper_case_wrapped_or_quoted() {
    let (clean, hex) = (asset(&source()), String::from_utf8(compile(TOGGLE, Format::Hex)).unwrap());
    let changes: [fn(&str) -> String; 4] = [
        str::to_uppercase,
        |hex| wrapped(hex, "\n    "),
        |hex| wrapped(hex, "\r\n"),
        |hex| format!("'{hex}'"),
    ];
    for change in changes {
        assert_eq!(content(with_hex(&clean, change).as_bytes()), content(clean.as_bytes()));
    }
    assert_eq!(content(wrapped(&hex.to_uppercase(), "\r\n").as_bytes()), content(hex.as_bytes()));
}

#[test]
fn fields_may_be_reordered_or_unknown() {
    let clean = asset(&source());
    let (head, fields) = clean.split_at(clean.find("  m_ObjectHideFlags").unwrap());
    let (early, late) = fields.split_at(fields.find("  serializedSignature").unwrap());
    let unknown = "  future:\n  - {a: [1, 2], b: \"x: [\"}\n  # a comment\n";
    for variant in [
        [head, late, early].concat(),
        [head, unknown, early, &unknown.replace("future", "other"), late].concat(),
    ] {
        assert_eq!(content(variant.as_bytes()), content(clean.as_bytes()));
    }
}

#[test]
fn line_ends_and_another_script_guid_survive_the_round_trip() {
    let clean = asset(&source());
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace("bf61d954ecb803046953c666facfb904", "0000000000000000e000000000000000"),
    ] {
        assert!(matches!(verify(variant.as_bytes()).unwrap(), Verdict::Identical));
    }
}

#[test]
fn formatting_keeps_the_encoding_and_the_line_ends() {
    let as_powershell_saves =
        |text: &str| utf16(&format!("\u{FEFF}{}", text.replace('\n', "\r\n")), u16::to_le_bytes);
    let formatted =
        udonasm::format(&as_powershell_saves(&TOGGLE.replace("\n    ", "\n"))).unwrap().unwrap();
    assert_eq!(formatted, as_powershell_saves(TOGGLE));
}

#[test]
fn paths_need_not_be_ascii() {
    let sandbox = Sandbox::new();
    sandbox.write("世界/ドア.uasm", TOGGLE).run("asm 世界 -o 出力").exits(0);
    assert!(sandbox.read("出力/ドア.asset").contains(r#"m_Name: "\u30C9\u30A2""#));
    sandbox.run("disasm 出力/ドア.asset").exits(0).prints(".name \"ドア\"");
}
