//! Copies of running values, which share with their originals all that can't change.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Array, Content, Entries, Fallible, Heap, Key, Object, Token, Units, Value};
use crate::program::HeapIndex;

impl Value {
    pub(crate) fn can_change(&self) -> bool {
        let mut value = self;
        while let Some(token) = value.token() {
            value = &token.value;
        }
        match value.content() {
            None => matches!(value, Self::Array(_)),
            Some(Content::Fields(fields)) => fields.iter().any(Self::can_change),
            Some(Content::Guid(_) | Content::Encoding(_) | Content::InvariantCulture) => false,
            Some(_) => true,
        }
    }
}

/// Copies each array and object once, so that the copies refer to each other as the originals do.
#[derive(Default)]
pub struct Copier {
    /// By the identities of the originals.
    copies: HashMap<usize, Value>,
    /// Originals and their empty copies. Filling those later makes cycles and depth harmless.
    unfilled: Vec<[Value; 2]>,
}

impl Copier {
    /// Lets `other` stand for `original` in every copy.
    pub fn replace(&mut self, original: &Object, other: Object) {
        self.copies.insert(original.identity(), other.into());
    }

    pub fn object(&mut self, original: &Object) -> Fallible<Object> {
        match self.value(&original.clone().into())? {
            Value::Object(copy) => Ok(copy),
            _ => Ok(original.clone()),
        }
    }

    pub fn value(&mut self, original: &Value) -> Fallible<Value> {
        let copy = self.start(original)?;
        while let Some([original, copy]) = self.unfilled.pop() {
            self.fill(&original, &copy)?;
        }
        Ok(copy)
    }

    fn start_all(&mut self, originals: &[Value]) -> Fallible<Vec<Value>> {
        originals.iter().map(|original| self.start(original)).collect()
    }

    fn start(&mut self, mut original: &Value) -> Fallible<Value> {
        if !original.can_change() {
            return Ok(original.clone());
        }
        let mut tokens = Vec::new();
        while let Some(token) = original.token() {
            tokens.push(token);
            original = &token.value;
        }
        let identity = match original {
            Value::Array(array) => array.identity(),
            Value::Object(object) => object.identity(),
            _ => return Ok(original.clone()),
        };
        let copy = match self.copies.get(&identity) {
            Some(copy) => copy.clone(),
            None => {
                let copy = self.empty_copy(original)?;
                self.unfilled.push([original.clone(), copy.clone()]);
                self.copies.entry(identity).or_insert(copy).clone()
            }
        };
        tokens.into_iter().rev().try_fold(copy, |value, it| Token { value, ..it.clone() }.boxed())
    }

    fn empty_copy(&mut self, original: &Value) -> Fallible<Value> {
        let object = match original {
            Value::Object(object) => object,
            Value::Array(it) => {
                return Ok(Array::collect(it.ty().clone(), it.values().iter().cloned())?.into());
            }
            _ => return Ok(original.clone()),
        };
        let content = match object.content() {
            Content::Fields(fields) => Content::Fields(self.start_all(fields)?),
            Content::Builder(units) => Content::Builder(Units::joined(&[&units.borrow()])?.into()),
            Content::List(_) => Content::List(Default::default()),
            Content::Dictionary(_) => Content::Dictionary(Box::default()),
            Content::Host(data) => Content::Host(data.clone()),
            Content::This => Content::This,
            _ => Content::Opaque,
        };
        let copy = Object::allocate(object.ty().clone(), content)?;
        object.name().into_iter().for_each(|name| copy.set_name(name));
        if object.is_gone() {
            copy.invalidate();
        }
        Ok(copy.into())
    }

    fn fill(&mut self, original: &Value, copy: &Value) -> Fallible<()> {
        match (copy, original.content(), copy.content()) {
            (Value::Array(array), ..) => {
                for element in array.values_mut().iter_mut().filter(|it| it.can_change()) {
                    *element = self.start(element)?;
                }
            }
            (_, Some(Content::List(list)), _) => {
                copy.fill(self.start_all(&list.borrow().items)?)?
            }
            (_, Some(Content::Dictionary(from)), Some(Content::Dictionary(to))) => {
                let (from, mut to) = (&from.borrow().items, to.borrow_mut());
                let Entries { rows, free_places, lists } = to.with_room(from.rows.len())?;
                for (Key(key), (place, value)) in &from.rows {
                    rows.insert(Key(self.start(key)?), (*place, self.start(value)?));
                }
                free_places.clone_from(&from.free_places);
                for (copy, list) in lists.iter_mut().zip(&from.lists) {
                    *copy = list.as_ref().map(|list| self.start(list)).transpose()?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A heap that its copies share for as long as they don't use it.
pub enum KeptHeap {
    Own(Heap),
    /// The slots whose values can change are each copy's own from the start.
    Shared(Rc<Heap>, Vec<(HeapIndex, Value)>),
}

impl KeptHeap {
    pub fn open(&mut self) -> &mut Heap {
        match self {
            Self::Own(heap) => heap,
            Self::Shared(shared, own) => {
                let mut heap = std::mem::take(Rc::make_mut(shared));
                own.drain(..).for_each(|(index, value)| heap.replace(index, value));
                *self = Self::Own(heap);
                self.open()
            }
        }
    }

    pub fn copy(&mut self, copier: &mut Copier) -> Fallible<Self> {
        match self {
            Self::Own(heap) => {
                let own = heap.values().filter(|(_, value)| value.can_change());
                let own = own.map(|(index, value)| (index, value.clone())).collect();
                *self = Self::Shared(Rc::new(std::mem::take(heap)), own);
                self.copy(copier)
            }
            Self::Shared(shared, own) => {
                let own = own.iter().map(|(index, value)| Ok((*index, copier.value(value)?)));
                Ok(Self::Shared(shared.clone(), own.collect::<Fallible<_>>()?))
            }
        }
    }
}
