//! A tenant's glossary, analysed once for each change.

use std::sync::Arc;

use lantai_model::{Catalog, Result};
use lantai_search::Glossary;
use tokio::sync::Mutex;

use super::TenantState;
use crate::blocking;
use crate::ops::StoredGlossary;

/// With its revision.
pub(super) type CachedGlossary = Mutex<(u32, Arc<Glossary>)>;

impl TenantState {
    /// As of this catalog, or later.
    pub async fn glossary(&self, catalog: &Catalog) -> Result<Arc<Glossary>> {
        let (revision, mut cached) =
            (catalog.tenant().settings.glossary_revision, self.glossary.lock().await);
        if cached.0 < revision {
            let StoredGlossary(entries) =
                self.store.read().await?.setting(self.id).await?.unwrap_or_default();
            let glossary = blocking(move || Glossary::new(entries.iter().map(Vec::as_slice))).await?;
            *cached = (revision, Arc::new(glossary));
        }
        Ok(cached.1.clone())
    }
}
