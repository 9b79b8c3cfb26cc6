use super::*;
use crate::Code;
use crate::tool::InputType::{self, Boolean, Date, Number, Text};
use proptest::prelude::*;

fn read(text: &str, kind: InputType) -> String {
    match parse_value(text, kind, &Notation::default()) {
        Ok(value) => value.to_string(),
        Err(fault) if fault.is_ambiguous() => "ambiguous".into(),
        Err(_) => "refused".into(),
    }
}

fn value(text: &str, kind: InputType) -> Value {
    parse_value(text, kind, &Notation::of_language("en")).unwrap()
}

fn field(kind: &str, help: &str, language: &str) -> FieldHints {
    FieldHints { kind: kind.into(), help: help.into(), language: language.into(), ..FieldHints::default() }
}

fn check(kind: InputType, expected: &str, texts: &str) {
    for text in texts.split('|') {
        assert_eq!(read(text, kind), expected, "{text}");
    }
}

#[test]
fn dates_are_read_as_people_write_them() {
    check(
        Date,
        "2026-04-03",
        "2026-04-03|2026/4/3|20260403|2026-04-03 00:00:00|2026-04-03T00:00:00.000Z|2026年4月3日",
    );
    check(
        Date,
        "2026-04-03",
        "3 April 2026|April 3rd, 2026|03-Apr-26|03APR2026|Fri, 3 Apr 2026|the 3rd of April 2026",
    );
    check(Date, "2026-04-03", "03.04.2026|3. April 2026|3 avril 2026|3 de abril de 2026|3 kwietnia 2026 r.");
    check(
        Date,
        "2026-09-03",
        "Sept. 3, 2026|Sept. 3, 2026, 2:30 p.m.|Sept. 3, 2026, noon|Sept. 3, 2026, 4 p.m.",
    );
    check(Date, "2026-03-13", "13/03/2026|3/13/26|3/13/2026 12:00:00 AM|13. März 2026");
    check(Date, "ambiguous", "03/04/2026|3-4-26");
    check(
        Date,
        "refused",
        "31/02/2026|April 2026|3 April|46115|soon|13/13/2026|2026-04-02T22:00:00Z|3 Apr 202",
    );
}

#[test]
fn numbers_are_read_exactly() {
    check(
        Number,
        "1234.50",
        "1234.50|1,234.50|1.234,50|1 234,50 €|$1,234.50|CHF 1'234.50|+1234,50|1\u{202f}234,50",
    );
    check(Number, "-12.5", "-12.5|−12,5|(12.5)|12.5-|-$12.5|$-12.5|($12.5)|-1.25e1");
    check(Number, "1234567", "1,234,567|1.234.567|12,34,567|1234567,-");
    check(Number, "1234", "$1,234|1 234");
    check(Number, "0.125", "0,125|.125|1.25E-1");
    check(Number, "15%", "15%|15 %");
    check(Number, "12345678901234567890.123", "12345678901234567890.123");
    check(Number, "ambiguous", "1.234|1,234|12.500 €");
    check(Number, "refused", "1,23,4|12 34|5k|1-2|--5|(5|1.2.3|NaN|12 kg|1e999|10²|<5|5+");
}

#[test]
fn booleans_text_and_blanks() {
    check(Boolean, "yes", "Yes|y|TRUE|1|x|on|Ja|sí");
    check(Boolean, "no", "No|n|false|0|off|Nein");
    check(Boolean, "refused", "maybe|2");
    check(Text, "007  a", "\u{a0}007  a\n");
    assert_eq!(value(" ", Date), Value::Empty);
}

#[test]
fn a_notation_breaks_ties() {
    let read =
        |text, kind, tag| parse_value(text, kind, &Notation::of_language(tag)).map(|value| value.to_string());
    assert_eq!(read("03/04/2026", Date, "en-GB").unwrap(), "2026-04-03");
    assert_eq!(read("03/04/2026", Date, "en-US").unwrap(), "2026-03-04");
    assert!(
        read("03/04/2026", Date, "en").unwrap_err().to_string().contains("3 April 2026 or March 4, 2026")
    );
    assert_eq!(read("1.234", Number, "de-DE").unwrap(), "1234");
    assert_eq!(read("1.234", Number, "de-CH").unwrap(), "1.234");
}

#[test]
fn values_are_spelled_as_the_field_asks() {
    for (kind, help, language, expected) in [
        ("date", "DD/MM/YYYY", "de", "2026-04-03"),
        ("month", "", "", "2026-04"),
        ("datetime-local", "", "", "2026-04-03T00:00"),
        ("text", "Use DD/MM/YYYY", "en-US", "03/04/2026"),
        ("text", "mm/dd/yy", "", "04/03/26"),
        ("text", "TT.MM.JJJJ", "", "03.04.2026"),
        ("text", "jj/mm/aaaa", "", "03/04/2026"),
        ("text", "DD-MON-YYYY", "", "03-Apr-2026"),
        ("text", "YYYYMMDD", "", "20260403"),
        ("text", "MM/YY", "", "04/26"),
        ("text", "e.g. 31/12/2026", "en-US", "03/04/2026"),
        ("text", "e.g. Dec 31, 2026", "", "Apr 03, 2026"),
        ("text", "__/__/____", "en-GB", "03/04/2026"),
        ("text", "e.g. 01/02/2026", "en", "2026-04-03"),
        ("text", "", "de", "2026-04-03"),
    ] {
        assert_eq!(
            spell(&value("2026-04-03", Date), &field(kind, help, language)).unwrap(),
            expected,
            "{help}"
        );
    }
    assert!(!date_format_is_known(&field("text", "e.g. 01/02/2026", "en")));
    assert!(spell(&value("1931-04-03", Date), &field("text", "dd/mm/yy", "")).is_err());
    for (kind, help, language, expected) in [
        ("text", "0,00", "en", "12,50"),
        ("text", "", "de", "12,50"),
        ("text", "0.00", "de", "12.50"),
        ("number", "", "de", "12.50"),
    ] {
        assert_eq!(spell(&value("12.50", Number), &field(kind, help, language)).unwrap(), expected);
    }
    let moment = value("3 April 2026 2:30 pm", Text);
    assert_eq!(spell(&moment, &field("datetime-local", "", "")).unwrap(), "2026-04-03T14:30");
}

#[test]
fn read_back_allows_tidying_and_nothing_else() {
    for (text, kind, shown, expected) in [
        ("5551234567", Text, "(555) 123-4567", true),
        ("555-123-4567", Text, "+1 (555) 123 4567", true),
        ("de89 3704", Text, "DE893704", true),
        ("a\r\nb", Text, "a\nb", true),
        ("1234.5", Number, "$1,234.50", true),
        ("2026-04-03", Date, "3 Apr 2026", true),
        ("5551234567", Text, "(555) 123-45__", false),
        ("Done.", Text, "Done", false),
        ("007", Text, "7", false),
        ("12.50", Text, "1250", false),
        ("1250", Text, "12.50", false),
        ("1/12/2026", Text, "11/2/2026", false),
        ("12.50", Number, "1,250", false),
        ("12.55", Number, "12.6", false),
        ("-5", Number, "5", false),
        ("2026-04-03", Date, "04/03/2026", false),
        ("0", Number, "", false),
    ] {
        assert_eq!(
            shows(&value(text, kind), shown, &field("text", "", "en-GB")),
            expected,
            "{text} as {shown}"
        );
    }
}

#[test]
fn one_option_is_picked_or_none() {
    let pick = |text, kind, labels: &str| {
        pick_option(&value(text, kind), &labels.split('|').map(String::from).collect::<Vec<_>>())
    };
    for (text, kind, labels) in [
        ("Acme", Text, "Acme Holdings|Acme"),
        ("cote d'ivoire", Text, "Congo|Côte d’Ivoire"),
        ("DE", Text, "Denmark (DK)|Germany (DE)"),
        ("Germany", Text, "DK - Denmark|DE - Germany"),
        ("7", Number, "70|7.00"),
        ("30", Text, "1 day|30 days|On receipt"),
        ("2026-04-03", Date, "13/04/2026|03/04/2026"),
        ("y", Boolean, "Nein|Ja"),
    ] {
        assert_eq!(pick(text, kind, labels), Ok(1), "{text}");
    }
    assert_eq!(pick("A", Text, "A|A").unwrap_err().code, Code::TargetAmbiguous);
    for labels in ["1 - 10|11 - 20", "10 days|3 months", "10 days|10 days net", "10 Downing"] {
        assert!(pick("10", Number, labels).is_err(), "{labels}");
    }
    let missing = pick("Acme", Text, "Zenith|Acme Holdings").unwrap_err();
    assert_eq!(missing.code, Code::ValueNotAccepted);
    assert!(missing.message.contains(r#""Acme Holdings", "Zenith""#));
}

#[test]
fn the_canonical_form_ignores_spelling() {
    assert_eq!(value("007.00", Number).canonical(), "7");
    assert_eq!(value("-0.0", Number).canonical(), "0");
    assert_eq!(value("e\u{301}\r\nx", Text).canonical(), "é\nx");
    assert_eq!(value("a\u{a0}b", Text).canonical(), "a b");
    assert_ne!(value("007", Text).canonical(), value("7", Text).canonical());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_spelled_value_reads_back(days in 0..30_000i64, digits in "-?[1-9][0-9]{0,20}(\\.[0-9]{1,5})?") {
        let date = Value::Date(jiff::civil::date(1960, 1, 1) + jiff::Span::new().days(days));
        for (help, language) in [("DD/MM/YYYY", "fr"), ("m/d/yy", "en-US"), ("D MMMM YYYY", "de"), ("", "en")] {
            let hints = field("text", help, language);
            for (wanted, kind) in [(date.clone(), Date), (value(&digits, Number), Number)] {
                let typed = spell(&wanted, &hints).unwrap();
                prop_assert_eq!(parse_value(&typed, kind, &Notation::of_language(language)), Ok(wanted));
            }
        }
    }

    #[test]
    fn no_text_causes_a_panic(text in "([0-9]{1,4}|[-.,:/ ()%eE€年İ_]|Apr|pm|dd|\\PC){0,12}") {
        for kind in [Text, Number, Date, Boolean] {
            if let Ok(value) = parse_value(&text, kind, &Notation::default()) {
                let hints = field("text", &text, &text);
                prop_assert!(spell(&value, &hints).ok().is_none_or(|typed| shows(&value, &typed, &hints)));
                shows(&value, &text, &hints);
                prop_assert_eq!(pick_option(&value, &[value.to_string()]), Ok(0));
            }
        }
    }
}
