//! How a program was stored. None of this changes what it does.

/// The guid of the SDK's `SerializedUdonProgramAsset` script.
const SDK_SCRIPT_GUID: &str = "bf61d954ecb803046953c666facfb904";

/// Which fields an asset has. Each generation adds one to the generation before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    Base64 = 1,
    Compressed,
    Signed,
    Networked,
}

impl Generation {
    pub const ALL: [Self; 4] = [Self::Base64, Self::Compressed, Self::Signed, Self::Networked];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    /// The asset's `m_Name`.
    pub name: Option<String>,
    pub generation: Generation,
    /// The blob stands in the base64 field. Always so in the first generation.
    pub base64: bool,
    pub signature: Vec<u8>,
    /// The operating-system byte of the gzip header.
    pub gzip_os: u8,
    pub crlf: bool,
    pub script: super::UnityObject,
    /// The blob holds strings in one byte a character where they fit. Unity never does.
    pub narrow_strings: bool,
}

impl Default for Container {
    fn default() -> Self {
        Self {
            name: None,
            generation: Generation::Networked,
            base64: false,
            signature: Vec::new(),
            gzip_os: 0x0a,
            crlf: false,
            script: super::UnityObject {
                file_id: 11_500_000,
                file: Some((SDK_SCRIPT_GUID.to_owned(), 3)),
            },
            narrow_strings: false,
        }
    }
}
