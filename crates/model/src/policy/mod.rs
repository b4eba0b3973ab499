//! Who may do what. Everything that is not allowed here is denied.
//!
//! Take an invented company. Mei is in `payroll`, which is inside `finance`, and `finance` has `viewer`
//! on the space `budget`; so Mei reads it. One of its documents lists only Omar as a reader, which hides
//! it from Mei but not from Lena, who manages the space. Ada is an admin: she sees that `budget` exists
//! and can change its grants, but reads nothing in it until one of them names her. Whatever any of them
//! may do, their key's [`Limits`] can only take away from it.

mod access;
mod actions;
mod groups;
#[cfg(test)]
mod tests;
mod view;

pub use access::{Access, Authorized, Limits};
pub use actions::{DocumentAction, SpaceAction, TenantAction, Verdict};
pub use groups::{Memberships, groups_of};
pub use view::{Readable, View};
