//! The last line of a text that udonasm wrote, which proves later that nobody has edited it.

use sha2::{Digest, Sha256};

const WORDS: &str = "udonasm replaces this file only while it is unedited. Checksum";

/// `comment` starts a comment in the text's language.
pub fn sealed(text: &str, comment: &str) -> String {
    format!("{}\n\n{comment} {WORDS}: {}\n", text.trim_end(), checksum(text))
}

/// Whether putting `new` in the place of `old` loses nothing that a person wrote.
pub fn is_replaceable(old: &str, new: &str, comment: &str) -> bool {
    let body = &old[..old.trim_end().rfind('\n').unwrap_or(0)];
    [sealed(body, comment), new.to_owned()].iter().any(|ours| checksum(ours) == checksum(old))
}

/// The same after git or an editor has changed the line ends, or added a byte order mark.
pub fn checksum(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}').trim_end().replace("\r\n", "\n");
    const_hex::encode(&Sha256::digest(text)[..8])
}
