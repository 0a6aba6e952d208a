//! The structs whose fields the catalog knows: reading and writing those, and making one anew.

use super::marshal::{Argument, Named, Outcome, VOID, Vector, named, read_other};
use super::table::Receiver::{Instance, Static};
use super::table::{Overload, Table};
use super::{objects, scalars};
use crate::catalog::Shape;
use crate::vm::call::Extern;
use crate::vm::dotnet::compare::equals;
use crate::vm::dotnet::ranges::position;
use crate::vm::runtime::{Content, Fallible, Loader, Object, Text, Type, Value};

#[derive(Clone, Copy)]
pub struct Quaternion(pub [f32; 4]);
#[derive(Clone, Copy)]
pub struct Color(pub [f32; 4]);
#[derive(Clone, Copy)]
pub struct Color32(pub [u8; 4]);
#[derive(Clone, Copy)]
struct Vector2Int([i32; 2]);
#[derive(Clone, Copy)]
struct Rect([f32; 4]);
struct LayerMask([i32; 1]);
struct Url([Option<Text>; 1]);

macro_rules! of_like_fields {
    ($($rust:ty = $name:literal,)*) => {$(
        named!($rust = $name,);

        impl Argument for $rust {
            fn read(value: &Value) -> Fallible<Self> {
                let fields = fields_of(value, $name).unwrap_or_default().iter().map(Argument::read);
                let parts = fields.collect::<Fallible<Vec<_>>>()?.try_into();
                parts.map(Self).or_else(|_| read_other(value))
            }
        }

        impl Outcome for $rust {
            fn into_value(self) -> Fallible<Value> {
                assemble($name, self.0.into_iter().map(Outcome::into_value).collect::<Fallible<_>>()?)
            }
        }
    )*};
}

of_like_fields! {
    Vector<4> = "UnityEngineVector4",
    Quaternion = "UnityEngineQuaternion",
    Color = "UnityEngineColor",
    Color32 = "UnityEngineColor32",
    Vector2Int = "UnityEngineVector2Int",
    Rect = "UnityEngineRect",
    LayerMask = "UnityEngineLayerMask",
    Url = "VRCSDKBaseVRCUrl",
}

/// A value of the type `name`, from its fields in the order of its layout.
pub fn assemble(name: &str, fields: Vec<Value>) -> Fallible<Value> {
    Ok(Object::allocate(Type::known(name), Content::Fields(fields))?.into())
}

pub fn fields_of<'a>(value: &'a Value, name: &str) -> Option<&'a [Value]> {
    match value {
        Value::Object(object) if object.ty().udon_name() == name => match object.content() {
            Content::Fields(fields) => Some(fields),
            _ => None,
        },
        _ => None,
    }
}

/// The fields of an argument. Null has the default ones.
fn read_fields(value: &Value, ty: &Type, count: usize) -> Fallible<Vec<Value>> {
    let value = &Loader::or_default(value, ty)?;
    let fields = fields_of(value, ty.udon_name()).filter(|fields| fields.len() == count);
    fields.map(<[_]>::to_vec).ok_or_else(|| value.mismatch(ty.udon_name()))
}

/// The label and type of each field of the table's type.
fn layout(table: &Table) -> (Type, Vec<(&'static str, Type)>) {
    let ty = Type::known(table.owner());
    let fields = match ty.shape() {
        Shape::Struct(Some(layout)) => &layout.fields[..],
        _ => &[],
    };
    let fields = fields.iter().map(|field| (field.label, Type::of(field.ty.clone()))).collect();
    (ty, fields)
}

pub fn getters(table: &mut Table) {
    let (ty, fields) = layout(table);
    for (at, (label, held)) in fields.iter().enumerate() {
        let (ty, count) = (ty.clone(), fields.len());
        let member = format!("get_{label}__{held}");
        let getter = Extern::new(2, move |call| {
            let value = read_fields(call.get(0)?, &ty, count)?.swap_remove(at);
            call.set(1, value)
        });
        table.irregular(&member, getter);
    }
}

/// The setter of a C# field has no `SystemVoid` in its signature, and that of a property has.
pub fn setters<const ARE_PROPERTIES: bool>(table: &mut Table) {
    let (ty, fields) = layout(table);
    for (at, (label, held)) in fields.iter().enumerate() {
        let (ty, held, count) = (ty.clone(), held.clone(), fields.len());
        let end = if ARE_PROPERTIES { format!("__{VOID}") } else { String::new() };
        let member = format!("set_{label}__{held}{end}");
        let setter = Extern::new(2, move |call| {
            let mut fields = read_fields(call.get(0)?, &ty, count)?;
            fields[at] = Loader::or_default(call.get(1)?, &held)?;
            fields[at].check(&held)?;
            call.set(0, assemble(ty.udon_name(), fields)?)
        });
        table.irregular(&member, setter);
    }
}

/// For a struct whose fields all have one type: its constructor, its indexer and its text.
pub fn indexed<T: Argument>(table: &mut Table) {
    let (ty, fields) = layout(table);
    let (count, Some((_, held))) = (fields.len(), fields.into_iter().next()) else { return };
    objects::inherited(table, objects::instance::<T>);
    scalars::formattable::<T>(table, "String [IFormatProvider]");
    table.overloads_giving(T::NAME, Static, "ctor", &format!("{held} ").repeat(count), |call| {
        assemble(T::NAME, call.params()?)
    });
    let take = move |call: &mut Overload| {
        Fallible::Ok((read_fields(&call.take()?, &ty, count)?, position(count, call.take()?)?))
    };
    let taken = take.clone();
    table.overloads_giving(held.udon_name(), Instance, "get_Item", "Int32", move |call| {
        taken(call).map(|(mut fields, at)| fields.swap_remove(at))
    });
    table.overloads(Instance, "set_Item", &format!("Int32 {held}"), move |call| {
        let (mut fields, at) = take(call)?;
        fields[at] = call.declared()?;
        call.write(0, assemble(T::NAME, fields)?)
    });
}

/// `Equals`, which unlike `==` on floats is exact.
pub fn equatable<T: Argument + Outcome + 'static>(table: &mut Table) {
    table.method("Equals", |a: T, b: T| equals(&a.into_value()?, &b.into_value()?));
}

pub fn vector2_int(table: &mut Table) {
    type Combine = fn(i32, i32) -> i32;
    indexed::<Vector2Int>(table);
    equatable::<Vector2Int>(table);
    let directions = [("up", [0, 1]), ("down", [0, -1]), ("left", [-1, 0]), ("right", [1, 0])];
    for (name, parts) in directions.into_iter().chain([("zero", [0, 0]), ("one", [1, 1])]) {
        table.constant(name, Vector2Int(parts));
    }
    let sums =
        [("op_Addition", i32::wrapping_add as Combine), ("op_Subtraction", i32::wrapping_sub)];
    for (name, combine) in sums.into_iter().chain([("op_Multiply", i32::wrapping_mul as Combine)]) {
        table.function(name, move |Vector2Int(a), Vector2Int(b)| {
            Vector2Int([0, 1].map(|at| combine(a[at], b[at])))
        });
    }
    table.function("op_Multiply", |Vector2Int(a), by: i32| {
        Vector2Int(a.map(|it| it.wrapping_mul(by)))
    });
    for (name, same) in [("op_Equality", true), ("op_Inequality", false)] {
        table.function(name, move |Vector2Int(a), Vector2Int(b)| (a == b) == same);
    }
    table.function("op_Implicit", |Vector2Int(parts)| Vector(parts.map(|part| part as f32)));
}

pub fn rect(table: &mut Table) {
    table.function("ctor", |x: f32, y: f32, width: f32, height: f32| Rect([x, y, width, height]));
    for (at, axis) in ["x", "y"].into_iter().enumerate() {
        table.method(&format!("get_{axis}Min"), move |Rect(parts)| parts[at]);
        table.method(&format!("get_{axis}Max"), move |Rect(parts)| parts[at] + parts[at + 2]);
    }
}

pub fn layer_mask(table: &mut Table) {
    table.function("op_Implicit", |bits: i32| LayerMask([bits]));
    table.function("op_Implicit", |LayerMask([bits])| bits);
}

pub fn url(table: &mut Table) {
    objects::inherited(table, objects::instance::<Url>);
    table.method("Get", |Url([text])| text);
    table.method("Equals", |this: Url, other: Option<Url>| {
        equals(&this.into_value()?, &other.into_value()?)
    });
    table.function("IsNullOrEmpty", |url: Option<Url>| {
        url.and_then(|Url([text])| text).is_none_or(|text| text.is_empty())
    });
    // One object, since programs compare it by reference.
    let empty = Object::unchecked(Type::known(Url::NAME), Content::Fields(vec!["".into()]));
    table.overloads_giving(Url::NAME, Static, "get_Empty", "", move |_| Ok(empty.clone().into()));
}
