//! The library, as the page's worker calls it: a request in JSON, and an answer in JSON.
//! `web/src/engine/calls.ts` has the other side's types.

mod code;
mod explore;
mod failure;
mod host;
mod opened;
mod picked;
mod read;
mod reports;
mod run;
mod write;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use udonasm::{Api, shown};
use wasm_bindgen::prelude::wasm_bindgen;

use self::failure::{Answer, Failure};
use self::opened::Opened;
use self::picked::Picked;
use self::write::Draft;

/// The page's number for what it has opened.
type Id = u32;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "camelCase")]
enum Request {
    Visible { paths: Vec<String> },
    Recognise { files: Vec<Picked> },
    UseApi { file: Picked },
    Open { id: Id, files: Vec<Picked> },
    Close { id: Id },
    Admit { id: Id },
    Text { source: Picked },
    Contents { id: Id },
    Code { id: Id, key: String, form: read::Form },
    Info { id: Id, key: String },
    Scene { id: Id, key: String },
    Search { id: Id, query: String },
    Findings { id: Id, key: Option<String> },
    Review { old: Id, new: Id, view: String },
    Explain { id: Option<Id>, log: Picked },
    Explore { id: Id, key: String, options: explore::Options },
    Analyse { draft: Draft },
    Complete { draft: Draft, at: usize },
    Hover { draft: Draft, at: usize },
    Overloads { draft: Draft, at: usize },
    Format { draft: Draft },
    Asset { draft: Draft },
    Run { draft: Draft, plan: run::Plan },
}

/// All that a worker remembers.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    api: Option<Api>,
    opened: HashMap<Id, Opened>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| host::panicked(&panic.to_string())));
        Self::default()
    }

    /// For the build, which keeps the API list in the form that is quickest to read.
    #[wasm_bindgen(js_name = packApi)]
    pub fn pack_api(list: &[u8]) -> Result<Vec<u8>, String> {
        Api::parse(list).map(|api| api.pack()).map_err(|cause| cause.to_string())
    }

    /// Throws the message that the command line would print.
    pub fn answer(&mut self, request: &str) -> Result<String, String> {
        let request = serde_json::from_str(request).map_err(Failure::plain);
        request.and_then(|it| self.carry_out(it)).map(|it| it.to_string()).map_err(|it| it.0)
    }
}

impl Session {
    fn carry_out(&mut self, request: Request) -> Answer {
        let api = self.api.as_ref();
        let opened = |id| self.opened.get(&id).ok_or_else(|| Failure::plain("nothing is open"));
        let editor = |draft: Draft| write::Editor::new(draft, &self.opened, api);
        match request {
            Request::Visible { paths } => Ok(json!(picked::visible(&paths))),
            Request::Recognise { files } => Ok(files.iter().map(Picked::kind).collect()),
            Request::UseApi { file } => {
                let api = Api::parse(&file.bytes()?)
                    .map_err(|cause| Failure::plain(format!("{}: {cause}", shown(&file.path))))?;
                Ok(json!({ "version": self.api.insert(api).sdk_version() }))
            }
            Request::Open { id, files } => {
                self.opened.insert(id, Opened::new(files)?);
                Ok(Value::Null)
            }
            Request::Close { id } => {
                self.opened.remove(&id);
                Ok(Value::Null)
            }
            Request::Admit { id } => opened(id)?.admit(api).map(|()| Value::Null),
            Request::Text { source } => write::text_of(&source),
            Request::Contents { id } => read::contents(opened(id)?, api),
            Request::Code { id, key, form } => read::code(opened(id)?.item(&key)?, form, api),
            Request::Info { id, key } => read::info(opened(id)?.item(&key)?, api),
            Request::Scene { id, key } => read::scene(opened(id)?.item(&key)?, api),
            Request::Search { id, query } => Ok(read::search(opened(id)?, &query, api)),
            Request::Findings { id, key } => reports::findings(opened(id)?, key.as_deref(), api),
            Request::Review { old, new, view } => {
                reports::review([opened(old)?, opened(new)?], &view, api)
            }
            Request::Explain { id, log } => {
                reports::explain(id.map(opened).transpose()?, &log, api)
            }
            Request::Explore { id, key, options } => {
                explore::explore(opened(id)?.item(&key)?, &options, api)
            }
            Request::Analyse { draft } => Ok(editor(draft).analyse()),
            Request::Complete { draft, at } => Ok(editor(draft).complete(at)),
            Request::Hover { draft, at } => Ok(editor(draft).hover(at)),
            Request::Overloads { draft, at } => Ok(editor(draft).overloads(at)),
            Request::Format { draft } => editor(draft).format(),
            Request::Asset { draft } => editor(draft).asset(),
            Request::Run { draft, plan } => {
                let editor = editor(draft);
                run::run(&editor.listing()?, editor.path(), &plan, api)
            }
        }
    }
}
