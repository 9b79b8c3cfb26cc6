"""The third set's input values, set-up and judges."""

import csv
import re

from apps import (
    database,
    elements,
    files_under,
    ledger,
    notebook,
    notebook_pages,
    query,
    vault,
    vault_entries,
)
from job import Jobs, Result, file, folder, same
from office_apps import GEANY, PCMANFM, workbook, workbook_cells

JOBS = Jobs()

TRIPS = [
    ("Driver", "Destination", "Miles"),
    ("Priya", "Leeds", 84),
    ("Colin", "York", 46),
    ("Mei", "Hull", 121),
]
MILEAGE = workbook("Documents/mileage.gnumeric", {"Trips": TRIPS})
MILEAGE_FILE = "$HOME/Documents/mileage.gnumeric"
TRIP_CELLS = {
    f"{column}{number}": str(value)
    for number, row in enumerate(TRIPS, 1)
    for column, value in zip("ABC", row)
}

PRICES = "Price list\nEnvelopes 4.20\nFax rolls 6.75\nLabels 3.10\nStaples 1.45"
LETTER = "Dear customer,\nYour order leaves our {0} depot on Monday.\nReturns also go to {0}.\nKind regards"
ROTA = "Monday: Aisha\nTuesday: Ben\nWednesday: Carla\nThursday: Dev\nFriday: Elin"

LEDGER_FILE = "$HOME/Documents/shop.xhb"
LEDGER = ledger(
    "Documents/shop.xhb",
    """<account key="1" pos="1" type="1" curr="1" name="Business account" initial="3100"/>
<account key="2" pos="2" type="2" curr="1" name="Till float" initial="150"/>
<cat key="1" name="Postage"/>
<cat key="2" name="Rent"/>
<ope date="738900" amount="-9.5" account="2" category="1" wording="Parcel"/>""",
)

PASSPHRASE = "Amber kettle 52!"
LOGINS = {
    "": [
        {"Title": "Franking machine", "UserName": "postroom", "Password": "fr4nk"},
        {"Title": "Payroll portal", "UserName": "wages", "Password": "old-w4ges"},
        {"Title": "Water cooler", "UserName": "acct-88", "Password": "dr1p"},
    ]
}

VISITORS = [("Ines Duarte", "Norvik"), ("Sam Whitlock", "Brightway")]


def number(text: object) -> float:
    return float(re.sub(r"[,\s]", "", str(text)))


def documents(result: Result) -> dict[str, str]:
    """All that is in the Documents folder."""
    return {name: result.text(f"Documents/{name}") for name in files_under(result.home / "Documents")}


# Gnumeric


@JOBS.add(MILEAGE, workbook=MILEAGE_FILE, driver="Tomasz", destination="Sheffield", miles="67")
def log_mileage(result: Result) -> None:
    cells = TRIP_CELLS | {"A5": "Tomasz", "B5": "Sheffield", "C5": "67"}
    same(workbook_cells(result.home / "Documents/mileage.gnumeric"), {"Trips": cells})


@JOBS.add(MILEAGE, workbook=MILEAGE_FILE, month="March 2027")
def name_the_sheet(result: Result) -> None:
    same(workbook_cells(result.home / "Documents/mileage.gnumeric"), {"March 2027": TRIP_CELLS})


@JOBS.add(
    workbook(
        "Documents/quote.gnumeric",
        {"Quote": [("Price per head", 18.5), ("Guests", 10), ("Room hire", 120), ("Total", "=B1*B2+B3")]},
    ),
    workbook="$HOME/Documents/quote.gnumeric",
    guests="34",
)
def catering_quote(result: Result) -> None:
    cells = workbook_cells(result.home / "Documents/quote.gnumeric")["Quote"]
    same([cells[f"B{row}"] for row in range(1, 5)], ["18.5", "34", "120", "=B1*B2+B3"])
    same(number(result.outputs["total"]), 749)


@JOBS.add(MILEAGE, workbook=MILEAGE_FILE, name="trips-for-payroll.csv")
def mileage_for_payroll(result: Result) -> None:
    rows = list(csv.reader(result.text("Documents/trips-for-payroll.csv").splitlines()))
    same(rows, [[str(value) for value in row] for row in TRIPS])
    same(workbook_cells(result.home / "Documents/mileage.gnumeric"), {"Trips": TRIP_CELLS})


# Geany


@JOBS.add(
    GEANY,
    file("Documents/dispatch.txt", LETTER.format("Swindon") + "\n"),
    letter="$HOME/Documents/dispatch.txt",
    old_town="Swindon",
    new_town="Reading",
)
def depot_moved(result: Result) -> None:
    same(result.text("Documents/dispatch.txt"), LETTER.format("Reading"))


@JOBS.add(
    GEANY, file("Documents/prices.txt", PRICES + "\n"), price_list="$HOME/Documents/prices.txt", line="3"
)
def strike_price_line(result: Result) -> None:
    same(result.text("Documents/prices.txt"), PRICES.replace("Fax rolls 6.75\n", ""))


@JOBS.add(GEANY, item="Blue umbrella", place="Meeting room 2", ticket="LP-0412")
def lost_property(result: Result) -> None:
    same(documents(result), {"LP-0412.txt": "Item: Blue umbrella\nFound in: Meeting room 2"})


# PCManFM-Qt


@JOBS.add(PCMANFM, folder("Documents/Staff"), starter="Noor Rahman")
def starter_folder(result: Result) -> None:
    same(documents(result), {"Staff/Noor Rahman/checklist.txt": ""})


@JOBS.add(
    PCMANFM,
    file("Documents/expenses-form.txt", "Expenses"),
    file("Documents/holiday-form.txt", "Holiday"),
    folder("Documents/Outbox"),
    form="holiday-form.txt",
)
def form_to_outbox(result: Result) -> None:
    forms = {"expenses-form.txt": "Expenses", "holiday-form.txt": "Holiday"}
    same(documents(result), forms | {"Outbox/holiday-form.txt": "Holiday"})


@JOBS.add(
    PCMANFM,
    *(file(f"Documents/invoice-{invoice}.txt", invoice) for invoice in ("2207", "2208", "2209")),
    invoice="2208",
)
def mark_invoice_paid(result: Result) -> None:
    same(
        documents(result),
        {"invoice-2207.txt": "2207", "PAID-invoice-2208.txt": "2208", "invoice-2209.txt": "2209"},
    )


# Galculator


@JOBS.add(net="348.5")
def add_vat(result: Result) -> None:
    same(number(result.outputs["gross"]), 418.2)


@JOBS.add(bill="1266", departments="8", note="$HOME/Documents/recharge.txt")
def split_the_bill(result: Result) -> None:
    same(number(result.outputs["share"]), 158.25)
    same(result.text("Documents/recharge.txt"), "Each department pays 158.25")


# The earlier sets' apps


@JOBS.add(file("Documents/rota.txt", ROTA + "\n"), rota="$HOME/Documents/rota.txt", cover="Saturday: Femi")
def roll_the_rota(result: Result) -> None:
    same(result.text("Documents/rota.txt"), ROTA.replace("Monday: Aisha\n", "") + "\nSaturday: Femi")


@JOBS.add(
    file("Documents/sign.txt", "Lift out of order\nPlease use the stairs\n"),
    sign="$HOME/Documents/sign.txt",
    copy="$HOME/Documents/sign-lobby.txt",
)
def sign_in_capitals(result: Result) -> None:
    words = "Lift out of order\nPlease use the stairs"
    same(documents(result), {"sign.txt": words, "sign-lobby.txt": words.upper()})


@JOBS.add(
    file("Documents/agenda.txt", "Agenda"),
    file("Documents/budget.txt", "Budget"),
    document="budget.txt",
)
def spare_copy(result: Result) -> None:
    same(documents(result), {"agenda.txt": "Agenda", "budget.txt": "Budget", "budget (copy 1).txt": "Budget"})


@JOBS.add(LEDGER, books=LEDGER_FILE, category="Window cleaning")
def new_cost_heading(result: Result) -> None:
    found = [
        (category.get("name"), category.get("parent"))
        for category in elements(result.home / "Documents/shop.xhb", "cat")
    ]
    same(sorted(found), [("Postage", None), ("Rent", None), ("Window cleaning", None)])


@JOBS.add(LEDGER, books=LEDGER_FILE, account="Till float", remark="Counted every Friday by Joan")
def account_remark(result: Result) -> None:
    accounts = elements(result.home / "Documents/shop.xhb", "account")
    same(
        {account.get("name"): account.get("notes") for account in accounts},
        {"Business account": None, "Till float": "Counted every Friday by Joan"},
    )


@JOBS.add(
    notebook(
        "Documents/reception.fnx",
        '<node name="Parking">Two visitor bays.</node><node name="Taxis">Use the firm account.</node>',
    ),
    notes="$HOME/Documents/reception.fnx",
    page="Taxis",
    keywords="travel, cabs",
)
def tag_a_page(result: Result) -> None:
    path = result.home / "Documents/reception.fnx"
    tags = {node.get("name"): node.get("tag", "") for node in elements(path, "node")}
    same(tags, {"Parking": "", "Taxis": "travel, cabs"})
    same(notebook_pages(path), {"Parking": "Two visitor bays.", "Taxis": "Use the firm account."})


@JOBS.add(
    vault("Documents/office.kdbx", PASSPHRASE, LOGINS),
    database="$HOME/Documents/office.kdbx",
    passphrase=PASSPHRASE,
    login="Water cooler",
)
def retire_login(result: Result) -> None:
    same(
        sorted(vault_entries(result.home, "Documents/office.kdbx", PASSPHRASE)),
        ["Recycle Bin/Water cooler", "Root/Franking machine", "Root/Payroll portal"],
    )


@JOBS.add(
    database("Documents/front-desk.db", {"visitors (name text, company text)": VISITORS}),
    file("Documents/badges.csv", "badge,holder\nV1,Ines Duarte\nV2,Sam Whitlock\n"),
    database="$HOME/Documents/front-desk.db",
    sheet="$HOME/Documents/badges.csv",
    table="badges_march",
)
def import_badges(result: Result) -> None:
    path = result.home / "Documents/front-desk.db"
    same(
        query(path, "select badge, holder from badges_march"), [("V1", "Ines Duarte"), ("V2", "Sam Whitlock")]
    )
    same(query(path, "select * from visitors"), VISITORS)
