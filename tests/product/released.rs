//! What users stored with a release must open whole in every later one.
//!
//! `tests/released/VERSION` holds what that version wrote or accepted, and never changes. At its top
//! are pairs of a text and the compiled file that it gave.

use std::fs;
use std::path::{Path, PathBuf};

use udonasm::{Format, Verdict};

use crate::git::commit;
use crate::git_cases::committed;
use crate::sandbox::{HELLO, Sandbox, asset, check_each, compile, with_settings};

fn released(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(path)
}

/// A copy of what 0.2.0 stored.
fn stored() -> Sandbox {
    let (sandbox, root) = (Sandbox::new(), released("0.2.0"));
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if let Ok(bytes) = fs::read(entry.path()) {
            sandbox.write(entry.path().strip_prefix(&root).unwrap().to_str().unwrap(), bytes);
        }
    }
    sandbox
}

#[test]
fn a_released_text_gives_the_released_bytes_and_they_still_round_trip() {
    for version in ["0.1.0", "0.2.0"] {
        check_each(&format!("tests/released/{version}"), |name, text| {
            let stem = released(version).join(name);
            let (format, bytes) = [Format::Asset, Format::Odin, Format::Hex, Format::UdonJson]
                .into_iter()
                .find_map(|format| {
                    Some((format, fs::read(stem.with_extension(format.extension())).ok()?))
                })
                .expect("a compiled file beside the text");
            assert!(compile(text, format) == bytes, "{name} gives other bytes");
            assert!(matches!(udonasm::verify(&bytes), Ok(Verdict::Identical)), "{name}");
        });
    }
}

#[test]
fn released_scenarios_mean_the_same() {
    stored().run("test scenarios").exits(0).prints("all 2 files: ok. 9 passed");
}

#[test]
fn an_installed_api_list_gives_the_answers_of_its_json() {
    let sandbox = Sandbox::new();
    sandbox.write(".data/api.bin", fs::read(released("0.2.0/api.bin")).unwrap());
    sandbox.write("a.uasm", ".data_start space: %UnityEngineSpace, Self .data_end");
    sandbox.run("asm a.uasm").exits(0);
    for (word, found) in [("setactive", "push 2: value"), ("joined", "onPlayerJoinedPlayer")] {
        sandbox.run(&format!("externs {word}")).exits(0).prints(found);
    }
}

#[test]
fn a_unity_project_keeps_its_guids_and_gets_todays_script() {
    let script = "World/Assets/Udonasm/Editor/UdonasmProgramAsset.cs";
    let today = include_str!("../../src/cli/unity/UdonasmProgramAsset.cs");
    let old = stored().read(script);
    let for_old_sdk = format!("#define SDK_WITHOUT_NETWORK_METADATA\n{old}");
    for saved in [&old, &old.replace('\n', "\r\n"), &for_old_sdk] {
        let sandbox = stored();
        sandbox.git("init -q");
        commit(sandbox.write(script, saved));
        sandbox.run("diff door.uasm World/Assets/UdonPrograms/door.asset").exits(0);
        sandbox.run("asm door.uasm --unity-project World").exits(0);
        assert_eq!(sandbox.git("status --porcelain").stdout, format!(" M {script}\n"));
        assert_eq!(sandbox.read(script), today);
    }
}

#[test]
fn what_git_install_wrote_still_shows_merges_and_uninstalls() {
    let build = |words, signature: &str| {
        asset(&with_settings(&format!(".signature {signature:?}"), &HELLO.replace("world", words)))
    };
    for (config, shown) in [("plain", "+message: %SystemString"), ("csharp", "string message =")] {
        let (sandbox, path) = (committed("a b.asset", build("base", "00")), "a b.asset");
        let read = |name: &str| fs::read_to_string(released("0.2.0/git").join(name)).unwrap();
        // `BINARY` stands for the path of the release's own.
        let binary = env!("CARGO_BIN_EXE_udonasm").replace('\\', "/");
        let config = read(&format!("{config}.config")).replace("BINARY", &binary);
        sandbox.write(".git/config", sandbox.read(".git/config") + &config);
        sandbox.write(".git/info/attributes", read("attributes")).git("checkout -qb other");
        commit(sandbox.write(path, build("edited", "01")));
        sandbox.git("show").prints(shown).prints("Hello, edited");
        sandbox.git("checkout -q main");
        commit(sandbox.write(path, build("base", "02")));
        sandbox.git("merge --no-edit other");
        assert_eq!(sandbox.read(path), build("edited", "01"));
        sandbox.run("git uninstall").exits(0);
        assert!(!sandbox.path(".git/info/attributes").exists());
        assert!(!sandbox.read(".git/config").contains("udonasm"));
    }
}
