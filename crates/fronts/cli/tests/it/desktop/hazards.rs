//! What goes wrong on a desktop that a person and other programs share.

use super::stockroom::{INPUTS, Screen, part, stock, stockroom, with_number, write_sheet};
use crate::harness::Ran;
use serde_json::json;
use steadyhand_testkit::soon;

const COUNT_RED: &str =
    "import sys, gi; gi.require_version('GdkPixbuf', '2.0'); from gi.repository import GdkPixbuf
p = GdkPixbuf.Pixbuf.new_from_file(sys.argv[1]).get_pixels()
print(sum(r > 200 and g < 60 for r, g in zip(p[0::3], p[1::3])), sum(g > 220 for g in p[1::3]) > 1000)";

#[test]
fn a_window_that_takes_the_focus_gets_no_keys() {
    let mut desk = stockroom("thief", "");
    let _screen = Screen::for_desk(&mut desk);
    write_sheet(&desk, &[part(1), part(2)]).run_rows(&[]).ended(&["completed", "completed"]);
    assert_eq!((stock(&desk), desk.read("intruder.log").as_str()), (vec![part(1), part(2)], ""));
}

#[test]
fn text_arrives_literally_under_any_layout_in_an_app_that_drops_keys() {
    const TEXT: &str = "30% (net) + {A} ^~ @#ü yz";
    for layout in ["us", "de"] {
        let mut desk = stockroom("drops", "");
        let mut screen = Screen::for_desk(&mut desk);
        screen.start(&desk, "setxkbmap", &[layout]).finish_last();
        // A model types key by key, where the reader would set the whole field.
        let typing = json!({"do": "type", "target": "Name", "value": "{name}", "why": "It is the name."});
        let model = crate::scripted_model::Scripted::new(move |_| {
            crate::scripted_model::act(&[typing.clone(), crate::scripted_model::file("Save")], "done")
        });
        model.serve(&mut desk);
        let mut awkward = part(1);
        awkward[1] = TEXT.into();
        write_sheet(&desk, std::slice::from_ref(&awkward)).run_rows(&[]).ended(&["completed"]);
        let declarations = format!("{}inputs:\n  name: text\nid: typed", crate::scripted_model::MODEL);
        desk.tool("Open Stockroom.\nWhatever it takes, see that we end up stocking this one.", &declarations);
        desk.run(&["--input", &format!("name={TEXT}")]).ended(&["completed"]);
        assert_eq!((&stock(&desk)[0], &stock(&desk)[1][1]), (&awkward, &json!(TEXT)), "{layout}");
    }
}

#[test]
fn the_same_controls_are_hit_at_another_scale_and_place() {
    let mut desk = stockroom("", "");
    write_sheet(&desk, &[part(1)]).run_rows(&[]).ended(&["completed"]);
    let _screen = Screen::for_desk(&mut desk);
    desk.set_env("GDK_SCALE", "2");
    desk.set_env("STOCKROOM", "moved");
    write_sheet(&desk, &[part(2)]).run_rows(&[]).ended(&["completed"]);
    assert_eq!(stock(&desk), [part(1), part(2)]);

    desk.set_env("QT_SCALE_FACTOR", "1.5");
    desk.tool("Open FeatherPad.\nType \"Scaled\".\nSave it as {file}.", "inputs:\n  file: text");
    desk.run(&["--input", &format!("file={}", desk.path("scaled.txt").display())]).ended(&["completed"]);
    assert_eq!(desk.read("scaled.txt").trim_end(), "Scaled");
}

#[test]
fn a_locked_screen_pauses_the_run_or_else_stops_the_batch() {
    let desk = stockroom("lock", "");
    let ran = write_sheet(&desk, &[part(1), part(2)]).run_rows(&[]);
    ran.ended(&["failed DESKTOP_UNAVAILABLE", "cancelled BATCH_STOPPED"]);
    assert!(ran.stdout.contains("locked") && stock(&desk).is_empty() && desk.read("intruder.log").is_empty());

    std::fs::remove_file(desk.path("intruder.log")).unwrap();
    let command = desk.command(&["run", "tool.yaml", "--rows", "rows.csv"]);
    let mut terminal = rexpect::session::spawn_command(command, Some(120_000)).unwrap();
    terminal.exp_string("The screen is locked").unwrap();
    terminal.exp_string("[y/N]").unwrap();
    desk.write("unlock", "");
    assert!(soon(|| desk.read("intruder.log") == "gone\n"));
    terminal.send_line("y").unwrap();
    terminal.exp_eof().unwrap();
    assert_eq!(stock(&desk), [part(1), part(2)]);
}

#[test]
fn a_display_that_goes_in_mid_press_is_never_reported_as_done() {
    let mut desk = stockroom("", "");
    let mut screen = Screen::for_desk(&mut desk);
    let sheet = write_sheet(&desk, &[with_number("HANG-1", part(1)), part(2), part(3)]);
    let run = sheet.spawn(&["run", "tool.yaml", "--rows", "rows.csv", "--json"]);
    assert!(soon(|| stock(&desk).len() == 1));
    screen.disconnect();
    let ran = Ran::of(run);
    ran.ended(&["unknown OUTCOME_UNKNOWN", "failed DESKTOP_UNAVAILABLE", "cancelled BATCH_STOPPED"]);
    assert!(ran.stdout.contains("disconnected"), "{ran:#?}");
}

#[test]
fn save_is_pressed_once_whether_a_modal_dialog_follows_or_the_app_hangs() {
    let desk = stockroom("modal", "").with_env("STEADYHAND_TIMEOUT", "8");
    let parts = [part(1), with_number("HANG-2", part(2)), part(3), part(4)];
    let ran = write_sheet(&desk, &parts).run_rows(&[]);
    ran.ended(&["completed", "unknown OUTCOME_UNKNOWN", "completed", "completed"]);
    assert!(ran.stdout.contains("Stockroom has not answered"), "{ran:#?}");
    assert_eq!(stock(&desk), parts);
}

#[test]
fn a_drop_down_is_the_apps_a_drawing_is_unreadable_and_a_namesake_gets_nothing() {
    let mut desk = stockroom("drawn", "");
    let mut screen = Screen::for_desk(&mut desk);
    screen.start(&desk, "intruder", &["twin", "Stockroom"]);
    assert!(soon(|| desk.path("intruder.log").exists()));
    let steps = "Open Stockroom.\nClick the Shelf drop-down.\nTake a screenshot.\nClick Cellar.\n\
                 Fill in the rest of the form.\nClick Save.";
    desk.tool(steps, &INPUTS.replace("  shelf: text\n", ""));
    let ran = write_sheet(&desk, &[part(2)]).run_rows(&[]);
    let last = desk.steps_of(&ran.ended(&["completed"]).only()).pop().unwrap();
    assert_eq!((stock(&desk), desk.read("intruder.log").as_str()), (vec![part(2)], ""));
    let picture = last["screenshot"].as_str().unwrap();
    assert_eq!(screen.start(&desk, "/usr/bin/python3", &["-c", COUNT_RED, picture]).first_line(), "0 True");

    let ran = desk.tool("Switch to Stockroom.\nClick Bolts.", "id: grid").run(&[]);
    assert!(
        ran.ended(&["failed TARGET_NOT_FOUND"]).stdout.contains("drawn, with nothing to read"),
        "{ran:#?}"
    );
}
