//! What each caller's rights last came to. The policy takes these as starting points and checks them
//! against the catalog, so a stale entry costs time and no more.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use lantai_model::{Access, Catalog, Limits, Memberships, Readable, Timestamp, User, UserId, View};
use parking_lot::Mutex;

const MAX_CALLERS: usize = 1024;

#[derive(Default)]
pub(crate) struct Rights {
    memberships: Last<UserId, Memberships>,
    views: Last<(UserId, Limits), Readable>,
}

impl Rights {
    pub fn access(&self, catalog: Arc<Catalog>, user: Arc<User>, limits: Limits, now: Timestamp) -> Access {
        let id = user.id;
        let access = Access::after(self.memberships.get(&id), catalog, user, limits, now);
        self.memberships.set(id, access.memberships());
        access
    }

    pub fn view(&self, access: &Access) -> View {
        let caller = (access.user().id, access.limits().clone());
        let view = access.view_after(self.views.get(&caller));
        self.views.set(caller, view.readable());
        view
    }
}

struct Last<Key, T>(Mutex<HashMap<Key, Arc<T>>>);

impl<Key, T> Default for Last<Key, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, T> Last<Key, T> {
    fn get(&self, key: &Key) -> Option<Arc<T>> {
        self.0.lock().get(key).cloned()
    }

    fn set(&self, key: Key, value: &Arc<T>) {
        let mut all = self.0.lock();
        if all.len() >= MAX_CALLERS && !all.contains_key(&key) {
            all.clear();
        }
        all.insert(key, value.clone());
    }
}
