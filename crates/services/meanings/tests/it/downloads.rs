use crate::support::{Hub, VOCABULARY, embeddings, file, strings, weights};
use std::fs;
use std::time::Duration;
use steadyhand_core::model::Meanings;
use steadyhand_meanings::{Embeddings, MOST_LABELS, NAME, Offer, Presence, download, presence};
use steadyhand_testkit::{Response, Site};

async fn compare(model: &Embeddings) -> Option<Vec<f32>> {
    model.nearness("first_name", &strings(&["First name", "Last name"])).await
}

#[tokio::test]
async fn nothing_happens_before_the_first_comparison() {
    let hub = Hub::sound();
    let (model, person) = embeddings(&hub.settings, true);
    assert!(!model.is_at_hand());
    assert_eq!(model.nearness("name", &[]).await, Some(vec![]));
    assert_eq!(model.nearness("name", &vec!["name".into(); MOST_LABELS + 1]).await, None);
    assert_eq!(presence(&hub.settings).await, Ok(Presence::Absent(hub.folder())));
    assert!(person.offers.lock().is_empty() && !hub.folder().exists());
    assert_eq!(hub.site.connections(), 0);
}

#[tokio::test]
async fn a_no_sends_nothing_and_is_not_asked_again() {
    let hub = Hub::sound();
    let (model, person) = embeddings(&hub.settings, false);
    assert_eq!(tokio::join!(compare(&model), compare(&model)), (None, None));
    assert_eq!(compare(&model).await, None);
    assert_eq!(person.offers.lock().len(), 1);
    assert!(person.failures.lock().is_empty() && !hub.folder().exists());
    assert_eq!(hub.site.connections(), 0);
}

#[tokio::test]
async fn a_yes_downloads_once_for_this_process_and_the_next() {
    let mut hub = Hub::sound();
    hub.settings.endpoint = hub.site.url_on("127.0.0.1", "");
    let (model, person) = embeddings(&hub.settings, true);
    let scores = compare(&model).await.unwrap();
    assert!(scores[0] > 0.9999 && scores[1] < scores[0], "{scores:?}");
    let bytes = (VOCABULARY.len() + weights().len()) as u64;
    let host = format!("127.0.0.1:{}", hub.site.port());
    assert_eq!(*person.offers.lock(), [Offer { name: NAME, host, bytes, folder: hub.folder() }]);
    let progress = person.progress.lock().clone();
    assert!(progress.is_sorted() && progress.ends_with(&[(bytes, bytes)]), "{progress:?}");
    assert_eq!(hub.saved(), ["model.safetensors", "vocab.txt"]);

    let (next, person) = embeddings(&hub.settings, false);
    assert!(next.is_at_hand());
    assert_eq!(compare(&next).await, Some(scores));
    assert_eq!(presence(&hub.settings).await, Ok(Presence::Ready(hub.folder())));
    assert!(person.offers.lock().is_empty());
    assert_eq!(hub.site.requests_to("/weights").len(), 1);
}

async fn fails_once(reply: fn() -> Response, expected: &str) {
    let hub = Hub::serving(Site::builder(), reply);
    let (model, person) = embeddings(&hub.settings, true);
    assert_eq!((compare(&model).await, compare(&model).await), (None, None));
    assert!(!model.is_at_hand());
    let failures = person.failures.lock();
    assert!(failures.len() == 1 && failures[0].contains(expected), "{failures:?}");
    assert_eq!(hub.site.requests_to("/weights").len(), 1);
    assert_eq!(hub.saved(), ["vocab.txt"]);
}

#[tokio::test]
async fn a_file_with_another_hash_is_not_kept() {
    fails_once(|| file(vec![0; weights().len()]), "SHA-256").await;
}

#[tokio::test]
async fn a_cut_connection_leaves_no_part_of_the_file() {
    fails_once(|| file(weights()).cut_off(), "model.safetensors could not be downloaded").await;
}

#[tokio::test]
async fn an_oversized_file_is_abandoned() {
    fails_once(|| file(weights().repeat(2)), "larger").await;
}

#[tokio::test]
async fn a_refusal_is_reported_with_its_status() {
    fails_once(|| Response::empty(403), "403").await;
}

#[tokio::test]
async fn a_mirrors_password_is_never_shown() {
    let mut hub = Hub::serving(Site::builder(), Response::hang_up);
    hub.settings.endpoint = hub.settings.endpoint.replace("://", "://clerk:hunter2@");
    let (model, person) = embeddings(&hub.settings, true);
    assert_eq!(compare(&model).await, None);
    let shown = format!("{:?} {:?}", person.offers.lock(), person.failures.lock());
    assert!(shown.contains("could not be downloaded") && !shown.contains("hunter2"), "{shown}");
}

#[tokio::test]
async fn a_damaged_file_is_named_and_left_alone_until_it_is_deleted() {
    let hub = Hub::sound();
    let path = download(&hub.settings, |_, _| ()).await.unwrap().join("model.safetensors");
    for damaged in [vec![7; weights().len()], vec![7; 10]] {
        fs::write(&path, &damaged).unwrap();
        let (model, person) = embeddings(&hub.settings, true);
        assert_eq!(compare(&model).await, None);
        assert!(!model.is_at_hand() && person.offers.lock().is_empty());
        let problem = presence(&hub.settings).await.unwrap_err();
        assert!(problem.message.starts_with(&format!("{} is damaged", path.display())), "{problem}");
        assert_eq!(*person.failures.lock(), [problem.message.as_str()]);
        assert_eq!(download(&hub.settings, |_, _| ()).await, Err(problem));
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    fs::remove_file(&path).unwrap();
    fs::write(path.with_added_extension("partial"), weights().repeat(2)).unwrap();
    download(&hub.settings, |_, _| ()).await.unwrap();
    assert_eq!(fs::read(&path).unwrap(), weights());
    assert_eq!(hub.saved(), ["model.safetensors", "vocab.txt"]);
}

/// Each opens the lock file for itself, as two processes would.
#[tokio::test]
async fn two_downloads_at_once_take_turns() {
    let hub = Hub::serving(Site::builder(), || file(weights()).after(Duration::from_millis(300)));
    let both = tokio::join!(download(&hub.settings, |_, _| ()), download(&hub.settings, |_, _| ()));
    assert_eq!(both, (Ok(hub.folder()), Ok(hub.folder())));
    assert_eq!(hub.site.requests_to("/weights").len(), 1);
    assert_eq!(presence(&hub.settings).await, Ok(Presence::Ready(hub.folder())));
}

#[tokio::test]
async fn a_caller_who_gives_up_causes_no_second_question() {
    let hub = Hub::serving(Site::builder(), || file(weights()).after(Duration::from_secs(1)));
    let (model, person) = embeddings(&hub.settings, true);
    tokio::select! {
        _ = compare(&model) => (),
        _ = hub.site.arrival("/weights") => (),
    }
    assert!(compare(&model).await.is_some());
    assert_eq!((person.offers.lock().len(), hub.site.requests_to("/weights").len()), (1, 1));
}

#[tokio::test]
async fn a_private_authority_is_trusted_only_when_named() {
    let mut hub = Hub::serving(Site::builder().https(), || file(weights()));
    let untrusted = download(&hub.settings, |_, _| ()).await.unwrap_err();
    assert!(untrusted.message.contains("certificate"), "{untrusted}");

    let ca_file = hub.scratch.path().join("ca.pem");
    hub.settings.ca_file = Some(ca_file.clone());
    let unread = download(&hub.settings, |_, _| ()).await.unwrap_err();
    assert!(unread.message.contains("ca.pem"), "{unread}");

    fs::write(ca_file, hub.site.ca_pem()).unwrap();
    assert_eq!(download(&hub.settings, |_, _| ()).await, Ok(hub.folder()));
}

#[tokio::test]
async fn a_wrong_endpoint_is_reported_with_no_question() {
    let mut hub = Hub::sound();
    hub.settings.endpoint = "not an address".into();
    let (model, person) = embeddings(&hub.settings, true);
    assert_eq!(compare(&model).await, None);
    assert!(person.offers.lock().is_empty() && person.failures.lock()[0].contains("HF_ENDPOINT"));
}

#[tokio::test]
async fn long_labels_are_cut_and_unknown_ones_are_near_nothing() {
    let hub = Hub::sound();
    let (model, _) = embeddings(&hub.settings, true);
    let long = "name ".repeat(100_000);
    let scores = model.nearness(&long, &strings(&[&format!("{long} last"), "", "🙂"])).await.unwrap();
    assert!(scores[0] > 0.9999 && scores[1..] == [0.0, 0.0], "{scores:?}");
    assert_eq!(model.nearness("🙃", &strings(&["🙂"])).await, Some(vec![0.0]));
}
