//! BERT's uncased WordPiece tokeniser.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// With the two that mark the start and the end.
pub(crate) const MOST_TOKENS: usize = 96;
const LONGEST_WORD: usize = 100;

pub(crate) struct Vocabulary {
    ids: HashMap<String, usize>,
    unknown: usize,
    start: usize,
    end: usize,
}

impl Vocabulary {
    /// One token a line.
    pub fn parse(text: &str) -> Option<Self> {
        let ids: HashMap<_, _> = text.lines().map(String::from).zip(0..).collect();
        Some(Self { unknown: *ids.get("[UNK]")?, start: *ids.get("[CLS]")?, end: *ids.get("[SEP]")?, ids })
    }

    /// `None` if no word is known: all such texts would look alike to the model.
    pub fn tokens(&self, text: &str) -> Option<Vec<usize>> {
        let mut tokens = vec![self.start];
        let mut has_known_word = false;
        for word in spaced(text).split_whitespace() {
            let pieces = self.pieces(word);
            has_known_word |= pieces.is_some() && word.chars().any(char::is_alphanumeric);
            tokens.extend(pieces.unwrap_or_else(|| vec![self.unknown]));
        }
        tokens.truncate(MOST_TOKENS - 1);
        tokens.push(self.end);
        has_known_word.then_some(tokens)
    }

    /// Takes the longest known piece each time.
    fn pieces(&self, word: &str) -> Option<Vec<usize>> {
        if word.chars().count() > LONGEST_WORD {
            return None;
        }
        let mut pieces = Vec::new();
        let mut rest = word;
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let (id, after) = (1..=rest.len()).rev().find_map(|length| {
                let (piece, after) = rest.split_at_checked(length)?;
                Some((*self.ids.get(&format!("{mark}{piece}"))?, after))
            })?;
            pieces.push(id);
            rest = after;
        }
        Some(pieces)
    }
}

/// In lower case with no accents, and with spaces around all that is a word by itself.
fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    for letter in text.nfd() {
        let category = CodePointMapData::<GeneralCategory>::new().get(letter);
        let is_dropped = category == GeneralCategory::NonspacingMark
            || GeneralCategoryGroup::Other.contains(category)
            || letter == char::REPLACEMENT_CHARACTER;
        let is_punctuation =
            letter.is_ascii_punctuation() || GeneralCategoryGroup::Punctuation.contains(category);
        if letter.is_whitespace() {
            spaced.push(' ');
        } else if is_punctuation || is_ideograph(letter) {
            spaced.extend([' ', letter, ' ']);
        } else if !is_dropped {
            spaced.extend(letter.to_lowercase());
        }
    }
    spaced
}

fn is_ideograph(letter: char) -> bool {
    matches!(u32::from(letter), 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x2FA1F)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const TOKENS: [&str; 11] =
        ["[UNK]", "[CLS]", "[SEP]", "post", "##code", "##c", "cafe", "-", "e", "名", "##e"];

    fn split(text: &str) -> Option<String> {
        let tokens = Vocabulary::parse(&TOKENS.join("\n")).unwrap().tokens(text)?;
        Some(tokens.into_iter().map(|id| TOKENS[id]).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn words_split_into_the_longest_known_pieces() {
        assert_eq!(split("Post\u{ad}code\tE-CAFÉ").unwrap(), "[CLS] post ##code e - cafe [SEP]");
        assert_eq!(split("postbox 名前").unwrap(), "[CLS] [UNK] 名 [UNK] [SEP]");
    }

    #[test]
    fn a_text_with_no_known_word_has_no_tokens() {
        for text in ["", " - ", "postbox", &"e".repeat(101)] {
            assert_eq!(split(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_gives_a_bounded_and_marked_sequence(text in "(.| e |é|名){0,120}") {
            let tokens = split(&format!("post {text}")).unwrap();
            prop_assert!(tokens.starts_with("[CLS] post") && tokens.ends_with("[SEP]"));
            prop_assert!(tokens.split(' ').count() <= MOST_TOKENS);
        }
    }
}
