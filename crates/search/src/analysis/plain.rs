//! The words and signs that no rule of analysis can join to their neighbours. They make up most of an
//! English text, and are read straight from its bytes.

pub(super) enum Plain<'a> {
    /// Of ASCII letters alone.
    Word(&'a str),
    Sign(char),
}

impl<'a> Plain<'a> {
    pub(super) fn at_start_of(text: &'a str) -> Option<Self> {
        let (word, rest) = text.split_at_checked(text.bytes().take_while(u8::is_ascii_alphabetic).count())?;
        let separates = match rest.as_bytes() {
            [] => true,
            // An accent may follow.
            [_, next, ..] if !next.is_ascii() => false,
            [b'.', next, ..] => next.is_ascii_whitespace(),
            [b'[', b'R', ..] => false,
            [b'-' | b'_' | b'@' | b'+' | b'#' | b'\'', ..] => word.is_empty(),
            [byte, ..] => byte.is_ascii() && !byte.is_ascii_digit(),
        };
        match word {
            _ if !separates => None,
            "" => rest.bytes().next().map(|sign| Self::Sign(sign.into())),
            word => Some(Self::Word(word)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use crate::analysis::fold::fold;
    use crate::analysis::{Token, Tokens, analyze, analyze_for};

    fn tangle() -> impl Strategy<Value = String> {
        let pieces = "the§Running§dying§C§v§s§net§NET§1§20§.§.§ § § §\n§,§-§_§@§++§#§'§’§=§(§[§]§[REDACTED:§\u{301}§\u{338}§\u{ad}§\u{a0}§é§ß§北京§，§ｱ§договоры";
        let pieces: Vec<_> = pieces.split('§').map(str::to_owned).collect();
        let piece = prop_oneof![12 => select(pieces), 1 => any::<char>().prop_map(String::from)];
        prop::collection::vec(piece, 0..20).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn reading_bytes_gives_what_folding_the_whole_text_would(text in tangle()) {
            let mut folded = Vec::new();
            Tokens::new(|_| true, |token: Token<&str>| folded.push(token.into_owned())).add_letters(&fold(&text));
            prop_assert_eq!(analyze(&text), folded);
        }

        #[test]
        fn unwanted_terms_change_nothing_for_the_others(text in tangle(), every in 2..5_u8) {
            let wants = |byte: u8| byte.is_multiple_of(every);
            let mut wanted = analyze(&text);
            wanted.retain(|token| token.term.bytes().next().is_some_and(wants));
            prop_assert_eq!(analyze_for(&text, wants), wanted);
        }
    }
}
