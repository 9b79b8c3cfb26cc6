"""Makes and reads the files of Gnumeric and Gnote, and settles Geany and PCManFM-Qt."""

import gzip
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from job import Setup, file

GNUMERIC = "http://www.gnumeric.org/v10.dtd"
TOMBOY = "http://beatniksoftware.com/tomboy"

# Geany's built-in terminal would start a shell.
GEANY = file(".config/geany/geany.conf", "[VTE]\nload_vte=false\n")
# With no desktop to name an icon theme, the toolbar and the files would have no icons.
PCMANFM = file(".config/pcmanfm-qt/default/settings.conf", "[System]\nFallbackIconThemeName=Adwaita\n")


def workbook(path: str, sheets: Mapping[str, Sequence[Sequence[str | float]]]) -> Setup:
    """A Gnumeric file, from each sheet's rows. Text that begins with = is a formula."""

    def cell(row: int, column: int, value: str | float) -> str:
        kind = ' ValueType="60"' if isinstance(value, str) else ' ValueType="40"'
        if str(value).startswith("="):
            kind = ""
        return f'<gnm:Cell Row="{row}" Col="{column}"{kind}>{escape(str(value))}</gnm:Cell>'

    index = "".join(f"<gnm:SheetName>{escape(name)}</gnm:SheetName>" for name in sheets)
    body = "".join(
        f'<gnm:Sheet><gnm:Name>{escape(name)}</gnm:Name><gnm:Cols DefaultSizePts="100"/><gnm:Cells>'
        + "".join(cell(y, x, value) for y, row in enumerate(rows) for x, value in enumerate(row))
        + "</gnm:Cells></gnm:Sheet>"
        for name, rows in sheets.items()
    )
    return file(
        path,
        f'<?xml version="1.0" encoding="UTF-8"?>\n<gnm:Workbook xmlns:gnm="{GNUMERIC}">'
        f"<gnm:SheetNameIndex>{index}</gnm:SheetNameIndex>"
        f'<gnm:Geometry Width="900" Height="450"/><gnm:Sheets>{body}</gnm:Sheets></gnm:Workbook>\n',
    )


def workbook_cells(path: Path) -> dict[str, dict[str, str]]:
    """Each sheet's filled cells, by addresses such as "B2". Columns go up to Z."""
    data = path.read_bytes()
    document = ElementTree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    return {
        sheet.findtext(f"{{{GNUMERIC}}}Name", ""): {
            f"{chr(ord('A') + int(cell.attrib['Col']))}{int(cell.attrib['Row']) + 1}": cell.text
            for cell in sheet.iter(f"{{{GNUMERIC}}}Cell")
            if cell.text
        }
        for sheet in document.iter(f"{{{GNUMERIC}}}Sheet")
    }


def gnote(notes: Mapping[str, str]) -> Setup:
    def write(home: Path) -> None:
        for number, (title, words) in enumerate(notes.items()):
            when = f"2024-05-0{number + 1}T09:00:00.000000Z"
            file(
                f".local/share/gnote/00000000-0000-4000-8000-00000000000{number}.note",
                f'<?xml version="1.0"?>\n<note version="0.3" xmlns="{TOMBOY}"><title>{title}</title>'
                f'<text xml:space="preserve"><note-content version="0.1">{title}\n\n{words}</note-content></text>'
                f"<last-change-date>{when}</last-change-date><create-date>{when}</create-date></note>\n",
            )(home)

    return write
