//! The types that one program names, each made once.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::base::scalar::ScalarKind;
use crate::catalog::{Kind, Shape, Type, derives_from, udon_name};
use crate::program::{Program, Value};

pub type Ty = Rc<Type>;

pub const OBJECT: &str = "SystemObject";
pub const BOOLEAN: &str = "SystemBoolean";
pub const INT32: &str = "SystemInt32";
pub const STRING: &str = "SystemString";
pub const BASE_CLASS: &str = "UdonSharpUdonSharpBehaviour";
/// What UdonSharp makes of an array of behaviours.
pub const COMPONENTS: &str = "UnityEngineComponentArray";
/// These stand for the assemblies of a project's own classes and enums.
pub const SCRIPTS: &str = "<classes>";
pub const SCRIPT_ENUMS: &str = "<enums>";

#[derive(Default)]
pub struct Types {
    /// By Udon name and by .NET name, which never look alike.
    known: RefCell<HashMap<String, Ty>>,
}

impl Types {
    /// A type that isn't built in gets its .NET name and its kind from the program's heap.
    pub fn of(program: &Program) -> Self {
        let types = Self::default();
        for slot in &program.heap {
            types.learn(&slot.ty, || match slot.value {
                Value::Scalar(_) => Kind::Enum,
                Value::Struct(_) => Kind::Struct,
                _ => Kind::Class,
            });
        }
        types
    }

    fn learn(&self, dotnet: &str, kind: impl FnOnce() -> Kind) -> Ty {
        if let Some(known) = self.known.borrow().get(dotnet) {
            return known.clone();
        }
        let udon = udon_name(dotnet);
        let ty = Rc::new(Type::builtin(&udon).unwrap_or_else(|| {
            let array = Type::any(dotnet).ok().filter(|ty| ty.element().is_some());
            array.unwrap_or_else(|| Type::opaque(dotnet.into(), kind()))
        }));
        self.known.borrow_mut().extend([(udon, ty.clone()), (dotnet.to_owned(), ty.clone())]);
        ty
    }

    /// The type with this Udon name or .NET name.
    pub fn get(&self, name: &str) -> Ty {
        self.learn(name, || if name.ends_with(SCRIPT_ENUMS) { Kind::Enum } else { Kind::Class })
    }

    /// `UdonSharpBehaviour`
    pub fn any_script(&self) -> Ty {
        self.get("UdonSharp.UdonSharpBehaviour, UdonSharp.Runtime")
    }

    pub fn is_any_script(&self, ty: &Ty) -> bool {
        is(ty, BASE_CLASS)
    }

    /// The type, if any script can name it: it is the SDK's, or the base of the script's own class.
    pub fn in_sdk(&self, name: &str) -> Option<Ty> {
        Some(self.get(name)).filter(|ty| is(ty, BASE_CLASS) || Type::builtin(&ty.udon).is_some())
    }

    pub fn array_of(&self, element: &Ty) -> Ty {
        self.get(&Type::clone(element).array().name)
    }
}

pub fn is(ty: &Ty, udon: &str) -> bool {
    &*ty.udon == udon
}

/// Whether C# takes a value of `ty` where `expected` belongs, and leaves it as it is.
pub fn fits(ty: &Ty, expected: &Ty) -> bool {
    derives_from(&ty.udon, &expected.udon) || is_enum(ty) && is(expected, "SystemEnum")
}

/// Whether it is a class or an enum of the project's.
pub fn is_script(ty: &Type) -> bool {
    ty.element().is_none() && (ty.name.ends_with(SCRIPTS) || ty.name.ends_with(SCRIPT_ENUMS))
}

pub fn is_enum(ty: &Ty) -> bool {
    matches!(ty.shape, Shape::Enum)
}

/// Characters count, as they do in C#.
pub fn is_integer(ty: &Ty) -> bool {
    ty.primitive().is_some_and(|kind| kind.is_integer() || kind == ScalarKind::Char)
}

pub fn is_real(ty: &Ty) -> bool {
    matches!(ty.primitive(), Some(ScalarKind::F32 | ScalarKind::F64))
}

/// Whether C# converts from one number type to the other without a cast.
pub fn widens(from: &Ty, to: &Ty) -> bool {
    use ScalarKind::{Char, F32, F64};
    let (Some(source), Some(target)) = (from.primitive(), to.primitive()) else { return false };
    let keeps_sign = target.is_signed() || !source.is_signed();
    (source, target) == (F32, F64)
        || is_integer(from) && is_real(to)
        || is_integer(from)
            && is_integer(to)
            && target != Char
            && keeps_sign
            && source.size() < target.size()
}
