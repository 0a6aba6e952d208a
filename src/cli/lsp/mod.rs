//! `udonasm lsp`: the Language Server Protocol on standard input and output. It only translates:
//! the answers come from [`udonasm::ide`].

mod answers;
mod files;
mod transport;
mod workspace;

use std::collections::HashMap;

use gen_lsp_types::{self as lsp, LspNotificationMethod as Method, MessageType, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use self::answers::{answer, diagnostics};
use self::transport::{Answer, send};
use self::workspace::Workspace;
use super::context::Context;
use super::failure::{Failure, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Editors pass this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

struct Server<'a> {
    context: &'a Context,
    workspace: Workspace<'a>,
    takes_snippets: bool,
    stage: Stage,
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
    let mut server = Server {
        context,
        workspace: Workspace::new(None),
        takes_snippets: false,
        stage: Stage::New,
        published: HashMap::new(),
    };
    let (messages, mut is_stale) = (transport::receive(), false);
    loop {
        let message = messages.try_recv().or_else(|_| {
            // While more has been typed already, the text isn't worth checking.
            if std::mem::take(&mut is_stale) && server.stage == Stage::Serving {
                server.publish();
            }
            messages.recv()
        });
        match message {
            Err(_) => break,
            Ok(Err(refusal)) => send(&refusal),
            Ok(Ok(Message::Request(request))) => server.respond(request),
            Ok(Ok(Message::Notification(note))) if note.method == Method::Exit.as_str() => break,
            Ok(Ok(Message::Notification(note))) if server.stage == Stage::Serving => {
                is_stale |= server.take_note(note).is_some();
            }
            Ok(Ok(_)) => {}
        }
    }
    Ok(if server.stage == Stage::ShutDown { Status::Yes } else { Status::No })
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true },
        "completionProvider": { "triggerCharacters": ["\"", "%", ".", "@", "$", "=", "("] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    })
}

impl Server<'_> {
    fn initialize(&mut self, id: RequestId, client: &Value) {
        let about = json!({ "name": "udonasm", "version": env!("CARGO_PKG_VERSION") });
        Answer::of(json!({ "capabilities": capabilities(), "serverInfo": about })).send(id);
        let completion = &client["capabilities"]["textDocument"]["completion"]["completionItem"];
        self.takes_snippets = completion["snippetSupport"] == true;
        self.stage = Stage::Serving;
        match self.context.api() {
            Ok(Some(api)) => {
                self.workspace = Workspace::new(Some(api));
                // Unpacked now, so that the first completion is as quick as the rest.
                api.search(&[""]);
            }
            Ok(None) => self.show(
                MessageType::Info,
                "Run `udonasm api install` to have members and externs completed and checked.",
            ),
            Err(failure) => self.show(MessageType::Warning, &failure.to_string()),
        }
    }

    fn notify<N: lsp::Notification>(&self, parameters: N::Params) {
        send(&Notification::new(N::METHOD.as_str().to_owned(), parameters));
    }

    fn show(&self, kind: MessageType, message: &str) {
        self.notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams::new(
            kind,
            message.into(),
        ));
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        use lsp::LspRequestMethod::{Initialize, Shutdown};
        let refuse = |code, cause: &str| Err((code, cause.to_owned()));
        let result = match (self.stage, lsp::LspRequestMethod::from(&*method)) {
            (Stage::New, Initialize) => return self.initialize(id, &params),
            (Stage::New, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, _) => {
                refuse(ErrorCode::InvalidRequest, "the server has been shut down")
            }
            (_, Initialize) => refuse(ErrorCode::InvalidRequest, "`initialize` comes only once"),
            (_, Shutdown) => {
                self.stage = Stage::ShutDown;
                Ok(Answer::of(Value::Null))
            }
            _ => answer(&mut self.workspace, &method, &params, self.takes_snippets),
        };
        match result {
            Ok(answer) => answer.send(id),
            Err((code, cause)) => send(&Response::new_err(id, code as i32, cause)),
        }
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
