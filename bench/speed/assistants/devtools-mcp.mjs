// chrome-devtools-mcp: `fill_form` for all the fields, then a click. The last call includes the page.

import { browser, installed, LOOPBACK_ONLY, VIEWPORT } from "../settings.mjs";
import { connect } from "./mcp.mjs";
import { handleIn } from "./session.mjs";

const QUIET = {
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
  CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY: "1",
};

/** @type {import("./session.mjs").Assistant} */
export const devtoolsMcp = {
  id: "devtools-mcp",
  name: "chrome-devtools-mcp",
  async start(folder) {
    const { call, close } = await connect(
      [
        ...[
          process.execPath,
          installed("chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js"),
        ],
        ...["--headless", "--isolated", "--executablePath", browser],
        ...["--viewport", `${VIEWPORT.width}x${VIEWPORT.height}`, "--no-page-id-routing"],
        ...["--no-usage-statistics", "--no-performance-crux", "--no-source-maps"],
        ...["--chrome-arg=--no-sandbox", `--chrome-arg=${LOOPBACK_ONLY}`],
      ],
      { cwd: folder, env: { ...process.env, ...QUIET } },
    );
    const look = () => call("take_snapshot");
    return {
      open: async (url) => `${await call("navigate_page", { url })}\n${await look()}`,
      look,
      close,
      prepare({ fields = [], click }, lineOf) {
        const uidOf = (/** @type {string} */ name) => handleIn(lineOf(name), /uid=(\w+)/);
        const elements = fields.map(({ name, value }) => ({ uid: uidOf(name), value }));
        const uid = click && uidOf(click);
        return async () => {
          const filled = elements.length ? await call("fill_form", { elements, includeSnapshot: !uid }) : "";
          return uid ? filled + (await call("click", { uid, includeSnapshot: true })) : filled;
        };
      },
    };
  },
};
