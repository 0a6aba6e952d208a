//! `udonasm test`

pub mod files;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use udonasm::printable;
use udonasm::report::{Profile, failure_text};
use udonasm::vm::Machine;
use udonasm::world::Scenario;

use super::context::Context;
use super::failure::{Failure, Status, shown};
use super::outputs::{Overwrite, Product};
use super::staging;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, or folders to search for `*.udontest.yaml`
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Run only the tests whose name holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// Fail a test in which one event runs more instructions than this
    #[arg(long, value_name = "COUNT", default_value_t = Machine::DEFAULT_MAX_STEPS)]
    max_steps: u64,

    /// Also write the results as JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// List what each method spent, what an idle frame and the worst one cost, and the bytes sent
    #[arg(long)]
    profile: bool,

    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    if let Some(path) = &arguments.junit {
        arguments.overwrite.check(path, Product::JUnit)?;
    }
    let (mut report, mut seen) = (Report::new("udonasm"), HashSet::new());
    for found in arguments.paths.iter().flat_map(|path| files::find(path)) {
        if found
            .as_ref()
            .is_ok_and(|path| !seen.insert(path.canonicalize().unwrap_or(path.clone())))
        {
            continue;
        }
        let name = found.as_deref().map_or_else(|_| "files".to_owned(), shown);
        let mut suite = TestSuite::new(&name);
        match found.and_then(|path| run_file(&path, arguments, context)) {
            Ok(cases) => suite.add_test_cases(cases),
            Err(failure @ Failure::Stdout(_)) => return Err(failure),
            Err(failure) => {
                context.console.fail(&failure);
                let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
                status.set_message(failure.to_string());
                suite.add_test_case(TestCase::new(name, status))
            }
        };
        report.add_test_suite(suite);
    }
    let Report { tests, failures, errors, .. } = report;
    if report.test_suites.len() > 1 {
        let wrong = if errors > 0 {
            format!("; {errors} of the files can't be run")
        } else {
            String::new()
        };
        let result = result(tests - failures - errors, failures, errors == 0, context);
        context
            .console
            .print(format!("all {} files: {result}{wrong}\n", report.test_suites.len()))?;
    }
    if let Some(path) = &arguments.junit {
        let xml = report
            .to_string()
            .map_err(|cause| Failure::write(path)(std::io::Error::other(cause)))?;
        // XML has no way to hold these two, and the writer drops only the control characters.
        let xml = xml.replace('\u{FFFE}', r"\u{fffe}").replace('\u{FFFF}', r"\u{ffff}");
        staging::write(path, xml.as_bytes())?;
    }
    match (tests, failures, errors) {
        (0, ..) => Err(Failure::Usage("no test's name holds the text of `--filter`")),
        (_, 0, 0) => Ok(Status::Yes),
        (_, _, 0) => Ok(Status::No),
        _ => Ok(Status::Trouble),
    }
}

fn run_file(
    path: &Path,
    arguments: &Arguments,
    context: &Context,
) -> Result<Vec<TestCase>, Failure> {
    let loaded = files::load(path, Scenario::read, context)?;
    let mut suite = loaded.prepare(context.api()?).map_err(files::wrong(path))?;
    suite.setup().max_steps(arguments.max_steps);
    if arguments.profile {
        suite.setup().profile();
    }
    let mut profile = Profile::default();
    let wanted = arguments.filter.as_deref().unwrap_or_default();
    let tests: Vec<_> = suite.tests().filter(|(name, _)| name.contains(wanted)).collect();
    let plural = if tests.len() == 1 { "" } else { "s" };
    context.console.print(format!("running {} test{plural} in {}\n", tests.len(), shown(path)))?;
    for warning in loaded.warnings() {
        context.console.print(format!("note: {}\n", printable(warning)))?;
    }
    let (mut cases, mut explanations, mut failed) = (Vec::new(), String::new(), String::new());
    for (name, run) in tests {
        let name = printable(name);
        context.console.print(format!("test {name} ... "))?;
        let outcome = run();
        context.console.print(format!("{}\n", verdict(outcome.failure.is_none(), context)))?;
        let mut status = TestCaseStatus::success();
        if let Some(failure) = &outcome.failure {
            let explanation = failure_text(failure, &shown(path), &loaded);
            let _ = write!(explanations, "\n---- {name} ----\n{explanation}");
            let _ = writeln!(failed, "    {name}");
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(explanation.lines().next().unwrap_or_default());
            status.set_description(explanation);
        }
        let mut case = TestCase::new(name.into_owned(), status);
        case.set_classname(shown(path));
        cases.push(case);
        profile.add(outcome);
    }
    let failures = failed.lines().count();
    if failures > 0 {
        context.console.print(format!("\nfailures:\n{explanations}\nfailures:\n{failed}"))?;
    }
    if arguments.profile {
        context.console.print(format!("\n{}", profile.table(&loaded)))?;
    }
    let result = result(cases.len() - failures, failures, true, context);
    context.console.print(format!("\ntest result: {result}\n\n")).map(|()| cases)
}

fn result(passed: usize, failed: usize, is_complete: bool, context: &Context) -> String {
    format!("{}. {passed} passed; {failed} failed", verdict(failed == 0 && is_complete, context))
}

fn verdict(has_passed: bool, context: &Context) -> String {
    let (word, color) =
        if has_passed { ("ok", AnsiColor::Green) } else { ("FAILED", AnsiColor::Red) };
    let style = if context.console.stdout_color { color.on_default() } else { Style::new() };
    format!("{style}{word}{style:#}")
}
