"""The eighth set's input values, set-up and judges."""

from datetime import date
from pathlib import Path

from apps import (
    OSMO,
    database,
    elements,
    ledger,
    osmo_records,
    query,
    trimmed_texts_under,
    unlock,
    vault,
    vault_entries,
)
from job import Jobs, Result, file, folder, same
from office_apps import GEANY, PCMANFM, TOMBOY, gnote, workbook, workbook_cells

JOBS = Jobs()


# L3afpad


@JOBS.add(visitor="Ms Halloran", host="Derek Amis", file_name="badge.txt")
def visitor_badge(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"badge.txt": "Visitor: Ms Halloran\nHere to see: Derek Amis"},
    )


TERMS = "Payment is due in {0} days.\nInterest is charged after {0} days.\nReturns within 14 days."


@JOBS.add(
    file("Documents/terms.txt", TERMS.format("30") + "\n"),
    terms="$HOME/Documents/terms.txt",
    old_days="30",
    new_days="45",
)
def payment_terms(result: Result) -> None:
    same(result.text("Documents/terms.txt"), TERMS.format("45"))


@JOBS.add(
    file("Documents/board.txt", "Monday: auditors in\nThursday: window cleaner\n"),
    board="$HOME/Documents/board.txt",
    notice="Nothing booked this week",
)
def wipe_the_board(result: Result) -> None:
    same(trimmed_texts_under(result.home / "Documents"), {"board.txt": "Nothing booked this week"})


# MATE Calculator


@JOBS.add(this_month="48210", last_month="45870", rate="0.035")
def copier_charge(result: Result) -> None:
    same(float(result.outputs["charge"]), 81.9)


@JOBS.add(
    file("Documents/refund.txt", "Refund for Mr Pryce\nAmount:"),
    paid="240",
    fee="17.25",
    slip="$HOME/Documents/refund.txt",
)
def refund_slip(result: Result) -> None:
    same(result.text("Documents/refund.txt"), "Refund for Mr Pryce\nAmount: 222.75")
    same(float(result.outputs["refund"]), 222.75)


# SpeedCrunch


@JOBS.add(full_allowance="28", days_a_week="3")
def part_time_leave(result: Result) -> None:
    same(float(result.outputs["leave_days"]), 16.8)


@JOBS.add(length="6.5", width="4.2", price="18")
def carpet_estimate(result: Result) -> None:
    same((float(result.outputs["area"]), float(result.outputs["cost"])), (27.3, 491.4))


# Gnumeric

BOOKINGS: list[list[str | float]] = [
    ["Hirer", "Fee"],
    ["Chess club", 35],
    ["Yoga group", 60],
    ["Parish council", 48],
]
HIRE_FILE = "$HOME/Documents/hall-hire.gnumeric"
HIRE = workbook("Documents/hall-hire.gnumeric", {"June": BOOKINGS})


def by_address(rows: list[list[str | float]]) -> dict[str, str]:
    return {f"{'AB'[x]}{y + 1}": str(value) for y, row in enumerate(rows) for x, value in enumerate(row)}


@JOBS.add(HIRE, bookings=HIRE_FILE)
def total_the_fees(result: Result) -> None:
    sheets = workbook_cells(result.home / "Documents/hall-hire.gnumeric")
    same(sheets["June"].pop("B5").lower(), "=sum(b2:b4)")
    same(sheets, {"June": {**by_address(BOOKINGS), "A5": "Total"}})


@JOBS.add(HIRE, bookings=HIRE_FILE, hirer="Yoga group")
def booking_cancelled(result: Result) -> None:
    same(
        workbook_cells(result.home / "Documents/hall-hire.gnumeric"),
        {"June": by_address([*BOOKINGS[:2], BOOKINGS[3]])},
    )


# HomeBank


@JOBS.add(
    file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n"),
    ledger(
        "Documents/books.xhb",
        """<account key="1" pos="1" type="1" curr="1" name="Office account" initial="2400"/>
<cat key="1" name="Rent"/>
<cat key="2" name="Sundries"/>
<cat key="3" name="Telephone"/>
<ope date="738900" amount="-700" account="1" category="1" wording="May rent"/>
<ope date="738905" amount="-42" account="1" category="3" wording="Line rental"/>""",
    ),
    books="$HOME/Documents/books.xhb",
    category="Telephone",
    new_name="Phone and broadband",
)
def reword_category(result: Result) -> None:
    books = result.home / "Documents/books.xhb"
    same(
        {category.get("key"): category.get("name") for category in elements(books, "cat")},
        {"1": "Rent", "2": "Sundries", "3": "Phone and broadband"},
    )
    same([entry.get("category") for entry in elements(books, "ope")], ["1", "3"])


# Eqonomize!

# Used before, and with no check for updates due.
EQONOMIZE = file(
    ".config/Eqonomize/eqonomize.conf", f"[GeneralOptions]\nfirstRun=false\nlastVersionCheck={date.today()}\n"
)
CASH_BOOK = file(
    "Documents/cash-book.eqz",
    f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE EqonomizeDoc>
<EqonomizeDoc version="1.5.3" revision="1" lastid="20">
<currency code="GBP"/>
<account id="2" name="Current account" type="current" initialbalance="2400.00" currency="GBP"/>
<category id="4" name="Upkeep" type="expenses"/>
<category id="6" name="Room hire" type="incomes"/>
<transaction id="7" type="expense" date="{date.today()}" description="Gutters" cost="85.00" category="4" from="2"/>
<transaction id="8" type="expense" date="{date.today()}" description="Locksmith" cost="46.00" category="4" from="2"/>
</EqonomizeDoc>
""",
)


@JOBS.add(EQONOMIZE, CASH_BOOK, book="$HOME/Documents/cash-book.eqz", expense="Locksmith", cost="64.00")
def mistyped_cost(result: Result) -> None:
    entries = elements(result.home / "Documents/cash-book.eqz", "transaction")
    same(
        sorted((entry.attrib["description"], float(entry.attrib["cost"])) for entry in entries),
        [("Gutters", 85), ("Locksmith", 64)],
    )


# Gnote

NOTES = {"Start Here": "Office notes.", "Bin days": "Paper goes out on Monday."}


@JOBS.add(gnote(NOTES), title="Taxi account", wording="Quote reference 5518 when booking.")
def jot_a_note(result: Result) -> None:
    notes = []
    for path in (result.home / ".local/share/gnote").glob("*.note"):
        if "system:template" not in [tag.text for tag in elements(path, f"{{{TOMBOY}}}tag")]:
            title, _, words = "".join(elements(path, f"{{{TOMBOY}}}text")[0].itertext()).partition("\n")
            notes.append((title, words.strip()))
    same(sorted(notes), sorted({**NOTES, "Taxi account": result.inputs["wording"]}.items()))


# Zim

WIKI = {"Home": "Office wiki", "Fax machine": "Dial 9 first.", "Keys": "Ask at reception."}


def wiki(home: Path) -> None:
    """The default notebook, so that Zim does not ask for one."""
    place = home / "Notebooks/Office"
    listing = f"[NotebookList]\nDefault={place.as_uri()}\n\n[Notebook 1]\nuri={place.as_uri()}\nname=Office\n"
    file(".config/zim/notebooks.list", listing)(home)
    file("notebook.zim", "[Notebook]\nversion=0.4\nname=Office\nhome=Home\n")(place)
    for name, text in WIKI.items():
        header = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n\n"
        file(f"{name.replace(' ', '_')}.txt", f"{header}====== {name} ======\n{text}\n")(place)


@JOBS.add(wiki, page="Fax machine")
def obsolete_wiki_page(result: Result) -> None:
    pages = (result.home / "Notebooks/Office").rglob("*.txt")
    same(
        {page.stem: page.read_text(encoding="utf-8").strip().splitlines()[-1] for page in pages},
        {name: WIKI[name] for name in ("Home", "Keys")},
    )


# KeePassXC

PASSPHRASE = "Harbour-lamp 64"
SHREDDING = {"Title": "Shredding service", "UserName": "site-88", "Password": "c0nfetti"}


@JOBS.add(
    vault("Documents/logins.kdbx", PASSPHRASE, {"": [SHREDDING]}),
    logins="$HOME/Documents/logins.kdbx",
    passphrase=PASSPHRASE,
    title="Leeds branch logins",
    purpose="Shared by the front office",
)
def name_the_vault(result: Result) -> None:
    document = unlock(result.home, "Documents/logins.kdbx", PASSPHRASE)
    same(
        (document.findtext("Meta/DatabaseName"), document.findtext("Meta/DatabaseDescription")),
        (result.inputs["title"], result.inputs["purpose"]),
    )
    same(
        vault_entries(result.home, "Documents/logins.kdbx", PASSPHRASE), {"Root/Shredding service": SHREDDING}
    )


# DB Browser for SQLite

PARCELS = [
    ("P-101", "Legal"),
    ("P-102", "Sales"),
    ("P-103", "Legal"),
    ("P-104", "Legal"),
    ("P-105", "Stores"),
]


@JOBS.add(
    database("Documents/post.db", {"parcels (reference text, department text)": PARCELS}),
    register="$HOME/Documents/post.db",
    department="Legal",
)
def count_parcels(result: Result) -> None:
    same(float(result.outputs["waiting"]), 3)
    same(query(result.home / "Documents/post.db", "select * from parcels"), PARCELS)


# Osmo

PEOPLE = [("Nadia", "Brandt"), ("Helen", "Cole"), ("Yusuf", "Demir")]
ADDRESS_BOOK = file(
    ".local/share/osmo/contacts_records.xml",
    '<osmo_contacts version="000404"><contacts_records>'
    + "".join(
        f"<record><group>None</group><first_name>{first}</first_name><last_name>{last}</last_name></record>"
        for first, last in PEOPLE
    )
    + "</contacts_records></osmo_contacts>",
)


@JOBS.add(OSMO, ADDRESS_BOOK, old_surname="Cole", new_surname="Whitaker")
def married_name(result: Result) -> None:
    people = osmo_records(result.home, "contacts_records.xml", "record", "first_name", "last_name")
    same(sorted(people), sorted([PEOPLE[0], ("Helen", "Whitaker"), PEOPLE[2]]))


# Thunar and PCManFM-Qt

TRAY = {"inv-71.txt": "Paper", "inv-72.txt": "Toner", "inv-73.txt": "Milk"}


@JOBS.add(*(file(f"Documents/Inbox/{name}", text) for name, text in TRAY.items()), folder("Documents/Posted"))
def clear_the_in_tray(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {f"Posted/{name}": text for name, text in TRAY.items()},
    )


@JOBS.add(PCMANFM, file("Documents/Receipts/index.txt", "By month"), first="July", second="August")
def month_folders(result: Result) -> None:
    documents = result.home / "Documents"
    same(
        sorted(str(path.relative_to(documents)) for path in documents.rglob("*") if path.is_dir()),
        ["Receipts", "Receipts/August", "Receipts/July"],
    )
    same(trimmed_texts_under(documents), {"Receipts/index.txt": "By month"})


# KWrite

REPLIES = ["Amy Roth", "Ben Sayer", "Amy Roth", "Carla Diaz", "Ben Sayer"]


@JOBS.add(file("Documents/replies.txt", "\n".join(REPLIES)), replies="$HOME/Documents/replies.txt")
def replied_twice(result: Result) -> None:
    same(result.text("Documents/replies.txt").split("\n"), ["Amy Roth", "Ben Sayer", "Carla Diaz"])


# Geany

LABELS = ["Accounts, 2nd floor", "Legal, 3rd floor", "Stores, basement"]


@JOBS.add(
    GEANY,
    file("Documents/labels.txt", "\n".join(LABELS) + "\n"),
    labels="$HOME/Documents/labels.txt",
    line="2",
)
def second_label(result: Result) -> None:
    same(result.text("Documents/labels.txt").split("\n"), [*LABELS[:2], *LABELS[1:]])
