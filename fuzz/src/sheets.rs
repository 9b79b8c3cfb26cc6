//! Each format of sheet: whatever opens must also bind and be written, or be refused.

use crate::Parser::Bytes;
use crate::files::TOOL;
use crate::{Target, found, given};
use std::io::{Cursor, Read, Write};
use steadyhand_sheets::Sheet;
use zip::write::SimpleFileOptions;

pub const TARGETS: &[Target] = &[
    Target { name: "csv", seeds: || given(CSV), try_on: Bytes(|bytes| sheet("rows.csv", bytes)) },
    Target { name: "jsonl", seeds: || given(JSON), try_on: Bytes(|bytes| sheet("rows.jsonl", bytes)) },
    Target { name: "xls", seeds: || found(FILES, ".xls"), try_on: Bytes(|bytes| sheet("rows.xls", bytes)) },
    Target { name: "xlsx", seeds: || unzipped(".xlsx", XLSX), try_on: Bytes(|bytes| workbook(XLSX, bytes)) },
    Target { name: "ods", seeds: || unzipped(".ods", ODS), try_on: Bytes(|bytes| workbook(ODS, bytes)) },
    Target { name: "zip", seeds: || found(FILES, ".xlsx"), try_on: Bytes(|bytes| sheet("rows.xlsx", bytes)) },
    Target { name: "number-formats", seeds: || given(FORMATS), try_on: crate::Parser::Text(number_format) },
];

const FILES: &str = "crates/services/sheets/tests/files";
const CSV: &[&str] = &[
    "Serial No.,Amount (EUR),Purchase date,Urgent\nA-1,\"1,200.50\",03/04/2026,yes\nTotal,1200.5,,\n",
    "sep=;\r\nClaims\r\nserial_number;amount;purchase_date;urgent\r\n=\"007\";1,2E+15;31.12.26;x\r\n",
];
const JSON: &[&str] = &[
    "{\"serial_number\": \"A\", \"amount\": 1e3, \"purchase_date\": \"2026-04-03\", \"urgent\": true}\n{}",
    "[{\"serial_number\": [\"A\", \"B\"], \"amount\": null, \"purchase_date\": {}, \"urgent\": 0}]",
];
const FORMATS: &[&str] = &[
    "1234.5\n#,##0.00\\ [$€-407];[Red](0.0%);\"none\";@",
    "46115.6\n[$-F800]dddd, mmmm dd yyyy [h]:mm:ss.00 AM/PM",
    "-0.75\n[>1]# ??/??;0.0E+00_)*x",
];
const ODS: &[&str] = &["content.xml"];
const XLSX: &[&str] = &[
    "xl/worksheets/sheet2.xml",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
    "xl/worksheets/sheet1.xml",
    "_rels/.rels",
    "[Content_Types].xml",
];

fn sheet(name: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("room for the sheet");
    let Ok(sheet) = Sheet::open(path, None, &TOOL) else { return };
    steadyhand_sheets::propose_key(&TOOL, &sheet.bind(&TOOL).rows);
    let out = if bytes.starts_with(b"PK") { "out.xlsx" } else { "out.csv" };
    let _ = sheet.write_results(&folder.path().join(out), &TOOL, &[]);
}

/// A changed byte spoils a zip file's checksum, so these inputs are its parts, each ended by a zero.
fn unzipped(ending: &str, names: &[&str]) -> Vec<Vec<u8>> {
    let unzip = |file| {
        let (mut archive, mut parts) =
            (zip::ZipArchive::new(Cursor::new(file)).expect("a workbook"), Vec::new());
        for name in names {
            if let Ok(mut part) = archive.by_name(name) {
                part.read_to_end(&mut parts).expect("a sound part");
            }
            parts.push(0);
        }
        parts
    };
    found(FILES, ending).into_iter().map(unzip).collect()
}

fn workbook(names: &[&str], parts: &[u8]) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in names.iter().zip(parts.split(|byte| *byte == 0)) {
        zip.start_file(*name, stored).expect("a new part");
        zip.write_all(part).expect("room for it");
    }
    sheet("rows", zip.finish().expect("a zip file").get_ref());
}

/// In a whole workbook, few changes would land on the format.
fn number_format(text: &str) {
    let [number, code] = crate::parts(text)
        .map(|part| part.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\0', ""));
    let relation = |kind, to| format!(r#"<Relationship Id="{kind}" Type="{kind}" Target="{to}"/>"#);
    let parts = [
        format!("<row><c><v>{number}</v></c></row>"),
        String::new(),
        format!(
            r#"<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs>"#
        ),
        r#"<sheet name="Rows" id="worksheet"/>"#.to_owned(),
        relation("worksheet", "worksheets/sheet2.xml") + &relation("styles", "styles.xml"),
        String::new(),
        relation("officeDocument", "xl/workbook.xml"),
    ];
    workbook(XLSX, parts.join("\0").as_bytes());
}
