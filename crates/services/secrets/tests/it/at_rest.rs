use std::{fs, thread};

use secrecy::ExposeSecret;
use steadyhand_core::Code;
use steadyhand_core::redact::Redactor;
use steadyhand_core::secrets::Secrets;
use steadyhand_secrets::{Credentials, NewCredential};
use tempfile::tempdir;

use crate::support::*;

const PASSWORD: &str = " p&ss\"wörd\\ 7 ";

#[tokio::test]
async fn secrets_come_back_exactly_and_are_in_no_file() {
    let home = tempdir().unwrap();
    let new = NewCredential { totp: Some(text(TOTP)), ..portal(text(PASSWORD)) };
    assert!(!format!("{new:?}").contains(TOTP));
    open(home.path(), &[]).add(new).await.unwrap();
    open(home.path(), &[]).keep_session("portal.test:8443", "cookie=12345678".into()).await.unwrap();

    let credentials = open(home.path(), &[]);
    assert_eq!(password(&credentials, "Portal.TEST").await.unwrap(), PASSWORD);
    assert_eq!(
        credentials.session("portal.test:8443").await.unwrap().unwrap().expose_secret(),
        "cookie=12345678"
    );
    assert!(credentials.session("portal.test").await.unwrap().is_none());
    assert!(!Redactor::new([PASSWORD, TOTP, "cookie=12345678"]).appears_in(&on_disk(home.path())));
    #[cfg(unix)]
    for file in fs::read_dir(home.path().join("secrets")).unwrap() {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[tokio::test]
async fn adding_again_replaces_the_same_name_or_account() {
    let home = tempdir().unwrap();
    let credentials = open(home.path(), &[]);
    let named = |name: &str, password| NewCredential { name: Some(name.into()), ..portal(text(password)) };
    assert!(credentials.add(named("Partner", "one")).await.unwrap().replaced.is_none());
    assert_eq!(credentials.add(portal(text("two"))).await.unwrap().replaced.unwrap().name, "Partner");
    credentials.add(NewCredential { username: "bob".into(), ..named("Other", "three") }).await.unwrap();
    assert_eq!(password(&credentials, "Partner").await.unwrap(), "two");

    credentials.remove("partner").unwrap();
    assert_eq!(credentials.sign_in("Partner").await.unwrap_err().code, Code::CredentialNoMatch);
    assert_eq!(
        credentials.list().await.unwrap().iter().map(|info| &info.name).collect::<Vec<_>>(),
        ["Other"]
    );
}

#[tokio::test]
async fn a_password_cannot_be_moved_to_another_site() {
    let home = tempdir().unwrap();
    let credentials = open(home.path(), &[]);
    credentials.add(NewCredential { name: Some("Partner".into()), ..portal(text(PASSWORD)) }).await.unwrap();
    let file = home.path().join("secrets/credentials.json");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("portal.test", "other.test")).unwrap();
    assert!(credentials.sign_in("Partner").await.unwrap_err().message.contains("was edited"));
}

#[tokio::test]
async fn first_starts_at_once_agree_on_the_key_and_lose_no_credential() {
    let home = tempdir().unwrap();
    let start = |number: u32| {
        let credentials = Credentials::open(home.path()).unwrap();
        let new = NewCredential { name: Some(number.to_string()), ..portal(text(PASSWORD)) };
        tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap()
            .block_on(credentials.add(new))
            .unwrap();
        credentials.signing_seed()
    };
    let seeds: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|number| scope.spawn(move || start(number))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let credentials = open(home.path(), &[]);
    assert_eq!(seeds, [credentials.signing_seed(); 8]);
    assert_eq!(credentials.list().await.unwrap().len(), 8);
    assert_ne!(open(tempdir().unwrap().path(), &[]).signing_seed(), seeds[0]);
}

#[test]
fn a_damaged_or_missing_key_is_never_replaced() {
    let home = tempdir().unwrap();
    open(home.path(), &[]);
    fs::write(home.path().join("secrets/master.key"), "abc").unwrap();
    assert!(Credentials::open(home.path()).err().unwrap().message.contains("master.key is damaged"));
    assert_eq!(fs::read(home.path().join("secrets/master.key")).unwrap(), b"abc");
    fs::remove_file(home.path().join("secrets/master.key")).unwrap();
    assert!(Credentials::open(home.path()).err().unwrap().message.contains("master.key is missing"));
}

#[tokio::test]
async fn no_code_is_given_out_twice() {
    let home = tempdir().unwrap();
    let totp = Some(text(&format!("otpauth://totp/ann?secret={TOTP}&period=1&digits=8")));
    let (one, other) = (open(home.path(), &[]), open(home.path(), &[]));
    one.add(NewCredential { totp, ..portal(text(PASSWORD)) }).await.unwrap();
    let (first, second) = tokio::try_join!(one.code("portal.test"), other.code("portal.test")).unwrap();
    assert_ne!(first.expose_secret(), second.expose_secret());

    one.add(portal(text(PASSWORD))).await.unwrap();
    assert_eq!(one.code("portal.test").await.unwrap_err().code, Code::AuthRequired);
}

#[tokio::test]
async fn another_account_for_a_site_replaces_none_unasked() {
    let home = tempdir().unwrap();
    let credentials = open(home.path(), &[]);
    let first = credentials.add(portal(text("hers"))).await.unwrap().info;
    let other = || NewCredential { username: "bob".into(), ..portal(text("his")) };
    assert!(credentials.add(other()).await.err().unwrap().message.contains("To keep both"));
    assert_eq!(password(&credentials, &first.name).await.unwrap(), "hers");
    credentials.add(NewCredential { name: Some(first.name.clone()), ..other() }).await.unwrap();
    assert_eq!(password(&credentials, &first.name).await.unwrap(), "his");
}
