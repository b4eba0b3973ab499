//! Characters that a model reads and a person does not see.

use crate::edit::Edit;
use crate::pattern::{Pattern, Slices};

/// A terminal's colour code, or one character that is a control or draws nothing.
static INVISIBLE: Pattern = Pattern::new(
    r"\x1b\[[0-9;]*m|[\p{Cc}\p{Default_Ignorable_Code_Point}\u{2028}\u{2029}\u{fff9}-\u{fffb}--\n\t]",
);

pub fn sign() -> &'static str {
    INVISIBLE.source()
}

pub fn edits(text: &str) -> impl Iterator<Item = Edit> {
    INVISIBLE.find_iter(text).filter_map(|found| {
        let (before, after) = (text.before(found.start()), text.after(found.end()));
        let with = match found.as_str() {
            "\r" if after.starts_with('\n') => "",
            // Dropping a line break would join two words.
            "\r" | "\u{b}" | "\u{c}" | "\u{85}" | "\u{2028}" | "\u{2029}" => "\n",
            mark if shapes_its_neighbours(before, mark, after) => return None,
            _ => "",
        };
        Some(Edit::new(found.range(), with))
    })
}

/// One joiner or selector is spelling. A run of them can carry a message, so only the first may stay.
fn shapes_its_neighbours(before: &str, mark: &str, after: &str) -> bool {
    match mark {
        "\u{200c}" => before.ends_with(is_joining),
        "\u{200d}" => {
            let base = before.strip_suffix('\u{fe0f}').unwrap_or(before);
            before.ends_with(is_joining) || (base.ends_with(is_emoji) && after.starts_with(is_emoji))
        }
        "\u{fe0e}" | "\u{fe0f}" => {
            let keycap =
                before.ends_with(|c| matches!(c, '0'..='9' | '#' | '*')) && after.starts_with('\u{20e3}');
            keycap || before.ends_with(is_emoji)
        }
        _ => false,
    }
}

/// Arabic, Syriac and the scripts of India and Sri Lanka.
fn is_joining(c: char) -> bool {
    matches!(c, '\u{620}'..='\u{77f}' | '\u{900}'..='\u{dff}')
}

fn is_emoji(c: char) -> bool {
    matches!(c, '©' | '®' | '‼' | '⁉' | '\u{2122}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}
