//! A provider's own access tokens.
//!
//! The token names its tenant, and only that tenant's settings are consulted. Finding the tenant by issuer or
//! audience instead would let another, by copying those, capture the tokens, block them or learn of them.

use std::sync::Arc;

use lantai_identity::Secret;
use lantai_identity::outside_tokens::{Claims, Signed};
use lantai_model::{
    Catalog, Code, Credential, CredentialId, Error, HOST_SCOPES, ProviderId, Result, Revision, Scope, Scopes,
    Slug, Timestamp,
};
use quick_cache::sync::Cache;
use serde_json::Value;

use super::admission::Admission;
use super::person::{Person, Way};
use super::published::verify;
use super::settings::ProviderDirectAccess;
use super::{Provider, refusal};
use crate::Visit;
use crate::tenants::TenantState;

/// It holds the tenant's slug, and may be left out while the server has only one.
pub(super) const TENANT_CLAIM: &str = "lantai_tenant";
const MAX_TOKEN_BYTES: usize = 64 << 10;
const MAX_KNOWN_TOKENS: usize = 50_000;

/// Tokens that passed every check, by their hash.
pub(super) struct KnownTokens(Cache<[u8; 32], Known>);

impl Default for KnownTokens {
    fn default() -> Self {
        Self(Cache::new(MAX_KNOWN_TOKENS))
    }
}

#[derive(Clone)]
struct Known {
    provider: ProviderId,
    /// Of the settings that it was checked under.
    revision: Revision,
    credential: CredentialId,
    scopes: Scopes,
    expires_at: Timestamp,
    key_trusted_until: Timestamp,
}

struct Genuine {
    provider: Provider,
    access: ProviderDirectAccess,
    signed: Signed,
    key_trusted_until: Timestamp,
}

type Found = (Credential, Arc<TenantState>, Arc<Catalog>);

/// Checks an access token that claims to come from `issuer`, which is not Lantai.
pub(crate) async fn look_up_token(visit: &mut Visit, token: &Secret, issuer: &str) -> Result<Found> {
    let (service, hash) = (visit.service.clone(), token.hash());
    let KnownTokens(known_tokens) = &service.providers.tokens;
    if let Some(known) = known_tokens.get(&hash)
        && let Some(found) = resume(visit, known).await?
    {
        return Ok(found);
    }
    let proof = prove(visit, token.reveal(), issuer).await;
    let genuine = proof.inspect_err(|cause| visit.explain(cause)).map_err(vague)?;
    let known = examine(visit, genuine).await?;
    known_tokens.insert(hash, known.clone());
    resume(visit, known).await?.ok_or_else(|| refusal("the token was ended just now"))
}

/// `None` if anything has happened that calls for a full check.
async fn resume(visit: &mut Visit, known: Known) -> Result<Option<Found>> {
    let Known { provider, revision, credential, scopes, expires_at, key_trusted_until } = known;
    let found =
        visit.service.store.glance().await?.provider_credential(provider, revision, credential).await?;
    visit.now = visit.service.now();
    let holds = |row: &Credential| row.is_live(visit.now) && visit.now < expires_at.min(key_trusted_until);
    let Some((row, progress)) = found.filter(|(row, _)| holds(row)) else { return Ok(None) };
    let credential = Credential { scopes, expires_at: Some(expires_at), ..row };
    visit.attribute(&credential);
    let tenant = visit.service.tenant(credential.tenant).await?;
    let catalog = tenant.catalog_at(progress.revision).await?;
    Ok(Some((credential, tenant, catalog)))
}

/// Finds who must have signed the token, and checks that they did.
async fn prove(visit: &mut Visit, token: &str, issuer: &str) -> Result<Genuine> {
    let claims = Some(token).filter(|token| token.len() <= MAX_TOKEN_BYTES).and_then(Claims::unverified);
    let claims = claims.ok_or_else(|| refusal("the token is malformed, or over 64 KiB"))?;
    let no_tenant =
        || refusal(format!("the token is another issuer's, and names no tenant here in `{TENANT_CLAIM}`"));
    let slug = |claim: &Value| claim.as_str()?.parse::<Slug>().ok();
    let slug = claims.get(TENANT_CLAIM).map(|claim| slug(claim).ok_or_else(no_tenant)).transpose()?;

    let mut db = visit.service.store.read().await?;
    visit.tenant = db.find_tenant(slug.as_ref()).await?.ok_or_else(no_tenant)?;
    // PostgreSQL fails on a NUL, which no issuer has.
    let found: Option<Provider> =
        if issuer.contains('\0') { None } else { db.provider_of(visit.tenant, issuer).await? };
    drop(db);
    let found = found.and_then(|provider| Some((provider.settings.direct_access.clone()?, provider)));
    let (access, provider) = found.ok_or_else(|| refusal("this tenant takes no tokens from that issuer"))?;
    let (signed, key_trusted_until) = verify(&visit.service, &provider, token).await?;
    Ok(Genuine { provider, access, signed, key_trusted_until })
}

async fn examine(visit: &mut Visit, genuine: Genuine) -> Result<Known> {
    let Genuine { provider, access, signed, key_trusted_until } = genuine;
    let token = signed.into_access_token(&provider.issuer, &access.audiences, visit.service.now());
    let token = token.map_err(|fault| refusal(fault.cause()))?;
    let person = Person::read(&provider, Way::AccessToken(&access), &token)?;

    let prefix = &access.scope_prefix;
    let is_granted = |scope: &Scope| token.claims.grants(&format!("{prefix}{scope}"));
    let scopes: Scopes = HOST_SCOPES.into_iter().filter(is_granted).collect();
    if scopes.is_empty() {
        let cause = format!("the token has neither of the scopes `{prefix}read` and `{prefix}propose`");
        return Err(Error::new(Code::MissingScope, cause));
    }
    let credential = admit(visit, &person).await?.unwrap_or(CredentialId::NONE);
    let Provider { id, revision, .. } = provider;
    Ok(Known { provider: id, revision, credential, scopes, expires_at: token.expires_at, key_trusted_until })
}

/// What the token changes is an event of its own, since the call that brought it may yet be refused.
async fn admit(visit: &mut Visit, person: &Person<'_>) -> Result<Option<CredentialId>> {
    let service = visit.service.clone();
    let catalog = service.tenant(visit.tenant).await?.latest_catalog().await?;
    let plan = Admission::plan(visit, &mut service.store.read().await?, &catalog, person).await?;
    if plan.changes_nothing() {
        return Ok(plan.trail.credential);
    }
    let mut change = Visit::new(service, visit.origin.clone(), "follow_provider_token");
    let (edit, trail) = Admission::carry_out(&mut change, person).await?;
    (change.event.account, change.event.credential) = (Some(trail.user), trail.credential);
    change.event.object = Some(person.provider.id.to_string());
    change.commit(edit).await?;
    Ok(trail.credential)
}

/// Anybody can make a token that is not genuine, so the answer to one must not tell a tenant's issuers.
fn vague(error: Error) -> Error {
    match error.code {
        Code::Unauthenticated | Code::Unreachable | Code::ForbiddenAddress => refusal(format!(
            "the token cannot be verified: check its issuer, algorithm and key and, on a server with several \
             tenants, its claim `{TENANT_CLAIM}`; the audit log has the cause"
        )),
        _ => error,
    }
}
