//! A conversation with a planner, whose tools give canned results.

use async_trait::async_trait;
use serde_json::{Value, json};
use steadyhand_agent::{
    Ability, Act, Agenda, Briefing, Call, Entry, Step, Thinker, Withheld, plan_freely, plan_plainly,
};
use steadyhand_core::model::Meanings;

/// As when the embedding model has not been downloaded.
pub struct NoMeanings;

#[async_trait]
impl Meanings for NoMeanings {
    async fn nearness(&self, _: &str, _: &[String]) -> Option<Vec<f32>> {
        None
    }

    async fn fitness(&self, _: &str, _: &[String]) -> Option<Vec<f32>> {
        None
    }

    fn is_at_hand(&self) -> bool {
        false
    }
}

pub fn tool(name: &str, description: &str, inputs: Value) -> Ability {
    let shape =
        json!({"name": name, "description": description, "instructions": "Open it.", "inputs": inputs});
    Ability::of_tool(name.to_owned(), &steadyhand_core::tool::from_json(&shape).unwrap(), false)
}

#[derive(Default)]
pub struct Desk {
    pub instructions: &'static str,
    pub tools: Vec<Ability>,
    pub withheld: Vec<Withheld>,
    pub recipients: Vec<String>,
    pub order: Value,
    pub entries: Vec<Entry>,
    pub agenda: Agenda,
    pub model: Option<Box<dyn Thinker>>,
}

impl Desk {
    pub fn warranty() -> Self {
        let schema = json!({"type": "object", "properties": {"order_id": {"$ref": "#/$defs/id"}}, "required": ["order_id"], "$defs": {"id": {"type": "string"}}});
        let inputs = json!({
            "serial_number": "text", "purchase_date": "date", "amount": "number", "customer_name": "text",
            "urgent": {"type": "boolean", "required": false}, "notes": {"type": "text", "required": false},
        });
        Self {
            tools: vec![
                Ability::of_server(
                    "shop_get_order".into(),
                    "Looks up an order.".into(),
                    "The shop.".into(),
                    schema,
                    false,
                ),
                tool(
                    "File warranty claim",
                    "Files a warranty claim in the partner portal and returns its number.",
                    inputs,
                ),
                Ability::mail(),
            ],
            recipients: vec!["manager@example.com".into(), "*@audit.example".into()],
            order: json!({"serial_number": "SN-7", "purchase_date": "2026-03-04", "amount": 129.5, "customer": {"name": "Ada Byron"}}),
            ..Self::default()
        }
    }

    pub fn briefing(&self) -> Briefing<'_> {
        Briefing {
            name: "Desk",
            description: "",
            instructions: self.instructions,
            recipients: &self.recipients,
            tools: &self.tools,
            withheld: &self.withheld,
            today: "2026-06-15".parse().unwrap(),
            entries: &self.entries,
        }
    }

    /// The step that ends the turn.
    pub async fn say(&mut self, text: &str) -> Step {
        self.say_with(text, None).await
    }

    pub async fn say_with(&mut self, text: &str, data: Option<Value>) -> Step {
        self.entries.push(Entry::User { text: text.to_owned(), data });
        for _ in 0..30 {
            let mut agenda = serde_json::from_value(json!(self.agenda)).unwrap();
            let step = match &self.model {
                Some(model) => {
                    plan_freely(&self.briefing(), &mut agenda, &**model).await.unwrap_or_else(|problem| {
                        Step { reasoning: String::new(), passed_over: Vec::new(), act: Act::Stop(problem) }
                    })
                }
                None => plan_plainly(&self.briefing(), &mut agenda, &NoMeanings).await,
            };
            self.agenda = agenda;
            let Act::Call(mut call) = step.act else { return step };
            let result = if call.writes { json!({"claim_number": "WC-1042"}) } else { self.order.clone() };
            call.answer("", Some(result));
            self.entries.push(Entry::Call(call));
        }
        panic!("the turn never ends: {:#?}", self.entries);
    }

    pub fn calls(&self) -> Vec<&Call> {
        self.entries.iter().filter_map(Entry::call).collect()
    }

    pub fn called(&self) -> Vec<&str> {
        self.calls().iter().map(|call| call.tool.as_str()).collect()
    }

    pub fn inputs(&self, call: usize) -> Value {
        json!(self.calls()[call].inputs)
    }
}
