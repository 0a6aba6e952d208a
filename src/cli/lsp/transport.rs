//! Reads the editor's messages. `lsp_server`'s own reader stops at the first that it can't parse,
//! and makes room for whatever length is claimed; the protocol has an answer for both.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{ErrorCode, Message, RequestId};
use serde_json::{Value, json};

const LENGTH_HEADER: &str = "content-length:";

/// Room for the largest text that is read, with its escapes.
const LONGEST_MESSAGE: u64 = 256 << 20;

/// Only the end of a header's line is kept, since a message that was refused may come before it.
const LONGEST_HEADER: usize = 256;

/// A message, or the response that says why there is none.
pub type Received = Result<Message, Value>;

/// Reads on a thread of its own, so that the server can see whether more has been typed.
pub fn receive() -> Receiver<Received> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.send(message))
    });
    receiver
}

fn refusal(id: &Value, code: ErrorCode, message: &str) -> Value {
    json!({ "id": id, "error": { "code": code as i32, "message": message } })
}

/// `None` at the end of the input.
fn read(input: &mut impl BufRead) -> Option<Received> {
    let mut length = None;
    let length = loop {
        let line = line_end(input)?.to_ascii_lowercase();
        match (line.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, digits)), _) => match digits.trim().parse() {
                Ok(bytes @ ..=LONGEST_MESSAGE) => length = Some(bytes),
                // Its content is passed over in the search for the next header.
                _ => {
                    let message = format!("Content-Length must be at most {LONGEST_MESSAGE}");
                    return Some(Err(refusal(&Value::Null, ErrorCode::InvalidRequest, &message)));
                }
            },
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    let mut content = Vec::new();
    input.take(length).read_to_end(&mut content).ok().filter(|read| *read as u64 == length)?;
    Some(parse(&whole_characters(&String::from_utf8_lossy(&content))))
}

fn line_end(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(LONGEST_HEADER));
        input.take(LONGEST_HEADER as u64).read_until(b'\n', &mut line).ok().filter(|&n| n > 0)?;
    }
    Some(String::from_utf8_lossy(&line).into_owned())
}

fn parse(content: &str) -> Received {
    let value: Value = serde_json::from_str(content)
        .map_err(|cause| refusal(&Value::Null, ErrorCode::ParseError, &cause.to_string()))?;
    let id = value.get("id").cloned();
    let is_response = value.get("result").or(value.get("error")).is_some();
    match serde_json::from_value(value) {
        Ok(message @ Message::Request(_)) => Ok(message),
        Ok(message @ Message::Notification(_)) if id.is_none() => Ok(message),
        Ok(message @ Message::Response(_)) if is_response => Ok(message),
        _ => {
            let id = id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
            Err(refusal(&id, ErrorCode::InvalidRequest, "this is no request or notification"))
        }
    }
}

/// An editor's text can hold half of a surrogate pair, and a Rust string can't. It becomes U+FFFD,
/// as it does when the file is saved, and so every position stays right.
fn whole_characters(json: &str) -> String {
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut whole, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        whole += &rest[..at];
        let escape = &rest[at..];
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\u{FFFD}")),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, None),
        };
        whole += replacement.unwrap_or(&escape[..length]);
        rest = &escape[length..];
    }
    whole + rest
}

/// A result as JSON text. A tree of values would take longer to build than a long result to find.
pub struct Answer(String);

impl Answer {
    pub fn of(result: impl serde::Serialize) -> Self {
        Self(serde_json::to_string(&result).unwrap_or_else(|_| Value::Null.to_string()))
    }

    pub fn send(self, id: RequestId) {
        write(&format!(r#"{{"jsonrpc":"2.0","id":{},"result":{}}}"#, json!(id), self.0));
    }
}

pub fn send(message: &impl serde::Serialize) {
    let mut message = json!(message);
    message["jsonrpc"] = "2.0".into();
    write(&message.to_string());
}

/// If the editor has gone, the next read says so.
fn write(content: &str) {
    let mut output = io::stdout().lock();
    let framed = format!("Content-Length: {}\r\n\r\n{content}", content.len());
    let _ = output.write_all(framed.as_bytes()).and_then(|()| output.flush());
}
