//! VRChat's data containers. The answers are those of the SDK's assembly under Mono.

use udonasm::vm::Machine;

use crate::support::{after, call, fault, program};

const DATA: &str = r#"list: %VRCSDK3DataDataList, null  map: %VRCSDK3DataDataDictionary, null
    a: %VRCSDK3DataDataToken, null  b: %VRCSDK3DataDataToken, null  out: %SystemObject, null
    ok: %SystemBoolean, false  zero: %SystemInt32, 0  one: %SystemInt32, 1  nine: %SystemInt32, 9
    nan: %SystemSingle, NaN  text: %VRCSDK3DataTokenType, 12
    beautify: %VRCSDK3DataJsonExportType, 0  minify: %VRCSDK3DataJsonExportType, 1"#;

/// Each line is `Type.member operands`, with short names for the types.
fn code(lines: &str) -> String {
    let long = |word: &str| match word.trim_end_matches("Ref") {
        "List" | "Dictionary" | "Token" => format!("VRCSDK3DataData{word}"),
        "VRCJson" | "TokenType" | "JsonExportType" | "DataError" => format!("VRCSDK3Data{word}"),
        "Int32" | "Single" | "Double" | "String" | "Boolean" | "Void" => format!("System{word}"),
        _ => word.to_owned(),
    };
    let line = |line: &str| {
        let (signature, operands) = line.trim().split_once(' ')?;
        let (owner, member) = signature.split_once('.')?;
        let words: Vec<_> = member.split('_').map(long).collect();
        Some(call(&format!("{}.__{}", long(owner), words.join("_")), operands))
    };
    lines.lines().map(|text| line(text).unwrap()).collect()
}

/// Runs `lines` once `json` is in `a`, and in `list` or `map`.
fn with_json(json: &str, lines: &str, shown: &str) -> Vec<String> {
    let (kind, slot) = if json.starts_with('[') { ("List", "list") } else { ("Dictionary", "map") };
    let start = format!(
        "VRCJson.TryDeserializeFromJson__String_TokenRef__Boolean json a ok
        Token.get_Data{kind}__{kind} a {slot}"
    );
    after(&format!("{DATA} json: %SystemString, e{json:?}"), &(code(&start) + &code(lines)), shown)
}

#[test]
fn a_list_is_edited_searched_and_sorted() {
    let lines = "Token.op_Implicit__Int32__Token one b
        List.Insert__Int32_Token__Void list one b
        List.Add__Token__Void list b
        List.LastIndexOf__Token__Int32 list b out
        List.Remove__Token__Boolean list b ok
        List.Sort__Void list";
    let got = with_json(r#"["b", 2.5, null, "a", [], 0]"#, lines, "list out ok");
    assert_eq!(got, [r#"[null, 0.0, 1, 2.5, "a", "b", []]"#, "7", "true"]);
}

#[test]
fn what_is_not_found_gives_an_error_token() {
    for (json, line, error) in [
        ("[1]", "List.get_Item__Int32__Token list nine b", "IndexOutOfRange"),
        (
            "[1]",
            "List.TryGetValue__Int32_TokenType_TokenRef__Boolean list zero text b ok",
            "TypeMismatch: Expected TokenType String but found Double instead",
        ),
        ("{}", "Dictionary.TryGetValue__Token_TokenRef__Boolean map a b ok", "KeyDoesNotExist"),
    ] {
        let lines = format!("{line}\nToken.ToString__String b out");
        assert_eq!(with_json(json, &lines, "out"), [format!("{error:?}")]);
    }
}

#[test]
fn a_number_widens_and_never_narrows() {
    let widened = "Token.op_Implicit__Int32__Token nine a\nToken.get_Number__Double a out";
    assert_eq!(after(DATA, &code(widened), "out"), ["9.0"]);
    let narrowed = "Token.op_Implicit__Single__Token nan a\nToken.get_Int__Int32 a out";
    let cause = fault(DATA, &code(narrowed)).cause.to_string();
    assert!(cause.ends_with("the token is read as Int, but it is Float"), "{cause}");
}

#[test]
fn a_dictionary_finds_equal_keys_and_a_deep_clone_shares_no_container() {
    let lines = r#"Dictionary.DeepClone__Dictionary map out
        Token.op_Implicit__String__Token "k" b
        Dictionary.get_Item__Token__Token map b a
        Token.get_DataList__List a list
        List.Add__Token__Void list b"#;
    let got = with_json(r#"{"z": true, "k": []}"#, lines, "map out");
    assert_eq!(got, [r#"{"z": true, "k": ["k"]}"#, r#"{"z": true, "k": []}"#]);
}

#[test]
fn json_is_written_in_both_styles_or_refused() {
    let write = |style| {
        format!("VRCJson.TrySerializeToJson__Token_JsonExportType_TokenRef__Boolean a {style} b ok")
    };
    let json = r#"{"b":[1,0.5,"x\"y"],"a":{},"c":null}"#;
    assert_eq!(with_json(json, &write("minify"), "b"), [format!("e{json:?}")]);
    assert_eq!(
        with_json("[1,[2]]", &write("beautify"), "b"),
        [r#"e"[\n\t1,\n\t[\n\t\t2\n\t]\n]""#]
    );
    let with_nan = format!(
        "Token.op_Implicit__Single__Token nan b\nList.Add__Token__Void list b\n{}",
        write("minify")
    );
    assert_eq!(with_json("[]", &with_nan, "ok b"), ["false", "<ValueUnsupported>"]);
    for broken in ["{", "[.5]", "[x]"] {
        let line =
            format!("VRCJson.TryDeserializeFromJson__String_TokenRef__Boolean {broken:?} a ok");
        assert_eq!(after(DATA, &code(&line), "ok a"), ["false", "<UnableToParse>"]);
    }
}

#[test]
fn json_is_read_as_loosely_as_the_sdk_reads_it() {
    for (json, read) in [
        ("[1,,True,nul,] x", "[1.0, true, null]"),
        ("[1,2", "[1.0, 2.0]"),
        (r#"{"a":[x],"b":1 ,}"#, r#"{"a": <UnableToParse>, "b": 1.0}"#),
        (r#"["\u0041\\}", {"]": "\""}]"#, r#"["A\}", {"]": e"\""}]"#),
    ] {
        assert_eq!(with_json(json, "", "a"), [read]);
    }
    let twice = r#"VRCJson.TryDeserializeFromJson__String_TokenRef__Boolean json a ok"#;
    let data = format!(r#"{DATA} json: %SystemString, e"{{\"a\":1,\"a\":2}}""#);
    assert_eq!(after(&data, &code(twice), "ok"), ["false"]);
}

#[test]
fn a_new_key_takes_a_freed_place_and_the_list_of_keys_is_the_dictionarys_own() {
    let lines = r#"Token.op_Implicit__String__Token "a" b
        Dictionary.Remove__Token__Boolean map b ok
        Token.op_Implicit__String__Token "c" b
        Dictionary.Add__Token_Token__Void map b b
        Dictionary.GetKeys__List map list
        List.Add__Token__Void list b
        Dictionary.GetKeys__List map out"#;
    assert_eq!(with_json(r#"{"a":1,"b":2}"#, lines, "out"), [r#"["c", "b", "c"]"#]);
}

#[test]
fn a_token_equals_a_plain_number_of_any_type_but_no_token_of_another() {
    let lines = "List.get_Item__Int32__Token list zero a
        Token.op_Equality__TokenRef_Int32Ref__Boolean a one ok
        Token.op_Implicit__Int32__Token one b
        Token.op_Equality__TokenRef_TokenRef__Boolean a b out";
    assert_eq!(with_json("[1]", lines, "ok out"), ["true", "false"]);
}

#[test]
fn stored_containers_load_with_their_tokens() {
    let token = |body: &str| format!("struct(%VRCSDK3DataDataToken) {{ _type: {body} }}");
    let inner =
        format!("object(%VRCSDK3DataDataList) {{ array {{ {} }} }}", token("u8(6), _int: i32(7)"));
    let (key, value) = (token(r#"u8(12), _string: "k""#), token(&format!("u8(13), {inner}")));
    let data = format!(
        r#".type %Pair, "Pair, mscorlib", struct  map: %VRCSDK3DataDataDictionary,
        object(%VRCSDK3DataDataDictionary) {{ array {{ struct(%Pair) {{ {key}, {value} }} }} }}"#
    );
    assert_eq!(after(&data, "", "map"), [r#"{"k": [7]}"#]);
}

#[test]
fn a_very_long_chain_of_lists_is_freed_and_refused_without_recursion() {
    let link = "List.ctor____List list\nList.Add__Token__Void list a\nToken.op_Implicit__List__Token list a";
    let clone = code("List.DeepClone__List list out");
    let text = format!(
        "JUMP, 0xFFFFFFFC .export Chain Chain: {} JUMP, Chain .export Clone Clone: {clone}",
        code(link)
    );
    let program = program(DATA, &text);
    let mut machine = Machine::new(&program).unwrap();
    machine.set_max_steps(9 * 50_000 + 1);
    assert!(machine.run_event("Chain").unwrap_err().to_string().contains("step limit"));
    machine.set_max_steps(10);
    assert!(machine.run_event("Clone").unwrap_err().to_string().contains("data nesting"));
}
