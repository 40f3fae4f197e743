import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

export const CLIENT = { OIDC_CLIENT_ID: 'agent-center', OIDC_CLIENT_SECRET: 'the secret of the client' };

const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
  <form method="post"><label>Account <input name="account"></label><button>Go on</button></form>`;

/** A real OpenID provider on loopback. `accounts` has each one's claims, and may be changed while it runs. */
export async function startIdentityProvider(
  port: number,
  callbacks: string[],
  accounts: Record<string, object>,
) {
  const issuer = `http://127.0.0.1:${port}`;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.OIDC_CLIENT_ID,
        client_secret: CLIENT.OIDC_CLIENT_SECRET,
        redirect_uris: callbacks,
      },
    ],
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    cookies: { keys: ['for this test only'] },
    claims: { email: ['email'], profile: ['groups', 'hasgroups'] },
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.test`, ...accounts[sub] }),
    }),
  });

  async function logIn(req, res) {
    if (req.method === 'GET') return res.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(req)).get('account');
    if (!accountId) return provider.interactionFinished(req, res, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.OIDC_CLIENT_ID });
    grant.addOIDCScope('openid email profile');
    await provider.interactionFinished(req, res, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const rest = provider.callback();
  const server = createServer((req, res) =>
    req.url.startsWith('/interaction/') ? logIn(req, res) : rest(req, res),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { issuer, destroy: () => void server.close().closeAllConnections() };
}

const SESSION_COOKIE = 'agent_center_session';

export const cookiesOf = (response: Response): string[] =>
  response.headers.getSetCookie().map((cookie) => cookie.split(';')[0] ?? '');

/** Follows the redirects of single sign-on as a browser would, and returns the session's cookie. */
export async function signOn(url: string, account: string): Promise<string> {
  const jar = new Map<string, string>();
  for (let next = new URL(`${url}/api/v1/sso/start`); !jar.has(SESSION_COOKIE);) {
    const login = next.pathname.startsWith('/interaction/') && {
      method: 'POST',
      body: new URLSearchParams({ account }),
    };
    const response = await fetch(next, {
      ...login,
      headers: { cookie: [...jar.values()].join('; ') },
      redirect: 'manual',
    });
    for (const cookie of cookiesOf(response)) jar.set(cookie.split('=')[0] ?? '', cookie);
    const location = response.headers.get('location');
    if (!location)
      throw new Error(`The sign-on of ${account} ended at ${next.href} with ${response.status}.`);
    next = new URL(location, next);
  }
  return jar.get(SESSION_COOKIE) ?? '';
}
