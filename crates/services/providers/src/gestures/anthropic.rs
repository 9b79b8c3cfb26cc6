//! Anthropic's actions, in pixels.

use super::*;
use crate::apis::text;

impl Gestures {
    pub fn anthropic(&mut self, action: &str, input: &Value, picture: &Picture) -> Result<(), Fault> {
        let read = |point: &Value| pixel(point[0].as_f64(), point[1].as_f64(), picture);
        // With no coordinate it means the pointer's place, which is known only within one reply.
        let last = self.orders.iter().rev().find_map(|order| order.get("to_at").or(order.get("at")));
        let given = input.get("coordinate").filter(|point| !point.is_null());
        let at = read(given.or(last).unwrap_or(&Value::Null));
        let chord = keys::written(text(&input["text"]));
        match action {
            "screenshot" => self.look(),
            "left_click" => self.point("click", at?, &chord),
            "right_click" | "double_click" => self.point(action, at?, &chord),
            "triple_click" => self.select_all(at?),
            "mouse_move" => self.point("hover", at?, ""),
            "left_click_drag" if chord.is_empty() => self.drag(&[read(&input["start_coordinate"])?, at?]),
            "scroll" => self.scroll(text(&input["scroll_direction"]), at.ok()),
            "type" => self.type_text(&input["text"]),
            "key" => (0..input["repeat"].as_u64().unwrap_or(1)).try_for_each(|_| self.key(&chord)),
            "wait" => self.wait(input["duration"].as_f64()),
            other => Err(unsupported(other)),
        }
    }
}
