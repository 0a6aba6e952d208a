//! Text for the terminal, built from what programs hold.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::base::printable::{printable, safe_json};

/// Whatever is written to it stays text, and stays on its line.
#[derive(Default)]
pub struct Page(pub String);

impl Page {
    pub fn line(&mut self, depth: usize, text: impl AsRef<str>) {
        self.0.extend([&"  ".repeat(depth), printable(text.as_ref()).trim_end(), "\n"]);
    }

    /// An empty line, unless this is the start.
    pub fn gap(&mut self) {
        self.0.extend((!self.0.is_empty()).then_some('\n'));
    }

    /// A heading with its lines below it, or with "none".
    pub fn list(&mut self, depth: usize, heading: &str, lines: impl IntoIterator<Item = String>) {
        let mut lines = lines.into_iter().peekable();
        self.line(
            depth,
            format!("{heading}:{}", if lines.peek().is_some() { "" } else { " none" }),
        );
        lines.for_each(|line| self.line(depth + 1, line));
    }

    /// A cell that is longer than this pushes the rest of its own row aside, and no other.
    const WIDEST_COLUMN: usize = 100;

    pub fn table<const N: usize>(&mut self, rows: &[[String; N]]) {
        let widths: [_; N] = std::array::from_fn(|column| {
            let widths = rows.iter().map(|row| printable(&row[column]).width());
            widths.filter(|&width| width <= Self::WIDEST_COLUMN).max().unwrap_or(0)
        });
        for row in rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| {
                let padding = width.saturating_sub(printable(cell).width());
                format!("{cell}{:padding$}  ", "")
            });
            self.line(0, cells.collect::<String>());
        }
    }
}

/// With the characters escaped that could act on a terminal.
pub fn json(document: &impl Serialize) -> String {
    // Strings and numbers always serialize.
    safe_json(&serde_json::to_string_pretty(document).unwrap_or_default()) + "\n"
}

/// More backticks than `text` has in a row, so that it can't end the Markdown code that it stands in.
pub fn backticks(text: &str, fewest: usize) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest_run + 1))
}
