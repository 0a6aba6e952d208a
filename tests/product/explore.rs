//! `udonasm explore`: sound programs are clean, each flaw is found, and what is saved is a test of it.

use std::fs;
use std::path::Path;

use serde_json::Value;
use udonasm::LoadedScenario;
use udonasm::project::{Memory, Project};
use udonasm::world::{Exploration, Kind, Search};

use crate::sample_project::{self, edited};
use crate::sandbox::{Sandbox, check_each, finish};

const COMMON: &str = include_str!("../explore/common.uasm");
const SWITCH: &str = include_str!("../explore/sound/switch.uasm");
const EVENT_ONLY: &str = include_str!("../explore/flawed/event-only.uasm");

fn project(source: &str, scenario: &str) -> Project {
    let files = [("common.uasm", COMMON), ("it/it.uasm", source), ("it/a.udontest.yaml", scenario)];
    Project::new("World", Memory::from_iter(files.map(|(path, text)| (path, text.to_owned()))))
}

fn explore(source: &str, seed: u64, runs: usize) -> (LoadedScenario, Exploration) {
    let loaded = project(source, "").setup(Path::new("it/it.uasm"), None).unwrap();
    let exploration = loaded.explore(None, Search { seed, runs: Some(runs) }, &mut |_| {}).unwrap();
    (loaded, exploration)
}

fn passes(source: &str, scenario: &str) -> bool {
    let loaded = project(source, scenario).scenario(Path::new("it/a.udontest.yaml"), None).unwrap();
    loaded.prepare(None).unwrap().tests().all(|(_, run)| run().failure.is_none())
}

fn sandbox(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("common.uasm", COMMON).write("it/it.uasm", source);
    sandbox
}

fn json(sandbox: &Sandbox, line: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("{line} --format json")).stdout).unwrap()
}

#[test]
fn sound_programs_are_clean() {
    check_each("tests/explore/sound", |_, source| {
        let (_, exploration) = explore(source, 1, 200);
        assert!(exploration.bugs.is_empty(), "{:#?}", exploration.bugs);
        assert_eq!((exploration.runs, exploration.cut_short), (200, None));
    });
}

#[test]
fn each_flaw_is_found_in_a_few_steps_and_its_scenario_fails() {
    check_each("tests/explore/flawed", |_, source| {
        let (loaded, exploration) = explore(source, 1, 100);
        let is_named = |kind: Kind| source.starts_with(&format!("# {}:", kind.name()));
        assert!(exploration.bugs.iter().any(|bug| is_named(bug.kind)), "{:#?}", exploration.bugs);
        for bug in &exploration.bugs {
            assert!(bug.moves.len() <= 3 && bug.rests_on.len() <= 1, "{bug:#?}");
            assert!(!passes(source, &loaded.scenario_of(bug, &str::to_owned)), "{bug:#?}");
        }
    });
}

#[test]
fn what_is_removed_from_a_sound_program_is_found_and_its_scenario_passes_once_it_is_back() {
    let removals = [
        ("        take()\n", ""),
        ("        request()\n", ""),
        ("    .export _onDeserialization\n", ""),
    ];
    let mut tried = 0;
    for name in ["switch", "counter", "owner-counts", "slow-request", "pickup"] {
        let sound = fs::read_to_string(format!("tests/explore/sound/{name}.uasm")).unwrap();
        for (line, rest) in removals.into_iter().filter(|(line, _)| sound.contains(line)) {
            tried += 1;
            let mutant = sound.replace(line, rest);
            let (loaded, exploration) = explore(&mutant, tried, 40);
            assert!(!exploration.bugs.is_empty(), "{name} without {line}");
            for bug in &exploration.bugs {
                let scenario = loaded.scenario_of(bug, &str::to_owned);
                assert!(!passes(&mutant, &scenario) && passes(&sound, &scenario), "{scenario}");
            }
        }
    }
    assert_eq!(tried, 13);
}

#[test]
fn a_halt_that_rests_on_a_neutral_value_is_only_not_explored() {
    let (_, exploration) = explore(include_str!("../explore/sound/eye-height.uasm"), 1, 10);
    let [row] = &exploration.unexplored[..] else { panic!("{:#?}", exploration.unexplored) };
    assert!(
        row.reason.contains("DivideByZero") && row.reason.contains("GetAvatarEyeHeight"),
        "{row:?}"
    );
}

#[test]
fn a_finding_that_rests_on_a_neutral_value_says_so() {
    let on_desktop = "me = \"VRCSDKBaseNetworking.__get_LocalPlayer__VRCSDKBaseVRCPlayerApi\"()
        answer = \"VRCSDKBaseVRCPlayerApi.__IsUserInVR__SystemBoolean\"(me)
        .if answer  request()  .if_end";
    let (_, exploration) = explore(&edited(SWITCH, "request()", on_desktop), 1, 20);
    assert!(exploration.bugs[0].rests_on[0].contains("IsUserInVR"), "{:#?}", exploration.bugs);
}

#[test]
fn a_report_says_who_saw_what_and_is_the_same_on_any_number_of_threads() {
    let sandbox = sandbox(&edited(SWITCH, "        take()\n", ""));
    let [one, three] = ["1", "3"].map(|threads| {
        let mut command = sandbox.command("udonasm");
        command.env("RAYON_NUM_THREADS", threads).args(["explore", "it/it.uasm", "--runs", "60"]);
        finish(&mut command, "").exits(1).stdout
    });
    assert_eq!(one, three);
    insta::assert_snapshot!("report", one);
}

#[test]
fn a_bug_on_many_objects_is_one_finding() {
    let sandbox = sandbox(EVENT_ONLY);
    let rows = |row: &dyn Fn(usize) -> String| (0..4).map(row).collect::<String>();
    let objects = rows(&|at| format!("  panel{at}: UnityEngineGameObject\n"));
    let behaviours =
        rows(&|at| format!("  b{at}: {{ program: it.uasm, set: {{ panel: $panel{at} }} }}\n"));
    sandbox.write("it/a.udontest.yaml", format!("objects:\n{objects}behaviours:\n{behaviours}"));
    let report = json(&sandbox, "explore it/a.udontest.yaml --runs 60");
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!((&report["behaviours"], &finding["kind"]), (&4.into(), &"late-joiner".into()));
    assert_eq!(finding["also"].as_array().unwrap().len(), 3);
}

#[test]
fn a_saved_scenario_keeps_its_set_up_and_an_edited_one_is_kept() {
    let sandbox = sandbox(EVENT_ONLY);
    let setup = r#"players: ["Ann: 1", "true"]
objects: { "the #1 panel": UnityEngineGameObject, label: { type: UnityEngineUIText, set: { text: "1.50" } } }
behaviours: { door: { program: it.uasm, sync: continuous, set: { panel: "$the #1 panel" } } }
stubs: { door: { VRCSDKBaseNetworking.__get_IsMaster__SystemBoolean: false } }
"#;
    sandbox.write("it/a.udontest.yaml", setup);
    let (line, saved) = (
        "explore it/a.udontest.yaml --runs 30 --save out/new",
        "out/new/late-joiner-the-1-panel-activeself.udontest.yaml",
    );
    sandbox
        .run(line)
        .exits(1)
        .prints(&format!("saved as {}", saved.replace('/', std::path::MAIN_SEPARATOR_STR)));
    insta::assert_snapshot!("saved", sandbox.read(saved));
    sandbox.run("test out").exits(1).prints("expected: false, as for Ann: 1");
    sandbox.run(line).exits(1);
    let mine = sandbox.read(saved).replace("wait: 10", "wait: 3");
    sandbox
        .write(saved, &mine)
        .run(line)
        .exits(2)
        .says("`--force` replaces it")
        .prints("late-joiner");
    assert_eq!(sandbox.read(saved), mine);
}

#[test]
fn a_scene_counts_its_behaviours_and_lists_those_without_a_program() {
    let whole = sample_project::Project::new();
    let report = json(&whole.in_sandbox(), "explore Assets/Hall.unity --runs 10");
    let lacking = whole.without(sample_project::LAMP_PATH).in_sandbox();
    let partial = json(&lacking, "explore Assets/Hall.unity --runs 10");
    assert_eq!(partial["behaviours"], report["behaviours"]);
    assert!(report["not_explored"].as_array().unwrap().is_empty(), "{report:#}");
    assert!(partial["not_explored"][0]["reason"].as_str().unwrap().contains("program is missing"));
    lacking.run("explore Assets/Player.prefab").exits(2).says("nothing was explored");
    lacking
        .write("a.udontest.yaml", "")
        .run("explore a.udontest.yaml --runs 1")
        .exits(2)
        .says("no behaviour");
    lacking.run("explore Assets").exits(2).says("name one of its scenes");
    lacking.run("explore Assets/None.unity").exits(2).says("None.unity");
}

#[test]
fn a_frame_is_weighted_by_statement_with_its_callers_and_bytes_are_counted() {
    let sandbox = sandbox(
        r#".include "../common.uasm"
        .data_start  .sync count, none  count: %SystemInt32, 0  other: %SystemInt32, 0  .data_end
        .code_start
            .export _update  _update:
                "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid"(this, "Count")
                halt()
            .export Count  Count:
                count = count + 1
                other = count
                text = "a"
                request()
                halt()
        .code_end"#,
    );
    let profile = &json(&sandbox, "explore it/it.uasm --runs 2")["profile"];
    let methods = &profile["idle_frame"]["behaviours"][0]["methods"];
    assert_eq!((&methods[0]["method"], &methods[0]["cost"]), (&"Update".into(), &4.2.into()));
    assert_eq!(
        (&methods[1]["cost"], &methods[1]["callers"]["it.uasm.Update"]),
        (&4.1.into(), &1.0.into())
    );
    assert_eq!(methods[1]["statements"][0]["text"], "text = \"a\";");
    assert_eq!(profile["traffic"][0]["idle"], 4 * 60);
    sandbox.write("it/a.udontest.yaml", "behaviours: { it: it.uasm }\ntests: { a: [frames: 3] }");
    let run = sandbox.run("test it --profile").exits(0);
    run.prints("An idle frame costs as much as 8.3 additions")
        .prints("Count, called by it.uasm.Update ×1");
}
