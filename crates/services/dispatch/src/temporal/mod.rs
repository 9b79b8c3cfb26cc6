//! Tickets on Temporal: a workflow for each, with an activity on the ticket's queue for each turn.

mod connection;
mod hold;
mod takers;
mod worker;
mod workflow;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use steadyhand_core::{Code, Problem, Result};
use temporalio_client::errors::{WorkflowInteractionError, WorkflowStartError};
use temporalio_client::grpc::WorkflowService;
use temporalio_client::request_extensions::RetryConfigForCall;
use temporalio_client::tonic::Request;
use temporalio_client::{Client, NamespacedClient, RetryOptions, WorkflowStartOptions};
use temporalio_common::UntypedWorkflow;
use temporalio_common::protos::temporal::api::workflowservice::v1::DescribeNamespaceRequest;
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;

use crate::{Dispatcher, Ticket, Turn};
use takers::Takers;
use workflow::{Offer, TicketWorkflow};

/// Where every replica takes the workflows' own tasks from.
const WORKFLOWS: &str = "steadyhand";
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
const CHECK_TIMEOUT: Duration = Duration::from_secs(5);

/// `https` turns TLS on. `STEADYHAND_TEMPORAL_API_KEY`, `_CA_FILE`, `_CERT_FILE` and `_KEY_FILE` go with it.
pub async fn temporal(url: &Url, namespace: &str) -> Result<Arc<dyn Dispatcher>> {
    let client = connection::connect(url, namespace, |name| std::env::var(name).ok()).await?;
    let stop = CancellationToken::new();
    let takers = Arc::new(Takers::new(client.clone(), stop.clone()));
    let temporal = Temporal { client: client.clone(), takers, _stop: stop.clone().drop_guard() };
    temporal.check().await?;
    worker::start(client, stop).await?;
    Ok(Arc::new(temporal))
}

struct Temporal {
    client: Client,
    takers: Arc<Takers>,
    _stop: DropGuard,
}

#[async_trait]
impl Dispatcher for Temporal {
    async fn submit(&self, ticket: &Ticket) -> Result<()> {
        let options =
            WorkflowStartOptions::new(WORKFLOWS, &ticket.id).enable_eager_workflow_start(true).build();
        match self.client.start_workflow(TicketWorkflow::run, Offer::first(ticket), options).await {
            Ok(_) | Err(WorkflowStartError::AlreadyStarted { .. }) => Ok(()),
            Err(WorkflowStartError::Rpc(status)) => Err(failed("queue the work", status.message())),
            Err(error) => Err(failed("queue the work", &error.to_string())),
        }
    }

    async fn cancel(&self, id: &str) -> Result<()> {
        match self.client.get_workflow_handle::<UntypedWorkflow>(id).cancel(Default::default()).await {
            Ok(()) | Err(WorkflowInteractionError::NotFound(_)) => Ok(()),
            Err(WorkflowInteractionError::Rpc(status)) => Err(failed("cancel the work", status.message())),
            Err(error) => Err(failed("cancel the work", &error.to_string())),
        }
    }

    async fn take(&self, queue: &str) -> Turn {
        self.takers.take(queue).await
    }

    async fn check(&self) -> Result<()> {
        let namespace = self.client.namespace();
        let doing = format!("find the namespace `{namespace}`");
        let mut request = Request::new(DescribeNamespaceRequest { namespace, ..Default::default() });
        request.set_timeout(CHECK_TIMEOUT);
        request.extensions_mut().insert(RetryConfigForCall(RetryOptions::no_retries()));
        let described = self.client.clone().describe_namespace(request).await;
        described.map(drop).map_err(|status| failed(&doing, status.message()))
    }
}

fn failed(doing: &str, reason: &str) -> Problem {
    let reason = reason.trim_end_matches('.');
    Problem::new(
        Code::StoreFailed,
        format!(
            "Could not {doing} on Temporal: {reason}. Check that it is running, and the STEADYHAND_TEMPORAL_ settings."
        ),
    )
}
