//! Text to token ids. Only the model's template adds special tokens: in a text, `</s>` is four characters.

use std::collections::HashMap;

use tokenizers::{Encoding, Model, TruncationParams};

use super::config::{Config, Family};
use super::folder::Folder;
use super::sentence::Input;
use crate::{Error, Result};

const FILE: &str = "tokenizer.json";
/// Far more than the longest input takes. It bounds the time spent on what would be cut anyway.
const MAX_TEXT_BYTES: usize = 32 << 10;
/// Room for the special tokens of a pair, and some text.
const MIN_TOKENS: usize = 8;
const IN_NO_VOCABULARY: &str = "\u{10FFFF}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub id: u32,
    /// Which text of a pair it belongs to.
    pub kind: u32,
}

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    max_tokens: usize,
    lower_case: bool,
    /// Special tokens, letter by letter. A Unigram vocabulary holds them as ordinary pieces too.
    spellings: HashMap<u32, Vec<u32>>,
}

impl Tokenizer {
    pub fn read(folder: &mut Folder, config: &Config, input: &Input) -> Result<Self> {
        let max_tokens = config.max_tokens().min(input.max_seq_length.unwrap_or(usize::MAX));
        if max_tokens < MIN_TOKENS {
            return Err(folder.unsupported(format!("it takes only {max_tokens} tokens")));
        }
        let json = folder.text(FILE)?;
        // The library panics on some damaged files.
        std::panic::catch_unwind(|| Self::parse(&json, max_tokens, input.do_lower_case))
            .unwrap_or_else(|_| Err("it cannot be parsed".into()))
            .and_then(|tokenizer| tokenizer.check(config).map(|()| tokenizer))
            .map_err(|fault| folder.damaged(FILE, fault))
    }

    fn parse(json: &str, max_tokens: usize, lower_case: bool) -> tokenizers::Result<Self> {
        let mut inner: tokenizers::Tokenizer = json.parse()?;
        inner.set_encode_special_tokens(true);
        inner.with_padding(None);
        inner.with_truncation(Some(TruncationParams { max_length: max_tokens, ..Default::default() }))?;

        let ids_of = |text: &str| -> tokenizers::Result<Vec<u32>> {
            Ok(inner.get_model().tokenize(text)?.iter().map(|token| token.id).collect())
        };
        let unknown = ids_of(IN_NO_VOCABULARY)?;
        let mut spellings = HashMap::new();
        for (id, token) in inner.get_added_tokens_decoder() {
            if token.special && !unknown.contains(&id) {
                let letters = token.content.chars().map(|letter| ids_of(&letter.to_string()));
                spellings.insert(id, letters.collect::<tokenizers::Result<Vec<_>>>()?.concat());
            }
        }
        Ok(Self { inner, max_tokens, lower_case, spellings })
    }

    fn check(&self, config: &Config) -> tokenizers::Result<()> {
        let (single, pair) = (self.try_encode("", None)?, self.try_encode("a", Some("a"))?);
        if single.is_empty() {
            return Err("it adds no special tokens".into());
        }
        let template = single.iter().chain(&pair);
        let ids = self.inner.get_vocab(true).into_values().chain(template.map(|token| token.id));
        if let Some(id) = ids.max().filter(|&id| id as usize >= config.vocabulary) {
            return Err(format!("it has token {id}, but the model has only {}", config.vocabulary).into());
        }
        let used = if config.is_cross_encoder() { pair } else { single };
        if config.family == Family::Bert && used.iter().any(|token| token.kind as usize >= config.token_types)
        {
            return Err("it has a token type that the model lacks".into());
        }
        Ok(())
    }

    /// Never empty, and cut to the model's limit; of a pair, the longer text is cut first.
    pub fn encode(&self, text: &str, second: Option<&str>) -> Result<Vec<Token>> {
        // The library's complaint could quote the text.
        self.try_encode(text, second).map_err(|_| Error::Failed("its tokenizer refused a text"))
    }

    fn try_encode(&self, text: &str, second: Option<&str>) -> tokenizers::Result<Vec<Token>> {
        let second = second.map(|text| self.bare(text, 1)).transpose()?;
        let whole = self.inner.post_process(self.bare(text, 0)?, second, true)?;
        Ok(whole.get_ids().iter().zip(whole.get_type_ids()).map(|(&id, &kind)| Token { id, kind }).collect())
    }

    fn bare(&self, text: &str, kind: u32) -> tokenizers::Result<Encoding> {
        let text = text.trim();
        let (text, _) = text.split_at(text.floor_char_boundary(MAX_TEXT_BYTES));
        let text = if self.lower_case { text.to_lowercase() } else { text.into() };
        let encoding = self.inner.encode_fast(text, false)?;
        let spelled = |id| self.spellings.get(id).map_or(std::slice::from_ref(id), Vec::as_slice);
        let ids = encoding.get_ids().iter().flat_map(spelled).take(self.max_tokens);
        let tokens = ids.map(|&id| tokenizers::Token::new(id, String::new(), (0, 0)));
        Ok(Encoding::from_tokens(tokens.collect(), kind))
    }
}
