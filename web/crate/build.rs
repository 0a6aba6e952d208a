//! The library's limits on nesting count on the stack of a main thread.

fn main() {
    println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
}
