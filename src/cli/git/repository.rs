//! Runs git itself, with no shell between.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use udonasm::Limit;

use super::paths;
use crate::cli::failure::Failure;

/// These would change what our patterns match.
const PATHSPEC_VARIABLES: [&str; 4] =
    ["GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"];

/// The default runs git in the current folder.
#[derive(Clone, Default)]
pub struct Repository {
    /// The way from the current folder up to the top of the work tree, such as `../../`.
    pub to_root: Vec<u8>,
    /// The way down again, such as `Assets/Scripts/`.
    pub from_root: Vec<u8>,
    pub has_work_tree: bool,
}

impl Repository {
    pub fn current() -> Result<Self, Failure> {
        let here = Self::default();
        Ok(Self {
            to_root: here.raw_line(&["rev-parse", "--show-cdup"])?,
            from_root: here.raw_line(&["rev-parse", "--show-prefix"])?,
            has_work_tree: here.line(&["rev-parse", "--is-inside-work-tree"])? == "true",
        })
    }

    /// Where a path of the repository is, seen from the current folder.
    pub fn on_disk(&self, path: &Path) -> PathBuf {
        paths::from_bytes(&self.to_root).join(path)
    }

    pub fn line(&self, arguments: &[impl AsRef<OsStr>]) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&self.raw_line(arguments)?).into_owned())
    }

    pub fn raw_line(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, Failure> {
        let mut output = self.run(arguments)?;
        output.pop_if(|last| *last == b'\n');
        Ok(output)
    }

    /// The output of a command with `-z`.
    pub fn fields(&self, arguments: &[&OsStr]) -> Result<Vec<Vec<u8>>, Failure> {
        let output = self.run(arguments)?;
        let fields = output.split_inclusive(|&byte| byte == 0);
        Ok(fields.map(|field| field.strip_suffix(&[0]).unwrap_or(field).to_vec()).collect())
    }

    /// A blob as git would write it to `path`: out of LFS, and with the work tree's line ends.
    pub fn checked_out(&self, path: &Path, blob: &str) -> Result<Vec<u8>, Failure> {
        let mut option = OsString::from("--path=");
        option.push(paths::with_slashes(path));
        self.run(&["cat-file".into(), "--filters".into(), option, blob.into()])
    }

    /// Git, at the top of the work tree.
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(paths::from_bytes(&self.to_root));
        // Without this, Git for Windows can't read a file whose path has over 260 characters.
        command.args(["-c", "core.longpaths=true"]);
        for variable in PATHSPEC_VARIABLES {
            command.env_remove(variable);
        }
        command
    }

    /// Output stops just past the input-size limit.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, Failure> {
        let mut child = self
            .command()
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(Failure::GitMissing)?;
        let stdout = child.stdout.take();
        let limit = Limit::INPUT_SIZE.maximum();
        let mut output = Vec::new();
        // Each pipe is served at once, so that git never waits on a full one.
        let ended = std::thread::scope(|scope| {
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
