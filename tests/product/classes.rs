//! `decompile` and reviews in the types of a project, and the names that a class keeps.

use std::fmt::Write;

use sha2::{Digest, Sha256};
use udonasm::{assemble, decompile};

use crate::sandbox::{Sandbox, asset};

const RECEIVER: &str = "VRCUdonCommonInterfacesIUdonEventReceiver";
const LOG: &str = "EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"";
const HALT: &str = "JUMP, 0xFFFFFFFC";

fn id(class: &str) -> i64 {
    i64::from_le_bytes(*Sha256::digest(class).first_chunk().unwrap())
}

/// As UdonSharp 1.x lays it out. `line` is the class and then its bases.
fn class(line: &[&str], data: &str, code: &str) -> String {
    let ids = Vec::from_iter(line.iter().map(|it| id(it).to_string())).join(", ");
    format!(
        ".data_start __refl_typeid: %SystemInt64, {} __refl_typename: %SystemString, \"{}\"
        __refl_typeids: %SystemInt64Array, {{ {ids} }} {data} .data_end .code_start {code} .code_end",
        id(line[0]),
        line[0]
    )
}

fn door(line: &[&str]) -> String {
    let data = ".export state state: %SystemInt32, 1  __0_speed__param: %SystemSingle, 0.0
        __0_unread__param: %SystemBoolean, null";
    class(line, data, &format!(".export __0_Open __0_Open: PUSH, __0_speed__param {LOG} {HALT}"))
}

/// Calls `door.Open(speed, true)` with the parameter that `speed` names, and logs `door.state`.
fn lever(speed: &str) -> String {
    let data = format!(
        r#".export door door: %VRCUdonUdonBehaviour, null  __intnl_0: %SystemObject, null
        __const_0: %SystemString, "{speed}"  __const_1: %SystemString, "__0_unread__param"
        __const_2: %SystemString, "__0_Open"  __const_3: %SystemString, "state"
        __const_4: %SystemSingle, 2.0  __const_5: %SystemBoolean, true"#
    );
    let set = format!(
        "EXTERN, \"{RECEIVER}.__SetProgramVariable__SystemString_SystemObject__SystemVoid\""
    );
    let code = format!(
        r#".export _interact _interact:
        PUSH, door PUSH, __const_0 PUSH, __const_4 {set}
        PUSH, door PUSH, __const_1 PUSH, __const_5 {set}
        PUSH, door PUSH, __const_2 EXTERN, "{RECEIVER}.__SendCustomEvent__SystemString__SystemVoid"
        PUSH, door PUSH, __const_3 PUSH, __intnl_0
        EXTERN, "{RECEIVER}.__GetProgramVariable__SystemString__SystemObject"
        PUSH, __intnl_0 {LOG} {HALT}"#
    );
    class(&["Lever"], &data, &code)
}

/// Writes a program under `top`, and a source asset that gives its one field a type and a tooltip.
fn write(sandbox: &Sandbox, top: &str, guid: u8, program: &str, (field, ty): (&str, &str)) {
    let entries = [
        ("$k", 1, field),
        ("<UserType>k__BackingField", 7, "3|System.RuntimeType, mscorlib"),
        ("", 1, &format!("{ty}, Assembly-CSharp")),
        ("", 8, ""),
        ("", 7, "4|UnityEngine.TooltipAttribute, UnityEngine.CoreModule"),
        ("tooltip", 1, "Mind \"this\""),
        ("", 8, ""),
    ];
    let mut source =
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:
  m_Script: {fileID: 11500000, guid: c333ccfdd0cbdbc4ca30cef2dd6e6b9b, type: 3}
  serializedUdonProgramAsset: {fileID: 0}\n  udonAssembly: \n  behaviourSyncMode: 4
  serializationData:\n    SerializationNodes:\n"
            .to_owned();
    for (name, kind, data) in entries {
        _ = writeln!(source, "    - Name: {name}\n      Entry: {kind}\n      Data: {data}");
    }
    sandbox
        .write(&format!("{top}/Assets/{guid}.asset"), source)
        .write(&format!("{top}/Assets/{guid}.asset.meta"), format!("guid: {guid:032x}\n"))
        .write(&format!("{top}/Assets/SerializedUdonPrograms/{guid:032x}.asset"), asset(program));
}

fn decompiled(sandbox: &Sandbox) -> impl Fn(&str) -> String {
    sandbox.run("decompile in -o out").exits(0);
    |class| sandbox.read(&format!("out/Assets/SerializedUdonPrograms/{class}.cs"))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn a_source_asset_gives_classes_enums_and_attributes() {
    let sandbox = Sandbox::new();
    write(&sandbox, "in", 1, &door(&["Door"]), ("state", "State"));
    write(&sandbox, "in", 2, &lever("__0_speed__param"), ("door", "Door"));
    sandbox.write("in/Assets/State.cs", "public enum State { Shut, Ajar }");
    let text = decompiled(&sandbox);
    let lever =
        ["BehaviourSyncMode.Manual", "[Tooltip(\"Mind \\\"this\\\"\")]", "public Door door;"];
    assert_has(&text("Lever"), &lever);
    assert_has(&text("Lever"), &["door.Open(2f, true);", "Debug.Log(door.state);"]);
    assert_has(&text("Door"), &["State state = State.Ajar;", "Open(float speed, bool unread)"]);
    assert_has(&text("State"), &["public enum State", "Ajar = 1,"]);
}

#[test]
fn a_call_that_no_longer_fits_keeps_its_strings() {
    let sandbox = Sandbox::new();
    write(&sandbox, "in", 1, &door(&["Door"]), ("state", "System.Int32"));
    write(&sandbox, "in", 2, &lever("__1_speed__param"), ("door", "Door"));
    let expected = ["((UdonBehaviour)(Component)door).Open(", "With(\"__1_speed__param\""];
    assert_has(&decompiled(&sandbox)("Lever"), &expected);
}

#[test]
fn names_give_a_class_only_if_no_other_has_them_and_never_to_a_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("in/door.asset", asset(&door(&["Door"])));
    sandbox.write("in/lever.asset", asset(&lever("__0_speed__param")));
    sandbox
        .run("decompile in/lever.asset")
        .prints("UdonBehaviour door;")
        .prints("prefabs may lose");
    sandbox.run("decompile in -o one").exits(0);
    assert_has(&sandbox.read("one/Lever.cs"), &["public Door door;", "door.state"]);
    sandbox.write("in/gate.asset", asset(&door(&["Gate"])));
    sandbox.run("decompile in -o two").exits(0);
    assert_has(&sandbox.read("two/Lever.cs"), &["UdonBehaviour door;", "(\"state\")"]);
}

#[test]
fn a_base_class_declares_what_its_heirs_share() {
    let sandbox = Sandbox::new();
    write(&sandbox, "in", 1, &door(&["Door", "Portal"]), ("state", "System.Int32"));
    write(&sandbox, "in", 2, &door(&["Trap", "Door", "Portal"]), ("state", "System.Int32"));
    write(&sandbox, "in", 3, &lever("__0_speed__param"), ("door", "Portal"));
    let text = decompiled(&sandbox);
    assert_has(
        &text("Portal"),
        &["abstract class Portal", "int state = 1;", "abstract void Open("],
    );
    assert_has(&text("DoorBase"), &["abstract class DoorBase : Portal"]);
    assert_has(&text("Trap"), &["Trap : DoorBase", "override void Open(", "new type ids"]);
    assert!(!text("Door").contains("state"));
    assert_has(&text("Lever"), &["Portal door;", "door.Open(2f, true);"]);
}

#[test]
fn a_search_for_a_type_id_is_a_generic_call_unless_it_does_more() {
    let seeker = |more: &str| {
        let data = format!(
            "found: %VRCUdonUdonBehaviour, null  __this_0: %UnityEngineTransform, this
            __0__intnlparam: %UnityEngineComponent, null  __1__intnlparam: %VRCUdonUdonBehaviour, null
            __intnl_0: %UnityEngineComponentArray, null  __intnl_1: %SystemObject, null
            __intnl_2: %SystemInt64, 0  __intnl_3: %SystemBoolean, null  __const_0: %SystemInt64, {}",
            id("Door")
        );
        let code = format!(
            r#".export Find Find: copy(__this_0, __0__intnlparam) call(@find) copy(__1__intnlparam, found) halt()
            @find: {more}
            PUSH, __0__intnlparam PUSH, =%SystemType typeof(%VRCUdonUdonBehaviour) PUSH, __intnl_0
            EXTERN, "UnityEngineComponent.__GetComponents__SystemType__UnityEngineComponentArray"
            PUSH, __intnl_0 PUSH, =0 PUSH, __1__intnlparam
            EXTERN, "UnityEngineComponentArray.__Get__SystemInt32__UnityEngineComponent"
            PUSH, __1__intnlparam PUSH, ="__refl_typeid" PUSH, __intnl_1
            EXTERN, "{RECEIVER}.__GetProgramVariable__SystemString__SystemObject"
            PUSH, __intnl_1 PUSH, __intnl_2 EXTERN, "SystemConvert.__ToInt64__SystemObject__SystemInt64"
            PUSH, __intnl_2 PUSH, __const_0 PUSH, __intnl_3
            EXTERN, "SystemInt64.__op_Inequality__SystemInt64_SystemInt64__SystemBoolean"
            PUSH, __intnl_3 JUMP_IF_FALSE, @done  PUSH, =%SystemObject null PUSH, __1__intnlparam COPY
            @done: return()"#
        );
        let sandbox = Sandbox::new();
        sandbox.write("in/door.asset", asset(&door(&["Door"])));
        sandbox.write(
            "in/seeker.asset",
            asset(&format!(".include std\n{}", class(&["Seeker"], &data, &code))),
        );
        sandbox.run("decompile in -o out").exits(0);
        sandbox.read("out/Seeker.cs")
    };
    let plain = seeker("");
    assert_has(&plain, &["private Door found;", "found = transform.GetComponent<Door>();"]);
    assert!(!plain.contains("typeid"), "{plain}");
    assert_has(&seeker(&format!("PUSH, =1 {LOG}")), &["Debug.Log(1);", "typeid"]);
}

#[test]
fn a_review_shows_a_changed_call_and_no_changed_type() {
    let sandbox = Sandbox::new();
    let program = lever("__0_speed__param");
    for (top, program, ty) in
        [("old", &program, "Gone"), ("new", &program.replace("2.0", "3.0"), "Door")]
    {
        write(&sandbox, top, 1, &door(&["Door"]), ("state", "System.Int32"));
        write(&sandbox, top, 2, program, ("door", ty));
    }
    let run = sandbox.run("diff old new").exits(1);
    let changed = run.stdout.lines().filter(|it| it.starts_with("- ") || it.starts_with("+ "));
    let changed: Vec<_> = changed.map(|it| it[1..].trim()).collect();
    assert_eq!(changed, ["door.Open(2f, true);", "door.Open(3f, true);"], "{}", run.stdout);
}

#[test]
fn methods_keep_their_numbers_or_the_file_says_so() {
    let text = |first: &str, second: &str| {
        let data = format!("{first}: %SystemString, null  {second}: %SystemInt32, 0");
        let code = format!(
            ".export __1_Say __1_Say: PUSH, {first} {LOG} {HALT}
            .export __2_Say __2_Say: PUSH, {second} {LOG} {HALT}"
        );
        decompile(&assemble(&class(&["Voice"], &data, &code)).unwrap(), None).unwrap().to_string()
    };
    let kept = text("__1_text__param", "__2_text__param");
    let order = ["void Say(sbyte[][]", "(int text) { }", "Say(string text)", "Say(int text)"];
    assert!(
        order.map(|it| kept.find(it).unwrap()).is_sorted() && !kept.contains("udonasm:"),
        "{kept}"
    );
    assert_has(
        &text("__1_text__param", "__0_text__param"),
        &["loses these names: __0_text__param"],
    );
}

#[test]
fn what_udonsharp_refuses_is_written_otherwise() {
    let multiply =
        "EXTERN, \"SystemInt32.__op_Multiplication__SystemInt32_SystemInt32__SystemInt32\"";
    let source = format!(
        r#".data_start __this_0: %VRCUdonUdonBehaviour, this  .export other other: %VRCUdonUdonBehaviour, null
            .export target target: %UnityEngineTransform, null  texts: %SystemStringArray, null
            .sync on, smooth  on: %SystemBoolean, null
            __tmp_0: %SystemInt32, 0  __tmp_1: %UnityEngineVector3, null
        .data_end .code_start .export Go Go:
            PUSH, __this_0 PUSH, other COPY
            PUSH, =1000 PUSH, =60 PUSH, __tmp_0 {multiply} PUSH, __tmp_0 {LOG}
            PUSH, =100000 PUSH, =60000 PUSH, __tmp_0 {multiply} PUSH, __tmp_0 {LOG}
            PUSH, target PUSH, __tmp_1 EXTERN, "UnityEngineTransform.__get_position__UnityEngineVector3"
            PUSH, texts EXTERN, "SystemArray.__Sort__SystemArray__SystemVoid"
        .code_end"#
    );
    let expected = [
        "other = (UdonBehaviour)(Component)this;",
        "(1000 * 60)",
        "((int)(object)100000 * 60000)",
        "Vector3 unused = target.position;",
        "Array.Sort((Array)texts);",
        "[UdonSynced /* Smooth",
    ];
    assert_has(&decompile(&assemble(&source).unwrap(), None).unwrap().to_string(), &expected);
}
