//! What an operation holds once the gate has let its caller in.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use lantai_model::{
    Access, Authorized, Catalog, Credential, CredentialKind, Document, DocumentAction, DocumentId, Error,
    Result, Space, SpaceAction, User, View,
};
use lantai_store::{Db, Edit};

use super::caller::{access_of, invalid_credential};
use super::{Caller, Proof, Spec, Visit};
use crate::tenants::TenantState;

pub struct Call {
    visit: Visit,
    caller: Caller,
    spec: Spec,
}

impl Deref for Call {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

impl DerefMut for Call {
    fn deref_mut(&mut self) -> &mut Visit {
        &mut self.visit
    }
}

impl Call {
    pub(super) fn new(visit: Visit, caller: Caller, spec: Spec) -> Self {
        Self { visit, caller, spec }
    }

    pub(super) fn into_visit(self) -> Visit {
        self.visit
    }

    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    pub fn credential(&self) -> &Credential {
        &self.caller.credential
    }

    pub(crate) fn is_change(&self) -> bool {
        self.spec.changes
    }

    pub(crate) fn access(&self) -> Arc<Access> {
        self.caller.access.clone()
    }

    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        self.caller.access.catalog().clone()
    }

    pub(crate) fn user(&self) -> Arc<User> {
        self.caller.access.user().clone()
    }

    pub(crate) fn state(&self) -> &Arc<TenantState> {
        &self.caller.tenant
    }

    pub(crate) fn view(&self) -> View {
        self.caller.tenant.rights.view(&self.caller.access)
    }

    pub(crate) fn csrf_token(&self) -> Option<String> {
        match &self.caller.proof {
            Proof::Cookie { secret, .. } => Some(secret.csrf_token()),
            Proof::None | Proof::Bearer(_) => None,
        }
    }

    /// A connection for reading. Let go of it before taking another, or a busy pool could deadlock.
    pub(crate) async fn db(&self) -> Result<Db> {
        self.service.store.read().await
    }

    /// Finds a space for an action, and notes it in the audit event.
    pub(crate) fn space(&mut self, slug: &str, action: SpaceAction) -> Result<Authorized<Space>> {
        let space = self.caller.access.space(slug, action)?;
        self.touch_space(space.id);
        Ok(space)
    }

    /// Finds a document for an action, and notes the attempt in the audit event, whatever comes of it.
    pub(crate) fn document(
        &mut self,
        id: DocumentId,
        action: DocumentAction,
    ) -> Result<Authorized<Document>> {
        self.event.documents.extend(Some(id).filter(|&id| id != DocumentId::NONE));
        let document = self.caller.access.document(id, action)?;
        self.touch_space(document.space);
        Ok(document)
    }

    /// Swaps in the rights of the person whose approved proposal is carried out, and gives the former ones.
    pub(crate) fn act_as(&mut self, access: Arc<Access>) -> Arc<Access> {
        std::mem::replace(&mut self.caller.access, access)
    }

    /// Takes the tenant's lock and checks the caller again under it. Whatever the policy says from here
    /// on is still true at [`Call::commit`].
    pub(crate) async fn edit(&mut self) -> Result<Edit> {
        if !self.spec.changes {
            return Err(Error::internal(format_args!("{} is not declared as a change", self.spec.name)));
        }
        let mut edit = self.service.store.edit(self.tenant).await?;
        self.now = self.service.now();
        let credential = edit.db().credential(self.tenant, self.credential().id).await?;
        let credential = credential.ok_or_else(invalid_credential)?;
        let catalog = self.caller.tenant.catalog_at(edit.base()).await?;
        self.caller.access =
            Arc::new(access_of(&credential, self.state(), catalog, self.origin.channel, self.now)?);
        if credential.kind == CredentialKind::Connection {
            // Consenting again may have taken something away since the token was checked.
            let held = Arc::make_mut(&mut self.caller.credential);
            held.scopes.retain(|scope| credential.scopes.contains(scope));
            held.trust_host &= credential.trust_host;
        }
        self.caller.may_use(self.spec)?;
        Ok(edit)
    }

    /// Commits the change with its audit event. The call then sees the tenant as it left it.
    pub(crate) async fn commit(&mut self, edit: Edit) -> Result<()> {
        let revision = edit.revision();
        self.visit.commit(edit).await?;
        let catalog = self.caller.tenant.catalog_at(revision).await?;
        let user = catalog.user(self.user().id).cloned().unwrap_or_else(|| self.user());
        self.caller.access = Arc::new(self.state().rights.access(
            catalog,
            user,
            self.caller.access.limits().clone(),
            self.now,
        ));
        Ok(())
    }
}
