//! The command line, one file at a time.

use serde_json::Value;
use udonasm::Format;

use crate::sandbox::{API, HELLO, Sandbox, asset, compile, finish, gzip, with_hex, with_settings};

const ROUNDED: &str = ".data_start\n    a: %SystemDouble, 0.1\n.data_end\n";

#[test]
fn asm_writes_the_format_of_the_extension_and_disasm_reads_it_by_content() {
    let sandbox = Sandbox::new();
    sandbox.write("hello.uasm", HELLO).run("asm hello.uasm").exits(0);
    assert!(sandbox.read("hello.asset").contains("m_Name: hello\n"));
    for (extension, start) in [
        ("odin", "\x02/"),
        ("hex", "1f8b08"),
        ("udonjson", "{\"MonoBehaviour\""),
        ("asset", "%YAML"),
    ] {
        sandbox.run(&format!("asm hello.uasm -o out.{extension}")).exits(0);
        let bytes = std::fs::read(sandbox.path(&format!("out.{extension}"))).unwrap();
        assert!(bytes.starts_with(start.as_bytes()));
        sandbox.write("unnamed", bytes).run("disasm unnamed").exits(0).prints("\"Hello, world!\"");
        sandbox.run("verify unnamed").exits(0).prints("identical");
    }
}

#[test]
fn a_dash_is_a_standard_stream() {
    let sandbox = Sandbox::new();
    let asset = sandbox.pipe("udonasm", "asm -", HELLO).exits(0).stdout;
    sandbox.pipe("udonasm", "disasm - --addresses", &asset).exits(0).prints("# 0x00000010 = 16");
    sandbox
        .pipe("udonasm", "fmt -", ".code_start NOP .code_end")
        .exits(0)
        .prints("\n        NOP\n");
}

#[test]
fn a_replaced_asset_keeps_its_name_unless_the_text_gives_one() {
    let sandbox = Sandbox::new();
    let existing = asset(&with_settings(".name \"Tür: 1\"", ""));
    sandbox.write("hello.uasm", HELLO).write("named.uasm", with_settings(".name \"New\"", HELLO));
    for old in [existing.clone(), with_hex(&existing, |_| String::new())] {
        sandbox.write("out.asset", old).run("asm hello.uasm -o out.asset").exits(0);
        sandbox.run("disasm out.asset").prints(".name \"Tür: 1\"");
    }
    sandbox.run("asm named.uasm -o out.asset").exits(0);
    assert!(sandbox.read("out.asset").contains("m_Name: New\n"));
}

#[test]
fn asm_reads_a_source_asset_but_never_overwrites_it() {
    let source = "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Idle\n  udonAssembly: \".code_start\\r\\n  _start:\n    NOP\\r\\n.code_end\"\n  assemblyError: \n";
    let sandbox = Sandbox::new();
    sandbox
        .write("Idle.asset", source)
        .run("asm Idle.asset")
        .exits(2)
        .says("would overwrite this input");
    assert_eq!(sandbox.read("Idle.asset"), source);
    sandbox.run("asm Idle.asset -o out.asset").exits(0);
    sandbox.run("disasm out.asset").prints("_start:\n        NOP");
    sandbox.run("asm out.asset -o again.asset").exits(2).says("already compiled");
}

#[test]
fn a_format_that_has_no_place_for_a_field_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.uasm", with_settings(".network _start, 5", HELLO))
        .run("asm a.uasm -o a.odin")
        .exits(0)
        .says("no place for `.network`");
}

#[test]
fn verify_notes_other_compression_and_shows_a_mismatch() {
    let (sandbox, blob) = (Sandbox::new(), compile(HELLO, Format::Odin));
    sandbox.write("a.asset", with_hex(&asset(HELLO), |_| const_hex::encode(gzip(&blob))));
    sandbox.run("verify a.asset").exits(0).says("stock zlib");
    sandbox.write("marked.odin", [&blob[..], &[0x31]].concat());
    sandbox
        .run("verify marked.odin")
        .exits(1)
        .prints(&format!("at offset {:#x}", blob.len()))
        .prints("the end-of-stream mark");
    sandbox.run("disasm marked.odin").exits(0).says("in other bytes");
}

#[test]
fn warnings_block_only_when_denied() {
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", ROUNDED);
    for command in ["check", "asm"] {
        sandbox.run(&format!("{command} a.uasm --deny-warnings")).exits(1).says("a.uasm:2:23");
        assert!(!sandbox.path("a.asset").exists());
        assert_eq!(
            sandbox
                .run(&format!("{command} a.uasm --deny-warnings --allow rounded-double"))
                .exits(0)
                .stderr,
            ""
        );
        sandbox.run(&format!("{command} a.uasm")).exits(0).says("warning[rounded-double]");
    }
    sandbox.run("check a.uasm --allow no-such-code").exits(2);
}

#[test]
fn check_gives_json_and_points_into_the_disassembly_of_an_asset() {
    let sandbox = Sandbox::new();
    let findings: Value = serde_json::from_str(
        &sandbox.write("a.uasm", ROUNDED).run("check a.uasm --format json").exits(0).stdout,
    )
    .unwrap();
    insta::assert_snapshot!("finding", format!("{findings:#}"));
    sandbox.write("b.asset", asset(".code_start .export _start _start: POP .code_end"));
    sandbox.run("check b.asset").exits(0).says("b.asset (disassembled):11:9");
}

#[test]
fn the_api_list_comes_from_a_flag_or_the_environment_plain_or_packed() {
    let (sandbox, mut packed) = (Sandbox::new(), Vec::new());
    lzma_rs::xz_compress(&mut &include_bytes!("../api.json")[..], &mut packed).unwrap();
    let found = sandbox
        .write("api.xz", packed)
        .run("externs --api api.xz gameobject.setactive")
        .exits(0)
        .stdout;
    assert!(found.ends_with("    push 1: instance: %UnityEngineGameObject (in)\n    push 2: value: %SystemBoolean (in)\n"), "{found}");
    finish(sandbox.command("udonasm").env("UDONASM_API", API).args(["externs", "log"]), "")
        .exits(0)
        .prints("__Log__");
    sandbox.run("externs --api API frobnicate").exits(1);
    sandbox.run("externs log").exits(2).says("--api");
    sandbox
        .write("a.uasm", ".data_start s: %UnityEngineSpace, Self .data_end")
        .run("disasm a.uasm --api API")
        .prints("Space, 1");
    sandbox.run("check a.uasm --api a.uasm").exits(2).says("a.uasm: not an API list");
}

#[test]
fn fmt_checks_or_rewrites_and_leaves_broken_text_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.uasm", ".code_start NOP .code_end")
        .run("fmt --check a.uasm")
        .exits(1)
        .prints("a.uasm");
    sandbox.run("fmt a.uasm").exits(0);
    assert_eq!(sandbox.read("a.uasm"), ".code_start\n        NOP\n.code_end\n");
    sandbox.run("fmt --check a.uasm").exits(0);
    sandbox.write("b.uasm", "PUSH a").run("fmt b.uasm").exits(1).says("b.uasm:1:6");
    assert_eq!(sandbox.read("b.uasm"), "PUSH a");
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.write("a.uasm", ROUNDED).run("check a.uasm").stderr.contains('\x1b'));
    sandbox.run("check a.uasm --color always").says("\x1b[");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .write("a.uasm", HELLO)
        .command("udonasm")
        .args(["disasm", "a.uasm"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_help_of_a_command_starts_with_its_line_in_the_list() {
    let sandbox = Sandbox::new();
    for parent in ["", "git ", "api "] {
        let list = sandbox.run(&format!("{parent}-h")).exits(0).stdout;
        let rows = list.lines().skip_while(|line| *line != "Commands:").skip(1);
        let rows: Vec<_> = rows.map_while(|row| row.trim().split_once(' ')).collect();
        assert!(rows.len() > 2, "{list}");
        for (command, about) in rows.into_iter().filter(|(command, _)| *command != "help") {
            sandbox.run(&format!("{parent}{command} -h")).exits(0).prints(about.trim());
        }
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let sandbox = Sandbox::new();
    let git = ["git", "git install", "git uninstall", "git diff", "git unchanged"];
    for command in
        ["asm", "disasm", "verify", "diff", "check", "fmt", "run", "externs", "completions"]
            .into_iter()
            .chain(git)
    {
        sandbox
            .run(&format!("{command} --help"))
            .exits(0)
            .prints("Example")
            .prints(&format!("  udonasm {command}"));
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&format!("completions {shell}")).exits(0).prints("deny-warnings");
    }
}
