//! The Chinese dictionaries, loaded when first needed.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use jieba_rs::Jieba;

const COMMON_HAN: RangeInclusive<char> = '\u{3400}'..='\u{9fff}';

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// The Simplified form of each of [`COMMON_HAN`]. Converting by character rather than by word means that a
/// query and a document fold alike whatever surrounds them.
static SIMPLIFIED: LazyLock<Vec<char>> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the dictionary is compiled in")]
    let converter = OpenCC::from_config(BuiltinConfig::T2s).expect("OpenCC's built-in dictionary is sound");
    let lines: String = COMMON_HAN.flat_map(|char| [char, '\n']).collect();
    // Taiwan writes 著 for both 著 and 着, and OpenCC's general table leaves it alone.
    let converted = converter.convert(&lines).replace('著', "着");
    COMMON_HAN.zip(converted.lines()).map(|(char, line)| line.chars().next().unwrap_or(char)).collect()
});

/// These have no case, and neither decompose nor combine.
pub(super) fn is_common_han(char: char) -> bool {
    COMMON_HAN.contains(&char)
}

pub(super) fn is_han(char: char) -> bool {
    COMMON_HAN.contains(&char) || matches!(char, '〇' | '々' | '\u{20000}'..='\u{323af}')
}

pub(super) fn simplify(char: char) -> char {
    if !COMMON_HAN.contains(&char) {
        return char;
    }
    SIMPLIFIED.get(char as usize - *COMMON_HAN.start() as usize).copied().unwrap_or(char)
}

/// The words of several characters, overlapping ones included, as ranges of characters.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    JIEBA
        .cut_for_search(text, true)
        .into_iter()
        .map(|word| word.start..word.end)
        .filter(|word| word.len() > 1)
}
