//! `check` on compiled programs and whole projects.

use serde_json::Value;

use crate::sample_project::{LAMP, LAMP_PATH, PREFAB, Project, SCENE, edited, guid};
use crate::sandbox::{Sandbox, asset};

const SEND: &str = r#"EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid""#;

/// As Udon Graph lays it out, with a type that can't be synced so.
const GRAPH: &str = ".data_start .sync on, linear
    on: %SystemBoolean, null  __instance_0: %VRCUdonUdonBehaviour, this .data_end";

/// The guid of the SDK's `SyncValueTypesLinear`, and that of its `VRCWorld` prefab.
const SAMPLE: &str = "699261d683532df468f1ed17ff8c8cf1";
const SAMPLE_PREFAB: &str = "8894fa7e4588a5c4fab98453e558847d";

#[test]
fn a_finding_in_a_compilers_program_is_shown_at_its_class_method_and_statement() {
    let send = format!(
        "    Dim:\n PUSH, __this_VRCUdonUdonBehaviour_0 PUSH, __const_SystemString_2 {SEND}\n"
    );
    let sandbox =
        Project::new().with(LAMP_PATH, asset(&edited(LAMP, "    Dim:\n", &send))).in_sandbox();
    let run = sandbox.run("check .").exits(0).says("in Demo.Lamp.Dim (./Assets/Lamp.asset):");
    let run = run.says("SendCustomEvent(\"Unrelated\");");
    assert!(!run.stderr.contains("aaaa") && !run.stderr.contains("EXTERN"), "{}", run.stderr);
    let json: Value = serde_json::from_str(&sandbox.run("check . --format json").stdout).unwrap();
    assert_eq!([&json[0]["class"], &json[0]["method"]], ["Demo.Lamp", "Dim"]);
    assert!(json[0]["file"].as_str().unwrap().ends_with("aaaa.asset"));
    let graph = Project::new().with(LAMP_PATH, asset(GRAPH)).in_sandbox();
    graph
        .run("check . --no-scenes")
        .says("in Lamp (./Assets/Lamp.asset):")
        .says(".sync on, linear");
}

#[test]
fn vrchats_samples_are_passed_over_unless_they_are_asked_for_or_made_ones_own() {
    let (sandbox, compiled) =
        (Sandbox::new(), format!("Assets/SerializedUdonPrograms/{SAMPLE}.asset"));
    let check = |path: &str| sandbox.run(&format!("check {path} --deny-warnings"));
    sandbox.write(&compiled, asset(GRAPH));
    check(".").exits(0).says("1 of VRChat's own passed over");
    check(&compiled).exits(1);
    for (source, status) in
        [("Packages/com.vrchat.worlds", 0), ("Assets/VRChat Examples", 0), ("Assets/Mine", 1)]
    {
        let meta = format!("{source}/Sync.asset.meta");
        sandbox.write(&meta, format!("guid: {SAMPLE}"));
        check(".").exits(status);
        std::fs::remove_file(sandbox.path(&meta)).unwrap();
    }
    // The SDK has a folder for UdonSharp's scripts, and people put their own in it.
    sandbox.write("Assets/UdonSharp/Mine.asset", asset(GRAPH));
    check(".").exits(1);
    sandbox.write("Packages/com.vrchat.worlds/Other.asset", asset(GRAPH));
    check("Packages").exits(0);
    check("Packages/com.vrchat.worlds").exits(1);
}

#[test]
fn a_prefab_of_the_sdks_gives_no_warning_whether_it_is_there_or_not() {
    let path = "Packages/com.vrchat.worlds/Player.prefab";
    let mut project = Project::new().without("Assets/Player.prefab");
    project.0.insert(path, (guid('1'), edited(PREFAB, "Argument: Dim", "Argument: Dimm")));
    project.in_sandbox().run("check . --deny-warnings").exits(0);
    let sandbox = project.without(path).in_sandbox();
    sandbox.run("check Assets/Hall.unity").says("can't be found");
    sandbox.write("Assets/Hall.unity", SCENE.replace(&guid('1'), SAMPLE_PREFAB));
    assert_eq!(sandbox.run("check Assets/Hall.unity").exits(0).stderr, "");
}

#[test]
fn missing_prefabs_are_said_once_for_all_files() {
    let sandbox = Project::new().without("Assets/Player.prefab").in_sandbox();
    sandbox.write("Assets/Other.unity", SCENE.replace(&guid('1'), &guid('7')));
    let run = sandbox.run("check .").exits(0).says("2 checked in part");
    let run = run.says("and 1 more can't be found, in 2 files in all");
    assert_eq!(run.stderr.matches("can't be found").count(), 1);
}

#[test]
fn an_event_with_no_name_is_no_finding_in_cyan_triggers_output() {
    for (slots, status) in [
        ("__0_ra_SystemUInt32: %SystemUInt32, 0 __1_ea_SystemUInt32: %SystemUInt32, 0", 0),
        ("", 1),
    ] {
        let text = format!(
            ".data_start {slots} .data_end .code_start .export _start _start: PUSH, =this PUSH, \"\" {SEND} .code_end"
        );
        Sandbox::new()
            .write("a.asset", asset(&text))
            .run("check a.asset --deny-warnings")
            .exits(status);
    }
}
