use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use sqlx::{Connection, Executor, SqliteConnection};
use steadyhand_core::Code;
use steadyhand_core::evidence::{Evidence, Status};
use steadyhand_core::journal::{Claim, Journal, Scope, Settlement, State};
use steadyhand_core::secrets::Secrets;
use steadyhand_secrets::Credentials;
use steadyhand_store::{Filter, Store};
use tempfile::{TempDir, tempdir};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::archive::LABEL;
use crate::Home;

fn passphrase() -> SecretString {
    "twelve chars".into()
}

fn typed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn scope() -> Scope {
    Scope { tool_id: "claims".into(), site: "portal.test".into() }
}

async fn open(path: PathBuf) -> Home {
    let credentials = Credentials::open(&path).unwrap();
    Home { store: Store::open(&path, credentials.signing_seed()).await.unwrap(), path, credentials }
}

async fn team(home: &Path) -> SqliteConnection {
    let options = SqliteConnectOptions::new().filename(home.join("team.db")).create_if_missing(true);
    let mut team =
        SqliteConnection::connect_with(&options.journal_mode(SqliteJournalMode::Wal)).await.unwrap();
    team.execute("CREATE TABLE IF NOT EXISTS done (run TEXT)").await.unwrap();
    team
}

/// In the engine's order: the claim is settled before the end is recorded.
async fn file_row(store: &Store, run: &str) {
    let now = Timestamp::now();
    store.begin(typed(json!({
        "id": run, "tool": "Claims", "tool_id": "claims", "instructions": "", "inputs": {}, "started_at": now,
    })));
    let step = typed(json!({
        "number": 1, "kind": "click", "target": "Save", "fields": [], "reason": "", "verdict": "allow",
        "result": "", "url": "", "started_at": now, "duration_ms": 1,
    }));
    store.steps(run, vec![step], Some(Box::pin(std::future::ready(Some(run.as_bytes().into())))));
    let claim = Claim {
        scope: scope(),
        key: run.into(),
        values: Default::default(),
        run: run.into(),
        replaces: None,
    };
    assert!(store.claim(&claim).await.unwrap().is_none());
    store.settle(run, &Settlement::Filed(Default::default())).await.unwrap();
    store.end(run, typed(json!({ "status": "completed", "outputs": {}, "ended_at": now })));
    store.check().await.unwrap();
}

async fn runs(home: &Home) -> Value {
    json!(home.store.list(&Filter::default()).await.unwrap())
}

async fn assert_intact(home: &Home) {
    assert_eq!(home.store.audit(None).await.unwrap().findings, []);
}

fn names(folder: &Path) -> BTreeSet<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

type Entries = Vec<(String, Vec<u8>)>;

fn entries(file: &Path) -> Entries {
    let mut zip = ZipArchive::new(File::open(file).unwrap()).unwrap();
    let count = zip.len();
    let read = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(read).collect()
}

fn zipped(entries: Entries) -> Vec<u8> {
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A folder with `home`, which has filed one row, and `backup.zip` of it.
async fn backed_up() -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let (home, backup) = (open(folder.path().join("home")).await, folder.path().join("backup.zip"));
    file_row(&home.store, "a").await;
    home.back_up(&backup, &passphrase()).await.unwrap();
    (folder, backup)
}

#[tokio::test]
async fn a_restored_home_has_all_that_the_first_had() {
    const FILES: [&str; 4] =
        ["models.yaml", "recipes/one.json", "uploads/1/Zoë's sheet.csv", "downloads/a/Cargo.lock"];
    let folder = tempdir().unwrap();
    let (home, backup) = (open(folder.path().join("home")).await, folder.path().join("backup.zip"));
    for name in FILES {
        fs::create_dir_all(home.path.join(name).parent().unwrap()).unwrap();
        fs::write(home.path.join(name), name).unwrap();
    }
    let sealed = home.credentials.seal("tool", &"hush".into()).unwrap();
    home.credentials.of_person("ann").unwrap().keep_session("portal.test", "cookie".into()).await.unwrap();
    file_row(&home.store, "a").await;
    home.rotate_key().await.unwrap();
    file_row(&home.store, "b").await;
    home.store.purge(&["b".into()], "old").await.unwrap();
    home.store.log(json!("signed in"));
    home.back_up(&backup, &passphrase()).await.unwrap();

    let master_key = fs::read_to_string(home.path.join("secrets/master.key")).unwrap();
    for (name, bytes) in entries(&backup) {
        assert!(!String::from_utf8_lossy(&bytes).contains(&master_key), "{name}");
        let is_transient = name.starts_with("owners") || name.ends_with("lock") || name.contains(".db-");
        assert!(!is_transient || FILES.contains(&&*name), "{name}");
    }
    let into = folder.path().join("restored");
    fs::create_dir(&into).unwrap();
    Home::restore(&backup, &into, &passphrase()).await.unwrap();
    assert_eq!(Vec::from_iter(names(folder.path())), ["backup.zip", "home", "restored"]);

    let restored = open(into).await;
    assert_eq!(runs(&restored).await, runs(&home).await);
    assert_intact(&restored).await;
    assert_eq!(restored.store.screenshot("a", 1).await.unwrap().unwrap(), b"a");
    assert_eq!(restored.store.events(None, false, 9).await.unwrap()[0].1, "signed in");
    assert_eq!(restored.credentials.unseal_text("tool", &sealed).unwrap().expose_secret(), "hush");
    assert!(restored.credentials.of_person("ann").unwrap().session("portal.test").await.unwrap().is_some());
    for name in FILES {
        assert_eq!(fs::read_to_string(restored.path.join(name)).unwrap(), name);
    }
    #[cfg(unix)]
    for path in [backup, restored.path.join("uploads"), restored.path.join("evidence.db"), restored.path] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_taken_while_rows_are_filed_passes_its_audit_and_forgets_no_commit() {
    let folder = tempdir().unwrap();
    let (home, stop) = (open(folder.path().join("home")).await, Arc::new(AtomicBool::new(false)));
    let mut connection = team(&home.path).await;
    let (server, stopped) = (open(home.path.clone()).await, stop.clone());
    let (started, has_started) = tokio::sync::oneshot::channel();
    let filing = tokio::spawn(async move {
        let mut started = Some(started);
        for row in (0..100_000).take_while(|_| !stopped.load(Ordering::Relaxed)) {
            let run = format!("run-{row}");
            file_row(&server.store, &run).await;
            sqlx::query("INSERT INTO done VALUES ($1)").bind(run).execute(&mut connection).await.unwrap();
            started.take().map(|started| started.send(()));
        }
    });
    has_started.await.unwrap();
    let backups = ["1.zip", "2.zip", "3.zip"].map(|name| folder.path().join(name));
    for backup in &backups {
        let passphrase = passphrase();
        tokio::try_join!(home.back_up(backup, &passphrase), home.rotate_key()).unwrap();
    }
    stop.store(true, Ordering::Relaxed);
    filing.await.unwrap();

    for backup in &backups {
        Home::restore(backup, &backup.with_extension(""), &passphrase()).await.unwrap();
        let restored = open(backup.with_extension("")).await;
        assert_intact(&restored).await;
        let runs = restored.store.list(&Filter::default()).await.unwrap();
        assert!(runs.iter().all(|run| run.status != Status::Running));
        let mut done: Vec<String> = sqlx::query_scalar("SELECT run FROM done")
            .fetch_all(&mut team(&restored.path).await)
            .await
            .unwrap();
        assert!(!done.is_empty());
        done.extend(runs.into_iter().filter(|run| run.status == Status::Completed).map(|run| run.run));
        for run in done {
            let record = restored.store.lookup(&scope(), &run).await.unwrap();
            assert!(matches!(record.unwrap().state, State::Filed(_)), "{run}");
        }
    }
}

#[tokio::test]
async fn a_claim_that_the_copied_evidence_missed_is_restored_as_unknown() {
    let folder = tempdir().unwrap();
    let (home, backup) = (open(folder.path().join("home")).await, folder.path().join("backup.zip"));
    let claim = Claim {
        scope: scope(),
        key: "a".into(),
        values: Default::default(),
        run: "a".into(),
        replaces: None,
    };
    home.store.claim(&claim).await.unwrap();
    home.back_up(&backup, &passphrase()).await.unwrap();
    Home::restore(&backup, &folder.path().join("new/home"), &passphrase()).await.unwrap();
    let restored = open(folder.path().join("new/home")).await;
    assert_eq!(restored.store.find("a").await.unwrap().unwrap().status, Status::Unknown);
    assert_intact(&restored).await;
}

#[tokio::test]
async fn a_damaged_backup_leaves_nothing_behind() {
    let (folder, backup) = backed_up().await;
    let (whole, sound) = (fs::read(&backup).unwrap(), entries(&backup));
    let without = |name: &str| zipped(sound.iter().filter(|entry| entry.0 != name).cloned().collect());
    let with = |name: &str| zipped([vec![(name.into(), b"more".into())], sound.clone()].concat());
    let mut flipped = whole.clone();
    flipped[100] ^= 1;
    let outside = folder.path().join("outside");
    for (bytes, why) in [
        (b"no zip".to_vec(), "is not a backup"),
        (whole[..whole.len() / 2].to_vec(), "is damaged"),
        (flipped, "is damaged"),
        (without(LABEL), "no label"),
        (without("journal.db"), "not those that were backed up"),
        (with("models.yaml"), "not those that were backed up"),
        (with("../outside"), "points outside"),
        (with(outside.to_str().unwrap()), "points outside"),
    ] {
        fs::write(&backup, bytes).unwrap();
        let refusal = Home::restore(&backup, &folder.path().join("new"), &passphrase()).await.unwrap_err();
        assert!(refusal.message.contains(why), "{why}: {refusal}");
        assert_eq!(Vec::from_iter(names(folder.path())), ["backup.zip", "home"]);
    }
}

#[tokio::test]
async fn a_wrong_passphrase_or_place_is_refused() {
    let (folder, backup) = backed_up().await;
    let (home, before) = (open(folder.path().join("home")).await, fs::read(&backup).unwrap());
    for (refused, why) in [
        (Home::restore(&backup, &folder.path().join("new"), &"twelve charz".into()).await, "this passphrase"),
        (Home::restore(&backup, &home.path, &passphrase()).await, "is not empty"),
        (home.back_up(&backup, &"ëlëvën chär".into()).await, "12 characters"),
        (home.back_up(&home.path.join("backup.zip"), &passphrase()).await, "inside the home"),
    ] {
        let refusal = refused.unwrap_err();
        assert!(refusal.code == Code::InvalidInput && refusal.message.contains(why), "{refusal}");
    }
    assert_eq!(Vec::from_iter(names(folder.path())), ["backup.zip", "home"]);
    assert_eq!(fs::read(&backup).unwrap(), before);
}
