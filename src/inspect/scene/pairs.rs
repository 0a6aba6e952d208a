//! Pairs the items of two versions by one key after another, from the surest to the loosest.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

pub struct Pairs<'a, T> {
    /// `None` once it is paired.
    old: Vec<Option<&'a T>>,
    /// Each with its partner.
    new: Vec<(Option<&'a T>, &'a T)>,
}

impl<'a, T> Pairs<'a, T> {
    pub fn of(old: &'a [T], new: &'a [T]) -> Self {
        Self { old: old.iter().map(Some).collect(), new: new.iter().map(|it| (None, it)).collect() }
    }

    /// Pairs those that are still alone and have the same key, in order.
    pub fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'a T) -> K) {
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::default();
        for place in &mut self.old {
            if let Some(item) = *place {
                waiting.entry(key(item)).or_default().push_back(place);
            }
        }
        for (partner, item) in self.new.iter_mut().filter(|(partner, _)| partner.is_none()) {
            *partner = waiting.get_mut(&key(item)).and_then(|places| places.pop_front()?.take());
        }
    }

    /// Old and new, in the new order, and then those that are gone.
    pub fn all(self) -> impl Iterator<Item = [Option<&'a T>; 2]> {
        let gone = self.old.into_iter().flatten().map(|old| [Some(old), None]);
        self.new.into_iter().map(|(old, new)| [old, Some(new)]).chain(gone)
    }
}
