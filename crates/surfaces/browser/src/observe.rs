//! Stitches the frames of the front tab into one observation.

use crate::cdp::{BROWSER, text};
use crate::driver::{Driver, stale, unless_stale};
use crate::frame::Frame;
use crate::settle::{Activity, Settle};
use crate::state::{ElementId, target_of};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;
use std::time::Duration;
use steadyhand_core::page::{Look, Node, Observation, Rect, Role, Tab, Tone};
use steadyhand_core::{Code, Result};

pub(crate) const DEEPEST_FRAME: usize = 8;
/// A frame in another process that takes longer than this is left empty.
const FRAME_LIMIT: Duration = Duration::from_secs(10);
/// A page that replaces its fields without end would otherwise fill memory.
const MOST_FIELDS_KEPT: usize = 20_000;

/// One frame as its script sees it, and then with its frames stitched in.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Survey {
    pub nodes: Vec<Node>,
    pub omitted: usize,
    pub busy: bool,
    pub url: String,
    pub title: String,
    pub language: String,
    pub viewport: Rect,
    pub frames: HashMap<ElementId, Placement>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Placement {
    x: f64,
    y: f64,
    scale: f64,
}

impl Placement {
    fn apply(self, rect: Rect) -> Rect {
        let scaled = |length: i32, origin: f64| (origin + f64::from(length) * self.scale).round() as i32;
        Rect {
            x: scaled(rect.x, self.x),
            y: scaled(rect.y, self.y),
            width: scaled(rect.width, 0.0),
            height: scaled(rect.height, 0.0),
        }
    }
}

impl Driver {
    pub(crate) async fn observe(&self, look: &Look) -> Result<Observation> {
        let deadline = self.clock.now() + self.options.timeout;
        let (survey, mut observation) = loop {
            self.check()?;
            let (stirs, observation) = self.read(|state| (state.stirs, outline(state)));
            let survey = match self.survey_tab(look, &observation).await {
                Err(problem) if matches!(problem.code, Code::TargetStale | Code::UnexpectedDialog) => None,
                other => Some(other?),
            };
            let current = self.read(|state| {
                state.stirs_when_observed = stirs;
                state.front_tab().is_some_and(|tab| tab.document == observation.document)
            });
            match survey {
                Some(survey) if current => break (survey, observation),
                _ if self.clock.now() > deadline => return Err(stale()),
                _ => self.settle(Settle::Fully).await?,
            }
        };
        let Survey { nodes, omitted, busy, title, language, viewport, .. } = survey;
        observation.nodes.splice(0..0, nodes);
        observation.busy |= busy;
        observation.tabs = self.tabs(&title).await?;
        Ok(Observation { omitted, title, language, viewport, ..observation })
    }

    async fn survey_tab(&self, look: &Look, outline: &Observation) -> Result<Survey> {
        if outline.prompt.is_some() {
            return Ok(Survey::default());
        }
        // The browser's error page offers ways past a bad certificate, so none of it is shown.
        if let Some(name) = self.read(|state| {
            state.front_tab().filter(|tab| tab.shows_error).map(|tab| self.load_failure(tab).message)
        }) {
            let target = target_of(outline.document, 0);
            let message =
                Node { target, role: Role::Message, tone: Some(Tone::Error), name, ..Node::default() };
            return Ok(Survey { nodes: vec![message], ..Survey::default() });
        }
        self.top_frame().await?.survey(look, 0).await
    }

    async fn tabs(&self, front_title: &str) -> Result<Vec<Tab>> {
        let several = self.read(|state| state.tabs.len() > 1);
        let targets =
            if several { self.ask(BROWSER, "Target.getTargets", json!({})).await? } else { json!({}) };
        let title_of = |id: &str| {
            Some(text(
                &targets["targetInfos"].as_array()?.iter().find(|target| target["targetId"] == id)?["title"],
            ))
        };
        Ok(self.read(|state| {
            let describe = |tab: &crate::state::Tab| {
                let active = tab.id == state.front;
                let title = if active { front_title } else { title_of(&tab.id).unwrap_or_default() };
                Tab { url: tab.url.clone(), title: title.into(), active }
            };
            state.tabs.iter().map(describe).collect()
        }))
    }
}

/// What is known without asking the page.
fn outline(state: &crate::state::State) -> Observation {
    let Some(tab) = state.front_tab() else { return Observation::default() };
    Observation {
        url: tab.url.clone(),
        status: tab.status,
        document: tab.document,
        busy: tab.prompt.is_none() && state.is_fetching(),
        prompt: tab.prompt.as_ref().map(|prompt| prompt.message.clone()),
        nodes: tab.prompt.as_ref().map_or_else(|| state.alerts.clone(), |prompt| prompt.nodes()),
        ..Observation::default()
    }
}

impl<'a> Frame<'a> {
    fn survey(self, look: &'a Look, depth: usize) -> BoxFuture<'a, Result<Survey>> {
        async move {
            let (mut survey, activity) = tokio::try_join!(
                self.call::<Survey>("survey", json!([look])),
                self.call_page::<Activity>("observed", self.driver.terms(Duration::ZERO)),
            )?;
            self.driver.learn(&activity);
            survey.busy |= activity.busy;
            self.remember_fields(&survey.nodes);

            let frames = survey.frames.keys().filter(|_| depth < DEEPEST_FRAME).map(async |element| {
                let inner = async { self.inner_frame(*element).await?.survey(look, depth + 1).await };
                let inner =
                    self.driver.clock.within(FRAME_LIMIT.min(self.driver.options.timeout / 2), inner).await;
                Ok(unless_stale(inner.transpose())?.flatten().map(|inner| (*element, inner)))
            });
            let inner: Vec<_> = join_all(frames).await.into_iter().collect::<Result<_>>()?;
            Ok(stitch(self.serial, survey, inner.into_iter().flatten().collect()))
        }
        .boxed()
    }

    fn remember_fields(&self, nodes: &[Node]) {
        self.record(|record| {
            if record.fields.len() > MOST_FIELDS_KEPT {
                record.fields.clear();
                record.filled.clear();
            }
            let fields = nodes.iter().filter(|node| node.role.is_field() || node.role.is_pressable());
            record.fields.extend(fields.map(|node| (node.target.0 as ElementId, node.clone())));
        });
    }

    pub(crate) async fn inner_frame(&self, element: ElementId) -> Result<Frame<'a>> {
        let (driver, owner) = (self.driver, Some(target_of(self.serial, element)));
        let known = driver.read(|state| {
            state.frames.iter().find(|(_, frame)| frame.owner == owner).map(|(id, _)| id.clone())
        });
        let id = match known {
            Some(id) => id,
            None => text(&self.command_on(element, "DOM.describeNode", json!({})).await?["node"]["frameId"])
                .into(),
        };
        let frame = driver.read(|state| {
            let frame = state.frames.get_mut(&id).filter(|_| id != self.id)?;
            frame.owner = owner;
            driver.frame(&id, frame)
        });
        frame.ok_or_else(stale)
    }
}

/// Puts each frame's nodes straight after the node of the element that holds it.
pub(crate) fn stitch(serial: u64, mut survey: Survey, mut inner: HashMap<ElementId, Survey>) -> Survey {
    let own = std::mem::take(&mut survey.nodes);
    let mut places: Vec<usize> = Vec::with_capacity(own.len());
    for mut node in own {
        let (element, place) = (node.target.0 as ElementId, survey.nodes.len());
        node.target = target_of(serial, element);
        node.parent = node.parent.and_then(|parent| places.get(parent).copied());
        places.push(place);
        let content = inner.remove(&element).zip(survey.frames.get(&element).copied());
        let (covered, concealed) = (node.covered, node.concealed);
        if let Some((content, _)) = &content {
            // Secrets are typed by this address, so it is where the frame is now and not its `src`.
            node.url.clone_from(&content.url);
        }
        survey.nodes.push(node);
        let Some((content, placement)) = content else { continue };
        survey.omitted += content.omitted;
        survey.busy |= content.busy;
        survey.nodes.extend(content.nodes.into_iter().map(|node| Node {
            parent: Some(node.parent.map_or(place, |parent| place + 1 + parent)),
            rect: placement.apply(node.rect),
            covered: covered || node.covered,
            concealed: concealed || node.concealed,
            ..node
        }));
    }
    survey
}
