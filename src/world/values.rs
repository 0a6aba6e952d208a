//! Reads a given value as a type, and holds a running value against a given one.

use super::error::Error;
use super::given::{Form, Given};
use super::part::PlayerId;
use super::setup::URL;
use super::state::World;
use crate::assemble::read_value;
use crate::base::printable::printable;
use crate::catalog::Shape;
use crate::vm::inside::data::{DICTIONARY, LIST, TOKEN};
use crate::vm::inside::{Loader, Token, assemble, equals};
use crate::vm::{Array, Object, Type, Value};

/// How deep two arrays are compared, since one may hold itself.
const DEEPEST_COMPARED: usize = 16;

/// How a literal of the assembly language starts, where plain text would do as well.
const STRING_STARTS: [&str; 2] = ["\"", "e\""];
const OBJECT_STARTS: [&str; 6] = ["\"", "e\"", "'", "%", "typeof(", "object("];

impl World<'_> {
    /// Reads `given` as a `ty`. A name stands for this player's copy.
    pub(super) fn read(&self, player: PlayerId, given: &Given, ty: &Type) -> Result<Value, Error> {
        let (any, token) = (Type::known("SystemObject"), Type::known(TOKEN));
        let read_all = |items: &[Given], ty: &Type| -> Result<Vec<_>, _> {
            items.iter().map(|item| self.read(player, item, ty)).collect()
        };
        Ok(match (&given.form, ty.udon_name()) {
            (Form::Null, _) => Loader::default_of(ty)?,
            (Form::List(_), TOKEN) => {
                Token::of(self.read(player, given, &Type::known(LIST))?).boxed()?
            }
            (Form::Map(_), TOKEN) => {
                Token::of(self.read(player, given, &Type::known(DICTIONARY))?).boxed()?
            }
            (_, TOKEN) => Token::of(self.read(player, given, &any)?).boxed()?,
            (Form::List(items), LIST) => Value::list(read_all(items, &token)?)?,
            (Form::Map(entries), DICTIONARY | "SystemObject") => {
                let read = |given| self.read(player, given, &token);
                let entries = entries.iter().map(|(key, value)| Ok((read(key)?, read(value)?)));
                Value::dictionary(entries.collect::<Result<_, Error>>()?)?
            }
            (Form::List(_), "SystemObject" | "SystemArray") => {
                self.read(player, given, &any.array()?)?
            }
            (Form::List(items), _) if let Some(element) = ty.element() => {
                Array::new(ty.clone(), read_all(items, &element)?)?.into()
            }
            (Form::List(_) | Form::Map(_), _) => self.literal(&spell(given), given, ty)?,
            (Form::Bare(text) | Form::Text(text), _) => self.scalar(player, text, given, ty)?,
        })
    }

    fn scalar(
        &self,
        player: PlayerId,
        text: &str,
        given: &Given,
        ty: &Type,
    ) -> Result<Value, Error> {
        let literal_if = |starts: &[&str]| {
            let looks_so = starts.iter().any(|start| text.starts_with(start));
            looks_so.then(|| self.literal(text, given, ty).ok()).flatten()
        };
        let units: Vec<_> = text.encode_utf16().collect();
        Ok(match ty.udon_name() {
            "SystemString" => literal_if(&STRING_STARTS).unwrap_or_else(|| text.into()),
            "SystemChar" if let [unit] = units[..] => Value::Char(unit),
            _ if let Some(name) = text.strip_prefix('$') => self.named(player, name, ty)?.into(),
            URL if !text.starts_with('(') => assemble(URL, vec![text.into()])?,
            "SystemObject" if matches!(given.form, Form::Text(_)) => {
                literal_if(&OBJECT_STARTS).unwrap_or_else(|| text.into())
            }
            "SystemObject"
                if let Ok(long) = text.parse::<i64>()
                    && i32::try_from(long).is_err() =>
            {
                long.into()
            }
            _ => self.literal(&spell(given), given, ty)?,
        })
    }

    fn literal(&self, literal: &str, given: &Given, ty: &Type) -> Result<Value, Error> {
        let (stored, nodes) =
            read_value(literal, ty.facts(), self.plan.setup.api).map_err(|report| {
                let first = report.findings().next().filter(|finding| finding.code != "syntax");
                let cause = first.map(|it| {
                    [Some(it.message), it.help].into_iter().flatten().collect::<Vec<_>>()
                });
                let cause =
                    cause.map(|parts| format!(": {}", parts.join("; "))).unwrap_or_default();
                let is_object =
                    matches!(ty.shape(), Shape::Class(None)) && ty.facts().is_engine_class();
                let cause = if is_object { "; name an object with `$`".to_owned() } else { cause };
                Error::Value(format!("{given} is not a {ty}{cause}"))
            })?;
        Ok(Loader::default().value(&stored, &nodes, ty)?)
    }

    /// A player, or the part of a behaviour or an object that is a `ty`.
    pub(super) fn named(&self, viewer: PlayerId, name: &str, ty: &Type) -> Result<Object, Error> {
        let client = self.client(viewer);
        let picked = || {
            let (head, word) = name.rsplit_once('.')?;
            Some(client.handle(client.relative(client.find(head).ok()??, word)?))
        };
        let unknown = || self.unknown_name(viewer, "behaviour, object or player", name);
        let subject = self.subject(viewer, name)?.or_else(picked).ok_or_else(unknown)?;
        let family = client.id_of(&subject).map(|id| client.family(id)).unwrap_or_default();
        let suits = |own: &Type| ty.is_assignable_from(own) == Some(true);
        match family.into_iter().find(|&id| suits(&client.part(id).ty)) {
            _ if suits(subject.ty()) => Ok(subject),
            Some(id) => Ok(client.handle(id)),
            None => Err(Error::Value(format!("${name} is a {}, not a {ty}", subject.ty()))),
        }
    }

    /// Whether `found`, from where a `declared` belongs, is what `given` says.
    pub(super) fn agrees(
        &self,
        player: PlayerId,
        given: &Given,
        found: &Value,
        declared: &Type,
    ) -> bool {
        let any = Type::known("SystemObject");
        let all_agree = |given: &[Given], found: &[Value], ty: &Type| {
            given.len() == found.len()
                && given
                    .iter()
                    .zip(found)
                    .all(|(given, found)| self.agrees(player, given, found, ty))
        };
        match (&given.form, found) {
            (_, _) if let Some(token) = found.token() => {
                token.kind != Token::ERROR
                    && token.value.token().is_none()
                    && self.agrees(player, given, &token.value, &any)
            }
            (Form::Null, _) if !found.is_valid() => true,
            (Form::List(items), Value::Array(array)) => {
                all_agree(items, &array.to_vec(), array.element_type())
            }
            (Form::List(items), _) if let Some(tokens) = found.list_items() => {
                all_agree(items, &tokens, &any)
            }
            (Form::Map(given), _) if let Some(found) = found.dictionary_entries() => {
                given.len() == found.len()
                    && given.iter().all(|(key, value)| {
                        let entry =
                            found.iter().find(|(found, _)| self.agrees(player, key, found, &any));
                        entry.is_some_and(|(_, found)| self.agrees(player, value, found, &any))
                    })
            }
            _ => {
                let Ok(found) = Loader::or_default(found, declared) else { return false };
                // Where anything may stand, `1` is the 1 of whatever type is there, but no string.
                let is_told = match (&given.form, &found) {
                    (Form::Null, _) | (Form::Bare(_), Value::String(_)) => {
                        declared.facts().is_object()
                    }
                    _ => false,
                };
                let ty = found.type_of().filter(|_| !is_told).unwrap_or_else(|| declared.clone());
                [&ty, declared].into_iter().any(|ty| {
                    self.read(player, given, ty)
                        .is_ok_and(|given| is_same(&given, &found, DEEPEST_COMPARED))
                })
            }
        }
    }

    /// A value as a scenario would give it.
    pub(super) fn show(&self, player: PlayerId, value: &Value) -> String {
        let one = |value: &Value| match value {
            Value::Object(object) if let Some(&PlayerId(id)) = object.data() => {
                format!("${}", self.clients[id].name)
            }
            Value::Object(object)
                if let Some(name) =
                    self.client(player).id_of(object).map(|id| self.client(player).name_of(id))
                    && !name.is_empty() =>
            {
                format!("${name}")
            }
            other => other.to_string(),
        };
        let text = match value {
            Value::Array(array) => {
                format!("[{}]", array.to_vec().iter().map(one).collect::<Vec<_>>().join(", "))
            }
            other => one(other),
        };
        printable(&text).into_owned()
    }
}

/// The assembly language's spelling of a number, a Boolean, or the fields of a struct.
fn spell(given: &Given) -> String {
    let tuple = |fields: Vec<String>| format!("({})", fields.join(", "));
    match &given.form {
        Form::Null => "null".to_owned(),
        Form::Bare(text) => match text.trim_start_matches('+').to_lowercase().as_str() {
            ".nan" | "nan" => "NaN".to_owned(),
            ".inf" | "inf" => "Infinity".to_owned(),
            "-.inf" | "-inf" => "-Infinity".to_owned(),
            other if other.starts_with('.') => format!("0{other}"),
            other if other.starts_with("-.") => other.replace("-.", "-0."),
            other => other.to_owned(),
        },
        Form::Text(text) => text.clone(),
        Form::List(items) => tuple(items.iter().map(spell).collect()),
        Form::Map(entries) => tuple(
            entries
                .iter()
                .map(|(key, value)| format!("{}: {}", spell(key), spell(value)))
                .collect(),
        ),
    }
}

/// `Equals`, except that arrays are compared by their elements.
pub fn is_same(left: &Value, right: &Value, depth: usize) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) if depth > 0 => {
            let (left, right) = (left.values(), right.values());
            left.len() == right.len()
                && left.iter().zip(&*right).all(|(a, b)| is_same(a, b, depth - 1))
        }
        _ => equals(left, right).unwrap_or(false),
    }
}
