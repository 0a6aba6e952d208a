//! Runs git itself, with no shell between.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use udonasm::Limit;

use crate::cli::failure::Failure;

pub struct Repository {
    /// The way from the current folder up to the top of the work tree, such as `../../`.
    pub to_root: String,
    /// The way down again, such as `Assets/Scripts/`.
    pub from_root: String,
}

impl Repository {
    pub fn current() -> Result<Self, Failure> {
        let here = Self { to_root: String::new(), from_root: String::new() };
        Ok(Self {
            to_root: here.line(&["rev-parse", "--show-cdup"])?,
            from_root: here.line(&["rev-parse", "--show-prefix"])?,
        })
    }

    /// Where a path of the repository is, seen from the current folder.
    pub fn on_disk(&self, path: &str) -> PathBuf {
        PathBuf::from(&self.to_root).join(path)
    }

    pub fn line(&self, arguments: &[&str]) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&self.run(arguments, &[])?)
            .trim_end_matches(['\r', '\n'])
            .to_owned())
    }

    /// The output of a command with `-z`.
    pub fn fields(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<String>, Failure> {
        Ok(String::from_utf8_lossy(&self.run(arguments, input)?)
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }

    /// Runs at the top of the work tree. Output stops just past the input-size limit.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>, Failure> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.to_root).args(arguments).env_remove("GIT_LITERAL_PATHSPECS");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(Failure::GitMissing)?;
        let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
        let limit = Limit::INPUT_SIZE.maximum();
        let mut output = Vec::new();
        // Each pipe is served at once, so that git never waits on a full one.
        let ended = std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            scope.spawn(|| {
                stdout.map(|stdout| stdout.take(limit as u64 + 1).read_to_end(&mut output))
            });
            child.wait_with_output()
        });
        let ended = ended.map_err(Failure::GitMissing)?;
        if ended.status.success() || output.len() > limit {
            return Ok(output);
        }
        let command = arguments
            .first()
            .map(|name| name.as_ref().to_string_lossy().into_owned())
            .unwrap_or_default();
        Err(Failure::Git {
            command,
            message: String::from_utf8_lossy(&ended.stderr).trim().to_owned(),
        })
    }
}

/// In C's style, which git reads in lists of paths and in attribute files.
pub fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => {
            character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
        }
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
