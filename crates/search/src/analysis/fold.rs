//! Removes the differences that a searcher does not mean: width, case, accents and Chinese script.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_compatible};

use super::chinese;
use crate::marker;

/// Stands for a redaction marker.
pub(super) const REDACTED: char = '\u{fffc}';

/// A folded character and the bytes it came from.
pub(super) struct Letter {
    pub(super) char: char,
    pub(super) span: Range<usize>,
}

pub(super) fn fold(text: &str) -> Vec<Letter> {
    let (mut letters, mut read) = (Vec::with_capacity(text.len()), 0);
    while read < text.len() {
        read = fold_to_space(text, read, &mut letters);
    }
    letters
}

/// Appends the letters from `from` up to the next white space after it, and gives the offset of that.
pub(super) fn fold_to_space(text: &str, from: usize, letters: &mut Vec<Letter>) -> usize {
    let mut start = from;
    while let Some(rest) = text.get(start..)
        && let Some(char) = rest.chars().next().filter(|char| start == from || !char.is_ascii_whitespace())
    {
        let marker = (char == '[').then(|| marker::length_at_start(rest)).flatten();
        let span = start..start + marker.unwrap_or(char.len_utf8());
        start = span.end;
        if marker.is_some() {
            letters.push(Letter { char: REDACTED, span });
        } else if char.is_ascii() || char == '™' {
            // Decomposed, the trade mark sign would become part of the name before it.
            letters.push(Letter { char: char.to_ascii_lowercase(), span });
        } else if chinese::is_common_han(char) {
            letters.push(Letter { char: chinese::simplify(char), span });
        } else {
            decompose_compatible(char, |part| {
                part.to_lowercase().for_each(|lower| push_folded(letters, lower, &span));
            });
        }
    }
    start
}

fn push_folded(letters: &mut Vec<Letter>, char: char, span: &Range<usize>) {
    if let Some(last) = letters.last_mut() {
        // The breve of й makes a letter of its own, as the parts of Hangul and kana do.
        let accent = matches!(char, '\u{300}'..='\u{36f}') && (last.char, char) != ('и', '\u{306}');
        let invisible = matches!(char, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
        let merged = if accent || invisible { Some(last.char) } else { compose(last.char, char) };
        if let Some(merged) = merged {
            *last = Letter { char: merged, span: last.span.start..span.end };
            return;
        }
    }
    let mut push = |char| letters.push(Letter { char, span: span.clone() });
    match char {
        'ß' => "ss".chars().for_each(push),
        'æ' => "ae".chars().for_each(push),
        'œ' => "oe".chars().for_each(push),
        'đ' => push('d'),
        'ı' => push('i'),
        'ł' => push('l'),
        'ø' => push('o'),
        'ς' => push('σ'),
        '’' => push('\''),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => push('-'),
        _ => push(chinese::simplify(char)),
    }
}
