//! Tells from its names which compiler made a program.

use super::counters::{COUNTER, mask};
use super::cyan_trigger;
use super::purposes::names_constant;
use crate::program::{Opcode, Program};

/// Ports that Udon Graph's commonest nodes have. It names each slot after its port, and counts.
const PORTS: [&str; 3] = ["instance", "message", "symbolName"];

/// `None` for assembly that a person or another compiler wrote, and for a program too small to tell.
pub fn compiler_of(program: &Program) -> Option<&'static str> {
    let has = |name| program.variables.find(name).is_some();
    let mut names = program.variables.symbols.iter().map(|symbol| &symbol.name);
    if has("__refl_typename") {
        Some("UdonSharp 1.x")
    } else if names.any(|name| name.contains("_const_intnl_")) {
        Some("UdonSharp 0.x")
    } else if has("__typeID") {
        Some("Katsudon")
    } else if cyan_trigger::made(program) {
        Some("CyanTrigger")
    } else {
        is_graph(program).then_some("Udon Graph")
    }
}

/// Many compilers write `__name_0`, so it takes one of the graph's own names. A graph has no calls
/// either, and so no indirect jump.
fn is_graph(program: &Program) -> bool {
    let has_port = program.variables.symbols.iter().any(|symbol| {
        let Some(masked) = mask(&symbol.name) else { return false };
        let stem = masked.strip_prefix("__").and_then(|it| it.strip_suffix(COUNTER));
        // A node's result is named after its type.
        let ty = symbol.ty.as_ref().and_then(|ty| ty.split(',').next()?.rsplit(['.', '+']).next());
        stem.and_then(|it| it.strip_suffix('_'))
            .is_some_and(|it| PORTS.contains(&it) || Some(it) == ty)
    });
    has_port && program.instructions().all(|it| it.opcode() != Some(Opcode::JumpIndirect))
}

impl Program {
    /// Whether no compiler made this program, as far as its names tell.
    pub fn is_handwritten(&self) -> bool {
        let is_compilers = |name: &str| mask(name).is_some_and(|masked| !names_constant(&masked));
        compiler_of(self).is_none()
            && !self.variables.symbols.iter().any(|it| is_compilers(&it.name))
    }
}

/// Whether UdonSharp 1.x keeps this row of a behaviour's Inspector values for itself.
pub fn is_bookkeeping(row: &str) -> bool {
    row.starts_with("___UdonSharp")
}

#[cfg(test)]
mod tests {
    use super::compiler_of;

    fn compiler(names: &str, code: &str) -> Option<&'static str> {
        let data: String = names.split(' ').map(|it| format!("{it}: %SystemUInt32, 0 ")).collect();
        let source = format!(".data_start {data} .data_end .code_start {code} .code_end");
        compiler_of(&crate::assemble(&source).unwrap())
    }

    #[test]
    fn a_compiler_is_only_named_on_its_own_names() {
        for names in ["__instance_1A", "__UInt32_0", "__message_0 __min_0"] {
            assert_eq!(compiler(names, ""), Some("Udon Graph"), "{names}");
        }
        for names in
            ["__0_ra_SystemUInt32 __1_ea_SystemUInt32", "uint_return_address uint_int_end_address"]
        {
            assert_eq!(compiler(names, ""), Some("CyanTrigger"), "{names}");
        }
        for names in ["__tmp_0 __reg_1", "__Single_0", "__my_jump_return", "uint_return_address"] {
            assert_eq!(compiler(names, ""), None, "{names}");
        }
        assert_eq!(compiler("__instance_0", "JUMP_INDIRECT, __instance_0"), None);
    }
}
