use super::*;
use proptest::prelude::*;

fn addresses(text: &str) -> Vec<String> {
    find_addresses(text).into_iter().map(|(_, address)| address).collect()
}

#[test]
fn an_address_is_cut_out_of_its_sentence() {
    for (text, address) in [
        ("Open https://a.test/x?y=1.", "https://a.test/x?y=1"),
        ("Open the portal (https://a.test/x_(y)), then", "https://a.test/x_(y)"),
        ("Open “https://a.test/{Claim no}/edit”.", "https://a.test/{Claim no}/edit"),
        ("Open [the portal](https://a.test).", "https://a.test"),
        ("URL:<https://a.test>", "https://a.test"),
        ("Open 'portal.example.com/claims', and", "https://portal.example.com/claims"),
        ("It is at portal.firma.de.", "https://portal.firma.de"),
        ("Go to firma.de", "https://firma.de"),
        ("Open {tenant}.example.com", "https://{tenant}.example.com"),
        ("Open localhost:8000/admin.", "http://localhost:8000/admin"),
        ("Open 127.0.0.1:81", "http://127.0.0.1:81"),
        ("Open [::1]:81/x", "http://[::1]:81/x"),
        ("Open file:///tmp/a.html.", "file:///tmp/a.html"),
        ("Open javascript:go(1)", "javascript:go(1)"),
        ("Open data:text/html,hi", "data:text/html,hi"),
    ] {
        assert_eq!(addresses(text), [address]);
    }
}

#[test]
fn other_dotted_words_are_not_addresses() {
    for text in [
        "Write to sam.lee@example.com or {user}@example.com",
        "Attach invoice.pdf, scans/a.b.de and C:\\in\\report.final.xlsx",
        "Use e.g. the No. field at 9 a.m., i.e. Serial.no and/or ASP.NET",
        "Press Save.It closes. Enter 10.0.0.5 and 1.50/2.50 in Version",
        "Enter the data: all of it. The file: {file}",
    ] {
        assert_eq!(addresses(text), [""; 0], "{text}");
    }
}

#[test]
fn the_steps_imply_the_hosts_and_the_start() {
    let instructions = "Docs are at https://help.test. Open https://a.test:81/{x}, then https://{x}.test, \
                        https://b.test{x} and file://c.test/x."
        .to_owned();
    let tool =
        Tool { instructions, verify: Some("Open v.test and https://A.test".to_owned()), ..Tool::default() };
    let hosts: Vec<String> = tool.websites().into_iter().map(String::from).collect();
    assert_eq!(hosts, ["help.test", "a.test", "v.test"]);
    assert_eq!(tool.start_address().unwrap().origin().ascii_serialization(), "https://a.test:81");
}

#[test]
fn a_written_password_is_found() {
    for text in [
        "Sign in with username sam and password tulip-77.",
        "The password is tulip-77, so use it",
        "Enter \"tulip-77\" in the Password field",
        "Type tulip-77 into Password.",
        "Password: tulip-77",
        "Password:tulip-77",
        "Sign in (user sam, pwd=tulip-77)",
        "Set Password to 'tulip-77'",
        "Log in as sam / tulip-77",
        "Log in with sam/tulip-77",
        "Open https://sam:tulip-77@a.test/x",
        "Sign in with the password\ntulip-77 and go on",
        "  \"password\": \"tulip-77\",",
    ] {
        let found: Vec<&str> = find_passwords(text).into_iter().map(|place| &text[place]).collect();
        assert_eq!(found, ["tulip-77"], "{text}");
    }
    assert_eq!(find_passwords("Sign in as sam with password tulip.").len(), 1);
}

#[test]
fn talk_of_a_password_is_not_one() {
    for text in [
        "Enter the username and password, then select Next.",
        "Enter the username and password\n2. Select Next.",
        "Enter the username and password\n1000. Select Next.",
        "Sign in with the stored password.",
        "Enter the stored password in \"Password\".",
        "Enter {new_password} in Password and Confirm password.",
        "Select \"Forgot password\", then \"Next\".",
        "Select Users > Reset password > Send.",
        "If the password is refused, stop.",
        "Sign in with the username and password saved as Partner portal.",
        "Set Password-based authentication to Disabled.",
        "Type it in the password box.",
        "password: { type: text, sensitive: true }\npassword: text",
        "Sign in with username/password.",
    ] {
        assert!(find_passwords(text).is_empty(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_found_lies_in_the_text(
        text in "(https://|a\\.com|open |password|in as |localhost|file|[ \n.:/@=\"“”(){}\\[\\]é1x]){0,24}",
    ) {
        let mut end = 0;
        for (place, address) in find_addresses(&text) {
            prop_assert!(end <= place.start && address.ends_with(&text[place.clone()]));
            end = place.end;
        }
        for place in find_passwords(&text) {
            prop_assert!(text.get(place).is_some_and(|password| !password.is_empty()));
        }
    }
}
