//! One windowless thread for each app, so that an app that hangs holds up no other.

use super::hung;
use super::sys::PATIENCE;
use super::sys::com::Apartment;
use super::tree::Reader;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use steadyhand_core::Result;
use tokio::sync::oneshot;

type Job = Box<dyn FnOnce(&mut Reader) + Send>;

pub struct Readers {
    patience: Duration,
    threads: Mutex<HashMap<u32, Sender<Job>>>,
}

impl Readers {
    pub fn new(patience: Duration) -> Self {
        Self { patience, threads: Mutex::default() }
    }

    pub async fn call<T: Send + 'static>(
        &self,
        process: u32,
        work: impl FnOnce(&mut Reader) -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let job: Job = Box::new(move |reader| {
            // What the caller has given up on must not happen later, when the app wakes.
            if !reply.is_closed() {
                _ = reply.send(work(reader));
            }
        });
        _ = self.threads.lock().entry(process).or_insert_with(|| start(process, self.patience)).send(job);
        answer.await.map_err(|_| hung())
    }

    /// The other threads end once they are idle.
    pub fn keep(&self, wanted: impl Fn(u32) -> bool) {
        self.threads.lock().retain(|process, _| wanted(*process));
    }
}

fn start(process: u32, patience: Duration) -> Sender<Job> {
    let (sender, jobs) = channel::<Job>();
    std::thread::spawn(move || {
        PATIENCE.set(patience.as_millis() as u32);
        let _apartment = Apartment::join();
        let mut reader = Reader::new(process);
        jobs.into_iter().for_each(|job| job(&mut reader));
    });
    sender
}
