//! VRChat's own samples. The SDK is seldom committed, but Unity compiles its programs into each
//! project's `SerializedUdonPrograms`, where only their names tell them from the user's.

use std::path::Path;

use super::names::{Role, guid_in_name, project_path};
use super::set::Project;

const PACKAGES: &str = "Packages/com.vrchat.";

/// Where earlier SDKs put theirs. People keep programs of their own there too.
const FOLDERS: [&str; 4] =
    ["Assets/VRChat Examples/", "Assets/VRCSDK/", "Assets/Udon/Examples/", "Assets/UdonSharp/"];

/// Whether this is the guid of one of their program sources or prefabs.
pub fn is_sample(guid: u128) -> bool {
    include_str!("samples.txt").contains(&format!("{guid:032x}"))
}

fn is_in_sdk(path: &Path) -> bool {
    let path = project_path(path);
    path.starts_with(PACKAGES) || FOLDERS.iter().any(|folder| path.starts_with(folder))
}

impl Project {
    /// Whether a file is a sample that is only met on the way: neither it nor the SDK was named.
    pub(crate) fn is_unasked_sample(&self, path: &Path) -> bool {
        let asks = |place: &Path| {
            place == path || (path.starts_with(place) && is_in_sdk(&place.join("_")))
        };
        self.is_sample(path) && !self.places().any(asks)
    }

    /// Whether a program, a scene or a prefab came with the SDK. One that was moved is the user's.
    fn is_sample(&self, path: &Path) -> bool {
        let source = self.source_of(path).unwrap_or(path);
        match guid_in_name(source) {
            _ if project_path(source).starts_with(PACKAGES) => true,
            Some(missing_source) => is_sample(missing_source),
            None if Role::of(source) == Role::Scene => is_in_sdk(source),
            None => is_in_sdk(source) && self.guid_of(source).is_some_and(is_sample),
        }
    }
}
