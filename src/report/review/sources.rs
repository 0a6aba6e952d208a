//! What two versions of a source say that their programs don't: how a class is synced, the values
//! in a graph, and whether anything was edited at all.

use indexmap::IndexMap;

use super::side::Side;
use crate::base::printable::{printable, shortened};
use crate::catalog::Signature;
use crate::container::FileKind;
use crate::container::scene::{self, Node, Reference};
use crate::diff::{Change, ChangeKind, Subject};
use crate::project::FileError;
use crate::project::names::project_path;

const SYNC_METHOD: &str = "behaviourSyncMode";
const SYNC_METHODS: [&str; 5] = ["any", "none", "no variable sync", "continuous", "manual"];
const GRAPH: &str = "graphData";
const TEXT: &str = "udonAssembly";

/// How much of a value the summary quotes.
const QUOTED_LENGTH: usize = 200;

/// The fields of both sources. One that is absent has none.
pub struct Sources<'a> {
    sides: [Option<&'a Side<'a>>; 2],
    fields: [Node; 2],
}

impl<'a> Sources<'a> {
    pub fn read(sides: [Option<&'a Side<'a>>; 2]) -> Result<Self, FileError> {
        let [old, new] = sides.map(|side| side?.source.as_ref());
        let fields = |side: Option<&Side>| match side {
            Some(Side { project, parts, source: Some(bytes), .. }) if old != new => {
                let path = parts.source.clone().unwrap_or_default();
                scene::first_object(bytes, &[SYNC_METHOD, GRAPH, TEXT])
                    .map_err(project.blame(&path))
            }
            _ => Ok(Node::Unknown),
        };
        Ok(Self { sides, fields: [fields(sides[0])?, fields(sides[1])?] })
    }

    pub fn is_graph(&self) -> bool {
        self.fields.iter().any(|fields| *fields.get(GRAPH) != Node::Unknown)
    }

    /// Whether what the compiler is given differs. Unity rewrites much else in a source.
    pub fn are_edited(&self) -> bool {
        let [Some(old), Some(new)] = self.sides else { return true };
        let [old_text, new_text] = self.fields.each_ref().map(|fields| fields.get(TEXT).text());
        let has_texts = [old_text, new_text].iter().all(|it| it.is_some_and(|it| !it.is_empty()));
        match (&old.script, &new.script, &old.source, &new.source) {
            _ if has_texts && old_text != new_text => true,
            (Some(old), Some(new), ..) => {
                // Unity copies this attribute into the source, where its change has been seen.
                let seen = Vec::from_iter(self.sync_method().map(|_| "UdonBehaviourSyncMode"));
                old.code(&seen) != new.code(&seen)
            }
            _ if self.is_graph() => self.are_nodes_edited() || !self.graph_values().is_empty(),
            (.., Some(old), Some(new)) => without_pointer(old) != without_pointer(new),
            _ => false,
        }
    }

    pub fn sync_method(&self) -> Option<Change> {
        let [old, new] = self.fields.each_ref().map(|fields| {
            let number = fields.get(SYNC_METHOD).text()?;
            let name = number.parse().ok().and_then(|number: usize| SYNC_METHODS.get(number));
            Some(printable(name.unwrap_or(&number)).into_owned())
        });
        let is_changed = old.is_some() && new.is_some() && old != new;
        is_changed.then(|| Change {
            old,
            new,
            ..Change::new(Subject::SyncMethod, ChangeKind::Changed, "")
        })
    }

    /// By their ids. Comments and groups are drawn elsewhere, or have no inputs that matter.
    fn nodes(&self, side: usize) -> IndexMap<&str, &Node> {
        let nodes = self.fields[side].get(GRAPH).get("nodes").elements().into_iter();
        let nodes = nodes.filter(|node| node.get("fullName").text() != Some("Comment"));
        nodes.filter_map(|node| Some((node.get("uid").text()?, node))).collect()
    }

    fn are_nodes_edited(&self) -> bool {
        let [old, new] = [0, 1].map(|side| {
            let outline =
                |node: &Node| ["fullName", "nodeUIDs", "flowUIDs"].map(|it| node.get(it).clone());
            let nodes = self.nodes(side).into_iter().map(|(id, node)| (id, outline(node)));
            (nodes.collect::<IndexMap<_, _>>(), self.fields[side].get(GRAPH).get("updateOrder"))
        });
        old != new
    }

    /// The values that differ in each node of the new graph.
    pub fn graph_values(&self) -> Vec<Change> {
        let (old_nodes, mut changes) = (self.nodes(0), Vec::new());
        for (id, node) in self.nodes(1) {
            let before = old_nodes.get(id).map(|node| node.get("nodeValues").elements());
            let after = node.get("nodeValues").elements();
            let count = after.len().max(before.as_ref().map_or(0, Vec::len));
            for index in 0..count {
                let old = before.as_ref().and_then(|values| values.get(index).copied());
                let new = after.get(index).copied();
                let [old_value, new_value] = [old, new].map(|value| value.and_then(Value::of));
                if old_value != new_value {
                    let kind = ChangeKind::between(old_value, new_value);
                    let [old, new] = [(0, old_value), (1, new_value)]
                        .map(|(side, it)| Some(self.show(side, it?)));
                    changes.push(Change {
                        old,
                        new,
                        ..Change::new(Subject::GraphValue, kind, &title(node))
                    });
                }
            }
        }
        changes
    }

    fn show(&self, side: usize, value: Value) -> String {
        let text = match value {
            Value::Text { is_string: true, text } => format!("\"{text}\""),
            Value::Text { text, .. } => text.to_owned(),
            Value::Asset(guid, _) => {
                let path = self.sides[side]
                    .and_then(|it| it.project.file(guid, it.parts.source.as_ref()?));
                path.map_or(format!("asset {guid:032x}"), project_path)
            }
        };
        shortened(&printable(&text), QUOTED_LENGTH)
    }
}

/// One input of a node, where no wire feeds it.
#[derive(Clone, Copy, PartialEq)]
enum Value<'a> {
    Text { is_string: bool, text: &'a str },
    Asset(u128, i64),
}

impl<'a> Value<'a> {
    /// `None` for null. A text is stored as `TYPE|VALUE`.
    fn of(row: &'a Node) -> Option<Self> {
        if let Reference::Asset { guid, id } = row.get("unityObjectValue").reference() {
            return Some(Self::Asset(guid, id));
        }
        let (ty, text) = row.get("stringValue").text()?.split_once('|')?;
        let is_string = ty.starts_with("System.String,");
        (is_string || !text.is_empty()).then_some(Self::Text { is_string, text })
    }
}

/// A variable by its name, a call by its method, and any other node by its kind.
fn title(node: &Node) -> String {
    let kind = node.get("fullName").text().unwrap_or_default();
    let variable = node.get("nodeValues").element(1).filter(|_| kind.starts_with("Variable_"));
    let title = match (variable.and_then(Value::of), Signature::parse(kind)) {
        (Some(Value::Text { text, .. }), _) => format!("variable {text}"),
        (_, Some(call)) => format!("{}.{}", call.owner, call.method),
        _ => kind.to_owned(),
    };
    printable(&title).into_owned()
}

/// Unity often gives a compiled asset a new guid when it rebuilds it.
fn without_pointer(source: &[u8]) -> String {
    let text = String::from_utf8_lossy(source).replace('\r', "");
    match FileKind::of(source) {
        FileKind::Source { compiled: Some(guid), .. } => text.replace(&format!("{guid:032x}"), ""),
        _ => text,
    }
}
