//! Guids, and the `.meta` files that hold them.

use std::fs;
use std::path::{Path, PathBuf};

use udonasm::project::guid_in_meta;
use uuid::Uuid;

use crate::cli::failure::Failure;

/// Keeps these guids apart from any other tool's. Changing it would orphan every program.
const GUID_NAMESPACE: Uuid = Uuid::from_u128(0x7564_6f6e_6173_4d2d_8775_6964_732d_7631);

pub fn derived_guid(key: &str) -> u128 {
    Uuid::new_v5(&GUID_NAMESPACE, key.as_bytes()).as_u128()
}

pub fn meta_path(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}

pub fn guid_of(asset: &Path) -> Result<Option<u128>, Failure> {
    let path = meta_path(asset);
    if !path.exists() {
        return Ok(None);
    }
    let guid = guid_in_meta(&fs::read(&path).map_err(Failure::read(&path))?);
    guid.map(Some).ok_or_else(|| Failure::refused(&path, "the file has no guid"))
}

pub fn meta(guid: u128) -> String {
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
