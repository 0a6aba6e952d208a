//! The files of one revision, of the index, or of the work tree.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::{self, BufRead, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use udonasm::project::{FileError, Files, is_in_program_folder, may_be_program};
use udonasm::{Error, FileKind, Limit};

use super::blobs::Blobs;
use super::changes::{self, ALL_FILES, Entry};
use super::paths;
use super::repository::Repository;
use crate::cli::disk::Disk;
use crate::cli::failure::Failure;

/// Outside Unity's program folder, a larger file isn't fetched from LFS to see what it is. The
/// largest known program asset has 2 MB.
const LARGEST_FETCHED: u64 = 32 << 20;

pub enum Place {
    /// The id of a commit or a tree.
    Tree(String),
    Index,
    /// With its untracked files.
    WorkTree,
}

impl Place {
    /// Before the first commit, it is empty.
    pub fn head(repository: &Repository) -> Result<Self, Failure> {
        let head = repository.line(&["rev-parse", "--verify", "HEAD"]);
        head.or_else(|_| changes::empty_tree(repository)).map(Self::Tree)
    }

    /// What a review calls it.
    pub fn name(&self) -> String {
        match self {
            Self::Tree(id) => id.chars().take(10).collect(),
            Self::Index => "the index".to_owned(),
            Self::WorkTree => "the work tree".to_owned(),
        }
    }

    /// How `git diff` is told that this is a side.
    pub fn argument(&self) -> Option<&str> {
        match self {
            Self::Tree(id) => Some(id),
            Self::Index => Some("--cached"),
            Self::WorkTree => None,
        }
    }

    /// The files that match, whether or not they changed.
    pub fn files(
        &self,
        repository: &Repository,
        patterns: &[impl AsRef<OsStr>],
    ) -> Result<Vec<Entry>, Failure> {
        let Some(side) = self.argument() else {
            let paths = changes::listed(repository, &["--cached", "--others"], patterns)?;
            return Ok(paths.into_iter().map(Entry::on_disk).collect());
        };
        let added =
            changes::changed(repository, &[&changes::empty_tree(repository)?, side], patterns)?;
        Ok(added.into_iter().flat_map(|change| change.0).flatten().filter(Entry::is_file).collect())
    }
}

/// What the revisions of one repository share.
pub struct Store {
    repository: Repository,
    work_tree: Disk,
    blobs: Blobs,
    /// The files in LFS that were too large to be worth fetching.
    not_fetched: Mutex<BTreeSet<PathBuf>>,
}

impl Store {
    pub fn of(repository: &Repository) -> Result<Arc<Self>, Failure> {
        Ok(Arc::new(Self {
            repository: repository.clone(),
            work_tree: Disk {
                root: Path::new(".").join(paths::from_bytes(&repository.to_root)),
                is_loose: false,
            },
            blobs: Blobs::of(repository)?,
            not_fetched: Mutex::default(),
        }))
    }

    pub fn not_fetched(&self) -> std::sync::MutexGuard<'_, BTreeSet<PathBuf>> {
        self.not_fetched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fetch(&self, path: &Path, blob: &str) -> Result<Vec<u8>, Error> {
        let fetched = self.repository.checked_out(path, blob);
        fetched.map_err(|failure| Error::Read(io::Error::other(failure.to_string())))
    }

    /// The start of a file in LFS. Nothing, if it is unlikely to be a program and costly to see.
    fn head_in_lfs(&self, path: &Path, blob: &str, pointer: &[u8]) -> Result<Vec<u8>, Error> {
        let now = self.work_tree.head(path).ok();
        let is_other_now = now.as_ref().is_some_and(|head| !may_be_program(path, head));
        let is_likely = is_in_program_folder(path)
            || matches!(now.as_deref().map(FileKind::of), Some(FileKind::Program(_)));
        if !is_likely && size_in_pointer(pointer) > Some(LARGEST_FETCHED) {
            self.not_fetched().extend((!is_other_now).then(|| path.to_owned()));
            return Ok(Vec::new());
        }
        match self.fetch(path, blob) {
            Ok(fetched) if FileKind::of(&fetched) != FileKind::LfsPointer => Ok(fetched),
            _ if is_other_now => Ok(Vec::new()),
            fetched => fetched,
        }
    }
}

pub struct Revision {
    store: Arc<Store>,
    files: BTreeMap<PathBuf, Content>,
}

enum Content {
    Blob(String),
    OnDisk,
    Unmerged,
}

impl Revision {
    pub fn new(store: &Arc<Store>, place: &Place) -> Result<Self, Failure> {
        let mut files = BTreeMap::new();
        for Entry { path, blob, .. } in place.files(&store.repository, &ALL_FILES)? {
            if blob.is_some() || store.work_tree.has(&path) {
                files.insert(path, blob.map_or(Content::OnDisk, Content::Blob));
            }
        }
        if let Place::Index = place {
            let unmerged = changes::unmerged(&store.repository)?;
            files.extend(unmerged.into_iter().map(|path| (path, Content::Unmerged)));
        }
        Ok(Self { store: store.clone(), files })
    }

    /// `None` for a file of the work tree.
    fn blob(&self, path: &Path) -> Result<Option<&str>, Error> {
        match self.files.get(path) {
            Some(Content::Blob(id)) => Ok(Some(id)),
            Some(Content::OnDisk) => Ok(None),
            Some(Content::Unmerged) => {
                Err(Error::OtherKind("unmerged: the index has no one version"))
            }
            None => Err(Error::Read(io::Error::other("there is no such file"))),
        }
    }
}

impl Files for Revision {
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        self.files.keys().filter(|path| path.starts_with(folder)).cloned().map(Ok).collect()
    }

    fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        match self.blob(path)? {
            Some(_) => Ok(Box::new(Cursor::new(self.read(path)?))),
            None => self.store.work_tree.open(path),
        }
    }

    fn head(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let Some(blob) = self.blob(path)? else { return self.store.work_tree.head(path) };
        let mut head = self.store.blobs.read(blob, FileKind::HEAD_SIZE).map_err(Error::Read)?;
        if is_pointer(&head) {
            head = self.store.head_in_lfs(path, blob, &head)?;
            head.truncate(FileKind::HEAD_SIZE);
        }
        Ok(head)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let Some(blob) = self.blob(path)? else { return self.store.work_tree.read(path) };
        let limit = Limit::INPUT_SIZE.maximum();
        let mut bytes = self.store.blobs.read(blob, limit + 1).map_err(Error::Read)?;
        if is_pointer(&bytes) {
            bytes = self.store.fetch(path, blob)?;
        }
        if bytes.len() > limit { Err(Limit::INPUT_SIZE.into()) } else { Ok(bytes) }
    }
}

fn is_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version ") && FileKind::of(bytes) == FileKind::LfsPointer
}

fn size_in_pointer(pointer: &[u8]) -> Option<u64> {
    String::from_utf8_lossy(pointer)
        .lines()
        .find_map(|line| line.strip_prefix("size ")?.parse().ok())
}
