//! The texts that are open in the editor, and what has been worked out about them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use gen_lsp_types::{Location, Range, Uri};
use udonasm::ide::{Document, Place};
use udonasm::project::{FileError, Files};
use udonasm::{Api, Error};

use super::files::{Lines, name_of};
use crate::cli::disk::Disk;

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

/// The disk, with the editor's unsaved texts in the place of its files.
struct Buffers<'a>(&'a BTreeMap<String, Open>);

impl Buffers<'_> {
    fn text(&self, path: &Path) -> Option<&str> {
        Some(&self.0.get(path.to_str()?)?.text)
    }
}

impl Files for Buffers<'_> {
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        Disk::default().list(folder)
    }

    /// A text that was never saved has no folder, so a path from it leads nowhere.
    fn has(&self, path: &Path) -> bool {
        self.text(path).is_some() || (path.is_absolute() && path.is_file())
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        match self.text(path) {
            Some(text) => Ok(Box::new(text.as_bytes())),
            None => Ok(Box::new(BufReader::new(File::open(path).map_err(Error::Read)?))),
        }
    }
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
        for (name, open) in &self.open {
            let analyse = || Document::new(name, &open.text, self.api, &Buffers(&self.open));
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
