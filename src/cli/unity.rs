//! Puts a compiled program into a Unity project, with the files that let the editor use it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use udonasm::{Format, Program};
use uuid::Uuid;
use walkdir::WalkDir;

use super::batch::Outcome;
use super::console::Console;
use super::failure::Failure;
use super::inputs::{PROGRAM_FOLDER, Source, is_standard_stream};
use super::outputs::Staged;

/// Where new program sources go, below `Assets`.
const SOURCE_FOLDER: &str = "UdonPrograms";

/// Keeps these guids apart from any other tool's. Changing it would orphan every program.
const GUID_NAMESPACE: Uuid = Uuid::from_u128(0x7564_6f6e_6173_4d2d_8775_6964_732d_7631);

pub struct Project {
    assets: PathBuf,
    installed: HashSet<PathBuf>,
}

impl Project {
    pub fn new(root: &Path) -> Self {
        Self { assets: root.join("Assets"), installed: HashSet::new() }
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
        let relative = source.relative.with_extension("asset");
        let key: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        let fresh_guid = derived_guid(&key.join("/"));
        let source_path = self.source_path(&relative, fresh_guid);
        if !self.installed.insert(source_path.clone()) {
            return Err(Failure::refused(
                &source.path,
                "another input has the same program source",
            ));
        }
        let source_guid = guid_of(&source_path)?.unwrap_or(fresh_guid);
        // The editor deletes a compiled asset that isn't named after its source's guid.
        let name = format!("{source_guid:032x}");
        let compiled_path = self.assets.join(PROGRAM_FOLDER).join(&name).with_extension("asset");
        let compiled_guid = guid_of(&compiled_path)?.unwrap_or_else(|| derived_guid(&name));
        if program.name().is_some_and(|given| given != name) {
            console.note(
                &source.path,
                "the asset is named after its program source's guid, not by `.name`",
            );
        }
        program.set_name(name);
        let compiled =
            udonasm::save(&program, Format::Asset).map_err(Failure::input(&source.path))?;
        let stem = source_path.file_stem().unwrap_or_default().to_string_lossy();
        let pointer = udonasm::program_source_asset(&stem, compiled_guid);
        check_replaceable(&source_path, &pointer)?;

        let mut files =
            vec![(compiled_path.clone(), compiled), (source_path.clone(), pointer.into_bytes())];
        let metas =
            [(meta_path(&compiled_path), compiled_guid), (meta_path(&source_path), source_guid)];
        files.extend(
            metas
                .into_iter()
                .filter(|(path, _)| !path.exists())
                .map(|(path, guid)| (path, meta(guid).into_bytes())),
        );
        let outcome = write_all(&files)?;
        let risk = match program.has_network_entry_points() {
            true => {
                "this program's network metadata (`.network`) is lost whenever Unity refreshes its program source"
            }
            false => {
                "this route can lose network metadata when Unity refreshes the program source; this program has none"
            }
        };
        console.warn(&source.path, risk);
        console.note(&source_path, "give this program source to an UdonBehaviour");
        Ok(outcome)
    }

    /// The usual place, unless the source has since been moved or renamed in the editor.
    fn source_path(&self, relative: &Path, guid: u128) -> PathBuf {
        let usual = self.assets.join(SOURCE_FOLDER).join(relative);
        if meta_path(&usual).exists() {
            return usual;
        }
        let assets = WalkDir::new(&self.assets)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path);
        let mut assets =
            assets.filter(|path| path.extension().is_some_and(|extension| extension == "asset"));
        assets.find(|path| guid_of(path).is_ok_and(|found| found == Some(guid))).unwrap_or(usual)
    }
}

/// Nothing is replaced until all of the files are ready.
fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<Outcome, Failure> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(Failure::write(path))?;
        staged.push(Staged::new(path, bytes)?);
    }
    let outcome =
        Outcome::yes(if staged.iter().any(Staged::changes_file) { "written" } else { "unchanged" });
    staged.into_iter().try_for_each(Staged::commit).map(|()| outcome)
}

/// Only a program source like ours may be overwritten.
fn check_replaceable(path: &Path, ours: &str) -> Result<(), Failure> {
    let script = ours.lines().find(|line| line.contains("m_Script")).unwrap_or(ours).trim();
    match fs::read(path) {
        Ok(existing) if !String::from_utf8_lossy(&existing).contains(script) => Err(
            Failure::refused(path, "another kind of asset is in the place of the program source"),
        ),
        _ => Ok(()),
    }
}

fn derived_guid(key: &str) -> u128 {
    Uuid::new_v5(&GUID_NAMESPACE, key.as_bytes()).as_u128()
}

fn meta_path(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}

fn guid_of(asset: &Path) -> Result<Option<u128>, Failure> {
    let path = meta_path(asset);
    if !path.exists() {
        return Ok(None);
    }
    let meta = fs::read_to_string(&path).map_err(Failure::read(&path))?;
    let guid = meta
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("guid:")?.trim(), 16).ok());
    guid.map(Some).ok_or_else(|| Failure::refused(&path, "the file has no guid"))
}

fn meta(guid: u128) -> String {
    let importer = [
        "externalObjects: {}",
        "mainObjectFileID: 11400000",
        "userData: ",
        "assetBundleName: ",
        "assetBundleVariant: ",
    ];
    format!(
        "fileFormatVersion: 2\nguid: {guid:032x}\nNativeFormatImporter:\n  {}\n",
        importer.join("\n  ")
    )
}
