// Preloaded into programs that would listen on every interface, so that they listen on 127.0.0.1 only.
// With SAY_PORT set, it prints each port that is taken.

const assert = require("node:assert");
const { Server } = require("node:net");

// Giving `listen` a host would make it bind later, and some programs read their port at once.
const bind = Server.prototype._listen2;
assert(bind, "this Node binds its servers in another way");
Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  bind.call(this, "127.0.0.1", port, 4, ...rest);
  if (process.env.SAY_PORT) console.log(`port ${this.address().port}`);
};
