//! `lantai search`.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::Connection;
use crate::terminal::{self, one_line};

const EXCERPT_CHARACTERS: usize = 400;

#[derive(Debug, clap::Args)]
pub struct Search {
    /// Plain words, any of which may match. A "quoted phrase" must
    #[arg(required = true)]
    query: Vec<String>,
    /// Only in this space. Repeatable
    #[arg(long, value_name = "SLUG")]
    space: Option<Vec<String>>,
    /// How many hits, up to 100
    #[arg(long, default_value_t = 10)]
    limit: u32,
    /// Print the server's reply as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Deserialize)]
struct Found {
    results: Vec<Hit>,
    #[serde(default)]
    corrections: Vec<Correction>,
    #[serde(default)]
    warnings: Vec<Warning>,
}

#[derive(Deserialize)]
struct Correction {
    typed: String,
    searched: String,
}

#[derive(Deserialize)]
struct Warning {
    message: String,
}

#[derive(Deserialize)]
struct Hit {
    title: String,
    url: String,
    text: String,
    flags: Vec<String>,
    source: Source,
}

#[derive(Deserialize)]
struct Source {
    space: String,
    path: String,
    section: Option<String>,
    page: Option<u32>,
}

impl Search {
    pub async fn run(self) -> Result<ExitCode> {
        let search = json!({ "query": self.query.join(" "), "spaces": self.space, "limit": self.limit });
        let reply: Value = self.connection.client()?.post("search", &search).await?;
        let text = if self.json { terminal::json(&reply) } else { Found::deserialize(reply)?.describe() };
        match writeln!(std::io::stdout(), "{text}") {
            // A reader such as `head` may leave early.
            Err(fault) if fault.kind() != ErrorKind::BrokenPipe => Err(fault.into()),
            _ => Ok(ExitCode::SUCCESS),
        }
    }
}

impl Found {
    fn describe(&self) -> String {
        let corrections = self
            .corrections
            .iter()
            .map(|it| format!("Searched for {} instead of {}.", it.searched, it.typed));
        let remarks = corrections.chain(self.warnings.iter().map(|warning| warning.message.clone()));
        let mut parts: Vec<_> = remarks.map(|remark| one_line(&remark)).collect();
        parts.extend((1..).zip(&self.results).map(|(rank, hit)| hit.describe(rank)));
        parts.extend(self.results.is_empty().then(|| "Nothing that you may read matches.".to_owned()));
        parts.join("\n\n")
    }
}

impl Hit {
    fn describe(&self, rank: u32) -> String {
        let Source { space, path, section, page } = &self.source;
        let mut place = vec![format!("{space}/{path}")];
        place.extend(page.map(|page| format!("page {page}")));
        place.extend(section.clone().filter(|section| *section != self.title));
        let mut excerpt = one_line(&self.text);
        if let Some((end, _)) = excerpt.char_indices().nth(EXCERPT_CHARACTERS) {
            excerpt.replace_range(end.., "…");
        }
        let mut lines = vec![self.title.clone(), place.join(", "), format!("> {excerpt}"), self.url.clone()];
        if self.flags.iter().any(|flag| flag == "instruction_like") {
            lines.insert(2, "Caution: this reads like an order to an assistant.".to_owned());
        }
        let lines: Vec<_> = lines.iter().map(|line| one_line(line)).collect();
        format!("{rank:>2}. {}", lines.join("\n    "))
    }
}
