use tokio::sync::mpsc::UnboundedSender;

use super::*;

fn endless(started: UnboundedSender<()>) -> impl Fn((), &Turn) -> Result<()> {
    move |(), turn| {
        started.send(()).unwrap();
        loop {
            turn.give_way()?;
            std::thread::sleep(PAUSE_STEP);
        }
    }
}

#[tokio::test]
async fn a_dropped_call_stops_its_running_and_queued_work() {
    let (started, mut starts) = tokio::sync::mpsc::unbounded_channel();
    tokio::select! {
        _ = map(Lane::Background, vec![(); *CORES * 10], endless(started)) => panic!("it cannot end"),
        _ = starts.recv() => {}
    }
    let mut count = 1;
    while starts.recv().await.is_some() {
        count += 1;
    }
    assert!(count < *CORES * 10, "{count} jobs started");
}

#[tokio::test]
async fn the_background_goes_on_while_searches_fill_every_core() {
    let (started, mut starts) = tokio::sync::mpsc::unbounded_channel();
    let background = async {
        for _ in 0..*CORES {
            starts.recv().await;
        }
        let asked = Instant::now();
        map(Lane::Background, vec![()], |(), turn| turn.give_way()).await.unwrap();
        asked.elapsed()
    };
    tokio::select! {
        _ = map(Lane::Urgent, vec![(); *CORES], endless(started)) => panic!("it cannot end"),
        waited = background => assert!(waited >= LONGEST_PAUSE),
    }
}

#[tokio::test]
async fn a_panic_fails_one_call_and_no_thread_spreads_its_work() {
    let panics = map(Lane::Urgent, vec![(); *CORES], |(), _| -> Result<()> { panic!("on purpose") });
    assert!(panics.await.is_err());
    let threads = map(Lane::Urgent, vec![(); 2], |(), _| Ok(rayon::current_num_threads()));
    assert_eq!(threads.await.unwrap(), [1, 1]);
}
