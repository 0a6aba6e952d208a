//! The classes of a script, and their methods.

use super::directives::compiled_lines;
use super::script::Script;
use crate::program::{ScriptMethod, ScriptWord};

const MOST_IMPORTS: usize = 64;
const DEEPEST_NAMESPACE: usize = 64;

/// A class, or one part of a partial class.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// Without its namespace, as `base` is.
    pub name: String,
    pub namespace: String,
    pub base: Option<String>,
    pub is_partial: bool,
    /// The classes of its script's `using static` lines.
    pub imports: Vec<String>,
    /// With the accessors of its properties.
    pub methods: Vec<ScriptMethod>,
    /// Each `const`, with the words of its value.
    pub constants: Vec<(String, Vec<ScriptWord>)>,
}

/// What a pair of braces belongs to.
enum Scope {
    Namespace(String),
    /// By its position among the outlines.
    Class(usize),
}

pub fn outlines(script: &[u8]) -> Vec<Outline> {
    let script = Script::new(compiled_lines(script));
    let tokens: Vec<_> = script.tokens().map(String::from_utf8_lossy).collect();
    let tokens: Vec<&str> = tokens.iter().map(|it| &**it).collect();
    let (mut classes, mut scopes, mut rest) = (Vec::<Outline>::new(), Vec::new(), &tokens[..]);
    let imports = tokens.split(|it| *it == ";").filter_map(|line| match line {
        ["using", "static", .., class] => Some((*class).to_owned()),
        _ => None,
    });
    let imports: Vec<_> = imports.take(MOST_IMPORTS).collect();
    while let Some(&first) = rest.first() {
        if first == "[" {
            rest = group(rest).1;
            continue;
        }
        let (head, after) = until(rest, &["{", "}", ";", "="]);
        let named = |word| head.get(head.iter().position(|it| *it == word)? + 1..);
        rest = after.get(1..).unwrap_or_default();
        match (after.first(), named("namespace"), named("class"), scopes.last()) {
            (Some(&"}"), ..) => drop(scopes.pop()),
            (_, Some(name), ..) => scopes.push(Scope::Namespace(name.concat())),
            (Some(&"{"), _, Some([name, others @ ..]), _) if !head.contains(&"(") => {
                let namespaces =
                    scopes.iter().take(DEEPEST_NAMESPACE).filter_map(|scope| match scope {
                        Scope::Namespace(name) => Some(&**name),
                        Scope::Class(_) => None,
                    });
                let bases = others.strip_prefix(&[":"]).unwrap_or_default();
                classes.push(Outline {
                    name: (*name).to_owned(),
                    namespace: Vec::from_iter(namespaces).join("."),
                    base: until(bases, &[",", "<"]).0.last().map(|it| (*it).to_owned()),
                    is_partial: head.contains(&"partial"),
                    imports: imports.clone(),
                    ..Outline::default()
                });
                scopes.push(Scope::Class(classes.len() - 1));
            }
            (.., Some(&Scope::Class(index))) => rest = classes[index].read_member(head, after),
            _ => rest = body(after).1,
        }
    }
    classes
}

impl Outline {
    /// Gives what follows the member.
    fn read_member<'t>(&mut self, head: &[&str], after: &'t [&'t str]) -> &'t [&'t str] {
        let (code, rest) = body(after);
        let (before, list) = until(head, &["("]);
        let before = match before.last() {
            Some(&">") => &before[..before.iter().rposition(|it| *it == "<").unwrap_or(0)],
            _ => before,
        };
        let [.., ty, name] = before else { return rest };
        let method = |name, parameters, has_result, code: &[&str]| ScriptMethod {
            name,
            owner: String::new(),
            parameters,
            has_result,
            is_static: before.contains(&"static"),
            is_extension: list.get(1) == Some(&"this"),
            words: words(code),
        };
        let getter = |code| method(format!("get_{name}"), Vec::new(), true, code);
        match after {
            [";", ..] => {}
            _ if ["enum", "struct", "interface", "operator"].iter().any(|it| head.contains(it)) => {
            }
            _ if !list.is_empty() => {
                let parameters = parameters(group(list).0);
                self.methods.push(method((*name).to_owned(), parameters, *ty != "void", code));
            }
            ["=", ">", ..] => self.methods.push(getter(code)),
            ["=", ..] if head.contains(&"const") => {
                self.constants.push(((*name).to_owned(), words(code)));
            }
            ["{", ..] => {
                let mut accessors = code;
                while !accessors.is_empty() {
                    let (head, after) = until(accessors, &["{", ";", "="]);
                    let code;
                    (code, accessors) = body(after);
                    self.methods.push(match head.last() {
                        Some(&"get") => getter(code),
                        _ => method(format!("set_{name}"), vec!["value".to_owned()], false, code),
                    });
                }
            }
            _ => {}
        }
        rest
    }
}

/// Splits before the first of `ends` that stands outside all brackets.
fn until<'t>(tokens: &'t [&'t str], ends: &[&str]) -> (&'t [&'t str], &'t [&'t str]) {
    let mut rest = tokens;
    while let Some(first) = rest.first().filter(|it| !ends.contains(it)) {
        rest = if matches!(*first, "(" | "[" | "{") { group(rest).1 } else { &rest[1..] };
    }
    tokens.split_at(tokens.len() - rest.len())
}

/// What stands in the brackets that `tokens` start with, and what follows them.
fn group<'t>(tokens: &'t [&'t str]) -> (&'t [&'t str], &'t [&'t str]) {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 1 => return (&tokens[1..at], &tokens[at + 1..]),
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (&[], &[])
}

/// The block or the expression that `tokens` start with, and what follows it.
fn body<'t>(tokens: &'t [&'t str]) -> (&'t [&'t str], &'t [&'t str]) {
    if tokens.first() == Some(&"{") {
        return group(tokens);
    }
    let (code, rest) = until(tokens, &[";"]);
    (code, rest.get(1..).unwrap_or_default())
}

fn parameters<'t>(mut list: &'t [&'t str]) -> Vec<String> {
    let mut names = Vec::new();
    while !list.is_empty() {
        let (parameter, rest) = until(list, &[","]);
        names.extend(until(parameter, &["="]).0.last().map(|name| (*name).to_owned()));
        list = rest.get(1..).unwrap_or_default();
    }
    names
}

fn words(code: &[&str]) -> Vec<ScriptWord> {
    let mut words = Vec::new();
    for (at, &token) in code.iter().enumerate() {
        let (before, after) = (&code[..at], &code[at + 1..]);
        let is_digit = |it: &str| it.starts_with(|first: char| first.is_ascii_digit());
        if let Some(quoted) = token.trim_start_matches(['@', '$']).strip_prefix('"') {
            let text = quoted.strip_suffix('"').unwrap_or(quoted);
            match before.last() == Some(&"$") || token.starts_with("@$") {
                true => words.extend(interpolated(text)),
                false => words.push(ScriptWord::text(text)),
            }
        } else if is_digit(token) && !matches!(before, [.., whole, "."] if is_digit(whole)) {
            let number = match (before.last(), after) {
                (Some(&"."), _) => format!("0.{token}"),
                (_, [".", fraction, ..]) if is_digit(fraction) => format!("{token}.{fraction}"),
                _ => token.to_owned(),
            };
            let number = number.trim_end_matches(['f', 'F', 'd', 'D', 'u', 'U', 'l', 'L']);
            words.extend(number.parse().map(ScriptWord::number));
        } else if token.starts_with(|first: char| first == '_' || first.is_alphabetic()) {
            words.push(match before {
                [.., "nameof", "("] if after.first() == Some(&")") => ScriptWord::text(token),
                [.., "nameof", "(", _, "."] => ScriptWord::text(token),
                [.., "this" | "base", "."] => ScriptWord::Name(token.to_owned()),
                [.., "."] => ScriptWord::Member(token.to_owned()),
                _ => ScriptWord::Name(token.to_owned()),
            });
        }
    }
    words
}

/// The words in the holes of a `$"…"`, and the format that it is compiled to.
fn interpolated(text: &str) -> Vec<ScriptWord> {
    let mut all = Vec::new();
    for hole in text.split(['{', '}']).skip(1).step_by(2) {
        // Without its quotes, a hole can't hold another.
        let hole = Script::new(hole.replace('"', " ").into());
        let tokens: Vec<_> = hole.tokens().filter_map(|it| str::from_utf8(it).ok()).collect();
        all.extend(words(&tokens));
    }
    all.push(ScriptWord::text(text));
    all
}

#[cfg(test)]
mod tests {
    use super::{ScriptWord, outlines};

    fn heads(script: &str) -> Vec<String> {
        let classes = outlines(script.as_bytes());
        let methods = classes.iter().flat_map(|it| it.methods.iter().map(move |m| (it, m)));
        methods
            .map(|(it, m)| format!("{}.{}({})", it.name, m.name, m.parameters.join(" ")))
            .collect()
    }

    #[test]
    fn every_form_of_member_is_read() {
        let script = "using A = B.C; namespace N { [X(1)] public partial class Door : M.Base, I {
            enum E { A = 1 } int[] a = { 1, F(2) }; abstract void None();
            [Y] private void Open(int[,] by, string why = \"a,b\") { if (a) { } }
            static T Pick<T>(this T[] all) where T : class => all[0];
            int Size => 3; bool On { get => on; private set { on = value; } } int Auto { get; } = 2;
            class Inner { void Deep() { } } void Last() { } } }";
        let expected = "Door.Open(by why) Door.Pick(all) Door.get_Size() Door.get_On() \
                        Door.set_On(value) Door.get_Auto() Door.Last() Inner.Deep()";
        assert_eq!(heads(script).join(" "), expected);
        let door = &outlines(script.as_bytes())[0];
        assert_eq!((&*door.namespace, door.base.as_deref()), ("N", Some("Base")));
    }

    #[test]
    fn literals_are_read_as_they_are_compiled() {
        let script = br#"class A { void M() { F($"Hi {p.name}!\n", 1.50f, nameof(M)); } }"#;
        let name = |it: &str| ScriptWord::Name(it.to_owned());
        let (format, number) = (ScriptWord::text("Hi {0}!\n"), ScriptWord::number(1.5));
        assert_eq!(
            outlines(script)[0].methods[0].words,
            [
                name("F"),
                name("p"),
                ScriptWord::Member("name".to_owned()),
                format,
                number,
                name("nameof"),
                ScriptWord::text("M")
            ]
        );
    }
}
