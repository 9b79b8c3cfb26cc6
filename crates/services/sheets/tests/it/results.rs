use crate::*;
use serde_json::{Value as Json, json};
use std::fs::{read, read_to_string};
use std::io::Read;
use steadyhand_core::evidence::Status;
use steadyhand_sheets::{RowResult, check_out, write_outputs};

fn result(number: usize, claim: Json) -> RowResult {
    let outputs = [("claim".to_owned(), claim)].into_iter().collect();
    RowResult { number, outputs, status: Status::Completed, error: String::new(), run: format!("r{number}") }
}

fn write(tool: &Tool, input: &Path, out: &Path, results: &[RowResult]) -> PathBuf {
    Sheet::open(input, None, tool).unwrap().write_results(out, tool, results).unwrap()
}

fn part(workbook: &Path, name: &str) -> String {
    let mut text = String::new();
    let mut archive = zip::ZipArchive::new(std::fs::File::open(workbook).unwrap()).unwrap();
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_csv_keeps_her_separator_and_text_and_holds_no_formula() {
    let (folder, input) = saved("in.csv", "name;sum\nMüller;1.234,50\n+49 30;2\nC;3;4\n");
    let (tool, out) = (tool("name: text, sum: number"), folder.path().join("out.csv"));
    write(&tool, &input, &out, &[result(2, json!("-5")), result(1, json!("=1+1"))]);
    let expected = "\u{feff}name;sum;claim;status;error;run\r\nMüller;1.234,50;'=1+1;completed;;r1\r\n\
                    +49 30;2;-5;completed;;r2\r\nC;3;;;;;4\r\n";
    assert_eq!(read_to_string(&out).unwrap(), expected);
    assert_eq!(rows(&bind_file(&tool, &out))[2], "!row 4");
}

#[test]
fn results_in_any_format_are_the_same_input_again() {
    let (folder, tool) = (TempDir::new().unwrap(), tool(CLAIM));
    let values = |path: &Path| -> Vec<String> {
        let rows = bind_file(&tool, path).rows;
        rows[..2].iter().flat_map(|row| row.inputs.values().map(|value| value.canonical())).collect()
    };
    for source in ["claims.xlsx", "claims.ods"].map(fixture) {
        for extension in ["xlsx", "csv", "tsv", "jsonl"] {
            let [first, second] =
                ["first", "second"].map(|name| folder.path().join(name).with_extension(extension));
            write(&tool, &source, &first, &[result(1, json!("old")), result(2, json!("@kept"))]);
            write(&tool, &first, &second, &[result(1, json!("=new <&> _x000D_ \u{7}"))]);

            assert_eq!(values(&second), values(&source), "{extension}");
            let sheet = Sheet::open(&second, None, &tool).unwrap();
            assert_eq!(sheet.headers()[6..], ["Customer", "claim", "status", "error", "run"], "{extension}");
            let claims = rows(&bind_file(&crate::tool("claim: text"), &second));
            assert_eq!(claims[..2], ["=new <&> _x000D_ \u{7}", "@kept"], "{extension}");
        }
    }
}

#[test]
fn a_stated_decimal_comma_survives_a_change_of_format() {
    let (folder, input) = saved("in.csv", "x;sum\na;1,250\n");
    let tool = tool("sum: { type: number, decimal_mark: comma }");
    assert_eq!(
        rows(&bind_file(&tool, &write(&tool, &input, &folder.path().join("out.tsv"), &[]))),
        ["1.250"]
    );
}

#[test]
fn a_workbook_is_copied_with_all_that_it_has() {
    let (folder, source) = (TempDir::new().unwrap(), fixture("claims.xlsx"));
    let [first, out] = ["first.xlsx", "out.xlsx"].map(|name| folder.path().join(name));
    write(&tool(CLAIM), &source, &first, &[result(1, json!([{"item": "old"}]))]);
    write(
        &tool(CLAIM),
        &first,
        &out,
        &[result(1, json!("=1+1")), result(2, json!([{"item": "bolt", "count": 3}]))],
    );

    for name in ["xl/styles.xml", "xl/comments1.xml", "xl/worksheets/sheet1.xml"] {
        assert_eq!(part(&out, name), part(&source, name));
    }
    let (before, after) = (part(&source, "xl/worksheets/sheet2.xml"), part(&out, "xl/worksheets/sheet2.xml"));
    assert_eq!(before.split_once("</sheetData>").unwrap().1, after.split_once("</sheetData>").unwrap().1);
    assert_eq!(before.matches("<f>").count(), after.matches("<f>").count());
    assert_eq!(part(&out, "xl/workbook.xml").matches("claim (results)").count(), 1);

    // A second reader, so that a mistake shared by ours and the writer would show.
    use calamine::Reader;
    let mut workbook: calamine::Xlsx<_> = calamine::open_workbook(&out).unwrap();
    let mut texts = |name| -> Vec<String> {
        workbook.worksheet_range(name).unwrap().cells().map(|cell| cell.2.to_string()).collect()
    };
    assert_eq!(texts("claim (results)"), ["row", "item", "count", "2", "bolt", "3"]);
    assert!(texts("Claims").windows(4).any(|cells| cells == ["=1+1", "completed", "", "r1"]));
}

#[test]
fn her_own_status_column_is_never_overwritten() {
    for inputs in ["id: text, status: text", "id: text"] {
        let (folder, input) = saved("in.csv", "id,status,claim\nA,open,mine\n");
        let [first, second] = ["first.csv", "second.csv"].map(|name| folder.path().join(name));
        write(&tool(inputs), &input, &first, &[result(1, json!("old"))]);
        write(&tool(inputs), &first, &second, &[result(1, json!("new"))]);
        let expected =
            "id,status,claim,output_claim,result_status,error,run\r\nA,open,mine,new,completed,,r1\r\n";
        assert_eq!(read_to_string(second).unwrap(), expected);
    }
}

#[test]
fn a_locked_file_is_left_alone_and_the_results_go_beside_it() {
    let (folder, input) = saved("in.csv", "id\nA\n");
    let out = folder.path().join("out.csv");
    std::fs::write(&out, "open in LibreOffice").unwrap();
    std::fs::write(folder.path().join(".~lock.out.csv#"), "").unwrap();

    let written = write(&tool("id: text"), &input, &out, &[result(1, json!("WC-1"))]);
    assert_eq!(written, folder.path().join("out (2).csv"));
    assert!(read_to_string(written).unwrap().contains("A,WC-1,completed"));
    assert_eq!(
        (read(out).unwrap(), read(input).unwrap()),
        (b"open in LibreOffice".into(), b"id\nA\n".into())
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}

#[test]
fn a_bad_destination_is_refused_beforehand() {
    let (folder, input) = saved("in.csv", "id\nA\n");
    let check = |name| check_out(&folder.path().join(name), input.as_path());
    for (name, words) in
        [("./in.csv", "input sheet"), ("out.pdf", ".xlsx, .csv"), ("none/out.csv", "does not exist")]
    {
        assert!(check(name).unwrap_err().message.contains(words), "{name}");
    }
    assert_eq!(check("OUT.XLSX"), Ok(()));
}

#[test]
fn a_single_runs_table_becomes_the_rows() {
    let folder = TempDir::new().unwrap();
    let text = |claim| {
        read_to_string(
            write_outputs(&folder.path().join("out.csv"), &tool("id: text"), &result(1, claim)).unwrap(),
        )
        .unwrap()
    };
    assert_eq!(text(json!("WC-1")), "claim,status,error,run\r\nWC-1,completed,,r1\r\n");
    let table = json!([{"=id": 1, "status": "paid"}, {"=id": 2}]);
    assert_eq!(
        text(table),
        "'=id,status,result_status,error,run\r\n1,paid,completed,,r1\r\n2,,completed,,r1\r\n"
    );
}
