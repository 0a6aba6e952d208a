//! Decides where outputs go, and writes them whole or not at all.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf, is_separator};

use tempfile::NamedTempFile;
use udonasm::Format;

use super::batch::Outcome;
use super::console::Console;
use super::failure::Failure;
use super::inputs::{Source, Sources, is_standard_stream};

#[derive(Clone)]
pub enum Destination {
    /// `-` is standard output.
    File(PathBuf),
    /// Mirrors the inputs' tree.
    Folder(PathBuf),
    BesideInputs,
}

impl Destination {
    /// Where the output for `source` goes, unless another input has taken that.
    pub fn path_for(&self, source: &Source, format: Format) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Folder(folder) => {
                folder.join(&source.relative).with_extension(format.extension())
            }
            Self::BesideInputs => source.path.with_extension(format.extension()),
        }
    }
}

/// Gives each input an output of its own, which is never an input.
pub struct Outputs {
    pub destination: Destination,
    inputs: HashSet<PathBuf>,
    claimed: HashSet<PathBuf>,
}

impl Outputs {
    pub fn new(output: Option<&Path>, sources: &Sources) -> Result<Self, Failure> {
        let is_folder =
            |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        let destination = match output {
            None if sources.is_single && is_standard_stream(&sources.files[0].path) => {
                Destination::File("-".into())
            }
            None => Destination::BesideInputs,
            Some(path) if is_standard_stream(path) && !sources.is_single => {
                return Err(Failure::Usage(
                    "several inputs can't all go to standard output; give `-o` a folder",
                ));
            }
            Some(path) if is_standard_stream(path) || (sources.is_single && !is_folder(path)) => {
                Destination::File(path.to_owned())
            }
            Some(path) => Destination::Folder(path.to_owned()),
        };
        let is_stdout = matches!(&destination, Destination::File(path) if is_standard_stream(path));
        let inputs = sources
            .files
            .iter()
            .filter(|_| !is_stdout)
            .filter_map(|source| source.path.canonicalize().ok())
            .collect();
        Ok(Self { destination, inputs, claimed: HashSet::new() })
    }

    /// The second of `x.asset` and `x.hex` keeps its extension, as in `x.hex.uasm`.
    pub fn claim(&mut self, source: &Source, format: Format) -> Result<PathBuf, Failure> {
        let usual = self.destination.path_for(source, format);
        let longer = usual
            .with_file_name(source.path.file_name().unwrap_or_default())
            .with_added_extension(format.extension());
        let free = [usual, longer].into_iter().find(|path| self.claimed.insert(identity(path)));
        match free
            .ok_or_else(|| Failure::refused(&source.path, "another input has the same output"))?
        {
            path if path.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) => {
                Err(Failure::refused(
                    &path,
                    "the output would overwrite this input; name another with `-o`",
                ))
            }
            path => Ok(path),
        }
    }

    pub fn write(&self, path: &Path, bytes: &[u8], console: &Console) -> Result<Outcome, Failure> {
        if is_standard_stream(path) {
            return console.print(bytes).map(|()| Outcome::yes("written"));
        }
        if let (Destination::Folder(_), Some(folder)) = (&self.destination, path.parent()) {
            fs::create_dir_all(folder).map_err(Failure::write(path))?;
        }
        let staged = Staged::new(path, bytes)?;
        let outcome = Outcome::yes(if staged.changes_file() { "written" } else { "unchanged" });
        staged.commit().map(|()| outcome)
    }
}

/// What makes two paths the same file, on the file systems usual for the platform.
fn identity(path: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) {
        path.to_string_lossy().to_lowercase().into()
    } else {
        path.to_owned()
    }
}

/// New content for a file, which takes its place in one step.
pub struct Staged<'a> {
    path: PathBuf,
    step: Step<'a>,
}

enum Step<'a> {
    /// The file is left untouched, so that Unity doesn't import it again.
    Keep,
    Rename(NamedTempFile),
    /// A device or a pipe can't be replaced.
    Stream(&'a [u8]),
}

impl<'a> Staged<'a> {
    pub fn new(path: &Path, bytes: &'a [u8]) -> Result<Self, Failure> {
        // Through a link, the file behind it is replaced.
        let real = if path.is_symlink() && path.is_file() {
            path.canonicalize().map_err(Failure::write(path))?
        } else {
            path.to_owned()
        };
        let step = match fs::metadata(&real).ok() {
            Some(existing) if !existing.is_file() => Ok(Step::Stream(bytes)),
            Some(existing)
                if existing.len() == bytes.len() as u64
                    && fs::read(&real).is_ok_and(|old| old == bytes) =>
            {
                Ok(Step::Keep)
            }
            Some(existing) if existing.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
            }
            existing => temporary(&real, bytes, existing).map(Step::Rename),
        };
        Ok(Self { step: step.map_err(Failure::write(path))?, path: real })
    }

    pub fn changes_file(&self) -> bool {
        !matches!(self.step, Step::Keep)
    }

    pub fn commit(self) -> Result<(), Failure> {
        let done = match self.step {
            Step::Keep => Ok(()),
            Step::Rename(file) => file.persist(&self.path).map(drop).map_err(|error| error.error),
            Step::Stream(bytes) => fs::write(&self.path, bytes),
        };
        done.map_err(Failure::write(&self.path))
    }
}

fn temporary(
    path: &Path,
    bytes: &[u8],
    existing: Option<fs::Metadata>,
) -> io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made as any file is, so that it gets the usual permissions. Unity ignores its hidden name.
    let mut file = tempfile::Builder::new()
        .prefix(".udonasm-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}
