//! The list as 20kdc publishes it: JSON, plain or packed with xz.

use std::collections::BTreeMap;
use std::io::{self, Write};

use foldhash::HashMap;
use serde::Deserialize;

use super::corrections::correct;
use super::{Api, Cause, Extern, Members, TypeFacts, owner_of};
use crate::base::limits::Limit;

const XZ_MAGIC: &[u8] = b"\xFD7zXZ\0";

#[derive(Deserialize)]
struct List {
    version: Option<String>,
    types: HashMap<String, Type>,
    events: BTreeMap<String, Event>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Type {
    enum_values: BTreeMap<String, i64>,
    externs: BTreeMap<String, Extern>,
}

#[derive(Deserialize)]
struct Event {
    #[serde(default)]
    parameters: Vec<(String, String)>,
}

/// A buffer that refuses to grow past the inflated-size limit.
struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Limit::INFLATED_SIZE.check(self.0.len() + bytes.len()).map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn read(file: &[u8]) -> Result<Api, Cause> {
    let mut unpacked = Capped(Vec::new());
    let mut bytes = file;
    if bytes.starts_with(XZ_MAGIC) {
        lzma_rs::xz_decompress(&mut bytes, &mut unpacked)?;
        bytes = &unpacked.0;
    }
    let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let List { version, types, events } = serde_json::from_slice(json)?;
    let mut owners: HashMap<String, Members> = HashMap::default();
    for (name, Type { enum_values, externs }) in types {
        owners.entry(name).or_default().enum_values = enum_values;
        // An extern's signature may start with another name than that of its type.
        for (signature, mut found) in externs {
            correct(&signature, &mut found);
            let owner = owners.entry(owner_of(&signature).to_owned()).or_default();
            owner.externs.insert(signature, found);
        }
    }
    let facts = |members: Members| TypeFacts { packed: 0..0, members: members.into() };
    Ok(Api {
        version,
        types: owners.into_iter().map(|(name, owner)| (name, facts(owner))).collect(),
        events: events.into_iter().map(|(name, event)| (name, event.parameters)).collect(),
        packed: Vec::new(),
    })
}
