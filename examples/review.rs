//! Reviews two versions of a project that are held in memory, and prints the review as a web page.
//!
//! `cargo run --example review > review.html`

use udonasm::project::{Memory, Project};
use udonasm::report::Reviewer;

fn project(name: &str, lamp: &str) -> Project {
    let files = [("Assets/Lamp.asset", lamp), ("Assets/hello.uasm", include_str!("hello.uasm"))];
    Project::new(name, Memory::from_iter(files))
}

fn main() {
    let old = project("before", include_str!("lamp/before.asset"));
    let new = project("after", include_str!("lamp/after.asset"));
    print!("{}", Reviewer::new(&old, &new).folders().html(false));
}
