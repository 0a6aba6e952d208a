//! `udonasm api`: the only command that uses the network.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use udonasm::{Api, Limit, printable};

use super::context::Context;
use super::disk::read_file;
use super::failure::{Failure, Status, shown};
use super::staging;

/// 20kdc's list for SDK 3.10.3, at one commit.
const PINNED_URL: &str = "https://raw.githubusercontent.com/20kdc/vrc-stuff/f6a2a7a9015edd54faefc3ed20f303ab6350d5c0/udon/kudon_apijson/src/api_c.json.xz";
const PINNED_SHA256: &str = "b58784eb02fe07b1a070f0621d79ba6a17e103d82b7d5d45a35811a55d279429";

const CONNECT_TIME: Duration = Duration::from_secs(20);
const WHOLE_TIME: Duration = Duration::from_secs(120);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep the API list in your data folder, where every command finds it
    #[command(after_help = "Example:\n  udonasm api install")]
    Install {
        /// The list, as JSON or xz [default: download 20kdc's, for SDK 3.10.3]
        #[arg(value_name = "FILE | URL")]
        source: Option<PathBuf>,

        /// Refuse a list whose SHA-256 isn't this. The default one is always checked
        #[arg(long, value_name = "HEX", requires = "source")]
        sha256: Option<String>,

        /// Download the default list from here
        #[arg(long, value_name = "URL", env = "UDONASM_API_MIRROR")]
        mirror: Option<String>,
    },
    /// Print where the list is kept. The exit status is 1 if none is there
    #[command(after_help = "Example:\n  udonasm api path")]
    Path,
}

/// `None` if the user has no data folder.
pub fn installed_path() -> Option<PathBuf> {
    let chosen = std::env::var_os("UDONASM_DATA_DIR").filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("udonasm")));
    Some(folder?.join("api.bin"))
}

pub fn run(command: &Command, context: &Context) -> Result<Status, Failure> {
    let path = installed_path()
        .ok_or(Failure::Usage("there is no data folder; name one with UDONASM_DATA_DIR"))?;
    let (source, sha256) = match command {
        Command::Path => {
            context.console.print(format!("{}\n", path.display()))?;
            if path.is_file() {
                return Ok(Status::Yes);
            }
            context.console.say("no API list is there yet; `udonasm api install` gets it\n");
            return Ok(Status::No);
        }
        Command::Install { source: Some(source), sha256, .. } => (&**source, sha256.as_deref()),
        Command::Install { mirror, .. } => {
            (Path::new(mirror.as_deref().unwrap_or(PINNED_URL)), Some(PINNED_SHA256))
        }
    };
    let api = fetch(source, sha256)?;
    std::fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(Failure::write(&path))?;
    staging::write(&path, &api.pack())?;
    let version = api.sdk_version().map(|version| format!(" for SDK {}", printable(version)));
    let version = version.unwrap_or_default();
    context.console.say(&format!("installed the API list{version} as {}\n", shown(&path)));
    Ok(Status::Yes)
}

fn fetch(source: &Path, sha256: Option<&str>) -> Result<Api, Failure> {
    let is_url = |text: &&str| {
        text.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme))
        })
    };
    let bytes = match source.to_str().filter(is_url) {
        Some(url) => download(url).map_err(|cause| Failure::Download { url: url.into(), cause })?,
        None => read_file(source)?,
    };
    let found = const_hex::encode(Sha256::digest(&bytes));
    if let Some(wanted) = sha256.filter(|wanted| !wanted.eq_ignore_ascii_case(&found)) {
        return Err(Failure::Checksum { path: source.to_owned(), found, wanted: wanted.into() });
    }
    Api::parse(&bytes).map_err(|cause| Failure::Api { path: source.to_owned(), cause })
}

fn download(url: &str) -> Result<Vec<u8>, Box<ureq::Error>> {
    // ureq's own choice of cryptography, aws-lc, takes minutes to compile.
    #[allow(deprecated, reason = "the list is public, so post-quantum secrecy would guard nothing")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let request = ureq::get(url).config().timeout_connect(Some(CONNECT_TIME));
    let mut response = request.timeout_global(Some(WHOLE_TIME)).build().call()?;
    let body = response.body_mut().with_config().limit(Limit::INPUT_SIZE.maximum() as u64);
    Ok(body.read_to_vec()?)
}
