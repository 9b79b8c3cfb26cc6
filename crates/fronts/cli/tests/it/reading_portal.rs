//! One job in the demo portal, as many clerks would word it.

use crate::harness::Desk;
use steadyhand_demo::{Details, PASSWORD, Portal, USERNAME, accepted_claims, claims_csv, tool_file};
use tokio::runtime::Runtime;

const ROWS: usize = 2;

const WORDINGS: &[&str] = &[
    "Go to URL and log in. Click the three dots in the top right, then Warranty, then New claim. Fill out the form and submit it. Note the claim number.",
    "Please log into URL with the stored credentials.\nNavigate to More > Warranty > New claim.\nComplete the form using the row's details, then hit Submit - no need to check with me.\nReturn the claim number you get back.",
    "- Open URL\n- Enter the username and password and click Sign in\n- Click the icon in the top right corner\n- Choose \"Warranty\"\n- Press the **New claim** button\n- Serial number: {serial_number}\n- Product: {product}\n- Purchase date: {purchase_date}\n- Amount: {amount}\n- Customer name: {customer_name}\n- Customer email: {customer_email}\n- Resolution: {resolution}\n- Urgent: {urgent}\n- Notes: {notes}\n- Click Submit",
    "Open URL/warranty/new. Enter the serial number, product, purchase date, amount, customer name and customer email. Pick the resolution. Tick Urgent if {urgent} is yes. Add the notes if there are any. Submit the claim and copy the claim number from the confirmation.",
    "First sign in at URL. Once you're in, open the More menu and pick Warranty. Start a new claim. Type {serial_number} into the Serial box, choose {product} from the Product dropdown, put {amount} in Amount and fill in the remaining fields. When done, press Submit, wait for the confirmation message and tell me the claim number.",
    "Visit URL, sign in if needed, and go to Warranty. You'll see a New claim button; click it. Fill in all the details. Save. Record the reference as claim_number.",
    "Step 1: Open URL and sign in\nStep 2: From the More menu, select Warranty\nStep 3: Tap ‘New claim’ to open the form\nStep 4: Set Serial number to {serial_number} and Purchase date to {purchase_date}\nStep 5: Fill in the rest\nStep 6: Click Submit\nStep 7: Go to Claims, search for {serial_number} and read the claim number in the row for {serial_number}",
    "For each row in the spreadsheet, open URL, log in, click More, Warranty and New claim, enter the claim details and click the Submit button at the bottom. Don't click Cancel. Grab the claim number. Thanks!",
];

const REFUSED: &[(&str, &str)] = &[
    (
        "Open URL/warranty/new, fill in the form and click Submit unless it looks wrong.",
        "STEP_NOT_UNDERSTOOD",
    ),
    ("Open URL/warranty/new. Enter the serial number and the amount. Click Submit.", "TARGET_NOT_FOUND"),
    ("Open URL and sign in. Click Returns, fill in the form and submit it.", "TARGET_NOT_FOUND"),
    ("Open URL/warranty/new. Fill in the form. Do not submit. Click Submit.", "STEP_NOT_UNDERSTOOD"),
];

/// Gives how each row ended, the numbers that were read, and the portal's own claims.
fn run(wording: &str, rows: usize) -> (crate::harness::Ran, Vec<String>, Vec<Details>) {
    let runtime = Runtime::new().unwrap();
    let portal = runtime.block_on(Portal::start(0)).unwrap();
    let earlier = portal.claims().len();
    let file = tool_file(portal.url());
    let desk = Desk::new();
    desk.tool(&wording.replace("URL", portal.url()), &file[file.find("inputs:").unwrap()..]);
    desk.write("rows.csv", claims_csv(rows)).store_credential(
        url::Url::parse(portal.url()).unwrap().host_str().unwrap(),
        USERNAME,
        PASSWORD,
    );
    let ran = desk.run_rows(&[]);
    let (numbers, details) =
        portal.claims().into_iter().skip(earlier).map(|claim| (claim.number, claim.details)).unzip();
    (ran, numbers, details)
}

#[test]
fn every_wording_files_the_same_claims() {
    let misses = WORDINGS.iter().filter_map(|wording| {
        let (ran, numbers, details) = run(wording, ROWS);
        let read: Vec<String> = ran
            .lines()
            .iter()
            .filter_map(|line| Some(line["outputs"]["claim_number"].as_str()?.to_owned()))
            .collect();
        let is_right =
            ran.endings() == ["completed"; ROWS] && details == accepted_claims(ROWS) && read == numbers;
        (!is_right).then(|| format!("{wording}\n{}{}filed: {numbers:?}\n", ran.stdout, ran.stderr))
    });
    let misses: Vec<String> = misses.collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn steps_that_cannot_be_followed_file_nothing() {
    for (wording, code) in REFUSED {
        let (ran, numbers, _) = run(wording, 1);
        assert!(ran.code == Some(2) || ran.endings() == [format!("failed {code}")], "{wording}\n{ran:#?}");
        assert_eq!(numbers, Vec::<String>::new(), "{wording}");
    }
}
