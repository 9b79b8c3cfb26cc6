use std::collections::HashSet;

use serde_json::{Value, from_value, json};
use steadyhand_core::evidence::Step;
use steadyhand_outbound::otlp_trace;

/// Every text that must stay behind is "private".
fn trace(run: &str, status: &str) -> Value {
    let start = json!({
        "id": run, "tool": "File claim", "tool_id": "private", "instructions": "private", "batch": "b1", "row": 4,
        "inputs": { "private": "private" }, "started_at": "2023-11-14T22:13:20Z",
    });
    let error = json!({ "code": "ACTION_BLOCKED", "message": "private" });
    let step = |number: u32, kind: &str, verdict: &str, error: &Value| -> Step {
        let step = json!({
            "number": number, "kind": kind, "verdict": verdict, "error": error, "target": "private",
            "value": "private", "fields": [], "reason": "private", "result": "private", "url": "private",
            "started_at": "2023-11-14T22:13:21Z", "duration_ms": 250,
        });
        from_value(step).unwrap()
    };
    let steps = [step(1, "type", "allow", &Value::Null), step(2, "submit", "deny", &error)];
    let end = json!({
        "status": status, "outputs": { "private": "private" }, "error": (status == "blocked").then_some(error),
        "ended_at": "2023-11-14T22:13:22Z",
    });
    otlp_trace(&from_value(start).unwrap(), &steps, &from_value(end).unwrap())
}

fn spans(trace: &Value) -> &[Value] {
    trace["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap()
}

#[test]
fn a_run_is_the_parent_of_its_steps_and_holds_none_of_their_text() {
    let trace = trace("r1", "blocked");
    assert!(!trace.to_string().contains("private"), "{trace}");
    let [run, typed, denied] = spans(&trace) else { panic!("{trace}") };
    assert_eq!([&run["parentSpanId"], &run["endTimeUnixNano"]], ["", "1700000002000000000"]);
    assert_eq!([&run["status"]["code"], &typed["status"]["code"]], [2, 0]);
    let expected = json!({
        "traceId": run["traceId"], "spanId": denied["spanId"], "parentSpanId": run["spanId"],
        "name": "submit", "kind": 1, "status": { "code": 2 },
        "startTimeUnixNano": "1700000001000000000", "endTimeUnixNano": "1700000001250000000",
        "attributes": [
            { "key": "steadyhand.step.number", "value": { "intValue": "2" } },
            { "key": "steadyhand.step.kind", "value": { "stringValue": "submit" } },
            { "key": "steadyhand.step.verdict", "value": { "stringValue": "deny" } },
            { "key": "error.type", "value": { "stringValue": "ACTION_BLOCKED" } },
        ],
    });
    assert_eq!(denied, &expected);
}

#[test]
fn ids_are_hexadecimal_distinct_and_repeatable() {
    let traces = [trace("r1", "completed"), trace("r2", "completed")];
    assert_eq!(traces[0], trace("r1", "completed"));
    assert_eq!(spans(&traces[0])[0]["status"]["code"], 0);
    for (field, bytes, distinct) in [("traceId", 16, 2), ("spanId", 8, 6)] {
        let ids: HashSet<_> = traces
            .iter()
            .flat_map(spans)
            .map(|span| hex::decode(span[field].as_str().unwrap()).unwrap())
            .collect();
        assert!(ids.len() == distinct && ids.iter().all(|id| id.len() == bytes), "{field}");
    }
}
