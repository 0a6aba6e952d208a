//! What every command shares: the console, and the API list once it is needed.

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use udonasm::{Api, Input, Listing, Report};

use super::api::installed_path;
use super::console::Console;
use super::disk::read_file;
use super::failure::Failure;

pub struct Context {
    pub console: Console,
    api_path: Option<PathBuf>,
    api: OnceLock<Api>,
    api_mention: Once,
}

impl Context {
    /// An empty `api_path` stands for no list, and `None` for the installed one.
    pub fn new(console: Console, api_path: Option<PathBuf>) -> Self {
        let api_path = match api_path {
            Some(path) => Some(path).filter(|path| !path.as_os_str().is_empty()),
            None => installed_path().filter(|path| path.exists()),
        };
        Self { console, api_path, api: OnceLock::new(), api_mention: Once::new() }
    }

    /// Says how to get the API list if there is none, once in a run.
    pub fn mention_api(&self, reason: &str) {
        if self.api_path.is_none() {
            let say =
                || self.console.say(&format!("note: {reason}; `udonasm api install` gets it\n"));
            self.api_mention.call_once(say);
        }
    }

    /// Follows findings that the API list would have made more exact.
    pub fn mention_api_after(&self, report: &Report) {
        let vague = ["stack-underflow", "stack-leftover", "malformed-extern"];
        if report.codes().any(|code| vague.contains(&code)) {
            self.mention_api("the API list tells exactly what each extern takes");
        }
    }

    /// Only the jobs that use the list read it.
    pub fn api(&self) -> Result<Option<&Api>, Failure> {
        if let (Some(path), None) = (&self.api_path, self.api.get()) {
            let api = Api::parse(&read_file(path)?).map_err(|cause| match installed_path() {
                Some(installed) if installed == *path => {
                    Failure::InstalledApi { path: installed, cause }
                }
                _ => Failure::Api { path: path.clone(), cause },
            })?;
            self.api.get_or_init(|| api);
        }
        Ok(self.api.get())
    }

    /// The program of an input, assembled if it is text.
    pub fn listing(&self, path: &Path, input: Input) -> Result<Listing, Failure> {
        let api = if input.text().is_some() { self.api()? } else { None };
        Listing::new(input, api).map_err(Failure::input(path))
    }
}
