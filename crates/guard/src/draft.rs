//! A text on its way through the passes.

use std::borrow::Cow;

use lantai_model::Block;

use crate::edit::{self, Edit};
use crate::finding::{Finding, Hit, Rules, fingerprint, marker};
use crate::pattern::Slices;
use crate::{fold, invisible, markup, personal, secrets, sieve};

/// One pass can uncover work for another: `!` before a marker begins an image. So the passes repeat until
/// nothing changes, which for clean text is at once and otherwise nearly always in the second round.
const MOST_ROUNDS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Masking {
    Nothing,
    Numbers,
    NumbersAndEmail,
}

impl From<&Rules> for Masking {
    fn from(rules: &Rules) -> Self {
        if rules.mask_personal_data { Self::Numbers } else { Self::Nothing }
    }
}

pub struct Draft<'a> {
    pub text: Cow<'a, str>,
    /// Empty for a lone string, whose tags may be code that a reader does see.
    pub blocks: Vec<Block>,
    pub findings: Vec<Finding>,
}

impl<'a> Draft<'a> {
    pub fn scrub(text: impl Into<Cow<'a, str>>, blocks: Vec<Block>, rules: &Rules, masking: Masking) -> Self {
        let mut draft = Self { text: text.into(), blocks, findings: Vec::new() };
        if draft.blocks.is_empty() && sieve::needs_nothing(&draft.text, masking) {
            return draft;
        }
        for _ in 0..MOST_ROUNDS {
            if !draft.run_passes(rules, masking) {
                break;
            }
        }
        draft
    }

    /// Gives whether anything changed. A new pass needs its sign in the sieve.
    pub fn run_passes(&mut self, rules: &Rules, masking: Masking) -> bool {
        self.drop_invisible()
            | self.drop_hidden(rules, masking)
            | self.apply(markup::remote_loads(&self.text))
            | self.redact(rules, masking)
            // Last, since a tag or an attribute may be what labels a secret.
            | self.apply(markup::sanitise(&self.text, &self.blocks))
    }

    /// What would be replaced in a text that is not kept.
    pub fn search(text: &'a str, rules: &Rules) -> Vec<Finding> {
        let mut draft = Self { text: text.into(), blocks: Vec::new(), findings: Vec::new() };
        draft.drop_invisible();
        sensitive(&fold::fold(&draft.text), rules, rules.into())
    }

    fn drop_invisible(&mut self) -> bool {
        let offsets = offsets(&mut self.blocks, &mut self.findings);
        let edited = edit::apply(&self.text, invisible::edits(&self.text), offsets);
        edited.map(|text| self.text = text.into()).is_some()
    }

    /// A secret in what is dropped is still reported, since the original keeps it.
    fn drop_hidden(&mut self, rules: &Rules, masking: Masking) -> bool {
        let mut edits = markup::hidden(&self.text, &self.blocks);
        edits.sort_by_key(|edit| edit.range.start);
        let mut read = 0;
        for Edit { range, .. } in &edits {
            let dropped = fold::fold(self.text.within(&(range.start.max(read)..range.end)));
            let found = sensitive(&dropped, rules, masking).into_iter();
            self.findings.extend(found.map(|finding| Finding { range: range.start..range.start, ..finding }));
            read = read.max(range.end);
        }
        self.apply(edits)
    }

    fn apply(&mut self, mut edits: Vec<Edit>) -> bool {
        edits.sort_by_key(|edit| edit.range.start);
        let edited = edit::apply(&self.text, edits, offsets(&mut self.blocks, &mut self.findings));
        edited.map(|text| self.text = text.into()).is_some()
    }

    fn redact(&mut self, rules: &Rules, masking: Masking) -> bool {
        let mut found = sensitive(&fold::fold(&self.text), rules, masking);
        fold::unfold(&self.text, offsets(&mut [], &mut found));
        let edits =
            found.iter().map(|finding| Edit::new(finding.range.clone(), marker(finding.kind))).collect();
        self.findings.append(&mut found);
        self.apply(edits)
    }
}

fn offsets<'a>(blocks: &'a mut [Block], findings: &'a mut [Finding]) -> impl Iterator<Item = &'a mut usize> {
    let ranges = findings.iter_mut().flat_map(|finding| [&mut finding.range.start, &mut finding.range.end]);
    blocks.iter_mut().map(|block| &mut block.start).chain(ranges)
}

/// What must be replaced, in order and without overlaps.
fn sensitive(text: &str, rules: &Rules, masking: Masking) -> Vec<Finding> {
    let mut hits = secrets::find(text);
    hits.extend(personal::find(text, masking));
    // Hits that overlap are one finding, so that clearing it clears them all. The sort is stable, and the
    // most specific rules come first, so they give it its kind.
    hits.sort_by_key(|hit| hit.range.start);
    hits.dedup_by(|next, hit| {
        let overlaps = next.range.start < hit.range.end;
        if overlaps {
            hit.range.end = hit.range.end.max(next.range.end);
            if next.class < hit.class {
                (hit.class, hit.kind) = (next.class, next.kind);
            }
        }
        overlaps
    });
    hits.into_iter()
        .filter(|hit| !is_cleared(text, hit, rules))
        .map(|Hit { class, kind, range }| Finding {
            class,
            kind,
            fingerprint: fingerprint(class, text.within(&range)),
            range,
        })
        .collect()
}

/// A passage may lack the label that marked a cleared value, and another rule may then match only a part
/// of it. So the word around a hit counts too.
fn is_cleared(text: &str, hit: &Hit, rules: &Rules) -> bool {
    const REACH: usize = 256;
    if rules.cleared.is_empty() {
        return false;
    }
    let in_word = |c: &char| c.is_ascii_graphic() && !"\"'`|".contains(*c);
    let left = text.before(hit.range.start).chars().rev().take(REACH).take_while(in_word).count();
    let right = text.after(hit.range.end).chars().take(REACH).take_while(in_word).count();
    let word = text.within(&(hit.range.start - left..hit.range.end + right));
    [text.within(&hit.range), word, word.trim_end_matches(['.', ',', ';'])]
        .iter()
        .any(|value| rules.clears(hit.class, value))
}
