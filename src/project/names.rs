//! What a path alone says about its file.

use std::path::{Path, PathBuf};

use crate::container::{FileKind, Format};

/// Where Unity keeps compiled programs, below `Assets`.
pub const PROGRAM_FOLDER: &str = "SerializedUdonPrograms";

/// What a file's name makes it out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A program, or for an asset perhaps its source, or something else again.
    Program(Format),
    /// A scene or a prefab.
    Scene,
    /// C#.
    Script,
    /// A `.unitypackage` or a `.zip`.
    Archive,
    /// What Unity keeps beside each file, with its guid.
    Meta,
    /// What `udonasm test` runs.
    Scenario,
    /// Anything else.
    Other,
}

impl Role {
    /// Goes by the extension, in any case.
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match &*extension {
            "unity" | "prefab" => Self::Scene,
            "cs" => Self::Script,
            "unitypackage" | "zip" => Self::Archive,
            "meta" => Self::Meta,
            "yaml" | "yml" if has_extension(&path.with_extension(""), "udontest") => Self::Scenario,
            _ => Format::from_extension(&extension).map_or(Self::Other, Self::Program),
        }
    }

    /// The format that a program of this name has.
    pub fn format(self) -> Option<Format> {
        if let Self::Program(format) = self { Some(format) } else { None }
    }
}

/// In any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether a file is where Unity keeps compiled programs.
pub fn is_in_program_folder(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.ends_with(PROGRAM_FOLDER))
}

/// Whether a file that starts with `head` is worth an error if it can't be read as a program. A
/// project holds many other assets.
pub fn may_be_program(path: &Path, head: &[u8]) -> bool {
    is_in_program_folder(path)
        || !matches!(FileKind::of(head), FileKind::Other | FileKind::Empty | FileKind::Scene)
}

/// Whether a search passes over this file or folder: it is hidden, or one of the caches that Unity
/// keeps beside `Assets`.
pub fn is_ignored(path: &Path, is_folder: impl Fn(&Path) -> bool) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_beside_assets = || is_folder(&path.with_file_name("Assets"));
    name.as_encoded_bytes().starts_with(b".")
        || (name == "Library" && (is_beside_assets() || depth_of_top(path).is_none()))
        || (name == "Temp" && is_beside_assets())
}

/// `path` from `folder`, with each `..` worked out.
pub fn joined(folder: &Path, path: &Path) -> PathBuf {
    let mut joined = folder.to_owned();
    for part in path.iter().filter(|part| *part != ".") {
        if part != ".." || joined.ends_with("..") || !joined.pop() {
            joined.push(part);
        }
    }
    joined
}

/// Whether UdonSharp may compile a script into a program, and it isn't the SDK's own.
pub fn is_users_script(path: &Path) -> bool {
    let is_sdks = || {
        ["Packages/com.vrchat.", "Assets/VRCSDK/"]
            .iter()
            .any(|it| project_path(path).starts_with(it))
    };
    Role::of(path) == Role::Script && !is_sdks() && !path.iter().any(|it| it == "Editor")
}

pub fn meta_of(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}

pub fn depth_of_top(path: &Path) -> Option<usize> {
    path.iter().position(|folder| folder == "Assets" || folder == "Packages")
}

/// The folder of the Unity project that a file is in. A set may hold several.
pub fn unity_project(path: &Path) -> PathBuf {
    path.iter().take(depth_of_top(path).unwrap_or(0)).collect()
}

/// A path as Unity shows it, or the file's name if it is in no project.
pub fn project_path(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts[depth_of_top(path).unwrap_or(parts.len().saturating_sub(1))..].join("/")
}

/// Where Unity puts the compiled asset of the source that has this guid.
pub fn usual_place(source: u128, near: &Path) -> PathBuf {
    unity_project(near).join("Assets").join(PROGRAM_FOLDER).join(format!("{source:032x}.asset"))
}

/// The guid that a name spells, as that of a compiled asset spells its source's.
pub fn guid_in_name(path: &Path) -> Option<u128> {
    let name = path.file_stem()?.to_str().filter(|name| name.len() == 32)?;
    u128::from_str_radix(name, 16).ok()
}
