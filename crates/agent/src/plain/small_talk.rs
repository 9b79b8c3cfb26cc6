//! Thanks, greetings and "what can you do?", which are no failed requests.

use crate::english::{among, mentions, words};
use crate::step::Briefing;

const THANKS: &str = "thanks|thank|cheers|ta|thx|great|perfect|lovely|brilliant|bye|goodbye";
const GREETINGS: &str = "hi|hello|hey|morning|afternoon|evening|help";
const ASKS_FOR_THE_LIST: &str =
    "what can you do|what do you do|what can you help|what tools|which tools|who are you";
const SMALL_WORDS: &str =
    "you very much so a lot many that is all ok okay good there for now with me have please";

pub(super) fn answer(briefing: &Briefing<'_>, text: &str) -> Option<String> {
    let said = words(text);
    let is_only = |phrases: &str| {
        let is_small =
            |word: &String| among(SMALL_WORDS, word) || phrases.split(['|', ' ']).any(|own| own == word);
        mentions(&said, phrases) && said.iter().all(is_small)
    };
    if is_only(THANKS) {
        return Some("You are welcome.".to_owned());
    }
    let listed: String =
        briefing.tools.iter().map(|tool| format!("\n- {}: {}", tool.title, tool.description)).collect();
    is_only(&format!("{GREETINGS}|{ASKS_FOR_THE_LIST}")).then(|| match listed.is_empty() {
        true => "I have no tool that you may use. Ask my owner to share one.".to_owned(),
        false => format!("Tell me what you want done. My tools are:{listed}"),
    })
}
