//! One ticket's life, as Temporal replays it.
//!
//! Invariant: tickets outlive an upgrade, so a change to what is scheduled here needs `patched`.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use temporalio_common::data_converters::RawValue;
use temporalio_common::{ActivityDefinition, Priority, RetryPolicy};
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::{
    ActivityCancellationType, ActivityExecutionError, ActivityOptions, TimeoutType,
    WorkflowCancellationToken, WorkflowContext, WorkflowResult,
};

use crate::{Fate, LAPSED, Ticket};

/// How long a taker may be silent.
const SILENCE: Duration = Duration::from_secs(10);
/// Temporal wants a limit on every activity.
const FOR_EVER: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);
/// Temporal takes zero for no limit.
const AT_ONCE: Duration = Duration::from_millis(1);
const FRONT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Offer {
    queue: String,
    patience: Option<Duration>,
    fate: Fate,
    was_given_back: bool,
}

impl Offer {
    pub fn first(ticket: &Ticket) -> Self {
        Self {
            queue: ticket.queue.clone(),
            patience: ticket.patience,
            fate: Fate::Due,
            was_given_back: false,
        }
    }

    fn lapsed(fate: Fate) -> Self {
        Self { queue: LAPSED.to_owned(), patience: None, fate, was_given_back: false }
    }

    fn options(&self) -> ActivityOptions {
        ActivityOptions::with_start_to_close_timeout(FOR_EVER)
            .task_queue(&self.queue)
            .maybe_schedule_to_start_timeout(self.patience.map(|patience| patience.clamp(AT_ONCE, FOR_EVER)))
            .heartbeat_timeout(SILENCE)
            // Temporal's own retries wait a second, and join the back of the queue.
            .retry_policy(RetryPolicy::builder().maximum_attempts(1).build())
            .maybe_priority(self.was_given_back.then(|| Priority::builder().priority_key(FRONT).build()))
            .cancellation_type(ActivityCancellationType::WaitCancellationCompleted)
            // Nothing cancels the recording of a lapse.
            .maybe_cancellation_token((self.fate != Fate::Due).then(WorkflowCancellationToken::new))
            .build()
    }
}

/// An activity is named for the fate that its taker is told.
impl ActivityDefinition for Fate {
    type Input = ();
    type Output = RawValue;

    fn name(&self) -> &str {
        match self {
            Self::Due => "due",
            Self::TimedOut => "timed out",
            Self::Cancelled => "cancelled",
        }
    }
}

pub fn fate_of(activity: &str) -> Option<Fate> {
    [Fate::Due, Fate::TimedOut, Fate::Cancelled].into_iter().find(|fate| fate.name() == activity)
}

#[workflow]
#[derive(Default)]
pub struct TicketWorkflow;

#[workflow_methods]
impl TicketWorkflow {
    #[run(name = "ticket")]
    pub async fn run(context: &mut WorkflowContext<Self>, first: Offer) -> WorkflowResult<()> {
        let mut offer = first;
        loop {
            if offer.fate == Fate::Due && context.cancellation_token().is_cancelled() {
                offer = Offer::lapsed(Fate::Cancelled);
            }
            if context.continue_as_new_suggested() {
                return context.continue_as_new(offer, Default::default()).map(|never| match never {});
            }
            match context.execute_activity(offer.fate, (), offer.options()).await {
                Ok(_) => return Ok(()),
                Err(error) if found_no_taker(&error) => offer = Offer::lapsed(Fate::TimedOut),
                Err(_) => offer.was_given_back = true,
            }
        }
    }
}

fn found_no_taker(error: &ActivityExecutionError) -> bool {
    error.as_timeout().is_some_and(|timeout| timeout.timeout_type() == TimeoutType::ScheduleToStart)
}
