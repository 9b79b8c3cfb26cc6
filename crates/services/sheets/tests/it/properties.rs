use crate::*;
use proptest::prelude::*;
use std::io::{Cursor, Read, Write};
use steadyhand_core::value::trim;

/// The workbook with some bytes of its parts replaced, in a zip file that is still sound.
fn damaged_inside(bytes: &[u8], edits: &[(usize, u8)]) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        let name = file.name().unwrap().into_owned();
        if ["sheet2", "xl/styles", "content"].iter().any(|part| name.contains(part)) {
            damage(&mut content, edits);
        }
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(&content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn damage(bytes: &mut [u8], edits: &[(usize, u8)]) {
    for (at, byte) in edits {
        bytes[at % bytes.len()] = *byte;
    }
}

/// Whatever opens must also bind and be written, or be refused in words.
fn survives(content: &[u8], tool: &Tool) {
    let (folder, path) = saved("rows", content);
    let written = Sheet::open(path, None, tool).and_then(|sheet| {
        sheet.bind(tool);
        sheet.write_results(&folder.path().join("out.xlsx"), tool, &[])
    });
    assert!(written.map_or_else(|problem| problem.message.starts_with("Cannot "), |out| out.is_file()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_another_csv_writer_wrote_is_read_back(
        records in prop::collection::vec(["[a-zé][a-z,;\t|\"\r\n ]{0,8}", "[A-Z][0-9,;\"]{0,4}"], 1..6),
        separator in prop::sample::select(&b",;\t|"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::from("\u{feff}"));
        writer.write_record(["left", "right"]).unwrap();
        records.iter().for_each(|record| writer.write_record(record).unwrap());
        let expected: Vec<String> = records.iter().map(|[left, right]| format!("{}|{right}", trim(left))).collect();
        prop_assert_eq!(rows(&bind("left: text, right: text", writer.into_inner().unwrap())), expected);
    }

    #[test]
    fn no_text_causes_a_panic(text in "(a|b|Total|sep=|[0-9]|[,;\"\r\n{}\\[:=é' ]){0,40}") {
        survives(text.as_bytes(), &tool("a: text, b: number"));
    }

    #[test]
    fn no_damage_to_a_workbook_causes_a_panic(edits in prop::collection::vec((0..100_000_usize, 48..91_u8), 1..4)) {
        let tool = tool(CLAIM);
        for name in ["claims.xlsx", "claims.ods"] {
            survives(&damaged_inside(&std::fs::read(fixture(name)).unwrap(), &edits), &tool);
        }
        let mut old = std::fs::read(fixture("claims.xls")).unwrap();
        damage(&mut old, &edits);
        survives(&old, &tool);
    }
}
