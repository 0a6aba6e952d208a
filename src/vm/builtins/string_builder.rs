//! `System.Text.StringBuilder`. Its capacity isn't modelled.

use std::cell::RefCell;

use super::marshal::{Argument, ArrayOf, Char, Named, Outcome, named, units_of};
use super::objects;
use super::string_search::replace;
use super::strings::{FORMAT, format, join};
use super::table::Receiver::{Instance, Static};
use super::table::{Overload, Table};
use crate::vm::dotnet::collation::Comparison;
use crate::vm::dotnet::display;
use crate::vm::dotnet::ranges::{count, position, span};
use crate::vm::runtime::{Content, Fallible, Object, Text, Type, Units, Value};

const VALUES: &str = "Boolean | Char | SByte | Byte | Int16 | UInt16 | Int32 | UInt32 | Int64 | UInt64 \
    | Single | Double | Decimal | Object | String | CharArray [Int32 Int32]";

struct Builder(Object);

named!(Builder = "SystemTextStringBuilder",);

impl Argument for Builder {
    fn read(value: &Value) -> Fallible<Self> {
        match value {
            Value::Object(object) if matches!(object.content(), Content::Builder(_)) => {
                Ok(Self(object.clone()))
            }
            other => Err(other.mismatch(Self::NAME)),
        }
    }
}

impl Outcome for Builder {
    fn into_value(self) -> Fallible<Value> {
        Ok(self.0.into())
    }
}

impl Builder {
    fn with<T>(&self, access: impl FnOnce(&mut Units) -> Fallible<T>) -> Fallible<T> {
        match self.0.content() {
            Content::Builder(units) => access(&mut units.borrow_mut()),
            _ => Err(Value::from(self.0.clone()).mismatch(Self::NAME)),
        }
    }

    fn edit(self, edit: impl FnOnce(&mut Units) -> Fallible<()>) -> Fallible<Self> {
        self.with(edit).map(|()| self)
    }
}

pub fn list(table: &mut Table) {
    objects::inherited(table, objects::instance::<Builder>);
    table.overloads(Static, "ctor", "[String] [Int32] | String Int32 Int32 Int32", |call| {
        let text = call.optional::<Option<Text>>()?.flatten().unwrap_or_default();
        let range = if call.remaining() > 1 { part(call, text.len())? } else { 0..text.len() };
        count(call.optional()?.unwrap_or(0))?;
        let content = Content::Builder(RefCell::new(Units::joined(&[&text[range]])?));
        Object::allocate(Type::known(Builder::NAME), content).map(Builder)
    });
    table.method("ToString", |this: Builder, start: i32, length: i32| {
        this.with(|units| Text::copy_of(&units[span(units.len(), start, Some(length))?]))
    });
    table.method(
        "CopyTo",
        |this: Builder, start: i32, target: ArrayOf<Char>, at: i32, length: i32| {
            this.with(|units| {
                target.store(
                    at,
                    units[span(units.len(), start, Some(length))?].iter().copied().map(Char),
                )
            })
        },
    );
    table.method("get_Length", |this: Builder| this.with(|units| Ok(units.len() as i32)));
    table.method("set_Length", |this: Builder, length: i32| {
        let length = count(length)?;
        this.with(|units| {
            units.truncate(length);
            units.repeat(0, length - units.len())
        })
    });
    table.method("get_Chars", |this: Builder, index: i32| {
        this.with(|units| Ok(Char(units[position(units.len(), index)?])))
    });
    table.method("set_Chars", |this: Builder, index: i32, Char(unit)| {
        this.with(|units| position(units.len(), index).map(|at| units[at] = unit))
    });
    appending(table);
    editing(table);
}

/// Takes a start and a count, where the overload has them.
fn part(call: &mut Overload, length: usize) -> Fallible<std::ops::Range<usize>> {
    span(length, call.optional()?.unwrap_or(0), call.optional::<i32>()?)
}

/// Takes one of [`VALUES`], and gives its text.
fn text(call: &mut Overload) -> Fallible<Text> {
    let Some(characters) = call.optional::<Option<ArrayOf<Char>>>()? else {
        let builder = call.optional::<Option<Builder>>()?.map(Outcome::into_value);
        return display::to_text(&builder.unwrap_or_else(|| call.declared())?, &[]);
    };
    let (start, length) = (call.optional()?.unwrap_or(0), call.optional()?);
    match characters {
        Some(characters) => Text::copy_of(&units_of(characters.part(start, length)?)),
        None => span(0, start, length).map(|_| Text::default()),
    }
}

fn appending(table: &mut Table) {
    let parameters = format!("{VALUES} | String Int32 Int32 | TextStringBuilder [Int32 Int32]");
    table.overloads(Instance, "Append", &parameters, |call| {
        let (this, text): (Builder, _) = (call.take()?, text(call)?);
        match (call.optional()?.unwrap_or(0), call.optional::<i32>()?) {
            (0.., Some(0)) => Ok(this),
            (start, count) => this.edit(|units| units.push(&text[span(text.len(), start, count)?])),
        }
    });
    table.method("Append", |this: Builder, Char(unit), times: i32| {
        this.edit(|units| units.repeat(unit, count(times)?))
    });
    // VRChat runs on Windows and Android, whose line ends differ. This is Android's.
    table.overloads(Instance, "AppendLine", "[String]", |call| {
        let (this, line): (Builder, _) = (call.take()?, call.optional::<Option<Text>>()?.flatten());
        this.edit(|units| {
            units.push(line.as_deref().unwrap_or_default()).and_then(|()| units.push_str("\n"))
        })
    });
    let lists = "Char ObjectArray | Char StringArray | String ObjectArray | String StringArray";
    for (name, parameters, build) in
        [("AppendFormat", FORMAT, format as fn(&mut Overload) -> _), ("AppendJoin", lists, join)]
    {
        table.overloads(Instance, name, parameters, move |call| {
            let (this, text): (Builder, _) = (call.take()?, build(call)?);
            this.edit(|units| units.push(&text))
        });
    }
}

fn editing(table: &mut Table) {
    table.method("Clear", |this: Builder| this.edit(|units| units.splice(0..units.len(), &[])));
    table.method("Remove", |this: Builder, start: i32, length: i32| {
        this.edit(|units| units.splice(span(units.len(), start, Some(length))?, &[]))
    });
    let parameters = format!("Int32 {} | Int32 String Int32", VALUES.replace('|', "| Int32"));
    table.overloads(Instance, "Insert", &parameters, |call| {
        let (this, at, text): (Builder, i32, _) = (call.take()?, call.take()?, text(call)?);
        let mut inserted = Units::new();
        let times = count(call.optional()?.unwrap_or(1))?;
        (0..times).take_while(|_| !text.is_empty()).try_for_each(|_| inserted.push(&text))?;
        this.edit(|units| units.splice(span(units.len(), at, Some(0))?, &inserted))
    });
    table.overloads(
        Instance,
        "Replace",
        "Char Char [Int32 Int32] | String String [Int32 Int32]",
        |call| {
            let (this, old, new): (Builder, _, _) = (call.take()?, text(call)?, text(call)?);
            this.edit(|units| {
                let range = part(call, units.len())?;
                let replaced = replace(&units[range.clone()], &old, &new, Comparison::ORDINAL)?;
                units.splice(range, &replaced)
            })
        },
    );
}
