#![no_main]

/// The tag that every blob starts with.
const UNNAMED_OBJECT: u8 = 0x02;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(Ok(program)) = bytes.starts_with(&[UNNAMED_OBJECT]).then(|| udonasm::load(bytes)) {
        udonasm_fuzz::check_round_trip(&program);
    }
});
