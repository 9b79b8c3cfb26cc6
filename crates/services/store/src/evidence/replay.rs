//! A run as one HTML file that needs nothing else. It has no script, and all text in it is escaped.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use steadyhand_core::Result;
use steadyhand_core::evidence::{Ruling, Step};

use super::in_utc;
use super::query::{RecordedStep, RunDetail};
use crate::Store;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

impl Store {
    pub async fn replay(&self, run: &RunDetail) -> Result<String> {
        let mut scenes = Vec::new();
        for scene in
            Vec::from_iter(run.steps.chunk_by(|one, next| one.screenshot_sha256 == next.screenshot_sha256))
        {
            scenes.push((scene, self.picture(&run.run, scene).await?));
        }
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (run.tool) " · " (run.run) }
                    style { (PreEscaped(include_str!("replay.css"))) }
                }
                body {
                    (summary(run))
                    main {
                        @for (scene, picture) in scenes {
                            section.scene {
                                ol { @for recorded in scene { (step(&recorded.step, run.started_at)) } }
                                (picture)
                            }
                        }
                    }
                    footer { "A copy of the evidence. To check the original, run " code { "steadyhand runs audit" } "." }
                }
            }
        };
        Ok(page.into_string())
    }

    /// The screenshot that these steps share, with a mark where each one pointed.
    async fn picture(&self, run: &str, scene: &[RecordedStep]) -> Result<Markup> {
        let Some(hash) = scene.first().and_then(|step| step.screenshot_sha256.as_ref()) else {
            return Ok(html! {});
        };
        let jpeg = match self.report(self.0.chain.screenshots.load(run, hash).await)? {
            Ok(jpeg) => jpeg,
            Err(fault) => return Ok(html! { p.error { "The screenshot " (fault) "." } }),
        };
        let size = imagesize::blob_size(&jpeg).ok();
        let marks = scene.iter().filter_map(|RecordedStep { step, .. }| {
            let (point, size) = (step.point?, size?);
            let left = f64::from(point.x) * 100.0 / size.width as f64;
            let top = f64::from(point.y) * 100.0 / size.height as f64;
            Some((step.number, left > 50.0, format!("left:{left:.2}%;top:{top:.2}%")))
        });
        Ok(html! {
            figure {
                img alt="The page at these steps" src={ "data:image/jpeg;base64," (STANDARD.encode(&jpeg)) };
                @for (number, is_right, place) in marks { span.mark.right[is_right] style=(place) { b { (number) } } }
            }
        })
    }
}

fn summary(run: &RunDetail) -> Markup {
    let mut facts = vec![("Run", run.run.clone()), ("Started", in_utc(run.started_at))];
    facts.extend(run.ended_at.map(|at| ("Ended", in_utc(at))));
    facts.extend(run.resolved_by.clone().map(|by| ("Resolved by", by)));
    facts.extend(run.purged.as_ref().map(|purge| ("Purged", purge.to_string())));
    facts.push(("Cost", run.cost.to_string()));
    let outputs = run.outputs.iter().map(|(name, value)| {
        (name.as_str(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    });
    html! {
        header {
            p.eyebrow { "Steadyhand evidence" @if let Some(row) = run.row { " · row " (row) } }
            h1 { (run.tool) " " span class={ "badge " (run.status) } { (run.status) } }
            @if let Some(error) = &run.error { p.error { (error) } }
            div.cards {
                (card("Details", facts))
                (card("Inputs", run.inputs.iter().map(|(name, value)| (name.as_str(), value.clone())).collect()))
                (card("Outputs", outputs.collect()))
            }
            @if let Some(instructions) = run.instructions.as_ref().filter(|text| !text.is_empty()) {
                details { summary { "Instructions" } pre { (instructions) } }
            }
        }
    }
}

fn card(title: &str, pairs: Vec<(&str, String)>) -> Markup {
    html! {
        @if !pairs.is_empty() {
            section { h2 { (title) } dl { @for (name, value) in pairs { dt { (name) } dd { (value) } } } }
        }
    }
}

fn step(step: &Step, run_started: Timestamp) -> Markup {
    let offset = step.started_at.duration_since(run_started).as_secs_f64();
    html! {
        li id={ "step-" (step.number) } {
            span.number { (step.number) }
            div {
                h3 {
                    span.kind { (step.kind) } " " (step.target) " "
                    @match step.verdict {
                        Ruling::Allow => {}
                        Ruling::Confirmed => { span.badge.completed { "confirmed" } }
                        Ruling::Deny => { span.badge.blocked { "denied" } }
                    }
                }
                @if let Some(value) = &step.value { p { code { (value) } } }
                @if !step.fields.is_empty() {
                    dl { @for field in &step.fields { dt { (field.name) } dd { (field.value) } } }
                }
                p.reason { (step.reason) }
                p { (step.result) }
                @if let Some(error) = &step.error { p.error { (error) } }
                p.small { (format!("{offset:+.2} s · {} ms · ", step.duration_ms)) (step.url) }
            }
        }
    }
}
