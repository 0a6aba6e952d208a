//! The table in which an UdonBehaviour keeps its Inspector values.

use super::decode_value::Decoder;
use crate::container::Error;
use crate::container::odin::Problem;
use crate::program::{Field, Node, Value};

#[derive(Default)]
pub struct VariableTable {
    pub rows: Vec<Variable>,
    /// What each object id in the values stands for.
    pub objects: Vec<Node>,
}

pub struct Variable {
    pub name: String,
    /// The .NET name of its value's type.
    pub ty: Option<String>,
    pub value: Value,
}

pub fn decode_variables(blob: &[u8]) -> Result<VariableTable, Error> {
    if blob.is_empty() {
        return Ok(VariableTable::default());
    }
    let mut decoder = Decoder::new(blob);
    let table = decoder.root()?;
    let objects = decoder.objects;
    let rows = if table == Value::Null { Some(Vec::new()) } else { rows(&table, &objects) };
    let (expected, found) = ("a table of variables".to_owned(), "something else".to_owned());
    Ok(VariableTable { rows: rows.ok_or(Problem::Entry { expected, found }.at(0))?, objects })
}

/// UdonSharp keeps the fields that Unity can't store as named entries, one after the other.
pub fn decode_fields(blob: &[u8]) -> Option<VariableTable> {
    let mut decoder = Decoder::new(blob);
    let fields = decoder.fields(0).ok().filter(|_| decoder.reader.is_at_end())?;
    let row = |Field { name, value }| Some(Variable { name: name?.to_string(), ty: None, value });
    Some(VariableTable {
        rows: fields.into_iter().map(row).collect::<Option<_>>()?,
        objects: decoder.objects,
    })
}

fn rows<'a>(table: &Value, objects: &'a [Node]) -> Option<Vec<Variable>> {
    let entries = |value: &Value| match value {
        Value::Object(id) => Some(objects[id.index()].sole_entry()?.fields()),
        _ => None,
    };
    let find =
        |fields: &[Field], name| fields.iter().position(|it| it.name.as_deref() == Some(name));
    let text = |field: &Field| match &field.value {
        Value::String(units) => Some(String::from_utf16_lossy(units)),
        _ => None,
    };
    let mut seen = foldhash::HashSet::default();
    let row = |row: &'a Field| {
        let fields = entries(&row.value).filter(|_| seen.insert(&row.value))?;
        let (name, value) = (find(fields, "SymbolName")?, find(fields, "Value")?);
        // Each field follows the name of its type.
        let ty = value.checked_sub(1).and_then(|before| text(&fields[before]));
        Some(Variable { name: text(&fields[name])?, ty, value: fields[value].value.clone() })
    };
    let fields = entries(table)?;
    entries(&fields[find(fields, "Variables")?].value)?.iter().map(row).collect()
}
