//! Times whole processes in pairs, and prints each ratio beside its bound.
//!
//! `cargo bench --bench ratios [-- CORPUS [API]]`. CORPUS is a folder of real assets. Without
//! one, the benchmark generates programs of the same size. API is the SDK's API list. It needs `gzip` and
//! `git` on the PATH.

mod editor;
mod git;
mod measure;
mod programs;
mod readers;
mod worlds;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use udonasm::Format;

use self::measure::Job;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MB: f64 = 1e6;

const DISASM: &str = "disasm large.asset";
const ASM: &str = "asm large.uasm -o -";
const DIFF: &str = "diff --instructions large.asset large-edited.asset";
const DECOMPILE: &str = "decompile large.asset";

const DISASM_BOUND: f64 = 2.0;
const ASM_BOUND: f64 = 1.25;

/// A job and its arguments, gzip's arguments, and the bound.
const AGAINST_GZIP: [(&str, &str, &str, f64); 5] = [
    ("`disasm` of the largest", DISASM, "-dc large.gz", DISASM_BOUND),
    ("`disasm` of it as base64", "disasm large-base64.asset", "-dc large.gz", DISASM_BOUND),
    ("`disasm` of hello world", "disasm hello.asset", "-dc hello.gz", DISASM_BOUND),
    ("`asm` of its text", ASM, "-6c large.odin", ASM_BOUND),
    ("`asm` of it to base64", "asm large-base64.uasm -o -", "-6c large.odin", ASM_BOUND),
];

const AGAINST_DISASM: [(&str, &str, f64); 4] = [
    ("`decompile` of the largest", DECOMPILE, 5.0),
    ("`diff --instructions` with an edited copy", DIFF, 5.0),
    ("`diff` with it", "diff --csharp large.asset large-edited.asset", 12.0),
    ("`diff` with an unrelated program", "diff --instructions large.asset unrelated.asset", 20.0),
];

struct Bench {
    folder: tempfile::TempDir,
    all_hold: bool,
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let Some(memory) = measure::serve(&arguments) {
        return memory.map(|()| ExitCode::SUCCESS);
    }
    let mut bench = Bench { folder: tempfile::tempdir()?, all_hold: true };
    let corpus = match arguments.first() {
        Some(corpus) => PathBuf::from(corpus).canonicalize()?,
        None => bench.generate_corpus()?,
    };
    let (blobs, largest) = bench.write_blobs(&corpus)?;
    bench.write_forms("large", &largest)?;
    // Longer names move the comments, and `fmt --check` must pass.
    let tenfold = udonasm::format(programs::tenfold(&largest).as_bytes())?.ok_or("no text")?;
    bench.write_forms("tenfold", str::from_utf8(&tenfold)?)?;
    bench.write_forms("hello", include_str!("../../examples/hello.uasm"))?;
    fs::write(
        bench.path("unrelated.asset"),
        compile(&programs::generated(7, programs::LARGE), Format::Asset)?,
    )?;
    let blob_size = bench.path("large.odin").metadata()?.len() as f64;
    println!("{} programs; the largest blob has {blob_size} bytes\n", blobs.len());
    println!("| Job | Against | Ratio | At most | Measured |\n|---|---|---|---|---|");

    for (name, ours, theirs, bound) in AGAINST_GZIP {
        let against = format!("`gzip {}`", &theirs[..3]);
        bench.time(name, &udonasm(ours), &against, &gzip(theirs), bound)?;
    }
    let (verify, compress) = (udonasm("verify").with([corpus.clone()]), gzip("-6c").with(blobs));
    bench.time("`verify` of all, on 2 threads", &verify, "`gzip -6c`", &compress, 1.0)?;
    for (name, line, bound) in AGAINST_DISASM {
        bench.time(name, &udonasm(line), "`disasm`", &udonasm(DISASM), bound)?;
    }
    bench.growth(blob_size)?;
    bench.writing(arguments.get(1), &largest)?;
    bench.readers(&corpus)?;
    bench.git()?;
    bench.worlds()?;
    Ok(if bench.all_hold { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn udonasm(line: &str) -> Job {
    Job::new(env!("CARGO_BIN_EXE_udonasm"), line)
}

fn gzip(line: &str) -> Job {
    Job::new("gzip", line)
}

fn compile(text: &str, format: Format) -> Result<Vec<u8>> {
    Ok(udonasm::save(&udonasm::assemble(text)?, format)?)
}

impl Bench {
    /// Memory, and what ten times the input costs.
    fn growth(&mut self, blob_size: f64) -> Result<()> {
        let folder = self.folder.path().to_owned();
        for line in [ASM, DISASM, "check large.uasm", "fmt --check large.uasm", DIFF, DECOMPILE] {
            let name = format!("`{}`", line.split(' ').next().unwrap_or(line));
            let [once, tenfold] = [line, &line.replace("large", "tenfold")].map(udonasm);
            let memory = once.peak_memory(&folder)?;
            let (against, yardstick, bound) = match line {
                DECOMPILE => ("`diff`", udonasm(DIFF).peak_memory(&folder)?, 2.0),
                _ => ("10 MB + 8 × the blob", 10.0 * MB + 8.0 * blob_size, 1.0),
            };
            self.memory(&format!("{name}, peak memory"), memory, against, yardstick, bound);
            let name = format!("{name} of ten times the largest");
            self.time(&name, &tenfold, "the largest", &once, 12.0)?;
            let name = format!("{name}, peak memory");
            self.memory(&name, tenfold.peak_memory(&folder)?, "the largest", memory, 12.0);
        }
        for count in [4_000, 40_000] {
            for (suffix, is_edited) in [("", false), ("-edited", true)] {
                let asset = compile(&programs::alike(count, is_edited), Format::Asset)?;
                fs::write(self.path(&format!("{count}{suffix}.asset")), asset)?;
            }
        }
        let [few, many] = [4_000, 40_000].map(|count| {
            udonasm(&format!("diff --instructions {count}.asset {count}-edited.asset"))
        });
        self.time("`diff` of 40,000 look-alike functions", &many, "4,000", &few, 15.0)
    }

    /// What someone who writes by hand waits for.
    fn writing(&mut self, api_list: Option<&String>, largest: &str) -> Result<()> {
        let api = if api_list.is_some() { "api.bin" } else { "" };
        if let Some(list) = api_list {
            fs::write(self.path(api), udonasm::Api::parse(&fs::read(list)?)?.pack())?;
            fs::write(self.path("door.uasm"), include_str!("../../examples/door.uasm"))?;
            let (check, start) = (udonasm("check door.uasm --api api.bin"), udonasm("--version"));
            self.time(
                "`check` of the door, with the API list",
                &check,
                "`--version`",
                &start,
                5.0,
            )?;
        }
        for (job, time) in editor::times(self.folder.path(), api, largest)? {
            let measured = format!("{:.1} ms", time * 1e3);
            self.row(&format!("`lsp` on the largest: {job}"), "100 ms", time / 0.1, 1.0, &measured);
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// One large program and many small ones, two in five of them as base64, as real ones are.
    fn generate_corpus(&self) -> Result<PathBuf> {
        let corpus = self.path("corpus");
        fs::create_dir(&corpus)?;
        for seed in 0..300 {
            let text =
                programs::generated(seed, if seed == 0 { programs::LARGE } else { 2 + seed % 30 });
            let text = if seed % 5 > 2 { programs::as_base64(&text) } else { text };
            fs::write(corpus.join(format!("{seed}.asset")), compile(&text, Format::Asset)?)?;
        }
        Ok(corpus)
    }

    /// Returns the files of all the blobs, and the text of the largest program.
    fn write_blobs(&self, corpus: &Path) -> Result<(Vec<PathBuf>, String)> {
        let (mut paths, mut largest) = (Vec::new(), Vec::new());
        for entry in walkdir::WalkDir::new(corpus) {
            let asset = Some(entry?.into_path())
                .filter(|path| path.extension().is_some_and(|extension| extension == "asset"));
            let Some(Ok(program)) =
                asset.map(fs::read).transpose()?.map(|bytes| udonasm::load(&bytes))
            else {
                continue;
            };
            let (blob, name) =
                (udonasm::save(&program, Format::Odin)?, format!("{}.blob", paths.len()));
            fs::write(self.path(&name), &blob)?;
            paths.push(name.into());
            largest = std::cmp::max_by_key(largest, blob, Vec::len);
        }
        Ok((paths, udonasm::disassemble(&udonasm::load(&largest)?)?))
    }

    fn write_forms(&self, stem: &str, text: &str) -> Result<()> {
        let base64 = programs::as_base64(text);
        for (suffix, bytes) in [
            (".uasm", text.as_bytes().to_vec()),
            (".asset", compile(text, Format::Asset)?),
            (".odin", compile(text, Format::Odin)?),
            (".gz", const_hex::decode(compile(text, Format::Hex)?)?),
            ("-base64.asset", compile(&base64, Format::Asset)?),
            ("-base64.uasm", base64.into_bytes()),
            ("-edited.asset", compile(&programs::edited(text), Format::Asset)?),
        ] {
            fs::write(self.path(&format!("{stem}{suffix}")), bytes)?;
        }
        Ok(())
    }

    fn time(
        &mut self,
        name: &str,
        job: &Job,
        against: &str,
        yardstick: &Job,
        bound: f64,
    ) -> Result<()> {
        let [ours, theirs] = measure::best_times([job, yardstick], self.folder.path())?;
        self.row(
            name,
            against,
            ours / theirs,
            bound,
            &format!("{:.1} ms / {:.1} ms", ours * 1e3, theirs * 1e3),
        );
        Ok(())
    }

    fn memory(&mut self, name: &str, bytes: f64, against: &str, yardstick: f64, bound: f64) {
        self.row(
            name,
            against,
            bytes / yardstick,
            bound,
            &format!("{:.1} MB / {:.1} MB", bytes / MB, yardstick / MB),
        );
    }

    fn row(&mut self, name: &str, against: &str, ratio: f64, bound: f64, measured: &str) {
        self.all_hold &= ratio <= bound;
        println!(
            "| {name} | {against} | {ratio:.2}{} | {bound:.2} | {measured} |",
            if ratio <= bound { "" } else { " **over**" }
        );
    }
}
