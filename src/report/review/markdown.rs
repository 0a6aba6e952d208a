//! A review as a comment for a pull request. Text from a program only ever stands in code spans
//! and fences, where it can't be markup, a link or a mention.

use super::html::code;
use super::model::Review;
use super::scene_lines::{SceneSection, scene_sections};
use super::sections::{Section, Subject, sections};
use super::text;
use super::wording::NOT_COMPARED;
use crate::base::printable::counted;
use crate::report::page::backticks;

/// GitHub refuses a longer comment. It counts characters, of which there are no more than bytes.
const LONGEST_COMMENT: usize = 65_536;

/// Kept free for the closing count and for saying what was left out, at the end and in each fold.
const CLOSING_LINES: usize = 512;
const FOLD_LINES: usize = 96;

/// A section, in the pieces that can be left out.
struct Fold {
    head: String,
    warnings: Vec<String>,
    summary: Vec<String>,
    hunks: Vec<String>,
    fence: String,
    left_out: [usize; 2],
}

pub fn render(review: &Review, stat: bool) -> String {
    let mut folds: Vec<_> = sections(review, stat).iter().map(Fold::of).collect();
    folds.extend(scene_sections(&review.scenes).iter().map(Fold::of_scene));
    let count = folds.len();
    let mut room = Room(LONGEST_COMMENT - CLOSING_LINES);
    // What matters most takes its room first, and of the rest, whatever is shortest.
    let missed =
        review.not_compared.iter().map(|it| format!("* **{NOT_COMPARED}:** {}\n", it.line(span)));
    let warnings = folds.iter_mut().flat_map(|fold| std::mem::take(&mut fold.warnings));
    let mut warnings: Vec<_> = missed.chain(warnings).collect();
    let lost_warnings = room.keep(&mut warnings);
    folds.retain(|fold| room.take(fold.head.len() + 2 * fold.fence.len() + FOLD_LINES));
    let mut order: Vec<_> = folds.iter_mut().collect();
    order.sort_by_cached_key(|fold| {
        fold.summary.iter().chain(&fold.hunks).map(String::len).sum::<usize>()
    });
    order.iter_mut().for_each(|fold| fold.left_out[0] = room.keep(&mut fold.summary));
    order.iter_mut().for_each(|fold| fold.left_out[1] = room.keep(&mut fold.hunks));
    let total = |which: usize| folds.iter().map(|fold| fold.left_out[which]).sum();
    let left_out = amounts([
        (lost_warnings, "warning"),
        (count - folds.len(), "whole section"),
        (total(0), "summary line"),
        (total(1), "hunk"),
    ]);
    let mut parts = Vec::from_iter(Some(warnings.concat()).filter(|list| !list.is_empty()));
    parts.extend(folds.iter().map(Fold::text));
    parts.extend(left_out.map(|amounts| {
        format!("**Left out to fit a comment:** {amounts}. `--format html` shows everything.\n")
    }));
    parts.extend(review.closing_count().map(|count| count + "\n"));
    parts.join("\n")
}

struct Room(usize);

impl Room {
    fn take(&mut self, length: usize) -> bool {
        self.0.checked_sub(length).map(|left| self.0 = left).is_some()
    }

    /// Drops the pieces that don't fit, and says how many.
    fn keep(&mut self, pieces: &mut Vec<String>) -> usize {
        let count = pieces.len();
        pieces.retain(|piece| self.take(piece.len()));
        count - pieces.len()
    }
}

impl Fold {
    fn of(section: &Section) -> Self {
        let entry = section.entry;
        let mut summary = section.summary(span);
        if matches!(section.subject, Subject::Program { .. }) && entry.title() != entry.path() {
            summary.insert(0, format!("file: {}", span(entry.path())));
        }
        let warning = |line| format!("* **Warning:** in {}, {line}\n", span(&entry.title()));
        let hunks: Vec<_> = section.hunks.iter().map(|hunk| text::hunk(hunk)).collect();
        let fences =
            hunks.iter().filter(|hunk| hunk.len() < LONGEST_COMMENT).map(|hunk| backticks(hunk, 3));
        Self {
            head: format!(
                "<details><summary>{}: {}</summary>\n\n",
                section.heading(code),
                section.extent(code, |number| number.to_string())
            ),
            warnings: section.warnings(span).into_iter().map(warning).collect(),
            summary: summary.into_iter().map(|line| format!("* {line}\n")).collect(),
            fence: fences.max().unwrap_or_default(),
            hunks,
            left_out: [0, 0],
        }
    }

    fn of_scene(scene: &SceneSection) -> Self {
        let (warnings, hunks, fence, left_out) = Default::default();
        let head = format!("<details><summary>{}</summary>\n\n", scene.heading(code));
        let summary = scene.lines.iter().map(|line| format!("* {}\n", span(line))).collect();
        Self { head, warnings, summary, hunks, fence, left_out }
    }

    fn text(&self) -> String {
        let Self { head, fence, left_out, .. } = self;
        let mut text = head.clone();
        if !self.summary.is_empty() {
            text.extend([&self.summary.concat(), "\n"]);
        }
        if !self.hunks.is_empty() {
            text.extend([fence, "diff\n", &self.hunks.concat(), fence, "\n\n"]);
        }
        let left_out = amounts([(left_out[0], "summary line"), (left_out[1], "hunk")]);
        text.extend(left_out.map(|amounts| format!("Left out: {amounts}.\n\n")));
        text + "</details>\n"
    }
}

/// `None` if all are zero.
fn amounts<const N: usize>(counts: [(usize, &str); N]) -> Option<String> {
    let parts =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun));
    Some(parts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

fn span(text: &str) -> String {
    let delimiter = backticks(text, 1);
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    [&delimiter, padding, text, padding, &delimiter].concat()
}
