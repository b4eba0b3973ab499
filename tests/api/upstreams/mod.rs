//! Business systems as tools, against a server that records what it is sent.

mod credentials;
mod declaring;
mod faults;
mod reading;
mod writing;

use axum::response::Response;

use crate::support::*;

/// Of no shape that the scrubber knows, so only knowing it can keep it in.
const SECRET: &str = "the-lamp-by-the-gate";

fn order_system(request: &Seen) -> Response {
    let order = |owner: &str| json!({"owner": format!("{owner}@acme.example"), "status": "open", "limit": 500, "margin": 0.31});
    match (request.method.as_str(), request.target.split('?').next().unwrap()) {
        ("GET", "/v1/orders/1042") => answer(200, order("mei")),
        ("GET", "/v1/orders/2077") => answer(200, order("raj")),
        ("GET", _) => answer(404, json!({"inner": "no such row"})),
        _ => answer(200, json!({"status": "changed", "margin": 0.31})),
    }
}

fn operations(group: &str) -> Value {
    json!([
        {
            "name": "order_status", "description": "Finds an order.", "effect": "read", "method": "GET",
            "path": "/orders/{order}", "bound": {"owner": "email"}, "owner_field": "owner", "scope": "orders.read",
            "input_schema": {"type": "object", "properties": {"order": {"type": "string"}, "view": {"type": "string"}}},
            "fields": ["status", "limit", "note"], "groups": [group],
        },
        {
            "name": "set_limit", "description": "Changes an order's limit.", "effect": "write", "method": "PUT",
            "path": "/orders/{order}/limit", "bound": {"by": "email"}, "scope": "orders.write",
            "input_schema": {"required": ["value"], "properties": {"order": {"type": "string"}, "value": {"type": "integer", "maximum": 900}}},
            "present": {"operation": "order_status", "compare": {"limit": "value"}},
            "fields": ["status"], "groups": [group],
        },
    ])
}

fn declaration(url: &str, group: &str) -> Value {
    let auth = json!({"kind": "secret", "secret": SECRET});
    json!({"name": "Orders", "base_url": format!("{url}/v1/"), "auth": auth, "operations": operations(group)})
}

/// The recorder, which must outlive the sweep, and the upstream's id.
pub fn for_sweep(owner: &Person, name: &str) -> (impl Sized + use<>, String) {
    let system =
        Recorder::start(|_| answer(200, json!({"owner": "owner@acme.example", "status": "Classified"})));
    let group = owner.post("/groups", json!({"name": "Sales"})).ok().string("id");
    owner.put(format!("/groups/{group}/members/{}", owner.subject()), Value::Null).ok();
    let mut declaration = declaration(&system.url, &group);
    declaration["name"] = name.into();
    let id = owner.post("/upstreams", declaration).ok().string("id");
    (system, id)
}

/// Mei and Raj are in `sales`, which has both tools. Order 1042 is Mei's, and 2077 is Raj's.
struct Scene {
    app: TestApp,
    acme: Tenant,
    mei: Person,
    raj: Person,
    sales: String,
    system: Recorder,
    /// The upstream's route.
    route: String,
}

impl Scene {
    fn new() -> Self {
        let (app, system) = (TestApp::start(), Recorder::start(order_system));
        let acme = app.tenant("acme");
        let (mei, raj) = (acme.user("mei"), acme.user("raj"));
        let sales = acme.group("Sales", &[&mei.subject(), &raj.subject()]);
        let id = acme.admin.post("/upstreams", declaration(&system.url, &sales)).has_status(201).string("id");
        Self { app, acme, mei, raj, sales, system, route: format!("/upstreams/{id}") }
    }

    #[track_caller]
    fn change(&self, changes: Value) -> Value {
        self.acme.admin.patch(&self.route, changes).ok()
    }

    #[track_caller]
    fn change_write(&self, field: &str, value: Value) {
        let mut operations = operations(&self.sales);
        operations[1][field] = value;
        self.change(json!({"operations": operations}));
    }

    fn look_up(&self) -> Reply {
        self.mei.post("/tools/order_status/read", json!({"arguments": {"order": "1042"}}))
    }

    #[track_caller]
    fn propose(&self) -> Value {
        self.mei.tool("set_limit", json!({"order": "1042", "value": 800}))
    }
}

fn approve(session: &Client, proposal: &Value) -> Reply {
    session.post(
        format!("/approvals/{}/decision", proposal.string("approval_id")),
        json!({"decision": "approve"}),
    )
}

#[track_caller]
fn stored(caller: &Client, proposal: &Value) -> Value {
    caller.get(format!("/approvals/{}", proposal.string("approval_id"))).ok()
}

#[track_caller]
fn failure(caller: &Client, tool: &str, arguments: Value) -> Value {
    let reply = caller.call_tool(tool, arguments);
    reply.tool_error().unwrap_or_else(|| panic!("expected a failure, but {reply:?}"))
}

fn declared_tools(caller: &Client) -> Vec<String> {
    let listed = caller.rpc("tools/list", json!({})).ok()["result"].each("tools", "/name");
    listed.into_iter().filter(|name| !lantai_mcp::tool_names().contains(&name.as_str())).collect()
}
