use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use axum::{Json, Router};
use lantai_guard::Scrubbed;
use serde_json::{Value, json};

use super::{assert_fails, scrubbed, serve};
use crate::{Embedder, Endpoint, Reranker};

fn endpoint(url: &str) -> Endpoint {
    Endpoint { url: url.parse().unwrap(), model: "small".into(), key: Some("hush-key".into()) }
}

async fn always(status: u16, body: impl ToString) -> Endpoint {
    let reply = (StatusCode::from_u16(status).unwrap(), [("location", "/elsewhere")], body.to_string());
    endpoint(&serve(Router::new().fallback(|| async { reply })).await)
}

/// Reads each text as a number, and answers in reverse.
async fn embeddings(headers: HeaderMap, Json(request): Json<Value>) -> Json<Value> {
    assert_eq!(headers["authorization"], "Bearer hush-key");
    assert_eq!(request["model"], "small");
    let input = request["input"].as_array().unwrap();
    assert!(input.len() <= 32);
    let item = |(index, text): (usize, &Value)| {
        let number: f32 = text.as_str().unwrap().parse().unwrap();
        json!({ "index": index, "embedding": [number, 1] })
    };
    Json(json!({ "data": input.iter().enumerate().rev().map(item).collect::<Vec<_>>() }))
}

#[tokio::test]
async fn vectors_come_in_order_and_at_unit_length() {
    let address = serve(Router::new().route("/v1/embeddings", post(embeddings))).await;
    for path in ["/v1", "/v1/", "/v1/embeddings"] {
        let embedder = Embedder::remote(endpoint(&format!("{address}{path}"))).unwrap();
        assert_eq!(embedder.query(&Scrubbed::new("0.75")).await.unwrap(), [0.6, 0.8]);
        let vectors =
            embedder.passages((0..70).map(|n| Scrubbed::new(&n.to_string())).collect()).await.unwrap();
        assert!(vectors.iter().map(|vector| (vector[0] / vector[1]).round() as i32).eq(0..70));
    }
}

#[tokio::test]
async fn a_bad_reply_is_an_error_that_does_not_quote_it() {
    let second = |item: Value| json!({ "data": [{ "index": 0, "embedding": [1, 2] }, item] }).to_string();
    for (body, expected) in [
        ("<html>hush".into(), "not the JSON"),
        (json!({ "data": "hush" }).to_string(), "not the JSON"),
        (json!({ "data": [] }).to_string(), "each text once"),
        (second(json!({ "index": 0, "embedding": [1, 2] })), "each text once"),
        (second(json!({ "index": 1, "embedding": [1] })), "different lengths"),
        (second(json!({ "index": 1, "embedding": [0, 0] })), "zero or not finite"),
        (second(json!({ "index": 1, "embedding": [1e300, 0] })), "reply"),
        (" ".repeat(17 << 20), "too large"),
    ] {
        let embedder = Embedder::remote(always(200, body).await).unwrap();
        assert_fails(embedder.passages(scrubbed(&["hush", "hush"])).await, expected);
    }
}

#[tokio::test]
async fn a_refusal_says_whether_the_texts_are_to_blame() {
    for status in [307, 400, 401, 404, 413, 422, 429, 500] {
        let outcome =
            Embedder::remote(always(status, "hush").await).unwrap().query(&Scrubbed::new("hush")).await;
        assert_eq!(outcome.as_ref().unwrap_err().is_about_input(), [400, 413, 422].contains(&status));
        assert_fails(outcome, &format!("answered {status}"));
    }
}

#[tokio::test]
async fn a_search_does_not_wait_for_a_silent_endpoint() {
    let address = serve(Router::new().fallback(std::future::pending::<()>)).await;
    let embedder = Embedder::remote(endpoint(&format!("{address}/v1?key=hush"))).unwrap();
    assert_fails(embedder.query(&Scrubbed::new("hush")).await, "no answer in time");
}

#[test]
fn only_the_model_names_a_remote_fingerprint_and_no_key_is_shown() {
    let fingerprint = |endpoint| Embedder::remote(endpoint).unwrap().fingerprint();
    let first = endpoint("http://user:hush@localhost/v1?key=hush");
    assert!(!format!("{first:?}").contains("hush"));
    assert_eq!(
        fingerprint(first.clone()),
        fingerprint(Endpoint { key: None, ..endpoint("http://127.0.0.1") })
    );
    assert_ne!(fingerprint(first.clone()), fingerprint(Endpoint { model: "large".into(), ..first.clone() }));
    assert_fails(Embedder::remote(Endpoint { key: Some("hush\nhush".into()), ..first }), "its key");
    assert_fails(Embedder::remote(endpoint("ftp://localhost")), "http://");
}

#[tokio::test]
async fn scores_come_in_order_and_between_zero_and_one() {
    let scores = async |given: Value| {
        let rerank = |Json(request): Json<Value>| async move {
            assert_eq!(request, json!({ "model": "small", "query": "q", "documents": ["a", "b"] }));
            let item = |index: usize| json!({ "index": index, "relevance_score": given[index] });
            Json(json!({ "results": [item(1), item(0)] }))
        };
        let address = serve(Router::new().route("/rerank", post(rerank))).await;
        Reranker::remote(endpoint(&address)).unwrap().scores(&Scrubbed::new("q"), scrubbed(&["a", "b"])).await
    };
    assert_eq!(scores(json!([0.25, 1.0001])).await.unwrap(), [0.25, 1.0]);
    assert_eq!(scores(json!([0, 40])).await.unwrap(), [0.5, 1.0]);
    assert_fails(scores(json!([0.5, null])).await, "not the JSON");
}
