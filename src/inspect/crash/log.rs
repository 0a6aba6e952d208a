//! Finds the Udon exceptions in a log of VRChat or of Unity.

use foldhash::HashMap;

use crate::base::limits::Limit;
use crate::base::printable::shortened;
use crate::container::{Encoding, Error};
use crate::container::{HALTED, VM_ERROR};
use crate::program::{Address, HeapIndex};

/// UdonSharp's editor repeats each exception after these words.
const ECHO: &str = "Udon runtime exception detected";
const EXTERN: &str = "An exception occurred during EXTERN to '";
const SLOTS: &str = "Parameter Addresses:";
const COUNTER: &str = "Program Counter was at";

/// What a web page gives for a space.
const NO_BREAK_SPACE: char = '\u{A0}';

/// The most that is kept of a message, and of a dumped value.
const LONGEST_TEXT: usize = 1000;

/// One Udon exception, with those that repeat it exactly.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Crash {
    /// The line of the log on which it first starts.
    pub line: usize,
    /// The time on that line, if it has one.
    pub time: Option<String>,
    /// How often it stands in the log.
    pub count: usize,
    pub(super) report: Report,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Report {
    pub message: String,
    /// The .NET type of the innermost exception.
    pub exception: String,
    pub counter: Option<Address>,
    pub name: Option<String>,
    pub slots: Vec<HeapIndex>,
    /// From the bottom up.
    pub stack: Vec<HeapIndex>,
    /// The first line of each value, one after the other.
    values: String,
    /// Each dumped slot in rising order, with where its value ends.
    rows: Vec<(HeapIndex, u32)>,
}

impl Crash {
    /// What the exception says.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// The program counter.
    pub fn counter(&self) -> Option<Address> {
        self.report.counter
    }

    /// The extern that threw.
    pub fn extern_name(&self) -> Option<&str> {
        self.report.name.as_deref()
    }

    /// Whether the log has the heap's values.
    pub fn has_dump(&self) -> bool {
        !self.report.rows.is_empty()
    }

    /// The UdonSharp class that the heap dump names.
    pub fn class(&self) -> Option<&str> {
        let id = self.report.value(HeapIndex(0))?;
        id.parse::<i64>().ok().filter(|id| i32::try_from(*id).is_err())?;
        self.report.value(HeapIndex(1))
    }
}

impl Report {
    /// Whether this is the extern that threw. A bug report's Markdown takes its `__` for bold type.
    pub fn names_extern(&self, name: impl Iterator<Item = u16>) -> bool {
        let is_kept = |unit: &u16| *unit != u16::from(b'_');
        let logged = self.name.as_ref().map(|name| name.encode_utf16().filter(is_kept));
        logged.is_some_and(|logged| logged.eq(name.filter(is_kept)))
    }

    pub fn value(&self, slot: HeapIndex) -> Option<&str> {
        let row = self.rows.binary_search_by_key(&slot, |row| row.0).ok()?;
        let start = row.checked_sub(1).map_or(0, |before| self.rows[before].1);
        Some(&self.values[start as usize..self.rows[row].1 as usize])
    }

    pub fn last_slot(&self) -> Option<HeapIndex> {
        self.rows.iter().rev().map(|row| row.0).find(|&slot| self.value(slot) != Some("null"))
    }
}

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
        reader.line(number, &line)?;
    }
    reader.finish()?;
    let mut crashes: Vec<_> =
        reader.done.into_iter().map(|(report, crash)| Crash { report, ..crash }).collect();
    crashes.sort_by_key(|crash| crash.line);
    Ok(crashes)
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
    /// The extern and the slots of the last exception.
    previous: Option<(Option<String>, Vec<HeapIndex>)>,
    done: HashMap<Report, Crash>,
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), Limit> {
        // Bug reports quote logs.
        let line = line.trim_start_matches(['\u{FEFF}', ' ', '\t', '>']).trim_end();
        if self.part == Part::Heap && self.row(line) {
            return Ok(());
        }
        let time = time_of(line);
        let is_udons = line.contains("n exception occurred") || line.contains("Udon");
        let starts = is_udons
            && (line.contains(HALTED)
                || line.contains(ECHO)
                || (line.contains(VM_ERROR) && self.part != Part::Heading)
                || (line.contains(EXTERN) && self.is_done_with_extern(line)));
        if starts || time.is_some() {
            self.finish()?;
        }
        if starts {
            self.current =
                Crash { line: number, time: time.map(str::to_owned), ..Crash::default() };
            (self.part, self.is_echo) = (Part::Heading, line.contains(ECHO));
        }
        if self.part != Part::Outside {
            self.inside(line);
        }
        Ok(())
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
            report.slots =
                slots.split([' ', ',']).filter(|it| !it.is_empty()).map_while(hex).collect();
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
        let is_marked = [HALTED, VM_ERROR, ECHO, EXTERN, SLOTS].iter().any(|it| line.contains(it));
        self.part = match (line, self.part) {
            ("Stack Dump:", _) => Part::Stack,
            ("Heap Dump:", _) => Part::Heap,
            ("Inner Exception:", _) => Part::Inner,
            ("Exception Message:", Part::Heading) => Part::Message,
            (_, Part::Heading | Part::Message) if line.contains(COUNTER) => Part::Counter,
            (_, Part::Heading) if is_marked && !line.contains(HALTED) => Part::Message,
            (_, Part::Heading | Part::Message) if !is_marked && report.message.is_empty() => {
                if !line.starts_with("---") && !line.ends_with("Message:") {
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
        let Some((slot, value)) = line.split_at_checked(10) else { return false };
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
        let call = Some((report.name.clone(), report.slots.clone()));
        if self.is_echo && self.previous.take() == call {
            return Ok(());
        }
        self.previous = call.filter(|_| !self.is_echo);
        self.done.entry(report).or_insert(crash).count += 1;
        Limit::LOG_EXCEPTIONS.check(self.done.len())
    }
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
