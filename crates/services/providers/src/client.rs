//! One prompt's requests: the retries, and the screenshot that a model may ask for first.

use crate::apis::{Api, Ask, Heard, Options};
use crate::fault::{Cure, Fault, one_line};
use crate::transport::Transport;
use async_trait::async_trait;
use parking_lot::Mutex;
use std::time::Duration;
use steadyhand_core::Problem;
use steadyhand_core::cost::Usage;
use steadyhand_core::model::{Card, Model, Prompt, Reply, Said};

const MOST_RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_MESSAGE: usize = 1000;

pub(crate) struct Client {
    pub card: Card,
    pub id: String,
    pub api: &'static dyn Api,
    pub transport: Transport,
    /// What the server has turned down stays off for later prompts.
    pub options: Mutex<Options>,
}

#[async_trait]
impl Model for Client {
    fn card(&self) -> &Card {
        &self.card
    }

    async fn answer(&self, prompt: &Prompt, most_calls: u32) -> Reply {
        let mut usage = Usage::default();
        let said = self.exchange(prompt, most_calls, &mut usage).await.map_err(|fault| {
            let endpoint = &self.transport.endpoint;
            let origin = endpoint.url.origin().ascii_serialization();
            let message = format!("{} at {origin} {}", self.card.name, fault.message);
            let message = one_line(&endpoint.redactor.redact(&message));
            Problem::new(fault.code, &message[..message.floor_char_boundary(LONGEST_MESSAGE)])
        });
        Reply { said, usage }
    }
}

impl Client {
    async fn exchange(&self, prompt: &Prompt, most_calls: u32, usage: &mut Usage) -> Result<Said, Fault> {
        if most_calls == 0 {
            return Err(Fault::lasting("was not asked, since no call is left. Raise the limit.".into()));
        }
        let mut ask = Ask::new(&self.id, prompt, *self.options.lock());
        let mut body = self.api.request(&ask);
        let (mut retries, mut shown) = (0, false);
        loop {
            usage.calls += 1;
            let heard = self.transport.post(&body, self.api.header(&ask)).await.and_then(|reply| {
                *usage += self.api.usage(&reply);
                self.api.hear(&ask, &reply)
            });
            let may_call = usage.calls < most_calls;
            match heard {
                Ok(Heard::Said(said)) => return Ok(said),
                Ok(Heard::Look { history, turns }) => {
                    let history = body[history].as_array_mut().filter(|_| may_call && !shown);
                    history.ok_or_else(|| Fault::unusable("only asked for a screenshot"))?.extend(turns);
                    shown = true;
                }
                Err(fault) => match &fault.cure {
                    Cure::Wait(asked) if may_call && retries < MOST_RETRIES => {
                        let pause = (FIRST_PAUSE * 2u32.pow(retries)).mul_f64(1.0 - fastrand::f64() / 4.0);
                        tokio::time::sleep(asked.unwrap_or(pause)).await;
                        retries += 1;
                    }
                    Cure::Change(words) if !shown => {
                        let Some(give_up) = ask.options.turned_down(words) else { return Err(fault) };
                        give_up(&mut self.options.lock());
                        if !may_call {
                            return Err(fault);
                        }
                        give_up(&mut ask.options);
                        body = self.api.request(&ask);
                    }
                    _ => return Err(fault),
                },
            }
        }
    }
}
