//! A server on loopback that keeps every request, and answers as the test says.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::{block_on, eventually};

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    pub target: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn form(&self, name: &str) -> String {
        let mut pairs = url::form_urlencoded::parse(self.body.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned()).unwrap_or_default()
    }
}

type Script = Box<dyn Fn(&Seen) -> Response + Send>;

pub struct Recorder {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    script: Arc<Mutex<Script>>,
    held: watch::Sender<&'static str>,
    serving: JoinHandle<std::io::Result<()>>,
}

pub fn answer(status: u16, body: impl ToString) -> Response {
    (StatusCode::from_u16(status).unwrap(), [("connection", "close")], body.to_string()).into_response()
}

impl Recorder {
    pub fn start(script: impl Fn(&Seen) -> Response + Send + 'static) -> Self {
        let (seen, script) =
            (Arc::<Mutex<Vec<Seen>>>::default(), Arc::new(Mutex::new(Box::new(script) as Script)));
        let (held, holding) = watch::channel("");
        let shared = (seen.clone(), script.clone(), holding);
        let handle = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            let (seen, script, mut holding) = shared.clone();
            async move {
                let body = String::from_utf8(body.into()).unwrap();
                let request = Seen { method: method.to_string(), target: uri.to_string(), headers, body };
                seen.lock().unwrap().push(request.clone());
                _ = holding.wait_for(|held| *held != request.method).await;
                script.lock().unwrap()(&request)
            }
        };
        block_on(async {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            let serving =
                tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
            Self { url, seen, script, held, serving }
        })
    }

    pub fn answers(&self, script: impl Fn(&Seen) -> Response + Send + 'static) {
        *self.script.lock().unwrap() = Box::new(script);
    }

    /// Leaves requests of this method waiting, until another is named.
    pub fn holds(&self, method: &'static str) {
        self.held.send_replace(method);
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    pub fn writes(&self) -> Vec<Seen> {
        self.seen().into_iter().filter(|request| request.method != "GET").collect()
    }

    pub fn stop(&self) {
        self.serving.abort();
        eventually("the recorder has stopped", || self.serving.is_finished());
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.serving.abort();
    }
}
