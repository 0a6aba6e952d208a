//! `.include`, through the command line's folders.

use crate::sandbox::Sandbox;

const GREET: &str = ".include std\n.macro_start greet()\nlog(\"hi\")\n.macro_end\n";

fn main_with(includes: &str, code: &str) -> String {
    format!(
        "{includes}\n.code_start\n.export _start\n_start:\n{code}\nJUMP, 0xFFFFFFFC\n.code_end\n"
    )
}

#[test]
fn paths_start_at_the_file_that_names_them_and_a_shared_file_is_put_in_once() {
    let sandbox = Sandbox::new();
    let includes = ".include \"lib\\new.uasm\"\n.include \"../common/greet.uasm\"";
    sandbox.write("src/main.uasm", main_with(includes, "greet()"));
    sandbox.write("src/lib/new.uasm", ".include \"../../common/./greet.uasm\"");
    sandbox.write("common/greet.uasm", GREET);
    assert_eq!(sandbox.run("run src/main.uasm").exits(0).stdout, "hi\n");
    sandbox.run("disasm --sdk src/main.uasm").exits(0).prints("PUSH, \"hi\"");
}

#[test]
fn lines_within_a_block_are_put_in_each_time() {
    let sandbox = Sandbox::new();
    let twice = ".include \"line.uasm\"\n".repeat(2);
    sandbox.write("main.uasm", main_with(GREET, &twice)).write("line.uasm", "greet()");
    assert_eq!(sandbox.run("run main.uasm").exits(0).stdout, "hi\nhi\n");
}

#[test]
fn an_included_file_may_be_saved_in_any_way() {
    let sandbox = Sandbox::new();
    sandbox.write("main.uasm", main_with(".include \"greet.uasm\"", "greet()"));
    let windows = format!("\u{FEFF}{}", GREET.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        assert_eq!(sandbox.write("greet.uasm", bytes).run("run main.uasm").stdout, "hi\n");
    }
    sandbox.write("greet.uasm", b"# caf\xE9").run("check main.uasm").exits(1).says("UTF-8");
}

#[test]
fn findings_and_faults_are_located_in_the_included_file() {
    let sandbox = Sandbox::new();
    sandbox.write("src/main.uasm", main_with(".include \"lib/a.uasm\"", "broken()"));
    sandbox.write("src/lib/a.uasm", ".macro_start broken()\nPUSH, missing\n.macro_end");
    sandbox.run("check src/main.uasm").exits(1).says("src/lib/a.uasm:2:7").says("PUSH, missing");
    let json = sandbox.run("check src/main.uasm --format json");
    json.prints("\"file\":\"src/lib/a.uasm\"").prints("\"line\":2");
    sandbox.write("src/lib/a.uasm", ".macro_start broken()\nPOP\n.macro_end");
    sandbox.run("run src/main.uasm").exits(1).says("in lib/a.uasm").says("2 │ POP");
}

#[test]
fn a_missing_file_a_folder_and_a_cycle_are_each_one_error() {
    let sandbox = Sandbox::new();
    sandbox.write("lib/b.uasm", ".include \"c.uasm\"").write("lib/c.uasm", ".include \"b.uasm\"");
    sandbox.write("back.uasm", ".include \"main.uasm\"");
    for (path, message) in [
        ("none.uasm", "`none.uasm` can't be included"),
        ("lib", "it is not a plain one"),
        ("main.uasm", "`main.uasm` is included within itself"),
        ("back.uasm", "`main.uasm` is included within itself"),
        ("lib/b.uasm", "`lib/b.uasm` is included within itself"),
    ] {
        sandbox.write("main.uasm", main_with(&format!(".include \"{path}\""), "greet()"));
        let run = sandbox.run("check main.uasm").exits(1).says(message);
        assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn depth_and_size_are_limited() {
    let chain = |length, times| {
        let sandbox = Sandbox::new();
        for number in 0..length {
            let next = format!(".include \"{}.uasm\"\n", number + 1).repeat(times);
            sandbox.write(&format!("{number}.uasm"), format!("#{}\n{next}", "-".repeat(999)));
        }
        sandbox.write(&format!("{length}.uasm"), "NOP");
        sandbox.write("main.uasm", main_with("", ".include \"0.uasm\"")).run("check main.uasm")
    };
    chain(31, 1).exits(0);
    chain(32, 1).exits(2).says("include nesting");
    chain(30, 2).exits(2).says("included text");
}

#[test]
fn in_a_folder_a_fragment_gives_no_asset_but_is_compared_where_it_is_included() {
    let sandbox = Sandbox::new();
    for (folder, word) in [("old", "hi"), ("new", "hello")] {
        sandbox.write(&format!("{folder}/main.uasm"), main_with(".include \"g.uasm\"", "greet()"));
        sandbox.write(&format!("{folder}/g.uasm"), GREET.replace("hi", word));
    }
    sandbox.run("asm old -o out").exits(0).says("1 file: 1 written");
    assert!(sandbox.path("out/main.asset").exists() && !sandbox.path("out/g.asset").exists());
    sandbox.run("diff old new").exits(1).prints("+    PUSH, \"hello\"");
    sandbox.run("fmt --check old").exits(1);
    sandbox.write("old/typo.uasm", ".code_strat NOP .code_end").run("check old").exits(1);
}

#[test]
fn a_source_in_a_revision_includes_from_that_revision() {
    let sandbox = Sandbox::new();
    let source = |word: &str| {
        let script = "22203902d63dec94194fefc3e155c43b";
        let text = format!(".include \"../g.uasm\" .code_start greet() {word} .code_end");
        udonasm::program_source_asset("door", script, 1) + &format!("  udonAssembly: '{text}'\n")
    };
    sandbox.git("init");
    for (word, greeting) in [("", "hi"), ("NOP", "hello")] {
        sandbox
            .write("Assets/door.asset", source(word))
            .write("g.uasm", GREET.replace("hi", greeting));
        sandbox.git("add .");
        sandbox.git("commit -m change");
    }
    sandbox.write("g.uasm", "broken");
    let diff = sandbox.run("git diff HEAD~ HEAD");
    diff.prints("-    PUSH, \"hi\"").prints("+    PUSH, \"hello\"");
}
