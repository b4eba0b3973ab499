//! Searching and reading documents' text.

mod changes;
mod excerpt;
mod explanation;
mod fetch;
mod filters;
mod hit;
mod retrieval;
mod search;
mod text;

pub use changes::*;
pub use explanation::*;
pub use fetch::*;
pub use filters::*;
pub use hit::*;
pub use retrieval::*;
pub use search::*;
pub use text::*;
