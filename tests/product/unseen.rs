//! A review never says "no change" of what it didn't see.

use crate::archives::{package, zip};
use crate::git::commit;
use crate::projects::sample;
use crate::sample_project::{LAMP, LAMP_PATH, Project, SWITCH_PATH, edited};
use crate::sandbox::{HELLO, Run, Sandbox, asset, with_hex, with_settings};
use crate::sources::{GRAPH, source};

const SCRIPT: &str = "Assets/Lamp.cs";

/// The review of two folders, once it is seen that git's of the same commits agrees.
fn review(old: &Project, new: &Project, options: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    for (folder, project) in [("old", old), ("new", new)] {
        project.write(&sandbox, folder);
        sandbox.git(&format!("--work-tree {folder} add -A"));
        sandbox.git(&format!("--work-tree {folder} commit -q --allow-empty -m {folder}"));
    }
    let in_git = sandbox.run(&format!("git diff HEAD~ HEAD {options}"));
    let in_folders = sandbox.run(&format!("diff old new {options}"));
    assert_eq!(in_git.status, in_folders.status, "{}{}", in_git.stdout, in_folders.stdout);
    let missed = |run: &Run| run.stdout.matches("ot compared").count();
    assert_eq!(missed(&in_git), missed(&in_folders));
    in_git
}

fn with_script(project: Project, path: &'static str, text: &str) -> Project {
    let mut files = project.0;
    files.insert(path, (format!("{:032x}", path.len()), text.to_owned()));
    Project(files)
}

#[test]
fn a_script_that_changed_without_its_program_is_not_compared_in_any_format() {
    let stale = sample().edit(SCRIPT, "Light {} }", "Light { int a; } }");
    let signed = stale.clone().with(LAMP_PATH, asset(&with_settings(".signature \"ff\"", LAMP)));
    for format in ["text", "json", "markdown", "html"] {
        review(&sample(), &stale, &format!("--format {format}"))
            .exits(1)
            .prints("Lamp.cs")
            .prints("ot compared");
    }
    review(&sample(), &signed, "").exits(1).prints("wasn't rebuilt\n\n1 not compared, 0 rebuilt");
    let rebuilt = stale.with(LAMP_PATH, asset(&edited(LAMP, "maker", "builder")));
    review(&sample(), &rebuilt, "").exits(1).prints("\n1 program changed, 0 rebuilt");
}

#[test]
fn comments_and_line_ends_are_no_change() {
    let commented = sample().edit(SCRIPT, " class Lamp", "\r\n// A lamp.\r\nclass /* ! */ Lamp");
    review(&sample(), &commented, "").exits(0);
}

#[test]
fn a_helper_is_not_compared_unless_a_program_that_uses_it_changed() {
    let version = |value: &str| {
        let project = sample().edit(SCRIPT, "Light {} }", "Light { int a = Middle.B; } }");
        let project = with_script(project, "Assets/M.cs", "class Middle { const int B = Util.C; }");
        let project =
            with_script(project, "Assets/Unused.cs", &format!("class Unused {{ {value} }}"));
        with_script(project, "Assets/Util.cs", &format!("class Util {{ const int C = {value}; }}"))
    };
    review(&version("1"), &version("2"), "")
        .exits(1)
        .prints("Util.cs: it changed")
        .prints("\n1 not");
    let rebuilt = version("2").with(LAMP_PATH, asset(&edited(LAMP, "maker", "builder")));
    review(&version("1"), &rebuilt, "").exits(1).prints("\n1 program changed, 0 rebuilt");
}

#[test]
fn a_missing_or_empty_compiled_asset_is_neither_added_nor_removed() {
    let empty = sample().with(LAMP_PATH, with_hex(&asset(LAMP), |_| String::new()));
    for (lacking, state) in [(sample().without(LAMP_PATH), "missing"), (empty, "empty")] {
        for (old, new, side) in [(&lacking, &sample(), "old"), (&sample(), &lacking, "new")] {
            let line = format!(
                "Lamp.cs: the {side} version's compiled asset is {state}\n\n1 not compared"
            );
            review(old, new, "").exits(1).prints(&line);
        }
    }
}

#[test]
fn a_sync_method_is_in_the_source_alone() {
    let synced = |mode| {
        sample().edit(
            "Assets/Lamp.asset",
            "  sourceCs",
            &format!("  behaviourSyncMode: {mode}\n  sourceCs"),
        )
    };
    review(&synced(3), &synced(4), "").exits(1).prints("sync method changed: continuous → manual");
}

#[test]
fn an_unbuilt_graph_shows_its_values_and_not_where_its_nodes_stand() {
    let graph = |x: u32, value: &str| {
        let nodes = format!(
            "  graphData:\n    nodes:\n    - fullName: UnityEngineDebug.__Log__SystemObject__SystemVoid\n      \
             uid: a\n      position: {{x: {x}, y: 0}}\n      nodeValues:\n      - unityObjectValue: \
             {{fileID: 0}}\n        stringValue: System.String, mscorlib,\n          Culture=neutral|{value}\n"
        );
        let text = source(GRAPH, &HELLO.replace("\"Hello, world!\"", "null")) + &nodes;
        sample().without(SWITCH_PATH).with("Assets/Switch.asset", text)
    };
    review(&graph(0, "a"), &graph(5, "a"), "").exits(0);
    let line = "graph value changed: UnityEngineDebug.Log, \"a\" → \"b #1\"";
    review(&graph(0, "a"), &graph(0, "b #1"), "").exits(1).prints(line);
}

#[test]
fn a_file_that_cant_be_read_is_in_the_report_itself() {
    let cut = sample().with(LAMP_PATH, &asset(LAMP)[..700]);
    for format in ["text", "json", "markdown", "html"] {
        review(&sample(), &cut, &format!("--format {format}"))
            .exits(2)
            .prints("aaaa.asset")
            .prints("ot compared");
    }
}

#[test]
fn a_prefab_that_one_version_lacks_invents_no_change() {
    let new = sample().without("Assets/Player.prefab").edit(
        "Assets/Hall.unity",
        "m_Name: Hall",
        "m_Name: Room",
    );
    let run = review(&sample(), &new, "").exits(1).prints("Hall.unity: one version lacks 1 prefab");
    assert!(!run.prints("with its 1 behaviour").stdout.contains("Scene changed"));
}

#[test]
fn a_prefabs_change_is_only_counted_in_its_instances() {
    let new = sample().edit("Assets/Player.prefab", "proximity: 2", "proximity: 7");
    let new = new.edit("Assets/Hall.unity", "m_Name: Hall", "m_Name: Room");
    let run = review(&sample(), &new, "").exits(1).prints("1 object in instances changed as");
    assert_eq!(run.stdout.matches("proximity").count(), 1);
}

#[test]
fn git_reviews_a_text_whose_included_file_changed() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox
        .write("other.uasm", HELLO)
        .write("main.uasm", ".code_start .include \"body.inc\" .code_end");
    commit(sandbox.write("body.inc", "_start: NOP"));
    sandbox.write("body.inc", "_start: POP");
    sandbox.run("git diff").exits(1).prints("+    POP").prints("1 program changed, 0 rebuilt");
}

#[test]
fn packages_in_zips_are_paired_whatever_their_versions() {
    let sandbox = Sandbox::new();
    let new = sample().with(LAMP_PATH, asset(&edited(LAMP, "maker", "builder")));
    for (name, project) in [("1.0", sample()), ("1.1", new)] {
        let inner = zip([("a.asset".to_owned(), name)]);
        let files =
            [(format!("Lamp_{name}.unitypackage"), package(&project)), ("more.zip".into(), inner)];
        sandbox.write(&format!("{name}.zip"), zip(files));
    }
    let run = sandbox.run("diff 1.0.zip 1.1.zip").exits(1).prints("more.zip: an archive");
    run.prints("1 program changed, 1 not compared, 1 unchanged");
}

#[test]
fn a_review_replaces_only_a_review() {
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", HELLO).write("b.uasm", HELLO.replace("world", "you"));
    for name in ["r.txt", "r.json", "r.md", "r.html"] {
        for _ in 0..2 {
            assert_eq!(sandbox.run(&format!("diff a.uasm b.uasm -o {name}")).exits(1).stdout, "");
        }
        assert!(sandbox.read(name).contains("you"));
        sandbox.run(&format!("diff a.uasm a.uasm -o {name}")).exits(0);
        assert!(!sandbox.read(name).contains("you"));
        sandbox.run(&format!("diff a.uasm b.uasm -o {name}")).exits(1);
    }
    assert!(sandbox.read("r.html").starts_with("<!DOCTYPE"));
    sandbox.run("diff a.uasm b.uasm -o a.uasm").exits(2).says("no review");
    assert_eq!(sandbox.read("a.uasm"), HELLO);
}

#[test]
fn info_lists_what_it_couldnt_read() {
    let project = with_script(
        sample().without(LAMP_PATH),
        "Assets/Loose.cs",
        "class Loose : UdonSharpBehaviour {}",
    );
    let run = project.in_sandbox().run("info Assets --no-scenes").exits(0).prints("Not read:\n");
    run.prints("Lamp.cs: a program source whose compiled")
        .prints("Loose.cs: this script has no program");
}
