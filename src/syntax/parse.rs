//! Runs the grammar over the tokens, holds the text to its limits, and words the syntax errors.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;
use memchr::memmem;

use super::ast::{Block, Literal, Marker, Statement, StatementKind};
use super::grammar::StatementsParser;
use super::lexer::{Token, Tokens, dotted_word, dotted_words};
use super::number::Number;
use super::spelling::{is_plain_name, unescape};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span, did_you_mean, nearest};
use crate::base::limits::Limit;
use crate::base::overlap::overlapped;
use crate::program::Opcode;

/// After this many syntax errors the input is taken to be something other than assembly.
const MOST_ERRORS: usize = 200;

/// Room for this many statements at most is made on the strength of the line count alone.
const MOST_RESERVED: usize = 1 << 18;

/// A text of this many bytes is worth parsing in two halves at once.
const LARGE_TEXT: usize = 128 << 10;

const A_STATEMENT: &str = "a statement";
const AN_OPERAND: &str = "a name, a number or a string";

pub struct Tree<'a> {
    pub statements: Vec<Statement<'a>>,
    pub comments: Vec<Span>,
    /// False if parsing gave up before the end of the text.
    pub is_whole: bool,
    tokens: usize,
}

/// Reads as much of `source` as it can. Comments are kept only if `keep_comments`.
pub fn parse<'a>(source: &'a str, keep_comments: bool, findings: &mut Findings) -> Tree<'a> {
    parse_text(source, 0, keep_comments, findings)
}

/// Reads the part of `source` that begins at `start`.
pub fn parse_from<'a>(source: &'a str, start: usize, findings: &mut Findings) -> Tree<'a> {
    parse_text(source, start, false, findings)
}

/// A large text is cut before an instruction. If that was inside a string, the first half has an
/// error; and with any error the text is read again in one piece, so that the cut never shows.
fn parse_text<'a>(
    source: &'a str,
    start: usize,
    keep_comments: bool,
    findings: &mut Findings,
) -> Tree<'a> {
    let middle = start.midpoint(source.len());
    let is_large = (LARGE_TEXT..=Limit::INPUT_SIZE.maximum()).contains(&(source.len() - start));
    let cut = is_large.then(|| memmem::find(&source.as_bytes()[middle..], b"\n        PUSH,"));
    if let Some(cut) = cut.flatten().map(|at| middle + at) {
        // The first half has room for the second's statements too.
        let half = |start, end| {
            let mut findings = Findings::default();
            let tree = parse_after(&[], source, start..end, keep_comments, &mut findings);
            (tree.is_whole && !findings.has_errors()).then_some(tree)
        };
        if let (Some(mut tree), Some(mut rest)) =
            overlapped(true, || half(start, cut), || half(cut, source.len()))
            && Limit::TEXT_TOKENS.check(tree.tokens + rest.tokens).is_ok()
        {
            tree.statements.append(&mut rest.statements);
            tree.comments.append(&mut rest.comments);
            return tree;
        }
    }
    parse_after(&[], source, start..source.len(), keep_comments, findings)
}

/// Whether a text is only there to be included: it can be read, and has no data or code block.
pub fn is_fragment(source: &str) -> bool {
    let is_block = |token| matches!(token, Token::Marker(Marker::Start(Block::Data | Block::Code)));
    !Tokens::new(source).any(|(_, token, _)| is_block(token)) && {
        let mut findings = Findings::default();
        parse(source, false, &mut findings);
        !findings.has_errors()
    }
}

/// Reads `source` as the value in a declaration. `None` if it has errors.
pub fn parse_literal<'a>(source: &'a str, findings: &mut Findings) -> Option<Literal<'a>> {
    use Token::{Colon, Comma, Name, Percent};
    let lead = [Name("v"), Colon, Percent, Name("T"), Comma];
    let tree = parse_after(&lead, source, 0..source.len(), false, findings);
    match <[_; 1]>::try_from(tree.statements) {
        _ if findings.has_errors() => None,
        Ok([Statement { kind: StatementKind::Variable(variable), .. }]) => Some(variable.value),
        _ => {
            let whole = Span::new(0, source.len());
            findings.add(Diagnostic::error(Code::Syntax, whole, "expected one value"));
            None
        }
    }
}

fn parse_after<'a>(
    lead: &[Token<'a>],
    whole: &'a str,
    Range { start, end }: Range<usize>,
    keep_comments: bool,
    findings: &mut Findings,
) -> Tree<'a> {
    let source = &whole[..end];
    if let Err(limit) = Limit::INPUT_SIZE.check(source.len() - start) {
        findings.add(Diagnostic::over_limit(limit, Span::default()));
        return Tree { statements: Vec::new(), comments: Vec::new(), is_whole: false, tokens: 0 };
    }
    let errors = RefCell::new(Vec::new());
    let recover = |error| errors.borrow_mut().push(syntax_error(source, error));
    let mut tokens = CheckedTokens {
        tokens: Tokens::from_offset(source, start),
        errors: &errors,
        comments: keep_comments.then(Vec::new),
        count: 0,
        depth: 0,
        gave_up: false,
    };
    let lines = memchr::memchr_iter(b'\n', &whole.as_bytes()[start..]).count().min(MOST_RESERVED);
    let all = lead.iter().map(|token| Ok((0, *token, 0))).chain(&mut tokens);
    let parsed = StatementsParser::new().parse(lines + 1, &|recovery| recover(recovery.error), all);
    let is_whole = parsed.is_ok() && !tokens.gave_up;
    let mut statements = parsed.map_err(recover).unwrap_or_default();
    let (comments, count) = (tokens.comments.unwrap_or_default(), tokens.count);
    let mut errors = errors.into_inner();
    errors.extend(statement_errors(source, &mut statements));
    report_first_of_each_line(source, errors, findings);
    Tree { statements, comments, is_whole, tokens: count }
}

/// Later errors on a line are mostly the parser finding its feet again.
fn report_first_of_each_line(source: &str, mut errors: Vec<Diagnostic>, findings: &mut Findings) {
    errors.sort_by_key(|error| error.span.start);
    let mut line_end = None;
    for error in errors {
        let start = error.span.start as usize;
        if line_end.is_none_or(|end| start > end) || error.code == Code::OverLimit {
            line_end =
                Some(source[start..].find(['\r', '\n']).map_or(source.len(), |at| start + at));
            findings.add(stray_suffix(source, &error).unwrap_or(error));
        }
    }
}

/// The SDK reads `0x6Cu` as a number and then a name, so the name is where the error shows.
fn stray_suffix(source: &str, error: &Diagnostic) -> Option<Diagnostic> {
    let (before, suffix) = (&source[..error.span.start as usize], &source[error.span.range()]);
    let number = &before[before.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..];
    let is_suffix = number.starts_with(|c: char| c.is_ascii_digit()) && is_plain_name(suffix);
    is_suffix.then(|| {
        let message = format!("`{suffix}` can't follow the number `{number}`");
        let (span, error) = (error.span, Diagnostic::error(Code::Syntax, error.span, message));
        match (Number::read(number).hex, suffix) {
            (true, "u" | "U") => error
                .help(format!("a hex number is unsigned already: write `{number}`"))
                .fix(format!("Write `{number}`"), span, ""),
            _ => error.help("the suffixes are `u`, `f`, `d` and `m`, and hex takes none"),
        }
    })
}

/// The mistakes that the grammar accepts so that they can be explained well.
fn statement_errors(source: &str, statements: &mut [Statement]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut in_data = false;
    for statement in statements {
        match &statement.kind {
            _ if errors.len() >= MOST_ERRORS => break,
            StatementKind::Marker(marker) => in_data = *marker == Marker::Start(Block::Data),
            StatementKind::Label(name) if in_data => {
                let message = format!("expected `%` and a type after `{}:`", name.spelling);
                let help =
                    format!("a variable is declared like `{}: %SystemInt32, 0`", name.spelling);
                errors.push(Diagnostic::error(Code::Syntax, statement.span, message).help(help));
                statement.kind = StatementKind::BrokenVariable(name.clone());
            }
            StatementKind::UnknownInstruction(name) if in_data => {
                let message = format!("expected `:` after `{}`", name.spelling);
                errors.push(Diagnostic::error(Code::Syntax, name.span, message));
                statement.kind = StatementKind::BrokenVariable(name.clone());
            }
            StatementKind::UnknownInstruction(name) if is_before_operator(source, name.span) => {
                let message = format!("expected `=` after `{}`", name.spelling);
                let help = format!("a variable is changed like `{0} = {0} + 1`", name.spelling);
                errors.push(Diagnostic::error(Code::Syntax, name.span, message).help(help));
            }
            StatementKind::UnknownInstruction(name) => {
                let words = Opcode::ALL.iter().map(|opcode| opcode.mnemonic());
                let help =
                    did_you_mean(&name.spelling, words.chain(dotted_words().map(|word| word.0)));
                let message = format!("unknown instruction `{}`", name.spelling);
                errors.push(
                    Diagnostic::error(Code::UnknownInstruction, name.span, message)
                        .maybe_help(help),
                );
            }
            _ => {}
        }
    }
    errors
}

/// As in `count += 1` and `count++`.
fn is_before_operator(source: &str, name: Span) -> bool {
    let rest = source[name.end as usize..].trim_start_matches(' ');
    let after = rest.trim_start_matches(|c| "+-*/%&|^<>".contains(c));
    rest.starts_with("++") || rest.starts_with("--") || after.starts_with('=')
}

struct CheckedTokens<'a, 'r> {
    tokens: Tokens<'a>,
    errors: &'r RefCell<Vec<Diagnostic>>,
    comments: Option<Vec<Span>>,
    count: usize,
    depth: usize,
    gave_up: bool,
}

impl<'a> CheckedTokens<'a, '_> {
    /// `None` for a token that the grammar shouldn't see.
    #[inline]
    fn check(&mut self, token: Token<'a>, span: Span) -> Option<Token<'a>> {
        match token {
            Token::Comment => {
                self.comments.as_mut()?.push(span);
                return None;
            }
            Token::UnknownDirective(text) => {
                let meant = nearest(text, dotted_words().map(|word| word.0));
                let error = Diagnostic::error(
                    Code::UnknownDirective,
                    span,
                    format!("unknown directive `{text}`"),
                );
                self.errors
                    .borrow_mut()
                    .push(error.maybe_help(meant.map(|word| format!("did you mean `{word}`?"))));
                if meant.is_none() {
                    self.tokens.skip_line();
                }
                // Going on with what was meant keeps a misspelt block marker to one error.
                return dotted_word(meant?);
            }
            Token::OpenParen | Token::OpenBrace => self.depth += 1,
            Token::CloseParen | Token::CloseBrace => self.depth = self.depth.saturating_sub(1),
            Token::Name(text) if text.ends_with('`') => {
                self.check_quoted(text.trim_start_matches('@'), span)
            }
            Token::String(text) if text.starts_with('e') => self.check_quoted(&text[1..], span),
            Token::Char(text) => self.check_quoted(text, span),
            _ => {}
        }
        Some(token)
    }

    fn check_quoted(&self, quoted: &str, span: Span) {
        let error = |message| Diagnostic::error(Code::Syntax, span, message);
        let error = match (unescape(&quoted[1..quoted.len() - 1]), &quoted[..1]) {
            (None, _) => error("unknown escape")
                .help(r#"the escapes are \n \r \t \0 \\ \" \' \` and \u{1F600}"#),
            (Some(units), "'") if units.len() != 1 => {
                error("a character is exactly one UTF-16 unit")
            }
            (Some(units), "`") if String::from_utf16(&units).is_err() => {
                error("a name can't hold an unpaired surrogate")
            }
            _ => return,
        };
        self.errors.borrow_mut().push(error);
    }
}

impl<'a> Iterator for CheckedTokens<'a, '_> {
    type Item = Result<(usize, Token<'a>, usize), Infallible>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while !self.gave_up {
            let (start, token, end) = self.tokens.next()?;
            let span = Span::new(start, end);
            self.count += 1;
            let checked = self.check(token, span);
            if let Err(limit) = Limit::TEXT_TOKENS
                .check(self.count)
                .and_then(|()| Limit::TEXT_NESTING.check(self.depth))
            {
                self.errors.borrow_mut().push(Diagnostic::over_limit(limit, span));
                self.gave_up = true;
            } else if self.errors.borrow().len() >= MOST_ERRORS {
                self.gave_up = true;
            } else if let Some(token) = checked {
                return Some(Ok((start, token, end)));
            }
        }
        None
    }
}

fn syntax_error(source: &str, error: ParseError<usize, Token, Infallible>) -> Diagnostic {
    let (span, token, expected) = match error {
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            (Span::new(start, end), Some(token), expected)
        }
        ParseError::UnrecognizedEof { location, expected } => {
            (Span::new(location, location), None, expected)
        }
        ParseError::ExtraToken { token: (start, token, end) } => {
            (Span::new(start, end), Some(token), Vec::new())
        }
        ParseError::InvalidToken { location } => (Span::new(location, location), None, Vec::new()),
    };
    let error = |message: String| Diagnostic::error(Code::Syntax, span, message);
    let text: String = source[span.range()].chars().take_while(|&c| c != '\n').take(40).collect();
    let expected = describe(&expected);
    match token {
        None => error(format!("expected {expected}, found the end of the text")),
        Some(Token::Bad(text)) if text.starts_with(['"', '\'', '`']) => {
            error("this quote is never closed".to_owned())
        }
        Some(Token::Operator("/")) if is_comment_of_csharp(source, span) => {
            error("unexpected character `/`".to_owned()).help("comments start with `#`")
        }
        Some(Token::Operator(_) | Token::Minus | Token::Star | Token::Member(_))
            if expected == A_STATEMENT || expected == "`,` or `)`" =>
        {
            error(format!("expected {expected}, found `{text}`"))
                .help("expressions don't nest: a statement has one operator or one member")
        }
        Some(Token::Bad("\u{1B}")) => error("unexpected escape character".to_owned())
            .help("the text seems to hold a terminal's colour codes"),
        Some(Token::Bad(_)) => error(format!("unexpected character `{text}`")),
        Some(
            Token::True
            | Token::False
            | Token::Null
            | Token::This
            | Token::Percent
            | Token::Char(_),
        ) if expected == AN_OPERAND => error(format!("expected {expected}, found `{text}`"))
            .help("a value in place starts with `=`, as in `PUSH, =true`")
            .fix("Make it a constant", Span { end: span.start, ..span }, "="),
        Some(_) => match unfinished_line(source, span).filter(|_| expected != A_STATEMENT) {
            Some(end) => {
                Diagnostic::error(Code::Syntax, end, format!("expected {expected} after this"))
                    .related(span, format!("but `{text}` follows"))
            }
            None => error(format!("expected {expected}, found `{text}`")),
        },
    }
}

fn is_comment_of_csharp(source: &str, slash: Span) -> bool {
    source[..slash.start as usize].ends_with('/')
        || source[slash.end as usize..].starts_with(['/', '*'])
}

/// What is missing at the end of one line is only noticed on the next. If `token` starts a line,
/// this is the last character of the code before it.
fn unfinished_line(source: &str, token: Span) -> Option<Span> {
    let mut lines = source[..token.start as usize].rsplit('\n');
    let mut start =
        token.start as usize - lines.next().filter(|indent| indent.trim().is_empty())?.len();
    lines.find_map(|line| {
        start -= line.len() + 1;
        let comment = line.find('#').filter(|&at| !line[..at].contains('"'));
        let (at, last) =
            line[..comment.unwrap_or(line.len())].trim_end().char_indices().next_back()?;
        Some(Span::new(start + at, start + at + last.len_utf8()))
    })
}

/// Sums up the grammar's list of the tokens that could have come next.
fn describe(expected: &[String]) -> String {
    let expected: Vec<_> = expected.iter().map(|token| token.trim_matches('"')).collect();
    let has = |token| expected.contains(&token);
    if has("a directive") || expected.is_empty() {
        A_STATEMENT.to_owned()
    } else if has("null") {
        "a value".to_owned()
    } else if has("$") {
        AN_OPERAND.to_owned()
    } else if let Some(close) = [")", "}"].into_iter().find(|close| has(close)) {
        format!("`,` or `{close}`")
    } else {
        let quote = |token: &&str| {
            if token.starts_with("a ") { (*token).to_owned() } else { format!("`{token}`") }
        };
        expected.iter().map(quote).collect::<Vec<_>>().join(" or ")
    }
}
