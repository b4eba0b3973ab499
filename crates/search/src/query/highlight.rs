//! Where a text matches a query.

use std::collections::HashSet;
use std::ops::Range;

use super::Query;
use crate::analysis::{Token, analyze_for};

impl Query {
    /// The byte ranges of `text` to highlight, merged and in order.
    pub fn terms_in(&self, text: &str) -> Vec<Range<usize>> {
        let terms = self.clauses.iter().flat_map(|clause| &clause.pattern);
        let initials: Vec<_> = terms.filter_map(|(_, term)| term.bytes().next()).collect();
        let tokens = analyze_for(text, |initial| initials.contains(&initial));
        let units: Vec<_> = tokens.iter().filter(|token| token.is_unit()).collect();
        let mut terms = HashSet::new();
        let mut spans = Vec::new();
        for clause in &self.clauses {
            match clause.pattern.as_slice() {
                [] => {}
                [(_, term)] => drop(terms.insert(term)),
                phrase => spans.extend(units.windows(phrase.len()).filter_map(|run| span_of(phrase, run))),
            }
        }
        spans.extend(
            tokens.iter().filter(|token| terms.contains(&token.term)).map(|token| token.span.clone()),
        );
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        spans
    }
}

fn span_of(phrase: &[(u32, String)], units: &[&Token]) -> Option<Range<usize>> {
    let (first, last) = (units.first()?, units.last()?);
    let fits = |((offset, term), unit): (&(u32, String), &&Token)| {
        unit.term == *term && unit.position - first.position == *offset
    };
    phrase.iter().zip(units).all(fits).then_some(first.span.start..last.span.end)
}
