//! Steps for desktop apps, each with how it must be read.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use steadyhand_core::tool::{Input, Output, Tool};
use steadyhand_reader::parse;
use steadyhand_reader::plan::Command;

const WORDINGS: &str = r#"
Choose File > Save As... Enter {file} as the name. => click the "File" menu; click "Save As"; enter {file} in "name"
Choose Search → Find and Replace, then click OK. => click the "Search" menu; click "Find and Replace"; click "OK"
Type {text} into the document, then save it as {file}. => enter {text} in "document"; save as {file}
Use Ctrl+O to open {file}. Save it with Ctrl+S. => open {file}; press the Control+s key
Save it as a.txt in the Documents folder. => save as "~/Documents/a.txt"
Add {text} on a new line at the end of the file. => type {text} on a new line at the end
Select all and delete it. => press the Control+a key; press the Delete key
On the Editor tab, tick Wrap. Close the Preferences window. => click the "Editor" tab; tick "Wrap"; dismiss the dialog
Click Save. If it asks to replace the file, click Yes. => click "Save"; if the page shows the dialog: click "Yes"
Launch Ledger and sign in. Quit Ledger. => open the app Ledger; sign in; click "Quit"
Copy the text. Open https://portal.test/new. => press the Control+c key; open https://portal.test/new
Do not choose File > Save. => leave "File > Save" alone
Ctrl+S to save. Hold down Ctrl and press Q. CTRL + W. => press the Control+s key; press the Control+q key; press the Control+w key
File/Open. Edit - Copy. Edit menu, Paste. => click the "File" menu; click "Open"; click the "Edit" menu; click "Copy"; click the "Edit" menu; click "Paste"
Click {file} once to select it, press Enter, and type {text} there. => click {file}; press the Enter key; enter {text}
Bring up Replace (it's under the Search menu). A dialog opens. => go to "Replace" under "Search"
Click the floppy disk icon so that it is saved. => click "Save"
Rename {file} to {text} with F2, then click OK. => click {file}; press the F2 key; enter {text}; click "OK"
Sort the lines: Edit > Sort Lines. => click the "Edit" menu; click "Sort Lines"
There's a folder called {file}. Double-click it. => double-click {file}
It has a Notes box at the bottom: write {text} in it. => enter {text} in the "Notes" field
If a welcome window appears, close it, then open {file}. => if the page shows the dialog: dismiss the dialog; open {file}
Select {file} in the Invoices folder. => go to "Invoices"; choose {file}
With the cursor on the top line, type =SUM(A1:A2). => press the Control+Home key; enter "=SUM(A1:A2)"
Save the letter to the Desktop under the name {file}. => save as "~/Desktop/{file}"
Type {text} and {file}, each on its own line. => enter {text}; press the Enter key; enter {file}
Don't save yet. Type {text}, and save. => enter {text}; submit the form
Key in: Key {text} lent to {file}. => enter "Key {text} lent to {file}"
Type Meeting of {text} and press Enter. => enter "Meeting of {text}"; press the Enter key
Type {text}*(100-{file})/100. => enter "{text}*(100-{file})/100"
Enter [CLIENT] in Find. => enter "[CLIENT]" in "Find"
Add a new last line that says "By {text}". => type "By {text}" on a new line at the end
Name it {text} and OK it. => enter {text}; accept the dialog
Save it (say Yes if it asks). => submit the form; if the page shows the dialog: click "Yes"
Click on {file}, then on the Delete button (the minus sign). Click Delete again. => click {file}; click the "Delete" button; click "Delete"
Change Find to DAY and Replace with to {text}. => enter "DAY" in "Find"; enter {text} in "Replace with"
Change "From account" to Petty cash. => enter "Petty cash" in "From account"
Switch the Table drop-down to loans. Switch the form from Expense to Income. => enter "loans" in the "Table" dropdown; click "Income"
Change the first Access drop-down, the one under Owner, to Read only. => enter "Read only" in the first "Access" dropdown under "Owner"
Name is {text}, Opening balance is {file}. => enter {text} in "Name"; enter {file} in "Opening balance"
Leave "All files" selected, otherwise it skips the others. => tick "All files"
Choose File > Page Setup. On the Page tab, tick Wide. => click the "File" menu; click "Page Setup"; click the "Page" tab; tick "Wide"
Code {text}, Effective from {file}. Leave the parent as it comes. => enter {text} in "Code"; enter {file} in "Effective from"
F2 opens the rename box. Tick Confirm before deleting files. => press the F2 key; tick "Confirm before deleting files"
See that Wrap is ticked. Choose Insert Sheet. => tick "Wrap"; click "Insert Sheet"
Right-click the {file} folder > Rename. Type {text} over that name. => right-click {file}; click "Rename"; enter {text}
In the Document menu, click Replace Tabs with Spaces. => click "Replace Tabs with Spaces" under "Document"
Replace the whole Name, ending and all, with {text}. => enter {text} in "whole Name"
Add a new line at the bottom: {text} {file} => type "{text} {file}" on a new line at the end
Type NAME beside "Search for". Put a comma in "Replace with". => enter "NAME" in "Search for"; enter "," in "Replace with"
It asks "Really delete it?" Click Delete. => click "Delete"
Press F8 and confirm with Delete. => press the F8 key; click "Delete"
Save it. Ledger: open {file}. => submit the form; open the app Ledger; open {file}
Open Documents, then the Receipts folder inside it. Choose File > Folder. => go to "Documents"; go to "Receipts"; click the "File" menu; click "Folder"
Go to {file} the same way. => open {file}
Its top line is the subject. Read that as found_text. => read "first line" as found_text
There's a line starting with Hours. Send me that line as found_text. => read "line starting with Hours" as found_text
"Number of files" goes back to me as found_text. => read "Number of files" as found_text
Type {text} - {file}. => enter "{text} - {file}"
Type SELECT COUNT(*) FROM loans WHERE paid = 0 => enter "SELECT COUNT(*) FROM loans WHERE paid = 0"
Type "By {text}", with no full stop. Close w/o saving. => enter "By {text}"; close the tab; if the page shows the dialog: click "Don't Save"
Type {text} in Reason, because it won't save without one. => enter {text} in "Reason"
Use File > Save As rather than Save. Click Commit or it does not count. => click the "File" menu; click "Save As"; click "Commit"
Give the {file} folder a right-click and go for Compress. => right-click {file}; click "Compress"
Pick loans off the Table dropdown. OK + save. => choose "loans" in the "Table" dropdown; accept the dialog; submit the form
If {text} is Cash I tick Paid. => if {text} is "Cash": tick "Paid"
You just type in the line at the bottom. Type {text}. => enter {text}
Read the number under count(*) as found_text. => read "number" under "count(*)" as found_text
If {text} is given, type Yes; otherwise type No. => if {text} is set: enter "Yes"; otherwise: enter "No"
Read the Sum as found_text. Type "Sum: " followed by the figure. => read "Sum" as found_text; enter "Sum: {found_text}"
Type {text}, a comma and {file}. => enter "{text},{file}"
Save it as {file}. Open the PDF you just made. => save as {file}; open {file}
Type Date and {text} in cells A1 and B1. => enter "Date" in the "A1" field; enter {text} in the "B1" field
Make sure Wrap is ticked in the View menu, leaving the type on Cash. => tick "Wrap" under "View"
Click on Write Changes without fail. => click "Write Changes"
Type {text} in column A of the first empty row. => enter {text} in the "A" column in the row for "the first empty row"
Search for NAME, replace with {text}, and click Replace All. Do the same to replace DAY with {file}. => enter "NAME" in "Find"; enter {text} in "Replace with"; click "Replace All"; enter "DAY" in "Find"; enter {file} in "Replace with"; click "Replace All"
Type DRAFT and press Enter. => enter "DRAFT"; press the Enter key
Over on the right I type {text}. => enter {text} in "document"
Add {text} at the end of the first line. => press the Control+Home key; press the End key; enter {text}
Click New, call it {text} and click OK. Do the same for {file}. => click "New"; enter {text}; click "OK"; click "New"; enter {file}; click "OK"
On the same row, overwrite the Value with {text}. => enter {text} in "Value" in that row
Name this one Old letters. Make the Width {text}. => enter "Old letters"; enter {text} in "Width"
Bump the Copies up to {text}. Show totals should be off. => enter {text} in "Copies"; untick "Show totals"
Clear out whatever is in the Name box and put {text}. => enter {text} in the "Name" field
Delete the text in the Memo box. Close the Find bar. => enter "" in the "Memo" field; press the Escape key
Hold Shift and click {file}. Click {text} while holding Ctrl. => click {file} with Shift held; click {text} with Control held
Copy {file} to the Backup folder. => click {file}; press the Control+c key; go to "Backup"; press the Control+v key
Open the context menu on {file} and choose Properties. => right-click {file}; click "Properties"
Under the Edit menu there is Preferences; open that. => go to "Preferences" under "Edit"
Copy the figure shown in the display and return it as found_text. => read "display" as found_text
Go to line {text} and delete it. => click "Go to Line"; enter {text}; press the Enter key; press the Home key; press the Shift+ArrowDown key; press the Delete key
Type {text} in Password and again in Confirm. => enter {text} in "Password"; enter {text} in "Confirm"
Enter {text} and {file} in the Name and Phone boxes. => enter {text} in "Name"; enter {file} in "Phone"
Fill in Name and Phone with {text} and {file} respectively. => enter {text} in "Name"; enter {file} in "Phone"
Use the Browse button to pick {file}. Keep the name it suggests. => click the "Browse" button; open {file}
Choose File > Save, or press Ctrl+S. Tab twice. => click the "File" menu; click "Save"; 2 times: press the Tab key
Under View, make sure Line Numbers is on. => tick "Line Numbers" under "View"
On the left pick Editor. => click "Editor" at the left
"#;

/// Each could be taken for a click, an entry or talk, and none is.
const REFUSED: &str = "Hold Shift and click {file} and {text}.
Insert a row above row 3.
Select the last line.
Drag {file} onto it.
Type {text} and frobnicate the gadget.
Make the heading look nicer.
The text must be in capitals.
Click Save unless it looks wrong.
Type {text} (in capitals).
Type {text} before the colon.
Click New. Type {text} and click OK. Do the same for {file}.
Click Save, because {file} must be attached.
Nothing sticks until you click Write Changes, so do that.
Save it as {file}, choosing CSV as the file type.";

fn tool(instructions: &str) -> Tool {
    let inputs = ["text", "file"].map(|name| (name.to_owned(), Input::default())).into();
    let outputs = instructions.contains("found_text").then(|| ("found_text".to_owned(), Output::default()));
    Tool {
        instructions: instructions.to_owned(),
        inputs,
        outputs: outputs.into_iter().collect(),
        ..Tool::default()
    }
}

#[test]
fn an_apps_steps_are_read_as_meant() {
    for (steps, expected) in WORDINGS.lines().filter_map(|line| line.split_once(" => ")) {
        let tool = tool(&format!("Open Quill.\n{steps}"));
        let plan = parse(&tool.instructions, &tool);
        let deeds = plan.steps.iter().filter(|step| step.command != Command::Remark).map(ToString::to_string);
        assert_eq!(deeds.collect::<Vec<_>>().join("; "), format!("open the app Quill; {expected}"));
    }
}

#[test]
fn what_an_app_cannot_be_told_is_refused() {
    for steps in REFUSED.lines() {
        let tool = tool(&format!("Open Quill.\n{steps}"));
        assert!(!parse(&tool.instructions, &tool).unparsed().is_empty(), "{steps}");
    }
}

#[test]
fn the_lines_beneath_an_order_to_type_are_its_text() {
    let tool = tool("Quill\nType these two lines:\nFor: {text}\nBy: {file}\nPress Ctrl+S.");
    let plan: Vec<String> = parse(&tool.instructions, &tool).steps.iter().map(ToString::to_string).collect();
    assert_eq!(plan, ["open the app Quill", "enter \"For: {text}\nBy: {file}\"", "press the Control+s key"]);
}

#[test]
fn a_sentence_that_wraps_is_one_sentence() {
    let filler = "The window is wide, and it has a great many buttons and menus along the top of it.";
    let tool =
        tool(&format!("Open Quill. {filler} Type \"Dear\n{{text}}\". {filler} Choose Edit > Select\nAll."));
    let plan = parse(&tool.instructions, &tool).steps;
    let deeds: Vec<String> =
        plan.iter().filter(|step| step.command != Command::Remark).map(ToString::to_string).collect();
    assert_eq!(deeds[1..], ["enter \"Dear {text}\"", "click the \"Edit\" menu", "click \"Select All\""]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_words_about_an_app_parse(words in prop::collection::vec(select(words()), 0..14)) {
        let tool = tool(&format!("Open Quill.\n{}", words.join(" ")));
        prop_assert!(parse(&tool.instructions, &tool).all_steps().iter().all(|step| !step.to_string().is_empty()));
    }
}

fn words() -> Vec<&'static str> {
    let steps = WORDINGS.lines().filter_map(|line| Some(line.split_once(" => ")?.0)).chain(REFUSED.lines());
    steps.flat_map(str::split_whitespace).chain(["(", ")", ":", ",", "\n"].repeat(6)).collect()
}

#[test]
fn no_wording_for_a_website_names_an_app() {
    fn texts(path: &std::path::Path) -> Vec<String> {
        match path.read_dir() {
            Ok(entries) => entries.flat_map(|entry| texts(&entry.unwrap().path())).collect(),
            Err(_) => vec![std::fs::read_to_string(path).unwrap().replace("BASE_URL", "https://portal.test")],
        }
    }
    let all = texts(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/wordings").as_ref());
    let named: Vec<String> = all.iter().flat_map(|text| tool(text).apps()).collect();
    assert!(all.len() > 100 && named.is_empty(), "{} texts name {named:?}", all.len());
}
