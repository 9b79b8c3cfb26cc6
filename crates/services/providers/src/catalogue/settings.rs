//! `models.yaml`: the credit rates, and what its author knows better of any model.

use super::known::undated;
use super::split;
use crate::provider::Provider;
use indexmap::IndexMap;
use serde::Deserialize;
use std::io::ErrorKind;
use std::path::Path;
use steadyhand_core::model::{Price, Tier};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    pub credits: Credits,
    pub models: IndexMap<String, Override>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Credits {
    pub standard: u32,
    pub premium: u32,
}

impl Default for Credits {
    fn default() -> Self {
        Self { standard: 5, premium: 15 }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Override {
    pub tier: Option<Tier>,
    pub price: Option<Price>,
    pub sees: Option<bool>,
    pub drives: Option<bool>,
    pub allowed: Option<bool>,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|error| error.to_string())?,
        };
        let settings: Option<Self> = serde_saphyr::from_str(&text).map_err(|error| error.to_string())?;
        let settings = settings.unwrap_or_default();
        for (name, Override { price, .. }) in &settings.models {
            split(name).map_err(|problem| problem.message)?;
            let Price { input, cached, output } = price.unwrap_or_default();
            if [input, cached.unwrap_or_default(), output]
                .iter()
                .any(|rate| !(0.0..f64::INFINITY).contains(rate))
            {
                return Err(format!("the prices of {name} must be numbers from 0 up."));
            }
        }
        Ok(settings)
    }

    /// What is said of a model holds for its other names too: dated snapshots, and Ollama's `:latest`.
    pub fn of(&self, provider: Provider, id: &str) -> Override {
        let same = |one: &str, other: &str| {
            one.trim_end_matches(":latest").eq_ignore_ascii_case(other.trim_end_matches(":latest"))
        };
        let find = |id: &str| {
            let is_it =
                |name: &str| Provider::split(name).is_some_and(|it| it.0 == provider && same(it.1, id));
            self.models.iter().find(|(name, _)| is_it(name)).map(|(_, found)| *found).unwrap_or_default()
        };
        let (own, wider) = (find(id), find(undated(id)));
        Override {
            tier: own.tier.or(wider.tier),
            price: own.price.or(wider.price),
            sees: own.sees.or(wider.sees),
            drives: own.drives.or(wider.drives),
            allowed: own.allowed.or(wider.allowed),
        }
    }
}
