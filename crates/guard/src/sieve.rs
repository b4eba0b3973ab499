//! Proves quickly that a lone string needs none of the passes, which is true of nearly every one.
//!
//! Each pass gives its *signs*: patterns of which one matches wherever it would change something.

use std::sync::LazyLock;

use regex::Regex;

use crate::draft::Masking;
use crate::{fold, invisible, markup, pattern, personal, secrets};

static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    // Secrets are looked for in folded text, which is the text itself unless folding has a sign in it.
    let signs = [invisible::sign(), fold::sign(), markup::SIGN_OF_LOADS];
    let signs: Vec<_> = signs.into_iter().chain(secrets::signs()).map(|sign| format!("(?:{sign})")).collect();
    pattern::compile(&signs.join("|"))
});

/// Shapes keep their own search. With their cues among the signs, the automaton outgrows its cache.
pub fn needs_nothing(text: &str, masking: Masking) -> bool {
    !SIGNS.is_match(text) && !secrets::has_shape(text) && personal::find(text, masking).is_empty()
}
