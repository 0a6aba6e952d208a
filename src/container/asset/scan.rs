//! Finds fields in Unity's YAML without parsing it, so the start of a file is enough.

use memchr::memmem;

use super::fields::{BASE64_STRING, COMPRESSED};
use crate::program::Container;

pub const ASSEMBLY: &str = "udonAssembly";
const COMPILED_ASSET: &str = "serializedUdonProgramAsset";

/// The guid of the SDK's `UdonAssemblyProgramAsset` script.
const ASSEMBLY_SCRIPT_GUID: u128 = 0x2220_3902_d63d_ec94_194f_efc3_e155_c43b;

/// A program is known by its fields, since exporters change the script's guid.
pub fn is_program_asset(text: &str) -> bool {
    has_key(text, COMPRESSED) || has_key(text, BASE64_STRING)
}

pub fn has_program_script(text: &str) -> bool {
    let sdk_script = Container::default().script.file;
    sdk_script.is_some_and(|(guid, _)| guid_in(text, "m_Script") == Some(&guid))
}

pub fn is_source_asset(text: &str) -> bool {
    has_key(text, COMPILED_ASSET) || has_key(text, ASSEMBLY)
}

/// Every script but Udon Assembly's own is a compiler's, which fills the constants in afterwards.
pub fn is_handwritten_source(text: &str) -> bool {
    guid_in(text, "m_Script").and_then(number).is_none_or(|guid| guid == ASSEMBLY_SCRIPT_GUID)
}

pub fn compiled_asset(text: &str) -> Option<u128> {
    number(guid_in(text, COMPILED_ASSET)?)
}

/// The guid of an UdonSharp source's script.
pub fn script(text: &str) -> Option<u128> {
    number(guid_in(text, "sourceCsScript")?)
}

fn number(guid: &str) -> Option<u128> {
    u128::from_str_radix(guid, 16).ok()
}

/// The guid of the reference that is the value of `field`.
fn guid_in<'a>(text: &'a str, field: &str) -> Option<&'a str> {
    let reference = text[keys(text.as_bytes(), field).next()?..].split('}').next()?;
    reference.split_once("guid:")?.1.trim_start().get(..32)
}

fn has_key(text: &str, field: &str) -> bool {
    keys(text.as_bytes(), field).next().is_some()
}

/// The offset after the colon of each line that starts with `field:`.
pub fn keys<'a>(text: &'a [u8], field: &'a str) -> impl Iterator<Item = usize> + 'a {
    memmem::find_iter(text, field).filter_map(move |at| value_start(text, at, field))
}

pub fn value_start(text: &[u8], at: usize, field: &str) -> Option<usize> {
    let is_key = text[at..].strip_prefix(field.as_bytes())?.starts_with(b":");
    let starts_line = || {
        text[..at]
            .iter()
            .rfind(|&&byte| byte != b' ')
            .is_none_or(|&byte| matches!(byte, b'\n' | b'\r'))
    };
    (is_key && starts_line()).then_some(at + field.len() + 1)
}
