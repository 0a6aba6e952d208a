//! `--csharp` on the diffs.

use crate::git::{changed_lines, commit};
use crate::git_cases::committed;
use crate::sandbox::{Sandbox, asset};

const LOG: &str = "EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"";
const RETURN: &str = "PUSH, __intnl_returnJump_SystemUInt32_0 COPY \
                      JUMP_INDIRECT, __intnl_returnJump_SystemUInt32_0";

/// Compiles as UdonSharp does. The first method is `Start`, and the others are private. A statement
/// is `call NAME`, `roll N` for a temporary that is used twice, `if WORDS`, `nop`, or words to log.
fn class(methods: &[(&str, &[&str])]) -> String {
    let mut data = "__refl_typename: %SystemString, \"Door\"  isOpen: %SystemBoolean, null
        __intnl_returnJump_SystemUInt32_0: %SystemUInt32, 0
        __const_SystemUInt32_0: %SystemUInt32, 0xFFFFFFFF\n"
        .to_owned();
    let (mut code, mut n) = (".export _start _start: PUSH, __const_SystemUInt32_0\n".to_owned(), 0);
    for (name, statements) in methods {
        code += &format!("@{name}:\n");
        for statement in *statements {
            n += 1;
            code += &match statement.split_once(' ').unwrap_or((statement, "")) {
                ("call", callee) => {
                    data += &format!("__gintnl_SystemUInt32_{n}: %SystemUInt32, @back{n}\n");
                    format!("PUSH, __gintnl_SystemUInt32_{n} JUMP, @{callee} @back{n}:\n")
                }
                ("roll", sides) => {
                    let slot = format!("__intnl_SystemInt32_{n}");
                    data += &format!("{slot}: %SystemInt32, 0\n");
                    format!(
                        "PUSH, =0 PUSH, ={sides} PUSH, {slot}
                         EXTERN, \"UnityEngineRandom.__Range__SystemInt32_SystemInt32__SystemInt32\"
                         PUSH, {slot} {LOG} PUSH, \"of {sides}\" {LOG} PUSH, {slot} {LOG}\n"
                    )
                }
                ("if", words) => {
                    format!("PUSH, isOpen JUMP_IF_FALSE, @end{name} PUSH, \"{words}\" {LOG}\n")
                }
                ("nop", _) => "NOP\n".to_owned(),
                _ => format!("PUSH, \"{statement}\" {LOG}\n"),
            };
        }
        code += &format!("@end{name}: {RETURN}\n");
    }
    asset(&format!(".data_start {data} .data_end .code_start {code} .code_end"))
}

fn review(old: &[(&str, &[&str])], new: &[(&str, &[&str])]) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("a.asset", class(old)).write("b.asset", class(new));
    sandbox.run("diff --csharp a.asset b.asset").exits(1).stdout
}

/// The changed lines that are more than a brace, without their indentation.
fn statements(review: &str) -> Vec<String> {
    let lines =
        changed_lines(review).into_iter().map(|line| line[..1].to_owned() + line[1..].trim());
    lines.filter(|line| !matches!(&line[1..], "" | "{" | "}")).collect()
}

#[test]
fn one_edited_statement_is_one_line_a_side_in_every_format() {
    let sandbox = committed("a.asset", class(&[("main", &["one", "two", "three"])]));
    sandbox.write("a.asset", class(&[("main", &["one", "deux", "three"])]));
    let review = sandbox.run("git diff --csharp").exits(1).prints("event changed: Start\n");
    assert_eq!(statements(&review.stdout), ["-Debug.Log(\"two\");", "+Debug.Log(\"deux\");"]);
    for format in ["json", "markdown", "html"] {
        let review = sandbox.run(&format!("git diff --csharp --format {format}")).exits(1);
        assert!(!review.prints("deux").prints("Debug").stdout.contains("PUSH"));
    }
    assert_eq!(sandbox.run("git diff").stdout, review.stdout);
    sandbox.run("git diff --instructions").prints("PUSH");
}

#[test]
fn private_methods_keep_their_names_when_another_comes_before_them() {
    let review = review(
        &[("main", &["call a", "call b"]), ("a", &["a1", "a2"]), ("b", &["b1", "b2"])],
        &[
            ("main", &["call a", "call b", "call c"]),
            ("c", &["c1"]),
            ("b", &["b1", "b3"]),
            ("a", &["a1", "a2"]),
        ],
    );
    let expected = [
        "+anon_Log_C1();",
        "+private void anon_Log_C1()",
        "+Debug.Log(\"c1\");",
        "-Debug.Log(\"b2\");",
        "+Debug.Log(\"b3\");",
    ];
    assert_eq!(statements(&review), expected, "{review}");
    assert!(
        review.contains("function added: anon_Log_C1\n  function changed: anon_Log_B1\n"),
        "{review}"
    );
}

#[test]
fn private_methods_that_look_alike_can_move_without_being_called_changed() {
    let main: (_, &[&str]) = ("main", &["call a", "call b", "call c"]);
    let [a, b, c]: [(_, &[&str]); 3] = [("a", &["one"]), ("b", &["two"]), ("c", &["three"])];
    let [old, new] =
        [[main, a, b, c], [main, c, a, b]].map(|it| udonasm::load(class(&it).as_ref()).unwrap());
    assert!(!udonasm::diff(&old, &new).unwrap().is_empty());
    assert!(udonasm::diff_csharp(&old, &new, None).unwrap().is_empty());
}

#[test]
fn calling_another_private_method_shows() {
    let with = |calls| [("main", calls), ("a", &["a1"][..]), ("b", &["b1"])];
    let review = review(
        &with(&["call a", "x", "call b", "y", "call a"][..]),
        &with(&["call b", "x", "call a", "y", "call a"]),
    );
    assert_eq!(statements(&review).len(), 4, "{review}");
}

const ROLLS: [&str; 5] = ["roll 2", "roll 4", "roll 6", "roll 8", "roll 12"];

#[test]
fn locals_keep_their_names_when_another_comes_before_them() {
    let review = review(&[("main", &ROLLS[1..])], &[("main", &ROLLS)]);
    assert!(statements(&review).iter().all(|line| line.starts_with('+')), "{review}");
    assert_eq!(statements(&review).len(), 4, "{review}");
}

#[test]
fn in_plain_git_one_edit_renames_nothing_else() {
    let old = [&ROLLS[1..], &["call b", "call c"]].concat();
    let sandbox = committed("a.asset", class(&[("main", &old), ("b", &["b"]), ("c", &["c"])]));
    sandbox.run("git install --csharp").exits(0);
    let new = [&ROLLS[..], &["call a", "call b", "call c"]].concat();
    commit(
        sandbox.write(
            "a.asset",
            class(&[("main", &new), ("a", &["a"]), ("b", &["b"]), ("c", &["c"])]),
        ),
    );
    let patch = sandbox.git("show").prints("Random.Range(0, 2)").stdout;
    let removed: Vec<_> = statements(&patch).into_iter().filter(|it| it.starts_with('-')).collect();
    assert!(matches!(&removed[..], [line] if line.contains("Checksum")), "{patch}");
}

#[test]
fn a_statement_that_only_moved_into_a_block_is_no_change() {
    let review = review(&[("main", &["a", "b", "c"])], &[("main", &["if a", "b", "c"])]);
    assert_eq!(statements(&review).len(), 1, "{review}");
}

#[test]
fn a_value_that_nothing_reads_is_named_beside_an_edit_that_csharp_shows() {
    let program = |word: &str, copy: &str| {
        udonasm::assemble(&format!(
            ".data_start __spare_0: %SystemInt32, 0 .data_end .code_start .export _start _start:
             PUSH, \"{word}\" {LOG} {copy} JUMP, 0xFFFFFFFC .code_end"
        ))
        .unwrap()
    };
    let (old, new) = (program("a", ""), program("b", "PUSH, =1 PUSH, __spare_0 COPY"));
    let changes = udonasm::diff_csharp(&old, &new, None).unwrap().changes;
    let unseen = changes.iter().filter(|it| it.subject == udonasm::Subject::OnlyInstructions);
    assert_eq!(Vec::from_iter(unseen.map(|it| &it.name)), ["Start"]);
}

#[test]
fn what_csharp_does_not_show_is_shown_as_instructions_or_named() {
    let old: [(_, &[&str]); 2] = [("main", &["a", "call a"]), ("a", &["b"])];
    let whole = review(&old, &[old[0], ("a", &["nop", "b"])]);
    assert_eq!(statements(&whole), ["+NOP"]);
    assert!(whole.contains("only instructions changed: the C# is the same\n"));
    let partly = review(&old, &[("main", &["c", "call a"]), ("a", &["nop", "b"])]);
    assert!(partly.contains("only instructions changed: anon_Log\n"), "{partly}");
    let sandbox = committed("a.asset", class(&old));
    sandbox.run("git install --csharp").exits(0);
    sandbox
        .write("a.asset", class(&[old[0], ("a", &["nop", "b"])]))
        .git("diff")
        .prints("+// Checksum");
}

#[test]
fn a_value_that_csharp_cannot_spell_is_shown_beside_the_statements() {
    let program = |number: u8| {
        format!(
            ".asset_start .object {number} .asset_end
             .data_start .export door  door: %UnityEngineGameObject, unity(0) .data_end
             .code_start .export _start  _start: PUSH, \"{number}\" {LOG} .code_end"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", program(1)).write("b.uasm", program(2));
    sandbox
        .run("diff --csharp a.uasm b.uasm")
        .exits(1)
        .prints("Debug.Log(\"2\")")
        .prints("+.object 2");
}

#[test]
fn a_helper_that_programs_share_is_shown_once_whatever_it_is_called() {
    let sandbox = Sandbox::new();
    for (side, words) in [("a", "old"), ("b", "new")] {
        sandbox.write(&format!("{side}/1.asset"), class(&[("main", &["call a"]), ("a", &[words])]));
        let methods: [(_, &[&str]); 3] =
            [("main", &["call b", "call a"]), ("b", &["own"]), ("a", &[words])];
        sandbox.write(&format!("{side}/2.asset"), class(&methods));
    }
    let review =
        sandbox.run("diff --csharp a b").exits(1).prints("Door: anon_Log\n  Door: anon_Log_New\n");
    assert_eq!(statements(&review.stdout).len(), 2);
}

#[test]
fn one_change_in_the_copies_of_a_helper_is_shown_once() {
    let with = |[a, b]: [&'static str; 2], last| {
        let methods: [(_, &[&str]); 3] =
            [("main", &["call a", "call b"]), ("a", &[a, last]), ("b", &[b, last])];
        class(&methods)
    };
    let sandbox = Sandbox::new();
    for (firsts, is_shared) in [(["type 1", "type -22"], true), (["opens", "shuts"], false)] {
        sandbox.write("a.asset", with(firsts, "old")).write("b.asset", with(firsts, "new"));
        let review = sandbox.run("diff --csharp a.asset b.asset").exits(1).stdout;
        assert_eq!(
            review.contains("Shared change 1, in 2 methods\n  Door: anon_Log_Type"),
            is_shared
        );
        assert_eq!(statements(&review).len(), if is_shared { 2 } else { 4 }, "{review}");
    }
}

#[test]
fn lines_that_changed_their_depth_are_shown_as_they_are_now() {
    let review = review(&[("main", &["if a", "b", "c"])], &[("main", &["a", "b", "c"])]);
    assert!(review.contains("\n     Debug.Log(\"b\");\n"), "{review}");
}

#[test]
fn a_heap_that_is_too_large_for_csharp_is_refused_and_can_be_compared_without() {
    let variables: String = (0..=1 << 16).map(|n| format!("x{n}: %SystemInt32, 0\n")).collect();
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", "").write("b.uasm", format!(".data_start {variables} .data_end"));
    sandbox.run("diff --csharp a.uasm b.uasm").exits(2).says("C# review size limit");
    sandbox.run("diff --stat a.uasm b.uasm").exits(1);
}

#[test]
fn a_declaration_that_csharp_does_not_show_is_named_beside_the_statements() {
    let program = |capacity: u8, id: u8, words: &str| {
        format!(
            ".asset_start .heap_capacity {capacity} .asset_end
             .data_start __refl_typeid: %SystemInt64, {id}  __refl_typename: %SystemString, \"Door\"
             .data_end .code_start .export _start  _start: PUSH, \"{words}\" {LOG} .code_end"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", program(9, 1, "a")).write("b.uasm", program(9, 1, "b"));
    sandbox.write("c.uasm", program(8, 2, "b"));
    assert!(!sandbox.run("diff --csharp a.uasm b.uasm").stdout.contains("only instructions"));
    let review = sandbox.run("diff --csharp a.uasm c.uasm").prints("Debug.Log(\"b\")");
    review.prints("only instructions changed: .heap_capacity, __refl_typeid\n");
}
