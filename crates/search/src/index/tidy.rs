//! Which segments to merge once writes have paused.
//!
//! A search looks each of its terms up in every segment, so an index at rest should have few. Merging that
//! eagerly during a large upload would copy each row many times.

use tantivy::SegmentMeta;
use tantivy::indexer::{MergeCandidate, MergePolicy};

/// A segment is left alone if it has this many times the rows of all smaller ones together.
const RATIO: u32 = 2;
/// Smaller segments count as having this many rows, since merging them costs next to nothing.
const FEW_ROWS: u32 = 250;
/// A merge of this many rows takes some seconds, for which other processes cannot write.
const MOST_ROWS: u32 = 500_000;

#[derive(Debug)]
pub(super) struct Tidy;

impl MergePolicy for Tidy {
    fn compute_merge_candidates(&self, segments: &[SegmentMeta]) -> Vec<MergeCandidate> {
        let mut segments: Vec<_> = segments.iter().collect();
        segments.sort_by_key(|segment| segment.num_docs());
        let count = to_merge(segments.iter().map(|segment| segment.num_docs()));
        let smallest = segments.iter().take(count).map(|segment| segment.id());
        Vec::from_iter((count > 1).then(|| MergeCandidate(smallest.collect())))
    }
}

/// How many of the first to merge, given their rows in ascending order.
fn to_merge(rows: impl Iterator<Item = u32>) -> usize {
    let (mut smaller, mut count) = (0, 0);
    for (place, rows) in rows.map(|rows| rows.max(FEW_ROWS)).enumerate() {
        if rows > MOST_ROWS - smaller {
            break;
        }
        if rows < smaller * RATIO {
            count = place + 1;
        }
        smaller += rows;
    }
    count
}

#[cfg(test)]
#[test]
fn merges_what_is_alike_in_size_and_not_too_large() {
    let count = |rows: &[u32]| to_merge(rows.iter().copied());
    assert_eq!(count(&[1, 1, 100_000]), 2);
    assert_eq!(count(&[1000, 3000, 100_000]), 0);
    assert_eq!(count(&[1000, 3000, 40_000, 50_000]), 4);
    assert_eq!(count(&[200_000, 200_000, 200_000]), 2);
    assert_eq!(count(&[600_000, 600_000]), 0);
}
