//! The programs and the scenes of what is open.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use udonasm::project::Role;
use udonasm::report::{Coloured, Facts, Found};
use udonasm::vm::Address;
use udonasm::{Api, Disassembler, Format};

use crate::code::spans;
use crate::failure::{Answer, Failure};
use crate::host::counting;
use crate::opened::{Item, Opened};

/// Of one program's lines that a search finds, the rest are only counted.
const MOST_LINES: usize = 20;

#[derive(Deserialize)]
#[serde(tag = "language", rename_all = "camelCase")]
pub enum Form {
    Csharp {
        /// An address, whose line is wanted.
        at: Option<u32>,
    },
    Assembly {
        addresses: bool,
        csharp: bool,
        fold: bool,
    },
    /// The file's own text if it has one, and else its disassembly.
    Editable,
}

/// Scenes are only named, since they are most of what there is to read.
pub fn contents(opened: &Opened, api: Option<&Api>) -> Answer {
    let mut facts = Facts::default();
    for item in counting(opened.items(|it| Role::of(&it.path) != Role::Scenario && !it.is_scene()))
    {
        match Found::at(&item.project, &item.path, api) {
            Ok(found) => facts.add(found),
            Err(error) if opened.places.iter().all(|it| !it.is_folder) => return Err(error.into()),
            Err(error) => facts.add_error(&error),
        }
    }
    let mut notes = Vec::new();
    if facts.programs.is_empty() {
        let refusals = opened.places.iter().map(|it| it.project.refuse_only_sources(&it.inside));
        notes.extend(refusals.filter_map(|it| Some(it.err()?.to_string())));
    }
    let scenes = Vec::from_iter(opened.items(Item::is_scene).into_iter().map(|it| &it.key));
    let scenarios = opened.items(|it| Role::of(&it.path) == Role::Scenario);
    Ok(json!({
        "programs": facts.programs, "scenes": scenes, "unread": facts.unread, "notes": notes,
        "scenarios": Vec::from_iter(scenarios.into_iter().map(|it| &it.key)),
    }))
}

pub fn code(item: &Item, form: Form, api: Option<&Api>) -> Answer {
    let mut line = None;
    let (code, file, notes, gaps) = match form {
        Form::Csharp { at } => {
            let (class, notes) = item.class(api)?;
            line = at.and_then(|it| class.line(Address(it)));
            let file = format!("{}.cs", class.class_name());
            (Coloured::csharp(&class), file, notes, class.gaps().to_vec())
        }
        Form::Assembly { addresses, csharp, fold } => {
            let (program, notes) = item.program(api)?;
            let disassembler = Disassembler::new().addresses(addresses).fold(fold);
            let text = match csharp {
                true => disassembler.run_with_csharp(&program, api),
                false => disassembler.run(&program),
            };
            let text = text.map_err(Failure::at(Path::new(&item.key)))?;
            (Coloured::assembly(&text), format!("{}.uasm", item.stem()), notes, Vec::new())
        }
        Form::Editable => {
            let input = item.project.input(&item.path)?;
            let Some(text) = input.text().filter(|_| input.format() == Format::Text) else {
                return code(
                    item,
                    Form::Assembly { addresses: false, csharp: false, fold: false },
                    api,
                );
            };
            (Coloured::assembly(text), format!("{}.uasm", item.stem()), Vec::new(), Vec::new())
        }
    };
    let notes = notes.iter().map(ToString::to_string).chain(gaps.iter().map(ToString::to_string));
    Ok(json!({
        "text": code.text, "spans": spans(&code), "file": file, "notes": Vec::from_iter(notes),
        "line": line,
    }))
}

pub fn info(item: &Item, api: Option<&Api>) -> Answer {
    let mut facts = Facts::default();
    facts.add(Found::at(&item.project, &item.path, api)?);
    Ok(facts.text(true).into())
}

pub fn scene(item: &Item, api: Option<&Api>) -> Answer {
    let scene = item.project.scene(&item.path)?;
    let behaviours = scene.behaviours.iter().map(|it| {
        json!({
            "object": it.object, "program": it.program, "compiled": it.compiled, "sync": it.sync,
            "synced": it.synced_variables(), "syncsPosition": it.syncs_position,
            "isInteractive": it.is_interactive(), "facts": Facts::of_behaviour(it),
        })
    });
    let (behaviours, wires) = (Vec::from_iter(behaviours), scene.wires(api));
    Ok(json!({ "behaviours": behaviours, "wires": wires, "warnings": scene.warnings }))
}

/// The lines of C# that hold `query`, in any case.
pub fn search(opened: &Opened, query: &str, api: Option<&Api>) -> Value {
    let (query, mut hits, mut errors) = (query.to_lowercase(), Vec::new(), String::new());
    for item in counting(opened.items(Item::may_be_program)) {
        let text = match item.class(api) {
            Ok((class, _)) => class.to_string(),
            Err(error) if item.is_passed_over(&error) => continue,
            Err(error) => {
                errors += &Failure::of(&error).0;
                continue;
            }
        };
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines = Vec::from_iter(lines.filter(|(_, line)| line.to_lowercase().contains(&query)));
        if !lines.is_empty() {
            let shown = &lines[..lines.len().min(MOST_LINES)];
            hits.push(json!({ "key": item.key, "count": lines.len(), "lines": shown }));
        }
    }
    json!({ "hits": hits, "errors": errors })
}
