//! The types that a project's scripts declare, and where C# takes one for another.

use super::class::Class;
use super::types::{COMPONENTS, SCRIPT_ENUMS, SCRIPTS, Ty, fits, is, is_enum, is_script};
use crate::catalog::{BEHAVIOUR, Type, udon_name};
use crate::program::DeclaredField;

impl<'p> Class<'p> {
    /// The class of this full name.
    pub fn script_type(&self, name: &str) -> Ty {
        self.types.get(&format!("{name}, {SCRIPTS}"))
    }

    /// Whether it is `UdonSharpBehaviour`, or derives from that.
    pub fn is_script_behaviour(&self, ty: &Ty) -> bool {
        is_script(ty) && !is_enum(ty) || self.types.is_any_script(ty)
    }

    /// The base classes that are written out, the nearest first.
    pub fn bases_of(&self, class: &str) -> &'p [String] {
        self.peers.and_then(|it| it.classes.get(class)).map_or(&[], |it| &it.bases)
    }

    /// The type that holds the class of this name, and all that derived from it.
    fn type_for(&self, class: &str) -> Option<Ty> {
        Some(self.script_type(self.peers?.classes.get(class)?.stand_in.as_deref().unwrap_or(class)))
    }

    /// The class that a made-up base stands for, if that has a program.
    pub fn behind(&self, base: &Ty) -> Option<Ty> {
        let classes = &self.peers?.classes;
        let stands_in = |heir: &&String| {
            classes.get(*heir).is_some_and(|it| it.stand_in.as_deref() == Some(base.full_name()))
        };
        Some(self.script_type(classes.get(base.full_name())?.heirs.iter().find(stands_in)?))
    }

    /// Whether any program of the project has this string.
    pub fn is_spelt(&self, name: &str) -> bool {
        self.peers.is_some_and(|it| it.spelt.contains(name))
    }

    pub fn declared(&self, symbol: &str) -> Option<&'p DeclaredField> {
        self.program.origin.declared.as_ref()?.fields.get(symbol)
    }

    /// [`fits`], for the types of scripts too.
    pub fn fits(&self, ty: &Ty, expected: &Ty) -> bool {
        match (ty.element(), expected.element()) {
            _ if ty.udon == expected.udon => true,
            (Some(own), Some(other)) if !own.shape.is_value_type() => self.fits(own, other),
            _ if self.is_script_behaviour(ty) => {
                let is_base = |it: &String| is_script(expected) && it == expected.full_name();
                self.types.is_any_script(expected)
                    || self.bases_of(ty.full_name()).iter().any(is_base)
                    || fits(&self.types.get("UnityEngineBehaviour"), expected)
                    || is(expected, "UnityEngineMonoBehaviour")
            }
            _ => fits(ty, expected),
        }
    }

    /// Whether UdonSharp keeps an array of this type in one of the type `erased`.
    pub fn is_stored_as(&self, array: &Ty, erased: &Ty) -> bool {
        array.element().is_some_and(|element| match &*erased.udon {
            COMPONENTS => is(element, BEHAVIOUR) || self.is_script_behaviour(element),
            udon => udon == "SystemObjectArray" && element.element().is_some(),
        })
    }

    /// The nearest class that all of these are. One `UdonBehaviour` among them makes it that.
    pub fn common_script(&self, types: &[Ty]) -> Option<Ty> {
        let first = types.first()?;
        let bases = self.bases_of(first.full_name()).iter().map(|it| self.script_type(it));
        let mut candidates =
            [first.clone()].into_iter().chain(bases).chain([self.types.any_script()]);
        let common = candidates.find(|it| types.iter().all(|ty| self.fits(ty, it)));
        common.or_else(|| Some(self.types.get(BEHAVIOUR)))
    }

    /// What a source asset says that a field is, if UdonSharp makes `erased` of that. A source may be
    /// older or newer than its program.
    pub fn declared_type(&self, field: &DeclaredField, erased: &Ty) -> Option<Ty> {
        let ((name, depth), peers) = (field.element(), self.peers?);
        let known = Type::builtin(&udon_name(name)).map(|it| self.types.get(&it.name));
        let is_stored_as = |udon| is(erased, if depth == 1 { COMPONENTS } else { udon });
        let element = match (known, peers.enums.get(name)) {
            (_, Some(it)) if depth == 0 && is(erased, &it.udon) => {
                self.types.get(&format!("{name}, {SCRIPT_ENUMS}"))
            }
            (Some(ty), _) if depth > 1 && is(erased, "SystemObjectArray") => ty,
            (Some(ty), _) if is(&ty, BEHAVIOUR) && is_stored_as(BEHAVIOUR) => ty,
            (None, None) if depth <= 1 && !name.is_empty() && is_stored_as(BEHAVIOUR) => {
                // UdonSharp 0.x names a class without its namespace.
                let short = name.rsplit('.').next().unwrap_or_default();
                let class = [name, short].into_iter().find_map(|it| self.type_for(it));
                class.unwrap_or_else(|| self.types.any_script())
            }
            _ => return None,
        };
        Type::any(&field.ty).ok()?;
        Some((0..depth).fold(element, |ty, _| self.types.array_of(&ty)))
    }
}
