//! Worlds that start from a scene, through a project in memory.

use udonasm::project::{Memory, Project};
use udonasm::report::failure_text;
use udonasm::world::{Setup, World};

use crate::support::call;

const SDK: &str = "661092b4961be7145bfbe56e1e62337b";
const BUTTON: &str = "11500000, guid: 4e29b1a8efbd4b44bb3f3716e73f07ff";
const TOGGLE: &str = "11500000, guid: 9085046f02f69544eb97fd06b6048fe2";
const SLIDER: &str = "11500000, guid: 67db9e8f0e2ae9c40bc1e2b64352a6b4";
const TEXT: &str = "11500000, guid: 5f7201a12d95ffc409449d95f23cf332";

const DATA: &str =
    ".export count .export list .export target .export other .export prefab .sync count, none
    count: %SystemInt32, 0  list: %SystemInt32Array, null  starts: %SystemInt32, 0
    target: %UnityEngineGameObject, null  other: %VRCUdonUdonBehaviour, null
    prefab: %UnityEngineGameObject, null  place: %UnityEngineTransform, this
    a: %SystemObject, null  b: %SystemObject, null  me: %VRCSDKBaseVRCPlayerApi, null";

/// A GameObject with the id `id`. Its Transform has the next, and each component one more.
fn object(id: u32, name: &str, father: u32, fields: &str, components: &[String]) -> String {
    let pose = "m_LocalPosition: {x: 0, y: 0, z: 0}; m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}; \
                m_LocalScale: {x: 1, y: 1, z: 1}";
    let (own, pose): (_, String) = match fields.starts_with("m_Local") {
        true => ("", format!("{pose}; {fields}")),
        false => (fields, pose.to_owned()),
    };
    let transform =
        format!("4 Transform:; m_Father: {{fileID: {}}}; {pose}", father + father.min(1));
    let mut text = format!("--- !u!1 &{id}\nGameObject:; m_Name: {name}; m_Layer: 5; {own}\n");
    for (own_id, component) in (id + 1..).zip([transform].iter().chain(components)) {
        let (class, body) = component.split_once(' ').unwrap();
        text += &format!("--- !u!{class} &{own_id}\n{body}; m_GameObject: {{fileID: {id}}}\n");
    }
    text.replace("; ", "\n  ")
}

fn script(script: &str, fields: &str) -> String {
    format!("114 MonoBehaviour:; m_Enabled: 1; m_Script: {{fileID: {script}}}; {fields}")
}

/// An UdonBehaviour with the id `id`, and the script that holds its values.
fn behaviour(id: u32, values: &str) -> [String; 2] {
    let source = "_syncMethod: 3; programSource: {fileID: 1, guid: aa}";
    [
        script("11500000, guid: 45115577ef41a5b4ca741ed302693907", source),
        script(
            "11500000, guid: cc",
            &format!("_udonSharpBackingUdonBehaviour: {{fileID: {id}}}; {values}"),
        ),
    ]
}

fn wired(event: &str, target: u32, method: &str, mode: u32) -> String {
    format!(
        "{event}:;   m_PersistentCalls:;     m_Calls:;     - m_Target: {{fileID: {target}}};       \
         m_MethodName: {method};       m_Mode: {mode};       m_Arguments:;         m_StringArgument: Go"
    )
}

fn scene() -> String {
    let turned = "m_LocalPosition: {x: 1, y: 0, z: 0}; m_LocalRotation: {x: 0, y: 1, z: 0, w: 0}; \
                  m_LocalScale: {x: 2, y: 2, z: 2}";
    let values = "count: 4; list: 0700000009000000; target: {fileID: 30}; other: {fileID: 33}; \
                  prefab: {fileID: 10, guid: bb}";
    let slider = format!(
        "m_MinValue: 0; m_MaxValue: 5; m_WholeNumbers: 1; m_Value: 2; {}",
        wired("m_OnValueChanged", 22, "SendCustomEvent", 5)
    );
    let pool = script(&format!("454367647, guid: {SDK}"), "Pool:; - {fileID: 130}");
    let [seat, values_of_seat] = behaviour(142, "other: {fileID: 143}");
    let markers = ["1658641376", "-1864912870"].map(|id| script(&format!("{id}, guid: {SDK}"), ""));
    let missing = "--- !u!1001 &200\nPrefabInstance:; m_SourcePrefab: {fileID: 1, guid: ee}; m_Modification:;   \
        m_TransformParent: {fileID: 11};   m_Modifications:;   - target: {fileID: 1, guid: ee};     \
        propertyPath: m_Name;     value: Mirror;   - target: {fileID: 1, guid: ee};     \
        propertyPath: m_IsActive;     value: 0\n";
    [
        "%YAML 1.1\n".to_owned(),
        object(10, "Hall", 0, turned, &[]),
        object(20, "Desk", 10, "m_LocalPosition: {x: 0, y: 1, z: 3}", &behaviour(22, values)),
        object(30, "Lamp.001", 20, "m_IsActive: 0", &behaviour(32, "count: 1")),
        object(
            40,
            "Button",
            10,
            "",
            &[script(BUTTON, &wired("m_OnClick", 22, "SendCustomEvent", 5))],
        ),
        object(
            50,
            "Switch",
            10,
            "",
            &[script(
                TOGGLE,
                &format!("m_IsOn: 0; {}", wired("onValueChanged", 30, "SetActive", 0)),
            )],
        ),
        object(60, "Dial", 10, "", &[script(SLIDER, &slider)]),
        object(70, "Label", 40, "", &[script(TEXT, "m_Text: 007")]),
        object(
            80,
            "Label",
            50,
            "",
            &[script(TEXT, "m_Text: Light"), "65 BoxCollider:; m_IsTrigger: 1".to_owned()],
        ),
        object(90, "Pair", 0, "", &[behaviour(92, "count: 1"), behaviour(94, "count: 2")].concat()),
        object(110, "Gizmo", 0, "m_TagString: EditorOnly", &behaviour(112, "")),
        object(120, "Pool", 0, "", &[pool]),
        object(130, "Ball", 120, "", &[]),
        object(140, "Seat", 0, "", &[[seat, values_of_seat], markers].concat()),
        missing.replace("; ", "\n  "),
    ]
    .concat()
}

/// Each line is an extern and its operands. `U:`, `S:` and `V:` stand for namespaces.
fn project(lines: &str, scenario: &str) -> Project {
    let line = |line: &str| {
        let (signature, operands) = line.trim().split_once(' ')?;
        let long = |word: &str| match word.split_at_checked(2) {
            Some(("U:", name)) => format!("UnityEngine{name}"),
            Some(("S:", name)) => format!("System{name}"),
            Some(("V:", name)) => format!("VRCSDKBase{name}"),
            _ => word.to_owned(),
        };
        let words: Vec<_> = signature.split('_').map(long).collect();
        Some(call(&words.join("_"), operands))
    };
    let add = |name| {
        call(
            "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32",
            &format!("{name} =1 {name}"),
        )
    };
    let program = format!(
        ".data_start {DATA} .data_end .code_start .export _start _start: {}{} JUMP, 0xFFFFFFFC
        .export Count Count: {}{} JUMP, 0xFFFFFFFC .export Go Go: {} .code_end",
        add("starts"),
        call("VRCSDKBaseNetworking.__get_LocalPlayer__VRCSDKBaseVRCPlayerApi", "me"),
        add("count"),
        call(
            "VRCUdonCommonInterfacesIUdonEventReceiver.__RequestSerialization__SystemVoid",
            "other"
        ),
        lines.lines().filter_map(line).collect::<String>(),
    );
    let prefab = object(
        10,
        "Crate",
        0,
        "",
        &behaviour(12, "count: 8; target: {fileID: 20}; other: {fileID: 13}"),
    ) + &object(20, "Lid", 10, "", &[]);
    let files = [
        ("Hall.unity", scene()),
        ("it.uasm", program),
        ("it.uasm.meta", "guid: aa".to_owned()),
        ("Crate.prefab", format!("%YAML 1.1\n{prefab}")),
        ("Crate.prefab.meta", "guid: bb".to_owned()),
        ("a.yaml", format!("scene: Hall.unity\nplayers: [ann, bob]\n{scenario}")),
    ];
    Project::new("", Memory::from_iter(files))
}

/// What goes wrong in a test, whose steps stand one to a line.
fn outcome(lines: &str, head: &str, steps: &str) -> Option<String> {
    let steps: String = steps.lines().map(|step| format!("  - {{ {} }}\n", step.trim())).collect();
    let project = project(lines, &format!("{head}\ntests:\n  a:\n{steps}"));
    let loaded = project.scenario("a.yaml".as_ref(), None).unwrap();
    match loaded.prepare(None) {
        Ok(suite) => {
            suite.tests().find_map(|(_, run)| Some(failure_text(&run().failure?, "a", &loaded)))
        }
        Err(error) => Some(error.to_string()),
    }
}

#[track_caller]
fn passes(lines: &str, steps: &str) {
    if let Some(failure) = outcome(lines, "", steps) {
        panic!("{failure}");
    }
}

#[track_caller]
fn fails(lines: &str, steps: &str, reason: &str) {
    let failure = outcome(lines, "", steps).unwrap_or_default();
    assert!(failure.contains(reason), "{failure}");
}

const COUNT: &str = "S:Int32.__op_Addition__S:Int32_S:Int32__S:Int32 count =1 count";
const SEND: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__S:String__S:Void";

#[test]
fn the_scene_gives_the_first_values() {
    passes(
        "",
        r#"expect: { Desk.count: 4, Desk.list: [7, 9], "Desk.list[1]": 9, Desk.target: $Lamp.001 }
        expect: { Hall/Desk.other: $Lamp.001, Desk.other.count: 1, Lamp.001.list: [], Lamp.001.target: null }
        expect: { Button/Label.text: "007", Switch/Label.isTrigger: true, Dial.value: 2, Desk.layer: 5 }
        expect: { "Pair.it[1].count": 2, Mirror.activeSelf: false, Mirror.parent: $Hall }
        expect: { Desk.starts: 1, Lamp.001.starts: 0, Seat.starts: 0, Ball.activeSelf: false }"#,
    );
}

#[test]
fn a_name_must_fit_one_thing() {
    for (step, reason) in [
        ("expect: { Label.text: a }", "could be `Hall/Button/Label` or `Hall/Switch/Label`"),
        ("expect: { Pair.count: 1 }", "could be `Pair.it[0].count` or `Pair.it[1].count`"),
        ("expect: { Hall/Dsek.count: 1 }", "did you mean `Hall/Desk`?"),
        ("expect: { Gizmo.count: 1 }", "there is no behaviour, object or player `Gizmo`"),
        ("expect: { 'Desk.count[0]': 1 }", "`Desk.count` is no array"),
        ("click: Hall", "is no control"),
    ] {
        fails("", step, reason);
    }
}

#[test]
fn controls_call_what_they_are_wired_to() {
    passes(
        COUNT,
        "click: Button, by: bob
        click: Dial, with: { value: 7.2 }
        expect: { Desk.count: 5, Dial.value: 5 }, for: ann
        expect: { Desk.count: 5, Dial.value: 2 }, for: bob
        click: Switch
        frames: 2
        expect: { Switch.isOn: true, Lamp.001.starts: 1 }, for: ann
        click: Button, with: { Hall.activeSelf: false }
        expect: { Desk.count: 5, Lamp.001.activeInHierarchy: false }, for: ann",
    );
    let switch = "U:GameObject.__Find__S:String__U:GameObject \"/Hall/Switch\" a
        U:GameObject.__GetComponent__T a =typeof(%UnityEngineUIToggle) a
        U:UIToggle.__";
    for (setter, is_lit) in [("set_isOn", true), ("SetIsOnWithoutNotify", false)] {
        let steps = format!("send: Desk.Go\nexpect: {{ Lamp.001.activeSelf: {is_lit} }}, for: ann");
        passes(&format!("{switch}{setter}__S:Boolean__S:Void a =true"), &steps);
    }
}

#[test]
fn only_some_behaviours_may_run() {
    let steps = "expect: { Desk.starts: 0, Desk.count: 4, 'Pair.it.starts': 1 }";
    assert_eq!(outcome("", "only: Pair", steps), None);
}

#[test]
fn searches_follow_the_hierarchy() {
    let behaviours = "=typeof(%VRCUdonUdonBehaviour)";
    for (line, found) in [
        (
            "U:Transform.__Find__S:String__U:Transform place \"../Switch/Label\" a".into(),
            "$Switch/Label",
        ),
        ("U:Transform.__Find__S:String__U:Transform place \"Bulb\" a".into(), "null"),
        ("U:GameObject.__Find__S:String__U:GameObject \"Lamp.001\" a".into(), "null"),
        ("U:Transform.__GetChild__S:Int32__U:Transform place =0 a".into(), "$Lamp.001"),
        ("U:Transform.__GetComponent__T place =typeof(%UnityEngineLight) a".into(), "null"),
        (format!("U:Transform.__GetComponentsInChildren__TArray place {behaviours} a"), "[$Desk]"),
        (
            format!(
                "U:Transform.__GetComponentsInChildren__S:Boolean__TArray place =true {behaviours} a"
            ),
            "[$Desk, $Lamp.001]",
        ),
    ] {
        let steps =
            format!("send: Desk.Go, with: {{ a: 1 }}\nexpect: {{ Desk.a: {found} }}, for: ann");
        passes(&line, &steps);
    }
}

#[test]
fn what_a_missing_prefab_holds_is_not_made_up() {
    let line = "U:GameObject.__GetComponent__T target =typeof(%UnityEngineLight) a";
    let steps =
        "send: Desk.Go, with: { target: $Mirror, a: 1 }\nexpect: { Desk.a: null }, for: ann";
    fails(line, steps, "stubs:\n  UnityEngineGameObject.__GetComponent__T");
    let stub = |subject| {
        format!("stubs: {{ {subject}: {{ UnityEngineGameObject.__GetComponent__T: null }} }}")
    };
    assert_eq!(outcome(line, &stub("Mirror"), steps), None);
    assert!(outcome(line, &stub("Desk"), steps).is_some());
    fails("", "expect: { Mirror.localScale: [1, 1, 1] }", "got: nothing");
}

#[test]
fn transforms_are_worked_out_through_their_parents() {
    passes(
        "U:Transform.__Translate__S:Single_S:Single_S:Single__S:Void place =2.0 =0.0 =0.0
        U:Transform.__InverseTransformPoint__S:Single_S:Single_S:Single__U:Vector3 place =1.0 =2.0 =-6.0 a
        U:Transform.__get_localPosition__U:Vector3 place b
        U:Transform.__SetParent__U:Transform__S:Void place =null",
        "expect: { Lamp.001.position: [1, 2, -6], Desk.lossyScale: [2, 2, 2] }
        send: Desk.Go
        expect: { Desk.a: [-1, 0, 0], Desk.b: [1, 1, 3], Desk.parent: null }, for: ann
        expect: { Desk.localPosition: [-1, 2, -6], Desk.localScale: [2, 2, 2] }, for: ann",
    );
}

#[test]
fn a_clone_has_its_own_behaviours_and_takes_its_children_with_it() {
    let lines = format!(
        "VRCInstantiate.__Instantiate__U:GameObject__U:GameObject prefab target
        U:GameObject.__GetComponent__T target =typeof(%VRCUdonUdonBehaviour) other
        {SEND} other \"Count\""
    );
    passes(
        &lines,
        r#"send: Desk.Go
        send: Desk.Go
        frames: 2
        expect: { "Crate(Clone)[1].count": 9, Desk.other.starts: 1, Desk.other.target: "$Crate(Clone)[1]/Lid" }, for: ann"#,
    );
    passes(
        "U:Object.__Destroy__U:Object__S:Void target",
        "send: Pair.it.Go, with: { target: $Desk, other: $Lamp.001 }
        expect: { Pair.it.other: null, Pair.it.target: null }, for: ann",
    );
}

#[test]
fn a_pool_obeys_its_owner_and_is_alike_for_everyone() {
    passes(
        "U:GameObject.__GetComponent__T target =typeof(%VRCSDK3ComponentsVRCObjectPool) a
        VRCSDK3ComponentsVRCObjectPool.__TryToSpawn__U:GameObject a b",
        "send: Desk.Go, by: bob, with: { target: $Pool }
        expect: { Ball.activeSelf: false }
        send: Desk.Go, with: { target: $Pool }
        expect: { Desk.b: $Ball }, for: ann
        join: cat
        expect: { Ball.activeSelf: true }
        send: Desk.Go
        expect: { Desk.b: null }",
    );
}

#[test]
fn a_player_has_objects_and_data_that_outlast_a_visit() {
    passes(
        "V:Networking.__GetPlayerObjects__V:VRCPlayerApi__U:GameObjectArray me a
        VRCSDK3PersistencePlayerData.__TryGetInt__V:VRCPlayerApi_S:String_S:Int32Ref__S:Boolean me \"n\" starts b
        VRCSDK3PersistencePlayerData.__SetInt__S:String_S:Int32__S:Void \"n\" =6",
        r#"send: Desk.Go, by: bob
        expect: { Desk.a: ["$Seat [2]"], Desk.b: false }, for: bob
        send: "Seat [2].Count", by: bob
        expect: { "Seat [2].count": 1, "Seat [2].owner": $bob, "Seat [1].count": 0 }
        leave: bob
        join: bob
        expect: { "Seat [3].count": 1, "Seat [3].starts": 1 }
        send: Desk.Go, by: bob
        expect: { Desk.b: true, Desk.starts: 6 }, for: bob"#,
    );
}

#[test]
fn dates_follow_the_worlds_clock() {
    passes(
        "S:DateTime.__get_UtcNow__S:DateTime a
        S:DateTime.__ToString__S:String__S:String a \"s\" a
        V:Networking.__GetServerTimeInMilliseconds__S:Int32 b",
        "wait: 61
        send: Desk.Go
        expect: { Desk.a: '2025-01-01T12:01:01', Desk.b: -999939000 }, for: ann",
    );
}

#[test]
fn a_copy_goes_on_apart_and_keeps_what_its_behaviours_share() {
    let project = project(
        "VRCUdonCommonInterfacesIUdonEventReceiver.__SetProgramVariable__S:String_S:Object__S:Void other \"list\" list
        U:Object.__set_name__S:String__S:Void target \"Torch\"",
        "",
    );
    let (stage, mut setup) = (project.stage("Hall.unity".as_ref()).unwrap(), Setup::new(None));
    let mut first = World::new(setup.scene(&stage)).unwrap();
    let mut before = first.copy().unwrap();
    first.send("player", "Desk.Go").unwrap();
    let mut second = first.copy().unwrap().copy().unwrap();
    second.set("player", "Desk.list[0]", 1).unwrap();
    let seen = |world: &mut World| {
        ["Lamp.001.list", "Desk.target.name"].map(|it| world.get("player", it).unwrap().to_string())
    };
    assert_eq!(seen(&mut before), ["{}", "\"Lamp.001\""]);
    assert_eq!(seen(&mut first), ["{ 7, 9 }", "\"Torch\""]);
    assert_eq!(seen(&mut second), ["{ 1, 9 }", "\"Torch\""]);
}

#[test]
fn threads_can_share_a_loaded_scenario() {
    let loaded = project("", "tests: { a: [expect: { Desk.count: 4 }] }")
        .scenario("a.yaml".as_ref(), None)
        .unwrap();
    let passes = || loaded.prepare(None).unwrap().tests().all(|(_, run)| run().failure.is_none());
    assert!(std::thread::scope(|scope| scope.spawn(passes).join().unwrap()));
}
