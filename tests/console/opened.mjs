// Its arguments are links that `serve --open` gave to the system's browser: a fresh one, and one that it replaced.

import { visit } from "./visitor.mjs";

await visit(async (open) => {
  const stale = await open(process.argv[3]);
  await stale.isRefused("used or expired");
  const fresh = await open(process.argv[2]);
  await fresh.sees("Make your own tool");
});
