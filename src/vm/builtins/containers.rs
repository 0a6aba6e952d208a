//! `DataList` and `DataDictionary`, as the SDK's own behave.

use std::cell::RefCell;
use std::ops::Range;

use super::array_algorithms::{binary_search, find, sorted_order};
use super::marshal::{Argument, Named, Outcome, TokenType, named, read_other};
use super::objects;
use super::table::Receiver::Instance;
use super::table::{Overload, Table};
use crate::base::limits::Limit;
use crate::vm::dotnet::compare::same_reference;
use crate::vm::dotnet::ranges::{backward_span, count, position, span};
use crate::vm::runtime::data::{DICTIONARY, LIST, TOKEN, TOKEN_TYPE};
use crate::vm::runtime::meter::{self, Booked};
use crate::vm::runtime::{Cause, Content, Entries, Fallible, Key, Token, Value};

/// A `DataToken`, left in its object.
struct Item(Value);
struct List(Value);
struct Dictionary(Value);

macro_rules! wrappers {
    ($($rust:ident = $name:expr, $content:pat,)*) => {$(
        named!($rust = $name,);

        impl Argument for $rust {
            fn read(value: &Value) -> Fallible<Self> {
                match value.content() {
                    Some($content) => Ok(Self(value.clone())),
                    _ => read_other(value),
                }
            }
        }

        impl Outcome for $rust {
            fn into_value(self) -> Fallible<Value> {
                Ok(self.0)
            }
        }
    )*};
}

wrappers! {
    Item = TOKEN, Content::Token(_),
    List = LIST, Content::List(_),
    Dictionary = DICTIONARY, Content::Dictionary(_),
}

impl Item {
    fn error(name: &str) -> Fallible<Self> {
        Token::error(name, None).boxed().map(Self)
    }
}

impl List {
    fn new(tokens: Vec<Value>) -> Fallible<Self> {
        Value::list(tokens).map(Self)
    }

    fn cell(&self) -> Fallible<&RefCell<Booked<Vec<Value>>>> {
        if let Some(Content::List(cell)) = self.0.content() {
            Ok(cell)
        } else {
            Err(self.0.mismatch(LIST))
        }
    }

    fn with<R>(&self, job: impl FnOnce(&[Value]) -> Fallible<R>) -> Fallible<R> {
        job(&self.cell()?.borrow().items)
    }

    fn len(&self) -> Fallible<usize> {
        self.with(|items| Ok(items.len()))
    }

    /// `count` tokens from `start`, or all from there on, with where they stand.
    fn part(&self, start: Option<i32>, count: Option<i32>) -> Fallible<(Range<usize>, Vec<Value>)> {
        let range = span(self.len()?, start.unwrap_or(0), count)?;
        meter::spend(range.len())?;
        self.with(|items| Ok((range.clone(), items[range].to_vec())))
    }

    fn tokens(&self) -> Fallible<Vec<Value>> {
        self.part(None, None).map(|(_, tokens)| tokens)
    }

    fn get(&self, index: i32) -> Fallible<Option<Value>> {
        self.with(|items| Ok(usize::try_from(index).ok().and_then(|at| items.get(at)).cloned()))
    }

    /// Replaces `count` tokens from `start`. Every change is one of these.
    fn splice(&self, start: i32, count: i32, tokens: Vec<Value>) -> Fallible<()> {
        let length = self.len()?;
        let range = span(length, start, Some(count))?;
        let moved = if range.len() == tokens.len() { 0 } else { length - range.start };
        meter::spend(tokens.len() + moved / 4)?;
        let room = length - range.len() + tokens.len();
        self.cell()?.borrow_mut().with_room(room)?.splice(range, tokens);
        Ok(())
    }

    fn append(&self, tokens: Vec<Value>) -> Fallible<()> {
        self.splice(self.len()? as i32, 0, tokens)
    }

    fn index_of(&self, wanted: &Item) -> Fallible<i32> {
        self.with(|items| find(items, &wanted.0, 0..items.len()))
    }
}

pub fn list(table: &mut Table) {
    shared::<List>(table, |this| List::new(this.tokens()?));
    table.function("ctor", || List::new(Vec::new()));
    table.function("ctor", |items: Vec<Item>| {
        List::new(items.into_iter().map(|item| item.0).collect())
    });
    table.method("get_Count", |this: List| this.len().map(|length| length as i32));
    table.method("get_Item", |this: List, index: i32| {
        this.get(index)?.map_or_else(|| Item::error("IndexOutOfRange"), |token| Ok(Item(token)))
    });
    table.overloads(Instance, "TryGetValue", &format!("Int32 [{TOKEN_TYPE}] {TOKEN}Ref"), |call| {
        let found = call.take::<List>()?.get(call.take()?)?;
        give_found(call, found, "IndexOutOfRange")
    });
    let set = |this: List, index: i32, Item(token)| {
        position(this.len()?, index).and_then(|_| this.splice(index, 1, vec![token]))
    };
    table.method("set_Item", set);
    table.method("SetValue", move |this, index, item| set(this, index, item).map(|()| true));
    table.method("Add", |this: List, Item(token)| this.append(vec![token]));
    table.method("AddRange", |this: List, other: List| this.append(other.tokens()?));
    table
        .method("Insert", |this: List, index: i32, Item(token)| this.splice(index, 0, vec![token]));
    table.method("InsertRange", |this: List, index: i32, other: List| {
        this.splice(index, 0, other.tokens()?)
    });
    table.method("Clear", |this: List| this.splice(0, this.len()? as i32, Vec::new()));
    table.method("RemoveAt", |this: List, index: i32| this.splice(index, 1, Vec::new()));
    table.method("RemoveRange", |this: List, at: i32, count: i32| {
        this.splice(at, count, Vec::new())
    });
    table.method("Remove", |this: List, item: Item| match this.index_of(&item)? {
        -1 => Ok(false),
        index => this.splice(index, 1, Vec::new()).map(|()| true),
    });
    table.method("RemoveAll", |this: List, Item(unwanted)| {
        let (mut tokens, unwanted) = (this.tokens()?, Key(unwanted));
        let before = tokens.len();
        tokens.retain(|token| Key(token.clone()) != unwanted);
        let has_removed = tokens.len() < before;
        this.splice(0, before as i32, tokens).map(|()| has_removed)
    });
    table.method("GetRange", |this: List, start: i32, count: i32| {
        List::new(this.part(Some(start), Some(count))?.1)
    });
    table.method("ToArray", |this: List| {
        Fallible::Ok(this.tokens()?.into_iter().map(Item).collect::<Vec<_>>())
    });
    table.method("TrimExcess", |_: List| ());
    table.method("set_Capacity", |this: List, capacity: i32| {
        match count(capacity)? < this.len()? {
            true => Err(Cause::out_of_range("the capacity is less than the count")),
            false => Ok(()),
        }
    });
    searches(table);
}

fn searches(table: &mut Table) {
    table.method("Contains", |this: List, item: Item| this.index_of(&item).map(|index| index >= 0));
    let from_and_count = format!("{TOKEN} [Int32 [Int32]]");
    table.overloads(Instance, "IndexOf", &from_and_count, |call| {
        let (this, Item(wanted)): (List, _) = (call.take()?, call.take()?);
        let range = span(this.len()?, call.optional()?.unwrap_or(0), call.optional()?)?;
        this.with(|items| find(items, &wanted, range))
    });
    table.overloads(Instance, "LastIndexOf", &from_and_count, |call| {
        let (this, Item(wanted)): (List, _) = (call.take()?, call.take()?);
        let range = match this.len()? {
            0 if call.remaining() == 0 => 0..0,
            length => backward_span(length, call.optional()?, call.optional()?)?,
        };
        this.with(|items| find(items, &wanted, range.rev()))
    });
    table.overloads(Instance, "BinarySearch", &format!("[Int32 Int32] {TOKEN}"), |call| {
        let this: List = call.take()?;
        let range = span(this.len()?, call.optional()?.unwrap_or(0), call.optional()?)?;
        let Item(wanted) = call.take()?;
        this.with(|items| binary_search(items, range, &wanted))
    });
    type Reorder = fn(Vec<Value>) -> Fallible<Vec<Value>>;
    let reverse: Reorder = |tokens| Ok(tokens.into_iter().rev().collect());
    let sort: Reorder = |tokens| {
        Ok(sorted_order(&tokens)?.into_iter().map(|at| tokens[at as usize].clone()).collect())
    };
    for (name, reorder) in [("Reverse", reverse), ("Sort", sort)] {
        table.overloads(Instance, name, "[Int32 Int32]", move |call| {
            let this: List = call.take()?;
            let (range, tokens) = this.part(call.optional()?, call.optional()?)?;
            this.splice(range.start as i32, range.len() as i32, reorder(tokens)?)
        });
    }
}

impl Dictionary {
    fn cell(&self) -> Fallible<&RefCell<Booked<Entries>>> {
        match self.0.content() {
            Some(Content::Dictionary(cell)) => Ok(cell),
            _ => Err(self.0.mismatch(DICTIONARY)),
        }
    }

    fn entries(&self) -> Fallible<Vec<(Value, Value)>> {
        let entries = self.0.dictionary_entries().unwrap_or_default();
        meter::spend(2 * entries.len()).map(|()| entries)
    }

    /// The list of its keys (0) or of its values (1).
    fn list(&self, which: usize) -> Fallible<List> {
        if let Some(list) = &self.cell()?.borrow().items.lists[which] {
            return Ok(List(list.clone()));
        }
        let tokens = self.entries()?.into_iter().map(|it| if which == 0 { it.0 } else { it.1 });
        let list = Value::list(tokens.collect())?;
        self.cell()?.borrow_mut().items.lists[which] = Some(list.clone());
        Ok(List(list))
    }

    fn get(&self, Item(key): Item) -> Fallible<Option<Value>> {
        Ok(self.cell()?.borrow().items.get(&key))
    }

    fn set(self, Item(key): Item, Item(value): Item) -> Fallible<()> {
        if key.token().is_some_and(|key| key.kind == 0) {
            return Err(Cause::exception("ArgumentNullException", "a key can't be null"));
        }
        let mut entries = self.cell()?.borrow_mut();
        let room = entries.items.rows.len() + 1;
        entries.with_room(room)?.insert(key, value);
        Ok(())
    }

    fn remove(&self, Item(key): Item) -> Fallible<Option<Value>> {
        Ok(self.cell()?.borrow_mut().items.remove(key))
    }
}

/// The entries that a dictionary is cloned or written by.
pub fn listed_entries(value: &Value) -> Option<Vec<(Value, Value)>> {
    let Content::Dictionary(entries) = value.content()? else { return None };
    Some(entries.borrow().items.as_listed())
}

pub fn dictionary(table: &mut Table) {
    shared::<Dictionary>(table, |this| {
        Value::dictionary(listed_entries(&this.0).unwrap_or_default()).map(Dictionary)
    });
    table.function("ctor", || Value::dictionary(Vec::new()).map(Dictionary));
    table.method("get_Count", |this: Dictionary| {
        this.cell().map(|cell| cell.borrow().items.rows.len() as i32)
    });
    table.method("get_Item", |this: Dictionary, key: Item| {
        this.get(key)?.map_or_else(|| Item::error("KeyDoesNotExist"), |token| Ok(Item(token)))
    });
    let parameters = format!("{TOKEN} [{TOKEN_TYPE}] {TOKEN}Ref");
    table.overloads(Instance, "TryGetValue", &parameters, |call| {
        let found = call.take::<Dictionary>()?.get(call.take()?)?;
        give_found(call, found, "KeyDoesNotExist")
    });
    table.method("set_Item", Dictionary::set);
    table.method("SetValue", Dictionary::set);
    table.method("Add", |this: Dictionary, Item(key), value: Item| {
        match this.get(Item(key.clone()))? {
            Some(_) => Err(Cause::argument("the dictionary already has this key")),
            None => this.set(Item(key), value),
        }
    });
    table.method("Remove", |this: Dictionary, key: Item| this.remove(key).map(|old| old.is_some()));
    table.overloads(Instance, "Remove", &format!("{TOKEN} {TOKEN}Ref"), |call| {
        let removed = call.take::<Dictionary>()?.remove(call.take()?)?;
        give_found(call, removed, "KeyDoesNotExist")
    });
    table.method("Clear", |this: Dictionary| {
        this.cell().map(|cell| cell.borrow_mut().items = Entries::default())
    });
    table.method("ContainsKey", |this: Dictionary, key: Item| this.get(key).map(|it| it.is_some()));
    table.method("ContainsValue", |this: Dictionary, value: Item| {
        let values = List::new(this.entries()?.into_iter().map(|(_, value)| value).collect())?;
        values.index_of(&value).map(|index| index >= 0)
    });
    table.method("GetKeys", |this: Dictionary| this.list(0));
    table.method("GetValues", |this: Dictionary| this.list(1));
}

/// What both containers have.
fn shared<T: Argument + Outcome + 'static>(table: &mut Table, shallow_clone: fn(T) -> Fallible<T>) {
    objects::inherited(table, objects::instance::<T>);
    table.method("Equals", |this: T, other: Option<T>| {
        Fallible::Ok(same_reference(&this.into_value()?, &other.into_value()?))
    });
    table.method("ShallowClone", shallow_clone);
    table.method("DeepClone", |this: T| T::read(&deep_clone(&this.into_value()?, 1)?));
}

fn deep_clone(container: &Value, depth: usize) -> Fallible<Value> {
    Limit::DATA_NESTING.check(depth)?;
    let clone = |item: Value| match item.token() {
        Some(token) if matches!(token.kind, Token::LIST | Token::DICTIONARY) => {
            Token { value: deep_clone(&token.value, depth + 1)?, ..token.clone() }.boxed()
        }
        _ => Ok(item),
    };
    if let Some(entries) = listed_entries(container) {
        let entries = entries.into_iter().map(|(key, value)| Ok((key, clone(value)?)));
        return Value::dictionary(entries.collect::<Fallible<_>>()?);
    }
    container.list_items().map_or(Ok(Value::Null), |items| {
        Value::list(items.into_iter().map(clone).collect::<Fallible<_>>()?)
    })
}

/// Takes the kind that is asked for, if any, and gives the `out` token: what was found, or an error.
fn give_found(call: &mut Overload, found: Option<Value>, missing: &str) -> Fallible<bool> {
    let wanted = call.optional()?.map(|TokenType(kind)| kind);
    let Some(found) = found.as_ref().and_then(Value::token) else {
        return call.give(Item::error(missing)).map(|()| false);
    };
    match wanted.filter(|&wanted| wanted != i32::from(found.kind) && !found.is_unparsed()) {
        None => call.give(found.clone()).map(|()| !found.is_unparsed()),
        Some(wanted) => {
            let wanted = Token { kind: wanted as u8, ..Token::default() }.kind_name();
            let text =
                format!("Expected TokenType {wanted} but found {} instead", found.kind_name());
            call.give(Token::error("TypeMismatch", Some(&text))).map(|()| false)
        }
    }
}
