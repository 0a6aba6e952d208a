//! Turns the values that a program stores into the values that it runs on.

use foldhash::HashMap;

use super::array::element_of;
use super::data::{DICTIONARY, LIST, TOKEN};
use super::{
    Array, BEHAVIOUR, Content, EVENT_RECEIVER, Enum, Fallible, Heap, Object, Text, Token, Type,
    UNITY_OBJECT, Value,
};
use crate::base::scalar::{Scalar, ScalarKind};
use crate::catalog::{self, Kind, Shape};
use crate::program::{self, Field, Node, ObjectId, Program, TypeName};

/// How far the fields of engine types are followed. The VM only compares and prints them.
const FIELD_DEPTH: usize = 8;

/// Keeps what the values of one behaviour share: types, `this`, and Unity objects.
#[derive(Default)]
pub struct Loader {
    types: HashMap<TypeName, Type>,
    own_objects: HashMap<&'static str, Object>,
    unity_objects: HashMap<i32, Value>,
}

impl Loader {
    pub fn heap(&mut self, program: &Program) -> Fallible<Heap> {
        let missing = (0..).zip(&program.unity_objects).filter(|(_, object)| object.file_id == 0);
        self.unity_objects.extend(missing.map(|(index, _)| (index, Value::Null)));
        let mut graph = Graph::new(self, &program.objects);
        let mut rows = Vec::with_capacity(program.heap.len());
        for (slot, symbol) in program.heap.iter().zip(program.symbols_by_slot()) {
            let declared = symbol.and_then(|_| program.this_type(slot));
            rows.push(match declared.and_then(|declared| catalog::type_of_this(declared)) {
                Some(name) => (Type::known(name), graph.loader.own_object(name).into()),
                None => {
                    let ty = graph.loader.type_named(&slot.ty)?;
                    (ty.clone(), graph.value(&slot.value, &ty, 0)?)
                }
            });
        }
        graph.fill_arrays()?;
        Ok(Heap::new(rows, program.heap_capacity as usize))
    }

    /// One value of the type `ty`, whose objects stand in `nodes`.
    pub fn value(&mut self, stored: &program::Value, nodes: &[Node], ty: &Type) -> Fallible<Value> {
        let mut graph = Graph::new(self, nodes);
        let value = graph.value(stored, ty, 0)?;
        graph.fill_arrays()?;
        Ok(value)
    }

    /// What a new array of `ty` is filled with.
    pub fn default_of(ty: &Type) -> Fallible<Value> {
        if !ty.shape().is_value_type() {
            return Ok(Value::Null);
        }
        if ty.udon_name() == TOKEN {
            return Token::default().boxed();
        }
        if matches!(ty.shape(), Shape::Struct(_)) {
            // Loading a struct's fields costs as much as visiting a large array.
            super::meter::spend(2000)?;
        }
        Self::default().value(&catalog::default_value(ty.facts()), &[], ty)
    }

    /// Udon reads null as the default wherever it needs a value type.
    pub fn or_default(value: &Value, ty: &Type) -> Fallible<Value> {
        if value.is_null() { Self::default_of(ty) } else { Ok(value.clone()) }
    }

    /// A new array of the array type `ty`.
    pub fn zeroed(ty: Type, length: usize) -> Fallible<Array> {
        let default = Self::default_of(&element_of(&ty)?)?;
        Array::collect(ty, std::iter::repeat_n(default, length))
    }

    pub fn type_named(&mut self, dotnet: &TypeName) -> Fallible<Type> {
        if let Some(ty) = self.types.get(dotnet) {
            return Ok(ty.clone());
        }
        let ty = Type::of(catalog::Type::any(dotnet)?);
        self.types.insert(dotnet.clone(), ty.clone());
        Ok(ty)
    }

    /// The behaviour, its GameObject or its Transform.
    pub fn own_object(&mut self, ty: &'static str) -> Object {
        let create = || Object::unchecked(Type::known(ty), Content::This);
        self.own_objects.entry(ty).or_insert_with(create).clone()
    }

    /// Those of the three that the program names.
    pub fn own_objects(&self) -> impl Iterator<Item = &Object> {
        self.own_objects.values()
    }

    /// `this` from outside the program, where it also serves for the name that externs give the
    /// behaviour's type.
    pub fn this_of_any(&mut self, ty: &Type) -> Option<Value> {
        let name = match ty.udon_name() {
            "SystemObject" | "UnityEngineComponent" | EVENT_RECEIVER => BEHAVIOUR,
            name => catalog::type_of_this(name)?,
        };
        Some(self.own_object(name).into())
    }

    fn unity_object(&mut self, index: i32, ty: &Type) -> Value {
        let ty = if ty.facts().is_engine_class() { ty.clone() } else { Type::known(UNITY_OBJECT) };
        let create = || Object::unchecked(ty, Content::Opaque).into();
        self.unity_objects.entry(index).or_insert_with(create).clone()
    }
}

/// One walk over stored objects. Arrays and containers are filled afterwards, so cycles and depth do no harm.
struct Graph<'a> {
    loader: &'a mut Loader,
    nodes: &'a [Node],
    loaded: HashMap<ObjectId, Value>,
    unfilled: Vec<(Value, &'a [Field])>,
}

impl<'a> Graph<'a> {
    fn new(loader: &'a mut Loader, nodes: &'a [Node]) -> Self {
        Self { loader, nodes, loaded: HashMap::default(), unfilled: Vec::new() }
    }

    fn fill_arrays(&mut self) -> Fallible<()> {
        while let Some((holder, entries)) = self.unfilled.pop() {
            let Value::Array(array) = &holder else {
                self.fill_container(&holder, entries)?;
                continue;
            };
            for (position, entry) in entries.iter().enumerate() {
                let value = self.value(&entry.value, array.element_type(), 0)?;
                array.values_mut()[position] = value;
            }
        }
        Ok(())
    }

    /// A dictionary stores each key with its value in a struct.
    fn fill_container(&mut self, container: &Value, entries: &'a [Field]) -> Fallible<()> {
        let (ty, is_list) = (Type::known(TOKEN), container.list_items().is_some());
        let stored = entries.iter().flat_map(|entry| {
            if is_list { std::slice::from_ref(entry) } else { entry.value.fields() }
        });
        let tokens = stored.map(|field| {
            let token = self.value(&field.value, &ty, 0)?;
            token.check(&ty).map(|()| token)
        });
        container.fill(tokens.collect::<Fallible<_>>()?)
    }

    /// A token is stored as its kind, and then its value or its error and message.
    fn token(&mut self, node: &'a Node, depth: usize) -> Fallible<Value> {
        let any = Type::known("SystemObject");
        let fields = node.fields.iter().map(|field| self.value(&field.value, &any, depth + 1));
        let fields = fields.collect::<Fallible<Vec<_>>>()?;
        let number = |at: usize| fields.get(at).and_then(Value::integer).unwrap_or(0) as u8;
        let is_error = number(0) == Token::ERROR;
        let value = fields.get(1 + usize::from(is_error)).cloned().unwrap_or_default();
        match number(0) {
            Token::ERROR => Token { kind: Token::ERROR, error: number(1), value },
            kind @ (Token::STRING..=Token::REFERENCE)
                if value.is_null() || kind == Token::REFERENCE =>
            {
                Token { kind, error: 0, value }
            }
            _ => Token::of(value),
        }
        .boxed()
    }

    fn value(&mut self, stored: &'a program::Value, ty: &Type, depth: usize) -> Fallible<Value> {
        use program::Value as Stored;
        Ok(match stored {
            Stored::Null => Loader::default_of(ty)?,
            Stored::Scalar(scalar) => scalar_value(*scalar, ty),
            Stored::String(units) => Text::copy_of(units)?.into(),
            Stored::Type(name) => self.loader.type_named(name)?.into(),
            Stored::UnityObject(index) => self.loader.unity_object(*index, ty),
            Stored::Struct(node) if depth < FIELD_DEPTH => self.node(node, ty, true, depth)?,
            Stored::Object(id) if self.loaded.contains_key(id) => self.loaded[id].clone(),
            Stored::Object(id) if depth < FIELD_DEPTH && id.index() < self.nodes.len() => {
                let value = self.node(&self.nodes[id.index()], ty, false, depth)?;
                self.loaded.entry(*id).or_insert(value).clone()
            }
            _ => Object::allocate(ty.clone(), Content::Opaque)?.into(),
        })
    }

    fn node(
        &mut self,
        node: &'a Node,
        ty: &Type,
        is_struct: bool,
        depth: usize,
    ) -> Fallible<Value> {
        use program::Value as Stored;
        let mut ty =
            node.ty.as_ref().map_or(Ok(ty.clone()), |name| self.loader.type_named(name))?;
        if is_struct && ty.facts().is_engine_class() {
            ty = as_kind(&ty, Kind::Struct);
        }
        match (node.sole_entry(), ty.shape()) {
            _ if ty.udon_name() == TOKEN => self.token(node, depth),
            (entry, _) if let name @ (LIST | DICTIONARY) = ty.udon_name() => {
                let empty =
                    if name == LIST { Value::list(vec![]) } else { Value::dictionary(vec![]) }?;
                self.unfilled.push((empty.clone(), entry.map_or(&[], Stored::fields)));
                Ok(empty)
            }
            (Some(Stored::Array { entries, .. }), Shape::Array(_)) => {
                let array = Array::collect(ty, std::iter::repeat_n(Value::Null, entries.len()))?;
                self.unfilled.push((array.clone().into(), entries));
                Ok(array.into())
            }
            (Some(Stored::Packed { size, bytes }), Shape::Array(element)) => match element.shape {
                Shape::Scalar(kind) if kind.size() == *size as usize => {
                    let scalars = bytes.chunks_exact(kind.size());
                    let bits = scalars.map(|bytes| Scalar::from_bytes(kind, bytes).bits());
                    Ok(Array::collect(ty, bits.map(|bits| Value::from_bits(kind, bits)))?.into())
                }
                _ => Ok(Object::allocate(ty, Content::Opaque)?.into()),
            },
            (Some(boxed), Shape::Scalar(_) | Shape::Enum | Shape::String) => {
                self.value(boxed, &ty, depth + 1)
            }
            (Some(&Stored::Scalar(number)), _)
                if number.kind() == ScalarKind::U64 && ty.facts().is_engine_class() =>
            {
                Ok(scalar_value(number, &ty))
            }
            _ => self.record(node, ty, depth),
        }
    }

    fn record(&mut self, node: &'a Node, ty: Type, depth: usize) -> Fallible<Value> {
        let any = Type::known("SystemObject");
        let field_type = |at: usize| match ty.shape() {
            Shape::Struct(Some(layout)) if let Some(field) = layout.fields.get(at) => {
                Type::of(field.ty.clone())
            }
            _ => any.clone(),
        };
        let fields = node.fields.iter().enumerate().map(|(at, field)| match &field.value {
            // Only arrays can be filled later, so other objects inside an object stay closed.
            program::Value::Object(_) => Ok(Object::allocate(any.clone(), Content::Opaque)?.into()),
            stored => self.value(stored, &field_type(at), depth + 1),
        });
        let fields = fields.collect::<Fallible<Vec<_>>>()?;
        Ok(match (ty.udon_name(), fields.as_slice()) {
            (_, []) if matches!(ty.shape(), Shape::Struct(Some(_))) => Loader::default_of(&ty)?,
            ("UnityEngineVector2", &[Value::Single(x), Value::Single(y)]) => Value::Vector2([x, y]),
            ("UnityEngineVector3", &[Value::Single(x), Value::Single(y), Value::Single(z)]) => {
                Value::Vector3([x, y, z])
            }
            _ => Object::allocate(ty, Content::Fields(fields))?.into(),
        })
    }
}

/// A type that passed for a class, once a stored value has shown what it is.
fn as_kind(ty: &Type, kind: Kind) -> Type {
    Type::of(catalog::Type::opaque(ty.facts().name.clone(), kind))
}

fn scalar_value(scalar: Scalar, ty: &Type) -> Value {
    let ty = match (ty.shape(), scalar.kind()) {
        (Shape::Enum, _) => ty.clone(),
        // Only an enum is stored like this, so it is one that the catalog doesn't know.
        (_, ScalarKind::U64) if ty.facts().is_engine_class() => as_kind(ty, Kind::Enum),
        (_, kind) => return Value::from_bits(kind, scalar.bits()),
    };
    Enum::new(ty, scalar.enum_number()).into()
}
