//! The threads that run models: for each core, one for searches and one for background work.
//!
//! All of a process's models share them, and they start at first use. A text runs on one thread from start to
//! end. Calls take turns text by text, so a query never waits for the whole of someone's reranking.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;

use crate::{Error, Result};

/// About a tenth of a contested core. At the lowest priority, a busy machine would hardly embed at all.
#[cfg(target_os = "linux")]
const BACKGROUND_NICENESS: i32 = 10;
/// Before each layer, so that endless searches slow the background but cannot stop it.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
const PAUSE_STEP: Duration = Duration::from_millis(1);

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
static URGENT: Queue = Queue::new();
static BACKGROUND: Queue = Queue::new();

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Urgent,
    Background,
}

#[derive(Clone, Copy)]
struct Worker {
    lane: Lane,
    number: usize,
}

type Job = Box<dyn FnOnce(Worker) + Send>;

struct Queue {
    calls: Mutex<VecDeque<std::vec::IntoIter<Job>>>,
    filled: Condvar,
    started: Mutex<usize>,
    busy: AtomicUsize,
}

/// A job's hold on its thread.
pub struct Turn<'a> {
    worker: Worker,
    is_abandoned: &'a dyn Fn() -> bool,
}

impl Turn<'_> {
    /// Gives up if nobody wants the result. In the background, leaves a core to each running search.
    pub fn give_way(&self) -> Result<()> {
        let Worker { lane, number } = self.worker;
        let deadline = Instant::now() + LONGEST_PAUSE;
        while lane == Lane::Background
            && URGENT.busy.load(Ordering::Relaxed) > number
            && Instant::now() < deadline
        {
            std::thread::sleep(PAUSE_STEP);
        }
        if (self.is_abandoned)() { Err(Error::Failed("its work was abandoned")) } else { Ok(()) }
    }
}

/// Reads the control group's limit now, since the process may be confined by the time that threads start.
pub fn count_cores() {
    LazyLock::force(&CORES);
}

/// Results are in the order of the items.
pub async fn map<Item: Send + 'static, Output: Send + 'static>(
    lane: Lane,
    items: Vec<Item>,
    work: impl Fn(Item, &Turn) -> Result<Output> + Send + Sync + 'static,
) -> Result<Vec<Output>> {
    let work = Arc::new(work);
    let job_for = |item| {
        let (sender, receiver) = oneshot::channel();
        let work = work.clone();
        let job: Job = Box::new(move |worker| {
            if !sender.is_closed() {
                let outcome = work(item, &Turn { worker, is_abandoned: &|| sender.is_closed() });
                let _ = sender.send(outcome);
            }
        });
        (job, receiver)
    };
    let (jobs, receivers): (Vec<_>, Vec<_>) = items.into_iter().map(job_for).unzip();
    lane.submit(jobs)?;

    let mut outputs = Vec::with_capacity(receivers.len());
    for receiver in receivers {
        outputs.push(receiver.await.map_err(|_| Error::Failed("its thread panicked"))??);
    }
    Ok(outputs)
}

impl Lane {
    fn queue(self) -> &'static Queue {
        match self {
            Self::Urgent => &URGENT,
            Self::Background => &BACKGROUND,
        }
    }

    fn submit(self, jobs: Vec<Job>) -> Result<()> {
        let queue = self.queue();
        let mut started = queue.started.lock();
        while *started < *CORES {
            let worker = Worker { lane: self, number: *started };
            let name = if self == Self::Urgent { "model" } else { "model-backlog" };
            let thread = std::thread::Builder::new().name(name.into()).spawn(move || worker.serve());
            thread.map_err(|_| Error::Failed("a thread for it could not be started"))?;
            *started += 1;
        }
        drop(started);

        let count = jobs.len().min(*CORES);
        queue.calls.lock().push_back(jobs.into_iter());
        for _ in 0..count {
            queue.filled.notify_one();
        }
        Ok(())
    }
}

impl Worker {
    fn serve(self) {
        // Elsewhere, niceness belongs to the whole process. If it is refused, the pauses remain.
        #[cfg(target_os = "linux")]
        if self.lane == Lane::Background {
            let _ = rustix::process::nice(BACKGROUND_NICENESS);
        }
        // rten would spread each product over rayon's global pool, unless this thread is a pool by itself.
        let _alone = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        let queue = self.lane.queue();
        loop {
            let job = queue.take();
            queue.busy.fetch_add(1, Ordering::Relaxed);
            let _ = catch_unwind(AssertUnwindSafe(|| job(self)));
            queue.busy.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

impl Queue {
    const fn new() -> Self {
        let calls = Mutex::new(VecDeque::new());
        Self { calls, filled: Condvar::new(), started: Mutex::new(0), busy: AtomicUsize::new(0) }
    }

    fn take(&self) -> Job {
        let mut calls = self.calls.lock();
        loop {
            let Some(mut call) = calls.pop_front() else {
                self.filled.wait(&mut calls);
                continue;
            };
            if let Some(job) = call.next() {
                calls.push_back(call);
                return job;
            }
        }
    }
}
