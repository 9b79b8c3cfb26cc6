import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { whileBusy } from "./ui.js";

export const SHEETS = ".xlsx,.xlsm,.csv,.tsv,.jsonl";

/** A place to drop a sheet, or to choose one. @param {(file: File) => Promise<unknown>} take */
export function sheetDrop(take) {
  /** @param {FileList | null | undefined} files */
  const accept = (files) => files?.length && whileBusy(zone, () => take(files[0]));
  /** @type {HTMLInputElement} */
  const picker = h("input", {
    type: "file",
    accept: SHEETS,
    class: "unseen",
    async onchange() {
      await accept(picker.files);
      // So that the same file can be chosen again, once it is put right.
      picker.value = "";
    },
  });
  /** @param {DragEvent} event */
  function drag(event) {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") accept(event.dataTransfer?.files);
  }
  /** @type {HTMLElement} */
  const zone = h(
    "label",
    { class: "drop", ondragover: drag, ondragleave: drag, ondrop: drag },
    picker,
    h("span", "emblem", icon("upload")),
    h("strong", "", "Drop a sheet here, or choose one"),
    h("small", "", "Excel or CSV, with a row of headers. Nothing runs yet."),
  );
  return zone;
}
