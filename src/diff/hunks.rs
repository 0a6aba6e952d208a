//! Diffs two texts segment by segment, and groups the changes into hunks.

use super::align::common;
use super::model::{Hunk, Line, LineKind};
use super::render::Text;
use super::segments::Segment;
use crate::base::limits::Limit;
use crate::base::tokens::Tokens;
use crate::syntax::classified;

const CONTEXT: usize = 3;

/// What a hunk of declarations has in the place of a function.
const DATA: &str = "data";

/// A line of one side. Few lines of assembly get into a hunk, so only those are classified.
pub trait Printed {
    fn tokens(&self) -> Tokens;
}

impl Printed for String {
    fn tokens(&self) -> Tokens {
        classified(self)
    }
}

impl Printed for Tokens {
    fn tokens(&self) -> Tokens {
        self.clone()
    }
}

/// One line of the comparison, and how many lines of each side come before it.
struct Step<'a> {
    kind: LineKind,
    text: &'a dyn Printed,
    before: [usize; 2],
    function: &'a str,
}

pub fn in_data([old, new]: &[Text; 2]) -> Vec<Hunk> {
    in_one_piece([&old.data, &new.data], common(&old.data, &new.data), [0, 0], DATA)
}

/// `kept` are the lines that count as the same, and `before` lines precede each text.
pub fn in_one_piece(
    texts: [&[impl Printed]; 2],
    kept: Vec<[usize; 2]>,
    before: [usize; 2],
    function: &str,
) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    group(&steps(texts, kept, before, |_, _| function), &mut hunks);
    hunks
}

pub fn in_code([old, new]: &[Text; 2], segments: &[Segment]) -> Result<Vec<Hunk>, Limit> {
    let mut hunks = Vec::new();
    let function_at = |which: usize, line: usize| {
        let text = [old, new][which];
        let functions = &text.functions
            [..text.functions.partition_point(|(start, _)| *start + text.data.len() <= line)];
        functions.last().map_or("", |(_, name)| name)
    };
    for Segment { lines: [old_lines, new_lines], is_moved } in segments {
        let code = [old.code(old_lines.clone())?, new.code(new_lines.clone())?];
        let texts = code.each_ref().map(Vec::as_slice);
        let before = [old.data.len() + old_lines.start, new.data.len() + new_lines.start];
        if *is_moved {
            let function = function_at(0, before[0]);
            let place = |which: usize, start: usize| match start {
                0 => format!("# {function} comes first"),
                _ => format!("# {function} follows {}", function_at(which, before[which] - 1)),
            };
            let places = [place(0, old_lines.start), place(1, new_lines.start)];
            let step = |kind, text| Step { kind, text, before, function };
            // Of several functions that moved together, only the first has a new neighbour.
            if places[0] != places[1] {
                let steps =
                    [step(LineKind::Removed, &places[0]), step(LineKind::Added, &places[1])];
                group(&steps, &mut hunks);
                hunks.last_mut().into_iter().for_each(|hunk| hunk.is_move = true);
            }
        }
        if texts[0] != texts[1] {
            group(&steps(texts, common(texts[0], texts[1]), before, function_at), &mut hunks);
        }
    }
    Ok(hunks)
}

fn steps<'a, 'f: 'a>(
    texts: [&'a [impl Printed]; 2],
    kept: Vec<[usize; 2]>,
    start: [usize; 2],
    function_at: impl Fn(usize, usize) -> &'f str,
) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    let mut done = [0, 0];
    let mut step = |kind, which: usize, done: [usize; 2]| {
        let before = [start[0] + done[0], start[1] + done[1]];
        steps.push(Step {
            kind,
            text: &texts[which][done[which]],
            before,
            function: function_at(which, before[which]),
        });
    };
    for next in kept.into_iter().chain([texts.map(<[_]>::len)]) {
        for (which, kind) in [LineKind::Removed, LineKind::Added].into_iter().enumerate() {
            while done[which] < next[which] {
                step(kind, which, done);
                done[which] += 1;
            }
        }
        if next[1] < texts[1].len() {
            // Lines of C# may differ in depth, and are shown as they are now.
            step(LineKind::Context, 1, done);
            done = done.map(|count| count + 1);
        }
    }
    steps
}

/// Changes share a hunk if their contexts touch and they are in one function.
fn group(steps: &[Step], hunks: &mut Vec<Hunk>) {
    let changed: Vec<_> =
        (0..steps.len()).filter(|&index| steps[index].kind != LineKind::Context).collect();
    let belong_together = |&a: &usize, &b: &usize| {
        let is_replacement = b == a + 1 && steps[a].kind != steps[b].kind;
        b - a <= 2 * CONTEXT + 1 && (steps[a].function == steps[b].function || is_replacement)
    };
    let mut done = 0;
    for run in changed.chunk_by(belong_together) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let trailing = steps[last + 1..]
            .iter()
            .take(CONTEXT)
            .take_while(|step| step.kind == LineKind::Context)
            .count();
        let shown = &steps[first.saturating_sub(CONTEXT).max(done)..=last + trailing];
        done = last + trailing + 1;
        hunks.push(Hunk {
            function: steps[first].function.to_owned(),
            is_csharp: false,
            is_move: false,
            old_start: shown[0].before[0] + 1,
            new_start: shown[0].before[1] + 1,
            lines: shown.iter().map(|step| Line::new(step.kind, step.text.tokens())).collect(),
        });
    }
}
