//! The sender of one request, and that request's one passage through the gate.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use lantai_model::{Code, Error, Result};
use lantai_service::{
    Body, Call, Caller, Descriptor, Input, Operation, Origin, Proof, Secret, Service, Spec,
};
use rmcp::model::Implementation;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) enum Identity {
    /// Over HTTP, it is checked before the body is read.
    Checked(Caller),
    /// Checked anew on each call, so that revoking it stops a process that is running.
    Key(Secret),
}

#[derive(Clone)]
pub(crate) struct Visitor {
    service: Arc<Service>,
    origin: Origin,
    identity: Identity,
    passed: Arc<AtomicBool>,
    missing_scope: Arc<OnceLock<Error>>,
}

impl Visitor {
    pub fn new(service: Arc<Service>, origin: Origin, identity: Identity) -> Self {
        Self { service, origin, identity, passed: Arc::default(), missing_scope: Arc::default() }
    }

    /// A host's own word for itself tells more than its HTTP library's.
    pub fn introduced_as(mut self, client: Option<&Implementation>) -> Self {
        self.origin.client =
            client.map(|client| format!("{} {}", client.name, client.version)).or(self.origin.client);
        self
    }

    pub fn offers_erasure(&self) -> bool {
        self.service.offers_erasure()
    }

    pub fn has_passed_the_gate(&self) -> bool {
        self.passed.load(Ordering::Acquire)
    }

    /// The gate's refusal, if the request needed a scope that its access token lacks.
    pub fn missing_scope(&self) -> Option<&Error> {
        let holds_token =
            matches!(&self.identity, Identity::Checked(caller) if caller.credential().is_oauth());
        self.missing_scope.get().filter(|_| holds_token)
    }

    pub async fn call<T: DeserializeOwned>(&self, operation: Descriptor, arguments: Value) -> Result<T> {
        serde_json::from_str(&self.call_for_json(operation, arguments).await?).map_err(Error::internal)
    }

    pub async fn call_for_json(&self, operation: Descriptor, arguments: Value) -> Result<String> {
        self.passed.store(true, Ordering::Release);
        let (service, origin) = (&self.service, self.origin.clone());
        let reply = match self.identity.clone() {
            Identity::Checked(caller) => service.call_as(origin, caller, operation, arguments).await,
            Identity::Key(key) => {
                service.call(origin, Proof::Bearer(key), operation, Input::json(arguments)).await
            }
        };
        let reply = reply.inspect_err(|refusal| {
            if refusal.code == Code::MissingScope {
                self.missing_scope.get_or_init(|| refusal.clone());
            }
        })?;
        match reply.body {
            Body::Json(text) => Ok(text),
            Body::Empty => Ok(Value::Null.to_string()),
            Body::File(_) => Err(Error::internal("a file cannot be sent over MCP")),
        }
    }

    pub async fn ask<O: Operation<Output: DeserializeOwned>>(&self, arguments: Value) -> Result<O::Output> {
        self.call(Descriptor::of::<O>(), arguments).await
    }

    /// Counts and records a call that asks for nothing, such as a handshake.
    pub async fn greet(&self, action: &'static str) -> Result<()> {
        self.call(Descriptor::of::<Greet>().named(action), json!({})).await
    }

    /// Counts and records a call that no operation will take. It gives `error`, unless the gate has a
    /// refusal of its own.
    pub async fn refuse(&self, action: &'static str, asked: &str, error: Error) -> Error {
        let arguments = json!({"asked": asked, "code": error.code, "reason": error.message});
        self.call::<()>(Descriptor::of::<Refuse>().named(action), arguments).await.err().unwrap_or(error)
    }
}

#[derive(Deserialize, JsonSchema)]
struct Greet {}

impl Operation for Greet {
    const SPEC: Spec = Spec::unscoped("greet");
    type Output = ();

    async fn run(self, _: &mut Call) -> Result<()> {
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
struct Refuse {
    code: Code,
    reason: String,
}

impl Operation for Refuse {
    const SPEC: Spec = Spec::unscoped("refuse");
    type Output = ();

    async fn run(self, _: &mut Call) -> Result<()> {
        Err(Error::new(self.code, self.reason))
    }
}
