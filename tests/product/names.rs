//! The names of private methods: from the script where that is sure, and else marked as made up.

use crate::sample_project::edited;
use crate::sandbox::{Sandbox, asset};

const PATH: &str = "Assets/SerializedUdonPrograms/board.asset";

const PROGRAM: &str = r#".include std
    .data_start
        __refl_typename: %SystemString, "Games.Board"
        title: %SystemString, null  size: %SystemInt32, 0  moves: %SystemInt32, 0
    .data_end
    .code_start
        .export _start  _start: call(@clear) call(@sync) halt()
        .export Play  Play: call(@count) halt()
        @clear: log("cleared") copy(=0, moves) call(@trace) return()
        @count: log("counted") log(moves) return()
        @sync: log("syncing") PUSH, title  PUSH, size
            EXTERN, "SystemString.__get_Length__SystemInt32"  return()
        @trace: log("trace") log("done") return()
    .code_end"#;

const BOARD: &str = r#"namespace Games { public partial class Board : Table {
    const string Cleared = "cleared";
    void Start() { Clear(); SyncBoard(); }
    public void Play() => Count();
    void Clear() { Debug.Log(Cleared); moves = 0; Tools.Trace(); }
} }"#;

const PART: &str = r#"namespace Games { partial class Board {
    void SyncBoard() { Debug.Log("syncing"); size = title.Length; }
} }"#;

const TABLE: &str = r#"abstract class Table : UdonSharpBehaviour {
    protected void Count() { Debug.Log("counted"); Debug.Log(moves); }
}"#;

const TOOLS: &str = r#"static class Tools {
    public static void Trace() { Debug.Log("trace"); Debug.Log("done"); }
    public static void Unused() { Debug.Log("trace"); Debug.Log("done"); }
}"#;

fn project(board: &str, part: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(PATH, asset(PROGRAM)).write("Assets/Board.cs", board);
    sandbox.write("Assets/Board.Sync.cs", part).write("Assets/Base/Table.cs", TABLE);
    sandbox.write("Packages/tools/Tools.cs", TOOLS);
    sandbox
}

fn private_methods(sandbox: &Sandbox) -> Vec<String> {
    let class = sandbox.run(&format!("decompile {PATH}")).exits(0).stdout;
    let heads = class.lines().filter_map(|line| line.trim().strip_prefix("private void "));
    let names = heads.map(|head| head.trim_end_matches("()")).filter(|it| *it != "Start");
    names.map(str::to_owned).collect()
}

#[test]
fn methods_are_found_in_the_class_its_parts_its_base_and_its_helpers() {
    assert_eq!(private_methods(&project(BOARD, PART)), ["Clear", "Count", "SyncBoard", "Trace"]);
}

#[test]
fn a_newer_script_gives_a_right_name_or_none() {
    let third = |part: &str| private_methods(&project(BOARD, part)).swap_remove(2);
    let grown = edited(PART, "size =", "Debug.Log(\"more\"); size =");
    assert_eq!(third(&grown), "SyncBoard");
    let moved_out = edited(PART, "SyncBoard() {", "SyncBoard() { Send(); } void Send() {");
    assert_eq!(third(&moved_out), "anon_UpdateSize");
    let rewritten = edited(PART, "Debug.Log(\"syncing\"); size = title.Length;", "Save(\"all\");");
    assert_eq!(third(&rewritten), "anon_UpdateSize");
}

#[test]
fn of_two_methods_that_fit_alike_neither_is_taken() {
    let twin = "void Twin() { Debug.Log(\"syncing\"); size = title.Length; } void Clear";
    let board =
        edited(&edited(BOARD, "void Clear", twin), "Clear(); Sync", "Clear(); Twin(); Sync");
    assert_eq!(private_methods(&project(&board, PART))[2], "anon_UpdateSize");
}

#[test]
fn twins_go_by_their_order_as_long_as_the_script_has_kept_it() {
    let program = edited(PROGRAM, "call(@count) halt()", "call(@up) call(@down) halt()");
    let program =
        edited(&program, "@count:", "@up: log(size) return() @down: log(size) return() @x:");
    let twins = "void Up() { Debug.Log(size); } void Down() { Debug.Log(size); } void Clear";
    for (calls, expected) in [("Up(); Down();", [true; 2]), ("Down(); Up();", [false; 2])] {
        let board = edited(BOARD, "=> Count();", &format!("{{ {calls} }}"));
        let sandbox = project(&edited(&board, "void Clear", twins), PART);
        let names = private_methods(sandbox.write(PATH, asset(&program)));
        assert_eq!([names[1] == "Up", names[2] == "Down"], expected, "{names:?}");
        assert_eq!(names[1].starts_with("anon_"), !expected[0]);
    }
}

#[test]
fn every_command_has_one_name_for_a_method() {
    let log = "An exception occurred during EXTERN to 'SystemString.__get_Length__SystemInt32'.";
    let scenario = format!("behaviours:\n  board: {PATH}\ntests:\n  starts:\n    - frames: 1\n");
    for (part, name) in [(PART, "SyncBoard"), ("", "anon_UpdateSize")] {
        let sandbox = project(BOARD, part);
        sandbox.write("log.txt", log).write("board.udontest.yaml", &scenario);
        sandbox.write("old.asset", asset(&edited(PROGRAM, "log(\"syncing\")", "copy(=1, moves)")));
        for line in [
            format!("decompile {PATH}"),
            format!("explain log.txt {PATH}"),
            format!("diff old.asset {PATH} --csharp"),
            format!("run {PATH}"),
            "test board.udontest.yaml --profile".to_owned(),
        ] {
            let run = sandbox.run(&line);
            let said = run.stdout + &run.stderr;
            assert!(said.contains(name), "{line}: {said}");
        }
    }
}

#[test]
fn a_name_that_only_one_side_has_is_no_change() {
    let sandbox = project(BOARD, PART);
    sandbox.write("old.asset", asset(&edited(PROGRAM, "\"counted\"", "\"tallied\"")));
    let review = sandbox.run(&format!("diff old.asset {PATH} --csharp")).exits(1).stdout;
    let changed = review.lines().filter(|it| it.starts_with("+ ") || it.starts_with("- "));
    assert_eq!(changed.count(), 2, "{review}");
    assert!(review.contains("function changed: Count\n"), "{review}");
}
