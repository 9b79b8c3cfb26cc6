//! Gemini's actions, current and legacy, on a grid of 0 to 999.

use super::*;
use crate::apis::{list, text};

const GRID: f64 = 1000.0;

impl Gestures {
    pub fn gemini(&mut self, action: &str, arguments: &Value, picture: &Picture) -> Result<(), Fault> {
        if let Some(safety) = arguments.get("safety_decision").filter(|safety| !safety.is_null()) {
            let why = safety["explanation"].as_str().unwrap_or(NO_REASON);
            if safety["decision"] != "require_confirmation" {
                return Err(Fault::refused(why));
            }
            self.safety_checks.push(why.into());
        }
        let before = self.orders.len();
        self.gemini_action(action, arguments, picture)?;
        if let Some(intent) = arguments["intent"].as_str() {
            self.orders[before..].iter_mut().for_each(|order| order["why"] = intent.into());
        }
        Ok(())
    }

    fn gemini_action(&mut self, action: &str, arguments: &Value, picture: &Picture) -> Result<(), Fault> {
        let at = |prefix: &str| {
            let scaled = |axis: &str, size: u32| {
                Some(arguments[format!("{prefix}{axis}")].as_f64()? * f64::from(size) / GRID)
            };
            pixel(scaled("x", picture.width), scaled("y", picture.height), picture)
        };
        match action {
            "take_screenshot" | "open_web_browser" => self.look(),
            "click" | "click_at" => self.point("click", at("")?, ""),
            "double_click" | "right_click" => self.point(action, at("")?, ""),
            "triple_click" => self.select_all(at("")?),
            "move" | "hover_at" => self.point("hover", at("")?, ""),
            "drag_and_drop" => {
                self.drag(&[at("start_").or_else(|_| at(""))?, at("end_").or_else(|_| at("destination_"))?])
            }
            "type" | "type_text_at" => {
                if action == "type_text_at" {
                    self.point("click", at("")?, "")?;
                    if arguments["clear_before_typing"] != false {
                        self.key("Control+a")?;
                        self.key("Delete")?;
                    }
                }
                self.type_text(&arguments["text"])?;
                // Enter may submit, so it is pressed only when asked for.
                if arguments["press_enter"] == true { self.key("Enter") } else { Ok(()) }
            }
            "press_key" => self.key(&keys::written(text(&arguments["key"]))),
            "hotkey" => self.key(&keys::chord(list(&arguments["keys"]).iter().map(text))),
            "key_combination" => self.key(&keys::written(text(&arguments["keys"]))),
            "scroll" | "scroll_at" | "scroll_document" => {
                self.scroll(text(&arguments["direction"]), at("").ok())
            }
            "wait" => self.wait(arguments["seconds"].as_f64()),
            "wait_5_seconds" => self.wait(Some(5.0)),
            "navigate" => self.order(json!({ "do": "navigate", "value": text(&arguments["url"]) })),
            "go_back" => self.order(json!({ "do": "back" })),
            other => Err(unsupported(other)),
        }
    }
}
