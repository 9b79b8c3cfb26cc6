use crate::*;

const INPUTS: &str = "name: text, amount: number";

#[test]
fn separators_encodings_and_line_ends_make_no_difference() {
    let utf16 = "\u{feff}name\tamount\r\nJosé Müller\t1234.50\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for content in [
        "\u{feff}name,amount\nJosé Müller,\"1,234.50\"\n".into(),
        b"Name;Amount\r\nJos\xe9 M\xfcller;1.234,50\r\n".to_vec(),
        "sep=|\rname|amount\rJosé Müller|1234.50".into(),
        "Claims; April, 2026\n\n Name , AMOUNT* \n \"José Müller\" , 1234.50 \n,\n".into(),
        "```csv\nname,amount\n=\"José Müller\",1234.50\n```\n".into(),
        r#"{"Name": "José Müller", "amount": 1234.50}"#.into(),
        utf16.collect::<Vec<u8>>(),
    ] {
        assert_eq!(rows(&bind(INPUTS, &content)), ["José Müller|1234.50"], "{content:?}");
    }
}

#[test]
fn one_column_is_never_split() {
    assert_eq!(
        rows(&bind("name: text", "name\nAcme, Inc\n\"Big\" Joe\n007\n")),
        ["Acme, Inc", "\"Big\" Joe", "007"]
    );
}

#[test]
fn a_stray_quote_cannot_swallow_rows() {
    for content in ["name,amount\nA,1\n\"B,2\nC,3\n", "name,amount\nA,1\n\"B,2\n\"C\",3\n"] {
        let refused = try_bind(&tool(INPUTS), content).unwrap_err();
        assert!(refused.message.contains("quotation mark in row 3"), "{refused}");
    }
}

#[test]
fn slipped_shortened_and_error_cells_are_faults() {
    let content = "name,amount\nA,1,234\n1.23E+15,2\n#N/A,3\n\"two\nlines\",4\nB,\n12E3,5\n";
    let expected = ["!row 2", "!cell A3", "!cell A4", "two\nlines|4", "!cell B6", "12E3|5"];
    assert_eq!(rows(&bind(INPUTS, content)), expected);
}

#[test]
fn totals_and_remarks_are_noticed_and_a_firm_called_total_is_not_one() {
    let content = "name,amount\nA,10\nTotal,4\nname,amount\nB,5\nGrand total,19\n\nExported on 3 April\n";
    let binding = bind(INPUTS, content);
    assert_eq!(rows(&binding), ["A|10", "Total|4", "B|5"]);
    for note in ["Totals, and not run: row 6", "again, and not run: row 4", "Remarks, and not run: row 8"] {
        assert_note(&binding, note);
    }
    assert_eq!(rows(&bind(INPUTS, "name,amount\nA,10\nB,5\n,15\n")), ["A|10", "B|5"]);
    assert_eq!(rows(&bind(INPUTS, "name,amount\nA,10\nTotal,99\n")), ["A|10", "!row 3"]);
}

#[test]
fn json_lines_keep_long_numbers_and_name_their_faults() {
    let content = "{\"name\": 12345678901234567890123, \"amount\": 1.234}\r{\"name\": [\"a\", \"b\"], \"amount\": 1}\n{\"name\": \"c\"}";
    assert_eq!(rows(&bind(INPUTS, content)), ["12345678901234567890123|1.234", "a, b|1", "!line 3"]);
    assert!(try_bind(&tool(INPUTS), "{\"name\": 1}\n{oops}").unwrap_err().message.contains("line 2"));
}

#[test]
fn files_with_no_rows_say_so() {
    for (content, words) in
        [("", "empty"), ("name\0\0\n", "line 1"), ("<html><table>", "web page"), ("PK\x03\x04", "damaged")]
    {
        assert!(try_bind(&tool(INPUTS), content).unwrap_err().message.contains(words), "{content}");
    }
    assert!(bind(INPUTS, "name,amount\n").faults[0].message.contains("no rows"));
}
