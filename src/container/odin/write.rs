//! Entries to bytes. Node ids and type ids count up in writing order, as Odin's do.

use foldhash::HashMap;

use super::tag::{self, scalar_tag};
use crate::base::scalar::Scalar;

pub struct Writer {
    bytes: Vec<u8>,
    narrow_strings: bool,
    type_ids: HashMap<Box<str>, i32>,
    nodes: i32,
}

impl Writer {
    /// With `narrow_strings`, a string that fits Latin-1 takes one byte a character.
    pub fn new(narrow_strings: bool, expected_size: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(expected_size),
            narrow_strings,
            type_ids: HashMap::default(),
            nodes: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// Returns the node's id.
    pub fn begin_object(&mut self, name: Option<&str>, ty: Option<&str>) -> i32 {
        self.head(tag::OBJECT, name);
        self.type_name(ty);
        let id = self.nodes;
        self.nodes += 1;
        self.i32(id);
        id
    }

    pub fn begin_struct(&mut self, name: Option<&str>, ty: Option<&str>) {
        self.head(tag::STRUCT, name);
        self.type_name(ty);
    }

    pub fn end_node(&mut self) {
        self.bytes.push(tag::END_NODE);
    }

    pub fn begin_array(&mut self, length: usize) {
        self.bytes.push(tag::ARRAY);
        self.bytes.extend((length as u64).to_le_bytes());
    }

    pub fn end_array(&mut self) {
        self.bytes.push(tag::END_ARRAY);
    }

    pub fn packed(&mut self, size: u32, bytes: &[u8]) {
        self.bytes.push(tag::PACKED);
        self.i32((bytes.len() / size.max(1) as usize) as i32);
        self.i32(size.cast_signed());
        self.bytes.extend_from_slice(bytes);
    }

    pub fn reference(&mut self, name: Option<&str>, id: i32) {
        self.head(tag::REFERENCE, name);
        self.i32(id);
    }

    pub fn external_index(&mut self, name: Option<&str>, index: i32) {
        self.head(tag::EXTERNAL_INDEX, name);
        self.i32(index);
    }

    pub fn external_guid(&mut self, name: Option<&str>, guid: Scalar) {
        self.head(tag::EXTERNAL_GUID, name);
        self.bytes.extend(guid.bits().to_le_bytes());
    }

    pub fn external_name(&mut self, name: Option<&str>, units: &[u16]) {
        self.head(tag::EXTERNAL_NAME, name);
        self.units(units);
    }

    #[inline(always)]
    pub fn scalar(&mut self, name: Option<&str>, scalar: Scalar) {
        self.head(scalar_tag(scalar.kind()), name);
        self.bytes.extend_from_slice(scalar.bytes());
    }

    #[inline(always)]
    pub fn string(&mut self, name: Option<&str>, text: &str) {
        self.head(tag::STRING, name);
        self.text(text);
    }

    pub fn utf16_string(&mut self, name: Option<&str>, units: &[u16]) {
        self.head(tag::STRING, name);
        self.units(units);
    }

    pub fn null(&mut self, name: Option<&str>) {
        self.head(tag::NULL, name);
    }

    #[inline(always)]
    fn head(&mut self, named_tag: u8, name: Option<&str>) {
        self.bytes.push(named_tag + u8::from(name.is_none()));
        if let Some(name) = name {
            self.text(name);
        }
    }

    #[inline]
    fn i32(&mut self, value: i32) {
        self.bytes.extend(value.to_le_bytes());
    }

    fn type_name(&mut self, ty: Option<&str>) {
        let Some(ty) = ty else { return self.bytes.push(tag::NO_TYPE) };
        if let Some(&id) = self.type_ids.get(ty) {
            self.bytes.push(tag::KNOWN_TYPE);
            return self.i32(id);
        }
        let id = self.type_ids.len() as i32;
        self.type_ids.insert(ty.into(), id);
        self.bytes.push(tag::NEW_TYPE);
        self.i32(id);
        self.text(ty);
    }

    /// Inlined, a name that is a constant is written in a few instructions.
    #[inline(always)]
    fn text(&mut self, text: &str) {
        if self.narrow_strings || !text.is_ascii() {
            return self.units(&text.encode_utf16().collect::<Vec<_>>());
        }
        self.bytes.push(1);
        self.i32(text.len() as i32);
        let start = self.bytes.len();
        self.bytes.resize(start + 2 * text.len(), 0);
        let units = &mut self.bytes[start..].as_chunks_mut().0[..text.len()];
        for (at, unit) in units.iter_mut().enumerate() {
            *unit = u16::from(text.as_bytes()[at]).to_le_bytes();
        }
    }

    fn units(&mut self, units: &[u16]) {
        if self.narrow_strings && units.iter().all(|&unit| unit <= 0xFF) {
            self.bytes.push(0);
            self.i32(units.len() as i32);
            self.bytes.extend(units.iter().map(|&unit| unit as u8));
        } else {
            self.bytes.push(1);
            self.i32(units.len() as i32);
            self.bytes.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
        }
    }
}
