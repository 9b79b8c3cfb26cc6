//! Keeps a taken activity alive, and tells Temporal how it ended.

use std::time::Duration;

use async_trait::async_trait;
use temporalio_client::grpc::WorkflowService;
use temporalio_client::tonic::{Code, Request, Status};
use temporalio_client::{Client, NamespacedClient};
use temporalio_common::protos::temporal::api::common::v1::WorkflowExecution;
use temporalio_common::protos::temporal::api::enums::v1::HistoryEventFilterType;
use temporalio_common::protos::temporal::api::failure::v1::Failure;
use temporalio_common::protos::temporal::api::workflowservice::v1::{
    GetWorkflowExecutionHistoryRequest, PollActivityTaskQueueResponse, RecordActivityTaskHeartbeatRequest,
    RespondActivityTaskCompletedRequest, RespondActivityTaskFailedRequest,
};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::workflow::fate_of;
use crate::{Hold, Turn};

/// Also how long a cancellation takes to arrive, since it comes as a heartbeat's answer.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// A heartbeat that hangs must not keep the next one from going out in time.
const TIME_TO_BEAT: Duration = Duration::from_secs(4);
const TIME_TO_FINISH: Duration = Duration::from_secs(30);

/// None when the poll ran out with no task.
pub fn turn(client: &Client, task: PollActivityTaskQueueResponse) -> Option<Turn> {
    let fate = fate_of(&task.activity_type?.name)?;
    let workflow = task.workflow_execution?;
    let (id, cancelled) = (workflow.workflow_id.clone(), CancellationToken::new());
    let (tell_finished, finished) = oneshot::channel();
    let activity = Activity { client: client.clone(), token: task.task_token, workflow };
    let kept = tokio::spawn(activity.keep(finished, cancelled.clone()));
    Some(Turn { id, fate, cancelled, hold: Box::new(Held { tell_finished, kept }) })
}

struct Held {
    tell_finished: oneshot::Sender<()>,
    kept: JoinHandle<()>,
}

#[async_trait]
impl Hold for Held {
    async fn finish(self: Box<Self>) {
        let Self { tell_finished, kept } = *self;
        let _ = tell_finished.send(());
        let _ = kept.await;
    }
}

struct Activity {
    client: Client,
    token: Vec<u8>,
    workflow: WorkflowExecution,
}

impl Activity {
    async fn keep(self, finished: oneshot::Receiver<()>, cancelled: CancellationToken) {
        let is_finished = tokio::select! {
            finished = finished => finished.is_ok(),
            () = self.beat_until_lost(&cancelled) => return,
        };
        let end = async { if is_finished { self.complete().await } else { self.give_back().await } };
        if !matches!(timeout(TIME_TO_FINISH, end).await, Ok(Ok(()))) {
            tracing::warn!(
                "Temporal missed the end of a turn at {}, and may offer it again",
                self.workflow.workflow_id
            );
        }
    }

    async fn beat_until_lost(&self, cancelled: &CancellationToken) {
        loop {
            sleep(HEARTBEAT).await;
            let request = Request::new(RecordActivityTaskHeartbeatRequest {
                namespace: self.client.namespace(),
                task_token: self.token.clone(),
                ..Default::default()
            });
            match timeout(TIME_TO_BEAT, self.client.clone().record_activity_task_heartbeat(request)).await {
                Ok(Ok(answer)) if answer.get_ref().cancel_requested => cancelled.cancel(),
                Ok(Err(status)) if status.code() == Code::NotFound => return,
                _ => {}
            }
        }
    }

    async fn complete(&self) -> Result<(), Status> {
        let mut client = self.client.clone();
        let completed = RespondActivityTaskCompletedRequest {
            namespace: client.namespace(),
            task_token: self.token.clone(),
            ..Default::default()
        };
        client.respond_activity_task_completed(Request::new(completed)).await?;
        // Until its workflow has closed, submitting the ticket again would do nothing.
        let mut closed = GetWorkflowExecutionHistoryRequest {
            namespace: client.namespace(),
            execution: Some(self.workflow.clone()),
            wait_new_event: true,
            history_event_filter_type: HistoryEventFilterType::CloseEvent.into(),
            ..Default::default()
        };
        loop {
            let page = client.get_workflow_execution_history(Request::new(closed.clone())).await?;
            closed.next_page_token = page.into_inner().next_page_token;
            if closed.next_page_token.is_empty() {
                return Ok(());
            }
        }
    }

    async fn give_back(&self) -> Result<(), Status> {
        let failed = RespondActivityTaskFailedRequest {
            namespace: self.client.namespace(),
            task_token: self.token.clone(),
            failure: Some(Failure::application_failure("given back".into(), false)),
            ..Default::default()
        };
        self.client.clone().respond_activity_task_failed(Request::new(failed)).await.map(drop)
    }
}
