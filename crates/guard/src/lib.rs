//! Scrubs, sanitises and flags text.
//!
//! [`guard_document`] sees a whole document before it is cut into passages, and [`Scrubbed`] sees every
//! string again on its way out. Both run the same passes (`draft.rs`): drop what a reader cannot see,
//! disarm what a renderer would fetch, replace secrets, then sanitise a document's raw HTML. Each pass only
//! proposes edits, and takes time in proportion to the text.

mod document;
mod draft;
mod edit;
mod finding;
mod fold;
mod instructions;
mod invisible;
mod markup;
mod pattern;
mod personal;
mod scrubbed;
mod secrets;
mod sieve;
mod writer;

pub use document::{Guarded, guard_document, is_instruction_like};
pub use finding::{Finding, FindingClass, Rules};
pub use scrubbed::Scrubbed;
pub use writer::ScrubbingWriter;

#[cfg(test)]
mod tests;
