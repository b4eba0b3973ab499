//! Credentials, known by their own shape (`shapes`, `private_keys`), by where they are used (`usages`) or
//! by what they are called (`labels`).
//!
//! A labelled secret has three parts: the label, the link that ties a value to it (`links`, or a place in
//! one of the `tables`), and the value, which `values` judges by how firm the other two are.

mod labels;
mod links;
mod private_keys;
mod shapes;
mod tables;
mod usages;
mod values;
mod vendors;

use self::values::Tie;
use crate::finding::{Hit, ends_in_marker};
use crate::pattern::Slices;

/// For the sieve: where none of these patterns matches, [`find`] can only find a shape.
pub fn signs() -> [&'static str; 2] {
    [private_keys::SIGN, labels::sign()]
}

pub fn has_shape(text: &str) -> bool {
    let mut hits = Vec::new();
    shapes::find(text, &mut hits);
    !hits.is_empty()
}

/// The most specific rules come first. Hits may overlap.
pub fn find(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    private_keys::find(text, &mut hits);
    shapes::find(text, &mut hits);
    if labels::any(text) {
        links::find(text, &mut hits);
        tables::find(text, &mut hits);
    }
    hits.retain(|hit| !ends_in_marker(text.before(hit.range.start).tail(32)));
    hits
}

/// What kind of secret `value` is, if a field with this name makes it one.
pub fn kind_of_field(name: &str, value: &str) -> Option<&'static str> {
    let by_label = labels::ending(name).filter(|label| values::is_secret(value, *label, Tie::Literal));
    by_label.map(labels::Label::kind).or_else(|| {
        // Headers such as `Cookie` have rules of their own.
        let mut hits = Vec::new();
        shapes::find(&format!("{name}: {value}"), &mut hits);
        let hit = hits.iter().find(|hit| hit.range.start > name.len())?;
        // What is found without the name has been dealt with already, or was cleared.
        find(value).is_empty().then_some(hit.kind)
    })
}
