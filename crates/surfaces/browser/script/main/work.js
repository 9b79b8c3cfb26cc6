// Keeps track of the timers and requests that the page has under way, and of what caused each.
//
// Work has the cause of the task that started it. Work that keeps coming back with no input in
// between is a poll or a clock, and has none.

/** @typedef {"load" | "action" | "none"} Cause */
/**
 * @typedef {object} Work
 * @property {Cause} cause
 * @property {string} signature The same for each round of a poll.
 * @property {number} since
 * @property {number} blocks For how long it holds up settling.
 * @property {number} [delay] A timer's.
 * @property {() => void} [hasten] Makes a timer fire in the next task.
 */

/** Nothing older or longer than this counts as set off by an action. */
const HORIZON = 10_000;
/** Timers this short drive animations and schedulers. */
const TICK = 50;
/** The longest timer that settling waits for: a debounce, but no toast's dismissal. */
const LONGEST_TIMER = { load: 100, action: 600, none: 0 };
const LONGEST_REQUEST = { load: 1500, action: 3000, none: 0 };
/** For how long a run of ticks is waited for. */
const LONGEST_TICKING = { load: 100, action: 500, none: 0 };
const LONGEST_SOCKET_REPLY = 500;

const later = setTimeout.bind(globalThis);
const cancelLater = clearTimeout.bind(globalThis);
const onNextFrame = requestAnimationFrame.bind(globalThis);
const now = performance.now.bind(performance);
const sourceOf = Function.prototype.toString;

const pending = /** @type {Set<Work>} */ (new Set());
/** How often each signature has run to its end since the last input, and when it first began. */
const rounds = /** @type {Map<string, { count: number, first: number }>} */ (new Map());
const polls = /** @type {Set<string>} */ (new Set());
const wakers = /** @type {Set<() => void>} */ (new Set());
let taskCause = /** @type {Cause | null} */ (null);
/** The running task is a timer that was set for later than a page takes to start up. */
let taskIsLate = false;
let hasHadInput = false;
/** Counts signs that the page is still at it. */
let stirs = 0;
/** For how long the driver has kept the page frozen, in all. */
let frozenFor = 0;

const yields = /** @type {(() => void)[]} */ ([]);
const { port1, port2 } = new MessageChannel();
const postYield = port2.postMessage.bind(port2, 0);
port1.onmessage = () => yields.shift()?.();

/** @param {() => void} callback */
function onNextTask(callback) {
  yields.push(callback);
  postYield();
}

function wake() {
  for (const waker of wakers) waker();
}

function causeNow() {
  return taskCause ?? (hasHadInput ? "action" : "load");
}

/**
 * Holds for the rest of this task, and so for the promises that it resolves.
 * @param {Cause} cause
 */
function enter(cause, isLate = false) {
  if (taskCause === null) onNextTask(() => (taskCause = null));
  [taskCause, taskIsLate] = [cause, isLate];
}

function noteInput() {
  hasHadInput = true;
  taskCause = null;
  rounds.clear();
}

/**
 * @param {string} signature
 * @param {number} [delay]
 * @returns {Cause}
 */
function causeOf(signature, delay) {
  const cause = causeNow();
  const { count = 0, first = 0 } = rounds.get(signature) ?? {};
  if (delay !== undefined && delay <= TICK)
    return count >= 2 && now() - first > LONGEST_TICKING[cause] ? "none" : cause;
  if (count >= 4) polls.add(signature);
  return count >= 2 || polls.has(signature) || (delay ?? 0) >= HORIZON ? "none" : cause;
}

/**
 * @param {string} signature
 * @param {(cause: Cause) => number} blocks
 * @param {number} [delay]
 */
function begin(signature, blocks, delay) {
  const cause = causeOf(signature, delay);
  /** @type {Work} */
  const work = { cause, signature, since: now(), blocks: blocks(cause), delay };
  if (cause !== "none") pending.add(work);
  return work;
}

/** @param {Work | undefined} work */
function drop(work) {
  if (work && pending.delete(work)) wake();
}

/**
 * Its callback is about to run.
 * @param {Work} work
 */
function finish(work) {
  enter(work.cause, (work.delay ?? 0) > LONGEST_TIMER.load);
  if (rounds.size > 1000) rounds.clear();
  const { count = 0, first = work.since } = rounds.get(work.signature) ?? {};
  rounds.set(work.signature, { count: count + 1, first });
  drop(work);
}

/**
 * Wraps a timer's callback, so that time spent frozen does not count towards its delay.
 * @param {(...args: any[]) => void} callback
 * @param {number} delay
 */
function afterThaw(callback, delay) {
  let [due, frozenBefore] = [now() + delay, frozenFor];
  /** @param {any[]} args */
  return function whenDue(...args) {
    if (frozenFor === frozenBefore) return callback(...args);
    [due, frozenBefore] = [due + frozenFor - frozenBefore, frozenFor];
    later(whenDue, Math.min(due - now(), delay), ...args);
  };
}

/** @param {number} milliseconds */
driverCalls.thaw = (milliseconds) => (frozenFor += milliseconds);

intercept(AbortSignal, "timeout", (timeout, self, args) => {
  const [native, controller] = [apply(timeout, self, args), new AbortController()];
  native.onabort = afterThaw(() => controller.abort(native.reason), args[0]);
  return controller.signal;
});

/**
 * @param {string} start
 * @param {string} stop
 * @param {Map<number, Work>} started
 * @param {(delay: any) => number} delayOf
 */
function watchTimers(start, stop, started, delayOf) {
  const repeats = start === "setInterval";
  intercept(globalThis, start, (original, self, [callback, ...rest]) => {
    if (typeof callback !== "function") {
      // Code given as text cannot be wrapped, so an idle twin stands in for it.
      const id = apply(original, self, [callback, ...rest]);
      if (start === "setTimeout") started.set(id, beginTwin(id, String(callback), delayOf(rest[0])));
      return id;
    }
    const delay = delayOf(rest[0]);
    const work = repeats ? beginInterval(delay) : beginTimer(apply(sourceOf, callback, []), delay);
    /** @param {any[]} args */
    const run = (...args) => {
      if (!started.has(id)) return;
      if (repeats) enter(now() - work.since < work.blocks ? work.cause : "none");
      else if (started.delete(id)) finish(work);
      apply(callback, globalThis, args);
    };
    const id = apply(original, self, [start === "setTimeout" ? afterThaw(run, delay) : run, ...rest]);
    started.set(id, work);
    // It runs only once, so its own time finds nothing left to do.
    if (start === "setTimeout") work.hasten = () => onNextTask(() => run(...rest.slice(1)));
    return id;
  });
  intercept(globalThis, stop, (original, self, args) => {
    drop(started.get(args[0]));
    started.delete(args[0]);
    return apply(original, self, args);
  });
}

/**
 * @param {string} source
 * @param {number} delay
 */
function beginTimer(source, delay) {
  const signature = `${delay} ${source.length} ${source.slice(0, 80)}`;
  return begin(signature, (cause) => (delay <= LONGEST_TIMER[cause] ? delay + 1000 : 0), delay);
}

/**
 * @param {number} id
 * @param {string} source
 * @param {number} delay
 */
function beginTwin(id, source, delay) {
  const work = beginTimer(source, delay);
  later(() => timers.delete(id) && finish(work), delay);
  return work;
}

/**
 * Only a quick one that an action started is waited for: it is an animation.
 * @param {number} delay
 */
function beginInterval(delay) {
  const work = begin(
    "interval",
    (cause) => (delay <= TICK && cause === "action" ? LONGEST_TICKING.action : 0),
    0,
  );
  if (work.blocks) later(() => drop(work), work.blocks);
  else drop(work);
  return work;
}

/**
 * @param {unknown} method
 * @param {unknown} url
 * @param {unknown} body
 */
function beginRequest(method, url, body) {
  const sent = typeof body === "string" ? body.slice(0, 200) : "";
  const signature = `${method ?? "GET"} ${String(url).slice(0, 200)} ${sent}`.replace(
    /[\d\ud800-\udfff]+/g,
    "",
  );
  return begin(signature, (cause) => LONGEST_REQUEST[cause]);
}

/**
 * @param {Work} work
 * @param {Promise<any>} promise
 * @param {(value: any) => void} [note]
 */
function finishWith(work, promise, note) {
  return promise.then(
    (value) => {
      finish(work);
      note?.(value);
      return value;
    },
    (error) => {
      finish(work);
      throw error;
    },
  );
}

const timers = /** @type {Map<number, Work>} */ (new Map());
const milliseconds = (/** @type {any} */ delay) => Math.max(0, Number(delay) || 0);
watchTimers("setTimeout", "clearTimeout", timers, milliseconds);
watchTimers("setInterval", "clearInterval", timers, milliseconds);
watchTimers("requestAnimationFrame", "cancelAnimationFrame", new Map(), () => 16);

const fetched = /** @type {WeakMap<Response, Work>} */ (new WeakMap());
intercept(globalThis, "fetch", (fetch, self, args) => {
  const [input, init] = args;
  const promise = apply(fetch, self, args);
  const work = beginRequest(init?.method ?? input?.method, input?.url ?? input, init?.body);
  return finishWith(work, promise, (response) => fetched.set(response, work));
});
for (const reader of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
  intercept(Response.prototype, reader, (read, response, args) => {
    const request = fetched.get(response);
    /** @type {Work} */
    const work = { cause: request?.cause ?? causeNow(), signature: "body", since: now(), blocks: 0 };
    work.blocks = LONGEST_REQUEST[work.cause];
    if (work.blocks) pending.add(work);
    return finishWith(work, apply(read, response, args));
  });
}

const opened = /** @type {WeakMap<XMLHttpRequest, any[]>} */ (new WeakMap());
intercept(XMLHttpRequest.prototype, "open", (open, request, args) => {
  opened.set(request, args);
  return apply(open, request, args);
});
intercept(XMLHttpRequest.prototype, "send", (send, request, args) => {
  const [method, url] = opened.get(request) ?? [];
  const sent = apply(send, request, args);
  if (request.readyState === 4) return sent;
  const work = beginRequest(method, url, args[0]);
  const onChange = () => {
    if (request.readyState === 2 || request.readyState === 3) return;
    request.removeEventListener("readystatechange", onChange, true);
    finish(work);
  };
  request.addEventListener("readystatechange", onChange, true);
  return sent;
});

// A frame that an action sent is waited for until the socket's next message.
const unanswered = /** @type {WeakMap<WebSocket, Work | undefined>} */ (new WeakMap());
intercept(WebSocket.prototype, "send", (send, socket, args) => {
  const sent = apply(send, socket, args);
  if (!unanswered.has(socket)) {
    const onMessage = () => {
      const work = unanswered.get(socket);
      unanswered.set(socket, undefined);
      enter(work?.cause ?? "none");
      drop(work);
    };
    socket.addEventListener("message", onMessage, true);
  }
  drop(unanswered.get(socket));
  const work = begin("socket", (cause) => (cause === "none" ? 0 : LONGEST_SOCKET_REPLY));
  unanswered.set(socket, work);
  later(() => drop(work), LONGEST_REQUEST.action);
  return sent;
});

// Schedulers slice their work with messages.
intercept(MessagePort.prototype, "postMessage", (post, port, args) => {
  if (causeNow() !== "none") stirs += 1;
  return apply(post, port, args);
});

intercept(globalThis, "open", (open, self, args) => {
  const cause = causeNow();
  const isLate = (taskCause !== null && taskIsLate) || now() - loadedAt() > 2 * LONGEST_TIMER.load;
  report({ kind: "window", stray: cause === "none" || (cause === "load" && isLate) });
  return apply(open, self, args);
});

/** When the load event ended, or now while it has not. */
function loadedAt() {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return entry?.loadEventEnd || now();
}
