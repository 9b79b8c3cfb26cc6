//! A small claims site whose misbehaviour each test chooses, and the tool that files into it.

use crate::harness::Desk;
use parking_lot::Mutex;
use std::sync::Arc;
use steadyhand_testkit::{Builder, Request, Response, Site};

pub const FIELDS: &str = r#"<p><label>Serial number <input name="serial"></label></p>
    <p><label>Amount <input name="amount"></label></p>"#;
pub const DECLARATIONS: &str = "inputs:\n  serial_number: text\n  amount: number\noutputs:\n  claim_number: text\nkey: [serial_number]\n";
pub const ONE_ROW: &[&str] = &["--input", "serial_number=SN-001", "--input", "amount=101"];

pub fn form(action: &str, extra: &str) -> String {
    format!(
        r#"<h1>New claim</h1><form method="post" action="{action}">{FIELDS}<button>Submit</button></form>{extra}"#
    )
}

/// A form whose Submit button runs this script, with the form's fields in `body`.
pub fn scripted_form(script: &str) -> String {
    format!(
        r#"<h1>New claim</h1><form id="f">{FIELDS}<button>Submit</button></form><div id="out" role="status"></div>
        <script>f.onsubmit = async (event) => {{ event.preventDefault();
          const body = new URLSearchParams(new FormData(f)); {script} }};</script>"#
    )
}

pub fn sheet(rows: impl IntoIterator<Item = usize>) -> String {
    rows.into_iter()
        .fold("Serial number,Amount\n".to_owned(), |text, row| format!("{text}SN-{row:03},{}\n", 100 + row))
}

/// What the site holds after `sheet(rows)` is filed.
pub fn filed(rows: impl IntoIterator<Item = usize>) -> Vec<String> {
    rows.into_iter().map(|row| format!("SN-{row:03} {}", 100 + row)).collect()
}

#[derive(Clone, Default)]
pub struct Book(Arc<Mutex<Vec<String>>>);

impl Book {
    /// Records the claim, and gives its number.
    pub fn add(&self, request: &Request) -> String {
        let field = |name| request.field(name).or(request.query(name)).unwrap_or_default();
        let mut claims = self.0.lock();
        claims.push(format!("{} {}", field("serial"), field("amount")));
        format!("WC-{}", 1000 + claims.len())
    }

    pub fn save(&self, request: &Request) -> Response {
        Response::html(format!("<h1>Thank you</h1><p>Claim number: {}</p>", self.add(request)))
    }

    pub fn sorted(&self) -> Vec<String> {
        let mut claims = self.0.lock().clone();
        claims.sort();
        claims
    }

    fn search(&self, request: &Request) -> Response {
        let wanted = request.query("q").unwrap_or_default();
        let claims = self.0.lock();
        let found = (1001..)
            .zip(claims.iter().filter_map(|claim| claim.split_once(' ')))
            .filter(|(_, (serial, _))| *serial == wanted);
        let rows: String = found
            .map(|(number, (serial, amount))| format!("<tr><td>WC-{number}<td>{serial}<td>{amount}"))
            .collect();
        let results = match rows.is_empty() {
            true if wanted.is_empty() => String::new(),
            true => "<p>No claims found.</p>".to_owned(),
            false => format!("<table><tr><th>Claim number<th>Serial number<th>Amount{rows}</table>"),
        };
        Response::html(format!(
            r#"<h1>Claims</h1><form><input type="search" name="q" aria-label="Search"><button>Search</button></form>{results}"#
        ))
    }
}

pub struct Claims {
    pub site: Site,
    pub book: Book,
    pub desk: Desk,
}

impl Claims {
    pub fn plain() -> Self {
        Self::answering(Book::save)
    }

    pub fn answering(save: impl Fn(&Book, &Request) -> Response + Send + Sync + 'static) -> Self {
        Self::with_page(&form("/save", ""), save)
    }

    pub fn with_page(page: &str, save: impl Fn(&Book, &Request) -> Response + Send + Sync + 'static) -> Self {
        Self::on(Site::builder().page("/new", page), save)
    }

    /// `builder` serves `/new`; `/save` and `/claims` are added.
    pub fn on(builder: Builder, save: impl Fn(&Book, &Request) -> Response + Send + Sync + 'static) -> Self {
        let book = Book::default();
        let (saver, searcher) = (book.clone(), book.clone());
        let site = builder
            .route("/save", move |request| save(&saver, request))
            .route("/claims", move |request| searcher.search(request));
        let claims = Self { site: site.start(), book, desk: Desk::new() };
        claims.configure("");
        claims
    }

    pub fn steps(&self) -> String {
        format!(
            "Open {}.\nFill in the form.\nSelect Submit.\nRead the claim number as claim_number.",
            self.site.url("/new")
        )
    }

    /// Writes the tool again, with more keys.
    pub fn configure(&self, more: &str) -> &Desk {
        self.desk.tool(&self.steps(), &format!("{DECLARATIONS}{more}"))
    }

    pub fn verify(&self) -> String {
        let steps = format!(
            "Open {}, search for {{serial_number}}, and read the claim number as claim_number.",
            self.site.url("/claims")
        );
        format!("verify: |\n  {steps}\nguardrails:\n  settling_delay: 1s\n")
    }
}
