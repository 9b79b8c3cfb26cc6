//! `steadyhand fleet`.

use crate::harness::Desk;

#[test]
fn what_is_missing_is_named_with_how_to_get_it() {
    let desk = Desk::new().with_env("WEED_BIN", "not-installed");
    desk.steadyhand(&["fleet"]).refused("conda-forge seaweedfs");
}

#[cfg(all(unix, feature = "full", feature = "temporal"))]
#[test]
fn a_trial_files_a_sheet_and_its_attachment_through_both_replicas_and_leaves_nothing_behind() {
    use super::client::{ADMIN, Client, claim_tool, text};
    use crate::claims_site::{Claims, filed, form, sheet};
    use serde_json::json;
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Command};

    struct Fleet(Child);
    impl Drop for Fleet {
        fn drop(&mut self) {
            let _ = Command::new("kill").args(["-INT", &self.0.id().to_string()]).status();
            let _ = self.0.wait();
        }
    }

    let page = form("/save", "").replace("<form ", r#"<form enctype="multipart/form-data" "#);
    let page =
        page.replace("<button>", r#"<label>Receipt <input type="file" name="receipt"></label><button>"#);
    let mut claims = Claims::with_page(&page, |book, request| book.save(request));
    claims.desk.set_env("STEADYHAND_ADMIN_TOKEN", ADMIN);
    let mut fleet = Fleet(claims.desk.spawn(&["fleet", "--workers", "2"]));
    let mut said = BufReader::new(fleet.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut told = BufReader::new(fleet.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let Some(console) = said.next() else { panic!("{:#?}", Vec::from_iter(told)) };
    let word = |line: &str, start: &str| {
        line.split(' ').find(|word| word.starts_with(start)).unwrap().trim_end_matches('.').to_owned()
    };
    let urls = [word(&console, "http"), word(&told.find(|line| line.contains("second")).unwrap(), "http")];
    let environment = std::path::PathBuf::from(word(&told.next().unwrap(), "/"));
    let variables = std::fs::read_to_string(&environment).unwrap();
    let [first, second] = urls.clone().map(|url| Client::at(&url).bearing(ADMIN));

    let inputs = json!({"serial_number": "text", "amount": "number", "receipt": "file"});
    let tool = first.make(claim_tool(&claims, json!({"machine": "trial", "inputs": inputs})));
    let rows = json!({"upload_id": first.upload("rows.csv", &sheet(1..=2)), "inputs": {"receipt": first.upload("receipt.txt", "paid")}});
    let batch = second.post(&tool.batches, json!({"tool_id": tool.id, "sheet": rows})).path_in(&tool.batches);
    first.reaches(&batch, "completed");
    assert_eq!(claims.book.sorted(), filed(1..=2));
    assert!(claims.site.posts("/save").iter().all(|post| post.uploads[0].bytes == b"paid"));
    let run = format!("{}/{}", tool.runs, text(&first.get(&tool.runs).items()[0]["id"]));
    for replica in [&first, &second] {
        assert!(replica.get(&format!("{batch}/results")).text().contains("completed"));
        assert!(replica.get(&format!("{run}/replay")).text().contains("data:image/jpeg"));
    }

    drop(fleet);
    let places =
        variables.split("127.0.0.1:").skip(1).chain(urls.iter().filter_map(|url| url.rsplit(':').next()));
    let ports: Vec<u16> =
        places.map(|rest| rest.split(['/', '\'']).next().unwrap().parse().unwrap()).collect();
    assert_eq!(ports.len(), 5);
    assert!(ports.iter().all(|port| std::net::TcpStream::connect(("127.0.0.1", *port)).is_err()));
    assert!(!environment.exists());
}
