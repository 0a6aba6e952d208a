//! Puts a compiled program into a Unity project, with the files that let the editor use it.

mod meta;
mod owners;
mod places;
mod script;

use std::fs;
use std::path::{Path, PathBuf};

use udonasm::{Format, Program};

use self::meta::{derived_guid, guid_of, meta, meta_path};
use self::owners::Owners;
use self::places::{Place, Places};
use super::batch::Outcome;
use super::console::Console;
use super::disk::{folder_of, is_standard_stream};
use super::failure::{Failure, shown};
use super::inputs::Source;
use super::outputs::Overwrite;
use super::staging;

pub struct Project {
    root: PathBuf,
    overwrite: Overwrite,
    places: Places,
    owners: Owners,
    has_script: bool,
}

impl Project {
    pub fn open(root: &Path, overwrite: Overwrite) -> Result<Self, Failure> {
        let is_empty = || root.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if !root.join("Assets").is_dir() && (!is_empty() || root.ends_with("Assets")) {
            return Err(Failure::refused(
                root,
                "not a Unity project: there is no `Assets` folder in it",
            ));
        }
        Ok(Self {
            root: root.to_owned(),
            overwrite,
            places: Places::of(root),
            owners: Owners::of(root)?,
            has_script: false,
        })
    }

    pub fn install(
        &mut self,
        source: &Source,
        mut program: Program,
        console: &Console,
    ) -> Result<Outcome, Failure> {
        if is_standard_stream(&source.path) {
            return Err(Failure::Usage(
                "`--unity-project` names a program after its file, so it can't read standard input",
            ));
        }
        let input = folder_of(&source.path).join(source.path.file_name().unwrap_or_default());
        let is_recorded = !self.owners.guids_of(&input).is_empty();
        let places = self.places.find(&input, &source.relative, &self.owners)?;
        let (given_name, mut files) = (program.name().map(str::to_owned), Vec::new());
        for place in &places {
            if !is_recorded && place.path.exists() {
                console.note(
                    &place.path,
                    format_args!(
                        "from now on, this program source belongs to {}",
                        shown(&source.path)
                    ),
                );
            }
            files.extend(self.files(place, &mut program, &source.path)?);
        }
        if given_name.is_some_and(|given| Some(&*given) != program.name()) {
            console.note(
                &source.path,
                "the asset is named after its program source's guid, not by `.name`",
            );
        }
        places.iter().for_each(|place| self.owners.assign(place.guid, &input));
        let (owners, content) = self.owners.file();
        files.push((self.root.join(owners), content));
        if !self.has_script {
            let mut more = script::files(&self.root, console)?;
            more.retain(|(path, _)| files.iter().all(|(written, _)| written != path));
            files.extend(more);
        }
        for (path, _) in &files {
            fs::create_dir_all(path.parent().unwrap_or(path)).map_err(Failure::write(path))?;
        }
        let outcome = Outcome::written(staging::write_all(&files)?);
        self.has_script = true;
        console.note(&places[0].path, "give this program source to an UdonBehaviour (this route is untried in the Unity editor)");
        Ok(outcome)
    }

    /// The program source, the compiled asset, and the `.meta` files that they lack.
    fn files(
        &self,
        source: &Place,
        program: &mut Program,
        input: &Path,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
        let name = format!("{:032x}", source.guid);
        let compiled = self.places.compiled_asset(source.guid);
        let compiled_guid = guid_of(&compiled)?.unwrap_or_else(|| derived_guid(&name));
        program.set_name(name);
        let asset = udonasm::save(program, Format::Asset).map_err(Failure::input(input))?;
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let pointer = script::source(&stem, compiled_guid);
        self.overwrite.check(&compiled, Format::Asset)?;
        if !self.overwrite.force && !is_replaceable(&source.path) {
            return Err(Failure::in_the_way(&source.path, "another kind of asset"));
        }
        let metas = [(meta_path(&compiled), compiled_guid), (meta_path(&source.path), source.guid)];
        let metas = metas.into_iter().filter(|(path, _)| !path.exists());
        let assets = [(compiled, asset), (source.path.clone(), pointer.into_bytes())];
        Ok(assets
            .into_iter()
            .chain(metas.map(|(path, guid)| (path, meta(guid).into_bytes())))
            .collect())
    }
}

/// Only a program source like ours may be overwritten.
fn is_replaceable(path: &Path) -> bool {
    match fs::read(path) {
        Ok(existing) => {
            existing.is_empty() || script::is_source(&String::from_utf8_lossy(&existing))
        }
        Err(_) => !path.exists(),
    }
}
