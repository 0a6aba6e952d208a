//! What the editor asks about a text.

use std::collections::HashMap;
use std::io::{self, BufRead, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use udonasm::ide::{Document, Edit, Position, Problem};
use udonasm::project::{FileError, Files, Project};
use udonasm::report::Coloured;
use udonasm::{Api, Checked, Checker, Error, Format, Input, Listing, Severity};

use crate::Id;
use crate::code::{Offsets, spans};
use crate::failure::{Answer, Failure};
use crate::opened::Opened;
use crate::picked::Picked;

#[derive(Deserialize)]
pub struct Draft {
    name: PathBuf,
    text: String,
    /// The open file that it was taken from.
    origin: Option<(Id, String)>,
}

/// A draft, in the place of the file that it was taken from, so that its includes are found.
#[derive(Clone)]
struct Overlay {
    path: PathBuf,
    text: String,
    below: Option<Arc<Project>>,
}

impl Files for Overlay {
    fn list(&self, _: &Path) -> Vec<Result<PathBuf, FileError>> {
        vec![Ok(self.path.clone())]
    }

    fn has(&self, path: &Path) -> bool {
        path == self.path || self.below.as_ref().is_some_and(|it| it.has(path))
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        match &self.below {
            _ if path == self.path => Ok(Box::new(self.text.as_bytes())),
            Some(below) => Ok(Box::new(Cursor::new(below.read(path).map_err(|it| it.cause)?))),
            None => Err(Error::Read(io::ErrorKind::NotFound.into())),
        }
    }
}

pub fn text_of(file: &Picked) -> Answer {
    let input = Input::read(file.bytes()?).map_err(Failure::at(&file.path))?;
    let refusal = || Failure::at(&file.path)(Error::OtherKind("this is compiled; open it in Read"));
    Ok(input.text().ok_or_else(refusal)?.into())
}

pub struct Editor<'a> {
    files: Overlay,
    offsets: Offsets,
    api: Option<&'a Api>,
}

impl<'a> Editor<'a> {
    pub fn new(draft: Draft, opened: &HashMap<Id, Opened>, api: Option<&'a Api>) -> Self {
        let Draft { name, text, origin } = draft;
        let origin = origin.and_then(|(id, key)| opened.get(&id)?.item(&key).ok());
        let path = origin.map_or(name.clone(), |it| it.path.with_file_name(name));
        let (offsets, below) = (Offsets::of(&text), origin.map(|it| it.project.clone()));
        Self { files: Overlay { path, text, below }, offsets, api }
    }

    pub fn path(&self) -> &Path {
        &self.files.path
    }

    fn document(&self) -> Document<'a> {
        Document::new(&self.path().to_string_lossy(), &self.files.text, self.api, &self.files)
    }

    fn position(&self, unit: usize) -> Position {
        Position { file: 0, offset: self.offsets.byte(unit) }
    }

    pub fn analyse(&self) -> Value {
        let edit =
            |it: &Edit| json!({ "at": self.offsets.units(&it.place.bytes), "text": it.text });
        let problem = |it: &Problem| {
            let fixes = it.fixes.iter().filter(|fix| fix.edits.iter().all(|it| it.place.file == 0));
            let fixes = fixes.map(|fix| {
                json!({ "title": fix.title, "edits": Vec::from_iter(fix.edits.iter().map(edit)) })
            });
            json!({
                "at": self.offsets.units(&it.place.bytes), "isError": it.severity == Severity::Error,
                "code": it.code, "message": it.message, "fixes": Vec::from_iter(fixes),
            })
        };
        let problems = self.document().problems();
        let problems = Vec::from_iter(problems.iter().filter(|it| it.place.file == 0).map(problem));
        json!({ "problems": problems, "spans": spans(&Coloured::assembly(&self.files.text)) })
    }

    pub fn complete(&self, at: usize) -> Value {
        let Some(found) = self.document().completions(self.position(at)) else {
            return Value::Null;
        };
        let items = found.items.iter();
        let items =
            items.map(|it| json!({ "label": it.label, "detail": it.detail, "pieces": it.pieces }));
        json!({ "at": self.offsets.units(&found.place.bytes), "items": Vec::from_iter(items) })
    }

    pub fn hover(&self, at: usize) -> Value {
        let found = self.document().hover(self.position(at));
        json!(found.map(|(it, text)| json!({ "at": self.offsets.units(&it.bytes), "text": text })))
    }

    pub fn overloads(&self, at: usize) -> Value {
        let forms = self.document().call(self.position(at)).map(|it| it.forms);
        forms.into_iter().flatten().map(|form| form.label).collect()
    }

    pub fn format(&self) -> Answer {
        let tidy = udonasm::format(self.files.text.as_bytes()).map_err(Failure::at(self.path()))?;
        Ok(tidy.as_deref().map_or(self.files.text.as_str().into(), String::from_utf8_lossy).into())
    }

    fn input(&self) -> Result<Input, FileError> {
        let named = [(self.path().to_owned(), self.path().to_owned())];
        Project::new("", self.files.clone()).only(named).input(self.path())
    }

    pub fn listing(&self) -> Result<Listing, Failure> {
        Listing::new(self.input()?, self.api).map_err(Failure::at(self.path()))
    }

    pub fn asset(&self) -> Answer {
        let failure = Failure::at(self.path());
        let checked = Checker::new().api(self.api).input(self.input()?);
        let Checked { program, report, .. } = checked.map_err(&failure)?;
        let mut program = program.ok_or_else(|| failure(report.into()))?;
        udonasm::check_listing_size(&program).map_err(&failure)?;
        if program.name().is_none() {
            program.set_name(self.path().file_stem().unwrap_or_default().to_string_lossy());
        }
        let bytes = udonasm::save(&program, Format::Asset).map_err(failure)?;
        let file = format!("{}.asset", program.name().unwrap_or_default());
        Ok(json!({ "file": file, "text": String::from_utf8_lossy(&bytes) }))
    }
}
