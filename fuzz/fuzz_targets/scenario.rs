#![no_main]

use std::sync::LazyLock;

use udonasm::Program;
use udonasm::world::Scenario;

static DOOR: LazyLock<Program> =
    LazyLock::new(|| udonasm::assemble(include_str!("../../examples/door.uasm")).unwrap());

// Every behaviour is the door, whatever path it names.
libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(scenario) = Scenario::read(file) else { return };
    let Ok(suite) = scenario.prepare(std::iter::repeat(&*DOOR), None, None) else { return };
    // A wait may last a day, which is no hang.
    if !file.windows(3).any(|bytes| bytes.iter().all(|byte| b"0123456789eE+".contains(byte))) {
        for (_, run) in suite.tests() {
            assert_eq!(format!("{:?}", run()), format!("{:?}", run()));
        }
    }
});
