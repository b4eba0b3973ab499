//! `lantai download`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::models;

#[derive(Debug, clap::Args)]
pub struct Download {
    /// A name on the hub, or `default` for the default embedding model
    #[arg(default_value = "default")]
    model: String,
    /// Where to put its folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    into: PathBuf,
}

impl Download {
    pub async fn run(self) -> Result<ExitCode> {
        let name = if self.model == "default" { models::DEFAULT_EMBEDDER } else { &self.model };
        println!("{}", models::fetch(name, &self.into).await?.display());
        Ok(ExitCode::SUCCESS)
    }
}
