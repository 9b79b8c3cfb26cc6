// Takes passwords and one-time codes out of a survey, before it leaves the page.

const PASSWORD_WORDS = /pass ?(word|wort|phrase)|kennwort|mot de passe|contraseña/i;
const CODE_WORDS =
  /one.?time.?(code|pass|pin)|\b(t?otp|2fa|mfa|passcode)\b|two.?(factor|step)|authenticator|(verification|authentication|security|digit|recovery|backup|sms) code/i;
const CODE_WAS_SENT = /(sent|texted|e-?mailed)\b.{0,40}\bcode|\bcode\b.{0,40}\b(sent|texted|e-?mailed)/i;
/** The same for every secret, so that not even its length is told. */
const BULLETS = "••••••••";

/** @param {any[]} nodes */
function hideSecrets(nodes) {
  const boxes = nodes.filter((node) => /^(text|combo)box$/.test(node.role) && node.kind !== "search");
  const digits = boxes.filter((box) => box.max_length === 1);
  const asksForCode = () =>
    nodes.some((node) => CODE_WORDS.test(node.name ?? "") || CODE_WAS_SENT.test(node.name ?? ""));
  const secrets = new Set();
  for (const box of boxes) {
    const words = [box.name, box.field, box.autocomplete, ...(box.aliases ?? [])].join(" ");
    const isCode =
      CODE_WORDS.test(words) ||
      (digits.length >= 4 && digits.includes(box)) ||
      (boxes.length === 1 && /code|token|pin/i.test(words) && asksForCode());
    if (isCode) box.autocomplete = "one-time-code";
    else if (box.kind !== "multiline" && PASSWORD_WORDS.test(words)) box.kind = "password";
    if (!box.value || (!isCode && box.kind !== "password")) continue;
    secrets.add(/** @type {HTMLInputElement | null} */ (elementOf(box.target))?.value ?? box.value);
    box.value = BULLETS;
  }
  // "Show password" may copy it into other text.
  for (const node of nodes) {
    if (node.value?.length > 3 && secrets.has(node.value)) node.value = BULLETS;
    if (node.role === "text" && node.name?.length > 3 && secrets.has(node.name)) node.name = BULLETS;
  }
}
