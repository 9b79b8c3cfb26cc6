//! `steadyhand credentials`, judged by what a run would be given.

use std::io::{Seek, Write};
use std::process::Command;

use secrecy::ExposeSecret;
use steadyhand_core::secrets::Secrets;
use steadyhand_runtime::secrets::Credentials;

use crate::harness::Desk;

pub fn steadyhand(desk: &Desk, arguments: &str) -> Command {
    desk.command(&arguments.split(' ').collect::<Vec<_>>())
}

/// The exit code, and standard output followed by standard error.
pub fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn add(desk: &Desk, arguments: &str, input: &str) -> (i32, String) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    outcome(steadyhand(desk, &format!("credentials add --username ann {arguments}")).stdin(file))
}

#[tokio::test]
async fn a_piped_password_loses_only_its_line_ending_and_replaces_the_last() {
    let desk = Desk::new();
    for (input, password) in [("first", "first"), (" p&\"ö\t \n", " p&\"ö\t "), ("third \r\n", "third ")] {
        let (code, said) = add(&desk, "--site https://Portal.test:8443/login", input);
        assert!(code == 0 && !said.contains(password.trim()), "{said}");
        let credentials = Credentials::open(&desk.home()).unwrap();
        assert_eq!(credentials.sign_in("portal.test").await.unwrap().password.expose_secret(), password);
        assert_eq!(credentials.list().await.unwrap().len(), 1);
    }
}

#[test]
fn credentials_are_listed_without_secrets_and_removed_by_name() {
    let desk = Desk::new();
    let say = |arguments| outcome(&mut steadyhand(&desk, arguments));
    assert_eq!(
        add(&desk, "--site *.portal.test --name Partner --totp", "secret\njbsw y3dp ehpk 3pxp\n").0,
        0
    );
    assert_eq!(add(&desk, "--app Ledger", "secret\n").0, 0);
    assert_eq!(
        say("credentials list").1,
        "NAME     SITE OR APP    USERNAME  ONE-TIME CODES\n\
         Ledger   Ledger         ann       no\n\
         Partner  *.portal.test  ann       yes\n"
    );
    assert_eq!(say("credentials remove partner").0, 0);
    assert_eq!(say("credentials remove partner").0, 2);
    assert_eq!(
        say("credentials list --json").1,
        "{\"name\":\"Ledger\",\"site\":null,\"app\":\"Ledger\",\"username\":\"ann\",\"has_code\":false}\n"
    );
}

#[test]
fn bad_input_is_explained_and_stores_nothing() {
    let desk = Desk::new();
    for (arguments, input, reason) in [
        ("--site portal.test", "", "no line for it"),
        ("--site portal.test", "\n", "password is empty"),
        ("--site portal.test", &"x".repeat(70_000), "longer than 64 kB"),
        ("--site portal.test --totp", "secret\n", "one-time codes could not be read"),
        ("--site portal.test --totp", "secret\n123456\n", "not a secret for one-time codes"),
        ("--site portal.*", "secret\n", "can match no host"),
        ("--name Partner", "secret\n", "--site"),
        ("--site portal.test --password-from secret/portal", "", "/v1/MOUNT/data/PATH#FIELD"),
    ] {
        let (code, said) = add(&desk, arguments, input);
        assert!(code == 2 && said.contains(reason), "{arguments}: {said}");
    }
    assert_eq!(outcome(&mut steadyhand(&desk, "credentials list --json")), (0, String::new()));
}
