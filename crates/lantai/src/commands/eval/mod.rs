//! `lantai eval`: scores a tenant's own questions against a running server.

mod expected;
mod metrics;
mod questions;
mod report;
mod table;
mod trial;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use lantai_model::Slug;
use serde::Serialize;
use serde_json::Value;

use self::report::Report;
use self::trial::Trial;
use crate::client::Connection;
use crate::terminal::{self, one_line};

#[derive(Debug, clap::Args)]
pub struct Eval {
    /// JSON Lines, CSV or TSV, with a `question` and its `expected` documents as space/path or id
    file: PathBuf,
    /// What to search by
    #[arg(long, value_enum, default_value_t = Mode::Both)]
    mode: Mode,
    /// Only in this space. Repeatable
    #[arg(long, value_name = "SLUG")]
    space: Option<Vec<Slug>>,
    /// Print the totals and each question's result as JSON
    #[arg(long)]
    json: bool,
    /// Fail if nDCG@10 is below this, or if an expected document cannot be searched
    #[arg(long, value_name = "0..1", value_parser = share)]
    min_ndcg: Option<f64>,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Clone, Copy, Debug, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Both,
    Keywords,
    Meaning,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1, such as 0.8")
}

impl Eval {
    pub async fn run(self) -> Result<ExitCode> {
        let name = one_line(&self.file.to_string_lossy());
        let bytes = std::fs::read(&self.file).with_context(|| format!("cannot read {name}"))?;
        let questions = questions::read(&bytes).context(name)?;

        let client = self.connection.client()?;
        // A search takes an unknown space for an empty one.
        for slug in self.space.iter().flatten() {
            let space = client.get::<Value>(&format!("spaces/{slug}"), &[]).await;
            space.with_context(|| format!("--space {slug}"))?;
        }
        let trial = Trial { client: &client, mode: self.mode, spaces: self.space.as_deref() };
        let report = Report::new(trial.run(&questions).await?);

        let text =
            if self.json { terminal::json(&serde_json::to_value(&report)?) } else { report.to_string() };
        match writeln!(std::io::stdout(), "{}", text.trim_end()) {
            // A reader such as `head` may leave early.
            Err(fault) if fault.kind() != ErrorKind::BrokenPipe => Err(fault.into()),
            _ => self.judge(&report).map(|()| ExitCode::SUCCESS),
        }
    }

    fn judge(&self, report: &Report) -> Result<()> {
        let is_complete = report.unavailable.is_empty();
        ensure!(is_complete || report.scores.is_some(), "none of the expected documents can be searched");
        let Some(least) = self.min_ndcg else { return Ok(()) };
        let ndcg = report.scores.context("--min-ndcg needs a question with an expected document")?.ndcg;
        ensure!(ndcg >= least, "nDCG@10 is {ndcg:.4}, which is below {least}");
        // Otherwise losing a document that was hard to find would raise the score.
        ensure!(is_complete, "--min-ndcg needs every expected document, and some cannot be searched");
        Ok(())
    }
}
