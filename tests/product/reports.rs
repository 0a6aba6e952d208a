//! Reviews of many programs: shared changes, callers, and the forms for people.

use crate::git::{changed_lines, commit};
use crate::sandbox::{Sandbox, asset};

/// A class whose helper logs `message`. Its temporaries are numbered from `number`.
fn class(name: &str, number: usize, message: &str) -> String {
    format!(
        ".data_start __refl_typename: %SystemString, \"{name}\"  field{number}: %SystemInt32, 0
             __intnl_SystemString_{number}: %SystemString, null .data_end
         .code_start .export _start  _start: PUSH, field{number} POP {message}
             PUSH, __intnl_SystemString_{number} POP JUMP, 0xFFFFFFFC .code_end"
    )
}

fn folders(count: usize, message: impl Fn(usize) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    for n in 0..count {
        let name = format!("Class{n}");
        sandbox.write(&format!("a/{n}.asset"), asset(&class(&name, n, "")));
        sandbox.write(&format!("b/{n}.asset"), asset(&class(&name, n, &message(n))));
    }
    sandbox
}

#[test]
fn a_change_that_programs_share_is_shown_once_with_their_list() {
    let text = |n| if n < 3 { "shared" } else { "own" };
    let sandbox =
        folders(4, |n| format!("PUSH, \"{}\" PUSH, __intnl_SystemString_{n} COPY", text(n)));
    let review =
        sandbox.run("diff --instructions a b").exits(1).prints("Shared change 1, in 3 programs\n");
    let review = review.prints("  Class0, Class1, Class2: _start\n").stdout;
    assert_eq!(review.matches("Program changed").count(), 1, "{review}");
    assert_eq!(changed_lines(&review).len(), 6);
    for (format, count) in [("markdown", 1), ("html", 1), ("json", 3)] {
        let review = sandbox.run(&format!("diff --instructions a b --format {format}")).stdout;
        let review = review.replace("&quot;", "\"").replace("\\\"", "\"");
        assert_eq!(review.matches("\"shared\"").count(), count, "{format}");
    }
}

#[test]
fn a_function_that_has_a_shared_change_twice_says_so() {
    let sandbox = Sandbox::new();
    for (side, edit) in [("a", ""), ("b", "COPY")] {
        for (n, count) in [(0, 1), (1, 2)] {
            let steps = (0..count).map(|step| {
                edit.to_owned()
                    + &(0..8).map(|it| format!(" PUSH, \"{step}{it}\" ")).collect::<String>()
            });
            let class = class(&format!("Class{n}"), n, &steps.collect::<String>());
            sandbox.write(&format!("{side}/{n}.asset"), asset(&class));
        }
    }
    sandbox
        .run("diff --instructions a b")
        .exits(1)
        .prints("  Class0: _start\n  Class1: _start (2 times)\n");
}

#[test]
fn changes_that_differ_in_a_chosen_name_or_in_a_string_are_not_shared() {
    let changes: [fn(usize) -> String; 2] = [
        |n| format!("COPY PUSH, field{n} COPY"),
        |n| format!("PUSH, \"__intnl_SystemString_{n}\""),
    ];
    for change in changes {
        assert!(
            !folders(2, change).run("diff --instructions a b").exits(1).stdout.contains("Shared")
        );
    }
}

fn callee(number: usize) -> String {
    format!(
        ".data_start __refl_typename: %SystemString, \"Speaker\"
             __{number}_text__param: %SystemStringArray, null .data_end
         .code_start .export __{number}_Say  .network __{number}_Say, 5, (__{number}_text__param)
             __{number}_Say: PUSH, __{number}_text__param POP .code_end"
    )
}

fn caller(number: usize) -> String {
    format!(
        ".data_start __refl_typename: %SystemString, \"Button\" .data_end
         .code_start PUSH, \"__{number}_text__param\" PUSH, \"__{number}_Say\" .code_end"
    )
}

#[test]
fn the_summary_names_methods_and_parameters_as_csharp_does() {
    let sandbox = Sandbox::new();
    let joined =
        |code| format!(".code_start .export _onPlayerJoined _onPlayerJoined: {code} .code_end");
    sandbox.write("a.uasm", joined("NOP")).write("b.uasm", joined("POP") + &callee(0));
    let review = sandbox.run("diff a.uasm b.uasm").prints("event changed: OnPlayerJoined\n");
    review.prints("network entry point added: Say (__0_Say), 5 a second, (String[] text)\n");
    let json = sandbox.run("diff a.uasm b.uasm --format json");
    json.prints("\"name\": \"_onPlayerJoined\",").prints("\"method\": \"OnPlayerJoined\"");
}

#[test]
fn a_dropped_name_that_another_program_still_holds_is_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    for (folder, number) in [("a", 0), ("b", 1)] {
        sandbox.write(&format!("{folder}/callee.asset"), asset(&callee(number)));
        sandbox.write(&format!("{folder}/caller.asset"), asset(&caller(0)));
    }
    let warnings = |line: &str| sandbox.run(line).exits(1).stdout.matches("still named by").count();
    sandbox.run("diff a b").prints("warning: __0_Say is gone, but is still named by Button\n");
    for format in ["text --stat", "markdown", "html"] {
        assert_eq!(warnings(&format!("diff a b --format {format}")), 2);
    }
    sandbox
        .run("diff a b --format json")
        .prints("\"name\": \"__0_text__param\",\n          \"by\"");
    std::fs::remove_dir_all(sandbox.path("b")).unwrap();
    commit(&sandbox);
    commit(sandbox.write("a/callee.asset", asset(&callee(1))));
    sandbox.write("a/caller.asset", asset(&caller(1)));
    assert_eq!(warnings("git diff HEAD~1 HEAD -- a/callee.asset"), 2);
    assert_eq!(warnings("git diff --cached HEAD~1"), 2);
    assert_eq!(warnings("git diff HEAD~1"), 0);
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_left_out() {
    for (programs, lines) in [(3, 9000), (40, 300), (700, 1)] {
        let sandbox = folders(programs, |n| {
            format!("PUSH, \"ü{n}\" ").repeat(if n == 1 { 1 } else { lines })
        });
        let review = sandbox.run("diff --instructions a b --format markdown").exits(1);
        let review = review.prints("Left out to fit a comment").prints(" programs changed").stdout;
        assert!(review.len() <= 65_536);
        assert!(programs > 40 || review.contains("\"ü1\""), "a short change always fits");
        assert_eq!(review.matches("<details>").count(), review.matches("</details>").count());
    }
}

#[test]
fn html_colours_csharp_by_what_its_printer_wrote() {
    let log = "EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"";
    let program =
        |text| asset(&format!(".code_start .export Go Go: PUSH, \"{text}\" {log} .code_end"));
    let sandbox = Sandbox::new();
    sandbox.write("a.asset", program("if")).write("b.asset", program("if // not"));
    let page = sandbox.run("diff --csharp a.asset b.asset --format html").exits(1);
    let page = page.prints(r#"<span class="type">Debug</span>.<span class="label">Log</span>("#);
    let page = page.prints(r#"<span class="keyword">public</span>"#);
    page.prints(r#"<mark><span class="string"> // not</span></mark>"#);
}

#[test]
fn html_is_one_page_with_an_index_and_marked_words() {
    let sandbox = folders(2, |n| format!("PUSH, \"<script> opens {n}\""));
    sandbox.write("a/0.asset", asset(&class("Class0", 0, "PUSH, \"<script> shuts 0\"")));
    let page = sandbox.run("diff --instructions a b --format html").exits(1);
    let page = page.prints("<a href=\"#program2\"><code>Class1").prints("<span id=\"program2\"");
    let page = page.prints("<mark><span class=\"string\">opens</span></mark>").stdout;
    assert!(["<script", "http:", "https:", "src=", "url("].iter().all(|it| !page.contains(it)));
}

#[test]
fn the_summary_names_a_new_ability_and_no_new_addition() {
    let sandbox = Sandbox::new();
    let program = |event| {
        format!(
            r#".data_start n: %SystemInt32, 0 .data_end .code_start .export {event}  {event}:
                PUSH, n  PUSH, n  PUSH, n
                EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32" .code_end"#
        )
    };
    sandbox.write("a.uasm", ".code_start .code_end").write("b.uasm", program("_update"));
    let summary = sandbox.run("diff a.uasm b.uasm --stat").exits(1);
    assert!(!summary.prints("ability added: run every frame").stdout.contains("op_Addition"));
}
