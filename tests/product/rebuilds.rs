//! What a rebuild in Unity does to a repository: merges that conflict, and guids that change.

use crate::folders::MATERIAL;
use crate::git::{commit, use_lfs};
use crate::git_cases::committed;
use crate::sandbox::{HELLO, Run, Sandbox, asset, with_hex, with_settings};
use crate::sources::{COMPILED, COMPILED_GUID, SOURCE, UDON_SHARP, meta, project};

const NEW_GUID: &str = "0123456789abcdef0123456789abcdef";
const SCENE: &str = "Assets/World.unity";

/// Each build has a signature of its own.
fn build(words: &str, signature: &str) -> String {
    let settings = format!(".signature \"{signature}\"");
    asset(&with_settings(&settings, &HELLO.replace("world!", words)))
}

fn merge(sandbox: &Sandbox, path: &str, [ours, theirs]: [&str; 2]) -> Run {
    sandbox.run("git install").exits(0);
    sandbox.git("checkout -qb other");
    commit(sandbox.write(path, theirs));
    sandbox.git("checkout -q main");
    commit(sandbox.write(path, ours));
    sandbox.pipe("git", "merge --no-edit other", "")
}

#[test]
fn a_merge_takes_the_side_that_changed_the_program() {
    let path = "Assets/SerializedUdonPrograms/it's.asset";
    // Ours, theirs, and which of them is the result.
    for (ours, theirs, winner) in [("a", "a", 0), ("b", "a", 0), ("a", "b", 1), ("b", "b", 0)] {
        for is_in_lfs in [false, true] {
            let sandbox = committed("README", "");
            is_in_lfs.then(|| use_lfs(&sandbox));
            commit(sandbox.write(path, build("a", "00")));
            let sides = [build(ours, "01"), build(theirs, "02")];
            merge(&sandbox, path, [&sides[0], &sides[1]]).exits(0);
            assert_eq!(sandbox.read(path), sides[winner]);
        }
    }
}

#[test]
fn two_changed_programs_conflict_and_leave_a_readable_file() {
    let failed = with_hex(&build("c", "02"), |_| String::new());
    for theirs in [build("c", "02"), failed, build("a", "02") + "  myField: 1\n"] {
        let (sandbox, ours) = (committed(COMPILED, build("a", "00")), build("b", "01"));
        merge(&sandbox, COMPILED, [&ours, &theirs]).exits(1).says(COMPILED).says("rebuild it");
        sandbox.git("status --porcelain").prints("UU ");
        assert_eq!(sandbox.read(COMPILED), ours);
    }
}

#[test]
fn a_variable_that_a_string_names_is_no_temporary() {
    for (holder, name) in [
        (r#"%SystemString, "__slot_0""#, "__slot_N"),
        (r#"%SystemStringArray, { "a", "__slot_0" }"#, "__slot_N"),
        (r#"%SystemString, "__slot_{0}""#, "__slot_N"),
        (r#"%SystemString, "__0_x__param""#, "__N_x__param"),
    ] {
        let [a, b] = ["0", "1"].map(|counter| name.replace('N', counter));
        let build = |first, second, signature| {
            let data = format!(
                ".data_start name: {holder} {a}: %SystemInt32, {first} {b}: %SystemInt32, {second} .data_end"
            );
            asset(&with_settings(&format!(".signature \"{signature}\""), &data))
        };
        let (sandbox, edit) = (committed(COMPILED, build(1, 2, "00")), build(2, 1, "01"));
        assert_eq!(sandbox.write(COMPILED, &edit).run("git unchanged").exits(0).stdout, "");
        merge(&sandbox, COMPILED, [&build(1, 2, "02"), &edit]).exits(0);
        assert_eq!(sandbox.read(COMPILED), edit);
    }
}

#[test]
fn a_program_that_both_sides_added_merges_if_it_is_the_same() {
    for (theirs, status) in [("a", 0), ("b", 1)] {
        let sides = [build("a", "01"), build(theirs, "02")];
        merge(&committed("README", ""), COMPILED, [&sides[0], &sides[1]]).exits(status);
    }
}

#[test]
fn other_assets_merge_by_lines_even_among_programs() {
    let base = format!("{MATERIAL}  a: 1\n  b: 1\n  c: 1\n");
    let ours = base.replace("Red", "Blue");
    for path in ["Assets/Red.asset", COMPILED] {
        let sandbox = committed(path, &base);
        merge(&sandbox, path, [&ours, &base.replace("c: 1", "c: 2")]).exits(0);
        assert_eq!(sandbox.read(path), ours.replace("c: 1", "c: 2"));
        let sandbox = committed(path, &base);
        merge(&sandbox, path, [&ours, &base.replace("Red", "Green")]).exits(1);
        assert!(sandbox.read(path).contains("<<<<<<<"));
    }
}

fn scene(guid: &str) -> String {
    format!(
        "%YAML 1.1\nMonoBehaviour:\n  serializedProgramAsset: {{fileID: 11400000, guid: {guid},\n    type: 2}}\n"
    )
}

/// A project in which Unity has given the compiled asset a new guid.
fn churned() -> Sandbox {
    let sandbox = committed(SCENE, scene(COMPILED_GUID));
    project(&sandbox, ".", UDON_SHARP, "a");
    commit(sandbox.write("Assets/Door.prefab", scene(COMPILED_GUID)));
    for path in [SCENE, SOURCE, "Assets/Door.prefab", &format!("{COMPILED}.meta")] {
        sandbox.write(path, sandbox.read(path).replace(COMPILED_GUID, NEW_GUID));
    }
    sandbox
}

#[test]
fn a_new_guid_is_a_rebuild_and_its_files_are_restored_together() {
    for is_rebuilt in [false, true] {
        let sandbox = churned();
        is_rebuilt.then(|| sandbox.write(COMPILED, build("a", "01")));
        let review =
            sandbox.run("git diff --no-scenes").exits(0).prints("0 programs changed, 1 rebuilt");
        assert_eq!(review.stderr, "");
        // The second list is empty.
        for _ in 0..2 {
            sandbox.write("Notes.txt", "mine").git("add --intent-to-add Notes.txt");
            let list = sandbox.run("git unchanged").exits(0).stdout;
            sandbox.pipe("git", "checkout -q --pathspec-from-file=-", &list).exits(0);
            assert_eq!(sandbox.git("status --porcelain").stdout, " A Notes.txt\n");
        }
    }
}

#[test]
fn a_new_guid_stays_if_any_file_needs_it() {
    let binary = const_hex::decode(NEW_GUID).unwrap();
    let binary: Vec<_> = [0].into_iter().chain(binary).map(|byte| byte.rotate_left(4)).collect();
    let obstacles: [&dyn Fn(&Sandbox); 8] = [
        &|it| _ = it.write(SCENE, scene(NEW_GUID) + "  m_Name: edited\n"),
        &|it| _ = it.write("Assets/New.prefab", scene(NEW_GUID)),
        &|it| _ = it.write(".gitignore", "Mine*\n").write("Assets/Mine.unity", scene(NEW_GUID)),
        &|it| _ = it.write("Assets/Binary.unity", &binary),
        &|it| _ = it.git(&format!("add {SCENE}")),
        &|it| _ = it.write(&format!("{COMPILED}.meta"), meta(NEW_GUID) + "  assetBundleName: a\n"),
        &|it| _ = it.write(COMPILED, build("b", "01")),
        &|it| _ = it.write("Assets/Other.asset.meta", meta(COMPILED_GUID)),
    ];
    for (number, obstacle) in obstacles.iter().enumerate() {
        let sandbox = churned();
        obstacle(&sandbox);
        assert_eq!(sandbox.run("git unchanged").exits(0).stdout, "", "obstacle {number}");
    }
}

#[test]
fn a_guid_that_must_stay_keeps_those_that_share_a_scene_with_it() {
    let (old, new) = ("c".repeat(32), "d".repeat(32));
    let sandbox = committed(SCENE, scene(COMPILED_GUID) + &scene(&old));
    project(&sandbox, ".", UDON_SHARP, "a");
    commit(
        sandbox.write("Assets/b.asset", build("b", "00")).write("Assets/b.asset.meta", meta(&old)),
    );
    for path in [SCENE, SOURCE, "Assets/b.asset.meta", &format!("{COMPILED}.meta")] {
        sandbox
            .write(path, sandbox.read(path).replace(COMPILED_GUID, NEW_GUID).replace(&old, &new));
    }
    assert_eq!(sandbox.run("git unchanged").stdout.lines().count(), 4);
    sandbox.write("Assets/New.prefab", scene(&new));
    assert_eq!(sandbox.run("git unchanged").exits(0).stdout, "");
}
