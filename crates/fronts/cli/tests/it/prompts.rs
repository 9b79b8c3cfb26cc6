//! Questions put to a person at a real terminal.

use crate::claims_site::{Book, Claims, DECLARATIONS, filed, form, scripted_form, sheet};
use crate::writes::{CONFIRM, append, graphql, postback, wizard};
use rexpect::session::{PtySession, spawn_command};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use steadyhand_testkit::{Response, Site};

struct Terminal(PtySession);

impl Terminal {
    fn run(claims: &Claims, rows: &str, arguments: &[&str]) -> Self {
        claims.desk.write("rows.csv", rows);
        let mut command =
            claims.desk.command(&[&["run", "tool.yaml", "--rows", "rows.csv"], arguments].concat());
        command.env("NO_COLOR", "1");
        Self(spawn_command(command, Some(120_000)).unwrap())
    }

    /// Waits for the question, answers it, and gives what was shown before it.
    fn answer(&mut self, question: &str, answer: &str) -> String {
        let shown = self.0.exp_string(question).unwrap();
        self.0.send_line(answer).unwrap();
        shown
    }

    fn ends_with(mut self, summary: &str) -> String {
        let rest = self.0.exp_eof().unwrap();
        assert!(rest.contains(summary), "{rest}");
        rest
    }
}

#[test]
fn only_a_clear_yes_releases_the_held_request() {
    let claims = Claims::plain();
    claims.configure(CONFIRM);
    let mut terminal = Terminal::run(&claims, &sheet(1..=4), &[]);
    let shown = terminal.0.exp_string("Send it?").unwrap();
    assert!(shown.contains("POST") && shown.matches("SN-001").count() == 2, "{shown}");
    assert!(claims.site.requests_to("/save").is_empty());
    // The second yes is typed before its question, and so answers nothing.
    terminal.0.send_line("y\ny").unwrap();
    terminal.answer("Send it?", "");
    terminal.answer("Send it?", "sure, why not");
    terminal.answer("Send it?", "YES");

    assert!(terminal.ends_with("2 completed, 2 blocked").contains("completed"));
    assert_eq!(claims.book.sorted(), filed([1, 4]));
}

#[test]
fn silence_is_no() {
    let claims = Claims::plain();
    claims.configure(&format!("{CONFIRM}supervision:\n  timeout: 1s"));
    Terminal::run(&claims, &sheet([1]), &[]).ends_with("REVIEW_TIMEOUT");
    assert!(claims.book.sorted().is_empty());
}

#[test]
fn what_the_page_changes_during_the_question_is_never_sent() {
    let script = "setTimeout(() => { body.set('amount', 900); fetch('/save', {method: 'POST', body}) }, 100); \
                  out.innerHTML = await (await fetch('/save', {method: 'POST', body})).text()";
    let claims = Claims::with_page(&scripted_form(script), Book::save);
    claims.configure(&format!("{CONFIRM}supervision:\n  timeout: 5s"));
    let mut terminal = Terminal::run(&claims, &sheet([1]), &[]);
    assert!(terminal.answer("Send it?", "y").contains("101"));
    terminal.ends_with("1 row in");
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn once_its_reads_are_marked_a_site_asks_once_for_each_row() {
    for (claims, reads) in [(postback(), 1), (graphql(), 1), (wizard(), 2)] {
        append(&claims, CONFIRM);
        let mut terminal = Terminal::run(&claims, &sheet([1, 2]), &[]);
        for _ in 0..reads {
            terminal.answer("or r if it only reads", "r");
        }
        terminal.answer("Send it? [y/N]", "y");
        assert!(!terminal.answer("Send it? [y/N]", "y").contains("only reads"));
        terminal.ends_with("2 completed");

        let mut terminal = Terminal::run(&claims, &sheet([3]), &[]);
        assert!(!terminal.answer("Send it? [y/N]", "y").contains("only reads"));
        terminal.ends_with("1 completed");
        assert_eq!(claims.book.sorted(), filed(1..=3));
    }
}

#[test]
fn one_approval_covers_a_rehearsed_batch_and_a_changed_request_is_held_again() {
    let visits = AtomicU32::new(0);
    let builder = Site::builder().route("/new", move |_| {
        let fee = if visits.fetch_add(1, SeqCst) == 5 { 900 } else { 5 };
        let hidden = format!(r#"<input type="hidden" name="csrf" value="{}"><input type="hidden" name="fee" value="{fee}"><button>"#, fastrand::u64(..));
        Response::html(form("/save", "").replace("<button>", &hidden))
    });
    let claims = Claims::on(builder, Book::save);
    let mut terminal = Terminal::run(&claims, &sheet(1..=3), &["--rehearse"]);
    assert!(terminal.answer("Send 3 rows for real", "y").contains("SN-003"));
    let shown = terminal.answer("Send it?", "n");
    assert!(shown.contains("Row 3 wants") && shown.contains("900"), "{shown}");

    terminal.ends_with("2 completed, 1 blocked");
    assert_eq!(claims.book.sorted(), filed([1, 2]));
}

#[test]
fn answers_about_the_sheet_and_the_site_are_asked_once_and_kept() {
    let fields = r#"<label>Country <select name="country"><option><option>France<option>Germany</select></label>
        <label>Bought <input type="date" name="bought"></label><button>"#;
    let builder = Site::builder().route("/new", move |request| match request.host.starts_with("forms.") {
        true => Response::html(form("/save", "").replace("<button>", fields)),
        false => Response::redirect(format!(
            "http://forms.localhost:{}/new",
            request.header("host").unwrap().rsplit(':').next().unwrap()
        )),
    });
    let claims = Claims::on(builder, Book::save);
    let declarations = DECLARATIONS
        .replace("key: [serial_number]\n", "")
        .replace("outputs:", "  country: text\n  bought: date\noutputs:");
    claims.desk.tool(&claims.steps(), &declarations);
    let mut terminal = Terminal::run(
        &claims,
        "S/N,Amount,Country,Bought\nSN-001,101,DE,03/04/2026\nSN-002,102,DE,05/04/2026\n",
        &[],
    );
    terminal.answer("Enter for none:", "1");
    terminal.answer("Enter for none:", "1");
    assert!(terminal.answer("[y/N]", "y").contains("key: [serial_number]"));
    assert!(terminal.answer("Add it?", "y").contains("forms.localhost"));
    let choices = terminal.0.exp_string("Enter for none:").unwrap();
    let germany = choices.lines().find(|line| line.contains(". Germany")).unwrap().trim();
    terminal.0.send_line(&germany[..1]).unwrap();
    terminal.ends_with("2 completed");

    let unattended = claims
        .desk
        .write("rows.csv", "S/N,Amount,Country,Bought\nSN-002,102,DE,05/04/2026\nSN-003,103,DE,06/04/2026\n")
        .run_rows(&[]);
    unattended.ended(&["skipped", "completed"]);
    let last = claims.site.posts("/save").pop().unwrap();
    assert_eq!((last.field("country"), last.field("bought")), (Some("Germany"), Some("2026-04-06")));
}

#[test]
fn a_changed_commit_takes_effect_after_one_yes() {
    let site = crate::recipes::Drifting::new("Submit the form.");
    site.change("<button>Save<", "<button>Save and close<");
    let mut terminal = Terminal::run(&site.claims, &sheet(2..=3), &[]);
    assert!(terminal.answer("Is that right?", "y").contains("Save and close"));
    terminal.ends_with("2 completed");
    site.claims.desk.write("rows.csv", sheet(4..=4)).run_rows(&[]).ended(&["completed"]);
    assert_eq!(site.claims.book.sorted(), filed(1..=4));
}

#[test]
fn a_models_question_is_answered_in_words_that_it_may_then_type() {
    use crate::scripted_model::{Scripted, act, file, say, set};
    let model = Scripted::new(|asked| match asked.text.contains("A person answered: Use SN-Z9") {
        _ if asked.page().contains("WC-") => crate::models::files_well(asked),
        true => act(&[set("Serial number", "SN-Z9"), set("Amount", "{amount}"), file("Submit")], "look"),
        false => say("ask", "Which serial number is the replacement's?"),
    });
    let claims = crate::models::loosely(Claims::plain(), &model, "");
    let mut terminal = Terminal::run(&claims, &sheet(1..=1), &[]);
    assert!(terminal.answer("Your answer", "Use SN-Z9").contains("replacement's"));
    assert!(terminal.ends_with("1 completed").contains("entered {serial_number} nowhere"));
    assert_eq!(claims.book.sorted(), ["SN-Z9 101"]);
}

#[test]
fn the_embedding_model_is_not_downloaded_without_a_yes() {
    let hub = Site::builder().start();
    let mut claims = Claims::with_page(&form("/save", "").replace("Submit", "Dispatch"), Book::save);
    claims.desk.set_env("HF_ENDPOINT", &hub.url("/"));
    let mut terminal = Terminal::run(&claims, &sheet(1..=2), &[]);
    terminal.answer("May I download", "n");
    terminal.ends_with("2 failed");
    assert!(hub.requests().is_empty());
}

#[cfg(feature = "full")]
#[test]
fn a_label_that_means_the_same_is_guessed_and_confirmed_once() {
    let page = form("/save", "").replace("Amount", "Money paid").replace("\"amount\"", "\"f2\"");
    let page = page.replace("<button>", r#"<label>Colour <input name="f3"></label><button>"#);
    let mut claims = Claims::with_page(&page, Book::save);
    claims.desk.set_env("STEADYHAND_EMBEDDING_MODEL", &std::env::var("STEADYHAND_EMBEDDING_MODEL").unwrap());
    claims.desk.write("rows.csv", sheet(1..=1)).run_rows(&[]).ended(&["blocked NO_REVIEWERS"]);
    let mut terminal = Terminal::run(&claims, &sheet(1..=2), &[]);
    assert!(terminal.answer("Is that right?", "y").contains("Money paid"));
    terminal.ends_with("2 completed");
    claims.desk.write("rows.csv", sheet(3..=3)).run_rows(&[]).ended(&["completed"]);
    let sums: Vec<_> =
        claims.site.posts("/save").iter().map(|post| post.field("f2").unwrap().to_owned()).collect();
    assert_eq!(sums, ["101", "102", "103"]);
}
