//! Real GTK and Qt apps on virtual displays, judged by what the apps saved.

#[cfg(feature = "full")]
mod filing;
#[cfg(feature = "full")]
mod hazards;
#[cfg(feature = "full")]
mod sets;
#[cfg(feature = "full")]
pub mod stockroom;

use crate::harness::Desk;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/desktop");
const AWKWARD: &str = "30% (net) + {A} ^~ @#ü 日本";

/// The apps get a home of their own too.
fn desk() -> Desk {
    let mut desk = Desk::new().with_env("LANG", "C.UTF-8");
    desk.set_env("PATH", &format!("{FOLDER}/bin:{}", std::env::var("PATH").unwrap()));
    for variable in
        ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMPDIR"]
    {
        let folder = desk.path(&variable.to_lowercase()).with_extension("d");
        std::fs::create_dir(&folder).unwrap();
        desk.set_env(variable, folder.to_str().unwrap());
    }
    desk
}

#[test]
fn a_gtk_editor_saves_each_row_in_a_file_of_its_own() {
    let desk = desk();
    let steps =
        "Open Mousepad.\nType {text}.\nChoose File > Save As...\nEnter {file} as the name, and click Save.";
    desk.tool(steps, "inputs:\n  text: text\n  file: text\nkey: [file]");
    let [one, two] = ["one.txt", "two.txt"].map(|name| desk.path(name).display().to_string());
    desk.write("rows.csv", format!("text,file\n{AWKWARD},{one}\nSecond,{two}\n"));
    desk.run_rows(&[]).ended(&["completed", "completed"]);
    assert_eq!([desk.read("one.txt"), desk.read("two.txt")], [AWKWARD, "Second"]);
    desk.run_rows(&[]).ended(&["skipped", "skipped"]);
    assert_eq!(desk.path("tmpdir.d").read_dir().unwrap().count(), 0, "the display was left behind");
}

#[test]
fn a_qt_editor_opens_a_file_which_is_read_and_added_to() {
    let desk = desk();
    let steps = "Open invoice.txt in FeatherPad.\nRead the total as total.\nAdd {note} on a new line at the end.\nSave it.";
    desk.tool(steps, "inputs:\n  note: text\noutputs:\n  total: number")
        .write("invoice.txt", "Total: 12.50\n");
    let ran = desk.run(&["--input", &format!("note={AWKWARD}")]);
    assert_eq!(ran.ended(&["completed"]).only()["outputs"]["total"], 12.5);
    assert_eq!(desk.read("invoice.txt").trim_end(), format!("Total: 12.50\n{AWKWARD}"));
}

#[test]
fn no_app_is_started_that_the_tool_does_not_allow() {
    let desk = desk();
    desk.tool("Open Stockroom.", "access:\n  apps: [Mousepad]").run(&[]).ended(&["blocked APP_NOT_ALLOWED"]);
    desk.tool("Open Stockroom.", "guardrails:\n  blocked_actions: [launch]")
        .run(&[])
        .ended(&["blocked ACTION_BLOCKED"]);
    desk.tool("Open {link}.", "inputs:\n  link: text\naccess:\n  apps: [Stockroom]\n  websites: [localhost]");
    desk.run(&["--input", "link=app:Stockroom"]).ended(&["blocked APP_NOT_ALLOWED"]);
    desk.tool("Open Quillmaster.", "").run(&[]).ended(&["failed APP_NOT_FOUND"]);
}
