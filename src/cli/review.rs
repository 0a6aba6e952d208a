//! The options and the output that `diff` and `git diff` share.

use std::path::PathBuf;

use indicatif::ProgressBar;
use udonasm::project::Project;
use udonasm::report::{Review, Reviewer, View};

use super::context::Context;
use super::disk::is_standard_stream;
use super::failure::{Failure, Status};
use super::inputs::Scenes;
use super::outputs::{Overwrite, Product};
use super::staging;

// How changed code is shown.
#[derive(clap::Args, Clone, Copy)]
pub struct Code {
    /// Show every program as C#, a handwritten one too
    #[arg(long, overrides_with = "instructions")]
    csharp: bool,

    /// Show every program as instructions [default: only a handwritten one]
    #[arg(long)]
    instructions: bool,
}

impl Code {
    pub fn view(self) -> View {
        match (self.csharp, self.instructions) {
            (true, _) => View::CSharp,
            (_, true) => View::Instructions,
            _ => View::AsWritten,
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    code: Code,

    #[command(flatten)]
    pub scenes: Scenes,

    /// Print the summary alone
    #[arg(long)]
    stat: bool,

    /// How to show the differences [default: by FILE's extension, or else text]
    #[arg(long)]
    format: Option<Format>,

    /// Write the review to this file, even if nothing differs
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A unified diff
    Text,
    /// For scripts
    Json,
    /// For a comment on a pull request
    #[value(alias = "md")]
    Markdown,
    /// One self-contained page, side by side
    Html,
}

impl Options {
    pub fn file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| !is_standard_stream(path))
    }

    /// Makes the review, and says on standard error what there is to say about its files.
    pub fn review(
        &self,
        [old, new]: [&Project; 2],
        context: &Context,
        compare: impl FnOnce(Reviewer) -> Review,
    ) -> Result<Review, Failure> {
        if let Some(path) = self.file() {
            self.overwrite.check(path, Product::Review)?;
        }
        let bar = ProgressBar::new(0);
        let step = |count| {
            bar.set_length(count as u64);
            bar.inc(1);
        };
        let reviewer = Reviewer::new(old, new).view(self.code.view()).api(context.api()?);
        let review = compare(reviewer.scenes(self.scenes.are_wanted()).progress(&step));
        bar.finish_and_clear();
        for (path, warning) in &review.warnings {
            context.console.warn(path, warning);
        }
        for error in review.errors() {
            context.console.fail_on(error);
        }
        Ok(review)
    }

    pub fn write(&self, review: &Review, context: &Context) -> Result<(), Failure> {
        let extension = self.file().and_then(|path| path.extension()?.to_str());
        let format = self.format.or_else(|| clap::ValueEnum::from_str(extension?, true).ok());
        let text = match format.unwrap_or(Format::Text) {
            Format::Text => {
                review.text(self.stat, context.console.stdout_color && self.file().is_none())
            }
            Format::Json => review.json(self.stat),
            Format::Markdown => review.markdown(self.stat),
            Format::Html => review.html(self.stat),
        };
        match self.file() {
            Some(path) => staging::write(path, text.as_bytes()).map(drop),
            None => context.console.print(text),
        }
    }
}

pub fn status(review: &Review) -> Status {
    match (review.errors().next(), review.is_empty()) {
        (Some(_), _) => Status::Trouble,
        (None, false) => Status::No,
        (None, true) => Status::Yes,
    }
}
