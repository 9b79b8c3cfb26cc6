// Words for a control that shows only a picture.

const WORDS_BY_GLYPH = invertLists({
  more: "⋮ ⋯ … ... ••• ··· ︙ ⠇",
  menu: "☰ ≡",
  close: "× ✕ ✖ ✗ ✘ ╳ ❌ ⨯",
  add: "+ ＋ ➕",
  remove: "− ➖",
  search: "🔍 🔎 ⌕",
  settings: "⚙",
  edit: "✎ ✏ ✐ 🖉 📝",
  delete: "🗑",
  next: "› » → ▶ ❯ > >>",
  previous: "‹ « ← ◀ ❮ < <<",
  expand: "▾ ▼ ⌄",
  collapse: "▴ ▲",
  confirm: "✓ ✔ ✅",
  star: "★ ☆ ⭐",
  help: "? ❓",
  information: "ℹ ⓘ",
  notifications: "🔔",
  account: "👤",
  home: "🏠 ⌂",
  calendar: "📅 📆 🗓",
  download: "⬇ ⤓ 📥",
  attach: "📎",
  print: "🖨 ⎙",
  refresh: "↻ ⟳ 🔄",
  save: "💾",
  mail: "✉ 📧",
});

/** What a picture is commonly taken to mean. */
const MEANINGS_BY_PICTURE = invertLists({
  more: "ellipsis dots kebab meatballs overflow",
  menu: "bars hamburger burger",
  close: "times xmark cross",
  add: "plus",
  search: "magnifier magnifying loupe",
  settings: "cog cogs gear",
  edit: "pencil pen",
  delete: "trash bin",
  notifications: "bell",
  account: "user person avatar",
  attach: "paperclip",
  save: "floppy",
});

const FILLER_WORDS = new Set(
  "icon icons ico btn button img image images svg png gif jpg solid regular outline outlined fill filled small large vert horiz".split(
    " ",
  ),
);

/** @param {string} text */
function glyphWord(text) {
  return WORDS_BY_GLYPH.get(text.replace(/[\ufe0f\s]/g, "")) ?? "";
}

/** @param {string | null} identifier */
function pictureWords(identifier) {
  return identifierWords(identifier)
    .filter((word) => word.length > 2 && !FILLER_WORDS.has(word))
    .join(" ");
}

/** @param {string | null} address */
function fileWords(address) {
  return !address || address.startsWith("data:")
    ? ""
    : pictureWords(address.replace(/\?.*|\.\w+$/g, "").replace(/.*[/#]/, ""));
}

/** Best first. @param {Element} control */
function iconWords(control) {
  const stated = [];
  const inferred = [glyphWord(drawnText(control))];
  const classes = [];
  for (const part of [control, ...drawnQuery(control, ":not(svg *),title,use").slice(0, 12)]) {
    const tag = part.localName;
    if (part !== control && tag !== "title" && sightOf(part.closest("svg") ?? part).showing !== "shown")
      continue;
    stated.push(
      part.getAttribute("title"),
      part.getAttribute("alt"),
      tag === "title" ? part.textContent : "",
    );
    if (tag === "use") inferred.push(fileWords(part.getAttribute("href") ?? part.getAttribute("xlink:href")));
    else if (part.hasAttribute("src")) inferred.push(fileWords(part.getAttribute("src")));
    else if (isLigature(part)) inferred.push(pictureWords(part.textContent));
    else if (!(part instanceof SVGElement)) {
      const { backgroundImage, content } = sightOf(part).style;
      inferred.push(fileWords(/url\("(.*?)"/.exec(backgroundImage + content)?.[1] ?? null));
      inferred.push(glyphWord(getComputedStyle(part, "::before").content.slice(1, -1)));
    }
    inferred.push(
      pictureWords(
        part.getAttribute("data-icon") ?? (tag.includes("icon") ? part.getAttribute("name") : null),
      ),
    );
    classes.unshift(pictureWords(part.getAttribute("class")));
  }
  const words = [...inferred, ...classes].filter(Boolean);
  const meanings = words.flatMap((phrase) =>
    phrase.split(" ").flatMap((word) => MEANINGS_BY_PICTURE.get(word) ?? []),
  );
  return [...stated.map(tidyText), ...meanings, ...words].filter(Boolean);
}
