//! The operators of the primitive types. Integers wrap, and only division can fail.

use super::marshal::{Char, Primitive};
use super::table::Table;
use crate::vm::runtime::Cause;

fn comparisons<T: Primitive + PartialOrd>(table: &mut Table) {
    table.operator("op_Equality", |a: T, b: T| a == b);
    table.operator("op_Inequality", |a: T, b: T| a != b);
    table.operator("op_LessThan", |a: T, b: T| a < b);
    table.operator("op_LessThanOrEqual", |a: T, b: T| a <= b);
    table.operator("op_GreaterThan", |a: T, b: T| a > b);
    table.operator("op_GreaterThanOrEqual", |a: T, b: T| a >= b);
}

/// Why a division by `divisor` had no result.
pub fn division_failure<T: Default + PartialEq>(divisor: T) -> Cause {
    if divisor == T::default() { Cause::divide_by_zero() } else { Cause::overflow() }
}

pub fn boolean(table: &mut Table) {
    for family in ["Conditional", "Logical"] {
        table.operator(&format!("op_{family}And"), |a: bool, b: bool| a & b);
        table.operator(&format!("op_{family}Or"), |a: bool, b: bool| a | b);
        table.operator(&format!("op_{family}Xor"), |a: bool, b: bool| a ^ b);
    }
    table.operator("op_Equality", |a: bool, b: bool| a == b);
    table.operator("op_Inequality", |a: bool, b: bool| a != b);
    table.function("op_UnaryNegation", |a: bool| !a);
}

/// C# works on `$wide`, which for the small types is Int32. A shift takes a `$count`.
macro_rules! integers {
    ($($family:ident: $own:ty as $wide:ty, shifted by $count:ty $(, negated as $negated:ty)? $(, with $remainder:literal)?;)*) => {$(
        pub fn $family(table: &mut Table) {
            let wide = <$wide>::from;
            let bits = |count: $count| i32::from(count).cast_unsigned();
            comparisons::<$own>(table);
            table.operator("op_Addition", move |a: $own, b: $own| wide(a).wrapping_add(wide(b)));
            table.operator("op_Subtraction", move |a: $own, b: $own| wide(a).wrapping_sub(wide(b)));
            table.operator("op_Multiplication", move |a: $own, b: $own| wide(a).wrapping_mul(wide(b)));
            table.fallible_operator("op_Division", move |a: $own, b: $own| {
                wide(a).checked_div(wide(b)).ok_or_else(|| division_failure(wide(b)))
            });
            table.operator("op_LogicalAnd", move |a: $own, b: $own| wide(a) & wide(b));
            table.operator("op_LogicalOr", move |a: $own, b: $own| wide(a) | wide(b));
            table.operator("op_LogicalXor", move |a: $own, b: $own| wide(a) ^ wide(b));
            table.operator("op_LeftShift", move |a: $own, n: $count| wide(a).wrapping_shl(bits(n)));
            table.operator("op_RightShift", move |a: $own, n: $count| wide(a).wrapping_shr(bits(n)));
            $(table.function("op_UnaryMinus", |a: $own| <$negated>::from(a).wrapping_neg());)?
            $(table.fallible_operator($remainder, |a: $own, b: $own| a.checked_rem(b).ok_or_else(|| division_failure(b)));)?
        }
    )*};
}

// Udon gives no integer type but Int32 a remainder.
integers! {
    char: Char as i32, shifted by Char, negated as i32;
    sbyte: i8 as i32, shifted by i8, negated as i32;
    byte: u8 as i32, shifted by u8, negated as i32;
    int16: i16 as i32, shifted by i16, negated as i32;
    uint16: u16 as i32, shifted by u16, negated as i32;
    int32: i32 as i32, shifted by i32, negated as i32, with "op_Remainder";
    uint32: u32 as u32, shifted by i32, negated as i64;
    int64: i64 as i64, shifted by i32, negated as i64;
    uint64: u64 as u64, shifted by i32;
}

macro_rules! floats {
    ($($family:ident: $own:ty;)*) => {$(
        pub fn $family(table: &mut Table) {
            comparisons::<$own>(table);
            table.operator("op_Addition", |a: $own, b: $own| a + b);
            table.operator("op_Subtraction", |a: $own, b: $own| a - b);
            table.operator("op_Multiplication", |a: $own, b: $own| a * b);
            table.operator("op_Division", |a: $own, b: $own| a / b);
            table.operator("op_Remainder", |a: $own, b: $own| a % b);
            table.function("op_UnaryMinus", |a: $own| -a);
        }
    )*};
}

floats! {
    single: f32;
    double: f64;
}
