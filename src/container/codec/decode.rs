//! Blob to program. The frame must be exactly Udon's, so that nothing is dropped unseen.

use foldhash::HashSet;

use super::decode_value::{Decoder, Referent};
use super::expect::{self, Result};
use super::frame;
use crate::base::limits::Limit;
use crate::base::scalar::{Scalar, ScalarKind};
use crate::container::odin::{Problem, Token, tag};
use crate::program::{
    Address, HeapIndex, Program, RUNTIME_TYPE, Slot, Symbol, SymbolTable, SyncProperty, SyncRow,
    TypeName, Value,
};

/// Also says whether encoding the program gives these very bytes.
pub fn decode(blob: &[u8]) -> Result<(Program, bool)> {
    let mut decoder = Decoder::new(blob);
    let mut program = decoder.program()?;
    let is_surely_regular = decoder.is_regular() && decoder.reader.is_at_end();
    let reader = &mut decoder.reader;
    reader.skip(tag::END_OF_STREAM);
    if !reader.is_at_end() {
        return Err(expect::unexpected_next(reader, None, "the end of the blob"));
    }
    program.objects = decoder.objects;
    program.check_stored_text().map_err(|limit| Problem::Limit(limit).at(0))?;
    let is_regular =
        is_surely_regular || super::encode(&program).is_ok_and(|encoded| encoded == blob);
    Ok((program, is_regular))
}

impl Decoder<'_> {
    fn program(&mut self) -> Result<Program> {
        let mut program = Program::default();
        self.begin(None, frame::PROGRAM)?;
        let identifier = expect::constant(&mut self.reader, "InstructionSetIdentifier", "UDON")?;
        program.container.narrow_strings = !identifier.is_wide();
        let number = tag::scalar_tag(ScalarKind::I32);
        expect::entry(&mut self.reader, number, Some("InstructionSetVersion"), "i32 1", |token| {
            matches!(token, Token::Scalar(version) if *version == Scalar::i32(1)).then_some(())
        })?;
        program.code = self.code()?;
        (program.heap_capacity, program.heap) = self.heap()?;
        program.entry_points = self.symbol_table("EntryPoints", Address)?;
        program.variables = self.symbol_table("SymbolTable", HeapIndex)?;
        program.sync =
            self.serializable(Some("SyncMetadataTable"), frame::SYNC_TABLE, 1, |this| {
                this.list("SyncMetadata", frame::SYNC_ROWS, Self::sync_row)
            })?;
        if !self.reader.is_at_close() {
            let order = expect::scalar(&mut self.reader, "UpdateOrder", ScalarKind::I32)?;
            program.update_order = Some(order.signed() as i32);
        }
        expect::end_node(&mut self.reader)?;
        Ok(program)
    }

    fn code(&mut self) -> Result<Vec<u8>> {
        self.begin(Some("ByteCode"), frame::BYTES)?;
        let offset = self.reader.offset();
        let code = expect::entry(
            &mut self.reader,
            tag::PACKED,
            None,
            "a packed array of bytes",
            |token| match token {
                Token::Packed { size: 1, bytes } => Some(*bytes),
                _ => None,
            },
        )?;
        Limit::CODE_SIZE.check(code.len()).map_err(|limit| Problem::Limit(limit).at(offset))?;
        expect::end_node(&mut self.reader)?;
        Ok(code.to_vec())
    }

    fn heap(&mut self) -> Result<(u32, Vec<Slot>)> {
        self.serializable(Some("Heap"), frame::HEAP, 2, |this| {
            this.field_type(frame::UINT32)?;
            let offset = this.reader.offset();
            let capacity = expect::u32(&mut this.reader, "HeapCapacity")?;
            let within = Limit::HEAP_SLOTS.check(capacity as usize);
            within.map_err(|limit| Problem::Limit(limit).at(offset))?;
            let mut next = 0..;
            let slots = this.list("HeapDump", frame::HEAP_ROWS, |this| this.slot(next.next()))?;
            if slots.len() > capacity as usize {
                let what = "a heap capacity that holds every slot";
                return Err(Problem::Number { what, found: capacity.into() }.at(offset));
            }
            Ok((capacity, slots))
        })
    }

    fn slot(&mut self, index: Option<u32>) -> Result<Slot> {
        expect::entry(&mut self.reader, tag::STRUCT, None, "a heap row", |token| {
            matches!(token, Token::Struct { ty: Some(ty) } if &**ty == frame::HEAP_ROW)
                .then_some(())
        })?;
        let offset = self.reader.offset();
        let found = expect::u32(&mut self.reader, "Item1")?;
        if Some(found) != index {
            let what = "the next heap index, with no gap";
            return Err(Problem::Number { what, found: found.into() }.at(offset));
        }
        let offset = self.reader.offset();
        let (box_type, id) =
            expect::entry(&mut self.reader, tag::OBJECT, Some("Item2"), "a StrongBox", |token| {
                match token {
                    Token::Object { ty: Some(ty), id } => Some((ty.clone(), *id)),
                    _ => None,
                }
            })?;
        self.register(id, Referent::Frame, offset)?;
        let value = self.named_value("Value")?;
        expect::end_node(&mut self.reader)?;
        let boxed = box_type
            .strip_prefix(frame::BOX_PREFIX)
            .and_then(|rest| rest.strip_suffix(frame::BOX_SUFFIX));
        let Some(ty) = self.type_field("Item3")?.filter(|ty| Some(&**ty) == boxed) else {
            let expected = "a StrongBox of the slot's own type".to_owned();
            return Err(Problem::Entry { expected, found: format!("{box_type:?}") }.at(offset));
        };
        expect::end_node(&mut self.reader)?;
        Ok(Slot { ty, value })
    }

    #[inline(always)]
    fn type_field(&mut self, name: &str) -> Result<Option<TypeName>> {
        let offset = self.reader.offset();
        match self.named_value(name)? {
            Value::Type(ty) => Ok(Some(ty)),
            Value::Null => Ok(None),
            _ => {
                let (expected, found) = (format!("{name:?}: a type"), "another value".to_owned());
                Err(Problem::Entry { expected, found }.at(offset))
            }
        }
    }

    fn symbol_table<A>(&mut self, name: &str, address: fn(u32) -> A) -> Result<SymbolTable<A>> {
        self.serializable(Some(name), frame::SYMBOL_TABLE, 2, |this| {
            let offset = this.reader.offset();
            let symbols = this.list("Symbols", frame::SYMBOLS, |this| this.symbol(address))?;
            let mut names = HashSet::with_capacity_and_hasher(symbols.len(), Default::default());
            if let Some(again) = symbols.iter().find(|symbol| !names.insert(&symbol.name)) {
                let found = format!("{:?}", again.name);
                return Err(Problem::Repeated { what: "symbol name", found }.at(offset));
            }
            let exports = this.list("ExportedSymbols", frame::STRINGS, |this| {
                expect::name(&mut this.reader, None)
            })?;
            Ok(SymbolTable { symbols, exports })
        })
    }

    fn symbol<A>(&mut self, address: fn(u32) -> A) -> Result<Symbol<A>> {
        self.serializable(None, frame::SYMBOL, 3, |this| {
            let name = this.name_field()?;
            let is_announced = expect::entry(
                &mut this.reader,
                tag::STRING,
                Some("type"),
                RUNTIME_TYPE,
                |token| match token {
                    Token::String(ty) if ty.is(RUNTIME_TYPE) => Some(true),
                    Token::String(ty) if ty.is(frame::OBJECT) => Some(false),
                    _ => None,
                },
            )?;
            let ty = this.type_field("Type")?;
            this.is_irregular |= is_announced != ty.is_some();
            this.field_type(frame::UINT32)?;
            Ok(Symbol { name, ty, address: address(expect::u32(&mut this.reader, "Address")?) })
        })
    }

    fn sync_row(&mut self) -> Result<SyncRow> {
        self.serializable(None, frame::SYNC_ROW, 2, |this| {
            let variable = this.name_field()?;
            let properties =
                this.list("Properties", frame::SYNC_PROPERTIES, Self::sync_property)?;
            Ok(SyncRow { variable, properties })
        })
    }

    fn sync_property(&mut self) -> Result<SyncProperty> {
        self.serializable(None, frame::SYNC_PROPERTY, 2, |this| {
            let name = this.name_field()?;
            this.field_type(frame::SYNC_MODE)?;
            let mode = expect::scalar(&mut this.reader, "InterpolationAlgorithm", ScalarKind::U64)?;
            Ok(SyncProperty { name, mode: mode.bits() as u64 })
        })
    }

    fn name_field(&mut self) -> Result<String> {
        self.field_type(frame::STRING)?;
        expect::name(&mut self.reader, Some("Name"))
    }

    /// The entry that precedes each field of an `ISerializable`.
    #[inline(always)]
    fn field_type(&mut self, ty: &str) -> Result<()> {
        expect::constant(&mut self.reader, "type", ty).map(drop)
    }

    fn begin(&mut self, name: Option<&str>, ty: &str) -> Result<()> {
        let offset = self.reader.offset();
        let id = expect::entry(&mut self.reader, tag::OBJECT, name, ty, |token| match token {
            Token::Object { ty: Some(found), id } if &**found == ty => Some(*id),
            _ => None,
        })?;
        self.register(id, Referent::Frame, offset)
    }

    /// An object whose content is one array. `read` says how long that array turned out to be.
    fn wrapped<T>(
        &mut self,
        name: Option<&str>,
        ty: &str,
        read: impl FnOnce(&mut Self) -> Result<(T, usize)>,
    ) -> Result<T> {
        self.begin(name, ty)?;
        let offset = self.reader.offset();
        let declared = expect::array(&mut self.reader)?;
        let (content, found) = read(self)?;
        if usize::try_from(declared) != Ok(found) {
            return Err(Problem::Length { declared, found }.at(offset));
        }
        expect::end_array(&mut self.reader)?;
        expect::end_node(&mut self.reader)?;
        Ok(content)
    }

    fn serializable<T>(
        &mut self,
        name: Option<&str>,
        ty: &str,
        fields: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.wrapped(name, ty, |this| Ok((read(this)?, fields)))
    }

    /// A `List<T>` field of an `ISerializable`.
    fn list<T>(
        &mut self,
        name: &str,
        ty: &str,
        mut row: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.field_type(ty)?;
        self.wrapped(Some(name), ty, |this| {
            let mut rows = Vec::new();
            while !this.reader.is_at_close() {
                this.count_entry()?;
                rows.push(row(this)?);
            }
            let found = rows.len();
            Ok((rows, found))
        })
    }
}
