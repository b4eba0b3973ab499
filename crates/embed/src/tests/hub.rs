use std::path::{Path, PathBuf};

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use parking_lot::Mutex;
use tempfile::TempDir;

use super::tiny::Tiny;
use super::{assert_fails, serve};
use crate::download::download_from;
use crate::{Embedder, Result};

const NAME: &str = "acme/tiny";

/// Like the real one, it sends clients to another server for the weights, where `weights` answers.
async fn hub(model: &Path, weights: fn(Vec<u8>) -> Response) -> String {
    let (model, bytes) = (model.to_owned(), std::fs::read(model.join("model.safetensors")).unwrap());
    let storage = serve(Router::new().fallback(move |request: Request| async move {
        assert!(!request.headers().contains_key("authorization"), "the token left the hub");
        weights(bytes)
    }))
    .await;
    serve(Router::new().fallback(|request: Request| async move {
        assert_eq!(request.headers()["authorization"], "Bearer hush");
        match request.uri().path().strip_prefix("/acme/tiny/resolve/main/") {
            Some("model.safetensors") => Redirect::temporary(&storage).into_response(),
            Some(file) => std::fs::read(model.join(file)).map_err(|_| StatusCode::NOT_FOUND).into_response(),
            None => StatusCode::UNAUTHORIZED.into_response(),
        }
    }))
    .await
}

async fn download(hub: &str, name: &str, into: &TempDir) -> Result<PathBuf> {
    download_from(hub, Some("hush"), name, into.path(), &|_| {}).await
}

fn entries(folder: &TempDir) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}

#[tokio::test]
async fn a_model_is_fetched_once_even_in_a_race() {
    let (model, into) = (Tiny::bert().write(), TempDir::new().unwrap());
    let hub = hub(model.path(), Vec::into_response).await;
    let last = Mutex::new(None);
    let note = |progress: crate::Progress| {
        if progress.file == "model.safetensors" {
            *last.lock() = Some((progress.done, progress.total));
        }
    };
    let (first, second) = tokio::join!(
        download_from(&hub, Some("hush"), NAME, into.path(), &note),
        download(&hub, NAME, &into)
    );
    let folder = first.unwrap();
    assert_eq!(folder, second.unwrap());
    assert_eq!(entries(&into), 1);
    let size = folder.join("model.safetensors").metadata().unwrap().len();
    assert_eq!(*last.lock(), Some((size, Some(size))));
    assert_eq!(
        Embedder::local(&folder).unwrap().fingerprint(),
        Embedder::local(model.path()).unwrap().fingerprint()
    );
    assert_eq!(download("no hub is needed", NAME, &into).await.unwrap(), folder);
}

#[tokio::test]
async fn a_failed_download_says_what_to_do_and_leaves_nothing() {
    let (model, into) = (Tiny::bert().write(), TempDir::new().unwrap());
    let cut_off = |bytes: Vec<u8>| {
        let unsized_body = Body::from_stream(Body::from(bytes).into_data_stream());
        ([("content-length", "99999999"), ("connection", "close")], unsized_body).into_response()
    };
    let faults: [(fn(_) -> _, _); 5] = [
        (cut_off, "copy the model's folder"),
        (|_| StatusCode::NOT_FOUND.into_response(), "no model.safetensors"),
        (|_| StatusCode::FORBIDDEN.into_response(), "HF_TOKEN"),
        (|_| StatusCode::BAD_GATEWAY.into_response(), "answered 502"),
        (|_| Html("Sign in").into_response(), "a web page"),
    ];
    for (fault, expected) in faults {
        assert_fails(download(&hub(model.path(), fault).await, NAME, &into).await, expected);
        assert_eq!(entries(&into), 0);
    }
    assert_fails(download(&hub(model.path(), cut_off).await, "acme/other", &into).await, "check the name");
}

#[tokio::test]
async fn a_name_cannot_be_a_path() {
    let into = TempDir::new().unwrap();
    for name in ["", "tiny", "/tiny", "../tiny", "acme/..", "a/b/c", "a/b?c", "a/b%2f", "a\\b/c", "a--b/c"] {
        assert_fails(download("no hub is needed", name, &into).await, "organisation/model");
    }
}
