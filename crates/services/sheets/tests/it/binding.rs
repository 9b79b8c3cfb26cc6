use crate::*;
use steadyhand_sheets::{Unmatched, constant_inputs, propose_key, single_inputs};

#[test]
fn a_date_order_comes_from_the_column_or_the_tool() {
    assert_eq!(rows(&bind("day: date", "day\n03/04/2026\n25/04/2026")), ["2026-04-03", "2026-04-25"]);
    assert_eq!(rows(&bind("day: date", "day\n03/04/2026\n4/25/2026")), ["2026-03-04", "2026-04-25"]);
    assert_eq!(rows(&bind("day: date", "day\n03/04/2026\n4/25/2026\n25/4/2026"))[0], "!cell A2");
    let stated = bind("day: { type: date, date_order: dmy }", "day\n03/04/2026\n4/25/2026\n46115");
    assert_eq!(rows(&stated), ["2026-04-03", "!cell A3", "!cell A4"]);
    let open = bind("day: date", "day\n03/04/2026\n2026-04-25");
    assert_eq!(rows(&open), ["!cell A2", "2026-04-25"]);
    assert_eq!(open.ambiguous_dates, ["day"]);
}

#[test]
fn a_decimal_mark_comes_from_the_column_or_the_tool() {
    for (content, expected) in [
        ("x;sum\na;1.234\nb;12,5", ["1234", "12.5"]),
        ("x;sum\na;1.234\nb;12.5", ["1.234", "12.5"]),
        ("x;sum\na;1.234\nb;12", ["!cell B2", "12"]),
        ("x;sum\na;15.000\nb;12", ["15000", "12"]),
        ("x,sum\na,1.234\nb,12", ["1.234", "12"]),
        ("x,sum\na,15.000\nb,12", ["!cell B2", "12"]),
        ("x,sum\na,\"1,234\"\nb,12", ["!cell B2", "12"]),
        ("x,sum\na,\"15,000\"\nb,12", ["15000", "12"]),
    ] {
        assert_eq!(rows(&bind("sum: number", content)), expected, "{content}");
    }
    assert_eq!(rows(&bind("sum: { type: number, decimal_mark: comma }", "x,sum\na,1.234")), ["1234"]);
}

#[test]
fn columns_and_values_are_mapped() {
    let inputs = "serial_number: text, amount: number, urgent: boolean, \
                  country: { column: Land, values: { DE: Germany } }";
    let binding = bind(inputs, "LAND,Amount (EUR),Serial No.,Urgent?\nde,1,A,x\nFrance,2,B,\n");
    assert_eq!(rows(&binding), ["A|1|yes|Germany", "B|2|no|France"]);
    assert_note(&binding, "\"Amount (EUR)\" is read as amount");
    assert_eq!(rows(&bind("quantity: number, customer_ref: text", "Cust. reference,Qty\nA,2\n")), ["2|A"]);
}

#[test]
fn inputs_with_no_column_come_with_candidates() {
    let inputs = "serial_number: text, notes: { required: false }, colour: { required: false }";
    let binding = bind(inputs, "Shop,S/N,Note\na,b,c\n");
    let unmatched = |input: &str, candidates: &[&str]| Unmatched {
        input: input.into(),
        candidates: candidates.iter().map(ToString::to_string).collect(),
    };
    assert_eq!(
        binding.unmatched,
        [unmatched("serial_number", &["S/N", "Shop", "Note"]), unmatched("notes", &["Note"])]
    );
    assert_eq!(binding.faults.len(), 1);
    assert!(binding.faults[0].message.contains("`column: \"S/N\"`"));
    assert_note(&binding, "colour is left empty");
}

#[test]
fn a_repeated_header_stops_the_sheet_only_if_an_input_uses_it() {
    let fault = &bind("id: text", "id,x,ID\n1,2,3").faults[0];
    assert!(fault.to_string().starts_with("cell C1 (id): The header \"ID\" is repeated, in columns A and C"));
    assert_note(&bind("x: text", "id,x,ID\n1,2,3"), "\"ID\" in cell C1");
}

#[test]
fn repeated_keys_are_notes_and_a_blank_key_is_a_fault() {
    let keyed = Tool { key: vec!["id".into()], ..tool("id: { required: false }, sum: number") };
    let binding = try_bind(&keyed, "id,sum\nA,7\nA,7.00\nA,8\n,9").unwrap();
    assert_eq!(rows(&binding), ["A|7", "A|7.00", "A|8", "!cell A5"]);
    assert_note(&binding, "not filed twice: row 3 (as row 2)");
    assert_note(&binding, "with other values: row 4 (as row 2)");
}

#[test]
fn a_sensitive_value_stays_out_of_faults() {
    let binding = bind("pin: { type: number, sensitive: true }", "pin\n4711x\n4.711E+15");
    assert_eq!(rows(&binding), ["!cell A2", "!cell A3"]);
    assert!(!format!("{binding:?}").contains("711"));
}

#[test]
fn a_sheet_names_only_files_in_its_own_folder() {
    let (outer, secret) = saved("secret.txt", "");
    let job = outer.path().join("job");
    std::fs::create_dir_all(job.join("scans")).unwrap();
    std::fs::write(job.join("scans/a.pdf"), "").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, job.join("link.txt")).unwrap();
    let content = format!("scan\nscans\\a.pdf\n../secret.txt\n{}\nlink.txt\nscans\n", secret.display());
    std::fs::write(job.join("rows.csv"), content).unwrap();

    let tool = tool("scan: file");
    let inside = job.join("scans/a.pdf").canonicalize().unwrap().display().to_string();
    assert_eq!(
        rows(&bind_file(&tool, &job.join("rows.csv"))),
        [&inside, "!cell A3", "!cell A4", "!cell A5", "!cell A6"]
    );
    let typed = single_inputs(&tool, &given("scan=../secret.txt"), &job).unwrap();
    assert_eq!(typed["scan"].to_string(), secret.canonicalize().unwrap().display().to_string());
}

fn given(pairs: &str) -> Vec<(String, String)> {
    pairs
        .split(' ')
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

#[test]
fn inputs_on_the_command_line_are_read_like_cells() {
    let tool = tool("amount: number, country: { values: { DE: Germany } }, notes: { required: false }");
    let single = |pairs| single_inputs(&tool, &given(pairs), Path::new("."));
    let inputs = single("country=DE Amount=12,50").unwrap();
    assert_eq!(inputs.values().map(ToString::to_string).collect::<Vec<_>>(), ["12.50", "Germany", ""]);
    for (pairs, words) in [
        ("amuont=1", "Did you mean amount?"),
        ("amount=1", "--input country=VALUE"),
        ("amount=1 amount=2", "twice"),
    ] {
        assert!(single(pairs).unwrap_err().message.contains(words), "{pairs}");
    }

    let (folder, path) = saved("rows.csv", "amount\n1\n2");
    let constants = constant_inputs(&tool, &given("country=DE"), folder.path()).unwrap();
    assert_eq!(
        rows(&Sheet::open(path, None, &tool).unwrap().bind_with(&tool, &constants)),
        ["1|Germany|", "2|Germany|"]
    );
}

#[test]
fn the_proposed_key_is_small_and_looks_like_an_id() {
    let inputs = "amount: number, day: date, serial_number: text";
    let propose = |body: &str| {
        propose_key(&tool(inputs), &bind(inputs, format!("amount,day,serial_number\n{body}")).rows)
    };
    assert_eq!(propose("1,2026-01-01,A\n2,2026-01-02,B\n2,2026-01-02,B"), ["serial_number"]);
    assert_eq!(propose("1,2026-01-01,A\n2,2026-01-02,A"), ["day", "serial_number"]);
}
