//! Whether a model works, as far as this process has seen.

use std::time::{Duration, Instant};

use lantai_embed::Result;
use parking_lot::Mutex;

/// After a failure that took this long, searches do without the model for [`REST`] rather than each wait.
const SLOW_FAILURE: Duration = Duration::from_secs(1);
const REST: Duration = Duration::from_secs(10);

pub(super) struct Health {
    of: &'static str,
    failure: Mutex<Option<String>>,
    resting_until: Mutex<Option<Instant>>,
}

impl Health {
    pub fn of(model: &'static str) -> Self {
        Self { of: model, failure: Mutex::default(), resting_until: Mutex::default() }
    }

    /// Whether the last use of the model failed.
    pub fn is_failing(&self) -> bool {
        self.failure.lock().is_some()
    }

    pub async fn attempt<T>(&self, work: impl Future<Output = Result<T>>) -> Option<T> {
        let started = Instant::now();
        if self.resting_until.lock().is_some_and(|until| started < until) {
            return None;
        }
        let outcome = work.await;
        if outcome.is_err() && started.elapsed() > SLOW_FAILURE {
            *self.resting_until.lock() = Some(Instant::now() + REST);
        }
        // A query that it refuses says nothing of the model.
        if outcome.as_ref().is_err_and(lantai_embed::Error::is_about_input) {
            None
        } else {
            self.note(outcome)
        }
    }

    /// Logs changes only, as every search would repeat them.
    pub fn note<T>(&self, outcome: Result<T>) -> Option<T> {
        let mut failure = self.failure.lock();
        match &outcome {
            Ok(_) if failure.take().is_some() => tracing::info!("the {} works again", self.of),
            Err(cause) if *failure != Some(cause.to_string()) => {
                tracing::warn!(%cause, "the {} fails, so searches do without it", self.of);
                *failure = Some(cause.to_string());
            }
            _ => {}
        }
        outcome.ok()
    }
}
