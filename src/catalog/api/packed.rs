//! The list as it is installed. A program calls the externs of a few types, so each type's members
//! are compressed by themselves, and only the index is read at once.
//!
//! The file is [`MAGIC`], a CRC-32 of the rest, the [`Index`] as a line of JSON, and the members.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde::{Deserialize, Serialize};

use super::{Api, Cause, Members, TypeFacts};
use crate::base::limits::Limit;

/// The number is that of the form. A later release must still read this one.
const MAGIC: &[u8] = b"udonasm api 1\n";

#[derive(Deserialize, Serialize)]
struct Index {
    version: Option<String>,
    events: BTreeMap<String, Vec<(String, String)>>,
    /// Each type's name, a text that isn't read, and the length of its members, in the order of those.
    types: Vec<(String, Option<String>, usize)>,
}

pub fn is_packed(file: &[u8]) -> bool {
    file.starts_with(&MAGIC[..MAGIC.len() - 2])
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub fn read(file: &[u8]) -> Result<Api, Cause> {
    let checked = file.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (_, body) = checked.filter(|(sum, body)| **sum == checksum(body)).ok_or(Cause::Packed)?;
    let (index, packed) = body.split_at(memchr::memchr(b'\n', body).ok_or(Cause::Packed)? + 1);
    let Index { version, events, types } = serde_json::from_slice(index)?;
    let mut api = Api { version, events, packed: packed.to_vec(), ..Api::default() };
    api.types.reserve(types.len());
    let mut end = 0_usize;
    for (name, _, length) in types {
        let start = end;
        end = end.checked_add(length).filter(|&end| end <= packed.len()).ok_or(Cause::Packed)?;
        api.types.insert(name, TypeFacts { packed: start..end, ..TypeFacts::default() });
    }
    Ok(api)
}

/// The checksum has ruled out damage.
pub fn members(packed: &[u8]) -> Members {
    let mut json = Vec::new();
    let limit = Limit::INFLATED_SIZE.maximum() as u64;
    let unpacked = DeflateDecoder::new(packed).take(limit).read_to_end(&mut json);
    unpacked.ok().and_then(|_| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

pub fn write(api: &Api) -> Vec<u8> {
    let in_memory = "JSON with string keys is always written to memory";
    let (mut types, mut packed) = (Vec::new(), Vec::new());
    for (name, facts) in api.types.iter().collect::<BTreeMap<_, _>>() {
        let start = packed.len();
        let json = serde_json::to_vec(api.members(facts)).expect(in_memory);
        let mut encoder = DeflateEncoder::new(&mut packed, Compression::default());
        encoder.write_all(&json).and_then(|()| encoder.finish()).expect(in_memory);
        types.push((name.clone(), None, packed.len() - start));
    }
    let index = Index { version: api.version.clone(), events: api.events.clone(), types };
    let body = [serde_json::to_vec(&index).expect(in_memory), b"\n".into(), packed].concat();
    [MAGIC, &checksum(&body), &body].concat()
}
