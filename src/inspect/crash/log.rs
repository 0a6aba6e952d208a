//! Finds the Udon exceptions in a log of VRChat or of Unity.

use foldhash::HashMap;

use super::repeats;
use super::report::{Crash, Report, ScriptPlace};
use crate::base::limits::Limit;
use crate::base::printable::shortened;
use crate::catalog::fits_any;
use crate::container::{Encoding, Error};
use crate::container::{HALTED, VM_ERROR};
use crate::program::{Address, HeapIndex};

/// UdonSharp's editor repeats each exception after one of these: its own, or one from the game.
const ECHOES: [&str; 2] = ["Udon runtime exception detected", "runtime Udon exception detected"];
const EXTERN: &str = "An exception occurred during EXTERN to '";
const SLOTS: &str = "Parameter Addresses:";
const COUNTER: &str = "Program Counter was at";

const SLOT_LENGTH: usize = "0x00000000".len();

/// The lines that may stand where a message is missing: rules, headings, and Unity's stack trace.
const NO_MESSAGES: &str =
    "---* *Message: UnityEngine.Debug* UnityEngine.Logger* UnityEngine.StackTrace*";

/// What a web page gives for a space.
const NO_BREAK_SPACE: char = '\u{A0}';

/// The most that is kept of a message, and of a dumped value.
const LONGEST_TEXT: usize = 1000;

/// The Udon exceptions in the content of a log, or in a pasted piece of one, in order.
pub fn crashes(log: &[u8]) -> Result<Vec<Crash>, Error> {
    Limit::INPUT_SIZE.check(log.len())?;
    // A log holds whatever its programs printed, so bytes that aren't UTF-8 are no error.
    let decoded = match Encoding::of(log) {
        Encoding::Utf8 => None,
        other => Some(other.decode(log)?),
    };
    let bytes = decoded.as_deref().map_or(log, str::as_bytes);
    let mut reader = Reader::default();
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines = lines.flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'));
    for (number, line) in (1..).zip(lines) {
        let mut line = String::from_utf8_lossy(line);
        if line.contains(NO_BREAK_SPACE) {
            line = line.replace(NO_BREAK_SPACE, " ").into();
        }
        // So text looks that was escaped for Markdown.
        if line.contains("\\_") && reader.part != Part::Heap {
            line = line.replace("\\_", "_").into();
        }
        reader.line(number, &line)?;
    }
    reader.finish()?;
    let [entries, echoes] = reader.done.map(|done| {
        let mut crashes: Vec<_> =
            done.into_iter().map(|(report, crash)| Crash { report, ..crash }).collect();
        crashes.sort_by_key(|crash| crash.line);
        crashes
    });
    Ok(repeats::joined(entries, echoes))
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Part {
    /// Between exceptions.
    #[default]
    Outside,
    Heading,
    Message,
    Counter,
    Stack,
    Heap,
    Inner,
}

#[derive(Default)]
struct Reader {
    part: Part,
    current: Crash,
    is_echo: bool,
    /// The VM's entries, and the echoes.
    done: [HashMap<Report, Crash>; 2],
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), Limit> {
        // Bug reports quote logs.
        let line = line.trim_start_matches(['\u{FEFF}', ' ', '\t', '>', '`']).trim_end();
        let line = line.trim_end_matches('`');
        if self.part == Part::Heap && self.row(line) {
            return Ok(());
        }
        let time = time_of(line);
        let is_udons = line.contains("n exception occurred") || line.contains("Udon");
        let starts = is_udons
            && (line.contains(HALTED)
                || is_echo(line)
                || (line.contains(VM_ERROR) && !self.has_only_heading())
                || (line.contains(EXTERN) && self.is_done_with_extern(line)));
        if starts || time.is_some() {
            self.finish()?;
        }
        if starts {
            self.current =
                Crash { line: number, time: time.map(str::to_owned), ..Crash::default() };
            (self.part, self.is_echo) = (Part::Heading, is_echo(line));
            self.current.report.script = script_in(line).filter(|_| self.is_echo);
        }
        if self.part != Part::Outside {
            self.inside(line);
        }
        Ok(())
    }

    fn has_only_heading(&self) -> bool {
        let Report { name, message, .. } = &self.current.report;
        self.part == Part::Heading
            || self.is_echo && self.part == Part::Message && name.is_none() && message.is_empty()
    }

    /// Whether a line that names an extern can't belong to the exception that is being read.
    fn is_done_with_extern(&self, line: &str) -> bool {
        let is_inner = line.contains("--->") || line.contains("UdonVMException");
        self.part == Part::Outside || (self.current.report.name.is_some() && !is_inner)
    }

    fn inside(&mut self, line: &str) {
        let report = &mut self.current.report;
        let after = |marker| Some(line.split_once(marker)?.1);
        if let Some(name) = after(EXTERN).filter(|_| report.name.is_none()) {
            report.name = name.split('\'').next().map(|name| shortened(name, LONGEST_TEXT));
        }
        if let Some(slots) = after(SLOTS).filter(|_| report.slots.is_empty()) {
            let mut rest = slots.trim_start();
            while let Some(slot) = rest.get(..SLOT_LENGTH).and_then(hex) {
                report.slots.push(slot);
                rest = rest[SLOT_LENGTH..].trim_start_matches([' ', ',']);
            }
            // A chat joins the lines of what is pasted into it.
            if rest.starts_with(char::is_alphabetic) && report.message.is_empty() {
                let message = rest.split(" ---").next().unwrap_or(rest);
                report.message = shortened(message, LONGEST_TEXT);
            }
        }
        if let Some(counter) = after(COUNTER).filter(|_| report.counter.is_none()) {
            let mut words = counter.split(|it: char| !it.is_ascii_digit());
            report.counter = words.find_map(|digits| digits.parse().ok()).map(Address);
        }
        let inner = line.rsplit_once("---> ").and_then(|(_, inner)| inner.split_once(": "));
        if let Some((ty, message)) = inner.filter(|(_, message)| !message.contains(EXTERN)) {
            report.exception = shortened(ty, LONGEST_TEXT);
            if report.message.is_empty() {
                report.message = shortened(message, LONGEST_TEXT);
            }
        }
        let is_marked =
            is_echo(line) || [HALTED, VM_ERROR, EXTERN, SLOTS].iter().any(|it| line.contains(it));
        self.part = match (line, self.part) {
            ("Stack Dump:", _) => Part::Stack,
            ("Heap Dump:", _) => Part::Heap,
            ("Inner Exception:", _) => Part::Inner,
            ("Exception Message:", Part::Heading) => Part::Message,
            (_, Part::Heading | Part::Message) if line.contains(COUNTER) => Part::Counter,
            (_, Part::Heading) if is_marked && !line.contains(HALTED) => Part::Message,
            (_, Part::Heading | Part::Message) if !is_marked && report.message.is_empty() => {
                if !fits_any(NO_MESSAGES, line) {
                    report.message = shortened(line, LONGEST_TEXT);
                }
                self.part
            }
            (_, Part::Stack) => {
                report.stack.extend(line.split_once(": ").and_then(|(_, slot)| hex(slot)));
                Part::Stack
            }
            (_, part) => part,
        };
    }

    /// Says whether the line is a row of the heap dump. A string's later lines aren't.
    fn row(&mut self, line: &str) -> bool {
        let report = &mut self.current.report;
        let Some((slot, value)) = line.split_at_checked(SLOT_LENGTH) else { return false };
        let (Some(slot), Some(value)) = (hex(slot), value.strip_prefix(':')) else { return false };
        if report.rows.last().is_none_or(|last| last.0 < slot) {
            report.values += &shortened(value.strip_prefix(' ').unwrap_or(value), LONGEST_TEXT);
            report.rows.push((slot, report.values.len() as u32));
        }
        true
    }

    fn finish(&mut self) -> Result<(), Limit> {
        if std::mem::take(&mut self.part) == Part::Outside {
            return Ok(());
        }
        let mut crash = std::mem::take(&mut self.current);
        let report = std::mem::take(&mut crash.report);
        self.done[usize::from(self.is_echo)].entry(report).or_insert(crash).count += 1;
        Limit::LOG_EXCEPTIONS.check(self.done.iter().map(HashMap::len).sum())
    }
}

fn is_echo(line: &str) -> bool {
    ECHOES.iter().any(|it| line.contains(it))
}

/// That of `[UdonSharp] Assets/Door.cs(12,30): …`.
fn script_in(line: &str) -> Option<ScriptPlace> {
    let (before, after) = line.split_once(".cs(")?;
    let (line, column) = after.split_once(')')?.0.split_once(',')?;
    let path = before.replace('\\', "/");
    // A folder's name may have brackets too.
    let in_project = ["Assets/", "Packages/"].iter().filter_map(|top| path.find(top)).min();
    let start = in_project.or(path.rfind(']').map(|at| at + 1)).unwrap_or(0);
    Some(ScriptPlace {
        path: shortened(path[start..].trim(), LONGEST_TEXT) + ".cs",
        line: line.trim().parse().ok()?,
        column: column.trim().parse().ok()?,
    })
}

fn hex(word: &str) -> Option<HeapIndex> {
    u32::from_str_radix(word.trim().strip_prefix("0x")?, 16).ok().map(HeapIndex)
}

/// VRChat starts each message with a time such as `2026.01.05 20:14:07`.
fn time_of(line: &str) -> Option<&str> {
    const FORM: &[u8] = b"0000.00.00 00:00:00";
    let fits = |(byte, form): (u8, &u8)| byte == *form || (*form == b'0' && byte.is_ascii_digit());
    line.get(..FORM.len()).filter(|time| time.bytes().zip(FORM).all(fits))
}
