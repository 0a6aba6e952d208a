//! The last line of a text that udonasm wrote, which proves later that nobody has edited it.

use sha2::{Digest, Sha256};

/// The line that follows `text`, without what starts a comment.
pub fn of(text: &str) -> String {
    format!("udonasm replaces this file only while it is unedited. Checksum: {}", checksum(text))
}

/// Whether putting `new` in the place of `old` loses nothing that a person wrote.
pub fn is_replaceable(old: &str, new: &str, comment: &str) -> bool {
    let (body, last) = old.trim_end().rsplit_once('\n').unwrap_or_default();
    last == format!("{comment} {}", of(body)) || lines(old).eq(lines(new))
}

pub fn checksum(text: &str) -> String {
    let mut sum = Sha256::new();
    for line in lines(text) {
        sum.update(line);
        sum.update("\n");
    }
    const_hex::encode(&sum.finalize()[..8])
}

/// The same after git or an editor has changed the line ends, or added a byte order mark.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{FEFF}').trim_end().lines()
}
