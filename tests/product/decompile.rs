//! `decompile`, and the comments that make a disassembly explain itself.

use std::fmt::Write;

use udonasm::{Api, Disassembler, Format, assemble, decompile, disassemble, save};

use crate::sandbox::{HELLO, Sandbox, TOGGLE, asset, check_each, sources_in};

const MEMBERS: &str = include_str!("../decompile/members.uasm");
const AWKWARD: &str = include_str!("../decompile/awkward.uasm");
const LOG: &str = "EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"";

fn csharp(source: &str) -> String {
    decompile(&assemble(source).unwrap(), None).unwrap().to_string()
}

#[test]
fn programs_read_as_their_snapshots() {
    check_each("tests/decompile", |name, source| insta::assert_snapshot!(name, csharp(source)));
}

#[test]
fn handwritten_calling_conventions_read_as_their_snapshot() {
    let classes = sources_in("tests/conventions").into_iter().map(|(name, source)| {
        let class = csharp(&source);
        format!("// {name}\n{}", &class[class.find("\n{\n").unwrap() + 1..])
    });
    insta::assert_snapshot!(classes.collect::<String>());
}

#[test]
fn an_unrelated_method_changes_no_other_line() {
    let extra = format!(
        ".export Extra Extra: PUSH, =5 PUSH, __tmp_9 COPY PUSH, __tmp_9 {LOG} JUMP, 0xFFFFFFFC"
    );
    let edited = (MEMBERS.replace(".code_start", &format!(".code_start {extra}")))
        .replace(".data_start", ".data_start __tmp_9: %SystemInt32, 0")
        .replace("SystemInt32_0", "SystemInt32_7");
    let added = "        public void Extra()\n        {\n            Debug.Log(5);\n        }\n\n";
    assert_eq!(csharp(&edited).replace(added, ""), csharp(MEMBERS));
}

#[test]
fn a_helper_that_finds_one_behaviour_is_named_so() {
    let text = csharp(
        r#".include std
        .data_start
            __refl_typename: %SystemString, "Finder"  me: %UnityEngineTransform, this
            __0__intnlparam: %UnityEngineComponent, null  __1__intnlparam: %VRCUdonUdonBehaviour, null
            __intnl_0: %UnityEngineComponentArray, null
        .data_end
        .code_start
            .export Find  Find: copy(me, __0__intnlparam) call(@find) log(__1__intnlparam) halt()
        @find:
            PUSH, __0__intnlparam  PUSH, =%SystemType typeof(%VRCUdonUdonBehaviour)  PUSH, __intnl_0
            EXTERN, "UnityEngineComponent.__GetComponentsInParent__SystemType__UnityEngineComponentArray"
            PUSH, __intnl_0  PUSH, =0  PUSH, __1__intnlparam
            EXTERN, "UnityEngineComponentArray.__Get__SystemInt32__UnityEngineComponent"
            return()
        .code_end"#,
    );
    assert!(text.contains("Debug.Log(GetComponentInParent(transform));"), "{text}");
}

#[test]
fn only_a_type_that_any_script_can_name_stands_in_typeof() {
    let text = csharp(
        r#".data_start
            .type %Base, "UdonSharp.UdonSharpBehaviour, UdonSharp.Runtime", class
            .type %Gadget, "Shop.Gadget, Shop", class
            own: %SystemType, typeof(%Base)  other: %SystemType, typeof(%Gadget)
        .data_end"#,
    );
    assert!(text.contains("own = typeof(UdonSharpBehaviour);"), "{text}");
    assert!(text.contains(r#"other = Type.GetType("Shop.Gadget, Shop");"#), "{text}");
}

#[test]
fn enum_members_have_their_names_with_the_api_list() {
    let api = r#"{ "types": { "UnityEngineKeyCode": { "enum_values": { "Space": 32 } } }, "events": {} }"#;
    let program = assemble(".data_start key: %UnityEngineKeyCode, 32 .data_end").unwrap();
    let text = |api| decompile(&program, api).unwrap().to_string();
    assert!(text(None).contains("KeyCode key = (KeyCode)32;"));
    assert!(
        text(Some(&Api::parse(api.as_bytes()).unwrap())).contains("KeyCode key = KeyCode.Space;")
    );
}

#[test]
fn a_gap_is_marked_and_named_but_no_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.uasm", AWKWARD);
    let run = sandbox.run("decompile odd.uasm").exits(0).prints("public class odd : ");
    run.says("odd.uasm: `Choose` at 0x").prints("NotSupportedException(\"udonasm: the extern");
}

#[test]
fn a_folder_gives_a_file_for_each_class_and_replaces_no_source() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.asset", asset(MEMBERS)).write("in/b.asset", asset(MEMBERS));
    // Windows can't hold the input's name either.
    let device = if cfg!(windows) { "in/deep/con_.asset" } else { "in/deep/con.asset" };
    sandbox.write(device, asset(HELLO));
    for _ in 0..2 {
        sandbox.run("decompile in -o out").exits(0);
    }
    assert!(sandbox.read("out/Counter.cs").contains("class Counter "));
    assert!(sandbox.read("out/Counter.other.cs").contains("\n#if OTHER_BUILDS\n"));
    assert!(sandbox.read("out/deep/con_.cs").contains("Debug.Log("));
    sandbox.write("out/Counter.cs", "class Mine {}");
    sandbox.run("decompile in -o out").exits(2).says("--force");
    assert_eq!(sandbox.read("out/Counter.cs"), "class Mine {}");
}

#[test]
fn deep_code_is_flattened_and_overflows_no_stack() {
    const DEPTH: usize = 3000;
    let add = "EXTERN, \"SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32\"";
    let mut code = format!(
        "PUSH, =1 PUSH, __tmp_0 COPY {}",
        format!("PUSH, __tmp_0 PUSH, n PUSH, __tmp_0 {add}\n").repeat(DEPTH)
    );
    (0..DEPTH).for_each(|at| {
        _ = writeln!(code, "@in{at}: PUSH, go JUMP_IF_FALSE, @out{at} PUSH, n {LOG}")
    });
    (0..DEPTH)
        .rev()
        .for_each(|at| _ = writeln!(code, "JUMP, @in{at} @out{at}: PUSH, __tmp_0 {LOG}"));
    let data = "go: %SystemBoolean, null n: %SystemInt32, 1 __tmp_0: %SystemInt32, 0";
    let text = csharp(&format!(
        ".data_start {data} .data_end .code_start .export _start _start: {code} .code_end"
    ));
    assert_eq!(text.matches("Debug.Log(").count(), 2 * DEPTH);
    assert_eq!(text.matches(" n").count() - 1, DEPTH + text.matches(" number").count());
    assert!(text.contains("goto") && text.lines().all(|line| line.len() < 400));
}

#[test]
fn a_text_that_repeats_a_long_value_is_refused() {
    let data = format!("__const_0: %SystemString, \"{}\"", "x".repeat(1 << 20));
    let code = format!("PUSH, __const_0 {LOG}\n").repeat(200);
    let source = format!(".data_start {data} .data_end .code_start .export A A: {code} .code_end");
    let refusal = decompile(&assemble(&source).unwrap(), None).unwrap_err();
    assert!(refusal.to_string().contains("listing size"), "{refusal}");
}

#[test]
fn an_address_leads_to_its_line_and_its_method() {
    let program = assemble(MEMBERS).unwrap();
    let class = decompile(&program, None).unwrap();
    let last_call =
        program.instructions().filter(|it| it.opcode() == Some(udonasm::ir::Opcode::Extern)).last();
    let line = class.line(last_call.unwrap().address).unwrap();
    assert_eq!(class.to_string().lines().nth(line - 1).unwrap().trim(), "Debug.Log(score2);");
    assert_eq!(class.method_at(line), Some("OnPlayerJoined"));
}

#[test]
fn every_comment_leaves_the_bytes_alone() {
    for source in [MEMBERS, AWKWARD, TOGGLE] {
        let program = assemble(source).unwrap();
        let text = Disassembler::new().addresses(true).run_with_csharp(&program, None).unwrap();
        assert_eq!(
            save(&assemble(&text).unwrap(), Format::Odin).unwrap(),
            save(&program, Format::Odin).unwrap()
        );
    }
}

#[test]
fn a_disassembly_explains_itself() {
    let source = format!(
        ".data_start __const_0: %SystemBoolean, null __const_1: %SystemString, \"a\\nb\" __tmp_0: %SystemString, null .data_end
        .code_start .export A A: PUSH, __const_0 {LOG} PUSH, __const_1 PUSH, __tmp_0 COPY PUSH, __tmp_0 {LOG} .code_end"
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.uasm", &source);
    let texts = [
        disassemble(&assemble(&source).unwrap()).unwrap(),
        sandbox.run("disasm a.uasm --csharp --addresses").exits(0).stdout,
    ];
    insta::assert_snapshot!(texts.join("\n"));
}

#[test]
fn fields_share_the_empty_url_only_where_a_comparison_could_tell() {
    let class = |code: &str| {
        let text = format!(
            r#".data_start  .export same  same: %SystemBoolean, false
                a: %VRCSDKBaseVRCUrl, &url ("")  b: %VRCSDKBaseVRCUrl, *url .data_end
            .code_start  .export _start  _start: {code} JUMP, 0xFFFFFFFC .code_end"#
        );
        decompile(&assemble(&text).unwrap(), None).unwrap().to_string()
    };
    let comparison = r#"PUSH, a  PUSH, b  PUSH, same
        EXTERN, "SystemObject.__op_Equality__SystemObject_SystemObject__SystemBoolean""#;
    assert_eq!(class(comparison).matches("= VRCUrl.Empty;").count(), 2);
    assert_eq!(class("").matches("= new VRCUrl(\"\");").count(), 2);
}
