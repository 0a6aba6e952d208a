//! Seeded property tests over arbitrary programs.

mod arbitrary;
mod review;
mod two_edits;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::container::codec;
use crate::{Checker, Disassembler, Format, assemble, disassemble, format, load, save};

pub fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(0x5544_4F4E),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_program_comes_back_from_its_text(program in arbitrary::program()) {
        let text = Disassembler::new().addresses(true).run(&program).unwrap();
        let checked = Checker::new().text(&text);
        prop_assert_eq!(checked.program, Some(program), "{}\n{}", text, checked.report);
    }

    #[test]
    fn a_program_comes_back_from_its_folded_text(program in arbitrary::program()) {
        let text = Disassembler::new().fold(true).run(&program).unwrap();
        let checked = Checker::new().text(&text);
        prop_assert_eq!(checked.program, Some(program), "{}\n{}", text, checked.report);
    }

    #[test]
    fn a_program_comes_back_from_its_blob(program in arbitrary::program()) {
        let (mut decoded, is_regular) = codec::decode(&codec::encode(&program).unwrap()).unwrap();
        prop_assert!(is_regular);
        prop_assert_eq!(decoded.container.narrow_strings, program.container.narrow_strings);
        (decoded.container, decoded.network) = (program.container.clone(), program.network.clone());
        decoded.unity_objects = program.unity_objects.clone();
        prop_assert_eq!(decoded, program);
    }

    #[test]
    fn a_program_comes_back_from_its_asset(program in arbitrary::program()) {
        prop_assert_eq!(load(&save(&program, Format::Asset).unwrap()).unwrap(), program);
    }

    #[test]
    fn a_disassembly_is_already_formatted_and_safe_to_show(program in arbitrary::program()) {
        let text = disassemble(&program).unwrap();
        prop_assert!(!text.contains(|c| c != '\n' && crate::base::printable::is_unprintable(c)));
        let formatted = String::from_utf8(format(text.as_bytes()).unwrap().unwrap()).unwrap();
        prop_assert_eq!(formatted, text);
    }

    #[test]
    fn any_program_decompiles_to_text_that_is_safe_to_show(program in arbitrary::program()) {
        let class = crate::decompile(&program, None).unwrap().to_string();
        prop_assert!(!class.contains(|c| c != '\n' && crate::base::printable::is_unprintable(c)));
        let text = Disassembler::new().run_with_csharp(&program, None).unwrap();
        prop_assert_eq!(assemble(&text).unwrap(), program);
    }

    #[test]
    fn a_damaged_blob_is_refused_or_read_whole(program in arbitrary::program(), at: prop::sample::Index, byte: u8) {
        let mut blob = codec::encode(&program).unwrap();
        *at.get_mut(&mut blob) = byte;
        if let Ok((read, is_regular)) = codec::decode(&blob) {
            prop_assert_eq!(is_regular, codec::encode(&read).unwrap() == blob);
            prop_assert_eq!(assemble(&disassemble(&read).unwrap()).unwrap(), read);
        }
    }
}
