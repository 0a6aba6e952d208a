//! The lines of a script that `#if` leaves to UdonSharp.

use foldhash::HashSet;

/// An `#if` that is open.
struct Choice {
    /// Whether its later branches are hidden.
    is_made: bool,
    is_hidden: bool,
    /// How much had been kept when this branch began.
    start: usize,
}

/// Without the directives. Where a condition depends on the build, each branch is kept, as long as
/// its braces close.
pub fn compiled_lines(script: &[u8]) -> Vec<u8> {
    let (mut kept, mut open) = (Vec::new(), Vec::<Choice>::new());
    let mut defined = HashSet::from_iter(["COMPILER_UDONSHARP", "true"].map(str::to_owned));
    let script = script.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(script);
    for line in script.split(|byte| matches!(byte, b'\n' | b'\r')) {
        let is_hidden = |open: &[Choice]| open.last().is_some_and(|it| it.is_hidden);
        let Some(directive) = line.trim_ascii().strip_prefix(b"#") else {
            if !is_hidden(&open) {
                kept.extend(line.iter().chain(b"\n"));
            }
            continue;
        };
        let directive = String::from_utf8_lossy(directive);
        let directive = directive.split("//").next().unwrap_or_default().trim();
        let length = directive.bytes().take_while(u8::is_ascii_lowercase).count();
        let (word, rest) = directive.split_at(length);
        let was_made = match word {
            "if" => false,
            "elif" | "else" => {
                open.pop().is_some_and(|it| it.is_made || !closes(&kept[it.start..]))
            }
            "endif" => {
                open.pop();
                continue;
            }
            "define" if open.is_empty() => {
                defined.insert(rest.trim().to_owned());
                continue;
            }
            _ => continue,
        };
        let holds = holds(rest, &defined);
        open.push(Choice {
            is_made: was_made || holds == Some(true),
            is_hidden: is_hidden(&open) || was_made || holds == Some(false),
            start: kept.len(),
        });
    }
    kept
}

fn closes(code: &[u8]) -> bool {
    let count = |of: &[u8]| code.iter().filter(|it| of.contains(it)).count();
    count(b"{(") == count(b")}")
}

/// `None` where that depends on the build.
fn holds(condition: &str, defined: &HashSet<String>) -> Option<bool> {
    let term = |term: &str| {
        let symbol = term.trim().trim_start_matches('!');
        let is_known = defined.contains(symbol) || symbol == "false";
        is_known.then(|| (symbol == "false") == term.contains('!'))
    };
    if condition.contains("||") || condition.contains("!(") {
        return None;
    }
    let terms: Vec<_> = condition.replace(['(', ')'], "").split("&&").map(term).collect();
    if terms.contains(&Some(false)) { Some(false) } else { terms.into_iter().min()? }
}

#[cfg(test)]
mod tests {
    fn kept(lines: &str) -> String {
        let kept = super::compiled_lines(lines.replace(';', "\n").as_bytes());
        String::from_utf8(kept).unwrap().replace('\n', "")
    }

    #[test]
    fn a_branch_is_dropped_if_it_is_never_compiled_or_would_open_a_brace_twice() {
        assert_eq!(kept("#if X && !COMPILER_UDONSHARP;a;#if Y;b;#endif;#else;c;#endif"), "c");
        assert_eq!(kept("#define X // why;#if X;a;#else;b;#endif;#if !X;c;#endif"), "a");
        assert_eq!(kept("#if X;a{};#elif Y;b{;#else;c{;#endif;}"), "a{}b{}");
    }
}
