// The difference between two texts, by their longest common run of lines.

/** @param {string} before @param {string} after @returns {{change: "same" | "added" | "removed", line: string}[]} */
export function diff(before, after) {
  const [old, now] = [before, after].map((text) => (text ? text.trimEnd().split("\n") : []));
  const common = Array.from({ length: old.length + 1 }, () => new Uint32Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      common[i][j] =
        old[i] === now[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  /** @type {ReturnType<typeof diff>} */
  const lines = [];
  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    if (old[i] === now[j]) {
      lines.push({ change: "same", line: old[i++] });
      j++;
    } else if (i < old.length && (j === now.length || common[i + 1][j] >= common[i][j + 1])) {
      lines.push({ change: "removed", line: old[i++] });
    } else {
      lines.push({ change: "added", line: now[j++] });
    }
  }
  return lines;
}
