//! What a program's script says of its methods.

/// A method or an accessor, as a C# script has it. The script may be newer than the program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScriptMethod {
    /// An accessor has its name in .NET, such as `get_Count`.
    pub name: String,
    /// The class of a static method from outside the behaviour and its bases, and else empty.
    pub owner: String,
    pub parameters: Vec<String>,
    pub has_result: bool,
    pub is_static: bool,
    pub is_extension: bool,
    /// Those of its body, in order.
    pub words: Vec<ScriptWord>,
}

/// A piece of a method's text that may outlast compiling.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ScriptWord {
    Name(String),
    /// A name after a dot, but for that of `this` or `base`.
    Member(String),
    Text(String),
    Number(u32),
}

impl ScriptWord {
    pub fn name(&self) -> Option<&str> {
        if let Self::Name(name) | Self::Member(name) = self { Some(name) } else { None }
    }

    /// A string as it is written or as it is compiled. Only what both have is kept: not its escapes,
    /// what stands in braces, or what depends on the script's code page.
    pub fn text(string: &str) -> Self {
        let (mut kept, mut characters) = (String::new(), string.chars());
        while let Some(character) = characters.next() {
            match character {
                '\\' => drop(characters.next()),
                '{' => drop(characters.find(|it| *it == '}')),
                _ if character.is_ascii_graphic() && character != '"' => kept.push(character),
                _ => {}
            }
        }
        Self::Text(kept)
    }

    /// Whatever its type and its sign.
    pub fn number(number: f64) -> Self {
        Self::Number((number.abs() as f32).to_bits())
    }
}
