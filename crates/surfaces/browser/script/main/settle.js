// Tells the driver when the page has finished reacting, and when it has changed.

/**
 * @typedef {object} Terms
 * @property {number} limit
 * @property {boolean} brief Between two fields: debounces are left to run.
 * @property {boolean} instant Between two keys: requests are left to run too.
 * @property {boolean} draw Let a frame be drawn first, which is when scroll events fire.
 * @property {boolean} renew The driver held requests up, so their time starts again.
 * @property {Record<string, number>} slow How long requests have been seen to take, by signature.
 */

/** A page that never stops changing is called quiet after this long. */
const LONGEST_CHURN = 200;
/** Animations up to this long are skipped to their end. A toast's whole life is longer. */
const LONGEST_TRANSITION = 1000;
/** How long images and frames may hold up a parsed page. */
const LONGEST_LOAD = 1500;

const MUTATIONS = { subtree: true, childList: true, attributes: true, characterData: true };
const Promised = Promise;
const mutations = new MutationObserver(noteChange);
const shadowRoots = /** @type {Set<WeakRef<ShadowRoot>>} */ (new Set());
let changed = false;
let announcingRoots = false;
let parsedAt = Infinity;

function noteChange() {
  stirs += 1;
  changed = true;
  wake();
}

/** @param {Event} event */
function onInput(event) {
  // The driver sets dates with scripted events. A page's own come inside a task that has a cause.
  if (event.isTrusted || (taskCause === null && document.readyState === "complete")) noteInput();
}

function onProgress() {
  if (document.readyState !== "loading") parsedAt = Math.min(parsedAt, now());
  wake();
}

/** Safe to repeat, and repeated because `document.open()` drops every listener. */
function listen() {
  for (const type of ["pointermove", "pointerdown", "keydown", "beforeinput", "input", "change"]) {
    addEventListener(type, onInput, true);
  }
  addEventListener("readystatechange", onProgress, true);
  onProgress();
}

listen();
intercept(Element.prototype, "attachShadow", (attach, host, args) => {
  const root = apply(attach, host, args);
  mutations.observe(root, MUTATIONS);
  shadowRoots.add(new WeakRef(root));
  // No observer hears of a new root, and the script that conceals secrets must watch it.
  if (!announcingRoots) {
    announcingRoots = true;
    queueMicrotask(() => {
      announcingRoots = false;
      performance.dispatchEvent(new Event("steadyhand-roots"));
    });
  }
  return root;
});

/**
 * Resolves at the next sign of life, or after `limit`.
 * @param {number} limit
 * @param {(done: () => void) => void} [also]
 * @returns {Promise<void>}
 */
function news(limit, also) {
  return new Promised((resolve) => {
    const done = () => {
      wakers.delete(done);
      cancelLater(timer);
      resolve();
    };
    const timer = later(done, limit);
    if (also) also(done);
    else wakers.add(done);
  });
}

/** @returns {Promise<void>} */
const nextTask = () => new Promised(onNextTask);
/** Frames that are out of sight are never drawn. */
const nextFrame = () => news(250, onNextFrame);
/** In a sandbox with no scripts, no callback would ever run. */
const isScriptless = () => matchMedia("(scripting: none)").matches;

/**
 * For how much longer settling is held up.
 * @param {Terms} terms
 */
function blockedFor({ brief, instant, slow }) {
  if (document.readyState === "loading") return HORIZON;
  let end = document.readyState === "complete" ? 0 : parsedAt + LONGEST_LOAD;
  for (const work of pending) {
    const longPoll = work.cause === "load" && work.signature in slow;
    const leftToRun = work.delay === undefined ? instant : brief && work.delay > TICK;
    if (!longPoll && !leftToRun) end = Math.max(end, work.since + work.blocks);
  }
  return end - now();
}

/** @param {Terms} terms */
function isBusy({ slow }) {
  for (const work of pending) {
    if (now() - work.since > HORIZON + TICK) pending.delete(work);
    else if (work.cause === "action" || !(slow[work.signature] >= HORIZON)) return true;
  }
  return (
    document.readyState === "loading" || (document.readyState !== "complete" && now() - parsedAt < HORIZON)
  );
}

/** The document's own list leaves out those inside components. */
function everyAnimation() {
  const animations = document.getAnimations();
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (root.isConnected) animations.push(...root.getAnimations());
  }
  return animations;
}

function skipTransitions() {
  const short = everyAnimation().filter((animation) => {
    const isRunning = animation.playState === "running" && animation.playbackRate !== 0;
    return isRunning && lengthOf(animation) <= LONGEST_TRANSITION;
  });
  const lengths = short.filter(isMoreThanPaint).map(lengthOf);
  for (const animation of short) animation.finish();
  if (lengths.length) onNextFrame(() => hastenTimersOf(lengths));
  return lengths.length > 0;
}

/** @param {Animation} animation */
function lengthOf(animation) {
  return Number(animation.effect?.getComputedTiming().endTime);
}

/**
 * Frameworks time a transition's end themselves. With a request under way, such a timer may be its time-out.
 * @param {number[]} lengths
 */
function hastenTimersOf(lengths) {
  const works = [...pending];
  if (works.some((work) => work.delay === undefined)) return;
  for (const { delay = 0, cause, blocks, hasten } of works) {
    const isItsEnd = lengths.some((length) => delay >= length && delay <= length + TICK);
    if (isItsEnd && cause === "action" && blocks) hasten?.();
  }
}

/**
 * Pages wait for the end of a fade or a slide, and not for a button's change of colour.
 * @param {Animation} animation
 */
function isMoreThanPaint(animation) {
  return !(animation instanceof CSSTransition && /color|shadow|outline/.test(animation.transitionProperty));
}

/** @param {Terms} terms */
function summary(terms) {
  const overdue = [...pending].filter(
    (work) => work.cause === "load" && work.delay === undefined && now() - work.since >= work.blocks,
  );
  const slow = Object.fromEntries(overdue.map((work) => [work.signature, Math.ceil(now() - work.since)]));
  return { busy: isBusy(terms), slow, closing: window.closed, unchanged: !changed };
}

/** @param {Terms} terms */
driverCalls.settle = async (terms) => {
  if (isScriptless()) return { parsing: document.readyState === "loading" };
  listen();
  const start = now();
  if (terms.renew) for (const work of pending) if (work.cause === "action") work.since = start;
  if (terms.draw) {
    noteInput();
    await nextFrame();
  }
  let [waited, quietSince, calm, skips] = [false, start, 0, 0];
  while (calm < 2 && now() - start < terms.limit) {
    const blocked = blockedFor(terms);
    if (blocked > 0) {
      if ([...pending].some((work) => work.cause === "action" && (work.delay ?? 0) > TICK)) skipTransitions();
      await news(Math.min(blocked, start + terms.limit - now()) + 1);
      [waited, quietSince, calm] = [true, now(), 0];
      continue;
    }
    mutations.observe(document, MUTATIONS);
    if (calm === 0 && skips < 3 && skipTransitions()) {
      skips += 1;
      await nextFrame();
      continue;
    }
    const before = stirs;
    await nextTask();
    const still = stirs === before || now() - quietSince > LONGEST_CHURN;
    calm = still && blockedFor(terms) <= 0 ? calm + 1 : 0;
  }
  return { ...summary(terms), waited };
};

/** @param {Terms} terms */
driverCalls.status = (terms) => summary(terms);

/**
 * Later changes are measured from here.
 * @param {Terms} terms
 */
driverCalls.observed = (terms) => {
  mutations.observe(document, MUTATIONS);
  mutations.takeRecords();
  changed = false;
  return summary(terms);
};

/** Only the newest wait goes on. */
let lastWait = 0;

/**
 * @param {Terms} terms
 * @returns {Promise<boolean>} Whether it changed, or some of its work ended.
 */
driverCalls.change = async (terms) => {
  if (isScriptless()) return false;
  const [wait, end, wasBusy] = [++lastWait, now() + terms.limit, isBusy(terms)];
  wake();
  while (wait === lastWait && now() < end) {
    if (changed || (wasBusy && !isBusy(terms))) return true;
    // Work also ends by growing too old, which nothing announces.
    await news(Math.min(end - now(), 500) + 1);
  }
  return false;
};
