//! What an output may replace, and what it leaves behind.

use udonasm::Format;

use crate::folders::{BINARY_ASSET, MATERIAL};
use crate::sandbox::{HELLO, Sandbox, TOGGLE, asset, compile, with_hex, with_settings};
use crate::sources::{GRAPH, source};

#[test]
fn another_kind_of_file_is_replaced_only_by_force() {
    let graph = source(GRAPH, TOGGLE);
    let cases: [(&str, &str, &[u8]); 7] = [
        ("asm door.uasm", "door.asset", graph.as_bytes()),
        ("asm door.uasm", "door.asset", BINARY_ASSET),
        ("asm door.uasm", "door.asset", MATERIAL.as_bytes()),
        ("asm door.uasm -o Door.cs", "Door.cs", b"class Door {}"),
        ("asm door.uasm -o a.udonjson", "a.udonjson", b"{ \"name\": \"a package\" }"),
        ("disasm door.uasm -o Door.cs", "Door.cs", b"class Door {}"),
        ("disasm door.uasm -o a.asset", "a.asset", &compile(TOGGLE, Format::Asset)),
    ];
    for (line, output, content) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("door.uasm", HELLO).write(output, content);
        sandbox.run(line).exits(2).says(output).says("--force");
        assert_eq!(std::fs::read(sandbox.path(output)).unwrap(), content);
        sandbox.run(&format!("{line} --force")).exits(0);
        sandbox.run(&format!("diff door.uasm {output}")).exits(0);
    }
}

#[test]
fn an_empty_file_or_one_of_the_same_kind_is_replaced() {
    for format in [Format::Asset, Format::Odin, Format::Hex, Format::UdonJson] {
        for content in [Vec::new(), compile(TOGGLE, format)] {
            let (sandbox, output) = (Sandbox::new(), format!("a.{}", format.extension()));
            sandbox.write("door.uasm", HELLO).write(&output, content);
            sandbox.run(&format!("asm door.uasm -o {output}")).exits(0);
            sandbox.run(&format!("diff door.uasm {output}")).exits(0);
        }
    }
    let failed = with_hex(&asset(TOGGLE), |_| String::new());
    Sandbox::new().write("a.uasm", HELLO).write("a.asset", failed).run("asm a.uasm").exits(0);
}

#[test]
fn text_is_replaced_only_while_it_is_an_unedited_output() {
    for (command, output) in [("disasm", "out/a.uasm"), ("decompile", "out/a.cs")] {
        let (sandbox, line) = (Sandbox::new(), format!("{command} in -o out"));
        sandbox.write("in/a.asset", asset(HELLO)).run(&line).exits(0);
        let first = sandbox.read(output);
        sandbox.run(&line).exits(0).says("1 unchanged");
        sandbox.write("in/a.asset", asset(TOGGLE));
        let printed = sandbox.run(&format!("{command} in/a.asset")).stdout;
        let saved_on_windows = format!("\u{FEFF}{}", first.replace('\n', "\r\n"));
        for unedited in [&first, &saved_on_windows, &printed, "\n"] {
            sandbox.write(output, unedited).run(&line).exits(0);
            assert!(sandbox.read(output).starts_with(&printed));
        }
        let edits = [first.replace("Hello", "Hi"), first.clone() + "more", format!("\n{first}")];
        for edited in edits.into_iter().chain([HELLO.to_owned()]) {
            sandbox.write(output, &edited).run(&line).exits(2).says("unedited").says("--force");
            assert_eq!(sandbox.read(output), edited);
        }
        sandbox.run(&format!("{line} --force")).exits(0);
    }
}

#[test]
fn a_written_disassembly_is_formatted_and_gives_the_same_file() {
    let (sandbox, original) = (Sandbox::new(), asset(&with_settings(".name \"a\"", TOGGLE)));
    sandbox.write("a.asset", &original).run("disasm a.asset -o a.uasm").exits(0);
    sandbox.run("fmt --check a.uasm").exits(0);
    assert_eq!(asset(&sandbox.read("a.uasm")), original);
}

#[test]
fn an_included_file_is_not_replaced() {
    let (sandbox, data) = (Sandbox::new(), ".data_start x: %SystemInt32, 1 .data_end");
    sandbox.write("main.uasm", format!(".include \"data.uasm\"\n{HELLO}")).write("data.uasm", data);
    sandbox.run("disasm main.uasm -o data.uasm").exits(2);
    assert_eq!(sandbox.read("data.uasm"), data);
}

#[test]
fn a_junit_report_replaces_only_a_report_and_holds_only_what_xml_can() {
    let scenario = r#"{ behaviours: { a: a.uasm }, tests: { "\uFFFE\0": [logs: ["\uFFFF\e"]] } }"#;
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", HELLO).write("a.udontest.yaml", scenario).write("b.xml", "<project/>");
    for _ in 0..2 {
        sandbox.run("test . --junit report.xml").exits(1);
    }
    let report = sandbox.read("report.xml");
    assert!(
        report.contains(r"\u{ffff}") && !report.contains(['\u{FFFE}', '\u{FFFF}', '\0', '\x1b'])
    );
    for other in ["a.udontest.yaml", "a.uasm", "b.xml"] {
        let before = sandbox.read(other);
        sandbox.run(&format!("test --junit {other} .")).exits(2).says("no JUnit report");
        assert_eq!(sandbox.read(other), before);
    }
    sandbox.run("test --junit b.xml --force .").exits(1);
}

#[test]
fn what_a_format_has_no_place_for_is_named() {
    let script = ".script 11500000, \"0123456789abcdef0123456789abcdef\", 3";
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", with_settings(script, HELLO));
    sandbox.run("asm a.uasm --to udonjson").exits(0).says("no place for `.script`");
    assert_eq!(sandbox.run("asm a.uasm").exits(0).stderr, "");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_stays_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", HELLO).write("real/other", "");
    std::os::unix::fs::symlink("real/a.asset", sandbox.path("link.asset")).unwrap();
    sandbox.run("asm a.uasm -o link.asset").exits(0);
    assert!(sandbox.path("link.asset").is_symlink());
    sandbox.run("diff a.uasm real/a.asset").exits(0);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_only_whole_files() {
    let sandbox = Sandbox::new();
    (0..600).for_each(|n| _ = sandbox.write(&format!("in/{n}.uasm"), HELLO));
    let mut command = sandbox.command("udonasm");
    let mut child = command.args(["asm", "in", "-o", "out"]).spawn().unwrap();
    while !sandbox.path("out/0.asset").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    sandbox.pipe("sh", "", &format!("kill -TERM {}", child.id()));
    child.wait().unwrap();
    for entry in std::fs::read_dir(sandbox.path("out")).unwrap() {
        let path = entry.unwrap().path();
        assert!(path.extension().is_some_and(|extension| extension == "asset"), "{path:?}");
        udonasm::load(&std::fs::read(path).unwrap()).unwrap();
    }
}
