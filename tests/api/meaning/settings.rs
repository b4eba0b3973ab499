//! Models as an operator names them to the real binary.

use super::*;
use crate::cli::{Ran, write};

#[test]
fn a_model_that_cannot_be_used_stops_the_start() {
    let (app, _) = TestApp::with_space("kb");
    let refusing = Recorder::start(|_| answer(401, "who?"));
    let endpoint = format!("{}/v1", refusing.url);
    write(&app, "config.json", "{");
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&[("LANTAI_EMBEDDING_MODEL", "./absent")], "./absent is not a folder"),
        (&[("LANTAI_EMBEDDING_MODEL", "docs")], "config.json"),
        (&[("LANTAI_RERANKER_MODEL", "docs")], "the reranker model docs cannot be used"),
        (&[("LANTAI_EMBEDDING_MODEL", "default"), ("HF_ENDPOINT", &refusing.url)], "HF_TOKEN"),
        (&[("LANTAI_EMBEDDING_URL", &endpoint)], "embedding_url needs embedding_model"),
        (&[("LANTAI_EMBEDDING_URL", &endpoint), ("LANTAI_EMBEDDING_MODEL", "any")], "401"),
    ];
    for (settings, cause) in cases {
        let mut serve = app.command(&["serve", "--listen", "127.0.0.1:0"]);
        Ran::of(serve.env_remove("HF_TOKEN").envs(settings.iter().copied())).says(false, &[cause]);
    }
}

#[test]
fn two_servers_share_their_vectors() {
    let (app, admin, model) = start();
    let endpoint = format!("{}/v1", model.url);
    let other = app.second_process_with(&[
        ("LANTAI_EMBEDDING_URL", &endpoint),
        ("LANTAI_EMBEDDING_MODEL", "first"),
        ("LANTAI_EMBEDDING_KEY", "the-lamp-by-the-gate"),
    ]);
    assert!(admin.at(&other.url).found("holiday").is_empty());
    admin.note("kb", "hr.md", "Twenty days of leave.");
    assert_eq!(admin.at(&other.url).found("holiday"), ["kb/hr.md"]);
    assert_eq!(model.was_sent("Twenty days of leave."), 1);
    assert_eq!(model.seen().last().unwrap().header("authorization"), "");
    assert!(
        model.seen().iter().any(|request| request.header("authorization") == "Bearer the-lamp-by-the-gate")
    );
    assert!(!other.log().contains("the-lamp-by-the-gate"));
}

/// Downloads them into `LANTAI_TEST_MODELS` unless they are there.
#[test]
fn the_default_models_answer_in_other_words_and_the_other_language() {
    let Ok(models) = std::env::var("LANTAI_TEST_MODELS") else {
        return eprintln!("skipped: the default models need LANTAI_TEST_MODELS");
    };
    let (mut app, admin) = TestApp::with_space("kb");
    app.stop();
    let server = app.second_process_with(&[
        ("LANTAI_MODEL_FOLDER", &models),
        ("LANTAI_EMBEDDING_MODEL", "default"),
        ("LANTAI_RERANKER_MODEL", "default"),
    ]);
    let admin = admin.at(&server.url);
    let texts = [
        (
            "parking",
            "Staff may leave their cars in the basement garage, and visitors use the spaces by the gate.",
        ),
        ("lunch", "食堂中午十一点半开饭，每天提供两荤两素，刷工卡结账。"),
        ("pay", "Salaries are transferred on the twenty-fifth of each month."),
        ("wifi", "办公室的无线网络每季度更换一次口令，请向前台索取。"),
        ("pump", "Order seal kit XJ-9000 for the pump."),
        ("valve", "Order seal kit XJ-9100 for the valve."),
    ];
    admin.add("kb", texts.map(|(path, text)| json!({"path": path, "text": text})).to_vec());
    for (question, expected) in [
        ("When do I get my wages?", "kb/pay"),
        ("What time does the canteen serve lunch?", "kb/lunch"),
        ("员工的车停在哪里", "kb/parking"),
        ("XJ-9100", "kb/valve"),
    ] {
        assert_eq!(admin.found(question).first().map(String::as_str), Some(expected), "{question}");
    }
    let unanswered = "Which planet has the most moons?";
    assert!(admin.found(unanswered).len() <= 3 && admin.warnings(unanswered) == ["no_close_match"]);
}
