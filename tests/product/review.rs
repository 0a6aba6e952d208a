//! `udonasm diff`, in every format.

use udonasm::{LineKind, assemble, diff};

use crate::sandbox::{HELLO, Sandbox, TOGGLE, asset, with_hex, with_settings};

const OLD: &str = r#".data_start
    .export speed  .export gone  .sync speed, none
    __refl_typename: %SystemString, "Game.Door"
    speed: %SystemSingle, 1.5
    gone: %SystemInt32, 0
    __const_SystemString_0: %SystemString, "opening"
    __const_SystemSingle_0: %SystemSingle, 2.0
    __intnl_SystemSingle_0: %SystemSingle, 0
.data_end
.code_start
    .export Open  .export Close  .network Open, 5
    Open:
        PUSH, __const_SystemString_0
        EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"
        PUSH, __const_SystemSingle_0  PUSH, __intnl_SystemSingle_0  COPY
        JUMP, 0xFFFFFFFC
    Close:
        JUMP, 0xFFFFFFFC
.code_end"#;

fn edited() -> Sandbox {
    let edits = [
        ("1.5", "3"),
        ("none", "smooth"),
        ("gone", "fresh"),
        ("Open, 5", "Open, 9, (speed)"),
        ("Close", "Shut"),
        ("__Log__", "__LogError__"),
        ("Single_0", "Single_7"),
        ("\"opening\"", r#"e"<b>``` & \u{1B}[31m\n+fake""#),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("old.asset", asset(OLD)).write(
        "new.uasm",
        edits.iter().fold(OLD.to_owned(), |text, (old, new)| text.replace(old, new)),
    );
    sandbox
}

/// The changed lines between two code blocks that share their variables.
fn changed(old: &str, new: &str) -> Vec<String> {
    let data = "__a_0: %SystemInt32, 0  __a_1: %SystemInt32, 0  __const_0: %SystemInt32, 5  __const_1: %SystemInt32, 5";
    let [old, new] = [old, new].map(|code| {
        assemble(&format!(".data_start {data} .data_end .code_start {code} .code_end")).unwrap()
    });
    let lines = diff(&old, &new)
        .unwrap()
        .hunks
        .into_iter()
        .flat_map(|hunk| hunk.lines)
        .filter(|line| line.kind != LineKind::Context);
    lines
        .map(|line| {
            format!("{}{}", if line.kind == LineKind::Added { '+' } else { '-' }, line.text.trim())
        })
        .collect()
}

#[test]
fn each_format_is_as_recorded_and_holds_no_escape_code() {
    for format in ["text", "json", "markdown", "html"] {
        let shown = edited()
            .run(&format!("diff --instructions old.asset new.uasm --format {format}"))
            .exits(1)
            .stdout;
        assert!(!shown.contains('\x1b'));
        insta::assert_snapshot!(format, shown.rsplit("</head>").next().unwrap());
    }
}

#[test]
fn stat_is_the_summary_alone_and_colour_can_be_asked_for() {
    let summary = edited()
        .run("diff old.asset new.uasm --stat")
        .exits(1)
        .prints("sync mode changed: speed, none → smooth")
        .stdout;
    assert!(!summary.lines().any(|line| line.starts_with(['+', '-', '@'])));
    edited()
        .run("diff old.asset new.uasm --instructions --color always")
        .prints("\x1b[32m+Shut:\x1b[0m");
}

#[test]
fn the_container_makes_no_difference() {
    let sandbox = Sandbox::new();
    let settings = ".name \"Other\" .generation 3 .encoding base64 .signature \"ff\" .line_endings crlf .layout no_update_order, rows_by_address";
    sandbox.write("a.uasm", TOGGLE).write("b.asset", asset(&with_settings(settings, TOGGLE)));
    assert_eq!(sandbox.run("diff a.uasm b.asset").exits(0).stdout, "");
}

#[test]
fn an_input_with_errors_is_trouble_and_not_a_difference() {
    Sandbox::new()
        .write("a.uasm", HELLO)
        .write("b.uasm", "PUSH")
        .run("diff a.uasm b.uasm")
        .exits(2)
        .says("b.uasm:1");
}

#[test]
fn a_swapped_temporary_shows_but_a_renumbered_one_does_not() {
    let uses = |last| {
        format!("f: PUSH, __a_0 POP PUSH, __a_0 PUSH, __a_1 COPY PUSH, __a_1 PUSH, __a_{last} COPY")
    };
    assert_eq!(changed(&uses(0), &uses(1)), ["-PUSH, __a_0", "+PUSH, __a_1"]);
    assert_eq!(
        changed("f: PUSH, __a_0 PUSH, __a_1 COPY", "f: PUSH, __a_1 PUSH, __a_0 COPY"),
        [""; 0]
    );
}

#[test]
fn equal_constants_are_told_apart_by_name() {
    let uses =
        |last| format!("f: PUSH, __const_0 POP PUSH, __const_1 POP PUSH, __const_{last} POP");
    assert_eq!(changed(&uses(0), &uses(1)), ["-PUSH, =5  # __const_0", "+PUSH, =5  # __const_1"]);
}

#[test]
fn a_retargeted_jump_shows_at_the_jump() {
    let lines = changed("f: JUMP, @x POP @x: COPY NOP POP", "f: JUMP, @x POP COPY NOP @x: POP");
    assert_eq!(lines, ["-JUMP, @f_1", "+JUMP, @f_1'", "-@f_1:", "+@f_1':"]);
}

#[test]
fn a_moved_function_is_one_line_on_each_side() {
    let [f, g, h] = [
        "f: POP POP JUMP, 0xFFFFFFFC ",
        "g: COPY COPY JUMP, 0xFFFFFFFC ",
        "h: NOP NOP JUMP, 0xFFFFFFFC ",
    ];
    assert_eq!(
        changed(&[f, g, h].concat(), &[g, h, f].concat()),
        ["-# f comes first", "+# f follows h"]
    );
}

#[test]
fn functions_that_moved_together_are_one_move_and_are_not_called_changed() {
    let program = |names: &str| {
        let events = names.chars().map(|it| format!(".export {it} {it}: NOP JUMP, 0xFFFFFFFC "));
        udonasm::assemble(&format!(".code_start {} .code_end", String::from_iter(events))).unwrap()
    };
    let diff = udonasm::diff(&program("abcdefg"), &program("fgabcde")).unwrap();
    let lines: Vec<_> = diff.hunks.iter().flat_map(|hunk| &hunk.lines).map(|it| &it.text).collect();
    assert_eq!(lines, ["# f follows e", "# f comes first"]);
    assert!(diff.changes.is_empty());
    assert!(
        udonasm::diff_csharp(&program("abcdefg"), &program("fgabcde"), None).unwrap().is_empty()
    );
}

#[test]
fn folders_show_added_removed_and_changed_programs() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/same.asset", asset(HELLO))
        .write("b/same.asset", asset(&with_settings(".generation 1", HELLO)));
    sandbox
        .write("a/edited.asset", asset(HELLO))
        .write("b/edited.asset", asset(&HELLO.replace("world!", "you")));
    sandbox
        .write("a/failed.asset", asset(TOGGLE))
        .write("b/failed.asset", with_hex(&asset(TOGGLE), |_| String::new()));
    sandbox.write("a/gone.asset", asset(HELLO));
    sandbox.write("b/new.asset", asset(TOGGLE)).write("b/Red.asset", crate::folders::MATERIAL);
    sandbox
        .run("diff a b")
        .exits(1)
        .prints("+++ /dev/null")
        .prints("failed.asset: the new version's compiled asset is empty\n")
        .prints("1 program changed, 1 added, 1 removed, 1 not compared, 1 unchanged\n");
    assert_eq!(sandbox.run("diff b b").exits(0).stdout, "");
}

/// A method that copies one variable to another.
pub fn method(from: &str, to: &str) -> String {
    format!(
        ".data_start {from}: %SystemInt32, 0  {to}: %SystemInt32, 0 .data_end
         .code_start .export Say  Say: PUSH, {from} PUSH, {to} COPY JUMP, 0xFFFFFFFC .code_end"
    )
}

#[test]
fn renumbered_parameters_and_results_are_one_line_of_the_summary() {
    let cases = [
        [["__0_text__param", "__0___0_Say__ret"], ["__1_text__param", "__0___1_Say__ret"]],
        [["__0_a__param", "__1_a__param"], ["__1_a__param", "__0_a__param"]],
        [
            ["__0_mp_floor_Int32", "__0_intnl_returnValSymbol_Int32"],
            ["__1_mp_floor_Int32", "__2_intnl_returnValSymbol_Int32"],
        ],
    ];
    for [old, new] in cases {
        let sandbox = Sandbox::new();
        sandbox.write("a.asset", asset(&method(old[0], old[1])));
        sandbox.write("b.asset", asset(&method(new[0], new[1])));
        let shown = sandbox.run("diff a.asset b.asset").exits(1).stdout;
        let line = shown.lines().find(|line| line.contains("interface name changed")).unwrap();
        assert!((0..2).all(|n| line.contains(&format!("{} → {}", old[n], new[n]))), "{line}");
        assert!(!shown.contains("@@"));
        for format in ["json", "markdown", "html"] {
            sandbox.run(&format!("diff a.asset b.asset --format {format}")).exits(1).prints(new[1]);
        }
        let [a, b] = ["a", "b"].map(|name| sandbox.run(&format!("git textconv {name}.asset")));
        assert_ne!(a.stdout, b.stdout);
    }
}

#[test]
fn unused_parameters_in_another_order_are_no_rename() {
    let [old, new] = [[0, 1], [1, 0]].map(|order| {
        let data = order.map(|n| format!("__{n}_a__param: %SystemInt32, 0 ")).concat();
        assemble(&format!(".data_start {data} .data_end")).unwrap()
    });
    assert!(diff(&old, &new).unwrap().is_empty());
}

#[test]
fn an_event_named_data_is_in_the_summary_only_if_it_changed() {
    let program = |value, code| {
        let data = format!(".data_start a: %SystemInt32, {value} .data_end");
        assemble(&format!("{data} .code_start .export data  data: {code} .code_end")).unwrap()
    };
    let subjects = |new| {
        let changes = diff(&program(0, "NOP"), &new).unwrap().changes;
        changes.iter().map(|change| <&str>::from(change.subject)).collect::<Vec<_>>()
    };
    assert_eq!(subjects(program(0, "POP")), ["event"]);
    assert_eq!(subjects(program(1, "NOP")), ["default value"]);
}
