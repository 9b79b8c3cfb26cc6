//! Turns a file or a JSON value into a tool, or into everything that is wrong with it.

use super::reading::{ACCESS, Choices, GUARDRAILS, LIMIT, Level, Reading, SUPERVISION, TOP};
use super::yaml::{self, Kind, Node};
use super::{Access, Concealer, Finding, Guardrails, RunAs, Supervision, Tool, plain_name};
use crate::action::ActionKind;
use crate::cost::Limit;
use std::time::Duration;

const ACTIONS: &Choices<ActionKind> = &[
    (ActionKind::Navigate, "navigate"),
    (ActionKind::Click, "click"),
    (ActionKind::Type, "type"),
    (ActionKind::Key, "key"),
    (ActionKind::Scroll, "scroll"),
    (ActionKind::Screenshot, "screenshot"),
    (ActionKind::Extract, "extract"),
    (ActionKind::Wait, "wait"),
    (ActionKind::Finish, "finish"),
    (ActionKind::Select, "select"),
    (ActionKind::Upload, "upload"),
    (ActionKind::Download, "download"),
    (ActionKind::Launch, "launch"),
    (ActionKind::Submit, "submit"),
];
const RUN_AS: &Choices<RunAs> = &[(RunAs::Maker, "maker"), (RunAs::User, "user")];
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Reads a tool file. The findings are all errors, in the file's order.
pub fn parse(text: &str) -> Result<Tool, Vec<Finding>> {
    read(&yaml::load(text).map_err(|finding| vec![finding])?, text)
}

/// Reads the same shape from JSON, where findings have no line.
pub fn from_json(value: &serde_json::Value) -> Result<Tool, Vec<Finding>> {
    read(&Node::from_json(value), "")
}

fn read(root: &Node, source: &str) -> Result<Tool, Vec<Finding>> {
    let mut reading = Reading { source, findings: Vec::new() };
    let tool = reading.tool(root);
    if !reading.findings.is_empty() {
        let concealer = Concealer::of([source]);
        reading.findings.iter_mut().for_each(|finding| finding.conceal(&concealer));
    }
    reading.findings.sort_by_key(|finding| finding.line.unwrap_or(usize::MAX));
    if reading.findings.is_empty() { Ok(tool) } else { Err(reading.findings) }
}

/// The words of one step. In a list, YAML takes `- Note: be quick` for a map, but it is a sentence.
pub(super) fn step_text<'a>(step: &'a Node, source: &'a str) -> Option<&'a str> {
    let sentence = || match step.entries() {
        [(_, rest)] if step.bare && !rest.is_null() => {
            source.get(step.span.clone()).filter(|text| !text.contains(['\n', '\r']))
        }
        _ => None,
    };
    step.text().or_else(sentence).map(str::trim)
}

/// What each item of a list of steps starts with, so that none is taken for the rest of the one before.
pub(super) fn bullet(steps: &[Node]) -> &'static str {
    if steps.len() > 1 { "- " } else { "" }
}

impl Reading<'_> {
    fn tool(&mut self, root: &Node) -> Tool {
        self.check_keys(root, &TOP, None);
        if !matches!(root.kind, Kind::Map(_)) {
            return Tool::default();
        }
        self.require(root, "name", "name: File warranty claim");
        self.require(root, "description", "description: Files a warranty claim in the partner portal.");
        self.require(root, "instructions", "instructions: Open https://portal.example.com and sign in.");
        let inputs = self.inputs(root);
        let unless_builtin = |name: Option<String>| name.filter(|name| plain_name(name) != "builtin");
        Tool {
            id: self.optional_text(root, "id"),
            name: self.optional_text(root, "name").unwrap_or_default(),
            description: self.optional_text(root, "description").unwrap_or_default(),
            model: unless_builtin(self.optional_text(root, "model")),
            vision: self.flag(root, "vision").unwrap_or_default(),
            shortcuts: self.flag(root, "shortcuts").unwrap_or_default(),
            instructions: self.steps(root, "instructions").unwrap_or_default(),
            key: self.key(root, &inputs),
            inputs,
            outputs: self.outputs(root),
            verify: self.steps(root, "verify"),
            access: self.section(root, "access", &ACCESS, Self::access),
            guardrails: self.section(root, "guardrails", &GUARDRAILS, Self::guardrails),
            supervision: self.section(root, "supervision", &SUPERVISION, Self::supervision),
            credentials: root.get("credentials").map(|_| without_nodes(self.texts(root, "credentials"))),
            machine: unless_builtin(self.optional_text(root, "machine")),
            run_as: self.optional_choice(root, "run_as", RUN_AS).unwrap_or_default(),
            use_case: self.optional_text(root, "use_case"),
            enabled: self.flag(root, "enabled").unwrap_or(true),
        }
    }

    fn require(&mut self, root: &Node, key: &str, example: &str) {
        let is_blank = |node: &Node| node.text().is_some_and(|text| text.trim().is_empty());
        let is_suggested =
            self.findings.iter().any(|finding| finding.hint == format!("Did you mean `{key}`?"));
        if root.get(key).is_none_or(|value| value.items().iter().all(is_blank)) && !is_suggested {
            let line = root.entry(key).and_then(|(key, _)| key.line);
            let hint = format!("Write a line such as `{example}`");
            self.findings.push(Finding::error(line, format!("The tool has no `{key}`."), hint));
        }
    }

    pub fn steps(&mut self, root: &Node, key: &str) -> Option<String> {
        let node = root.get(key)?;
        let mut steps = Vec::new();
        for step in node.items() {
            match step_text(step, self.source) {
                Some("") => {}
                Some(text) => steps.push([bullet(node.items()), text].concat()),
                None if !step.bare => drop(self.text(step, key)),
                None => {
                    let hint = format!("Write `{key}: |`, with the steps indented on the lines below it.");
                    self.fault(step, "YAML takes this for keys and values, where a step is expected.", hint);
                }
            }
        }
        Some(steps.join("\n")).filter(|text| !text.is_empty())
    }

    fn section<T: Default>(
        &mut self,
        root: &Node,
        key: &str,
        level: &Level,
        read: fn(&mut Self, &Node) -> T,
    ) -> T {
        root.get(key).map_or_else(T::default, |node| {
            self.check_keys(node, level, None);
            read(self, node)
        })
    }

    fn access(&mut self, node: &Node) -> Access {
        let default = Access::default();
        let apps = without_nodes(self.texts(node, "apps"));
        // JSON writes null for what is not set, whereas an empty line in a file is a list left empty.
        let listed = node.entry("websites").filter(|(_, list)| !list.is_null() || list.text() == Some(""));
        let websites = listed.map(|(key, _)| {
            let faults = self.findings.len();
            let entries = self.words(node, "websites");
            if entries.is_empty() && apps.is_empty() && self.findings.len() == faults {
                let hint = "List the hosts, or remove `websites` to allow those that the instructions name.";
                self.fault(key, "`websites` is empty, so no page could be opened.", hint);
            }
            self.parsed(entries)
        });
        let assets = self.words(node, "assets");
        Access {
            websites,
            apps,
            enforce_https: self.flag(node, "enforce_https").unwrap_or(default.enforce_https),
            strict: self.flag(node, "strict").unwrap_or(default.strict),
            assets: self.parsed(assets),
        }
    }

    fn guardrails(&mut self, node: &Node) -> Guardrails {
        let reads = self.texts(node, "reads");
        let run_limit = self.section(node, "run_limit", &LIMIT, Self::limit);
        let model_calls = run_limit.model_calls.or(Guardrails::default().run_limit.model_calls);
        Guardrails {
            run_limit: Limit { model_calls, ..run_limit },
            batch_limit: self.section(node, "batch_limit", &LIMIT, Self::limit),
            blocked_actions: self.actions(node, "blocked_actions"),
            require_confirmation: self.actions(node, "require_confirmation"),
            step_budget: self.count(node, "step_budget").unwrap_or(Guardrails::default().step_budget),
            reads: self.parsed(reads),
            rows_per_minute: self.count(node, "rows_per_minute"),
            parallel_runs: self.count(node, "parallel_runs"),
            settling_delay: self
                .duration(node, "settling_delay")
                .unwrap_or(Guardrails::default().settling_delay),
        }
    }

    fn limit(&mut self, node: &Node) -> Limit {
        Limit {
            model_calls: self.count(node, "model_calls"),
            tokens: self.count(node, "tokens"),
            money: self.dollars(node),
            credits: self.count(node, "credits"),
        }
    }

    fn dollars(&mut self, parent: &Node) -> Option<f64> {
        let node = parent.get("money")?;
        let text = self.text(node, "money")?;
        let dollars =
            text.trim_start_matches('$').parse().ok().filter(|sum: &f64| sum.is_finite() && *sum > 0.0);
        if dollars.is_none() {
            self.fault(
                node,
                format!("`money` cannot be \"{text}\"."),
                "Write a sum in US dollars, such as 2.50.",
            );
        }
        dollars
    }

    fn actions(&mut self, parent: &Node, key: &str) -> Vec<ActionKind> {
        let words = self.words(parent, key);
        words.into_iter().filter_map(|(node, word)| self.choice(node, &word, key, ACTIONS)).collect()
    }

    fn supervision(&mut self, node: &Node) -> Supervision {
        let timeout = self.duration(node, "timeout");
        Supervision {
            reviewers: without_nodes(self.words(node, "reviewers")),
            timeout: timeout.unwrap_or(Supervision::default().timeout),
        }
    }

    fn duration(&mut self, parent: &Node, key: &str) -> Option<Duration> {
        let node = parent.get(key)?;
        let text = self.text(node, key)?;
        let span = text.to_lowercase().parse::<jiff::Span>().ok();
        let signed = span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
        let duration = signed.and_then(|signed| Duration::try_from(signed).ok());
        let duration = duration.filter(|duration| !duration.is_zero() && *duration <= LONGEST_WAIT);
        if duration.is_none() {
            let hint = "Write a length of time with its unit, up to 365 days: 2h, 30m, 90s or 1 day.";
            self.fault(node, format!("`{key}` cannot be \"{text}\"."), hint);
        }
        duration
    }
}

fn without_nodes(texts: Vec<(&Node, String)>) -> Vec<String> {
    texts.into_iter().map(|(_, text)| text).collect()
}
