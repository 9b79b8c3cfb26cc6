"""The seventh set's input values, set-up and judges."""

import gzip
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from apps import (
    database,
    elements,
    files_under,
    ledger,
    notebook,
    notebook_pages,
    query,
    trimmed_texts_under,
    vault,
    vault_entries,
    vault_groups,
)
from job import Jobs, Result, file, same
from office_apps import GEANY, GNUMERIC, PCMANFM, workbook, workbook_cells

JOBS = Jobs()


# gedit


@JOBS.add(colleague="Imran", message="The franking machine needs ink.", file_name="handover.txt")
def shift_handover(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"handover.txt": "For Imran\nThe franking machine needs ink."},
    )


COURSES = "Monday: First aid, {0}\nTuesday: Manual handling, Canteen\nFriday: Fire wardens, {0}"


@JOBS.add(
    file("Documents/courses.txt", COURSES.format("Oak Room") + "\n"),
    timetable="$HOME/Documents/courses.txt",
    old_room="Oak Room",
    new_room="Annexe 2",
)
def room_changed(result: Result) -> None:
    same(result.text("Documents/courses.txt"), COURSES.format("Annexe 2"))


LOCKERS = ["Locker 1: Hana", "Locker 2: Pete", "Locker 3:", "Locker 4: Sol"]


@JOBS.add(
    file("Documents/lockers.txt", "\n".join(LOCKERS) + "\n"),
    locker_list="$HOME/Documents/lockers.txt",
    locker="3",
    person="Yvonne",
)
def assign_locker(result: Result) -> None:
    same(result.text("Documents/lockers.txt").split("\n"), [*LOCKERS[:2], "Locker 3: Yvonne", LOCKERS[3]])


# JuffEd

ADDRESSES = "J.Okafor@Example.org\nSALES@EXAMPLE.COM\nMei.Lin@example.net"


@JOBS.add(file("Documents/emails.txt", ADDRESSES), address_list="$HOME/Documents/emails.txt")
def lower_case_emails(result: Result) -> None:
    same(result.text("Documents/emails.txt"), ADDRESSES.lower())


STOPS = ["Depot", "Mill Lane", "Harbour Road", "Town Hall", "Station"]


@JOBS.add(file("Documents/round.txt", "\n".join(STOPS) + "\n"), round="$HOME/Documents/round.txt", line="4")
def earlier_stop(result: Result) -> None:
    same(result.text("Documents/round.txt").split("\n"), [*STOPS[:2], STOPS[3], STOPS[2], STOPS[4]])


POST = "Parcel for Accounts\nRecorded letter for Legal"


@JOBS.add(
    file("Documents/post.txt", POST),
    post_book="$HOME/Documents/post.txt",
    week_copy="$HOME/Documents/post-week-18.txt",
    signature="Closed by T. Novak",
)
def close_post_book(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"post.txt": POST, "post-week-18.txt": POST + "\nClosed by T. Novak"},
    )


# KCalc


@JOBS.add(box_price="37.5", per_box="12")
def unit_price(result: Result) -> None:
    same(float(result.outputs["price_each"]), 3.125)


TAKINGS = "Monday 402.10\nTuesday 388.65"


@JOBS.add(
    file("Documents/takings.txt", TAKINGS),
    cash="142.35",
    card="310.4",
    takings="$HOME/Documents/takings.txt",
    day="Wednesday",
)
def till_total(result: Result) -> None:
    same(result.text("Documents/takings.txt"), TAKINGS + "\nWednesday 452.75")
    same(float(result.outputs["total"]), 452.75)


# Gnumeric

BUDGET_FILE = "$HOME/Documents/budget.gnumeric"
BUDGET = workbook(
    "Documents/budget.gnumeric",
    {
        "Costs": [["Item", "Supplier", "Amount"], ["Paper", "Reams", 84], ["Toner", "Inkwell", 129]],
        "Workings": [["Rough total", 213]],
        "Notes": [["Agreed in March"]],
    },
)
COSTS = {
    "A1": "Item",
    "B1": "Supplier",
    "C1": "Amount",
    "A2": "Paper",
    "B2": "Reams",
    "C2": "84",
    "A3": "Toner",
    "B3": "Inkwell",
    "C3": "129",
}


@JOBS.add(BUDGET, budget=BUDGET_FILE)
def bold_headings(result: Result) -> None:
    path = result.home / "Documents/budget.gnumeric"
    same(workbook_cells(path)["Costs"], COSTS)
    data = path.read_bytes()
    document = ElementTree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    bold = {
        f"{'ABC'[column]}{row + 1}"
        for region in next(document.iter(f"{{{GNUMERIC}}}Sheet")).iter(f"{{{GNUMERIC}}}StyleRegion")
        if any(font.get("Bold") == "1" for font in region.iter(f"{{{GNUMERIC}}}Font"))
        for column in range(int(region.attrib["startCol"]), min(int(region.attrib["endCol"]), 2) + 1)
        for row in range(int(region.attrib["startRow"]), min(int(region.attrib["endRow"]), 2) + 1)
    }
    same(sorted(bold), ["A1", "B1", "C1"])


@JOBS.add(BUDGET, budget=BUDGET_FILE, sheet="Workings")
def remove_workings(result: Result) -> None:
    same(
        workbook_cells(result.home / "Documents/budget.gnumeric"),
        {"Costs": COSTS, "Notes": {"A1": "Agreed in March"}},
    )


# HomeBank

NO_WELCOME = file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n")
BOOKS_FILE = "$HOME/Documents/books.xhb"
BOOKS = ledger(
    "Documents/books.xhb",
    """<account key="1" pos="1" type="1" curr="1" name="Office account" initial="2400"/>
<pay key="1" name="Fenwick Glazing"/>
<pay key="2" name="Swift Taxis"/>
<cat key="1" name="Repairs"/>
<cat key="2" name="Travel"/>
<ope date="738900" amount="-140" account="1" payee="1" category="1" wording="Side window"/>
<ope date="738905" amount="-22" account="1" payee="2" category="2" wording="Airport run"/>
<ope date="738909" amount="-9" account="1" payee="2" category="2" wording="Station run"/>""",
)


@JOBS.add(NO_WELCOME, BOOKS, books=BOOKS_FILE, payee="Larch Catering")
def new_payee(result: Result) -> None:
    books = result.home / "Documents/books.xhb"
    names = sorted(payee.attrib["name"] for payee in elements(books, "pay"))
    same(names, ["Fenwick Glazing", "Larch Catering", "Swift Taxis"])
    same([entry.get("payee") for entry in elements(books, "ope")], ["1", "2", "2"])


@JOBS.add(NO_WELCOME, BOOKS, books=BOOKS_FILE, memo="Airport run")
def entered_in_error(result: Result) -> None:
    entries = elements(result.home / "Documents/books.xhb", "ope")
    same(
        [(entry.get("wording"), float(entry.attrib["amount"])) for entry in entries],
        [("Side window", -140), ("Station run", -9)],
    )


# KeePassXC

PASSPHRASE = "Copper kettle-58"
COURIER = {"Title": "Courier", "UserName": "dispatch", "Password": "p4rcel"}
PAYROLL = {"Title": "Payroll bureau", "UserName": "wages", "Password": "n3tpay"}


@JOBS.add(
    vault("Documents/logins.kdbx", PASSPHRASE, {"Post room": [COURIER], "Personnel": [PAYROLL]}),
    database="$HOME/Documents/logins.kdbx",
    passphrase=PASSPHRASE,
    group="Personnel",
    new_name="People team",
)
def retitle_login_group(result: Result) -> None:
    same(vault_groups(result.home, "Documents/logins.kdbx", PASSPHRASE), ["People team", "Post room", "Root"])
    same(
        vault_entries(result.home, "Documents/logins.kdbx", PASSPHRASE),
        {"Post room/Courier": COURIER, "People team/Payroll bureau": PAYROLL},
    )


# DB Browser for SQLite

VISITORS = [("Ada Boyle", "Nortec"), ("Sam Idris", "Greenway")]


@JOBS.add(
    database(
        "Documents/reception.db",
        {"hosts (name text)": [("Lena",)], "visitors (name text, company text)": VISITORS},
    ),
    register="$HOME/Documents/reception.db",
    column="badge_number",
)
def extra_column(result: Result) -> None:
    register = result.home / "Documents/reception.db"
    same(
        [row[1] for row in query(register, "pragma table_info(visitors)")],
        ["name", "company", "badge_number"],
    )
    same(query(register, "select * from visitors"), [(*visitor, None) for visitor in VISITORS])
    same(query(register, "select * from hosts"), [("Lena",)])


# Thunar and PCManFM-Qt

FILING = {"Invoices/inv-301.txt": "Paid", "Tenders/bridge.txt": "Due in June", "index.txt": "Two folders"}
FILING_FILES = [file(f"Documents/{name}", text) for name, text in FILING.items()]


@JOBS.add(file(".config/gtk-3.0/bookmarks", ""), *FILING_FILES, folder="Invoices")
def bookmark_folder(result: Result) -> None:
    bookmarks = [line.split()[0] for line in result.text(".config/gtk-3.0/bookmarks").splitlines()]
    # The app may bookmark Documents by itself.
    documents = (result.home / "Documents").as_uri()
    same([bookmark for bookmark in bookmarks if bookmark != documents], [f"{documents}/Invoices"])
    same(trimmed_texts_under(result.home / "Documents"), FILING)


@JOBS.add(PCMANFM, *FILING_FILES, folder="Tenders", new_name="Tenders won")
def relabel_folder(result: Result) -> None:
    expected = {name.replace("Tenders", "Tenders won"): text for name, text in FILING.items()}
    same(trimmed_texts_under(result.home / "Documents"), expected)
    same((result.home / "Documents/Tenders").exists(), False)


# Geany

CHECKLIST = "Closing up\n\tLock the safe\n\tSet the alarm\n\t\tPanel by the back door"


@JOBS.add(GEANY, file("Documents/closing.txt", CHECKLIST + "\n"), checklist="$HOME/Documents/closing.txt")
def no_tabs(result: Result) -> None:
    same(result.text("Documents/closing.txt"), CHECKLIST.expandtabs(4))


# FeatherNotes

CALL_OUTS = {
    "Boiler": "Hepworth Heating 0113 496 0142",
    "Lift": "Ascend Ltd 0113 496 0877",
    "Locks": "Keyfix",
}


@JOBS.add(
    notebook(
        "Documents/call-outs.fnx",
        "".join(f'<node name="{name}">{words}</node>' for name, words in CALL_OUTS.items()),
    ),
    notes="$HOME/Documents/call-outs.fnx",
    equipment="Lift",
)
def who_to_call(result: Result) -> None:
    same(result.outputs["contractor"].strip(), CALL_OUTS["Lift"])
    same(notebook_pages(result.home / "Documents/call-outs.fnx"), CALL_OUTS)


# Engrampa

RETURNS = {"april.txt": "14 returns\n", "may.txt": "9 returns\n"}


def returns_zip(home: Path) -> None:
    with zipfile.ZipFile(home / "Documents/returns.zip", "w") as bundle:
        for name, text in RETURNS.items():
            bundle.writestr(name, text)


@JOBS.add(returns_zip, bundle="$HOME/Documents/returns.zip", new_name="returns-q2.tar.gz")
def repack_for_auditor(result: Result) -> None:
    with tarfile.open(result.home / "Documents/returns-q2.tar.gz", "r:gz") as bundle:
        members = {
            member.name.removeprefix("./"): content.read().decode()
            for member in bundle
            if (content := bundle.extractfile(member))
        }
    same(members, RETURNS)
    same(files_under(result.home / "Documents"), ["returns-q2.tar.gz", "returns.zip"])


# KWrite


@JOBS.add(
    file("Documents/address.txt", "Unit 4,\nCanal Wharf,\nLeeds LS11 5PS"),
    address="$HOME/Documents/address.txt",
)
def one_line_address(result: Result) -> None:
    same(result.text("Documents/address.txt").rstrip(), "Unit 4, Canal Wharf, Leeds LS11 5PS")
