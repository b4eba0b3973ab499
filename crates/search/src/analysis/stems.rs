//! Remembers the stems of short English words, without a lock or a pointer to follow.
//!
//! A word and its stem fit in 64 bits: five for each letter, four for how many of them the stem keeps, and
//! five for the letter that it may add. A word takes the place of whichever had its slot before.

use std::sync::atomic::{AtomicU64, Ordering};

const MOST_LETTERS: usize = 11;
const SLOT_BITS: u32 = 15;

static SLOTS: [AtomicU64; 1 << SLOT_BITS] = [const { AtomicU64::new(0) }; 1 << SLOT_BITS];

/// A word of the letters `a` to `z`.
pub(super) struct Short(u64);

fn code(letter: u8) -> u64 {
    u64::from(letter & 0x1f)
}

impl Short {
    pub(super) fn new(word: &str) -> Option<Self> {
        let letters = Some(word.as_bytes()).filter(|letters| (1..=MOST_LETTERS).contains(&letters.len()))?;
        let add = |bits: u64, &letter: &u8| letter.is_ascii_lowercase().then_some(bits << 5 | code(letter));
        letters.iter().try_fold(0, add).map(Self)
    }

    /// Turns this word into its stem, if that is known.
    pub(super) fn recall(&self, word: &mut String) -> bool {
        let entry = self.slot().map_or(0, |slot| slot.load(Ordering::Relaxed));
        if entry >> 9 != self.0 {
            return false;
        }
        let (kept, added) = ((entry >> 5 & 0xf) as usize, (entry & 0x1f) as u8);
        word.truncate(kept);
        word.extend((added > 0).then_some(char::from(0x60 | added)));
        true
    }

    /// The few stems that differ in more than their last letter are not kept.
    pub(super) fn remember(&self, word: &str, stem: &str) {
        let kept = word.bytes().zip(stem.bytes()).take_while(|(a, b)| a == b).count();
        let added = match stem.as_bytes().get(kept..) {
            Some([]) => 0,
            Some(&[letter @ b'a'..=b'z']) => code(letter),
            _ => return,
        };
        if let Some(slot) = self.slot() {
            slot.store(self.0 << 9 | (kept as u64) << 5 | added, Ordering::Relaxed);
        }
    }

    fn slot(&self) -> Option<&'static AtomicU64> {
        SLOTS.get((self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use crate::analysis::words::{english_stem, stem};

    const STARTS: &[&str] = &["", "d", "sk", "hop", "happ", "possib", "relat", "organ"];
    const ENDS: &[&str] = &["", "s", "y", "ies", "ing", "ying", "ed", "ility", "ional", "ization"];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_remembered_stem_is_the_stemmers(
            start in select(STARTS),
            middle in prop::collection::vec(prop::char::range('a', 'z'), 0..3),
            end in select(ENDS),
        ) {
            let word = format!("{start}{}{end}", String::from_iter(middle));
            for mut stemmed in [word.clone(), word.clone()] {
                stem(&mut stemmed);
                prop_assert_eq!(stemmed, english_stem(&word));
            }
        }
    }
}
