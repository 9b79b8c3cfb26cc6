//! Runs the tickets' workflows, on a thread of its own since they cannot move between threads.

use std::error::Error;
use std::time::Duration;

use steadyhand_core::Result;
use temporalio_client::Client;
use temporalio_common::worker::WorkerDeploymentOptions;
use temporalio_sdk::runtime::RuntimeOptions;
use temporalio_sdk::{Runtime, Worker, WorkerOptions};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::workflow::TicketWorkflow;
use super::{PAUSE_AFTER_FAILURE, WORKFLOWS, failed};

const TIME_TO_STOP: Duration = Duration::from_secs(5);

/// Returns once tickets submitted here can skip the workflows' queue.
pub async fn start(client: Client, stop: CancellationToken) -> Result<()> {
    let problem = |error: &dyn Error| failed("start a worker", &error.to_string());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| problem(&error))?;
    let (tell_ready, ready) = oneshot::channel();
    let work = move || {
        runtime.block_on(async {
            let mut tell_ready = Some(tell_ready);
            while let Err(error) = run(&client, &stop, tell_ready.take()).await {
                tracing::warn!("the worker for Temporal starts again: {error}");
                if stop.run_until_cancelled(sleep(PAUSE_AFTER_FAILURE)).await.is_none() {
                    return;
                }
            }
        });
    };
    std::thread::Builder::new().name("temporal".into()).spawn(work).map_err(|error| problem(&error))?;
    ready.await.map_err(|error| problem(&error))
}

async fn run(
    client: &Client,
    stop: &CancellationToken,
    tell_ready: Option<oneshot::Sender<()>>,
) -> Result<(), Box<dyn Error>> {
    // A worker's heartbeats would describe this machine.
    let runtime = Runtime::from_current_tokio(RuntimeOptions::builder().heartbeat_interval(None).build()?)?;
    let options = WorkerOptions::new(WORKFLOWS)
        .register_workflow::<TicketWorkflow>()?
        // The default is a checksum of the whole program, read at each start.
        .deployment_options(WorkerDeploymentOptions::from_build_id(env!("CARGO_PKG_VERSION").to_owned()))
        // Histories are short, and a cached workflow would wait for a replica that has died.
        .max_cached_workflows(0)
        .build();
    let mut worker = Worker::new(&runtime, client.clone(), options)?;
    if let Some(tell_ready) = tell_ready {
        let _ = tell_ready.send(());
    }
    let shut_down = worker.shutdown_handle();
    let mut running = std::pin::pin!(worker.run());
    let ended = stop.run_until_cancelled(&mut running).await;
    shut_down();
    match ended {
        Some(ended) => Ok(ended?),
        None => Ok(timeout(TIME_TO_STOP, running).await.unwrap_or(Ok(()))?),
    }
}
