//! Search by meaning, against an endpoint that records what it is sent, and with the real default model.

mod embedding;
mod ranking;
mod settings;

use crate::support::*;

fn start() -> (TestApp, Person, Recorder) {
    let model = Recorder::model();
    let app = TestApp::start_with(model.embeds_as("first"));
    let admin = app.tenant("acme").admin;
    admin.space("kb");
    (app, admin, model)
}

impl Client {
    fn warnings(&self, query: &str) -> Vec<String> {
        let reply = self.post("/search", json!({"query": query})).ok();
        if reply["warnings"].is_null() { Vec::new() } else { reply.each("warnings", "/code") }
    }

    fn embedding(&self) -> Value {
        self.get("/overview").ok()["embedding"].take()
    }

    /// Adds a document without waiting for it.
    fn drop_off(&self, path: &str, text: &str) -> String {
        let batch = json!({"documents": [{"path": path, "text": text}]});
        self.post("/spaces/kb/documents", batch).ok().each("documents", "/id").remove(0)
    }
}
