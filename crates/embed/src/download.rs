//! Fetching a model from Hugging Face or a mirror of it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::header::CONTENT_TYPE;
use tokio::io::AsyncWriteExt;
use url::Url;

use crate::error::cause_of;
use crate::{Error, Result, remote};

const DEFAULT_HUB: &str = "https://huggingface.co";
const SILENCE_DEADLINE: Duration = Duration::from_secs(120);
const PARTIAL_PREFIX: &str = ".partial-";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

const REQUIRED: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
const OPTIONAL: [&str; 5] = [
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer_config.json",
];

/// Bytes of one file.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub file: &'a str,
    pub done: u64,
    pub total: Option<u64>,
}

/// Returns the folder `organisation--model` under `into`, fetching it unless it is there already.
pub async fn download(name: &str, into: &Path, progress: &(dyn Fn(Progress) + Sync)) -> Result<PathBuf> {
    let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let hub = setting("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_HUB.into());
    download_from(&hub, setting("HF_TOKEN").as_deref(), name, into, progress).await
}

pub(crate) async fn download_from(
    hub: &str,
    token: Option<&str>,
    name: &str,
    into: &Path,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<PathBuf> {
    let folder = into.join(folder_name(name).ok_or_else(|| Error::BadName(name.into()))?);
    if is_whole(&folder) {
        return Ok(folder);
    }
    let source = Source::new(hub, token, name, progress)?;
    std::fs::create_dir_all(into).map_err(Error::unwritable(into))?;
    remove_abandoned(into);
    let partial =
        tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempdir_in(into).map_err(Error::unwritable(into))?;
    for file in REQUIRED.into_iter().chain(OPTIONAL) {
        match source.fetch(file, partial.path()).await {
            Err(Error::NotOnHub { .. }) if OPTIONAL.contains(&file) => {}
            outcome => outcome?,
        }
    }
    match std::fs::rename(partial.path(), &folder) {
        // Another process may have won the race.
        Err(_) if is_whole(&folder) => Ok(folder),
        Err(_) if folder.exists() => Err(Error::Damaged { path: folder, fault: "files are missing".into() }),
        Err(cause) => Err(Error::Unwritable { path: folder, cause }),
        Ok(()) => Ok(folder),
    }
}

/// The hub's own rules, under which `--` cannot be part of a name.
fn folder_name(name: &str) -> Option<String> {
    let is_valid = |part: &str| {
        (1..=96).contains(&part.len())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            && !(part.starts_with(['-', '.']) || part.ends_with(['-', '.']))
            && !(part.contains("--") || part.contains(".."))
    };
    let (organisation, model) = name.split_once('/')?;
    (is_valid(organisation) && is_valid(model)).then(|| format!("{organisation}--{model}"))
}

fn is_whole(folder: &Path) -> bool {
    REQUIRED.iter().all(|file| folder.join(file).is_file())
}

/// A killed process leaves its partial folder behind. Failing to remove one only costs space.
fn remove_abandoned(into: &Path) {
    for entry in std::fs::read_dir(into).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|about| about.modified()).ok().and_then(|at| at.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) && age > Some(ABANDONED_AFTER) {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

struct Source<'a> {
    http: reqwest::Client,
    hub: &'a str,
    name: &'a str,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Source<'a> {
    fn new(
        hub: &'a str,
        token: Option<&str>,
        name: &'a str,
        progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Result<Self> {
        let url = Url::parse(hub).map_err(|_| failed(name, "HF_ENDPOINT is not a URL"))?;
        let http = remote::builder_for(&url, token)
            .ok_or_else(|| failed(name, "HF_TOKEN has characters that a header cannot hold"))?
            .read_timeout(SILENCE_DEADLINE)
            .build()
            .map_err(|fault| failed(name, cause_of(fault)))?;
        Ok(Self { http, hub: hub.trim_end_matches('/'), name, progress })
    }

    async fn fetch(&self, file: &'static str, folder: &Path) -> Result<()> {
        let Self { http, hub, name, progress } = self;
        let broken = |fault| failed(name, cause_of(fault));
        let mut reply = http.get(format!("{hub}/{name}/resolve/main/{file}")).send().await.map_err(broken)?;
        match reply.status().as_u16() {
            200 => {}
            404 => return Err(Error::NotOnHub { name: (*name).into(), file }),
            status @ (401 | 403) => return Err(Error::HubRefused { name: (*name).into(), status }),
            status => return Err(failed(name, format!("the hub answered {status}"))),
        }

        if reply.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
            return Err(failed(name, format!("a web page came instead of {file}, perhaps from a proxy")));
        }

        let path = folder.join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(Error::unwritable(&path))?;
        let mut output = tokio::fs::File::create(&path).await.map_err(Error::unwritable(&path))?;
        let mut state = Progress { file, done: 0, total: reply.content_length() };
        progress(state);
        while let Some(chunk) = reply.chunk().await.map_err(broken)? {
            output.write_all(&chunk).await.map_err(Error::unwritable(&path))?;
            state.done += chunk.len() as u64;
            progress(state);
        }
        output.flush().await.map_err(Error::unwritable(&path))?;
        output.sync_all().await.map_err(Error::unwritable(&path))
    }
}

fn failed(name: &str, cause: impl Into<String>) -> Error {
    Error::DownloadFailed { name: name.into(), cause: cause.into() }
}
