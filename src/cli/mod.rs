//! Arguments, files and the terminal.

mod api;
mod asm;
mod batch;
mod check;
mod console;
mod context;
mod decompile;
mod diff;
mod disasm;
mod disk;
mod explain;
mod explore;
mod externs;
mod failure;
mod fmt;
mod git;
mod info;
mod inputs;
mod lsp;
mod outputs;
mod places;
mod review;
mod run;
mod staging;
mod test;
mod unity;
mod verify;
mod wildcards;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use self::console::Console;
use self::context::Context;
use self::failure::{Failure, Status};

/// Assembles, disassembles, diffs and runs Udon programs, without Unity.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for yes; 1 for no (errors in the text, a difference, a fault); 2 if the job \
                  couldn't be done.\n\nExample:\n  udonasm asm hello.uasm -o hello.asset"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: ColorChoice,

    /// The SDK's API list, as JSON or xz, in place of the installed one; empty for none
    #[arg(
        long,
        global = true,
        env = "UDONASM_API",
        value_name = "FILE",
        help_heading = "Global options"
    )]
    api: Option<std::ffi::OsString>,
}

// Only the command that is run has its options built. So a struct of options has no doc comment,
// which would replace the command's own.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile assembly text to a Unity asset
    #[command(
        after_help = "Example:\n  udonasm asm door.uasm -o Assets/SerializedUdonPrograms/door.asset"
    )]
    Asm(asm::Arguments),
    /// Turn a compiled program into text that assembles to the same file
    #[command(after_help = "Example:\n  udonasm disasm door.asset --addresses -o door.uasm")]
    Disasm(disasm::Arguments),
    /// Turn a program into C# that does the same
    #[command(
        after_help = "Example:\n  udonasm decompile Assets/SerializedUdonPrograms -o decompiled"
    )]
    Decompile(decompile::Arguments),
    /// Prove that compiled programs come back from their text, writing nothing
    #[command(after_help = "Example:\n  udonasm verify MyWorld")]
    Verify(verify::Arguments),
    /// Show how two programs, or two folders of them, differ
    #[command(
        after_help = "Example:\n  udonasm diff old.asset new.asset --format html > review.html"
    )]
    Diff(diff::Arguments),
    /// Report errors and warnings, writing nothing
    #[command(after_help = "Example:\n  udonasm check door.uasm --deny-warnings")]
    Check(check::Arguments),
    /// Say what a program, a scene, a package or a project holds and can do
    #[command(after_help = "Example:\n  udonasm info Door.unitypackage --details")]
    Info(info::Arguments),
    /// Find each Udon exception of a log in its program, and say what went wrong
    #[command(after_help = "Example:\n  udonasm explain output_log.txt MyWorld")]
    Explain(explain::Arguments),
    /// Format assembly text in place
    #[command(after_help = "Example:\n  udonasm fmt --check src")]
    Fmt(fmt::Arguments),
    /// Run a program's events without Unity
    #[command(
        after_help = "Example:\n  udonasm run door.uasm --set speed=2.5 --event _interact --print open\n\n\
            Whatever their order, every --set comes first, then each --event, then each --print.\n\
            For steps in an order of your own, several behaviours, time or players, write a\n\
            scenario for `udonasm test`."
    )]
    Run(run::Arguments),
    /// Run scenarios: several behaviours, with players, a clock and a network
    #[command(after_help = "Example:\n  udonasm test examples --junit results.xml")]
    Test(test::Arguments),
    /// Play a scene many times on a lagging network, and find its sync bugs
    #[command(after_help = "Example:\n  udonasm explore Assets/Scenes/Hall.unity --save Tests")]
    Explore(explore::Arguments),
    /// Review programs in git
    #[command(subcommand, after_help = "Example:\n  udonasm git diff main HEAD")]
    Git(git::Command),
    /// Search externs and events, and show what to push or declare
    #[command(after_help = "Example:\n  udonasm externs transform position")]
    Externs(externs::Arguments),
    /// Install the SDK's API list, for checking externs and naming enum members
    #[command(subcommand, after_help = "Example:\n  udonasm api install")]
    Api(api::Command),
    /// Serve an editor: diagnostics, completion, hover, rename and more
    #[command(
        after_help = "An editor starts this, and speaks to it on standard input and output.\n\nExample:\n  udonasm lsp"
    )]
    Lsp(lsp::Arguments),
    /// Print a script that completes udonasm's commands in a shell
    #[command(after_help = "Example:\n  udonasm completions powershell >> $PROFILE")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    // glibc maps each large block afresh, and pays for every page again, until it has freed a
    // larger one. After this it reuses them, as other allocators do: a tenth of `disasm`'s time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    let arguments = Arguments::parse_from(wildcards::arguments::<Arguments>());
    let api_path = arguments.api.map(PathBuf::from);
    let context = Context::new(Console::new(arguments.color), api_path);
    let status = match arguments.command {
        Command::Asm(arguments) => asm::run(&arguments, &context),
        Command::Disasm(arguments) => disasm::run(&arguments, &context),
        Command::Decompile(arguments) => decompile::run(&arguments, &context),
        Command::Verify(arguments) => verify::run(&arguments, &context),
        Command::Diff(arguments) => diff::run(&arguments, &context),
        Command::Check(arguments) => check::run(&arguments, &context),
        Command::Info(arguments) => info::run(&arguments, &context),
        Command::Explain(arguments) => explain::run(&arguments, &context),
        Command::Fmt(arguments) => fmt::run(&arguments, &context),
        Command::Run(arguments) => run::run(&arguments, &context),
        Command::Test(arguments) => test::run(&arguments, &context),
        Command::Explore(arguments) => explore::run(&arguments, &context),
        Command::Git(command) => git::run(&command, &context),
        Command::Externs(arguments) => externs::run(&arguments, &context),
        Command::Api(command) => api::run(&command, &context),
        Command::Lsp(arguments) => lsp::run(&arguments, &context),
        Command::Completions { shell } => completions(shell, &context),
    };
    ExitCode::from(status.unwrap_or_else(|failure| context.console.fail(&failure)) as u8)
}

fn completions(shell: clap_complete::Shell, context: &Context) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "udonasm", &mut script);
    context.console.print(&script).map(|()| Status::Yes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_are_expanded_only_in_inputs() {
        for (line, is_expanded) in [
            ("check *.uasm", true),
            ("--color never check a.uasm lib\\door?.uasm --deny-warnings", true),
            ("asm *.uasm -o out", true),
            ("diff Lamp-*.zip", true),
            ("explain output_log*.txt World", true),
            ("test *.yaml --filter door", true),
            ("asm door.uasm -o *.asset", false),
            ("test examples --filter *", false),
            ("test *.yaml --filter why?", false),
            ("run door.uasm --set name=*", false),
            ("externs op_*", false),
            ("git diff -- *.asset", false),
            ("git textconv what?.asset", false),
            ("check Door[1].asset", false),
            ("check Door[1].asset *.uasm", false),
        ] {
            let typed = Vec::from_iter(format!("udonasm {line}").split(' ').map(Into::into));
            let answer = wildcards::only_inputs_are_patterns(Arguments::command(), &typed);
            assert_eq!(answer, is_expanded, "{line}");
        }
    }
}
