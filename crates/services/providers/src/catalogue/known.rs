//! The models that are known by name.

use crate::apis::Computer;
use crate::provider::Provider;
use indexmap::IndexMap;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::LazyLock;
use steadyhand_core::model::{Price, Tier};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    as_of: Date,
    models: IndexMap<String, Known>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("known.yaml")).expect("the bundled table is valid"));

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Known {
    pub tier: Tier,
    pub price: Option<Price>,
    pub effort: bool,
    pub computer: Option<Computer>,
    preview: bool,
    ends: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "date", rename_all = "snake_case")]
pub enum Status {
    Current,
    Preview,
    Retiring(Date),
    Retired(Date),
    /// Not in the bundled table.
    Unlisted,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Current => formatter.write_str("current"),
            Self::Preview => formatter.write_str("preview"),
            Self::Retiring(date) => write!(formatter, "retires {date}"),
            Self::Retired(date) => write!(formatter, "retired {date}"),
            Self::Unlisted => formatter.write_str("unlisted"),
        }
    }
}

impl Known {
    pub fn find(provider: Provider, id: &str) -> Option<Self> {
        if provider == Provider::Azure {
            // A deployment named after a model can do what it does, at Azure's prices and dates.
            return Self::find(Provider::OpenAi, id).map(|known| Self { price: None, ends: None, ..known });
        }
        TABLE.models.get(&format!("{}/{}", provider.name(), undated(id))).copied()
    }

    pub fn status(&self) -> Status {
        let today = jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date().max(TABLE.as_of);
        match self.ends {
            Some(end) if end <= today => Status::Retired(end),
            Some(end) => Status::Retiring(end),
            None if self.preview => Status::Preview,
            None => Status::Current,
        }
    }
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    TABLE.models.keys().map(String::as_str)
}

/// Without the date of a snapshot, as in `-20251101` or `-2025-08-07`.
pub(super) fn undated(id: &str) -> &str {
    let without = |length| {
        let (model, date) = id.split_at_checked(id.len().checked_sub(length)?)?;
        date.parse::<Date>().ok().and(model.strip_suffix('-'))
    };
    without("2025-08-07".len()).or_else(|| without("20251101".len())).unwrap_or(id)
}
