"""The eleventh set's input values, set-up and judges."""

import csv
import gzip
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

from apps import database, elements, files_under, ledger, query, texts_under, trimmed_texts_under
from job import Jobs, Result, file, folder, same
from office_apps import GNUMERIC, workbook, workbook_cells

JOBS = Jobs()


def packed_xml(path: Path) -> ElementTree.Element:
    """An XML file that the app may have compressed."""
    data = path.read_bytes()
    return ElementTree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


# KTimeTracker

# At first the window has room for only two tasks.
KTIMETRACKER = file(".config/ktimetrackerrc", "[MainWindow]\nWidth 1280=900\nHeight 800=500\n")
TIMESHEET_FILE = ".local/share/ktimetracker/ktimetracker.ics"
MINUTES = {"Filing": 30, "Payroll": 95, "Reception cover": 120, "Stocktake": 45}
TIMESHEET = file(
    TIMESHEET_FILE,
    "BEGIN:VCALENDAR\nPRODID:-//K Desktop Environment//NONSGML libkcal 4.3//EN\nVERSION:2.0\n"
    + "".join(
        f"BEGIN:VTODO\nDTSTAMP:20240603T090000Z\nUID:task-{number}\nSUMMARY:{name}\nPERCENT-COMPLETE:0\n"
        f"X-KDE-ktimetracker-totalSessionTime:0\nX-KDE-ktimetracker-totalTaskTime:{minutes}\nEND:VTODO\n"
        for number, (name, minutes) in enumerate(MINUTES.items())
    )
    + "END:VCALENDAR\n",
)

# A task's name, its parent's name, its minutes and how far it is done.
Task = tuple[str, str, int, int]
TASKS: list[Task] = [(name, "", minutes, 0) for name, minutes in MINUTES.items()]


def tasks(result: Result) -> list[Task]:
    records = []
    for block in result.text(TIMESHEET_FILE).replace("\n ", "").split("BEGIN:VTODO\n")[1:]:
        lines = (line.partition(":") for line in block.partition("END:VTODO")[0].splitlines())
        records.append({key.partition(";")[0].upper(): value for key, _, value in lines})
    names = {record["UID"]: record["SUMMARY"] for record in records}
    return sorted(
        (
            record["SUMMARY"],
            names.get(record.get("RELATED-TO", ""), ""),
            int(record["X-KDE-KTIMETRACKER-TOTALTASKTIME"]),
            int(record.get("PERCENT-COMPLETE", "0")),
        )
        for record in records
    )


def tasks_but(name: str, *instead: Task) -> list[Task]:
    return sorted([*(task for task in TASKS if task[0] != name), *instead])


@JOBS.add(KTIMETRACKER, TIMESHEET, parent="Payroll", subtask="Pension returns")
def split_out_subtask(result: Result) -> None:
    same(tasks(result), sorted([*TASKS, ("Pension returns", "Payroll", 0, 0)]))


@JOBS.add(KTIMETRACKER, TIMESHEET, task="Reception cover", minutes="40")
def book_forgotten_time(result: Result) -> None:
    same(tasks(result), tasks_but("Reception cover", ("Reception cover", "", 160, 0)))


@JOBS.add(KTIMETRACKER, TIMESHEET, task="Stocktake")
def close_off_task(result: Result) -> None:
    same(tasks(result), tasks_but("Stocktake", ("Stocktake", "", 45, 100)))
    same(result.outputs["time_spent"], "0:45")


@JOBS.add(KTIMETRACKER, TIMESHEET, old_name="Filing", new_name="Scanning and filing")
def retitle_task(result: Result) -> None:
    same(tasks(result), tasks_but("Filing", ("Scanning and filing", "", 30, 0)))


# gLabels

GLABELS = "http://glabels.org/xmlns/3.0/"
LABEL_FILE = "$HOME/Documents/address.glabels"
SENDER = "Harlow and Finch"
LABEL_XML = f"""<?xml version="1.0"?>
<Glabels-document xmlns="{GLABELS}">
<Template brand="Avery" part="7160" size="A4" description="Mailing labels">
<Label-rectangle id="0" width="181.4pt" height="108pt" round="5pt" x_waste="0pt" y_waste="0pt">
<Layout nx="3" ny="7" x0="21.2pt" y0="43.9pt" dx="187.2pt" dy="108pt"/></Label-rectangle></Template>
<Objects id="0" rotate="False">
<Object-text x="20pt" y="70pt" w="0pt" h="0pt" justify="Left" valign="Top" auto_shrink="False"
 a0="1" a1="0" a2="0" a3="1" a4="0" a5="0"><Span color="0x000000ff" font_family="Sans" font_size="10"
 font_weight="Regular" font_italic="False" line_spacing="1">{SENDER}</Span></Object-text>
</Objects><Data/></Glabels-document>
"""
LABEL = file("Documents/address.glabels", LABEL_XML)


def label(result: Result, name: str) -> tuple[str, list[tuple[str, str]]]:
    """The label's stationery, and the kind and the words of each thing on it."""
    document = packed_xml(result.home / "Documents" / name)
    (template,) = document.iter(f"{{{GLABELS}}}Template")
    (objects,) = document.iter(f"{{{GLABELS}}}Objects")
    return f"{template.get('brand')} {template.get('part')}", [
        (thing.tag.rpartition("-")[2], "".join(thing.itertext()).strip()) for thing in objects
    ]


@JOBS.add(LABEL, label=LABEL_FILE, firm="Harlow Finch and Webb")
def new_name_on_label(result: Result) -> None:
    same(label(result, "address.glabels"), ("Avery 7160", [("text", "Harlow Finch and Webb")]))
    same(files_under(result.home / "Documents"), ["address.glabels"])


@JOBS.add(LABEL, label=LABEL_FILE, size="14", copy_name="address-large.glabels")
def large_print_label(result: Result) -> None:
    same(label(result, "address-large.glabels"), ("Avery 7160", [("text", SENDER)]))
    spans = packed_xml(result.home / "Documents/address-large.glabels").iter(f"{{{GLABELS}}}Span")
    same([span.get("font_size") for span in spans], ["14"])
    same(result.text("Documents/address.glabels"), LABEL_XML.rstrip("\n"))
    same(files_under(result.home / "Documents"), ["address-large.glabels", "address.glabels"])


@JOBS.add(LABEL, label=LABEL_FILE, millimetres="6")
def raise_label_text(result: Result) -> None:
    same(label(result, "address.glabels"), ("Avery 7160", [("text", SENDER)]))
    (text,) = packed_xml(result.home / "Documents/address.glabels").iter(f"{{{GLABELS}}}Object-text")
    millimetres = {"mm": 1, "pt": 25.4 / 72}
    place = [text.attrib[axis] for axis in "xy"]
    same([round(float(length[:-2]) * millimetres[length[-2:]]) for length in place], [7, 6])
    same(files_under(result.home / "Documents"), ["address.glabels"])


# Gnumeric

ORDERS: list[list[str | float]] = [
    ["Order", "Customer", "Value"],
    ["S-201", "Marsh Dental", 340],
    ["S-202", "Kite Nursery", 125],
    ["S-203", "Bell Garage", 610],
    ["S-204", "Oakley Vets", 88],
]
ORDER_BOOK = workbook("Documents/orders.gnumeric", {"Orders": ORDERS})
ORDER_BOOK_FILE = "$HOME/Documents/orders.gnumeric"


def cells(rows: list[list[str | float]]) -> dict[str, str]:
    return {f"{'ABC'[x]}{y + 1}": str(value) for y, row in enumerate(rows) for x, value in enumerate(row)}


def order_book(result: Result) -> Mapping[str, Mapping[str, str]]:
    same(files_under(result.home / "Documents"), ["orders.gnumeric"])
    return workbook_cells(result.home / "Documents/orders.gnumeric")


@JOBS.add(ORDER_BOOK, order_book=ORDER_BOOK_FILE, cell="C4", remark="Agreed by phone on Monday")
def note_on_figure(result: Result) -> None:
    comments = packed_xml(result.home / "Documents/orders.gnumeric").iter(f"{{{GNUMERIC}}}CellComment")
    same([(one.get("ObjectBound"), one.get("Text")) for one in comments], [("C4", result.inputs["remark"])])
    same(order_book(result), {"Orders": cells(ORDERS)})


@JOBS.add(ORDER_BOOK, order_book=ORDER_BOOK_FILE, order="S-202", value="155")
def amend_order_value(result: Result) -> None:
    same(order_book(result), {"Orders": {**cells(ORDERS), "C3": "155"}})
    same(result.outputs["customer"], "Kite Nursery")


@JOBS.add(ORDER_BOOK, order_book=ORDER_BOOK_FILE, heading="Orders for June")
def heading_above_table(result: Result) -> None:
    same(order_book(result), {"Orders": cells([["Orders for June"], *ORDERS])})


# HomeBank

BOOKS_FILE = "$HOME/Documents/office.xhb"
BOOKS = ledger(
    "Documents/office.xhb",
    f"""<account key="1" pos="1" type="2" curr="1" name="Petty cash" initial="150" minimum="0"/>
<account key="2" pos="2" type="1" curr="1" name="Trading account" initial="2400" minimum="0"/>
<pay key="1" name="Corner Shop"/>
<pay key="2" name="Post Office"/>
<cat key="1" name="Postage"/>
<cat key="2" name="Refreshments"/>
<cat key="3" name="Travel"/>
<ope date="{date(2024, 6, 3).toordinal()}" amount="-12.5" account="1" payee="2" category="1" wording="Stamps"/>""",
)
RECORDS: dict[str, list[tuple[str, ...]]] = {
    "account": [("Petty cash", "", "", "150"), ("Trading account", "", "", "2400")],
    "pay": [("Corner Shop",), ("Post Office",)],
    "cat": [("Postage", ""), ("Refreshments", ""), ("Travel", "")],
    "ope": [("1", "-12.5", "2", "1", "Stamps")],
}


def books(result: Result) -> dict[str, list[tuple[str, ...]]]:
    fields = {
        "account": ["name", "bankname", "number", "initial"],
        "pay": ["name"],
        "cat": ["name", "parent"],
        "ope": ["account", "amount", "payee", "category", "wording"],
    }
    path = result.home / "Documents/office.xhb"
    return {
        tag: sorted(tuple(record.get(name, "") for name in names) for record in elements(path, tag))
        for tag, names in fields.items()
    }


@JOBS.add(
    BOOKS, books=BOOKS_FILE, amount="6.25", shop="Corner Shop", category="Refreshments", item="Tea and milk"
)
def petty_cash_receipt(result: Result) -> None:
    same(books(result), {**RECORDS, "ope": [*RECORDS["ope"], ("1", "-6.25", "1", "2", "Tea and milk")]})


@JOBS.add(BOOKS, books=BOOKS_FILE, account="Trading account", bank="Northgate Bank", number="40716253")
def record_bank_details(result: Result) -> None:
    accounts = [RECORDS["account"][0], ("Trading account", "Northgate Bank", "40716253", "2400")]
    same(books(result), {**RECORDS, "account": accounts})


@JOBS.add(BOOKS, books=BOOKS_FILE, payee="Corner Shop")
def drop_closed_supplier(result: Result) -> None:
    same(books(result), {**RECORDS, "pay": [("Post Office",)]})


# DB Browser for SQLite

KEYS = [(1, "Store room", "Priya Nair"), (2, "Post room", "Colin Webb"), (3, "Safe", "Priya Nair")]
LOCKERS = [(11, "Colin Webb"), (12, "Ada Lomax")]
REGISTER_FILE = "$HOME/Documents/register.db"
REGISTER = database(
    "Documents/register.db",
    {
        "keys (id integer primary key, door text, holder text)": KEYS,
        "lockers (number integer primary key, holder text)": LOCKERS,
    },
)


def register(result: Result) -> dict[str, list[tuple[object, ...]]]:
    path = result.home / "Documents/register.db"
    names = query(path, "select name from sqlite_master")
    return {name: query(path, f'select * from "{name}" order by 1') for (name,) in names}


@JOBS.add(REGISTER, register=REGISTER_FILE, leaver="Priya Nair", successor="Ada Lomax")
def hand_over_keys(result: Result) -> None:
    keys = [(1, "Store room", "Ada Lomax"), KEYS[1], (3, "Safe", "Ada Lomax")]
    same(register(result), {"keys": keys, "lockers": LOCKERS})


@JOBS.add(REGISTER, register=REGISTER_FILE, csv_file="$HOME/Documents/key-holders.csv")
def key_list_for_audit(result: Result) -> None:
    same(
        list(csv.reader(result.text("Documents/key-holders.csv").splitlines(), delimiter=";")),
        [["id", "door", "holder"], *([str(value) for value in key] for key in KEYS)],
    )
    same(register(result), {"keys": KEYS, "lockers": LOCKERS})
    same(files_under(result.home / "Documents"), ["key-holders.csv", "register.db"])


# Thunar


@JOBS.add(
    file("Documents/Unpaid/invoice-310.txt", "Toner, 84.00"),
    file("Documents/Unpaid/invoice-311.txt", "Paper, 36.50"),
    folder("Documents/Paid"),
    invoice="invoice-311.txt",
)
def file_paid_invoice(result: Result) -> None:
    same(
        texts_under(result.home / "Documents"),
        {"Unpaid/invoice-310.txt": "Toner, 84.00", "Paid/invoice-311.txt": "Paper, 36.50"},
    )


@JOBS.add(file("Documents/Staff/Colin Webb/contract.txt", "Signed"), starter="Ada Lomax")
def folders_for_starter(result: Result) -> None:
    documents = result.home / "Documents"
    same(
        sorted(str(path.relative_to(documents)) for path in documents.rglob("*") if path.is_dir()),
        ["Staff", "Staff/Ada Lomax", "Staff/Ada Lomax/Payslips", "Staff/Colin Webb"],
    )
    same(texts_under(documents), {"Staff/Colin Webb/contract.txt": "Signed"})


# Mousepad


@JOBS.add(
    file("Documents/door-sign.txt", "closed for staff training\nWe open again at 2 pm.\n"),
    sign="$HOME/Documents/door-sign.txt",
    phone="01632 960441",
)
def capitals_on_sign(result: Result) -> None:
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"door-sign.txt": "CLOSED FOR STAFF TRAINING\nWe open again at 2 pm.\nIf urgent, ring 01632 960441"},
    )


# FeatherPad


@JOBS.add(
    file("Documents/guests.txt", "Patel\nAdams\nYoung\nGrant\n"),
    guest_list="$HOME/Documents/guests.txt",
    surname="Moss",
)
def late_guest_in_order(result: Result) -> None:
    same(trimmed_texts_under(result.home / "Documents"), {"guests.txt": "Adams\nGrant\nMoss\nPatel\nYoung"})


# KCalc and Mousepad


@JOBS.add(
    file("Documents/mileage.txt", "Mileage claims\nColin Webb - 27\n"),
    claims="$HOME/Documents/mileage.txt",
    driver="Ada Lomax",
    miles="140",
    rate="0.45",
)
def mileage_claim(result: Result) -> None:
    same(float(result.outputs["amount"]), 63)
    same(
        trimmed_texts_under(result.home / "Documents"),
        {"mileage.txt": "Mileage claims\nColin Webb - 27\nAda Lomax - 63"},
    )
