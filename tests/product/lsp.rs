//! The language server, over standard input and output. In a text, `‸` marks the cursor.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use udonasm::ide::{Document, Position};

use crate::sandbox::{API, Sandbox};

const DOOR: &str = include_str!("../../examples/door.uasm");

struct Editor {
    sandbox: Sandbox,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The file that was opened last, and its text.
    name: String,
    text: String,
    cursor: Value,
}

impl Editor {
    fn start(api: &str) -> Self {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("udonasm");
        command.args(["lsp", "--stdio", "--api", api]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (name, text, cursor) = Default::default();
        let mut editor = Self { sandbox, server, output, name, text, cursor };
        let completion = json!({ "completion": { "completionItem": { "snippetSupport": true } } });
        editor.request("initialize", json!({ "capabilities": { "textDocument": completion } }));
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.sandbox.path(name).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20"))
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        let message = Message::from(Notification::new(method.to_owned(), parameters));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let header = self.output.by_ref().lines().next().unwrap().unwrap();
            let length: u64 = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
            let message = serde_json::from_reader(self.output.by_ref().take(length + 2)).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, parameters: Value) -> Value {
        let message = Message::from(Request::new(1.into(), method.to_owned(), parameters));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        self.wait_for(|message| message["id"] == 1)
    }

    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let published = self.wait_for(|message| message["params"]["uri"] == uri);
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Opens or changes a file, and gives its diagnostics.
    fn write(&mut self, name: &str, marked: &str) -> Vec<Value> {
        let before = marked.split('‸').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.cursor = json!({ "line": before.matches('\n').count(), "character": column });
        self.text = marked.replace('‸', "");
        let document = json!({ "uri": self.uri(name), "text": self.text, "version": 1 });
        let method = if self.name == name { "didChange" } else { "didOpen" };
        let parameters =
            json!({ "textDocument": document, "contentChanges": [{ "text": self.text }] });
        self.notify(&format!("textDocument/{method}"), parameters);
        self.name = name.to_owned();
        self.diagnostics(name)
    }

    /// Every request takes what it needs from these parameters.
    fn ask(&mut self, method: &str, new_name: &str) -> Value {
        let parameters = json!({
            "textDocument": { "uri": self.uri(&self.name) },
            "position": self.cursor,
            "range": { "start": self.cursor, "end": self.cursor },
            "context": { "includeDeclaration": false },
            "newName": new_name,
        });
        let response = self.request(&format!("textDocument/{method}"), parameters);
        response.get("error").map_or(&response["result"], |error| &error["message"]).clone()
    }

    fn at(&mut self, marked: &str, method: &str) -> Value {
        self.write("a.uasm", marked);
        self.ask(method, "")
    }

    /// The text after some edits, or after a workspace edit.
    fn edited(&self, edits: &Value) -> String {
        let edits = edits["changes"].get(self.uri(&self.name)).unwrap_or(edits);
        let offset = |at: &Value| {
            let lines = self.text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
            lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
        };
        let mut edits = edits.as_array().unwrap_or_else(|| panic!("{edits}")).clone();
        edits.sort_by_key(|edit| std::cmp::Reverse(offset(&edit["range"]["start"])));
        edits.iter().fold(self.text.clone(), |mut text, edit| {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            text.replace_range(range, edit["newText"].as_str().unwrap());
            text
        })
    }
}

fn event(code: &str) -> String {
    let data = ".data_start\ncount: %SystemInt32, 0\n.data_end";
    format!(
        ".include std\n{data}\n.code_start\n.export _start\n_start:\n{code}\n@done:\nhalt()\n.code_end\n"
    )
}

fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|found| found["code"].as_str().unwrap()).collect()
}

#[test]
fn diagnostics_follow_the_text_in_utf16_columns() {
    let mut editor = Editor::start(API);
    let found = editor
        .write("a.uasm", &event("log(\"😀\") PUSH, cuont\nPUSH,, count").replace('\n', "\r\n"));
    assert_eq!(codes(&found), ["syntax", "undefined-variable"]);
    assert_eq!(found[1]["range"]["start"], json!({ "line": 7, "character": 16 }));
    assert!(editor.write("a.uasm", &event("log(count)")).is_empty());
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn after_shutdown_a_request_is_refused_and_only_exit_ends_the_server() {
    let mut editor = Editor::start("");
    editor.write("a.uasm", DOOR);
    assert_eq!(editor.request("shutdown", Value::Null)["result"], Value::Null);
    editor.notify("textDocument/didSave", json!({}));
    for method in ["textDocument/hover", "shutdown"] {
        assert_eq!(editor.request(method, json!({}))["error"]["code"], -32600);
    }
    let mut editors = [(editor, 0), (Editor::start(""), 1)];
    for (editor, status) in &mut editors {
        editor.notify("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(*status));
    }
}

#[test]
fn a_message_that_cant_be_read_is_refused_and_the_next_is_answered() {
    let mut editor = Editor::start("");
    let framed = |content: &str| format!("Content-Length: {}\r\n\r\n{content}", content.len());
    for (bytes, code) in [
        (framed("{ not json"), -32700),
        (framed("[]"), -32600),
        (format!("Content-Length: {}\r\n\r\n{}", u64::MAX, "{}".repeat(500)), -32600),
    ] {
        editor.server.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
        let refusal = editor.wait_for(|message| message.get("error").is_some());
        assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&Value::Null, &json!(code)));
        assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    }
    let document =
        json!({ "uri": editor.uri("a.uasm"), "text": event("log(\"HALF\") PUSH, cuont") });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    let halves = framed(&open.to_string().replace("HALF", r"\ud800\\ud800\ud83d\ude00"));
    editor.server.stdin.as_mut().unwrap().write_all(halves.as_bytes()).unwrap();
    assert_eq!(editor.diagnostics("a.uasm")[0]["range"]["start"]["character"], 23);
}

#[test]
fn members_are_completed_after_a_dot_and_their_parameters_shown() {
    let mut editor = Editor::start(API);
    let with_door =
        |code| event(code).replace("count: %SystemInt32, 0", "door: %UnityEngineGameObject, null");
    for (typed, completed) in [
        ("door.‸", "door.SetActive(${1:value})"),
        ("door.set‸(true)", "door.SetActive(true)"),
        ("Debug.L‸", "Debug.Log(${1:message})"),
        ("door = Space.S‸", "door = Space.Self"),
        (".if doo‸", ".if door"),
    ] {
        let items = editor.at(&with_door(typed), "completion")["items"].clone();
        assert_eq!(editor.edited(&json!([items[0]["textEdit"]])), with_door(completed));
    }
    let help = editor.at(&with_door("door.SetActive(‸"), "signatureHelp");
    assert_eq!(help["signatures"][0]["label"], "SetActive(value: %SystemBoolean)");
    let call = "\"UnityEngineGameObject.__SetActive__SystemBoolean__SystemVoid\"(door, ‸";
    let help = editor.at(&with_door(call), "signatureHelp");
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], "value: %SystemBoolean");
    let hover = editor.at(&with_door("door.SetAc‸tive(true)"), "hover");
    assert!(hover["contents"]["value"].as_str().unwrap().contains("GameObject.__SetActive__"));
    editor.write("a.uasm", &with_door("do‸or.SetActive(true)\ndoor = door"));
    assert_eq!(editor.ask("references", "").as_array().unwrap().len(), 3);
}

#[test]
fn any_line_end_counts_and_any_spelling_of_a_uri_is_one_file() {
    let mut editor = Editor::start("");
    for end in ["\n", "\r\n", "\r"] {
        let found = editor.write("a+b.uasm", &event("PUSH, cuont").replace('\n', end));
        assert_eq!(found[0]["range"]["start"], json!({ "line": 7, "character": 6 }));
        let document = json!({ "uri": editor.uri("a%2Bb.uasm") });
        let at = json!({ "textDocument": document, "position": { "line": 6, "character": 2 } });
        assert_eq!(
            editor.request("textDocument/hover", at)["result"]["range"]["end"]["character"],
            6
        );
    }
}

#[test]
fn each_place_completes_its_own_kind_even_in_broken_text() {
    let mut editor = Editor::start(API);
    for (text, first) in [
        (event("PUSH, ‸"), "count"),
        (event("JUMP, @d‸"), "@done"),
        (event("call(_st‸"), "_start"),
        (event("PUSH, =%vector3‸"), "UnityEngineVector3"),
        (event("PUSH, =%UnityEngineSpace W‸"), "World"),
        (event("PUSH, \"_st‸"), "_start"),
        (event(".export _onPlayerJ‸"), "_onPlayerJoined"),
        (event("unl‸"), "unless"),
        (event("JUMP_IF‸"), "JUMP_IF_FALSE"),
        (".data_start\nflag: %SystemBool‸".to_owned(), "SystemBoolean"),
        (event(".export _onPlayerLeft") + ".data_start\non‸", "onPlayerLeftPlayer"),
    ] {
        assert_eq!(editor.at(&text, "completion")["items"][0]["label"], first, "{text}");
    }
    assert_eq!(editor.at(&event("# PUSH, ‸"), "completion"), Value::Null);
}

#[test]
fn an_extern_completes_with_its_pushes() {
    let mut editor = Editor::start(API);
    let call = "EXTERN, \"UnityEngineGameObject.__SetActive__SystemBoolean__SystemVoid\"";
    let with_pushes = format!("PUSH, ${{1:instance}}\nPUSH, ${{2:value}}\n{call}");
    for (typed, completed) in [
        ("EXTERN, \"gameobject seta‸", with_pushes.clone()),
        ("EXTERN, \"UnityEngineGameObject.__Set‸\"", with_pushes),
        ("PUSH, count\nEXTERN, setactive‸", format!("PUSH, count\n{call}")),
        ("cop‸", "copy(${1:from}, ${2:to})".to_owned()),
    ] {
        let items = editor.at(&event(typed), "completion")["items"].clone();
        let item = items.as_array().unwrap().iter().find(|item| item["label"] != "COPY").unwrap();
        assert_eq!(editor.edited(&json!([item["textEdit"]])), event(&completed));
    }
}

#[test]
fn hover_shows_pushes_types_and_macros_with_or_without_the_list() {
    let log = "EXTERN, \"UnityEngineDebug.__L‸og__SystemObject__SystemVoid\"";
    for (api, code, shown) in [
        (API, log, "push 1: message: %SystemObject (in)"),
        ("", log, "push 1: argument: %SystemObject (in)"),
        ("", "PUSH, co‸unt\nJUMP JUMP", "count: %SystemInt32, 0"),
        ("", "re‸turn()", "JUMP_INDIRECT, __return_address"),
        ("", ".export _onPlayerLeft‸", "fills onPlayerLeftPlayer: %VRCSDKBaseVRCPlayerApi"),
    ] {
        let hover = Editor::start(api).at(&event(code), "hover");
        assert!(hover["contents"]["value"].as_str().unwrap().contains(shown), "{hover}");
    }
}

#[test]
fn variables_labels_and_a_macros_labels_are_told_apart() {
    let mut editor = Editor::start("");
    let text = event("count:\nunless(count, count)\nJUMP, count\nJUMP, @done")
        + ".macro_start skip()\nJUMP, @done\n@done:\n.macro_end";
    for (marked, definition, references) in [
        ("unless(co‸unt,", 2, 1),
        (", co‸unt)", 7, 2),
        ("count\nJUMP, @do‸ne", 11, 1),
        ("skip()\nJUMP, @do‸ne", 16, 1),
    ] {
        let found = editor.at(&text.replace(&marked.replace('‸', ""), marked), "definition");
        assert_eq!(found["range"]["start"]["line"], definition, "{marked}");
        assert_eq!(editor.ask("references", "").as_array().unwrap().len(), references, "{marked}");
    }
    let symbols = editor.ask("documentSymbol", "");
    let names = symbols.as_array().unwrap().iter().map(|symbol| symbol["name"].as_str().unwrap());
    assert!(names.eq(["count", "_start", "count", "@done", "skip"]));
}

#[test]
fn a_rename_takes_along_all_that_is_tied_to_the_name() {
    let mut editor = Editor::start("");
    editor.write("a.uasm", &DOOR.replace("    _Close:", "    _Cl‸ose:"));
    let edit = editor.ask("rename", "_Shut");
    assert_eq!(
        editor.edited(&edit),
        DOOR.replace("_Close", "_Shut").replace("`_Shut`", "`_Close`")
    );
    assert_eq!(editor.ask("rename", "_interact"), "`_interact` is defined already");
    assert!(editor.ask("rename", "PUSH").as_str().unwrap().contains("not a name"));
    let score = include_str!("../../examples/score.uasm").split_once(".include").unwrap().1;
    editor.write("a.uasm", &format!(".include{}", score.replace("= score +", "= sc‸ore +")));
    let edit = editor.ask("rename", "total");
    assert_eq!(editor.edited(&edit), format!(".include{}", score.replace("score", "total")));
}

#[test]
fn a_quick_fix_makes_its_finding_go_away() {
    let mut editor = Editor::start("");
    let send = "EXTERN, \"VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid\"";
    for text in [
        event("log(cu‸ont)"),
        event("log(=%in‸t 1)"),
        event("log(‸0)"),
        event("log(=0x6Cu‸)"),
        event("PUSH, ‸true POP"),
        event("N‸PO"),
        event("halt()\n.expo‸tr Open\nOpen:"),
        event("halt()\n.export _Update\n_Upd‸ate:"),
        event("halt()\n_onVarChange_c‸ount:"),
        event(&format!("PUSH, =this PUSH, \"_strat\"\n‸{send}")),
        ".code_start\nha‸lt()\n.code_end".to_owned(),
    ] {
        let edit = editor.at(&text, "codeAction")[0]["edit"].clone();
        assert!(edit.is_object(), "{text}");
        let fixed = editor.edited(&edit);
        assert_eq!(codes(&editor.write("a.uasm", &fixed)), [""; 0], "{fixed}");
    }
    let mut editor = Editor::start(API);
    let call = |name| {
        event(&format!(
            "PUSH, count\nEXTERN, \"UnityEngineDebug.__{name}__SystemObject__SystemVoid\""
        ))
    };
    let edit = editor.at(&call("Lo‸gg"), "codeAction")[0]["edit"].clone();
    assert_eq!(editor.edited(&edit), call("Log"));
}

#[test]
fn formatting_is_that_of_fmt_and_leaves_broken_text_alone() {
    let mut editor = Editor::start("");
    let edits = editor.at(&DOOR.replace("\n        ", "\n"), "formatting");
    assert_eq!(editor.edited(&edits), DOOR);
    assert_eq!(editor.at(&event("PUSH,,"), "formatting"), json!([]));
}

#[test]
fn an_included_file_is_read_from_disk_until_it_is_opened() {
    let mut editor = Editor::start("");
    let (name, library) = ("my lib/show.uasm", ".macro_start show()\nlog(count)\n.macro_end");
    editor.sandbox.write(name, library);
    assert!(
        editor.write("a.uasm", &(event("sh‸ow()") + ".include \"my lib/show.uasm\"")).is_empty()
    );
    assert_eq!(editor.ask("definition", "")["uri"], editor.uri(name));
    assert!(editor.write(name, &library.replace("count", "co‸unt")).is_empty());
    assert_eq!(editor.ask("rename", "total")["changes"].as_object().unwrap().len(), 2);
    let document = json!({ "uri": editor.uri(name) });
    let change = json!([{ "text": library.replace("count", "cuont") }]);
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": change }),
    );
    assert_eq!(editor.diagnostics("a.uasm")[0]["range"]["start"]["line"], 11);
    assert_eq!(codes(&editor.diagnostics(name)), ["undefined-variable"]);
}

#[test]
fn a_bad_request_or_a_bad_list_does_not_stop_the_server() {
    let mut editor = Editor::start("missing.json");
    let shown = editor.wait_for(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains("missing.json"));
    assert_eq!(editor.request("textDocument/hover", json!(5))["error"]["code"], -32602);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    editor.notify("textDocument/didChange", json!([]));
    editor.write("a.uasm", DOOR);
    editor.cursor = json!({ "line": 9999, "character": 9999 });
    assert_eq!(editor.ask("hover", ""), Value::Null);
}

#[test]
fn every_question_has_an_answer_at_every_stage_of_typing() {
    let text = event(
        "é: log(=%UnityEngineSpace Self) PUSH, \"é\" # é\n.sync a->b, x\nEXTERN, e\"A.__b__C\"",
    ) + ".macro_start m($é, $ b) PUSH, $é .macro_end .data_start `a b`: %é, &x { typeof(% T) }";
    for (offset, _) in text.char_indices() {
        for typed in [&text[..offset], &text] {
            let document =
                Document::new("a.uasm", typed, None, &udonasm::project::Memory::default());
            let at = Position { file: 0, offset };
            let places = (document.references(at).into_iter())
                .chain(document.hover(at).map(|(place, _)| place))
                .chain(document.completions(at).map(|found| found.place))
                .chain(document.rename(at, "new").into_iter().flatten().map(|edit| edit.place))
                .chain(document.problems().into_iter().map(|problem| problem.place));
            places.for_each(|place| assert!(typed.get(place.bytes).is_some(), "{typed}"));
        }
    }
}
