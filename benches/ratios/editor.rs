//! How long the language server takes to answer, from a keystroke on.

use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Result;

const URI: &str = "untitled:large.uasm";
const RUNS: usize = 20;

/// A job's name, its request, and the text before the cursor. Diagnostics come unasked.
const JOBS: [(&str, Option<&str>, &str); 8] = [
    ("diagnostics", None, ""),
    ("completing a variable", Some("completion"), "PUSH, "),
    ("completing any extern", Some("completion"), "EXTERN, \""),
    ("hover", Some("hover"), "EXTERN, \""),
    ("references", Some("references"), "PUSH, "),
    ("rename", Some("rename"), "PUSH, "),
    ("symbols", Some("documentSymbol"), ""),
    ("formatting", Some("formatting"), ""),
];

struct Server(ChildStdin, BufReader<ChildStdout>);

impl Server {
    fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), parameters)).write(&mut self.0)?)
    }

    fn request(&mut self, method: &str, parameters: Value) -> Result<()> {
        Message::from(Request::new(1.into(), method.to_owned(), parameters)).write(&mut self.0)?;
        loop {
            if let Message::Response(response) = self.read()? {
                return response.response_result.map(drop).map_err(|error| error.message.into());
            }
        }
    }

    fn diagnostics(&mut self) -> Result<()> {
        while !matches!(self.read()?, Message::Notification(it) if it.method.ends_with("Diagnostics"))
        {
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Message> {
        Message::read(&mut self.1)?.ok_or_else(|| "the server has gone".into())
    }
}

/// The best time of each job, in seconds. Each includes sending and checking the changed text.
pub fn times(folder: &Path, api: &str, text: &str) -> Result<Vec<(&'static str, f64)>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_udonasm"));
    command.args(["lsp", "--api", api]).current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
    let mut server = Server(input, BufReader::new(output));
    server.request("initialize", json!({ "capabilities": {} }))?;
    server.notify("initialized", json!({}))?;
    server.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": URI, "languageId": "uasm", "version": 1, "text": text } }),
    )?;
    server.diagnostics()?;
    let mut times = Vec::new();
    for (name, method, before) in JOBS {
        let mut places =
            text.lines().enumerate().filter_map(|(line, it)| Some((line, it.find(before)?)));
        let (line, column) = places.next().ok_or("the text has no such place")?;
        let position = json!({ "line": line, "character": column + before.len() });
        let mut best = Duration::MAX;
        for _ in 0..RUNS {
            let document = json!({ "uri": URI, "version": 1 });
            let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            let start = Instant::now();
            server.notify("textDocument/didChange", change)?;
            server.diagnostics()?;
            if let Some(method) = method {
                let parameters = json!({
                    "textDocument": document,
                    "position": position,
                    "newName": "x",
                    "context": { "includeDeclaration": true, "triggerKind": 1 },
                    "options": { "tabSize": 4, "insertSpaces": true },
                });
                server.request(&format!("textDocument/{method}"), parameters)?;
            }
            best = best.min(start.elapsed());
        }
        times.push((name, best.as_secs_f64()));
    }
    drop(server);
    child.wait()?;
    Ok(times)
}
