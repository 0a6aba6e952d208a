//! One file, recognised by its content.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use super::names::Role;
use crate::assemble::{Assembly, Options, Text, assemble_text};
use crate::base::diagnostic::{Findings, Report, Sources};
use crate::catalog::Api;
use crate::container::asset::{self, Envelope};
use crate::container::{self, Error, FileKind, Format, Opened, codec};
use crate::program::{Program, SourceMap};
use crate::syntax;

/// Something in a file that writing its program again would not give back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The base64 field is filled although the compressed field, which wins, is too.
    StaleBase64,
    /// The blob has the program in other bytes than Unity would write.
    IrregularBlob,
    /// The blob was compressed by something other than stock zlib at level 6.
    OtherCompression,
    /// The file is laid out otherwise than Unity would.
    OtherLayout,
    /// Zeros follow the gzip stream.
    Padding,
    /// The file holds more than a program asset does: a field, a comment or a second document.
    Extras,
    /// The text is a compiler's, from a source asset, so its constants are all null.
    UnknownConstants,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StaleBase64 => "the base64 field is dropped: Unity ignores it beside the compressed one",
            Self::IrregularBlob => {
                "the blob isn't numbered or encoded as Unity does it, so the text gives the same program in other bytes"
            }
            Self::OtherCompression => "the blob is identical, but wasn't compressed by stock zlib as Unity does it",
            Self::OtherLayout => "the blob and the fields are identical, but the file isn't laid out as Unity does it",
            Self::Padding => "the blob is identical; the zeros after its gzip stream are dropped",
            Self::Extras => "the file has fields, comments or documents that aren't part of a program; they are dropped",
            Self::UnknownConstants => {
                "the constants are unknown: this source's compiled asset is missing, and its text has null for each"
            }
        })
    }
}

/// A file that has been read and recognised: assembly text, or a compiled program.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) content: Content,
    format: Format,
    notes: Vec<Note>,
    /// What [`Note::Extras`] is about.
    extras: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Text(Text<'static>),
    Compiled(Box<Program>),
}

impl Input {
    /// Recognises a file by its content. Text is decoded, but not yet assembled. A source asset
    /// gives its text; [`Project::input`](super::Project::input) gives its program.
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let opened = open(&bytes)?;
        let lacks_constants = matches!(opened, Opened::Text(_, Format::Asset))
            && matches!(FileKind::of(&bytes), FileKind::Source { is_handwritten: false, .. });
        let text_input = |text: String, format| Self {
            content: Content::Text(Text::alone(text)),
            format,
            notes: lacks_constants.then_some(Note::UnknownConstants).into_iter().collect(),
            extras: String::new(),
        };
        Ok(match opened {
            // Text that needed no decoding isn't copied.
            Opened::Text(Cow::Borrowed(text), format) if text.len() == bytes.len() => {
                text_input(String::from_utf8(bytes).unwrap_or_default(), format)
            }
            Opened::Text(text, format) => text_input(text.into_owned(), format),
            Opened::Compiled(envelope, format) => {
                drop(bytes);
                let (program, is_regular) = program_of(&envelope)?;
                let extras = asset::extras(&envelope.outline, &program, format)?;
                let notes = [
                    (!extras.is_empty(), Note::Extras),
                    (envelope.has_stale_base64, Note::StaleBase64),
                    (!is_regular, Note::IrregularBlob),
                ];
                let notes = notes
                    .into_iter()
                    .filter_map(|(applies, note)| applies.then_some(note))
                    .collect();
                Self { content: Content::Compiled(Box::new(program)), format, notes, extras }
            }
        })
    }

    /// Like [`Input::read`], for a file whose name is known. Content decides what a file is, but
    /// almost anything passes for text, an empty file included.
    pub fn read_as(path: &Path, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let input = Self::read(bytes)?;
        let is_named_compiled =
            Role::of(path).format().is_some_and(|format| format != Format::Text);
        match input.text().filter(|_| is_named_compiled && input.format == Format::Text) {
            Some(text) if text.trim().is_empty() => Err(Error::NoProgram),
            Some(text) if !text.contains(".data_start") && !text.contains(".code_start") => {
                Err(Error::NotAProgram)
            }
            _ => Ok(input),
        }
    }

    /// The program, assembled if this is text. With an API list, enum members may be written by name.
    pub fn into_program(self, api: Option<&Api>) -> Result<Program, Error> {
        Ok(self.assemble(api)?.0)
    }

    /// The same, with the text that it was assembled from.
    pub(crate) fn assemble(self, api: Option<&Api>) -> Result<(Program, Option<Assembled>), Error> {
        let lacks_constants = self.caveat().is_some();
        let text = match self.content {
            Content::Compiled(program) => return Ok((*program, None)),
            Content::Text(text) => text,
        };
        let Assembly { program, map, findings, .. } =
            assemble_text(&text, Options { api, sdk_only: false });
        if findings.has_errors() {
            return Err(Report::in_files(&text.sources, findings).into());
        }
        Ok((Program { lacks_constants, ..program }, Some((text.sources, map))))
    }

    /// [`Note::UnknownConstants`], the one note that bears on the program itself.
    pub fn caveat(&self) -> Option<Note> {
        self.notes.iter().copied().find(|note| *note == Note::UnknownConstants)
    }

    /// The words of the fields, comments and documents that [`Note::Extras`] is about.
    pub fn extras(&self) -> Option<&str> {
        Some(self.extras.trim_end()).filter(|words| !words.is_empty())
    }

    /// The form of the file. A source asset is a [`Format::Asset`] that has [`Input::text`].
    pub fn format(&self) -> Format {
        self.format
    }

    /// The assembly text, unless the file is a compiled program.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text.first()),
            Content::Compiled(_) => None,
        }
    }

    /// Whether this is a text that is only there to be included: it has no data or code block.
    pub fn is_fragment(&self) -> bool {
        self.format == Format::Text && self.text().is_some_and(syntax::is_fragment)
    }

    /// What a round trip would not give back.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

pub(crate) fn open(bytes: &[u8]) -> Result<Opened<'_>, Error> {
    let opened = container::open(bytes)?;
    // The markers may be the content of a string.
    if let Opened::Text(text, Format::Text) = &opened
        && let Err(conflict) = container::refuse_conflict(text)
    {
        let mut findings = Findings::default();
        syntax::parse(text, false, &mut findings);
        if findings.has_errors() {
            return Err(conflict);
        }
    }
    Ok(opened)
}

/// Also says whether the blob is the one that the program encodes as.
pub(crate) fn program_of(envelope: &Envelope) -> Result<(Program, bool), Error> {
    let (mut program, is_regular) = codec::decode(&envelope.blob)?;
    let narrow_strings = program.container.narrow_strings;
    program.container = envelope.container.clone();
    program.container.narrow_strings = narrow_strings;
    program.network = envelope.network.clone();
    program.unity_objects = envelope.unity_objects.clone();
    Ok((program, is_regular))
}

/// A text, and where in it each part of its program stands.
pub(crate) type Assembled = (Sources<'static>, SourceMap);
