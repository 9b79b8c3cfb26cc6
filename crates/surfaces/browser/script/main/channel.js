// The page's own world talks to the driver through one binding, which is taken before the page can.

const { apply, construct } = Reflect;
const { stringify } = JSON;
const world = /** @type {any} */ (globalThis);
const binding = world.steadyhandReport;
delete world.steadyhandReport;

/** What the driver may call. Frozen and published once every script has added to it. */
const driverCalls = /** @type {Record<string, Function>} */ ({});

/** @param {object} message */
function report(message) {
  binding?.(stringify({ __proto__: null, ...message }));
}

/**
 * Replaces a method with one that still looks native.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} replacement
 */
function intercept(owner, name, replacement) {
  if (owner?.[name])
    owner[name] = new Proxy(owner[name], /** @type {any} */ ({ __proto__: null, apply: replacement }));
}
