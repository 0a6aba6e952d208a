//! Reads what an UdonSharp source asset says of its class.
//!
//! Odin stores the fields there as a flat list of entries, in which each object is opened and closed.

use foldhash::HashMap;

use crate::container::scene::{Node, first_object};
use crate::program::{Argument, Attribute, Declarations, DeclaredField};

const SYNC_MODE: &str = "behaviourSyncMode";
const DATA: &str = "serializationData";
const SYNC_MODES: [&str; 4] = ["None", "NoVariableSync", "Continuous", "Manual"];

// The kinds of Odin's entries.
const TEXT: &str = "1";
const INTEGER: &str = "3";
const REAL: &str = "4";
const TRUTH: &str = "5";
const START: &str = "7";
const END: &str = "8";
const REFERENCE: &str = "9";

/// Each with the fields that its constructor takes.
const ATTRIBUTES: [(&str, &str, &[&str]); 11] = [
    ("UnityEngine", "Header", &["header"]),
    ("UnityEngine", "Space", &["height"]),
    ("UnityEngine", "Tooltip", &["tooltip"]),
    ("UnityEngine", "Range", &["min", "max"]),
    ("UnityEngine", "Min", &["min"]),
    ("UnityEngine", "TextArea", &["minLines", "maxLines"]),
    ("UnityEngine", "Multiline", &["lines"]),
    ("UnityEngine", "ColorUsage", &["showAlpha", "hdr"]),
    ("UnityEngine", "HideInInspector", &[]),
    ("UnityEngine", "SerializeField", &[]),
    ("System", "NonSerialized", &[]),
];

struct Entry<'a> {
    name: &'a str,
    kind: &'a str,
    data: &'a str,
}

/// `None` for a file that can't be read.
pub fn declarations(source: &[u8]) -> Option<Declarations> {
    let object = first_object(source, &[SYNC_MODE, DATA]).ok()?;
    let mode = object.get(SYNC_MODE).text().and_then(|it| it.parse::<usize>().ok());
    let sync_mode = mode.and_then(|it| SYNC_MODES.get(it.checked_sub(1)?)).copied();
    let entries = object.get(DATA).get("SerializationNodes").elements();
    let entries: Vec<_> = entries.into_iter().map(Entry::of).collect();
    let mut declarations = Declarations { sync_mode, ..Declarations::default() };
    let mut types = HashMap::default();
    for entries in entries.chunk_by(|_, next| next.name != "$k") {
        let field = field(entries, &mut types);
        if let [Entry { name: "$k", data, .. }, ..] = entries {
            declarations.fields.insert(data.replace(['<', '>'], "_"), field);
        }
    }
    Some(declarations)
}

impl<'a> Entry<'a> {
    fn of(node: &'a Node) -> Self {
        let text = |key| node.get(key).text().unwrap_or_default();
        Self { name: text("Name"), kind: text("Entry"), data: text("Data") }
    }

    fn argument(&self) -> Option<Argument> {
        Some(match self.kind {
            TEXT => Argument::Text(self.data.to_owned()),
            INTEGER => Argument::Integer(self.data.parse().ok()?),
            REAL => Argument::Real(self.data.parse().ok()?),
            TRUTH => Argument::Truth(self.data == "true"),
            _ => return None,
        })
    }
}

/// A type is spelt once, and `types` has it by its id for later fields.
fn field<'a>(entries: &[Entry<'a>], types: &mut HashMap<&'a str, &'a str>) -> DeclaredField {
    let mut field = DeclaredField::default();
    for (at, entry) in entries.iter().enumerate() {
        let (id, class) = entry.data.split_once('|').unwrap_or((entry.data, ""));
        let (class, inside) = (class.split(',').next().unwrap_or_default(), &entries[at + 1..]);
        match (entry.kind, inside.first()) {
            (START, Some(name)) if class == "System.RuntimeType" => _ = types.insert(id, name.data),
            (START, _) => field.attributes.extend(attribute(class, inside)),
            _ => {}
        }
        // UdonSharp 1.x has the first name, and 0.x the second.
        if matches!(entry.name, "<UserType>k__BackingField" | "internalType")
            && matches!(entry.kind, START | REFERENCE)
        {
            field.ty = types.get(id).copied().unwrap_or_default().to_owned();
        }
    }
    field
}

fn attribute(class: &str, inside: &[Entry]) -> Option<Attribute> {
    let class = class.strip_suffix("Attribute").unwrap_or(class).rsplit_once('.')?;
    let &(namespace, name, keys) = ATTRIBUTES.iter().find(|it| (it.0, it.1) == class)?;
    let own = || inside.iter().take_while(|it| !matches!(it.kind, START | END));
    let arguments = keys.iter().map(|key| own().find(|it| it.name == *key)?.argument());
    Some(Attribute { namespace, name, arguments: arguments.collect::<Option<_>>()? })
}
