// Any test site, fresh, in a scratch folder.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { adminer } from "./adminer.mjs";
import { django } from "./django.mjs";
import { dokuwiki } from "./dokuwiki.mjs";
import { portal } from "./portal.mjs";
import { roundup } from "./roundup.mjs";

/**
 * @typedef {{ kind: string } & Record<string, any>} Entry One record. Those that a site holds have an `id`.
 *
 * @typedef {object} Site
 * @property {string} url
 * @property {string} username
 * @property {string} password
 * @property {Record<string, { key: string, blank: object }>} kinds
 *   For each kind of record, the field that names one, and what a form that is left alone stores.
 * @property {() => Promise<Entry[]>} records
 * @property {(entry: Entry, old?: Entry) => Promise<void>} enter Adds a record, or changes `old`.
 * @property {() => Promise<unknown>} stop
 */

/** @type {Record<string, (folder: string) => Promise<Site>>} */
const SITES = { portal, django, adminer, dokuwiki, roundup };

/**
 * @template T
 * @param {string} name
 * @param {Entry[]} seed Entered before `work` starts.
 * @param {(site: Site, folder: string) => Promise<T>} work
 */
export async function withSite(name, seed, work) {
  const folder = mkdtempSync(join(tmpdir(), "steadyhand-bench-"));
  let site;
  try {
    site = await SITES[name](folder);
    for (const entry of seed) await site.enter(entry);
    return await work(site, folder);
  } finally {
    await site?.stop();
    rmSync(folder, { recursive: true, maxRetries: 3 });
  }
}
