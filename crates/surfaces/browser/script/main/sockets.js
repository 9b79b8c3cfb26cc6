// Holds each WebSocket frame until the driver has answered. Runs in pages and workers.

/** @typedef {{ act: () => void, verdict?: boolean }} Outgoing */

/** Each socket's frames, and its closing, in the order the page gave them. */
const outgoing = /** @type {WeakMap<WebSocket, Outgoing[]>} */ (new WeakMap());
const undecided = /** @type {Map<number, { socket: WebSocket, frame: Outgoing }>} */ (new Map());
let lastSerial = 0;

/** @param {WebSocket} socket */
function flush(socket) {
  const queue = outgoing.get(socket) ?? [];
  while (queue[0]?.verdict !== undefined) {
    const next = queue.shift();
    if (next?.verdict) next.act();
  }
}

/**
 * @param {WebSocket} socket
 * @param {Outgoing} item
 */
function enqueue(socket, item) {
  if (!outgoing.has(socket)) outgoing.set(socket, []);
  outgoing.get(socket)?.push(item);
  flush(socket);
}

/**
 * A copy, since the page may reuse its buffer while the frame is held.
 * @param {any} data
 * @returns {string | Blob | Uint8Array}
 */
function snapshot(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  const kind = Object.prototype.toString.call(data);
  if (kind === "[object ArrayBuffer]") return new Uint8Array(data).slice();
  return kind === "[object Blob]" || kind === "[object File]" ? data : String(data);
}

/** @param {Uint8Array} bytes */
function base64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

if (world.WebSocket) {
  const { prototype } = WebSocket;
  intercept(prototype, "send", (send, socket, args) => {
    // Unless the socket is open, the browser throws or discards, whatever the frame.
    if (socket.readyState !== 1) return apply(send, socket, [""]);
    const data = snapshot(args[0]);
    const frame = { act: () => apply(send, socket, [data]), verdict: undefined };
    const heading = { kind: "frame", url: socket.url, serial: ++lastSerial };
    undecided.set(heading.serial, { socket, frame });
    enqueue(socket, frame);
    if (typeof data === "string")
      report({ ...heading, text: new TextDecoder().decode(new TextEncoder().encode(data)) });
    else if (data instanceof Uint8Array) report({ ...heading, base64: base64(data) });
    else {
      data.arrayBuffer().then(
        (buffer) => report({ ...heading, base64: base64(new Uint8Array(buffer)) }),
        () => report(heading),
      );
    }
  });
  intercept(prototype, "close", (close, socket, args) =>
    enqueue(socket, { act: () => apply(close, socket, args), verdict: true }),
  );
  world.WebSocket = prototype.constructor = new Proxy(WebSocket, {
    construct(original, args, subclass) {
      const socket = construct(original, args, subclass);
      report({ kind: "socket", url: socket.url });
      return socket;
    },
  });
}

/**
 * @param {string} token Known to the driver and not to the page.
 * @param {number} serial
 * @param {boolean} send
 * @returns {boolean} Whether the socket could still take it.
 */
driverCalls.decideFrame = (token, serial, send) => {
  const held = undecided.get(serial);
  if (token !== DRIVER_TOKEN || !held) return false;
  undecided.delete(serial);
  const open = held.socket.readyState === 1;
  held.frame.verdict = send;
  flush(held.socket);
  return open;
};
