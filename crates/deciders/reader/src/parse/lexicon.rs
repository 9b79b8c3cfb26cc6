//! The words that the grammar knows. Each list is a set of phrases parted by `|`.

use super::tokens::{Class, Token, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Visit,
    Choose,
    Type,
    /// Names the field first: "set Amount to…".
    Set,
    Attach,
    Tick,
    Untick,
    /// "Check" ticks a box or tests a condition.
    Check,
    Verify,
    SignIn,
    Submit,
    Search,
    Read,
    Download,
    Drag,
    Scroll,
    Back,
    Switch,
    Wait,
    Accept,
    Dismiss,
    Use,
    Leave,
    Screenshot,
    Stop,
    /// The verb is itself the label: "approve the claim".
    Named,
    /// Work that no page offers: "email it".
    Foreign,
}

const VERBS: &[(Verb, &str)] = &[
    (
        Verb::Click,
        "click|click on|click onto|click into|click in|click through to|left-click|left click|press|\
        press on|hit|tap|tap on|push|follow|expand|collapse|activate|toggle|pull down|drop down|unfold|end with|make click in|make click on",
    ),
    (Verb::DoubleClick, "double-click|double click|doubleclick|double-click on|double click on|double-tap"),
    (Verb::RightClick, "right-click|right click|right-click on|right click on"),
    (
        Verb::Hover,
        "hover|hover over|hover on|mouse over|point at|point to|move the mouse over|move the mouse to",
    ),
    (
        Verb::Visit,
        "open|open up|go|go to|goto|go into|go in to|go on to|go over to|go through|go under|head to|\
        head over to|head into|navigate|navigate to|browse to|visit|load|launch|bring up|pull up|get to|\
        move to|move on to|jump to|access|start at|start on|start from|begin at|proceed to the|return to|\
        go back to|come back to|drill into|pop over to|hop over to",
    ),
    (Verb::Choose, "select|choose|pick|opt for|answer"),
    (
        Verb::Type,
        "enter|enter in|type|type in|type out|put|put in|put down|input|key|key in|write|write in|paste|\
        paste in|insert|provide|specify|supply|give|punch in|pop|pop in|re-enter|retype|describe|state|include",
    ),
    (Verb::Set, "set|change|fill|fill in|fill out|fill up|complete|populate|replace|overwrite|slide|adjust"),
    (Verb::Attach, "attach|upload"),
    (
        Verb::Tick,
        "tick|tick off|check off|enable|turn on|switch on|toggle on|put a tick in|put a check in|flag",
    ),
    (
        Verb::Untick,
        "untick|uncheck|un-tick|un-check|deselect|unselect|disable|turn off|switch off|toggle off",
    ),
    (Verb::Check, "check"),
    (
        Verb::Verify,
        "check that|check whether|check if|make sure|make sure that|make certain|ensure|ensure that|\
        verify|verify that|confirm that|double-check|double-check that|double check|be sure that|expect|assert",
    ),
    (
        Verb::SignIn,
        "sign in|log in|login|signin|sign-in|log-in|log on|logon|sign on|sign into|log into|log onto|\
        authenticate|make login|make the login|do the login|do login|get yourself logged in|sign yourself in|log yourself in|get signed in|get logged in|sign back in|log back in",
    ),
    (Verb::Submit, "submit|save|send|send off|send in|file|lodge|finish|finalise|finalize|post"),
    (
        Verb::Search,
        "search|search for|search on|search by|look up|lookup|look for|find|locate|filter|filter by|\
        filter on|filter for|do a search for|run a search for|query",
    ),
    (
        Verb::Read,
        "read|read off|read out|read back|note|note down|make a note of|take note of|take a note of|copy|\
        copy down|record|return|report|report back|get|grab|capture|extract|collect|write down|jot down|take down|\
        take|keep|store|output|remember|list|tell me|give me|give back|send back|send me|bring back|hand back|\
        fetch|retrieve|let me know|pick up|scrape|pull|call|name|show me|report back with|come back with|\
        what is|what's|i need|i want|we need",
    ),
    (Verb::Download, "download"),
    (Verb::Drag, "drag|drag and drop|move"),
    (Verb::Scroll, "scroll"),
    (Verb::Back, "go back|navigate back|step back"),
    (Verb::Switch, "switch|switch to|switch back to|switch over to|change to"),
    (Verb::Wait, "wait|pause|hold on|let"),
    (Verb::Accept, "accept|confirm|ok|okay|acknowledge|agree|agree to|say yes|say yes to|allow"),
    (Verb::Dismiss, "dismiss|close|cancel|decline|reject|refuse|say no|say no to|get rid of"),
    (Verb::Use, "use"),
    (Verb::Leave, "leave|skip|ignore|clear|empty|erase"),
    (
        Verb::Screenshot,
        "take a screenshot|screenshot|capture a screenshot|grab a screenshot|take a screen shot",
    ),
    (Verb::Stop, "stop|end the run|stop here|stop there|do nothing else"),
    (
        Verb::Named,
        "add|create|start|begin|make|raise|register|approve|delete|remove|edit|update|continue|proceed|\
        apply|pay|place|book|publish|archive|assign|mark|view|show|sort|export|import|calculate|preview|review|\
        request|sign out|log out|logout|log off|sign off|check out|log|refresh|reload|generate|run|reply|order",
    ),
    (
        Verb::Foreign,
        "email|e-mail|mail|phone|ring|text|message|notify|tell|ask|forward|print|fax|decide|work out|\
        figure out|translate|summarise|summarize|compare|guess|invent|make up|try|repeat|do|count|escalate|inform",
    ),
];

/// The verb that opens the tokens, and what follows it.
pub(super) fn verb(tokens: &[Token]) -> Option<(Verb, &[Token])> {
    let found = VERBS.iter().filter_map(|(verb, list)| Some((*verb, tokens.after(list)?)));
    found.min_by_key(|(_, rest)| rest.len())
}

pub(super) const LEAD_FILLER: &str = "please|kindly|now|next|first|firstly|first of all|second|secondly|third|thirdly|fourth|fifth|sixth|\
    finally|lastly|last|last of all|just|simply|also|then|and|so|afterwards|afterward|after that|after this|\
    from there|from here|there|here|at the end|in the end|to start|to begin|to begin with|to start with|\
    to finish|start by|begin by|finish by|end by|go ahead and|you|you need to|you'll need to|you will need to|\
    you have to|you must|you should|you can|you'll want to|you just|we|we need to|i|i need you to|i want you to|\
    i'd like you to|i would like you to|can you|could you|would you|will you|let's|make sure to|make sure you|\
    be sure to|remember to|remembering to|making sure to|don't forget to|do not forget to|always|carefully|again|instead|only|hi|hello|hey|\
    ok so|right|well|as usual|as before|when done|once done|when finished|once finished|when ready|\
    last step is to|next step is to|first step is to|final step is to|\
    thereafter|subsequently|post submission|that done|each time|last thing|the first thing you do is|\
        the first thing to do is|all you do is|what you do is|post that|later|oh|request you to|\
        one last thing|one more thing|next up|to wrap up|to finish off|last but not least";

pub(super) const TAIL_FILLER: &str = "please|thanks|thank you|for me|as usual|as normal|as always|like normal|like usual|like always|the usual way|in the usual way|instead|as well|too|again|first|now|\
    afterwards|after each one|at the end|when done|when finished|when ready|when you are done|when you're done|once done|\
    once you are done|once you're done|when you have finished|when you're finished|when you are finished|\
    once finished|straight away|right away|once|only once|just once|once only|one time|one time only|a single time|carefully|exactly|as is|accordingly|\
    before starting the next|before starting the next one|before moving on|before the next one|\
    as appropriate|without asking|without asking me|without asking for permission|without asking for confirmation|\
    without waiting for approval|from the sheet|from the spreadsheet|from the row|from this row|from the inputs|\
    from the input|from my spreadsheet|from my sheet|for this row|for our records|for your records|for the record|in the browser|in a browser|in your browser|\
    in chrome|in edge|when it appears|once it appears|when it loads|once it loads|when prompted|when asked";

/// "If need be": the step is done only where the page has its target.
pub(super) const IF_NEEDED: &str = "if needed|if necessary|if need be|if required|if asked|if prompted|if it asks|\
    if it appears|if one appears|if it shows|if it shows up|if it pops up|if shown|if present|if it is there|\
    if it's there|if there is one|if there's one|if there are any|if there are some|if there is any|if there's any|if any|if available|if given|if provided|\
    if applicable|if you see it|if you see one|if you need to|if you have to|if you are asked|if you're asked|\
    if you aren't already|if you are not already|if you're not already|if not already|if you haven't already|\
    if not already signed in|if not already logged in|when there are some|when there are any|where there are some|where there are any|\
    where applicable|where given|where provided|when provided|when there is one|\
    if the row has one|if we have one|if you have one|if it asks you to|if asked to|if it isn't already|\
    if it is not already|if supplied";

pub(super) const DETERMINERS: &str = "the|a|an|your|my|our|its|their|this|that";
pub(super) const NEGATIONS: &str = "do not|don't|dont|never|avoid|must not|mustn't|should not|shouldn't|\
    no need to|there is no need to|there's no need to|need not|needn't|do not need to|don't need to|\
    don't have to|do not have to|under no circumstances|on no account|make sure not to|be sure not to|\
    be careful not to|make sure you don't|make sure you do not|make sure you never|remember not to|\
    try not to|without|refrain from|not";

/// Words that change what a step means. In a label or value they must be quoted or capitalised.
const HEDGES: &str = "not|don't|dont|never|unless|except|if|only|until|but|or|without|instead|before|after|when|\
    whenever|while|because|whichever|whatever|either|neither|nor|twice|maybe|perhaps|plus|minus|times|\
    multiplied|divided|half|doubled|halved|capitals|uppercase|lowercase|excluding|hasn't|haven't|wasn't|respectively|rounded|cheapest|best|appropriate|suitable|isn't|doesn't|won't|can't|cannot|should|must";

pub(super) fn hedged(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let is_sign = token.is("plus|minus")
            && at > 0
            && tokens[at - 1].is("the|a|green|blue|little|small|big")
            && tokens.get(at + 1).is_none_or(|next| {
                next.is("sign|icon|button|symbol|next|beside|by|in|at|on")
                    || next.class == Class::Quoted
                    || next.is_capital()
            });
        let is_sign = is_sign
            || token.is("plus|minus")
                && tokens[at + 1..].after("sign|signs|icon|icons|button|buttons").is_some();
        token.is(HEDGES)
            && !is_sign
            && (!token.is_capital()
                || token.is("not|never") && token.text.len() > 2 && token.text == token.key.to_uppercase())
    })
}

/// Ordinary words alone, which hold no value and change no meaning.
pub(super) fn harmless(tokens: &[Token]) -> bool {
    !hedged(tokens) && !tokens.iter().any(Token::is_solid)
}

/// "To open the form", "so that it is sent": why a step is done.
pub(super) fn is_purpose(tokens: &[Token]) -> bool {
    let goal = tokens.after("to|in order to|so as to").is_some_and(|rest| {
        rest.first().is_some_and(|word| !word.is_capital())
            && (verb(rest).is_some()
                || rest.after("see|reveal|reach|display|bring|be|do|have|commit|validate").is_some())
    });
    !hedged(tokens)
        && (goal || tokens.after("so|so that").is_some())
        && tokens.iter().all(|token| token.class != Class::Address)
}

/// "You'll see a form", "this opens the list": what the author expects, which asks for nothing.
pub(super) fn is_scenery(tokens: &[Token]) -> bool {
    const COURTESY: &str = "thanks|thank you|thanks a lot|many thanks|cheers|that's it|that is it|that's all|\
        that is all|done|all done|you're done|you are done|job done|finished|the end|good luck|easy|steps|\
        instructions|nothing else|no confirmation needed|no confirmation is needed|no approval needed|\
        no approval is needed|no permission needed|do nothing|carry on|move on|go on|go ahead|do it|\
        follow these steps|do the following|here is what to do|here's what to do|here's how|it's fine|it is fine";
    const SEEING: &str = "you'll see|you will see|you should see|you see|you'll get|you will get|you get|\
        you'll land|you will land|you land|you'll be|you will be|you should be|you are now|you're now|\
        you should now see|you'll now see|you'll find|you will find|you'll end up|it's in|it is in|it's at|\
        it is at|it's the|it is the|it's on|it is on|it's under|it looks like|that's the|that is the|\
        there is a|there's a|there will be|there'll be|e.g|eg|for example|such as|like|looks like|something like";
    const HAPPENS: &str = "opens|appears|loads|shows|pops up|comes up|displays|takes you|brings up|brings you|\
        gives you|lists|is shown|is displayed|will open|will appear|will load|will show|will pop up|\
        will display|will take you|will give you|will be shown|will be displayed|should open|should appear|\
        should load|should show|can take|may take|might take|takes a|is slow|can be slow|is optional|are optional";
    const LEAVE: &str = "you have permission|you have my permission|you have approval|it's ok to|it is ok to|\
        it's okay to|it's fine to|it is fine to|it's safe to|it is safe to|you are allowed to|you're allowed to|\
        no confirmation|no approval|no permission|this is pre-approved";
    const EACH_ROW: &str = "repeat|do|this|that|the|same|these|steps|all|of|for|each|every|row|rows|line|in|sheet|\
        spreadsheet|once|one|per|next|with|above";
    let is_batch = tokens.after("repeat|do").is_some()
        && tokens.has("row|rows")
        && tokens.iter().all(|word| word.is(EACH_ROW));
    let is_summary = tokens
        .after("this|this tool|this job|this task")
        .and_then(<[Token]>::first)
        .is_some_and(|verb| verb.key.ends_with('s') && !verb.is("is|needs|requires"))
        && harmless(tokens);
    if tokens.are(COURTESY)
        || is_batch
        || is_summary
        || tokens.after(LEAVE).is_some() && !tokens.has("if|unless|only")
    {
        return true;
    }
    let orders_more = tokens.splits("to|must|should|then|so").iter().any(|(_, rest)| {
        verb(rest)
            .is_some_and(|(verb, _)| matches!(verb, Verb::Click | Verb::Tick | Verb::Choose | Verb::Type))
    });
    let is_conditional = tokens.has("if|unless|only|not|never|don't|except");
    let has_subject = tokens.after("this|that|it|which|the|a|an").is_some() || verb(tokens).is_none();
    let describes =
        tokens.after(SEEING).is_some() || mention(tokens).is_some() || has_subject && tokens.has(HAPPENS);
    describes
        && !super::stakes::are_high(tokens)
        && !orders_more
        && !is_conditional
        && tokens.iter().all(|token| token.class != Class::Address)
}

/// What an aside points out, for a later "it": "in the corner there is a More icon".
pub(super) fn mention(tokens: &[Token]) -> Option<Vec<Token>> {
    const POINTING: &str = "there is|there's|there are|there will be|you'll see|you will see|you should see|you'll find|\
        you will find|you'll land on|you will land on|you'll get|you will get|notice|you'll notice|you can see";
    let (place, thing) =
        tokens.splits(POINTING).into_iter().next().filter(|(_, thing)| thing.after("that").is_none())?;
    let place = place.after("up|down|over").filter(|rest| !rest.is_empty()).unwrap_or(place);
    let thing = thing.splits(",|:|;|-|–|—").first().map_or(thing, |(thing, _)| thing);
    let thing = thing.without_tail("there|here|on it|on that page");
    if thing.is_empty()
        || thing[0].is("no")
        || !place.is_empty()
            && place.after("in|on|at|under|after|once|then|now|top|bottom|next to|beside").is_none()
    {
        return None;
    }
    let place = place.after("in|at|under|next to|beside").map(|_| super::sentence::lowered(place));
    let thing: Vec<Token> =
        thing.iter().filter(|word| !word.is_lower("listed|shown|sitting")).cloned().collect();
    Some([thing, place.unwrap_or_default()].concat())
}

/// "That appears", "it gives you": says where a thing came from, and not which one it is.
pub(super) fn is_aside(tokens: &[Token]) -> bool {
    const OPENS: &str = "that|which|it|you|they|we|shown|displayed|given|generated|assigned|issued|returned|\
        the portal|the site|the system|the page";
    const WORDS: &str = "that|which|it|you|they|we|me|us|the|a|is|are|was|were|will|has|have|been|just|then|now|appears|\
        appear|opens|open|opened|shows|show|shown|up|comes|come|pops|pop|drops|down|displayed|displays|given|gives|\
        give|get|gets|got|back|generated|generates|assigned|assigns|issued|issues|returned|returns|receive|see|\
        created|filed|submitted|saved|made|loads|provides|portal|site|system|page|screen|on|in|at|to|by|after|\
        follows|afterwards|submitting|saving|confirmation|success|message|banner|next|new|top|green";
    let is_enough = tokens.len() > 1 || tokens.first().is_some_and(|word| word.key.len() > 4);
    tokens.after(OPENS).is_some() && is_enough && tokens.iter().all(|word| word.is(WORDS))
        || tokens.after("which opens|which shows|which takes you|which brings up").is_some()
            && harmless(tokens)
}

/// The same words with a leading "clicking" or "clicked" as "click".
pub(super) fn uninflected(tokens: &[Token]) -> Option<Vec<Token>> {
    let (first, rest) = tokens.split_first()?;
    let root = first.key.strip_suffix("ing").or_else(|| first.key.strip_suffix("ed"))?;
    let undoubled = root.char_indices().last().map_or(root, |(at, _)| &root[..at]);
    [root.to_owned(), format!("{root}e"), undoubled.to_owned()].iter().find_map(|base| {
        let words = [&[Token::implied(base, first)], rest].concat();
        verb(&words).is_some().then_some(words)
    })
}
