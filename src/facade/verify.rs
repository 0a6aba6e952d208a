//! Proves that a compiled file comes back from its text, and shows the difference if it doesn't.

use std::fmt;

use crate::assemble;
use crate::container::Error;
use crate::container::asset::{self, Envelope};
use crate::container::odin::Reader;
use crate::container::{Opened, codec};
use crate::facade::disassemble::disassemble;
use crate::facade::file;
use crate::program::Program;
use crate::project::input::{Note, open, program_of};

/// What a round trip through text showed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// The file came back byte for byte.
    Identical,
    /// The blob and the asset's fields came back, in other bytes around them.
    Equivalent(Note),
    /// Something didn't come back.
    Different(Mismatch),
}

/// Where a round trip first differs. Its message gives the place and both sides.
#[derive(Debug)]
pub struct Mismatch {
    place: String,
    original: String,
    rebuilt: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the round trip differs {}\n  original: {}\n  rebuilt:  {}",
            self.place, self.original, self.rebuilt
        )
    }
}

/// Disassembles the content of a compiled file, assembles the text, and compares.
///
/// ```
/// use udonasm::{Format, Verdict};
///
/// let asset = udonasm::save(&udonasm::assemble(".code_start NOP .code_end")?, Format::Asset)?;
/// assert!(matches!(udonasm::verify(&asset)?, Verdict::Identical));
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn verify(bytes: &[u8]) -> Result<Verdict, Error> {
    let (envelope, format) = match open(bytes)? {
        Opened::Compiled(envelope, format) => (envelope, format),
        Opened::Text(..) => return Err(Error::NotCompiled),
    };
    let (original, _) = program_of(&envelope)?;
    let rebuilt = assemble::assemble(&disassemble(&original)?)?;
    let blob = codec::encode(&rebuilt)?;
    if let Some(mismatch) =
        blob_mismatch(&envelope.blob, &blob).or_else(|| field_mismatch(&original, &rebuilt))
    {
        return Ok(Verdict::Different(mismatch));
    }
    let written = file::wrap(&rebuilt, blob, format)?;
    Ok(if written == bytes {
        Verdict::Identical
    } else if !asset::extras(&envelope.outline, &original, format)?.is_empty() {
        Verdict::Equivalent(Note::Extras)
    } else {
        Verdict::Equivalent(explain(&envelope, &written)?)
    })
}

fn explain(original: &Envelope, written: &[u8]) -> Result<Note, Error> {
    Ok(match open(written)? {
        _ if original.has_stale_base64 => Note::StaleBase64,
        Opened::Compiled(rebuilt, _) if rebuilt.compressed != original.compressed => {
            match original.compressed.starts_with(&rebuilt.compressed) {
                true => Note::Padding,
                false => Note::OtherCompression,
            }
        }
        _ => Note::OtherLayout,
    })
}

fn blob_mismatch(original: &[u8], rebuilt: &[u8]) -> Option<Mismatch> {
    if original == rebuilt {
        return None;
    }
    let offset = original.iter().zip(rebuilt).take_while(|(a, b)| a == b).count();
    Some(Mismatch {
        place: format!("at offset {offset:#x} of the blob"),
        original: entry_at(original, offset),
        rebuilt: entry_at(rebuilt, offset),
    })
}

/// The entry that holds a byte, and the bytes from there on.
fn entry_at(blob: &[u8], offset: usize) -> String {
    let mut reader = Reader::new(blob);
    while let Ok(entry) = reader.entry() {
        if reader.offset() > offset {
            return format!(
                "{entry} (bytes {}…)",
                const_hex::encode(&blob[offset..blob.len().min(offset + 8)])
            );
        }
    }
    "the end of the blob".to_owned()
}

fn field_mismatch(original: &Program, rebuilt: &Program) -> Option<Mismatch> {
    fn compare<T: PartialEq + fmt::Debug>(
        what: &str,
        original: &T,
        rebuilt: &T,
    ) -> Option<Mismatch> {
        (original != rebuilt).then(|| Mismatch {
            place: format!("in {what}"),
            original: format!("{original:?}"),
            rebuilt: format!("{rebuilt:?}"),
        })
    }
    compare("the asset's fields", &original.container, &rebuilt.container)
        .or_else(|| compare("the network entry points", &original.network, &rebuilt.network))
        .or_else(|| compare("the Unity objects", &original.unity_objects, &rebuilt.unity_objects))
}
