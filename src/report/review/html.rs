//! A review as one page with no scripts and no outside resources. A wide window has old and new side
//! by side, and a narrow one has them in turn.

use std::fmt::Write;

use foldhash::HashMap;

use super::marks::{Word, mark_run, words};
use super::model::{Entry, Review, Status};
use super::scene_lines::scene_sections;
use super::sections::{Section, Subject, sections};
use super::wording::NOT_COMPARED;
use crate::base::tokens::TokenKind;
use crate::diff::{Hunk, Line, LineKind};
use crate::report::colours::colour;

pub const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>Udon program changes</title>\n<style>\n",
    include_str!("../colours.css"),
    include_str!("page.css"),
    "</style>\n</head>\n<body>\n<header id=\"index\">\n<h1>Udon program changes</h1>\n",
);

const WARNING: &str = "<b class=\"warning\">warning</b> ";

/// A section with more lines starts folded.
const MOST_UNFOLDED: usize = 400;

/// A section with more lines has no colours, which would make the page too heavy for a browser.
const MOST_COLOURED: usize = 20_000;

const TO_INDEX: &str = "<a class=\"up\" href=\"#index\">↑ Index</a>";

pub fn render(review: &Review, stat: bool) -> String {
    let (mut page, sections) = (HEAD.to_owned(), sections(review, stat));
    let scenes = scene_sections(&review.scenes);
    if review.versions.iter().all(|it| !it.is_empty()) {
        let [old, new] = review.versions.each_ref().map(|it| code(it));
        let _ = writeln!(page, "<p>From {old} to {new}</p>");
    }
    page.extend(review.closing_count().map(|count| format!("<p>{count}</p>\n")));
    for missed in &review.not_compared {
        let _ =
            writeln!(page, "<p><b class=\"warning\">{NOT_COMPARED}</b> {}</p>", missed.line(code));
    }
    page.push_str("</header>\n<nav aria-label=\"Index\"><ul>\n");
    let mut namesakes = HashMap::<_, Vec<_>>::default();
    for entry in &review.entries {
        namesakes.entry(short_name(entry)).or_default().push(entry);
    }
    for (index, section) in sections.iter().enumerate() {
        page.push_str(&index_row(index, section, &namesakes[&short_name(section.entry)]));
    }
    for (index, scene) in scenes.iter().enumerate() {
        let _ = writeln!(page, "<li><a href=\"#scene{index}\">{}</a></li>", scene.heading(code));
    }
    page.push_str("</ul></nav>\n<main>\n");
    sections.iter().enumerate().for_each(|(index, section)| fold(&mut page, index, section));
    for (index, scene) in scenes.iter().enumerate() {
        page.push_str("<details open>\n");
        heading(&mut page, &format!("scene{index}"), &scene.heading(code), "");
        page.push_str("<ul>\n");
        page.extend(scene.lines.iter().map(|line| format!("<li>{}</li>\n", code(line))));
        page.push_str("</ul>\n</details>\n");
    }
    page + "</main>\n</body>\n</html>\n"
}

fn escape(page: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '&' => page.push_str("&amp;"),
            '<' => page.push_str("&lt;"),
            '>' => page.push_str("&gt;"),
            '"' => page.push_str("&quot;"),
            _ => page.push(character),
        }
    }
}

pub fn code(text: &str) -> String {
    let mut code = "<code>".to_owned();
    escape(&mut code, text);
    code + "</code>"
}

fn id(index: usize, section: &Section) -> String {
    match section.subject {
        Subject::Shared { number, .. } => format!("shared{number}"),
        _ => format!("program{}", index + 1),
    }
}

/// A link's target stands inside the fold, since that makes a browser open it.
fn heading(page: &mut String, id: &str, title: &str, counts: &str) {
    let _ = writeln!(page, "<summary>{TO_INDEX}<h2>{title}</h2> {counts}</summary>");
    let _ = writeln!(page, "<span id=\"{id}\"></span>");
}

/// The index is narrow, so it leaves a namespace and a source's path to the section's heading.
fn short_name(entry: &Entry) -> &str {
    match &entry.class {
        Some(class) => class.rsplit('.').next().unwrap_or(class),
        None => file_of(entry).rsplit(['/', '\\']).next().unwrap_or_default(),
    }
}

fn file_of(entry: &Entry) -> &str {
    entry.source.as_deref().unwrap_or(entry.path())
}

/// The shortest end of a class or a path that none of its namesakes has.
fn distinction<'a>(entry: &'a Entry, namesakes: &[&'a Entry]) -> &'a str {
    let spellings =
        |it: &'a Entry| [it.class.as_deref().unwrap_or_default(), file_of(it), it.path()];
    for (kind, whole) in spellings(entry).into_iter().enumerate() {
        let starts = whole.rmatch_indices(['/', '\\']).map(|(at, _)| at);
        for end in starts.chain([0]).map(|at| &whole[at..]) {
            if namesakes.iter().filter(|it| spellings(it)[kind].ends_with(end)).take(2).count() == 1
            {
                return end.trim_start_matches(['/', '\\']);
            }
        }
    }
    entry.path()
}

fn index_row(index: usize, section: &Section, namesakes: &[&Entry]) -> String {
    let entry = section.entry;
    let name = match section.subject {
        Subject::Shared { .. } => section.heading(code),
        _ if namesakes.len() > 1 => code(distinction(entry, namesakes)),
        _ => code(short_name(entry)),
    };
    let status = Some(entry.status()).filter(|it| *it != Status::Changed);
    let status = status.map(|it| it.to_string()).unwrap_or_default();
    let flag = if section.warnings(code).is_empty() { "" } else { WARNING };
    let (id, counts) = (id(index, section), counts(section));
    format!("<li><a href=\"#{id}\">{name} {status}</a>{flag}{counts}</li>\n")
}

fn counts(section: &Section) -> String {
    let [added, removed] = [LineKind::Added, LineKind::Removed].map(|kind| match section.subject {
        Subject::Program { .. } => section.entry.diff.count(kind),
        _ => section
            .hunks
            .iter()
            .flat_map(|hunk| &hunk.lines)
            .filter(|line| line.kind == kind)
            .count(),
    });
    format!("<small><ins>+{added}</ins> <del>−{removed}</del></small>")
}

fn fold(page: &mut String, index: usize, section: &Section) {
    let length: usize = section.hunks.iter().map(|hunk| hunk.lines.len()).sum();
    let warnings = section.warnings(code);
    let link = |number| format!("<a href=\"#shared{number}\">{number}</a>");
    let id = id(index, section);
    let open = if length <= MOST_UNFOLDED || !warnings.is_empty() { " open" } else { "" };
    let _ = writeln!(page, "<details class=\"{}\"{open}>", section.entry.status());
    heading(page, &id, &section.heading(code), &counts(section));
    let _ = writeln!(
        page,
        "<p>{}: {}</p>\n<ul>",
        code(section.entry.path()),
        section.extent(code, link)
    );
    page.extend(warnings.iter().map(|line| format!("<li>{WARNING}{line}</li>\n")));
    page.extend(section.summary(code).iter().map(|line| format!("<li>{line}</li>\n")));
    page.push_str("</ul>\n");
    section.hunks.iter().for_each(|hunk| rows(page, hunk, length <= MOST_COLOURED));
    page.push_str("</details>\n");
}

/// Each run of changed lines is a row, with the removed ones on its left.
fn rows(page: &mut String, hunk: &Hunk, is_coloured: bool) {
    let _ = writeln!(page, "<h3>{}</h3>", code(&hunk.function));
    let mut numbers = [hunk.old_start, hunk.new_start];
    let is_context = |line: &Line| line.kind == LineKind::Context;
    for run in hunk.lines.chunk_by(|a, b| is_context(a) == is_context(b)) {
        let mut sides = [LineKind::Added, LineKind::Removed].map(|absent| {
            let lines = run.iter().filter(|line| line.kind != absent);
            let plain = |text| vec![Word { text, kind: TokenKind::Plain, is_changed: false }];
            lines
                .map(|line| if is_coloured { words(line) } else { plain(&line.text) })
                .collect::<Vec<_>>()
        });
        if is_coloured && !is_context(&run[0]) {
            mark_run(&mut sides);
        }
        let _ = write!(
            page,
            "<div class=\"{}\">",
            if is_context(&run[0]) { "context" } else { "change" }
        );
        for ((lines, number), side) in sides.iter().zip(&mut numbers).zip(["old", "new"]) {
            // The side that is pressed takes the focus, and the style sheet selects only that one.
            let _ = write!(page, "<div class=\"{side}\" tabindex=\"-1\">");
            for words in lines {
                line(page, *number, words);
                *number += 1;
            }
            page.push_str("</div>");
        }
        page.push_str("</div>\n");
    }
}

/// A line that wraps goes on to the right of its own indent.
fn line(page: &mut String, number: usize, words: &[Word]) {
    let indent =
        words.iter().flat_map(|word| word.text.chars()).take_while(|it| *it == ' ').count();
    let _ = write!(page, "\n<div data-line=\"{number}\" style=\"--indent:{indent}ch\">");
    for words in words.chunk_by(|a, b| a.is_changed == b.is_changed) {
        page.push_str(if words[0].is_changed { "<mark>" } else { "" });
        for words in words.chunk_by(|a, b| colour(a.kind) == colour(b.kind)) {
            page.extend(
                colour(words[0].kind)
                    .into_iter()
                    .flat_map(|class| ["<span class=\"", class, "\">"]),
            );
            words.iter().for_each(|word| escape(page, word.text));
            page.extend(colour(words[0].kind).map(|_| "</span>"));
        }
        page.push_str(if words[0].is_changed { "</mark>" } else { "" });
    }
    // An empty block would be lost when it is copied.
    page.push_str(if words.iter().all(|it| it.text.is_empty()) { "<br></div>" } else { "</div>" });
}
