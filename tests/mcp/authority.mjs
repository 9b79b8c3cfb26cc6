// A real OAuth server for one MCP server, and that server's check of its tokens. Any password will do.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

// The library warns at length that these are settings for development.
console.warn = console.info = () => {};
const { default: Provider, errors } = await import("oidc-provider");

const SCOPES = ["orders:read", "orders:write"];

/** @param {string} resource The MCP server's address. */
export async function startAuthority(resource) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "by-hand",
        client_secret: "secret+of:the%client",
        // A native client's callback may be on any port.
        application_type: "native",
        redirect_uris: ["http://127.0.0.1/api/v1/mcp/callback"],
        grant_types: ["authorization_code", "refresh_token"],
      },
    ],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    pkce: { required: () => true },
    scopes: ["openid", "offline_access", ...SCOPES],
    rotateRefreshToken: true,
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo(_, asked) {
          if (asked !== resource) throw new errors.InvalidTarget();
          return { scope: SCOPES.join(" "), audience: resource };
        },
      },
    },
  });
  // Its pages would have a browser fetch a font from the internet.
  provider.use(async (context, next) => {
    await next();
    if (context.path === "/favicon.ico") context.status = 204;
    if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
  });
  server.on("request", provider.callback());

  const issued = { access: [], refresh: [] };
  provider.on("access_token.saved", (token) => issued.access.push(token));
  provider.on("refresh_token.saved", (token) => issued.refresh.push(token));
  const metadata = new URL("/.well-known/oauth-protected-resource/mcp", resource);

  return {
    issuer,
    /** Every token of a kind that it has issued. */
    tokens: (kind) => issued[kind].map((token) => token.jti),
    end: (kind) => Promise.all(issued[kind].map((token) => token.destroy())),
    describe: (response) =>
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ resource, authorization_servers: [issuer], scopes_supported: SCOPES })),
    /** Who the token is for. With nobody, it has answered. */
    async admit(request, response, scope) {
      const token = await provider.AccessToken.find(request.headers.authorization?.split(" ")[1] ?? "none");
      const isOurs = token?.aud === resource;
      if (isOurs && token.scopes.has(scope)) return token.accountId;
      const error = isOurs ? 'error="insufficient_scope", ' : "";
      const challenge = `Bearer ${error}scope="${scope}", resource_metadata="${metadata}"`;
      response.writeHead(isOurs ? 403 : 401, { "www-authenticate": challenge }).end();
    },
  };
}
