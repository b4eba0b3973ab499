//! Models behind an HTTP endpoint that the operator chose.

mod embeddings;
mod rerank;

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use serde::de::DeserializeOwned;
use url::{Host, Url};

use crate::error::cause_of;
use crate::{Error, Result};

const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
/// Room for a full batch of 8,192-dimensional vectors, written one number to a line.
const MAX_REPLY_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Endpoint {
    /// The base, such as `https://host/v1`, or the full address.
    pub url: Url,
    pub model: String,
    pub key: Option<String>,
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The rest of a URL can hold a key too.
        let origin = self.url.origin().ascii_serialization();
        f.debug_struct("Endpoint")
            .field("origin", &origin)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

pub(crate) struct Client {
    http: reqwest::Client,
    url: Url,
    model: String,
    /// Set by the first good reply, so that a model swapped behind the same name is noticed.
    dimensions: OnceLock<usize>,
}

impl Client {
    pub fn new(Endpoint { mut url, model, key }: Endpoint, operation: &str) -> Result<Self> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Error::Misconfigured("its URL must start with http:// or https://".into()));
        }
        let base = url.path().trim_end_matches('/');
        let suffix = format!("/{operation}");
        url.set_path(&format!("{}{suffix}", base.strip_suffix(&suffix).unwrap_or(base)));

        let http = builder_for(&url, key.as_deref())
            .ok_or_else(|| Error::Misconfigured("its key has characters that a header cannot hold".into()))?
            .redirect(reqwest::redirect::Policy::none());
        // Plain HTTP must work on a machine that has no certificates.
        let http = if url.scheme() == "http" { http.tls_certs_only([]) } else { http };
        let http = http.build().map_err(|fault| Error::Misconfigured(cause_of(fault)))?;
        Ok(Self { http, url, model, dimensions: OnceLock::new() })
    }

    pub fn fingerprint(&self) -> [u8; 32] {
        blake3::derive_key("lantai remote embedding model", self.model.as_bytes())
    }

    async fn post<T: DeserializeOwned>(&self, body: serde_json::Value, deadline: Duration) -> Result<T> {
        let unreachable = |fault| Error::Unreachable(cause_of(fault));
        let request = self.http.post(self.url.clone()).json(&body).timeout(deadline);
        let mut reply = request.send().await.map_err(unreachable)?;
        if !reply.status().is_success() {
            return Err(Error::Refused { status: reply.status().as_u16() });
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = reply.chunk().await.map_err(unreachable)? {
            if bytes.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(Error::BadReply("is too large"));
            }
            bytes.extend_from_slice(&chunk);
        }
        // The parser's own complaint would quote the reply.
        serde_json::from_slice(&bytes).map_err(|_| Error::BadReply("is not the JSON expected"))
    }
}

/// `None` when the key cannot be sent. reqwest drops the header on a redirect to another host or port.
pub(crate) fn builder_for(url: &Url, key: Option<&str>) -> Option<reqwest::ClientBuilder> {
    let mut headers = HeaderMap::new();
    if let Some(key) = key.map(str::trim).filter(|key| !key.is_empty()) {
        let mut bearer = HeaderValue::try_from(format!("Bearer {key}")).ok()?;
        bearer.set_sensitive(true);
        headers.insert(AUTHORIZATION, bearer);
    }
    let builder = reqwest::Client::builder()
        .user_agent("Lantai")
        .connect_timeout(CONNECT_DEADLINE)
        .default_headers(headers);
    Some(if is_loopback(url) { builder.no_proxy() } else { builder })
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Puts answers in the order of the `count` inputs, each of which must be answered once.
fn in_order<T>(answers: impl Iterator<Item = (usize, T)>, count: usize) -> Result<Vec<T>> {
    let mut answers: Vec<_> = answers.collect();
    answers.sort_by_key(|(index, _)| *index);
    if !answers.iter().map(|(index, _)| *index).eq(0..count) {
        return Err(Error::BadReply("does not answer each text once"));
    }
    Ok(answers.into_iter().map(|(_, answer)| answer).collect())
}
