//! Armoured private keys: PEM, OpenSSH, PGP and PuTTY, whole or cut off at either end.

use std::ops::Range;

use crate::finding::Hit;
use crate::pattern::{Pattern, Slices};

/// Word processors turn hyphens into dashes.
static ARMOUR: Pattern =
    Pattern::new(r"(?:[-–—]{2,5} ?)?(BEGIN|END)[ A-Z0-9]{0,24} PRIVATE KEY(?: BLOCK)?(?: ?[-–—]{2,5})?");
static KEY_MATERIAL: Pattern = Pattern::new(r"[A-Za-z0-9+/]{20}");
/// Headers and lines of base 64, however they are quoted, indented or escaped, and a short last line.
static BODY: Pattern = Pattern::new(
    r#"^(?:(?:[\s>"',+#*|`]|\\+[nr]|<br ?/?>)*(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|(?:[A-Za-z0-9+/]|\\/){16,}=*))+(?:(?:\n|\\n)[ \t>]*[A-Za-z0-9+/]{1,15}=+)?"#,
);
static TAIL: Pattern = Pattern::new(
    r#"(?:[A-Za-z0-9+/]{40,}(?:[\s>"',+#]|\\+[nr])*)+(?:[A-Za-z0-9+/=]*(?:[\s>"',+#]|\\+[nr])*){2}$"#,
);
static PUTTY: Pattern = Pattern::new(
    r"Private-Lines: \d+(?:[\s>]|\\[nr])+((?:[A-Za-z0-9+/=]{16,})(?:(?:[\s>]|\\[nr])+[A-Za-z0-9+/=]{16,})*(?:(?:[\s>A-Za-z0-9+/=]|\\[nr]){0,40}Private-MAC: [a-f0-9]+)?)",
);

/// A PGP key with subkeys is the longest. Up to this length, whatever lies between the two lines of armour
/// goes with the key, a page's footer included.
const LONGEST_KEY: usize = 32 * 1024;

pub const SIGN: &str = "Private-Lines|PRIVATE KEY";

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let mut found = |range| hits.push(Hit::secret("private_key", range));
    if text.contains("Private-Lines") {
        PUTTY.values(text).for_each(&mut found);
    }
    if !text.contains("PRIVATE KEY") {
        return;
    }
    let mut lines =
        ARMOUR.find_iter(text).map(|line| (line.as_str().contains("BEGIN"), line.range())).peekable();
    let mut previous_end = 0;
    while let Some((begins, line)) = lines.next() {
        let key = if begins {
            let between = text.within(&(line.end..lines.peek().map_or(text.len(), |(_, next)| next.start)));
            match lines.next_if(|(begins, _)| !begins && between.len() <= LONGEST_KEY) {
                Some((_, end)) => is_key_material(between).then_some(line.start..end.end),
                None => BODY
                    .find(between)
                    .filter(|body| is_key_material(body.as_str()))
                    .map(|body| line.start..line.end + body.end()),
            }
        } else {
            tail(text, previous_end..line.start).map(|start| start..line.end)
        };
        previous_end = key.as_ref().map_or(line.end, |key| key.end);
        key.into_iter().for_each(&mut found);
    }
}

/// Where the lines of base 64 at the end of `before` start.
fn tail(text: &str, before: Range<usize>) -> Option<usize> {
    TAIL.find(text.within(&before).tail(LONGEST_KEY)).map(|tail| before.end - tail.len())
}

/// Not prose that names the two lines, nor a template with dots between them.
fn is_key_material(body: &str) -> bool {
    KEY_MATERIAL.find_iter(body).any(|run| !super::values::is_stand_in(run.as_str()))
}
