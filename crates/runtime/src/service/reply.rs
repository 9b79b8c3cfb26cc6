//! What the service's methods give back.

use super::Service;
use super::advice::reworded;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::{Kept, Query};

const USUAL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1000;

pub type Outcome<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub problem: Problem,
    pub details: Value,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { problem: Problem::new(code, message), details: Value::Null }
    }

    pub fn with(self, details: impl Serialize) -> Self {
        Self { details: serde_json::json!(details), ..self }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self { problem: reworded(problem), details: Value::Null }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        failure.problem
    }
}

pub(super) fn refuse<T>(code: Code, message: impl Into<String>) -> Outcome<T> {
    Err(Failure::new(code, message))
}

/// What is not hers to see is not found either.
pub(super) fn not_found(kind: &str) -> Failure {
    let expired = if ["run", "batch", "review", "upload"].contains(&kind) {
        ", or retention has removed it"
    } else {
        ""
    };
    Failure::new(
        Code::NotFound,
        format!("There is no such {kind}, or it is not yours to see{expired}. Check the id."),
    )
}

/// Trimmed, and no longer than `most` characters.
pub(super) fn short_text(what: &str, text: &str, most: usize) -> Outcome<String> {
    match text.trim() {
        "" => refuse(Code::InvalidInput, format!("`{what}` is empty. Give it a value.")),
        text if text.chars().count() > most => {
            refuse(Code::InvalidInput, format!("`{what}` is too long. Keep it to {most} characters."))
        }
        text => Ok(text.to_owned()),
    }
}

/// RFC 3339, in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Time(#[schemars(with = "String")] pub Timestamp);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now())
    }

    pub(super) fn plus_seconds(self, seconds: i64) -> Self {
        Self(self.0.checked_add(SignedDuration::from_secs(seconds)).unwrap_or(Timestamp::MAX))
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// From the last page's `meta.pagination`.
    pub cursor: Option<String>,
    /// 50 by default, and 1,000 at most.
    pub limit: Option<usize>,
}

impl Paging {
    pub(super) fn size(&self) -> usize {
        self.limit.unwrap_or(USUAL_PAGE).clamp(1, LARGEST_PAGE)
    }
}

pub struct Page<T> {
    pub items: Vec<T>,
    /// Set if there are more.
    pub cursor: Option<String>,
}

impl<T> Page<T> {
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, cursor: None }
    }

    /// One item beyond `size` shows that there are more.
    pub(super) fn cut(mut items: Vec<T>, size: usize, place: impl Fn(&T) -> String) -> Self {
        let has_more = items.len() > size;
        items.truncate(size);
        Self { cursor: items.last().filter(|_| has_more).map(place), items }
    }

    pub(super) fn map<U>(self, change: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(change).collect(), cursor: self.cursor }
    }

    pub(super) async fn then<U, F: Future<Output = Outcome<U>>>(
        self,
        change: impl Fn(T) -> F,
    ) -> Outcome<Page<U>> {
        let mut items = Vec::new();
        for item in self.items {
            items.push(change(item).await?);
        }
        Ok(Page { items, cursor: self.cursor })
    }
}

pub struct Download {
    /// With none, it is for showing and not for saving.
    pub name: Option<String>,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Download {
    pub(super) fn picture(jpeg: Vec<u8>) -> Self {
        Self { name: None, media_type: "image/jpeg", bytes: jpeg }
    }

    pub(super) fn file(name: String, bytes: Vec<u8>) -> Self {
        Self { name: Some(name), media_type: "application/octet-stream", bytes }
    }
}

impl Service {
    pub(super) async fn page<T: Kept>(&self, query: Query, paging: &Paging) -> Result<Page<T>> {
        self.page_of(query, paging, |_| true).await
    }

    /// Only the records that are `wanted`.
    pub(super) async fn page_of<T: Kept>(
        &self,
        query: Query,
        paging: &Paging,
        wanted: impl Fn(&T) -> bool,
    ) -> Result<Page<T>> {
        let size = paging.size();
        let after = paging.cursor.clone().filter(|cursor| !cursor.is_empty()).or(query.after);
        let mut query = Query { after, limit: Some(size + 1), ..query };
        let mut items = Vec::new();
        loop {
            let more: Vec<T> = self.team.list(query.clone()).await?;
            query.after = more.get(size).map(|last| last.id().to_owned());
            items.extend(more.into_iter().filter(&wanted));
            if query.after.is_none() || items.len() > size {
                return Ok(Page::cut(items, size, |last| last.id().to_owned()));
            }
        }
    }

    pub(super) async fn found<T: Kept>(&self, id: &str, is_hers: impl FnOnce(&T) -> bool) -> Outcome<T> {
        self.team.get(id).await?.filter(is_hers).ok_or_else(|| not_found(T::KIND))
    }
}
