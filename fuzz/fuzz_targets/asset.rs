#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    udonasm::asset_name(bytes);
    if let Ok(program) = udonasm::load(bytes) {
        udonasm_fuzz::check_round_trip(&program);
    }
});
