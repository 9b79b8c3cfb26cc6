//! Each way that a sign-in is met.

use crate::stage::Stage;

const BOTH: &str =
    "at /login\nheading Sign in\nform\n textbox Email\n textbox Password | kind=password\n button Sign in";
const NAME: &str = "heading Sign in\nform\n textbox Email\n button Next";
const WORD: &str = "heading Welcome\nform\n textbox Password | kind=password\n button Sign in";
const CODE: &str = "heading Two-step verification\nform\n textbox Authentication code\n button Verify";
const HOME: &str = "at /home\nlink Claims | to=/claims\nlink Sign out | to=/out";
const TYPED: &str = "Email=<Username>, Password=<Password>, Sign in";

fn stage(steps: &str) -> Stage {
    Stage::new(steps, &[]).with_credential(true)
}

#[test]
fn each_kind_of_form_is_passed() {
    let sign_in = stage("Sign in, then go to the Claims page.");
    assert_eq!(sign_in.play(&[BOTH, HOME]), format!("{TYPED}, Claims, finish"));
    assert_eq!(
        sign_in.play(&["link Log in | to=/login", BOTH, HOME]),
        format!("Log in, {TYPED}, Claims, finish")
    );
    let stay = "heading Stay signed in?\nbutton No\nbutton Yes";
    assert_eq!(
        sign_in.play(&[NAME, WORD, stay, HOME]),
        "Email=<Username>, Next, Password=<Password>, Sign in, No, Claims, finish"
    );
    let typed_code = CODE.replace("code", "code | value=123456");
    assert_eq!(
        sign_in.play(&[BOTH, CODE, &typed_code, HOME]),
        format!("{TYPED}, Authentication code=<Code>, Verify, Claims, finish")
    );
    assert_eq!(stage("Go to the Claims page.").play(&[BOTH, HOME]), format!("{TYPED}, Claims, finish"));
}

#[test]
fn nothing_is_done_when_already_signed_in() {
    for steps in [
        "Sign in and go to the Claims page.",
        "Enter the username and password, click Log in, and go to the Claims page.",
    ] {
        assert_eq!(Stage::new(steps, &[]).play(&[HOME]), "Claims, finish");
    }
}

#[test]
fn a_password_for_another_form_is_the_rows_or_stops_the_run() {
    let form =
        "heading New user\nlink Sign out | to=/out\nform\n textbox Password | kind=password\n button Create";
    let steps = "Enter the password in Password and click Create.";
    assert_eq!(stage(steps).play(&[form]), "STEP_NOT_UNDERSTOOD");
    assert_eq!(
        Stage::new(steps, &["first_password=x9"]).play(&[form]),
        "Password={first_password}, Create!$, finish"
    );
}

#[test]
fn a_batch_signs_in_once_though_the_opening_page_always_shows_the_form() {
    let stage = stage("Open https://portal.test/login, sign in and go to the Claims page.");
    let mut reader = stage.reader();
    assert_eq!(
        stage.play_with(&mut reader, &["", BOTH, HOME]).0,
        format!("open /login, {TYPED}, Claims, finish")
    );
    assert_eq!(stage.play_with(&mut reader, &["", BOTH, HOME]).0, "open /login, open /home, Claims, finish");
    assert_eq!(stage.play_with(&mut reader, &["", HOME]).0, "open /home, Claims, finish");
}

#[test]
fn a_sign_in_that_cannot_be_made_says_why() {
    let none = Stage::new("Sign in.", &[]);
    let (log, problem) = none.play_with(&mut none.reader(), &[BOTH]);
    assert_eq!(log, "CREDENTIAL_NO_MATCH");
    assert!(
        problem.unwrap().message.contains("steadyhand credentials add --site portal.test --username NAME")
    );

    let wrong = stage("Sign in.");
    let (log, problem) =
        wrong.play_with(&mut wrong.reader(), &[BOTH, &format!("{BOTH}\nmessage Wrong password. | error")]);
    assert_eq!(log, format!("{TYPED}, SIGN_IN_REJECTED"));
    assert!(problem.unwrap().message.contains("Wrong password."));

    assert_eq!(wrong.play(&[&format!("{BOTH}\n checkbox I'm not a robot")]), "AUTH_REQUIRED");
    assert_eq!(wrong.play(&[BOTH, "heading Approve the sign in request"]), format!("{TYPED}, AUTH_REQUIRED"));
    assert_eq!(
        Stage::new("Sign in.", &[]).with_credential(false).play(&[BOTH, CODE]),
        format!("{TYPED}, AUTH_REQUIRED")
    );
}

#[test]
fn a_sign_in_page_in_mid_job_gets_no_row_data() {
    let stage = Stage::new("Sign in, go to the Claims page, fill in the form and save.", &["email=a@b.test"])
        .with_credential(false);
    assert_eq!(stage.play(&[BOTH, HOME, BOTH]), format!("{TYPED}, Claims, restart"));
}

#[test]
fn a_form_that_makes_a_user_is_no_sign_in() {
    let stage =
        Stage::new("Fill in the form and save.", &["username=ann", "password=x"]).with_credential(false);
    let form = "heading Add user\nform\n textbox Username\n textbox Password | kind=password\n button Save";
    assert_eq!(
        stage.play(&[form, "message Saved."]),
        "Username={username}, Password={password}, Save!$, finish"
    );
}

#[test]
fn the_address_that_a_sign_in_interrupted_is_reopened() {
    for path in ["/new", "/accounts/new", "/index.php?page=new", "/#/new"] {
        let stage = stage(&format!("Open https://portal.test{path}, sign in and go to the Claims page."));
        let asked = format!("{HOME}\nat {path}");
        for form in [BOTH.to_owned(), BOTH.replace("/login", path)] {
            assert_eq!(
                stage.play(&["", &form, HOME, &asked]),
                format!("open {path}, {TYPED}, open {path}, Claims, finish")
            );
        }
        assert_eq!(stage.play(&["", BOTH, &asked]), format!("open {path}, {TYPED}, Claims, finish"));
    }
}

#[test]
fn a_reopened_address_that_is_the_sign_in_page_is_left_for_good() {
    let stage = stage("Open https://portal.test/staff, sign in and go to the Claims page.");
    let (mut reader, form) = (stage.reader(), BOTH.replace("/login", "/staff"));
    assert_eq!(
        stage.play_with(&mut reader, &["", &form, HOME, &form, HOME]).0,
        format!("open /staff, {TYPED}, open /staff, open /home, Claims, finish")
    );
    assert_eq!(stage.play_with(&mut reader, &["", HOME]).0, "open /home, Claims, finish");
}

#[test]
fn verify_says_absent_only_of_the_page_that_it_asked_for() {
    let stage = Stage::new("Open https://portal.test/list and search for {serial}.", &["serial=S-1"])
        .keyed(&["serial"])
        .with_credential(false);
    let search = |path: &str| format!("at {path}\nform\n textbox Search | kind=search\n button Search");
    let (form, none) = (BOTH.replace("/login", "/list"), "at /found\ntext No results found.");
    for (path, ending) in [("/list", "NOT_FOUND"), ("/en/list/1", "NOT_FOUND"), ("/", "OUTCOME_UNKNOWN")] {
        let searched = format!("Search={{serial}}, Search, {ending}");
        assert_eq!(stage.verify(&["", &search(path), none]), format!("open /list, {searched}"));
        assert_eq!(
            stage.verify(&["", &form, &search("/"), &search(path), none]),
            format!("open /list, {TYPED}, open /list, {searched}")
        );
    }
}
