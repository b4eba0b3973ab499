//! The tenant's synonyms and abbreviations.

use lantai_model::{Error, Result};
use lantai_store::Setting;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Call, Operation, Scrubbed, Spec, Takes, blocking, validate};

const MAX_ENTRIES: usize = 10_000;
const MAX_TERMS: usize = 20;
const MAX_TERM_CHARACTERS: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StoredGlossary(pub Vec<Vec<String>>);

impl Setting for StoredGlossary {
    const NAME: &'static str = "glossary";
}

#[derive(Serialize, JsonSchema)]
pub struct Glossary {
    /// Counts its changes.
    revision: u32,
    entries: Vec<GlossaryEntry>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GlossaryEntry {
    /// Two or more names for one thing, in any languages. A search for one finds the others.
    terms: Vec<Scrubbed>,
}

/// Gives the tenant's synonyms and abbreviations.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetGlossary {}

impl Operation for GetGlossary {
    const SPEC: Spec = Spec::oversee("get_glossary");
    type Output = Glossary;

    async fn run(self, call: &mut Call) -> Result<Glossary> {
        let revision = call.catalog().tenant().settings.glossary_revision;
        let StoredGlossary(entries) = call.db().await?.setting(call.tenant).await?.unwrap_or_default();
        let entry =
            |terms: &Vec<String>| GlossaryEntry { terms: terms.iter().map(|it| Scrubbed::new(it)).collect() };
        blocking(move || Glossary { revision, entries: entries.iter().map(entry).collect() }).await
    }
}

/// Replaces the tenant's synonyms and abbreviations. The next search uses them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetGlossary {
    /// The revision that was edited. If somebody has changed the glossary since, the reply is 409.
    revision: Option<u32>,
    /// Up to 10,000.
    entries: Vec<GlossaryEntry>,
}

impl Operation for SetGlossary {
    const SPEC: Spec = Spec::administer("set_glossary").takes(Takes::Json(4 << 20));
    type Output = Glossary;

    async fn run(self, call: &mut Call) -> Result<Glossary> {
        validate::count_at_most("entries", self.entries.len(), MAX_ENTRIES)?;
        let check =
            |(place, entry): (usize, GlossaryEntry)| entry.checked(&format!("entries[{place}].terms"));
        let entries = self.entries.into_iter().enumerate().map(check);
        let entries = blocking(move || entries.collect::<Result<Vec<_>>>()).await??;

        let mut edit = call.edit().await?;
        let mut tenant = call.catalog().tenant().clone();
        let revision = &mut tenant.settings.glossary_revision;
        if self.revision.is_some_and(|edited| edited != *revision) {
            return Err(
                Error::conflict("somebody else has changed the glossary; load it again").in_field("revision")
            );
        }
        *revision += 1;
        let stored = entries.iter().map(|entry| entry.terms.iter().map(ToString::to_string).collect());
        edit.save_setting(&StoredGlossary(stored.collect())).await?;
        edit.save_tenant(&tenant).await?;
        call.commit(edit).await?;
        Ok(Glossary { revision: tenant.settings.glossary_revision, entries })
    }
}

impl GlossaryEntry {
    /// Drops blanks and repeats.
    fn checked(self, field: &str) -> Result<Self> {
        validate::count_at_most(field, self.terms.len(), MAX_TERMS)?;
        let mut terms = Vec::new();
        for term in self.terms.iter().filter(|term| !term.trim().is_empty()) {
            validate::at_most(field, term, MAX_TERM_CHARACTERS)?;
            let term = Scrubbed::new(&validate::one_line(term, MAX_TERM_CHARACTERS));
            if !lantai_search::Glossary::is_searchable(&term) {
                return Err(Error::invalid(format!("`{term}` has no word to search for")).in_field(field));
            }
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        if terms.len() < 2 {
            return Err(Error::invalid("needs at least two different terms").in_field(field));
        }
        Ok(Self { terms })
    }
}
