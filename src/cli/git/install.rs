//! `udonasm git install` and `uninstall`. Only files inside `.git` change, so nothing is committed
//! that would trouble a clone without udonasm.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::changes::ASSETS;
use super::repository::{Repository, quoted};
use super::textconv::is_binary;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Status};
use crate::cli::inputs::{PROGRAM_FOLDER, may_be_program, read_head};
use crate::cli::outputs::Staged;

const BEGIN: &str = "\n# Added by `udonasm git install`.\n";
const END: &str = "# End of udonasm's lines.\n";
const DRIVER: &str = "diff=udonasm";
const TEXTCONV_KEY: &str = "diff.udonasm.textconv";
const HUNK_HEADER_KEY: &str = "diff.udonasm.xfuncname";

/// Git's own rule for hunk headers, and local labels too.
const HUNK_HEADER: &str = "^[@A-Za-z_$].*$";

/// A name that stands for any asset, to ask git how the user has them diffed.
const PROBE: &str = "Assets/udonasm-probe.asset";

pub fn install(repository: &Repository, console: &Console) -> Result<Status, Failure> {
    let program = std::env::current_exe().map_err(Failure::read(Path::new("udonasm")))?;
    // Git runs this through its own `sh`, on Windows too.
    let program =
        program.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").replace('\'', r"'\''");
    repository.line(&["config", "--local", TEXTCONV_KEY, &format!("'{program}' git textconv")])?;
    repository.line(&["config", "--local", HUNK_HEADER_KEY, HUNK_HEADER])?;
    // Earlier lines of ours go first, so that git answers with the user's own attributes.
    let (path, others) = remove_our_attributes(repository)?;
    let lines = attribute_lines(repository)?.join("\n");
    fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(Failure::write(&path))?;
    Staged::new(
        &path,
        &[&others, BEGIN.as_bytes(), lines.as_bytes(), b"\n", END.as_bytes()].concat(),
    )?
    .commit()?;
    console.say(
        "`git diff`, `git show` and `git log -p` now show programs as text in this repository\n",
    );
    Ok(Status::Yes)
}

pub fn uninstall(repository: &Repository, console: &Console) -> Result<Status, Failure> {
    remove_our_attributes(repository)?;
    for key in [TEXTCONV_KEY, HUNK_HEADER_KEY] {
        if repository.line(&["config", "--local", "--get", key]).is_ok() {
            repository.line(&["config", "--local", "--unset-all", key])?;
        }
    }
    console.say("git shows programs as it did before\n");
    Ok(Status::Yes)
}

/// Returns the attribute file, and what is left in it.
fn remove_our_attributes(repository: &Repository) -> Result<(PathBuf, Vec<u8>), Failure> {
    let path =
        repository.on_disk(&repository.line(&["rev-parse", "--git-path", "info/attributes"])?);
    let mut content = match fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        content => content.map_err(Failure::read(&path))?,
    };
    let find = |text: &str| memchr::memmem::find(&content, text.as_bytes());
    if let Some((begin, end)) = find(BEGIN).zip(find(END)).filter(|(begin, end)| begin < end) {
        let end = end + END.len();
        let separates_lines = begin > 0 && content[begin - 1] != b'\n' && end < content.len();
        content.drain(begin + usize::from(separates_lines)..end);
        match content.is_empty() {
            true => fs::remove_file(&path).map_err(Failure::write(&path))?,
            false => Staged::new(&path, &content)?.commit()?,
        }
    }
    Ok((path, content))
}

/// Claims every asset where passing the others through leaves their diffs as they were, and
/// otherwise only Unity's program folder and the programs that are elsewhere today.
fn attribute_lines(repository: &Repository) -> Result<Vec<String>, Failure> {
    let mut paths = vec![PROBE.to_owned()];
    paths.extend(repository.fields(
        &["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ASSETS],
        &[],
    )?);
    let answers =
        repository.fields(&["check-attr", "-z", "--stdin", "diff"], paths.join("\0").as_bytes())?;
    let settings: Vec<_> =
        answers.as_chunks().0.iter().map(|[path, _, setting]| (path, setting.as_str())).collect();
    // Git converts line ends before it hands a file over, which would show in the other assets.
    let converts_line_ends =
        repository.line(&["config", "--bool", "core.autocrlf"]).is_ok_and(|value| value == "true");
    let claims_all = !converts_line_ends
        && settings.first().is_some_and(|(_, setting)| *setting == "unspecified");
    let mut lines = vec![match claims_all {
        true => format!("*.asset {DRIVER}"),
        false => format!("**/{PROGRAM_FOLDER}/*.asset {DRIVER}"),
    }];
    for (path, setting) in settings.into_iter().skip(1) {
        let head = read_head(&repository.on_disk(path)).unwrap_or_default();
        let is_in_folder =
            Path::new(path).parent().is_some_and(|folder| folder.ends_with(PROGRAM_FOLDER));
        let attribute = match (may_be_program(Path::new(path), &head), claims_all, setting) {
            (true, false, _) if !is_in_folder => DRIVER.to_owned(),
            (true, ..) | (false, false, _) => continue,
            (false, true, "unspecified") if !is_binary(&head) => continue,
            (false, true, "unspecified") => "!diff".to_owned(),
            (false, true, "unset") => "-diff".to_owned(),
            (false, true, "set") => "diff".to_owned(),
            (false, true, driver) => format!("diff={driver}"),
        };
        let escaped: String = path
            .chars()
            .flat_map(|character| {
                "*?[\\".contains(character).then_some('\\').into_iter().chain([character])
            })
            .collect();
        lines.push(format!("{} {attribute}", quoted(&format!("/{escaped}"))));
    }
    Ok(lines)
}
