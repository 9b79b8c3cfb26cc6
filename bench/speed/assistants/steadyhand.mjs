// `steadyhand mcp`, as it comes.

import { binary, placeIn } from "../../product.mjs";
import { connect } from "./mcp.mjs";
import { handleIn } from "./session.mjs";

/** @type {import("./session.mjs").Assistant} */
export const steadyhand = {
  id: "steadyhand",
  name: "Steadyhand",
  async start(folder) {
    const { call, close } = await connect([binary, "mcp", "--allow", "127.0.0.1"], placeIn(folder));
    return {
      open: (url) => call("begin", { url }),
      look: () => call("observe"),
      finish: () => call("finish"),
      close,
      prepare({ fields = [], click }, lineOf) {
        const number = (/** @type {string} */ name) => Number(handleIn(lineOf(name), /^\s*(\d+) /));
        /** @type {object[]} */
        const actions = fields.map(({ name, value, type, secret }) => ({
          do: "set",
          target: number(name),
          ...(secret ? { secret } : { value: type === "checkbox" || type === "radio" ? true : value }),
        }));
        if (click) actions.push({ do: "click", target: number(click) });
        return () => call("act", { actions });
      },
    };
  },
};
