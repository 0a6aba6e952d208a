//! Wildcards on Windows, whose shells leave them to the program.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap::CommandFactory;

/// The command line of `A`, as a Unix shell would have passed it.
pub fn arguments<A: CommandFactory>() -> Vec<OsString> {
    let typed: Vec<_> = env::args_os().collect();
    let has_patterns = cfg!(windows) && typed.iter().any(|it| is_pattern(it));
    if has_patterns && only_inputs_are_patterns(A::command(), &typed) {
        return wild::args_os().collect();
    }
    typed
}

fn is_pattern(argument: &OsStr) -> bool {
    argument.as_encoded_bytes().iter().any(|it| b"*?[".contains(it))
}

/// `wild` expands every argument or none, and PowerShell drops the quotes that would shield one. So
/// it must not see an option's value, a search word or git's pathspec that looks like a pattern, nor
/// brackets, which are common in the names of Unity's files.
pub(super) fn only_inputs_are_patterns(mut command: clap::Command, typed: &[OsString]) -> bool {
    // `diff *.asset` lacks an argument until it is expanded.
    let Ok(matches) = command.clone().ignore_errors(true).try_get_matches_from(typed) else {
        return false;
    };
    let Some((name, matches)) = matches.subcommand() else { return false };
    // A command gets its arguments only when it is built.
    command.build();
    let inputs = (command.find_subcommand(name).into_iter())
        .flat_map(clap::Command::get_positionals)
        .filter_map(|it| matches.try_get_many::<PathBuf>(it.get_id().as_str()).ok().flatten())
        .flatten()
        .map(|it| it.as_os_str());
    let wanted = inputs.filter(|it| is_pattern(it) && !it.as_encoded_bytes().contains(&b'['));
    wanted.count() == typed.iter().filter(|it| is_pattern(it)).count()
}
