//! Keywords and meaning together, and the reranker.

use super::*;

#[test]
fn meaning_crosses_languages_and_leaves_codes_and_phrases_in_charge() {
    let (_app, admin, _model) = start();
    let texts = [
        ("zh", "每年休假二十天。"),
        ("pump", "Pump XJ-9000 is described among a great many other things that have little to do with it."),
        ("other", "XJ-9001 laptop"),
        ("quoted", "Ask about the spare laptop."),
    ];
    admin.add("kb", texts.map(|(path, text)| json!({"path": path, "text": text})).to_vec());
    assert_eq!(admin.found("how much holiday"), ["kb/zh"]);
    assert_eq!(admin.found("XJ-9000")[0], "kb/pump");
    assert_eq!(admin.found("\"the spare\" computer"), ["kb/quoted"]);
    assert!(admin.found("zebra crossings").is_empty());
    assert!(admin.found_by(json!({"query": "holiday", "mode": "keywords"})).is_empty());
    assert!(admin.found_by(json!({"query": "holiday", "labels": {"no": "such"}})).is_empty());
    assert_eq!(admin.found_by(json!({"query": "holiday", "mode": "meaning"})).len(), 4);
    assert_eq!(admin.found_by(json!({"query": "holiday \"spare\"", "mode": "meaning"})), ["kb/quoted"]);
}

#[test]
fn a_revocation_holds_for_meaning_at_once() {
    let model = Recorder::model();
    let app = TestApp::start_with(model.embeds_as("first"));
    let acme = app.tenant("acme");
    let (admin, mei) = (&acme.admin, acme.user("mei"));
    admin.space("kb");
    admin.grant("kb", &mei.subject(), "viewer");
    let id = admin.note("kb", "hr.md", "Twenty days of leave.");
    admin.note("kb", "it.md", "A laptop.");
    assert_eq!(mei.found("holiday"), ["kb/hr.md"]);
    admin.put(format!("/documents/{id}/readers"), json!({"readers": []})).ok();
    assert_eq!(mei.found_by(json!({"query": "holiday", "mode": "meaning"})), ["kb/it.md"]);
    assert_eq!(admin.found("holiday"), ["kb/hr.md"]);
}

#[test]
fn a_reranker_reorders_the_first_hits_on_every_page_and_may_fail() {
    let model = Recorder::model();
    let app = TestApp::start_with(model.reranks());
    let admin = app.tenant("acme").admin;
    admin.space("kb");
    let text =
        |number| format!("Rule {number} is {}.", if number % 10 == 7 { "official" } else { "informal" });
    admin.add(
        "kb",
        Vec::from_iter((10..40).map(|number| json!({"path": number.to_string(), "text": text(number)}))),
    );
    let all = admin.found_by(json!({"query": "rule", "limit": 30}));
    assert_eq!(all[..3], ["kb/17", "kb/27", "kb/10"]);
    assert_eq!(all[27], "kb/37", "past the first twenty");

    let (mut search, mut paged) = (json!({"query": "rule", "limit": 7, "explain": true}), Vec::new());
    while search.get("cursor") != Some(&Value::Null) {
        let mut page = admin.post("/search", search.clone()).ok();
        for hit in page.list("results") {
            let part = |name| hit["explanation"][name].as_f64().unwrap_or(0.0);
            assert!((part("keywords") + part("reranker") - hit["score"].as_f64().unwrap()).abs() < 1e-5);
            paged.push(format!("kb/{}", hit["source"].string("path")));
        }
        search["cursor"] = page["next_cursor"].take();
    }
    assert_eq!(paged, all);

    model.answers(|_| answer(500, "down"));
    assert_eq!(admin.found("rule")[0], "kb/10");
    assert_eq!(admin.warnings("rule"), ["not_reranked"]);
}
