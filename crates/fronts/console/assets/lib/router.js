// Moves between pages without loading the document again.

/** @type {() => void} */
let show = () => {};
let hasUnsavedWork = () => false;
let shownAddress = "";

const here = () => location.pathname + location.search;
const mayLeave = () =>
  !hasUnsavedWork() || confirm("Leave this page, and lose the changes that you have not saved?");

/** Draws the page at this address afresh. */
export function reload() {
  hasUnsavedWork = () => false;
  shownAddress = here();
  show();
}

/** @param {string} address */
export function go(address) {
  if (!mayLeave()) return;
  history.pushState(null, "", address);
  reload();
}

/** Changes the address and not the page. @param {string} address */
export function rename(address) {
  history.replaceState(null, "", address);
  shownAddress = here();
}

/** @param {() => boolean} isUnsaved */
export function guard(isUnsaved) {
  hasUnsavedWork = isUnsaved;
}

/** The parts of this address that `pattern` calls `:name`, if it fits. @param {string} pattern */
export const match = (pattern) => {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[\\w-]+)")}/?$`).exec(location.pathname);
  return found && { ...found.groups };
};

/** @param {() => void} draw */
export function startRouting(draw) {
  show = draw;
  addEventListener("popstate", () => (mayLeave() ? reload() : history.pushState(null, "", shownAddress)));
  addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    const address = (link && !link.target && link.getAttribute("href")) || "";
    const isPlain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!isPlain || !address.startsWith("/") || address.startsWith("/api/")) return;
    event.preventDefault();
    go(address);
  });
  reload();
}
