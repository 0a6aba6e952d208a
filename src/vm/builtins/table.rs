//! Lists the externs of one type.
//!
//! A plain extern is a closure, whose types give its signature. A family of overloads is one
//! function and a list of parameters such as `"String [Int32 [Int32]] [StringComparison]"`:
//! brackets mark what may be left out, and `|` separates alternatives. `System` is understood.

use std::rc::Rc;

use foldhash::HashMap;

use super::marshal::{Argument, Named, Outcome, Primitive, VOID};
use crate::vm::call::{Call, Extern};
use crate::vm::runtime::{Cause, Fallible, Loader, Text, Type, Value};

pub struct Table {
    owner: String,
    externs: HashMap<String, Extern>,
}

/// Whether an instance is pushed before the parameters.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Static,
    Instance,
}

impl Table {
    pub fn new(owner: &str) -> Self {
        Self { owner: owner.to_owned(), externs: HashMap::default() }
    }

    pub fn owner(&self) -> &str {
        &self.owner
    }

    pub fn finish(self) -> HashMap<String, Extern> {
        self.externs
    }

    /// A static method, an operator or a constructor.
    pub fn function<Arguments, F: Body<Arguments>>(&mut self, name: &str, body: F) {
        self.insert(name, &F::parameters(), &F::result(), body.into_extern());
    }

    /// A binary operator on primitives. Loops spend their time in these, so they get a shortcut.
    pub fn operator<A: Primitive, B: Primitive, R: Primitive>(
        &mut self,
        name: &str,
        apply: impl Fn(A, B) -> R + Copy + 'static,
    ) {
        self.fallible_operator(name, move |a, b| Ok(apply(a, b)));
    }

    pub fn fallible_operator<A: Primitive, B: Primitive, R: Primitive>(
        &mut self,
        name: &str,
        apply: impl Fn(A, B) -> Fallible<R> + Copy + 'static,
    ) {
        let mut function = apply.into_extern();
        function.shortcut = Some(Rc::new(move |heap, &[a, b, result]| {
            let value = apply(A::peek(heap.peek(a)?)?, B::peek(heap.peek(b)?)?).ok()?;
            value.overwrite(heap.get_mut(result)?)
        }));
        self.insert(name, &[A::udon_name(), B::udon_name()], &R::udon_name(), function);
    }

    /// An instance method, whose closure takes the instance first.
    pub fn method<Arguments, F: Body<Arguments>>(&mut self, name: &str, body: F) {
        self.insert(name, &F::parameters()[1..], &F::result(), body.into_extern());
    }

    /// A static property.
    pub fn constant<T: Outcome + Clone + 'static>(&mut self, name: &str, value: T) {
        self.function(&format!("get_{name}"), move || value.clone());
    }

    pub fn overloads<R: Outcome>(
        &mut self,
        receiver: Receiver,
        name: &str,
        parameters: &str,
        body: impl Fn(&mut Overload) -> Fallible<R> + 'static,
    ) {
        self.overloads_giving(&R::udon_name(), receiver, name, parameters, move |call| {
            body(call)?.into_value()
        });
    }

    /// For a result whose type is known only by name.
    pub fn overloads_giving(
        &mut self,
        result: &str,
        receiver: Receiver,
        name: &str,
        parameters: &str,
        body: impl Fn(&mut Overload) -> Fallible<Value> + 'static,
    ) {
        self.add_overloads(result, receiver, name, parameters, Rc::new(body));
    }

    fn add_overloads(
        &mut self,
        result: &str,
        receiver: Receiver,
        name: &str,
        parameters: &str,
        body: Rc<OverloadBody>,
    ) {
        let has_result = result != VOID;
        for parameters in parameters.split('|').flat_map(expand) {
            let instance = (receiver == Receiver::Instance).then(|| self.owner.clone());
            let types: Vec<_> = instance.into_iter().chain(parameters.iter().cloned()).collect();
            let body = body.clone();
            let function = Extern::new(types.len() + usize::from(has_result), move |call| {
                let value = body(&mut Overload { call, types: &types, position: 0 })?;
                if has_result { call.set(types.len(), value) } else { Ok(()) }
            });
            self.insert(name, &parameters, result, function);
        }
    }

    /// An extern whose signature follows no rule. `member` is what comes after `Type.__`.
    pub fn irregular(&mut self, member: &str, function: Extern) {
        self.externs.insert(format!("{}.__{member}", self.owner), function);
    }

    fn insert(&mut self, name: &str, parameters: &[String], result: &str, function: Extern) {
        let member = match parameters.is_empty() && name != "ctor" {
            true => format!("{name}__{result}"),
            false => format!("{name}__{}__{result}", parameters.join("_")),
        };
        self.irregular(&member, function);
    }
}

/// Every list of Udon type names that a pattern with brackets stands for.
fn expand(pattern: &str) -> Vec<Vec<String>> {
    let innermost = pattern.find(']').and_then(|end| Some((pattern[..end].rfind('[')?, end)));
    let Some((start, end)) = innermost else {
        let is_whole = |name: &str| {
            let namespaces = ["System", "Unity", "VRC", "TMPro", "Cinemachine"];
            matches!(name, "T" | "TArray")
                || namespaces.iter().any(|prefix| name.starts_with(prefix))
        };
        let whole = |name: &str| [if is_whole(name) { "" } else { "System" }, name].concat();
        return vec![pattern.split_whitespace().map(whole).collect()];
    };
    let (before, inside, after) =
        (&pattern[..start], &pattern[start + 1..end], &pattern[end + 1..]);
    let mut lists = expand(&format!("{before} {after}"));
    lists.extend(expand(&format!("{before} {inside} {after}")));
    lists.sort_unstable();
    lists.dedup();
    lists
}

type OverloadBody = dyn Fn(&mut Overload) -> Fallible<Value>;

/// The arguments of one overload, which are read in order, the instance first.
pub struct Overload<'a, 'b> {
    pub call: &'a mut Call<'b>,
    types: &'a [String],
    position: usize,
}

impl Overload<'_, '_> {
    pub fn take<T: Argument>(&mut self) -> Fallible<T> {
        self.position += 1;
        T::read(self.call.get(self.position - 1)?)
    }

    /// Takes the next argument if this overload declares it as a `T`.
    pub fn optional<T: Argument>(&mut self) -> Fallible<Option<T>> {
        if self.next_is::<T>() { self.take().map(Some) } else { Ok(None) }
    }

    pub fn next_is<T: Named>(&self) -> bool {
        self.types.get(self.position).is_some_and(|name| T::is_named(name))
    }

    /// How many parameters are still to be read.
    pub fn remaining(&self) -> usize {
        self.types.len() - self.position
    }

    /// Takes the next argument, which must be of the very type that is declared.
    pub fn declared(&mut self) -> Fallible<Value> {
        let name = self.types.get(self.position).map_or(VOID, String::as_str);
        let value: Value = self.take()?;
        let suits = match &value {
            _ if name == Value::NAME => true,
            Value::Null => return Loader::default_of(&Type::known(name)),
            Value::String(_) => name == "SystemString",
            Value::Object(object) => object.ty().udon_name() == name,
            _ => value.scalar_kind().is_some_and(|kind| kind.udon_name() == name),
        };
        if suits { Ok(value) } else { Err(value.mismatch(name)) }
    }

    /// Takes an index that is declared as an Int32 or an Int64.
    pub fn index(&mut self) -> Fallible<i64> {
        let narrow = self.optional::<i32>()?;
        narrow.map_or_else(|| self.take(), |index| Ok(index.into()))
    }

    /// Takes the objects or strings that are left, or the array that holds them.
    pub fn params(&mut self) -> Fallible<Vec<Value>> {
        if self.next_is::<Vec<Option<Text>>>() {
            return self
                .take::<Vec<Option<Text>>>()?
                .into_iter()
                .map(Outcome::into_value)
                .collect();
        }
        match self.optional()? {
            Some(values) => Ok(values),
            None => (0..self.remaining()).map(|_| self.declared()).collect(),
        }
    }

    /// Writes the next argument, which is an `out` parameter.
    pub fn give(&mut self, value: impl Outcome) -> Fallible<()> {
        self.position += 1;
        self.write(self.position - 1, value)
    }

    /// Writes a `ref` parameter, or an instance that is a struct.
    pub fn write(&mut self, position: usize, value: impl Outcome) -> Fallible<()> {
        self.call.set(position, value.into_value()?)
    }
}

/// A closure that can be an extern.
pub trait Body<Arguments>: 'static {
    fn parameters() -> Vec<String>;
    fn result() -> String;
    fn into_extern(self) -> Extern;
}

macro_rules! bodies {
    ($($count:literal: ($($argument:ident $position:literal),*);)*) => {$(
        impl<F, R, $($argument),*> Body<($($argument,)*)> for F
        where
            F: Fn($($argument),*) -> R + 'static,
            R: Outcome,
            $($argument: Argument,)*
        {
            fn parameters() -> Vec<String> {
                vec![$($argument::udon_name()),*]
            }

            fn result() -> String {
                R::udon_name()
            }

            fn into_extern(self) -> Extern {
                let has_result = || R::NAME != VOID;
                Extern::new($count + usize::from(has_result()), move |call| -> Result<(), Cause> {
                    let value = self($($argument::read(call.get($position)?)?),*).into_value()?;
                    if has_result() { call.set($count, value) } else { Ok(()) }
                })
            }
        }
    )*};
}

bodies! {
    0: ();
    1: (A 0);
    2: (A 0, B 1);
    3: (A 0, B 1, C 2);
    4: (A 0, B 1, C 2, D 3);
    5: (A 0, B 1, C 2, D 3, E 4);
}
