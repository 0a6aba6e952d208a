//! `udonasm git install` and `uninstall`. Only files inside `.git` change, so nothing is committed
//! that would trouble a clone without udonasm.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use udonasm::project::{Files, PROGRAM_FOLDER, Role, is_in_program_folder};
use udonasm::report::View;
use udonasm::{FileKind, Format};

use super::paths::{self, is_wildcard, quoted};
use super::repository::Repository;
use super::revision::{Place, Revision, Store};
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::cli::inputs::is_compiled;
use crate::cli::staging;

const BEGIN: &str = "# Added by `udonasm git install`.";
const END: &str = "# End of udonasm's lines.";
const DRIVERS: &str = "diff=udonasm merge=udonasm";
const KEYS: [&str; 4] = [
    "diff.udonasm.textconv",
    "diff.udonasm.xfuncname",
    "merge.udonasm.driver",
    "merge.udonasm.recursive",
];

/// Git's own rule for hunk headers, and local labels too.
const HUNK_HEADER: &str = "^[@A-Za-z_$].*$";

pub fn install(view: View, repository: &Repository, console: &Console) -> Result<Status, Failure> {
    let program = std::env::current_exe().map_err(Failure::read(Path::new("udonasm")))?;
    // Git runs this through its own `sh`, on Windows too.
    let program = paths::with_slashes(&program).to_string_lossy().replace('\'', r"'\''");
    let lines: String =
        patterns(repository)?.iter().map(|pattern| format!("{pattern} {DRIVERS}\n")).collect();
    replace_our_attributes(repository, &format!("\n{BEGIN}\n{lines}{END}\n"))?;
    let option = match view {
        View::AsWritten => "",
        View::CSharp => " --csharp",
        View::Instructions => " --instructions",
    };
    let values = [
        &format!("'{program}' git textconv{option}"),
        HUNK_HEADER,
        &format!("'{program}' git merge -- %O %A %B %P"),
        // Where merge bases conflict, their own ancestor stands in, and not one of them.
        "binary",
    ];
    for (key, value) in KEYS.into_iter().zip(values) {
        repository.line(&["config", "--local", key, value])?;
    }
    console.say(
        "`git diff`, `git show` and `git log -p` now show programs as text in this repository, and a \
         rebuild no longer conflicts in a merge\n",
    );
    Ok(Status::Yes)
}

pub fn uninstall(repository: &Repository, console: &Console) -> Result<Status, Failure> {
    replace_our_attributes(repository, "")?;
    for key in KEYS {
        if repository.line(&["config", "--local", "--get", key]).is_ok() {
            repository.line(&["config", "--local", "--unset-all", key])?;
        }
    }
    console.say("git shows and merges programs as it did before\n");
    Ok(Status::Yes)
}

/// The block stays where it is, so that the user's lines after it still win.
fn replace_our_attributes(repository: &Repository, block: &str) -> Result<(), Failure> {
    let path = repository.raw_line(&["rev-parse", "--git-path", "info/attributes"])?;
    let path = repository.on_disk(&paths::from_bytes(&path));
    let content = match fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        content => content.map_err(Failure::read(&path))?,
    };
    let find = |text: &str| memchr::memmem::find(&content, text.as_bytes());
    let content = match find(BEGIN).zip(find(END)).filter(|(begin, end)| begin < end) {
        Some((begin, end)) => {
            // An editor may have changed the line ends around the block, or dropped them.
            let (lines, after) = (&content[..begin], &content[end + END.len()..]);
            let before = lines.strip_suffix(b"\r\n").or(lines.strip_suffix(b"\n")).unwrap_or(lines);
            let after = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n")).unwrap_or(after);
            let joins_lines = before.last().is_some_and(|&end| end != b'\n') && !after.is_empty();
            [if joins_lines && block.is_empty() { lines } else { before }, block.as_bytes(), after]
                .concat()
        }
        None if block.is_empty() => return Ok(()),
        None => [&content, block.as_bytes()].concat(),
    };
    if content.is_empty() {
        return fs::remove_file(&path).map_err(Failure::write(&path));
    }
    fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(Failure::write(&path))?;
    staging::write(&path, &content).map(drop)
}

/// Git starts a process for each version of a claimed file, and our attributes override the user's.
/// So only what can be a program is claimed.
fn patterns(repository: &Repository) -> Result<Vec<String>, Failure> {
    let mut patterns = vec![format!("**/{PROGRAM_FOLDER}/*.asset"), "*.udonjson".to_owned()];
    let is_claimed = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        extension == "udonjson" || (extension == "asset" && is_in_program_folder(path))
    };
    for path in programs(repository)?.iter().filter(|path| !is_claimed(path)) {
        let escaped = paths::to_bytes(path)
            .iter()
            .flat_map(|byte| is_wildcard(byte).then_some(b'\\').into_iter().chain([*byte]));
        patterns.push(quoted(&[b'/'].into_iter().chain(escaped).collect::<Vec<_>>()));
    }
    patterns.dedup();
    Ok(patterns)
}

/// The compiled programs of the work tree, or where there is none, of `HEAD`.
fn programs(repository: &Repository) -> Result<Vec<PathBuf>, Failure> {
    let is_program = |head: &[u8]| matches!(FileKind::of(head), FileKind::Program(format) if format != Format::Text);
    let place = match repository.has_work_tree {
        true => Place::WorkTree,
        false => Place::head(repository)?,
    };
    let files = Revision::new(&Store::of(repository)?, &place)?;
    let paths = files.list(Path::new("")).into_iter().flatten();
    let paths = paths.filter(|path| is_compiled(Role::of(path)));
    Ok(paths.filter(|path| files.head(path).is_ok_and(|head| is_program(&head))).collect())
}
