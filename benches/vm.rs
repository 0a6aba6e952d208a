//! Times an integer loop in the VM against the same loop in Rust, and prints the ratio.

use std::hint::black_box;
use std::time::{Duration, Instant};

use udonasm::vm::{Machine, Value};

const ITERATIONS: i32 = 5_000_000;
const ROUNDS: usize = 15;
const MOST_RATIO: f64 = 50.0;

/// `for (i = 0; i < count; i++) sum += i;`
const LOOP: &str = r#"
.data_start
    count: %SystemInt32, 0
    i: %SystemInt32, 0
    sum: %SystemInt32, 0
    one: %SystemInt32, 1
    goesOn: %SystemBoolean, false
.data_end
.code_start
    .export _start
    _start:
        PUSH, i
        PUSH, count
        PUSH, goesOn
        EXTERN, "SystemInt32.__op_LessThan__SystemInt32_SystemInt32__SystemBoolean"
        PUSH, goesOn
        JUMP_IF_FALSE, 0xFFFFFFFC
        PUSH, sum
        PUSH, i
        PUSH, sum
        EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32"
        PUSH, i
        PUSH, one
        PUSH, i
        EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32"
        JUMP, _start
.code_end
"#;

#[inline(never)]
fn in_rust(count: i32) -> i32 {
    let (mut i, mut sum) = (0_i32, 0_i32);
    while black_box(i < count) {
        sum = black_box(sum.wrapping_add(i));
        i = black_box(i.wrapping_add(1));
    }
    sum
}

fn timed<T>(fastest: &mut Duration, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    *fastest = start.elapsed().min(*fastest);
    result
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = udonasm::assemble(LOOP)?;
    let (mut rust, mut vm, mut steps) = (Duration::MAX, Duration::MAX, 0);
    // The two take turns, so that a busy machine slows both alike.
    for _ in 0..ROUNDS {
        let expected = timed(&mut rust, || in_rust(black_box(ITERATIONS)));
        let mut machine = Machine::new(&program)?;
        machine.set("count", ITERATIONS)?;
        timed(&mut vm, || machine.start())?;
        assert!(matches!(machine.get("sum")?, Value::Int32(sum) if *sum == expected));
        steps = machine.steps();
    }
    let each = |time: Duration| time.as_secs_f64() * 1e9 / f64::from(ITERATIONS);
    let millions = steps as f64 / vm.as_secs_f64() / 1e6;
    println!("Rust: {:.2} ns an iteration", each(rust));
    println!("VM: {:.2} ns an iteration, {millions:.0} million instructions a second", each(vm));
    println!("ratio: {:.1} (at most {MOST_RATIO})", each(vm) / each(rust));
    Ok(())
}
