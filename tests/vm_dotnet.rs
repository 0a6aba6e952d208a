//! Holds the built-in externs against the answers of Mono, which `tests/vm/Probe.cs` gives.
//!
//! `tests/vm/mono.txt` records a few for each extern. With mono and mcs installed,
//! `cargo test --test vm_dotnet -- --ignored` asks for many more, and with `BLESS=1` it writes that
//! file anew.

use std::fs::{self, File};
use std::process::Command;

use udonasm::vm::{Builtins, Cause, Error, Externs, Machine, Value};

const RECORDED: &str = "tests/vm/mono.txt";
const RECORDED_CASES: usize = 5;
const FRESH_CASES: usize = 150;

/// .NET reports a bad argument in many ways, which the VM doesn't all tell apart.
const DISTINCT_EXCEPTIONS: [&str; 4] =
    ["DivideByZeroException", "OverflowException", "FormatException", "ArithmeticException"];

/// The events that make the objects for which there is no literal. Each leaves one in `scratch`.
const MAKERS: [(&str, &str); 8] = [
    ("builder", "SystemTextStringBuilder.__ctor__SystemString__SystemTextStringBuilder"),
    ("object", "SystemObject.__ctor____SystemObject"),
    (
        "culture",
        "SystemGlobalizationCultureInfo.__get_InvariantCulture__SystemGlobalizationCultureInfo",
    ),
    ("encoding us-ascii", "SystemTextEncoding.__get_ASCII__SystemTextEncoding"),
    ("encoding utf-8", "SystemTextEncoding.__get_UTF8__SystemTextEncoding"),
    ("encoding utf-16", "SystemTextEncoding.__get_Unicode__SystemTextEncoding"),
    ("encoding utf-16BE", "SystemTextEncoding.__get_BigEndianUnicode__SystemTextEncoding"),
    ("encoding utf-32", "SystemTextEncoding.__get_UTF32__SystemTextEncoding"),
];

fn caller(signature: &str, arguments: usize) -> String {
    let mut data = String::from("scratch: %SystemObject, null\n");
    let mut code = String::from(".export call call:\n");
    for position in 0..arguments {
        data += &format!("a{position}: %SystemObject, null\n");
        code += &format!("PUSH, a{position}\n");
    }
    code += &format!("EXTERN, \"{signature}\" JUMP, 0xFFFFFFFC\n");
    for (name, maker) in MAKERS {
        let pushes = "PUSH, scratch ".repeat(1 + usize::from(name == "builder"));
        code +=
            &format!(".export `{name}` `{name}`: {pushes} EXTERN, \"{maker}\" JUMP, 0xFFFFFFFC\n");
    }
    format!(".data_start {data} .data_end .code_start {code} .code_end")
}

fn value(machine: &mut Machine, spelling: &str) -> Value {
    let (maker, literal) = match spelling.strip_prefix("builder ") {
        Some(text) => (Some("builder"), text),
        None if machine.check_event(spelling).is_ok() => (Some(spelling), "null"),
        None => (None, spelling),
    };
    machine.set_literal("scratch", literal).unwrap_or_else(|error| panic!("{literal}: {error}"));
    maker.into_iter().for_each(|event| machine.run_event(event).unwrap());
    machine.get("scratch").unwrap().clone()
}

/// The sign of a NaN is the processor's choice.
fn shown(value: &Value) -> String {
    match value {
        Value::Single(number) if number.is_nan() => "a Single NaN".to_owned(),
        Value::Double(number) if number.is_nan() => "a Double NaN".to_owned(),
        _ => format!("{:?} {value}", value.type_of()),
    }
}

/// Two maths libraries may differ in the last bit, and of a string comparison only the sign counts.
fn is_close(signature: &str, ours: &Value, theirs: &Value) -> bool {
    let functions = ["Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Exp", "Log", "Pow"];
    let is_maths =
        functions.iter().any(|name| signature.starts_with(&format!("SystemMath.__{name}")));
    match (ours, theirs) {
        (Value::Double(a), Value::Double(b)) => is_maths && a.to_bits().abs_diff(b.to_bits()) <= 2,
        (Value::Int32(a), Value::Int32(b)) => {
            signature.starts_with("SystemString.__Compare") && a.signum() == b.signum()
        }
        _ => false,
    }
}

/// What the VM did wrong, if anything. `Err` is for a call that it says it can't answer.
fn difference(
    machine: &mut Machine,
    signature: &str,
    case: &str,
) -> Result<Option<String>, String> {
    let fields: Vec<_> = case.split('\t').collect();
    let (inputs, outputs) =
        fields.split_at(fields.iter().position(|field| *field == "=>").unwrap());
    let mut expected = inputs.to_vec();
    for (position, input) in inputs.iter().enumerate() {
        let input = value(machine, input);
        machine.set(&format!("a{position}"), input).unwrap();
    }
    let distinct = |name| DISTINCT_EXCEPTIONS.into_iter().find(|distinct| *distinct == name);
    let thrown = outputs.get(1).and_then(|output| output.strip_prefix('!'));
    match (machine.run_event("call"), thrown) {
        (Ok(()), None) => {}
        (Ok(()), Some(_)) => return Ok(Some("no fault".to_owned())),
        (Err(Error::Fault(fault)), _) => {
            let name = match fault.cause {
                Cause::NeedsEngine(what) => return Err(what),
                Cause::Exception { name, .. } => distinct(name),
                _ => None,
            };
            return Ok((thrown.map(distinct) != Some(name)).then(|| fault.to_string()));
        }
        (Err(other), _) => panic!("{other}"),
    }
    for (position, output) in outputs[1..].iter().map(|output| output.split_once(':').unwrap()) {
        let position: usize = position.parse().unwrap();
        expected.resize(expected.len().max(position + 1), "");
        expected[position] = output;
    }
    Ok(expected.iter().enumerate().find_map(|(position, spelling)| {
        let (theirs, ours) =
            (value(machine, spelling), machine.get(&format!("a{position}")).unwrap());
        let agrees = shown(ours) == shown(&theirs) || is_close(signature, ours, &theirs);
        (!agrees).then(|| format!("{position}:{ours}"))
    }))
}

fn assert_agreement(answers: &str) {
    let (mut externs, mut cases, mut unanswered, mut wrong) = (0, 0, 0, Vec::new());
    let (builtins, mut lines) = (Builtins::default(), answers.lines().peekable());
    while let Some(signature) = lines.next() {
        let arguments = builtins.resolve(signature).expect(signature).arguments();
        let program = udonasm::assemble(&caller(signature, arguments)).unwrap();
        let mut machine = Machine::new(&program).unwrap();
        externs += 1;
        while let Some(case) = lines.next_if(|line| line.starts_with('\t')) {
            cases += 1;
            match difference(&mut machine, signature, &case[1..]) {
                Ok(difference) => {
                    wrong.extend(difference.map(|ours| format!("{signature}{case}\tbut\t{ours}")))
                }
                Err(_) => unanswered += 1,
            }
        }
    }
    println!("{externs} externs, {cases} calls, {unanswered} of which need the engine");
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(externs > 1200 && unanswered < cases / 50);
}

fn ask_mono(cases: usize) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (probe, signatures) = (folder.path().join("Probe.exe"), folder.path().join("signatures"));
    fs::write(&signatures, Builtins::signatures().join("\n")).unwrap();
    let output = format!("-out:{}", probe.display());
    assert!(Command::new("mcs").args(["tests/vm/Probe.cs", &output]).status().unwrap().success());
    let mut mono = Command::new("mono");
    let answers = mono
        .arg(probe)
        .arg(cases.to_string())
        .stdin(File::open(signatures).unwrap())
        .output()
        .unwrap();
    assert!(answers.status.success(), "{}", String::from_utf8_lossy(&answers.stderr));
    String::from_utf8(answers.stdout).unwrap()
}

#[test]
fn externs_give_the_recorded_answers() {
    assert_agreement(&fs::read_to_string(RECORDED).unwrap());
}

#[test]
#[ignore = "needs mono and mcs"]
fn externs_give_fresh_answers() {
    if std::env::var_os("BLESS").is_some() {
        fs::write(RECORDED, ask_mono(RECORDED_CASES)).unwrap();
    }
    assert_agreement(&ask_mono(FRESH_CASES));
}
