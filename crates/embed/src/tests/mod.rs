mod damaged;
mod endpoints;
mod hub;
mod models;
mod tiny;

use lantai_guard::Scrubbed;

/// Numbers from -1 to 1 that depend only on `seed`.
pub fn noise(seed: &str, count: usize) -> Vec<f32> {
    let mut bytes = vec![0; count];
    blake3::Hasher::new().update(seed.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes.into_iter().map(|byte| f32::from(byte.cast_signed()) / 128.0).collect()
}

fn scrubbed(texts: &[&str]) -> Vec<Scrubbed> {
    texts.iter().map(|text| Scrubbed::new(text)).collect()
}

/// Returns the server's address.
async fn serve(router: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    address
}

#[track_caller]
fn assert_fails<T>(outcome: crate::Result<T>, expected: &str) {
    let message = outcome.err().unwrap_or_else(|| panic!("no error, but expected {expected:?}")).to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    assert!(!message.contains("hush"), "{message:?} repeats a key, a text or a reply");
}
