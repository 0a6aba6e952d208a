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
