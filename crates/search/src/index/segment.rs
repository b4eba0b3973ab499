//! One segment, with the tables that lead from its rows to its documents.

use std::sync::Arc;

use lantai_model::{Passage, TextKey};
use roaring::RoaringBitmap;
use tantivy::index::SegmentId;
use tantivy::store::StoreReader;
use tantivy::{InvertedIndexReader, SegmentReader};

use super::folder::Folder;
use super::schema::{FIELDS, IS_HEAD, KEY, LENGTH};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// Its document's place in [`Layout::texts`].
    pub(crate) text: u32,
    pub(crate) length: u16,
    pub(crate) is_head: bool,
}

/// One version of one document.
#[derive(Clone, Copy)]
pub(crate) struct Text {
    pub(crate) key: TextKey,
    /// Its first row. The passages follow.
    pub(crate) head: u32,
    pub(crate) passages: u32,
    pub(crate) length: u32,
}

/// What deletions do not change.
pub(crate) struct Layout {
    pub(crate) rows: Vec<Row>,
    pub(crate) texts: Vec<Text>,
    /// Keys with their places in `texts`, sorted. A key that was put twice has two.
    by_key: Vec<(TextKey, u32)>,
}

impl Layout {
    fn read(reader: &SegmentReader) -> Result<Self> {
        let columns = reader.fast_fields();
        let (keys, heads, lengths) = (columns.u64(KEY)?, columns.bool(IS_HEAD)?, columns.u64(LENGTH)?);
        let narrow =
            |value: Option<u64>| value.and_then(|value| u32::try_from(value).ok()).ok_or(Error::Unusable);
        let mut rows = Vec::with_capacity(reader.max_doc() as usize);
        let mut texts = Vec::new();
        for row in 0..reader.max_doc() {
            if heads.first(row) == Some(true) {
                texts.push(Text {
                    key: TextKey(narrow(keys.first(row))?),
                    head: row,
                    passages: 0,
                    length: 0,
                });
            }
            let length = narrow(lengths.first(row))?;
            let text = texts.last_mut().ok_or(Error::Unusable)?;
            text.passages = row - text.head;
            text.length = text.length.saturating_add(length);
            let (is_head, length) = (row == text.head, u16::try_from(length).unwrap_or(u16::MAX));
            rows.push(Row { text: texts.len() as u32 - 1, length, is_head });
        }
        let mut by_key: Vec<_> = texts.iter().map(|text| text.key).zip(0..).collect();
        by_key.sort_unstable();
        Ok(Self { rows, texts, by_key })
    }

    pub(crate) fn places_of(&self, key: TextKey) -> impl Iterator<Item = u32> {
        let first = self.by_key.partition_point(|(other, _)| *other < key);
        self.by_key.iter().skip(first).take_while(move |(other, _)| *other == key).map(|(_, place)| *place)
    }
}

pub(crate) struct Segment {
    pub(crate) id: SegmentId,
    pub(crate) layout: Arc<Layout>,
    /// The places of the texts that were removed or replaced.
    pub(crate) deleted: Arc<RoaringBitmap>,
    pub(crate) postings: Arc<InvertedIndexReader>,
    pub(super) deleted_rows: u32,
    store: Arc<StoreReader>,
}

impl Segment {
    /// `earlier` is the same segment with fewer deletions.
    pub(super) fn open(folder: &Folder, segment: &tantivy::Segment, earlier: Option<&Self>) -> Result<Self> {
        let reader = SegmentReader::open(segment)?;
        let (layout, store) = match earlier {
            Some(earlier) => (earlier.layout.clone(), earlier.store.clone()),
            None => (Arc::new(Layout::read(&reader)?), Arc::new(folder.passages_of(segment)?)),
        };
        let places = layout.texts.iter().zip(0u32..);
        let deleted =
            places.filter(|(text, _)| reader.is_deleted(text.head)).map(|(_, place)| place).collect();
        Ok(Self {
            id: reader.segment_id(),
            deleted: Arc::new(deleted),
            layout,
            postings: reader.inverted_index(FIELDS.terms)?,
            deleted_rows: reader.num_deleted_docs(),
            store,
        })
    }

    /// A document without text has one empty passage.
    pub(crate) fn passage(&self, text: &Text, ordinal: u32) -> Result<Passage> {
        if ordinal >= text.passages {
            return Ok(Passage::default());
        }
        Ok(FIELDS.passage(&self.store.get(text.head + 1 + ordinal)?))
    }
}
