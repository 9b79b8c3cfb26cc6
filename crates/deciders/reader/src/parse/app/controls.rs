//! Reads the clauses that work an app's menus, keys, windows and buttons.

use super::super::clause::press;
use super::super::lexicon::{self, DETERMINERS, Verb, harmless};
use super::super::motion::chord;
use super::super::names::Names;
use super::super::phrase::kind_at_end;
use super::super::tokens::{Class, Token, Tokens};
use super::files::{folder, is_own_folder};
use super::marks::{ARROW, is_cell, is_chord, is_path};
use super::{click, key, labelled, tasks};
use crate::plan::{Command, Condition, Kind, Manner, Phrase, Reading, Step, Subject, Template, Test, Way};
use crate::words::listed;
use steadyhand_core::app::is_called;

/// What people see on a button, and the names that apps give it.
const PICTURES: &[(&str, &[&str])] = &[
    ("floppy disk|floppy|disk|disc|diskette|floppy-disk|floppy disc", &["Save"]),
    ("folder|open folder|open-folder", &["Open"]),
    ("blank page|blank sheet|new page|blank document", &["New"]),
    ("printer", &["Print"]),
    ("scissors", &["Cut"]),
    ("clipboard", &["Paste"]),
    ("play|triangle|play arrow", &["Play", "Run", "Execute"]),
    ("padlock|lock", &["Lock"]),
    ("tick|check mark|checkmark", &["Apply", "OK"]),
    ("equals|equal|equals sign|equal sign", &["="]),
    ("minus|minus sign|subtract", &["Remove", "−", "-"]),
    ("times|multiply|multiplication|multiplication sign|times sign|asterisk|×|*", &["×", "*"]),
    ("divide|division|division sign|slash|÷", &["÷", "/"]),
];
const UPWARDS: &[&str] = &["Open Parent", "Parent Folder", "Go Up", "Up"];
const SIGNS: &[(&str, &str)] = &[
    ("plus", "+"),
    ("minus", "-"),
    ("equals|equal", "="),
    ("times|multiply|asterisk|star", "*"),
    ("divide|slash", "/"),
];

fn of_kind(label: Template, kind: Kind) -> Phrase {
    Phrase {
        written: label.to_string(),
        readings: vec![Reading { label, kind: Some(kind), ..Reading::default() }],
    }
}

/// A button that is only described may be named by what it is for: "the green arrow to run it".
pub(super) fn for_goal(mut means: Vec<Command>, goal: &[Token]) -> Vec<Command> {
    if let ([Command::Press { target, .. }], Some(verb)) = (&mut means[..], goal.first())
        && target.plainest().is_some_and(|own| matches!(own.kind, Some(Kind::Icon | Kind::Button)))
        && !target.written.contains(|letter: char| letter.is_uppercase() || "{+".contains(letter))
    {
        let at = target.readings.len() - 1;
        target.readings.insert(at, Reading { label: Template::text(&verb.key), ..Reading::default() });
    }
    means
}

/// "Make sure that Type is Cash" sets it where it is not so.
pub(super) fn ensured(order: &[Token], commands: Vec<Command>) -> Vec<Command> {
    let [
        Command::Check(
            test @ Condition::Compare {
                subject: Subject::Shown(field),
                test: Test::Equals | Test::Contains,
                value,
            },
        ),
    ] = &commands[..]
    else {
        return commands;
    };
    if order.after("make sure|ensure").is_none() {
        return commands;
    }
    let command = Command::Set { value: value.clone(), field: Some(field.clone()), way: Way::Choose };
    let then = vec![Step { text: order.text(), line: order[0].line, command }];
    vec![Command::If { condition: Condition::Not(Box::new(test.clone())), then, otherwise: Vec::new() }]
}

impl Names<'_> {
    pub(super) fn menu_path(&self, words: &[Token]) -> Option<Vec<Command>> {
        const AROUND: &str = "the|menu|menus|main|bar|item|command|option|entry|from|in|on|at|top|toolbar|:|\
            ,";
        let at = words.iter().position(is_path)?;
        let (before, after) = (words[..at].without_lead(AROUND), words[at + 1..].without_lead(AROUND));
        let verb = match lexicon::verb(before).filter(|(_, rest)| rest.without_lead(AROUND).is_empty()) {
            _ if before.is_empty() || before.are("do|do a|run") => Verb::Click,
            Some((verb, _)) => verb,
            None => return None,
        };
        let mut labels: Vec<&str> =
            words[at].text.split(ARROW).map(|label| label.trim().trim_end_matches(['.', '…'])).collect();
        if is_own_folder(labels[0]) && after.is_empty() {
            return Some(
                labels
                    .iter()
                    .map(|name| press(Phrase::labelled(self.template(name)), Manner::Visit))
                    .collect(),
            );
        }
        // "File > Save As {name}", "File > Open > {file}".
        let file = match after {
            [] => labels.pop_if(|last| last.contains('{')).map(|last| self.template(last)),
            _ => Some(self.file_named(after.without_lead("as|>|-|–"))?),
        };
        let (last, menus) = labels.split_last()?;
        let mut commands: Vec<Command> =
            menus.iter().map(|label| click(of_kind(self.template(label), Kind::Menu))).collect();
        let target = Phrase::labelled(self.template(last));
        commands.push(match verb {
            Verb::Tick | Verb::Untick | Verb::Check => Command::Tick { target, on: verb != Verb::Untick },
            Verb::Click | Verb::Choose | Verb::Visit | Verb::Use | Verb::RightClick => click(target),
            _ => return None,
        });
        if verb == Verb::RightClick || labels[0].to_lowercase().starts_with("right-click") {
            let thing = if verb == Verb::RightClick { labels[0] } else { "it" };
            commands[0] = press(labelled(&[thing]), Manner::Right);
        }
        if let Some(path) = file {
            let saves = crate::words::mentions(last, "save|export");
            let is_picked =
                saves || crate::words::mentions(last, "open|import|load") && !last.contains("ecent");
            commands.push(if is_picked {
                Command::File { path, saves }
            } else {
                click(Phrase::labelled(path))
            });
            return (is_picked || after.is_empty()).then_some(commands);
        }
        Some(commands)
    }

    /// "Press Ctrl+S", "F5", "hit the plus key", "Ctrl+A Ctrl+C".
    pub(super) fn keys(&self, words: &[Token]) -> Option<Vec<Command>> {
        let pressed = words.after("press|hit|tap|push|strike|use|do|do a");
        let typed = words.after("type|key|key in|click").filter(|own| own.first().is_some_and(is_chord));
        let own =
            pressed.or(typed).unwrap_or(words).without_lead("the|keyboard|shortcut|key|keys|combination");
        if !own.is_empty() && own.iter().all(is_chord) {
            return own.iter().map(|word| Some(Command::Key(chord(&word.key, true)?))).collect();
        }
        let name = own.before("key").unwrap_or(own);
        let first = name.first()?;
        let is_key = name.len() < own.len();
        if let Some((_, sign)) = SIGNS.iter().find(|(list, _)| is_key && name.without_tail("sign").are(list))
        {
            return Some(vec![key(sign)]);
        }
        let is_pressed = pressed.is_some() && !words[0].is("use|do");
        if name.are("delete") && is_pressed && !is_key {
            return Some(vec![tasks::deleting(first)]);
        }
        let is_named = name.len() > 1 || first.text.chars().count() > 1;
        let keys = chord(
            &name.text().to_lowercase(),
            is_key || is_named && (is_pressed || name.are("end|home|del")),
        )?;
        let is_bare = pressed.is_none()
            && (first.class == Class::Quoted
                || name.are("shift|control|alt|command|space|return")
                    && !is_key
                    && !(first.is("return") && first.is_capital()));
        (!is_bare).then_some(vec![Command::Key(keys)])
    }

    pub(super) fn tab(&self, words: &[Token]) -> Option<Command> {
        let (kind, name) = words.split_last()?;
        self.click(&[name, &[Token::implied("tab", kind)]].concat())
    }

    pub(super) fn control(&self, words: &[Token]) -> Option<Vec<Command>> {
        if let Some(commands) = self.by_address(words) {
            return Some(commands);
        }
        if let Some(entries) = self.cell_by_cell(words).or_else(|| self.box_by_box(words)) {
            return Some(entries);
        }
        if let Some(read) = self.reading_a_cell(words) {
            return Some(vec![read]);
        }
        let one = self
            .closing(words)
            .or_else(|| answering(words))
            .or_else(|| self.going(words))
            .or_else(|| self.ticking(words));
        let one = one
            .or_else(|| self.pictured(words))
            .or_else(|| standing_by(words))
            .or_else(|| self.starting(words));
        one.map(|command| vec![command])
    }

    /// "Type {folder} in the location bar", "go to {cell} with the Name Box".
    fn by_address(&self, words: &[Token]) -> Option<Vec<Command>> {
        let (verb, object) = lexicon::verb(words)?;
        let (thing, means) = object.splits("in|into|with|using|via").pop()?;
        let value = self.template(&thing.last().filter(|own| own.is_solid() || is_cell(own))?.text);
        let means = means.without_lead("the");
        match verb {
            Verb::Type | Verb::Visit if means.are("location bar|address bar|path bar") => Some(
                [key("Control+l"), super::typing(value)]
                    .into_iter()
                    .chain((verb == Verb::Visit).then(|| key("Enter")))
                    .collect(),
            ),
            Verb::Visit | Verb::Choose if means.are("name box") => {
                Some(vec![click(of_kind(value, Kind::Field))])
            }
            _ => None,
        }
    }

    /// "Type Date, {place} and Miles in cells A1, B1 and C1".
    fn cell_by_cell(&self, words: &[Token]) -> Option<Vec<Command>> {
        let object = words.after("type|enter|put")?.without_tail("respectively|in that order|,");
        let (values, cells) = object.splits("in cells|into cells|in|into").pop()?;
        let items = |list: &[Token]| -> Vec<Token> {
            list.iter().filter(|word| !word.is(",|and")).cloned().collect()
        };
        let (values, cells) = (items(values), items(cells));
        let entry = |(value, cell): (&Token, &Token)| {
            let field = Some(of_kind(Template::text(&cell.text), Kind::Field));
            (is_cell(cell) && (value.is_solid() || value.is_capital())).then(|| Command::Set {
                value: self.template(&value.text),
                field,
                way: Way::Type,
            })
        };
        (cells.len() > 1 && cells.len() == values.len())
            .then(|| values.iter().zip(&cells).map(entry).collect())?
    }

    /// "Enter {a} and {b} in the Name and Phone boxes", "fill in Name and Phone with {a} and {b}".
    fn box_by_box(&self, words: &[Token]) -> Option<Vec<Command>> {
        let words = words.without_tail("respectively|in that order|,");
        let (values, labels) = match words.after("fill in|fill") {
            Some(object) => object.splits("with").pop().map(|(labels, values)| (values, labels))?,
            None => words.after("type|enter|put")?.splits("in|into").into_iter().next()?,
        };
        let labels = labels.without_lead("the").without_tail("boxes|fields");
        let [values, labels] = [values, labels]
            .map(|list| Vec::from_iter(list.split(|word| word.is(",|and")).filter(|item| !item.is_empty())));
        let entry = |(value, label): (&&[Token], &&[Token])| {
            let [value] = value else { return None };
            let field = Some(self.phrase(label).filter(|_| value.has_hole() && label[0].is_capital())?);
            Some(Command::Set { value: self.template(&value.text), field, way: Way::Type })
        };
        (labels.len() > 1 && labels.len() == values.len())
            .then(|| values.iter().zip(&labels).map(entry).collect())?
    }

    /// "Read the new figure in C5 as total": the cell says it all.
    fn reading_a_cell(&self, words: &[Token]) -> Option<Command> {
        let object = lexicon::verb(words).filter(|(verb, _)| *verb == Verb::Read).map(|(_, object)| object);
        let (thing, name) = self.split_name(
            object.or(words.after("write down|write").filter(|own| !own.iter().any(Token::is_solid)))?,
        );
        if thing
            .before("in the display|on the display|from the display")
            .is_some_and(|own| harmless(own) && !own.iter().any(|word| word.is_capital() || word.is_solid()))
            && let Some(name) = name.clone()
        {
            return Some(Command::Read { what: labelled(&["display"]), name });
        }
        let mut cells = thing.iter().filter(|word| is_cell(word));
        let Some(cell) = cells.next().filter(|_| {
            cells.next().is_none()
                && harmless(thing)
                && !thing.has("next|beside|below|above|under|right|left")
        }) else {
            return name
                .filter(|name| words[0].is("write") && self.tool.outputs.contains_key(name))
                .and_then(|_| self.read(words, words.after("write down|write")?));
        };
        let only = || {
            self.tool
                .outputs
                .keys()
                .next()
                .filter(|_| self.tool.outputs.len() == 1 && !words[0].is("write|copy"))
                .cloned()
        };
        Some(Command::Read {
            what: of_kind(Template::text(&cell.text), Kind::Field),
            name: name.or_else(only)?,
        })
    }

    fn closing(&self, words: &[Token]) -> Option<Command> {
        const DIALOGS: &str = "window|dialog|box|screen|message|list|panel|result|results|report|summary|\
            notice|statistics|preview|ledger|viewer|form|preferences|settings|properties|options|tip|day|manager";
        let object = words
            .after("close|quit|exit|dismiss|cancel out of")
            .or(words.after("leave").filter(|own| own.before("dialog|program|app|application").is_some()))?;
        let thing = object.without_lead(DETERMINERS);
        let name = thing.without_tail("window|app|application|program");
        let is_app = thing
            .are("app|application|program|editor|text editor|calculator|file manager|main window")
            || (object.is_empty() || object.are("it")) && words[0].is("quit|exit")
            || is_called(&self.tool.apps(), &name.text());
        if is_app {
            return Some(click(labelled(&["Exit", "Quit"])));
        }
        if thing.are("file|document|workbook|spreadsheet|database|tab") {
            return Some(Command::CloseTab);
        }
        if thing.are("find bar|search bar|replace bar") {
            return Some(key("Escape"));
        }
        let noun = thing.splits("that|which").first().map_or(thing, |(noun, _)| noun);
        let is_dialog = noun.before(DIALOGS).is_some() && !noun.are("window")
            || noun.len() <= 3
                && !noun.is_empty()
                && noun.iter().all(Token::is_capital)
                && !noun.has("all|tab|database|file");
        (is_dialog && !lexicon::hedged(thing) && !thing.iter().any(Token::has_hole))
            .then_some(Command::Answer { accept: false })
    }

    fn going(&self, words: &[Token]) -> Option<Command> {
        let way = words.after("go|move|navigate|head|step");
        if way.is_some_and(|way| way.are("back|back a folder|back one folder|back to the previous folder")) {
            return Some(key("Alt+ArrowLeft"));
        }
        if way.is_some_and(|way| way.has("with the up arrow|using the up arrow|with the up button")) {
            return Some(tasks::button_or_key(&words[0], UPWARDS, "Alt+ArrowUp"));
        }
        let up = way.and_then(|way| way.without_lead("back").after("up|to the parent"));
        if up.is_some_and(|rest| rest.without_lead("a|one|to the parent").are("level|folder|directory")) {
            return Some(tasks::button_or_key(&words[0], UPWARDS, "Alt+ArrowUp"));
        }
        if let Some(field) = words.after(
            "tab to|tab over to|tab across to|\
                tab down to|tab into|put the cursor in|place the cursor in|put your cursor in|\
                move the cursor to",
        ) {
            return self.click(field);
        }
        if let Some(place) = words
            .after("keep it in|put it in|store it in|keeping it in|put it on|put the file in")
            .and_then(folder)
        {
            return Some(self.go_to_folder(place));
        }
        let (verb, place) = lexicon::verb(words)?;
        let goes_in = verb == Verb::Switch || words[0].is("enter") && !place.iter().any(Token::has_hole);
        if let Some(name) = folder(place).filter(|_| goes_in && place.before("folder|directory").is_some()) {
            return Some(self.go_to_folder(name));
        }
        let is_going = matches!(verb, Verb::Visit | Verb::Switch | Verb::Click | Verb::Choose);
        let is_named = place.iter().any(|word| word.is_capital() || word.is_solid());
        if is_going
            && is_named
            && (place.before("sheet|worksheet").is_some()
                && (place[0].is("the") || !place[place.len() - 1].is_capital())
                || verb == Verb::Switch && place.before("tab").is_some())
        {
            return self.tab(place);
        }
        // A spreadsheet's column, or a thumbnail.
        let numbered =
            place.after("the heading of|the header of|the letter of|the heading for").unwrap_or(place);
        if let [sort, number] = numbered
            && sort.is_lower("column|page")
            && number.has_hole()
            && matches!(verb, Verb::Click | Verb::Choose | Verb::RightClick)
        {
            let manner = if verb == Verb::RightClick { Manner::Right } else { Manner::Click };
            return Some(press(Phrase::labelled(self.template(&numbered.text())), manner));
        }
        // A row is selected by a click on its words.
        if let Some([value]) = place
            .after("the row for|the row of|the row with|the line for|the row containing")
            .filter(|_| matches!(verb, Verb::Click | Verb::Choose))
            && value.has_hole()
        {
            return Some(click(Phrase::labelled(self.template(&value.text))));
        }
        let cell = place.without_lead("the|on|in|cell|range|cells");
        matches!(cell.without_tail("cell"), [cell] if is_going && !words[0].is("press|hit") && (is_cell(cell) || cell.has_hole() && place.after("cell").is_some()))
            .then(|| click(of_kind(self.template(&cell[0].text), Kind::Field)))
    }

    /// "Turn Word Wrap off", "clear the Backup check box".
    fn ticking(&self, words: &[Token]) -> Option<Command> {
        if let Some(label) = words.after("leave|keep").and_then(|rest| rest.before("selected|chosen")) {
            let is_named = label.first()?.is_capital() && !label.iter().any(Token::has_hole);
            return if is_named {
                self.tick(label, true)
            } else {
                harmless(label).then_some(Command::Remark)
            };
        }
        if let Some(tick) = self.turned(words) {
            return Some(tick);
        }
        if let Some((verb @ (Verb::Tick | Verb::Untick | Verb::Check), object)) = lexicon::verb(words)
            && let Some(label) = object
                .after("the box|the checkbox|the check box|the tick box")
                .and_then(|rest| rest.after("next to|beside|by|in front of"))
            && !label.iter().any(Token::has_hole)
        {
            return self.tick(label, verb != Verb::Untick);
        }
        let label =
            words.after("clear").filter(|label| matches!(kind_at_end(label), Some((Kind::Checkbox, _))))?;
        self.tick(label, false)
    }

    /// "The floppy disk icon".
    fn pictured(&self, words: &[Token]) -> Option<Command> {
        let thing = words.after("click|click on|press|hit|tap|use")?;
        let noun = thing.splits("on|in|at").first().map_or(thing, |(noun, _)| noun);
        let noun = noun.without_lead(
            "the|little|small|big|blue|green|red|yellow|\
                toolbar|icon|button|with|a|that looks like|picture of",
        );
        let picture = noun.without_tail("icon|button|symbol|toolbar");
        let is_described = picture.first().is_some_and(|first| !first.is_capital())
            && (picture.len() < noun.len() || !picture.has("folder|tick|page|document|sheet"));
        let (_, labels) = PICTURES.iter().find(|(list, _)| is_described && listed(list, &picture.text()))?;
        Some(click(labelled(labels)))
    }

    /// "Start a new document", "write the changes".
    fn starting(&self, words: &[Token]) -> Option<Command> {
        let thing = words.get(1..)?.without_lead(DETERMINERS);
        if words[0].is("write|commit")
            && (thing.are("changes") && !thing[0].is_capital() || words[0].is("commit") && thing.is_empty())
        {
            return Some(Command::Submit("save".into()));
        }
        let sort =
            thing.after("new|blank|fresh|empty").filter(|_| words[0].is("start|create|open|make|begin"))?;
        sort.without_lead("blank|empty|text|new|,")
            .are("document|file|workbook|spreadsheet|tab")
            .then(|| click(labelled(&["New"])))
    }
}

/// "Say Yes", "confirm the move", "overwrite it".
fn answering(words: &[Token]) -> Option<Command> {
    if let Some([answer, rest @ ..]) = words.after("answer|say|reply|tell it|respond|answer with|reply with")
        && (answer.is("yes|no|ok") || answer.class == Class::Quoted && !answer.has_hole())
        && (rest.is_empty() || rest[0].is("to|in|at|on") && !rest.iter().any(Token::is_capital))
    {
        let is_label = answer.is_capital() || answer.is("no");
        return Some(if is_label {
            click(labelled(&[&answer.text]))
        } else {
            Command::Answer { accept: true }
        });
    }
    if let Some(label) = words.after("confirm with|confirm it with|confirm that with")
        && label.len() <= 3
        && label.iter().all(|word| word.is_capital() && !word.is("enter|return") && !is_chord(word))
    {
        return Some(click(labelled(&[&label.text()]))).filter(|_| !label.is_empty());
    }
    let thing = words.after("confirm|accept|ok|okay|acknowledge|overwrite|replace|agree to")?;
    let is_question = match words[0].key.as_str() {
        "overwrite" | "replace" => thing.are("it|the file|the old one|the existing file"),
        _ => {
            thing.after("the|that you|you want|your").is_some()
                && !thing.iter().any(Token::is_capital)
                && !thing.has("is|are|shows|says|has|terms")
        }
    };
    (is_question && harmless(thing)).then_some(Command::Answer { accept: true })
}

/// "Wait for it to open", "keep the suggested name": every step waits, and touches nothing else.
fn standing_by(words: &[Token]) -> Option<Command> {
    let (verb, object) = words.split_first()?;
    let is_plain =
        !object.iter().any(|word| word.class == Class::Quoted || word.key.starts_with(char::is_numeric));
    let is_slow = object
        .before(
            "open|opens|opened|load|loads|loaded|start|\
                starts|finish|finishes|finished|complete|completes|done|up|appear|appears|ready|\
                close|closes",
        )
        .is_some();
    if verb.is("wait|let") && is_plain && is_slow
        || words.after("give it a|give it time").is_some() && is_plain
    {
        return Some(Command::WaitUntil(Condition::Settled));
    }
    let is_as_found = object.has(
        "as today|as found|as set|default|defaults|\
                suggested|suggests|offers|other|others|else|rest|current|same|as it is|as they are|as is|\
                as they come|as it comes|how they are|how it is|existing",
    );
    let is_named = object.iter().any(|word| word.is_solid() || word.is_capital()) && !verb.is("keep");
    // "Leave the type on Expense".
    let stays = verb.is("leave|leaving")
        && object.splits("on|at|set to|showing").pop().is_some_and(|(thing, state)| {
            thing.after("the|it").is_some()
                && state.len() <= 3
                && state.first().is_some_and(Token::is_capital)
                && !state.iter().any(|word| is_path(word) || word.is(">"))
        });
    (verb.is("keep|keeping|leave|leaving|ignore")
        && ((is_as_found || verb.is("ignore")) && !is_named || stays)
        && !object.iter().any(Token::has_hole)
        && !object.has("if|unless"))
    .then_some(Command::Remark)
}
