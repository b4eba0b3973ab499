//! Turns text into terms, the same way for documents and queries.
//!
//! A *unit* is a word, or one character of a script written without spaces. Units have consecutive
//! positions and phrases match on them alone, so a phrase never depends on how Chinese was segmented.
//! Other terms overlap the units: `XJ-9000` is the units `xj` and `9000`, the pair `xj9000` and the
//! identifier `=xj9000`.
//!
//! Any change to the terms needs a new `index::schema::FORMAT`.

mod chinese;
mod fold;
mod plain;
mod stems;
mod words;

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use self::fold::{Letter, REDACTED, fold, fold_to_space};
use self::plain::Plain;
pub(crate) use self::words::english_stem;

/// Longer terms, which are encoded data rather than words, match by their start.
const MAX_TERM_CHARS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Character,
    /// A Chinese word, or two neighbouring characters of another script without spaces.
    Cluster,
    /// The letters or the digits of a word such as `python3`.
    Part,
    /// Two words that punctuation joins.
    Pair,
    /// The whole of a part number, code, version or address.
    Identifier,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Token<Term = String> {
    pub(crate) term: Term,
    pub(crate) kind: Kind,
    pub(crate) is_stop_word: bool,
    /// Never less than that of the token before.
    pub(crate) position: u32,
    pub(crate) span: Range<usize>,
}

impl<Term> Token<Term> {
    pub(crate) fn is_unit(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Character)
    }
}

impl Token<&str> {
    fn into_owned(self) -> Token {
        let Self { term, kind, is_stop_word, position, span } = self;
        Token { term: term.to_owned(), kind, is_stop_word, position, span }
    }
}

pub(crate) fn analyze(text: &str) -> Vec<Token> {
    analyze_for(text, |_| true)
}

/// The tokens whose terms begin with a wanted byte. The others are not even stemmed.
pub(crate) fn analyze_for(text: &str, wants: impl Fn(u8) -> bool) -> Vec<Token> {
    let mut tokens = Vec::new();
    scan(text, wants, |token| tokens.push(token.into_owned()));
    tokens
}

/// The same, one token at a time.
pub(crate) fn scan(text: &str, wants: impl Fn(u8) -> bool, take: impl FnMut(Token<&str>)) {
    let mut tokens = Tokens::new(wants, take);
    let (mut letters, mut read) = (Vec::new(), 0);
    while let Some(rest) = text.get(read..).filter(|rest| !rest.is_empty()) {
        match Plain::at_start_of(rest) {
            Some(Plain::Word(word)) => {
                tokens.add_plain_word(word, read..read + word.len());
                read += word.len();
            }
            Some(Plain::Sign(sign)) => {
                tokens.skip(sign);
                read += 1;
            }
            None => {
                letters.clear();
                read = fold_to_space(text, read, &mut letters);
                tokens.add_letters(&letters);
            }
        }
    }
}

/// One term for a whole title, which ignores spacing and punctuation but not word endings.
pub(crate) fn title_term(title: &str) -> Option<String> {
    let kept = |char: &char| Class::of(*char) != Class::Other || matches!(char, '+' | '#');
    let mut term = String::from("^");
    let mut after_punctuation = false;
    for char in fold(title).iter().map(|letter| letter.char).take(2000) {
        if kept(&char) {
            // Version 1.12 is not version 11.2.
            if after_punctuation
                && char.is_ascii_digit()
                && term.ends_with(|last: char| last.is_ascii_digit())
            {
                term.push('.');
            }
            term.push(char);
        }
        after_punctuation = !kept(&char);
    }
    (term.len() > 1).then_some(term)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Spaced,
    Han,
    /// Kana, Thai, Lao, Burmese and Khmer; and Hangul, whose words carry their particles.
    Unspaced,
    Other,
}

impl Class {
    fn of(char: char) -> Self {
        match char {
            'a'..='z' | '0'..='9' => Self::Spaced,
            '\0'..='\x7f' => Self::Other,
            _ if chinese::is_han(char) => Self::Han,
            _ if !char.is_alphanumeric() && !is_combining_mark(char) => Self::Other,
            '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3040}'..='\u{30ff}'
            | '\u{ac00}'..='\u{d7af}' => Self::Unspaced,
            _ => Self::Spaced,
        }
    }
}

struct Tokens<Wants, Take> {
    wants: Wants,
    take: Take,
    /// That of the token in hand.
    term: String,
    position: u32,
    after_character: bool,
    clause_ended: bool,
}

impl<Wants: Fn(u8) -> bool, Take: FnMut(Token<&str>)> Tokens<Wants, Take> {
    fn new(wants: Wants, take: Take) -> Self {
        Self { wants, take, term: String::new(), position: 0, after_character: false, clause_ended: false }
    }

    fn add_letters(&mut self, mut rest: &[Letter]) {
        while let Some(first) = rest.first() {
            let class = Class::of(first.char);
            let length = match class {
                Class::Spaced => self.add_chain(rest),
                _ if starts_with(rest, ".net") && word_length(after(rest, 1)) == 3 => self.add_chain(rest),
                Class::Han | Class::Unspaced => self.add_characters(leading(rest, class), class),
                Class::Other => {
                    self.skip(first.char);
                    1
                }
            };
            rest = after(rest, length);
        }
    }

    fn add_plain_word(&mut self, word: &str, span: Range<usize>) {
        self.advance(Kind::Word);
        if word.bytes().next().is_some_and(|first| (self.wants)(first.to_ascii_lowercase())) {
            word.clone_into(&mut self.term);
            self.term.make_ascii_lowercase();
            self.hand_over(Kind::Word, span);
        }
    }

    fn push(&mut self, kind: Kind, letters: &[Letter]) {
        let (Some(first), Some(last)) = (letters.first(), letters.last()) else { return };
        self.advance(kind);
        self.term.clear();
        match kind {
            Kind::Identifier => self.term.extend(std::iter::once('=').chain(spell_joined(letters))),
            Kind::Pair => self.term.extend(spell_joined(letters)),
            _ => self.term.extend(spell(letters)),
        }
        if self.term.bytes().next().is_some_and(&self.wants) {
            self.hand_over(kind, first.span.start..last.span.end);
        }
    }

    fn advance(&mut self, kind: Kind) {
        if matches!(kind, Kind::Word | Kind::Character) {
            // 北京，大学 is not the phrase 北京大学. Between spaced words, punctuation does not count.
            let gap = self.clause_ended && self.after_character && kind == Kind::Character;
            self.position = self.position.saturating_add(1 + u32::from(gap));
            self.after_character = kind == Kind::Character;
            self.clause_ended = false;
        }
    }

    fn hand_over(&mut self, kind: Kind, span: Range<usize>) {
        if self.term.len() > MAX_TERM_CHARS {
            self.term = self.term.chars().take(MAX_TERM_CHARS).collect();
        }
        let is_stop_word = words::is_stop_word(&self.term);
        if matches!(kind, Kind::Word | Kind::Part | Kind::Pair) {
            words::stem(&mut self.term);
        }
        (self.take)(Token { term: self.term.as_str(), kind, is_stop_word, position: self.position, span });
    }

    fn skip(&mut self, char: char) {
        self.clause_ended |= matches!(char, ',' | '.' | ';' | '!' | '?' | '|' | '。' | '、');
        self.position = self.position.saturating_add(u32::from(char == REDACTED));
    }

    fn add_characters(&mut self, run: &[Letter], class: Class) -> usize {
        for letter in run.chunks(1) {
            self.push(Kind::Character, letter);
        }
        let clusters: Vec<_> = match class {
            Class::Han => {
                chinese::words(&String::from_iter(spell(run))).filter_map(|word| run.get(word)).collect()
            }
            _ => run.windows(2).collect(),
        };
        for cluster in clusters {
            self.push(Kind::Cluster, cluster);
        }
        run.len()
    }

    /// Adds the words that `-`, `_`, `.` and `@` join at the start of `letters`, and returns their length.
    fn add_chain(&mut self, letters: &[Letter]) -> usize {
        let first = usize::from(starts_with(letters, ".") || is_prefixed_version(letters));
        let (mut start, mut previous) = (first, None);
        let end = loop {
            let end = start + word_length(after(letters, start));
            let dot_net = start > 0 && end - start == 3 && starts_with(after(letters, start - 1), ".net");
            self.add_word(letters.get(start - usize::from(dot_net)..end).unwrap_or_default());
            if let Some(pair) = previous.and_then(|previous| letters.get(previous..end)) {
                self.push(Kind::Pair, pair);
            }
            match after(letters, end) {
                [joiner, next, ..]
                    if matches!(joiner.char, '-' | '_' | '.' | '@')
                        && Class::of(next.char) == Class::Spaced =>
                {
                    (start, previous) = (end + 1, Some(start));
                }
                _ => break end,
            }
        };
        let chain = letters.get(first..end).unwrap_or_default();
        let is_prose = chain.iter().all(|letter| letter.char.is_alphabetic() || letter.char == '-');
        if !is_prose && !chain.iter().all(|letter| letter.char.is_ascii_digit()) {
            self.push(Kind::Identifier, chain);
        }
        let possessive = starts_with(after(letters, end), "'s") && word_length(after(letters, end + 1)) == 1;
        end + if possessive { 2 } else { 0 }
    }

    fn add_word(&mut self, word: &[Letter]) {
        self.push(Kind::Word, word);
        let parts = || word.chunk_by(|a, b| a.char.is_ascii_digit() == b.char.is_ascii_digit());
        // More changes than that between letters and digits make a hash, whose parts mean nothing.
        if (2..=3).contains(&parts().count()) {
            for part in parts().filter(|part| part.len() > 1) {
                self.push(Kind::Part, part);
            }
        }
    }
}

/// The length of the word at the start, with the signs of `C++` and `C#`.
fn word_length(letters: &[Letter]) -> usize {
    let word = leading(letters, Class::Spaced);
    let rest = after(letters, word.len());
    match word {
        [_, ..] if starts_with(rest, "++") => word.len() + 2,
        [letter] if letter.char.is_ascii_lowercase() && starts_with(rest, "#") => 2,
        _ => word.len(),
    }
}

/// Whether this starts like `v1.2`, which is the same version as `1.2`.
fn is_prefixed_version(letters: &[Letter]) -> bool {
    let digits = |from| after(letters, from).iter().take_while(|letter| letter.char.is_ascii_digit()).count();
    starts_with(letters, "v")
        && digits(1) > 0
        && starts_with(after(letters, 1 + digits(1)), ".")
        && digits(2 + digits(1)) > 0
}

fn after(letters: &[Letter], count: usize) -> &[Letter] {
    letters.get(count..).unwrap_or_default()
}

fn leading(letters: &[Letter], class: Class) -> &[Letter] {
    letters.split(|letter| Class::of(letter.char) != class).next().unwrap_or_default()
}

fn starts_with(letters: &[Letter], ascii: &str) -> bool {
    letters.iter().take(ascii.len()).map(|letter| letter.char).eq(ascii.chars())
}

fn spell(letters: &[Letter]) -> impl Iterator<Item = char> {
    letters.iter().map(|letter| letter.char)
}

/// Leaves out the hyphens that people do, which is all but those between digits.
fn spell_joined(letters: &[Letter]) -> impl Iterator<Item = char> {
    let is_digit = |index: usize| letters.get(index).is_some_and(|letter| letter.char.is_ascii_digit());
    let kept = move |index: usize| is_digit(index.wrapping_sub(1)) && is_digit(index + 1);
    spell(letters).enumerate().filter(move |&(index, char)| char != '-' || kept(index)).map(|(_, char)| char)
}
