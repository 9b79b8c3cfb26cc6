//! Counts what a model is used for, and stops at the tool's limits.

use parking_lot::Mutex;
use std::sync::Arc;
use steadyhand_core::cost::{Limit, Usage};
use steadyhand_core::model::{Card, Model, Prompt, Said};
use steadyhand_core::tool::Guardrails;
use steadyhand_core::{Code, Problem, Result};

/// For one question, with its retries.
const MOST_CALLS: u32 = 4;

/// One model, and what all the lanes of a batch have spent on it.
pub struct Meter {
    model: Arc<dyn Model>,
    run_limit: Limit,
    batch_limit: Limit,
    batch: Mutex<Usage>,
}

impl Meter {
    /// Fails if a limit could not be kept.
    pub fn new(model: Arc<dyn Model>, guardrails: &Guardrails) -> Result<Arc<Self>> {
        let (run_limit, batch_limit) = (guardrails.run_limit, guardrails.batch_limit);
        if run_limit.money.or(batch_limit.money).is_some() && model.card().price.is_none() {
            let message = format!(
                "The tool limits `money`, but the price of {} is not known. Give it in models.yaml, or limit `tokens` instead.",
                model.card().name
            );
            return Err(Problem::new(Code::InvalidTool, message));
        }
        Ok(Arc::new(Self { model, run_limit, batch_limit, batch: Mutex::default() }))
    }

    pub fn card(&self) -> &Card {
        self.model.card()
    }

    /// `run` is what this run has spent, and is added to.
    pub async fn ask(&self, prompt: &Prompt, run: &mut Usage) -> Result<Said> {
        let mut most_calls = MOST_CALLS;
        let batch = *self.batch.lock();
        for (key, limit, spent) in
            [("batch_limit", self.batch_limit, batch), ("run_limit", self.run_limit, *run)]
        {
            if let Some(cap) = limit.reached_by(&spent) {
                let message = format!(
                    "The model has used up `{cap}` under guardrails.{key} ({spent}). Raise it to go on."
                );
                return Err(Problem::new(Code::CostLimitReached, message));
            }
            most_calls = limit.model_calls.map_or(most_calls, |cap| most_calls.min(cap - spent.calls));
        }
        let reply = self.model.answer(prompt, most_calls).await;
        let Usage { input_tokens, cached_tokens, output_tokens, .. } = reply.usage;
        let money = self.card().price.map(|price| {
            let fresh = input_tokens.saturating_sub(cached_tokens) as f64 * price.input;
            let cached = cached_tokens as f64 * price.cached.unwrap_or(price.input);
            (fresh + cached + output_tokens as f64 * price.output) / 1e6
        });
        self.add(Usage { money, ..reply.usage }, run);
        reply.said
    }

    /// Charges for steps that the model decided.
    pub fn charge(&self, steps: usize, run: &mut Usage) {
        self.add(Usage { credits: steps as u64 * u64::from(self.card().credits), ..Usage::default() }, run);
    }

    fn add(&self, usage: Usage, run: &mut Usage) {
        *run += usage;
        *self.batch.lock() += usage;
    }
}
