//! Finds the Udon name of each .NET type, and declares the types that aren't built in.

use std::rc::Rc;

use foldhash::HashMap;

use super::unique::{UniqueNames, stem};
use crate::catalog::{Kind, Type, Types, udon_name};
use crate::program::TypeName;
use crate::syntax::ast::{Literal, LiteralKind};
use crate::syntax::spelling::is_plain_name;

pub struct NamedType {
    pub udon: String,
    pub ty: Type,
}

#[derive(Default)]
pub struct TypeNames {
    /// What the assembler will know when it reads the text.
    types: Types,
    known: HashMap<TypeName, Rc<NamedType>>,
    invented: UniqueNames,
    declared: Vec<(Rc<NamedType>, Kind)>,
}

impl TypeNames {
    /// `kind` is what the type seems to be, or its elements if it is an array. The first guess
    /// stands: a value that doesn't suit it is printed raw.
    pub fn of(&mut self, dotnet: &TypeName, kind: Kind) -> Rc<NamedType> {
        if let Some(known) = self.known.get(dotnet) {
            return known.clone();
        }
        let named = self
            .resolve(udon_name(dotnet), dotnet)
            .or_else(|| self.array(dotnet, kind))
            .unwrap_or_else(|| self.declare(dotnet, kind));
        self.known.insert(dotnet.clone(), named.clone());
        named
    }

    fn resolve(&self, udon: String, dotnet: &str) -> Option<Rc<NamedType>> {
        let ty = self.types.resolve(&udon).filter(|ty| &*ty.name == dotnet)?;
        Some(Rc::new(NamedType { udon, ty }))
    }

    fn array(&mut self, dotnet: &str, kind: Kind) -> Option<Rc<NamedType>> {
        let element = Type::element_name(dotnet).filter(|element| !element.contains("[][][][]"))?;
        let element = self.of(&element.into(), kind);
        self.resolve(format!("{}Array", element.udon), dotnet)
    }

    fn declare(&mut self, dotnet: &TypeName, kind: Kind) -> Rc<NamedType> {
        let derived = udon_name(dotnet);
        let wanted = Some(stem(&derived)).filter(|name| is_plain_name(name)).unwrap_or("Type");
        let udon = self.invented.claim_if(wanted, |name| self.types.resolve(name).is_none());
        let named = Rc::new(NamedType { udon, ty: Type::declared(dotnet.clone(), kind) });
        self.types.declare(named.udon.clone(), named.ty.clone());
        self.declared.push((named.clone(), kind));
        named
    }

    /// The arguments of each `.type` line.
    pub fn declarations(&self) -> Vec<[Literal<'static>; 3]> {
        let arguments = |(named, kind): &(Rc<NamedType>, Kind)| {
            [
                LiteralKind::Type(named.udon.clone().into()).into(),
                Literal::text(&named.ty.name),
                Literal::name(kind.keyword()),
            ]
        };
        self.declared.iter().map(arguments).collect()
    }
}
