//! Reads heap values, and keeps track of the nodes that later entries may refer to.

use foldhash::HashSet;

use super::expect::{self, Result};
use crate::base::limits::Limit;
use crate::container::odin::{Entry, IdTable, Problem, Reader, Token};
use crate::program::{Field, Node, ObjectId, RUNTIME_TYPE, TypeName, Value};

/// What a node id stands for.
#[derive(Clone, Copy)]
pub enum Referent {
    /// A node of the frame, which no value may refer to.
    Frame,
    Object(ObjectId),
    Type(u32),
}

pub struct Decoder<'a> {
    pub reader: Reader<'a>,
    pub objects: Vec<Node>,
    nodes: IdTable<Referent>,
    /// The value of each `System.Type` node.
    types: Vec<TypeName>,
    /// Something was met that writing the program would not give back.
    pub is_irregular: bool,
    entries: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(blob: &'a [u8]) -> Self {
        Self {
            reader: Reader::new(blob),
            objects: Vec::new(),
            nodes: IdTable::default(),
            types: Vec::new(),
            is_irregular: false,
            entries: 0,
        }
    }

    pub fn register(&mut self, id: i32, referent: Referent, offset: usize) -> Result<()> {
        match self.nodes.insert(id, referent) {
            true => Ok(()),
            false => Err(Problem::Repeated { what: "node id", found: id.to_string() }.at(offset)),
        }
    }

    /// Whether the blob is sure to be what writing its program gives.
    pub fn is_regular(&self) -> bool {
        let mut names = HashSet::default();
        !self.is_irregular
            && self.reader.is_regular()
            && self.nodes.is_counted()
            && self.types.iter().all(|name| names.insert(name))
    }

    /// Counts one more row or entry against the limit.
    pub fn count_entry(&mut self) -> Result<()> {
        self.entries += 1;
        let counted = Limit::VALUE_ENTRIES.check(self.entries);
        counted.map_err(|limit| Problem::Limit(limit).at(self.reader.offset()))
    }

    /// The one value that a whole blob is.
    pub fn root(&mut self) -> Result<Value> {
        let entry = self.reader.entry()?;
        self.value(entry, 0)
    }

    #[inline(always)]
    pub fn named_value(&mut self, name: &str) -> Result<Value> {
        let entry = self.reader.entry()?;
        if !expect::is_named(&entry, Some(name)) {
            return Err(expect::unexpected(&entry, Some(name), "a value"));
        }
        self.value(entry, 0)
    }

    fn value(&mut self, entry: Entry<'a>, depth: usize) -> Result<Value> {
        let offset = entry.offset;
        Limit::ODIN_NESTING.check(depth).map_err(|limit| Problem::Limit(limit).at(offset))?;
        Ok(match entry.token {
            Token::Object { ty: Some(ty), id } if &*ty == RUNTIME_TYPE => {
                let name = TypeName::from(expect::name(&mut self.reader, None)?);
                expect::end_node(&mut self.reader)?;
                self.register(id, Referent::Type(self.types.len() as u32), offset)?;
                self.types.push(name.clone());
                Value::Type(name)
            }
            Token::Object { ty, id } => {
                let object = ObjectId(self.objects.len() as u32);
                self.register(id, Referent::Object(object), offset)?;
                self.objects.push(Node::default());
                self.objects[object.index()] = Node { ty, fields: self.fields(depth)? };
                expect::end_node(&mut self.reader)?;
                Value::Object(object)
            }
            Token::Struct { ty } => {
                let fields = self.fields(depth)?;
                expect::end_node(&mut self.reader)?;
                Value::Struct(Box::new(Node { ty, fields }))
            }
            Token::Array { length: declared } => {
                let entries = self.fields(depth)?.into_boxed_slice();
                expect::end_array(&mut self.reader)?;
                let found = entries.len();
                let length =
                    u32::try_from(declared).ok().filter(|&length| length as usize <= found);
                let length =
                    length.ok_or_else(|| Problem::Length { declared, found }.at(offset))?;
                Value::Array { length, entries }
            }
            Token::Packed { size, bytes } => Value::Packed { size, bytes: bytes.into() },
            Token::Reference(id) => match self.nodes.get(id) {
                Some(Referent::Object(object)) => Value::Object(*object),
                Some(Referent::Type(at)) => Value::Type(self.types[*at as usize].clone()),
                _ => return Err(Problem::Dangling { what: "object", id }.at(offset)),
            },
            Token::ExternalIndex(index) => Value::UnityObject(index),
            Token::ExternalGuid(guid) => Value::ExternalGuid(guid),
            Token::ExternalName(name) => Value::ExternalName(name.units()),
            Token::Scalar(scalar) => Value::Scalar(scalar),
            Token::String(text) => Value::String(text.units()),
            Token::Null => Value::Null,
            Token::EndNode | Token::EndArray | Token::EndOfStream => {
                return Err(expect::unexpected(&entry, None, "a value"));
            }
        })
    }

    pub fn fields(&mut self, depth: usize) -> Result<Vec<Field>> {
        let mut fields = Vec::with_capacity(1);
        while !self.reader.is_at_close() && !self.reader.is_at_end() {
            self.count_entry()?;
            let entry = self.reader.entry()?;
            let name = entry.name.map(|name| name.to_name()).transpose();
            let name = name.map_err(|problem| problem.at(entry.offset))?.map(Into::into);
            fields.push(Field { name, value: self.value(entry, depth + 1)? });
        }
        Ok(fields)
    }
}
