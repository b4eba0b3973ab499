//! Asks a segment which of many terms it has, in one walk through its dictionary.

use std::ops::Range;

use tantivy_fst::Automaton;

use super::Segment;
use crate::Result;

impl Segment {
    /// Those of some sorted terms that occur here, in hidden and deleted rows too.
    pub(crate) fn terms_among<'a>(&self, sorted: &[&'a str]) -> Result<Vec<&'a str>> {
        let mut stream = self.postings.terms().search(Among(sorted)).into_stream()?;
        let mut found = Vec::new();
        while stream.advance() {
            let place = sorted.binary_search_by(|term| term.as_bytes().cmp(stream.key()));
            found.extend(place.ok().and_then(|place| sorted.get(place)));
        }
        Ok(found)
    }
}

/// Accepts the terms of a sorted list.
struct Among<'a>(&'a [&'a str]);

impl Automaton for Among<'_> {
    /// The terms that start with the bytes read so far, and how many bytes those are.
    type State = (Range<usize>, usize);

    fn start(&self) -> Self::State {
        (0..self.0.len(), 0)
    }

    fn is_match(&self, (terms, depth): &Self::State) -> bool {
        !terms.is_empty() && self.0.get(terms.start).is_some_and(|term| term.len() == *depth)
    }

    fn can_match(&self, (terms, _): &Self::State) -> bool {
        !terms.is_empty()
    }

    fn accept(&self, (terms, depth): &Self::State, byte: u8) -> Self::State {
        let left = self.0.get(terms.clone()).unwrap_or_default();
        let start = left.partition_point(|term| term.as_bytes().get(*depth) < Some(&byte));
        let end = left.partition_point(|term| term.as_bytes().get(*depth) <= Some(&byte));
        (terms.start + start..terms.start + end, depth + 1)
    }
}
