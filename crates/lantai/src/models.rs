//! Finds the models that the settings name: in a folder, on the hub or behind an endpoint.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lantai_embed::{Embedder, Endpoint, Progress, Reranker};
use lantai_service::Models;
use url::Url;

use crate::settings::Settings;

/// `docs/benchmarks.md` has the measurements behind these.
pub const DEFAULT_EMBEDDER: &str = "ibm-granite/granite-embedding-97m-multilingual-r2";
const DEFAULT_RERANKER: &str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1";

/// One model's settings, whose names start with `role`.
struct Choice<'a> {
    role: &'static str,
    default: &'static str,
    model: Option<&'a str>,
    url: Option<&'a str>,
    key: Option<&'a str>,
}

impl Settings {
    fn choices(&self) -> [Choice<'_>; 2] {
        [
            Choice {
                role: "embedding",
                default: DEFAULT_EMBEDDER,
                model: self.embedding_model.as_deref(),
                url: self.embedding_url.as_deref(),
                key: self.embedding_key.as_deref(),
            },
            Choice {
                role: "reranker",
                default: DEFAULT_RERANKER,
                model: self.reranker_model.as_deref(),
                url: self.reranker_url.as_deref(),
                key: self.reranker_key.as_deref(),
            },
        ]
    }

    pub fn model_endpoints(&self) -> impl Iterator<Item = Url> {
        self.choices().into_iter().filter_map(|choice| choice.url?.parse().ok())
    }

    /// Only the commands that answer searches need this. It may download.
    pub async fn load_models(&mut self, data: &Path) -> Result<()> {
        let downloads = self.model_folder.clone().unwrap_or_else(|| data.join("models"));
        let [embedding, reranking] = self.choices();
        let embedder = embedding.load(&downloads, Embedder::local, Embedder::remote).await?;
        let reranker = reranking.load(&downloads, Reranker::local, Reranker::remote).await?;
        self.models = Models { embedder, reranker: reranker.map(|(_, reranker)| reranker) };
        Ok(())
    }
}

impl Choice<'_> {
    /// The model, with a name that tells nothing of this machine.
    async fn load<T>(
        self,
        downloads: &Path,
        local: fn(&Path) -> lantai_embed::Result<T>,
        remote: fn(Endpoint) -> lantai_embed::Result<T>,
    ) -> Result<Option<(String, Arc<T>)>> {
        let role = self.role;
        let (name, loaded) = match (self.model, self.url) {
            (None, None) => return Ok(None),
            (None | Some("default"), Some(_)) => {
                bail!("{role}_url needs {role}_model, the name by which the endpoint knows the model")
            }
            (Some(model), Some(url)) => {
                let url = url.parse().ok().filter(|url: &Url| matches!(url.scheme(), "http" | "https"));
                let url = url.with_context(|| {
                    format!("{role}_url must be an address such as https://example.com/v1")
                })?;
                let key = self.key.map(|key| key.trim().to_owned());
                (model.to_owned(), remote(Endpoint { url, model: model.to_owned(), key }))
            }
            (Some(model), None) if model != "default" && Path::new(model).is_dir() => {
                let folder = Path::new(model);
                (
                    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned(),
                    local(folder),
                )
            }
            (Some(model), None) => {
                let name = if model == "default" { self.default } else { model };
                let folder =
                    fetch(name, downloads).await.with_context(|| format!("bad setting {role}_model"))?;
                (name.to_owned(), local(&folder))
            }
        };
        let model = loaded.with_context(|| format!("the {role} model {name} cannot be used"))?;
        Ok(Some((name, Arc::new(model))))
    }
}

/// Downloads a model unless it is there already, and gives its folder.
pub async fn fetch(name: &str, into: &Path) -> Result<PathBuf> {
    ensure!(
        name.matches('/').count() == 1 && !name.starts_with(['/', '.', '~']),
        "{name} is not a folder, nor `default`, nor a hub name such as {DEFAULT_EMBEDDER}"
    );
    let bar = ProgressBar::no_length();
    bar.set_style(ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")?);
    let show = |Progress { file, done, total }: Progress| {
        if bar.message() != file {
            bar.reset();
            bar.set_message(file.to_owned());
            // A log gets no bar, and must still say why the start is slow.
            if !std::io::stderr().is_terminal() {
                tracing::info!(bytes = total, "downloading {file} of {name}");
            }
        }
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
    };
    let folder = lantai_embed::download(name, into, &show).await;
    bar.finish_and_clear();
    Ok(folder?)
}
