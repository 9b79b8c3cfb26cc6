//! The actions of a Responses `computer_call`, in pixels.

use super::*;
use crate::apis::{list, text};

impl Gestures {
    pub fn openai(&mut self, call: &Value, picture: &Picture) -> Result<(), Fault> {
        for check in list(&call["pending_safety_checks"]) {
            let mut words = ["message", "code"].into_iter().map(|field| text(&check[field]));
            self.safety_checks.push(words.find(|words| !words.is_empty()).unwrap_or(NO_REASON).into());
        }
        let actions = match list(&call["actions"]) {
            [] => std::slice::from_ref(&call["action"]),
            several => several,
        };
        actions.iter().try_for_each(|action| self.openai_action(action, picture))
    }

    fn openai_action(&mut self, action: &Value, picture: &Picture) -> Result<(), Fault> {
        let read = |point: &Value| pixel(point["x"].as_f64(), point["y"].as_f64(), picture);
        let chord = keys::chord(list(&action["keys"]).iter().map(text));
        match (text(&action["type"]), text(&action["button"])) {
            ("screenshot", _) => self.look(),
            ("click", "left" | "") => self.point("click", read(action)?, &chord),
            ("click", "right") => self.point("right_click", read(action)?, &chord),
            ("click", "back") => self.order(json!({ "do": "back" })),
            ("click", button) => Err(unsupported(&format!("the {button} button"))),
            ("double_click", _) => self.point("double_click", read(action)?, &chord),
            ("move", _) => self.point("hover", read(action)?, ""),
            ("drag", _) if chord.is_empty() => {
                self.drag(&list(&action["path"]).iter().map(read).collect::<Result<Vec<_>, _>>()?)
            }
            ("scroll", _) => {
                let [x, y] = ["scroll_x", "scroll_y"].map(|axis| action[axis].as_f64().unwrap_or_default());
                let way = match x.abs() > y.abs() {
                    true if x < 0.0 => "left",
                    true => "right",
                    false if y < 0.0 => "up",
                    false => "down",
                };
                self.scroll(way, read(action).ok())
            }
            ("keypress", _) => self.key(&chord),
            ("type", _) => self.type_text(&action["text"]),
            ("wait", _) => self.wait(None),
            (other, _) => Err(unsupported(other)),
        }
    }
}
