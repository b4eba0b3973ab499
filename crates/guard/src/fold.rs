//! The spelling that rules are matched against: full-width letters narrowed, Markdown's escapes undone.
//! The document keeps its own spelling.

use std::borrow::Cow;

use crate::edit::{self, Edit};
use crate::pattern::{Pattern, Slices};

/// Full-width commas, semicolons and brackets stay, since in Chinese they end a value.
static FOLDABLE: Pattern = Pattern::new(
    r"[０-９Ａ-Ｚａ-ｚ＋－＿＠＝／．][０-９Ａ-Ｚａ-ｚ！-＇＊＋－．／：＝？＠＾＿～]*|\\[_*|#\[\]~!.+-]|[\u{a0}\u{2007}\u{202f}\u{3000}\u{2010}\u{2011}]",
);

pub fn sign() -> &'static str {
    FOLDABLE.source()
}

pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    edit::apply(text, edits(text), std::iter::empty()).map_or(Cow::Borrowed(text), Cow::Owned)
}

/// Turns ascending offsets into `fold(text)` into offsets into `text`. Folding again costs less than a
/// table of every change would.
pub fn unfold<'a>(text: &str, offsets: impl Iterator<Item = &'a mut usize>) {
    let mut edits = edits(text).peekable();
    let mut saved = 0;
    for offset in offsets {
        while let Some(edit) = edits.next_if(|edit| edit.range.start < *offset + saved) {
            saved += edit.range.len() - edit.with.len();
        }
        *offset += saved;
    }
}

fn edits(text: &str) -> impl Iterator<Item = Edit> {
    FOLDABLE.find_iter(text).flat_map(|found| {
        let escape = found.as_str().starts_with('\\');
        let run = if escape { found.as_str().after(1) } else { found.as_str() };
        run.char_indices().map(move |(at, c)| {
            let start = found.start() + at;
            Edit::new(start..start + c.len_utf8() + usize::from(escape), narrow(c).to_string())
        })
    })
}

fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        '\u{2010}' | '\u{2011}' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}
