//! What `explain` found, for people.

use super::{Candidate, Exception};
use crate::base::printable::counted;
use crate::inspect::Site;
use crate::report::page::Page;

/// Of more places than this that fit, the rest are only named.
const MOST_SHOWN: usize = 3;

pub fn render(log: &str, answers: &[Exception]) -> String {
    let mut page = Page::default();
    if answers.is_empty() {
        page.line(0, format!("{log}: no Udon exception found"));
    }
    for answer in answers {
        page.gap();
        let time = answer.time.as_ref().map(|time| format!(" at {time}")).unwrap_or_default();
        let count =
            if answer.count > 1 { format!(", {} times", answer.count) } else { String::new() };
        page.line(0, format!("{log}:{}: Udon exception{time}{count}", answer.line));
        page.line(
            1,
            if answer.message.is_empty() { "(the log has no message)" } else { &answer.message },
        );
        answer.name.iter().for_each(|name| page.line(1, format!("Extern: {name}")));
        match &answer.fits[..] {
            [] => none(&mut page, answer),
            [only] => place(&mut page, &[only]),
            _ => several(&mut page, answer),
        }
    }
    page.0
}

fn none(page: &mut Page, answer: &Exception) {
    let counter = answer.counter.map(|it| format!(" (program counter {it})")).unwrap_or_default();
    page.line(1, format!("No program fits{counter}."));
    match (&answer.dumped_class, &answer.other_builds[..]) {
        (Some(class), []) => {
            page.line(1, format!("The dump names the class {class}, which isn't among the paths."))
        }
        (Some(class), paths) => {
            page.list(
                1,
                &format!("The dump names the class {class}, but these are other builds of it"),
                paths.to_vec(),
            );
        }
        (None, _) => page.line(1, "The world may have been built from other versions than these."),
    }
}

fn several(page: &mut Page, answer: &Exception) {
    let mut places: Vec<Vec<&Candidate>> = Vec::new();
    for candidate in &answer.fits {
        match places.iter_mut().find(|copies| copies[0].site == candidate.site) {
            Some(copies) => copies.push(candidate),
            None => places.push(vec![candidate]),
        }
    }
    let count = match (answer.fits.len(), answer.fits.chunk_by(|a, b| a.path == b.path).count()) {
        (all, 1) => counted(all, "place"),
        (all, programs) if all == programs => counted(all, "program"),
        (all, programs) => format!("{all} places in {programs} programs"),
    };
    page.line(1, match (places.len(), answer.has_dump) {
        (1, _) => format!("{count} fit, with the same code at this place."),
        (_, true) => format!("{count} fit, and the log can't tell them apart."),
        (_, false) => format!("{count} fit. Start VRChat with `--enable-udon-debug-logging` for a log that tells them apart."),
    });
    places.iter().take(MOST_SHOWN).for_each(|copies| place(page, copies));
    if places.len() > MOST_SHOWN {
        let name = |Candidate { name, site, path, .. }: &Candidate| {
            format!("{name}.{}, at address 0x{:08X} of {path}", site.method.name, site.address)
        };
        page.gap();
        page.list(1, "And", places[MOST_SHOWN..].iter().flatten().copied().map(name));
    }
}

fn place(page: &mut Page, copies: &[&Candidate]) {
    let Candidate { name, site, is_sure, .. } = copies[0];
    let Site { method, address, .. } = site;
    page.gap();
    page.line(1, format!("{}: {name}", if site.class.is_some() { "Class" } else { "Program" }));
    copies.iter().for_each(|copy| page.line(1, format!("File: {}", copy.path)));
    if !is_sure {
        page.line(
            1,
            "Some private variables differ from the dump, so this may be another version.",
        );
    }
    let method = if site.callers.is_empty() { method.to_string() } else { method.name.clone() };
    page.line(1, format!("Method: {method}, at address 0x{address:08X}"));
    for line in &site.lines {
        page.line(2, format!("{} {}", if line.is_fault { '>' } else { ' ' }, line.text));
    }
    if !site.arguments.is_empty() {
        let arguments = site.arguments.iter().map(|it| match &it.value {
            Some(value) => format!("{}: {} = {value}", it.role, it.name),
            None => format!("{}: {}", it.role, it.name),
        });
        page.list(1, "Arguments", arguments);
    }
    if !site.callers.is_empty() {
        let callers = site.callers.iter().map(|it| match &it.statement {
            Some(statement) => format!("{}: {statement}", it.method),
            None => format!("{}, at address 0x{:08X}", it.method, it.address),
        });
        page.list(1, "Called from", callers);
    }
    site.cause.iter().for_each(|cause| page.line(1, format!("Likely cause: {cause}")));
}
