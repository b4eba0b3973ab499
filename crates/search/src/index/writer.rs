//! Changes an index. Nothing shows, or survives, until it is committed.

use std::sync::Arc;

use lantai_model::{DocumentId, Passage, Revision, TextKey};
use tantivy::IndexWriter;
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, MergePolicy, NoMergePolicy, UserOperation};
use tantivy::query::AllQuery;

use super::Shared;
use super::folder::Lock;
use super::schema::FIELDS;
use super::tidy::Tidy;
use crate::{Error, Result};

const MEMORY_BUDGET: usize = 24 << 20;

/// Dropping it waits for merges, then lets another writer in.
pub struct Writer {
    /// `None` if it could not be reopened during a purge.
    inner: Option<IndexWriter>,
    shared: Arc<Shared>,
    tidying: bool,
    _lock: Lock,
}

impl Writer {
    pub(super) fn open(shared: Arc<Shared>, lock: Lock) -> Result<Self> {
        let mut writer = Self { inner: None, shared, tidying: false, _lock: lock };
        writer.reopen()?;
        Ok(writer)
    }

    /// Replaces what the document had.
    pub fn put(
        &mut self,
        document: DocumentId,
        key: TextKey,
        title: &str,
        path: &str,
        passages: &[Passage],
    ) -> Result<()> {
        // One batch goes into one segment, in order, and merges keep that order.
        let mut batch = vec![
            UserOperation::Delete(FIELDS.rows_of(document)),
            UserOperation::Add(FIELDS.head_row(document, key, title, path)),
        ];
        batch.extend(
            passages.iter().map(|passage| UserOperation::Add(FIELDS.passage_row(document, key, passage))),
        );
        self.inner()?.run(batch)?;
        Ok(())
    }

    pub fn remove(&mut self, document: DocumentId) {
        // A closed writer reports itself at the commit.
        if let Some(inner) = &self.inner {
            inner.delete_term(FIELDS.rows_of(document));
        }
    }

    pub fn clear(&mut self) -> Result<()> {
        // Unlike `delete_all_documents`, this also covers what is put but not yet committed.
        self.inner()?.delete_query(Box::new(AllQuery))?;
        Ok(())
    }

    /// Makes the changes durable and searchable, and records the revision that they reach.
    pub fn commit(&mut self, position: Revision) -> Result<()> {
        if std::mem::take(&mut self.tidying) {
            self.inner()?.set_merge_policy(merging_while_busy());
        }
        self.commit_at(position)
    }

    /// For a pause after a commit: merges segments in the background, and gives whether any are still due.
    pub fn tidy(&mut self) -> Result<bool> {
        let position = self.shared.refresh()?;
        let is_due =
            !Tidy.compute_merge_candidates(&self.inner()?.index().searchable_segment_metas()?).is_empty();
        if is_due && !std::mem::replace(&mut self.tidying, true) {
            self.inner()?.set_merge_policy(Box::new(Tidy));
            // Only a commit makes tantivy consult the policy, and leave out what it is merging already.
            self.commit_at(position)?;
        }
        Ok(is_due)
    }

    fn commit_at(&mut self, position: Revision) -> Result<()> {
        let mut commit = self.inner()?.prepare_commit()?;
        commit.set_payload(&position.0.to_string());
        commit.commit()?;
        self.shared.refresh().map(drop)
    }

    /// Leaves no file that holds removed text. Call it straight after a commit: later changes are lost.
    pub fn purge(&mut self) -> Result<()> {
        // A merge under way may be copying rows that have since been deleted.
        self.reopen()?;
        let inner = self.inner()?;
        inner.set_merge_policy(Box::new(NoMergePolicy));
        let segments = inner.index().searchable_segment_metas()?;
        let stale: Vec<_> =
            segments.into_iter().filter(|meta| meta.has_deletes()).map(|meta| meta.id()).collect();
        for segment in stale {
            inner.merge(&[segment]).wait()?;
        }
        self.shared.refresh()?;
        self.reopen()?;
        let collected = self.inner()?.garbage_collect_files().wait()?;
        if collected.failed_to_delete_files.is_empty() {
            Ok(())
        } else {
            Err(std::io::Error::other("a file with removed text could not be deleted").into())
        }
    }

    fn inner(&mut self) -> Result<&mut IndexWriter> {
        self.inner.as_mut().ok_or(Error::WriterClosed)
    }

    fn close(&mut self) -> Result<()> {
        Ok(self.inner.take().map_or(Ok(()), IndexWriter::wait_merging_threads)?)
    }

    fn reopen(&mut self) -> Result<()> {
        self.close()?;
        let options = IndexWriterOptions::builder()
            .memory_budget_per_thread(MEMORY_BUDGET)
            .num_worker_threads(1)
            .num_merge_threads(1)
            .build();
        // An `Index` reads the list of files to clean up once, and another process may have added to it.
        let inner = self.shared.folder.open()?.writer_with_options(options)?;
        inner.set_merge_policy(merging_while_busy());
        self.inner = Some(inner);
        Ok(())
    }
}

fn merging_while_busy() -> Box<dyn MergePolicy> {
    let mut policy = LogMergePolicy::default();
    policy.set_min_layer_size(1000);
    policy.set_del_docs_ratio_before_merge(0.3);
    Box::new(policy)
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Err(error) = self.close().and_then(|()| self.shared.refresh()) {
            tracing::warn!(%error, "could not finish merging a search index");
        }
    }
}
