//! Writes a Unity asset by template, since no YAML library has Unity's layout.

use std::borrow::Cow;
use std::fmt::Write;

use super::fields::{BASE64_STRING, COMPRESSED, SIGNATURE, StoredBlob};
use crate::base::limits::Limit;
use crate::program::{Generation, NetworkEntry, Program, UnityObject};

/// How every `MonoBehaviour` asset starts, up to its script.
pub const HEADER: &str = "\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!114 &11400000
MonoBehaviour:
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
  m_GameObject: {fileID: 0}
  m_Enabled: 1
  m_EditorHideFlags: 0
";

pub fn write_yaml(program: &Program, blob: &[u8]) -> Result<String, Limit> {
    let stored = StoredBlob::of(program, blob);
    let long_fields =
        2 * (stored.compressed.len() + program.container.signature.len()) + stored.base64.len();
    let yaml = document(program, stored);
    Limit::YAML_SIZE.check(yaml.len().saturating_sub(long_fields)).map(|()| yaml)
}

pub fn document(program: &Program, StoredBlob { compressed, base64 }: StoredBlob) -> String {
    let container = &program.container;
    let mut yaml = preamble(&container.script, container.name.as_deref().unwrap_or_default());
    if container.generation >= Generation::Compressed {
        field(&mut yaml, COMPRESSED, &const_hex::encode(compressed));
    }
    field(&mut yaml, BASE64_STRING, &base64);
    if container.generation >= Generation::Signed {
        field(&mut yaml, SIGNATURE, &const_hex::encode(&container.signature));
    }
    list(&mut yaml, "  programUnityEngineObjects", &program.unity_objects, |object| {
        format!("  - {}\n", reference(object))
    });
    if container.generation >= Generation::Networked {
        list(&mut yaml, "  networkCallingEntrypointMetadata", &program.network, network_row);
    }
    field(&mut yaml, "serializationDataFormat", "0");
    if container.crlf { yaml.replace('\n', "\r\n") } else { yaml }
}

/// The text of a program source called `name`, of the class whose script has `script_guid`. Through
/// it an UdonBehaviour uses the compiled asset that has `compiled_guid`.
pub fn program_source_asset(name: &str, script_guid: &str, compiled_guid: u128) -> String {
    let script = UnityObject { file_id: 11_500_000, file: Some((script_guid.to_owned(), 3)) };
    let compiled =
        UnityObject { file_id: 11_400_000, file: Some((format!("{compiled_guid:032x}"), 2)) };
    let mut yaml = preamble(&script, name);
    field(&mut yaml, "serializedUdonProgramAsset", &reference(&compiled));
    yaml
}

/// The lines before the fields of an asset's own script.
fn preamble(script: &UnityObject, name: &str) -> String {
    let mut yaml = HEADER.to_owned();
    field(&mut yaml, "m_Script", &reference(script));
    field(&mut yaml, "m_Name", &quote(name));
    field(&mut yaml, "m_EditorClassIdentifier", "");
    yaml
}

fn field(yaml: &mut String, key: &str, value: &str) {
    yaml.extend(["  ", key, ": ", value, "\n"]);
}

fn list<T>(yaml: &mut String, key: &str, rows: &[T], row: impl Fn(&T) -> String) {
    yaml.extend([key, if rows.is_empty() { ": []\n" } else { ":\n" }]);
    yaml.extend(rows.iter().map(row));
}

fn reference(object: &UnityObject) -> String {
    match &object.file {
        Some((guid, kind)) => format!("{{fileID: {}, guid: {guid}, type: {kind}}}", object.file_id),
        None => format!("{{fileID: {}}}", object.file_id),
    }
}

fn network_row(entry: &NetworkEntry) -> String {
    let mut yaml =
        format!("  - _maxEventsPerSecond: {}\n    _name: {}\n", entry.rate, quote(&entry.name));
    list(&mut yaml, "    _parameters", &entry.parameters, |parameter| {
        format!("    - _name: {}\n      _type: {}\n", quote(&parameter.name), parameter.type_number)
    });
    yaml
}

/// A string as Unity writes it: plain, in single quotes, or escaped if it isn't printable ASCII.
fn quote(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        let is_indicator = |sign| text == sign || text.starts_with(&format!("{sign} "));
        let needs_quotes = text.starts_with(|c| " !\"#%&'*,>@[]`{|}".contains(c))
            || ["-", "?"].into_iter().any(is_indicator)
            || text.ends_with([' ', ':'])
            || text.contains(": ")
            || text.contains(" #");
        return if needs_quotes {
            format!("'{}'", text.replace('\'', "''")).into()
        } else {
            text.into()
        };
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        let _ = match (character, u32::from(character)) {
            ('"' | '\\', _) => write!(quoted, "\\{character}"),
            (' '..='~', _) => quoted.write_char(character),
            (_, code @ ..=0xFF) => write!(quoted, "\\x{code:02X}"),
            (_, code @ ..=0xFFFF) => write!(quoted, "\\u{code:04X}"),
            (_, code) => write!(quoted, "\\U{code:08X}"),
        };
    }
    (quoted + "\"").into()
}
