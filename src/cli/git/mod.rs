//! `udonasm git`

mod blobs;
mod changes;
mod churn;
mod diff;
mod install;
mod merge;
mod paths;
mod repository;
mod revision;
mod textconv;
mod unchanged;

use std::path::PathBuf;

use self::repository::Repository;
use super::context::Context;
use super::failure::{Failure, Status};
use super::review::Code;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Make `git diff`, `git show` and `git log -p` show programs readably in this repository, and
    /// `git merge` tell rebuilds from changes
    #[command(after_help = "Example:\n  udonasm git install")]
    Install(Code),
    /// Undo `install`
    #[command(after_help = "Example:\n  udonasm git uninstall")]
    Uninstall,
    /// Review every changed program; needs no set-up
    #[command(after_help = "Example:\n  udonasm git diff origin/main...HEAD --format markdown")]
    Diff(diff::Arguments),
    /// List the files that only a rebuild changed, so that restoring them loses nothing
    #[command(
        after_help = "Example:\n  udonasm git unchanged | git checkout -q --pathspec-from-file=-"
    )]
    Unchanged {
        /// End each path with a NUL, for `--pathspec-file-nul` and `xargs -0`
        #[arg(short = 'z')]
        nul: bool,
    },
    /// Print an asset as git shows it after `install`; git calls this itself
    #[command(after_help = "Example:\n  udonasm git textconv door.asset")]
    Textconv {
        #[command(flatten)]
        code: Code,
        /// Any asset
        #[arg(allow_hyphen_values = true)]
        file: PathBuf,
    },
    /// Merge three versions of an asset after `install`; git calls this itself
    #[command(
        after_help = "Example:\n  udonasm git merge base.asset ours.asset theirs.asset Assets/door.asset"
    )]
    Merge(merge::Arguments),
}

pub fn run(command: &Command, context: &Context) -> Result<Status, Failure> {
    match command {
        Command::Install(code) => {
            install::install(code.view(), &Repository::current()?, &context.console)
        }
        Command::Uninstall => install::uninstall(&Repository::current()?, &context.console),
        Command::Diff(arguments) => diff::run(arguments, &Repository::current()?, context),
        Command::Unchanged { nul } => unchanged::run(*nul, &Repository::current()?, context),
        Command::Textconv { code, file } => textconv::run(file, code.view(), &context.console),
        Command::Merge(files) => merge::run(files, &Repository::current()?, &context.console),
    }
}
