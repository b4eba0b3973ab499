use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

const OFFLINE: &str = "copy the model's folder from another machine and name that folder instead";

/// No message holds a key, a text or an endpoint's reply.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{} is damaged: {fault}; delete the model's folder and fetch it again", path.display())]
    Damaged { path: PathBuf, fault: String },
    #[error("the model in {} is not supported: {reason}", folder.display())]
    Unsupported { folder: PathBuf, reason: String },
    #[error("the model failed: {0}")]
    Failed(&'static str),

    #[error("the endpoint cannot be used: {0}")]
    Misconfigured(String),
    #[error("the endpoint cannot be reached: {0}")]
    Unreachable(String),
    #[error("the endpoint answered {status}: {}", meaning(*status))]
    Refused { status: u16 },
    #[error("the endpoint's reply {0}")]
    BadReply(&'static str),

    #[error("`{0}` is not the name of a model on the hub, which has the form `organisation/model`")]
    BadName(String),
    #[error("the hub has no {file} for `{name}`; check the name, and that the model has that file")]
    NotOnHub { name: String, file: &'static str },
    #[error(
        "the hub refused `{name}` ({status}); check the name, set HF_TOKEN if the model is private or gated, \
         or {OFFLINE}"
    )]
    HubRefused { name: String, status: u16 },
    #[error("cannot download `{name}`: {cause}; try again, set HF_ENDPOINT to a mirror, or {OFFLINE}")]
    DownloadFailed { name: String, cause: String },
}

impl Error {
    /// Whether an endpoint refused the texts themselves, so that sending the same ones again cannot help.
    pub fn is_about_input(&self) -> bool {
        matches!(self, Self::Refused { status: 400 | 413 | 422 })
    }

    /// Whether one text could be the cause, as opposed to load, an outage or a setting.
    pub fn may_be_about_input(&self) -> bool {
        self.is_about_input()
            || matches!(self, Self::Refused { status: 500 } | Self::BadReply(_) | Self::Failed(_))
    }

    pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unwritable { path: path.into(), cause }
    }
}

fn meaning(status: u16) -> &'static str {
    match status {
        300..=399 => "redirects are not followed, so give the final URL",
        400 | 413 | 422 => "it refused the texts, or does not know the model",
        401 | 403 => "check the key",
        404 | 405 => "check the URL and the model's name",
        429 => "it is limiting requests",
        _ => "it could not do the work",
    }
}

/// The innermost cause, without the URL, which may hold a secret.
pub(crate) fn cause_of(fault: reqwest::Error) -> String {
    if fault.is_timeout() {
        return "no answer in time".into();
    }
    let fault = fault.without_url();
    let mut cause: &dyn std::error::Error = &fault;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause.to_string()
}
