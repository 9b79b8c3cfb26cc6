"""Jobs that find a spreadsheet's cells by what they hold. They were written with the reader, and measure nothing."""

from job import Jobs, Result, same
from office_apps import workbook, workbook_cells

JOBS = Jobs()

# The first match for "Bolt" and for "Quantity" is not the one that is meant.
PARTS: list[list[str | float]] = [
    ["Part", "Quantity", "Shelf"],
    ["Bolt cutter", 2, "Quantity unchecked"],
    ["Bolt", 40, "North"],
    ["Washer", 75, "South"],
]
FILE = "$HOME/Documents/stock.gnumeric"
STOCK = workbook("Documents/stock.gnumeric", {"Stock": PARTS, "Last year": [["Quantity", "Bolt"]]})


def has_changed(result: Result, **changes: str) -> None:
    cells = {f"{'ABC'[x]}{y + 1}": str(value) for y, row in enumerate(PARTS) for x, value in enumerate(row)}
    filled = {address: text for address, text in (cells | changes).items() if text}
    sheets = {"Stock": filled, "Last year": {"A1": "Quantity", "B1": "Bolt"}}
    same(workbook_cells(result.home / "Documents/stock.gnumeric"), sheets)


@JOBS.add(STOCK, stock=FILE, part="Bolt", quantity="38")
def set_by_heading(result: Result) -> None:
    has_changed(result, B3="38")


@JOBS.add(STOCK, stock=FILE, part="Bolt")
def read_by_heading(result: Result) -> None:
    same(result.outputs, {"shelf": "North"})


@JOBS.add(STOCK, stock=FILE, part="Washer", quantity="70")
def cell_alongside(result: Result) -> None:
    has_changed(result, B4="70")


@JOBS.add(STOCK, stock=FILE, part="Bolt", shelf="East")
def same_row(result: Result) -> None:
    has_changed(result, C3="East")


@JOBS.add(STOCK, stock=FILE, part="Nut", quantity="12", shelf="West")
def first_empty_row(result: Result) -> None:
    has_changed(result, A5="Nut", B5="12", C5="West")


@JOBS.add(STOCK, stock=FILE, part="Nut", quantity="12", shelf="West")
def first_empty_cell(result: Result) -> None:
    has_changed(result, A5="Nut", B5="12", C5="West")


@JOBS.add(STOCK, stock=FILE)
def shift_click(result: Result) -> None:
    has_changed(result, B2="", B3="", C2="", C3="")


@JOBS.add(STOCK, stock=FILE)
def several_columns(result: Result) -> None:
    has_changed(result, **{f"{column}{row}": "" for column in "BC" for row in range(1, 5)})
