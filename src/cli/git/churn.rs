//! Unity often gives a compiled asset a new guid, which rewrites its `.meta` file and every pointer
//! to it. Those files can only be restored together.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use udonasm::Format;
use udonasm::project::{Role, guid_in_meta};

use super::changes::Change;
use super::repository::Repository;
use crate::cli::disk::{read_head, walk};
use crate::cli::failure::Failure;

/// From each new guid to the old one.
type Renewals = HashMap<u128, u128>;

/// A file of the work tree that holds new guids.
struct Holder {
    path: PathBuf,
    guids: HashSet<u128>,
    /// They are all that tells it from the index's version.
    is_restorable: bool,
}

/// The files to restore. `modified` are those that could be restored at all, and `is_same_program`
/// says whether an asset is a compiled one that a restore would leave as it is.
pub fn restorable(
    modified: &[Change],
    is_same_program: impl Fn(&Path) -> bool,
    repository: &Repository,
) -> Result<Vec<PathBuf>, Failure> {
    let blobs: HashMap<_, _> = modified
        .iter()
        .filter_map(|change| Some((change.path(), change.0[0].as_ref()?.blob.as_deref()?)))
        .collect();
    let mut renewals = Renewals::new();
    for (path, blob) in &blobs {
        if Role::of(path) == Role::Meta && is_same_program(&path.with_extension("")) {
            let new = guid_in_meta(&read(&repository.on_disk(path))?);
            let old = guid_in_meta(&repository.checked_out(path, blob)?);
            renewals.extend(new.zip(old).filter(|(new, old)| new != old));
        }
    }
    if renewals.is_empty() {
        return Ok(Vec::new());
    }
    let root = repository.on_disk(Path::new("."));
    let mut paths = Vec::new();
    for entry in walk(&root, usize::MAX).flatten().filter(|entry| entry.file_type().is_file()) {
        paths.push(entry.path().strip_prefix(&root).unwrap_or(entry.path()).to_owned());
    }
    // A hidden file that git tracks is in no walk.
    paths.extend(blobs.keys().map(PathBuf::from));
    paths.sort_unstable();
    paths.dedup();
    let holders = paths.into_par_iter().filter_map(|path| {
        let blob = blobs.get(&*path).copied();
        Holder::of(path, blob, &renewals, repository).transpose()
    });
    Ok(unblocked(holders.collect::<Result<_, _>>()?))
}

impl Holder {
    fn of(
        path: PathBuf,
        blob: Option<&str>,
        renewals: &Renewals,
        repository: &Repository,
    ) -> Result<Option<Self>, Failure> {
        let file = repository.on_disk(&path);
        let is_binary = read_head(&file).map_err(Failure::read(&file))?.contains(&0);
        if is_binary && !matches!(Role::of(&path), Role::Scene | Role::Program(Format::Asset)) {
            return Ok(None);
        }
        let bytes = read(&file)?;
        let mut guids: HashSet<_> = match is_binary {
            true => bytes
                .array_windows()
                .map(binary_guid)
                .filter(|it| renewals.contains_key(it))
                .collect(),
            false => {
                words(&bytes).filter_map(guid).filter(|it| renewals.contains_key(it)).collect()
            }
        };
        // Another asset may have taken an old guid, which can then not be given back.
        let own = (Role::of(&path) == Role::Meta).then(|| guid_in_meta(&bytes)).flatten();
        let taken = renewals.iter().filter(|(_, old)| Some(**old) == own);
        guids.extend(taken.map(|(new, _)| *new));
        if guids.is_empty() {
            return Ok(None);
        }
        let old = blob.map(|blob| repository.checked_out(&path, blob)).transpose()?;
        let is_restorable = old.is_some_and(|old| is_renewal_of(&bytes, &old, renewals));
        Ok(Some(Self { path, guids, is_restorable }))
    }
}

/// A file that must stay keeps its guids, and so does every other file that holds one of them.
fn unblocked(mut holders: Vec<Holder>) -> Vec<PathBuf> {
    let mut kept = HashSet::new();
    loop {
        let stays = |holder: &mut Holder| !holder.is_restorable || !holder.guids.is_disjoint(&kept);
        let staying: Vec<_> = holders.extract_if(.., stays).collect();
        if staying.is_empty() {
            return holders.into_iter().map(|holder| holder.path).collect();
        }
        kept.extend(staying.into_iter().flat_map(|holder| holder.guids));
    }
}

/// Whether the old guids, and other line ends, would turn `new` into `old`.
fn is_renewal_of(new: &[u8], old: &[u8], renewals: &Renewals) -> bool {
    let mut restored = Vec::with_capacity(new.len());
    for piece in new.split_inclusive(|byte| !byte.is_ascii_hexdigit()) {
        let (word, rest) = piece.split_at(words(piece).next().map_or(0, <[u8]>::len));
        match guid(word).and_then(|new| renewals.get(&new)) {
            Some(old) => restored.extend(format!("{old:032x}").bytes().chain(rest.iter().copied())),
            None => restored.extend(piece),
        }
    }
    lines(&restored).eq(lines(old))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_hexdigit())
}

fn guid(word: &[u8]) -> Option<u128> {
    (word.len() == 32).then(|| u128::from_str_radix(str::from_utf8(word).ok()?, 16).ok())?
}

/// Unity's binary serialization has the two digits of each byte the other way round.
fn binary_guid(bytes: &[u8; 16]) -> u128 {
    u128::from_be_bytes(bytes.map(|byte| byte.rotate_left(4)))
}

/// A scene may well be over the input-size limit.
fn read(file: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(file).map_err(Failure::read(file))
}
