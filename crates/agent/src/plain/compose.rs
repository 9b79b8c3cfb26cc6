//! Turns a request into tasks: its own steps, or those that the instructions list for it.

use super::{Errand, Task, Waiting, letter};
use crate::ability::{Ability, Kind};
use crate::english::{Clause, Job, Mood, among, clauses, mentions, procedures, stems, words};
use crate::route::{Choice, Routed, route};
use crate::step::{Act, Briefing, Step};
use crate::transcript::PassedOver;
use serde_json::json;
use steadyhand_core::model::Meanings;
use steadyhand_core::value::quoted;

const MOST_STEPS: usize = 20;
/// A clause among others may be a mere remark, so it needs better odds than a whole request.
const LEAST_FOR_A_STEP: f32 = 0.5;

#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
pub(super) enum Composed {
    Errand(Errand),
    /// It waits to hear which tool is meant.
    Unsure(Errand, Step),
    Nothing(Step),
}

pub(super) struct Composer<'a> {
    briefing: &'a Briefing<'a>,
    meanings: &'a dyn Meanings,
    /// The stems of all inputs' names.
    labels: Vec<String>,
}

/// Steps in order. One that fits no tool is kept as its text.
type Steps = Vec<Result<Task, String>>;

fn text_of(clauses: &[Clause]) -> String {
    clauses.iter().map(|clause| clause.text.as_str()).collect::<Vec<_>>().join("\n").replace(",\n", ", ")
}

/// `chosen` is the tool that the person has said she means.
pub(super) async fn compose(
    briefing: &Briefing<'_>,
    request: &str,
    chosen: Option<&Ability>,
    meanings: &dyn Meanings,
) -> Composed {
    let (composer, mut errand) = (Composer::new(briefing, meanings), Errand::of(request, briefing));
    let all = clauses(request, &composer.labels);
    let (forbidden, wanted): (Vec<Clause>, Vec<Clause>) =
        all.iter().cloned().partition(|clause| clause.mood == Mood::Negated);
    // With nothing asked for, the router sees the negation too, and gives it as its reason.
    let wanted = if wanted.iter().any(Clause::asks) { wanted } else { all.clone() };
    let whole = composer.route(&wanted).await;
    let mut steps = match chosen {
        Some(tool) => {
            vec![Ok(Task { reasoning: format!("You chose {}.", tool.title), ..task(tool, &wanted) })]
        }
        None => composer.steps(&wanted, &whole).await,
    };
    steps = composer.with_procedure(steps, &wanted, &whole).await;
    for clause in &forbidden {
        let is_retraction = all.last().is_some_and(|last| last.text == clause.text) && is_bare(clause);
        match composer.forbidden_by(clause).await {
            _ if is_retraction => steps.clear(),
            Some(tool) => steps.retain(|step| !step.as_ref().is_ok_and(|task| task.tool_id == tool.id)),
            _ => errand.doubts.push(format!("You also wrote {}.", quoted(&clause.text))),
        }
    }
    let mut unfit = Vec::new();
    for step in steps {
        match step {
            Ok(mut task) => {
                task.doubts.append(&mut unfit);
                errand.tasks.push_back(task);
            }
            Err(text) => {
                errand.left_out.push(format!("No tool of mine fits {}, so that is not done.", quoted(&text)));
                unfit.push(format!("No tool of mine fits the earlier step {}.", quoted(&text)));
                unfit.extend(briefing.unusable());
            }
        }
    }
    if let Some(first) = errand.tasks.front_mut() {
        first.passed_over.extend(briefing.passed_over_unseen());
        return Composed::Errand(errand);
    }
    nothing(briefing, errand, whole, !forbidden.is_empty())
}

fn nothing(briefing: &Briefing<'_>, errand: Errand, whole: Routed<'_>, is_negated: bool) -> Composed {
    let mut passed_over = whole.passed_over;
    for tool in briefing.tools {
        if passed_over.iter().all(|passed| passed.tool != tool.title) {
            let why =
                if is_negated { "The request says what not to do." } else { "The request asks for no mail." };
            passed_over.push(PassedOver { tool: tool.title.clone(), why: why.to_owned() });
        }
    }
    passed_over.extend(briefing.passed_over_unseen());
    match whole.choice {
        Choice::Unsure(tools) if !is_negated => {
            let listed: String =
                (1..).zip(&tools).map(|(number, tool)| format!("{number}. {}\n", tool.title)).collect();
            let act = Act::Ask(format!(
                "I am not sure that a tool of mine fits, so I started none. Do you mean:\n{listed}Answer with its number, or no."
            ));
            let waiting = Some(Waiting::Choice(tools.iter().map(|tool| tool.id.clone()).collect()));
            Composed::Unsure(
                Errand { waiting, ..errand },
                Step { reasoning: whole.reasoning, passed_over, act },
            )
        }
        _ => {
            let reasoning =
                if is_negated { "The request says what not to do.".to_owned() } else { whole.reasoning };
            Composed::Nothing(Step { reasoning, passed_over, act: Act::Stop(briefing.no_tool_fits()) })
        }
    }
}

/// "Do not mail anyone" as "mail anyone".
fn without_negation(clause: &Clause) -> String {
    let is_negation = |word: &&String| {
        among(
            "ok okay yes but and so please do don't dont not never no need to i we want you there is without",
            word,
        )
    };
    clause.words.iter().skip_while(is_negation).cloned().collect::<Vec<_>>().join(" ")
}

/// "Actually, no, don't."
fn is_bare(clause: &Clause) -> bool {
    let small = "actually no but oh wait please do don't dont not it that this yet now never mind stop hold off on forget scratch just i changed my";
    clause.words.iter().all(|word| among(small, word))
}

fn task(tool: &Ability, clauses: &[Clause]) -> Task {
    let condition = clauses.iter().find(|clause| clause.has_a_condition());
    let doubt = condition.map(|clause| format!("I cannot judge the condition in {}.", quoted(&clause.text)));
    Task {
        tool_id: tool.id.clone(),
        tool: tool.title.clone(),
        asked: text_of(clauses),
        is_conditional: doubt.is_some() && tool.writes,
        doubts: doubt.into_iter().collect(),
        ..Task::default()
    }
}

fn task_of(routed: &Routed<'_>, clauses: &[Clause]) -> Option<Task> {
    let Choice::One { tool, is_clear, is_weak, .. } = routed.choice else { return None };
    let mut task = Task {
        reasoning: routed.reasoning.clone(),
        passed_over: routed.passed_over.clone(),
        is_weak,
        ..task(tool, clauses)
    };
    if !is_clear || !clauses.iter().any(Clause::asks) {
        task.doubts.push("I am not certain that this is what you want done.".to_owned());
    }
    Some(task)
}

impl<'a> Composer<'a> {
    pub fn new(briefing: &'a Briefing<'a>, meanings: &'a dyn Meanings) -> Self {
        let tools = briefing.tools.iter().filter(|tool| tool.kind != Kind::Mail);
        let labels = tools.flat_map(|tool| &tool.slots).flat_map(|slot| stems(&slot.name)).collect();
        Self { briefing, meanings, labels }
    }

    /// The tool that a negated clause is clearly about.
    pub async fn forbidden_by(&self, clause: &Clause) -> Option<&'a Ability> {
        match self.route(&clauses(&without_negation(clause), &self.labels)).await.choice {
            Choice::One { tool, is_clear: true, .. } => Some(tool),
            _ => None,
        }
    }

    /// The mail tool goes by its verb, since a mail may be about any other tool's matter.
    async fn route(&self, clauses: &[Clause]) -> Routed<'a> {
        let (mail, others): (Vec<&Ability>, Vec<&Ability>) =
            self.briefing.tools.iter().partition(|tool| tool.kind == Kind::Mail);
        let routed = route(clauses, &others, self.meanings).await;
        let sends_itself =
            routed.tool().is_some_and(|tool| mentions(&words(&tool.name), "send|mail|email|notify"));
        match mail
            .first()
            .filter(|_| !sends_itself && letter::is_asked_for(clauses, self.briefing.recipients))
        {
            Some(tool) => Routed {
                choice: Choice::One { tool, score: f32::MAX, is_clear: true, is_weak: false },
                reasoning: "It asks for a mail.".to_owned(),
                passed_over: Vec::new(),
            },
            None => routed,
        }
    }

    /// One step for each clause that asks for something. What is said around it goes with it.
    async fn steps(&self, clauses: &[Clause], whole: &Routed<'_>) -> Steps {
        let mut groups: Vec<Vec<Clause>> = Vec::new();
        for clause in clauses {
            let is_asked = |group: &Vec<Clause>| group.iter().any(Clause::asks);
            let starts = clause.asks() || clause.has_a_condition();
            match groups.last_mut() {
                Some(group) if clause.wants_a_report() && is_asked(group) => {}
                Some(group) if !starts || !is_asked(group) => group.push(clause.clone()),
                _ => groups.push(vec![clause.clone()]),
            }
        }
        // A condition at the end belongs to the step before it.
        if let [.., before, last] = &mut groups[..]
            && !last.iter().any(Clause::asks)
        {
            before.append(last);
            groups.pop();
        }
        let mut steps = Steps::new();
        for group in groups.iter().take(MOST_STEPS).filter(|group| group.len() < clauses.len()) {
            let routed = self.route(group).await;
            let is_weak = matches!(routed.choice, Choice::One { score, .. } if score < LEAST_FOR_A_STEP);
            let task = task_of(&routed, group).filter(|_| !is_weak);
            match (steps.last_mut(), task) {
                // The same job in other words, with no values of its own.
                (Some(Ok(last)), Some(task))
                    if last.tool_id == task.tool_id
                        && !task.asked.contains(|c: char| c.is_ascii_digit() || c == '@') =>
                {
                    last.asked = format!("{}\n{}", last.asked, task.asked);
                }
                (_, task) => steps.push(task.ok_or_else(|| text_of(group))),
            }
        }
        if steps.iter().any(Result::is_ok) {
            steps
        } else {
            task_of(whole, clauses).map(Ok).into_iter().collect()
        }
    }

    /// The steps of the procedure that the request means, with the request's own among them.
    async fn with_procedure(&self, own: Steps, request: &[Clause], whole: &Routed<'_>) -> Steps {
        let all = procedures(self.briefing.instructions, &self.labels);
        let is_general = request.iter().any(|clause| {
            clause.mood == Mood::Command
                && mentions(&clause.words, "handle|process|deal with|take care|sort out")
        });
        let wants_the_steps = all.len() == 1
            && request.iter().any(|clause| {
                clause.mood == Mood::Command
                    && mentions(
                        &clause.words,
                        "your instructions|the instructions|your steps|the steps|your job|the procedure",
                    )
            });
        let mut best: Option<(f32, Steps)> = None;
        for procedure in all {
            let mut steps = Steps::new();
            for text in procedure.steps.iter().take(MOST_STEPS) {
                let mut said = clauses(text, &self.labels);
                said.retain(|clause| clause.mood != Mood::Negated && !clause.wants_a_report());
                if !said.is_empty() {
                    let found = self.steps(&said, &self.route(&said).await).await;
                    let is_a_job = said.iter().any(|clause| clause.verb.is_some());
                    steps.extend(if found.is_empty() && is_a_job { vec![Err(text.clone())] } else { found });
                }
            }
            let tools: Vec<&Ability> =
                steps.iter().flatten().filter_map(|task| self.briefing.tool(&task.tool_id)).collect();
            let jobs = || tools.iter().filter(|tool| tool.kind != Kind::Mail);
            let files =
                |tool: &&&Ability| tool.writes && !Job::of(&tool.name, &tool.description).only_reads();
            // A step that has no tool may be the main one, and a look-up does not stand in for that.
            let last = jobs().next_back().filter(|_| steps.iter().all(Result::is_ok));
            let Some(main) = jobs().find(files).or(last) else { continue };
            let is_within = own.iter().flatten().all(|task| tools.iter().any(|tool| tool.id == task.tool_id));
            let is_asked =
                is_within && own.iter().flatten().any(|task| task.tool_id == main.id || is_general);
            let purpose =
                if procedure.heading.is_empty() { self.briefing.description } else { &procedure.heading };
            let stand_in = Ability::of_server(
                purpose.to_owned(),
                purpose.to_owned(),
                String::new(),
                json!({}),
                tools.iter().any(|tool| tool.writes),
            );
            let occasion = if let Choice::One { score, is_clear: true, .. } =
                route(request, &[&stand_in], self.meanings).await.choice
            {
                score
            } else {
                0.0
            };
            let to_beat = if let Choice::One { score, .. } = whole.choice { score } else { 0.0 };
            let is_occasion = occasion > to_beat && own.len() <= 1 && is_within;
            if (is_asked || is_occasion || wants_the_steps)
                && best.as_ref().is_none_or(|(score, _)| occasion > *score)
            {
                let is_sure = is_asked || wants_the_steps || is_general;
                best = Some((occasion, merged(steps, &own, &main.id, !is_sure)));
            }
        }
        best.map_or(own, |(_, steps)| steps)
    }
}

/// Each of the request's own steps takes the place of the listed one for the same tool.
fn merged(mut listed: Steps, own: &Steps, main: &str, is_doubtful: bool) -> Steps {
    for task in listed.iter_mut().flatten() {
        task.told = std::mem::take(&mut task.asked);
        task.reasoning = format!("My instructions say {}. {}", quoted(&task.told), task.reasoning);
        if is_doubtful && task.tool_id == main {
            task.doubts.push("Your message seems to call for my listed steps.".to_owned());
        }
    }
    let (mut before, mut after) = (Steps::new(), Steps::new());
    for step in own {
        let place = step.as_ref().ok().and_then(|own| {
            Some((
                own,
                listed
                    .iter_mut()
                    .flatten()
                    .find(|task| task.tool_id == own.tool_id && task.asked.is_empty())?,
            ))
        });
        match place {
            Some((own, task)) => {
                task.asked = own.asked.clone();
                task.is_conditional |= own.is_conditional;
                task.doubts.extend(
                    own.doubts
                        .iter()
                        .filter(|doubt| !task.doubts.contains(doubt))
                        .cloned()
                        .collect::<Vec<_>>(),
                );
            }
            None if step.is_err() => before.push(step.clone()),
            None => after.push(step.clone()),
        }
    }
    [before, listed, after].concat()
}
