// Which text is a message, and whether it looks like good or bad news. Its words play no part.

const LONGEST_MESSAGE = 600;

/** @param {string} words */
function toneOfMarkup(words) {
  if (/error|invalid|danger|\bfail|\berr\b|\bnegative\b|\bcritical\b/.test(words)) return "error";
  if (/warn|caution/.test(words)) return "warning";
  return /success|\bpositive\b/.test(words) ? "success" : "";
}

/** @param {Rgba} colour @param {number} vivid The least difference between its channels that counts as a colour. */
function toneOfColour([red, green, blue, alpha], vivid) {
  const spread = Math.max(red, green, blue) - Math.min(red, green, blue);
  if (alpha < 0.05 || spread < vivid) return "";
  if (green > red && green > blue)
    return green - blue > spread * 0.3 && green - red > spread * 0.3 ? "success" : "";
  if (red < green || red < blue) return "";
  const hue = (60 * (green - blue)) / spread;
  if (hue < -22) return "";
  return hue <= 16 ? "error" : hue >= 28 ? "warning" : "";
}

/** The tone ("" for none) if its role or markup makes it a message. @type {(element: Element) => string | null} */
const messageLook = oncePerPass((element) => {
  const role = element.getAttribute("role");
  const live =
    role === "alert" || role === "status" || /polite|assertive/.test(element.getAttribute("aria-live") ?? "");
  const words = markupWords(element);
  if (!live && !words) return null;
  const tone = toneOfMarkup(words);
  if (!live && !tone && !/\b(toast|alert|flash|snackbar|notice|notification|feedback)\b/.test(words))
    return null;
  if (
    element.matches(`${ANY_CONTROL},body,form,tr`) ||
    labelsWhatFollows(element) ||
    !isBrief(element, role === "alert" ? 5000 : LONGEST_MESSAGE)
  )
    return null;
  if (
    element.querySelector(`${ANY_FIELD},table,[role=row]`) ||
    [...element.querySelectorAll("label")].some(labelsWhatFollows)
  )
    return null;
  const { style } = sightOf(element);
  return tone || toneOfColour(rgbaOf(style.backgroundColor), 10) || toneOfColour(inkOf(element), 50);
});

/** A field's own label may turn red, while an error written as a label comes after its field. @param {Element} element */
function labelsWhatFollows(element) {
  const field = element.localName === "label" ? referredTo(element, "for")[0] : undefined;
  if (!field) return false;
  return (
    field.matches("[type=checkbox],[type=radio]") ||
    (element.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0
  );
}

/** Red or green words among others that are not. @param {Element} element @param {string} text */
function toneOfPlainText(element, text) {
  const tone =
    toneOfColour(inkOf(element), 60) || toneOfColour(rgbaOf(sightOf(element).style.backgroundColor), 16);
  if (!tone || tone === "warning" || text.length > 300 || !/\p{L}{2}/u.test(text)) return "";
  if (isRequiredNote(text) || /[:*]$/.test(text)) return "";
  return toneOfColour(rgbaOf(sightOfPage().color), 60) === tone ? "" : tone;
}

/** An asterisk, or the footnote that explains it. @param {string} text */
function isRequiredNote(text) {
  return (
    !HAS_LETTER.test(text) ||
    /^\(?\*\)?\s*(=|indicates|denotes|marks|required|mandatory)|(with|by)( an?)? \(?\*/i.test(text)
  );
}
