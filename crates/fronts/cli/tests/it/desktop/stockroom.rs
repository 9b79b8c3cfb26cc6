//! The tests' own form, and a desktop like a person's to show it on.

use crate::harness::Desk;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub const STEPS: &str = "Open Stockroom.\nFill in the form.\nClick Save.";
pub const INPUTS: &str = "inputs:\n  part_number: text\n  name: text\n  quantity: number\n  shelf: text\n  fragile: boolean\nkey: [part_number]\n";
const SHELVES: [&str; 3] = ["North", "South", "Cellar"];

pub fn stockroom(quirks: &str, more: &str) -> Desk {
    let desk = super::desk().with_env("STOCKROOM", quirks);
    desk.tool(STEPS, &format!("{INPUTS}{more}"));
    desk
}

pub fn part(row: usize) -> Value {
    json!([format!("P-{row:03}"), format!("Größe {row}"), row, SHELVES[row % 3], row.is_multiple_of(2)])
}

pub fn with_number(number: &str, mut part: Value) -> Value {
    part[0] = number.into();
    part
}

pub fn write_sheet<'a>(desk: &'a Desk, parts: &[Value]) -> &'a Desk {
    let line = |part: &Value| part.to_string().trim_matches(['[', ']']).to_owned() + "\n";
    desk.write(
        "rows.csv",
        "Part number,Name,Quantity,Shelf,Fragile\n".to_owned() + &parts.iter().map(line).collect::<String>(),
    )
}

pub fn stock(desk: &Desk) -> Vec<Value> {
    let saved = std::fs::read_to_string(desk.path("stock.jsonl")).unwrap_or_default();
    saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A display with a window manager and a session bus. All that is on it ends with it.
pub struct Screen(Vec<Child>);

impl Screen {
    pub fn for_desk(desk: &mut Desk) -> Self {
        let mut screen = Self(Vec::new());
        let size = ["-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset", "-nolisten", "tcp"];
        let display = format!(":{}", screen.start(desk, "Xvfb", &size).first_line());
        desk.set_env("DISPLAY", &display);
        desk.set_env("STEADYHAND_DISPLAY", &display);
        let bus =
            screen.start(desk, "dbus-daemon", &["--session", "--nofork", "--print-address"]).first_line();
        desk.set_env("DBUS_SESSION_BUS_ADDRESS", &bus);
        desk.write(
            "jwmrc",
            "<JWM><FocusModel>click</FocusModel><StartupCommand>echo up</StartupCommand></JWM>",
        );
        screen.start(desk, "jwm", &["-f", "jwmrc"]).first_line();
        screen
    }

    pub fn start(&mut self, desk: &Desk, program: &str, arguments: &[&str]) -> &mut Self {
        let own = desk.command(&[]);
        let mut command = Command::new(program);
        command
            .envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .current_dir(desk.path(""));
        self.0.push(command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        self
    }

    pub fn first_line(&mut self) -> String {
        BufReader::new(self.0.last_mut().unwrap().stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    pub fn finish_last(&mut self) {
        assert!(self.0.pop().unwrap().wait().unwrap().success());
    }

    pub fn disconnect(&mut self) {
        self.0[0].kill().unwrap();
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        for child in self.0.iter_mut().rev() {
            // Asked nicely, the display removes its socket.
            let _ = Command::new("kill").arg(child.id().to_string()).stderr(Stdio::null()).status();
            let _ = child.wait();
        }
    }
}
