// The results as Markdown.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { basename } from "node:path";
import { binary } from "../product.mjs";
import { browser, installed } from "./settings.mjs";
import { median } from "./turns.mjs";
import { figure, times, verdictOn } from "./verdict.mjs";

/** @typedef {import("./verdict.mjs").Comparison} Comparison */

const PACKAGES = ["@playwright/mcp", "agent-browser", "chrome-devtools-mcp", "gpt-tokenizer"];

const METHOD = `- No model's time is in any figure. Every site is on loopback, so a real site's own time would shrink each ratio.
- Drivers take turns in rotating order, after a warm-up. A figure counts only if the site's record is right.
  For a click that sends nothing, the record is the page's own count of clicks.
- A batch is timed as a whole process, with browser start and sign-in. Steadyhand keeps its evidence; the script keeps none.
- A step is timed until an observation shows its effect. One that does not is **stale**: the driver looks again at once, and the clock runs on.
- The best peer is the best that was never stale without being told what to wait for. If there is none, it is the quickest stale one.
- The MCP peers fill a form in one call. agent-browser does a whole step in one \`batch\` call of its native program, with no MCP between.
- Tokens are o200k_base, for replies only. No driver is told what to look for, or has its output cut short. Playwright MCP's snapshot file counts
  when its reply has no diff. In the claim, agent-browser lists only controls until the last page.
- The large page's clicks are on rows near the top.
- The untuned app is kept out of all work on Steadyhand's speed.`;

/** @param {Comparison[]} comparisons */
export function summary(comparisons) {
  const rows = comparisons.flatMap((comparison, index) => {
    const { group, title, unit, target, limit } = comparison;
    const { ours, peer, ratio, met } = verdictOn(comparison);
    const row = [
      title,
      ours &&
        (limit
          ? `at most ${figure(Math.max(...ours.values))} ${unit}`
          : `${figure(median(ours.values))} ${unit}`),
      peer && `${figure(median(peer.values))} (${peer.driver.name}${peer.stale ? "; stale" : ""})`,
      ratio && times(ratio),
      target ? times(target) : `under ${limit} ${unit}`,
      met === undefined ? "" : met ? "yes" : "**no**",
    ];
    return group === comparisons[index - 1]?.group ? [row] : [[`**${group}**`], row];
  });
  return table(["Measure", "Steadyhand", "Best peer", "Ratio", "Target", "Met"], rows);
}

/** @param {Comparison} comparison */
export function details({ group, title, unit, series }) {
  const rows = series.map(({ driver, values, stale, fault }) =>
    fault
      ? [driver.name, `failed: ${fault.replace(/[\s|]+/g, " ").slice(0, 200)}`]
      : [
          driver.name,
          ...[median(values), Math.min(...values), Math.max(...values)].map(figure),
          values.length,
          stale,
        ],
  );
  const heads = ["Driver", `Median, ${unit}`, "Lowest", "Highest", "Readings", "Stale"];
  return `### ${group}: ${title}\n\n${table(heads, rows)}`;
}

/**
 * @param {Comparison[]} comparisons
 * @param {{ command: string, minutes: number, load: number }} run
 */
export function page(comparisons, { command, minutes, load }) {
  /** @param {string} program */
  const version = (program) => execFileSync(program, ["--version"], { stdio: "pipe" }).toString().trim();
  /** @param {string} manifest */
  const release = (manifest) => {
    const { name, version } = JSON.parse(readFileSync(manifest, "utf8"));
    return `${name} ${version}`;
  };
  // The script's Playwright is the one in bench/, not the one that Playwright MCP brings.
  const playwright = createRequire(new URL("..", import.meta.url)).resolve("playwright-core/package.json");
  const versions = [
    version(binary),
    ...[playwright, ...PACKAGES.map((name) => installed(`${name}/package.json`))].map(release),
    `Node ${process.versions.node}`,
  ];
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}`;
  const facts = [
    ["Command", `\`${command}\`, ${figure(minutes)} minutes, on ${new Date().toISOString().slice(0, 10)}`],
    ["Machine", `${machine}; load ${load.toFixed(1)} at the start`],
    ["Browser, for all", `${version(browser)} (${basename(browser)})`],
    ["Versions", versions.join(", ")],
  ];
  return `${[
    "# Speed beside the peers",
    "`make bench` writes this page. A ratio is how many times faster, or smaller, Steadyhand is than the best peer.",
    "![Each ratio beside its target](speed.svg)",
    summary(comparisons),
    "## This run",
    table(["Item", "Value"], facts),
    "## Method",
    METHOD,
    "## Every driver",
    ...comparisons.map(details),
  ].join("\n\n")}\n`;
}

/**
 * @param {string[]} heads
 * @param {unknown[][]} rows
 */
function table(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${heads.map((_, column) => cells[column] ?? "").join(" | ")} |`).join("\n");
}
