//! The values of an UdonSharp 1.x behaviour, which are the plain fields of a second script. YAML
//! doesn't say their types, so those come from the program.

use foldhash::HashMap;

use super::datum::Datum;
use super::links::Links;
use super::model::Setting;
use super::table::{packed, rows, scalar};
use crate::base::limits::Limit;
use crate::base::scalar::{Scalar, ScalarKind};
use crate::catalog::{Type, udon_name};
use crate::container::codec::decode_fields;
use crate::container::scene::{Node, Patch, field};

pub fn settings(
    fields: &Node,
    types: &HashMap<&str, &str>,
    links: &Links,
) -> Result<Vec<Setting>, Limit> {
    let mut settings = Vec::new();
    let is_value =
        |key: &str| !field::is_unitys(key) && key != field::BACKING && key != field::ODIN;
    for (name, node) in fields.fields().filter(|(key, _)| is_value(key)) {
        links.room.spend(size_of::<Setting>() + name.len())?;
        let ty = types.get(name.as_str()).map(|ty| udon_name(ty));
        let (typed, untyped) = (value(node, ty.as_deref(), links)?, value(node, None, links)?);
        let untyped = Some(untyped).filter(|untyped| *untyped != typed);
        settings.push(Setting { name: name.clone(), ty, value: typed, untyped });
    }
    let odin = fields.get(field::ODIN);
    let mut nodes = odin.get("SerializationNodes").elements().into_iter();
    let objects = odin.get("ReferencedUnityObjects");
    let mut others = odin_fields(&mut nodes, objects, links, 0)?;
    // What isn't read stays as it is, since a change in it must show.
    let mut unread = vec!["SerializedBytes", "SerializedBytesString", "PrefabModifications"];
    if let Some(table) =
        odin.get(unread[0]).text().and_then(|hex| decode_fields(&const_hex::decode(hex).ok()?))
    {
        unread.remove(0);
        others.extend(rows(table, objects, links)?.into_iter().map(|it| (it.name, it.value)));
    }
    for key in unread {
        let node = odin.get(key);
        if node.text().is_some_and(|text| !text.is_empty()) || !node.elements().is_empty() {
            others.push((format!("{}.{key}", field::ODIN), value(node, None, links)?));
        }
    }
    for (name, value) in others {
        let ty = types.get(name.as_str()).map(|ty| udon_name(ty));
        settings.push(Setting { name, ty, value, untyped: None });
    }
    Ok(settings)
}

/// `ty` is an Udon name.
pub fn value(node: &Node, ty: Option<&str>, links: &Links) -> Result<Datum, Limit> {
    links.room.spend(size_of::<Datum>() + node.text().map_or(0, str::len))?;
    let element = ty.and_then(|ty| ty.strip_suffix("Array"));
    Ok(match node {
        Node::Unknown => Datum::Unknown,
        Node::Reference(reference) => links.datum(*reference)?,
        Node::Text(text) => match unpack(text, element, links)? {
            Some(elements) if element.is_some() => Datum::List(elements),
            _ => typed(text, ty),
        },
        Node::List(elements) => {
            let elements = elements.iter().map(|it| value(it, element, links));
            Datum::List(elements.collect::<Result<_, _>>()?)
        }
        Node::Map(_) => {
            let fields = node.fields().map(|(name, it)| {
                let ty = (name == "url").then_some("SystemString");
                Ok((name.clone(), value(it, ty, links)?))
            });
            Datum::record(fields.collect::<Result<_, _>>()?)
        }
        Node::Patch(patch) => patched(patch, element, links)?,
    })
}

fn typed(text: &str, ty: Option<&str>) -> Datum {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_padded = digits.starts_with('0') && digits[1..].starts_with(|it: char| it != '.');
    let is_number = matches!(digits, "Infinity" | "NaN")
        || (digits.starts_with(|it: char| it.is_ascii_digit())
            && !is_padded
            && !digits.contains("e0")
            && digits.parse::<f64>().is_ok());
    match (ty, text.parse::<u16>()) {
        (Some("SystemString"), _) => Datum::Text(text.to_owned()),
        (Some("SystemBoolean"), Ok(bit @ (0 | 1))) => Datum::Bool(bit == 1),
        (Some("SystemChar"), Ok(unit)) => scalar(Scalar::from_bits(ScalarKind::Char, unit.into())),
        _ if is_number => Datum::Number(text.to_owned()),
        (Some(_), _) if text.is_empty() => Datum::Null,
        _ => Datum::Text(text.to_owned()),
    }
}

/// Unity writes an array of Booleans, integers or enums as its bytes in hex.
fn unpack(text: &str, element: Option<&str>, links: &Links) -> Result<Option<Vec<Datum>>, Limit> {
    let kind = || Type::builtin(element?)?.primitive();
    match (kind(), element.and_then(|_| const_hex::decode(text).ok())) {
        _ if text.is_empty() => Ok(Some(Vec::new())),
        (Some(kind), Some(bytes)) if bytes.len().is_multiple_of(kind.size()) => {
            packed(kind, &bytes, links).map(Some)
        }
        _ => Ok(None),
    }
}

fn patched(patch: &Patch, element: Option<&str>, links: &Links) -> Result<Datum, Limit> {
    let changed = patch.elements.iter().map(|(&index, it)| Ok((index, value(it, element, links)?)));
    let changed: Vec<_> = changed.collect::<Result<_, Limit>>()?;
    match unpack(&patch.packed, element, links)? {
        Some(mut elements) if patch.size.is_some() || !elements.is_empty() => {
            let size = patch.size.unwrap_or(elements.len());
            links.room.spend(size.saturating_mul(size_of::<Datum>()))?;
            elements.resize(size, elements.last().cloned().unwrap_or(Datum::Unknown));
            for (index, value) in changed.into_iter().filter(|(index, _)| *index < size) {
                elements[index] = value;
            }
            Ok(Datum::List(elements))
        }
        _ => {
            let stored = Some(&patch.packed).filter(|packed| !packed.is_empty());
            let stored = stored.map(|packed| ("stored".to_owned(), Datum::Text(packed.clone())));
            let size = patch.size.map(|size| ("size".to_owned(), Datum::Number(size.to_string())));
            let changed = changed.into_iter().map(|(index, it)| (index.to_string(), it));
            Ok(Datum::Record(stored.into_iter().chain(size).chain(changed).collect()))
        }
    }
}

/// Jagged arrays and types are kept as a flat list of Odin's entries. Reads up to the end of a node.
fn odin_fields<'a>(
    nodes: &mut impl Iterator<Item = &'a Node>,
    objects: &Node,
    links: &Links,
    depth: usize,
) -> Result<Vec<(String, Datum)>, Limit> {
    Limit::ODIN_NESTING.check(depth)?;
    let mut fields = Vec::new();
    while let Some(node) = nodes.next() {
        let [name, entry, data] =
            ["Name", "Entry", "Data"].map(|key| node.get(key).text().unwrap_or(""));
        let datum = match entry {
            "1" => Datum::Text(data.to_owned()),
            "5" => Datum::Bool(data == "true"),
            "6" => Datum::Null,
            "7" | "12" | "14" => {
                let mut inside = odin_fields(nodes, objects, links, depth + 1)?;
                let value = match &inside[..] {
                    [(name, _)] if entry == "7" && name.is_empty() => inside.remove(0).1,
                    _ if inside.iter().any(|(name, _)| !name.is_empty()) => Datum::record(inside),
                    _ => Datum::List(inside.into_iter().map(|(_, it)| it).collect()),
                };
                // A node's data is its type, after its id if it has one.
                let ty = data.rsplit('|').next().filter(|ty| entry == "7" && ty.contains(','));
                links.typed(ty, value)
            }
            "8" | "13" => break,
            "10" => {
                let object = data.parse().ok().and_then(|index| objects.element(index));
                value(object.unwrap_or(&Node::Unknown), None, links)?
            }
            _ => typed(data, None),
        };
        fields.push((name.to_owned(), datum));
    }
    Ok(fields)
}
