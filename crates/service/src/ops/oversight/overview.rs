//! How a tenant is used, from daily tallies rather than from the log itself.

use std::cmp::Reverse;
use std::collections::HashMap;

use lantai_model::{Catalog, DocumentState, Error, Result, Slug, SpaceId, Subject, Timestamp, UserKind};
use lantai_store::Day;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paging::least;
use crate::{Call, Operation, Scrubbed, Spec, blocking};

const MAX_DAYS: u32 = 90;
const SPACES_NAMED: usize = 10;

/// Gives daily use, the state of ingestion, and how far the tenant is set up.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetOverview {
    /// How many days up to today, in UTC: 30 by default and 90 at most.
    days: Option<u32>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Overview {
    /// Oldest first, with none left out.
    days: Vec<DayOfUse>,
    /// How many different people were active on any of these days.
    active_people: u64,
    /// Those who are not deactivated.
    people: usize,
    spaces: usize,
    ingestion: Ingestion,
    /// Absent without an embedding model.
    embedding: Option<EmbeddingProgress>,
    setup: Setup,
}

#[derive(Serialize, JsonSchema)]
pub struct DayOfUse {
    start: Timestamp,
    searches: u64,
    /// People with a call that succeeded. Service accounts do not count.
    active_people: u64,
    refusals: u64,
    /// Files from which no text could be taken.
    failed_files: u64,
}

/// Documents outside the trash, by the state of their newest upload.
#[derive(Default, Serialize, JsonSchema)]
pub struct Ingestion {
    ready: usize,
    processing: usize,
    failed: usize,
    /// The ten spaces with the most failed and waiting documents.
    spaces: Vec<SpaceBacklog>,
}

#[derive(Serialize, JsonSchema)]
pub struct SpaceBacklog {
    slug: Slug,
    name: Scrubbed,
    processing: usize,
    failed: usize,
}

/// How far search by meaning has caught up. The trash counts, since a restored document is found at once.
#[derive(Serialize, JsonSchema)]
pub struct EmbeddingProgress {
    model: Scrubbed,
    passages: u64,
    /// Those of the documents that lack some vectors.
    waiting_passages: u64,
    waiting_documents: usize,
    /// Whether the model's last use failed, or another server has replaced it. The server's log has the cause.
    failing: bool,
}

/// The steps from an empty tenant to its first successful search.
#[derive(Serialize, JsonSchema)]
pub struct Setup {
    has_space: bool,
    has_document: bool,
    has_colleague: bool,
    /// Whether some space has more than one grant, or one to a group or to everyone.
    has_shared: bool,
    /// Whether any search has ever found something.
    has_searched: bool,
}

impl Operation for GetOverview {
    const SPEC: Spec = Spec::oversee("get_overview");
    type Output = Overview;

    async fn run(self, call: &mut Call) -> Result<Overview> {
        let count = self.days.unwrap_or(30);
        if !(1..=MAX_DAYS).contains(&count) {
            return Err(Error::invalid(format!("must be between 1 and {MAX_DAYS}")).in_field("days"));
        }
        let today = Day::of(call.now);
        let first = Day(today.0 + 1 - i64::from(count));
        let mut db = call.db().await?;
        let mut used = db.daily_use(call.tenant, first).await?;
        let active_people = db.people_active_since(call.tenant, first).await?;
        let has_searched = db.has_found_anything(call.tenant).await?;
        drop(db);
        let days = (first.0..=today.0).map(Day).map(|day| {
            let (tally, active_people) = used.remove(&day).unwrap_or_default();
            DayOfUse {
                start: day.start(),
                searches: tally.searches,
                active_people,
                refusals: tally.refusals,
                failed_files: tally.failed_files,
            }
        });
        let embedding = embedding(call).await?;
        let (days, catalog, now) = (days.collect(), call.catalog(), call.now);
        blocking(move || {
            let people = catalog.users().filter(|user| user.active && user.kind == UserKind::Person).count();
            let has_shared = catalog.spaces().any(|space| {
                let mut live = space.grants.iter().filter(|grant| grant.is_live(now)).enumerate();
                live.any(|(place, grant)| place > 0 || !matches!(grant.subject, Subject::User(_)))
            });
            let spaces = catalog.spaces().count();
            let setup = Setup {
                has_space: spaces > 0,
                has_document: catalog.documents().any(|document| document.live_text().is_some()),
                has_colleague: people > 1,
                has_shared,
                has_searched,
            };
            Overview { days, active_people, people, spaces, ingestion: ingestion(&catalog), embedding, setup }
        })
        .await
    }
}

async fn embedding(call: &Call) -> Result<Option<EmbeddingProgress>> {
    let (Some(meanings), catalog) = (call.state().meanings.clone(), call.catalog()) else { return Ok(None) };
    meanings.catch_up(catalog.clone()).await?;
    blocking(move || {
        let backlog = meanings.backlog(usize::MAX);
        Some(EmbeddingProgress {
            model: Scrubbed::new(&meanings.model.name),
            passages: catalog.documents().map(|document| u64::from(document.shown().passages)).sum(),
            waiting_passages: backlog.iter().map(|text| u64::from(text.passages)).sum(),
            waiting_documents: backlog.len(),
            failing: meanings.model.is_failing(),
        })
    })
    .await
}

fn ingestion(catalog: &Catalog) -> Ingestion {
    let (mut total, mut behind) = (Ingestion::default(), HashMap::<SpaceId, (usize, usize)>::new());
    for document in catalog.documents().filter(|document| document.trashed.is_none()) {
        match document.latest.state {
            DocumentState::Ready => total.ready += 1,
            DocumentState::Failed => behind.entry(document.space).or_default().0 += 1,
            DocumentState::Processing => behind.entry(document.space).or_default().1 += 1,
        }
    }
    total.failed = behind.values().map(|(failed, _)| failed).sum();
    total.processing = behind.values().map(|(_, processing)| processing).sum();
    let behind = behind.into_iter().filter_map(|(id, counts)| Some((Reverse(counts), catalog.space(id)?)));
    let worst = least(behind.collect(), SPACES_NAMED, |a, b| (a.0, &a.1.slug).cmp(&(b.0, &b.1.slug)));
    total.spaces.extend(worst.into_iter().map(|(Reverse((failed, processing)), space)| SpaceBacklog {
        slug: space.slug.clone(),
        name: Scrubbed::new(&space.name),
        processing,
        failed,
    }));
    total
}
