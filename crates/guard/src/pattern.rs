//! Regular expressions compiled on first use, and slicing that cannot panic.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;

/// In a pattern `\b` and `\d` are ASCII. Unicode's would see no boundary between a key and Chinese text.
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn source(&self) -> &'static str {
        self.source
    }

    /// Where the pattern's first match ends: for one that starts with `^`, how much it consumes.
    pub fn end(&self, text: &str) -> Option<usize> {
        self.find(text).map(|found| found.end())
    }

    /// Of each match, the first group that took part, or else the whole.
    pub fn values<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.captures_iter(text)
            .map(|groups| groups.iter().skip(1).flatten().next().unwrap_or(groups.get_match()).range())
    }
}

impl std::ops::Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled.get_or_init(|| compile(self.source))
    }
}

#[expect(clippy::expect_used, reason = "the sources are constants, which the tests compile")]
pub fn compile(source: &str) -> Regex {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]")).expect("a valid pattern")
}

/// Offsets outside the text, or inside a character, give less text rather than a panic.
pub trait Slices {
    fn before(&self, at: usize) -> &str;
    fn after(&self, at: usize) -> &str;
    fn within(&self, range: &Range<usize>) -> &str;
    /// At most the last `bytes` bytes.
    fn tail(&self, bytes: usize) -> &str;
}

impl Slices for str {
    fn before(&self, at: usize) -> &str {
        self.get(..self.floor_char_boundary(at)).unwrap_or_default()
    }

    fn after(&self, at: usize) -> &str {
        self.get(self.ceil_char_boundary(at)..).unwrap_or_default()
    }

    fn within(&self, range: &Range<usize>) -> &str {
        self.before(range.end).after(range.start)
    }

    fn tail(&self, bytes: usize) -> &str {
        self.after(self.len().saturating_sub(bytes))
    }
}
