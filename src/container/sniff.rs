//! Tells from the start of a file what it is.

use memchr::memmem;

use super::asset::{gzip, scan};
use super::encoding::Encoding;
use super::format::Format;

pub const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The blob of a program that failed to compile: Odin's `null`.
pub const NULL_BLOB: &[u8] = &[0x2E];

/// How a program's blob starts: an object of a new type.
const BLOB_START: &[u8] = &[0x02, 0x2F];

/// What VRChat's log says when a behaviour halts, and what its VM says.
pub const HALTED: &str = "An exception occurred during Udon execution";
pub const VM_ERROR: &str = "The VM encountered an error";

const ASSEMBLY_STARTS: [&str; 5] =
    [".asset_start", ".data_start", ".code_start", ".macro_start", ".include"];

/// A GameObject, a scene's first settings, and a prefab instance.
const SCENE_HEADINGS: [&str; 3] = ["\n--- !u!1 &", "\n--- !u!29 &", "\n--- !u!1001 &"];

/// What a file is, as far as its start tells. Reading it may still show it to be damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Nothing, or only white space.
    Empty,
    /// One program, compiled or as text.
    Program(Format),
    /// A program source: the asset that Unity compiles, and that an UdonBehaviour points at.
    #[non_exhaustive]
    Source {
        /// The guid of its compiled asset.
        compiled: Option<u128>,
        /// Whether its text is the whole program. A compiler's text lacks the constants.
        is_handwritten: bool,
    },
    /// A scene or a prefab.
    Scene,
    /// What Git LFS keeps in the place of a file.
    LfsPointer,
    /// Only reading it tells: an asset that is cut short, or may have a program among other things.
    Doubtful,
    /// Anything else.
    Other,
}

impl FileKind {
    /// How many bytes [`FileKind::of`] looks at.
    pub const HEAD_SIZE: usize = 1 << 16;

    /// The kind of the file that starts with `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        if bytes.starts_with(BLOB_START) || bytes == NULL_BLOB {
            return Self::Program(Format::Odin);
        }
        if Binary::of(bytes).is_some() {
            return Self::Other;
        }
        // Without its zeros, the ASCII in UTF-16 reads as itself.
        let head = &bytes[..bytes.len().min(Self::HEAD_SIZE)];
        let mut ascii = head.to_vec();
        if !head.is_ascii() || memchr::memchr(0, head).is_some() {
            ascii.retain(|byte| (1..0x80).contains(byte));
        }
        let ascii = String::from_utf8(ascii).unwrap_or_default();
        let holds = |text: &str| ascii.contains(text);
        let is_program = || scan::is_program_asset(&ascii) || scan::has_program_script(&ascii);
        match Notation::of(&ascii) {
            _ if is_blank(head) => Self::Empty,
            Notation::LfsPointer => Self::LfsPointer,
            Notation::Yaml
                if is_program() && memmem::find_iter(ascii.as_bytes(), "--- ").count() < 2 =>
            {
                Self::Program(Format::Asset)
            }
            Notation::Yaml if !is_program() && SCENE_HEADINGS.iter().any(|it| holds(it)) => {
                Self::Scene
            }
            Notation::Yaml if !is_program() && scan::is_source_asset(&ascii) => Self::Source {
                compiled: scan::compiled_asset(&ascii),
                is_handwritten: scan::is_handwritten_source(&ascii),
            },
            Notation::Yaml if holds("MonoBehaviour:") && !holds("m_EditorClassIdentifier") => {
                Self::Doubtful
            }
            Notation::Json if holds("\"MonoBehaviour\"") && holds("\"serializedProgram") => {
                Self::Program(Format::UdonJson)
            }
            Notation::Hex if starts_as_hex(ascii.trim_start()) => Self::Program(Format::Hex),
            Notation::Other
                if ASSEMBLY_STARTS.iter().any(|word| first_line(&ascii).starts_with(word)) =>
            {
                Self::Program(Format::Text)
            }
            _ if is_program() || holds("serializedProgram") => Self::Doubtful,
            _ => Self::Other,
        }
    }
}

fn is_blank(bytes: &[u8]) -> bool {
    let text = Encoding::of(bytes).decode(bytes);
    text.is_ok_and(|text| text.trim_start_matches(BYTE_ORDER_MARK).trim_start().is_empty())
}

/// The files that aren't text.
pub enum Binary {
    /// Gzipped or not.
    Blob,
    AssetBundle,
    Unity,
}

impl Binary {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let bundles: [&[u8]; 3] = [b"UnityFS\0", b"UnityWeb\0", b"UnityRaw\0"];
        match bytes {
            [0x02, ..] | NULL_BLOB => Some(Self::Blob),
            _ if bytes.starts_with(gzip::MAGIC) => Some(Self::Blob),
            _ if bundles.iter().any(|magic| bytes.starts_with(magic)) => Some(Self::AssetBundle),
            // Two big-endian sizes and a small version number.
            [0, _, _, _, _, _, _, _, 0, 0, 0, 5..=64, ..] => Some(Self::Unity),
            _ => None,
        }
    }
}

/// The files that are text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    LfsPointer,
    Yaml,
    Json,
    Hex,
    Other,
}

impl Notation {
    pub fn of(text: &str) -> Self {
        let start = text.trim_start();
        let is_hex =
            || start.bytes().all(|byte| byte.is_ascii_hexdigit() || byte.is_ascii_whitespace());
        let (pointers, yaml) = (
            ["version https://git-lfs", "version https://hawser"],
            ["%YAML", "%TAG", "--- ", "MonoBehaviour:"],
        );
        match start.bytes().next() {
            None => Self::Other,
            _ if pointers.iter().any(|mark| start.starts_with(mark)) => Self::LfsPointer,
            _ if yaml.iter().any(|mark| first_line(start).starts_with(mark)) => Self::Yaml,
            _ if "%YAML".starts_with(start) => Self::Yaml,
            Some(b'{') => Self::Json,
            Some(b'0'..=b'9') if starts_as_hex(start) || is_hex() => Self::Hex,
            _ => Self::Other,
        }
    }
}

/// The first line that is neither blank nor a comment.
fn first_line(text: &str) -> &str {
    let mut lines = text.split(['\n', '\r']).map(str::trim_start);
    lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default()
}

fn starts_as_hex(text: &str) -> bool {
    text.get(..4).is_some_and(|magic| magic.eq_ignore_ascii_case("1f8b"))
}
