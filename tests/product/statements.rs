//! One-line statements, branches and loops, and `disasm --fold`.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use udonasm::{Api, Checker, Disassembler, Format, Program};

use crate::sandbox::Sandbox;

/// A dot before a signature gives it an instance. Names are shortened as in [`spelt_out`].
const EXTERNS: &str = "
    .U:GameObject.__SetActive__$Boolean__$Void  .U:GameObject.__get_name__$String
    .U:GameObject.__set_name__$String__$Void  .U:GameObject.__GetComponent__T
    .U:GameObject.__GetComponent__$Type__U:Component  .U:Component.__get_gameObject__U:GameObject
    U:GameObject.__op_Equality__U:Object_U:Object__$Boolean  $Object.__op_Equality__$Object_$Object__$Boolean
    U:Vector3.__ctor__$Single_$Single_$Single__U:Vector3  .U:Vector3.__set_x__$Single
    U:Vector3.__op_Multiply__U:Vector3_$Single__U:Vector3  U:Vector3.__op_UnaryNegation__U:Vector3__U:Vector3
    U:Mathf.__Abs__$Int32__$Int32  U:Mathf.__Abs__$Single__$Single  U:Debug.__Log__$Object__$Void
    $Math.__Abs__$Double__$Double  $Math.__Abs__$Int64__$Int64  $Math.__Abs__$Int16__$Int16
    U:Random.__get_value__$Single  $Random.__ctor____$Random  $Int32.__TryParse__$String_$Int32Ref__$Boolean
    $Int32Array.__ctor__$Int32__$Int32Array  .$Int32Array.__Get__$Int32__$Int32
    U:Input.__GetKey__U:KeyCode__$Boolean  U:Input.__GetKey__$String__$Boolean
    VRCSDKBaseNetworking.__IsOwner__U:GameObject__$Boolean  .R:.__RequestSerialization__$Void
    VRCSDKBaseNetworking.__GetServerTimeInSeconds__$Double  .$String.__get_Length__$Int32
    .R:.__SendCustomNetworkEvent__VRCUdonCommonInterfacesNetworkEventTarget_$String_$Object__$Void
    .R:.__SendCustomEventDelayedSeconds__$String_$Single_VRCUdonCommonEnumsEventTiming__$Void
    VRCSDK3UdonNetworkCallingNetworkCalling.__get_CallingPlayer__VRCSDKBaseVRCPlayerApi
    .VRCSDKBaseVRCPlayerApi.__get_displayName__$String  $Array.__IndexOf__$Array_$Object__$Int32
    $Array.__IndexOf__TArray_T__$Int32  .TMProTextMeshProUGUI.__set_text__$String__$Void";

fn spelt_out(text: &str) -> String {
    let receiver = "VRCUdonCommonInterfacesIUdonEventReceiver";
    text.replace("U:", "UnityEngine").replace('$', "System").replace("R:", receiver)
}

pub static MEMBERS: LazyLock<Api> = LazyLock::new(|| {
    let row = |word: &str| {
        let signature = spelt_out(word.trim_start_matches('.'));
        let (owner, rest) = signature.split_once(".__").unwrap();
        let instance = word.starts_with('.').then(|| json!(["instance", owner, "IN"]));
        let mut types: Vec<_> = rest.split_once("__").unwrap().1.split('_').collect();
        if rest == "GetComponent__T" {
            types.insert(0, "SystemType");
        }
        let has_result = !rest.starts_with("set_") && !rest.ends_with("Void");
        let parameter = |(at, ty): (usize, &&str)| match ty.strip_suffix("Ref") {
            Some(ty) => json!(["result", ty, "IN_OUT"]),
            None => json!(["", ty, if has_result && at + 1 == types.len() { "OUT" } else { "IN" }]),
        };
        let pushed = types.iter().enumerate().filter(|it| !matches!(*it.1, "" | "SystemVoid"));
        let all: Vec<_> = instance.into_iter().chain(pushed.map(parameter)).collect();
        (signature.clone(), json!({ "parameters": all }))
    };
    let externs: Value = EXTERNS.split_whitespace().map(row).collect();
    let types = json!({
        "all": { "externs": externs },
        "UnityEngineKeyCode": { "enum_values": { "Space": 32 } },
        "VRCUdonCommonEnumsEventTiming": { "enum_values": { "Update": 0 } },
        "VRCUdonCommonInterfacesNetworkEventTarget": { "enum_values": { "Owner": 1 } },
    });
    Api::parse(json!({ "events": {}, "types": types }).to_string().as_bytes()).unwrap()
});

const DATA: &str = "n: %$Int32, 0  f: %$Single, 0  d: %$Double, 0  l: %$Int64, 0  u: %$UInt32, 0
    y: %$Byte, 0  m: %$Decimal, 0  b: %$Boolean, false  s: %$String, null  o: %$Object, null
    v: %U:Vector3, null  g: %U:GameObject, null  t: %U:Transform, null  a: %$Int32Array, null
    r: %$Random, null";

/// Each short form, what it pushes, and its extern. With none, it is a copy.
const FORMS: &[(&str, &str, &str)] = &[
    ("s = \"Ada\"", "\"Ada\"; s", ""),
    ("o = n", "n; o", ""),
    ("o = 1", "=1; o", ""),
    ("d = 0.1", "=0.1d; d", ""),
    ("f = -Infinity", "=%$Single -Infinity; f", ""),
    ("s = null", "=%$String null; s", ""),
    ("g = this", "=%U:GameObject this; g", ""),
    ("n = %$Int32 o", "o; n", ""),
    ("v = (0, 1, 0)", "=%U:Vector3 (0, 1, 0); v", ""),
    ("n = n + 1", "n; =1; n", "$Int32.__op_Addition__$Int32_$Int32__$Int32"),
    ("n = n -1", "n; =1; n", "$Int32.__op_Subtraction__$Int32_$Int32__$Int32"),
    ("n = n % n", "n; n; n", "$Int32.__op_Remainder__$Int32_$Int32__$Int32"),
    ("n = n & 0xFF", "n; =255; n", "$Int32.__op_LogicalAnd__$Int32_$Int32__$Int32"),
    ("n = y | 1", "y; =%$Byte 1; n", "$Byte.__op_LogicalOr__$Byte_$Byte__$Int32"),
    ("u = u ^ 1", "u; =1u; u", "$UInt32.__op_LogicalXor__$UInt32_$UInt32__$UInt32"),
    ("l = l << 2", "l; =2; l", "$Int64.__op_LeftShift__$Int64_$Int32__$Int64"),
    ("n = 8 >> n", "=8; n; n", "$Int32.__op_RightShift__$Int32_$Int32__$Int32"),
    ("f = 2 * f", "=2.0; f; f", "$Single.__op_Multiplication__$Single_$Single__$Single"),
    ("m = m * 2", "m; =2m; m", "$Decimal.__op_Multiply__$Decimal_$Decimal__$Decimal"),
    ("d = d / 0.1", "d; =0.1d; d", "$Double.__op_Division__$Double_$Double__$Double"),
    ("l = -u", "u; l", "$UInt32.__op_UnaryMinus__$UInt32__$Int64"),
    ("s = s + \"!\"", "s; \"!\"; s", "$String.__op_Addition__$String_$String__$String"),
    ("b = !b", "b; b", "$Boolean.__op_UnaryNegation__$Boolean__$Boolean"),
    ("b = n < 3", "n; =3; b", "$Int32.__op_LessThan__$Int32_$Int32__$Boolean"),
    ("b = f <= 3", "f; =3.0; b", "$Single.__op_LessThanOrEqual__$Single_$Single__$Boolean"),
    ("b = d > d", "d; d; b", "$Double.__op_GreaterThan__$Double_$Double__$Boolean"),
    ("b = u >= 1", "u; =1u; b", "$UInt32.__op_GreaterThanOrEqual__$UInt32_$UInt32__$Boolean"),
    ("b = s != null", "s; =%$String null; b", "$String.__op_Inequality__$String_$String__$Boolean"),
    (
        "b = g == null",
        "g; =%U:Object null; b",
        "U:GameObject.__op_Equality__U:Object_U:Object__$Boolean",
    ),
    ("b = r == null", "r; =null; b", "$Object.__op_Equality__$Object_$Object__$Boolean"),
    ("v = v * 2", "v; =2.0; v", "U:Vector3.__op_Multiply__U:Vector3_$Single__U:Vector3"),
    ("v = -v", "v; v", "U:Vector3.__op_UnaryNegation__U:Vector3__U:Vector3"),
    ("g.SetActive(true)", "g; =true", "U:GameObject.__SetActive__$Boolean__$Void"),
    ("s = g.name", "g; s", "U:GameObject.__get_name__$String"),
    ("g.name = s", "g; s", "U:GameObject.__set_name__$String__$Void"),
    ("v.x = 1", "v; =1.0", "U:Vector3.__set_x__$Single"),
    ("g = t.gameObject", "t; g", "U:Component.__get_gameObject__U:GameObject"),
    (
        "t = g.GetComponent(typeof(%U:Transform))",
        "g; =typeof(%U:Transform); t",
        "U:GameObject.__GetComponent__T",
    ),
    (
        "v = new Vector3(0, f, 0)",
        "=0.0; f; =0.0; v",
        "U:Vector3.__ctor__$Single_$Single_$Single__U:Vector3",
    ),
    ("a = new int[](n)", "n; a", "$Int32Array.__ctor__$Int32__$Int32Array"),
    ("r = new $Random()", "r", "$Random.__ctor____$Random"),
    ("n = a.Get(n)", "a; n; n", "$Int32Array.__Get__$Int32__$Int32"),
    ("n = Array.IndexOf(a, n)", "a; n; n", "$Array.__IndexOf__$Array_$Object__$Int32"),
    ("f = Random.value", "f", "U:Random.__get_value__$Single"),
    ("n = Mathf.Abs(-3)", "=-3; n", "U:Mathf.__Abs__$Int32__$Int32"),
    ("f = UnityEngine.Mathf.Abs(f)", "f; f", "U:Mathf.__Abs__$Single__$Single"),
    ("l = Math.Abs(70000)", "=%$Int64 70000; l", "$Math.__Abs__$Int64__$Int64"),
    ("b = int.TryParse(s, n)", "s; n; b", "$Int32.__TryParse__$String_$Int32Ref__$Boolean"),
    (
        "b = Input.GetKey(KeyCode.Space)",
        "=%U:KeyCode 32; b",
        "U:Input.__GetKey__U:KeyCode__$Boolean",
    ),
    ("b = Input.GetKey(Space)", "=%U:KeyCode 32; b", "U:Input.__GetKey__U:KeyCode__$Boolean"),
    (
        "b = Networking.IsOwner(this)",
        "=%U:GameObject this; b",
        "VRCSDKBaseNetworking.__IsOwner__U:GameObject__$Boolean",
    ),
    ("this.RequestSerialization()", "=this", "R:.__RequestSerialization__$Void"),
    ("Debug.Log(1.5)", "=1.5", "U:Debug.__Log__$Object__$Void"),
    ("f = \"U:Mathf.__Abs__$Single__$Single\"(1)", "=1.0; f", "U:Mathf.__Abs__$Single__$Single"),
    (
        "\"U:GameObject.__SetActive__$Boolean__$Void\"(g, b)",
        "g; b",
        "U:GameObject.__SetActive__$Boolean__$Void",
    ),
];

#[derive(Clone, Debug)]
enum Part {
    Line(usize),
    /// Each with a line that gives `b`, whose value is the test; or else `b` itself is.
    If(usize, Vec<Part>, Option<Vec<Part>>),
    While(usize, Vec<Part>),
}

fn parts() -> impl Strategy<Value = Vec<Part>> {
    let form = || 0..FORMS.len();
    let part = form().prop_map(Part::Line).prop_recursive(3, 24, 4, move |inner| {
        let body = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            (form(), body(), prop::option::of(body()))
                .prop_map(|(test, a, b)| Part::If(test, a, b)),
            (form(), body()).prop_map(|(test, body)| Part::While(test, body)),
        ]
    });
    prop::collection::vec(part, 1..12)
}

#[derive(Default)]
struct Texts {
    short: Vec<String>,
    long: Vec<String>,
    labels: usize,
}

impl Texts {
    fn instructions(&mut self, pushes: &str, signature: &str) {
        self.long.extend(pushes.split("; ").map(|operand| format!("PUSH, {operand}")));
        self.long.push(if signature.is_empty() {
            "COPY".into()
        } else {
            format!("EXTERN, \"{signature}\"")
        });
    }

    /// Returns the number of the block's labels.
    fn test(&mut self, word: &str, form: usize) -> usize {
        let (short, pushes, signature) = FORMS[form];
        self.labels += 1;
        self.long.push(format!("@top{}:", self.labels));
        let (test, result) = match short.strip_prefix("b = ") {
            Some(test) => {
                self.instructions(
                    &(pushes.trim_end_matches('b').to_owned() + "__condition"),
                    signature,
                );
                (test, "__condition")
            }
            None => ("b", "b"),
        };
        self.short.push(format!("{word} {test}"));
        self.long.push(format!("PUSH, {result}  JUMP_IF_FALSE, @not{}", self.labels));
        self.labels
    }

    fn both(&mut self, short: &str, long: String) {
        self.short.push(short.to_owned());
        self.long.push(long);
    }

    fn add(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Line(form) => {
                    self.short.push(FORMS[*form].0.to_owned());
                    self.instructions(FORMS[*form].1, FORMS[*form].2);
                }
                Part::If(test, then, otherwise) => {
                    let n = self.test(".if", *test);
                    self.add(then);
                    if let Some(otherwise) = otherwise {
                        self.both(".else", format!("JUMP, @end{n}  @not{n}:"));
                        self.add(otherwise);
                    }
                    self.both(
                        ".if_end",
                        format!("@{}{n}:", if otherwise.is_some() { "end" } else { "not" }),
                    );
                }
                Part::While(test, body) => {
                    let n = self.test(".while", *test);
                    self.add(body);
                    self.both(".while_end", format!("JUMP, @top{n}  @not{n}:"));
                }
            }
        }
    }
}

fn text(data: &str, code: &str) -> String {
    spelt_out(&format!(".data_start {DATA} {data} .data_end .code_start _start: {code} .code_end"))
}

fn program(text: &str, api: Option<&Api>) -> Program {
    let checked = Checker::new().api(api).text(text);
    checked.program.unwrap_or_else(|| panic!("{}", checked.report))
}

fn blob(text: &str, api: Option<&Api>) -> Vec<u8> {
    udonasm::save(&program(text, api), Format::Odin).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(25),
        failure_persistence: None,
        ..ProptestConfig::with_cases(128)
    })]

    #[test]
    fn each_short_form_is_its_long_one(parts in parts(), gap in prop::sample::select(vec!["\n", " ", " # note\r\n"])) {
        let mut texts = Texts::default();
        texts.add(&parts);
        let long = texts.long.join("\n");
        let condition = if long.contains("__condition") { "__condition: %$Boolean, false" } else { "" };
        let (short, long) = (text("", &texts.short.join(gap)), text(condition, &long));
        let formatted = String::from_utf8(udonasm::format(short.as_bytes()).unwrap().unwrap()).unwrap();
        let folded = Disassembler::new().fold(true).run(&program(&long, None)).unwrap();
        prop_assert!(!folded.contains("EXTERN") && !folded.contains("COPY"), "{}", folded);
        let list = Some(&*MEMBERS);
        for (text, api) in [(&short, list), (&formatted, list), (&folded, list), (&folded, None)] {
            prop_assert!(blob(text, api) == blob(&long, None), "{}", text);
        }
    }
}

#[test]
fn a_dot_or_a_word_that_meant_something_else_still_does() {
    let data =
        "new: %$Int32, 1  NaN: %$Single, 1  Infinity: %$Single, 1  Debug: %U:GameObject, null";
    let halt = ".macro_start halt() JUMP, 0xFFFFFFFC .macro_end";
    for (written, meant) in [
        ("PUSH, n.export _start", "PUSH, n .export _start"),
        ("PUSH, =this.export _start", "PUSH, =this .export _start"),
        ("PUSH, =%$UInt32 _start.export _start", "PUSH, =_start .export _start"),
        ("new: PUSH, =new halt()", "new: PUSH, =%$UInt32 new JUMP, 0xFFFFFFFC"),
        ("s = s .export _start", "PUSH, s PUSH, s COPY .export _start"),
        ("n = new halt()", "PUSH, new PUSH, n COPY halt()"),
        ("f = NaN", "PUSH, NaN PUSH, f COPY"),
        (
            "f = -Infinity",
            "PUSH, Infinity PUSH, f EXTERN, \"$Single.__op_UnaryMinus__$Single__$Single\"",
        ),
        ("s = Debug.name", "PUSH, Debug PUSH, s EXTERN, \"U:GameObject.__get_name__$String\""),
    ] {
        let [written, meant] =
            [written, meant].map(|code| text(data, &format!("NOP {code}")) + halt);
        assert!(blob(&written, Some(&MEMBERS)) == blob(&meant, None), "{written}");
    }
}

#[test]
fn a_macro_takes_its_types_from_each_call_and_a_variable_may_be_declared_later() {
    let twice = ".macro_start double($x)  .if $x > 0  $x = $x * 2  .if_end  .macro_end
        .code_start  double(n)  double(f)  .code_end
        .data_start  n: %SystemInt32, 0  f: %SystemSingle, 0  .data_end";
    let listing = udonasm::disassemble(&program(twice, None)).unwrap();
    assert!(
        listing.contains("Int32.__op_Multiplication")
            && listing.contains("Single.__op_Multiplication")
    );
}

#[test]
fn a_value_is_never_converted_or_compared_as_a_box() {
    for code in [
        "f = n",
        "l = n + 1",
        "y = 256",
        "f = Mathf.Abs(d)",
        "b = int.TryParse(s, o)",
        "b = o == n",
        "t = g",
    ] {
        let report = Checker::new().api(Some(&MEMBERS)).text(&text("", code)).report;
        assert_eq!(report.codes().collect::<Vec<_>>(), ["type-mismatch"], "{code}");
    }
}

#[test]
fn the_sdk_check_refuses_each_new_statement() {
    let report =
        Checker::new().sdk(true).text(&text("", "n = n  .if b  .if_end")).report.to_string();
    assert!(report.contains("a one-line statement") && report.contains("`.if`"), "{report}");
}

#[test]
fn a_fault_and_a_trace_name_the_statements_line() {
    let sandbox = Sandbox::new();
    let code = ".export _start\nn = 1\nn = n - 1\nn = 4 / n\n";
    sandbox.write("a.uasm", text("", code).replace("\n    ", " "));
    let run = sandbox.run("run a.uasm --trace").exits(1).says(">     4 │ n = 4 / n");
    assert!(run.stderr.contains("# line 3: n = n - 1\n0x00000014"), "{}", run.stderr);
}

#[test]
fn the_keypad_opens_for_its_code_alone() {
    let keypad = include_str!("../../examples/keypad.uasm");
    assert!(keypad.lines().count() < 140 && !keypad.contains("PUSH") && !keypad.contains(".__"));
    let mut keypad = program(keypad, Some(&MEMBERS));
    keypad.set_name("keypad");
    let sandbox = Sandbox::new();
    sandbox.write("keypad.asset", udonasm::save(&keypad, Format::Asset).unwrap());
    let scenario = "
players: [ada, bo]
objects: { gate: UnityEngineGameObject, screen: TMProTextMeshProUGUI }
behaviours:
  lock: { program: keypad.asset, set: { door: $gate, display: $screen, code: '7' } }
tests:
  a miss, then a hit:
    - { send: lock._Enter, by: bo }
    - expect: { gate.activeSelf: true, lock.triesLeft: 2 }
    - { send: lock._Key7, by: bo }
    - { send: lock._Enter, by: bo }
    - expect: { gate.activeSelf: false, screen.text: 'OPEN: bo' }
";
    sandbox.write("keypad.udontest.yaml", scenario).run("test keypad.udontest.yaml").exits(0);
}
