//! What real repositories and git's own habits do to the git commands.

use udonasm::Format;

use crate::folders::MATERIAL;
use crate::git::{EDITED, REBUILT, changed_lines, commit, repository, use_lfs};
use crate::review::method;
use crate::sandbox::{HELLO, Sandbox, TOGGLE, asset, compile, finish, with_settings};
use crate::sources::{ASSEMBLY, COMPILED, GRAPH, SOURCE, project, source};

/// A repository whose one commit has this file.
pub fn committed(path: &str, content: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("init -q -b main");
    commit(sandbox.write(path, content));
    sandbox
}

#[test]
fn pathspec_variables_hide_nothing() {
    let sandbox = repository();
    for mode in ["GLOB", "NOGLOB", "LITERAL", "ICASE"] {
        let run = |words: [&str; 2]| {
            let mut command = sandbox.command("udonasm");
            finish(command.env(format!("GIT_{mode}_PATHSPECS"), "1").args(words), "")
        };
        run(["git", "diff"]).exits(1).prints("1 program changed, 1 rebuilt");
        run(["git", "unchanged"]).exits(0).prints("Tür");
    }
}

#[test]
fn a_program_in_lfs_shows_wherever_it_is_and_when_it_is_deleted() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    use_lfs(&sandbox);
    let paths = [EDITED, "Assets/gone.asset", "Assets/edited.asset"];
    paths.iter().for_each(|path| _ = sandbox.write(path, asset(HELLO)));
    commit(&sandbox);
    sandbox.git(&format!("rm -q {} {}", paths[0], paths[1]));
    sandbox.write(paths[2], asset(TOGGLE));
    sandbox.run("git diff").exits(1).prints("1 program changed, 2 removed");
    commit(&sandbox);
    sandbox.run("git diff HEAD~1 HEAD").exits(1).prints("1 program changed, 2 removed");
}

#[test]
fn a_changed_submodule_is_noted() {
    let sandbox = committed("a.asset", asset(HELLO));
    sandbox.git("init -q Shared");
    for program in [HELLO, TOGGLE] {
        sandbox.write("Shared/b.asset", asset(program)).git("-C Shared add -A");
        sandbox.git("-C Shared commit -qm change");
        commit(&sandbox);
    }
    sandbox
        .run("git diff HEAD~1 HEAD")
        .exits(1)
        .prints("Not compared: Shared: this submodule changed");
}

#[test]
fn a_program_that_was_renamed_and_edited_is_one_change() {
    let sandbox = committed("old.asset", asset(&with_settings(".generation 1", TOGGLE)));
    sandbox.git("mv old.asset new.asset");
    let edited = with_settings(".generation 1", &TOGGLE.replace("isOn", "isUp"));
    sandbox.write("new.asset", asset(&edited));
    let review = sandbox.run("git diff").exits(1).prints("isUp").stdout;
    commit(&sandbox);
    assert_eq!(sandbox.run("git diff HEAD~1 HEAD").exits(1).stdout, review);
}

#[test]
fn one_commit_is_reviewed_without_the_work_tree() {
    let sandbox = committed("a.asset", asset(HELLO));
    sandbox.write("untracked.asset", asset(TOGGLE));
    sandbox.run("git diff HEAD^!").exits(1).prints("0 programs changed, 1 added");
    sandbox.write("a.asset", asset(TOGGLE)).git("commit -qam change");
    sandbox.run("git diff HEAD^!").exits(1).prints("1 program changed, 0 rebuilt");
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_need_not_be_utf8() {
    let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"T\xFCr.asset");
    let sandbox = committed("other", "");
    let write = |text: &str| std::fs::write(sandbox.path("").join(name), asset(text)).unwrap();
    write(HELLO);
    commit(&sandbox);
    sandbox.run("git install").exits(0);
    write(&HELLO.replace("world!", "git"));
    sandbox.run("git diff").exits(1).prints("Hello, git");
    sandbox.git("diff").prints("Hello, git");
    write(&with_settings(".signature \"ff\"", HELLO));
    let list = sandbox.run("git unchanged").exits(0).stdout;
    sandbox.pipe("git", "restore --pathspec-from-file=-", &list).exits(0);
    assert_eq!(sandbox.git("status --porcelain").stdout, "");
}

#[test]
fn install_works_in_a_bare_repository() {
    let sandbox = repository();
    sandbox.write(REBUILT, asset(&TOGGLE.replace("isOn", "isUp")));
    commit(&sandbox);
    sandbox.git("clone -q --bare . bare.git");
    let in_bare = |line: &str| {
        let mut command = sandbox.command("udonasm");
        finish(command.current_dir(sandbox.path("bare.git")).args(line.split(' ')), "")
    };
    in_bare("git install").exits(0);
    sandbox.git("-C bare.git show").prints("Hello, git").prints("isUp");
    in_bare("git diff HEAD~1 HEAD").exits(1).prints("2 programs changed");
    in_bare("git uninstall").exits(0);
    assert!(!sandbox.git("-C bare.git show").stdout.contains("Hello, git"));
}

#[test]
fn install_claims_only_what_can_be_a_program() {
    let sandbox = repository();
    sandbox.run("git install").exits(0);
    sandbox
        .write("Assets/Later.asset", MATERIAL)
        .write("a.udonjson", compile(HELLO, Format::UdonJson));
    sandbox.git("check-attr diff Assets/Red.asset").prints("unspecified");
    sandbox.git("check-attr diff Assets/Later.asset").prints("unspecified");
    sandbox.write(".gitattributes", "Red.asset -diff\n");
    sandbox.git("diff Assets/Red.asset").prints("Binary files");
    commit(&sandbox);
    sandbox.git("show -- a.udonjson").prints("+message: %SystemString");
}

#[test]
fn after_install_crlf_assets_show_only_their_changed_lines() {
    let sandbox = repository();
    commit(sandbox.write(".gitattributes", "*.asset text eol=crlf\n"));
    sandbox.run("git install").exits(0);
    sandbox.write("Assets/Red.asset", MATERIAL).write(EDITED, asset(HELLO));
    assert_eq!(changed_lines(&sandbox.git("diff").stdout).len(), 4);
}

#[test]
fn unchanged_lists_no_file_that_would_lose_anything() {
    let rebuilt = asset(&with_settings(".signature \"ff\"", HELLO));
    let cases = [
        (asset(HELLO), rebuilt.clone() + "  myField: 1\n"),
        (asset(HELLO), rebuilt.clone() + "--- !u!21 &2100000\nMaterial:\n  m_Name: Red\n"),
        (asset(HELLO), rebuilt.clone() + "# keep this\n"),
        (asset(HELLO), rebuilt.replace("m_Enabled: 1", "m_Enabled: 0")),
        (asset(HELLO), rebuilt.replace("m_Name: ", "m_Name: Other")),
        (HELLO.to_owned(), format!("# a comment\n{HELLO}")),
        (source(ASSEMBLY, HELLO), source(ASSEMBLY, &format!("# a comment\n{HELLO}"))),
        (asset(&method("__0_a__param", "b")), asset(&method("__1_a__param", "b"))),
    ];
    for (old, new) in cases {
        let sandbox = committed("a.asset", old);
        assert_eq!(
            sandbox.write("a.asset", &new).run("git unchanged").exits(0).stdout,
            "",
            "{new}"
        );
    }
    let sandbox = committed("a.asset", asset(HELLO));
    assert_eq!(sandbox.write("a.asset", &rebuilt).run("git unchanged").stdout, "a.asset\n");
    sandbox.git("config core.fileMode true");
    let blob = sandbox.git("rev-parse HEAD:a.asset").stdout;
    sandbox.git(&format!("update-index --cacheinfo 100755,{},a.asset", blob.trim()));
    assert_eq!(sandbox.run("git unchanged").exits(0).stdout, "");
}

#[test]
fn unchanged_leaves_an_unmerged_path_out() {
    let signed = |signature| asset(&with_settings(&format!(".signature \"{signature}\""), HELLO));
    let sandbox = committed("a.asset", signed("00"));
    sandbox.git("checkout -qb other");
    commit(sandbox.write("a.asset", signed("01")));
    sandbox.git("checkout -q main");
    commit(sandbox.write("a.asset", signed("02")));
    sandbox.pipe("git", "merge other", "").exits(1);
    sandbox.run("git diff --cached").exits(2).says("a.asset: unmerged");
    assert_eq!(sandbox.write("a.asset", signed("03")).run("git unchanged").exits(0).stdout, "");
}

#[test]
fn cached_reviews_the_index_alone() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    let stage = |words| {
        project(&sandbox, ".", GRAPH, words);
        sandbox.git("add -A");
    };
    stage("first");
    sandbox.run("git diff --cached").exits(1).prints("0 programs changed, 1 added");
    commit(&sandbox);
    stage("staged");
    project(&sandbox, ".", GRAPH, "unstaged");
    sandbox.write("untracked.asset", asset(HELLO));
    for line in ["git diff --cached", "git diff --staged HEAD"] {
        let run = sandbox.run(line).exits(1).prints("Hello, staged").prints(SOURCE);
        run.prints("1 program changed, 0 rebuilt");
    }
    sandbox.run("git diff --cached HEAD HEAD").exits(2).says("at most one revision");
}

#[test]
fn paths_choose_programs_by_their_files_or_their_sources() {
    let sandbox = committed("Assets/Other/a.asset", asset(HELLO));
    project(&sandbox, ".", GRAPH, "old");
    commit(sandbox.write("Assets/Scripts/Greeter.cs", "class Greeter {}"));
    project(&sandbox, ".", GRAPH, "new");
    sandbox
        .write("Assets/Other/a.asset", asset(TOGGLE))
        .write("Assets/Other/b.asset", asset(HELLO));
    for path in [COMPILED, SOURCE, "Assets/Scripts", "*.cs", "Assets :!Assets/Other"] {
        let run = sandbox.run(&format!("git diff -- {path}")).exits(1).prints("Hello, new");
        run.prints("1 program changed, 0 rebuilt");
    }
    let mut command = sandbox.command("udonasm");
    command.current_dir(sandbox.path("Assets/Other")).args(["git", "diff", "HEAD", "--", "."]);
    finish(&mut command, "").exits(1).prints("isOn").prints("1 program changed, 1 added");
    commit(&sandbox);
    sandbox
        .run("git diff HEAD~1 HEAD -- Assets/Other/b.asset")
        .prints("0 programs changed, 1 added");
    sandbox.run("git diff HEAD~1 HEAD -- Asets").exits(0).says("Asets: neither side");
}

#[test]
fn a_field_or_a_document_beside_the_program_is_not_passed_over_in_silence() {
    for extra in ["  secret: 7\n", "--- !u!114 &2\nMonoBehaviour:\n  secret: 7\n"] {
        let path = "Assets/SerializedUdonPrograms/a.asset";
        let sandbox = committed(path, asset(HELLO));
        sandbox.write(path, asset(HELLO) + extra);
        sandbox.run("git diff").exits(0).says("a.asset: fields, comments or documents");
        for install in ["git install", "git install --csharp"] {
            sandbox.run(install).exits(0);
            sandbox.git("diff").prints(" Also in the file: ").prints("secret:7");
        }
    }
}

#[test]
fn a_path_in_the_place_of_a_revision_is_told_where_it_goes() {
    let sandbox = committed("Assets/a.asset", asset(HELLO));
    sandbox.run("git diff HEAD Assets").exits(2).says("a path goes after `--`");
}
