//! Whole files, as bytes: recognised by content on the way in, and by [`Format`] on the way out.

use crate::base::diagnostic::Report;
use crate::base::limits::Limit;
use crate::container::asset::{self, gzip};
use crate::container::{BYTE_ORDER_MARK, Encoding, Error, Format, Opened, codec};
use crate::facade::disassemble::disassemble;
use crate::program::Program;
use crate::project::input::{Content, Input, Note, open, program_of};
use crate::{assemble, syntax};

impl Input {
    /// Whether both files are compiled, and this one holds the same program as `other` and nothing
    /// else that `other` lacks. Only what any rebuild changes may differ: the signature, the
    /// encoding, and what [`diff`](crate::diff()) ignores in a program.
    pub fn is_rebuild_of(&self, other: &Self) -> Result<bool, Error> {
        let (Content::Compiled(new), Content::Compiled(old)) = (&self.content, &other.content)
        else {
            return Ok(false);
        };
        Ok((self.format(), self.extras()) == (other.format(), other.extras())
            && (new.name(), &new.container.script) == (old.name(), &old.container.script)
            && !self.notes().contains(&Note::StaleBase64)
            && crate::diff::diff(old, new)?.is_empty())
    }
}

/// Reads a program from the content of any file: an asset, a blob, hex, JSON or assembly text.
/// A source asset gives its text, in which a compiler leaves the constants null: see
/// [`Project::input`](crate::project::Project::input).
///
/// ```
/// let program = udonasm::load(b".data_start  count: %SystemInt32, 3  .data_end")?;
/// assert!(udonasm::disassemble(&program)?.contains("count: %SystemInt32, 3"));
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn load(bytes: &[u8]) -> Result<Program, Error> {
    match open(bytes)? {
        Opened::Text(text, _) => assemble::assemble(&text),
        Opened::Compiled(envelope, _) => Ok(program_of(&envelope)?.0),
    }
}

/// The content of a file that holds `program`, without what the format [drops](Format::drops).
///
/// ```
/// use udonasm::Format;
///
/// let mut program = udonasm::assemble(".code_start  _start: NOP  .code_end")?;
/// program.set_name("Idle");
/// let asset = udonasm::save(&program, Format::Asset)?;
/// assert_eq!(udonasm::load(&asset)?.name(), Some("Idle"));
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn save(program: &Program, format: Format) -> Result<Vec<u8>, Error> {
    match format {
        Format::Text => Ok(disassemble(program)?.into_bytes()),
        _ => wrap(program, codec::encode(program)?, format),
    }
}

/// The name in the content of an asset or a `.udonjson`, even one that holds no program.
pub fn asset_name(bytes: &[u8]) -> Option<String> {
    let text = Encoding::of(bytes).decode(bytes).ok()?;
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    asset::read_name(text).or_else(|| asset::json::read_name(text))
}

/// Puts a program's blob in the envelope of a compiled format.
pub(crate) fn wrap(program: &Program, blob: Vec<u8>, format: Format) -> Result<Vec<u8>, Error> {
    let bytes = match format {
        Format::Asset => asset::write_yaml(program, &blob)?.into_bytes(),
        Format::Hex => {
            const_hex::encode(gzip::deflate(&blob, program.container.gzip_os)).into_bytes()
        }
        Format::UdonJson => asset::json::write(program, &blob)?.into_bytes(),
        Format::Odin | Format::Text => blob,
    };
    Limit::INPUT_SIZE.check(bytes.len())?;
    Ok(bytes)
}

/// Formats the content of a `.uasm` file. Comments, line ends and the encoding stay, and so does
/// the program. Gives `None` if the content is not assembly text.
///
/// ```
/// let tidy = udonasm::format(b".code_start NOP # wait\n.code_end")?.unwrap();
/// assert!(tidy.starts_with(b".code_start\n        NOP  "));
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn format(bytes: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    let Opened::Text(text, Format::Text) = open(bytes)? else { return Ok(None) };
    let mut formatted = syntax::format(&text).map_err(|findings| Report::new(&text, findings))?;
    let encoding = Encoding::of(bytes);
    if bytes.starts_with(&encoding.encode(BYTE_ORDER_MARK.into())) {
        formatted.insert(0, BYTE_ORDER_MARK);
    }
    Ok(Some(encoding.encode(formatted)))
}
