//! The Editor script that program sources point at. The SDK's plain source loses initial values and
//! network metadata, and can restore an old program.

use std::fs;
use std::path::{Path, PathBuf};

use udonasm::project::Role;
use udonasm::{FileKind, Format};
use walkdir::DirEntry;

use super::meta::{derived_guid, guid_of, meta_path};
use crate::cli::console::Console;
use crate::cli::disk::{read_head, walk};
use crate::cli::failure::Failure;
use crate::cli::outputs::seal::checksum;

/// Changing it would orphan every program source.
const GUID: &str = "5d0a5c1e7b3f4a6e9c2d8b41f07e6a93";

/// That of the SDK's `UdonProgramAsset`, at which release 0.1.0 pointed its sources.
const PLAIN_GUID: &str = "264ec3c8a1d423f42a144da0df6c5ebe";

const TEXT: &str = include_str!("UdonasmProgramAsset.cs");
/// The checksums of the earlier releases' texts, which are upgraded.
const RELEASED: [&str; 1] = ["37ff34f35b524de5"];
const OLD_SDK_SWITCH: &str = "#define SDK_WITHOUT_NETWORK_METADATA";
const NAME: &str = "UdonasmProgramAsset.cs";
const SDK_SOURCE: &str =
    "Packages/com.vrchat.worlds/Editor/Udon/ProgramSources/UdonProgram/UdonProgramAsset.cs";

/// The text of a program source called `name`.
pub fn source(name: &str, compiled_guid: u128) -> String {
    udonasm::program_source_asset(name, GUID, compiled_guid)
}

/// Whether a file is a source with this script, or with the plain one that it replaces.
pub fn is_source(text: &str) -> bool {
    [GUID, PLAIN_GUID].iter().any(|guid| text.contains(&reference(guid)))
}

fn reference(guid: &str) -> String {
    format!("m_Script: {{fileID: 11500000, guid: {guid},")
}

/// The files to write so that the project has the script. With its first copy, the sources of an
/// earlier release are pointed at it.
pub fn files(project: &Path, console: &Console) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
    let assets = project.join("Assets");
    let usual = assets.join("Udonasm").join("Editor").join(NAME);
    let is_ours = |path: &PathBuf| {
        path.ends_with(NAME)
            && guid_of(path).ok().flatten().is_some_and(|it| format!("{it:032x}") == GUID)
    };
    let all = || walk(&assets, usize::MAX).flatten().map(DirEntry::into_path);
    // It may have been moved in the editor, and a second copy wouldn't compile.
    let found = Some(usual.clone()).filter(is_ours).or_else(|| all().find(is_ours));
    let path = found.clone().unwrap_or(usual);
    let is_old_sdk = fs::read_to_string(project.join(SDK_SOURCE))
        .is_ok_and(|text| !text.contains("GetLastNetworkCallingMetadata"));
    let text = if is_old_sdk { format!("{OLD_SDK_SWITCH}\n{TEXT}") } else { TEXT.to_owned() };
    let mut files = Vec::new();
    match fs::read(&path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
        Ok(existing) if checksum(&existing) == checksum(&text) => {}
        Ok(existing) if !is_unedited(&existing) => {
            console
                .note(&path, "this was edited, so it is kept; delete it to have it written anew");
        }
        _ => files.push((path.clone(), text.into_bytes())),
    }
    if found.is_none() {
        files.push((meta_path(&path), meta().into_bytes()));
        for (path, text) in all().filter_map(|path| Some((path.clone(), released_source(&path)?))) {
            console
                .note(&path, "this program source now keeps initial values and network metadata");
            files.push((path, text.replacen(&reference(PLAIN_GUID), &reference(GUID), 1).into()));
        }
    }
    Ok(files)
}

fn is_unedited(script: &str) -> bool {
    let script = script.trim_start_matches('\u{FEFF}').trim_start_matches(OLD_SDK_SWITCH);
    let found = checksum(script.trim_start());
    found == checksum(TEXT) || RELEASED.contains(&&*found)
}

/// The text of a plain source, if udonasm wrote it: its compiled asset's guid follows from its own.
fn released_source(path: &Path) -> Option<String> {
    let head = read_head(Some(path).filter(|path| Role::of(path) == Role::Program(Format::Asset))?)
        .ok()?;
    let FileKind::Source { compiled: Some(compiled), .. } = FileKind::of(&head) else {
        return None;
    };
    let is_ours = compiled == derived_guid(&format!("{:032x}", guid_of(path).ok()??));
    fs::read_to_string(path).ok().filter(|text| is_ours && text.contains(&reference(PLAIN_GUID)))
}

fn meta() -> String {
    let importer = [
        "externalObjects: {}",
        "serializedVersion: 2",
        "defaultReferences: []",
        "executionOrder: 0",
        "icon: {instanceID: 0}",
        "userData: ",
        "assetBundleName: ",
        "assetBundleVariant: ",
    ];
    format!("fileFormatVersion: 2\nguid: {GUID}\nMonoImporter:\n  {}\n", importer.join("\n  "))
}
