//! `asm --unity-project`

use crate::sandbox::{HELLO, Sandbox, TOGGLE, with_settings};

const SOURCE: &str = "World/Assets/UdonPrograms/door.asset";
const SCRIPT: &str = "World/Assets/Udonasm/Editor/UdonasmProgramAsset.cs";
const SCRIPT_GUID: &str = "5d0a5c1e7b3f4a6e9c2d8b41f07e6a93";
const PLAIN_GUID: &str = "264ec3c8a1d423f42a144da0df6c5ebe";

fn guid(sandbox: &Sandbox, asset: &str) -> String {
    sandbox
        .read(&format!("{asset}.meta"))
        .lines()
        .find_map(|line| line.strip_prefix("guid: "))
        .unwrap()
        .to_owned()
}

/// Builds `text`, checks that the files agree with each other, and returns both guids.
fn build(sandbox: &Sandbox, text: &str, source: &str) -> [String; 2] {
    sandbox
        .write("World/Assets/World.unity", "")
        .write("door.uasm", text)
        .run("asm door.uasm --unity-project World")
        .exits(0)
        .says("untried in the Unity editor");
    let name = guid(sandbox, source);
    let compiled = format!("World/Assets/SerializedUdonPrograms/{name}.asset");
    assert!(sandbox.read(&compiled).contains(&format!("m_Name: {name}\n")));
    let pointer = format!(
        "serializedUdonProgramAsset: {{fileID: 11400000, guid: {}, type: 2}}\n",
        guid(sandbox, &compiled)
    );
    assert!(sandbox.read(source).ends_with(&pointer) && sandbox.read(source).contains(SCRIPT_GUID));
    sandbox.run(&format!("diff door.uasm {compiled}")).exits(0);
    [name, guid(sandbox, &compiled)]
}

#[test]
fn guids_are_stable_across_rebuilds_and_machines() {
    let sandbox = Sandbox::new();
    let guids = build(&sandbox, HELLO, SOURCE);
    assert_eq!(build(&sandbox, &with_settings(".network _interact, 5", TOGGLE), SOURCE), guids);
    insta::assert_snapshot!("meta", sandbox.read(&format!("{SOURCE}.meta")).replace(" \n", "·\n"));
}

#[test]
fn an_existing_guid_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        &format!("{SOURCE}.meta"),
        "fileFormatVersion: 2\r\nguid: 00000000000000000000000000000abc\r\nuserData: mine\r\n",
    );
    assert_eq!(build(&sandbox, HELLO, SOURCE)[0], "00000000000000000000000000000abc");
    assert!(sandbox.read(&format!("{SOURCE}.meta")).contains("mine"));
}

#[test]
fn a_source_that_was_moved_in_the_editor_is_followed() {
    let sandbox = Sandbox::new();
    let guids = build(&sandbox, HELLO, SOURCE);
    std::fs::rename(sandbox.path("World/Assets/UdonPrograms"), sandbox.path("World/Assets/Doors"))
        .unwrap();
    assert_eq!(build(&sandbox, TOGGLE, "World/Assets/Doors/door.asset"), guids);
    assert!(!sandbox.path(SOURCE).exists());
}

#[test]
fn another_kind_of_asset_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox
        .write(SOURCE, "precious")
        .write("door.uasm", HELLO)
        .run("asm door.uasm --unity-project World")
        .exits(2);
    assert_eq!(sandbox.read(SOURCE), "precious");
    assert!(!sandbox.path("World/Assets/SerializedUdonPrograms").exists());
}

fn program_count(sandbox: &Sandbox) -> usize {
    // Each has a `.meta` file.
    sandbox.path("World/Assets/SerializedUdonPrograms").read_dir().unwrap().count() / 2
}

fn two_mains() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/a/main.uasm", HELLO).write("src/b/main.uasm", TOGGLE);
    sandbox.write("World/Assets/World.unity", "");
    sandbox
}

#[test]
fn inputs_of_one_name_do_not_share_an_asset() {
    let sandbox = two_mains();
    for input in ["a", "b", "a", "b"] {
        sandbox.run(&format!("asm src/{input}/main.uasm --unity-project World")).exits(0);
    }
    assert_eq!(program_count(&sandbox), 2);
    for (input, source) in [("a", "main"), ("b", "b/main")] {
        let line = format!("diff src/{input}/main.uasm World/Assets/UdonPrograms/{source}.asset");
        sandbox.run(&line).exits(0);
    }
}

#[test]
fn a_file_has_one_guid_however_it_is_named() {
    for inputs in [["src/a/main.uasm", "src", "src/a"], ["src", "src/a", "src/a/main.uasm"]] {
        let sandbox = two_mains();
        for input in inputs {
            sandbox.run(&format!("asm {input} --unity-project World")).exits(0);
        }
        assert_eq!(program_count(&sandbox), 2);
        // The first release kept no record of which input a source belongs to.
        std::fs::remove_dir_all(sandbox.path("World/ProjectSettings")).unwrap();
        sandbox.run(&format!("asm {} --unity-project World", inputs[0])).exits(0);
        assert_eq!(program_count(&sandbox), 2);
    }
}

#[test]
fn a_mistyped_project_is_not_created() {
    let sandbox = two_mains();
    for project in ["Wrold", "src", "World/Assets"] {
        let line = format!("asm src/a --unity-project {project}");
        sandbox.run(&line).exits(2).says("not a Unity project");
        assert!(!sandbox.path(&format!("{project}/Assets")).exists());
    }
}

#[test]
fn the_script_is_written_once_and_is_kept_where_it_is_moved_or_edited() {
    let sandbox = Sandbox::new();
    build(&sandbox, HELLO, SOURCE);
    assert_eq!(guid(&sandbox, SCRIPT), SCRIPT_GUID);
    assert!(sandbox.read(SCRIPT).contains("class UdonasmProgramAsset : UdonProgramAsset"));
    std::fs::rename(sandbox.path("World/Assets/Udonasm"), sandbox.path("World/Assets/Tools"))
        .unwrap();
    let moved = SCRIPT.replace("Udonasm/", "Tools/");
    sandbox.write(&moved, "// mine").run("asm door.uasm --unity-project World").says("was edited");
    assert_eq!((sandbox.path(SCRIPT).exists(), &*sandbox.read(&moved)), (false, "// mine"));
    std::fs::remove_file(sandbox.path(&moved)).unwrap();
    build(&sandbox, HELLO, SOURCE);
    assert!(sandbox.read(SCRIPT).contains("class UdonasmProgramAsset"));
}

#[test]
fn an_sdk_without_network_metadata_gets_a_script_that_does_not_name_it() {
    let sandbox = Sandbox::new();
    let base =
        "Packages/com.vrchat.worlds/Editor/Udon/ProgramSources/UdonProgram/UdonProgramAsset.cs";
    for (sdk, is_old) in [("RefreshProgramImpl", true), ("GetLastNetworkCallingMetadata", false)] {
        build(sandbox.write(&format!("World/{base}"), sdk), HELLO, SOURCE);
        assert_eq!(sandbox.read(SCRIPT).starts_with("#define SDK_WITHOUT"), is_old);
    }
}

#[test]
fn the_sources_of_the_first_release_are_migrated_and_other_plain_ones_are_not() {
    let sandbox = two_mains();
    sandbox.run("asm src --unity-project World").exits(0);
    let sources = ["a", "b"].map(|input| format!("World/Assets/UdonPrograms/{input}/main.asset"));
    let today = sources.each_ref().map(|source| (sandbox.read(source), guid(&sandbox, source)));
    for folder in ["World/Assets/Udonasm", "World/ProjectSettings"] {
        std::fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }
    for source in &sources {
        let compiled =
            format!("World/Assets/SerializedUdonPrograms/{}.asset", guid(&sandbox, source));
        let compiled = u128::from_str_radix(&guid(&sandbox, &compiled), 16).unwrap();
        sandbox.write(source, udonasm::program_source_asset("main", PLAIN_GUID, compiled));
    }
    let other = udonasm::program_source_asset("other", PLAIN_GUID, 7);
    sandbox
        .write("World/Assets/other.asset", &other)
        .write("World/Assets/other.asset.meta", "guid: 12");
    sandbox.run("asm src/a/main.uasm --unity-project World").exits(0).says("b/main.asset");
    assert_eq!(sources.each_ref().map(|it| (sandbox.read(it), guid(&sandbox, it))), today);
    assert_eq!(sandbox.read("World/Assets/other.asset"), other);
}
