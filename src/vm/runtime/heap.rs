//! The heap: slots that hold a value and its type.

use super::{Cause, Fallible, Type, Value};
use crate::program::HeapIndex;

#[derive(Clone, Debug, Default)]
struct Slot {
    value: Value,
    /// The slot's type where the value doesn't tell it: for null, and for a wider declared type.
    wider_type: Option<Type>,
}

/// A slot is `None` until it is first set.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    /// As far as any is set. Most of a graph's 512 never are.
    slots: Vec<Option<Slot>>,
    capacity: usize,
}

impl Heap {
    pub fn new(rows: Vec<(Type, Value)>, capacity: usize) -> Self {
        let slot = |(ty, value): (Type, Value)| {
            Some(Slot { wider_type: (value.type_of().as_ref() != Some(&ty)).then_some(ty), value })
        };
        Self { capacity: capacity.max(rows.len()), slots: rows.into_iter().map(slot).collect() }
    }

    /// Each slot that is set.
    pub(super) fn values(&self) -> impl Iterator<Item = (HeapIndex, &Value)> {
        (0..).zip(&self.slots).filter_map(|(at, slot)| Some((HeapIndex(at), &slot.as_ref()?.value)))
    }

    /// Gives a slot a copy of its value, and so leaves its type.
    pub(super) fn replace(&mut self, index: HeapIndex, copy: Value) {
        if let Some(Some(slot)) = self.slots.get_mut(index.index()) {
            slot.value = copy;
        }
    }

    #[inline(always)]
    fn slot(&self, index: HeapIndex) -> Fallible<&Slot> {
        match self.slots.get(index.index()) {
            Some(Some(slot)) => Ok(slot),
            _ if index.index() < self.capacity => Err(Cause::UnsetSlot(index)),
            _ => Err(outside(index)),
        }
    }

    #[inline(always)]
    fn slot_mut(&mut self, index: HeapIndex) -> Fallible<&mut Slot> {
        if index.index() >= self.slots.len() {
            self.grow_to(index)?;
        }
        Ok(self.slots[index.index()].get_or_insert_default())
    }

    #[cold]
    fn grow_to(&mut self, index: HeapIndex) -> Fallible<()> {
        if index.index() >= self.capacity {
            return Err(outside(index));
        }
        self.slots.resize(index.index() + 1, None);
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, index: HeapIndex) -> Fallible<&Value> {
        Ok(&self.slot(index)?.value)
    }

    pub fn type_at(&self, index: HeapIndex) -> Fallible<Type> {
        let slot = self.slot(index)?;
        let ty = slot.wider_type.clone().or_else(|| slot.value.type_of());
        Ok(ty.unwrap_or_else(|| Type::known("SystemObject")))
    }

    /// The value's own type, and for null the slot's.
    pub fn narrowest_type_at(&self, index: HeapIndex) -> Option<Type> {
        self.peek(index)?.type_of().or_else(|| self.type_at(index).ok())
    }

    /// The slot takes the value's type. Null has none, and leaves the type as it is.
    #[inline(always)]
    pub fn set(&mut self, index: HeapIndex, value: Value) -> Fallible<()> {
        let slot = self.slot_mut(index)?;
        if value.is_null() {
            slot.wider_type = slot.wider_type.take().or_else(|| slot.value.type_of());
        } else if slot.wider_type.is_some() {
            slot.wider_type = None;
        }
        slot.value = value;
        Ok(())
    }

    /// Stores a value that arrives as a `System.Object`, which becomes the slot's type.
    pub fn set_boxed(&mut self, index: HeapIndex, value: Value) -> Fallible<()> {
        *self.slot_mut(index)? = Slot { value, wider_type: Some(Type::known("SystemObject")) };
        Ok(())
    }

    /// The value in a slot, for a change that keeps its type.
    #[inline(always)]
    pub fn get_mut(&mut self, index: HeapIndex) -> Option<&mut Value> {
        let slot = self.slots.get_mut(index.index())?.as_mut()?;
        slot.wider_type.is_none().then_some(&mut slot.value)
    }

    /// Like [`Heap::get`], where the caller has no use for the fault.
    #[inline(always)]
    pub fn peek(&self, index: HeapIndex) -> Option<&Value> {
        Some(&self.slots.get(index.index())?.as_ref()?.value)
    }

    #[inline]
    pub fn copy(&mut self, source: HeapIndex, target: HeapIndex) -> Fallible<()> {
        let Slot { value, wider_type } = self.slot(source)?.clone();
        let slot = self.slot_mut(target)?;
        slot.value = value;
        slot.wider_type = wider_type;
        Ok(())
    }
}

#[cold]
fn outside(index: HeapIndex) -> Cause {
    Cause::OutsideHeap(index)
}
