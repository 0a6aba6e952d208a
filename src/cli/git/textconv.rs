//! `udonasm git textconv`. Git gives up on its whole diff if this fails, so whatever can't be
//! shown as a program is shown as it is.

use std::fs::File;
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};
use udonasm::project::may_be_program;
use udonasm::report::View;
use udonasm::{Error, Input, printable};

use crate::cli::console::Console;
use crate::cli::disk::read_file;
use crate::cli::failure::{Failure, Status};

pub fn run(path: &Path, view: View, console: &Console) -> Result<Status, Failure> {
    match read_file(path) {
        Ok(bytes) => console.print(converted(path, bytes, view))?,
        // Too large to be a program, or gone.
        Err(_) => {
            _ = File::open(path).and_then(|mut it| io::copy(&mut it, &mut io::stdout().lock()))
        }
    }
    Ok(Status::Yes)
}

fn converted(path: &Path, bytes: Vec<u8>, view: View) -> Vec<u8> {
    let heading = match may_be_program(path, &bytes).then(|| program_text(path, &bytes, view)) {
        Some(Ok(text)) => return text.into(),
        Some(Err(Error::NoProgram)) if !bytes.is_empty() => return "# no program\n".into(),
        None | Some(Err(Error::NotAProgram | Error::NotCompiled | Error::NoProgram)) => {
            String::new()
        }
        Some(Err(error)) => format!("# unreadable: {}\n", printable(&error.to_string())),
    };
    // Once a file is converted, git no longer keeps binary content off the terminal.
    if is_binary(&bytes) {
        let checksum = const_hex::encode(&Sha256::digest(&bytes)[..8]);
        return format!("{heading}Binary file, {} bytes, checksum {checksum}\n", bytes.len())
            .into();
    }
    // Git hands a blob over with the line ends of its `eol` attribute, which the file on disk may
    // not have. Every line of an unreadable program would then differ.
    match str::from_utf8(&bytes) {
        Ok(text) if !heading.is_empty() => (heading + &text.replace("\r\n", "\n")).into(),
        _ => [heading.into(), bytes].concat(),
    }
}

fn program_text(path: &Path, bytes: &[u8], view: View) -> Result<String, Error> {
    let input = Input::read_as(path, bytes)?;
    if input.text().is_some() {
        return Err(Error::NotCompiled);
    }
    let extras = input.extras().map(|it| printable(it).into_owned());
    let program = input.into_program(None)?;
    let is_csharp = view == View::CSharp || (view == View::AsWritten && !program.is_handwritten());
    let (text, comment) = match is_csharp.then(|| udonasm::review_csharp(&program)) {
        // One that is too large for C# still has its instructions.
        None | Some(Err(Error::Limit(_))) => (udonasm::review_text(&program)?, "#"),
        Some(class) => (class?, "//"),
    };
    Ok(extras.map(|it| format!("{comment} Also in the file: {it}\n")).unwrap_or_default() + &text)
}

/// By git's own rule.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().take(8000).any(|&byte| byte == 0)
}
