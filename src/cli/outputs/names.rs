//! File names that Windows can hold. Other systems keep to them too, so that a folder of outputs
//! can be checked out there.

use std::iter::{repeat_n, zip};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::cli::inputs::Source;

/// The path below a folder of outputs. A name from an archive may be anything; one that is on this
/// disk already stays as it is.
pub fn of(source: &Source) -> PathBuf {
    match source.is_packed {
        true => source.relative.iter().map(|part| portable(&part.to_string_lossy())).collect(),
        false => source.relative.clone(),
    }
}

pub fn portable(name: &str) -> String {
    let is_forbidden = |character: char| character < ' ' || r#"<>:"/\|?*"#.contains(character);
    let mut name = name.replace(is_forbidden, "_");
    // Windows drops these.
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    let stem = &name[..name.find('.').unwrap_or(name.len())];
    if is_device(stem) {
        name.insert(stem.len(), '_');
    }
    name
}

/// `con.cs` is the console, and no file.
fn is_device(stem: &str) -> bool {
    match stem.trim_end().to_uppercase().split_at_checked(3) {
        Some(("CON" | "PRN" | "AUX" | "NUL", "") | ("CON", "IN$" | "OUT$")) => true,
        Some(("COM" | "LPT", number)) => {
            number.chars().count() == 1 && "0123456789¹²³".contains(number)
        }
        _ => false,
    }
}

/// The same for two paths that Windows or macOS takes for one file.
pub fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_uppercase().nfd().collect::<String>().into()
}

/// The same on any machine that has the folder and the file side by side in the same way. Both are
/// canonical.
pub fn way_from(folder: &Path, file: &Path) -> String {
    let shared = zip(folder, file).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_string_lossy().into_owned();
    }
    let up = repeat_n("..".into(), folder.iter().count() - shared);
    up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy()))
        .collect::<Vec<_>>()
        .join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_windows_refuses_is_changed() {
        for (name, expected) in [
            ("Con.a.cs", "Con_.a.cs"),
            ("nul", "nul_"),
            ("aux .asset", "aux _.asset"),
            ("LPT¹.cs", "LPT¹_.cs"),
            ("conout$", "conout$_"),
            ("a<b>c:d\"e|f?g*h\ti\\j", "a_b_c_d_e_f_g_h_i_j"),
            ("v1.", "v1._"),
            ("old ", "old _"),
        ] {
            assert_eq!(portable(name), expected);
        }
        for name in ["console.cs", "com10.cs", "a.con", "ドア (1).asset"] {
            assert_eq!(portable(name), name);
        }
    }

    #[test]
    fn case_and_composition_tell_no_files_apart() {
        assert_eq!(folded(Path::new("A/Tür")), folded(Path::new("a/TU\u{308}R")));
        assert_ne!(folded(Path::new("Tür")), folded(Path::new("Tur")));
    }
}
