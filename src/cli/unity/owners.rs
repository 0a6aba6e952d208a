//! Remembers which input each program source was made from, so that no other takes it over.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::cli::failure::Failure;
use crate::cli::outputs::names::way_from;

const FILE: &str = "ProjectSettings/udonasm.json";

pub struct Owners {
    root: PathBuf,
    /// From a source's guid to the input's path, as seen from the project.
    inputs: BTreeMap<String, String>,
}

impl Owners {
    pub fn of(project: &Path) -> Result<Self, Failure> {
        let path = project.join(FILE);
        let inputs = match std::fs::read_to_string(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(BTreeMap::new()),
            text => {
                text.and_then(|text| Ok(serde_json::from_str(text.trim_start_matches('\u{FEFF}'))?))
            }
        };
        let root = project.canonicalize().map_err(Failure::read(project))?;
        Ok(Self { root, inputs: inputs.map_err(Failure::read(&path))? })
    }

    /// `input` is absolute, here and below.
    pub fn guids_of(&self, input: &Path) -> Vec<u128> {
        let name = way_from(&self.root, input);
        let owned = self.inputs.iter().filter(|(_, owner)| **owner == name);
        owned.filter_map(|(guid, _)| u128::from_str_radix(guid, 16).ok()).collect()
    }

    /// An input that is gone owns nothing, so one that was moved finds its source again.
    pub fn is_taken(&self, guid: u128) -> bool {
        self.inputs.get(&format!("{guid:032x}")).is_some_and(|owner| self.root.join(owner).exists())
    }

    pub fn assign(&mut self, guid: u128, input: &Path) {
        self.inputs.insert(format!("{guid:032x}"), way_from(&self.root, input));
    }

    /// The file's path below the project, and its content.
    pub fn file(&self) -> (&'static str, Vec<u8>) {
        (FILE, format!("{:#}\n", serde_json::json!(self.inputs)).into_bytes())
    }
}
