//! The job that embeds passages: what it sends, what it keeps, and how it fails.

use super::*;

fn sections(count: usize) -> String {
    (0..count).map(|number| format!("## Part {number}\n\nClause number-{number}-of-many.\n\n")).collect()
}

fn until_embedded(admin: &Client) {
    eventually("the backlog is gone", || admin.embedding()["waiting_documents"] == 0);
}

#[test]
fn an_endpoint_gets_only_scrubbed_text() {
    let (_app, admin, model) = start();
    let (stored, asked) = (fake_token(1), fake_token(2));
    admin.upload("kb", "it.md?wait=true", format!("# Setup {stored}\n\nEach laptop uses {stored}.")).ok();
    let reply = admin.post("/search", json!({"query": format!("computer {asked}"), "explain": true}));
    assert_eq!(reply.ok().each("results", "/source/path"), ["it.md"]);
    assert!(!reply.text().contains(&asked));
    assert_eq!(
        (model.was_sent("Each laptop uses [REDACTED:"), model.was_sent("computer [REDACTED:")),
        (1, 1)
    );
    assert_eq!((model.was_sent(&stored), model.was_sent(&asked)), (0, 0));
}

#[test]
fn a_passage_is_embedded_once_across_versions_copies_and_restarts() {
    let (mut app, admin, model) = start();
    let text = sections(300);
    admin.note("kb", "long.md", &text);
    admin.note("kb", "long.md", &format!("{text}## Last\n\nA holiday at last."));
    admin.note("kb", "copy.md", &text);
    app.restart_with(model.embeds_as("first"));
    let hit = admin.post("/search", json!({"query": "vacation"})).ok()["results"][0].take();
    assert_eq!((&hit["source"]["path"], &hit["source"]["section"]), (&json!("long.md"), &json!("Last")));
    assert_eq!(
        ["number-0-of", "number-299-of", "holiday at last"].map(|phrase| model.was_sent(phrase)),
        [1; 3]
    );
    assert_eq!(app.db.count("vectors"), 601, "the first version's are gone");

    // Another tenant could tell from a shared cache what this one has.
    let stranger = app.tenant("globex").admin;
    stranger.space("kb");
    stranger.note("kb", "long.md", &sections(1));
    assert_eq!(model.was_sent("number-0-of"), 2);
}

#[test]
fn keywords_work_while_the_endpoint_fails_and_the_backlog_outlives_a_crash() {
    let (mut app, admin, model) = start();
    admin.note("kb", "it.md", "Each laptop is replaced.");
    assert_eq!(admin.found("computer"), ["kb/it.md"]);
    model.answers(|_| answer(500, "down"));
    admin.drop_off("hr.md", "Twenty days of leave.");
    eventually("keywords find it", || admin.found("twenty days") == ["kb/hr.md"]);
    assert_eq!(admin.warnings("twenty days"), ["keywords_only"]);
    assert!(admin.found("holiday").is_empty());
    let progress = json!({"model": "first", "passages": 2, "waiting_passages": 1, "waiting_documents": 1, "failing": true});
    assert_eq!(admin.embedding(), progress);

    app.crash();
    model.answers(act_as_model);
    app.restart_with(model.embeds_as("first"));
    app.advance(HOUR);
    until_embedded(&admin);
    assert_eq!((admin.found("holiday"), admin.warnings("holiday")), (vec!["kb/hr.md".to_owned()], vec![]));
    eventually("the job has ended", || app.db.count("jobs") == 0);
}

#[test]
fn a_refused_passage_holds_up_no_other() {
    let (_app, admin, model) = start();
    model.answers(
        |request| if request.body.contains("poison") { answer(500, "no") } else { act_as_model(request) },
    );
    admin.add("kb", json!([{"path": "a", "text": "Some poison."}, {"path": "b", "text": "A laptop."}]));
    assert_eq!(admin.found("computer"), ["kb/b"]);
    assert_eq!(admin.found_by(json!({"query": "Poison"})), ["kb/a"]);
}

#[test]
fn a_hanging_endpoint_keeps_no_file_from_being_read() {
    let (app, admin, model) = start();
    model.holds("POST");
    for slug in ["aa", "bb", "cc", "dd", "ee"] {
        let other = app.tenant(slug).admin;
        other.space("kb");
        other.drop_off("a.md", "A laptop.");
    }
    admin.upload("kb", "hr.md", "Twenty days of leave.").ok();
    eventually("it is found", || {
        admin.found_by(json!({"query": "twenty", "mode": "keywords"})) == ["kb/hr.md"]
    });
    assert_eq!(model.was_sent("A laptop.") + model.was_sent("Twenty days"), 1);
}

#[test]
fn a_new_model_never_meets_the_old_vectors() {
    let (mut app, admin, model) = start();
    admin.note("kb", "hr.md", "Twenty days of leave.");
    let explain = || {
        admin.post("/search", json!({"query": "twenty", "explain": true})).ok()["results"][0]["explanation"]
            .take()
    };
    assert!(explain()["similarity"].is_number());

    model.answers(
        |request| if request.body.contains("Twenty") { answer(503, "busy") } else { act_as_model(request) },
    );
    app.restart_with(model.embeds_as("second"));
    assert!(explain()["similarity"].is_null() && explain()["keywords"].as_f64() > Some(0.0));
    assert_eq!(admin.warnings("twenty"), ["partly_embedded"]);

    model.answers(act_as_model);
    app.advance(HOUR);
    until_embedded(&admin);
    assert_eq!(admin.found("holiday"), ["kb/hr.md"]);
    assert_eq!(app.db.count("vectors"), 1);
}

#[test]
fn what_was_added_without_a_model_is_embedded_once_there_is_one() {
    let (mut app, admin) = TestApp::with_space("kb");
    admin.note("kb", "hr.md", "Twenty days of leave.");
    assert!(admin.embedding().is_null() && admin.found("holiday").is_empty());
    admin.post("/search", json!({"query": "holiday", "mode": "meaning"})).refused(422, "invalid_input");
    let model = Recorder::model();
    app.restart_with(model.embeds_as("first"));
    until_embedded(&admin);
    assert_eq!(admin.found("holiday"), ["kb/hr.md"]);
}

#[test]
fn erasure_reaches_vectors_and_caches_and_a_batch_under_way() {
    let (app, admin, model) = start();
    let erase = |id: String| {
        let proposal = admin.tool("preview_deletion", json!({"document_ids": [id], "reason": "Asked."}));
        let decision = format!("/approvals/{}/decision", proposal.string("approval_id"));
        assert_eq!(admin.session().post(decision, json!({"decision": "approve"})).ok()["state"], "succeeded");
    };
    let leave = admin.note("kb", "hr.md", "Twenty days of leave.");
    admin.note("kb", "it.md", "A laptop.");
    for _ in 0..2 {
        assert_eq!(admin.found("holiday"), ["kb/hr.md"]);
    }
    assert_eq!(model.was_sent("\"holiday\""), 1);
    erase(leave);
    assert_eq!(app.db.count("vectors"), 1);
    eventually("the jobs have ended", || app.db.count("jobs") == 0);
    assert!(admin.found("holiday").is_empty());
    assert_eq!(model.was_sent("\"holiday\""), 2);

    model.holds("POST");
    let again = admin.drop_off("hr.md", "Twenty days of leave.");
    eventually("it is sent anew", || model.was_sent("Twenty days of leave.") == 2);
    erase(again);
    model.holds("");
    eventually("the jobs have ended", || app.db.count("jobs") == 0);
    assert_eq!(app.db.count("vectors"), 1);
}
