//! The texts that are open in the editor, and what has been worked out about them.

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::{Location, Range, Uri};
use udonasm::Api;
use udonasm::ide::{Document, Place};

use super::files::{Lines, name_of};
use crate::cli::folder::read_included;

pub struct Workspace<'a> {
    api: Option<&'a Api>,
    /// By name, as are the documents.
    open: BTreeMap<String, Open>,
    documents: BTreeMap<String, Document<'a>>,
}

struct Open {
    uri: Uri,
    text: String,
    version: Option<i32>,
}

/// One open file, as a part of the largest open document that has it.
pub struct View<'a> {
    pub document: &'a Document<'a>,
    /// Which of the document's files it is.
    pub file: usize,
    /// The URI and the lines of each.
    pub files: Vec<(Uri, Lines<'a>)>,
}

impl<'a> Workspace<'a> {
    pub fn new(api: Option<&'a Api>) -> Self {
        Self { api, open: BTreeMap::new(), documents: BTreeMap::new() }
    }

    pub fn open(&mut self, uri: Uri, text: String, version: Option<i32>) {
        let name = name_of(&uri);
        self.documents.retain(|_, document| document.files().all(|(file, _)| file != name));
        if self.open.insert(name, Open { uri, text, version }).is_none() {
            // It may be the file that an `.include` couldn't find.
            self.forget_disk();
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.remove(&name_of(uri));
        self.forget_disk();
    }

    pub fn forget_disk(&mut self) {
        self.documents.clear();
    }

    pub fn open_files(&self) -> Vec<(Uri, Option<i32>)> {
        self.open.values().map(|open| (open.uri.clone(), open.version)).collect()
    }

    pub fn view(&mut self, uri: &Uri) -> Option<View<'_>> {
        let read = |name: &str| match self.open.get(name) {
            Some(open) => Ok(open.text.clone().into_bytes()),
            None if Path::new(name).is_absolute() => {
                read_included(Path::new(name)).map_err(|cause| cause.to_string())
            }
            None => Err("this text has no folder until it is saved".to_owned()),
        };
        for (name, open) in &self.open {
            let analyse = || Document::new(name, &open.text, self.api, &read);
            self.documents.entry(name.clone()).or_insert_with(analyse);
        }
        let name = name_of(uri);
        let holders = self.documents.values().filter_map(|document| {
            Some((document, document.files().position(|(file, _)| file == name)?))
        });
        let (document, file) = holders.max_by_key(|(it, file)| (it.files().count(), *file == 0))?;
        let files = document.files().map(|(name, text)| {
            let open = self.open.get(&name).map(|open| open.uri.clone());
            Some((open.or_else(|| Uri::from_file_path(&name).ok())?, Lines::of(text)))
        });
        Some(View { document, file, files: files.collect::<Option<_>>()? })
    }
}

impl View<'_> {
    pub fn lines(&self) -> &Lines<'_> {
        &self.files[self.file].1
    }

    pub fn range(&self, place: &Place) -> Range {
        self.files[place.file].1.range(&place.bytes)
    }

    pub fn location(&self, place: &Place) -> Location {
        Location { uri: self.files[place.file].0.clone(), range: self.range(place) }
    }
}
