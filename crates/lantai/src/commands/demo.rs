//! `lantai demo`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::demo;
use crate::server::{Listen, Server};
use crate::settings::DataFolder;
use crate::upload::Folder;

#[derive(Debug, clap::Args)]
pub struct Demo {
    /// The demo's data folder
    #[arg(long, value_name = "DIR", default_value = "lantai-demo")]
    data: PathBuf,
    #[command(flatten)]
    listen: Listen,
    /// Serve your own files too
    #[arg(long, value_name = "PATH")]
    folder: Option<PathBuf>,
    /// Search by meaning too, across languages. The first time, this downloads a model of 220 MB
    #[arg(long)]
    embeddings: bool,
}

impl Demo {
    pub async fn run(self) -> Result<ExitCode> {
        let own_files = self.folder.as_deref().map(Folder::open).transpose()?;
        let data = DataFolder { data: self.data };
        let mut settings = data.settings()?;
        // Found out now, before the passwords of a demo that is still running are replaced.
        drop(self.listen.open(&settings).await?);
        if self.embeddings {
            settings.embedding_model.get_or_insert_with(|| "default".to_owned());
        }
        settings.load_models(&data.data).await?;
        let orders = demo::OrderSystem::start().await?;
        settings.own_upstream = Some(orders.address);
        let prepared = demo::prepare(&data, settings.clone(), &orders, own_files).await?;
        let server = Server::bind(&data, settings, self.listen, false).await?;
        println!("{}", prepared.welcome(server.service.public_url()));
        server.run().await?;
        Ok(ExitCode::SUCCESS)
    }
}
