"""The twelfth set's input values, set-up and judges."""

import csv
import struct
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from apps import (
    database,
    elements,
    files_under,
    ledger,
    notebook,
    notebook_pages,
    query,
    trimmed_texts_under,
)
from job import Jobs, Result, file, folder, same
from office_apps import PCMANFM, workbook, workbook_cells

JOBS = Jobs()


def lines(rows: Sequence[str]) -> str:
    return "".join(f"{row}\n" for row in rows)


def documents(result: Result) -> dict[str, str]:
    return trimmed_texts_under(result.home / "Documents")


# Ark

TENDER = {"cover-letter.txt": "Dear buyer\n", "costings.txt": "Not to be sent\n", "terms.txt": "30 days\n"}
TENDER_FILE = "$HOME/Documents/tender.zip"


def tender(home: Path) -> None:
    with zipfile.ZipFile(home / "Documents/tender.zip", "w") as archive:
        for name, text in TENDER.items():
            archive.writestr(name, text)


def zipped(result: Result) -> list[tuple[str, str]]:
    with zipfile.ZipFile(result.home / "Documents/tender.zip") as archive:
        return sorted((name, archive.read(name).decode()) for name in archive.namelist())


@JOBS.add(tender, archive=TENDER_FILE, old_name="terms.txt", new_name="payment-terms.txt")
def rename_in_zip(result: Result) -> None:
    same(
        zipped(result),
        sorted((name.replace("terms", "payment-terms"), text) for name, text in TENDER.items()),
    )
    same(files_under(result.home / "Documents"), ["tender.zip"])


@JOBS.add(tender, archive=TENDER_FILE, private_file="costings.txt")
def withhold_costings(result: Result) -> None:
    same(zipped(result), [(name, TENDER[name]) for name in ("cover-letter.txt", "terms.txt")])
    same(files_under(result.home / "Documents"), ["tender.zip"])


# Meld

OURS = "Opening hours\nMonday 9 to 5\nTuesday 9 to 5\nWednesday 9 to 1\nThursday 9 to 5"
THEIRS = "Opening hours\nMonday 8 to 6\nTuesday 9 to 5\nWednesday 9 to 5\nThursday 9 to 5"
HOURS = (file("Documents/branch.txt", OURS + "\n"), file("Documents/head-office.txt", THEIRS + "\n"))


@JOBS.add(*HOURS, master="$HOME/Documents/head-office.txt", our_copy="$HOME/Documents/branch.txt")
def adopt_new_hours(result: Result) -> None:
    same(documents(result), {"branch.txt": THEIRS, "head-office.txt": THEIRS})


@JOBS.add(tab_width="3")
def comparison_settings(result: Result) -> None:
    settings = dconf_numbers(result.home / ".config/dconf/user")
    same(settings.get("indent-width"), 3)
    same(settings.get("show-line-numbers"), 1)
    same(
        settings.keys() & {"insert-spaces-instead-of-tabs", "highlight-current-line", "use-system-font"},
        set(),
    )


def dconf_numbers(path: Path) -> dict[str, int]:
    """The integers and booleans in a dconf database, by the last part of their keys."""
    data = path.read_bytes()
    start, end = struct.unpack_from("<II", data, 16)
    blooms, buckets = struct.unpack_from("<II", data, start)
    numbers = {}
    for item in range(start + 8 + 4 * (blooms % (1 << 27) + buckets), end, 24):
        key, length, kind, first, last = struct.unpack_from("<8xIHcxII", data, item)
        value, _, signature = data[first:last].rpartition(b"\0")
        if kind == b"v" and signature in (b"i", b"b"):
            numbers[data[key : key + length].decode()] = int.from_bytes(value, "little", signed=True)
    return numbers


# LXImage


def png(width: int, height: int) -> bytes:
    row = b"\0" + b"\x20\x70\x40" * (width // 2) + b"\xff\xff\xff" * (width - width // 2)
    data = b"\x89PNG\r\n\x1a\n"
    for chunk in (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(row * height),
        b"IEND",
    ):
        data += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return data


SCAN = png(420, 260)
SCAN_FILE = "$HOME/Documents/scan0042.png"


def scan(home: Path) -> None:
    (home / "Documents/scan0042.png").write_bytes(SCAN)


@JOBS.add(scan, scan=SCAN_FILE, upright_copy="$HOME/Documents/delivery-note.png")
def stand_scan_upright(result: Result) -> None:
    place = result.home / "Documents"
    same(files_under(place), ["delivery-note.png", "scan0042.png"])
    same(struct.unpack_from(">II", (place / "delivery-note.png").read_bytes(), 16), (260, 420))
    same((place / "scan0042.png").read_bytes(), SCAN)


@JOBS.add(scan, picture=SCAN_FILE, proper_name="parking-permit.png")
def name_the_scan(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["parking-permit.png"])
    same((result.home / "Documents/parking-permit.png").read_bytes(), SCAN)


@JOBS.add(scan, picture=SCAN_FILE, width="210", small_copy="$HOME/Documents/scan-small.png")
def small_copy_for_email(result: Result) -> None:
    place = result.home / "Documents"
    same(files_under(place), ["scan-small.png", "scan0042.png"])
    same(struct.unpack_from(">II", (place / "scan-small.png").read_bytes(), 16), (210, 130))
    same((place / "scan0042.png").read_bytes(), SCAN)


# Gnumeric

ORDER: list[list[str | float]] = [
    ["Item", "Boxes", "Each"],
    ["Envelopes", 4, 6],
    ["Staples", 2, 3],
    ["Toner", 1, 48],
]
ORDER_BOOK = workbook("Documents/order.gnumeric", {"Sheet1": ORDER})
ORDER_FILE = "$HOME/Documents/order.gnumeric"
ORDER_CELLS = {f"{'ABC'[x]}{y}": str(value) for y, row in enumerate(ORDER, 1) for x, value in enumerate(row)}


@JOBS.add(ORDER_BOOK, order=ORDER_FILE, boxes="7")
def cost_the_order(result: Result) -> None:
    same(
        workbook_cells(result.home / "Documents/order.gnumeric"),
        {"Sheet1": {**ORDER_CELLS, "B3": "7", "A6": "Total", "C6": "=sumproduct(B2:B4,C2:C4)"}},
    )
    same(float(result.outputs["total"]), 93)


@JOBS.add(ORDER_BOOK, workbook=ORDER_FILE, month="October")
def label_the_sheet(result: Result) -> None:
    same(workbook_cells(result.home / "Documents/order.gnumeric"), {"October": ORDER_CELLS})


# HomeBank

BOOKS = ledger(
    "Documents/petty-cash.xhb",
    '<account key="1" pos="1" type="2" curr="1" name="Cash tin" initial="80"/>\n'
    '<pay key="1" name="Corner Shop"/>\n<pay key="2" name="Daly Couriers"/>\n'
    '<cat key="1" name="Postage"/>\n<cat key="2" name="Refreshments"/>',
)
BOOKS_FILE = "$HOME/Documents/petty-cash.xhb"


def books_hold(result: Result, payees: Sequence[str], categories: Sequence[str]) -> None:
    path = result.home / "Documents/petty-cash.xhb"
    same([payee.get("name") for payee in elements(path, "pay")], list(payees))
    same(
        [(category.get("name"), category.get("parent")) for category in elements(path, "cat")],
        [(name, None) for name in categories],
    )
    same([(one.get("name"), one.get("initial")) for one in elements(path, "account")], [("Cash tin", "80")])
    same(elements(path, "ope"), [])


@JOBS.add(BOOKS, books=BOOKS_FILE, old_name="Daly Couriers", new_name="Daly Express")
def courier_rebranded(result: Result) -> None:
    books_hold(result, ["Corner Shop", "Daly Express"], ["Postage", "Refreshments"])


# DB Browser for SQLite

KEYS = [(1, "Stock room", "Anil"), (2, "Post room", "Bethan"), (3, "Garage", "Anil")]
REGISTER = database("Documents/keys.db", {"keys (id integer primary key, door text, holder text)": KEYS})
REGISTER_FILE = "$HOME/Documents/keys.db"


@JOBS.add(REGISTER, register=REGISTER_FILE, leaver="Anil", successor="Carys")
def hand_over_keys(result: Result) -> None:
    same(
        query(result.home / "Documents/keys.db", "select * from keys order by id"),
        [(1, "Stock room", "Carys"), KEYS[1], (3, "Garage", "Carys")],
    )


@JOBS.add(REGISTER, register=REGISTER_FILE, csv_file="$HOME/Documents/key-audit.csv")
def keys_for_the_auditor(result: Result) -> None:
    same(
        list(csv.reader(result.text("Documents/key-audit.csv").splitlines())),
        [["id", "door", "holder"], *([str(value) for value in row] for row in KEYS)],
    )
    same(query(result.home / "Documents/keys.db", "select * from keys order by id"), KEYS)


# Mousepad


@JOBS.add(notice="lift out of order until friday", file_name="$HOME/Documents/lift-sign.txt")
def sign_in_capitals(result: Result) -> None:
    same(documents(result), {"lift-sign.txt": "LIFT OUT OF ORDER UNTIL FRIDAY"})


# FeatherPad

GUESTS = ["Pryce, Owen", "Adeyemi, Folake", "Marsh, Colin"]


@JOBS.add(
    file("Documents/guests.txt", "\n".join(GUESTS)),
    guest_list="$HOME/Documents/guests.txt",
    guest="Ito, Hana",
)
def late_guest(result: Result) -> None:
    same(documents(result), {"guests.txt": "\n".join(sorted([*GUESTS, "Ito, Hana"]))})


# gedit

AGENDA = "Budget review, {0}\nCoffee is served outside {0}.\nChair: Leila Haddad"


@JOBS.add(
    file("Documents/agenda.txt", AGENDA.format("Room 4") + "\n"),
    agenda="$HOME/Documents/agenda.txt",
    old_room="Room 4",
    new_room="the Boardroom",
)
def meeting_moved(result: Result) -> None:
    same(documents(result), {"agenda.txt": AGENDA.format("the Boardroom")})
    same(result.outputs["chair"].strip(), "Chair: Leila Haddad")


# Thunar


@JOBS.add(
    file("Documents/Clients/index.txt", "One folder for each client\n"),
    client="Harbour Dental",
    first_file="contact-log.txt",
)
def open_client_folder(result: Result) -> None:
    same(
        documents(result),
        {"Clients/index.txt": "One folder for each client", "Clients/Harbour Dental/contact-log.txt": ""},
    )
    same(sum(path.is_dir() for path in (result.home / "Documents").rglob("*")), 2)


# PCManFM-Qt


@JOBS.add(
    PCMANFM,
    file("Documents/inv-301.txt", "Invoice 301\n"),
    file("Documents/inv-302.txt", "Invoice 302\n"),
    folder("Documents/Paid"),
    invoice="inv-302.txt",
)
def put_away_invoice(result: Result) -> None:
    same(documents(result), {"inv-301.txt": "Invoice 301", "Paid/inv-302.txt": "Invoice 302"})


# FeatherNotes


@JOBS.add(
    notebook("Documents/desk.fnx", '<node name="Post">Goes at four</node><node name="Milk">Two pints</node>'),
    notes="$HOME/Documents/desk.fnx",
    topic="Milk",
    wording="Four pints on Mondays",
)
def rewrite_desk_note(result: Result) -> None:
    same(
        notebook_pages(result.home / "Documents/desk.fnx"),
        {"Post": "Goes at four", "Milk": "Four pints on Mondays"},
    )


# KCalc


@JOBS.add(start="41250", finish="41386", rate="0.45")
def mileage_due(result: Result) -> None:
    same((float(result.outputs["miles"]), float(result.outputs["claim"])), (136, 61.2))


# KWrite

MESSAGES = ["Ring the printer back", "Parcel at reception", "Fire drill at ten"]


@JOBS.add(file("Documents/messages.txt", lines(MESSAGES)), messages="$HOME/Documents/messages.txt")
def take_top_message(result: Result) -> None:
    same(documents(result), {"messages.txt": "\n".join(MESSAGES[1:])})
    same(result.outputs["message"].strip(), MESSAGES[0])
