//! Compares labels as a person would: by their words, whatever the case, order, plural or abbreviation.

use steadyhand_core::value::fold;
pub(crate) use steadyhand_core::value::holds;

/// Whether `word` is an entry of a `|`-separated list.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split('|').any(|entry| entry == word)
}

/// Lower-case runs of letters and digits.
pub(crate) fn plain(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether the text has one of a `|`-separated list of phrases, as whole words.
pub(crate) fn mentions(text: &str, phrases: &str) -> bool {
    let padded = format!(" {} ", plain(text).join(" "));
    phrases.split('|').any(|phrase| {
        padded
            .match_indices(phrase)
            .any(|(at, _)| padded[..at].ends_with(' ') && padded[at + phrase.len()..].starts_with(' '))
    })
}

/// The same text but for letter case and spacing.
pub(crate) fn same_text(one: &str, other: &str) -> bool {
    fold(one) == fold(other)
}

const SMALL_WORDS: &str =
    "the|a|an|of|your|my|our|its|their|this|that|s|please|is|was|are|for|optional|required";

/// Short forms, and what each stands for.
const SHORT_FORMS: &str = "no=number|nr=number|num=number|nbr=number|qty=quantity|amt=amount|dob=date birth|\
    birthday=date birth|birthdate=date birth|sn=serial number|desc=description|descr=description|\
    ref=reference|tel=phone|telephone=phone|ph=phone|addr=address|acct=account|acc=account|cust=customer|\
    inv=invoice|po=purchase order|dept=department|org=organisation|organization=organisation|dt=date|\
    msg=message|info=information|pct=percent|percentage=percent|cat=category|prod=product|emp=employee|\
    mfr=manufacturer|fname=first name|lname=last name|firstname=first name|lastname=last name|\
    surname=last name|forename=first name|fullname=full name|username=user name|zipcode=postcode|\
    zip=postcode|identifier=id|color=colour|center=centre|license=licence|login=log in|logon=log in|\
    signin=log in|logout=log out|signout=log out|lookup=look up|conf=confirmation|approx=approximate|\
    min=minimum|max=maximum|est=estimated|exp=expiry|expiration=expiry|expires=expiry|hrs=hours|\
    doc=document|pic=picture|img=image|curr=currency|ccy=currency|txn=transaction|mgr=manager|3=three";

/// Pairs of words that are one thing.
const COMPOUNDS: &str = "s n=serial number|e mail=email|post code=postcode|postal code=postcode|\
    zip code=postcode|given name=first name|family name=last name|sign in=log in|sign on=log in|\
    log on=log in|sign out=log out|log off=log out|p o=purchase order|web site=website|how many=quantity";

/// Words that often name the same field. They count for less than the same word.
const KINDRED: &[&str] = &[
    "number|id|reference|code",
    "amount|total|sum|value|cost|price",
    "quantity|count|units",
    "description|details|summary|explanation|describe",
    "notes|comments|remarks|memo",
    "fault|problem|issue|defect|failure|wrong|symptom",
    "customer|client|buyer|purchaser",
    "supplier|vendor|seller",
    "dealer|reseller|retailer",
    "company|organisation|business|firm|employer",
    "phone|mobile|cell",
    "city|town",
    "state|province|region|county",
    "product|item|model|article",
    "type|category|kind|class",
    "purchase|bought|buy|sale|sold",
    "start|begin|from",
    "end|finish|until|to",
    "subject|title",
    "file|attachment|document|upload",
    "photo|picture|image",
    "receipt|proof",
    "urgent|priority|rush|expedite",
    "employee|staff|worker",
    "shipping|delivery",
    "received|delivered|delivery|arrived|arrival",
    "website|url|homepage",
    "birth|born",
    "reason|cause|why",
    "date|when|day",
];

fn expansion(table: &'static str, short: &str) -> Option<&'static str> {
    table.split('|').find_map(|entry| entry.strip_prefix(short)?.strip_prefix('='))
}

/// The words that carry a label's meaning, spelled out and without their endings.
pub(crate) fn terms(text: &str) -> Vec<String> {
    let words = plain(&spaced(text));
    let mut spelled: Vec<&str> = Vec::new();
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let pair = words.get(at + 1).and_then(|next| expansion(COMPOUNDS, &format!("{word} {next}")));
        // Alone, "No" is an answer and "3" is a figure.
        let short = expansion(SHORT_FORMS, word).filter(|_| words.len() > 1 || !listed("no|3", word));
        spelled.extend(pair.or(short).unwrap_or(word).split(' '));
        at += if pair.is_some() { 2 } else { 1 };
    }
    // A final "a" is a name, as in "Plan A".
    let last = spelled.len().saturating_sub(1);
    let meant = |&(at, word): &(usize, &&str)| {
        !listed(SMALL_WORDS, word) || (at == last && word.len() == 1) || last == 0
    };
    spelled.iter().enumerate().filter(meant).map(|(_, word)| stem(word)).collect()
}

/// Parts `camelCase`, and spells the signs that stand for words.
fn spaced(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut previous = ' ';
    for letter in text.chars() {
        match letter {
            '#' | '№' => out.push_str(" number "),
            '&' => out.push_str(" and "),
            _ if letter.is_uppercase() && previous.is_lowercase() => out.extend([' ', letter]),
            _ => out.push(letter),
        }
        previous = letter;
    }
    out
}

pub(crate) fn stem(word: &str) -> String {
    let cut = |word: &str, ending: &str| {
        word.strip_suffix(ending).filter(|rest| rest.len() >= 3).map(str::to_owned)
    };
    if !word.chars().all(char::is_alphabetic) {
        return word.to_owned();
    }
    let single = cut(word, "ies")
        .map(|rest| rest + "y")
        .or_else(|| cut(word, "s").filter(|rest| !rest.ends_with(['s', 'u'])))
        .unwrap_or_else(|| word.to_owned());
    let mut root = ["ing", "ed", "e"].iter().find_map(|ending| cut(&single, ending)).unwrap_or(single);
    let mut tail = root.chars().rev();
    if root.len() > 3 && tail.next() == tail.next() {
        root.pop();
    }
    root
}

/// 1 for the same term, less for a kindred or misspelt one, 0 for none.
pub(crate) fn likeness(one: &str, other: &str) -> f32 {
    static GROUPS: std::sync::LazyLock<Vec<Vec<String>>> = std::sync::LazyLock::new(|| {
        KINDRED.iter().map(|group| group.split('|').map(stem).collect()).collect()
    });
    if one == other {
        return 1.0;
    }
    if !one.chars().chain(other.chars()).all(char::is_alphabetic) {
        return 0.0;
    }
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let derived = short.len() >= 4
        && long.strip_prefix(short).is_some_and(|ending| listed("ion|ation|ment|al|y|anc|enc|ur", ending));
    let misspelt =
        short.len() >= 6 && short.get(..2) == long.get(..2) && strsim::damerau_levenshtein(one, other) == 1;
    if derived || misspelt {
        return 0.85;
    }
    let has = |group: &[String], word: &str| group.iter().any(|member| member == word);
    if GROUPS.iter().any(|group| has(group, one) && has(group, other)) { 0.75 } else { 0.0 }
}

/// Words that say what sort of value a field holds rather than which: "serial" is "serial number".
pub(crate) fn is_generic(term: &str) -> bool {
    listed(
        "number|id|cod|nam|dat|valu|text|addres|typ|detail|information|full|on|at|in|to|by|and|or|enter|select|choos|has|field|fil",
        term,
    )
}

/// How much of `wanted` is among `offered`, from 0 to 1. Generic words weigh little.
pub(crate) fn coverage(wanted: &[String], offered: &[String]) -> f32 {
    let (mut found, mut total) = (0.0, 0.0);
    for term in wanted {
        let weight = if is_generic(term) { 0.3 } else { 1.0 };
        total += weight;
        found += weight * offered.iter().map(|other| likeness(term, other)).fold(0.0, f32::max);
    }
    if total == 0.0 { 0.0 } else { found / total }
}

/// How alike two names for a value are, from 0 to 1.
pub(crate) fn similarity(one: &[String], other: &[String]) -> f32 {
    if !one.is_empty() && one.concat() == other.concat() {
        return 1.0;
    }
    let (forward, backward) = (coverage(one, other), coverage(other, one));
    // Where each has a word that the other lacks, they name different things: "start date" and "end date",
    // "claim number" and "claim amount". A word in front only narrows: "serial number", "product serial".
    let is_lacking =
        |term: &String, others: &[String]| others.iter().all(|other| likeness(term, other) == 0.0);
    let lacks_telling =
        |these: &[String], those| these.iter().any(|term| !is_generic(term) && is_lacking(term, those));
    let lacks_sort = |these: &[String], those| {
        let is_sort = |term: &String| listed("number|id|nam|dat|typ|addres|cod", term);
        these.iter().any(|term| is_sort(term) && is_lacking(term, those))
            || these.last().is_some_and(|head| !is_generic(head) && is_lacking(head, those))
    };
    let differ = lacks_telling(one, other) && lacks_telling(other, one)
        || lacks_sort(one, other) && lacks_sort(other, one);
    let score = 0.6 * forward.max(backward) + 0.4 * forward.min(backward);
    if differ { score * 0.6 } else { score }
}

/// `Claim number` as `claim_number`.
pub(crate) fn slug(text: &str) -> String {
    plain(text).join("_")
}
