//! Puts advice that was written for the command line into the service's terms.

use steadyhand_core::{Code, Problem};

/// What the command line says, what the service says, and what a caller is told if she cannot do that either.
const PHRASES: [(&str, &str, Option<&str>); 12] = [
    ("Run the same command again", "Run it again", None),
    ("run the same command again", "run it again", None),
    ("run the same command", "resume it", None),
    (" Run it in a terminal.", "", None),
    (" or --model", "", None),
    ("use --again", "set `again`", Some(AGAIN)),
    ("with --skip-invalid", "with `skip_invalid`", None),
    ("with --worksheet NAME", "with `worksheet`", None),
    ("Add --input ", "Add to `inputs`: ", Some("Add the argument ")),
    ("with --input ", "in `inputs`: ", None),
    ("=VALUE", "=VALUE", Some("")),
    ("`steadyhand models list`", "The list of models", None),
];
const AGAIN: &str =
    "run the tool by itself: with --again at a terminal, or as a sheet with “File rows again” in the console";
/// A sentence with one of these in it gives a command.
const COMMANDS: [&str; 4] =
    ["steadyhand credentials", "steadyhand login", "steadyhand runs", "steadyhand recipes"];

pub(super) fn reworded(problem: Problem) -> Problem {
    let message = reworded_text(&problem.message, problem.code);
    Problem { message, ..problem }
}

/// For an MCP client or a person in a chat, who can give a tool its inputs and no option.
pub fn for_a_caller(problem: Problem) -> Problem {
    let message = PHRASES.iter().fold(problem.message, |text, (terminal, service, caller)| match caller {
        Some(caller) => text.replace(terminal, service).replace(service, caller),
        None => text,
    });
    Problem { message, ..problem }
}

pub(super) fn reworded_text(text: &str, code: Code) -> String {
    let text =
        PHRASES.iter().fold(text.to_owned(), |text, (terminal, service, _)| text.replace(terminal, service));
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
    fn a_caller_gets_the_same_advice_with_or_without_a_service() {
        let problem = Problem::new(Code::InvalidInput, "The input tag is missing. Add --input tag=VALUE.");
        for problem in [reworded(problem.clone()), problem] {
            assert_eq!(for_a_caller(problem).message, "The input tag is missing. Add the argument tag.");
        }
    }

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
