//! Rust types that stand for Udon types, so that a closure's own type gives its signature.

use std::marker::PhantomData;

use rust_decimal::Decimal;

use crate::vm::dotnet::ranges::span;
use crate::vm::runtime::{
    Array, Cause, Content, Enum, Fallible, Loader, Text, Type, Units, Value, meter,
};

pub trait Named {
    const NAME: &'static str;
    const IS_ARRAY: bool = false;

    fn udon_name() -> String {
        [Self::NAME, if Self::IS_ARRAY { "Array" } else { "" }].concat()
    }

    fn is_named(name: &str) -> bool {
        name.strip_prefix(Self::NAME) == Some(if Self::IS_ARRAY { "Array" } else { "" })
    }
}

/// What an extern can take. Null is the default of a value type. For a class it is a fault, except
/// in an `Option` or a `Value`.
pub trait Argument: Named + Sized {
    fn read(value: &Value) -> Fallible<Self>;
}

/// Reads a value that is not a `T`.
#[cold]
pub fn read_other<T: Argument>(value: &Value) -> Fallible<T> {
    match (value, Loader::default_of(&Type::known(T::NAME))?) {
        (Value::Null, default) if !default.is_null() => T::read(&default),
        _ => Err(value.mismatch(T::NAME)),
    }
}

/// What an extern can give.
pub trait Outcome: Named {
    fn into_value(self) -> Fallible<Value>;
}

/// A number, a Boolean or a Char, which can be read and overwritten where it lies.
pub trait Primitive: Argument + Outcome + Copy + 'static {
    fn peek(value: &Value) -> Option<Self>;
    fn overwrite(self, value: &mut Value) -> Option<()>;
}

pub const VOID: &str = "SystemVoid";

/// A `System.Char`, which `u16` would confuse with `System.UInt16`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Char(pub u16);

impl From<u16> for Char {
    fn from(unit: u16) -> Self {
        Self(unit)
    }
}

impl From<Char> for i32 {
    fn from(character: Char) -> Self {
        character.0.into()
    }
}

#[derive(Clone, Copy)]
pub struct Vector<const N: usize>(pub [f32; N]);

macro_rules! named {
    ($($rust:ty = $name:expr,)*) => {$(
        impl Named for $rust {
            const NAME: &'static str = $name;
        }
    )*};
}
pub(super) use named;

macro_rules! variants {
    ($($rust:ty = $name:literal, $variant:ident($inner:ident) as $read:expr, $this:ident as $written:expr;)*) => {$(
        named!($rust = $name,);

        impl Argument for $rust {
            #[inline(always)]
            fn read(value: &Value) -> Fallible<Self> {
                match value {
                    Value::$variant($inner) => Ok($read),
                    other => read_other(other),
                }
            }
        }

        impl Outcome for $rust {
            #[inline(always)]
            fn into_value(self) -> Fallible<Value> {
                let $this = self;
                Ok($written)
            }
        }
    )*};
    ($($rust:ty = $name:literal, $variant:ident;)*) => {
        variants!($($rust = $name, $variant(inner) as Clone::clone(inner), this as Value::$variant(this);)*);
    };
}

variants! {
    bool = "SystemBoolean", Boolean;
    i8 = "SystemSByte", SByte;
    u8 = "SystemByte", Byte;
    i16 = "SystemInt16", Int16;
    u16 = "SystemUInt16", UInt16;
    i32 = "SystemInt32", Int32;
    u32 = "SystemUInt32", UInt32;
    i64 = "SystemInt64", Int64;
    u64 = "SystemUInt64", UInt64;
    f32 = "SystemSingle", Single;
    f64 = "SystemDouble", Double;
    Text = "SystemString", String;
    Type = "SystemType", Type;
    Array = "SystemArray", Array;
}

variants! {
    Char = "SystemChar", Char(unit) as Char(*unit), this as Value::Char(this.0);
    Decimal = "SystemDecimal", Decimal(inner) as *inner.0, this as Value::decimal(this);
    Vector<2> = "UnityEngineVector2", Vector2(parts) as Vector(*parts), this as Value::Vector2(this.0);
    Vector<3> = "UnityEngineVector3", Vector3(parts) as Vector(*parts), this as Value::Vector3(this.0);
}

macro_rules! primitives {
    ($($rust:ty = $variant:ident $(.$field:tt)?,)*) => {$(
        impl Primitive for $rust {
            #[inline(always)]
            fn peek(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = *value { Some(inner.into()) } else { None }
            }

            #[inline(always)]
            fn overwrite(self, value: &mut Value) -> Option<()> {
                let Value::$variant(inner) = value else { return None };
                *inner = self$(.$field)?;
                Some(())
            }
        }
    )*};
}

primitives! {
    bool = Boolean, Char = Char.0, i8 = SByte, u8 = Byte, i16 = Int16, u16 = UInt16, i32 = Int32,
    u32 = UInt32, i64 = Int64, u64 = UInt64, f32 = Single, f64 = Double,
}

macro_rules! enums {
    ($($rust:ident = $name:literal,)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $rust(pub i32);

        named!($rust = $name,);

        impl Argument for $rust {
            fn read(value: &Value) -> Fallible<Self> {
                match value {
                    Value::Enum(member) if member.ty().udon_name() == $name => Ok(Self(member.number() as i32)),
                    other => read_other(other),
                }
            }
        }

        impl Outcome for $rust {
            fn into_value(self) -> Fallible<Value> {
                Ok(Enum::new(Type::known($name), self.0.into()).into())
            }
        }
    )*};
}

enums! {
    Base64Options = "SystemBase64FormattingOptions",
    DataError = "VRCSDK3DataDataError",
    DateKind = "SystemDateTimeKind",
    DayOfWeek = "SystemDayOfWeek",
    JsonExportType = "VRCSDK3DataJsonExportType",
    TokenType = "VRCSDK3DataTokenType",
    LogOption = "UnityEngineLogOption",
    LogType = "UnityEngineLogType",
    MidpointRounding = "SystemMidpointRounding",
    NormalizationForm = "SystemTextNormalizationForm",
    NumberStyles = "SystemGlobalizationNumberStyles",
    SplitOptions = "SystemStringSplitOptions",
    StringComparison = "SystemStringComparison",
    UnicodeCategory = "SystemGlobalizationUnicodeCategory",
}

/// Null or the invariant culture, which is the only one there is.
pub struct Provider;
pub struct Culture;
/// An engine object or null.
pub struct UnityObject(pub Value);

named! {
    () = VOID,
    Value = "SystemObject",
    Units = "SystemString",
    &str = "SystemString",
    String = "SystemString",
    Provider = "SystemIFormatProvider",
    Culture = "SystemGlobalizationCultureInfo",
    UnityObject = "UnityEngineObject",
}

impl Argument for Value {
    fn read(value: &Value) -> Fallible<Self> {
        Ok(value.clone())
    }
}

impl Argument for Culture {
    fn read(value: &Value) -> Fallible<Self> {
        match value {
            Value::Object(object) if matches!(object.content(), Content::InvariantCulture) => {
                Ok(Self)
            }
            Value::Object(_) => {
                Err(Cause::NeedsEngine("a culture other than the invariant one".into()))
            }
            other => Err(other.mismatch(Self::NAME)),
        }
    }
}

impl Argument for Provider {
    fn read(value: &Value) -> Fallible<Self> {
        Option::<Culture>::read(value).map(|_| Self)
    }
}

impl Argument for UnityObject {
    fn read(value: &Value) -> Fallible<Self> {
        match value {
            Value::Null => Ok(Self(Value::Null)),
            Value::Object(object) if object.ty().facts().is_engine_class() => {
                Ok(Self(value.clone()))
            }
            other => Err(other.mismatch(Self::NAME)),
        }
    }
}

impl Outcome for () {
    fn into_value(self) -> Fallible<Value> {
        Ok(Value::Null)
    }
}

impl Outcome for Value {
    #[inline(always)]
    fn into_value(self) -> Fallible<Value> {
        Ok(self)
    }
}

impl Outcome for Units {
    fn into_value(self) -> Fallible<Value> {
        Ok(Text::of(self).into())
    }
}

impl Outcome for &str {
    fn into_value(self) -> Fallible<Value> {
        Units::collect(self.encode_utf16())?.into_value()
    }
}

impl Outcome for String {
    fn into_value(self) -> Fallible<Value> {
        self.as_str().into_value()
    }
}

impl<T: Named> Named for Fallible<T> {
    const NAME: &'static str = T::NAME;
    const IS_ARRAY: bool = T::IS_ARRAY;
}

impl<T: Outcome> Outcome for Fallible<T> {
    #[inline(always)]
    fn into_value(self) -> Fallible<Value> {
        self?.into_value()
    }
}

impl<T: Named> Named for Option<T> {
    const NAME: &'static str = T::NAME;
    const IS_ARRAY: bool = T::IS_ARRAY;
}

impl<T: Argument> Argument for Option<T> {
    fn read(value: &Value) -> Fallible<Self> {
        if value.is_null() { Ok(None) } else { T::read(value).map(Some) }
    }
}

impl<T: Outcome> Outcome for Option<T> {
    fn into_value(self) -> Fallible<Value> {
        self.map_or(Ok(Value::Null), T::into_value)
    }
}

/// An array of `T`, left where it is, for an extern that writes it or reads only a part.
pub struct ArrayOf<T>(pub Array, PhantomData<T>);

impl<T: Named> Named for ArrayOf<T> {
    const NAME: &'static str = T::NAME;
    const IS_ARRAY: bool = true;
}

impl<T: Named> Argument for ArrayOf<T> {
    fn read(value: &Value) -> Fallible<Self> {
        let suits = |element: &Type| {
            element.udon_name() == T::NAME
                || (T::NAME == Value::NAME && !element.shape().is_value_type())
        };
        match value {
            Value::Array(array) if suits(array.element_type()) => {
                Ok(Self(array.clone(), PhantomData))
            }
            other => Err(other.mismatch(&Self::udon_name())),
        }
    }
}

impl<T: Argument + Outcome> ArrayOf<T> {
    /// `count` elements from `start`, or all from there on.
    pub fn part(&self, start: i32, count: Option<i32>) -> Fallible<Vec<T>> {
        let range = span(self.0.len(), start, count)?;
        meter::spend(8 + range.len())?;
        self.0.values()[range].iter().map(T::read).collect()
    }

    /// Overwrites the elements from `start` on.
    pub fn store(&self, start: i32, items: impl ExactSizeIterator<Item = T>) -> Fallible<()> {
        let range = span(self.0.len(), start.into(), Some(items.len() as i64))?;
        meter::spend(range.len())?;
        for (element, item) in self.0.values_mut()[range].iter_mut().zip(items) {
            *element = item.into_value()?;
        }
        Ok(())
    }
}

impl<T: Named> Named for Vec<T> {
    const NAME: &'static str = T::NAME;
    const IS_ARRAY: bool = true;
}

impl<T: Argument + Outcome> Argument for Vec<T> {
    fn read(value: &Value) -> Fallible<Self> {
        ArrayOf::read(value)?.part(0, None)
    }
}

impl<T: Outcome> Outcome for Vec<T> {
    fn into_value(self) -> Fallible<Value> {
        meter::spend(100)?;
        let array = Loader::zeroed(Type::known(T::NAME).array()?, self.len())?;
        for (element, item) in array.values_mut().iter_mut().zip(self) {
            *element = item.into_value()?;
        }
        Ok(array.into())
    }
}

pub fn units_of(characters: Vec<Char>) -> Vec<u16> {
    characters.into_iter().map(|Char(unit)| unit).collect()
}

pub fn chars_of(units: &[u16]) -> Vec<Char> {
    units.iter().copied().map(Char).collect()
}
