//! `udonasm lsp`: the Language Server Protocol on standard input and output. It only translates:
//! the answers come from [`udonasm::ide`].

mod answers;
mod files;
mod workspace;

use std::collections::HashMap;

use gen_lsp_types::{self as lsp, LspNotificationMethod as Method, MessageType, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, ProtocolError, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use self::answers::{answer, diagnostics};
use self::workspace::Workspace;
use super::context::Context;
use super::failure::{Failure, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Editors pass this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

struct Server<'a> {
    connection: Connection,
    workspace: Workspace<'a>,
    takes_snippets: bool,
    is_shut_down: bool,
    /// The diagnostics that the editor has.
    published: HashMap<Uri, Vec<lsp::Diagnostic>>,
}

/// What the notifications about a text have in common.
#[derive(Deserialize)]
struct Text {
    uri: Uri,
    version: Option<i32>,
    text: Option<String>,
}

pub fn run(_: &Arguments, context: &Context) -> Result<Status, Failure> {
    let (connection, threads) = Connection::stdio();
    let status = serve(connection, context);
    // The reader waits for more until `exit`, so after an error it isn't waited for.
    let status = status.map_err(|cause| Failure::Protocol(cause.to_string()))?;
    threads.join().map_err(|cause| Failure::Protocol(cause.to_string()))?;
    Ok(status)
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true },
        "completionProvider": { "triggerCharacters": ["\"", "%", ".", "@", "$", "=", "("] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    })
}

fn serve(connection: Connection, context: &Context) -> Result<Status, ProtocolError> {
    let (id, client) = connection.initialize_start()?;
    let about = json!({ "name": "udonasm", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    let api = context.api();
    let completion = &client["capabilities"]["textDocument"]["completion"]["completionItem"];
    let mut server = Server {
        connection,
        workspace: Workspace::new(api.as_ref().ok().copied().flatten()),
        takes_snippets: completion["snippetSupport"] == true,
        is_shut_down: false,
        published: HashMap::new(),
    };
    match api {
        // Unpacked now, so that the first completion is as quick as the rest.
        Ok(Some(api)) => drop(api.search(&[""])),
        Ok(None) => server.show(
            MessageType::Info,
            "Run `udonasm api install` to have externs completed and checked.",
        ),
        Err(failure) => server.show(MessageType::Warning, &failure.to_string()),
    }
    let mut is_stale = false;
    while let Ok(message) = server.connection.receiver.recv() {
        match message {
            Message::Request(request) => server.respond(request),
            Message::Notification(note) if note.method == Method::Exit.as_str() => break,
            Message::Notification(_) if server.is_shut_down => {}
            Message::Notification(note) => is_stale |= server.take_note(note).is_some(),
            Message::Response(_) => {}
        }
        // While more has been typed already, the text isn't worth checking.
        if server.connection.receiver.is_empty()
            && std::mem::take(&mut is_stale)
            && !server.is_shut_down
        {
            server.publish();
        }
    }
    Ok(if server.is_shut_down { Status::Yes } else { Status::No })
}

impl Server<'_> {
    /// If the editor has gone, the next read says so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn notify<N: lsp::Notification>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.as_str().to_owned(), parameters));
    }

    fn show(&self, kind: MessageType, message: &str) {
        self.notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams::new(
            kind,
            message.into(),
        ));
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        let result = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned()))
        } else if method == lsp::LspRequestMethod::Shutdown.as_str() {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else {
            answer(&mut self.workspace, &method, &params, self.takes_snippets)
        };
        self.send(match result {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, cause)) => Response::new_err(id, code as i32, cause),
        });
    }

    /// `None` if no text can have changed.
    fn take_note(&mut self, Notification { method, params }: Notification) -> Option<()> {
        let about = Text::deserialize(&params["textDocument"]).ok();
        match (Method::from(&*method), about) {
            (
                Method::TextDocumentDidOpen | Method::TextDocumentDidChange,
                Some(Text { uri, version, text }),
            ) => {
                let changed =
                    || Some(params["contentChanges"].as_array()?.last()?["text"].as_str()?.into());
                self.published.remove(&uri);
                self.workspace.open(uri, changed().or(text)?, version);
            }
            (Method::TextDocumentDidClose, Some(Text { uri, .. })) => {
                self.workspace.close(&uri);
                self.published.remove(&uri);
                self.tell(uri, None, Vec::new());
            }
            (Method::TextDocumentDidSave | Method::WorkspaceDidChangeWatchedFiles, _) => {
                self.workspace.forget_disk()
            }
            _ => return None,
        }
        Some(())
    }

    fn publish(&mut self) {
        for (uri, version) in self.workspace.open_files() {
            let Some(found) = self.workspace.view(&uri).map(|view| diagnostics(&view)) else {
                continue;
            };
            if self.published.insert(uri.clone(), found.clone()).as_ref() != Some(&found) {
                self.tell(uri, version, found);
            }
        }
    }

    fn tell(&self, uri: Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) {
        let parameters = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
        self.notify::<lsp::PublishDiagnosticsNotification>(parameters);
    }
}
