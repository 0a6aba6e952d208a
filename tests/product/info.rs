//! `udonasm info` of programs.

use serde_json::{Value, json};

use crate::sample_project::{LAMP, LAMP_PATH, Project, edited};
use crate::sandbox::{Sandbox, with_settings};

fn facts(source: &str) -> Value {
    let run = Sandbox::new().pipe("udonasm", "info - --format json", source).exits(0);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["programs"][0].take()
}

#[test]
fn one_program_shows_everything() {
    let run = Project::new().in_sandbox().run(&format!("info {LAMP_PATH}")).exits(0);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn many_programs_are_one_table_with_the_details_on_request() {
    let sandbox = Project::new().in_sandbox();
    sandbox.run("info Assets").exits(0).prints("brightness = 0.5");
    let run = sandbox.run("info Assets --no-scenes").exits(0);
    insta::assert_snapshot!(run.stdout.replace('\\', "/"));
    sandbox.run("info Assets --details").exits(0).prints("Switch\n").prints("Compiler: Udon Graph");
}

#[test]
fn the_constants_that_the_assembler_names_are_no_sign_of_a_compiler() {
    let door = facts(include_str!("../../examples/door.uasm"));
    assert_eq!(door.get("compiler"), Some(&Value::Null));
}

#[test]
fn only_what_a_name_is_compared_with_is_listed() {
    let names = facts(LAMP)["player_names"].take();
    let names: Vec<_> =
        names.as_array().unwrap().iter().map(|it| json!([it["name"], it["variable"]])).collect();
    assert_eq!(
        names,
        [json!(["maker", null]), json!([null, "admins"]), json!(["Owner", "admins"])]
    );
}

#[test]
fn an_underscore_hides_an_event_from_the_network_unless_it_has_a_row() {
    let callable = |source: &str| {
        let events = facts(source)["events"].take();
        let callable =
            events.as_array().unwrap().iter().filter(|it| it["is_network_callable"] == true);
        callable
            .map(|it| json!([it["method"], it["network_parameters"], it["network_rate"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(callable(LAMP), [json!(["Dim", [], null])]);
    let marked = edited(
        LAMP,
        "    __0_Measure:",
        "    .network __0_Measure, 7, (__0_text__param)\n    __0_Measure:",
    );
    assert_eq!(callable(&marked)[1], json!(["Measure", ["SystemString"], 7]));
}

#[test]
fn each_ability_is_told_from_its_extern() {
    let externs = [
        (
            "load-from-web",
            "VRCSDK3VideoComponentsBaseBaseVRCVideoPlayer.__PlayURL__VRCSDKBaseVRCUrl__SystemVoid",
        ),
        (
            "move-players",
            "VRCSDKBaseVRCPlayerApi.__TeleportTo__UnityEngineVector3_UnityEngineQuaternion__SystemVoid",
        ),
        ("change-voices", "VRCSDKBaseVRCPlayerApi.__SetVoiceGain__SystemSingle__SystemVoid"),
        (
            "move-players",
            "VRCSDKBaseVRCPlayerApi.__CombatSetCurrentHitpoints__SystemSingle__SystemVoid",
        ),
        ("move-players", "VRCSDK3ComponentsVRCStation.__set_disableStationExit__SystemBoolean"),
        ("watch-players", "VRCSDKBaseVRCDroneApi.__GetPosition__UnityEngineVector3"),
        ("read-keys", "UnityEngineInput.__GetAxisRaw__SystemString__SystemSingle"),
        ("use-store", "VRCSDK3ComponentsVRCOpenMenu.__OpenAvatarListing__SystemString__SystemVoid"),
        (
            "take-ownership",
            "VRCSDKBaseNetworking.__SetOwner__VRCSDKBaseVRCPlayerApi_UnityEngineGameObject__SystemVoid",
        ),
        (
            "keep-player-data",
            "VRCSDK3PersistencePlayerData.__SetInt__SystemString_SystemInt32__SystemVoid",
        ),
    ];
    let program = |code: &str| {
        format!(
            ".data_start .export v v: %SystemString, null .data_end .code_start .export Go Go: PUSH, v PUSH, v PUSH, v {code} JUMP, 0xFFFFFFFC .code_end"
        )
    };
    for (id, name) in externs {
        let method = json!({"name": "Go", "is_event": true, "called_from": []});
        let abilities = facts(&program(&format!("EXTERN, \"{name}\"")))["abilities"].take();
        assert_eq!(
            (&abilities[0]["id"], &abilities[0]["methods"], &abilities[1]),
            (&json!(id), &json!([method]), &Value::Null)
        );
    }
    assert_eq!(facts(&program("EXTERN, v"))["abilities"][0]["id"], "call-hidden-externs");
    let reads = "EXTERN, \"VRCSDKBaseVRCPlayerApi.__GetVoiceGain__SystemSingle\"";
    assert_eq!(facts(&program(reads))["abilities"], json!([]));
}

fn ability_ids(code: &str) -> Vec<String> {
    let source = format!(
        ".include std .data_start .export v v: %SystemString, null .data_end .code_start {code} .code_end"
    );
    let abilities = facts(&source)["abilities"].take();
    abilities.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn some_abilities_come_from_events() {
    let of_event = |name| ability_ids(&format!(".export {name} {name}: halt()"));
    assert_eq!(of_event("_inputJump"), ["read-keys"]);
    assert_eq!(of_event("_onPlayerTriggerStay"), ["run-every-frame"]);
    assert_eq!(of_event("_onPlayerTriggerEnter"), [""; 0]);
}

#[test]
fn an_event_that_leads_to_its_own_sending_repeats_at_its_pace() {
    let later = |name: &str, frames: u32| {
        format!(
            "PUSH, =this PUSH, {name} PUSH, ={frames} PUSH, =%VRCUdonCommonEnumsEventTiming 0 EXTERN, \
             \"VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEventDelayedFrames__SystemString_SystemInt32_VRCUdonCommonEnumsEventTiming__SystemVoid\""
        )
    };
    let of =
        |a: &str, b: &str| ability_ids(&format!(".export A A: {a} halt() .export B B: {b} halt()"));
    let [to_a, to_b] = ["\"A\"", "\"B\""];
    assert_eq!(of(&later(to_a, 1), ""), ["run-every-frame"]);
    assert_eq!(of(&later(to_b, 1), &later(to_a, 0)), ["run-every-frame"]);
    assert_eq!(of(&later("v", 1), ""), ["run-every-frame"]);
    assert_eq!(of(&later(to_b, 1), &later(to_a, 90)), ["run-on-a-timer"]);
    assert_eq!(of(&later(to_b, 1), ""), [""; 0]);
}

#[test]
fn a_name_that_the_program_does_not_hold_is_worked_out_at_run_time() {
    let said = |prepare: &str, left: &str, right: &str| {
        let source = format!(
            r#".data_start  .sync shared, none  shared: %SystemString, null  player: %VRCSDKBaseVRCPlayerApi, null
            name: %SystemString, null  @made: %SystemString, null  same: %SystemBoolean, false  .data_end
            .code_start  .export Go  Go:
            PUSH, player  PUSH, name  EXTERN, "VRCSDKBaseVRCPlayerApi.__get_displayName__SystemString"
            {prepare}  PUSH, {left}  PUSH, {right}  PUSH, same
            EXTERN, "SystemString.__op_Equality__SystemString_SystemString__SystemBoolean"  .code_end"#
        );
        let text = Sandbox::new().pipe("udonasm", "info -", &source).exits(0).stdout;
        text.split_once("names with").unwrap().1.split_once("Can").unwrap().0.to_owned()
    };
    let join = |part| {
        format!(
            r#"PUSH, "x"  PUSH, {part}  PUSH, @made  EXTERN, "SystemString.__Concat__SystemString_SystemString__SystemString""#
        )
    };
    assert!(said(&join("\"y\""), "name", "@made").contains("worked out at run time: Go"));
    assert!(said("", "shared", "name").contains("worked out at run time in `shared`"));
    let in_longer_text = said(&join("name"), "@made", "\"xAda\"");
    assert!(in_longer_text.contains("\"xAda\"") && !in_longer_text.contains("worked out"));
}

#[test]
fn text_from_a_program_cant_act_on_the_terminal() {
    let source = with_settings("", &edited(LAMP, "\"Demo.Lamp\"", "\"Demo\u{1b}[2J\u{202e}\""));
    for format in ["text", "json"] {
        let run =
            Sandbox::new().pipe("udonasm", &format!("info - --format {format}"), &source).exits(0);
        assert!(run.stdout.contains("[2J") && !run.stdout.contains(['\u{1b}', '\u{202e}']));
    }
}

#[test]
fn the_manual_names_every_json_field() {
    fn keys(value: &Value, manual: &str) {
        for (key, inside) in value.as_object().into_iter().flatten() {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
            if key != "value" {
                keys(inside, manual);
            }
        }
        value.as_array().into_iter().flatten().for_each(|inside| keys(inside, manual));
    }
    let sandbox = Project::new().in_sandbox();
    sandbox.write("log.txt", include_str!("../project/crash.log"));
    let manuals = [include_str!("../../docs/info.md"), include_str!("../../docs/explain.md")];
    for (line, manual) in ["info . --scenes", "explain log.txt ."].into_iter().zip(manuals) {
        let run = sandbox.run(&format!("{line} --format json")).exits(0);
        keys(&serde_json::from_str(&run.stdout).unwrap(), manual);
    }
}
