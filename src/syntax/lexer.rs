//! Text to tokens. It never fails: what it can't read becomes [`Token::Bad`].

use logos::{Lexer, Logos};

use super::ast::{Block, Directive, Flow, Marker};
use super::spelling::{continues_name, starts_name};
use crate::program::Opcode;

/// What the patterns match, before keywords are told from names.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[\s\u{FEFF}]+")]
enum Lexeme {
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"@?[A-Za-z_][A-Za-z0-9_\[\]<>]*", rest_of_name)]
    #[regex(r"@?[^\x00-\x7F\s\u{FEFF}]", unicode_name)]
    #[regex(r"@?`([^`\\\r\n]|\\[^\r\n])*`")]
    Name,
    #[regex(r"\.[A-Za-z_][A-Za-z0-9_]*")]
    Dotted,
    #[regex(r"0[xX][0-9a-fA-F]+|[0-9]+[uU]")]
    #[regex(r"[0-9]+(\.[0-9]+)?", number_tail)]
    Number,
    #[regex(r#""[^"]*""#)]
    #[regex(r#"e"([^"\\\r\n]|\\[^\r\n])*""#)]
    String,
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
    Char,
    #[regex(r"[,:;%$&*=(){}!-]|->")]
    Punctuation,
    /// Those that are nothing else.
    #[regex(r"[+/|^<>]|<<|>>|[<>=!]=|&&|\|\|")]
    Operator,
}

fn rest_of_name(lexer: &mut Lexer<Lexeme>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !continues_name(c)).unwrap_or(rest.len()));
}

fn unicode_name(lexer: &mut Lexer<Lexeme>) -> bool {
    let is_name = lexer.slice().ends_with(starts_name);
    if is_name {
        rest_of_name(lexer);
    }
    is_name
}

/// Takes an exponent and a suffix, unless the SDK would read them as the next statement's name.
fn number_tail(lexer: &mut Lexer<Lexeme>) {
    let rest = lexer.remainder();
    let exponent =
        rest.strip_prefix(['e', 'E']).map(|after| after.strip_prefix(['+', '-']).unwrap_or(after));
    let after = match exponent.filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit())) {
        Some(digits) => digits.trim_start_matches(|c: char| c.is_ascii_digit()),
        None => rest,
    };
    let after = after.strip_prefix(['f', 'F', 'd', 'D', 'm', 'M']).unwrap_or(after);
    if after.len() < rest.len()
        && !after.starts_with(continues_name)
        && !skip_blanks(after).starts_with(':')
    {
        lexer.bump(rest.len() - after.len());
    }
}

fn skip_blanks(mut text: &str) -> &str {
    while let Some(comment) = text.trim_start().strip_prefix('#') {
        text = comment.trim_start_matches(|c| c != '\n' && c != '\r');
    }
    text.trim_start()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    String(&'a str),
    Char(&'a str),
    BareOpcode(Opcode),
    OpcodeWithOperand(Opcode),
    Marker(Marker),
    Directive(Directive),
    /// One name or more, each with its dot.
    Member(&'a str),
    Operator(&'a str),
    /// `.if` or `.while`.
    Test(Flow),
    Flow(Flow),
    MacroStart,
    New,
    Not,
    True,
    False,
    Null,
    This,
    Comma,
    Colon,
    Semicolon,
    Percent,
    Dollar,
    Ampersand,
    Star,
    Equals,
    Minus,
    Arrow,
    OpenParen,
    CloseParen,
    OpenBrace,
    CloseBrace,
    Bad(&'a str),
    /// The last two never reach the grammar.
    Comment,
    UnknownDirective(&'a str),
}

const MARKERS: [(&str, Token); 8] = [
    (".asset_start", Token::Marker(Marker::Start(Block::Asset))),
    (".asset_end", Token::Marker(Marker::End(Block::Asset))),
    (".data_start", Token::Marker(Marker::Start(Block::Data))),
    (".data_end", Token::Marker(Marker::End(Block::Data))),
    (".code_start", Token::Marker(Marker::Start(Block::Code))),
    (".code_end", Token::Marker(Marker::End(Block::Code))),
    (".macro_start", Token::MacroStart),
    (".macro_end", Token::Marker(Marker::End(Block::Macro))),
];

/// Every word that starts with a dot, and its token.
pub fn dotted_words() -> impl Iterator<Item = (&'static str, Token<'static>)> {
    let directives =
        Directive::ALL.iter().map(|&directive| (directive.spelling(), Token::Directive(directive)));
    let flow = Flow::ALL.map(|flow| {
        (flow.spelling(), if flow.closes() { Token::Flow(flow) } else { Token::Test(flow) })
    });
    MARKERS.into_iter().chain(directives).chain(flow)
}

pub fn dotted_word(text: &str) -> Option<Token<'static>> {
    dotted_words().find(|(spelling, _)| *spelling == text).map(|(_, token)| token)
}

/// What the last token leaves open. Layout is free, so only this tells the member in `door.name`
/// from the directive in `PUSH, door.export open`, and `x = new f()` from `PUSH, =new f()`.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// An operand of an instruction, a directive or a declaration is due.
    Lead,
    /// The `%` or `&` of such an operand, whose name and then value are due.
    Prefix,
    /// A name that ends such an operand.
    OperandName,
    Name,
    Assignment,
    Other,
}

impl After {
    fn then(self, token: Token) -> Self {
        use Token::{Ampersand, Dollar, Equals, Minus, Percent, Star};
        match (self, token) {
            (_, Token::Comma | Token::Directive(_) | Token::Arrow)
            | (Self::Lead, Equals | Dollar | Star | Minus)
            | (Self::Prefix, Token::Name(_)) => Self::Lead,
            (Self::Lead, Percent | Ampersand) => Self::Prefix,
            (Self::Lead, Token::Name(_) | Token::This) => Self::OperandName,
            (_, Token::Name(_) | Token::This) => Self::Name,
            (_, Equals) => Self::Assignment,
            (_, Token::Comment) => self,
            _ => Self::Other,
        }
    }
}

pub struct Tokens<'a> {
    lexer: Lexer<'a, Lexeme>,
    after: After,
    is_type_due: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { lexer: Lexeme::lexer(source), after: After::Other, is_type_due: false }
    }

    /// Offsets still count from the start of `source`.
    pub fn from_offset(source: &'a str, start: usize) -> Self {
        let mut tokens = Self::new(source);
        tokens.lexer.bump(start);
        tokens
    }

    /// Skips what is left of the line.
    pub fn skip_line(&mut self) {
        let rest = self.lexer.remainder();
        self.lexer.bump(rest.find(['\r', '\n']).unwrap_or(rest.len()));
    }

    /// Keeps `System.String` in one piece, so that the error can say what was meant.
    fn rest_of_dotted_type(&mut self) {
        while let Some(after_dot) = self.lexer.remainder().strip_prefix('.') {
            let length = 1 + after_dot.find(|c| !continues_name(c)).unwrap_or(after_dot.len());
            if length == 1 || dotted_word(&self.lexer.remainder()[..length]).is_some() {
                break;
            }
            self.lexer.bump(length);
        }
    }

    /// The word after a dot, which `touches` the token before it or doesn't.
    fn dotted(&mut self, touches: bool) -> Token<'a> {
        let known = dotted_word(self.lexer.slice());
        let is_member = match self.after {
            After::Name => touches,
            After::OperandName => touches && known.is_none(),
            _ => false,
        };
        if !is_member {
            return known.unwrap_or(Token::UnknownDirective(self.lexer.slice()));
        }
        rest_of_name(&mut self.lexer);
        while self.lexer.remainder().strip_prefix('.').is_some_and(|it| it.starts_with(starts_name))
        {
            self.lexer.bump(1);
            rest_of_name(&mut self.lexer);
        }
        Token::Member(self.lexer.slice())
    }

    /// Whether the rest of the line starts like `Vector3(`.
    fn is_before_constructor(&self) -> bool {
        let ty = self.lexer.remainder().trim_start_matches([' ', '\t']);
        let rest = ty.trim_start_matches(|c| continues_name(c) || c == '.');
        ty.starts_with(starts_name) && rest.trim_start().starts_with('(')
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>, usize);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let last_end = self.lexer.span().end;
        let lexeme = self.lexer.next()?;
        if self.is_type_due && lexeme == Ok(Lexeme::Name) && !self.lexer.slice().ends_with('`') {
            self.rest_of_dotted_type();
        }
        let text = self.lexer.slice();
        let token = match lexeme {
            Ok(Lexeme::Comment) => Token::Comment,
            Ok(Lexeme::Name)
                if self.after == After::Assignment
                    && text == "new"
                    && self.is_before_constructor() =>
            {
                Token::New
            }
            Ok(Lexeme::Name) => word(text),
            Ok(Lexeme::Dotted) => self.dotted(self.lexer.span().start == last_end),
            Ok(Lexeme::Operator) => Token::Operator(text),
            Ok(Lexeme::Number) => Token::Number(text),
            Ok(Lexeme::String) => Token::String(text),
            Ok(Lexeme::Char) => Token::Char(text),
            Ok(Lexeme::Punctuation) => punctuation(text),
            Err(()) => Token::Bad(text),
        };
        self.is_type_due = matches!(token, Token::Percent | Token::New);
        self.after = self.after.then(token);
        let span = self.lexer.span();
        Some((span.start, token, span.end))
    }
}

fn word(text: &str) -> Token<'_> {
    match (text, Opcode::from_mnemonic(text)) {
        (_, Some(opcode)) if opcode.operand().is_some() => Token::OpcodeWithOperand(opcode),
        (_, Some(opcode)) => Token::BareOpcode(opcode),
        ("true", _) => Token::True,
        ("false", _) => Token::False,
        ("null", _) => Token::Null,
        ("this", _) => Token::This,
        _ => Token::Name(text),
    }
}

fn punctuation(text: &str) -> Token<'_> {
    match text {
        "," => Token::Comma,
        ":" => Token::Colon,
        ";" => Token::Semicolon,
        "%" => Token::Percent,
        "$" => Token::Dollar,
        "&" => Token::Ampersand,
        "*" => Token::Star,
        "=" => Token::Equals,
        "!" => Token::Not,
        "-" => Token::Minus,
        "->" => Token::Arrow,
        "(" => Token::OpenParen,
        ")" => Token::CloseParen,
        "{" => Token::OpenBrace,
        "}" => Token::CloseBrace,
        _ => Token::Bad(text),
    }
}
