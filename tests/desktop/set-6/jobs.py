"""The sixth set's input values, set-up and judges."""

import csv
import html
import re
import zipfile
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from apps import (
    OSMO,
    database,
    elements,
    ledger,
    notebook,
    notebook_pages,
    osmo_records,
    query,
    texts_under,
    vault,
    vault_entries,
)
from job import Jobs, Result, Setup, file, same
from office_apps import PCMANFM, TOMBOY, gnote, workbook, workbook_cells

JOBS = Jobs()


def more_settings(path: str, lines: str) -> Setup:
    """Adds to a file that an earlier set-up wrote."""

    def append(home: Path) -> None:
        with (home / path).open("a", encoding="utf-8") as settings:
            settings.write(lines)

    return append


# AbiWord

ABIWORD = "http://www.abisource.com/awml.dtd"


def document(path: str, paragraphs: Sequence[str]) -> Setup:
    body = "".join(f'<p style="Normal">{words}</p>' for words in paragraphs)
    return file(
        path,
        f'<?xml version="1.0" encoding="UTF-8"?>\n<abiword xmlns="{ABIWORD}" fileformat="1.1">'
        f"<section>{body}</section></abiword>\n",
    )


def paragraphs(path: Path) -> list[str]:
    return ["".join(paragraph.itertext()) for paragraph in elements(path, f"{{{ABIWORD}}}p")]


@JOBS.add(heading="Lift out of order", message="Please use the stairs until Friday", file_name="lift.abw")
def door_notice(result: Result) -> None:
    notice = result.home / "Documents/lift.abw"
    same(paragraphs(notice), [result.inputs["heading"], result.inputs["message"]])
    for paragraph in elements(notice, f"{{{ABIWORD}}}p"):
        same("text-align:center" in paragraph.get("props", ""), True)


OFFER = ["Dear Mr Okafor", "Your interview is on {0} in the board room.", "Please confirm {0} by return."]


@JOBS.add(
    document("Documents/interview.abw", [line.format("3 March") for line in OFFER]),
    letter="$HOME/Documents/interview.abw",
    old_date="3 March",
    new_date="10 March",
)
def interview_moved(result: Result) -> None:
    same(paragraphs(result.home / "Documents/interview.abw"), [line.format("10 March") for line in OFFER])


# Gnote

NOTES = {
    "Start Here": "Office notes.",
    "Stationery order": "Envelopes\nStaples",
    "Summer party": "Book the garden.",
}


def gnote_notes(home: Path) -> dict[str, str]:
    """Each note's words, by its title. Templates are left out."""
    notes = {}
    for path in (home / ".local/share/gnote").glob("*.note"):
        if "system:template" not in [tag.text for tag in elements(path, f"{{{TOMBOY}}}tag")]:
            title, _, words = "".join(elements(path, f"{{{TOMBOY}}}text")[0].itertext()).partition("\n")
            notes[title] = words.strip()
    return notes


@JOBS.add(gnote(NOTES), item="Black toner")
def stationery_order(result: Result) -> None:
    same(gnote_notes(result.home), {**NOTES, "Stationery order": "Envelopes\nStaples\nBlack toner"})


@JOBS.add(gnote(NOTES), title="Summer party")
def finished_note(result: Result) -> None:
    same(gnote_notes(result.home), {title: NOTES[title] for title in ("Start Here", "Stationery order")})


# Eqonomize!

CASH_BOOK_FILE = "$HOME/Documents/cash-book.eqz"
CASH_BOOK = file(
    "Documents/cash-book.eqz",
    """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE EqonomizeDoc>
<EqonomizeDoc version="1.5.3" revision="1" lastid="20">
<currency code="GBP"/>
<account id="2" name="Current account" type="current" initialbalance="2400.00" currency="GBP"/>
<account id="3" name="Petty cash" type="cash" initialbalance="60.00" currency="GBP"/>
<category id="4" name="Cleaning" type="expenses"/>
<category id="5" name="Postage" type="expenses"/>
<category id="6" name="Room hire" type="incomes"/>
<transaction id="7" type="expense" date="2024-05-02" description="Windows" cost="85.00" category="4" from="2"/>
</EqonomizeDoc>
""",
)
# Used before, and with no check for updates due.
EQONOMIZE = file(
    ".config/Eqonomize/eqonomize.conf", f"[GeneralOptions]\nfirstRun=false\nlastVersionCheck={date.today()}\n"
)


def cash_book(result: Result, tag: str, *fields: str) -> list[tuple[str, ...]]:
    records = elements(result.home / "Documents/cash-book.eqz", tag)
    return sorted(tuple(record.get(field, "") for field in fields) for record in records)


@JOBS.add(
    EQONOMIZE,
    CASH_BOOK,
    book=CASH_BOOK_FILE,
    description="Recorded delivery",
    cost="7.35",
    category="Postage",
)
def petty_cash_slip(result: Result) -> None:
    same(
        cash_book(result, "transaction", "type", "description", "cost", "category", "from"),
        [("expense", "Recorded delivery", "7.3500", "5", "3"), ("expense", "Windows", "85.0000", "4", "2")],
    )


@JOBS.add(EQONOMIZE, CASH_BOOK, book=CASH_BOOK_FILE, amount="150.00")
def top_up_float(result: Result) -> None:
    same(
        cash_book(result, "transaction", "type", "description", "amount", "from", "to"),
        [("expense", "Windows", "", "2", ""), ("transfer", "Float top-up", "150.0000", "2", "3")],
    )


@JOBS.add(EQONOMIZE, CASH_BOOK, book=CASH_BOOK_FILE, name="Deposit account", balance="5000.00")
def savings_account(result: Result) -> None:
    same(
        cash_book(result, "account", "name", "type", "initialbalance"),
        [
            ("Current account", "current", "2400.0000"),
            ("Deposit account", "savings", "5000.0000"),
            ("Petty cash", "cash", "60.0000"),
        ],
    )


# HomeBank

NO_WELCOME = file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n")
BOOKS = ledger(
    "Documents/books.xhb",
    """<account key="1" pos="1" type="1" curr="1" name="Main account" initial="3100"/>
<account key="2" pos="2" type="1" curr="1" name="Building fund" initial="0"/>
<account key="3" pos="3" type="2" curr="1" name="Tea fund" initial="40"/>""",
)


@JOBS.add(NO_WELCOME, BOOKS, books="$HOME/Documents/books.xhb", account="Building fund")
def close_account(result: Result) -> None:
    accounts = elements(result.home / "Documents/books.xhb", "account")
    closed = {account.get("name"): bool(int(account.get("flags", "0")) & 2) for account in accounts}
    same(closed, {"Main account": False, "Building fund": True, "Tea fund": False})


# Gnumeric

STOCK: list[list[str | float]] = [["Item", "Boxes"], ["Envelopes", 12], ["Labels", 4], ["Toner", 3]]
STOCK_BOOK = workbook("Documents/stock.gnumeric", {"Stock": STOCK})
STOCK_FILE = "$HOME/Documents/stock.gnumeric"


def by_address(rows: Sequence[Sequence[str | float]]) -> Mapping[str, str]:
    return {f"{'AB'[x]}{y + 1}": str(value) for y, row in enumerate(rows) for x, value in enumerate(row)}


@JOBS.add(STOCK_BOOK, stock_list=STOCK_FILE, item="Box files", boxes="9")
def new_stock_line(result: Result) -> None:
    same(
        workbook_cells(result.home / "Documents/stock.gnumeric"),
        {"Stock": by_address([STOCK[0], ["Box files", 9], *STOCK[1:]])},
    )


@JOBS.add(STOCK_BOOK, workbook=STOCK_FILE, csv_name="stock-count.csv")
def count_for_head_office(result: Result) -> None:
    rows = list(csv.reader(result.text("Documents/stock-count.csv").splitlines()))
    same(rows, [[str(value) for value in row] for row in STOCK])
    same(workbook_cells(result.home / "Documents/stock.gnumeric"), {"Stock": by_address(STOCK)})


# Osmo

TASKS = ["Order toner", "Renew insurance", "Water the plants"]
TASK_LIST = file(
    ".local/share/osmo/tasks_entries.xml",
    '<osmo_tasks version="000404"><category_entries/><tasks_entries>'
    + "".join(
        f"<entry><id>{number}</id><status>0</status><due_date>0</due_date><due_time>-1</due_time>"
        f"<start_date>{date(2024, 5, 1).toordinal()}</start_date><priority>0</priority>"
        f"<category>None</category><summary>{summary}</summary></entry>"
        for number, summary in enumerate(TASKS, 1)
    )
    + "</tasks_entries></osmo_tasks>",
)


@JOBS.add(OSMO, TASK_LIST, task="Renew insurance")
def task_called_off(result: Result) -> None:
    same(
        sorted(osmo_records(result.home, "tasks_entries.xml", "entry", "summary", "status")),
        [(task, "0") for task in ("Order toner", "Water the plants")],
    )


# KeePassXC

PASSPHRASE = "Copper-gate 58"
COURIER = {"Title": "Courier portal", "UserName": "dispatch", "Password": "p4rcels"}
PRINTER = {"Title": "Print shop", "UserName": "orders", "Password": "fly3rs"}


@JOBS.add(
    vault("Documents/office.kdbx", PASSPHRASE, {"Deliveries": [COURIER], "Marketing": [PRINTER]}),
    database="$HOME/Documents/office.kdbx",
    master_password=PASSPHRASE,
    old_name="Marketing",
    new_name="Communications",
)
def department_renamed(result: Result) -> None:
    same(
        vault_entries(result.home, "Documents/office.kdbx", PASSPHRASE),
        {"Deliveries/Courier portal": COURIER, "Communications/Print shop": PRINTER},
    )


# DB Browser for SQLite

PERMITS = [("Hugo Lane", "KX19 TRV", "4"), ("Mei Chen", "LD70 BNA", "11")]
# At its first size, the window has no room for the record buttons.
MAXIMISED = more_settings(
    ".config/sqlitebrowser/sqlitebrowser.conf",
    "[MainWindow]\ngeometry=@ByteArray("
    r"\x1\xd9\xd0\xcb\0\x3\0\0\0\0\0\0\0\0\0\0\0\0\x4\xff\0\0\x3\x6\0\0\0\x4\0\0\0\x1b\0\0\x4\x10\0\0\x2\xfc"
    r"\0\0\0\0\x2\0\0\0\x5\0\0\0\0\x4\0\0\0\x1b\0\0\x4\xfb\0\0\x3\x2"
    ")\n",
)


@JOBS.add(
    database("Documents/parking.db", {"permits (holder text, registration text, bay text)": PERMITS}),
    MAXIMISED,
    register="$HOME/Documents/parking.db",
    holder="Tariq Bell",
    registration="YP22 HCE",
    bay="7",
)
def parking_permit(result: Result) -> None:
    same(
        query(result.home / "Documents/parking.db", "select * from permits"),
        [*PERMITS, ("Tariq Bell", "YP22 HCE", "7")],
    )


# FeatherNotes

PAGES = {"Post room": "Last collection is at four.", "Reception": "Opens at eight."}
HANDBOOK = notebook(
    "Documents/handbook.fnx", "".join(f'<node name="{name}">{words}</node>' for name, words in PAGES.items())
)


@JOBS.add(
    HANDBOOK, handbook="$HOME/Documents/handbook.fnx", page="Reception", target="$HOME/Documents/desk.html"
)
def page_for_intranet(result: Result) -> None:
    words = re.sub(r"<head>.*</head>|<[^>]*>", "", result.text("Documents/desk.html"), flags=re.DOTALL)
    same(html.unescape(words).strip(), PAGES["Reception"])
    same(notebook_pages(result.home / "Documents/handbook.fnx"), PAGES)


# Thunar and PCManFM-Qt

SCANS = {"scan-01.txt": "Invoice\n", "scan-02.txt": "Receipt\n", "scan-03.txt": "Statement\n"}
SCAN_FILES = [file(f"Documents/Scans/{name}", text) for name, text in SCANS.items()]


@JOBS.add(*SCAN_FILES, prefix="may-")
def label_the_scans(result: Result) -> None:
    same(texts_under(result.home / "Documents/Scans"), {f"may-{name}": text for name, text in SCANS.items()})


# The menu's wording would otherwise depend on whether the machine has a trash can.
NO_TRASH = more_settings(".config/pcmanfm-qt/default/settings.conf", "[Behavior]\nUseTrash=false\n")


@JOBS.add(PCMANFM, NO_TRASH, *SCAN_FILES, scan="scan-02.txt")
def spoilt_scan(result: Result) -> None:
    same(
        texts_under(result.home / "Documents/Scans"),
        {name: SCANS[name] for name in ("scan-01.txt", "scan-03.txt")},
    )


# LXQt File Archiver


@JOBS.add(
    file("Documents/minutes.txt", "Agreed: new kettle\n"),
    zip_name="minutes.zip",
    attachment="minutes.txt",
)
def zip_the_minutes(result: Result) -> None:
    with zipfile.ZipFile(result.home / "Documents/minutes.zip") as bundle:
        same(
            {name: bundle.read(name) for name in bundle.namelist()}, {"minutes.txt": b"Agreed: new kettle\n"}
        )
    same(result.text("Documents/minutes.txt"), "Agreed: new kettle")


# Pluma

ADVERT = "Part-time receptionist wanted for a busy dental practice.\nApply in writing by Friday."


@JOBS.add(file("Documents/advert.txt", ADVERT + "\n"), advert="$HOME/Documents/advert.txt")
def advert_length(result: Result) -> None:
    same(str(result.outputs["words"]), "14")
    same(result.text("Documents/advert.txt"), ADVERT)


# Galculator and Mousepad

OVERTIME = "Overtime for May\nS. Patel: 96"


@JOBS.add(
    file("Documents/overtime.txt", OVERTIME + "\n"),
    hours="6.5",
    rate="18.5",
    employee="J. Moss",
    sheet="$HOME/Documents/overtime.txt",
)
def overtime_pay(result: Result) -> None:
    same(result.text("Documents/overtime.txt"), OVERTIME + "\nJ. Moss: 120.25")
    same(float(result.outputs["pay"]), 120.25)


# FeatherPad

POLICY = "Staff may work from home on two days a week.\nAsk your manager first."


@JOBS.add(file("Documents/policy.txt", POLICY), policy="$HOME/Documents/policy.txt", version="3")
def mark_as_draft(result: Result) -> None:
    same(result.text("Documents/policy.txt"), "DRAFT 3 - not for circulation\n" + POLICY)
