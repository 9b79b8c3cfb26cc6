//! Puts a run's questions to the person at the terminal, and saves the answers that last.

use super::progress::Progress;
use crate::output::{plain, table};
use crate::terminal::{self, is_yes, tell};
use async_trait::async_trait;
use std::path::PathBuf;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::request::Field;
use steadyhand_core::review::{Answer, Question, Reviews, Subject};
use steadyhand_core::tool::edit;
use steadyhand_runtime::{Home, ToolFile};

pub struct Reviewer {
    pub home: Home,
    pub tool_path: PathBuf,
    pub progress: Arc<Progress>,
}

/// Brings the progress bar back however the question ends.
struct BarAside<'a>(&'a Progress);

impl Drop for BarAside<'_> {
    fn drop(&mut self) {
        self.0.set_visible(true);
    }
}

#[async_trait]
impl Reviews for Reviewer {
    async fn ask(&self, subject: &Subject, question: &Question) -> Answer {
        if !terminal::is_attended() {
            return Answer::Nobody;
        }
        self.progress.set_visible(false);
        let _aside = BarAside(&self.progress);
        let Some(typed) = terminal::ask(&wording(subject, question)).await else { return Answer::Nobody };
        match question {
            Question::Write { shape: Some(shape), .. } if typed.eq_ignore_ascii_case("r") => {
                self.save_read(shape)
            }
            Question::Information { .. } if typed.is_empty() => Answer::No,
            Question::Information { .. } => Answer::Text(typed),
            _ if !is_yes(&typed) => Answer::No,
            Question::IsRead { shape, .. } => self.save_read(shape),
            Question::NewHost { host } => {
                host.parse().iter().for_each(|host| self.save(|text| edit::add_website(text, host)));
                Answer::Yes
            }
            Question::SignInByHand { url, .. } => self.sign_in(url).await,
            Question::Write { .. }
            | Question::McpCall { .. }
            | Question::Action { .. }
            | Question::Guess { .. } => Answer::Yes,
        }
    }
}

impl Reviewer {
    fn save_read(&self, shape: &str) -> Answer {
        shape.parse().iter().for_each(|shape| self.save(|text| edit::add_read(text, shape)));
        Answer::ItIsARead
    }

    /// An answer that cannot be saved still holds for this batch.
    fn save(&self, edit: impl FnOnce(&str) -> Result<String>) {
        let saved = ToolFile::amend(&self.tool_path, edit);
        tell(
            &saved
                .map_or_else(|problem| problem.message, |file| format!("Saved in {}.", file.path.display())),
        );
    }

    async fn sign_in(&self, url: &str) -> Answer {
        let Ok(url) = url.parse() else { return Answer::No };
        let signed_in = crate::login::sign_in(&self.home, &url).await;
        signed_in.inspect_err(|problem| tell(&problem.message)).map_or(Answer::No, |()| Answer::Yes)
    }
}

pub fn wording(subject: &Subject, question: &Question) -> String {
    let who = subject.row.map_or_else(|| "This run".to_owned(), |row| format!("Row {row}"));
    match question {
        Question::Action { description } => {
            format!("\n{who} wants to {}.\nAllow it? [y/N]", plain(description))
        }
        Question::Guess { description } => format!("\n{who}: {}\nIs that right? [y/N]", plain(description)),
        Question::Information { question } => {
            format!(
                "\n{who}: the model asks: {}\nYour answer, with no secret in it (none stops the row):",
                plain(question)
            )
        }
        Question::Write { method, url, fields, shape } => {
            let choices = if shape.is_some() {
                "[y/N, or r if it only reads and need not be asked about again]"
            } else {
                "[y/N]"
            };
            format!(
                "\n{who} wants to send {method} {}\n{}Send it? {choices}",
                plain(url),
                beside(fields, &subject.inputs)
            )
        }
        Question::McpCall { tool, fields, .. } => {
            format!(
                "\nThe agent wants to call {}\n{}Allow it? [y/N]",
                plain(tool),
                beside(fields, &subject.inputs)
            )
        }
        Question::IsRead { method, url, fields, .. } => {
            let fields = beside(fields, &subject.inputs);
            format!(
                "\n{who} needs {method} {} to go on.\n{fields}Does it only read, changing nothing on the site? [y/N]",
                plain(url)
            )
        }
        Question::NewHost { host } => {
            format!("\nA step leads to {host}, which is not on this tool's list of websites.\nAdd it? [y/N]")
        }
        Question::SignInByHand { why, .. } => {
            format!("\n{}\nSign in by hand now, and go on? [y/N]", plain(why))
        }
    }
}

/// The request's fields on the left, and the row on the right.
fn beside(fields: &[Field], inputs: &[Field]) -> String {
    if inputs.is_empty() {
        return table(
            ["The request", ""],
            fields.iter().map(|field| [field.name.clone(), field.value.clone()]),
        );
    }
    let cells = |field: Option<&Field>| {
        field.map(|field| [field.name.clone(), field.value.clone()]).unwrap_or_default()
    };
    let line = |index: usize| {
        let ([name, value], [input, given]) = (cells(fields.get(index)), cells(inputs.get(index)));
        [name, value, "│".to_owned(), input, given]
    };
    table(["The request", "", "│", "The row", ""], (0..fields.len().max(inputs.len())).map(line))
}
