// Preloaded into programs that would listen on every interface, so that they listen on 127.0.0.1 only.
// With SAY_PORT set, it prints each port that is taken.

const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function (...given) {
  if (process.env.SAY_PORT) this.once("listening", () => console.log(`port ${this.address().port}`));
  const port = Number(given[0]?.port ?? given[0]) || 0;
  return listen.call(this, port, "127.0.0.1", ...given.filter((one) => typeof one === "function"));
};
