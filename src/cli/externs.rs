//! `udonasm externs`

use std::fmt::Write;

use udonasm::{Direction, printable};

use super::context::Context;
use super::failure::{Failure, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Parts of the signature, in any order and any case
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let api = context.api()?.ok_or(Failure::Usage(
        "`externs` searches the API list; name it with `--api FILE` or UDONASM_API",
    ))?;
    let found = api.search(&arguments.words);
    if found.is_empty() {
        context.console.say("no extern has all of these words in its signature\n");
        return Ok(Status::No);
    }
    let mut text = String::new();
    for (signature, found) in found {
        let _ = writeln!(text, "{}", printable(signature));
        for (number, parameter) in (1..).zip(&found.parameters) {
            let direction = match parameter.direction {
                Direction::In => "in",
                Direction::Out => "out",
                _ => "in, out",
            };
            let _ = writeln!(
                text,
                "    push {number}: {}: %{} ({direction})",
                printable(&parameter.name),
                printable(&parameter.type_name)
            );
        }
    }
    context.console.print(text).map(|()| Status::Yes)
}
