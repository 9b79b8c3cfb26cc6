use std::fs;
use std::path::{Path, PathBuf};

use secrecy::ExposeSecret;
use steadyhand_core::Code;
use steadyhand_core::journal::digest;
use steadyhand_core::secrets::Secrets;
use tempfile::tempdir;

use crate::support::*;

fn folder(home: &Path, person: &str) -> PathBuf {
    home.join("secrets/people").join(digest(person))
}

#[tokio::test]
async fn one_persons_files_do_not_open_for_another_or_for_the_home() {
    let home = tempdir().unwrap();
    let shared = open(home.path(), &[]);
    let (ann, bob) = (shared.of_person("ann").unwrap(), shared.of_person("../bob").unwrap());
    ann.add(portal(text("hers"))).await.unwrap();
    ann.keep_session("portal.test", "her cookie".into()).await.unwrap();
    assert!(bob.list().await.unwrap().is_empty() && shared.list().await.unwrap().is_empty());

    for (other, place) in [(&bob, folder(home.path(), "../bob")), (&shared, home.path().join("secrets"))] {
        for file in fs::read_dir(folder(home.path(), "ann")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), place.join(file.file_name())).unwrap();
        }
        assert_eq!(password(other, "portal.test").await.unwrap_err().code, Code::StoreFailed);
        assert!(other.session("portal.test").await.unwrap().is_none());
    }
    assert_eq!(password(&bob.of_person("ann").unwrap(), "portal.test").await.unwrap(), "hers");
    assert!(shared.of_person(" ").is_err());
}

#[tokio::test]
async fn forgetting_removes_no_more_than_was_asked() {
    let home = tempdir().unwrap();
    let shared = open(home.path(), &[]);
    let (ann, bob) = (shared.of_person("ann").unwrap(), shared.of_person("bob").unwrap());
    for credentials in [&shared, &ann, &bob] {
        credentials.add(portal(text("secret"))).await.unwrap();
        for site in ["one.test", "two.test"] {
            credentials.keep_session(site, "cookie".into()).await.unwrap();
        }
    }
    for _ in 0..2 {
        bob.forget_session("one.test").unwrap();
    }
    assert!(ann.session("one.test").await.unwrap().is_some());
    assert!(bob.session("one.test").await.unwrap().is_none());
    assert!(bob.session("two.test").await.unwrap().is_some());
    assert!(shared.session("one.test").await.unwrap().is_some());
    assert_eq!(password(&bob, "portal.test").await.unwrap(), "secret");
}

#[tokio::test]
async fn a_person_cannot_use_the_homes_way_into_a_vault() {
    let home = tempdir().unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let reference = format!("http://{}/v1/secret/data/portal#password", listener.local_addr().unwrap());
    let ann = open(home.path(), &[("VAULT_TOKEN", "the home's")]).of_person("ann").unwrap();
    assert!(
        ann.add(portal(vault(&reference))).await.unwrap_err().message.contains("cannot be read from a vault")
    );
}

#[test]
fn sealed_text_opens_only_with_its_context_person_and_home() {
    let (home, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    let shared = open(home.path(), &[]);
    let sealed = shared.seal("tool 1", &"hush".into()).unwrap();
    assert_eq!(open(home.path(), &[]).unseal_text("tool 1", &sealed).unwrap().expose_secret(), "hush");
    assert!(shared.unseal_text("tool 2", &sealed).is_err());
    assert!(shared.unseal_text("tool 1", &sealed[4..]).is_err());
    assert!(shared.of_person("ann").unwrap().unseal_text("tool 1", &sealed).is_err());
    assert!(open(elsewhere.path(), &[]).unseal_text("tool 1", &sealed).is_err());
}
