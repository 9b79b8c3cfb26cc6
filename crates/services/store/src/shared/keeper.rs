//! A thread of its own for leases, locks and secrets, so that a busy or waiting caller holds up none of them.

use std::sync::{OnceLock, mpsc};

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};

use super::{PATIENCE, within};
use crate::Fallible;

pub fn runtime() -> Fallible<&'static Runtime> {
    static KEEPER: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let start = || Builder::new_multi_thread().worker_threads(1).thread_name("keeper").enable_all().build();
    Ok(KEEPER.get_or_init(start).as_ref().map_err(ToString::to_string)?)
}

pub async fn run<T: Send + 'static>(work: impl Future<Output = Fallible<T>> + Send + 'static) -> Fallible<T> {
    runtime()?.spawn(within(PATIENCE, work)).await?
}

/// For callers that cannot await.
pub fn wait<T: Send + 'static>(work: impl Future<Output = Fallible<T>> + Send + 'static) -> Fallible<T> {
    let (sender, answer) = mpsc::channel();
    runtime()?.spawn(async move { drop(sender.send(work.await)) });
    match Handle::try_current().map(|caller| caller.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(|| answer.recv())?,
        _ => answer.recv()?,
    }
}
