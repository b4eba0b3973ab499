//! The allow-list that every search starts from.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use roaring::{MultiOps, RoaringBitmap};

use super::{Access, Limits, Memberships};
use crate::catalog::Shelf;
use crate::{Catalog, Document, DocumentPath, Revision, Role, Slug, Space, SpaceId, TextKey, Timestamp};

/// The current texts of the live documents that one caller may read. Only [`Access`] makes one.
#[derive(Clone)]
pub struct View {
    catalog: Arc<Catalog>,
    readable: Arc<Readable>,
}

/// A view without its catalog, which can be kept for the caller's next view to start from.
pub struct Readable {
    pub(super) memberships: Arc<Memberships>,
    limits: Limits,
    revision: Revision,
    ends_at: Option<Timestamp>,
    keys: Arc<RoaringBitmap>,
    shares: HashMap<SpaceId, Share>,
}

/// What one space adds to a view, and what that followed from.
#[derive(Clone)]
struct Share {
    changed: Revision,
    role: Role,
    open: Arc<RoaringBitmap>,
    admitted: Option<Arc<RoaringBitmap>>,
}

impl Share {
    fn bitmaps(&self) -> impl Iterator<Item = &RoaringBitmap> {
        [Some(&*self.open), self.admitted.as_deref()].into_iter().flatten()
    }
}

impl Access {
    pub fn view(&self) -> View {
        self.view_after(None)
    }

    /// The same view. Given an earlier one of this caller's, only the spaces that changed are gone through.
    pub fn view_after(&self, earlier: Option<Arc<Readable>>) -> View {
        let is_ours = |earlier: &Arc<Readable>| {
            earlier.memberships.user.id == self.user().id && earlier.limits == self.limits
        };
        let readable = match earlier.filter(is_ours) {
            Some(earlier)
                if self.has_same_groups(&earlier) && earlier.holds_at(self.catalog.revision(), self.now) =>
            {
                earlier
            }
            earlier => Arc::new(self.readable_after(earlier.as_deref())),
        };
        View { catalog: self.catalog.clone(), readable }
    }

    /// The texts that this user may read in some spaces.
    pub fn readable_in<'a>(&self, spaces: impl Iterator<Item = &'a Space>) -> RoaringBitmap {
        let shares: Vec<_> = spaces
            .filter_map(|space| Some(self.share(self.catalog.shelf(space.id)?, self.role(space)?)))
            .collect();
        shares.iter().flat_map(Share::bitmaps).union()
    }

    fn readable_after(&self, earlier: Option<&Readable>) -> Readable {
        let mut stale = earlier.map(|earlier| earlier.shares.clone()).unwrap_or_default();
        let same_groups = earlier.is_some_and(|earlier| self.has_same_groups(earlier));
        let (mut shares, mut fresh) = (HashMap::with_capacity(stale.len()), Vec::new());
        for space in self.catalog.spaces() {
            let Some((role, shelf)) = self.role(space).zip(self.catalog.shelf(space.id)) else { continue };
            let holds = |share: &Share| {
                (share.changed, share.role) == (shelf.changed, role)
                    && (same_groups || share.admitted.is_none())
            };
            if stale.get(&space.id).is_some_and(holds) {
                shares.extend(stale.remove_entry(&space.id));
            } else {
                fresh.push((space.id, self.share(shelf, role)));
            }
        }
        let mut keys = earlier.map(|earlier| earlier.keys.clone()).unwrap_or_default();
        if !stale.is_empty() || !fresh.is_empty() {
            let kept = &*keys - stale.values().flat_map(Share::bitmaps).union();
            keys = Arc::new(kept | fresh.iter().flat_map(|(_, share)| share.bitmaps()).union());
        }
        shares.extend(fresh);
        let grants = self.catalog.spaces().flat_map(|space| self.grants(space));
        Readable {
            memberships: self.memberships().clone(),
            limits: self.limits.clone(),
            revision: self.catalog.revision(),
            ends_at: grants.filter_map(|grant| grant.expires_at).min(),
            keys,
            shares,
        }
    }

    fn share(&self, shelf: &Shelf, role: Role) -> Share {
        let admitted = (!shelf.guarded.is_empty()).then(|| {
            let admitted = shelf.guarded.values().filter(|document| self.admits(document, role));
            Arc::new(admitted.filter_map(|document| Some(document.live_text()?.0)).collect())
        });
        Share { changed: shelf.changed, role, open: shelf.open.clone(), admitted }
    }

    fn has_same_groups(&self, earlier: &Readable) -> bool {
        Arc::ptr_eq(&earlier.memberships, self.memberships())
    }
}

impl Readable {
    fn holds_at(&self, revision: Revision, now: Timestamp) -> bool {
        self.revision == revision && self.ends_at.is_none_or(|end| now < end)
    }
}

impl View {
    /// The [`TextKey`]s. Two views that share this allocation are equal.
    pub fn keys(&self) -> &Arc<RoaringBitmap> {
        &self.readable.keys
    }

    /// Equal for one caller's successive views, so that work done for one can be adjusted for the next.
    /// It is a hint for caches: two callers may share a value.
    pub fn holder(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.readable.memberships.user.id, &self.readable.limits).hash(&mut hasher);
        hasher.finish()
    }

    /// For [`Access::view_after`].
    pub fn readable(&self) -> &Arc<Readable> {
        &self.readable
    }

    pub fn document(&self, key: TextKey) -> Option<&Arc<Document>> {
        self.catalog.document_by_text(key).filter(|_| self.keys().contains(key.0))
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.keys().iter().filter_map(|key| self.catalog.document_by_text(TextKey(key)))
    }

    /// Breaks a tie between documents, by space and path. Index order would tell when hidden documents arrived.
    pub fn place(&self, key: TextKey) -> Option<(&Slug, &DocumentPath)> {
        let document = self.catalog.document_by_text(key)?;
        Some((&self.catalog.space(document.space)?.slug, &document.path))
    }
}
