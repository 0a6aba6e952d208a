//! Program sources: the assets that Unity compiles, which point at a compiled asset by guid.

use crate::git::commit;
use crate::sandbox::{HELLO, Sandbox, asset};

pub const GRAPH: &str = "4f11136daadff0b44ac2278a314682ab";
pub const UDON_SHARP: &str = "c333ccfdd0cbdbc4ca30cef2dd6e6b9b";
pub const ASSEMBLY: &str = "22203902d63dec94194fefc3e155c43b";

pub const SOURCE_GUID: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
pub const COMPILED_GUID: &str = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";
pub const SOURCE: &str = "Assets/Scripts/Greeter.asset";
pub const COMPILED: &str = "Assets/SerializedUdonPrograms/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.asset";

pub fn meta(guid: &str) -> String {
    format!("fileFormatVersion: 2\nguid: {guid}\nNativeFormatImporter:\n  userData: \n")
}

/// A source asset with this script and assembly text.
pub fn source(script: &str, text: &str) -> String {
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  \
         m_Script: {{fileID: 11500000, guid: {script}, type: 3}}\n  m_Name: Greeter\n  \
         m_EditorClassIdentifier: \n  serializedUdonProgramAsset: {{fileID: 11400000, guid: \
         {COMPILED_GUID},\n    type: 2}}\n  udonAssembly: {text:?}\n  assemblyError: \n"
    )
}

/// As a compiler leaves it in the source.
fn without_constants() -> String {
    HELLO.replace("\"Hello, world!\"", "null")
}

/// Writes a source and its compiled asset, which greets with `words`, below `root`.
pub fn project(sandbox: &Sandbox, root: &str, script: &str, words: &str) {
    let files = [
        (SOURCE, source(script, &without_constants()), SOURCE_GUID),
        (COMPILED, asset(&HELLO.replace("world!", words)), COMPILED_GUID),
    ];
    for (path, content, guid) in files {
        sandbox.write(&format!("{root}/{path}"), content);
        sandbox.write(&format!("{root}/{path}.meta"), meta(guid));
    }
}

#[test]
fn a_compilers_source_stands_for_its_compiled_asset_in_its_own_project() {
    for script in [GRAPH, UDON_SHARP] {
        let sandbox = Sandbox::new();
        project(&sandbox, "old", script, "you");
        project(&sandbox, "new", script, "all");
        sandbox.run(&format!("disasm old/{SOURCE}")).exits(0).prints("Hello, you");
        sandbox.run(&format!("run new/{SOURCE}")).exits(0).prints("Hello, all");
        sandbox.run(&format!("diff old/{SOURCE} old/{COMPILED}")).exits(0);
        sandbox.run(&format!("diff old/{SOURCE} new/{SOURCE}")).exits(1).prints("Hello, all");
    }
}

#[test]
fn a_source_and_its_compiled_asset_count_once() {
    let sandbox = Sandbox::new();
    project(&sandbox, "old", GRAPH, "you");
    project(&sandbox, "new", GRAPH, "all");
    sandbox.run("verify old").exits(0).says("1 file: 1 identical");
    sandbox.run("diff old new").exits(1).prints("1 program changed, 0 unchanged");
    sandbox.run("diff old/Assets/Scripts new/Assets/Scripts").exits(1).prints("1 program changed");
}

#[test]
fn without_its_compiled_asset_a_source_has_unknown_constants() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asset", source(GRAPH, &without_constants())).write("b.uasm", HELLO);
    for line in ["disasm a.asset", "check a.asset", "verify a.asset"] {
        sandbox.run(line).exits(0).says("the constants are unknown");
    }
    for line in ["run a.asset", "asm a.asset -o c.asset"] {
        sandbox.run(line).exits(2).says("the constants are unknown");
    }
    let review = sandbox.run("diff a.asset b.uasm").exits(1).prints("Not compared: ").stdout;
    assert!(!review.contains("Hello"), "{review}");
}

#[test]
fn info_does_not_say_that_unknown_constants_hold_no_url() {
    let sandbox = Sandbox::new();
    sandbox.write("a.asset", source(GRAPH, &without_constants())).write("b.uasm", HELLO);
    sandbox.run("info a.asset").exits(0).prints("URLs and names: unknown");
    sandbox.run("info a.asset b.uasm").exits(0).prints("?     ?      a.asset");
    sandbox.run("info a.asset --format json").exits(0).prints("\"has_constants\": false");
}

#[test]
fn an_unknown_constant_is_not_taken_for_zero() {
    let text = ".data_start back: %SystemUInt32, null .data_end \
                .code_start .export _start _start: JUMP_INDIRECT, back .code_end";
    let sandbox = Sandbox::new();
    sandbox.write("a.asset", source(GRAPH, text)).run("check a.asset --deny-warnings").exits(0);
    sandbox.write("a.uasm", text).run("check a.uasm").says("unset-jump");
}

#[test]
fn a_handwritten_source_is_read_as_text() {
    let sandbox = Sandbox::new();
    project(&sandbox, ".", ASSEMBLY, "you");
    sandbox.write(SOURCE, source(ASSEMBLY, HELLO));
    let run = sandbox.run(&format!("disasm {SOURCE}")).exits(0).prints("Hello, world!");
    assert_eq!(run.stderr, "");
}

#[test]
fn each_revision_follows_a_source_within_itself() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    for words in ["one", "two", "three"] {
        project(&sandbox, ".", GRAPH, words);
        sandbox.write(SOURCE, sandbox.read(SOURCE) + &format!("  graph: {words}\n"));
        commit(&sandbox);
    }
    let review = sandbox.run("git diff HEAD~2 HEAD~1").exits(1).prints("1 program changed, 0 ");
    assert!(review.stdout.contains("Hello, two") && !review.stdout.contains("three"));
}

#[test]
fn a_source_that_changed_without_its_compiled_asset_is_not_called_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    project(&sandbox, ".", GRAPH, "you");
    commit(&sandbox);
    sandbox.write(SOURCE, sandbox.read(SOURCE).replace("__Log__", "__LogError__"));
    sandbox.run("git diff").exits(1).prints("its program wasn't rebuilt").prints("__LogError__");
}

#[test]
fn an_unknown_constant_is_never_printed_as_zero_nor_jumped_to() {
    let text = r#".data_start  .export clicks  clicks: %SystemInt32, null
            __Int32_0: %SystemInt32, null  __back_0: %SystemUInt32, null .data_end
        .code_start  .export _interact  _interact: PUSH, clicks  PUSH, __Int32_0  PUSH, clicks
            EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32"
            JUMP_INDIRECT, __back_0 .code_end"#;
    let sandbox = Sandbox::new();
    sandbox.write("a.asset", source(GRAPH, text));
    let class = sandbox.run("decompile a.asset").exits(0).prints("clicks += _unknown");
    class
        .prints("public int clicks; // udonasm: its first value is unknown")
        .prints("can't be told");
    let text = sandbox.run("disasm a.asset").exits(0).prints("# The constants are unknown");
    text.prints("__Int32_0: %SystemInt32, null");
}
