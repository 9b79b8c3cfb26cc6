use crate::*;
use std::io::{Cursor, Write};

#[test]
fn every_workbook_format_gives_what_the_person_sees() {
    for name in ["claims.xlsx", "claims-1904.xlsx", "claims.xls", "claims.ods"] {
        let binding = bind_file(&tool(CLAIM), &fixture(name));
        let expected = [
            "000123|12345678901234567890|7.00|15%|2026-04-03|yes|Müller & Söhne",
            // Its format shows the sign only by colour, its date is a formula, and its customer is merged.
            "4006381333931|(555) 123-4567|-1234.5|7.5%|2026-04-04|no|Müller & Söhne",
            "!row 7",
            "!cell C8",
        ];
        assert_eq!(rows(&binding), expected, "{name}");
        let numbers: Vec<_> = binding.rows.iter().map(|row| (row.number, row.line)).collect();
        assert_eq!(numbers, [(1, 4), (2, 5), (3, 7), (4, 8)]);
        assert!(binding.rows[2].faults[0].message.contains("hidden"));
        assert!(
            binding.rows[3].faults[0]
                .to_string()
                .starts_with("cell C8 (amount): The cell shows the error #N/A")
        );
        for note in
            ["\"Claims\"", "names are in row 3", "Blank, and not run: row 6", "Totals, and not run: row 9"]
        {
            assert_note(&binding, note);
        }
    }
}

#[test]
fn what_a_workbook_has_lost_is_reported() {
    let binding = bind_file(&tool("serial_number: text, amount: number"), &fixture("unsaved-formula.xlsx"));
    assert_eq!(rows(&binding), ["!cell B2", "!cell A3", "A-3|12.3"]);
    assert!(binding.rows[0].faults[0].message.contains("no stored result"));
    assert!(binding.rows[1].faults[0].message.contains("digits are lost"));
    assert_note(&binding, "In cell B4 (amount), the number is shown rounded");
}

#[test]
fn a_worksheet_is_chosen_by_name_and_never_guessed() {
    let open = |worksheet, inputs| Sheet::open(fixture("claims.xlsx"), worksheet, &tool(inputs));
    assert_eq!(open(Some("read ME"), CLAIM).unwrap().worksheet(), Some("Read me"));
    assert!(open(Some("May"), CLAIM).unwrap_err().message.contains(r#"Choose one of "Read me", "Claims""#));

    let tab = r#"<table name="NAME"><table-row><table-cell><p>id</p></table-cell></table-row></table>"#;
    let both =
        try_bind(&tool("id: text"), ods(&(tab.replace("NAME", "April") + &tab.replace("NAME", "May"))));
    assert!(both.unwrap_err().message.contains(r#"any of the worksheets "April", "May""#));
}

#[test]
fn a_small_file_cannot_unfold_without_limit() {
    let row = r#"<table-row number-rows-repeated="4000000000"><table-cell number-columns-repeated="99999"><p>x</p></table-cell></table-row>"#;
    let refused = try_bind(&tool("id: text"), ods(&format!("<table>{row}</table>"))).unwrap_err();
    assert!(refused.message.contains("16,384 columns"), "{refused}");
}

fn ods(tables: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(zip, "<spreadsheet>{tables}</spreadsheet>").unwrap();
    zip.finish().unwrap().into_inner()
}
