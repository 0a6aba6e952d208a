//! Asks git which assets changed, and loads each version of them.

use std::path::Path;

use udonasm::Error;

use super::repository::Repository;
use crate::cli::context::Context;
use crate::cli::diff::version;
use crate::cli::failure::Failure;
use crate::cli::inputs::{
    file_may_be_program, is_lfs_pointer, may_be_program, read_file, recognise,
};
use crate::cli::review::Version;

pub const ASSETS: &str = ":(icase)*.asset";
const COMPILED_FILES: [&str; 2] = [ASSETS, ":(icase)*.udonjson"];

/// One version of a file.
pub struct Stored {
    pub path: String,
    /// `None` for the file in the work tree.
    blob: Option<String>,
}

/// The old and the new version. A file that was added or deleted has only one.
pub type Change = [Option<Stored>; 2];

/// `options` are those of `git diff`, revisions included.
pub fn changed(repository: &Repository, options: &[&str]) -> Result<Vec<Change>, Failure> {
    let fixed = ["diff", "--raw", "-z", "--no-abbrev", "--no-color", "--no-relative"];
    let mut fields =
        repository.fields(&[&fixed, options, &["--"], &COMPILED_FILES].concat(), &[])?.into_iter();
    let mut changes = Vec::new();
    while let (Some(header), Some(old_path)) = (fields.next(), fields.next()) {
        let &[old_mode, new_mode, old_blob, new_blob, status] =
            header.trim_start_matches(':').split(' ').collect::<Vec<_>>().as_slice()
        else {
            continue;
        };
        let new_path = if status.starts_with(['R', 'C']) {
            fields.next().unwrap_or_default()
        } else {
            old_path.clone()
        };
        // Links and submodules aren't programs, and an absent file has the mode 0.
        let stored = |mode: &str, blob: &str, path| {
            mode.starts_with("100").then(|| Stored {
                path,
                blob: Some(blob.to_owned()).filter(|blob| blob.contains(|digit| digit != '0')),
            })
        };
        changes.push([stored(old_mode, old_blob, old_path), stored(new_mode, new_blob, new_path)]);
    }
    Ok(changes)
}

pub fn untracked(repository: &Repository) -> Result<Vec<Change>, Failure> {
    let paths = repository.fields(
        &[&["ls-files", "-z", "--others", "--exclude-standard", "--"][..], &COMPILED_FILES]
            .concat(),
        &[],
    )?;
    Ok(paths.into_iter().map(|path| [None, Some(Stored { path, blob: None })]).collect())
}

/// Git keeps only a pointer for a file in LFS. The file is asked for if it is likely a program,
/// since the others can be huge, and those count as empty.
fn committed(repository: &Repository, path: &str, blob: &str) -> Result<Vec<u8>, Failure> {
    let bytes = repository.run(&["cat-file", "blob", blob], &[])?;
    match is_lfs_pointer(&bytes) {
        true if file_may_be_program(&repository.on_disk(path)) => {
            repository.run(&["cat-file", "--filters", &format!("--path={path}"), blob], &[])
        }
        true => Ok(Vec::new()),
        false => Ok(bytes),
    }
}

/// The program on each side, where there is one.
pub fn load(
    change: &Change,
    repository: &Repository,
    context: &Context,
) -> Result<[Option<Version>; 2], Failure> {
    let load = |stored: &Option<Stored>| {
        let Some(Stored { path, blob }) = stored else { return Ok(None) };
        let bytes = match blob {
            Some(blob) => committed(repository, path, blob)?,
            None => read_file(&repository.on_disk(path))?,
        };
        let path = Path::new(path);
        let input = if may_be_program(path, &bytes) {
            recognise(path, bytes)
        } else {
            Err(Error::NotAProgram)
        };
        version(path, input.map_err(Failure::input(path)), true, context)
    };
    Ok([load(&change[0])?, load(&change[1])?])
}
