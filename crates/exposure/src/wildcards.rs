//! The patterns of rule M2: `*` is any run, `?` one character, and `[a-z]` one of a set.

enum Piece {
    Run,
    One,
    Set(Vec<(char, char)>),
}

/// The whole text, in any letter case. A pattern with an unclosed set matches nothing.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let Some(pieces) = pieces(&pattern.to_lowercase()) else { return false };
    let text: Vec<char> = text.to_lowercase().chars().collect();
    let (mut piece, mut place) = (0, 0);
    // Only the latest `*` is ever stretched, which keeps the work to the product of the two lengths.
    let mut latest_run = None;
    while let Some(c) = text.get(place) {
        (piece, place) = match (pieces.get(piece), &mut latest_run) {
            (Some(Piece::Run), latest) => *latest.insert((piece + 1, place)),
            (Some(Piece::One), _) => (piece + 1, place + 1),
            (Some(Piece::Set(ranges)), _) if ranges.iter().any(|(low, high)| (low..=high).contains(&c)) => {
                (piece + 1, place + 1)
            }
            (_, Some((after, end))) => {
                *end += 1;
                (*after, *end)
            }
            (_, None) => return false,
        };
    }
    pieces[piece..].iter().all(|rest| matches!(rest, Piece::Run))
}

fn pieces(mut pattern: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some(c) = pattern.chars().next() {
        pattern = &pattern[c.len_utf8()..];
        pieces.push(match c {
            '*' => Piece::Run,
            '?' => Piece::One,
            '[' => {
                let (set, rest) = pattern.split_once(']')?;
                pattern = rest;
                Piece::Set(ranges(&set.chars().collect::<Vec<_>>()))
            }
            c => Piece::Set(vec![(c, c)]),
        });
    }
    Some(pieces)
}

fn ranges(mut set: &[char]) -> Vec<(char, char)> {
    let mut ranges = Vec::new();
    loop {
        let (range, rest) = match set {
            [low, '-', high, rest @ ..] => ((*low, *high), rest),
            [one, rest @ ..] => ((*one, *one), rest),
            [] => return ranges,
        };
        ranges.push(range);
        set = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn sets_and_case() {
        assert!(matches("https://mcp-[a-c0].test/?/*", "HTTPS://MCP-B.test/x/y/z"));
        assert!(!matches("https://mcp-[a-c0].test/*", "https://mcp-d.test/"));
        assert!(!matches("https://a.test", "https://a.test.other.test"));
        assert!(!matches("[a", "[a"));
    }

    #[test]
    fn it_agrees_with_the_definition() {
        fn defined(pattern: &[u8], text: &[u8]) -> bool {
            match (pattern, text) {
                ([b'*', rest @ ..], _) => (0..=text.len()).any(|taken| defined(rest, &text[taken..])),
                ([own, rest @ ..], [c, more @ ..]) => (*own == b'?' || own == c) && defined(rest, more),
                _ => pattern.is_empty() && text.is_empty(),
            }
        }
        let mut random = fastrand::Rng::with_seed(9);
        let mut draw = |from: &str| -> String {
            (0..random.usize(..7)).map(|_| char::from(from.as_bytes()[random.usize(..from.len())])).collect()
        };
        for _ in 0..5000 {
            let (pattern, text) = (draw("ab*?"), draw("ab"));
            assert_eq!(
                matches(&pattern, &text),
                defined(pattern.as_bytes(), text.as_bytes()),
                "{pattern} {text}"
            );
            matches(&draw("a[]-*"), &text);
        }
    }
}
