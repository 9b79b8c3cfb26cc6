"""The ninth set's input values, set-up and judges."""

import gzip
import json
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from apps import (
    database,
    elements,
    files_under,
    ledger,
    query,
    trimmed_texts_under,
    vault,
    vault_entries,
)
from job import Jobs, Result, Setup, file, folder, same
from office_apps import GNUMERIC, workbook, workbook_cells

JOBS = Jobs()


# CherryTree

TOPICS = {
    "Reception": "Opens at eight.",
    "Deliveries": "Use the side gate.",
    "Recycling": "Collected on Tuesdays.",
}
MANUAL_FILE = "$HOME/Documents/office-manual.ctd"
MANUAL = file(
    "Documents/office-manual.ctd",
    '<?xml version="1.0" encoding="UTF-8"?>\n<cherrytree>'
    + "".join(
        f'<node name="{name}" unique_id="{number}" prog_lang="custom-colors"><rich_text>{words}</rich_text></node>'
        for number, (name, words) in enumerate(TOPICS.items(), 1)
    )
    + "</cherrytree>\n",
)


def topics(result: Result) -> list[tuple[str, str]]:
    """The top-level nodes' names and words."""
    manual = ElementTree.parse(result.home / "Documents/office-manual.ctd")
    return sorted((node.attrib["name"], "".join(node.itertext()).strip()) for node in manual.findall("node"))


@JOBS.add(MANUAL, manual=MANUAL_FILE, topic="Bicycles", wording="The rack is behind the canteen.")
def new_manual_topic(result: Result) -> None:
    same(topics(result), sorted({**TOPICS, "Bicycles": result.inputs["wording"]}.items()))


@JOBS.add(MANUAL, manual=MANUAL_FILE, topic="Deliveries", new_name="Goods inwards")
def topic_renamed(result: Result) -> None:
    same(
        topics(result), sorted((name.replace("Deliveries", "Goods inwards"), TOPICS[name]) for name in TOPICS)
    )


@JOBS.add(MANUAL, manual=MANUAL_FILE, topic="Recycling", wording="Collected on Fridays from now on.")
def rewrite_topic(result: Result) -> None:
    same(result.outputs["old_wording"].strip(), TOPICS["Recycling"])
    same(topics(result), sorted({**TOPICS, "Recycling": result.inputs["wording"]}.items()))


# PDF Arranger


def pdf(path: str, pages: Sequence[str], turn: int = 0) -> Setup:
    """A PDF with one line of ASCII on each page, turned clockwise by `turn` degrees."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        "<< /Author (Front office) >>",
    ]
    for words in pages:
        drawing = f"BT /F1 36 Tf 60 740 Td ({words}) Tj ET"
        paper = f"/MediaBox [0 0 595 842] /Rotate {turn} /Resources << /Font << /F1 3 0 R >> >>"
        objects += [
            f"<< /Type /Page /Parent 2 0 R {paper} /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R >>\n"
    return file(path, f"{body}{index}{trailer}startxref\n{len(body)}\n%%EOF\n")


# pikepdf comes with PDF Arranger, for Debian's own Python.
READ_PDF = """
import json, sys, pikepdf
with pikepdf.open(sys.argv[1]) as pdf:
    pages = [
        [str(pikepdf.parse_content_stream(page, "Tj")[0][0][0]), int(page.obj.get("/Rotate", 0)) % 360]
        for page in pdf.pages
    ]
print(json.dumps(pages))
"""


def pdf_pages(result: Result, name: str) -> list[tuple[Any, ...]]:
    """Each page's words, and its clockwise turn in degrees."""
    path = (result.home / "Documents" / name).resolve(strict=True)
    command = ["/usr/bin/python3", "-c", READ_PDF, str(path)]
    return [
        tuple(page) for page in json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    ]


def upright(pages: Sequence[str]) -> list[tuple[str, int]]:
    return [(words, 0) for words in pages]


FAX = ["Fax cover sheet", "Purchase order", "Terms of supply"]
FAX_PDF = pdf("Documents/fax.pdf", FAX)


@JOBS.add(FAX_PDF, fax="$HOME/Documents/fax.pdf", new_name="order-5530.pdf")
def drop_cover_sheet(result: Result) -> None:
    same(pdf_pages(result, "order-5530.pdf"), upright(FAX[1:]))
    same(pdf_pages(result, "fax.pdf"), upright(FAX))


TIMESHEETS = ["Timesheet week 1", "Timesheet week 2"]


@JOBS.add(
    pdf("Documents/scan.pdf", TIMESHEETS, turn=270),
    scan="$HOME/Documents/scan.pdf",
    new_name="timesheets.pdf",
)
def scanned_sideways(result: Result) -> None:
    same(pdf_pages(result, "timesheets.pdf"), upright(TIMESHEETS))
    same(pdf_pages(result, "scan.pdf"), [(words, 270) for words in TIMESHEETS])


RECEIPTS = ["Rail ticket", "Hotel bill"]


@JOBS.add(
    pdf("Documents/claim.pdf", ["Expense claim"]),
    pdf("Documents/receipts.pdf", RECEIPTS),
    claim="$HOME/Documents/claim.pdf",
    receipts="$HOME/Documents/receipts.pdf",
    joined_name="claim-complete.pdf",
)
def attach_receipts(result: Result) -> None:
    same(pdf_pages(result, "claim-complete.pdf"), upright(["Expense claim", *RECEIPTS]))
    same(pdf_pages(result, "claim.pdf"), upright(["Expense claim"]))


# qpdfview

LEASE = ["Lease of Unit 9", "Rent", "Repairs", "Signatures"]
LEASE_PDF = pdf("Documents/lease.pdf", LEASE)


@JOBS.add(
    LEASE_PDF,
    folder("Documents/Solicitor"),
    lease="$HOME/Documents/lease.pdf",
    copy="$HOME/Documents/Solicitor/unit-9-lease.pdf",
)
def copy_for_solicitor(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["Solicitor/unit-9-lease.pdf", "lease.pdf"])
    same(pdf_pages(result, "Solicitor/unit-9-lease.pdf"), upright(LEASE))


@JOBS.add(
    file(".config/qpdfview/qpdfview.conf", "[mainWindow]\nrestoreBookmarks=true\n"),
    LEASE_PDF,
    lease="$HOME/Documents/lease.pdf",
    page="3",
    label="Ask about the roof",
)
def bookmark_clause(result: Result) -> None:
    bookmarks = query(
        result.home / ".local/share/qpdfview/qpdfview/database",
        "select filePath, page, label from bookmarks_v3",
    )
    same(bookmarks, [(str(result.home / "Documents/lease.pdf"), 3, result.inputs["label"])])


# Gnumeric

Rows = list[list[str | float]]
DEBTS: Rows = [
    ["Customer", "Invoiced", "Paid"],
    ["Alder Joinery", 420, 300],
    ["Bexley Motors", 185, 185],
    ["Crane Dental", 760, 250],
]
DEBTS_FILE = "$HOME/Documents/debtors.gnumeric"
DEBTORS = workbook("Documents/debtors.gnumeric", {"October": DEBTS})


def by_address(rows: Rows) -> dict[str, str]:
    return {f"{'ABC'[x]}{y + 1}": str(value) for y, row in enumerate(rows) for x, value in enumerate(row)}


def debtors_tree(result: Result) -> ElementTree.Element:
    data = (result.home / "Documents/debtors.gnumeric").read_bytes()
    return ElementTree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


@JOBS.add(DEBTORS, debtors=DEBTS_FILE)
def still_owing(result: Result) -> None:
    cells = workbook_cells(result.home / "Documents/debtors.gnumeric")["October"]
    # A formula that is filled down is saved once, and the other cells refer to it by number.
    shared: dict[str | None, str] = {}
    for cell in debtors_tree(result).iter(f"{{{GNUMERIC}}}Cell"):
        if cell.get("Col") == "3" and cell.get("ExprID"):
            row = int(cell.attrib["Row"]) + 1
            pattern = shared.setdefault(cell.get("ExprID"), (cell.text or "").replace(str(row), "{0}"))
            cells[f"D{row}"] = pattern.format(row)
    same(cells, {**by_address(DEBTS), "D1": "Owing", **{f"D{row}": f"=B{row}-C{row}" for row in (2, 3, 4)}})


@JOBS.add(DEBTORS, debtors=DEBTS_FILE, cell="C4", remark="Promised the rest by the 20th")
def chasing_comment(result: Result) -> None:
    comments = debtors_tree(result).iter(f"{{{GNUMERIC}}}CellComment")
    same(
        [(note.get("ObjectBound"), note.get("Text")) for note in comments], [("C4", result.inputs["remark"])]
    )
    same(workbook_cells(result.home / "Documents/debtors.gnumeric"), {"October": by_address(DEBTS)})


# AbiWord

ABIWORD = "http://www.abisource.com/awml.dtd"
LETTER = ["Dear Mrs Lindqvist", "Your membership is due for renewal next month.", "Yours sincerely"]


@JOBS.add(
    file(
        "Documents/renewal.abw",
        f'<?xml version="1.0" encoding="UTF-8"?>\n<abiword xmlns="{ABIWORD}" fileformat="1.1"><section>'
        + "".join(f'<p style="Normal">{words}</p>' for words in LETTER)
        + "</section></abiword>\n",
    ),
    letter="$HOME/Documents/renewal.abw",
    sender="Colin Marsh",
    job_title="Membership Secretary",
)
def sign_off_letter(result: Result) -> None:
    paragraphs = elements(result.home / "Documents/renewal.abw", f"{{{ABIWORD}}}p")
    same(["".join(line.itertext()) for line in paragraphs], [*LETTER, "Colin Marsh", "Membership Secretary"])


# HomeBank


@JOBS.add(
    file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n"),
    ledger(
        "Documents/books.xhb",
        """<account key="1" pos="1" type="1" curr="1" name="Office account" initial="2400"/>
<pay key="1" name="Corner Dairy"/>
<pay key="2" name="Pelham Print"/>
<ope date="738900" amount="-14" account="1" payee="1" wording="Milk"/>
<ope date="738905" amount="-96" account="1" payee="2" wording="Letterheads"/>""",
    ),
    books="$HOME/Documents/books.xhb",
    payee="Pelham Print",
    new_name="Pelham Media Ltd",
)
def payee_rebranded(result: Result) -> None:
    books = result.home / "Documents/books.xhb"
    same(
        {payee.get("key"): payee.get("name") for payee in elements(books, "pay")},
        {"1": "Corner Dairy", "2": "Pelham Media Ltd"},
    )
    same([entry.get("payee") for entry in elements(books, "ope")], ["1", "2"])


# KeePassXC

PASSPHRASE = "Willow-bench 27"
FRANKING = {"Title": "Franking machine", "UserName": "postroom", "Password": "st4mped"}
WATER = {"Title": "Water cooler", "UserName": "site-12", "Password": "r3fills"}


@JOBS.add(
    vault("Documents/logins.kdbx", PASSPHRASE, {"": [FRANKING, WATER]}),
    logins="$HOME/Documents/logins.kdbx",
    passphrase=PASSPHRASE,
    entry="Water cooler",
    note="Contract ends in March",
)
def note_on_login(result: Result) -> None:
    same(
        vault_entries(result.home, "Documents/logins.kdbx", PASSPHRASE),
        {"Root/Franking machine": FRANKING, "Root/Water cooler": {**WATER, "Notes": result.inputs["note"]}},
    )


# DB Browser for SQLite

ROOMS = [("Ash", 6), ("Birch", 14)]


@JOBS.add(
    database("Documents/facilities.db", {"rooms (name text, seats integer)": ROOMS}),
    register="$HOME/Documents/facilities.db",
    table="lockers",
    first_field="locker_number",
    second_field="floor",
)
def locker_table(result: Result) -> None:
    register = result.home / "Documents/facilities.db"
    same([row[1] for row in query(register, "pragma table_info(lockers)")], ["locker_number", "floor"])
    same(query(register, "select * from rooms"), ROOMS)


# Thunar

QUOTES = {"Quotes/fencing.txt": "1,240", "Quotes/roofing.txt": "3,900", "Accepted/paving.txt": "860"}


@JOBS.add(
    *(file(f"Documents/{name}", text) for name, text in QUOTES.items()),
    quote="roofing.txt",
    new_name="roofing-order-218.txt",
)
def quote_accepted(result: Result) -> None:
    expected = {
        name.replace("Quotes/roofing", "Accepted/roofing-order-218"): text for name, text in QUOTES.items()
    }
    same(trimmed_texts_under(result.home / "Documents"), expected)


# Engrampa

PAYSLIPS = {"adeyemi.txt": "Net 1,812\n", "brook.txt": "Net 1,655\n"}


def payslips_zip(home: Path) -> None:
    with zipfile.ZipFile(home / "Documents/payslips.zip", "w") as bundle:
        for name, text in PAYSLIPS.items():
            bundle.writestr(name, text)


@JOBS.add(payslips_zip, bundle="$HOME/Documents/payslips.zip")
def count_payslips(result: Result) -> None:
    same(float(result.outputs["payslips"]), 2)


# KCalc and gedit


@JOBS.add(price="640", discount="15", customer="Harlow Tiles", file_name="harlow-price.txt")
def trade_discount(result: Result) -> None:
    same(float(result.outputs["net_price"]), 544)
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"harlow-price.txt": "Trade price for Harlow Tiles: 544"},
    )


# FeatherPad

WEEK = "Monday: 41 calls\nTuesday: 37 calls"
TODAY = "Wednesday: 52 calls"


@JOBS.add(
    file("Documents/today.txt", TODAY),
    file("Documents/week.txt", WEEK),
    day_sheet="$HOME/Documents/today.txt",
    week_sheet="$HOME/Documents/week.txt",
)
def carry_over_calls(result: Result) -> None:
    same(trimmed_texts_under(result.home / "Documents"), {"today.txt": TODAY, "week.txt": f"{WEEK}\n{TODAY}"})


# Mousepad

MEMO = "{0}Stocktake is on Saturday.\n{0}Please wear flat shoes."


@JOBS.add(file("Documents/memo.txt", MEMO.format(">")), memo="$HOME/Documents/memo.txt")
def clean_forwarded_memo(result: Result) -> None:
    same(result.text("Documents/memo.txt"), MEMO.format(""))


# Zim

WIKI = {"Home": "Office wiki", "Visitors": "Sign the book."}


def wiki(home: Path) -> None:
    """The default notebook, so that Zim does not ask for one."""
    place = home / "Notebooks/Office"
    listing = f"[NotebookList]\nDefault={place.as_uri()}\n\n[Notebook 1]\nuri={place.as_uri()}\nname=Office\n"
    file(".config/zim/notebooks.list", listing)(home)
    file("notebook.zim", "[Notebook]\nversion=0.4\nname=Office\nhome=Home\n")(place)
    for name, text in WIKI.items():
        header = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n\n"
        file(f"{name}.txt", f"{header}====== {name} ======\n{text}\n")(place)


@JOBS.add(wiki, page="Visitors", sub_page="Contractors", wording="Issue a yellow pass.")
def wiki_sub_page(result: Result) -> None:
    pages = trimmed_texts_under(result.home / "Notebooks/Office")
    same(
        {name: text.strip().splitlines()[-1] for name, text in pages.items() if name.endswith(".txt")},
        {
            **{f"{name}.txt": text for name, text in WIKI.items()},
            "Visitors/Contractors.txt": result.inputs["wording"],
        },
    )
