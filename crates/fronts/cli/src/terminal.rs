//! Talks to the person at the terminal, if there is one.

use crate::output::plain;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::time::Duration;
use tokio::sync::{Mutex, mpsc};

/// Long enough for the reading thread to hand over what was typed before the question.
const TYPE_AHEAD: Duration = Duration::from_millis(50);

/// One thread reads, so that a question that times out leaves no reader behind to take the next answer.
static LINES: LazyLock<Mutex<mpsc::UnboundedReceiver<String>>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    Mutex::new(receiver)
});

pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// A line on standard error. A terminal that has gone is no reason to stop mid-row.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// The answer, or `None` if nobody is there. What was typed earlier answers nothing.
pub async fn ask(question: &str) -> Option<String> {
    if !is_attended() {
        return None;
    }
    let mut lines = LINES.lock().await;
    while let Ok(Some(_)) = tokio::time::timeout(TYPE_AHEAD, lines.recv()).await {}
    let _ = write!(io::stderr(), "{question} ");
    Some(lines.recv().await.unwrap_or_default().trim().to_owned())
}

/// The next line, typed or piped, or `None` at the end. Only a terminal is prompted.
pub async fn next_line(prompt: &str) -> Option<String> {
    if is_attended() {
        let _ = write!(io::stderr(), "{prompt} ");
    }
    LINES.lock().await.recv().await
}

pub fn is_yes(answer: &str) -> bool {
    matches!(answer.to_lowercase().as_str(), "y" | "yes")
}

pub async fn confirm(question: &str) -> bool {
    ask(&format!("{question} [y/N]")).await.is_some_and(|answer| is_yes(&answer))
}

/// The index of the choice, or `None` for no answer.
pub async fn choose(question: &str, choices: &[impl AsRef<str>]) -> Option<usize> {
    let listed: String = (1..)
        .zip(choices)
        .map(|(number, choice)| format!("  {number}. {}\n", plain(choice.as_ref())))
        .collect();
    let answer = ask(&format!("{}\n{listed}Its number, or Enter for none:", plain(question))).await?;
    answer.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < choices.len())
}
