//! How a file names a document, and how the server is asked for it.

use std::fmt;

use anyhow::{Context, Result};
use lantai_model::{Code, DocumentId, DocumentPath, Slug};
use serde::Deserialize;

use crate::client::{Client, Refusal};
use crate::terminal::one_line;

const LIST_SEPARATORS: [char; 6] = [',', ';', '|', '，', '；', '、'];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    Id(DocumentId),
    Place(Slug, DocumentPath),
}

#[derive(Deserialize)]
pub struct Document {
    pub id: DocumentId,
    pub space: String,
    pub path: String,
    state: String,
    passages: u32,
}

#[derive(Deserialize)]
struct Listing {
    items: Vec<Document>,
}

impl Reference {
    pub fn parse(text: &str) -> Result<Self> {
        Self::recognise(text.trim()).with_context(|| {
            format!(
                "`{:.100}` is neither space/path, such as hr/leave.md, nor a document's id",
                one_line(text)
            )
        })
    }

    fn recognise(text: &str) -> Option<Self> {
        let id = |text| Some(DocumentId::from_text(text)).filter(|&id| id != DocumentId::NONE).map(Self::Id);
        if text.starts_with("https://") || text.starts_with("http://") {
            return text.split(['/', '?', '#']).find_map(id);
        }
        let Some((space, path)) = text.split_once('/') else { return id(text) };
        Some(Self::Place(space.parse().ok()?, path.parse().ok()?))
    }

    /// Reads a cell that may name several. A path may hold a comma, so one divides only before another name.
    pub fn parse_list(cell: &str) -> Result<Vec<Self>> {
        let mut names = Vec::<String>::new();
        for line in cell.lines() {
            for (place, piece) in line.split_inclusive(LIST_SEPARATORS).enumerate() {
                match names.last_mut() {
                    Some(last) if place > 0 && Self::recognise(bare(piece)).is_none() => last.push_str(piece),
                    _ => names.push(piece.to_owned()),
                }
            }
        }
        names.iter().map(|name| bare(name)).filter(|name| !name.is_empty()).map(Self::parse).collect()
    }

    /// `None` if it is absent or hidden, which the server does not tell apart.
    pub async fn look_up(&self, client: &Client) -> Result<Option<Document>> {
        let found = match self {
            Self::Id(id) => client.get(&format!("documents/{id}/details"), &[]).await.map(Some),
            Self::Place(space, path) => {
                let listing = client.get(&format!("spaces/{space}/documents"), &[("path", path)]).await;
                listing.map(|Listing { items }| items.into_iter().next())
            }
        };
        match found {
            // A listed space is forbidden to those who may not read it.
            Err(error) if Refusal::is(&error, &[Code::NotFound, Code::Forbidden]) => Ok(None),
            found => found,
        }
    }
}

fn bare(name: &str) -> &str {
    name.trim_matches(|it: char| it.is_whitespace() || LIST_SEPARATORS.contains(&it))
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "{id}"),
            Self::Place(space, path) => write!(f, "{space}/{path}"),
        }
    }
}

impl Document {
    /// An earlier version stays searchable whatever becomes of the newest upload.
    pub fn is_searchable(&self) -> bool {
        self.state == "ready" || self.passages > 0
    }
}
