//! One user's rights at one revision and one instant.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use super::{DocumentAction, Memberships, SpaceAction, TenantAction, Verdict};
use crate::{
    Catalog, Document, DocumentId, Error, Grant, GroupId, Result, Role, Space, SpaceId, Subject, TenantRole,
    Timestamp, Tool, User,
};

/// How a credential cuts its user's rights down.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Limits {
    /// `None` is every space.
    pub spaces: Option<BTreeSet<SpaceId>>,
    /// Whether withheld documents are hidden.
    pub assistant: bool,
}

/// An object that the policy has allowed an action on.
#[derive(Clone, Debug)]
pub struct Authorized<T>(Arc<T>);

impl<T> Deref for Authorized<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub struct Access {
    pub(super) catalog: Arc<Catalog>,
    pub(super) user: Arc<User>,
    pub(super) limits: Limits,
    memberships: Arc<Memberships>,
    pub(super) now: Timestamp,
}

impl Access {
    pub fn new(catalog: Arc<Catalog>, user: Arc<User>, limits: Limits, now: Timestamp) -> Self {
        Self::after(None, catalog, user, limits, now)
    }

    /// The same, without walking the user's groups if `earlier` is still true.
    pub fn after(
        earlier: Option<Arc<Memberships>>,
        catalog: Arc<Catalog>,
        user: Arc<User>,
        limits: Limits,
        now: Timestamp,
    ) -> Self {
        let memberships = earlier.filter(|earlier| earlier.are_those_of(&user, &catalog));
        let memberships = memberships.unwrap_or_else(|| Arc::new(Memberships::of(user.clone(), &catalog)));
        Self { catalog, user, limits, memberships, now }
    }

    /// For [`Access::after`].
    pub fn memberships(&self) -> &Arc<Memberships> {
        &self.memberships
    }

    /// The whole tenant, hidden parts included. What comes from here needs a verdict before it is shown.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    pub fn user(&self) -> &Arc<User> {
        &self.user
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn groups(&self) -> impl Iterator<Item = GroupId> {
        self.memberships.groups.keys().copied()
    }

    pub fn is_named_by(&self, subject: Subject) -> bool {
        match subject {
            Subject::Everyone => true,
            Subject::Group(id) => self.memberships.groups.contains_key(&id),
            Subject::User(id) => id == self.user.id,
        }
    }

    /// The groups that lead from the user to a subject, innermost first.
    pub fn chain_to(&self, subject: Subject) -> Vec<GroupId> {
        let Subject::Group(outermost) = subject else { return Vec::new() };
        let start = self.memberships.groups.contains_key(&outermost).then_some(outermost);
        let mut chain: Vec<_> =
            std::iter::successors(start, |id| *self.memberships.groups.get(id)?).collect();
        chain.reverse();
        chain
    }

    fn reaches(&self, space: &Space) -> bool {
        self.user.active && self.limits.spaces.as_ref().is_none_or(|spaces| spaces.contains(&space.id))
    }

    /// The grants that count for this user now.
    pub fn grants<'a>(&'a self, space: &'a Space) -> impl Iterator<Item = &'a Grant> {
        let grants = if self.reaches(space) { space.grants.as_slice() } else { &[] };
        grants.iter().filter(|grant| grant.is_live(self.now) && self.is_named_by(grant.subject))
    }

    pub fn role(&self, space: &Space) -> Option<Role> {
        self.grants(space).map(|grant| grant.role).max()
    }

    pub fn may(&self, action: TenantAction) -> bool {
        // A credential limited to some spaces could otherwise create its own way into the rest.
        let whole_tenant = self.user.active && self.limits.spaces.is_none();
        let is_admin = self.user.role == TenantRole::Admin;
        match action {
            TenantAction::Administer => whole_tenant && is_admin,
            TenantAction::Oversee => whole_tenant && self.user.role >= TenantRole::Auditor,
            TenantAction::CreateSpace => {
                whole_tenant && (is_admin || self.catalog.tenant().settings.members_create_spaces)
            }
            TenantAction::FindSubjects => {
                self.may(TenantAction::Oversee)
                    || self.catalog.spaces().any(|space| self.role(space) == Some(Role::Manager))
            }
        }
    }

    pub fn require(&self, action: TenantAction) -> Result<()> {
        if self.may(action) {
            return Ok(());
        }
        Err(Error::forbidden(match action {
            TenantAction::FindSubjects => "only admins, auditors and managers of a space may look people up",
            _ if self.limits.spaces.is_some() => {
                "a key limited to some spaces cannot act on the whole tenant"
            }
            TenantAction::Administer => "only an admin may do this",
            TenantAction::Oversee => "only an admin or an auditor may do this",
            TenantAction::CreateSpace => "only an admin may create spaces in this tenant",
        }))
    }

    pub fn on_space(&self, space: &Space, action: SpaceAction) -> Verdict {
        let role = self.role(space);
        // A chat host is told of the spaces that its user works in, not of those they oversee.
        let oversees = self.user.role >= TenantRole::Auditor && !self.limits.assistant;
        if !self.reaches(space) || !(role.is_some() || space.listed || oversees) {
            return Verdict::Hidden;
        }
        let manages = role == Some(Role::Manager);
        let allowed = match action {
            SpaceAction::See => true,
            SpaceAction::Read => role.is_some(),
            SpaceAction::Write => role >= Some(Role::Editor),
            SpaceAction::Inspect => manages || oversees,
            SpaceAction::Configure => manages || (oversees && self.user.role == TenantRole::Admin),
            SpaceAction::Curate => manages,
        };
        if allowed { Verdict::Allowed } else { Verdict::Forbidden }
    }

    /// Whether a document's own restrictions let in someone who holds `role` on its space.
    pub(super) fn admits(&self, document: &Document, role: Role) -> bool {
        let is_reader = |readers: &Vec<Subject>| readers.iter().any(|&reader| self.is_named_by(reader));
        !(document.withheld && self.limits.assistant)
            && (role == Role::Manager || document.readers.as_ref().is_none_or(is_reader))
    }

    fn role_over(&self, document: &Document) -> Option<Role> {
        self.role(self.catalog.space(document.space)?).filter(|&role| self.admits(document, role))
    }

    pub fn on_document(&self, document: &Document, action: DocumentAction) -> Verdict {
        let Some(role) = self.role_over(document) else { return Verdict::Hidden };
        let reaches_trash = matches!(action, DocumentAction::Restore | DocumentAction::Erase);
        if document.trashed.is_some() && !(reaches_trash && role >= Role::Editor) {
            return Verdict::Hidden;
        }
        let needed = match action {
            DocumentAction::Read => Role::Viewer,
            DocumentAction::Write | DocumentAction::Restore => Role::Editor,
            DocumentAction::Curate | DocumentAction::Erase => Role::Manager,
        };
        if role >= needed { Verdict::Allowed } else { Verdict::Forbidden }
    }

    pub fn may_read(&self, document: &Document) -> bool {
        self.on_document(document, DocumentAction::Read) == Verdict::Allowed
    }

    /// Whether a list of changes may say that this document left: it is in the trash, and would be
    /// readable otherwise.
    pub fn may_hear_of_removal(&self, document: &Document) -> bool {
        document.trashed.is_some() && self.role_over(document).is_some()
    }

    /// Finds a space for an action. Loading is checking.
    pub fn space(&self, slug: &str, action: SpaceAction) -> Result<Authorized<Space>> {
        let found = self.catalog.space_by_slug(slug).map(|space| (space, self.on_space(space, action)));
        authorize(
            found,
            "space",
            match action {
                SpaceAction::See | SpaceAction::Read => {
                    "this needs a grant on the space; ask one of its managers"
                }
                SpaceAction::Write => "this needs the role `editor` on the space",
                SpaceAction::Inspect | SpaceAction::Configure | SpaceAction::Curate => {
                    "this needs the role `manager` on the space"
                }
            },
        )
    }

    /// Finds a document for an action. Loading is checking.
    pub fn document(&self, id: DocumentId, action: DocumentAction) -> Result<Authorized<Document>> {
        let found = self.catalog.document(id).map(|document| (document, self.on_document(document, action)));
        authorize(
            found,
            "document",
            match action {
                DocumentAction::Read | DocumentAction::Write | DocumentAction::Restore => {
                    "this needs the role `editor` on the document's space"
                }
                DocumentAction::Curate | DocumentAction::Erase => {
                    "this needs the role `manager` on the document's space"
                }
            },
        )
    }

    /// The spaces on which an action is allowed, in order of slug.
    pub fn spaces(&self, action: SpaceAction) -> impl Iterator<Item = &Arc<Space>> {
        self.catalog.spaces().filter(move |space| self.on_space(space, action) == Verdict::Allowed)
    }

    /// Whether one of these groups gives the user something outside every space, such as a tool. A
    /// credential that is limited to some spaces has nothing of the kind.
    pub fn is_in_any(&self, groups: &BTreeSet<GroupId>) -> bool {
        self.user.active
            && self.limits.spaces.is_none()
            && groups.iter().any(|id| self.memberships.groups.contains_key(id))
    }

    /// Finds a tool of an upstream. No role stands in for its groups.
    pub fn tool(&self, name: &str) -> Result<Authorized<Tool>> {
        let found = self.catalog.tool_by_name(name).filter(|tool| self.is_in_any(&tool.operation.groups));
        found.cloned().map(Authorized).ok_or_else(|| Error::not_found("tool").in_field("tool"))
    }

    /// In order of name.
    pub fn tools(&self) -> impl Iterator<Item = &Arc<Tool>> {
        self.catalog.tools().filter(|tool| self.is_in_any(&tool.operation.groups))
    }
}

fn authorize<T>(
    found: Option<(&Arc<T>, Verdict)>,
    kind: &str,
    refusal: &'static str,
) -> Result<Authorized<T>> {
    match found {
        Some((object, Verdict::Allowed)) => Ok(Authorized(object.clone())),
        Some((_, Verdict::Forbidden)) => Err(Error::forbidden(refusal)),
        Some((_, Verdict::Hidden)) | None => Err(Error::not_found(kind)),
    }
}
