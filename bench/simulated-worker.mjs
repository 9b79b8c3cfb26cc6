// A worker with no browser. It speaks the real protocol, and plays a form that files whatever it is sent.

import { randomBytes } from "node:crypto";
import { WebSocket } from "undici";

const POLL_MS = 10_000;
const ABILITIES = { holds_requests: true, gives_tree: true };
export const FORM = "https://form.invalid/new";

const JPEG_START = Buffer.from([0xff, 0xd8, 0xff]);
const SCREENSHOT_BYTES = 30_000;

/** @param {() => void} onFiled */
function surface(onFiled) {
  /** @type {object[]} */
  const unsent = [];
  /** @type {Map<number, (answer: unknown) => void>} */
  const awaited = new Map();
  let wake = () => {};
  let [document, value, isFiled, asks] = [0, "", false, 0];

  /** @param {object} message */
  function tell(message) {
    unsent.push(message);
    wake();
  }

  async function submit() {
    const id = ++asks;
    const request = {
      id,
      method: "POST",
      url: new URL("/save", FORM),
      resource: "page",
      headers: [],
      body: `serial=${value}`,
      fields: [{ name: "serial", value }],
      unreadable: false,
      redirected_from: null,
    };
    tell({ type: "ask", id, ask: { about: "request", request } });
    if ((await new Promise((resolve) => awaited.set(id, resolve))) !== "Commit") return;
    onFiled();
    [document, isFiled] = [document + 1, true];
    const reply = { answered: { status: 200, location: null, retry_after: null } };
    tell({ type: "event", event: { Replied: { request: id, reply } } });
  }

  /** @param {any} action */
  async function act(action) {
    if (action.kind === "navigate") [document, value, isFiled] = [document + 1, "", false];
    if (action.kind === "set") value = action.value.value.text;
    if (action.kind === "click") await submit();
    return { ok: { shown: value } };
  }

  function page() {
    const form = [
      { role: "textbox", name: "Serial", value },
      { role: "button", name: "Submit" },
    ];
    const nodes = isFiled ? [{ role: "text", name: `Claim number: WC-${value}` }] : form;
    const numbered = nodes.map((node, index) => ({ ...node, target: document * 10 + index }));
    return { url: FORM, title: "Claims", status: 200, busy: false, document, nodes: numbered };
  }

  /** @type {Record<string, (ask: any) => unknown>} */
  const commands = {
    observe: page,
    act: ({ actions }) => Promise.all(actions.map(act)),
    read_back: ({ fields }) => fields.map(() => "Holds"),
    has_changed: () => false,
    screenshot: () => Buffer.concat([JPEG_START, randomBytes(SCREENSHOT_BYTES)]).toString("base64"),
  };

  return {
    /** @param {any[]} messages */
    send(messages) {
      for (const { type, id, ask, answer } of messages) {
        if (type === "answer") awaited.get(id)?.(answer.ok);
        if (type === "ask")
          Promise.resolve(commands[ask.do]?.(ask) ?? null).then((ok) =>
            tell({ type: "answer", id, answer: { ok } }),
          );
      }
    },
    async poll() {
      if (!unsent.length)
        await new Promise((resolve) => {
          const timer = setTimeout(resolve, POLL_MS).unref();
          wake = () => resolve(clearTimeout(timer));
        });
      return unsent.splice(0);
    },
  };
}

/** @param {string} server @param {string} token @param {string} host @param {() => void} onFiled */
export function simulateWorker(server, token, host, onFiled) {
  const query = new URLSearchParams({ version: "9999.0.0", host, account: "nobody", platform: "simulated" });
  const socket = new WebSocket(`${server}api/v1/worker?${query}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  let open = surface(onFiled);

  /** @param {any} call */
  function obey({ call, messages }) {
    if (call === "open") open = surface(onFiled);
    if (call === "open") return { surface: host, abilities: ABILITIES };
    if (call === "send") open.send(messages);
    return call === "poll" ? open.poll() : null;
  }

  socket.onmessage = async ({ data }) => {
    const [head, body] = data.split("\n", 2);
    const { frame, id } = JSON.parse(head);
    if (frame === "pulse") socket.send(data);
    if (frame !== "call") return;
    const ok = await obey(JSON.parse(body));
    socket.send(`${JSON.stringify({ frame: "answer", id })}\n${JSON.stringify({ ok })}`);
  };
  return socket;
}
