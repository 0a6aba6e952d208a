//! Reads YAML so that each scalar keeps its spelling and its line.

use foldhash::HashMap;
use libyaml_safer::{EventData, Parser, ScalarStyle};

use super::error::ScenarioError;
use crate::base::limits::Limit;
use crate::world::given::{Form, Given};

/// Stands for a `!` while the text is parsed. It is no character, so no text has it.
const BANG: &str = "\u{FDD0}";

pub fn read(text: &str) -> Result<Given, ScenarioError> {
    // The parsers of YAML 1.2 refuse files that libyaml takes. Its port panics at a tag that a comma
    // ends, and at some last lines that have no end, so it is given neither.
    let words = text.split_inclusive([',', ' ', '\t', '\r', '\n']);
    let safe =
        words.map(|word| if word.ends_with(',') { word.replace('!', BANG) } else { word.into() });
    let safe = safe.collect::<String>() + if text.ends_with('\n') { "" } else { "\n" };
    let is_ended = text.trim_end_matches(' ').ends_with(['\r', '\n']);
    let added_break = (!is_ended).then_some(safe.len() as u64);
    let mut parser = Parser::new();
    parser.set_input(safe.as_bytes());
    let mut reader = Reader { text, parser, added_break, anchors: HashMap::default(), count: 0 };
    let root = reader.value(0)?.unwrap_or_default();
    reader.parser.next();
    match reader.value(0)? {
        Some(more) => Err(ScenarioError::new(more.line, "a scenario is only one YAML document")),
        None => Ok(root),
    }
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<&'a [u8]>,
    /// The offset after the line end that the file lacks, which is no part of its last value.
    added_break: Option<u64>,
    anchors: HashMap<String, Given>,
    /// Of the values that were copied, since aliases can make a short text stand for very many.
    count: usize,
}

impl Reader<'_> {
    /// `None` at the end of a list, a mapping or the text.
    fn value(&mut self, depth: usize) -> Result<Option<Given>, ScenarioError> {
        let event = self.parser.parse().map_err(|error| refusal(&error, self.text))?;
        let mut line = event.start_mark.line as usize + 1;
        Limit::YAML_NESTING.check(depth).map_err(ScenarioError::at(line))?;
        let (anchor, tag, form) = match event.data {
            EventData::StreamStart { .. } | EventData::DocumentStart { .. } => {
                return self.value(depth);
            }
            EventData::Alias { anchor } => {
                let unknown = || ScenarioError::new(line, format!("no `&{anchor}` is above"));
                let given = self.anchors.get(&anchor).ok_or_else(unknown)?;
                weigh(given, depth, &mut self.count).map_err(ScenarioError::at(line))?;
                return Ok(Some(given.clone()));
            }
            EventData::Scalar { anchor, tag, mut value, style, .. } => {
                if Some(event.end_mark.index) == self.added_break && value.ends_with('\n') {
                    value.pop();
                }
                let form = scalar(value.replace(BANG, "!"), tag.as_deref(), style);
                (anchor, tag, form)
            }
            EventData::SequenceStart { anchor, tag, .. } => {
                let mut items = Vec::new();
                while let Some(item) = self.value(depth + 1)? {
                    items.push(item);
                }
                line = items.first().map_or(line, |first| first.line);
                (anchor, tag, Form::List(items))
            }
            EventData::MappingStart { anchor, tag, .. } => {
                let mut entries = Vec::new();
                while let Some(key) = self.value(depth + 1)? {
                    entries.push((key, self.value(depth + 1)?.unwrap_or_default()));
                }
                line = entries.first().map_or(line, |(first, _)| first.line);
                (anchor, tag, Form::Map(entries))
            }
            _ => return Ok(None),
        };
        if let Some(tag) = tag.filter(|tag| tag.starts_with('!')) {
            let problem = format!("`{tag}` is a YAML tag; put a text that starts so in quotes");
            return Err(ScenarioError::new(line, problem));
        }
        let given = Given { form, line };
        if let Some(anchor) = anchor {
            weigh(&given, depth, &mut self.count).map_err(ScenarioError::at(line))?;
            self.anchors.insert(anchor, given.clone());
        }
        Ok(Some(given))
    }
}

/// Counts a value that is about to be copied. A long string counts as many.
fn weigh(given: &Given, depth: usize, count: &mut usize) -> Result<(), Limit> {
    *count += 1 + given.scalar().map_or(0, str::len) / 16;
    Limit::SCENARIO_VALUES.check(*count)?;
    Limit::YAML_NESTING.check(depth)?;
    let mut inner = |given| weigh(given, depth + 1, count);
    match &given.form {
        Form::List(items) => items.iter().try_for_each(inner),
        Form::Map(entries) => entries.iter().try_for_each(|it| inner(&it.0).and(inner(&it.1))),
        _ => Ok(()),
    }
}

fn refusal(error: &libyaml_safer::Error, text: &str) -> ScenarioError {
    let Some(at) = error.problem_mark() else { return ScenarioError::new(1, error) };
    let has_tabs = text.lines().any(|line| line.starts_with('\t'));
    let hint = if has_tabs { "; YAML is indented with spaces, not tabs" } else { "" };
    let context = error.context().zip(error.context_mark()).filter(|(what, _)| !what.is_empty());
    let context = context.map(|(what, start)| format!(", {what} at {start}")).unwrap_or_default();
    let (problem, column) = (error.problem(), at.column + 1);
    ScenarioError::new(at.line as usize + 1, format!("{problem} at column {column}{context}{hint}"))
}

/// By YAML's core schema.
fn scalar(text: String, tag: Option<&str>, style: ScalarStyle) -> Form {
    let is_typed = match tag {
        Some(tag) => matches!(tag.rsplit(':').next(), Some("null" | "bool" | "int" | "float")),
        None => style == ScalarStyle::Plain,
    };
    match text.as_str() {
        _ if !is_typed => Form::Text(text),
        "" | "~" | "null" | "Null" | "NULL" => Form::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Form::Bare(text),
        ".nan" | ".NaN" | ".NAN" => Form::Bare(text),
        _ if tag.is_some() || is_number(&text) => Form::Bare(text),
        _ => Form::Text(text),
    }
}

fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let are_all = |digits: &str, radix| digits.chars().all(|digit| digit.is_digit(radix));
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => !rest.is_empty() && are_all(rest, 16),
        Some(("0o", rest)) => !rest.is_empty() && are_all(rest, 8),
        Some(("0b", rest)) => !rest.is_empty() && are_all(rest, 2),
        Some(_) if digits.starts_with('0') && are_all(digits, 10) => false,
        _ if matches!(digits, ".inf" | ".Inf" | ".INF") => true,
        _ => !digits.starts_with(['+', '-']) && digits.parse().is_ok_and(f64::is_finite),
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn a_bang_before_a_comma_and_a_last_line_without_an_end_stay_as_they_are() {
        for (yaml, meant) in [
            ("[!, Hi!, 'a!,b']", r#"["!", "Hi!", "a!,b"]"#),
            ("- |\n  é", r#"["é"]"#),
            ("- |\n  é\n", r#"["é\n"]"#),
            ("- >\n  é\n# end", r#"["é\n"]"#),
        ] {
            assert_eq!(read(yaml).unwrap().to_string(), meant);
        }
    }

    #[test]
    fn what_is_no_scenario_is_refused_at_its_line() {
        for yaml in ["a: 1\nb: !c d", "a: &a\n  - *a", "a: 1\n--- b", "\nb: \"\\"] {
            assert!(read(yaml).is_err_and(|error| error.line >= 2), "{yaml}");
        }
    }
}
