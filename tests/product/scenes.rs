//! Scenes and prefabs in `info`, `diff`, `git diff` and `check`.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::sample_project::{
    LAMP, LAMP_PATH, PREFAB, Project, SCENE, SWITCH, SWITCH_PATH, edited, guid,
};
use crate::sandbox::{Run, Sandbox, asset};

const HALL: &str = "Assets/Hall.unity";
const PLAYER: &str = "Assets/Player.prefab";
const DIM: &str = r#".SendCustomEvent("Dim")"#;

/// The scene with other bytes in the switch's table.
fn with_table(from: &[u8], to: &[u8]) -> String {
    let old = SCENE
        .lines()
        .find_map(|it| it.strip_prefix("  serializedPublicVariablesBytesString: "))
        .unwrap();
    let mut blob = BASE64_STANDARD.decode(old).unwrap();
    let at = memchr::memmem::find(&blob, from).unwrap();
    blob.splice(at..at + from.len(), to.iter().copied());
    SCENE.replace(old, &BASE64_STANDARD.encode(blob))
}

/// The scene with one more override.
fn overriding(target: u32, path: &str, value: &str) -> String {
    let row = format!(
        "    - target: {{fileID: {target}, guid: {}, type: 3}}\n      propertyPath: {path}\n      \
         value: {value}\n      objectReference: {{fileID: 0}}\n    m_RemovedComponents",
        guid('1')
    );
    edited(SCENE, "    m_RemovedComponents", &row)
}

fn diff(new: &Project, arguments: &str) -> Run {
    let sandbox = Sandbox::new();
    Project::new().write(&sandbox, "old");
    new.write(&sandbox, "new");
    sandbox.run(&format!("diff {arguments}"))
}

fn changes(new: &Project, path: &str) -> Vec<String> {
    let run = diff(new, &format!("old/{path} new/{path}"));
    let lines: Vec<_> = run.stdout.lines().skip(1).map(|line| line.trim().to_owned()).collect();
    run.exits(i32::from(!lines.is_empty()));
    lines
}

#[test]
fn info_lists_graph_and_udonsharp_values_with_overrides_applied() {
    let run = Project::new().in_sandbox().run(&format!("info {HALL} {PLAYER}")).exits(0);
    assert_eq!(run.stderr, "");
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_scene_is_read_however_it_was_saved() {
    let sandbox = Project::new().in_sandbox();
    let expected = sandbox.run(&format!("info {HALL}")).stdout;
    let utf16: Vec<_> =
        format!("\u{FEFF}{SCENE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mesh = format!(
        "{SCENE}--- !u!43 &99\nMesh:\n  m_Name: x\n  _typelessdata: {}\n  m_Keep: 1\n",
        "0f".repeat(9999)
    );
    let texts = [
        SCENE.replace('\n', "\r\n"),
        format!("\u{FEFF}{SCENE}"),
        SCENE.trim_end().to_owned(),
        mesh,
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            sandbox.write(HALL, bytes).run(&format!("info {HALL}")).exits(0).stdout,
            expected
        );
    }
}

#[test]
fn a_variant_of_a_prefab_passes_its_overrides_on() {
    let instance = |id: u32, prefab: char, target: u32, path: &str, value: &str| {
        let guid = guid(prefab);
        format!(
            "%YAML 1.1\n--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_Modifications:\n    \
             - target: {{fileID: {target}, guid: {guid}, type: 3}}\n      propertyPath: {path}\n      \
             value: {value}\n  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}\n"
        )
    };
    let mut project = Project::new().with(HALL, instance(7, '3', 202 ^ 4096, "title", "Outer"));
    project.0.insert("Assets/Variant.prefab", (guid('3'), instance(4096, '1', 202, "isOn", "0")));
    let sandbox = project.in_sandbox();
    sandbox.run(&format!("info {HALL}")).exits(0).prints("isOn = false\n    title = \"Outer\"");
    sandbox.write("Assets/Variant.prefab", instance(4096, '3', 202, "isOn", "0"));
    sandbox
        .run(&format!("info {HALL}"))
        .exits(2)
        .says("in the prefab Assets/Variant.prefab: line 2");
}

#[test]
fn an_override_of_a_field_that_is_named_like_a_transforms_shows() {
    for (path, shown) in [("m_LocalOnly", "m_LocalOnly = 1"), ("m_Pivot.x", "m_Pivot = (x: 1)")] {
        let project = Project::new().with(HALL, overriding(202, path, "1"));
        assert_eq!(changes(&project, HALL), [format!("Hall/Stage/UI: {shown}")]);
    }
}

#[test]
fn a_change_names_its_program_where_an_object_has_several() {
    let switch = &SCENE[SCENE.find("--- !u!114 &22").unwrap()..SCENE.find("--- !u!1001").unwrap()];
    let lamp = switch.replace("&22", "&23").replace(&guid('b'), &guid('a'));
    let changed = edited(&lamp, "proximity: 2", "proximity: 3");
    let sandbox = Project::new().with(HALL, [SCENE, &lamp].concat()).in_sandbox();
    sandbox.write("Assets/New.unity", [SCENE, &changed].concat());
    let run = sandbox.run(&format!("diff {HALL} Assets/New.unity")).exits(1);
    run.prints("Hall/Switch: proximity 2 → 3 (in Demo.Lamp)\n");
}

#[test]
fn what_an_instance_removes_is_gone() {
    for (list, id, call) in [
        ("m_RemovedComponents", 203, &*format!("→ null{DIM}")),
        ("m_RemovedGameObjects", 200, "removed"),
    ] {
        let removal = format!("{list}:\n    - {{fileID: {id}, guid: {}, type: 3}}", guid('1'));
        assert_eq!(
            changes(&Project::new().edit(HALL, "m_RemovedComponents: []", &removal), HALL),
            [
                "Hall/Stage/UI: behaviour Demo.Lamp removed",
                &format!("Hall/Stage/UI/Button: onClick[0] Hall/Stage/UI (Demo.Lamp){DIM} {call}"),
                "Hall/Switch: target Hall/Stage/UI (Demo.Lamp) → null"
            ]
        );
    }
}

#[test]
fn a_changed_value_is_one_line() {
    let project = Project::new;
    let dimmed = project().edit(PLAYER, "brightness: 0.9", "brightness: 0.35");
    assert_eq!(changes(&dimmed, PLAYER), ["Player/UI: brightness 0.9 → 0.35"]);
    assert_eq!(changes(&dimmed, HALL), [""; 0], "the scene overrides it");
    let slower = project().with(HALL, with_table(&1.5_f32.to_le_bytes(), &2.25_f32.to_le_bytes()));
    assert_eq!(changes(&slower, HALL), ["Hall/Switch: delay 1.5 → 2.25"]);
    let manual = project().edit(HALL, "_syncMethod: 1", "_syncMethod: 3");
    assert_eq!(changes(&manual, HALL), ["Hall/Switch: sync method none → manual"]);
    let longer = project().edit(PLAYER, "  - Ada\n", "  - Eve\n  - Ada\n");
    assert_eq!(changes(&longer, PLAYER), ["Player/UI: admins[0] = \"Eve\""]);
    let relinked = project().edit(PLAYER, "screen: {fileID: 300}", "screen: {fileID: 101}");
    assert_eq!(
        changes(&relinked, PLAYER),
        ["Player/UI: screen Player/UI/Button → Player (Transform)"]
    );
}

#[test]
fn what_a_control_is_wired_to_is_compared() {
    let (button, lamp) = ("Player/UI/Button: onClick[0]", "Player/UI (Demo.Lamp)");
    for (from, to, now) in [
        ("Argument: Dim", "Argument: Off", format!("→ {lamp}.SendCustomEvent(\"Off\")")),
        ("m_CallState: 2", "m_CallState: 0", format!("→ {lamp}{DIM} (off)")),
        ("m_Target: {fileID: 203}", "m_Target: {fileID: 100}", format!("→ Player{DIM}")),
        ("m_Mode: 5", "m_Mode: 6", format!("→ {lamp}.SendCustomEvent(false)")),
        ("m_MethodName: SendCustomEvent", "m_MethodName: ", "removed".to_owned()),
    ] {
        let found = changes(&Project::new().edit(PLAYER, from, to), PLAYER);
        assert_eq!(found, [format!("{button} {lamp}{DIM} {now}")]);
    }
    let unused = "m_BoolArgument: 1\n          m_StringArgument";
    assert_eq!(changes(&Project::new().edit(PLAYER, "m_StringArgument", unused), PLAYER), [""; 0]);
    let rows = &PREFAB[PREFAB.find("    m_PersistentCalls").unwrap()..];
    let rows: String = rows.lines().map(|line| format!("  {line}\n")).collect();
    let trigger = format!("{PREFAB}  m_Delegates:\n  - eventID: 2\n    callback:\n{rows}");
    assert_eq!(
        changes(&Project::new().with(PLAYER, trigger), PLAYER),
        [format!("Player/UI/Button: onPointerDown[0] = {lamp}{DIM}")]
    );
    let argument = "m_OnClick.m_PersistentCalls.m_Calls.Array.data[0].m_Arguments.m_StringArgument";
    let found = changes(&Project::new().with(HALL, overriding(302, argument, "Off")), HALL);
    assert!(matches!(&found[..], [line] if line.ends_with(r#"("Off")"#)), "{found:?}");
}

#[test]
fn an_object_that_is_switched_off_shows_once_if_a_behaviour_is_under_it() {
    let off = |text, name: &str| {
        edited(text, &format!("{name}\n  m_IsActive: 1"), &format!("{name}\n  m_IsActive: 0"))
    };
    let in_hall = |scene| changes(&Project::new().with(HALL, scene), HALL);
    assert_eq!(in_hall(off(SCENE, "Switch")), ["Hall/Switch: active true → false"]);
    assert_eq!(in_hall(off(SCENE, "Hall")), ["Hall: active true → false"]);
    assert_eq!(in_hall(overriding(100, "m_IsActive", "0")), ["Hall/Stage: active true → false"]);
    assert_eq!(in_hall(overriding(300, "m_IsActive", "0")), [""; 0]);
    let (sandbox, hidden) = (Sandbox::new(), off(SCENE, "Hall"));
    let moved_out = edited(&hidden, "m_Father: {fileID: 11}", "m_Father: {fileID: 0}");
    sandbox.write("a.unity", hidden).write("b.unity", moved_out).write("c.unity", SCENE);
    sandbox.run("diff a.unity b.unity").exits(1).prints("  Switch: active false → true\n");
    sandbox.run("diff a.unity c.unity").exits(1).prints("  Hall: active false → true\n");
    // Its prefab is missing here.
    sandbox.write("d.unity", overriding(100, "m_IsActive", "0"));
    sandbox.run("diff c.unity d.unity").exits(1).prints("  Hall/Stage: active true → false\n");
}

#[test]
fn unpacking_an_inactive_model_switches_nothing() {
    let head = overriding(100, "m_IsActive", "0")
        .replace("m_GameObject: {fileID: 20}\n  m_En", "m_GameObject: {fileID: 122}\n  m_En");
    let stand_in = format!(
        "--- !u!1 &122 stripped\nGameObject:\n  m_CorrespondingSourceObject: {{fileID: 100, guid: {}}}\n  m_PrefabInstance: {{fileID: 30}}\n",
        guid('1')
    );
    let own = "--- !u!1 &122\nGameObject:\n  m_Name: Stage\n  m_IsActive: 0\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.unity", [&*head, &stand_in].concat());
    sandbox.write("b.unity", [&head[..head.find("--- !u!1001").unwrap()], own].concat());
    let review = sandbox.run("diff a.unity b.unity").exits(1).stdout;
    assert!(review.contains("removed") && !review.contains("active"), "{review}");
}

#[test]
fn position_sync_is_compared_in_both_of_its_forms() {
    let ticked = edited(SCENE, "  _syncMethod", "  SynchronizePosition: 1\n  _syncMethod");
    let component = |enabled| {
        format!(
            "{SCENE}--- !u!114 &23\nMonoBehaviour:\n  m_GameObject: {{fileID: 20}}\n  m_Enabled: {enabled}\n  \
             m_Script: {{fileID: -1783056023, guid: 661092b4961be7145bfbe56e1e62337b, type: 3}}\n"
        )
    };
    let in_hall = |scene| changes(&Project::new().with(HALL, scene), HALL);
    for scene in [ticked, component(1)] {
        assert_eq!(in_hall(scene), ["Hall/Switch: position sync false → true"]);
    }
    assert_eq!(in_hall(component(0)), [""; 0]);
}

#[test]
fn a_reference_whose_target_is_gone_has_changed() {
    let without_button = &PREFAB[..PREFAB.find("--- !u!1 &300").unwrap()];
    assert_eq!(
        changes(&Project::new().with(PLAYER, without_button), PLAYER)[0],
        "Player/UI: screen Player/UI/Button → missing object 300"
    );
}

#[test]
fn a_script_without_its_udon_behaviour_is_compared_too() {
    let [start, end] = ["--- !u!114 &203", "--- !u!1 &300"].map(|it| PREFAB.find(it).unwrap());
    let dangling = [&PREFAB[..start], &PREFAB[end..]].concat();
    for alone in [dangling.replace("{fileID: 203}", "{fileID: 0}"), dangling] {
        let project = Project::new().with(PLAYER, &alone);
        let found = changes(&project, PLAYER);
        assert_eq!(found[0], "Player/UI: program Demo.Lamp → Lamp (no UdonBehaviour)");
        assert!(!found.concat().contains("brightness"), "{found:?}");
        let sandbox = project.in_sandbox();
        sandbox.write("Assets/New.prefab", edited(&alone, "0.9", "0.35"));
        sandbox
            .run(&format!("diff {PLAYER} Assets/New.prefab"))
            .exits(1)
            .prints("brightness 0.9 → 0.35");
    }
}

#[test]
fn a_value_that_is_there_twice_is_compared_in_order() {
    let twice = |first: &str| {
        let node = |text| format!("    - Name: word\n      Entry: 1\n      Data: {text}\n");
        edited(PREFAB, "    - Name: rows", &(node(first) + &node("last") + "    - Name: rows"))
    };
    let sandbox = Sandbox::new();
    Project::new().with(PLAYER, twice("a")).write(&sandbox, "old");
    Project::new().with(PLAYER, twice("b")).write(&sandbox, "new");
    sandbox.run(&format!("diff old/{PLAYER} old/{PLAYER}")).exits(0);
    let run = sandbox.run(&format!("diff old/{PLAYER} new/{PLAYER}")).exits(1);
    assert_eq!(run.stdout.lines().skip(1).collect::<Vec<_>>(), [r#"  Player/UI: word "a" → "b""#]);
}

#[test]
fn moving_renaming_renumbering_and_compiling_change_no_value() {
    let moved = Project::new().edit(PLAYER, "{x: 0,", "{x: 3,").edit(PLAYER, "Button", "Knob");
    let renumbered = Project::new().edit(PLAYER, "300", "900").edit(PLAYER, "203", "903");
    for project in [moved, renumbered, Project::new().without(LAMP_PATH)] {
        assert_eq!(changes(&project, PLAYER), [""; 0]);
    }
}

#[test]
fn an_override_shows_even_if_its_prefab_is_missing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.unity", SCENE)
        .write("new.unity", edited(SCENE, "value: 0.5", "value: 0.25"));
    sandbox
        .run("diff old.unity new.unity")
        .exits(1)
        .prints("Hall/Stage: brightness 0.5 → 0.25")
        .says("can't be found");
}

#[test]
fn folders_and_revisions_have_scenes_by_default() {
    let dimmed = Project::new().edit(PLAYER, "brightness: 0.9", "brightness: 0.35");
    let line = "Player/UI: brightness 0.9 → 0.35";
    diff(&dimmed, "old new --no-scenes").exits(0);
    diff(&dimmed, "old new --scenes").exits(1).prints(line);
    diff(&dimmed, "old new").exits(1).prints(line);
    let sandbox = Project::new().in_sandbox();
    for command in ["init --quiet", "add .", "commit --quiet -m first"] {
        sandbox.git(command);
    }
    dimmed.write(&sandbox, ".");
    sandbox.run("git diff --no-scenes").exits(0);
    sandbox.run("git diff").exits(1).prints(line);
    sandbox.git("commit --quiet -am second");
    for format in ["text", "markdown", "html"] {
        sandbox
            .run(&format!("git diff HEAD~ HEAD --scenes --format {format}"))
            .exits(1)
            .prints(line);
    }
    sandbox
        .run(&format!("git diff HEAD~ HEAD --format json -- {PLAYER}"))
        .exits(1)
        .prints("\"new\": \"0.35\"");
}

#[test]
fn check_finds_a_button_that_sends_what_isnt_exported() {
    let check =
        |project: Project, path| project.in_sandbox().run(&format!("check {path} --deny-warnings"));
    assert_eq!(check(Project::new(), HALL).exits(0).stderr, "");
    let misspelt = || Project::new().edit(PLAYER, "Argument: Dim", "Argument: Dimm");
    insta::assert_snapshot!(check(misspelt(), PLAYER).exits(1).stderr);
    check(misspelt(), ". --no-scenes").exits(0);
    check(misspelt(), HALL).exits(1).says("`Hall/Stage/UI/Button` sends `Dimm`");
    let whole = check(misspelt(), ".").exits(1).says("`Player/UI/Button` sends `Dimm`");
    assert_eq!(whole.stderr.matches("warning[").count(), 1, "the scene only inherits it");
    check(misspelt(), ". --scenes --allow missing-event").exits(0);
    check(misspelt().edit(PLAYER, "m_CallState: 2", "m_CallState: 0"), PLAYER).exits(0);
    check(misspelt().without(LAMP_PATH), PLAYER).exits(0).says("1 behaviour not checked");
    check(misspelt().without(LAMP_PATH), ".").exits(0).says("2 checked in part");
    let argument = "m_OnClick.m_PersistentCalls.m_Calls.Array.data[0].m_Arguments.m_StringArgument";
    check(misspelt().with(HALL, overriding(302, argument, "Dim")), HALL).exits(0);
    check(misspelt().with(HALL, overriding(302, argument, "Measure")), ".")
        .exits(1)
        .says("exported as `__0_Measure`");
}

#[test]
fn check_follows_a_reference_from_the_inspector() {
    let check = |project: Project| project.in_sandbox().run(&format!("check {HALL}")).exits(0);
    check(Project::new().with(SWITCH_PATH, asset(&edited(SWITCH, "\"_update\"", "\"Open\""))))
        .says("`Interact` on `Hall/Switch`, through `target`, sends `Open` to `Hall/Stage/UI`");
    check(Project::new().with(HALL, with_table(b"D\0i\0m\0", b"D\0a\0m\0")))
        .says("did you mean `Dim`?");
}

#[test]
fn the_events_that_one_target_lacks_share_a_warning() {
    let project = Project::new()
        .with(SWITCH_PATH, asset(&edited(SWITCH, "\"_update\"", "\"Open\"")))
        .with(HALL, with_table(b"D\0i\0m\0", b"D\0a\0m\0"));
    let run = (project.in_sandbox().run(&format!("check {HALL}")))
        .says("sends 2 events to `Hall/Stage/UI` that Demo.Lamp doesn't export: `Dam`, `Open`")
        .says("for `Dam`, did you mean `Dim`?");
    assert_eq!(run.stderr.matches("warning[").count(), 1);
}

/// The warnings of a check of the whole project.
fn warnings(project: Project) -> Vec<String> {
    let run = project.in_sandbox().run("check .").exits(0);
    run.stderr.lines().filter(|line| line.starts_with("warning[")).map(str::to_owned).collect()
}

fn offline_lamp() -> Project {
    Project::new().edit(PLAYER, "_syncMethod: 3", "_syncMethod: 1")
}

fn forcing(project: Project, mode: u8) -> Project {
    let source = format!("{}  behaviourSyncMode: {mode}\n", project.0["Assets/Lamp.asset"].1);
    project.with("Assets/Lamp.asset", source)
}

#[test]
fn synced_variables_under_the_sync_method_none_are_said_once() {
    let warning = |objects| {
        [format!(
            "warning[sync-none]: Demo.Lamp on {objects} has the sync method None, so its variables \
             aren't synced (`brightness`)"
        )]
    };
    assert_eq!(warnings(offline_lamp()), warning("`Player/UI`"));
    assert_eq!(warnings(forcing(Project::new(), 1)), warning("`Player/UI`"));
    assert!(warnings(forcing(offline_lamp(), 4)).is_empty());
    let scene = overriding(203, "_syncMethod", "1");
    let instance = &scene[scene.find("--- !u!1001").unwrap() + "--- !u!1001".len()..];
    let body = instance.split_once('\n').unwrap().1.split("--- ").next().unwrap();
    let twice = format!("{scene}--- !u!1001 &65536\n{body}");
    assert_eq!(
        warnings(Project::new().with(HALL, twice)),
        warning("`Hall/Stage/UI`, `Hall/Stage/UI`")
    );
}

#[test]
fn a_network_event_needs_a_sync_method_of_its_receiver() {
    let networked = edited(
        SWITCH,
        "SendCustomEvent__",
        "SendCustomNetworkEvent__VRCUdonCommonInterfacesNetworkEventTarget_",
    );
    let names = "PUSH, =%VRCUdonCommonInterfacesNetworkEventTarget 0 PUSH, eventName EXTERN";
    let networked = edited(&networked, "PUSH, __eventName_0\n        EXTERN", names);
    let networked = edited(&networked, "PUSH, __eventName_1\n        EXTERN", names);
    let sending = |project: Project| {
        let unsynced = edited(LAMP, ".sync brightness, linear", "");
        project.with(SWITCH_PATH, asset(&networked)).with(LAMP_PATH, asset(&unsynced))
    };
    assert!(warnings(sending(Project::new())).is_empty(), "only the sender has None");
    let dropped = "warning[sync-none]: Demo.Lamp on `Hall/Stage/UI` has the sync method None, so its \
                   network events are dropped (`Dim`)";
    assert_eq!(warnings(sending(offline_lamp())), [dropped]);
    assert_eq!(warnings(sending(forcing(Project::new(), 1))), [dropped]);
    assert!(
        warnings(sending(forcing(offline_lamp(), 2))).is_empty(),
        "NoVariableSync allows events"
    );
}

#[test]
fn a_network_event_that_the_inspector_turns_off_needs_no_sync_method() {
    let count = |condition: &str, is_on: u8| {
        let ring = format!(
            r#".export Ring  Ring: {condition} JUMP_IF_FALSE, @rung
            PUSH, =this  PUSH, =%VRCUdonCommonInterfacesNetworkEventTarget 0  PUSH, "Dim"
            EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomNetworkEvent__VRCUdonCommonInterfacesNetworkEventTarget_SystemString__SystemVoid"
            @rung: JUMP, 0xFFFFFFFC
            .code_end"#
        );
        let lamp = edited(&edited(LAMP, ".sync brightness, linear", ""), ".code_end", &ring);
        let project = offline_lamp().with(LAMP_PATH, asset(&lamp)).without(HALL);
        warnings(project.edit(PLAYER, "isOn: 1", &format!("isOn: {is_on}"))).len()
    };
    let is_off = r#"PUSH, isOn  PUSH, __intnl_SystemBoolean_0
        EXTERN, "SystemBoolean.__op_UnaryNegation__SystemBoolean__SystemBoolean"
        PUSH, __intnl_SystemBoolean_0"#;
    assert_eq!([count("PUSH, isOn", 1), count("PUSH, isOn", 0)], [1, 0]);
    assert_eq!([count(is_off, 1), count(is_off, 0)], [0, 1]);
}

#[test]
fn a_scene_that_cant_be_read_says_where_and_why() {
    let huge = overriding(202, "admins.Array.size", "2000000000");
    let cases = [
        (edited(SCENE, "  m_Name: Switch\n", "<<<<<<< HEAD\n"), "line 17: merge conflict"),
        (with_table(&[0x2F], &[0x77]), "line 24: this UdonBehaviour's"),
        (
            SCENE[..SCENE.find("programSource").unwrap() + 30].to_owned(),
            "line 35: expected a reference",
        ),
        ("version https://git-lfs.github.com/spec/v1\n".to_owned(), "Git LFS pointer"),
        ("\0\0\0\0\0\0\0\0\0\0\0\x16\0\0".to_owned(), "Force Text"),
        (String::new(), "not a scene"),
        (huge, "scene memory limit"),
    ];
    for (scene, message) in cases {
        Project::new()
            .with(HALL, scene)
            .in_sandbox()
            .run(&format!("info {HALL}"))
            .exits(2)
            .says(message);
    }
    Sandbox::new()
        .write("a.prefab", PREFAB)
        .run("disasm a.prefab")
        .exits(2)
        .says("a scene or a prefab");
}

#[test]
fn fields_that_are_stored_as_odins_bytes_are_read_or_else_shown_as_they_are() {
    let info = |hex: &str| {
        let row = format!("    SerializedBytes: {hex}\n    SerializationNodes:\n");
        let project = Project::new().edit(PLAYER, "    SerializationNodes:\n", &row);
        project.in_sandbox().run(&format!("info {PLAYER}")).exits(0)
    };
    // A null named `a`, and an Int32 named `b`.
    info("2d010100000061001701010000006200fb000000").prints("a = null\n").prints("b = 251\n");
    info("2d01ff").prints("serializationData.SerializedBytes = \"2d01ff\"");
}
