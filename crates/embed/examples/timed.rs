//! Runs a local model for `tests/bench/embedding.py`: `timed FOLDER`.
//!
//! Answers each line of JSON, `{"queries": [...]}` or `{"passages": [...]}`, with a line that holds the
//! texts as the model saw them, their vectors and the time taken.

use std::error::Error;
use std::io::{Write, stdin, stdout};
use std::path::PathBuf;
use std::time::Instant;

use lantai_embed::Embedder;
use lantai_guard::Scrubbed;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Queries(Vec<Scrubbed>),
    Passages(Vec<Scrubbed>),
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a model's folder")?);
    let embedder = Embedder::local(&folder).map_err(|fault| fault.to_string())?;
    for line in stdin().lines() {
        let request = serde_json::from_str(&line?)?;
        let started = Instant::now();
        let (texts, vectors) = match &request {
            Request::Passages(texts) => (texts, embedder.passages(texts.clone()).await?),
            Request::Queries(texts) => {
                let mut vectors = Vec::new();
                for text in texts {
                    vectors.push(embedder.query(text).await?);
                }
                (texts, vectors)
            }
        };
        let seconds = started.elapsed().as_secs_f64();
        writeln!(stdout(), "{}", json!({ "texts": texts, "vectors": vectors, "seconds": seconds }))?;
    }
    Ok(())
}
