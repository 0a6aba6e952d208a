//! Holds the modules of `src/` to their floors, and the manual's diagram to the modules.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// A module may use those before it, on its own floor or an earlier one.
const FLOORS: [&[&str]; 9] = [
    &["base"],
    &["program"],
    &["catalog", "syntax", "container"],
    &["compilers", "analysis", "assemble"],
    &["project", "disassemble", "lint", "decompile", "vm"],
    &["diff", "inspect", "ide", "world"],
    &["facade"],
    &["report"],
    &["cli"],
];

/// The VM runs programs and never reads them, so it stays clear of the model of the code.
const LAST_FLOOR_FOR_VM: usize = 3;

fn modules() -> impl Iterator<Item = (usize, &'static str)> + Clone {
    (1..).zip(FLOORS).flat_map(|(floor, names)| names.iter().map(move |name| (floor, *name)))
}

fn source(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name)
}

/// The first name of each path from the crate's root in a module, outside comments and unit tests.
fn roots(module: &str) -> BTreeSet<String> {
    let mut roots = BTreeSet::new();
    for entry in walkdir::WalkDir::new(source(module))
        .into_iter()
        .filter_entry(|it| it.file_name() != "properties")
    {
        let Ok(text) = fs::read_to_string(entry.unwrap().path()) else { continue };
        let lines = text.split("#[cfg(test)]\nmod ").next().unwrap().lines();
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        roots.extend(code.split("crate::").skip(1).flat_map(first_names));
    }
    roots.remove(module);
    roots
}

/// `a` for `a::b`, and `a` and `d` for `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<String> {
    let name =
        |path: &str| path.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let (mut names, mut depth) = (vec![name(path)], 0);
    for (at, character) in path.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (depth, character) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(&path[at + 1..])),
            _ => {}
        }
    }
    names.retain(|name: &String| !name.is_empty());
    names
}

#[test]
fn every_module_has_a_floor() {
    for entry in fs::read_dir(source("")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_exempt = ["lib.rs", "main.rs", "properties"].contains(&name.as_str());
        assert!(is_exempt || modules().any(|(_, known)| known == name), "src/{name} has no floor");
    }
}

#[test]
fn no_module_uses_one_that_it_may_not() {
    let mut wrong = Vec::new();
    // The command line is a crate of its own, so the compiler holds it to the public API.
    for (_, module) in modules().filter(|(_, name)| *name != "cli" && source(name).exists()) {
        let before = modules().take_while(|(_, name)| *name != module);
        let allowed = before.filter(|(floor, _)| module != "vm" || *floor <= LAST_FLOOR_FOR_VM);
        let mut used = roots(module);
        used.retain(|root| allowed.clone().all(|(_, name)| name != root));
        wrong.extend(used.iter().map(|root| format!("{module} uses crate::{root}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_diagram_shows_the_real_arrows() {
    let mut diagram = String::new();
    for (floor, module) in modules().filter(|(_, name)| source(name).exists()) {
        let roots = roots(module);
        let used = modules().map(|(_, name)| name).filter(|name| roots.contains(*name));
        let line = match (module, used.collect::<Vec<_>>().join(" ")) {
            ("cli", _) => format!("{floor}  {module:<11}  → the public API\n"),
            (_, used) if used.is_empty() => format!("{floor}  {module}\n"),
            (_, used) => format!("{floor}  {module:<11}  → {used}\n"),
        };
        diagram.push_str(&line);
    }
    let manual = include_str!("../../docs/architecture.md");
    assert!(
        manual.contains(&format!("```\n{diagram}```")),
        "docs/architecture.md should show:\n{diagram}"
    );
}

#[test]
fn each_stage_of_the_decompiler_uses_only_earlier_ones() {
    let stages =
        ["tree", "lift", "variables", "expressions", "structure", "names", "classes", "print"];
    for (position, stage) in stages.into_iter().enumerate() {
        for file in fs::read_dir(source("decompile").join(stage)).unwrap() {
            let path = file.unwrap().path();
            let text = fs::read_to_string(&path).unwrap();
            let parent = if path.ends_with("mod.rs") { "super::" } else { "super::super::" };
            let paths = ["crate::decompile::", parent].map(|start| text.split(start).skip(1));
            for used in paths.into_iter().flatten().flat_map(first_names) {
                assert!(stages[..position].contains(&&*used), "{} uses {used}", path.display());
            }
        }
    }
}
