//! `lantai eval`, on files as people and spreadsheets write them.

use crate::cli::{Ran, write};
use crate::support::*;

/// `otter` finds `one.md`, `two.md` and `three, at last.md` in this order.
fn zoo() -> (TestApp, Tenant) {
    let app = TestApp::start();
    let acme = app.tenant("acme");
    acme.admin.space("zoo");
    let documents = json!([
        {"path": "one.md", "text": "otter otter otter"},
        {"path": "two.md", "text": "otter otter heron"},
        {"path": "three, at last.md", "text": "otter badger stoat"},
        {"path": "年假.md", "text": "年假十五天"},
    ]);
    acme.admin.add("zoo", documents);
    (app, acme)
}

fn eval(app: &TestApp, key: &Client, file: impl AsRef<[u8]>, options: &[&str]) -> Ran {
    write(app, "questions", file);
    let mut command = app.command(&["eval", "docs/questions"]);
    Ran::of(command.args(options).env("LANTAI_URL", &app.url).env("LANTAI_KEY", key.secret()))
}

#[test]
fn grades_and_ranks_give_the_textbook_scores() {
    let (app, Tenant { admin }) = zoo();
    let heron = admin.post("/search", json!({"query": "heron"})).ok()["results"][0].take();
    let lines = [
        json!({"query": "otter", "expected": {"zoo/one.md": 0, "zoo/two.md": 1, "zoo/年假.md": 2}}),
        json!({"question": "heron", "expected": [heron["id"], heron["url"], "zoo/two.md"], "note": 7}),
        json!({"question": "otter", "expected": {"zoo/three, at last.md": 3}}),
        json!({"question": "quantum", "expected": []}),
        json!({"question": "badger", "expected": null}),
    ];
    let file = lines.map(|line| format!("{line}\n")).concat();
    let key = admin.key(&["read"]);

    let report: Value = serde_json::from_str(&eval(&app, &key, &file, &["--json"]).text).unwrap();
    let otter = (1.0 / 3f64.log2() + 3.0 / 2.0) / (3.0 + 2.0 / 3f64.log2() + 1.0 / 2.0);
    for (measure, mean) in [("ndcg", (otter + 1.0) / 2.0), ("recall", 5.0 / 6.0), ("mrr", 0.75)] {
        assert!((report["scores"][measure].as_f64().unwrap() - mean).abs() < 1e-9, "{measure}: {report:#}");
    }
    assert_eq!(report["no_answer"], json!({"questions": 2, "without_hits": 1, "mean_hits": 0.5}));

    let told = [
        "Misses\n  line 1: otter\n",
        "expected zoo/two.md: at 2",
        "expected zoo/年假.md: not in the first 10",
        "first of 3 hits: zoo/one.md",
        "line 5: badger\n    first of 1 hit: zoo/three, at last.md",
        "2 questions: nDCG@10 0.724, recall@10 0.833, MRR 0.750",
    ];
    eval(&app, &key, &file, &["--min-ndcg", "0.7", "--mode", "keywords"]).says(true, &told);
    eval(&app, &key, &file, &["--min-ndcg", "0.8"]).says(false, &["MRR 0.750", "below 0.8"]);
    eval(&app, &key, &file, &["--min-ndcg", "80"]).says(false, &["from 0 to 1"]);
    eval(&app, &key, &file, &["--mode", "meaning"]).says(false, &["no embedding model"]);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let (app, Tenant { admin }) = zoo();
    let plain = "question,expected\notter,\"zoo/one.md, zoo/two.md; zoo/three, at last.md\"\n年假,zoo/年假.md\nquantum,\n";
    let excel = "\u{feff}sep=;\r\nOur questions;;\r\n;;\r\nNo.;Query;Expected\r\n\
        1;otter;\"zoo/one.md\nzoo/two.md\"\r\n2;年假;zoo/年假.md\r\n3; otter ;zoo/three, at last.md\r\n4;quantum;\r\n";
    let tabs = "\u{feff}Expected 1\tExpected 2\tQuestion\tGrade\nzoo/one.md\t\totter\t3\n\
        zoo/two.md\tzoo/three, at last.md\totter\t\nzoo/年假.md\t\t年假\n\t\tquantum\n";
    let chinese =
        "问题,预期文档\notter,\"zoo/one.md，zoo/two.md、zoo/three, at last.md\"\n年假,zoo/年假.md\nquantum,";
    let files = [
        plain.as_bytes().to_vec(),
        excel.into(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::GBK.encode(chinese).0.into_owned(),
    ];
    for file in files {
        let ran = eval(&app, &admin, file, &["--min-ndcg", "1"]);
        ran.says(
            true,
            &["2 questions: nDCG@10 1.000, recall@10 1.000", "1 question with no answer: 1 got no"],
        );
    }
}

#[test]
fn a_document_that_no_search_could_find_is_reported_and_not_scored() {
    let (app, acme) = zoo();
    let (admin, mei) = (&acme.admin, acme.user("mei"));
    admin.grant("zoo", &mei.subject(), "viewer");
    admin.post("/spaces", json!({"slug": "board", "name": "Board", "listed": true})).ok();
    let hidden = admin.note("board", "plan.md", "Buy a walrus.");
    let file = format!(
        "question,expected\nheron,zoo/two.md\nheron,zoo/tow.md\nwalrus,board/plan.md\nwalrus,{hidden}\nseal,sea/a.md"
    );

    let absent = "does not exist, or this key may not read it";
    let lines = [(3, "zoo/tow.md"), (4, "board/plan.md"), (5, &hidden), (6, "sea/a.md")];
    let ran = eval(&app, &mei, &file, &[]);
    for (line, document) in lines {
        ran.says(true, &[&format!("line {line}: {document} {absent}"), "1 question: nDCG@10 1.000"]);
    }
    assert!(!ran.text.contains("no answer"), "{}", ran.text);
    eval(&app, &mei, &file, &["--min-ndcg", "0.5"]).says(false, &["needs every expected document"]);
    eval(&app, admin, &file, &["--space", "zoo"]).says(true, &["board/plan.md is outside the spaces given"]);
    eval(&app, admin, &file, &["--space", "zo"]).says(false, &["--space zo"]);
    eval(&app, &mei, "query,expected\nwalrus,board/plan.md", &[]).says(false, &["none of the expected"]);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let (app, admin) = TestApp::with_space("zoo");
    let long = format!("question,expected\n\n{},", "otter ".repeat(400));
    let cases = [
        ("", "no questions"),
        ("question,expected\n", "no questions"),
        ("PK\x03\x04", "workbook"),
        ("\nask,answer\notter,zoo/a.md", "line 2: expected a header"),
        ("question,query,expected\na,b,", "line 1: there is more than one column"),
        ("question,expected\n\notter,a.md", "line 3: `a.md` is neither"),
        ("question,expected\notter,zoo/a.md\n,zoo/b.md", "line 3: the question is empty"),
        ("question,expected\notter, or heron,zoo/a.md", "line 2: it has more cells"),
        ("question,expected\notter,zoo/a.md\nTotal: 1", "line 3: it has no cell"),
        ("question,expected\n\"otter,zoo/a.md\nheron,", "line 2 is never closed"),
        ("question,expected,grade\notter,zoo/a.md,2\nTotal,,2", "line 3: it has a grade and no document"),
        ("question,expected,grade\notter,zoo/a.md,high", "line 2: a grade must be"),
        ("question,expected,grade\notter,zoo/a.md,1\notter,zoo/a.md,2", "line 3: line 2 gives"),
        ("{\"query\": \"a\", \"expected\": []}\n\n{\"query\": \"b\"", "line 3: each line must be"),
        (r#"[{"query": "a", "expected": []}]"#, "line 1: each line must be"),
        (r#"{"query": "a", "expect": []}"#, "line 1: `expected` is missing"),
        (r#"{"query": "a", "expected": [7]}"#, "line 1: `expected` must be"),
        (r#"{"query": "a", "expected": {"zoo/a.md": -1}}"#, "line 1: a grade must be"),
        (&long, "the question on line 3"),
    ];
    for (file, cause) in cases {
        eval(&app, &admin, file, &[]).says(false, &[cause]);
    }
}

#[test]
fn modes_can_be_compared_and_a_fallback_to_keywords_is_told() {
    let model = Recorder::model();
    let app = TestApp::start_with(model.embeds_as("first"));
    let admin = app.tenant("acme").admin;
    admin.space("it");
    admin.note("it", "kit.md", "Each laptop is replaced.");
    let file = "question,expected\ncomputer,it/kit.md";
    eval(&app, &admin, file, &["--mode", "meaning"]).says(true, &["nDCG@10 1.000"]);
    eval(&app, &admin, file, &["--mode", "keywords"]).says(true, &["no hits", "nDCG@10 0.000"]);

    model.answers(|_| answer(500, "down"));
    let file = "question,expected\nlaptop,it/kit.md";
    eval(&app, &admin, file, &[]).says(true, &["keywords_only, for 1 question", "nDCG@10 1.000"]);
}
