//! The class under construction: its variables and its methods.

use std::ops::{Index, IndexMut};

use foldhash::HashSet;

use super::blocks::Block;
use super::callee::Passing;
use super::expr::{Expr, MethodId, Var};
use super::statement::Statement;
use super::types::{Ty, Types, is};
use crate::catalog::{Api, BEHAVIOUR, EVENT_RECEIVER, Effects, Event};
use crate::compilers::{Naming, Purpose};
use crate::program::{Address, HeapIndex, Peers, Program, Value};

/// The one event that answers.
pub const OWNERSHIP_REQUEST: &str = "_onOwnershipRequest";

pub struct Class<'p> {
    pub program: &'p Program,
    pub api: Option<&'p Api>,
    pub types: Types,
    pub naming: Naming,
    /// The classes whose types it may use.
    pub peers: Option<&'p Peers>,
    /// What `this` is to C#. Until that is settled, it is the `UdonBehaviour` that it is to Udon.
    pub own_type: Option<Ty>,
    pub variables: Vec<Variable<'p>>,
    pub methods: Vec<Method<'p>>,
    /// The variables that the call at this address gets back as it left them.
    pub saved: HashSet<(Option<Address>, Var)>,
}

#[derive(Clone)]
pub struct Variable<'p> {
    /// The slot that it comes from. One slot may give several variables.
    pub slot: Option<HeapIndex>,
    pub symbol: Option<&'p str>,
    pub purpose: Purpose<'p>,
    pub storage: Storage,
    pub ty: Ty,
    pub is_exported: bool,
    /// The Inspector, the network or a string in the program knows it by its symbol.
    pub is_known_by_name: bool,
    /// It is always assigned before it is read, but C# may not see that.
    pub needs_default: bool,
    pub is_parameter: bool,

    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Not looked at yet, or not used.
    Undecided,
    Field,
    /// A parameter that may stand for any field.
    Reference,
    /// A parameter, or a local that the author named.
    Named,
    /// A local that may give way to its value.
    Temporary,
}

#[derive(Default)]
pub struct Method<'p> {
    pub start: Option<Address>,
    /// The entry point through which it is exported.
    pub event: Option<&'p str>,
    /// Another name that the program holds for it.
    pub label: Option<&'p str>,
    pub parameters: Vec<(Var, Passing)>,
    pub result: Option<Ty>,
    /// The first is the entry. There are none in a method that was dropped, or that has its body.
    pub blocks: Vec<Block>,
    pub body: Option<Vec<Statement>>,
    pub effects: Effects,
    pub is_recursive: bool,
    /// The field whose change runs it, with the slot for the new value.
    pub callback: Option<(Var, Var)>,
    /// What C# can't say of the method as a whole.
    pub gap: Option<&'static str>,
    pub name: String,
}

impl<'p> Class<'p> {
    pub fn of(program: &'p Program, api: Option<&'p Api>) -> Self {
        let (types, naming) = (Types::of(program), Naming::of(program));
        let exports: HashSet<_> = program.variables.exports.iter().map(String::as_str).collect();
        let synced: HashSet<_> = program.sync.iter().map(|row| row.variable.as_str()).collect();
        let variables =
            program.slots().zip(program.symbols_by_slot()).map(|((index, slot), row)| {
                let symbol = row.map(|row| row.name.as_str());
                let ty = row.and_then(|row| row.ty.as_ref()).or(program.this_type(slot));
                let is_exported = symbol.is_some_and(|name| exports.contains(name));
                let is_known_by_name =
                    is_exported || symbol.is_some_and(|name| synced.contains(name));
                let purpose = symbol.map_or(Purpose::Temporary, |name| {
                    if is_known_by_name { Purpose::Field(name) } else { naming.purpose(name) }
                });
                let ty = types.get(ty.unwrap_or(&slot.ty));
                let ty = if is(&ty, EVENT_RECEIVER) { types.get(BEHAVIOUR) } else { ty };
                Variable {
                    slot: Some(index),
                    symbol,
                    purpose,
                    is_exported,
                    is_known_by_name,
                    ..Variable::of(ty)
                }
            });
        let variables = variables.collect();
        Self {
            program,
            api,
            types,
            naming,
            peers: None,
            own_type: None,
            variables,
            methods: Vec::new(),
            saved: HashSet::default(),
        }
    }

    /// Whether the program doesn't say what a variable starts with.
    pub fn is_unknown(&self, var: Var) -> bool {
        self.program.lacks_constants && self[var].symbol.is_some()
    }

    pub fn add(&mut self, variable: Variable<'p>) -> Var {
        self.variables.push(variable);
        Var(self.variables.len() - 1)
    }

    pub fn add_temporary(&mut self, ty: Ty) -> Var {
        self.add(Variable { storage: Storage::Temporary, ..Variable::of(ty) })
    }

    /// The variables that are the heap's slots.
    pub fn slots(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.program.heap.len()).map(Var)
    }

    pub fn method_ids(&self) -> impl Iterator<Item = MethodId> + use<> {
        (0..self.methods.len()).map(MethodId)
    }

    pub fn statements(&self) -> impl Iterator<Item = &Expr> {
        self.methods.iter().flat_map(Method::statements)
    }

    pub fn first_value(&self, slot: HeapIndex) -> &'p Value {
        &self.program.heap[slot.index()].value
    }

    pub fn starts_as_this(&self, slot: HeapIndex) -> bool {
        self.program.this_type(&self.program.heap[slot.index()]).is_some()
    }
}

impl Variable<'_> {
    pub fn of(ty: Ty) -> Self {
        Self {
            slot: None,
            symbol: None,
            purpose: Purpose::Temporary,
            storage: Storage::Undecided,
            ty,
            is_exported: false,
            is_known_by_name: false,
            needs_default: false,
            is_parameter: false,

            name: String::new(),
        }
    }

    pub fn is_local(&self) -> bool {
        matches!(self.storage, Storage::Named | Storage::Temporary)
    }
}

impl Method<'_> {
    pub fn statements(&self) -> impl Iterator<Item = &Expr> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    pub fn statements_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.blocks.iter_mut().flat_map(|block| &mut block.statements)
    }

    pub fn built_in(&self) -> Option<&'static Event> {
        Event::find(self.event?)
    }
}

macro_rules! index {
    ($id:ty, $field:ident, $item:ident) => {
        impl<'p> Index<$id> for Class<'p> {
            type Output = $item<'p>;

            fn index(&self, id: $id) -> &$item<'p> {
                &self.$field[id.0]
            }
        }

        impl<'p> IndexMut<$id> for Class<'p> {
            fn index_mut(&mut self, id: $id) -> &mut $item<'p> {
                &mut self.$field[id.0]
            }
        }
    };
}

index!(Var, variables, Variable);
index!(MethodId, methods, Method);
