//! `System.Random`, against the answers of Mono.

use crate::support::{after, call};

#[test]
fn a_seed_gives_the_numbers_that_dotnet_gives() {
    let code = [
        call("SystemRandom.__ctor__SystemInt32__SystemRandom", "seed dice"),
        call("SystemRandom.__Next__SystemInt32", "dice a"),
        call("SystemRandom.__Next__SystemInt32__SystemInt32", "dice =100 b"),
        call(
            "SystemRandom.__Next__SystemInt32_SystemInt32__SystemInt32",
            "dice =-2000000000 =2000000000 c",
        ),
        call("SystemRandom.__NextDouble__SystemDouble", "dice d"),
    ];
    let slots = ["dice", "a", "b", "c", "d"].map(|name| format!("{name}: %SystemObject, null "));
    for (seed, numbers) in [
        ("42", ["1434747710", "14", "-251036580", "0.16843422416990353"]),
        ("0x80000000", ["1559595546", "81", "1536045384", "0.2060331540210327"]),
    ] {
        let data = format!("{} seed: %SystemInt32, {seed}", slots.concat());
        assert_eq!(after(&data, &code.concat(), "a b c d"), numbers);
    }
}
