use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use secrecy::ExposeSecret;
use steadyhand_core::secrets::Secrets;
use steadyhand_secrets::Credentials;
use tempfile::{TempDir, tempdir};

use crate::support::*;

/// A home with a secret of every kind, and a process that has had it open from the start.
struct Filled {
    home: TempDir,
    running: Credentials,
    sealed: String,
}

impl Filled {
    async fn new() -> Self {
        let home = tempdir().unwrap();
        let running = open(home.path(), &[]);
        for credentials in [&running, &running.of_person("ann").unwrap()] {
            credentials.add(portal(text("password"))).await.unwrap();
            credentials.keep_session("portal.test", "cookie".into()).await.unwrap();
        }
        Self { sealed: running.seal("tool", &"hush".into()).unwrap(), home, running }
    }

    async fn assert_all_opens(&self) {
        for shared in [&self.running, &open(self.home.path(), &[])] {
            assert_eq!(shared.signing_seed(), self.running.signing_seed());
            assert_eq!(shared.unseal_text("tool", &self.sealed).unwrap().expose_secret(), "hush");
            for credentials in [shared, &shared.of_person("ann").unwrap()] {
                assert_eq!(password(credentials, "portal.test").await.unwrap(), "password");
                assert_eq!(
                    credentials.session("portal.test").await.unwrap().unwrap().expose_secret(),
                    "cookie"
                );
            }
        }
    }

    fn key_files(&self) -> [String; 2] {
        KEY_FILES.map(|name| fs::read_to_string(self.home.path().join(name)).unwrap())
    }

    fn put_key_files(&self, contents: [&str; 2]) {
        for (name, text) in KEY_FILES.iter().zip(contents) {
            fs::write(self.home.path().join(name), text).unwrap();
        }
    }
}

const KEY_FILES: [&str; 2] = ["secrets/master.key", "secrets/data.keys"];

#[tokio::test]
async fn after_a_rotation_all_opens_but_not_with_the_old_keys() {
    let filled = Filled::new().await;
    let [old_master, old_data] = filled.key_files();
    open(filled.home.path(), &[]).rotate_key().unwrap();
    let newer = filled.running.seal("tool", &"newer".into()).unwrap();
    filled.assert_all_opens().await;

    filled.put_key_files([&old_master, &filled.key_files()[1]]);
    assert!(Credentials::open(filled.home.path()).err().unwrap().message.contains("it is an old key"));

    filled.put_key_files([&old_master, &old_data]);
    let with_old_keys = open(filled.home.path(), &[]);
    assert!(with_old_keys.unseal_text("tool", &newer).is_err());
    for credentials in [&with_old_keys, &with_old_keys.of_person("ann").unwrap()] {
        assert!(password(credentials, "portal.test").await.is_err());
        assert!(credentials.session("portal.test").await.unwrap().is_none());
    }
}

#[tokio::test]
async fn a_rotation_that_stopped_after_any_write_loses_nothing_and_can_be_done_again() {
    for writes in 1..=3 {
        let (filled, twin) = (Filled::new().await, tempdir().unwrap());
        let [old_master, old_data] = filled.key_files();
        // The twin's rotation gives the files that this home's would have written.
        fs::create_dir(twin.path().join("secrets")).unwrap();
        for name in KEY_FILES {
            fs::copy(filled.home.path().join(name), twin.path().join(name)).unwrap();
        }
        open(twin.path(), &[]).rotate_key().unwrap();
        let [master, data] = KEY_FILES.map(|name| fs::read_to_string(twin.path().join(name)).unwrap());
        let both = old_data + &data;
        filled.put_key_files([[&*old_master, &both], [&master, &both], [&master, &data]][writes - 1]);

        filled.assert_all_opens().await;
        let meanwhile = filled.running.seal("tool", &"meanwhile".into()).unwrap();
        filled.running.rotate_key().unwrap();
        filled.assert_all_opens().await;
        assert!(filled.running.unseal_text("tool", &meanwhile).is_ok());
        assert_eq!(filled.key_files()[1].lines().count(), 1);
    }
}

#[tokio::test]
async fn a_process_works_on_while_another_rotates_and_is_killed() {
    const HOME: &str = "SECRETS_TEST_HOME";
    if let Some(home) = env::var_os(HOME) {
        let credentials = open(Path::new(&home), &[]);
        println!("ready");
        return (0..500).for_each(|_| credentials.rotate_key().unwrap());
    }
    let filled = Filled::new().await;
    let (first_keys, mut sealed) = (filled.key_files(), Vec::new());
    for moment in 0..12 {
        let mut child = Command::new(env::current_exe().unwrap())
            .args([
                "--exact",
                "rotation::a_process_works_on_while_another_rotates_and_is_killed",
                "--nocapture",
            ])
            .env(HOME, filled.home.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("ready")));
        while filled.key_files() == first_keys && child.try_wait().unwrap().is_none() {}
        filled.running.keep_session("portal.test", "cookie".into()).await.unwrap();
        sealed.push(filled.running.seal("tool", &"meanwhile".into()).unwrap());
        filled.assert_all_opens().await;
        thread::sleep(Duration::from_millis(moment));
        child.kill().unwrap();
        child.wait().unwrap();
        filled.assert_all_opens().await;
    }
    assert_ne!(filled.key_files(), first_keys);
    assert!(sealed.iter().all(|sealed| filled.running.unseal_text("tool", sealed).is_ok()));
}
