//! Signing access tokens, and checking them on each call.

use std::sync::Arc;
use std::time::Duration;

use lantai_identity::Secret;
use lantai_identity::own_tokens::{self, Claims, refusal};
use lantai_model::{Catalog, Credential, Family, FamilyId, Result, Scopes, TenantId, UserId};
use quick_cache::sync::Cache;

use super::parameters::{parse_scopes, scope_text};
use crate::Visit;
use crate::tenants::TenantState;

pub(super) const LIFETIME: Duration = Duration::from_secs(10 * 60);
/// With a minute for the clocks of several machines to differ by.
pub(super) const LONGEST_LIFE: Duration = Duration::from_secs(LIFETIME.as_secs() + 60);

/// What a token says, once its signature, issuer and audience have been checked.
pub(super) struct Token {
    pub tenant: TenantId,
    pub family: FamilyId,
    user: UserId,
    scopes: Scopes,
    expiry: i64,
}

/// By the hash of the token. It spares the signature check and nothing else.
pub(super) struct Verified(Cache<[u8; 32], Arc<Token>>);

impl Default for Verified {
    fn default() -> Self {
        Self(Cache::new(20_000))
    }
}

pub(super) async fn sign(visit: &Visit, family: &Family, scopes: &Scopes) -> Result<Secret> {
    let (service, connection) = (&visit.service, &family.connection);
    let claims = Claims {
        iss: service.public_url().to_owned(),
        aud: service.resource(),
        sub: connection.credential.user,
        tenant: connection.credential.tenant,
        sid: family.id,
        client_id: connection.client_id.clone(),
        scope: scope_text(scopes),
        iat: visit.now.seconds(),
        exp: (visit.now + LIFETIME).seconds(),
        jti: own_tokens::new_token_id(),
    };
    service.signing_key().await?.sign(&claims)
}

pub(super) async fn verify(visit: &Visit, secret: &Secret) -> Result<Arc<Token>> {
    let (service, hash) = (&visit.service, secret.hash());
    if let Some(token) = service.oauth.verified.0.get(&hash) {
        return Ok(token);
    }
    let key = service.verifying_key(&own_tokens::key_id(secret)?, visit.now).await?;
    let key = key.ok_or_else(|| refusal("names an unknown key"))?;
    let claims = key.verify(secret, service.public_url(), &service.resource())?;
    // Whoever stole a key could otherwise leave a token in the cache that outlives the key.
    if claims.exp > (visit.now + LONGEST_LIFE).seconds() {
        return Err(refusal("lasts longer than any that is issued here"));
    }
    let token = Arc::new(Token {
        tenant: claims.tenant,
        family: claims.sid,
        user: claims.sub,
        scopes: parse_scopes(&claims.scope),
        expiry: claims.exp,
    });
    service.oauth.verified.0.insert(hash, token.clone());
    Ok(token)
}

/// Finds the connection behind one of our tokens, as it is now and cut down to the token's scopes.
pub(crate) async fn look_up_token(
    visit: &mut Visit,
    secret: &Secret,
) -> Result<(Credential, Arc<TenantState>, Arc<Catalog>)> {
    let token = verify(visit, secret).await?;
    let found = visit.service.store.glance().await?.family(token.tenant, token.family).await?;
    let found = found.filter(|(family, _)| family.connection.credential.user == token.user);
    let (family, progress) =
        found.ok_or_else(|| refusal("belongs to no connection of its tenant and user"))?;
    visit.attribute(&family.connection.credential);
    visit.now = visit.service.now();
    if visit.now.seconds() >= token.expiry {
        return Err(refusal("has expired"));
    }
    if !family.is_live(visit.now) {
        return Err(refusal("was revoked"));
    }
    let tenant = visit.service.tenant(token.tenant).await?;
    let catalog = tenant.catalog_at(progress.revision).await?;
    let scopes = &family.scopes_now() & &token.scopes;
    Ok((Credential { scopes, ..family.connection.credential }, tenant, catalog))
}
