//! Each example, three ways: its printed snapshot, the same bytes again, and the same text again.

use udonasm::{Checker, Format, disassemble, load};

use crate::sandbox::{compile, sources_in, with_settings};
use crate::statements::MEMBERS;

const NEEDS_THE_LIST: &str = "keypad";

#[test]
fn the_disassemblies_are_as_recorded() {
    for (name, source) in sources_in("examples") {
        if ["hello", "toggle", "subroutine", "literals"].contains(&name.as_str()) {
            insta::assert_snapshot!(name, disassemble(&load(source.as_bytes()).unwrap()).unwrap());
        }
    }
}

#[test]
fn every_format_gives_the_same_bytes_and_the_same_text_again() {
    for (name, source) in sources_in("examples").into_iter().filter(|it| it.0 != NEEDS_THE_LIST) {
        for format in [Format::Asset, Format::Odin, Format::Hex, Format::UdonJson] {
            let bytes = compile(&source, format);
            let text = disassemble(&load(&bytes).unwrap()).unwrap();
            assert_eq!(compile(&text, format), bytes, "{name} as {format:?}");
            assert_eq!(
                disassemble(&load(text.as_bytes()).unwrap()).unwrap(),
                text,
                "{name} as {format:?}"
            );
        }
    }
}

#[test]
fn the_examples_are_formatted_and_raise_no_warning() {
    for (name, source) in sources_in("examples") {
        assert_eq!(
            String::from_utf8(udonasm::format(source.as_bytes()).unwrap().unwrap()).unwrap(),
            source,
            "{name}"
        );
        let api = (name == NEEDS_THE_LIST).then_some(&*MEMBERS);
        let mut report = Checker::new().api(api).sdk(name == "hello").text(&source).report;
        // The tests' list has no operators.
        report.allow("unknown-extern");
        assert_eq!(report.to_string(), "", "{name}");
    }
}

/// Released text and assets must keep their meaning, so these bytes may never change.
#[test]
fn an_asset_with_every_field_is_as_recorded() {
    let settings = ".name \"Door\" .signature \"0a1b\" .network _interact, 5, (isOn) .object 0 \
                    .object 2100000, \"0123456789abcdef0123456789abcdef\", 2";
    let source = with_settings(settings, crate::sandbox::TOGGLE);
    insta::assert_snapshot!("asset", crate::sandbox::asset(&source).replace(" \n", "·\n"));
}
