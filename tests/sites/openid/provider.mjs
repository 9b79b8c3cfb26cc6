// Usage: node provider.mjs CLIENT_ID CLIENT_SECRET REDIRECT
// Prints its issuer once it listens, and stops when its input closes. Any password will do.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const [client_id, client_secret, redirect] = process.argv.slice(2);

// The library warns at length that these are settings for development.
console.warn = console.info = () => {};
const { default: Provider } = await import("oidc-provider");

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients: [{ client_id, client_secret, redirect_uris: [redirect], subject_type: "pairwise" }],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  pkce: { required: () => true },
  claims: { openid: ["sub", "roles"], email: ["email", "email_verified"], profile: ["name"] },
  // As Entra ID does, put every claim in the ID token.
  conformIdTokenClaims: false,
  // A login is NAME+ROLE+ROLE, and the subject is only the name, so that a person's roles can change.
  subjectTypes: ["pairwise"],
  pairwiseIdentifier: (_, login) => login.split("+")[0],
  // An access token for a resource is a JWT, with that resource as its audience.
  features: {
    resourceIndicators: {
      getResourceServerInfo: () => ({ scope: "agent.call agent.look", accessTokenFormat: "jwt" }),
    },
  },
  extraTokenClaims: (_, { accountId }) => ({ email: `${accountId}@example.com`, email_verified: true }),
  findAccount(_, login) {
    const [name, ...roles] = login.split("+");
    const claims = { sub: login, name, email: `${name}@example.com`, email_verified: true, roles };
    return { accountId: login, claims: () => claims };
  },
});
// Its pages would have a browser fetch a font from the internet.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
});
server.on("request", provider.callback());

console.log(issuer);
process.stdin.on("end", () => process.exit()).resume();
