"""The fifth set's input values, set-up and judges."""

import zipfile
from pathlib import Path

from apps import (
    OSMO,
    database,
    elements,
    files_under,
    ledger,
    notebook,
    notebook_pages,
    osmo_records,
    query,
    texts_under,
    vault,
    vault_entries,
)
from job import Jobs, Result, file, same
from office_apps import GEANY, PCMANFM, workbook, workbook_cells

JOBS = Jobs()


# Zim

WIKI = {"Home": "Office wiki", "Couriers": "Swift collects at four.", "Parking": "Visitors use bay 6."}


def wiki(home: Path) -> None:
    """The default notebook, so that Zim does not ask for one."""
    place = home / "Notebooks/Office"
    listing = f"[NotebookList]\nDefault={place.as_uri()}\n\n[Notebook 1]\nuri={place.as_uri()}\nname=Office\n"
    file(".config/zim/notebooks.list", listing)(home)
    file("notebook.zim", "[Notebook]\nversion=0.4\nname=Office\nhome=Home\n")(place)
    for name, text in WIKI.items():
        header = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n\n"
        file(f"{name}.txt", f"{header}====== {name} ======\n{text}\n")(place)


def wiki_pages(home: Path) -> dict[str, list[str]]:
    """Each page's heading and lines, without blank ones and the date that Zim puts on a new page."""
    return {
        name.removesuffix(".txt"): [
            line.strip("= ")
            for line in text.partition("\n\n")[2].splitlines()
            if line.strip() and not (line.startswith("Created ") and line[-4:].isdigit())
        ]
        for name, text in texts_under(home / "Notebooks/Office").items()
        if name.endswith(".txt")
    }


WIKI_PAGES = {name: [name, text] for name, text in WIKI.items()}


@JOBS.add(wiki, topic="Recycling", wording="The green bins go out on Tuesday.")
def new_wiki_page(result: Result) -> None:
    same(wiki_pages(result.home), {**WIKI_PAGES, "Recycling": ["Recycling", result.inputs["wording"]]})


@JOBS.add(wiki, old_name="Couriers", new_name="Deliveries")
def retitle_wiki_page(result: Result) -> None:
    kept = {name: lines for name, lines in WIKI_PAGES.items() if name != "Couriers"}
    same(wiki_pages(result.home), {**kept, "Deliveries": ["Deliveries", WIKI["Couriers"]]})


@JOBS.add(wiki, page="Parking", notice="Bay 2 is closed for repairs.")
def wiki_notice(result: Result) -> None:
    same(
        wiki_pages(result.home), {**WIKI_PAGES, "Parking": [*WIKI_PAGES["Parking"], result.inputs["notice"]]}
    )


# KWrite

CARD = "Post room: ext {0}\nAccounts: ext 2250\nFor parcels, ring {0} before noon."


@JOBS.add(
    file("Documents/phones.txt", CARD.format("4417") + "\n"),
    phone_list="$HOME/Documents/phones.txt",
    old_extension="4417",
    new_extension="4620",
)
def extension_changed(result: Result) -> None:
    same(result.text("Documents/phones.txt"), CARD.format("4620"))


@JOBS.add(room="Boardroom", reopens="Monday", sign="$HOME/Documents/door-sign.txt")
def door_sign(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["door-sign.txt"])
    same(result.text("Documents/door-sign.txt"), "Boardroom is closed\nOpen again on Monday")


ADDRESSES = "J.Okafor@Example.org\nSALES@HARTLEY.EXAMPLE\nMina.Roy@example.com"


@JOBS.add(file("Documents/mailing.txt", ADDRESSES + "\n"), mailing_list="$HOME/Documents/mailing.txt")
def tidy_mailing_list(result: Result) -> None:
    same(result.text("Documents/mailing.txt"), ADDRESSES.lower())


# Engrampa

TENDER = {"cover.txt": "Dear buyer\n", "doc1.txt": "Prices for the year\n", "terms.txt": "Thirty days\n"}


def tender(home: Path) -> None:
    with zipfile.ZipFile(home / "Documents/tender.zip", "w") as bundle:
        for name, text in TENDER.items():
            bundle.writestr(name, text)


def tender_members(home: Path) -> dict[str, str]:
    with zipfile.ZipFile(home / "Documents/tender.zip") as bundle:
        return {name: bundle.read(name).decode() for name in bundle.namelist()}


@JOBS.add(tender, pack="$HOME/Documents/tender.zip", wrong_name="doc1.txt", right_name="prices.txt")
def rename_in_pack(result: Result) -> None:
    renamed = {name.replace("doc1", "prices"): text for name, text in TENDER.items()}
    same(tender_members(result.home), renamed)


@JOBS.add(tender, pack="$HOME/Documents/tender.zip", wanted="terms.txt")
def one_file_out(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["tender.zip", "terms.txt"])
    same(result.text("Documents/terms.txt"), "Thirty days")
    same(tender_members(result.home), TENDER)


# Gnumeric

ORDERS: list[list[str | float]] = [
    ["Item", "Quantity", "Price", "Cost"],
    ["Toner", 2, 41, "=B2*C2"],
    ["Envelopes", 10, 3, "=B3*C3"],
    ["Total", "", "", "=sum(D2:D3)"],
]
ORDER_FILE = "$HOME/Documents/order.gnumeric"


@JOBS.add(workbook("Documents/order.gnumeric", {"Order": ORDERS}), order=ORDER_FILE, quantity="25")
def amend_order(result: Result) -> None:
    cells = workbook_cells(result.home / "Documents/order.gnumeric")["Order"]
    same([cells.get(at) for at in ("B2", "C2", "A3", "B3", "C3")], ["2", "41", "Envelopes", "25", "3"])
    same(cells["D4"].lower(), "=sum(d2:d3)")
    same(float(result.outputs["order_total"]), 157)


STAFF: list[list[str | float]] = [
    ["Name", "Salary", "Team"],
    ["Ines Duarte", 28400, "Sales"],
    ["Tom Weller", 31000, "Stores"],
]


@JOBS.add(
    workbook("Documents/staff.gnumeric", {"Staff": STAFF}),
    staff_list="$HOME/Documents/staff.gnumeric",
    copy_name="teams.gnumeric",
)
def drop_pay_column(result: Result) -> None:
    expected = {
        f"{column}{number}": value
        for number, (name, _, team) in enumerate(STAFF, 1)
        for column, value in (("A", name), ("B", team))
    }
    same(workbook_cells(result.home / "Documents/teams.gnumeric"), {"Staff": expected})
    same(workbook_cells(result.home / "Documents/staff.gnumeric")["Staff"]["B2"], "28400")


# HomeBank

NO_WELCOME = file(".config/homebank/preferences", "[General]\nVersion=50602\nShowWelcome=false\n")
BOOKS_FILE = "$HOME/Documents/club.xhb"
BOOKS = ledger(
    "Documents/club.xhb",
    """<account key="1" pos="1" type="1" curr="1" name="Current" initial="900"/>
<account key="2" pos="2" type="2" curr="1" name="Raffle float" initial="0"/>
<pay key="1" name="Ashby Print"/>
<pay key="2" name="Northern Gas"/>
<ope date="738900" amount="-60" account="1" payee="1" wording="Posters"/>
<ope date="738905" amount="-112" account="1" payee="2" wording="Heating"/>""",
)


@JOBS.add(NO_WELCOME, BOOKS, books=BOOKS_FILE, account="Current", bank="Wessex Mutual", number="40771923")
def bank_details(result: Result) -> None:
    accounts = elements(result.home / "Documents/club.xhb", "account")
    same(
        [tuple(map(account.get, ("name", "bankname", "number", "initial"))) for account in accounts],
        [("Current", "Wessex Mutual", "40771923", "900"), ("Raffle float", None, None, "0")],
    )


# Thunar

MINUTES = {"Minutes/march.txt": "Met at ten\n", "Minutes/april.txt": "Met at two\n", "rota.txt": "Week 1\n"}
MINUTE_FILES = [file(f"Documents/{name}", text) for name, text in MINUTES.items()]


@JOBS.add(*MINUTE_FILES, minutes="march.txt")
def delete_old_minutes(result: Result) -> None:
    kept = {name: text for name, text in MINUTES.items() if name != "Minutes/march.txt"}
    same(texts_under(result.home / "Documents"), kept)


# PCManFM-Qt


@JOBS.add(PCMANFM, *MINUTE_FILES, folder="Minutes", year="2026")
def close_the_year(result: Result) -> None:
    renamed = {name.replace("Minutes", "Minutes 2026"): text for name, text in MINUTES.items()}
    same(texts_under(result.home / "Documents"), renamed)


# KeePassXC

PASSPHRASE = "Copper-kettle 58"
TRAVEL = {"Title": "Rail bookings", "UserName": "travel-desk", "Password": "tr4ins"}
STATIONERY = {"Title": "Stationery shop", "UserName": "acct-209", "Password": "p3ncils"}


@JOBS.add(
    vault("Documents/logins.kdbx", PASSPHRASE, {"": [TRAVEL, STATIONERY]}),
    logins="$HOME/Documents/logins.kdbx",
    master_password=PASSPHRASE,
    entry="Stationery shop",
    new_password="Blue-stapler-77",
    remark="Reset by their help desk",
)
def password_was_reset(result: Result) -> None:
    changed = {**STATIONERY, "Password": result.inputs["new_password"], "Notes": result.inputs["remark"]}
    same(
        vault_entries(result.home, "Documents/logins.kdbx", PASSPHRASE),
        {"Root/Rail bookings": TRAVEL, "Root/Stationery shop": changed},
    )


# DB Browser for SQLite

KEYS = [("K1", "Store room"), ("K2", "Side gate")]


@JOBS.add(
    database("Documents/keys.db", {"keys (tag text, opens text)": KEYS}),
    register="$HOME/Documents/keys.db",
    new_name="old_building_keys",
)
def shelve_key_table(result: Result) -> None:
    register = result.home / "Documents/keys.db"
    same(query(register, "select name from sqlite_master"), [("old_building_keys",)])
    same(query(register, "select tag, opens from old_building_keys"), KEYS)


# Geany


@JOBS.add(
    GEANY,
    file("Documents/meters.txt", "M-104,5521   \nM-105,880 \nM-109,12047\t\n"),
    readings="$HOME/Documents/meters.txt",
)
def trim_upload(result: Result) -> None:
    same(result.text("Documents/meters.txt"), "M-104,5521\nM-105,880\nM-109,12047")


# Osmo

# Priorities run from 0, which is Low, to 2, which is High.
TASKS = [("Order toner", "0"), ("Renew insurance", "0"), ("Book the hall", "1")]
TASK_LIST = file(
    ".local/share/osmo/tasks_entries.xml",
    '<osmo_tasks version="000404"><category_entries/><tasks_entries>'
    + "".join(
        f"<entry><id>{number}</id><status>0</status><due_date>0</due_date><due_time>-1</due_time>"
        f"<start_date>738900</start_date><priority>{priority}</priority><category>None</category>"
        f"<summary>{summary}</summary></entry>"
        for number, (summary, priority) in enumerate(TASKS, 1)
    )
    + "</tasks_entries></osmo_tasks>",
)


@JOBS.add(OSMO, TASK_LIST, task="Renew insurance")
def now_urgent(result: Result) -> None:
    tasks = osmo_records(result.home, "tasks_entries.xml", "entry", "summary", "priority", "status")
    same(
        sorted(tasks),
        [("Book the hall", "1", "0"), ("Order toner", "0", "0"), ("Renew insurance", "2", "0")],
    )


# FeatherNotes

PAGES = {"Post": "Goes at five.", "Safety": "Know your exits."}


@JOBS.add(
    notebook("Documents/desk.fnx", "".join(f'<node name="{n}">{text}</node>' for n, text in PAGES.items())),
    notes="$HOME/Documents/desk.fnx",
    section="Safety",
    title="First aid",
    wording="The kit is under the sink.",
)
def sub_page(result: Result) -> None:
    notes = result.home / "Documents/desk.fnx"
    tree = [(n.get("name"), [child.get("name") for child in n]) for n in elements(notes, "feathernotes")[0]]
    same(tree, [("Post", []), ("Safety", ["First aid"])])
    same(notebook_pages(notes), {**PAGES, "First aid": result.inputs["wording"]})


# Mousepad

CALLS = ["Mr Adeyemi", "Lakeside School", "Dr Foss", "Mrs Quill"]


@JOBS.add(
    file("Documents/callbacks.txt", "\n".join(CALLS) + "\n"),
    callbacks="$HOME/Documents/callbacks.txt",
)
def call_back_sooner(result: Result) -> None:
    same(result.text("Documents/callbacks.txt").split("\n"), [CALLS[0], CALLS[2], CALLS[1], CALLS[3]])


# Galculator


@JOBS.add(miles="184", rate="0.45", tolls="12.6")
def journey_claim(result: Result) -> None:
    same(float(result.outputs["claim"]), 95.4)
