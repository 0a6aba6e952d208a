//! What C# accepts as a name.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use unicode_general_category::{GeneralCategory, get_general_category};

/// C# compilers refuse a longer name.
const LONGEST_NAME: usize = 400;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue \
    decimal default delegate do double else enum event explicit extern false finally fixed float for \
    foreach goto if implicit in int interface internal is lock long namespace new null object operator \
    out override params private protected public readonly ref return sbyte sealed short sizeof \
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe \
    ushort using virtual void volatile while __arglist __makeref __reftype __refvalue";

/// `name`, with `_` for each character that can't stand in an identifier.
pub fn identifier(name: &str) -> String {
    use GeneralCategory::{
        DecimalNumber, LowercaseLetter, ModifierLetter, OtherLetter, TitlecaseLetter,
        UppercaseLetter,
    };
    let is_allowed = |it: char| {
        let category = get_general_category(it);
        it.len_utf16() == 1
            && matches!(
                category,
                UppercaseLetter
                    | LowercaseLetter
                    | TitlecaseLetter
                    | ModifierLetter
                    | OtherLetter
                    | DecimalNumber
            )
    };
    let mut plain: String =
        name.chars().take(LONGEST_NAME).map(|it| if is_allowed(it) { it } else { '_' }).collect();
    if plain.chars().next().is_none_or(char::is_numeric) {
        plain.insert(0, '_');
    }
    // A lone underscore would catch what is discarded.
    if plain == "_" { "__".to_owned() } else { plain }
}

pub fn is_keyword(name: &str) -> bool {
    static ALL: std::sync::LazyLock<HashSet<&str>> =
        std::sync::LazyLock::new(|| KEYWORDS.split_whitespace().collect());
    ALL.contains(name)
}

pub fn escaped(name: &str) -> Cow<'_, str> {
    if is_keyword(name) { format!("@{name}").into() } else { name.into() }
}

/// `Door` for `door` and for `_door`.
pub fn upper_camel(name: &str) -> String {
    let mut characters = name.trim_start_matches('_').chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// `door` for `Door`, and `urlText` for `URLText`.
pub fn lower_camel(name: &str) -> String {
    let name = name.trim_start_matches('_');
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let is_followed = name[capitals..].starts_with(char::is_lowercase);
    let (start, rest) =
        name.split_at(if capitals > 1 && is_followed { capitals - 1 } else { capitals });
    start.to_ascii_lowercase() + rest
}

/// The names in use at some place.
#[derive(Clone, Default)]
pub struct Taken {
    names: HashSet<String>,
    /// How many names were made of each wish, which is where the search for the next one starts.
    counts: HashMap<String, usize>,
}

impl Taken {
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn add(&mut self, name: &str) {
        self.names.insert(name.to_owned());
    }

    /// `wish`, or the first of `wish2`, `wish3`… that is free and that `is_usable`.
    pub fn claim(&mut self, wish: &str, is_usable: impl Fn(&str) -> bool) -> String {
        let count = self.counts.entry(wish.to_owned()).or_default();
        *count += 1;
        let numbered = (*count..)
            .map(|number| if number == 1 { wish.to_owned() } else { format!("{wish}{number}") });
        let name = numbered
            .into_iter()
            .find(|it| !self.names.contains(it) && is_usable(it))
            .unwrap_or_default();
        self.add(&name);
        name
    }

    /// For a name that others look for: `wish`, with underscores after it if that is taken.
    pub fn claim_exactly(&mut self, wish: &str) -> String {
        let longer = (0..4).map(|count| wish.to_owned() + &"_".repeat(count));
        let name = longer.into_iter().find(|it| !self.has(it));
        name.inspect(|name| self.add(name)).unwrap_or_else(|| self.claim(wish, |_| true))
    }

    pub fn release(&mut self, wish: &str, name: &str) {
        self.names.remove(name);
        self.counts.entry(wish.to_owned()).and_modify(|count| *count -= 1);
    }
}
