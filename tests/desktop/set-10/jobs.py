"""The tenth set's input values, set-up and judges."""

import gzip
import re
import struct
import zlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

from apps import database, elements, files_under, ledger, query, trimmed_texts_under, vault, vault_entries
from job import Jobs, Result, Setup, file, same
from office_apps import GNUMERIC, PCMANFM, workbook, workbook_cells

JOBS = Jobs()


def packed_xml(path: Path) -> ElementTree.Element:
    """An XML file that the app may have compressed."""
    data = path.read_bytes()
    return ElementTree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


# Planner

DAY = 8 * 60 * 60
TASKS = [("Order crates", DAY), ("Pack the archive", 2 * DAY), ("Hire a van", DAY)]
PLAN_FILE = "$HOME/Documents/office-move.planner"
PLAN = file(
    "Documents/office-move.planner",
    '<?xml version="1.0"?>\n<project name="Office move" company="" manager="" phase=""'
    ' project-start="20240603T000000Z" mrproject-version="2"><tasks>'
    + "".join(
        f'<task id="{number}" name="{name}" note="" work="{work}" start="20240603T000000Z"'
        ' end="20240603T170000Z" percent-complete="0" priority="0" type="normal" scheduling="fixed-work"/>'
        for number, (name, work) in enumerate(TASKS, 1)
    )
    + "</tasks></project>\n",
)


def plan(result: Result, tag: str, *fields: str) -> list[tuple[str, ...]]:
    records = elements(result.home / "Documents/office-move.planner", tag)
    return [tuple(record.get(field, "") for field in fields) for record in records]


@JOBS.add(PLAN, plan=PLAN_FILE, manager="Nadia Okoro", organization="Fenwick Supplies")
def name_the_manager(result: Result) -> None:
    same(
        plan(result, "project", "name", "manager", "company"),
        [("Office move", "Nadia Okoro", "Fenwick Supplies")],
    )


@JOBS.add(PLAN, plan=PLAN_FILE, task="Pack the archive", percent="60")
def record_progress(result: Result) -> None:
    same(
        plan(result, "task", "name", "percent-complete"),
        [("Order crates", "0"), ("Pack the archive", "60"), ("Hire a van", "0")],
    )


@JOBS.add(PLAN, plan=PLAN_FILE, task="Hire a van")
def van_not_needed(result: Result) -> None:
    same(plan(result, "task", "name"), [("Order crates",), ("Pack the archive",)])


# Xournal++

MEETING = ["Staff meeting", "Rough jottings", "Actions agreed"]
PAD_FILE = "$HOME/Documents/meeting.xopp"


def pad(home: Path) -> None:
    pages = "".join(
        '<page width="595.28" height="841.89"><background type="solid" color="#ffffffff" style="plain"/>'
        f'<layer><text font="Sans" size="24" x="60" y="50" color="#000000ff">{words}</text></layer></page>'
        for words in MEETING
    )
    document = (
        f'<?xml version="1.0"?>\n<xournal creator="Xournal++ 1.1.3" fileversion="4">{pages}</xournal>\n'
    )
    (home / "Documents/meeting.xopp").write_bytes(gzip.compress(document.encode()))


def pad_pages(result: Result) -> list[str]:
    pages = packed_xml(result.home / "Documents/meeting.xopp").iter("page")
    return ["".join(text.text or "" for text in page.iter("text")) for page in pages]


@JOBS.add(pad, notes=PAD_FILE, pdf_name="staff-meeting.pdf")
def notes_as_pdf(result: Result) -> None:
    exported = (result.home / "Documents/staff-meeting.pdf").read_bytes()
    same((exported[:5], len(re.findall(rb"/Type /Page\b", exported))), (b"%PDF-", len(MEETING)))
    same(pad_pages(result), MEETING)


@JOBS.add(pad, notes=PAD_FILE)
def tear_out_jottings(result: Result) -> None:
    same(pad_pages(result), [MEETING[0], MEETING[2]])


# KolourPaint


def picture(path: str, width: int, height: int) -> Setup:
    """A PNG, blue on the left and white on the right."""

    def write(home: Path) -> None:
        row = b"\0" + b"\x20\x40\xa0" * (width // 2) + b"\xff\xff\xff" * (width - width // 2)
        png = b"\x89PNG\r\n\x1a\n"
        for chunk in (
            b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
            b"IDAT" + zlib.compress(row * height),
            b"IEND",
        ):
            png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        (home / path).write_bytes(png)

    return write


def picture_size(result: Result, name: str) -> Sequence[int]:
    return struct.unpack_from(">II", (result.home / "Documents" / name).read_bytes(), 16)


@JOBS.add(
    picture("Documents/photo.png", 360, 480), photo="$HOME/Documents/photo.png", width="120", height="160"
)
def shrink_pass_photo(result: Result) -> None:
    same(picture_size(result, "photo.png"), (120, 160))


@JOBS.add(
    picture("Documents/receipt.png", 400, 240),
    scan="$HOME/Documents/receipt.png",
    new_name="taxi-receipt.png",
)
def turn_receipt(result: Result) -> None:
    same(picture_size(result, "taxi-receipt.png"), (240, 400))
    same(picture_size(result, "receipt.png"), (400, 240))


# Gnumeric

STAFF: list[list[str | float]] = [
    ["Name", "Home phone", "Days left"],
    ["Imran Shah", "01632 960114", 12],
    ["Tessa Boyle", "01632 960872", 7],
    ["Owen Pryce", "01632 960305", 19],
]
STAFF_CELLS = {f"{'ABC'[x]}{y + 1}": str(value) for y, row in enumerate(STAFF) for x, value in enumerate(row)}
LEAVE = workbook("Documents/leave.gnumeric", {"Leave": STAFF})
LEAVE_FILE = "$HOME/Documents/leave.gnumeric"


@JOBS.add(LEAVE, leave_sheet=LEAVE_FILE)
def hide_home_numbers(result: Result) -> None:
    path = result.home / "Documents/leave.gnumeric"
    columns = packed_xml(path).iter(f"{{{GNUMERIC}}}ColInfo")
    same(
        [(one.get("No"), one.get("Count", "1")) for one in columns if one.get("Hidden") == "1"], [("1", "1")]
    )
    same(workbook_cells(path), {"Leave": STAFF_CELLS})


# Gnumeric and Mousepad


@JOBS.add(LEAVE, leave_sheet=LEAVE_FILE, employee="Tessa Boyle", slip="$HOME/Documents/leave-slip.txt")
def leave_slip(result: Result) -> None:
    same(float(result.outputs["days_left"]), 7)
    same(result.text("Documents/leave-slip.txt"), "Tessa Boyle has 7 days of leave left.")
    same(workbook_cells(result.home / "Documents/leave.gnumeric"), {"Leave": STAFF_CELLS})


# AbiWord

ABIWORD = "http://www.abisource.com/awml.dtd"
NOTICE = ["Lift out of order", "The engineer is due on Thursday."]


@JOBS.add(
    file(
        "Documents/lift.abw",
        f'<?xml version="1.0" encoding="UTF-8"?>\n<abiword xmlns="{ABIWORD}" fileformat="1.1"><section>'
        + "".join(f'<p style="Normal">{words}</p>' for words in NOTICE)
        + "</section></abiword>\n",
    ),
    notice="$HOME/Documents/lift.abw",
)
def centre_the_notice(result: Result) -> None:
    paragraphs = elements(result.home / "Documents/lift.abw", f"{{{ABIWORD}}}p")
    same(
        [("".join(line.itertext()), "text-align:center" in line.get("props", "")) for line in paragraphs],
        [(words, True) for words in NOTICE],
    )


# CherryTree


@JOBS.add(
    file(
        "Documents/procedures.ctd",
        '<?xml version="1.0" encoding="UTF-8"?>\n<cherrytree>'
        + "".join(
            f'<node name="{name}" unique_id="{number}" prog_lang="custom-colors">'
            f"<rich_text>How we handle {name.lower()}.</rich_text></node>"
            for number, name in enumerate(["Banking", "Faxes", "Petty cash"], 1)
        )
        + "</cherrytree>\n",
    ),
    procedures="$HOME/Documents/procedures.ctd",
    procedure="Faxes",
)
def procedure_withdrawn(result: Result) -> None:
    nodes = elements(result.home / "Documents/procedures.ctd", "node")
    same([node.get("name") for node in nodes], ["Banking", "Petty cash"])


# KeePassXC

PASSPHRASE = "Copper kettle 58"
COURIER = {
    "Title": "Courier",
    "UserName": "dispatch",
    "Password": "p4rcels",
    "URL": "https://courier.example",
}
PENSIONS = {
    "Title": "Pensions",
    "UserName": "payroll",
    "Password": "n3stegg",
    "URL": "https://pensions.example/in",
}


@JOBS.add(
    vault("Documents/logins.kdbx", PASSPHRASE, {"": [COURIER, PENSIONS]}),
    logins="$HOME/Documents/logins.kdbx",
    passphrase=PASSPHRASE,
    entry="Pensions",
    new_title="Workplace pension",
)
def retitle_login(result: Result) -> None:
    same(result.outputs["web_address"].strip(), PENSIONS["URL"])
    same(
        vault_entries(result.home, "Documents/logins.kdbx", PASSPHRASE),
        {"Root/Courier": COURIER, "Root/Workplace pension": {**PENSIONS, "Title": "Workplace pension"}},
    )


# DB Browser for SQLite

ORDERS = [(101, "Toner", "open"), (102, "Desk", "closed"), (103, "Paper", "open"), (104, "Mugs", "open")]


@JOBS.add(
    database("Documents/orders.db", {"orders (number integer, item text, status text)": ORDERS}),
    orders="$HOME/Documents/orders.db",
)
def count_open_orders(result: Result) -> None:
    same(float(result.outputs["open_orders"]), 3)
    same(query(result.home / "Documents/orders.db", "select * from orders"), ORDERS)


# Eqonomize!


@JOBS.add(
    file(
        ".config/Eqonomize/eqonomize.conf",
        f"[GeneralOptions]\nfirstRun=false\nlastVersionCheck={date.today()}\n",
    ),
    file(
        "Documents/hall.eqz",
        """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE EqonomizeDoc>
<EqonomizeDoc version="1.5.3" revision="1" lastid="20">
<currency code="GBP"/>
<account id="2" name="Current account" type="current" initialbalance="900.00" currency="GBP"/>
<category id="3" name="Heating" type="expenses"/>
<category id="4" name="Hall hire" type="incomes"/>
</EqonomizeDoc>
""",
    ),
    book="$HOME/Documents/hall.eqz",
    description="Chess club evening",
    amount="45.00",
)
def hall_hire_received(result: Result) -> None:
    records = elements(result.home / "Documents/hall.eqz", "transaction")
    same(
        [tuple(map(record.get, ("type", "description", "income", "category", "to"))) for record in records],
        [("income", "Chess club evening", "45.0000", "4", "2")],
    )


# HomeBank


@JOBS.add(
    file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n"),
    ledger(
        "Documents/books.xhb",
        '<account key="1" pos="1" type="1" curr="1" name="Office account" initial="800"/>',
    ),
    books="$HOME/Documents/books.xhb",
    account="Social fund",
)
def open_social_fund(result: Result) -> None:
    accounts = elements(result.home / "Documents/books.xhb", "account")
    same(sorted(account.attrib["name"] for account in accounts), ["Office account", "Social fund"])


# Thunar

CHECKLIST = "Contract signed\nPass issued"


@JOBS.add(
    file("Documents/Templates/induction.txt", CHECKLIST),
    file("Documents/Starters/induction-lee.txt", "All done"),
    new_name="induction-farah.txt",
)
def induction_checklist(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {
            "Starters/induction-farah.txt": CHECKLIST,
            "Starters/induction-lee.txt": "All done",
            "Templates/induction.txt": CHECKLIST,
        },
    )


# PCManFM-Qt


@JOBS.add(PCMANFM, file("Documents/Complaints/case-40.txt", "Late delivery"), file_name="case-41.txt")
def start_case_file(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"Complaints/case-40.txt": "Late delivery", "Complaints/case-41.txt": ""},
    )


# MATE Calculator


@JOBS.add(gross="283.20")
def net_of_vat(result: Result) -> None:
    same(float(result.outputs["net"]), 236)


# KWrite

ROUND = ["Reception", "Accounts", "Sales", "Warehouse"]


@JOBS.add(
    file("Documents/post-round.txt", "\n".join(ROUND) + "\n"),
    round="$HOME/Documents/post-round.txt",
    line="3",
    department="Personnel",
)
def extra_post_stop(result: Result) -> None:
    same(result.text("Documents/post-round.txt").splitlines(), [*ROUND[:2], "Personnel", *ROUND[2:]])


# Pluma

REMINDER = "Dear {0}\nInvoice {1} is overdue.\nPlease quote {1} when you pay."


@JOBS.add(
    file("Documents/reminder.txt", REMINDER.format("CUSTOMER", "INVNO")),
    template="$HOME/Documents/reminder.txt",
    customer="Mr Whitlock",
    invoice="A-7731",
    file_name="reminder-whitlock.txt",
)
def overdue_reminder(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["reminder-whitlock.txt", "reminder.txt"])
    same(result.text("Documents/reminder-whitlock.txt"), REMINDER.format("Mr Whitlock", "A-7731"))
    same(result.text("Documents/reminder.txt"), REMINDER.format("CUSTOMER", "INVNO"))
