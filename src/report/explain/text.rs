//! What `explain` found, for people.

use super::{Candidate, Exception, Nearest, Quotation};
use crate::base::printable::counted;
use crate::inspect::{Site, SourceLine};
use crate::report::page::Page;

/// Of more places than this that fit, the rest are only named.
const MOST_SHOWN: usize = 3;

const OTHER_VALUES: &str =
    "Some private variables differ from the dump, so this may be another version.";

pub fn render(log: &str, answers: &[Exception], has_programs: bool) -> String {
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
        script(&mut page, answer);
        match &answer.fits[..] {
            [] => none(&mut page, answer, has_programs),
            [only] => place(&mut page, &[only], OTHER_VALUES),
            _ => several(&mut page, answer),
        }
    }
    page.0
}

fn script(page: &mut Page, answer: &Exception) {
    let Some(logged) = &answer.script else { return };
    let Some(Quotation { path, excerpt }) = &answer.source else {
        let place = format!("{}({},{})", logged.path, logged.line, logged.column);
        return page.line(1, format!("Script: {place}, which wasn't found"));
    };
    page.gap();
    page.line(1, format!("Script: {path}({},{})", logged.line, logged.column));
    if excerpt.has_moved {
        let changed = "That line can't have thrown this, so the script has changed since.";
        page.line(
            1,
            match excerpt.lines.is_empty() {
                true => changed.to_owned(),
                false => format!("{changed} The nearest that can is line {}:", excerpt.line),
            },
        );
    }
    quote(page, &excerpt.lines);
    if let (Some(cause), []) = (&excerpt.cause, &answer.fits[..]) {
        page.line(1, format!("Likely cause: {cause}"));
    }
    if answer.fits.len() != 1 {
        page.gap();
    }
}

fn quote(page: &mut Page, lines: &[SourceLine]) {
    for line in lines {
        page.line(2, format!("{} {}", if line.is_fault { '>' } else { ' ' }, line.text));
    }
}

fn none(page: &mut Page, answer: &Exception, has_programs: bool) {
    if !has_programs {
        return page.line(1, "There is no compiled program among the paths.");
    }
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
        (None, _) if answer.nearest.is_some() => {}
        (None, _) => page.line(1, "The world may have been built from other versions than these."),
    }
    let Some(Nearest { place: nearest, among, is_named, .. }) = &answer.nearest else { return };
    let what = match (is_named, &answer.script) {
        (true, _) => "This is another build than the one that crashed",
        (false, None) => "This is another build than the one that crashed, or another program",
        (false, Some(_)) => "This is another class than the log's, but it may use that script",
    };
    let which = match among {
        1 => "No other statement can have thrown this".to_owned(),
        _ => format!("Of {among} statements that can have thrown this, here is the nearest"),
    };
    place(page, &[nearest], &format!("{what}. {which}."));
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
    places.iter().take(MOST_SHOWN).for_each(|copies| place(page, copies, OTHER_VALUES));
    if places.len() > MOST_SHOWN {
        let name = |Candidate { name, site, path, .. }: &Candidate| {
            format!("{name}.{}, at address 0x{:08X} of {path}", site.method.name, site.address)
        };
        page.gap();
        page.list(1, "And", places[MOST_SHOWN..].iter().flatten().copied().map(name));
    }
}

fn place(page: &mut Page, copies: &[&Candidate], doubt: &str) {
    let Candidate { name, site, is_sure, .. } = copies[0];
    let Site { method, address, .. } = site;
    page.gap();
    page.line(1, format!("{}: {name}", if site.class.is_some() { "Class" } else { "Program" }));
    copies.iter().for_each(|copy| page.line(1, format!("File: {}", copy.path)));
    if !is_sure {
        page.line(1, doubt);
    }
    let method = if site.callers.is_empty() { method.to_string() } else { method.name.clone() };
    page.line(1, format!("Method: {method}, at address 0x{address:08X}"));
    quote(page, &site.lines);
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
