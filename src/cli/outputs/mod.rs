//! Decides where outputs go, and what they may replace.

pub mod names;
pub mod seal;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf, is_separator};

use udonasm::report::Review;
use udonasm::{FileKind, Format};

use super::batch::Outcome;
use super::console::Console;
use super::disk::{is_standard_stream, read_file, read_head};
use super::failure::Failure;
use super::inputs::{Source, Sources};
use super::staging;

/// How many bytes of a class's name go into a file's, which file systems limit to 255.
const LONGEST_NAME: usize = 128;

/// The kind of file that a command writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Program(Format),
    CSharp,
    JUnit,
    Review,
    Scenario,
}

impl From<Format> for Product {
    fn from(format: Format) -> Self {
        Self::Program(format)
    }
}

impl Product {
    fn extension(self) -> &'static str {
        match self {
            Self::Program(format) => format.extension(),
            Self::CSharp => "cs",
            Self::JUnit => "xml",
            Self::Review => "txt",
            Self::Scenario => "udontest.yaml",
        }
    }

    /// What starts a comment, in the kinds of text that people write and edit too.
    fn comment(self) -> Option<&'static str> {
        match self {
            Self::Program(Format::Text) | Self::Scenario => Some("#"),
            Self::CSharp => Some("//"),
            _ => None,
        }
    }
}

// What an output may replace.
#[derive(clap::Args, Clone, Copy)]
pub struct Overwrite {
    /// Replace an existing file even if it is of another kind, or a person wrote or edited it
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// A read-only file is refused whatever it holds, and `--force` wouldn't help.
    fn guards(self, path: &Path) -> bool {
        !self.force
            && fs::metadata(path).is_ok_and(|it| it.is_file() && !it.permissions().readonly())
    }

    /// Refuses a file of another kind than `product`.
    pub fn check(self, path: &Path, product: impl Into<Product>) -> Result<(), Failure> {
        if !self.guards(path) {
            return Ok(());
        }
        let head = read_head(path).map_err(Failure::read(path))?;
        let what = match (FileKind::of(&head), product.into()) {
            (FileKind::Empty, _) => return Ok(()),
            (FileKind::Program(old), Product::Program(new)) if old == new => return Ok(()),
            (_, Product::JUnit) if is_junit(&head) => return Ok(()),
            (_, Product::JUnit) => "a file that is no JUnit report",
            (_, Product::Review) if Review::is_start_of_one(&head) => return Ok(()),
            (_, Product::Review) => "a file that is no review",
            (FileKind::Source { .. }, _) => "a program source",
            (FileKind::Program(_), _) => "a program in another format",
            _ => "another kind of file",
        };
        Err(Failure::in_the_way(path, what))
    }

    /// What is written to `path`, unless that would lose something. A text gets its seal.
    pub fn sealed(
        self,
        path: &Path,
        product: Product,
        mut bytes: Vec<u8>,
    ) -> Result<Vec<u8>, Failure> {
        if let (Some(comment), Ok(text)) = (product.comment(), str::from_utf8(&bytes)) {
            self.check_text(path, text, comment)?;
            bytes.extend(format!("\n{comment} {}\n", seal::of(text)).bytes());
        } else {
            self.check(path, product)?;
        }
        Ok(bytes)
    }

    /// Refuses all but udonasm's own text, as it was written.
    fn check_text(self, path: &Path, new: &str, comment: &str) -> Result<(), Failure> {
        if !self.guards(path) {
            return Ok(());
        }
        let old = read_file(path)?;
        let is_ours = str::from_utf8(&old).is_ok_and(|old| seal::is_replaceable(old, new, comment));
        if is_ours || (old.len() < FileKind::HEAD_SIZE && FileKind::of(&old) == FileKind::Empty) {
            return Ok(());
        }
        Err(Failure::in_the_way(path, "a file that isn't udonasm's own unedited output"))
    }
}

fn is_junit(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let head = head.trim_start_matches('\u{FEFF}').trim_start();
    let declaration = head.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    declaration.map_or(head, |(_, root)| root.trim_start()).starts_with("<testsuite")
}

#[derive(Clone)]
pub enum Destination {
    /// `-` is standard output.
    File(PathBuf),
    /// Mirrors the inputs' tree.
    Folder(PathBuf),
    BesideInputs,
}

impl Destination {
    pub fn new(output: Option<&Path>, sources: &Sources) -> Result<Self, Failure> {
        let is_folder =
            |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        Ok(match output {
            None if sources.files.iter().any(|source| source.is_packed) => {
                return Err(Failure::Usage(
                    "nothing is written into a package; give `-o` a folder",
                ));
            }
            None if matches!(&sources.files[..], [only] if is_standard_stream(&only.path)) => {
                Self::File("-".into())
            }
            None => Self::BesideInputs,
            Some(path) if is_standard_stream(path) && !sources.is_single => {
                return Err(Failure::Usage(
                    "several inputs can't all go to standard output; give `-o` a folder",
                ));
            }
            Some(path) if is_standard_stream(path) || (sources.is_single && !is_folder(path)) => {
                Self::File(path.to_owned())
            }
            Some(path) => Self::Folder(path.to_owned()),
        })
    }

    /// Where the output for `source` goes, unless another input has taken that.
    pub fn path_for(&self, source: &Source, product: impl Into<Product>) -> PathBuf {
        let extension = product.into().extension();
        match self {
            Self::File(path) => path.clone(),
            Self::Folder(folder) => folder.join(names::of(source)).with_extension(extension),
            Self::BesideInputs => source.path.with_extension(extension),
        }
    }
}

/// Gives each input an output of its own, which is never an input.
pub struct Outputs {
    destination: Destination,
    product: Product,
    overwrite: Overwrite,
    inputs: HashSet<PathBuf>,
    claimed: HashSet<PathBuf>,
    ignores_case: bool,
}

impl Outputs {
    pub fn new(
        destination: Destination,
        product: impl Into<Product>,
        overwrite: Overwrite,
        sources: &Sources,
    ) -> Self {
        let is_stdout = matches!(&destination, Destination::File(path) if is_standard_stream(path));
        let inputs = sources
            .files
            .iter()
            .filter(|_| !is_stdout)
            .filter_map(|source| source.path.canonicalize().ok())
            .collect();
        let product = product.into();
        // Only names that are on this disk already are known to be told apart by it.
        let ignores_case = cfg!(any(windows, target_os = "macos"))
            || product == Product::CSharp
            || sources.files.iter().any(|source| source.is_packed);
        Self { destination, product, overwrite, inputs, claimed: HashSet::new(), ignores_case }
    }

    /// The second of `x.asset` and `x.hex` keeps its extension, as in `x.hex.uasm`.
    pub fn claim(&mut self, source: &Source) -> Result<PathBuf, Failure> {
        let format = self.product;
        let usual = self.destination.path_for(source, format);
        let longer = usual
            .with_file_name(names::of(source).file_name().unwrap_or_default())
            .with_added_extension(format.extension());
        self.claim_either(source, [usual, longer])
    }

    /// Names the output `name`, unless `-o` named it. The second of that name goes into `folder`, or
    /// where there is none has its input's name too.
    pub fn claim_as(
        &mut self,
        source: &Source,
        name: &str,
        folder: Option<&str>,
    ) -> Result<PathBuf, Failure> {
        let usual = self.destination.path_for(source, self.product);
        if matches!(self.destination, Destination::File(_)) {
            return self.claim(source);
        }
        let (name, extension) =
            (&name[..name.floor_char_boundary(LONGEST_NAME)], self.product.extension());
        let input = source.relative.file_name().unwrap_or_default().to_string_lossy();
        let names = [format!("{name}.{extension}"), format!("{name}.{input}.{extension}")];
        let [plain, longer] = names.map(|name| usual.with_file_name(names::portable(&name)));
        let folder = folder.filter(|_| matches!(self.destination, Destination::Folder(_)));
        let folder = folder.map(|it| {
            usual.with_file_name(names::portable(&it[..it.floor_char_boundary(LONGEST_NAME)]))
        });
        let inside = folder.zip(plain.file_name()).map(|(folder, name)| folder.join(name));
        self.claim_either(source, [plain].into_iter().chain(inside).chain([longer]))
    }

    fn claim_either(
        &mut self,
        source: &Source,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Result<PathBuf, Failure> {
        let free = paths.into_iter().find(|path| {
            self.claimed.insert(if self.ignores_case { names::folded(path) } else { path.clone() })
        });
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

    pub fn write(
        &self,
        path: &Path,
        bytes: Vec<u8>,
        console: &Console,
    ) -> Result<Outcome, Failure> {
        if is_standard_stream(path) {
            return console.print(bytes).map(|()| Outcome::yes("written"));
        }
        let bytes = self.overwrite.sealed(path, self.product, bytes)?;
        if let (Destination::Folder(_), Some(folder)) = (&self.destination, path.parent()) {
            fs::create_dir_all(folder).map_err(Failure::write(path))?;
        }
        staging::write(path, &bytes).map(Outcome::written)
    }
}
