//! Membership through nested groups.

use std::collections::VecDeque;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use rpds::HashTrieMapSync;

use crate::{Catalog, Group, GroupId, User};

/// A user with every group that they are in. There may be thousands, so this can outlive a call.
pub struct Memberships {
    pub(super) user: Arc<User>,
    pub(super) groups: HashMap<GroupId, Option<GroupId>>,
    /// The groups as they were. While this is held, any change to them makes a new map.
    among: HashTrieMapSync<GroupId, Arc<Group>>,
}

impl Memberships {
    pub(super) fn of(user: Arc<User>, catalog: &Catalog) -> Self {
        Self { groups: groups_of(catalog, &user.groups), user, among: catalog.groups.clone() }
    }

    pub(super) fn are_those_of(&self, user: &Arc<User>, catalog: &Catalog) -> bool {
        Arc::ptr_eq(&self.user, user) && self.among.ptr_eq(&catalog.groups)
    }
}

/// Every group reached from `direct`, each with the group below it on a shortest way there.
pub fn groups_of(catalog: &Catalog, direct: &[GroupId]) -> HashMap<GroupId, Option<GroupId>> {
    let mut reached = HashMap::new();
    let mut waiting: VecDeque<_> = direct.iter().map(|&id| (id, None)).collect();
    while let Some((id, below)) = waiting.pop_front() {
        if let (Some(group), Entry::Vacant(entry)) = (catalog.group(id), reached.entry(id)) {
            entry.insert(below);
            waiting.extend(group.groups.iter().map(|&above| (above, Some(id))));
        }
    }
    reached
}
