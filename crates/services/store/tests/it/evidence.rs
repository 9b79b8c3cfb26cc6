use std::fs;

use steadyhand_core::Code;
use steadyhand_core::evidence::{Evidence, RunStart, Status, Step};
use steadyhand_core::request::Field;
use steadyhand_store::Filter;
use tokio::sync::oneshot;

use crate::support::*;

on_both!(
    runs_are_listed_newest_first_and_filtered,
    a_run_is_found_by_a_unique_start_or_end_of_its_id,
    a_screenshot_is_given_out_only_if_it_is_the_signed_one,
    the_replay_holds_its_pictures_and_page_text_stays_text,
    many_writers_make_one_chain_and_claim_each_row_once,
);

async fn runs_are_listed_newest_first_and_filtered() {
    let home = Home::new();
    let store = home.open().await;
    record(&store, "a", Status::Completed).await;
    record(&store, "b", Status::Failed).await;
    store.begin(RunStart { tool: "Other".into(), tool_id: "other".into(), ..start("c") });
    store.flush().await.unwrap();

    let reader = home.open().await;
    let ids =
        async |filter| reader.list(&filter).await.unwrap().into_iter().map(|run| run.run).collect::<Vec<_>>();
    assert_eq!(ids(Filter::default()).await, ["c", "b", "a"]);
    assert_eq!(ids(Filter { status: Some(Status::Running), ..Filter::default() }).await, ["c"]);
    assert_eq!(ids(Filter { tool: Some("file CLAIM".into()), limit: Some(1), status: None }).await, ["b"]);
    let run = reader.list(&Filter::default()).await.unwrap().remove(2);
    assert_eq!((run.status, run.steps, run.outputs), (Status::Completed, 3, outputs("WC-1")));
}

async fn a_run_is_found_by_a_unique_start_or_end_of_its_id() {
    let home = Home::new();
    let store = home.open().await;
    for id in ["ab-1", "ab-12", "cd-3"] {
        record(&store, id, Status::Completed).await;
    }
    for (part, id) in [("ab-1", "ab-1"), ("12", "ab-12"), ("c", "cd-3")] {
        assert_eq!(store.get(part).await.unwrap().run, id);
    }
    for (part, code) in [("ab", Code::InvalidInput), ("%", Code::NotFound), ("", Code::NotFound)] {
        assert_eq!(store.get(part).await.unwrap_err().code, code);
        assert!(store.find(part).await.unwrap().is_none());
    }
    assert!(store.find("cd").await.unwrap().is_none());
    assert_eq!(store.find("cd-3").await.unwrap().unwrap().steps.len(), 3);
}

async fn a_screenshot_is_given_out_only_if_it_is_the_signed_one() {
    let home = Home::new();
    let store = home.open().await;
    let mut pictures = Vec::new();
    for id in ["a", "b"] {
        record(&store, id, Status::Completed).await;
        pictures.push(store.get(id).await.unwrap().steps.remove(2));
    }
    assert_eq!(store.screenshot("a", 3).await.unwrap().unwrap(), &*jpeg("a"));
    for (run, step) in [("a", 1), ("a", 4), ("c", 3)] {
        assert_eq!(store.screenshot(run, step).await.unwrap(), None);
    }
    let [a, b] = [0, 1].map(|index| pictures[index].screenshot_sha256.as_ref().unwrap());
    home.sql("evidence.db", &format!("UPDATE entries SET body = REPLACE(body, '{a}', '{b}')")).await;
    assert!(store.screenshot("a", 3).await.unwrap_err().message.contains("a record that was changed"));
    home.replace(pictures[1].screenshot.as_ref().unwrap(), Some(jpeg("x"))).await;
    assert!(store.screenshot("b", 3).await.unwrap_err().message.contains("run b was changed"));
}

#[tokio::test]
async fn a_slow_screenshot_holds_up_no_step_and_identical_ones_share_a_file() {
    let home = Home::new();
    let store = home.open().await;
    let (picture, taken) = oneshot::channel();
    store.begin(start("a"));
    store.steps("a", vec![step(1)], Some(Box::pin(async { taken.await.ok() })));
    store.steps("a", vec![step(2)], screenshot("same"));
    store.steps("a", vec![step(3)], Some(Box::pin(async { None })));
    store.end("a", end(Status::Completed));
    store.check().await.unwrap();
    while !store.get("a").await.is_ok_and(|run| run.status == Status::Completed) {}

    picture.send(jpeg("same")).unwrap();
    store.flush().await.unwrap();
    let files: Vec<_> = store.get("a").await.unwrap().steps.into_iter().map(|step| step.screenshot).collect();
    assert_eq!(fs::read(files[0].as_ref().unwrap()).unwrap(), &*jpeg("same"));
    assert_eq!(files[1..], [files[0].clone(), None]);
}

#[tokio::test]
async fn a_failed_write_fails_every_later_check() {
    let home = Home::new();
    let store = home.open().await;
    fs::write(home.path().join("screenshots"), "not a folder").unwrap();
    store.begin(start("a"));
    store.steps("a", vec![step(1)], screenshot("a"));
    assert_eq!(store.flush().await.unwrap_err().code, Code::StoreFailed);
    assert_eq!(store.check().await.unwrap_err().code, Code::StoreFailed);
    assert_eq!(store.get("a").await.unwrap().steps.len(), 1);

    let store = home.open().await;
    home.sql("evidence.db", "DELETE FROM runs; DROP TABLE runs").await;
    store.begin(start("b"));
    assert!(store.flush().await.is_err() && store.check().await.is_err());
}

async fn the_replay_holds_its_pictures_and_page_text_stays_text() {
    let home = Home::new();
    let store = home.open().await;
    let text = || "</title><script>\"x\"</script>".to_owned();
    store.begin(RunStart {
        tool: text(),
        instructions: text(),
        inputs: [(text(), text())].into(),
        ..start("a")
    });
    let fields = vec![Field { name: text(), value: text() }];
    let marked_up = Step {
        target: text(),
        value: Some(text()),
        reason: text(),
        result: text(),
        url: text(),
        fields,
        ..step(1)
    };
    store.steps("a", vec![marked_up, step(2)], screenshot("a"));
    store.flush().await.unwrap();

    let run = store.get("a").await.unwrap();
    let html = store.replay(&run).await.unwrap();
    assert!(!html.contains("<script") && html.contains("&lt;script&gt;"));
    assert_eq!(html.matches("data:image/jpeg;base64,").count(), 1);
    assert_eq!(html.matches("left:25.00%;top:25.00%").count(), 2);

    home.replace(run.steps[0].screenshot.as_ref().unwrap(), Some(jpeg("swapped"))).await;
    assert!(store.replay(&run).await.unwrap().contains("The screenshot was changed."));
}

async fn many_writers_make_one_chain_and_claim_each_row_once() {
    use steadyhand_core::journal::Journal;
    let home = Home::new();
    let stores = [home.open().await, home.open().await, home.open().await];
    let file_rows = async |store: &steadyhand_store::Store| {
        let mut granted = 0;
        for row in 0..10 {
            let run = format!("{}-{row}", store.owner());
            store.begin(RunStart { tool: "With\0NUL".into(), ..start(&run) });
            granted += usize::from(store.claim(&claim(&run, &row.to_string())).await.unwrap().is_none());
            store.steps(&run, vec![step(1)], screenshot("same"));
            store.end(&run, end(Status::Completed));
        }
        store.flush().await.unwrap();
        granted
    };
    assert_eq!(futures_util::future::join_all(stores.iter().map(file_rows)).await.iter().sum::<usize>(), 10);
    let audit = stores[0].audit(None).await.unwrap();
    assert_eq!((audit.runs, audit.entries, audit.findings), (30, 120, vec![]));
    assert!(stores[0].find("\0").await.unwrap().is_none());
}

#[cfg(unix)]
#[tokio::test]
async fn nobody_else_can_read_the_home() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    let store = home.open().await;
    record(&store, "a", Status::Completed).await;
    for path in home.files_and_folders() {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}
