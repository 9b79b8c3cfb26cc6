"""The second set's input values, set-up and judges."""

from apps import (
    KEEPASSXC,
    OSMO,
    database,
    elements,
    files_under,
    ledger,
    notebook,
    notebook_pages,
    osmo_records,
    query,
    setting,
    vault,
    vault_entries,
)
from job import Jobs, Result, file, folder, same

JOBS = Jobs()

LEDGER_FILE = "$HOME/Documents/office.xhb"
LEDGER = ledger(
    "Documents/office.xhb",
    """<account key="1" pos="1" type="2" curr="1" name="Petty cash" initial="200"/>
<account key="2" pos="2" type="1" curr="1" name="Current account" initial="5200"/>
<pay key="1" name="Post Office"/>
<pay key="2" name="Corner Bakery"/>
<ope date="738900" amount="-12.5" account="1" payee="1" wording="Stamps"/>""",
)

PAGES = {
    "Office": "How we work.",
    "Post": "Collected at four.",
    "Fax": "Dial 9 first.",
    "Keys": "Ask at reception.",
}
HANDBOOK_FILE = "$HOME/Documents/handbook.fnx"
HANDBOOK = notebook(
    "Documents/handbook.fnx",
    '<node name="Office">{Office}<node name="Post">{Post}</node><node name="Fax">{Fax}</node></node>'
    '<node name="Keys">{Keys}</node>'.format(**PAGES),
)

NOTICE = "Fees for {0}\nThe {0} fee is due by 31 March {0}."

# Enough members that the one to look up is off the screen.
MEMBERS = [(number, f"Member{number}", f"m{number}@club.example") for number in range(1, 60)]
MEMBERS += [(60, "Okafor", "ngozi@club.example"), (61, "Olsen", "per@club.example")]
CLUB_FILE = "$HOME/Documents/club.db"
CLUB = database(
    "Documents/club.db",
    {
        "members (number integer, surname text, email text)": MEMBERS,
        "raffle (prize text)": [("Hamper",)],
        "rooms (name text)": [("Birch",)],
    },
)

PASSPHRASE = "Quiet!Harbour 9"
LOGINS = {
    "": [{"Title": "Alarm", "UserName": "site-0417"}, {"Title": "Courier", "UserName": "dispatch.desk"}],
    "Suppliers": [
        {"Title": "Elmatic", "UserName": "tom"},
        {"Title": "Lumo", "UserName": "dana", "Password": "k3ep"},
    ],
}
VAULT = vault("Documents/team.kdbx", PASSPHRASE, LOGINS)
UNLOCK = {"database": "$HOME/Documents/team.kdbx", "passphrase": PASSPHRASE}

TODO = ["Order toner", "Send the VAT return", "Water the plants"]
TASKS = file(
    ".local/share/osmo/tasks_entries.xml",
    '<osmo_tasks version="000404"><tasks_entries>'
    + "".join(
        f"<entry><id>{number}</id><status>0</status><due_date>0</due_date><due_time>-1</due_time>"
        f"<start_date>738900</start_date><priority>1</priority><category>None</category><summary>{summary}</summary></entry>"
        for number, summary in enumerate(TODO, 1)
    )
    + "</tasks_entries></osmo_tasks>",
)
CONTACTS = file(
    ".local/share/osmo/contacts_records.xml",
    "<osmo_contacts><contacts_records>"
    + "".join(
        f"<record><group>None</group><first_name>{first}</first_name><last_name>{last}</last_name></record>"
        for first, last in [("Anna", "Berg"), ("Omar", "Haddad"), ("Wei", "Zhang")]
    )
    + "</contacts_records></osmo_contacts>",
)


def new_transactions(result: Result, *fields: str) -> list[tuple[object, ...]]:
    """The amount and the given fields of all but the one that the ledger began with."""
    records = elements(result.home / "Documents/office.xhb", "ope")
    found = [record for record in records if record.get("wording") != "Stamps"]
    same(len(records) - len(found), 1)
    return [(round(float(record.attrib["amount"]), 2), *map(record.get, fields)) for record in found]


def pages(result: Result) -> dict[str, str]:
    return notebook_pages(result.home / "Documents/handbook.fnx")


@JOBS.add(
    LEDGER,
    ledger=LEDGER_FILE,
    amount="18.40",
    account="Petty cash",
    payee="Corner Bakery",
    memo="Rolls for the audit",
)
def record_expense(result: Result) -> None:
    same(new_transactions(result, "account", "payee", "wording"), [(-18.4, "1", "2", "Rolls for the audit")])


@JOBS.add(LEDGER, ledger=LEDGER_FILE, amount="350", method="Cash")
def record_income(result: Result) -> None:
    same(new_transactions(result, "account", "paymode"), [(350, "2", "3")])


@JOBS.add(LEDGER, ledger=LEDGER_FILE, title="Büro Zürich")
def ledger_owner(result: Result) -> None:
    same(elements(result.home / "Documents/office.xhb", "properties")[0].get("title"), "Büro Zürich")


@JOBS.add(LEDGER, account="Petty cash")
def cash_balance(result: Result) -> None:
    same(float(result.outputs["balance"]), 187.5)


@JOBS.add(HANDBOOK, handbook=HANDBOOK_FILE, page="Post", sentence="On Fridays it goes at noon.")
def update_handbook(result: Result) -> None:
    same(pages(result), {**PAGES, "Post": "Collected at four.\nOn Fridays it goes at noon."})


@JOBS.add(HANDBOOK, handbook=HANDBOOK_FILE, page="Keys", new_name="Keys and passes")
def rename_page(result: Result) -> None:
    same(
        pages(result), {"Keys and passes" if name == "Keys" else name: words for name, words in PAGES.items()}
    )


@JOBS.add(HANDBOOK, handbook=HANDBOOK_FILE, page="Fax")
def remove_page(result: Result) -> None:
    same(pages(result), {name: words for name, words in PAGES.items() if name != "Fax"})


@JOBS.add(recipient="Łucja Wiśniewska", street="Οδός Ερμού 12, 東京", file_name="label.txt")
def address_label(result: Result) -> None:
    same(result.text("Documents/label.txt"), "Łucja Wiśniewska\nΟδός Ερμού 12, 東京")


@JOBS.add(
    file("Documents/codes.txt", "ds-220\ndp-18\n"), source="$HOME/Documents/codes.txt", copy="codes-upper.txt"
)
def capital_codes(result: Result) -> None:
    same(result.text("Documents/codes-upper.txt"), "DS-220\nDP-18")
    same(result.text("Documents/codes.txt"), "ds-220\ndp-18")


@JOBS.add(
    file("Documents/fees.txt", NOTICE.format(2026)),
    notice="$HOME/Documents/fees.txt",
    old_year="2026",
    new_year="2027",
)
def roll_year(result: Result) -> None:
    same(result.text("Documents/fees.txt"), NOTICE.format(2027))


@JOBS.add(
    first_text="Agenda: budget, parking, summer party",
    first_file="$HOME/Documents/agenda.txt",
    second_text="Minutes to follow.",
    second_file="$HOME/Documents/minutes.txt",
)
def two_drafts(result: Result) -> None:
    same(result.text("Documents/agenda.txt"), result.inputs["first_text"])
    same(result.text("Documents/minutes.txt"), result.inputs["second_text"])


@JOBS.add(CLUB, database=CLUB_FILE, surname="Okafor")
def member_email(result: Result) -> None:
    same(result.outputs, {"email": "ngozi@club.example"})
    same(query(result.home / "Documents/club.db", "select * from members"), MEMBERS)


@JOBS.add(CLUB, database=CLUB_FILE, table="raffle")
def drop_old_table(result: Result) -> None:
    same(
        query(result.home / "Documents/club.db", "select name from sqlite_master order by name"),
        [("members",), ("rooms",)],
    )


@JOBS.add(VAULT, **UNLOCK, entry="Lumo", username="priya.nair", reason="Dana has moved to Sales.")
def change_username(result: Result) -> None:
    entries = vault_entries(result.home, "Documents/team.kdbx", PASSPHRASE)
    expected = {
        "Title": "Lumo",
        "UserName": "priya.nair",
        "Password": "k3ep",
        "Notes": "Dana has moved to Sales.",
    }
    same([entries["Suppliers/Elmatic"], entries["Suppliers/Lumo"]], [LOGINS["Suppliers"][0], expected])


@JOBS.add(KEEPASSXC)
def backup_setting(result: Result) -> None:
    path = result.home / ".config/keepassxc/keepassxc.ini"
    same(
        [setting(path, "General", key) for key in ("RememberLastDatabases", "BackupBeforeSave")],
        ["false", "true"],
    )


@JOBS.add(
    folder("Documents/Paid"),
    folder("Documents/Unpaid"),
    file("Documents/gas.txt", "Gas"),
    file("Documents/rent.txt", "Rent"),
    document="rent.txt",
    folder="Paid",
)
def file_away(result: Result) -> None:
    same(files_under(result.home / "Documents"), ["Paid/rent.txt", "gas.txt"])


@JOBS.add(OSMO, TASKS, task="Send the VAT return")
def tick_off_task(result: Result) -> None:
    same(
        sorted(osmo_records(result.home, "tasks_entries.xml", "entry", "summary", "status")),
        list(zip(TODO, "010")),
    )


@JOBS.add(OSMO, CONTACTS, last_name="Haddad", phone="+44 20 7946 0958")
def contact_phone(result: Result) -> None:
    contacts = osmo_records(result.home, "contacts_records.xml", "record", "last_name", "work_phone_1")
    same(sorted(contacts), [("Berg", ""), ("Haddad", "+44 20 7946 0958"), ("Zhang", "")])


@JOBS.add(VAULT, **UNLOCK, entry="Courier", note="$HOME/Documents/for-sam.txt")
def username_for_colleague(result: Result) -> None:
    same(result.text("Documents/for-sam.txt"), "dispatch.desk")
    same(result.outputs, {"username": "dispatch.desk"})


@JOBS.add(
    HANDBOOK,
    file("Documents/notice.txt", "Keys are now kept in the safe."),
    handbook=HANDBOOK_FILE,
    page="Keys",
    notice="$HOME/Documents/notice.txt",
)
def paste_into_handbook(result: Result) -> None:
    same(pages(result), {**PAGES, "Keys": "Keys are now kept in the safe."})
