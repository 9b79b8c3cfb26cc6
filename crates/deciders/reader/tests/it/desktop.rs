//! Steps for desktop apps, each with how it must be read.

use steadyhand_core::tool::{Input, Tool};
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
"#;

fn tool(instructions: &str) -> Tool {
    let inputs = ["text", "file"].map(|name| (name.to_owned(), Input::default())).into();
    Tool { instructions: instructions.to_owned(), inputs, ..Tool::default() }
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
