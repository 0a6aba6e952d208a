//! The externs behind operators. Those of the primitives and of String are built in.

use std::sync::LazyLock;

use super::members::Overload;

/// Each operator with its number of operands, and Udon's names for it: the primitives' first.
const OPERATORS: [(&str, usize, &[&str]); 20] = [
    ("+", 2, &["op_Addition"]),
    ("-", 2, &["op_Subtraction"]),
    ("*", 2, &["op_Multiplication", "op_Multiply"]),
    ("/", 2, &["op_Division"]),
    ("%", 2, &["op_Remainder", "op_Modulus"]),
    ("&", 2, &["op_LogicalAnd"]),
    ("|", 2, &["op_LogicalOr"]),
    ("^", 2, &["op_LogicalXor"]),
    ("&&", 2, &["op_ConditionalAnd"]),
    ("||", 2, &["op_ConditionalOr"]),
    ("<<", 2, &["op_LeftShift"]),
    (">>", 2, &["op_RightShift"]),
    ("<", 2, &["op_LessThan"]),
    ("<=", 2, &["op_LessThanOrEqual"]),
    (">", 2, &["op_GreaterThan"]),
    (">=", 2, &["op_GreaterThanOrEqual"]),
    ("==", 2, &["op_Equality"]),
    ("!=", 2, &["op_Inequality"]),
    ("-", 1, &["op_UnaryMinus", "op_UnaryNegation"]),
    ("!", 1, &["op_UnaryNegation"]),
];

/// Each type, and the operators that Udon has for it. Of `-`, all but UInt64 have both kinds.
const PRIMITIVES: [(&str, &str); 14] = [
    ("SystemInt32", "+ - * / % & | ^ << >> < <= > >= == !="),
    ("SystemInt64", INTEGER),
    ("SystemUInt32", INTEGER),
    ("SystemUInt64", INTEGER),
    ("SystemSingle", FRACTION),
    ("SystemDouble", FRACTION),
    ("SystemDecimal", FRACTION),
    ("SystemSByte", INTEGER),
    ("SystemByte", INTEGER),
    ("SystemInt16", INTEGER),
    ("SystemUInt16", INTEGER),
    ("SystemChar", INTEGER),
    ("SystemBoolean", "& | ^ && || == != !"),
    ("SystemString", "+ == !="),
];
const INTEGER: &str = "+ - * / & | ^ << >> < <= > >= == !=";
const FRACTION: &str = "+ - * / % < <= > >= == !=";

static SIGNATURES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (ty, symbols) in PRIMITIVES {
        for (symbol, operands, names) in OPERATORS {
            if symbols.split(' ').any(|it| it == symbol) && (ty, operands) != ("SystemUInt64", 1) {
                let name = if ty == "SystemDecimal" { names[names.len() - 1] } else { names[0] };
                all.push((symbol, signature(ty, name, symbol, operands)));
            }
        }
    }
    all
});

static BUILT_IN: LazyLock<Vec<(&str, Overload)>> = LazyLock::new(|| {
    let overload = |(symbol, name): &'static (_, String)| Some((*symbol, Overload::of(name, &[])?));
    SIGNATURES.iter().filter_map(overload).collect()
});

fn signature(ty: &str, name: &str, symbol: &str, operands: usize) -> String {
    let is_small = ["Byte", "16", "Char"].iter().any(|end| ty.ends_with(end));
    let result = match symbol {
        "<" | "<=" | ">" | ">=" | "==" | "!=" => "SystemBoolean",
        _ if is_small => "SystemInt32",
        _ if (ty, operands) == ("SystemUInt32", 1) => "SystemInt64",
        _ => ty,
    };
    let right = if matches!(symbol, "<<" | ">>") && !is_small { "SystemInt32" } else { ty };
    format!("{ty}.__{name}__{}__{result}", [ty, right][..operands].join("_"))
}

/// Whether the operators of this Udon type need no API list.
pub fn has_built_in_operators(udon: &str) -> bool {
    PRIMITIVES.iter().any(|(ty, _)| *ty == udon)
}

pub fn built_in_operators(symbol: &str, operands: usize) -> Vec<Overload<'static>> {
    let all = BUILT_IN.iter().filter(|it| it.0 == symbol && it.1.inputs.len() == operands);
    all.map(|(_, overload)| overload.clone()).collect()
}

/// The operator that a built-in signature stands for.
pub fn operator_of(signature: &str) -> Option<(&'static str, &'static Overload<'static>)> {
    BUILT_IN.iter().find(|(_, it)| it.name == signature).map(|(symbol, it)| (*symbol, it))
}

/// What an operator may be called among a type's externs.
pub fn operator_names(symbol: &str, operands: usize) -> &'static [&'static str] {
    OPERATORS.iter().find(|it| (it.0, it.1) == (symbol, operands)).map_or(&[], |it| it.2)
}
