//! Which class a type id names.

use sha2::{Digest, Sha256};

use super::names::Role;
use super::script::Script;
use super::set::Project;

impl Project {
    /// The full name of the class that UdonSharp knows by this id. A base class has no program of its
    /// own, and is found only if its script is in the project.
    pub fn class(&self, type_id: i64) -> Option<&str> {
        let classes = self.classes.get_or_init(|| {
            let names = self.all_paths().iter().flat_map(|path| match Role::of(path) {
                Role::Script => self.read(path).map(|it| Script::new(it).types()).ok(),
                Role::Program(_) => {
                    // A large text is assembled on the thread pool, where a waiting thread takes up
                    // other jobs, and one of those may be waiting for this very table.
                    let input = self.own(path).ok()?.into_input().ok();
                    let compiled = input.filter(|input| input.text().is_none())?;
                    Some(vec![compiled.into_program(None).ok()?.class_name()?])
                }
                _ => None,
            });
            names.flatten().map(|name| (id_of(&name), name)).collect()
        });
        classes.get(&type_id).map(String::as_str)
    }
}

pub fn id_of(full_name: &str) -> i64 {
    i64::from_le_bytes(Sha256::digest(full_name).first_chunk().copied().unwrap_or_default())
}
