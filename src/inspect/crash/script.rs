//! The line of a script that a log names.

use serde::Serialize;

use super::cause::Failure;
use super::report::Crash;
use super::site::{LINES_AROUND, LONGEST_LINE, SourceLine};
use crate::base::printable::shortened;
use crate::catalog::{EVENT_RECEIVER, fits_any};
use crate::project::script::Script;

/// The log may give any line of a statement, so this many on either side count as part of it.
const STATEMENT_LINES: usize = 4;

/// The members that C# calls without naming them.
const UNSPOKEN: &str = "op_* ctor *et_Item get_transform get_gameObject ToString GetComponent*";

/// A piece of the script that a log names, as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line that is marked, from 1. It is the log's, unless the script has changed.
    pub line: usize,
    /// Whether the log's line can't have thrown this, so that the nearest one that can is marked.
    pub has_moved: bool,
    /// That line, with a few around it. There are none if no line of the script can have thrown this.
    pub lines: Vec<SourceLine>,
    /// What most likely went wrong, as far as the line alone tells.
    pub cause: Option<String>,
}

impl Excerpt {
    /// `None` if the log names no script.
    pub fn of(crash: &Crash, script: &[u8]) -> Option<Self> {
        let logged = crash.script()?.line;
        let script = Script::new(script.to_vec());
        let code = script.tokens_by_line();
        let call = crash.report.owner_and_member().filter(|(owner, member)| {
            let is_spoken = !owner.starts_with("System") && !owner.ends_with("Array");
            is_spoken && *owner != EVENT_RECEIVER && !fits_any(UNSPOKEN, member)
        });
        let word = call.map(|(_, it)| it.trim_start_matches("get_").trim_start_matches("set_"));
        let is_setter = call.is_some_and(|(_, member)| member.starts_with("set_"));
        let has_word = |at: usize| word.is_none_or(|word| uses(&code[at], word, is_setter));
        let at = logged.saturating_sub(1);
        let is_open = |at: &usize| !matches!(code[*at].last(), None | Some(&(b";" | b"{" | b"}")));
        let can_throw = at < code.len() && !code[at].is_empty() && {
            let before = (0..at).rev().take(STATEMENT_LINES).take_while(is_open).count();
            let after = (at..code.len() - 1).take(STATEMENT_LINES).take_while(is_open).count();
            (at - before..=at + after).any(has_word)
        };
        let nearest = || {
            let lines = (0..code.len()).filter(|&it| word.is_some() && has_word(it));
            lines.min_by_key(|it| it.abs_diff(at))
        };
        let Some(fault) = if can_throw { Some(at) } else { nearest() }.filter(|_| logged > 0)
        else {
            return Some(Self { line: logged, has_moved: true, lines: Vec::new(), cause: None });
        };
        let is_null = Failure::of(&crash.report) == Some(Failure::NullReference);
        let receiver = call.zip(word).filter(|_| is_null && can_throw);
        let receiver =
            receiver.and_then(|((owner, _), word)| receiver_of(&code[fault], owner, word));
        Some(Self {
            line: fault + 1,
            has_moved: !can_throw,
            lines: lines_around(&script, fault),
            cause: receiver.map(|it| format!("`{it}` is null")),
        })
    }
}

/// Whether a line names a member, and for a setter assigns to it.
fn uses(tokens: &[&[u8]], word: &str, is_setter: bool) -> bool {
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [name, after @ ..] if *name == word.as_bytes() => match after {
            [b"=" | b"!" | b"<" | b">", b"=", ..] => !is_setter,
            [] | [b"=", ..] | [_, b"=", ..] | [b"+", b"+", ..] | [b"-", b"-", ..] => true,
            _ => !is_setter,
        },
        // It may stand in a hole of `$"…"`.
        [text @ [.., b'"'], ..] if !is_setter && text.contains(&b'{') => {
            String::from_utf8_lossy(text).contains(word)
        }
        _ => false,
    })
}

/// The `door.bars` of `door.bars.SetActive(…)`, if the line has one such call, of no static member.
fn receiver_of(tokens: &[&[u8]], owner: &str, word: &str) -> Option<String> {
    let mut calls =
        (0..tokens.len()).filter(|&at| tokens[at..].starts_with(&[b".", word.as_bytes()]));
    let end = calls.next().filter(|_| calls.next().is_none())?;
    let is_name = |token: &[u8]| token.iter().all(|it| it.is_ascii_alphanumeric() || *it == b'_');
    let mut start = end.checked_sub(1).filter(|&it| is_name(tokens[it]))?;
    while let [.., name, b"."] = tokens[..start] {
        start = Some(start - 2).filter(|_| is_name(name))?;
    }
    let is_type = owner.as_bytes().ends_with(tokens[end - 1]);
    (!is_type).then(|| String::from_utf8_lossy(&tokens[start..end].concat()).into_owned())
}

fn lines_around(script: &Script, fault: usize) -> Vec<SourceLine> {
    let lines = script.lines().enumerate().take(fault + LINES_AROUND + 1);
    let lines = lines.skip(fault.saturating_sub(LINES_AROUND));
    let lines: Vec<_> = lines.map(|(at, it)| (at, it.trim_end().replace('\t', "    "))).collect();
    let filled = lines.iter().filter(|(_, text)| !text.is_empty());
    let margin = filled.map(|(_, it)| it.len() - it.trim_start_matches(' ').len()).min();
    let line = |(at, text): &(usize, String)| SourceLine {
        text: shortened(text.get(margin.unwrap_or(0)..).unwrap_or_default(), LONGEST_LINE),
        is_fault: *at == fault,
    };
    lines.iter().map(line).collect()
}
