"""Makes and reads the files that the apps keep."""

import configparser
import contextlib
import html
import re
import sqlite3
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from job import Setup, file

# Without this, the first start asks about checking for updates.
KEEPASSXC = file(
    ".config/keepassxc/keepassxc.ini",
    "[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n",
)
# At first the lists are too narrow to read.
OSMO = file(
    ".config/osmo/config.xml",
    "<osmo_config><tasks><pane_pos>620</pane_pos></tasks><contacts><pane_pos>560</pane_pos></contacts></osmo_config>",
)


def database(path: str, tables: Mapping[str, Sequence[tuple[Any, ...]]]) -> Setup:
    """An SQLite database, from each table's definition and rows."""

    def create(home: Path) -> None:
        # No check for updates, and every file picker starts at home.
        settings = f"[checkversion]\nenabled=false\n[db]\ndefaultlocation={home}\nsavedefaultlocation=2\n"
        file(".config/sqlitebrowser/sqlitebrowser.conf", settings)(home)
        with contextlib.closing(sqlite3.connect(home / path)) as connection:
            for table, rows in tables.items():
                connection.execute(f"create table {table}")
                connection.executemany(
                    f"insert into {table.split()[0]} values ({','.join('?' * len(rows[0]))})", rows
                )
            connection.commit()

    return create


def query(path: Path, sql: str) -> list[tuple[Any, ...]]:
    with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=1)) as connection:
        return connection.execute(sql).fetchall()


def keepassxc_cli(*arguments: str | Path, home: Path, typed: str) -> str:
    environment = {"HOME": str(home), "LANG": "C.UTF-8", "PATH": "/usr/bin"}
    command = ["keepassxc-cli", *arguments]
    return subprocess.run(
        command, input=typed, env=environment, capture_output=True, encoding="utf-8", check=True
    ).stdout


def vault(path: str, password: str, groups: dict[str, list[dict[str, str]]]) -> Setup:
    """A KeePassXC database. An entry has Title, UserName, Password, URL and Notes; the group "" is the root."""

    def create(home: Path) -> None:
        KEEPASSXC(home)
        document = ElementTree.Element("KeePassFile")
        root = ElementTree.SubElement(ElementTree.SubElement(document, "Root"), "Group")
        ElementTree.SubElement(root, "Name").text = "Root"
        for name, entries in groups.items():
            group = ElementTree.SubElement(root, "Group") if name else root
            if name:
                ElementTree.SubElement(group, "Name").text = name
            for fields in entries:
                entry = ElementTree.SubElement(group, "Entry")
                for key, value in fields.items():
                    pair = ElementTree.SubElement(entry, "String")
                    ElementTree.SubElement(pair, "Key").text = key
                    ElementTree.SubElement(pair, "Value").text = value
        source = home / "vault.xml"
        ElementTree.ElementTree(document).write(source, encoding="utf-8")
        keepassxc_cli(
            "import",
            "-q",
            "-p",
            "-t",
            "100",
            source,
            home / path,
            home=home,
            typed=f"{password}\n{password}\n",
        )
        source.unlink()

    return create


def unlock(home: Path, path: str, password: str) -> ElementTree.Element:
    return ElementTree.fromstring(
        keepassxc_cli("export", "-q", home / path, home=home, typed=password + "\n")
    )


def vault_groups(home: Path, path: str, password: str) -> list[str]:
    return sorted(group.findtext("Name", "") for group in unlock(home, path, password).iter("Group"))


def vault_entries(home: Path, path: str, password: str) -> dict[str, dict[str, str]]:
    """Each entry's filled fields, by "Group/Title"."""
    entries = {}
    for group in unlock(home, path, password).iter("Group"):
        for entry in group.findall("Entry"):
            fields = {
                pair.findtext("Key", ""): value
                for pair in entry.findall("String")
                if (value := pair.findtext("Value"))
            }
            name = f"{group.findtext('Name')}/{fields.get('Title')}"
            if name in entries:
                raise AssertionError(f"{name} is there twice")
            entries[name] = fields
    return entries


def files_under(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def texts_under(place: Path) -> dict[str, str]:
    return {name: (place / name).read_text(encoding="utf-8") for name in files_under(place)}


def trimmed_texts_under(place: Path) -> dict[str, str]:
    """Without the line end that some editors add."""
    return {name: text.rstrip("\n") for name, text in texts_under(place).items()}


def ledger(path: str, records: str) -> Setup:
    """A HomeBank file in pounds, around the given accounts, payees, categories and transactions."""
    return file(
        path,
        f"""<?xml version="1.0"?>
<homebank v="1.4" d="050602">
<properties title="Office" curr="1" auto_smode="1" auto_weekday="1"/>
<cur key="1" flags="0" iso="GBP" name="Pound Sterling" symb="£" syprf="1" dchar="." gchar="," frac="2" rate="0" mdate="0"/>
{records}
</homebank>
""",
    )


def elements(path: Path, tag: str) -> list[ElementTree.Element]:
    return list(ElementTree.parse(path).iter(tag))


def osmo_records(home: Path, name: str, tag: str, *fields: str) -> list[tuple[str, ...]]:
    records = elements(home / ".local/share/osmo" / name, tag)
    return [tuple(record.findtext(field, "") for field in fields) for record in records]


def setting(path: Path, section: str, key: str) -> str | None:
    settings = configparser.ConfigParser(interpolation=None)
    settings.read_string(path.read_text(encoding="utf-8"))
    return settings.get(section, key, fallback=None)


def notebook(path: str, nodes: str) -> Setup:
    """A FeatherNotes file, around the given nodes."""
    return file(path, f'<feathernotes txtfont="Monospace,9" nodefont="Sans,9">{nodes}</feathernotes>')


def notebook_pages(path: Path) -> dict[str, str]:
    """Each node's words, without their HTML, by its name."""
    pages = {}
    for node in elements(path, "node"):
        words = re.sub(r"<head>.*</head>|<[^>]*>", "", node.text or "", flags=re.DOTALL)
        pages[node.attrib["name"]] = html.unescape(words).strip()
    return pages
