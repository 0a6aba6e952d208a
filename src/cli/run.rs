//! `udonasm run`

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use udonasm::printable;
use udonasm::report::{fault_details, needs_value};
use udonasm::vm::{Cause, Error, Level, Machine};

use super::context::Context;
use super::failure::{Failure, Status};
use super::inputs::Source;

/// A traced instruction takes a hundred times as long, so an endless loop must stop sooner.
const DEFAULT_TRACED_STEPS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly text or a compiled program; `-` for standard input
    #[arg(value_name = "FILE")]
    path: PathBuf,

    /// Set a variable before any event runs. VALUE is a literal, such as 5, true or '"text"'
    #[arg(long = "set", value_name = "VAR=VALUE", value_parser = assignment)]
    settings: Vec<(String, String)>,

    /// Run an exported event, after `_onEnable` and `_start`
    #[arg(long = "event", value_name = "NAME")]
    events: Vec<String>,

    /// At the end, print a variable's value as a literal on a line of its own
    #[arg(long = "print", value_name = "VAR")]
    printed: Vec<String>,

    /// Make an extern give VALUE and do nothing else. One with no result needs no value
    #[arg(long = "stub", value_name = "SIGNATURE[=VALUE]")]
    stubs: Vec<String>,

    /// Show each instruction with the values that it touches, on standard error
    #[arg(long)]
    trace: bool,

    /// Stop after this many instructions [default: 100000000, or 1000000 with --trace]
    #[arg(long, value_name = "COUNT")]
    max_steps: Option<u64>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let (path, console) = (arguments.path.as_path(), &context.console);
    let source = Source::named(path)?;
    let input = source.read()?;
    source.refuse_unknown_constants(&input)?;
    input.notes().iter().for_each(|note| console.note(path, note));
    let listing = context.listing(path, input)?.informed(&source.project, &source.inside);
    let streams = RefCell::new(Streams::new());
    let mut machine = Machine::new(listing.program()).map_err(refusal(path))?;
    if !arguments.settings.is_empty() || !arguments.stubs.is_empty() {
        machine.set_api(context.api()?);
    }
    prepare(&mut machine, arguments, context)?;
    machine.on_log(|level, message| streams.borrow_mut().log(level, message));
    if arguments.trace {
        let (statements, streams) = (listing.statements(), &streams);
        machine.on_step(move |step| {
            let mut streams = streams.borrow_mut();
            if let Some(statement) = statements.get(&step.address) {
                writeln!(streams.stderr()?, "# {statement}")?;
            }
            writeln!(streams.stderr()?, "{step}")
        });
    }
    let mut events = arguments.events.iter();
    let outcome =
        machine.start().and_then(|()| events.try_for_each(|name| machine.run_event(name)));
    let flushed = streams.borrow_mut().flush();
    let written = match outcome {
        Ok(()) => {
            flushed.and_then(|()| print(&machine, &arguments.printed, &mut streams.borrow_mut()))
        }
        Err(Error::Fault(fault)) => match fault.cause {
            Cause::Output(cause) => Err(cause),
            _ => {
                let details = fault_details(&fault, &listing) + &help(&fault.cause);
                let status = console.fail(&refusal(path)(Error::Fault(fault)));
                console.say(&details);
                return Ok(status);
            }
        },
        Err(other) => return Err(refusal(path)(other)),
    };
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Stdout(cause)),
        _ => Ok(Status::Yes),
    }
}

fn refusal(path: &Path) -> impl Fn(Error) -> Failure {
    |cause| Failure::Run { path: path.to_owned(), cause: Box::new(cause) }
}

/// Applies the options, and checks every name before anything runs.
fn prepare(machine: &mut Machine, arguments: &Arguments, context: &Context) -> Result<(), Failure> {
    let (path, console) = (arguments.path.as_path(), &context.console);
    let explain = |option: &str, name: &str, error: Error| {
        if let Error::Literal(report) = &error {
            console.findings(Path::new(&format!("{option} {name}")), report);
            console
                .note(path, r#"a string needs quotes that the shell keeps, as in 'name="text"'"#);
        }
        refusal(path)(error)
    };
    for (variable, literal) in &arguments.settings {
        machine
            .set_literal(variable, literal)
            .map_err(|error| explain("--set", variable, error))?;
    }
    for stub in &arguments.stubs {
        let (signature, result) = stub.split_once('=').unwrap_or((stub, ""));
        machine.stub(signature, result).map_err(|error| explain("--stub", signature, error))?;
    }
    arguments
        .events
        .iter()
        .try_for_each(|name| machine.check_event(name))
        .map_err(refusal(path))?;
    arguments
        .printed
        .iter()
        .try_for_each(|name| machine.get(name).map(drop))
        .map_err(refusal(path))?;
    let starts = ["_onEnable", "_start"].map(|name| machine.check_event(name));
    for error in starts.iter().filter_map(|start| start.as_ref().err()) {
        if matches!(error, Error::UnexportedEvent(_)) {
            console.warn(path, error);
        }
    }
    if starts.iter().all(Result::is_err)
        && arguments.events.is_empty()
        && arguments.printed.is_empty()
    {
        console.note(path, "nothing runs at the start; name an event with `--event`");
    }
    let usual = if arguments.trace { DEFAULT_TRACED_STEPS } else { Machine::DEFAULT_MAX_STEPS };
    machine.set_max_steps(arguments.max_steps.unwrap_or(usual));
    Ok(())
}

fn print(machine: &Machine, variables: &[String], streams: &mut Streams) -> io::Result<()> {
    for value in variables.iter().filter_map(|name| machine.get(name).ok()) {
        writeln!(streams.stdout()?, "{value}")?;
    }
    streams.flush()
}

fn help(cause: &Cause) -> String {
    match cause {
        Cause::UnknownExtern(signature) if signature.contains(".__") => {
            let value = if needs_value(signature) { "=VALUE" } else { "" };
            format!("help: to run past it, add `--stub {}{value}`\n", printable(signature))
        }
        Cause::StepLimit(_) => "help: if the program does end, raise `--max-steps`\n".to_owned(),
        _ => String::new(),
    }
}

/// Both outputs, buffered. One is flushed before the other is used, so lines keep their order.
struct Streams {
    stdout: BufWriter<io::Stdout>,
    stderr: BufWriter<io::Stderr>,
    is_interactive: bool,
}

impl Streams {
    fn new() -> Self {
        Self {
            stdout: BufWriter::new(io::stdout()),
            stderr: BufWriter::new(io::stderr()),
            is_interactive: io::stdout().is_terminal(),
        }
    }

    fn stdout(&mut self) -> io::Result<&mut dyn Write> {
        self.stderr.flush()?;
        Ok(&mut self.stdout)
    }

    fn stderr(&mut self) -> io::Result<&mut dyn Write> {
        self.stdout.flush()?;
        Ok(&mut self.stderr)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush().and(self.stderr.flush())
    }

    fn log(&mut self, level: Level, message: &str) -> io::Result<()> {
        let (stream, label) = match level {
            Level::Info => (self.stdout()?, ""),
            Level::Warning => (self.stderr()?, "warning: "),
            _ => (self.stderr()?, "error: "),
        };
        stream.write_all(label.as_bytes())?;
        for piece in message.split_inclusive(['\n', '\t']) {
            let text =
                piece.strip_suffix("\r\n").or(piece.strip_suffix(['\n', '\t'])).unwrap_or(piece);
            write!(stream, "{}{}", printable(text), &piece[text.len()..])?;
        }
        writeln!(stream)?;
        if self.is_interactive { self.flush() } else { Ok(()) }
    }
}
