//! Fills `STEADYHAND_HOME` as if every row of a sheet had been filed, for `bench/wide.mjs`.
//!
//! `seed TOOL SHEET STEPS` records a run of that many steps for each row. With 0, only the journal is written.

use jiff::Timestamp;
use std::error::Error;
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::{Evidence, Outputs, Ruling, RunEnd, RunStart, Status, Step};
use steadyhand_core::journal::{Claim, Journal, Settlement, row_key};
use steadyhand_core::page::Point;
use steadyhand_core::surface::Screenshot;
use steadyhand_core::tool::Tool;
use steadyhand_runtime::engine::digests;
use steadyhand_runtime::sheets::{Row, Sheet};
use steadyhand_runtime::{Home, ToolFile};

const STEPS_PER_SCREENSHOT: usize = 6;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let ([tool, sheet, steps], Some(_)) =
        (&arguments[..], std::env::var_os("STEADYHAND_HOME").filter(|home| !home.is_empty()))
    else {
        return Err("Set STEADYHAND_HOME to a scratch folder, and give TOOL SHEET STEPS.".into());
    };
    let (file, steps) = (ToolFile::load(tool)?, steps.parse()?);
    let (tool, identity) = (&file.tool, file.identity());
    let store = Home::open().await?.store;
    store.register(&identity, None).await?;
    for row in Sheet::open(sheet, None, tool)?.bind(tool).rows {
        let run = uuid::Uuid::now_v7().to_string();
        let values = digests(&row.inputs);
        let key = row_key(&tool.key, &values).ok_or("A row has no key. Fill every cell.")?;
        let claim = Claim { scope: identity.scope.clone(), key, values, run: run.clone(), replaces: None };
        if store.claim(&claim).await?.is_some() {
            return Err(format!("Row {} is already filed. Use an empty home.", row.number).into());
        }
        let outputs: Outputs =
            tool.outputs.keys().map(|name| (name.clone(), format!("N-{}", row.number).into())).collect();
        store.settle(&run, &Settlement::Filed(outputs.clone())).await?;
        if steps > 0 {
            record(&store, tool, &row, claim, steps, outputs);
            store.check().await?;
        }
    }
    Ok(store.flush().await?)
}

fn record(evidence: &impl Evidence, tool: &Tool, row: &Row, claim: Claim, steps: u32, outputs: Outputs) {
    let run = &claim.run;
    evidence.begin(RunStart {
        id: run.clone(),
        tool: tool.name.clone(),
        tool_id: claim.scope.tool_id,
        instructions: tool.instructions.clone(),
        batch: None,
        row: Some(row.number),
        inputs: row.inputs.iter().map(|(name, value)| (name.clone(), value.canonical())).collect(),
        started_at: Timestamp::now(),
    });
    let steps: Vec<Step> = (1..=steps).map(step).collect();
    for (index, shared) in steps.chunks(STEPS_PER_SCREENSHOT).enumerate() {
        evidence.steps(run, shared.to_vec(), Some(screenshot(&format!("{run} {index}"))));
    }
    let (status, ended_at) = (Status::Completed, Timestamp::now());
    evidence.end(run, RunEnd { status, outputs, error: None, cost: Default::default(), ended_at });
}

fn step(number: u32) -> Step {
    Step {
        number,
        kind: ActionKind::Type,
        target: format!("textbox \"Field {number}\""),
        value: Some(format!("Value {number}")),
        fields: Vec::new(),
        reason: "Fill in the rest of the form.".into(),
        verdict: Ruling::Allow,
        result: "The field holds the value.".into(),
        error: None,
        point: Some(Point { x: 640, y: 360 }),
        url: "http://127.0.0.1/claims/new".into(),
        started_at: Timestamp::now(),
        duration_ms: 12,
    }
}

/// Only the header of a JPEG of 1280 by 720 pixels, and a tag that makes it a file of its own.
fn screenshot(tag: &str) -> Screenshot {
    let jpeg = [b"\xff\xd8\xff\xc0\x00\x11\x08\x02\xd0\x05\x00\x03\x01\x11\x00", tag.as_bytes()].concat();
    Box::pin(std::future::ready(Some(jpeg.into())))
}
