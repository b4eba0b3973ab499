//! The words that people and programs put before a secret.

use std::ops::Range;

use crate::finding::ends_in_marker;
use crate::pattern::{Pattern, Slices};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// Chosen by a person, so it may be any word.
    Password,
    /// Short for a password or a PIN, but more often something else: `pass`, `pin`, `login`.
    Abbreviation,
    /// Issued by a machine: `api_key`, `token`, `密钥`.
    Key,
    /// A bare `key`, which usually names nothing secret.
    Vague,
}

impl Label {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Password | Self::Abbreviation => "password",
            Self::Key | Self::Vague => "secret",
        }
    }
}

static WORD: Pattern = Pattern::new(concat!(
    r"(?i-u:access[ _-]?key[ _-]?id|pass(?:words|w(?:or)?d|[ _-]?phrase|code)?|(?:recovery|backup)[ _-]?codes?|passwort|pwd|psw|secret|token|key|credentials?|creds|auth|psk|\b(?:p/?w|pin|ak|sk|login)\b|_(?:pw|pin|ak|sk)\b)",
    "|密 {0,2}[码碼]|恢复码|口令|密钥|密鑰|秘钥|秘鑰|私钥|私鑰|金鑰|令牌|權杖|凭据|凭证|憑證|授权码|授權碼|提取码|PIN码",
));
/// What may follow the word in a name. Anything else makes it another thing: `password_hash`, `token_url`.
static SUFFIX: Pattern = Pattern::new(
    r"^(?i-u:[_.-]?(?:prod(?:uction)?|dev|test|staging|stage|uat|live|old|new|value|data|base|plain(?:text)?|confirm(?:ation)?|admin|root|db|b64|base64|\d\d?))*",
);
static SECRET_KEY: Pattern = Pattern::new(
    r"(?i-u:api|access|secret|priv(?:ate)?|account|app|application|sign(?:ing)?|encrypt(?:ion)?|aes|hmac|master|licen[cs]e|auth|client|consumer|shared|subscription|admin|service|role|session|storage|webhook|security|recovery|deploy|merchant|mch)(?:v\d)?[ _.-]?$",
);
static NOT_SECRET: Pattern = Pattern::new(
    r"(?i-u:pub(?:lic|lishable)?|primary|foreign|sort|partition|cache|idempotency|object|row|host|gpg|pgp|site|page|next|continuation|pagination|sync|cancel(?:lation)?|\b[be]os|pad)[ _.-]?$",
);

static WIRELESS: Pattern = Pattern::new(r"(?i-u:wi-?fi|wpa\d?)[ _.-]?$");
static KIND_OF_PASS: Pattern = Pattern::new(
    r"\b(?i-u:first|second|third|final|last|next|single|boarding|day|season|visitor|parking|render|compiler|tests?) $",
);

pub fn sign() -> &'static str {
    WORD.source()
}

pub fn any(text: &str) -> bool {
    WORD.is_match(text)
}

/// Each label, and where it is.
pub fn all(text: &str) -> impl Iterator<Item = (Label, Range<usize>)> {
    WORD.find_iter(text).filter_map(|word| {
        let after = text.after(word.end());
        let suffix = if word.as_str().is_ascii() { SUFFIX.end(after.before(32)).unwrap_or(0) } else { 0 };
        let ends_name = !after.after(suffix).starts_with(|c: char| c.is_ascii_alphanumeric());
        let before = text.before(word.start()).tail(32);
        if ends_in_marker(before) || (word.as_str().is_ascii() && !ends_name) {
            return None;
        }
        Some((classify(before, word.as_str())?, word.start()..word.end() + suffix))
    })
}

/// The label that a field's name or a table's heading ends in, ignoring what it is for.
pub fn ending(name: &str) -> Option<Label> {
    let name = name.rsplit_once(['(', '（']).map_or(name, |(name, _)| name);
    let name = name.split(" for ").next()?.split(" of ").next()?;
    let name = name.trim_end_matches(|c: char| !c.is_alphanumeric());
    all(name).last().filter(|(_, range)| range.end == name.len()).map(|(label, _)| label)
}

fn classify(before: &str, word: &str) -> Option<Label> {
    let in_name = before.ends_with(['_', '-', '.']) || word.starts_with('_');
    let camel_case =
        word.starts_with(char::is_uppercase) && before.ends_with(|c: char| c.is_ascii_lowercase());
    let in_word = before.ends_with(|c: char| c.is_ascii_alphabetic()) && !camel_case;
    let shouted = in_name && !word.contains(char::is_lowercase);
    match word.trim_start_matches('_').to_ascii_lowercase().replace(' ', "").as_str() {
        "pass" if before.ends_with("require") || before.ends_with("store") || shouted => {
            Some(Label::Password)
        }
        "pass" | "auth" if in_word => None,
        "pass" if KIND_OF_PASS.is_match(before) => None,
        "passwd" if before.ends_with("etc/") => None,
        "pass" | "passwords" | "pw" | "p/w" | "psw" | "pin" | "login" | "creds" | "credential"
        | "credentials" | "提取码" | "恢复码" => Some(Label::Abbreviation),
        "key" | "token" if NOT_SECRET.is_match(before) => None,
        "key" if WIRELESS.is_match(before) => Some(Label::Password),
        "key" if shouted || SECRET_KEY.is_match(before) => Some(Label::Key),
        "key" if in_word => None,
        "key" | "凭证" | "憑證" => Some(Label::Vague),
        "pwd" | "psk" | "密码" | "密碼" | "口令" | "pin码" => Some(Label::Password),
        word if word.starts_with("pass") => Some(Label::Password),
        word if word.contains("code") => Some(Label::Abbreviation),
        _ => Some(Label::Key),
    }
}
