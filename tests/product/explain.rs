//! `udonasm explain`

use serde_json::{Value, json};

use crate::sample_project::{LAMP, Project, edited};
use crate::sandbox::{Run, Sandbox, asset};

const LOG: &str = include_str!("../project/crash.log");

fn explain(log: impl AsRef<[u8]>, programs: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    for (index, source) in programs.iter().enumerate() {
        sandbox.write(&format!("world/{index}.asset"), asset(source));
    }
    let mut run = sandbox.write("log.txt", log).run("explain log.txt world");
    run.stdout = run.stdout.replace('\\', "/");
    run
}

fn without_dumps(log: &str) -> String {
    [&log[..log.find("Stack Dump:").unwrap()], &log[log.find("Inner Exception:").unwrap()..]]
        .concat()
}

#[test]
fn a_crash_is_placed_with_its_statement_arguments_callers_and_cause() {
    insta::assert_snapshot!(explain(LOG, &[LAMP]).exits(0).stdout);
}

#[test]
fn a_log_is_read_however_it_was_saved_or_pasted() {
    let expected = explain(LOG, &[LAMP]).stdout;
    let utf16: Vec<_> =
        format!("\u{FEFF}{LOG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let quoted: String = LOG.lines().map(|line| format!("> {line}\n")).collect();
    let latin = [b"\xE9\0", LOG.as_bytes()].concat();
    let texts = ["\r\n", "\r", "  \n"].map(|end| LOG.replace('\n', end));
    let texts = texts.into_iter().chain([quoted, LOG.replace(' ', "\u{A0}")]);
    for log in texts.map(String::into_bytes).chain([utf16, latin]) {
        assert_eq!(explain(log, &[LAMP]).exits(0).stdout, expected);
    }
}

#[test]
fn an_extern_is_known_without_the_underscores_that_markdown_took() {
    let log = edited(&without_dumps(LOG), "__get_Length__", "get_Length");
    explain(log, &[LAMP]).exits(0).prints("Method: Measure");
}

#[test]
fn places_and_programs_are_counted_apart() {
    let call = "PUSH, s PUSH, n EXTERN, \"SystemString.__get_Length__SystemInt32\"\n".repeat(3);
    let program = format!(
        ".data_start s: %SystemString, null n: %SystemInt32, 0 .data_end \
         .code_start .export _start _start: {call} .code_end"
    );
    let log = "An exception occurred during EXTERN to 'SystemString.__get_Length__SystemInt32'.";
    explain(log, &[&program]).exits(1).prints("3 places fit");
    explain(log, &[&program, LAMP]).exits(1).prints("4 places in 2 programs fit");
}

#[test]
fn a_log_in_the_place_of_a_program_points_to_explain() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", LOG).write("lamp.asset", asset(LAMP));
    for line in ["disasm log.txt", "info log.txt", "check log.txt", "explain lamp.asset log.txt"] {
        sandbox.run(line).exits(2).says("this is a log, not a program");
    }
    let quoting = format!("# {}\n{LAMP}", LOG.lines().nth(2).unwrap());
    sandbox.write("lamp.uasm", quoting).run("check lamp.uasm").exits(0);
}

#[test]
fn repeats_are_counted_even_if_their_dumps_differ() {
    let log = [LOG, LOG, &edited(LOG, "0,5", "0,7")].concat();
    let run = explain(log, &[LAMP]).exits(0).prints("10:00:05, 3 times");
    assert_eq!(run.stdout.matches("Udon exception").count(), 1);
}

#[test]
fn unitys_log_has_no_times_and_udonsharp_repeats_each_exception() {
    let exception = edited(
        &LOG[..LOG.find("2026.03.01 10:00:06").unwrap()],
        "2026.03.01 10:00:05 Error      -  ",
        "",
    );
    let call = &LOG
        [LOG.find("  An exception occurred during EXTERN").unwrap()..LOG.find("-----").unwrap()];
    let echo = format!("[UdonSharp] Assets/Lamp.cs(9,3): Udon runtime exception detected!\n{call}");
    let exception = &exception[exception.find("[UdonBehaviour]").unwrap()..];
    explain([exception, &echo].concat().repeat(2), &[LAMP])
        .exits(0)
        .prints("Udon exception, 2 times");
    // Alone, the echo has no counter, but its extern and slots are enough.
    explain(echo, &[LAMP]).exits(0).prints("Method: Measure").prints("`text` is null");
}

#[test]
fn a_dump_tells_twins_apart_and_without_one_both_are_named() {
    let twin = edited(LAMP, "\"maker\"", "\"other\"");
    explain(LOG, &[&twin, LAMP]).exits(0).prints("File: world/1.asset");
    let run = explain(without_dumps(LOG), &[&twin, LAMP]).exits(1).prints("2 programs fit");
    run.prints("File: world/0.asset").prints("File: world/1.asset").prints("`text` is null");
}

#[test]
fn other_slots_or_another_counter_fit_nothing() {
    let bare = without_dumps(LOG);
    for log in [edited(&bare, "0x00000009,", "0x00000004,"), edited(&bare, "at: 88", "at: 96")] {
        explain(log, &[LAMP]).exits(1).prints("No program fits");
    }
    let rebuilt = edited(LAMP, "    Dim:\n", "    Dim:\nNOP\n");
    explain(LOG, &[&rebuilt]).exits(1).prints("other builds of it:\n    world/0.asset");
}

#[test]
fn a_return_address_of_a_call_that_isnt_made_yet_is_no_caller() {
    let log = edited(LOG, "  1: 0x00000012\n", "  1: 0x00000012\n  2: 0x00000013\n");
    let sandbox = Project::new().in_sandbox();
    let run = sandbox.write("log.txt", log).run("explain log.txt . --format json").exits(0);
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    let callers = answer["exceptions"][0]["fits"][0]["callers"].as_array().unwrap();
    assert_eq!(callers.iter().map(|it| &it["method"]).collect::<Vec<_>>(), [&json!("Dim")]);
}

#[test]
fn an_index_is_named_with_its_value_and_its_array() {
    let log = edited(
        LOG,
        "SystemString.__get_Length__SystemInt32",
        "SystemInt32Array.__Get__SystemInt32__SystemInt32",
    )
    .replace("0x00000009, 0x0000000A", "0x00000005, 0x0000000A, 0x00000019")
    .replace("at: 88", "at: 120")
    .replace("0x0000000A: 0", "0x0000000A: 9")
    .replace("NullReference", "IndexOutOfRange")
    .replace(
        "Object reference not set to an instance of an object.",
        "Index was outside the bounds of the array.",
    );
    explain(log, &[LAMP]).exits(0).prints("Likely cause: `level` (9) is out of range for `levels`");
}

#[test]
fn a_parameter_without_a_name_has_the_one_that_its_statement_shows() {
    let log = "An exception occurred during EXTERN to 'SystemString.__get_Length__SystemInt32'.\n\
               Object reference not set to an instance of an object.";
    let program = r#".include std
        .data_start
            __refl_typename: %SystemString, "Sign"  title: %SystemString, null  size: %SystemInt32, 0
            __0__intnlparam: %SystemString, null
        .data_end
        .code_start
            .export _start  _start: copy(title, __0__intnlparam) call(@measure)
            copy(="plain", __0__intnlparam) call(@measure) halt()
            @measure: PUSH, __0__intnlparam  PUSH, size
            EXTERN, "SystemString.__get_Length__SystemInt32"  return()
        .code_end"#;
    explain(log, &[program]).prints("size = text.Length;").prints("`text` is null");
}

#[test]
fn another_behaviours_result_is_named_by_its_method() {
    let receiver = "EXTERN, \"VRCUdonCommonInterfacesIUdonEventReceiver";
    let log = "An exception occurred during EXTERN to 'SystemString.__get_Length__SystemInt32'.\n\
               Object reference not set to an instance of an object.";
    for (variable, cause) in [
        ("__0_GetTitle__ret", "`lamp.GetTitle()` is null"),
        ("__0_intnl_returnValSymbol_String", "`lamp.GetTitle()` is null"),
        ("title", "`lamp.GetProgramVariable(\"title\")` is null"),
    ] {
        let program = format!(
            ".data_start .export lamp lamp: %VRCUdonUdonBehaviour, null n: %SystemInt32, 0 \
             __intnl_SystemString_0: %SystemString, null .data_end .code_start .export _start _start: \
             PUSH, lamp PUSH, \"GetTitle\" {receiver}.__SendCustomEvent__SystemString__SystemVoid\" \
             PUSH, lamp PUSH, \"{variable}\" PUSH, __intnl_SystemString_0 \
             {receiver}.__GetProgramVariable__SystemString__SystemObject\" \
             PUSH, __intnl_SystemString_0 PUSH, n EXTERN, \"SystemString.__get_Length__SystemInt32\" .code_end"
        );
        explain(log, &[&program]).exits(0).prints(cause);
    }
}

#[test]
fn the_behaviour_of_a_call_is_named_where_its_first_argument_is_set() {
    let set = "VRCUdonCommonInterfacesIUdonEventReceiver.__SetProgramVariable__SystemString_SystemObject__SystemVoid";
    let log = format!(
        "An exception occurred during EXTERN to '{set}'.\nObject reference not set to an instance of an object."
    );
    let program = format!(
        r#".data_start lamps: %VRCUdonUdonBehaviourArray, null  @lamp: %VRCUdonUdonBehaviour, null .data_end
        .code_start .export _start _start:
        PUSH, lamps  PUSH, =2  PUSH, @lamp  EXTERN, "SystemObjectArray.__Get__SystemInt32__SystemObject"
        PUSH, @lamp  PUSH, "__0_level__param"  PUSH, =5  EXTERN, "{set}"
        PUSH, @lamp  PUSH, "__0_Dim"
        EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid" .code_end"#
    );
    explain(log, &[&program])
        .prints("lamps[2].Dim(5);")
        .prints("`lamps[2]` is null")
        .prints("2: 5");
}

#[test]
fn a_fault_outside_an_extern_is_placed_by_its_counter() {
    let log = "An exception occurred during Udon execution, this UdonBehaviour will be halted.\n\
               VRC.Udon.VM.UdonVMException: The VM encountered an error!\n\
               Program execution time exceeded max VM time of 10.0 seconds.\n\
               Program Counter was at 16\n";
    explain(log, &[LAMP]).exits(0).prints("Method: Dim").prints("a loop here doesn't end");
}

#[test]
fn a_log_without_exceptions_says_so() {
    explain("2026.03.01 10:00:00 Log - fine\n", &[LAMP]).exits(0).prints("no Udon exception found");
}

const SET_ACTIVE: &str = "UnityEngineGameObject.__SetActive__SystemBoolean__SystemVoid";
const IS_NULL: &str = "Object reference not set to an instance of an object.";

const GATE_SCRIPT: &str = "class Gate : Barrier\r\n{\r\n\tvoid Start()\r\n\t{\r\n\
    \t\tgameObject.SetActive(false);\r\n\t\tbars.SetActive(false);\r\n\t\tsign.SetActive(false);\r\n\
    \t\tcount = 1;\r\n\t}\r\n}\r\n";

/// Its calls have the slots 1, 2 and 3, each with 4.
fn gate(class: &str) -> String {
    let calls = ["__this_UnityEngineGameObject_0", "bars", "sign"]
        .map(|it| format!("PUSH, {it} PUSH, __const_SystemBoolean_0 EXTERN, \"{SET_ACTIVE}\"\n"));
    format!(
        ".data_start __refl_typename: %SystemString, \"{class}\" \
         __this_UnityEngineGameObject_0: %UnityEngineGameObject, this \
         .export bars bars: %UnityEngineGameObject, null \
         .export sign sign: %UnityEngineGameObject, null \
         __const_SystemBoolean_0: %SystemBoolean, false .data_end \
         .code_start .export _start _start: {} .code_end",
        calls.concat()
    )
}

fn call([first, second]: [u32; 2]) -> String {
    format!(
        "  An exception occurred during EXTERN to '{SET_ACTIVE}'.\n      \
         Parameter Addresses: 0x{first:08X}, 0x{second:08X}\n  \n"
    )
}

fn cut_entry(slots: [u32; 2]) -> String {
    "An exception occurred during Udon execution, this UdonBehaviour will be halted.\n\
     VRC.Udon.VM.UdonVMException: The VM encountered an error!\nException Message:\n"
        .to_owned()
        + &call(slots)
}

fn echo(script: &str, line: u32, slots: [u32; 2]) -> String {
    format!(
        "[<color=#FF00FF>UdonSharp</color>] Assets/[Old] Park/{script}.cs({line},9): \
         Udon runtime exception detected!\n{}  {IS_NULL}\n",
        call(slots)
    )
}

fn counts(log: &str) -> Vec<u64> {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", log).write("lamp.asset", asset(LAMP));
    let run = sandbox.run("explain log.txt lamp.asset --format json");
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    answer["exceptions"].as_array().unwrap().iter().filter_map(|it| it["count"].as_u64()).collect()
}

#[test]
fn the_scripts_name_chooses_among_programs() {
    let (log, fence) = (echo("Gate", 6, [2, 4]), gate("Fence"));
    let from_game = log.replace("Udon runtime", "VRChat client runtime Udon");
    for log in [&log, &from_game, &log.replace('\n', " "), &log.replace('_', "\\_")] {
        let run = explain(log, &[&fence, &gate("Park.Gate")]).exits(0).prints("`bars` is null");
        assert!(!run.prints("Script: Assets/[Old] Park/Gate.cs(6,9)").stdout.contains("Fence"));
    }
    explain(log, &[&fence])
        .exits(1)
        .prints("No program fits")
        .prints("another class than the log's");
}

#[test]
fn a_base_classs_script_stands_for_the_classes_that_derive_from_it() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", echo("Barrier", 1, [2, 4])).write("Assets/Gate.cs", GATE_SCRIPT);
    sandbox.write("Assets/Barrier.cs", "class Barrier { void Shut() { bars.SetActive(false); } }");
    sandbox
        .write("Assets/0.asset", asset(&gate("Gate")))
        .write("Assets/Fence.cs", "class Fence {}");
    sandbox.write("Assets/1.asset", asset(&gate("Fence")));
    let run = sandbox.run("explain log.txt .").exits(0).prints("Class: Gate");
    assert!(!run.stdout.contains("Fence"));
}

#[test]
fn a_script_alone_shows_its_line_unless_that_cant_have_thrown() {
    let explain = |line| {
        let sandbox = Sandbox::new();
        sandbox.write("log.txt", echo("Gate", line, [2, 4])).write("Runtime/Gate.cs", GATE_SCRIPT);
        sandbox.run("explain log.txt .")
    };
    explain(6).exits(0).prints(">     bars.SetActive(false);").prints("`bars` is null");
    for line in [8, 800] {
        explain(line).exits(1).prints("has changed since").prints("sign.SetActive(false);");
    }
}

#[test]
fn a_line_that_only_reads_a_property_is_not_blamed_for_its_setter() {
    let log = echo("Gate", 1, [2, 4]).replace("SetActive", "set_isStatic");
    let script = "if (bars.isStatic == sign.isStatic) return;\nbars.isStatic = true;\n";
    let sandbox = Sandbox::new();
    let run = sandbox.write("log.txt", log).write("Gate.cs", script).run("explain log.txt Gate.cs");
    run.exits(1).prints("> bars.isStatic = true;");
}

#[test]
fn the_nearest_statement_of_another_build_is_offered_as_that() {
    let run = explain(echo("Gate", 6, [9, 12]), &[&gate("Gate"), &gate("Fence")]).exits(1);
    run.prints("another build").prints("Of 2 statements").prints("`sign` is null");
    // The script's line says more than the slots do.
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", echo("Gate", 6, [9, 12])).write("Assets/Gate.cs", GATE_SCRIPT);
    let run = sandbox.write("Assets/0.asset", asset(&gate("Gate"))).run("explain log.txt .");
    assert!(!run.prints("this: bars").stdout.contains("this: sign"));
}

#[test]
fn a_call_that_cant_throw_is_never_blamed() {
    let on_itself = cut_entry([1, 4]) + IS_NULL;
    explain(on_itself, &[&gate("Gate")]).exits(1).prints("No program fits").prints("this: bars");
    let anywhere = format!("An exception occurred during EXTERN to '{SET_ACTIVE}'.\n{IS_NULL}");
    explain(anywhere, &[&gate("Gate")]).prints("2 places fit");
}

#[test]
fn two_crashes_are_never_counted_as_one() {
    let [first, second] = [[2, 4], [3, 4]];
    assert_eq!(counts(&(echo("Gate", 6, first) + &echo("Fence", 6, first))), [1, 1]);
    assert_eq!(counts(&(cut_entry(first) + &cut_entry(second))), [1, 1]);
    assert_eq!(counts(&(cut_entry(first) + &echo("Gate", 7, second))), [1, 1]);
    // The echoes of one frame come after all its entries.
    let entries = [first, second, first].map(cut_entry).concat();
    let echoes = [(6, first), (7, second), (6, first)].map(|(line, it)| echo("Gate", line, it));
    assert_eq!(counts(&(entries + &echoes.concat())), [2, 1]);
}

#[test]
fn a_cut_message_is_taken_from_its_repeat() {
    let (cut, echo) = (cut_entry([2, 4]), echo("Gate", 6, [2, 4]));
    let repeats = [cut.clone() + IS_NULL, echo.clone(), format!("And then:\n{echo}")];
    let cuts = [cut.clone(), format!("{cut}Object refer\n")];
    let logs =
        repeats.map(|it| cut.clone() + &it).into_iter().chain(cuts.map(|it| echo.clone() + &it));
    for log in logs.chain([format!("{}\n{echo}", &cut[..cut.find("Boolean").unwrap()])]) {
        let run = explain(log, &[&gate("Gate")]).exits(0).prints(IS_NULL).prints("`bars` is null");
        assert_eq!(run.stdout.matches("Udon exception").count(), 1);
    }
}
