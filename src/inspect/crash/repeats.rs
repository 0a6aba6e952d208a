//! Joins the entries of a log that tell of one exception.
//!
//! The editor logs each exception twice: the VM's entry has the counter and the dumps, and
//! UdonSharp's echo, a frame later, has the script. Either may have been cut when it was pasted.

use std::iter::zip;

use foldhash::HashMap;

use super::report::{Crash, Report};

/// An entry is compared with no more than this many others of the same call.
const MOST_COMPARED: usize = 64;

/// Both lists are in the order of the log, and so is the result.
pub fn joined(entries: Vec<Crash>, mut echoes: Vec<Crash>) -> Vec<Crash> {
    let mut by_call = HashMap::<_, Vec<_>>::default();
    for (index, echo) in echoes.iter().enumerate() {
        by_call.entry(echo.report.call()).or_default().push(index);
    }
    let mut crashes = Vec::new();
    for mut entry in entries {
        let same_call = by_call.get(&entry.report.call()).into_iter().flatten().copied();
        let next = echoes.partition_point(|echo| echo.line < entry.line);
        let beside = (next..echoes.len()).take(1).chain(next.checked_sub(1));
        let mut candidates: Vec<_> = same_call.take(MOST_COMPARED).chain(beside).collect();
        candidates.retain(|&it| may_be_one(&entry.report, &echoes[it].report));
        candidates.sort_by_key(|&it| {
            let echo = &echoes[it].report;
            let is_own = echo.script.as_ref().zip(entry.class()).is_some_and(|(a, b)| a.is_of(b));
            (!is_own, !start_alike(&entry.report.message, &echo.message))
        });
        let first = crashes.len();
        for index in candidates {
            let echo = &mut echoes[index];
            let count = entry.count.min(echo.count);
            if count > 0 {
                (entry.count, echo.count) = (entry.count - count, echo.count - count);
                let report = completed(&entry.report, &echo.report);
                let (line, time) = (entry.line.min(echo.line), entry.time.clone());
                crashes.push(Crash { line, time, count, report });
            }
        }
        match &mut crashes[first..] {
            [only] => only.count += entry.count,
            _ if entry.count > 0 => crashes.push(entry),
            _ => {}
        }
    }
    crashes.extend(echoes.into_iter().filter(|echo| echo.count > 0));
    crashes.sort_by_key(|crash| crash.line);
    without_pieces(crashes)
}

fn start_alike(a: &str, b: &str) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

fn may_be_one(entry: &Report, echo: &Report) -> bool {
    let messages_agree = start_alike(&entry.message, &echo.message);
    match (entry.call(), echo.call()) {
        // What follows an entry that was cut passes for its message.
        (a, b) if a == b && !entry.slots.is_empty() => messages_agree || entry.counter.is_none(),
        ((Some(a), _), (Some(b), _)) => {
            let is_cut = |it: &Report| it.message.is_empty();
            (a == b || start_alike(&a, &b) && (is_cut(entry) || is_cut(echo)))
                && zip(&entry.slots, &echo.slots).all(|(a, b)| a == b)
                && messages_agree
        }
        ((None, _), (None, _)) => messages_agree,
        ((None, _), _) => entry.message.is_empty(),
        (_, (None, _)) => echo.message.is_empty(),
    }
}

fn completed(entry: &Report, echo: &Report) -> Report {
    let mut whole = entry.clone();
    if !entry.message.starts_with(&echo.message) {
        whole.message.clone_from(&echo.message);
    }
    if echo.call() > entry.call() {
        (whole.name, whole.slots) = (echo.name.clone(), echo.slots.clone());
    }
    whole.counter = entry.counter.or(echo.counter);
    whole.script.clone_from(&echo.script);
    whole
}

/// An entry that was cut after its slots counts as one more of its repeat, if only one can be that.
fn without_pieces(mut crashes: Vec<Crash>) -> Vec<Crash> {
    let mut by_call = HashMap::<_, Vec<_>>::default();
    for (index, crash) in crashes.iter().enumerate().filter(|it| !it.1.report.slots.is_empty()) {
        by_call.entry(crash.report.call()).or_default().push(index);
    }
    for mut group in by_call.into_values().filter(|it| it.len() <= MOST_COMPARED) {
        group.sort_by_key(|&it| crashes[it].report.message.len());
        for &index in &group {
            let piece = &crashes[index].report;
            let holds_piece = |whole: &Report| {
                whole.message.starts_with(&piece.message)
                    && (piece.script.is_none() || piece.script == whole.script)
            };
            let mut wholes = (group.iter().copied())
                .filter(|&it| it != index && crashes[it].count > 0)
                .filter(|&it| holds_piece(&crashes[it].report));
            let is_cut = piece.counter.is_none() && !crashes[index].has_dump();
            if let (true, Some(whole), None) = (is_cut, wholes.next(), wholes.next()) {
                crashes[whole].count += std::mem::take(&mut crashes[index].count);
                if crashes[index].line < crashes[whole].line {
                    crashes[whole].line = crashes[index].line;
                    crashes[whole].time = crashes[index].time.take();
                }
            }
        }
    }
    crashes.retain(|crash| crash.count > 0);
    crashes.sort_by_key(|crash| crash.line);
    crashes
}
