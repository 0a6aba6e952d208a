//! Finds files by the guids in their `.meta` files.

use std::iter::zip;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;

use super::files::Files;
use super::names::{Role, meta_of, unity_project};

/// The guid in the content of a `.meta` file.
pub fn guid_in_meta(meta: &[u8]) -> Option<u128> {
    let guid = |line: &str| u128::from_str_radix(line.strip_prefix("guid:")?.trim(), 16).ok();
    String::from_utf8_lossy(meta).lines().find_map(guid)
}

pub fn guid_of(files: &dyn Files, path: &Path) -> Option<u128> {
    let meta = Some(meta_of(path)).filter(|meta| files.has(meta))?;
    guid_in_meta(&files.head(&meta).ok()?)
}

/// Which files a guid is looked for among. Most of a project's `.meta` files are those of models
/// and textures, which few questions need.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Assets,
    Scripts,
    Scenes,
    Others,
}

impl Among {
    pub const ALL: [Self; 4] = [Self::Scenes, Self::Assets, Self::Scripts, Self::Others];

    fn of(path: &Path) -> Self {
        match Role::of(path) {
            Role::Program(_) => Self::Assets,
            Role::Script => Self::Scripts,
            Role::Scene => Self::Scenes,
            _ => Self::Others,
        }
    }
}

/// Each part is worked out when it is first needed.
#[derive(Default)]
pub struct Guids {
    /// Every file of the set.
    paths: OnceLock<Vec<PathBuf>>,
    /// Projects that stand side by side often share guids.
    holders: [OnceLock<HashMap<u128, Vec<PathBuf>>>; 4],
}

impl Guids {
    pub fn paths(&self, files: &dyn Files) -> &[PathBuf] {
        self.paths.get_or_init(|| files.list(Path::new("")).into_iter().flatten().collect())
    }

    /// The path that has this guid, in the Unity project of the file `near`. The set may have only
    /// its `.meta` file.
    pub fn find(&self, files: &dyn Files, guid: u128, near: &Path, among: Among) -> Option<&Path> {
        let holders = self.holders[among as usize].get_or_init(|| self.read(files, among));
        let project = unity_project(near);
        let candidates = holders.get(&guid)?.iter().filter(|path| unity_project(path) == project);
        let nearness = |path: &&Path| zip(*path, near).take_while(|(a, b)| a == b).count();
        candidates.map(PathBuf::as_path).max_by_key(nearness)
    }

    fn read(&self, files: &dyn Files, among: Among) -> HashMap<u128, Vec<PathBuf>> {
        let mut holders = HashMap::<_, Vec<_>>::default();
        for meta in self.paths(files).iter().filter(|path| Role::of(path) == Role::Meta) {
            let path = meta.with_extension("");
            if Among::of(&path) == among
                && let Some(guid) = guid_of(files, &path)
            {
                holders.entry(guid).or_default().push(path);
            }
        }
        holders
    }
}
