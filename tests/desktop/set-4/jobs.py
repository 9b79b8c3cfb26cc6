"""The fourth set's input values, set-up and judges."""

import stat
import zipfile
from collections.abc import Mapping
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
from job import Jobs, Result, Setup, file, folder, same

JOBS = Jobs()


def archive(path: str, members: Mapping[str, str]) -> Setup:
    """A zip file, from each member's text."""

    def create(home: Path) -> None:
        with zipfile.ZipFile(home / path, "w") as bundle:
            for name, text in members.items():
                bundle.writestr(name, text)

    return create


def archive_members(path: Path) -> dict[str, str]:
    with zipfile.ZipFile(path) as bundle:
        return {name: bundle.read(name).decode() for name in bundle.namelist()}


# Pluma

AGENDA = ["Staff meeting", "Apologies", "Minutes of the last meeting", "Car park", "Any other business"]


@JOBS.add(
    file("Documents/agenda.txt", "\n".join(AGENDA) + "\n"),
    agenda="$HOME/Documents/agenda.txt",
    line_number="4",
    item="Fire drill dates",
)
def agenda_item(result: Result) -> None:
    same(result.text("Documents/agenda.txt").split("\n"), [*AGENDA[:3], result.inputs["item"], *AGENDA[3:]])


COVER = "Front desk: {0}\nAnnual leave forms go to {0}.\nJoanna keeps the planner."


@JOBS.add(
    file("Documents/cover.txt", COVER.format("Ann") + "\n"),
    sheet="$HOME/Documents/cover.txt",
    leaver="Ann",
    successor="Priya",
)
def hand_over_duties(result: Result) -> None:
    same(result.text("Documents/cover.txt"), COVER.format("Priya"))


PAYEES = "Müller;120.00\nRenée Café;48.50\n"


@JOBS.add(
    file("Documents/payees.txt", PAYEES), payees="$HOME/Documents/payees.txt", upload_name="bank-upload.txt"
)
def bank_encoding(result: Result) -> None:
    same((result.home / "Documents/bank-upload.txt").read_bytes(), PAYEES.encode("iso-8859-15"))
    same((result.home / "Documents/payees.txt").read_bytes(), PAYEES.encode())


DELIVERY = "DN-20931\nSix boxes of copier paper\nLeft at the loading bay"


@JOBS.add(
    file("Documents/delivery.txt", DELIVERY + "\n"), note="$HOME/Documents/delivery.txt", initials="R.K."
)
def check_delivery(result: Result) -> None:
    same(result.text("Documents/delivery.txt"), DELIVERY + "\nChecked by R.K.")
    same(result.outputs["delivery_number"], "DN-20931")


# LXQt File Archiver

CLAIM = {"claim-form.txt": "Claim 88\n", "hotel.txt": "Two nights\n", "payslip.txt": "Private\n"}
CLAIM_ZIP = archive("Documents/claim.zip", CLAIM)


@JOBS.add(CLAIM_ZIP, folder("Documents/Claims"), zip_name="claim.zip", destination="Claims")
def unpack_claim(result: Result) -> None:
    # The app may put the files in a folder named after the zip.
    unpacked = texts_under(result.home / "Documents/Claims")
    same(
        sorted((name.removeprefix("claim/"), text) for name, text in unpacked.items()), sorted(CLAIM.items())
    )
    same(archive_members(result.home / "Documents/claim.zip"), CLAIM)


@JOBS.add(
    CLAIM_ZIP, file("Documents/taxi.txt", "Station to hotel\n"), zip_name="claim.zip", receipt="taxi.txt"
)
def late_receipt(result: Result) -> None:
    same(archive_members(result.home / "Documents/claim.zip"), {**CLAIM, "taxi.txt": "Station to hotel\n"})


@JOBS.add(CLAIM_ZIP, zip_name="claim.zip", stray="payslip.txt")
def stray_attachment(result: Result) -> None:
    kept = {name: text for name, text in CLAIM.items() if name != "payslip.txt"}
    same(archive_members(result.home / "Documents/claim.zip"), kept)


# HomeBank

NO_WELCOME = file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n")
BOOKS_FILE = "$HOME/Documents/books.xhb"
BOOKS = ledger(
    "Documents/books.xhb",
    """<account key="1" pos="1" type="1" curr="1" name="Main account" initial="3100"/>
<account key="2" pos="2" type="2" curr="1" name="Tea fund" initial="40"/>
<pay key="1" name="Brightway Cleaning"/>
<pay key="2" name="Hartley Couriers"/>
<pay key="3" name="Telex Rentals"/>
<ope date="738900" amount="-85" account="1" payee="1" wording="Windows"/>
<ope date="738905" amount="-19.2" account="1" payee="2" wording="Parcel"/>""",
)


@JOBS.add(NO_WELCOME, BOOKS, books=BOOKS_FILE, payee="Telex Rentals")
def unused_payee(result: Result) -> None:
    books = result.home / "Documents/books.xhb"
    same([payee.get("name") for payee in elements(books, "pay")], ["Brightway Cleaning", "Hartley Couriers"])
    same([entry.get("payee") for entry in elements(books, "ope")], ["1", "2"])


@JOBS.add(NO_WELCOME, BOOKS, books=BOOKS_FILE, account="Tea fund", amount="65.50")
def opening_balance(result: Result) -> None:
    accounts = elements(result.home / "Documents/books.xhb", "account")
    balances = {account.get("name"): float(account.attrib["initial"]) for account in accounts}
    same(balances, {"Main account": 3100, "Tea fund": 65.5})


# Osmo


@JOBS.add(OSMO, reminder="Boiler engineer calls after lunch")
def diary_note(result: Result) -> None:
    notes = osmo_records(result.home, "calendar_notes.xml", "note", "date", "message")
    same([message.strip() for _, message in notes], [result.inputs["reminder"]])
    # A run may cross midnight.
    same(date.today().toordinal() - int(notes[0][0]) in (0, 1), True)


PEOPLE = [("Farah", "Aziz"), ("Colin", "Marsh"), ("Wendy", "Tran")]
ADDRESS_BOOK = file(
    ".local/share/osmo/contacts_records.xml",
    '<osmo_contacts version="000404"><contacts_records>'
    + "".join(
        f"<record><group>None</group><first_name>{first}</first_name><last_name>{last}</last_name></record>"
        for first, last in PEOPLE
    )
    + "</contacts_records></osmo_contacts>",
)


@JOBS.add(OSMO, ADDRESS_BOOK, surname="Marsh")
def contact_has_left(result: Result) -> None:
    people = osmo_records(result.home, "contacts_records.xml", "record", "first_name", "last_name")
    same(sorted(people), [PEOPLE[0], PEOPLE[2]])


# Thunar

PAPERS = {"lease.txt": "Signed in May\n", "menu-old.txt": "Soup\n", "timesheet.txt": "Name:\nHours:\n"}
PAPER_FILES = [file(f"Documents/{name}", text) for name, text in PAPERS.items()]


@JOBS.add(*PAPER_FILES, document="lease.txt")
def protect_lease(result: Result) -> None:
    documents = result.home / "Documents"
    same(texts_under(documents), PAPERS)
    owner = {name: (documents / name).stat().st_mode & stat.S_IRWXU for name in PAPERS}
    same(owner, {"lease.txt": 0o400, "menu-old.txt": 0o600, "timesheet.txt": 0o600})


@JOBS.add(*PAPER_FILES, file_name="queries-week-12.txt")
def empty_query_sheet(result: Result) -> None:
    same(texts_under(result.home / "Documents"), {**PAPERS, "queries-week-12.txt": ""})


# KeePassXC

PASSPHRASE = "Lantern-pond 31"
FRANKING = {
    "Title": "Franking machine",
    "UserName": "postroom",
    "Password": "st4mps",
    "URL": "https://old.frank.example",
}
WATER = {"Title": "Water cooler", "UserName": "acct-5512", "Password": "dr1nk", "Notes": "Contract WC-7740"}
VAULT = vault("Documents/office.kdbx", PASSPHRASE, {"": [FRANKING, WATER]})
UNLOCK = {"database": "$HOME/Documents/office.kdbx", "passphrase": PASSPHRASE}


@JOBS.add(VAULT, **UNLOCK, entry="Franking machine", address="https://topup.frank.example")
def portal_moved(result: Result) -> None:
    same(
        vault_entries(result.home, "Documents/office.kdbx", PASSPHRASE),
        {"Root/Franking machine": {**FRANKING, "URL": result.inputs["address"]}, "Root/Water cooler": WATER},
    )


@JOBS.add(VAULT, **UNLOCK, entry="Water cooler")
def clone_login(result: Result) -> None:
    same(
        vault_entries(result.home, "Documents/office.kdbx", PASSPHRASE),
        {
            "Root/Franking machine": FRANKING,
            "Root/Water cooler": WATER,
            "Root/Water cooler - Clone": {**WATER, "Title": "Water cooler - Clone"},
        },
    )


# DB Browser for SQLite

LOANS = [("Projector", "Hugo", "B12"), ("Laptop 3", "Mei", "C04"), ("Camera", "Tariq", "A07")]
EQUIPMENT_FILE = "$HOME/Documents/equipment.db"
EQUIPMENT = database(
    "Documents/equipment.db",
    {"cupboards (name text)": [("North",)], "loans (item text, borrower text, room text)": LOANS},
)


@JOBS.add(EQUIPMENT, register=EQUIPMENT_FILE, item="Laptop 3")
def loan_returned(result: Result) -> None:
    same(query(result.home / "Documents/equipment.db", "select * from loans"), [LOANS[0], LOANS[2]])
    same(query(result.home / "Documents/equipment.db", "select * from cupboards"), [("North",)])


@JOBS.add(EQUIPMENT, register=EQUIPMENT_FILE, item="Camera")
def who_has_it(result: Result) -> None:
    same((result.outputs["borrower"], result.outputs["room"]), ("Tariq", "A07"))
    same(query(result.home / "Documents/equipment.db", "select * from loans"), LOANS)


# FeatherNotes

PAGES = {"Reception": "Opens at eight.", "Visitors": "Sign the book.", "Kitchen": "Label your food."}


@JOBS.add(
    notebook(
        "Documents/procedures.fnx",
        '<node name="Reception">{Reception}<node name="Visitors">{Visitors}</node></node>'
        '<node name="Kitchen">{Kitchen}</node>'.format(**PAGES),
    ),
    notes="$HOME/Documents/procedures.fnx",
    page="Kitchen",
)
def page_to_top(result: Result) -> None:
    notes = result.home / "Documents/procedures.fnx"
    same([node.get("name") for node in elements(notes, "feathernotes")[0]], ["Kitchen", "Reception"])
    same(notebook_pages(notes), PAGES)


# FeatherPad

REPLY = "Dear {0},\nThank you for your order. It will be with you on {1}."


@JOBS.add(
    file("Documents/reply.txt", REPLY.format("CUSTOMER", "WEEKDAY")),
    template="$HOME/Documents/reply.txt",
    customer="Mrs Oduya",
    day="Thursday",
    letter="$HOME/Documents/oduya.txt",
)
def form_letter(result: Result) -> None:
    same(result.text("Documents/oduya.txt"), REPLY.format("Mrs Oduya", "Thursday"))
    same(result.text("Documents/reply.txt"), REPLY.format("CUSTOMER", "WEEKDAY"))


# Mousepad


@JOBS.add(
    file("Documents/waiting.txt", "Bianca Rossi\nDev Patel\nOwen Price\n"),
    waiting_list="$HOME/Documents/waiting.txt",
)
def next_in_line(result: Result) -> None:
    same(result.outputs["next_person"], "Bianca Rossi")
    same(result.text("Documents/waiting.txt"), "Dev Patel\nOwen Price")
