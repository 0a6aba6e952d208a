//! Bytes to entries. Nothing is allocated from a length before the bytes are known to be there.

use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use super::ids::IdTable;
use super::tag::{self, can_be_named, scalar_tag};
use crate::base::limits::Limit;
use crate::base::scalar::{Scalar, ScalarKind};

#[derive(Debug, thiserror::Error)]
#[error("at offset {:#x} of the blob: {}", .0.0, .0.1)]
pub struct OdinError(
    /// Boxed, since every read returns a `Result` with this in it.
    Box<(usize, Problem)>,
);

impl OdinError {
    pub fn problem(&self) -> &Problem {
        &self.0.1
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(
        "expected {what} ({needed} bytes), but only {left} are left: it is truncated, or a length is wrong"
    )]
    Truncated { what: &'static str, needed: u64, left: usize },
    #[error("expected {what}, found the byte {found:#04x}")]
    Byte { what: &'static str, found: u8 },
    #[error("expected {what}, found {found}")]
    Number { what: &'static str, found: i64 },
    #[error("expected {expected}, found {found}")]
    Entry { expected: String, found: String },
    #[error("dangling reference: expected the id of an earlier {what}, found {id}")]
    Dangling { what: &'static str, id: i32 },
    #[error("expected a new {what}, found {found} for the second time")]
    Repeated { what: &'static str, found: String },
    #[error("wrong length: {declared} declared, but {found} entries follow")]
    Length { declared: i64, found: usize },
    #[error("expected a name in valid UTF-16, found an unpaired surrogate")]
    Surrogate,
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Problem {
    #[cold]
    pub fn at(self, offset: usize) -> OdinError {
        OdinError(Box::new((offset, self)))
    }
}

/// A string as it stands in the blob.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    wide: bool,
    bytes: &'a [u8],
}

impl Text<'_> {
    pub fn is_wide(self) -> bool {
        self.wide
    }

    #[inline(always)]
    pub fn is(self, ascii: &str) -> bool {
        if !self.wide {
            return self.bytes == ascii.as_bytes();
        }
        // Without an early exit, so that it vectorises.
        let (units, ascii) = (self.bytes.as_chunks().0, ascii.as_bytes());
        let odd_bits = |at: usize| u16::from_le_bytes(units[at]) ^ u16::from(ascii[at]);
        units.len() == ascii.len() && (0..ascii.len()).fold(0, |all, at| all | odd_bits(at)) == 0
    }

    pub fn units(self) -> Box<[u16]> {
        if self.wide {
            self.bytes.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit)).collect()
        } else {
            self.bytes.iter().map(|&byte| byte.into()).collect()
        }
    }

    /// The text as the name of a type, a field or a symbol.
    pub fn to_name(self) -> Result<String, Problem> {
        Limit::NAME_LENGTH.check(self.bytes.len() >> u8::from(self.wide))?;
        let units = self.bytes.as_chunks::<2>().0.iter();
        if self.wide && units.clone().fold(0, |all, unit| all | u16::from_le_bytes(*unit)) < 0x80 {
            return String::from_utf8(units.map(|unit| unit[0]).collect())
                .map_err(|_| Problem::Surrogate);
        }
        String::from_utf16(&self.units()).map_err(|_| Problem::Surrogate)
    }
}

#[derive(Clone, Debug)]
pub enum Token<'a> {
    Object { ty: Option<Arc<str>>, id: i32 },
    Struct { ty: Option<Arc<str>> },
    EndNode,
    Array { length: i64 },
    EndArray,
    Packed { size: u32, bytes: &'a [u8] },
    Reference(i32),
    ExternalIndex(i32),
    ExternalGuid(Scalar),
    ExternalName(Text<'a>),
    Scalar(Scalar),
    String(Text<'a>),
    Null,
    EndOfStream,
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub offset: usize,
    pub name: Option<Text<'a>>,
    pub token: Token<'a>,
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |text: Text| {
            let units = text.units();
            String::from_utf16_lossy(&units[..units.len().min(120)])
        };
        if let Some(name) = self.name {
            write!(f, "{:?}: ", short(name))?;
        }
        match &self.token {
            Token::Object { ty, id } => write!(f, "object #{id} {:?}", ty.as_deref().unwrap_or("")),
            Token::Struct { ty } => write!(f, "struct {:?}", ty.as_deref().unwrap_or("")),
            Token::EndNode => f.write_str("the end of a node"),
            Token::Array { length } => write!(f, "array of {length}"),
            Token::EndArray => f.write_str("the end of an array"),
            Token::Packed { size, bytes } => {
                write!(f, "packed array, {} bytes in elements of {size}", bytes.len())
            }
            Token::Reference(id) => write!(f, "reference to #{id}"),
            Token::ExternalIndex(index) => write!(f, "external reference {index}"),
            Token::ExternalGuid(guid) => write!(f, "external guid {:#x}", guid.bits()),
            Token::ExternalName(name) => write!(f, "external name {:?}", short(*name)),
            Token::Scalar(scalar) => write!(f, "{} {:#x}", scalar.kind().keyword(), scalar.bits()),
            Token::String(text) => write!(f, "string {:?}", short(*text)),
            Token::Null => f.write_str("null"),
            Token::EndOfStream => f.write_str("the end-of-stream mark"),
        }
    }
}

pub struct Reader<'a> {
    size: usize,
    rest: &'a [u8],
    types: IdTable<Arc<str>>,
    has_narrow_strings: bool,
}

impl<'a> Reader<'a> {
    pub fn new(blob: &'a [u8]) -> Self {
        Self { size: blob.len(), rest: blob, types: IdTable::default(), has_narrow_strings: false }
    }

    pub fn offset(&self) -> usize {
        self.size - self.rest.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether the strings and types so far are written as Unity writes them.
    pub fn is_regular(&self) -> bool {
        let mut names = HashSet::default();
        !self.has_narrow_strings
            && self.types.is_counted()
            && self.types.counted().iter().all(|name| names.insert(name))
    }

    /// Whether the next entry closes a node or an array.
    pub fn is_at_close(&self) -> bool {
        matches!(self.rest.first(), Some(&(tag::END_NODE | tag::END_ARRAY)))
    }

    /// Passes the next byte if it is this tag.
    #[inline]
    pub fn skip(&mut self, tag: u8) -> bool {
        let rest = self.rest.strip_prefix(&[tag]);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    pub fn entry(&mut self) -> Result<Entry<'a>, OdinError> {
        let offset = self.offset();
        let [found] = self.fixed("an entry")?;
        let (kind, named) = match found {
            _ if !can_be_named(found) => (found, false),
            0x01..=0x2E => ((found - 1) | 1, found % 2 == 1),
            0x32 | 0x33 => (tag::EXTERNAL_NAME, found == tag::EXTERNAL_NAME),
            _ => return Err(Problem::Byte { what: "the tag of an entry", found }.at(offset)),
        };
        self.content(offset, kind, named)
    }

    /// The next entry, if it is of this kind and has a name or none as asked. Inlined, only the
    /// reading of that kind is left.
    #[inline(always)]
    pub fn entry_of(&mut self, kind: u8, named: bool) -> Result<Option<Entry<'a>>, OdinError> {
        let offset = self.offset();
        if !self.skip(kind + u8::from(!named && can_be_named(kind))) {
            return Ok(None);
        }
        self.content(offset, kind, named).map(Some)
    }

    /// What follows an entry's tag.
    #[inline(always)]
    fn content(&mut self, offset: usize, kind: u8, named: bool) -> Result<Entry<'a>, OdinError> {
        let name = if named { Some(self.text()?) } else { None };
        let token = match kind {
            tag::OBJECT => Token::Object { ty: self.type_name()?, id: self.i32("a node id")? },
            tag::STRUCT => Token::Struct { ty: self.type_name()? },
            tag::END_NODE => Token::EndNode,
            tag::ARRAY => {
                Token::Array { length: i64::from_le_bytes(self.fixed("an array's length")?) }
            }
            tag::END_ARRAY => Token::EndArray,
            tag::PACKED => self.packed()?,
            tag::REFERENCE => Token::Reference(self.i32("a node id")?),
            tag::EXTERNAL_INDEX => Token::ExternalIndex(self.i32("an external index")?),
            tag::EXTERNAL_GUID => Token::ExternalGuid(self.scalar(ScalarKind::Guid)?),
            tag::EXTERNAL_NAME => Token::ExternalName(self.text()?),
            tag::STRING => Token::String(self.text()?),
            tag::NULL => Token::Null,
            _ => match ScalarKind::ALL.into_iter().find(|&scalar| scalar_tag(scalar) == kind) {
                Some(scalar) => Token::Scalar(self.scalar(scalar)?),
                None => Token::EndOfStream,
            },
        };
        Ok(Entry { offset, name, token })
    }

    #[inline]
    fn take(&mut self, needed: u64, what: &'static str) -> Result<&'a [u8], OdinError> {
        let split = usize::try_from(needed).ok().and_then(|at| self.rest.split_at_checked(at));
        let (taken, rest) = split.ok_or_else(|| self.truncated(needed, what))?;
        self.rest = rest;
        Ok(taken)
    }

    #[inline]
    fn fixed<const N: usize>(&mut self, what: &'static str) -> Result<[u8; N], OdinError> {
        let (taken, rest) =
            self.rest.split_first_chunk().ok_or_else(|| self.truncated(N as u64, what))?;
        self.rest = rest;
        Ok(*taken)
    }

    #[cold]
    fn truncated(&self, needed: u64, what: &'static str) -> OdinError {
        Problem::Truncated { what, needed, left: self.rest.len() }.at(self.offset())
    }

    #[inline]
    fn i32(&mut self, what: &'static str) -> Result<i32, OdinError> {
        self.fixed(what).map(i32::from_le_bytes)
    }

    #[inline]
    fn at_least(&mut self, least: i32, what: &'static str) -> Result<u32, OdinError> {
        match self.i32(what)? {
            found if found < least => {
                Err(Problem::Number { what, found: found.into() }.at(self.offset() - 4))
            }
            found => Ok(found.cast_unsigned()),
        }
    }

    #[inline]
    fn scalar(&mut self, kind: ScalarKind) -> Result<Scalar, OdinError> {
        match (kind, self.take(kind.size() as u64, "a number")?) {
            (ScalarKind::Bool, &[found @ 2..=u8::MAX]) => {
                Err(Problem::Byte { what: "a Boolean, 0 or 1", found }.at(self.offset() - 1))
            }
            (_, bytes) => Ok(Scalar::from_bytes(kind, bytes)),
        }
    }

    fn packed(&mut self) -> Result<Token<'a>, OdinError> {
        let count = self.at_least(0, "a packed array's length")?;
        let size = self.at_least(1, "a packed array's element size")?;
        let bytes = self.take(u64::from(count) * u64::from(size), "a packed array's elements")?;
        Ok(Token::Packed { size, bytes })
    }

    #[inline(always)]
    fn text(&mut self) -> Result<Text<'a>, OdinError> {
        let what = "a string's width, 0 or 1";
        let wide = match self.fixed(what)? {
            [found @ 2..=u8::MAX] => {
                return Err(Problem::Byte { what, found }.at(self.offset() - 1));
            }
            [width] => width == 1,
        };
        let count = self.at_least(0, "a string's length")?;
        let bytes = self.take(u64::from(count) << u8::from(wide), "a string's characters")?;
        self.has_narrow_strings |= !wide;
        Ok(Text { wide, bytes })
    }

    fn type_name(&mut self) -> Result<Option<Arc<str>>, OdinError> {
        let offset = self.offset();
        match self.fixed("a type")? {
            [tag::NO_TYPE] => Ok(None),
            [tag::NEW_TYPE] => {
                let id = self.i32("a type id")?;
                let name: Arc<str> =
                    self.text()?.to_name().map_err(|problem| problem.at(offset))?.into();
                match self.types.insert(id, name.clone()) {
                    true => Ok(Some(name)),
                    false => {
                        Err(Problem::Repeated { what: "type id", found: id.to_string() }.at(offset))
                    }
                }
            }
            [tag::KNOWN_TYPE] => {
                let id = self.i32("a type id")?;
                let name = self
                    .types
                    .get(id)
                    .ok_or_else(|| Problem::Dangling { what: "type", id }.at(offset))?;
                Ok(Some(name.clone()))
            }
            [found] => Err(Problem::Byte { what: "a type", found }.at(offset)),
        }
    }
}
