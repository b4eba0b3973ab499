//! HTML and Markdown that hide text from a reader, or make a renderer call out or run a script.

mod hidden;
mod images;
mod loads;
mod prose;
mod sanitise;
mod tag;

pub use hidden::hidden;
pub use sanitise::sanitise;

use crate::edit::Edit;

/// An image or a tag. The other passes here leave a lone string alone.
pub const SIGN_OF_LOADS: &str = r"!\[|<[A-Za-z]";

/// Edits after which no renderer fetches anything from another host.
pub fn remote_loads(text: &str) -> Vec<Edit> {
    let mut edits = images::disarm(text);
    edits.extend(loads::disarm(text));
    edits
}

/// Replaces an image, with its alt text and `)` after it. Square brackets could form a new image.
const IMAGE: &str = "(image: ";

/// Whether an address may name another host. Escapes count against it, since they can spell anything.
fn is_remote(address: &str) -> bool {
    let address = address.trim_start_matches(|c: char| c.is_whitespace() || "<>\"'".contains(c));
    let mut chars = address.chars().filter(|c| !c.is_whitespace());
    if address.starts_with(['/', '\\']) {
        return matches!(chars.nth(1), Some('/' | '\\' | '&'));
    }
    let scheme: String = chars.by_ref().take(32).take_while(|c| !"/?#)".contains(*c)).collect();
    let fetches_nothing = ["data:image", "cid:", "image:"].iter().any(|inert| scheme.starts_with(inert));
    !fetches_nothing && scheme.contains([':', '&'])
}
