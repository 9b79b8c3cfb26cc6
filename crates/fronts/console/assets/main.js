// Finds out who is signed in, and shows the page that the address names.

import { get, Refusal } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { listen } from "./lib/live.js";
import { match, startRouting } from "./lib/router.js";
import { accountPage } from "./pages/account.js";
import { activityPage } from "./pages/activity.js";
import { agentPage } from "./pages/agent.js";
import { agentPublishPage } from "./pages/agent-publish.js";
import { agentTriggersPage } from "./pages/agent-triggers.js";
import { auditPage } from "./pages/audit.js";
import { batchPage } from "./pages/batch.js";
import { batchesPage } from "./pages/batches.js";
import { chatPage } from "./pages/chat.js";
import { conversationPage } from "./pages/conversation.js";
import { credentialsPage } from "./pages/credentials.js";
import { machinePage } from "./pages/machine.js";
import { machinesPage } from "./pages/machines.js";
import { mcpServersPage } from "./pages/mcp-servers.js";
import { newToolPage } from "./pages/new-tool.js";
import { peoplePage } from "./pages/people.js";
import { reviewsPage } from "./pages/reviews.js";
import { runPage } from "./pages/run.js";
import { policyPage, settingsPage } from "./pages/settings.js";
import { signInPage } from "./pages/sign-in.js";
import { startPage } from "./pages/start.js";
import { toolSettingsPage } from "./pages/tool-settings.js";
import { toolSharingPage } from "./pages/tool-sharing.js";
import { toolSheetPage } from "./pages/tool-sheet.js";
import { toolStepsPage } from "./pages/tool-steps.js";
import { toolVersionsPage } from "./pages/tool-versions.js";
import { toolsPage } from "./pages/tools.js";
import { shell } from "./parts/shell.js";
import { button, empty, header, linkButton, loading, messageOf, toast, toasts } from "./parts/ui.js";

/** Each address, its page, and the menu's link for it where that is another. @type {[string, (visit: Visit) => Promise<Child>, string?][]} */
const ROUTES = [
  ["/", toolsPage],
  ["/start", startPage, "/"],
  ["/tools/new", newToolPage, "/"],
  ["/agents/:agent", agentPage, "/"],
  ["/chat/:agent", chatPage, "/"],
  ["/agents/:agent/tools/:id", toolStepsPage, "/"],
  ["/agents/:agent/tools/:id/sheet", toolSheetPage, "/"],
  ["/agents/:agent/tools/:id/settings", toolSettingsPage, "/"],
  ["/agents/:agent/tools/:id/sharing", toolSharingPage, "/"],
  ["/agents/:agent/tools/:id/versions", toolVersionsPage, "/"],
  ["/agents/:agent/publish", agentPublishPage, "/"],
  ["/agents/:agent/triggers", agentTriggersPage, "/"],
  ["/agents/:agent/mcp-servers", mcpServersPage, "/"],
  ["/batches", batchesPage],
  ["/agents/:agent/batches/:id", batchPage, "/batches"],
  ["/reviews", reviewsPage],
  ["/activity", activityPage],
  ["/agents/:agent/activity", activityPage, "/activity"],
  ["/agents/:agent/conversations/:id", conversationPage, "/activity"],
  ["/agents/:agent/runs/:id", runPage, "/activity"],
  ["/machines", machinesPage],
  ["/machines/:id", machinePage, "/machines"],
  ["/pools/:id", machinePage, "/machines"],
  ["/credentials", credentialsPage],
  ["/account", accountPage],
  ["/people", peoplePage],
  ["/policy", policyPage],
  ["/settings", settingsPage],
  ["/audit", auditPage],
];

const main = h("main", { tabindex: -1 });
let leaving = new AbortController();

/** @param {unknown} error */
function failurePage(error) {
  const status = error instanceof Refusal ? error.status : 0;
  const title = { 403: "This page is not for your role", 404: "Nothing is here" }[status];
  const way = title ? linkButton("Go to your tools", "/") : button("Try again", () => location.reload());
  return [
    header(title ?? "This page could not be shown"),
    h("div", "card", empty("warn", "", messageOf(error), way)),
  ];
}

/** @returns {Promise<Child>} */
async function noPage() {
  throw new Refusal({ code: "NOT_FOUND", status: 404, message: "No page has this address. Check the link." });
}

/** @param {Child} page */
function present(page) {
  fill(main, page);
  document.title = `${main.querySelector("h1")?.textContent} · Steadyhand`;
}

/** @param {Person} me @param {(section: string) => void} mark */
async function showPage(me, mark) {
  const isFirst = !main.hasChildNodes();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [pattern, page, section] = ROUTES.find(([pattern]) => match(pattern)) ?? ["", noPage];
  mark(section ?? pattern);
  for (const open of document.querySelectorAll("dialog")) open.close();
  toasts.querySelector(".bad")?.remove();
  // A quick page takes the last one's place with no flash between.
  const slow = setTimeout(() => signal.aborted || fill(main, loading()), 200);
  const visit = { at: match(pattern) ?? {}, query: new URLSearchParams(location.search), me, signal };
  const drawn = await page(visit).catch(failurePage);
  clearTimeout(slow);
  if (signal.aborted) return;
  present(drawn);
  scrollTo(0, 0);
  if (!isFirst) main.focus({ preventScroll: true });
}

/** @param {Person} me */
function enter(me) {
  const { parts, mark } = shell(me, fill(main));
  fill(document.body, parts, toasts).className = "inside";
  addEventListener("signedout", () => location.reload(), { once: true });
  addEventListener("unhandledrejection", ({ reason }) => toast(messageOf(reason), "bad"));
  document.addEventListener("visibilitychange", listen);
  listen();
  startRouting(() => showPage(me, mark));
}

fill(document.body, main, toasts);
try {
  /** @param {Refusal} error */
  const nobody = (error) => (error.status === 401 ? null : Promise.reject(error));
  const me = match("/sign-in") ? null : await get("/me").catch(nobody);
  if (me) enter(me);
  else present(await signInPage(enter));
} catch (error) {
  present(failurePage(error));
}
