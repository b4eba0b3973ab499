//! Secrets that a pattern describes. One pass over the text finds the cues, and only the rules whose cues
//! occur are compiled and run.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::labels::Label;
use super::usages::USAGES;
use super::values::{Tie, is_placeholder, is_random, is_secret, is_stand_in};
use super::vendors::VENDORS;
use crate::finding::Hit;
use crate::pattern::{Pattern, Slices};

pub struct Shape {
    kind: &'static str,
    /// Every match holds one of these, which are separated by spaces.
    cues: &'static str,
    /// Its first group, if it has groups, is the secret.
    pattern: Pattern,
    accepts: fn(&str) -> bool,
}

/// A shape so distinctive that only an obvious stand-in, such as a row of x, is let through.
pub const fn shape(kind: &'static str, cues: &'static str, pattern: &'static str) -> Shape {
    checked(kind, cues, pattern, |value| !is_stand_in(value))
}

pub const fn checked(
    kind: &'static str,
    cues: &'static str,
    pattern: &'static str,
    accepts: fn(&str) -> bool,
) -> Shape {
    Shape { kind, cues, pattern: Pattern::new(pattern), accepts }
}

static PROTOCOLS: [Shape; 17] = [
    shape(
        "jwt",
        "eyJ",
        r"eyJ[A-Za-z0-9_-]{8,}={0,2}\.[A-Za-z0-9_=-]*\.[A-Za-z0-9_-]*(?:\.[A-Za-z0-9_-]{16,}){0,2}",
    ),
    // The password runs to the last `@` that is not part of a query.
    checked(
        "password",
        "://",
        r#"://[^\s:/?"<>\[]*:([^\s"<>@]+(?:@[^\s"<>@=,]*)*)@[A-Za-z0-9\[$<{/(_-]"#,
        is_url_password,
    ),
    checked("token", "://", r"://([A-Za-z0-9_-]{20,})(?::x-oauth-basic|:)?@[A-Za-z0-9]", is_random),
    checked("password", "@tcp( @unix(", r"[A-Za-z0-9_]:([^\s:]+)@(?:tcp|unix)\(", is_given),
    checked(
        "password",
        "jdbc:oracle sqlplus",
        r"(?:jdbc:oracle:[a-z]+:|sqlplus )[A-Za-z0-9_]+/(\S+)@",
        is_given,
    ),
    checked(
        "token",
        "sig= Signature= signature= sign= key= code= auth= ticket= sessionid= SESSIONID=",
        r"[?&;](?:sig|sign|(?:X-[A-Za-z]+-|x-oss-|q-)?[Ss]ignature|key|code|auth|ticket|j?sessionid|JSESSIONID)=([A-Za-z0-9%+/=_.~-]{15,}[A-Za-z0-9=])",
        is_random,
    ),
    checked(
        "authorization",
        "uthorization AUTHORIZATION",
        r#"(?i:authorization)[\\"'*`\]]*[ \t]*[:=：,|][\s\\"'*`]*(?i:bearer|basic|token|bot|apikey|api-key|key|ssws|ntlm|negotiate|splunk)\s+([A-Za-z0-9+/_.~:|=-]{5,}[A-Za-z0-9+/_=-])"#,
        |value| {
            is_given(value)
                && value.after(1).contains(|c: char| !c.is_ascii_lowercase()) | (value.len() >= 16)
        },
    ),
    checked(
        "authorization",
        "Bearer bearer BEARER",
        r"\b(?i:bearer)\s+([A-Za-z0-9+/_.~=-]{11,}[A-Za-z0-9+/_=-])",
        is_random,
    ),
    checked(
        "authorization",
        "Basic",
        r"\bBasic ((?:[A-Za-z0-9+/]{4}){3,}[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)",
        is_random,
    ),
    checked(
        "cookie",
        "ookie COOKIE",
        r#"(?:(?i:cookie)[\\"'*]*[:：][ \t*]*|--cookie[ =])[\\"'`]*([A-Za-z0-9_.-]+=[!#-&(-:<-\[\]-_a-~]+(?:; ?[A-Za-z0-9_.-]+=[!#-&(-:<-\[\]-_a-~]+)*)"#,
        |cookies| {
            cookies.split(';').filter_map(|each| each.split_once('=')).any(|(_, value)| {
                value.len() >= 8
                    && is_given(value)
                    && (value.len() >= 16 || value.contains(|c: char| c.is_ascii_digit()))
            })
        },
    ),
    checked(
        "password",
        "curl --user --proxy-user",
        r#"(?:\bcurl\b(?:[^\n]|\\\n)*?\s-[a-zA-Z]*u ?|--(?:proxy-)?user[ =])(?:"[^\s:"]*:([^"\n]+)"|'[^\s:']*:([^'\n]+)'|[^\s:"']*:([!#-&(-_a-~]+))"#,
        |value| is_given(value) && !(value.len() <= 5 && value.bytes().all(|b| b.is_ascii_digit())),
    ),
    checked(
        "password",
        "mysql mariadb sshpass login redis-cli mongo sqlcmd",
        r#"\b(?:(?:mysql|mariadb)[a-z]*\b[^\n|;&]*? -p|(?:sshpass|(?:docker|podman|az|registry) login|mongo(?:sh|dump|restore)?)(?: [^\n|;&]*?)? -p ?|redis-cli\b[^\n|;&]*? -a |sqlcmd\b[^\n|;&]*? -P ?)(?:"([^"\n]+)"|'([^'\n]+)'|([!#-&(-,.-_a-~][!#-&(-_a-~]{3,}))"#,
        |value| {
            is_given(value) && !value.split(':').all(|port| port.len() <= 5 && port.parse::<u16>().is_ok())
        },
    ),
    checked(
        "password",
        "IDENTIFIED identified",
        r#"(?i:identified (?:with [a-z0-9_]+ )?by) (?:'([^'\n]+)'|"([^"\n]+)");"#,
        is_given,
    ),
    checked(
        "password",
        "IDENTIFIED PASSWORD",
        r"(?:IDENTIFIED (?:WITH [a-z0-9_]+ )?BY|\bPASSWORD) '([^'\n]+)'",
        is_given,
    ),
    checked(
        "authorization",
        "uthorization",
        r#"(?i:authorization)[\\"'*]*[:=][ \\"'*`]*([A-Za-z0-9+/_.=-]{19,}[A-Za-z0-9=])"#,
        is_random,
    ),
    // The value before its label.
    checked(
        "password",
        "assword 作为密码 作為密碼",
        r#"([A-Za-z0-9!#$%@][!#-&*-_a-~]{5,})["'`”]?(?: (?:as|is) (?:the|your|its|my|our|a) (?:[A-Za-z-]+ )?password(?:[.,;)]|\s(?:for|to|of|on|and|when)\b|\n|$)| ?作[为為]密[码碼])"#,
        |value| is_secret(value, Label::Password, Tie::Hinted),
    ),
    checked(
        "password",
        "with using 账号 帳號",
        r"(?:(?i:log ?in|sign in) (?:with|using) |(?:账号|帳號)[是为為:： ]*)[A-Za-z][A-Za-z0-9_.@-]* ?/ ?([!-~]{5,}[A-Za-z0-9!#$])",
        |value| is_secret(value, Label::Password, Tie::Hinted),
    ),
];

fn all() -> impl Iterator<Item = &'static Shape> {
    VENDORS.iter().chain(&PROTOCOLS).chain(&USAGES)
}

struct Cues {
    searcher: AhoCorasick,
    /// For each cue, its rule's place in [`all`].
    rules: Vec<usize>,
}

#[expect(clippy::expect_used, reason = "a few hundred short constants are far below the builder's limits")]
static CUES: LazyLock<Cues> = LazyLock::new(|| {
    let each = all().enumerate().flat_map(|(rule, shape)| shape.cues.split(' ').map(move |cue| (rule, cue)));
    let (rules, cues): (_, Vec<_>) = each.unzip();
    let searcher = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(cues);
    Cues { searcher: searcher.expect("valid cues"), rules }
});

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    const _: () = assert!(VENDORS.len() + PROTOCOLS.len() + USAGES.len() <= u128::BITS as usize);
    let rules =
        CUES.searcher.find_overlapping_iter(text).filter_map(|cue| CUES.rules.get(cue.pattern().as_usize()));
    let cued = rules.fold(0_u128, |set, rule| set | 1 << rule);
    if cued == 0 {
        return;
    }
    for (_, shape) in all().enumerate().filter(|(rule, _)| cued >> rule & 1 == 1) {
        let accepted = shape.pattern.values(text).filter(|range| (shape.accepts)(text.within(range)));
        hits.extend(accepted.map(|range| Hit::secret(shape.kind, range)));
    }
}

fn is_given(value: &str) -> bool {
    !is_placeholder(value)
}

/// In `https://host:8443/users/@me`, what follows the colon is a port and a path.
fn is_url_password(value: &str) -> bool {
    let port = value.split_once(['/', '?', ',']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    !port && is_given(value)
}

#[cfg(test)]
#[test]
fn every_pattern_compiles_and_needs_some_text() {
    for shape in all() {
        assert!(!shape.pattern.is_match(shape.cues.before(1)), "{}", shape.kind);
    }
}
