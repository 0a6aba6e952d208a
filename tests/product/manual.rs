//! Runs the commands that the README and `docs/` show, each page at a desk of its own, and
//! follows their links.
//!
//! A `uasm` block whose first line names a file is saved under that name. In a `console` block, each
//! `$` line must print what follows it, where a line of `…` stands for any lines. In an `sh` block,
//! each `udonasm` line must do its job.

use std::fs;
use std::path::{Path, PathBuf};

use crate::archives::{package, zip};
use crate::sample_project::{LAMP, LAMP_PATH, Project, edited};
use crate::sandbox::{API, Run, Sandbox, asset, finish};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The files that the pages speak of: the examples, downloads, a log, and a world with a change.
fn desk() -> Sandbox {
    let sandbox = Sandbox::new();
    let examples = walkdir::WalkDir::new(Path::new(ROOT).join("examples"));
    for file in examples.into_iter().map(|it| it.unwrap().into_path()).filter(|it| it.is_file()) {
        let name = file.strip_prefix(ROOT).unwrap().to_str().unwrap();
        sandbox.write(name, fs::read(&file).unwrap());
    }
    let old = Project::new();
    let dimmed = old.clone().edit("Assets/Player.prefab", "brightness: 0.9", "brightness: 0.35");
    let new = dimmed.clone().with(LAMP_PATH, asset(&edited(LAMP, "maker", "builder")));
    sandbox.write("Counter.asset", asset(include_str!("../decompile/members.uasm")));
    sandbox.write("door.uasm", sandbox.read("examples/door.uasm"));
    sandbox.write("output_log.txt", include_str!("../project/crash.log"));
    sandbox.write("Lamp.unitypackage", package(&old)).write("Lamp-1.0.unitypackage", package(&old));
    sandbox.write("Lamp-1.1.unitypackage", package(&new)).write("lamp-1.1.zip", zip(new.files()));
    old.write(&sandbox, "MyWorld/Packages/com.example.lamp");
    sandbox.write("MyWorld/Assets/World.unity", "").write(".gitignore", "/*\n!/Assets\n");
    old.write(&sandbox, ".");
    for line in ["init --initial-branch main", "add Assets", "commit --message World"] {
        sandbox.git(line);
    }
    sandbox.git("update-ref refs/remotes/origin/main HEAD");
    dimmed.write(&sandbox, ".");
    sandbox
}

/// `None` for another program's line.
fn run(sandbox: &Sandbox, line: &str) -> Option<Run> {
    let line = line.strip_prefix("udonasm ").or(line.strip_prefix("cargo run -- "))?;
    let mut words = shlex::split(line).unwrap();
    words.truncate(words.iter().position(|it| it == "|" || it == ">").unwrap_or(words.len()));
    // The tests download nothing.
    if words == ["api", "install"] {
        words.push(API.to_owned());
    }
    // Their list is too short for whole programs.
    let list = if words[0] == "externs" { API } else { "" };
    Some(finish(sandbox.command("udonasm").args(words).env("UDONASM_API", list), ""))
}

fn fits(printed: &[&str], shown: &[&str]) -> bool {
    match (printed, shown) {
        (_, [gap, rest @ ..]) if gap.trim() == "…" => {
            (0..=printed.len()).any(|skipped| fits(&printed[skipped..], rest))
        }
        ([first, printed @ ..], [line, shown @ ..]) => {
            first.trim_end() == line.trim_end() && fits(printed, shown)
        }
        _ => printed.is_empty() && shown.is_empty(),
    }
}

/// What is wrong with each command of a page, if anything.
fn commands(page: &str) -> Vec<Option<String>> {
    let (sandbox, mut faults) = (std::cell::LazyCell::new(desk), Vec::new());
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("uasm", text) => {
                let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
                name.filter(|it| it.ends_with(".uasm")).map(|name| sandbox.write(name, text));
            }
            ("console", session) => {
                for step in format!("\n{session}").split("\n$ ").skip(1) {
                    let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
                    let run = run(&sandbox, line).unwrap_or_else(|| panic!("can't run `{line}`"));
                    let printed = (run.stderr + &run.stdout).replace('\\', "/");
                    let shown = shown.replace('\\', "/");
                    let lines = [&printed, &shown].map(|it| Vec::from_iter(it.trim_end().lines()));
                    let is_right = fits(&lines[0], &lines[1]);
                    faults.push((!is_right).then(|| format!("$ {line}\n{printed}")));
                }
            }
            ("sh", script) => {
                for (line, run) in script.lines().filter_map(|it| Some((it, run(&sandbox, it)?))) {
                    let may_say_no = line.contains(" diff ") || line.contains(" explore ");
                    let is_done = run.status == Some(0) || may_say_no && run.status == Some(1);
                    faults.push((!is_done).then(|| format!("$ {line}\n{}", run.stderr)));
                }
            }
            (_, text) => assert!(!text.contains("$ udonasm"), "this would go untested:\n{text}"),
        }
    }
    faults
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.chain(["README.md", "CHANGELOG.md"].map(|it| Path::new(ROOT).join(it)))
}

#[test]
fn every_command_does_what_its_page_shows() {
    let (mut count, mut report) = (0, String::new());
    for page in pages() {
        let faults = commands(&fs::read_to_string(&page).unwrap());
        count += faults.len();
        report.extend(faults.into_iter().flatten().map(|it| format!("{}: {it}\n", page.display())));
    }
    assert!(report.is_empty(), "{report}");
    assert!(count > 40, "only {count} commands were found");
}

#[test]
fn the_readmes_hex_is_the_examples() {
    let readme = include_str!("../../README.md");
    for (sign, asset) in [
        ('-', include_str!("../../examples/lamp/before.asset")),
        ('+', include_str!("../../examples/lamp/after.asset")),
    ] {
        let line =
            readme.lines().find(|it| it.starts_with(&format!("{sign}  serialized"))).unwrap();
        assert!(asset.contains(line[1..].trim_end_matches('…')), "{line}");
    }
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// Whether one of the page's headings has this anchor on GitHub.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page).lines().filter(|line| line.starts_with('#')).any(|line| {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).eq(anchor.chars())
    })
}

#[test]
fn every_link_leads_somewhere() {
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages() {
        let outside_code: String = prose(&page).split('`').step_by(2).collect();
        let links = outside_code.split("](").skip(1).map(|it| it.split_once(')').unwrap().0);
        for link in links.filter(|it| !it.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_anchor(&target, anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
            count += 1;
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(count > 150, "only {count} links were found");
}

#[test]
fn the_readme_lists_every_page_and_the_manual_every_command() {
    let readme = include_str!("../../README.md");
    let index = readme.split_once("## Manual").unwrap().1;
    for page in pages().filter(|it| !it.ends_with("README.md")) {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(index.contains(&format!("{name})")), "{name}");
    }
    let help = run(&Sandbox::new(), "udonasm --help").unwrap().stdout;
    let rows = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let names = rows.map_while(|it| it.split_whitespace().next());
    let names = Vec::from_iter(names.filter(|it| *it != "help"));
    assert!(names.contains(&"asm"), "{help}");
    for name in names {
        assert!(include_str!("../../docs/commands.md").contains(&format!("| `{name}")), "{name}");
    }
}
