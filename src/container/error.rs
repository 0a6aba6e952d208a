//! Why a job couldn't be done.

use crate::base::diagnostic::Report;
use crate::base::limits::Limit;
use crate::container::archive::ArchiveError;
use crate::container::asset::AssetError;
use crate::container::odin::{OdinError, Problem};
use crate::container::scene::SceneError;

/// Why an input couldn't be read, or a program couldn't be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text has errors.
    #[error("{0}")]
    Source(Box<Report>),
    /// A program asset that is empty, as Unity leaves it when compilation fails.
    #[error("the asset holds no program; Unity leaves it so when compilation fails")]
    NoProgram,
    /// A Unity asset of some other kind.
    #[error("not an Udon program: the asset has none of a program's fields")]
    NotAProgram,
    /// A program source that has no text, and whose compiled asset isn't to be found.
    #[error("a program source whose compiled asset is missing; Unity makes it when it compiles")]
    NoCompiledAsset,
    /// A package whose programs are only made when Unity imports it.
    #[error(
        "holds sources and no compiled program (C# scripts: {scripts}, program sources: {sources}); \
         Unity compiles them when the package is imported"
    )]
    OnlySources {
        /// How many program sources it has.
        sources: usize,
        /// How many C# scripts it has.
        scripts: usize,
    },
    /// The file is fine, but isn't what the job takes. The message says what to do with it.
    #[error("{0}")]
    OtherKind(&'static str),
    /// The [`Files`](crate::project::Files) couldn't give the file.
    #[error("can't be read: {0}")]
    Read(std::io::Error),
    /// The file is damaged, or in a form that can't be read.
    #[error(transparent)]
    Damaged(Damage),
    /// The input is too large or too deep.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// What the language of VRChat's assembler can't express, one description each.
    #[error("the SDK's language can't express:\n  {}", .0.join("\n  "))]
    Inexpressible(Vec<String>),
    /// Assembly text was given where a compiled program is needed.
    #[error("this is assembly text, not a compiled program")]
    NotCompiled,
}

/// What is wrong with a file. Its message names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Damage(Box<Cause>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Asset(AssetError),
    #[error(transparent)]
    Blob(OdinError),
    #[error(transparent)]
    Scene(SceneError),
    #[error(transparent)]
    Archive(ArchiveError),
    #[error("this is an archive, which is only read from a file whose name ends in `.{0}`")]
    UnnamedArchive(&'static str),
    #[error("this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`")]
    LfsPointer,
    #[error("line {0}: merge conflict markers; take one side, or compile the program again")]
    MergeConflict(usize),
    #[error(
        "the asset is in Unity's binary serialization; to get text, set Edit > Project Settings > \
         Editor > Asset Serialization to Force Text"
    )]
    UnityBinary,
    #[error("this is an asset bundle; to get text assets, export it as a project with AssetRipper")]
    AssetBundle,
    #[error(
        "line {line}: not valid {encoding}; the file is damaged, binary, or needs saving as UTF-8"
    )]
    Encoding { encoding: &'static str, line: usize },
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self::Damaged(Damage(Box::new(cause)))
    }
}

impl From<AssetError> for Error {
    fn from(error: AssetError) -> Self {
        match error {
            AssetError::Limit(limit) => Self::Limit(limit),
            error => Cause::Asset(error).into(),
        }
    }
}

impl From<OdinError> for Error {
    fn from(error: OdinError) -> Self {
        match error.problem() {
            Problem::Limit(limit) => Self::Limit(*limit),
            _ => Cause::Blob(error).into(),
        }
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Source(Box::new(report))
    }
}
