//! The kinds of `event-overtakes-sync` and `saved-by-push`, and what only looks like them.

use udonasm::Checker;

const START: &str = r#"
.include std
.macro_start send($target, $event)
    PUSH, =this  PUSH, $target  PUSH, $event
    EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomNetworkEvent__VRCUdonCommonInterfacesNetworkEventTarget_SystemString__SystemVoid"
.macro_end
.macro_start show()
    send(all, "Show")
.macro_end
.macro_start run($event)
    PUSH, =this  PUSH, $event
    EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid"
.macro_end
.macro_start later($event)
    PUSH, =this  PUSH, $event  PUSH, =1  PUSH, =%VRCUdonCommonEnumsEventTiming 0
    EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEventDelayedFrames__SystemString_SystemInt32_VRCUdonCommonEnumsEventTiming__SystemVoid"
.macro_end
.macro_start set_by_name($behaviour)
    PUSH, $behaviour  PUSH, "face"  PUSH, =6
    EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SetProgramVariable__SystemString_SystemObject__SystemVoid"
.macro_end
.macro_start set_element()
    PUSH, faces  PUSH, =0  PUSH, =6
    EXTERN, "SystemInt32Array.__Set__SystemInt32_SystemInt32__SystemVoid"
.macro_end
.macro_start ask_owner()
    PUSH, object  PUSH, mine
    EXTERN, "VRCSDKBaseNetworking.__IsOwner__UnityEngineGameObject__SystemBoolean"
.macro_end
.macro_start negate($flag)
    PUSH, $flag  PUSH, $flag
    EXTERN, "SystemBoolean.__op_UnaryNegation__SystemBoolean__SystemBoolean"
.macro_end
.data_start
    .sync face, none
    .sync faces, none
    .export other
    .export flag
    face: %SystemInt32, 0
    faces: %SystemInt32Array, { 0 }
    plain: %SystemInt32, 0
    flag: %SystemBoolean, false
    mine: %SystemBoolean, false
    object: %UnityEngineGameObject, this
    other: %VRCUdonUdonBehaviour, null
    all: %VRCUdonCommonInterfacesNetworkEventTarget, 0
    owner: %VRCUdonCommonInterfacesNetworkEventTarget, 1
    others: %VRCUdonCommonInterfacesNetworkEventTarget, 2
    myself: %VRCUdonCommonInterfacesNetworkEventTarget, 3
    back: %SystemUInt32, 0
    saved: %SystemUInt32, 0
.data_end
.code_start
"#;

/// How many findings with this code the events have. Each is `NAME: BODY`, and ends by itself.
fn count(code: &str, events: &[&str]) -> usize {
    let event =
        |text: &&str| format!(".export {}\n{text}\nhalt()\n", text.split(':').next().unwrap());
    let source = format!("{START}{}.code_end", String::from_iter(events.iter().map(event)));
    let report = Checker::new().text(&source).report;
    assert_eq!(report.errors(), 0, "{report}");
    report.codes().filter(|it| *it == code).count()
}

const ROLL: &str = "_interact: copy(=6, face) show()";
const SHOW: &str = "Show: log(face)";

#[test]
fn an_early_event_is_found_through_calls_on_both_sides() {
    let cases: &[&[&str]] = &[
        &[r#"_interact: copy(=6, face) send(others, "Show")"#, SHOW],
        &[
            "_interact: call(@a) call(@b) halt() @a: copy(=6, face) return() @b: show() return()",
            SHOW,
        ],
        &[r#"_interact: run("A") run("B")"#, "A: copy(=6, face)", "B: show()", SHOW],
        &["_interact: set_by_name(=this) show()", SHOW],
        &["_interact: unless(flag, @a) copy(=6, face) @a: show()", SHOW],
        &["_interact: set_element() show()", "Show: log(faces)"],
        &[r#"_interact: send(owner, "Roll")"#, "Roll: copy(=6, face) show()", SHOW],
        &[ROLL, "Show: call(@a) halt() @a: log(face) return()"],
        &[ROLL, r#"Show: run("A")"#, "A: log(face)"],
        &[ROLL, "Show: PUSH, =@b PUSH, face JUMP, @a @b: halt() @a: PUSH, plain COPY return()"],
        &[ROLL, "Show: unless(flag, @a) copy(=1, face) @a: log(face)"],
        &[ROLL, "Show: log(face) copy(=1, face)"],
        &[ROLL, "Show: ask_owner() unless(mine, @a) halt() @a: log(face)"],
        &[ROLL, "Show: ask_owner() negate(mine) unless(mine, @a) log(face) @a:"],
        &[ROLL, SHOW, "_onDeserialization: log(plain)"],
    ];
    for events in cases {
        assert_eq!(count("event-overtakes-sync", events), 1, "{events:?}");
    }
}

#[test]
fn an_event_that_cant_be_early_or_makes_up_for_it_is_no_finding() {
    let cases: &[&[&str]] = &[
        &[r#"_interact: copy(=6, face) send(myself, "Show") send(owner, "Show")"#, SHOW],
        &["_interact: show() copy(=6, face)", SHOW],
        &["_interact: unless(flag, @a) copy(=6, face) halt() @a: show()", SHOW],
        &["_interact: show()", "Roll: copy(=6, face)", SHOW],
        &["_interact: call(@a) show() halt() @a: return()", "Roll: copy(=6, face) call(@a)", SHOW],
        &["_interact: set_by_name(other) show()", SHOW],
        &["_interact: copy(=6, plain) show()", "Show: log(plain) log(face)"],
        &[r#"_interact: copy(=6, face) later("A")"#, "A: show()", SHOW],
        &["_onPostSerialization: copy(=6, face) show()", SHOW],
        &[r#"_onDeserialization: run("A")"#, "A: copy(=6, face) show()", SHOW],
        &[r#"_interact: send(all, "A") show()"#, "A: copy(=6, face)", SHOW],
        &[r#"_interact: send(all, "A")"#, "A: copy(=6, face) show()", SHOW],
        &[ROLL, "Show: copy(=6, face) log(face)"],
        &[ROLL, "Show: set_by_name(=this) log(face)"],
        &[ROLL, "Show: call(@a) log(face) halt() @a: copy(=6, face) return()"],
        &[ROLL, "Show: copy(=6, face) call(@a) halt() @a: log(face) return()", "A: call(@a)"],
        &["_interact: set_element() show()", "Show: set_element()"],
        &[ROLL, "Show: ask_owner() unless(mine, @a) log(face) @a:"],
        &[ROLL, "Show: ask_owner() negate(mine) unless(mine, @a) halt() @a: log(face)"],
        &[ROLL, "Show: unless(mine, @a) log(face) @a:", "_start: ask_owner()"],
        &[
            "_interact: copy(=true, mine) copy(=6, face) show()",
            "Show: unless(mine, @a) log(face) @a:",
        ],
        &[ROLL, r#"Show: later("A")"#, "A: log(face)"],
        &[ROLL, r#"Show: log(face) later("Show")"#],
        &[ROLL, SHOW, r#"_onDeserialization: run("Show")"#],
        &[ROLL, SHOW, "_onVarChange_face: log(face)"],
        &[ROLL, "Show: log(face)\n.network Show, 5, (face)"],
    ];
    for events in cases {
        assert_eq!(count("event-overtakes-sync", events), 0, "{events:?}");
    }
}

#[test]
fn a_pushed_return_address_is_lost_only_if_its_slot_is_overwritten() {
    let count = |outer: &str| {
        let main = format!(
            "_start: call(@outer) halt()
            @outer: PUSH, back COPY {outer}
            @inner: PUSH, back COPY JUMP_INDIRECT, back
            @leaf: return()"
        );
        count("saved-by-push", &[&main, "Other: call(@inner)"])
    };
    for lost in [
        "PUSH, back call(@inner) PUSH, back COPY JUMP_INDIRECT, back",
        "PUSH, back call(@inner) PUSH, saved COPY JUMP_INDIRECT, saved",
        "PUSH, back call(@inner) return()",
        "PUSH, back PUSH, plain call(@inner) PUSH, plain COPY PUSH, back COPY JUMP_INDIRECT, back",
        "unless(flag, @a) PUSH, back call(@outer) PUSH, back COPY @a: JUMP_INDIRECT, back",
        "PUSH, back copy(=@a, back) JUMP, @b @a: PUSH, back COPY @b: JUMP_INDIRECT, back",
        "@b: unless(flag, @c) PUSH, back copy(=@a, back) JUMP, @b @a: PUSH, back COPY @c: JUMP_INDIRECT, back",
        r#"PUSH, back run("Other") PUSH, back COPY JUMP_INDIRECT, back"#,
    ] {
        assert_eq!(count(lost), 1, "{lost}");
    }
    for kept in [
        "PUSH, back call(@leaf) PUSH, back COPY JUMP_INDIRECT, back",
        "PUSH, back JUMP, @inner",
        "copy(back, saved) PUSH, back copy(=@a, back) JUMP, @inner @a: JUMP_INDIRECT, saved",
        "copy(back, saved) PUSH, saved call(@inner) PUSH, back COPY JUMP_INDIRECT, back",
        "copy(back, saved) PUSH, saved PUSH, back call(@inner) COPY JUMP_INDIRECT, back",
        "copy(back, saved) PUSH, back call(@inner) PUSH, back COPY JUMP_INDIRECT, saved",
    ] {
        assert_eq!(count(kept), 0, "{kept}");
    }
}
