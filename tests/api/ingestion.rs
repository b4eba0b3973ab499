//! Uploads, batches, versions and the trash.

use crate::support::*;

#[test]
fn a_title_is_the_given_one_or_the_files_own_or_its_name() {
    let (_app, admin) = TestApp::with_space("hr");
    admin.add(
        "hr",
        json!([{"path": "a", "title": "Given", "text": "# Heading"}, {"path": "b", "text": "# Heading"}]),
    );
    admin.upload("hr", "c.html?wait=true", "<title>Own</title><h1>Heading</h1>").ok();
    admin.upload("hr", "d/Name.TXT?wait=true", "No heading").ok();
    admin.upload("hr", "e.md?wait=true", "\u{feff}# 记事本\r\n\r\n正文\r\n").ok();
    let titles = admin.get("/spaces/hr/documents").ok().each("items", "/title");
    assert_eq!(titles, ["Given", "Heading", "Own", "Name.TXT", "记事本"]);
}

#[test]
fn the_same_path_is_a_new_version_that_keeps_labels_and_readers() {
    let app = TestApp::start();
    let acme = app.tenant("acme");
    let (admin, mei, wen) = (&acme.admin, acme.user("mei"), acme.user("wen"));
    admin.space("hr");
    admin.grant("hr", "everyone", "editor");
    let first = format!("caf\u{e9}.md?wait=true&label=a=1&label=b=x=y&reader={}", mei.subject());
    let id = admin.upload("hr", &first, "Herons\n").ok().string("id");
    assert_eq!(mei.upload("hr", "cafe\u{301}.md?wait=true", "Otters\n").ok()["id"], id);
    assert_eq!(mei.note("hr", "caf\u{e9}.md", "Voles\n"), id);
    assert_ne!(mei.note("hr", "Caf\u{e9}.md", "Another"), id);

    let document = mei.get(format!("/documents/{id}")).ok();
    assert_eq!(
        (&document["source"]["version"], &document["labels"]),
        (&json!(3), &json!({"a": "1", "b": "x=y"}))
    );
    assert!(mei.found("herons otters").is_empty() && wen.found("voles").is_empty());
    assert_eq!(mei.found("voles").len(), 1);
    assert_eq!(mei.all(&format!("/documents/{id}/versions?limit=2")).len(), 3);
    assert!(mei.get(format!("/documents/{id}/diff?from=1")).ok().string("diff").contains("-Herons\n+Voles"));

    let widening = "caf\u{e9}.md?reader=everyone";
    mei.upload("hr", widening, "Mine").refused(403, "forbidden");
    admin.key(&["write"]).upload("hr", widening, "Mine").refused(403, "missing_scope");
    admin.key(&["write"]).upload("hr", &first, "The same readers are no change").ok();
}

#[test]
fn an_unreadable_version_leaves_the_last_good_one_current() {
    let (_app, admin) = TestApp::with_space("hr");
    let id = admin.upload("hr", "leave.txt?wait=true", "Twenty days").ok().string("id");
    let noise: Vec<u8> = (0..=255).cycle().take(4096).collect();
    let cause = admin.upload("hr", "leave.txt?wait=true", noise).refused(422, "unreadable_file");

    let document = admin.get(format!("/documents/{id}")).ok();
    assert_eq!((&document["state"], &document["error"]), (&json!("failed"), &json!(cause)));
    assert_eq!((document.string("text").trim(), &document["source"]["version"]), ("Twenty days", &json!(1)));
    assert_eq!(admin.found("twenty"), ["hr/leave.txt"]);

    admin.upload("hr", "leave.txt?wait=true", "Thirty days").ok();
    let document = admin.get(format!("/documents/{id}")).ok();
    assert_eq!((&document["state"], document.get("error")), (&json!("ready"), None));
}

#[test]
fn a_file_of_several_parts_comes_back_byte_for_byte() {
    let (app, admin) = TestApp::with_space("hr");
    let padding: String = (0..400_000).map(|number| format!("{number} ")).collect();
    let page = format!("<p>Herons</p><!-- {padding} --><p>Otters</p>");
    let id = admin.upload("hr", "long.html?wait=true", &page).ok().string("id");
    assert!(app.db.count("originals") > 1);
    assert_eq!(admin.found("otters"), ["hr/long.html"]);
    app.advance(2 * HOUR);
    assert_eq!(app.db.count("jobs"), 0, "nothing is left that would drop its parts");
    assert!(admin.session().get(format!("/documents/{id}/original")).bytes == page.as_bytes());
}

#[test]
fn a_failed_batch_stores_nothing() {
    let (app, admin) = TestApp::with_space("hr");
    let id = admin.note("hr", "kept.md", "Herons");
    let batch = |last: Value| {
        let documents =
            json!([{"path": "kept.md", "text": "Otters"}, {"path": "new.md", "text": "Otters"}, last]);
        admin.post("/spaces/hr/documents?wait=true", json!({"documents": documents}))
    };
    for last in [
        json!({"path": "../up.md", "text": "Otters"}),
        json!({"path": "new.md", "text": "Otters"}),
        json!({"path": "last.md"}),
        json!({"path": "last.md", "text": "Otters", "readers": ["user:nobody"]}),
        json!({"path": "last.md", "text": "Otters", "source_url": "javascript:alert(1)"}),
    ] {
        let detail = batch(last).refused(422, "invalid_input");
        assert!(detail.contains("documents[2]"), "{detail}");
    }
    for table in ["passages", "originals", "versions", "documents", "changes"] {
        app.db.fail_writes(table);
        batch(json!({"path": "last.md", "text": "Otters"})).refused(503, "unavailable");
        app.db.mend(table);
    }
    assert_eq!(["documents", "versions", "originals", "passages"].map(|table| app.db.count(table)), [1; 4]);
    assert_eq!(admin.get(format!("/documents/{id}")).ok().string("text").trim(), "Herons");
    batch(json!({"path": "last.md", "text": "Otters"})).ok();
    assert_eq!((app.db.count("documents"), admin.found("otters")), (3, vec!["hr/kept.md".to_owned()]));
}

#[test]
fn uploads_at_once_to_one_path_make_one_document() {
    let (_app, admin) = TestApp::with_space("hr");
    let upload = |number| {
        let placed = admin.upload("hr", "race.md?wait=true", format!("Heron {number}")).ok();
        (placed["version"].as_u64().unwrap(), number)
    };
    let mut versions = std::thread::scope(|scope| {
        [0, 1, 2, 3, 4, 5]
            .map(|number| scope.spawn(move || upload(number)))
            .map(|thread| thread.join().unwrap())
    });
    versions.sort();
    assert_eq!(versions.map(|(version, _)| version), [1, 2, 3, 4, 5, 6]);
    let hits = admin.post("/search", json!({"query": "heron"})).ok();
    assert_eq!(hits.each("results", "/text"), [format!("Heron {}", versions[5].1)]);
}

#[test]
fn the_trash_frees_a_path_and_gives_a_document_back() {
    let (_app, admin) = TestApp::with_space("hr");
    let old = admin.note("hr", "leave.md", "Herons");
    admin.delete(format!("/documents/{old}")).has_status(204);
    admin.delete(format!("/documents/{old}")).refused(404, "not_found");
    let new = admin.note("hr", "leave.md", "Otters");
    assert_ne!(new, old);
    assert_eq!(admin.get("/spaces/hr/trash").ok().each("items", "/id"), [old.as_str()]);
    admin.post(format!("/documents/{old}/restore"), Value::Null).refused(409, "name_taken");

    admin.post("/documents/trash", json!({"ids": [new, "absent"]})).refused(404, "not_found");
    assert_eq!(admin.found("otters").len(), 1);
    admin.post("/documents/trash", json!({"ids": [new]})).ok();
    admin.post("/documents/restore", json!({"ids": [old, new]})).refused(409, "name_taken");
    admin.post("/documents/restore", json!({"ids": [old]})).ok();
    assert_eq!((admin.found("herons").len(), admin.found("otters").len()), (1, 0));
    admin.delete("/spaces/hr").refused(409, "conflict");
}

#[test]
fn a_lost_or_damaged_index_is_rebuilt() {
    let (mut app, admin) = TestApp::with_space("hr");
    admin.note("hr", "a.md", "Herons and otters");
    admin.note("hr", "b.md", "Herons");
    admin.note("hr", "b.md", "Herons, 苍鹭");
    let search = || admin.post("/search", json!({"query": "herons 苍鹭"})).ok();
    let (before, index) = (search(), app.data.join("index"));

    app.stop();
    std::fs::remove_dir_all(&index).unwrap();
    app.restart();
    assert_eq!(search(), before);

    app.stop();
    files_in(&index).for_each(|file| std::fs::write(file, "damaged").unwrap());
    app.restart();
    assert_eq!(search(), before);
}
