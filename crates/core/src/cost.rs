//! What models have been used for, and the caps on that.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::AddAssign;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Usage {
    pub calls: u32,
    /// Cached ones included.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars. `None` where the model's price is not known.
    pub money: Option<f64>,
    pub credits: u64,
}

impl Usage {
    pub fn is_nothing(&self) -> bool {
        self.calls == 0
    }

    pub fn tokens(&self) -> u64 {
        self.input_tokens + self.output_tokens
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.calls += more.calls;
        self.input_tokens += more.input_tokens;
        self.cached_tokens += more.cached_tokens;
        self.output_tokens += more.output_tokens;
        self.money = [self.money, more.money].into_iter().flatten().reduce(|one, other| one + other);
        self.credits += more.credits;
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let calls = if self.calls == 1 { "call" } else { "calls" };
        write!(formatter, "{} model {calls}, {} tokens, ", self.calls, self.tokens())?;
        if let Some(money) = self.money {
            write!(formatter, "${money:.4}, ")?;
        }
        write!(formatter, "{} credits", self.credits)
    }
}

/// Once any of these is reached, no model is called again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_calls: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u32>,
    /// In US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub money: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credits: Option<u32>,
}

impl Limit {
    /// The lower of each cap.
    pub fn within(self, other: Self) -> Self {
        let lower = |one: Option<u32>, other: Option<u32>| one.into_iter().chain(other).min();
        Self {
            model_calls: lower(self.model_calls, other.model_calls),
            tokens: lower(self.tokens, other.tokens),
            money: self.money.into_iter().chain(other.money).reduce(f64::min),
            credits: lower(self.credits, other.credits),
        }
    }

    /// The key and value of the first cap that is used up.
    pub fn reached_by(&self, usage: &Usage) -> Option<String> {
        let caps = [
            ("model_calls", self.model_calls.map(f64::from), f64::from(usage.calls)),
            ("tokens", self.tokens.map(f64::from), usage.tokens() as f64),
            ("money", self.money, usage.money.unwrap_or_default()),
            ("credits", self.credits.map(f64::from), usage.credits as f64),
        ];
        caps.into_iter()
            .find_map(|(key, cap, used)| Some(format!("{key}: {}", cap.filter(|cap| used >= *cap)?)))
    }
}
