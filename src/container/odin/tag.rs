//! The byte that starts each entry. Where an entry may have a name, this is the named tag; the
//! unnamed one is one higher.

use crate::base::scalar::ScalarKind;

pub const OBJECT: u8 = 0x01;
pub const STRUCT: u8 = 0x03;
pub const END_NODE: u8 = 0x05;
pub const ARRAY: u8 = 0x06;
pub const END_ARRAY: u8 = 0x07;
pub const PACKED: u8 = 0x08;
pub const REFERENCE: u8 = 0x09;
pub const EXTERNAL_INDEX: u8 = 0x0B;
pub const EXTERNAL_GUID: u8 = 0x0D;
pub const STRING: u8 = 0x27;
pub const NULL: u8 = 0x2D;
pub const NO_TYPE: u8 = 0x2E;
pub const NEW_TYPE: u8 = 0x2F;
pub const KNOWN_TYPE: u8 = 0x30;
pub const END_OF_STREAM: u8 = 0x31;
pub const EXTERNAL_NAME: u8 = 0x32;

pub const fn can_be_named(tag: u8) -> bool {
    !matches!(tag, END_NODE..=PACKED | END_OF_STREAM)
}

pub const fn scalar_tag(kind: ScalarKind) -> u8 {
    match kind {
        ScalarKind::Guid => 0x29,
        ScalarKind::Bool => 0x2B,
        // The rest are declared in the order of their tags.
        _ => 0x0F + 2 * kind as u8,
    }
}
