//! Search. The caller's view goes to the index, which ranks inside it and nowhere else.

use std::cmp::Reverse;

use lantai_model::{DocumentId, Result, TextKey, Timestamp, View};
use roaring::RoaringBitmap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filters::Filters;
use super::retrieval::{Retrieval, Retrieved};
use super::{Correction, Hit, LabelFilter, ScoreExplanation, SearchMode, SearchWarning};
use crate::ops::{NOTICE, Shown};
use crate::paging::{Paging, checked_limit, least};
use crate::{Call, Operation, Spec, validate};

const MAX_QUERY_CHARACTERS: usize = 2000;

/// Searches the documents that you may read, in English or Chinese.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Plain words, any of which may match. A "quoted phrase" must.
    query: String,
}

impl Operation for Search {
    const SPEC: Spec = Spec::read("search");
    type Output = SearchResult;

    async fn run(self, call: &mut Call) -> Result<SearchResult> {
        SearchDocuments { query: Some(self.query), ..SearchDocuments::default() }.run(call).await
    }
}

/// Searches the documents that you may read, with filters. Without a query it lists them, newest first.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchDocuments {
    /// Plain words, any of which may match. A "quoted phrase" must.
    query: Option<String>,
    /// Only in the spaces with these slugs.
    spaces: Option<Vec<String>>,
    /// Only with these labels. A list of values means any of them.
    labels: Option<LabelFilter>,
    /// Only in these documents, each of which may then have several hits.
    document_ids: Option<Vec<DocumentId>>,
    /// Only what was modified at or after this time.
    modified_after: Option<Timestamp>,
    /// Only what was modified before this time.
    modified_before: Option<Timestamp>,
    /// `me` or an e-mail address.
    modified_by: Option<String>,
    /// 10 by default, 100 at most.
    limit: Option<u32>,
    /// The `next_cursor` of the same search.
    cursor: Option<String>,
    /// Adds `highlights` to each hit.
    #[serde(default)]
    highlight: bool,
    /// Adds to each hit an `explanation` of its score.
    #[serde(default)]
    explain: bool,
    /// `keywords` finds every document with any of the words. `meaning` needs an embedding model.
    mode: Option<SearchMode>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SearchResult {
    notice: &'static str,
    /// Best first.
    results: Vec<Hit>,
    next_cursor: Option<String>,
    corrections: Option<Vec<Correction>>,
    /// What makes these results less than they could be.
    warnings: Option<Vec<SearchWarning>>,
}

impl Operation for SearchDocuments {
    const SPEC: Spec = Spec::read("search_documents");
    type Output = SearchResult;

    async fn run(self, call: &mut Call) -> Result<SearchResult> {
        let Self {
            query,
            spaces,
            labels,
            document_ids,
            modified_after,
            modified_before,
            modified_by,
            limit,
            cursor,
            highlight,
            explain,
            mode,
        } = self;
        let text = query.unwrap_or_default();
        validate::at_most("query", &text, MAX_QUERY_CHARACTERS)?;
        let filters = Filters { spaces, document_ids, labels, modified_after, modified_before, modified_by };
        // Keyed by the query and not by the tool, so that `search_documents` can go on from `search`.
        let limit = checked_limit(limit.unwrap_or(10), 100)?;
        let mode = mode.unwrap_or_default();
        let paging =
            Paging::<usize>::sealed(call, ("search", &text, &filters, mode), limit, cursor.as_deref())?;
        let (offset, limit) = (paging.after.unwrap_or(0), paging.limit);
        let view = call.view();
        let only = filters.narrow(&call.access(), &view)?;

        let Retrieved { query, hits, more, corrections, warnings } = if text.trim().is_empty() {
            newest(call, &view, only.as_ref(), offset, limit).await?
        } else {
            let (view, per_passage) = (view.clone(), filters.document_ids.is_some());
            Retrieval { text, mode, view, only, per_passage, explain, offset, limit }.run(call).await?
        };
        // The index was asked for the view alone. Each hit is still looked up through it.
        let results = hits.into_iter().filter_map(|(found, reranker)| {
            let shown = Shown::new(call, view.document(found.key)?);
            let explanation = found.explanation.as_ref().map(|it| ScoreExplanation::new(it, reranker));
            let mut hit = Hit::new(&shown, found, &query, highlight);
            hit.explanation = explanation;
            Some(hit)
        });
        Ok(SearchResult {
            notice: NOTICE,
            results: results.collect(),
            next_cursor: more.then(|| paging.cursor(&(offset + limit))).transpose()?,
            corrections: (!corrections.is_empty())
                .then(|| corrections.iter().map(Correction::from).collect()),
            warnings: (!warnings.is_empty()).then(|| warnings.into_iter().map(SearchWarning::from).collect()),
        })
    }
}

/// Each document's first passage, newest document first.
async fn newest(
    call: &Call,
    view: &View,
    only: Option<&RoaringBitmap>,
    offset: usize,
    limit: usize,
) -> Result<Retrieved> {
    let keys = only.unwrap_or(view.keys()).iter().map(TextKey);
    let dated: Vec<_> =
        keys.filter_map(|key| Some((Reverse(view.document(key)?.shown().modified_at), key))).collect();
    let more = dated.len() > offset + limit;
    let page = least(dated, offset + limit, |a, b| {
        a.0.cmp(&b.0).then_with(|| view.place(a.1).cmp(&view.place(b.1)))
    });
    let keys: Vec<_> = page.into_iter().skip(offset).map(|(_, key)| key).collect();
    let mut passages = call.db().await?.passages_of(call.tenant, &keys, 1).await?;
    let hits = keys.into_iter().map(|key| {
        let passage = passages.remove(&key).and_then(|mut first| first.pop()).unwrap_or_default();
        (
            lantai_search::Hit {
                key,
                score: 0.0,
                ordinal: 0,
                passage,
                others: Vec::new(),
                explanation: None,
            },
            None,
        )
    });
    Ok(Retrieved { hits: hits.collect(), more, ..Retrieved::default() })
}
