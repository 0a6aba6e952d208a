//! `System.Text.Encoding`. What can't be encoded or decoded is replaced, as .NET does.

use super::marshal::{Argument, ArrayOf, Char, Named, chars_of, named, units_of};
use super::table::Receiver::{Instance, Static};
use super::table::{Overload, Table};
use crate::vm::dotnet::ranges::span;
use crate::vm::runtime::{Content, Encoding, Fallible, Object, Text, Type, Units, Value, meter};

const ENCODINGS: [(&str, Encoding); 5] = [
    ("get_ASCII", Encoding::Ascii),
    ("get_UTF8", Encoding::Utf8),
    ("get_Unicode", Encoding::Utf16),
    ("get_BigEndianUnicode", Encoding::Utf16BigEndian),
    ("get_UTF32", Encoding::Utf32),
];

named!(Encoding = "SystemTextEncoding",);

impl Argument for Encoding {
    fn read(value: &Value) -> Fallible<Self> {
        match value {
            Value::Object(object) if let Content::Encoding(encoding) = object.content() => {
                Ok(*encoding)
            }
            other => Err(other.mismatch(Self::NAME)),
        }
    }
}

pub fn list(table: &mut Table) {
    for (name, encoding) in ENCODINGS {
        let object = Object::unchecked(Type::known(Encoding::NAME), Content::Encoding(encoding));
        table
            .overloads_giving(Encoding::NAME, Static, name, "", move |_| Ok(object.clone().into()));
    }
    let texts = "String [Int32 Int32] | CharArray [Int32 Int32]";
    table.overloads(Instance, "GetBytes", texts, encoded);
    table.overloads(Instance, "GetByteCount", texts, |call| Ok(encoded(call)?.len() as i32));
    let stored = "String Int32 Int32 ByteArray Int32 | CharArray Int32 Int32 ByteArray Int32";
    table.overloads(Instance, "GetBytes", stored, |call| {
        let (bytes, target): (_, ArrayOf<u8>) = (encoded(call)?, call.take()?);
        target.store(call.take()?, bytes.iter().copied()).map(|()| bytes.len() as i32)
    });
    let bytes = "ByteArray [Int32 Int32]";
    table.overloads(Instance, "GetString", bytes, decoded);
    table.overloads(Instance, "GetChars", bytes, |call| Ok(chars_of(&decoded(call)?)));
    table.overloads(Instance, "GetCharCount", bytes, |call| Ok(decoded(call)?.len() as i32));
    table.overloads(Instance, "GetChars", "ByteArray Int32 Int32 CharArray Int32", |call| {
        let (units, target): (_, ArrayOf<Char>) = (decoded(call)?, call.take()?);
        target.store(call.take()?, units.iter().copied().map(Char)).map(|()| units.len() as i32)
    });
    table.overloads(Static, "Convert", &format!("TextEncoding TextEncoding {bytes}"), |call| {
        let (source, target): (Encoding, Encoding) = (call.take()?, call.take()?);
        encode(target, &decode(source, &byte_part(call)?)?)
    });
    table.method("GetPreamble", |this: Encoding| {
        encode(this, if this == Encoding::Ascii { &[] } else { &[0xFEFF] })
    });
    table.method("get_IsSingleByte", |this: Encoding| this == Encoding::Ascii);
}

/// Takes a byte array, with a start and a count where the overload has them.
pub fn byte_part(call: &mut Overload) -> Fallible<Vec<u8>> {
    call.take::<ArrayOf<u8>>()?.part(call.optional()?.unwrap_or(0), call.optional()?)
}

fn encoded(call: &mut Overload) -> Fallible<Vec<u8>> {
    let this = call.take()?;
    if let Some(text) = call.optional::<Text>()? {
        return encode(
            this,
            &text[span(text.len(), call.optional()?.unwrap_or(0), call.optional::<i32>()?)?],
        );
    }
    let characters =
        call.take::<ArrayOf<Char>>()?.part(call.optional()?.unwrap_or(0), call.optional()?)?;
    encode(this, &units_of(characters))
}

fn decoded(call: &mut Overload) -> Fallible<Units> {
    decode(call.take()?, &byte_part(call)?)
}

fn encode(encoding: Encoding, units: &[u16]) -> Fallible<Vec<u8>> {
    meter::spend(20 + 4 * units.len())?;
    let text = String::from_utf16_lossy(units);
    Ok(match encoding {
        Encoding::Ascii => {
            units.iter().map(|&unit| if unit < 0x80 { unit as u8 } else { b'?' }).collect()
        }
        Encoding::Utf8 => text.into_bytes(),
        Encoding::Utf16 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16BigEndian => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Encoding::Utf32 => text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
    })
}

fn decode(encoding: Encoding, bytes: &[u8]) -> Fallible<Units> {
    let replacement = char::REPLACEMENT_CHARACTER;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let characters = char::decode_utf16(pairs.iter().copied().map(unit));
        characters
            .map(|character| character.unwrap_or(replacement))
            .chain(rest.first().map(|_| replacement))
            .collect()
    };
    let text: String = match encoding {
        Encoding::Ascii => {
            bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect()
        }
        Encoding::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
        Encoding::Utf16 => utf16(u16::from_le_bytes),
        Encoding::Utf16BigEndian => utf16(u16::from_be_bytes),
        Encoding::Utf32 => {
            let character = |word: &[u8]| char::from_u32(u32::from_le_bytes(word.try_into().ok()?));
            bytes.chunks(4).map(|word| character(word).unwrap_or(replacement)).collect()
        }
    };
    Units::collect(text.encode_utf16())
}
