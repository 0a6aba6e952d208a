//! Program to blob, entry for entry as Unity writes it.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::frame;
use crate::base::limits::Limit;
use crate::base::scalar::Scalar;
use crate::container::odin::Writer;
use crate::program::{Field, HeapIndex, Program, RUNTIME_TYPE, Slot, SymbolTable, SyncRow, Value};

type Result = std::result::Result<(), Limit>;

pub fn encode(program: &Program) -> std::result::Result<Vec<u8>, Limit> {
    let mut encoder = Encoder {
        program,
        writer: Writer::new(program.container.narrow_strings, expected_size(program)),
        object_nodes: vec![None; program.objects.len()],
        type_nodes: HashMap::default(),
        box_types: HashMap::default(),
        entries: 0,
    };
    encoder.program()?;
    Ok(encoder.writer.finish())
}

/// A little above what real programs take, so that the blob is never moved as it grows.
fn expected_size(program: &Program) -> usize {
    let rows = program.heap.len() + program.entry_points.symbols.len();
    (program.code.len() + 512 * rows + 8192).min(Limit::INFLATED_SIZE.maximum() / 16)
}

struct Encoder<'a> {
    program: &'a Program,
    writer: Writer,
    /// The node id of each object that is already written.
    object_nodes: Vec<Option<i32>>,
    type_nodes: HashMap<&'a str, i32>,
    box_types: HashMap<&'a str, String>,
    /// Counted as the decoder does, so that no blob is written that can't be read.
    entries: usize,
}

impl<'a> Encoder<'a> {
    fn program(&mut self) -> Result {
        let program = self.program;
        self.writer.begin_object(None, Some(frame::PROGRAM));
        self.writer.string(Some("InstructionSetIdentifier"), "UDON");
        self.writer.scalar(Some("InstructionSetVersion"), Scalar::i32(1));
        self.writer.begin_object(Some("ByteCode"), Some(frame::BYTES));
        self.writer.packed(1, &program.code);
        self.writer.end_node();
        self.wrapped(Some("Heap"), frame::HEAP, 2, |this| {
            this.u32_field("HeapCapacity", program.heap_capacity);
            this.list("HeapDump", frame::HEAP_ROWS, program.heap.len(), |this| {
                program.slots().try_for_each(|(index, slot)| this.slot(index, slot))
            })
        })?;
        self.symbol_table("EntryPoints", &program.entry_points, |address| address.0)?;
        self.symbol_table("SymbolTable", &program.variables, |index| index.0)?;
        self.wrapped(Some("SyncMetadataTable"), frame::SYNC_TABLE, 1, |this| {
            this.list("SyncMetadata", frame::SYNC_ROWS, program.sync.len(), |this| {
                program.sync.iter().try_for_each(|row| this.sync_row(row))
            })
        })?;
        if let Some(order) = program.update_order {
            self.writer.scalar(Some("UpdateOrder"), Scalar::i32(order));
        }
        self.writer.end_node();
        Limit::VALUE_ENTRIES.check(self.entries).and(Limit::INFLATED_SIZE.check(self.writer.size()))
    }

    fn slot(&mut self, index: HeapIndex, slot: &'a Slot) -> Result {
        self.writer.begin_struct(None, Some(frame::HEAP_ROW));
        self.writer.scalar(Some("Item1"), Scalar::u32(index.0));
        let box_type = match self.box_types.entry(&slot.ty) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let box_type = [frame::BOX_PREFIX, &slot.ty, frame::BOX_SUFFIX].concat();
                Limit::NAME_LENGTH.check(box_type.encode_utf16().count())?;
                new.insert(box_type)
            }
        };
        self.writer.begin_object(Some("Item2"), Some(box_type));
        self.value(Some("Value"), &slot.value, 0)?;
        self.writer.end_node();
        self.type_value(Some("Item3"), &slot.ty);
        self.writer.end_node();
        Ok(())
    }

    fn value(&mut self, name: Option<&str>, value: &'a Value, depth: usize) -> Result {
        Limit::ODIN_NESTING.check(depth)?;
        Limit::INFLATED_SIZE.check(self.writer.size())?;
        match value {
            Value::Null => self.writer.null(name),
            Value::Scalar(scalar) => self.writer.scalar(name, *scalar),
            Value::String(units) => self.writer.utf16_string(name, units),
            Value::Type(ty) => self.type_value(name, ty),
            Value::Object(id) => match self.object_nodes[id.index()] {
                Some(node_id) => self.writer.reference(name, node_id),
                None => {
                    let node = self.program.object(*id);
                    let node_id = self.writer.begin_object(name, node.ty.as_deref());
                    self.object_nodes[id.index()] = Some(node_id);
                    self.fields(&node.fields, depth)?;
                    self.writer.end_node();
                }
            },
            Value::Struct(node) => {
                self.writer.begin_struct(name, node.ty.as_deref());
                self.fields(&node.fields, depth)?;
                self.writer.end_node();
            }
            Value::Array { length, entries } => {
                self.writer.begin_array(*length as usize);
                self.fields(entries, depth)?;
                self.writer.end_array();
            }
            Value::Packed { size, bytes } => self.writer.packed(*size, bytes),
            Value::UnityObject(index) => self.writer.external_index(name, *index),
            Value::ExternalGuid(guid) => self.writer.external_guid(name, *guid),
            Value::ExternalName(units) => self.writer.external_name(name, units),
        }
        Ok(())
    }

    fn fields(&mut self, fields: &'a [Field], depth: usize) -> Result {
        self.entries += fields.len();
        fields
            .iter()
            .try_for_each(|field| self.value(field.name.as_deref(), &field.value, depth + 1))
    }

    /// .NET has one object for each type, so every use after the first is a reference.
    fn type_value(&mut self, name: Option<&str>, ty: &'a str) {
        if let Some(&node_id) = self.type_nodes.get(ty) {
            return self.writer.reference(name, node_id);
        }
        self.type_nodes.insert(ty, self.writer.begin_object(name, Some(RUNTIME_TYPE)));
        self.writer.string(None, ty);
        self.writer.end_node();
    }

    fn symbol_table<A>(
        &mut self,
        name: &str,
        table: &'a SymbolTable<A>,
        number: fn(&A) -> u32,
    ) -> Result {
        self.wrapped(Some(name), frame::SYMBOL_TABLE, 2, |this| {
            this.list("Symbols", frame::SYMBOLS, table.symbols.len(), |this| {
                table.symbols.iter().try_for_each(|symbol| {
                    this.symbol(&symbol.name, symbol.ty.as_deref(), number(&symbol.address))
                })
            })?;
            this.list("ExportedSymbols", frame::STRINGS, table.exports.len(), |this| {
                table.exports.iter().for_each(|export| this.writer.string(None, export));
                Ok(())
            })
        })
    }

    fn symbol(&mut self, name: &str, ty: Option<&'a str>, address: u32) -> Result {
        self.wrapped(None, frame::SYMBOL, 3, |this| {
            this.name_field(name);
            this.field_type(ty.map_or(frame::OBJECT, |_| RUNTIME_TYPE));
            match ty {
                Some(ty) => this.type_value(Some("Type"), ty),
                None => this.writer.null(Some("Type")),
            }
            this.u32_field("Address", address);
            Ok(())
        })
    }

    fn sync_row(&mut self, row: &SyncRow) -> Result {
        self.wrapped(None, frame::SYNC_ROW, 2, |this| {
            this.name_field(&row.variable);
            this.list("Properties", frame::SYNC_PROPERTIES, row.properties.len(), |this| {
                row.properties.iter().try_for_each(|property| {
                    this.wrapped(None, frame::SYNC_PROPERTY, 2, |this| {
                        this.name_field(&property.name);
                        this.field_type(frame::SYNC_MODE);
                        this.writer
                            .scalar(Some("InterpolationAlgorithm"), Scalar::u64(property.mode));
                        Ok(())
                    })
                })
            })
        })
    }

    fn name_field(&mut self, name: &str) {
        self.field_type(frame::STRING);
        self.writer.string(Some("Name"), name);
    }

    #[inline(always)]
    fn u32_field(&mut self, name: &str, value: u32) {
        self.field_type(frame::UINT32);
        self.writer.scalar(Some(name), Scalar::u32(value));
    }

    /// The entry that precedes each field of an `ISerializable`.
    #[inline(always)]
    fn field_type(&mut self, ty: &str) {
        self.writer.string(Some("type"), ty);
    }

    /// An object whose content is one array.
    fn wrapped(
        &mut self,
        name: Option<&str>,
        ty: &str,
        length: usize,
        write: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        Limit::INFLATED_SIZE.check(self.writer.size())?;
        self.writer.begin_object(name, Some(ty));
        self.writer.begin_array(length);
        write(self)?;
        self.writer.end_array();
        self.writer.end_node();
        Ok(())
    }

    /// A `List<T>` field of an `ISerializable`.
    fn list(
        &mut self,
        name: &str,
        ty: &str,
        length: usize,
        write: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.entries += length;
        self.field_type(ty);
        self.wrapped(Some(name), ty, length, write)
    }
}
