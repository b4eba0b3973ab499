//! One tenant's people, spaces, documents and upstreams at one revision.
//!
//! The maps are persistent, so a call keeps a consistent snapshot for free and a change costs only
//! what it touches.

use std::ops::Bound;
use std::sync::Arc;

use roaring::RoaringBitmap;
use rpds::{HashTrieMapSync, RedBlackTreeMapSync, RedBlackTreeSetSync};

use crate::{
    Document, DocumentId, DocumentPath, Email, Group, GroupId, Slug, Space, SpaceId, Subject, Tenant,
    TextKey, Tool, ToolRef, Upstream, UpstreamId, User, UserId,
};

/// Counts a tenant's changes. It orders the change log and keys every cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(pub i64);

/// An entry of the change log: what to read again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Tenant,
    User(UserId),
    Group(GroupId),
    Space(SpaceId),
    /// Anything about a document but its current text.
    Document(DocumentId),
    /// A document's current text was replaced or erased, which the index must follow too.
    Text(DocumentId),
    /// A document's current text got its vectors.
    Vectors(DocumentId),
    Upstream(UpstreamId),
}

/// The present state of something that changed. `None` means that it is gone.
#[derive(Debug)]
pub enum Update {
    Tenant(Tenant),
    User(UserId, Option<User>),
    Group(GroupId, Option<Group>),
    Space(SpaceId, Option<Space>),
    Document(DocumentId, Option<Document>),
    Upstream(UpstreamId, Option<Box<Upstream>>),
}

/// A space's documents, arranged so that a view is mostly a union of ready-made bitmaps.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    live: RedBlackTreeMapSync<DocumentPath, Arc<Document>>,
    trash: RedBlackTreeSetSync<DocumentId>,
    /// The texts that everyone with a grant may read.
    pub(crate) open: Arc<RoaringBitmap>,
    /// The live documents that need a decision of their own.
    pub(crate) guarded: HashTrieMapSync<DocumentId, Arc<Document>>,
    /// When a document last came or went.
    pub(crate) changed: Revision,
}

#[derive(Clone)]
pub struct Catalog {
    revision: Revision,
    tenant: Arc<Tenant>,
    users: HashTrieMapSync<UserId, Arc<User>>,
    emails: RedBlackTreeMapSync<Email, Arc<User>>,
    pub(crate) groups: HashTrieMapSync<GroupId, Arc<Group>>,
    spaces: HashTrieMapSync<SpaceId, Arc<Space>>,
    slugs: RedBlackTreeMapSync<Slug, Arc<Space>>,
    shelves: HashTrieMapSync<SpaceId, Shelf>,
    documents: HashTrieMapSync<DocumentId, Arc<Document>>,
    texts: HashTrieMapSync<TextKey, Arc<Document>>,
    upstreams: HashTrieMapSync<UpstreamId, Arc<Upstream>>,
    tools: RedBlackTreeMapSync<String, Arc<Tool>>,
}

impl Catalog {
    pub fn new(tenant: Tenant) -> Self {
        Self {
            revision: Revision::default(),
            tenant: Arc::new(tenant),
            users: Default::default(),
            emails: Default::default(),
            groups: Default::default(),
            spaces: Default::default(),
            slugs: Default::default(),
            shelves: Default::default(),
            documents: Default::default(),
            texts: Default::default(),
            upstreams: Default::default(),
            tools: Default::default(),
        }
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn tenant(&self) -> &Tenant {
        &self.tenant
    }

    pub fn user(&self, id: UserId) -> Option<&Arc<User>> {
        self.users.get(&id)
    }

    pub fn user_by_email(&self, email: &Email) -> Option<&Arc<User>> {
        self.emails.get(email)
    }

    /// In order of address.
    pub fn users(&self) -> impl Iterator<Item = &Arc<User>> {
        self.emails.values()
    }

    pub fn group(&self, id: GroupId) -> Option<&Arc<Group>> {
        self.groups.get(&id)
    }

    /// In no particular order.
    pub fn groups(&self) -> impl Iterator<Item = &Arc<Group>> {
        self.groups.values()
    }

    pub fn knows(&self, subject: Subject) -> bool {
        match subject {
            Subject::Everyone => true,
            Subject::Group(id) => self.groups.contains_key(&id),
            Subject::User(id) => self.users.contains_key(&id),
        }
    }

    pub fn space(&self, id: SpaceId) -> Option<&Arc<Space>> {
        self.spaces.get(&id)
    }

    pub fn space_by_slug(&self, slug: &str) -> Option<&Arc<Space>> {
        self.slugs.get(slug)
    }

    /// In order of slug.
    pub fn spaces(&self) -> impl Iterator<Item = &Arc<Space>> {
        self.slugs.values()
    }

    pub fn document(&self, id: DocumentId) -> Option<&Arc<Document>> {
        self.documents.get(&id)
    }

    /// The live document whose current text this is.
    pub fn document_by_text(&self, key: TextKey) -> Option<&Arc<Document>> {
        self.texts.get(&key)
    }

    pub fn document_at(&self, space: SpaceId, path: &str) -> Option<&Arc<Document>> {
        self.shelves.get(&space)?.live.get(path)
    }

    /// Every document, trashed ones too, in no particular order.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.documents.values()
    }

    /// A space's live documents in order of path, from a bound on.
    pub fn documents_in<'a>(
        &'a self,
        space: SpaceId,
        from: Bound<&'a str>,
    ) -> impl Iterator<Item = &'a Arc<Document>> {
        let shelf = self.shelves.get(&space).into_iter();
        shelf
            .flat_map(move |shelf| shelf.live.range::<str, _>((from, Bound::Unbounded)))
            .map(|(_, found)| found)
    }

    pub fn trash_of(&self, space: SpaceId) -> impl Iterator<Item = &Arc<Document>> {
        let shelf = self.shelves.get(&space).into_iter();
        shelf.flat_map(|shelf| shelf.trash.iter()).filter_map(|id| self.documents.get(id))
    }

    pub fn upstream(&self, id: UpstreamId) -> Option<&Arc<Upstream>> {
        self.upstreams.get(&id)
    }

    /// In no particular order.
    pub fn upstreams(&self) -> impl Iterator<Item = &Arc<Upstream>> {
        self.upstreams.values()
    }

    pub fn tool(&self, reference: &ToolRef) -> Option<&Arc<Tool>> {
        self.tool_by_name(&reference.name).filter(|tool| tool.upstream.id == reference.upstream)
    }

    pub fn tool_by_name(&self, name: &str) -> Option<&Arc<Tool>> {
        self.tools.get(name)
    }

    /// In order of name.
    pub fn tools(&self) -> impl Iterator<Item = &Arc<Tool>> {
        self.tools.values()
    }

    pub(crate) fn shelf(&self, space: SpaceId) -> Option<&Shelf> {
        self.shelves.get(&space)
    }

    /// Moves to a later revision, given the present state of all that changed on the way.
    pub fn advance(&mut self, revision: Revision, updates: Vec<Update>) {
        self.revision = revision;
        // A name may have passed from one object to another, so all leave before any arrives.
        updates.iter().for_each(|update| self.remove(update));
        updates.into_iter().for_each(|update| self.insert(update));
    }

    fn remove(&mut self, update: &Update) {
        match update {
            Update::Tenant(_) => {}
            Update::User(id, _) => {
                if let Some(old) = self.users.get(id).cloned() {
                    self.emails.remove_mut(&old.email);
                    self.users.remove_mut(id);
                }
            }
            Update::Group(id, _) => {
                self.groups.remove_mut(id);
            }
            Update::Space(id, new) => {
                if let Some(old) = self.spaces.get(id).cloned() {
                    self.slugs.remove_mut(&old.slug);
                    self.spaces.remove_mut(id);
                }
                if new.is_none() {
                    self.shelves.remove_mut(id);
                }
            }
            Update::Document(id, _) => {
                if let Some(old) = self.documents.get(id).cloned() {
                    self.unshelve(&old);
                }
            }
            Update::Upstream(id, _) => {
                for operation in self.upstreams.get(id).iter().flat_map(|old| &old.operations) {
                    self.tools.remove_mut(&operation.name);
                }
                self.upstreams.remove_mut(id);
            }
        }
    }

    fn insert(&mut self, update: Update) {
        match update {
            Update::Tenant(tenant) => self.tenant = Arc::new(tenant),
            Update::User(id, Some(user)) => {
                let user = Arc::new(user);
                self.emails.insert_mut(user.email.clone(), user.clone());
                self.users.insert_mut(id, user);
            }
            Update::Group(id, Some(group)) => self.groups.insert_mut(id, Arc::new(group)),
            Update::Space(id, Some(space)) => {
                let space = Arc::new(space);
                self.slugs.insert_mut(space.slug.clone(), space.clone());
                self.spaces.insert_mut(id, space);
            }
            Update::Document(_, Some(document)) => self.shelve(Arc::new(document)),
            Update::Upstream(id, Some(upstream)) => {
                let upstream = Arc::<Upstream>::from(upstream);
                for tool in upstream.tools() {
                    self.tools.insert_mut(tool.operation.name.clone(), Arc::new(tool));
                }
                self.upstreams.insert_mut(id, upstream);
            }
            Update::User(_, None)
            | Update::Group(_, None)
            | Update::Space(_, None)
            | Update::Document(_, None)
            | Update::Upstream(_, None) => {}
        }
    }

    fn unshelve(&mut self, document: &Document) {
        self.documents.remove_mut(&document.id);
        if let Some(key) = document.live_text() {
            self.texts.remove_mut(&key);
        }
        let Some(shelf) = self.shelves.get_mut(&document.space) else { return };
        if document.trashed.is_some() {
            shelf.trash.remove_mut(&document.id);
            return;
        }
        shelf.changed = self.revision;
        shelf.live.remove_mut(&document.path);
        shelf.guarded.remove_mut(&document.id);
        if let Some(key) = document.live_text() {
            Arc::make_mut(&mut shelf.open).remove(key.0);
        }
    }

    fn shelve(&mut self, document: Arc<Document>) {
        self.documents.insert_mut(document.id, document.clone());
        if !self.shelves.contains_key(&document.space) {
            self.shelves.insert_mut(document.space, Shelf::default());
        }
        let Some(shelf) = self.shelves.get_mut(&document.space) else { return };
        if document.trashed.is_some() {
            shelf.trash.insert_mut(document.id);
            return;
        }
        shelf.changed = self.revision;
        shelf.live.insert_mut(document.path.clone(), document.clone());
        let Some(key) = document.live_text() else { return };
        if document.readers.is_some() || document.withheld {
            shelf.guarded.insert_mut(document.id, document.clone());
        } else {
            Arc::make_mut(&mut shelf.open).insert(key.0);
        }
        self.texts.insert_mut(key, document);
    }
}
