//! A run as an OpenTelemetry trace, in the JSON form of OTLP/HTTP.
//!
//! Invariant: of a run's free text, only the tool's name and the ids go out.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use steadyhand_core::Problem;
use steadyhand_core::evidence::{Ruling, RunEnd, RunStart, Step};

const SPAN_KIND_INTERNAL: u8 = 1;
const STATUS_UNSET: u8 = 0;
const STATUS_ERROR: u8 = 2;

/// The body to post to a collector's `/v1/traces`. Its ids come from the run's, so a retry repeats them.
pub fn otlp_trace(start: &RunStart, steps: &[Step], end: &RunEnd) -> Value {
    let id = |part: &str, bytes: usize| hex::encode(&Sha256::digest(format!("{}/{part}", start.id))[..bytes]);
    let (trace, root) = (id("trace", 16), id("run", 8));
    let mut spans = vec![run_span(start, end).encode(&trace, &root, "")];
    for (index, step) in steps.iter().enumerate() {
        spans.push(step_span(step).encode(&trace, &id(&index.to_string(), 8), &root));
    }
    let version = env!("CARGO_PKG_VERSION");
    json!({
        "resourceSpans": [{
            "resource": { "attributes": [text("service.name", "steadyhand"), text("service.version", version)] },
            "scopeSpans": [{ "scope": { "name": "steadyhand", "version": version }, "spans": spans }],
        }],
    })
}

fn run_span<'a>(start: &RunStart, end: &'a RunEnd) -> Span<'a> {
    let mut attributes = vec![
        text("steadyhand.run.id", &start.id),
        text("steadyhand.run.status", end.status),
        text("steadyhand.tool.name", &start.tool),
        number("steadyhand.model.calls", end.cost.calls),
        number("steadyhand.model.tokens", end.cost.tokens()),
    ];
    attributes.extend(start.batch.as_ref().map(|batch| text("steadyhand.batch.id", batch)));
    attributes.extend(start.row.map(|row| number("steadyhand.batch.row", row)));
    Span {
        name: "run".into(),
        from: start.started_at,
        to: end.ended_at,
        attributes,
        has_failed: !end.status.is_success(),
        error: end.error.as_ref(),
    }
}

fn step_span(step: &Step) -> Span<'_> {
    Span {
        name: step.kind.to_string(),
        from: step.started_at,
        to: step.started_at.checked_add(Duration::from_millis(step.duration_ms)).unwrap_or(step.started_at),
        attributes: vec![
            number("steadyhand.step.number", step.number),
            text("steadyhand.step.kind", step.kind),
            text("steadyhand.step.verdict", json!(step.verdict).as_str().unwrap_or_default()),
        ],
        has_failed: step.error.is_some() || step.verdict == Ruling::Deny,
        error: step.error.as_ref(),
    }
}

struct Span<'a> {
    name: String,
    from: Timestamp,
    to: Timestamp,
    attributes: Vec<Value>,
    has_failed: bool,
    error: Option<&'a Problem>,
}

impl Span<'_> {
    fn encode(mut self, trace: &str, id: &str, parent: &str) -> Value {
        // The message may quote a value, so only the code goes.
        self.attributes.extend(self.error.map(|error| text("error.type", error.code)));
        let nanoseconds = |time: Timestamp| time.as_nanosecond().max(0).to_string();
        json!({
            "traceId": trace,
            "spanId": id,
            "parentSpanId": parent,
            "name": self.name,
            "kind": SPAN_KIND_INTERNAL,
            "startTimeUnixNano": nanoseconds(self.from),
            "endTimeUnixNano": nanoseconds(self.to.max(self.from)),
            "attributes": self.attributes,
            "status": { "code": if self.has_failed { STATUS_ERROR } else { STATUS_UNSET } },
        })
    }
}

fn text(key: &str, value: impl ToString) -> Value {
    json!({ "key": key, "value": { "stringValue": value.to_string() } })
}

/// OTLP writes 64-bit numbers as strings.
fn number(key: &str, value: impl ToString) -> Value {
    json!({ "key": key, "value": { "intValue": value.to_string() } })
}
