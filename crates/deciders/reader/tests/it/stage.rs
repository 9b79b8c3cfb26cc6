//! Plays a reader against pages written in a short notation, one node a line:
//!
//! ```text
//! form
//!   textbox Amount | required, value=5
//!   button Save
//! ```

use std::sync::Arc;
use steadyhand_core::Problem;
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::page::{Node, Observation, Role, Target, Tone};
use steadyhand_core::secrets::CredentialInfo;
use steadyhand_core::tool::{Input, InputType, Output, Tool};
use steadyhand_core::value::{Inputs, Value};
use steadyhand_reader::Reader;

pub const SITE: &str = "https://portal.test";

pub fn page(notation: &str) -> Observation {
    let (mut page, mut open) =
        (Observation { url: format!("{SITE}/"), ..Observation::default() }, Vec::<(usize, usize)>::new());
    for line in notation.lines().filter(|line| !line.trim().is_empty()) {
        let (words, traits) = line.trim().split_once(" | ").unwrap_or((line.trim(), ""));
        let (role, name) = words.split_once(' ').unwrap_or((words, ""));
        if role == "at" {
            page.url = format!("{SITE}{name}");
            continue;
        }
        if role == "app" {
            (page.url, page.app) = (format!("app:{name}"), vec![name.into()]);
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        open.retain(|(depth, _)| *depth < indent);
        let role: Role = serde_json::from_value(role.into()).unwrap();
        let mut node = Node {
            role,
            name: name.into(),
            parent: open.last().map(|(_, at)| *at),
            fresh: true,
            ..Node::default()
        };
        for (key, value) in traits
            .split(", ")
            .filter(|entry| !entry.is_empty())
            .map(|entry| entry.split_once('=').unwrap_or((entry, "")))
        {
            match key {
                "kind" => node.kind = value.into(),
                "value" => node.value = value.into(),
                "column" => node.column = value.into(),
                "to" => node.url = format!("{SITE}{value}"),
                "options" => node.options = value.split('/').map(String::from).collect(),
                "ticked" => node.checked = Some(true),
                "required" => node.required = true,
                "document" => node.field = steadyhand_core::page::DOCUMENT.into(),
                "old" => node.fresh = false,
                "error" => node.tone = Some(Tone::Error),
                _ => panic!("unknown trait {key}"),
            }
        }
        node.target = Target(page.nodes.len() as u64);
        open.push((indent, page.nodes.len()));
        page.nodes.push(node);
    }
    page
}

/// A table in the notation, with a header row.
pub fn table(columns: &str, rows: &[&str]) -> String {
    let headers: String = columns.split(", ").map(|column| format!("    header_cell {column}\n")).collect();
    let cells = |row: &&str| {
        row.split(", ")
            .zip(columns.split(", "))
            .map(|(text, column)| format!("    cell {text} | column={column}\n"))
            .collect::<String>()
    };
    format!(
        "table\n  row\n{headers}{}",
        rows.iter().map(|row| format!("  row\n{}", cells(row))).collect::<String>()
    )
}

pub struct Stage {
    pub tool: Tool,
    pub inputs: Inputs,
    pub credentials: Vec<CredentialInfo>,
}

impl Stage {
    /// Inputs are `name=value`, and text.
    pub fn new(steps: &str, inputs: &[&str]) -> Self {
        let inputs: Inputs = inputs
            .iter()
            .map(|input| input.split_once('=').unwrap())
            .map(|(name, value)| {
                (name.into(), if value.is_empty() { Value::Empty } else { Value::Text(value.into()) })
            })
            .collect();
        let declared = inputs
            .keys()
            .map(|name| (name.clone(), Input { kind: InputType::Text, ..Input::default() }))
            .collect();
        Self {
            tool: Tool { instructions: steps.into(), inputs: declared, ..Tool::default() },
            inputs,
            credentials: Vec::new(),
        }
    }

    pub fn with_switch(mut self, name: &str, is_on: bool) -> Self {
        self.tool.inputs.insert(name.into(), Input { kind: InputType::Boolean, ..Input::default() });
        self.inputs.insert(name.into(), Value::Boolean(is_on));
        self
    }

    pub fn keyed(mut self, key: &[&str]) -> Self {
        self.tool.key = key.iter().map(|name| (*name).into()).collect();
        self
    }

    pub fn reading(mut self, output: &str) -> Self {
        self.tool.outputs.insert(output.into(), Output { required: true, ..Output::default() });
        self
    }

    pub fn with_credential(mut self, has_code: bool) -> Self {
        let site = Some("portal.test".parse().unwrap());
        self.credentials.push(CredentialInfo {
            name: "Portal".into(),
            site,
            app: None,
            username: "dana".into(),
            has_code,
        });
        self
    }

    pub fn reader(&self) -> Reader {
        Reader::new(Arc::new(self.tool.clone()))
    }

    pub fn play(&self, pages: &[&str]) -> String {
        self.play_with(&mut self.reader(), pages).0
    }

    pub fn verify(&self, pages: &[&str]) -> String {
        let tool = Tool { verify: Some(self.tool.instructions.clone()), ..self.tool.clone() };
        self.play_with(&mut Reader::verifying(Arc::new(tool)), pages).0
    }

    /// Each press or navigation brings the next page. Gives what was done and how it ended, and any problem.
    pub fn play_with(&self, reader: &mut Reader, pages: &[&str]) -> (String, Option<Problem>) {
        reader.begin(&self.inputs);
        let (mut log, mut shown, mut done, mut waited_out, mut committed) = (Vec::new(), 0, 0, false, false);
        for _ in 0..100 {
            let page = Observation { document: shown as u64, ..page(pages[shown.min(pages.len() - 1)]) };
            let turn = Turn {
                page: &page,
                done,
                failure: None,
                no_effect: false,
                waited_out,
                committed,
                credentials: &self.credentials,
            };
            done = 0;
            let (ending, problem) = match decide(reader, &turn) {
                Decision::Act(proposals) => {
                    log.extend(proposals.iter().map(|proposal| told(proposal, &page)));
                    let moves = |proposal: &Proposal| {
                        !matches!(proposal.action, Action::Set { .. } | Action::Extract { .. })
                    };
                    shown += usize::from(proposals.iter().any(moves));
                    committed |= proposals.iter().any(|proposal| proposal.purpose == Purpose::Submit);
                    (done, waited_out) = (proposals.len(), false);
                    continue;
                }
                Decision::LookAgain | Decision::Resume => continue,
                Decision::Wait { .. } => {
                    assert!(
                        !std::mem::replace(&mut waited_out, true),
                        "it waited after the time was up: {log:?}"
                    );
                    continue;
                }
                Decision::Ask(question) => panic!("the reader asked {question:?}"),
                Decision::Restart => ("restart".into(), None),
                Decision::Finish => ("finish".into(), None),
                Decision::Fail(problem) => (problem.code.to_string(), Some(problem)),
            };
            log.push(ending);
            return (log.join(", "), problem);
        }
        panic!("the run never ended: {log:?}");
    }
}

pub fn decide(reader: &mut Reader, turn: &Turn) -> Decision {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(reader.decide(turn))
}

/// `Save!` submits, `Next?` may, and `$` marks the last to do so.
pub fn told(proposal: &Proposal, page: &Observation) -> String {
    let label = proposal.action.target().and_then(|target| page.node(target)).map_or("", Node::label);
    let deed = match &proposal.action {
        Action::Set { value, .. } | Action::Type { value, .. } => match value {
            Source::Input(input) | Source::Derived { input, .. } => format!("{label}={{{input}}}"),
            Source::Literal(value) => format!("{label}={value}"),
            Source::Secret { part, .. } => format!("{label}=<{part:?}>"),
        },
        Action::Navigate { url } => url.replace(SITE, "open "),
        Action::Key { keys, .. } => keys.clone(),
        Action::Extract { output, value, .. } => format!("{output}: {}", value.as_str().unwrap()),
        _ => label.to_owned(),
    };
    let purpose = match proposal.purpose {
        Purpose::Submit => "!",
        Purpose::MaySubmit => "?",
        Purpose::Browse | Purpose::SignIn => "",
    };
    format!("{deed}{purpose}{}", if proposal.last_submit { "$" } else { "" })
}
