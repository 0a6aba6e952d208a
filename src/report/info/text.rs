//! What `info` found, for people.

use super::{Facts, ProgramFacts, SceneFacts};
use crate::base::printable::counted;
use crate::inspect::{Audit, Behaviour, EventFacts, Method, VariableFacts};
use crate::report::page::Page;

const COMPILED_AGAIN: &str = "Unity compiles UdonSharp again on import, so what runs is what the \
                              scripts say, which may not be what is compiled here.";

pub fn render(facts: &Facts, has_details: bool) -> String {
    let mut page = Page::default();
    facts.answers.iter().for_each(|answer| page.line(0, answer));
    match &facts.programs[..] {
        programs @ [_, _, ..] if !has_details => table(&mut page, programs),
        programs => programs.iter().for_each(|it| program(&mut page, it)),
    }
    facts.scenes.iter().for_each(|it| scene(&mut page, it));
    if !facts.unread.is_empty() {
        page.gap();
        page.list(
            0,
            "Not read",
            facts.unread.iter().map(|it| format!("{}: {}", it.path, it.reason)),
        );
    }
    if facts.programs.iter().any(|it| it.audit.class.is_some() && it.source.is_some()) {
        page.gap();
        page.line(0, COMPILED_AGAIN);
    }
    page.0
}

fn table(page: &mut Page, programs: &[ProgramFacts]) {
    let folder = programs.iter().map(|it| &it.path[..]).reduce(shared_folder).unwrap_or_default();
    let shared = folder.len();
    let row = |ProgramFacts { path, name, has_constants, audit, .. }: &ProgramFacts| {
        let count = |count: usize| if count == 0 { "-".to_owned() } else { count.to_string() };
        let if_known = |all| if *has_constants { count(all) } else { "?".to_owned() };
        let abilities: Vec<_> = audit.abilities.iter().map(|it| it.id).collect();
        [
            name.clone(),
            audit.compiler.unwrap_or("-").to_owned(),
            count(audit.events.len()),
            count(audit.events.iter().filter(|it| it.is_network_callable).count()),
            count(audit.variables.iter().filter(|it| it.is_public).count()),
            count(audit.variables.iter().filter(|it| it.sync.is_some()).count()),
            if_known(audit.urls.len()),
            if_known(audit.player_names.len()),
            path[shared..].to_owned(),
            if abilities.is_empty() { "-".to_owned() } else { abilities.join(", ") },
        ]
    };
    let heads = [
        "Program", "Compiler", "Events", "Network", "Public", "Synced", "URLs", "Names", "File",
        "Can",
    ];
    page.gap();
    if !folder.is_empty() {
        page.line(0, format!("In {folder}"));
    }
    page.table(&[vec![heads.map(str::to_owned)], programs.iter().map(row).collect()].concat());
    page.gap();
    page.line(
        0,
        "Network: events that any player can call. Names: what players' names are compared with.",
    );
    page.line(0, "For the details, name one file or add `--details`.");
}

/// With the separator that ends it.
fn shared_folder<'a>(a: &'a str, b: &'a str) -> &'a str {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    &a[..a.as_bytes()[..shared]
        .iter()
        .rposition(|byte| b"/\\".contains(byte))
        .map_or(0, |at| at + 1)]
}

fn program(
    page: &mut Page,
    ProgramFacts { path, name, source, has_constants, audit }: &ProgramFacts,
) {
    page.gap();
    page.line(0, name);
    page.line(1, format!("File: {path}"));
    source.iter().for_each(|source| page.line(1, format!("Source: {source}")));
    page.line(1, format!("Compiler: {}", audit.compiler.unwrap_or("none that is known")));
    let Audit { events, variables, .. } = audit;
    let methods: Vec<_> = events.iter().map(|it| it.method.as_str()).collect();
    page.list(1, "Events", methods.chunks(6).map(|names| names.join(", ")));
    let callable = events.iter().filter(|it| it.is_network_callable);
    page.list(1, "Any player can call over the network", callable.map(network_event));
    let variable = |it: &VariableFacts| match it.sync.filter(|&mode| mode != "none") {
        Some(mode) => format!("{}: {}, {mode}", it.name, it.ty),
        None => format!("{}: {}", it.name, it.ty),
    };
    page.list(1, "Public variables", variables.iter().filter(|it| it.is_public).map(variable));
    page.list(1, "Synced variables", variables.iter().filter(|it| it.sync.is_some()).map(variable));
    match has_constants {
        true => holdings(page, audit),
        false => page.line(1, "URLs and names: unknown, since the compiled asset is missing"),
    }
    abilities(page, audit);
    if !audit.is_complete {
        page.line(1, "The code is too tangled to follow: names and methods may be missing above.");
    }
}

fn holdings(page: &mut Page, audit: &Audit) {
    let held = |variable: &Option<String>, methods: &[Method]| {
        variable.as_ref().map(|name| format!(" in `{name}`")).unwrap_or_default() + &users(methods)
    };
    let urls = audit.urls.iter().map(|it| {
        let kind = if it.is_loadable { "a VRCUrl" } else { "text" };
        format!("{} ({kind}){}", it.url, held(&it.variable, &it.methods))
    });
    page.list(1, "URLs", urls);
    let names = audit.player_names.iter().map(|it| match &it.name {
        Some(name) => format!("\"{name}\"{}", held(&it.variable, &it.methods)),
        None if it.is_computed => {
            format!("text worked out at run time{}", held(&it.variable, &it.methods))
        }
        None => format!("what the Inspector puts{}", held(&it.variable, &it.methods)),
    });
    page.list(1, "Compares players' names with", names);
}

fn abilities(page: &mut Page, audit: &Audit) {
    let abilities = audit.abilities.iter().map(|it| {
        let calls = it.externs.iter().filter_map(|name| name.split("__").nth(1));
        let mut calls: Vec<_> = calls.collect();
        calls.dedup();
        let calls =
            if calls.is_empty() { String::new() } else { format!(" ({})", calls.join(", ")) };
        format!("{}{calls}{}", it.title, users(&it.methods))
    });
    page.list(1, "Can", abilities);
}

fn users(methods: &[Method]) -> String {
    let names: Vec<_> = methods.iter().map(Method::to_string).collect();
    if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) }
}

fn network_event(event: &EventFacts) -> String {
    match event.network_rate {
        Some(rate) => {
            format!("{}({}), {rate} a second", event.method, event.network_parameters.join(", "))
        }
        None => event.method.clone(),
    }
}

fn scene(page: &mut Page, SceneFacts { path, behaviours, .. }: &SceneFacts) {
    page.gap();
    page.line(0, format!("{path}: {}", counted(behaviours.len(), "UdonBehaviour")));
    behaviours.iter().for_each(|it| behaviour(page, it));
}

pub fn behaviour(page: &mut Page, it: &Behaviour) {
    page.gap();
    page.line(1, if it.object.is_empty() { "(no GameObject)" } else { &it.object });
    let file = match (&it.source, &it.compiled) {
        (Some(source), None) => format!(" ({source}, not compiled)"),
        (Some(file), _) | (None, Some(file)) => format!(" ({file})"),
        (None, None) if it.program.is_some() => " (not found)".to_owned(),
        (None, None) => String::new(),
    };
    let absent = if it.sync.is_some() { "none" } else { "unknown" };
    page.line(2, format!("Program: {}{file}", it.program.as_deref().unwrap_or(absent)));
    page.line(2, format!("Sync method: {}", it.sync.unwrap_or("unknown")));
    if !it.is_enabled {
        page.line(2, "Disabled");
    }
    if !it.is_active {
        page.line(2, "Inactive at the start");
    }
    if it.syncs_position {
        page.line(2, "Its position is synced");
    }
    if let Some(text) = it.interact_text.as_ref().filter(|_| it.is_interactive()) {
        page.line(2, format!("Interaction text: \"{text}\""));
    }
    it.values.iter().for_each(|it| page.line(2, format!("{} = {}", it.name, it.value)));
}
