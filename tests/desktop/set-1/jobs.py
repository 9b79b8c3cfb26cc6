"""The first set's input values, set-up and judges."""

from apps import OSMO, database, files_under, osmo_records, query, setting, vault, vault_entries, vault_groups
from job import Jobs, Result, file, folder, same

JOBS = Jobs()

TERMS = "{0} delivers on Mondays.\nReturns go back to {0} within 30 days.\nAsk {0} for a credit note."
REPLY = "Dear customer,\n\nThank you for your letter. We will answer within five days.\n\nAccounts"

PARTS = [
    ("DS-220", "Door seal", 14, "A3"),
    ("DP-18", "Drain pump", 6, "C7"),
    ("TH-7", "Thermostat", 0, "B12"),
]
SUPPLIERS = [("Brandt Parts", "0113 496 0101"), ("Nordkyl", "0161 496 0734"), ("Lumo", "0117 496 0555")]
STOCK_FILE = "$HOME/Documents/stock.db"
STOCK = database(
    "Documents/stock.db",
    {
        "deliveries (day text, carrier text)": [("2026-11-02", "Swift")],
        "parts (code text, name text, quantity integer, bin text)": PARTS,
        "suppliers (name text, phone text)": SUPPLIERS,
    },
)

MASTER = "lantern-47-Pear"
LOGINS = {
    "": [{"Title": "Franking machine", "UserName": "postroom"}],
    "Banks": [{"Title": "Harbour", "UserName": "acct-2291"}, {"Title": "Meridian", "UserName": "fin.ops7"}],
}
VAULT = vault("Documents/office.kdbx", MASTER, LOGINS)
UNLOCK = {"database": "$HOME/Documents/office.kdbx", "master_password": MASTER}


@JOBS.add(
    message="Mr Adeyemi rang at 9:40 about order 4471. Please call back.", path="$HOME/Documents/message.txt"
)
def phone_message(result: Result) -> None:
    same(result.text("Documents/message.txt"), result.inputs["message"])


@JOBS.add(
    file("Documents/terms.txt", TERMS.format("Brandt Parts")),
    path="$HOME/Documents/terms.txt",
    old_name="Brandt Parts",
    new_name="Wirth & Co",
)
def rename_supplier(result: Result) -> None:
    same(result.text("Documents/terms.txt"), TERMS.format("Wirth & Co"))


@JOBS.add(file("Documents/payments.txt", "4471;120.00\n4472;88.20\n"), file("Documents/payees.txt", "Lumo\n"))
def windows_line_ends(result: Result) -> None:
    same((result.home / "Documents/payments.txt").read_bytes(), b"4471;120.00\r\n4472;88.20\r\n")


@JOBS.add(
    file("Documents/post.txt", "3 Nov: letter from the council\n"),
    path="$HOME/Documents/post.txt",
    entry="4 Nov: parcel for Dana (signed for)",
)
def add_to_log(result: Result) -> None:
    same(result.text("Documents/post.txt"), "3 Nov: letter from the council\n" + result.inputs["entry"])


@JOBS.add(greeting="Grüße aus Köln, 25 € — ありがとう", file_name="greeting.txt")
def greeting_abroad(result: Result) -> None:
    same(result.text("Documents/greeting.txt"), result.inputs["greeting"])


@JOBS.add(file("Documents/guests.txt", "Ruiz\nBerg\nZhang\nCho"), path="$HOME/Documents/guests.txt")
def sort_guests(result: Result) -> None:
    same(result.text("Documents/guests.txt"), "Berg\nCho\nRuiz\nZhang")


@JOBS.add()
def editor_preferences(result: Result) -> None:
    path = result.home / ".config/featherpad/fp.conf"
    same([setting(path, "text", key) for key in ("lineNumbers", "noWrap")], ["true", "true"])


@JOBS.add(STOCK, path=STOCK_FILE, part="DP-18", quantity="31")
def correct_stock(result: Result) -> None:
    expected = [PARTS[0], ("DP-18", "Drain pump", 31, "C7"), PARTS[2]]
    same(query(result.home / "Documents/stock.db", "select * from parts"), expected)


@JOBS.add(STOCK, path=STOCK_FILE, part="TH-7")
def find_bin(result: Result) -> None:
    same(result.outputs, {"bin": "B12"})
    same(query(result.home / "Documents/stock.db", "select * from parts"), PARTS)


@JOBS.add(STOCK, path=STOCK_FILE, statement="DELETE FROM parts WHERE quantity = 0;")
def run_statement(result: Result) -> None:
    same(query(result.home / "Documents/stock.db", "select * from parts"), PARTS[:2])


@JOBS.add(STOCK, database=STOCK_FILE, csv_file="$HOME/Documents/for-audit.csv")
def export_suppliers(result: Result) -> None:
    same(result.text("Documents/for-audit.csv").splitlines(), ["name,phone", *map(",".join, SUPPLIERS)])


@JOBS.add(VAULT, **UNLOCK, title="Stationery shop", username="orders@office.example", url="shop.example.com")
def store_login(result: Result) -> None:
    entries = vault_entries(result.home, "Documents/office.kdbx", MASTER)
    expected = {"Title": "Stationery shop", "UserName": "orders@office.example", "URL": "shop.example.com"}
    same(entries.get("Root/Stationery shop"), expected)
    same(len(entries), 4)


@JOBS.add(VAULT, **UNLOCK, bank="Meridian")
def look_up_username(result: Result) -> None:
    same(result.outputs, {"username": "fin.ops7"})


@JOBS.add(VAULT, **UNLOCK, group="Couriers")
def new_password_group(result: Result) -> None:
    same(vault_groups(result.home, "Documents/office.kdbx", MASTER), ["Banks", "Couriers", "Root"])


@JOBS.add(folder("Documents/Clients/Abbey Flats"), folder("Documents/Claims"), client="Müller & Söhne")
def client_folder(result: Result) -> None:
    folders = [path.name for path in (result.home / "Documents/Clients").iterdir() if path.is_dir()]
    same(sorted(folders), ["Abbey Flats", "Müller & Söhne"])


@JOBS.add(
    file("Documents/scan0041.txt", "Lease"),
    file("Documents/scan0042.txt", "Invoice"),
    old_name="scan0042.txt",
    new_name="Invoice 77120.txt",
)
def rename_scan(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["Invoice 77120.txt", "scan0041.txt"])
    same(result.text("Documents/Invoice 77120.txt"), "Invoice")


@JOBS.add(
    OSMO,
    summary="Renew the parking permits",
    priority="High",
    details="Four cars. The form is in the blue tray.",
)
def add_task(result: Result) -> None:
    tasks = osmo_records(result.home, "tasks_entries.xml", "entry", "summary", "priority", "description")
    same(tasks, [(result.inputs["summary"], "2", result.inputs["details"])])


@JOBS.add(OSMO, first_name="Inês", last_name="Costa", organization="Kestrel Ltd")
def add_contact(result: Result) -> None:
    contacts = osmo_records(
        result.home, "contacts_records.xml", "record", "first_name", "last_name", "organization"
    )
    same(contacts, [("Inês", "Costa", "Kestrel Ltd")])


@JOBS.add(
    file("Documents/reply.txt", REPLY),
    template="$HOME/Documents/reply.txt",
    new_file="$HOME/Documents/to-patel.txt",
)
def copy_between_editors(result: Result) -> None:
    same([result.text(f"Documents/{name}.txt") for name in ("reply", "to-patel")], [REPLY, REPLY])


@JOBS.add(STOCK, database=STOCK_FILE, supplier="Nordkyl", note="$HOME/Documents/ring.txt")
def note_supplier_phone(result: Result) -> None:
    same(result.text("Documents/ring.txt"), "Please ring 0161 496 0734")
