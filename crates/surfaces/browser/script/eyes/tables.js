// Tells tables of data from tables that only lay a page out.

/** @type {(table: HTMLTableElement) => boolean} */
const isDataTable = oncePerPass((table) => {
  const role = table.getAttribute("role");
  if (role) return ROLES_BY_ARIA.get(role) === "table";
  if (table.tHead) return true;
  const rows = firstRows(table);
  if (rows.some((row) => row.querySelector("table,h1,h2,h3,fieldset,iframe"))) return false;
  if (headerRowOf(table)) return true;
  if (rows.some((row) => row.querySelector(`${TYPED_INPUT},select,textarea`))) return false;
  if (table.caption || rows.some((row) => row.querySelector("th + td"))) return true;
  const width = rows.at(-1)?.cells.length ?? 0;
  const even = rows.filter((row) => row.cells.length === width).length;
  return (
    even >= rows.length - 1 &&
    (width >= 3 ? even >= 3 : width === 2 && even >= 2 && Number(table.getAttribute("border")) > 0)
  );
});

/** @param {HTMLTableElement} table */
function firstRows(table) {
  const rows = [];
  for (let row; rows.length < 12 && (row = table.rows.item(rows.length)); ) rows.push(row);
  return rows;
}

/** The row that names the columns: of `th` cells, or bold where the next is not. @type {(table: HTMLTableElement) => Element | null} */
const headerRowOf = oncePerPass((table) => {
  const [first, second] = firstRows(table).filter((row) => row.cells.length > 1);
  if (!first || first.querySelector(`${TYPED_INPUT},select,textarea`)) return null;
  /** @param {HTMLTableRowElement} row @param {(cell: Element) => boolean} test */
  const allWorded = (row, test) => {
    const worded = [...row.cells].filter((cell) => cell.textContent?.trim());
    return worded.length > 1 && worded.every(test);
  };
  if (allWorded(first, (cell) => cell.localName === "th")) return first;
  return second?.cells.length === first.cells.length && allWorded(first, isBold) && !allWorded(second, isBold)
    ? first
    : null;
});

/** @param {Element} cell */
function isBold(cell) {
  let inner = cell;
  while (inner.firstElementChild && !hasOwnWords(inner)) inner = inner.firstElementChild;
  return Number(sightOf(inner).style.fontWeight) >= 600;
}

/** @param {Element} element */
function tablePartRole(element) {
  const tag = element.localName;
  if (tag !== "td" && tag !== "tr" && tag !== "th" && tag !== "table") return "";
  const table = element.closest("table");
  if (!table || !isDataTable(table)) return "";
  if (tag === "table") return "table";
  if (tag === "tr") return "row";
  return tag === "th" || namesColumn(element) ? "header_cell" : "cell";
}

/** @param {Element} cell */
function namesColumn(cell) {
  const role = cell.getAttribute("role");
  if (role) return role === "columnheader";
  const table = cell.closest("table");
  const row = cell.parentElement;
  if (!table || !row) return false;
  if (row.parentElement === table.tHead || row === headerRowOf(table)) return true;
  return (
    cell.localName === "th" &&
    (cell.getAttribute("scope") === "col" || (row.childElementCount > 1 && !row.querySelector("td")))
  );
}

/**
 * The lowest header above a cell. Going by position needs no arithmetic for spans, pinned columns
 * or columns that are not drawn.
 * @param {{ name: string, box: DOMRect }[]} headers @param {DOMRect} box
 */
function columnAbove(headers, box) {
  const x = box.left + Math.min(box.width / 2, 12);
  return headers.findLast((header) => header.box.left <= x && x < header.box.right)?.name ?? "";
}
