//! Whole Unity projects.

use std::fs::File;
use std::time::SystemTime;

use udonasm::Format;

use crate::sandbox::{HELLO, Sandbox, TOGGLE, asset, compile, with_hex};

pub const MATERIAL: &str =
    "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:\n  m_Name: Red\n";
pub const BINARY_ASSET: &[u8] = b"\0\0\0\0\0\0\0\0\0\0\0\x16\0\0\0\0lighting\xFF";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("World/Assets/SerializedUdonPrograms/a.asset", asset(HELLO));
    sandbox.write(
        "World/Assets/SerializedUdonPrograms/empty.asset",
        with_hex(&asset(HELLO), |_| String::new()),
    );
    sandbox.write("World/Assets/Library/b.ASSET", asset(TOGGLE));
    sandbox
        .write("World/Assets/Red.asset", MATERIAL)
        .write("World/Assets/LightingData.asset", BINARY_ASSET);
    sandbox
        .write("World/ProjectSettings/XRSettings.asset", "{}")
        .write("World/Library/cached.asset", asset(HELLO));
    sandbox
}

#[test]
fn only_programs_are_taken_and_the_tree_is_mirrored() {
    let sandbox = project();
    sandbox
        .run("disasm World -o text")
        .exits(0)
        .says("empty.asset: skipped")
        .says("3 files: 2 written, 1 skipped");
    assert!(
        sandbox.path("text/Assets/Library/b.uasm").exists()
            && !sandbox.path("text/Library").exists()
    );
    sandbox.run("asm text -o again").exits(0).says("2 files: 2 written");
    assert_eq!(sandbox.read("again/Assets/SerializedUdonPrograms/a.asset"), asset(HELLO));
    sandbox.run("verify World").exits(0).says("2 identical");
    sandbox.run("check World").exits(0).says("2 clean");
    sandbox.run("fmt --check text").exits(0).says("2 unchanged");
    sandbox
        .run("disasm World/Assets/SerializedUdonPrograms/empty.asset")
        .exits(2)
        .says("holds no program");
    sandbox.run("disasm World/Assets/Red.asset").exits(2).says("not an Udon program");
}

#[test]
fn bad_files_are_reported_in_order_and_do_not_stop_the_rest() {
    let (sandbox, whole) = (project(), asset(HELLO));
    for number in 10..30 {
        sandbox.write(&format!("World/Assets/{number}.asset"), &whole[..whole.len() - 40]);
    }
    let run = sandbox.run("disasm World -o text").exits(2).says("2 written, 1 skipped, 20 failed");
    assert!(run.stderr.lines().filter(|line| line.starts_with("error")).is_sorted());
    assert!(sandbox.path("text/Assets/SerializedUdonPrograms/a.uasm").exists());
}

#[test]
fn two_inputs_never_share_an_output() {
    let sandbox = Sandbox::new();
    sandbox
        .write("one/x.asset", asset(HELLO))
        .write("one/x.hex", compile(TOGGLE, Format::Hex))
        .write("two/x.asset", asset(TOGGLE));
    sandbox.run("disasm one two/x.asset ./two/x.asset -o out").exits(0).says("3 written");
    assert!(sandbox.read("out/one/x.uasm").contains("Hello"));
    assert!(
        sandbox.read("out/one/x.hex.uasm").contains("isOn")
            && sandbox.read("out/two/x.uasm").contains("isOn")
    );
    sandbox.run("disasm one two -o -").exits(2);
}

#[test]
fn handwritten_text_beside_an_asset_is_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in/x.asset", asset(HELLO))
        .write("in/x.uasm", HELLO)
        .run("disasm in")
        .exits(2)
        .says("unedited output");
    assert_eq!(sandbox.read("in/x.uasm"), HELLO);
}

#[test]
fn an_output_that_would_not_change_is_not_touched() {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.uasm", HELLO).run("asm in -o out").exits(0);
    File::options()
        .write(true)
        .open(sandbox.path("out/x.asset"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    sandbox.run("asm in -o out").exits(0).says("1 unchanged");
    assert_eq!(
        sandbox.path("out/x.asset").metadata().unwrap().modified().unwrap(),
        SystemTime::UNIX_EPOCH
    );
}
