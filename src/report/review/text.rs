//! A review as a unified diff, with a summary above each program.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::model::Review;
use super::scene_lines::scene_sections;
use super::sections::{Subject, sections};
use super::wording::{NOT_COMPARED, hunk_header, sign};
use crate::diff::{Hunk, Line, LineKind};

const PLAIN: Style = Style::new();
const BOLD: Style = PLAIN.bold();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

struct Page {
    text: String,
    color: bool,
}

impl Page {
    fn line(&mut self, style: Style, line: &str) {
        let style = if self.color { style } else { PLAIN };
        let _ = writeln!(self.text, "{style}{line}{style:#}");
    }

    fn hunk(&mut self, hunk: &Hunk) {
        self.line(CYAN, &hunk_header(hunk));
        for line in &hunk.lines {
            let style = match line.kind {
                LineKind::Added => GREEN,
                LineKind::Removed => RED,
                _ => PLAIN,
            };
            self.line(style, &format!("{}{}", sign(line.kind), line.text));
        }
    }
}

pub fn render(review: &Review, stat: bool, color: bool) -> String {
    let mut page = Page { text: String::new(), color };
    let mut separator = "";
    for section in sections(review, stat) {
        page.text.push_str(std::mem::replace(&mut separator, "\n"));
        let entry = section.entry;
        let is_program = matches!(section.subject, Subject::Program { .. });
        match is_program {
            true => page.line(BOLD, &format!("Program {}: {}", entry.status(), entry.title())),
            false => page.line(BOLD, &section.heading(str::to_owned)),
        }
        let has_paths = is_program && !section.hunks.is_empty();
        if section.hunks.is_empty() && entry.title() != entry.path() {
            page.line(PLAIN, &format!("  file: {}", entry.path()));
        }
        for line in section.summary(str::to_owned) {
            page.line(PLAIN, &format!("  {line}"));
        }
        for line in section.warnings(str::to_owned) {
            page.line(YELLOW, &format!("  warning: {line}"));
        }
        // Where the hunks follow whole, they speak for themselves.
        if stat || matches!(&section.subject, Subject::Program { shared } if !shared.is_empty()) {
            let extent = section.extent(str::to_owned, |number| number.to_string());
            page.line(PLAIN, &format!("  {extent}"));
        }
        if has_paths {
            for (marker, path) in ["---", "+++"].into_iter().zip(&entry.paths) {
                page.line(BOLD, &format!("{marker} {}", path.as_deref().unwrap_or("/dev/null")));
            }
        }
        for hunk in section.hunks {
            if is_program { page.hunk(hunk) } else { page.hunk(&tightened(hunk)) }
        }
    }
    for scene in scene_sections(&review.scenes) {
        page.text.push_str(std::mem::replace(&mut separator, "\n"));
        page.line(BOLD, &scene.heading(str::to_owned));
        scene.lines.iter().for_each(|line| page.line(PLAIN, &format!("  {line}")));
    }
    if !review.not_compared.is_empty() {
        page.text.push_str(std::mem::replace(&mut separator, "\n"));
    }
    for missed in &review.not_compared {
        page.line(YELLOW, &format!("{NOT_COMPARED}: {}", missed.line(str::to_owned)));
    }
    if let Some(count) = review.closing_count() {
        page.text.push_str(separator);
        page.line(PLAIN, &count);
    }
    page.text
}

/// With one line of context at each end. That of a shared change is only one program's.
fn tightened(hunk: &Hunk) -> Hunk {
    let is_context = |line: &&Line| line.kind == LineKind::Context;
    let before = hunk.lines.iter().take_while(is_context).count().saturating_sub(1);
    let after = hunk.lines[before..].iter().rev().take_while(is_context).count().saturating_sub(1);
    let mut tight = hunk.clone();
    tight.lines.truncate(hunk.lines.len() - after);
    tight.lines.drain(..before);
    tight.old_start += before;
    tight.new_start += before;
    tight
}

/// Without colour.
pub fn hunk(hunk: &Hunk) -> String {
    let mut page = Page { text: String::new(), color: false };
    page.hunk(hunk);
    page.text
}
