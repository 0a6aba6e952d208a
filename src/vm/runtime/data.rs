//! VRChat's data containers as values: `DataToken`, `DataList` and `DataDictionary`.

use std::cell::RefCell;

use super::meter::Booked;
use super::value::{Content, Entries, Key, Object, Token, Value};
use super::{Fallible, Type};

pub const TOKEN: &str = "VRCSDK3DataDataToken";
pub const LIST: &str = "VRCSDK3DataDataList";
pub const DICTIONARY: &str = "VRCSDK3DataDataDictionary";
pub const DATA_ERROR: &str = "VRCSDK3DataDataError";
pub const TOKEN_TYPE: &str = "VRCSDK3DataTokenType";

/// The members of `TokenType`, by number, each with the type of the value that it holds.
pub const TOKEN_KINDS: [(&str, &str); 17] = [
    ("Null", ""),
    ("Boolean", "SystemBoolean"),
    ("SByte", "SystemSByte"),
    ("Byte", "SystemByte"),
    ("Short", "SystemInt16"),
    ("UShort", "SystemUInt16"),
    ("Int", "SystemInt32"),
    ("UInt", "SystemUInt32"),
    ("Long", "SystemInt64"),
    ("ULong", "SystemUInt64"),
    ("Float", "SystemSingle"),
    ("Double", "SystemDouble"),
    ("String", "SystemString"),
    ("DataList", LIST),
    ("DataDictionary", DICTIONARY),
    ("Reference", "SystemObject"),
    ("Error", DATA_ERROR),
];

/// The members of `DataError`, by number.
pub const DATA_ERRORS: [&str; 7] = [
    "None",
    "KeyDoesNotExist",
    "TypeMismatch",
    "TypeUnsupported",
    "ValueUnsupported",
    "UnableToParse",
    "IndexOutOfRange",
];

impl Token {
    pub const DOUBLE: u8 = 11;
    pub const STRING: u8 = 12;
    pub const LIST: u8 = 13;
    pub const DICTIONARY: u8 = 14;
    pub const REFERENCE: u8 = 15;
    pub const ERROR: u8 = 16;

    /// A token of the kind that suits the value's own type.
    pub fn of(value: Value) -> Self {
        let kind = value.type_of().map_or(0, |ty| {
            let mut plain = TOKEN_KINDS[..Self::REFERENCE.into()].iter();
            plain
                .position(|(_, held)| *held == ty.udon_name())
                .map_or(Self::REFERENCE, |at| at as u8)
        });
        Self { kind, error: 0, value }
    }

    /// `name` is one of [`DATA_ERRORS`].
    pub fn error(name: &str, message: Option<&str>) -> Self {
        let error = DATA_ERRORS.iter().position(|known| *known == name).unwrap_or(0) as u8;
        Self { kind: Self::ERROR, error, value: message.map(Value::from).unwrap_or_default() }
    }

    pub fn kind_name(&self) -> &'static str {
        TOKEN_KINDS.get(usize::from(self.kind)).map_or("unknown", |(name, _)| name)
    }

    pub fn error_name(&self) -> &'static str {
        DATA_ERRORS.get(usize::from(self.error)).unwrap_or(&"unknown")
    }

    /// Whether it stands for a part of a JSON text that turned out to be wrong.
    pub fn is_unparsed(&self) -> bool {
        self.kind == Self::ERROR && self.error_name() == "UnableToParse" && self.value.is_null()
    }

    pub fn is_number(&self) -> bool {
        (2..Self::STRING).contains(&self.kind)
    }

    pub fn boxed(self) -> Fallible<Value> {
        Ok(Object::allocate(Type::known(TOKEN), Content::Token(self))?.into())
    }
}

impl Entries {
    pub fn get(&self, key: &Value) -> Option<Value> {
        self.rows.get(&Key(key.clone())).map(|(_, value)| value.clone())
    }

    pub fn insert(&mut self, key: Value, value: Value) {
        let (count, [keys, values]) = (self.rows.len(), &mut self.lists);
        let row = self.rows.entry(Key(key)).or_insert_with(|| {
            *keys = None;
            (self.free_places.pop().unwrap_or(count), Value::Null)
        });
        (row.1, *values) = (value, None);
    }

    pub fn remove(&mut self, key: Value) -> Option<Value> {
        self.lists = [None, None];
        let (place, value) = self.rows.swap_remove(&Key(key))?;
        self.free_places.push(place);
        Some(value)
    }

    pub fn in_order(&self) -> Vec<(Value, Value)> {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|(_, (place, _))| *place);
        rows.into_iter().map(|(Key(key), (_, value))| (key.clone(), value.clone())).collect()
    }

    /// The SDK clones and writes a dictionary by its list of keys, which a program may have changed.
    pub fn as_listed(&self) -> Vec<(Value, Value)> {
        let Some(keys) = self.lists[0].as_ref().and_then(Value::list_items) else {
            return self.in_order();
        };
        keys.into_iter().filter_map(|key| self.get(&key).map(|value| (key, value))).collect()
    }
}

impl Value {
    pub(crate) fn token(&self) -> Option<&Token> {
        if let Content::Token(token) = self.content()? { Some(token) } else { None }
    }

    /// A `DataList` of these tokens.
    pub(crate) fn list(tokens: Vec<Self>) -> Fallible<Self> {
        let mut list = Booked::default();
        let count = tokens.len();
        *list.with_room(count)? = tokens;
        Ok(Object::allocate(Type::known(LIST), Content::List(RefCell::new(list)))?.into())
    }

    /// A `DataDictionary` of these tokens. Of two equal keys, the later gives the value.
    pub(crate) fn dictionary(entries: Vec<(Self, Self)>) -> Fallible<Self> {
        let object =
            Object::allocate(Type::known(DICTIONARY), Content::Dictionary(Box::default()))?;
        let dictionary = Self::from(object);
        dictionary.fill(entries.into_iter().flat_map(<[Self; 2]>::from).collect())?;
        Ok(dictionary)
    }

    /// Fills an empty list with tokens, or an empty dictionary with keys and values in turn.
    pub(super) fn fill(&self, tokens: Vec<Self>) -> Fallible<()> {
        match self.content() {
            Some(Content::List(list)) => list.borrow_mut().with_room(tokens.len())?.extend(tokens),
            Some(Content::Dictionary(entries)) => {
                let mut entries = entries.borrow_mut();
                let entries = entries.with_room(tokens.len() / 2)?;
                for [key, value] in tokens.as_chunks().0.iter().cloned() {
                    entries.insert(key, value);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The tokens of a `DataList`.
    pub(crate) fn list_items(&self) -> Option<Vec<Self>> {
        if let Content::List(list) = self.content()? {
            Some(list.borrow().items.clone())
        } else {
            None
        }
    }

    /// The keys and values of a `DataDictionary`, in its own order.
    pub(crate) fn dictionary_entries(&self) -> Option<Vec<(Self, Self)>> {
        let Content::Dictionary(entries) = self.content()? else { return None };
        Some(entries.borrow().items.in_order())
    }
}
