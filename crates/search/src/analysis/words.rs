//! Stems and stop words.

use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use quick_cache::sync::Cache;

use super::stems::Short;

/// A few thousand words make up most of any text, and stemming one costs several look-ups. This is for
/// those that are not [`Short`].
static STEMS: LazyLock<Cache<String, String>> = LazyLock::new(|| Cache::new(16_384));

pub(super) fn stem(word: &mut String) {
    if let Some(short) = Short::new(word) {
        if !short.recall(word) {
            let stem = english_stem(word);
            short.remember(word, &stem);
            word.clone_from(&stem);
        }
        return;
    }
    let algorithm = if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Algorithm::English
    } else if word.chars().all(|char| matches!(char, 'а'..='я')) {
        Algorithm::Russian
    } else {
        return;
    };
    let stem = STEMS.get(word.as_str()).unwrap_or_else(|| {
        let stem = Stemmer::new(algorithm).stem(word).into_owned();
        STEMS.insert(word.clone(), stem.clone());
        stem
    });
    word.clone_from(&stem);
}

/// Remembers nothing, so it suits guesses, which would only crowd the caches.
pub(crate) fn english_stem(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

/// Grammar, and the words that make a question: documents rarely hold those, so they would weigh a lot.
#[rustfmt::skip]
pub(super) fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "a" | "an" | "and" | "are" | "as" | "at" | "be" | "been" | "but" | "by" | "can" | "did" | "do" | "does"
            | "for" | "from" | "had" | "has" | "have" | "how" | "i" | "if" | "in" | "into" | "is" | "it" | "its"
            | "me" | "my" | "no" | "not" | "of" | "on" | "or" | "our" | "such" | "than" | "that" | "the"
            | "their" | "then" | "there" | "these" | "they" | "this" | "to" | "was" | "we" | "were" | "what"
            | "when" | "where" | "which" | "who" | "why" | "will" | "with" | "you" | "your"
            | "的" | "吗" | "呢" | "哪" | "谁" | "什" | "么" | "怎"
            | "什么" | "为什么" | "怎么" | "怎样" | "如何" | "哪个" | "哪些" | "哪里" | "多少"
    )
}
