//! Makes the set-up of a scenario for a scene or a program, and writes one as YAML.

use std::fmt::Write;

use super::file::{Behaviour, Name, Scenario};
use crate::catalog::udon_name;
use crate::compilers::compiler_of;
use crate::program::{self, Program};
use crate::world::given::{Form, Given};
use crate::world::network::Lag;
use crate::world::part::SyncMethod;
use crate::world::setup::Setup;

fn name(text: impl Into<String>) -> Name {
    Name { text: text.into(), line: 1 }
}

/// Plain where YAML would read it back so. JSON's strings are YAML's too.
pub fn quoted(text: &str) -> String {
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && !text.ends_with(' ')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || " _./-()".contains(it))
        && !["null", "true", "false", "inf", "infinity", "nan"].contains(&&*text.to_lowercase());
    match is_plain {
        true => text.to_owned(),
        false => crate::base::printable::safe_json(&serde_json::Value::from(text).to_string()),
    }
}

/// As YAML that is read as the same value.
pub fn spelt(given: &Given) -> String {
    match &given.form {
        Form::Null => "null".to_owned(),
        Form::Bare(text) => text.clone(),
        Form::Text(text) => quoted(text),
        Form::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(spelt)).join(", ")),
        Form::Map(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{}: {}", spelt(key), spelt(value)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
    }
}

/// What the class demands. Otherwise only a scene could tell: a compiled program that never asks
/// for a serialization is made for continuous sync.
fn likely_sync(program: &Program) -> SyncMethod {
    let strings = program.slots().filter_map(|(index, _)| program.string_at(index));
    let asks =
        strings.map(String::from_utf16_lossy).any(|it| it.contains(".__RequestSerialization__"));
    let is_compiled = compiler_of(program).is_some();
    match program.origin.declared.as_ref().and_then(|it| it.sync_mode) {
        Some("None") => SyncMethod::None,
        Some("Continuous") => SyncMethod::Continuous,
        None if is_compiled && !asks => SyncMethod::Continuous,
        _ => SyncMethod::Manual,
    }
}

impl Scenario {
    pub(crate) fn of_scene(file: &str, is_prefab: bool) -> Self {
        Self { scene: Some(name(file)), is_fragment: is_prefab, ..Self::default() }
    }

    /// One behaviour, with an object in each of its empty fields.
    pub(crate) fn of_program(file: &str, title: &str, program: &Program) -> Self {
        let own = title.rsplit('.').next().filter(|it| !it.is_empty()).unwrap_or("behaviour");
        let behaviour =
            Behaviour { name: name(own), program: name(file), sync: likely_sync(program) };
        let mut scenario =
            Self { behaviours: vec![behaviour], is_fragment: true, ..Self::default() };
        for field in &program.variables.exports {
            let Some(symbol) = program.variables.find(field) else { continue };
            let is_empty = program
                .slot(symbol.address)
                .is_some_and(|it| matches!(it.value, program::Value::Null));
            let Some(ty) = symbol.ty.as_deref().filter(|_| is_empty).map(udon_name) else {
                continue;
            };
            let object = format!("{own}/{field}");
            let value = if ty.ends_with("Array") {
                Vec::<Given>::new().into()
            } else if Setup::default().object(&object, &ty).is_ok()
                && scenario.objects.iter().all(|it| it.0.text != object)
            {
                scenario.objects.push((name(&object), name(ty)));
                format!("${object}").as_str().into()
            } else {
                continue;
            };
            scenario.settings.push((name(format!("{own}.{field}")), value));
        }
        scenario
    }

    pub(crate) fn lag(&self) -> Option<Lag> {
        self.lag
    }

    /// All keys but the players, the network and the tests. `relocate` gives each file's new path.
    pub(in crate::world) fn setup_text(&self, relocate: &dyn Fn(&str) -> String) -> String {
        let mut text = String::new();
        if let Some(scene) = &self.scene {
            let _ = writeln!(text, "scene: {}", quoted(&relocate(&scene.text)));
        }
        if !self.only.is_empty() {
            let only = Vec::from_iter(self.only.iter().map(|it| quoted(&it.text)));
            let _ = writeln!(text, "only: [{}]", only.join(", "));
        }
        let mut section = |key: &str, rows: Vec<(&Name, String)>| {
            text += &if rows.is_empty() { String::new() } else { format!("{key}:\n") };
            for (name, value) in rows {
                let _ = writeln!(text, "  {}: {value}", quoted(&name.text));
            }
        };
        let behaviour = |it: &Behaviour| {
            let sync = format!("{:?}", it.sync).to_lowercase();
            format!("{{ program: {}, sync: {sync} }}", quoted(&relocate(&it.program.text)))
        };
        section(
            "objects",
            self.objects.iter().map(|(name, ty)| (name, quoted(&ty.text))).collect(),
        );
        section("behaviours", self.behaviours.iter().map(|it| (&it.name, behaviour(it))).collect());
        section("set", self.settings.iter().map(|(path, value)| (path, spelt(value))).collect());
        let subject = |stub: &(Option<Name>, _, _)| stub.0.as_ref().map(|it| it.text.clone());
        let stubs = self.stubs.chunk_by(|a, b| a.0.is_some() && subject(a) == subject(b));
        let stubs = stubs.map(|rows| match &rows[0] {
            (None, signature, result) => (signature, spelt(result)),
            (Some(subject), ..) => {
                let rows = rows.iter().map(|it| (it.1.text.as_str().into(), it.2.clone()));
                (subject, spelt(&Form::Map(rows.collect()).into()))
            }
        });
        section("stubs", stubs.collect());
        text
    }
}
