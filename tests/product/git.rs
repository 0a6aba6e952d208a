//! The git commands, against real git in temporary repositories.

use crate::folders::{BINARY_ASSET, MATERIAL};
use crate::sandbox::{HELLO, Sandbox, TOGGLE, asset, finish, with_hex, with_settings};

const GUID: &str = "0123456789abcdef0123456789abcdef";
pub const EDITED: &str = "Assets/SerializedUdonPrograms/0123456789abcdef0123456789abcdef.asset";
pub const REBUILT: &str = "Assets/Elsewhere/Tür [1].asset";

pub fn commit(sandbox: &Sandbox) {
    sandbox.git("add -A");
    sandbox.git("commit -qm change");
}

/// A repository with one edited program, one that was only rebuilt, and two other changed assets.
pub fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox.write(EDITED, asset(HELLO)).write(REBUILT, asset(TOGGLE));
    sandbox.write("Assets/Greeter.asset.meta", format!("fileFormatVersion: 2\nguid: {GUID}\n"));
    sandbox.write("Assets/Red.asset", MATERIAL).write("Assets/Lighting Data.asset", BINARY_ASSET);
    commit(&sandbox);
    sandbox
        .write(EDITED, asset(&HELLO.replace("world!", "git")))
        .write(REBUILT, asset(&with_settings(".signature \"ff\"", TOGGLE)));
    sandbox
        .write("Assets/Red.asset", MATERIAL.replace("Red", "Blue"))
        .write("Assets/Lighting Data.asset", [BINARY_ASSET, b"!"].concat());
    sandbox
}

pub fn changed_lines(patch: &str) -> Vec<&str> {
    patch
        .lines()
        .filter(|line| {
            line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
        })
        .collect()
}

#[test]
fn after_install_git_shows_programs_readably_and_other_assets_as_before() {
    let sandbox = repository();
    let others = || sandbox.git("diff Assets/Red.asset Assets/Light*").stdout;
    let before = others();
    sandbox.run("git install").exits(0);
    assert_eq!(others(), before);
    let expected = [
        "-  m_Name: Red",
        "+  m_Name: Blue",
        "-message: %SystemString, \"Hello, world!\"",
        "+message: %SystemString, \"Hello, git\"",
    ];
    assert_eq!(changed_lines(&sandbox.git("diff").stdout), expected);
    commit(&sandbox);
    assert_eq!(changed_lines(&sandbox.git("show").stdout), expected);
    assert_eq!(changed_lines(&sandbox.git("log -p -1").stdout), expected);
}

#[test]
fn install_shows_a_compilers_program_as_csharp_and_a_handwritten_one_as_instructions() {
    let sandbox = repository();
    sandbox.write(REBUILT, asset(crate::sample_project::LAMP));
    for (option, compiled, handwritten) in
        [("", true, false), ("--csharp", true, true), ("--instructions", false, false)]
    {
        sandbox.run(&format!("git install {option}")).exits(0);
        let is_csharp = |path: &str| {
            let diff = finish(sandbox.command("git").args(["diff", "--", path]), "").stdout;
            diff.contains("\n+// Checksum of the instructions")
        };
        assert_eq!([REBUILT, EDITED].map(is_csharp), [compiled, handwritten], "{option}");
    }
}

#[test]
fn install_is_idempotent_and_uninstall_undoes_it() {
    let sandbox = repository();
    sandbox.write(".git/info/attributes", "*.png -diff").git("config diff.udonasm.wordRegex mine");
    let state = || {
        (
            sandbox.read(".git/config"),
            sandbox.read(".git/info/attributes"),
            sandbox.git("status --porcelain").stdout,
        )
    };
    let before = state();
    sandbox.run("git install").exits(0);
    let installed = state();
    assert!(installed.1.starts_with("*.png -diff\n"));
    sandbox.run("git install").exits(0);
    assert_eq!(state(), installed);
    for _ in 0..2 {
        sandbox.run("git uninstall").exits(0);
        assert_eq!(state(), before);
    }
}

#[test]
fn our_attributes_are_found_however_an_editor_saved_them() {
    let (sandbox, path) = (repository(), ".git/info/attributes");
    sandbox.write(path, "").run("git install").exits(0);
    let block = sandbox.read(path);
    for (saved, left) in [
        (format!("a -diff\n{block}b -diff\n").replace('\n', "\r\n"), "a -diff\r\nb -diff\r\n"),
        (format!("a -diff{block}b -diff"), "a -diff\nb -diff"),
        (format!("{}\nb -diff", block.trim()), "b -diff"),
        (format!("a -diff\n{}", block.trim_end()), "a -diff\n"),
    ] {
        sandbox.write(path, &saved).run("git install").exits(0);
        assert_eq!(sandbox.read(path).matches("Added by").count(), 1);
        sandbox.write(path, &saved).run("git uninstall").exits(0);
        assert_eq!(sandbox.read(path), left);
    }
}

#[test]
fn the_users_own_diff_attributes_still_hold_for_other_assets() {
    for attributes in ["*.asset -diff\n", "Red.asset binary\n"] {
        let sandbox = repository();
        sandbox.write(".gitattributes", attributes).run("git install").exits(0);
        sandbox.git("diff Assets/Red.asset").prints("Binary files");
        assert_eq!(changed_lines(&sandbox.git("diff").stdout).len(), 2);
        assert!(!sandbox.git("diff Assets/Elsewhere").stdout.contains("Binary"));
    }
}

#[test]
fn no_asset_aborts_gits_diff() {
    let (sandbox, whole) = (repository(), asset(HELLO));
    sandbox.run("git install").exits(0);
    sandbox
        .write("SerializedUdonPrograms/added.asset", &whole)
        .write("SerializedUdonPrograms/empty.asset", "")
        .write("SerializedUdonPrograms/cut.asset", &whole[..700])
        .write("SerializedUdonPrograms/binary.asset", BINARY_ASSET);
    sandbox.write("SerializedUdonPrograms/failed.asset", with_hex(&whole, |_| String::new()));
    commit(&sandbox);
    sandbox.git("mv SerializedUdonPrograms/added.asset SerializedUdonPrograms/renamed.asset");
    sandbox.git("rm -q */cut.asset */binary.asset */failed.asset");
    commit(&sandbox);
    sandbox
        .git("log -p")
        .prints("rename to SerializedUdonPrograms/renamed.asset")
        .prints("-# unreadable: ")
        .prints("+# no program");
}

#[test]
fn git_diff_reviews_the_work_tree_or_revisions_with_no_set_up() {
    let sandbox = repository();
    let review =
        sandbox.run("git diff").exits(1).prints("Program changed: Assets/Greeter.asset\n").stdout;
    assert!(review.ends_with("\n1 program changed, 1 rebuilt without change\n"));
    commit(&sandbox);
    for revisions in ["HEAD~1", "HEAD~1 HEAD", "HEAD~1..HEAD", "HEAD~1..."] {
        assert_eq!(sandbox.run(&format!("git diff {revisions}")).exits(1).stdout, review);
    }
    for format in ["markdown", "html"] {
        sandbox
            .run(&format!("git diff HEAD~1 --format {format}"))
            .prints("Hello, git")
            .prints("1 rebuilt without change");
    }
    sandbox.run("git diff HEAD~1 --format json").prints("\"source\": \"Assets/Greeter.asset\"");
    sandbox.run("git diff").exits(0).prints("0 programs changed");
    sandbox.run("git diff no-such-revision").exits(2).says("no-such-revision");
}

#[test]
fn git_diff_takes_new_deleted_and_unreadable_assets() {
    let sandbox = repository();
    std::fs::remove_file(sandbox.path(REBUILT)).unwrap();
    sandbox.write("new.asset", asset(HELLO)).write("cut.asset", &asset(HELLO)[..700]);
    sandbox
        .run("git diff --stat")
        .exits(2)
        .says("cut.asset")
        .prints("1 program changed, 1 added, 1 removed");
    Sandbox::new().run("git diff").exits(2).says("not a git repository");
}

pub fn use_lfs(sandbox: &Sandbox) {
    // A stand-in for git-lfs, which keeps the file itself behind the pointer's first line.
    let filters = [
        ("clean", "echo version https://git-lfs.github.com/spec/v1; cat"),
        ("smudge", "tail -n +2"),
    ];
    for (name, filter) in filters {
        finish(
            sandbox.command("git").args(["config", &format!("filter.pointer.{name}"), filter]),
            "",
        )
        .exits(0);
    }
    sandbox.write(".gitattributes", "*.asset filter=pointer\n");
}

#[test]
fn git_diff_gets_programs_out_of_lfs_and_passes_other_files_in_it_over() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    use_lfs(&sandbox);
    sandbox.write(EDITED, asset(HELLO)).write("Red.asset", MATERIAL);
    commit(&sandbox);
    sandbox.write(EDITED, asset(TOGGLE)).write("Red.asset", MATERIAL.replace("Red", "Blue"));
    sandbox.run("git diff --stat").exits(1).prints("1 program changed, 0 rebuilt");
}

#[test]
fn unchanged_pipes_into_git_restore_and_spares_real_changes() {
    let sandbox = repository();
    // The brackets of the rebuilt asset's name would match this file, if they were a pattern.
    sandbox
        .write("Assets/Elsewhere/Tür 1.asset", asset(HELLO))
        .git("add Assets/Elsewhere/*1.asset");
    sandbox.write("Assets/Elsewhere/Tür 1.asset", asset(TOGGLE));
    let in_folder = |program, line: &str, input: &str| {
        finish(
            sandbox
                .command(program)
                .current_dir(sandbox.path("Assets/SerializedUdonPrograms"))
                .args(line.split(' ')),
            input,
        )
        .exits(0)
        .stdout
    };
    let list = in_folder("udonasm", "git unchanged", "");
    assert_eq!(list.lines().count(), 1);
    in_folder("git", "restore --pathspec-from-file=-", &list);
    assert_eq!(
        [sandbox.read(REBUILT), sandbox.read("Assets/Elsewhere/Tür 1.asset")],
        [asset(TOGGLE), asset(TOGGLE)]
    );
    assert_ne!(sandbox.read(EDITED), asset(HELLO));
}
