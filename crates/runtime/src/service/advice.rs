//! Puts advice that was written for the command line into the service's terms.

use steadyhand_core::{Code, Problem};

const PHRASES: [(&str, &str); 11] = [
    ("Run the same command again", "Run it again"),
    ("run the same command again", "run it again"),
    ("run the same command", "resume it"),
    (" Run it in a terminal.", ""),
    (" or --model", ""),
    ("use --again", "set `again`"),
    ("with --skip-invalid", "with `skip_invalid`"),
    ("with --worksheet NAME", "with `worksheet`"),
    ("Add --input ", "Add to `inputs`: "),
    ("with --input ", "in `inputs`: "),
    ("`steadyhand models list`", "The list of models"),
];
const AGAIN: &str =
    "run the tool by itself: with --again at a terminal, or as a sheet with “File rows again” in the console";
/// In the command line's terms, and in the service's.
const OUT_OF_REACH: [(&str, &str); 5] = [
    ("use --again", AGAIN),
    ("set `again`", AGAIN),
    ("Add --input ", "Add the argument "),
    ("Add to `inputs`: ", "Add the argument "),
    ("=VALUE", ""),
];
/// A sentence with one of these in it gives a command.
const COMMANDS: [&str; 4] =
    ["steadyhand credentials", "steadyhand login", "steadyhand runs", "steadyhand recipes"];

pub(super) fn reworded(problem: Problem) -> Problem {
    let message = reworded_text(&problem.message, problem.code);
    Problem { message, ..problem }
}

/// For an MCP client or a person in a chat, who can give a tool its inputs and no option.
pub fn for_a_caller(problem: Problem) -> Problem {
    let message = OUT_OF_REACH.iter().fold(problem.message, |text, (old, new)| text.replace(old, new));
    Problem { message, ..problem }
}

pub(super) fn reworded_text(text: &str, code: Code) -> String {
    let text = PHRASES.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let Some(at) = COMMANDS.iter().filter_map(|command| text.find(command)).min() else { return text };
    let kept = [". ", "\" "].iter().filter_map(|end| text[..at].rfind(end)).max().map_or(0, |end| end + 2);
    let instead = match code {
        _ if text[at..].starts_with("steadyhand runs resolve") => {
            "Look in the site, then resolve this run as filed or not filed."
        }
        Code::AuthRequired => "Run it again, and take over the screen to sign in when it asks.",
        _ if text[at..].starts_with("steadyhand credentials") => {
            "Store the sign-in under Credentials, and name it in the tool's `credentials`."
        }
        _ => "",
    };
    format!("{}{instead}", &text[..kept]).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_command_is_left_in_advice() {
        for (code, text, expected) in [
            (
                Code::Cancelled,
                "It was stopped. Run the same command again to go on.",
                "It was stopped. Run it again to go on.",
            ),
            (
                Code::OutcomeUnknown,
                "No answer came. It may have been filed, so look in the site, then: steadyhand runs resolve 7 --filed",
                "No answer came. Look in the site, then resolve this run as filed or not filed.",
            ),
            (
                Code::CredentialNoMatch,
                "a.example asks for a sign-in. Store one with: steadyhand credentials add --site a.example",
                "a.example asks for a sign-in. Store the sign-in under Credentials, and name it in the tool's `credentials`.",
            ),
        ] {
            assert_eq!(reworded_text(text, code), expected);
        }
    }
}
