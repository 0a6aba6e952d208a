//! A C# script, as far as its words tell: what it declares and mentions, and what is only comment.

use std::borrow::Cow;

use logos::Logos;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\r\n]+")]
#[logos(skip(br"//[^\r\n]*|#(end)?region[^\r\n]*", allow_greedy = true))]
#[logos(skip br"/\*([^*]|\*+[^*/])*\*+/")]
enum Token {
    #[regex(br"[A-Za-z0-9_\x80-\xFF]+")]
    Word,
    #[regex(br#""([^"\\\r\n]|\\[^\r\n])*"|'([^'\\\r\n]|\\[^\r\n])*'|@\$?"([^"]|"")*""#)]
    Quoted,
}

const INSPECTOR_ATTRIBUTES: [&str; 7] =
    ["Tooltip", "Header", "Space", "Range", "TextArea", "HelpURL", "AddComponentMenu"];

/// In tokens.
const LONGEST_ATTRIBUTE: usize = 64;

/// Whether there is nothing, or one pair of brackets: no second attribute follows a comma.
fn is_one_list(tokens: &[&[u8]]) -> bool {
    matches!(tokens, [] | [b"(", ..]) && tokens.iter().rev().skip(1).all(|it| *it != b")")
}

/// Bytes, since scripts in Shift-JIS are common, and C#'s own words are ASCII in any code page.
pub struct Script(Vec<u8>);

impl Script {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        // Git and editors add and drop these at will.
        if bytes.starts_with("\u{FEFF}".as_bytes()) {
            bytes.drain(..3);
        }
        bytes.retain(|&byte| byte != b'\r');
        Self(bytes)
    }

    /// All but white space and comments.
    pub fn tokens(&self) -> impl Iterator<Item = &[u8]> {
        Token::lexer(&self.0).spanned().map(|(_, span)| &self.0[span])
    }

    pub fn lines(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.0.split(|&byte| byte == b'\n').map(String::from_utf8_lossy)
    }

    /// The tokens that start on each of its lines.
    pub fn tokens_by_line(&self) -> Vec<Vec<&[u8]>> {
        let ends: Vec<_> = (0..self.0.len()).filter(|&at| self.0[at] == b'\n').collect();
        let mut lines = vec![Vec::new(); ends.len() + 1];
        for (_, span) in Token::lexer(&self.0).spanned() {
            lines[ends.partition_point(|&end| end < span.start)].push(&self.0[span]);
        }
        lines
    }

    /// The tokens that bear on its program: all but the attributes that only the Inspector sees, and
    /// those of `others`.
    pub fn code(&self, others: &[&str]) -> Vec<&[u8]> {
        let is_ignored =
            |name: &[u8]| INSPECTOR_ATTRIBUTES.iter().chain(others).any(|it| it.as_bytes() == name);
        let (mut code, tokens) = (Vec::<&[u8]>::new(), Vec::from_iter(self.tokens()));
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            let follows_member =
                matches!(code.last().copied(), None | Some(b";" | b"{" | b"}" | b"]"));
            let length = after.iter().take(LONGEST_ATTRIBUTE).position(|it| *it == b"]");
            match length.filter(|_| *first == b"[" && follows_member).map(|it| after.split_at(it)) {
                Some(([name, arguments @ ..], [_, beyond @ ..]))
                    if is_ignored(name) && is_one_list(arguments) =>
                {
                    rest = beyond
                }
                _ => {
                    code.push(*first);
                    rest = after;
                }
            }
        }
        code
    }

    /// Each class, struct, enum and interface, with its namespace.
    pub fn types(&self) -> Vec<String> {
        let (mut types, mut tokens) = (Vec::new(), self.tokens().map(String::from_utf8_lossy));
        // The namespaces that are open, each with the depth of braces outside it.
        let (mut open, mut depth) = (Vec::<(String, usize)>::new(), 0_usize);
        while let Some(token) = tokens.next() {
            match &*token {
                "namespace" => {
                    let name = tokens.by_ref().take_while(|it| it != "{" && it != ";");
                    open.push((name.collect::<String>() + ".", depth));
                    depth += 1;
                }
                "class" | "struct" | "enum" | "interface" => match tokens.next().as_deref() {
                    // As in `where T : class {`.
                    Some("{") => depth += 1,
                    Some("where" | "," | ";" | "=") | None => {}
                    Some(name) => types.push(open.iter().map(|it| &*it.0).chain([name]).collect()),
                },
                "{" => depth += 1,
                "}" => {
                    depth = depth.saturating_sub(1);
                    open.pop_if(|(_, outside)| *outside == depth);
                }
                _ => {}
            }
        }
        types
    }

    /// Whether it declares a class that derives from `UdonSharpBehaviour`, and isn't abstract.
    pub fn is_concrete_behaviour(&self) -> bool {
        let tokens: Vec<_> = self.tokens().collect();
        tokens.split(|it| matches!(*it, b"{" | b"}" | b";")).any(|head| {
            let has = |word: &[u8]| head.contains(&word);
            has(b"class") && has(b"UdonSharpBehaviour") && !has(b"abstract") && !has(b"where")
        })
    }

    /// The words by which another script can use this one: its types, and its extension methods.
    pub fn offers(&self) -> Vec<Vec<u8>> {
        let types = self.types();
        let types = types.iter().filter_map(|name| name.rsplit('.').next()).map(Vec::from);
        let tokens: Vec<_> = self.tokens().collect();
        let extensions = (1..tokens.len()).filter_map(|at| match &tokens[at..] {
            [b"(", b"this", [b'A'..=b'Z' | b'a'..=b'z', ..], ..] => {
                let generic = (tokens[at - 1] == b">")
                    .then(|| tokens[..at].iter().rposition(|it| it == b"<"));
                tokens[..generic.flatten().unwrap_or(at)].last().map(|name| name.to_vec())
            }
            _ => None,
        });
        types.chain(extensions).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Script;

    #[test]
    fn comments_are_no_tokens_unless_they_are_quoted() {
        let script =
            Script::new(b"a /* b **/ = \"//c\" + '\"' + @\"d\\\"; // e\r\n#region f\r\ng".into());
        let tokens = ["a", "=", "\"//c\"", "+", "'\"'", "+", "@\"d\\\"", ";", "g"];
        assert_eq!(script.tokens().collect::<Vec<_>>(), tokens.map(str::as_bytes));
    }

    #[test]
    fn only_the_inspectors_attributes_are_no_code() {
        let code = |text: &str| Script::new(text.into()).code(&[]).concat();
        assert_eq!(
            code("{ [Space] [UdonSynced] [Range(0, 1)] int a = b[Space]; }"),
            b"{[UdonSynced]inta=b[Space];}"
        );
        assert_eq!(code("[Header(\"a\"), UdonSynced]"), b"[Header(\"a\"),UdonSynced]");
    }

    #[test]
    fn types_have_their_namespaces() {
        let text = "namespace A.B { namespace C { class D { void M<T>() where T : class { } } } \
                    enum E {} } class F {}";
        assert_eq!(Script::new(text.into()).types(), ["A.B.C.D", "A.B.E", "F"]);
    }

    #[test]
    fn an_extension_method_is_offered_by_its_own_name() {
        let text = "namespace N { class A { int B(this int a) => F(this, this.x); T C<T>(this T[] a) {} } }";
        assert_eq!(Script::new(text.into()).offers(), [b"A", b"B", b"C"]);
    }
}
