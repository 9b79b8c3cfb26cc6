//! Turns calls of the providers' own computer-use tools into orders.

mod anthropic;
mod gemini;
mod keys;
mod openai;

use crate::fault::Fault;
use serde_json::{Value, json};
use steadyhand_core::model::{Picture, Said};

const MOST_ORDERS: usize = 100;
const NO_REASON: &str = "The provider wants this confirmed, and gives no reason.";

type Point = [u32; 2];

/// What one reply's calls come to.
#[derive(Default)]
pub(crate) struct Gestures {
    orders: Vec<Value>,
    safety_checks: Vec<String>,
    pub wants_to_look: bool,
}

impl Gestures {
    /// `None` if there is nothing to do and nothing to agree to.
    pub fn said(self) -> Option<Said> {
        let Self { mut orders, safety_checks, .. } = self;
        if orders.is_empty() && !safety_checks.is_empty() {
            // Even a screenshot waits for the person.
            orders.push(json!({ "do": "wait", "value": 0 }));
        }
        (!orders.is_empty()).then_some(Said::Gestures { orders, safety_checks })
    }

    fn order(&mut self, order: Value) -> Result<(), Fault> {
        if self.orders.len() == MOST_ORDERS {
            return Err(Fault::unusable(format!("asked for more than {MOST_ORDERS} actions at once")));
        }
        self.orders.push(order);
        Ok(())
    }

    fn look(&mut self) -> Result<(), Fault> {
        self.wants_to_look = true;
        Ok(())
    }

    /// `held` is a chord of modifiers, or empty.
    fn point(&mut self, verb: &str, at: Point, held: &str) -> Result<(), Fault> {
        let mut order = json!({ "do": verb, "at": at });
        if !held.is_empty() {
            order["value"] = held.into();
        }
        self.order(order)
    }

    /// What a triple click is used for.
    fn select_all(&mut self, at: Point) -> Result<(), Fault> {
        self.point("click", at, "")?;
        self.key("Control+a")
    }

    fn drag(&mut self, path: &[Point]) -> Result<(), Fault> {
        let [from, via @ .., to] = path else { return Err(Fault::unusable("gave a drag with no path")) };
        self.order(json!({ "do": "drag", "at": from, "via": via, "to_at": to }))
    }

    fn key(&mut self, chord: &str) -> Result<(), Fault> {
        if chord.is_empty() {
            return Err(Fault::unusable("named no key to press"));
        }
        self.order(json!({ "do": "key", "value": chord }))
    }

    /// A closing line break means Enter, which must be judged as a key press.
    fn type_text(&mut self, text: &Value) -> Result<(), Fault> {
        let text = text.as_str().ok_or_else(|| Fault::unusable("gave no text to type"))?;
        let line = text.strip_suffix('\n').unwrap_or(text);
        if !line.is_empty() {
            self.order(json!({ "do": "type", "value": line }))?;
        }
        if line == text { Ok(()) } else { self.key("Enter") }
    }

    fn scroll(&mut self, way: &str, at: Option<Point>) -> Result<(), Fault> {
        if !["up", "down", "left", "right"].contains(&way) {
            return Err(Fault::unusable("gave no direction to scroll in"));
        }
        let mut order = json!({ "do": "scroll", "value": way });
        if let Some(at) = at {
            order["at"] = json!(at);
        }
        self.order(order)
    }

    fn wait(&mut self, seconds: Option<f64>) -> Result<(), Fault> {
        self.order(json!({ "do": "wait", "value": (seconds.unwrap_or(1.0) * 1000.0) as u64 }))
    }
}

fn pixel(x: Option<f64>, y: Option<f64>, picture: &Picture) -> Result<Point, Fault> {
    let within = |value: Option<f64>, size: u32| {
        value.filter(|value| (0.0..f64::from(size)).contains(value)).map(|value| value as u32)
    };
    let point = within(x, picture.width).zip(within(y, picture.height));
    point.map(Into::into).ok_or_else(|| Fault::unusable("gave no point inside the screenshot"))
}

fn unsupported(action: &str) -> Fault {
    Fault::unusable(format!("asked for \"{action}\", which is not available"))
}
