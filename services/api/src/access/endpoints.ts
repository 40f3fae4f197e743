import { hash, timingSafeEqual } from 'node:crypto';
import { AGENT_TOKEN_PREFIX, routes } from '@agent-center/contracts';
import {
  type Endpoint,
  isOpen,
  Problem,
  refuseForeignOrigin,
  retryAfter,
  unauthenticated,
} from '@agent-center/runtime';
import { deleteSession, findViewer, hashToken, recordSignIn } from '@agent-center/store';
import type { Request } from 'express';
import type { ApiContext } from '../context.ts';
import {
  createSession,
  createViewerSession,
  SESSION_COOKIE,
  sessionHashOf,
  setCookieHeader,
} from './session-cookie.ts';

const MAX_FAILURES = 5;
const FAILURE_WINDOW_MS = 60_000;

/** Compares digests, because a constant-time comparison needs two inputs of the same length. */
function passwordMatches(sent: string, password: string): boolean {
  const digest = (text: string): Buffer => hash('sha256', text.trim().normalize(), 'buffer');
  return timingSafeEqual(digest(sent), digest(password));
}

/** A pasted token may come with quotes, "Bearer" or the name of a variable around it. */
function tokenIn(pasted: string): string {
  return /\banv?_[\w-]+/.exec(pasted)?.[0] ?? pasted;
}

export function sessionEndpoints({ on, db, settings, wakeups }: ApiContext): Endpoint[] {
  /** Passwords and tokens share one limit, so that a second way in gives no more guesses. */
  async function limitGuesses(req: Request, failed: boolean): Promise<void> {
    const now = new Date();
    const client = (req.ip ?? '').slice(0, 64);
    const { failures, until } = await recordSignIn(db, { client, failed, now, windowMs: FAILURE_WINDOW_MS });
    if (failures < MAX_FAILURES) return;
    throw new Problem('rate-limited', 'Too many wrong passwords or tokens. Wait a minute, then try again.', {
      headers: retryAfter(until.getTime() - now.getTime()),
    });
  }

  async function signInAsAdmin(req: Request, sent: string): Promise<string> {
    const password = settings.ADMIN_PASSWORD;
    if (!password)
      throw unauthenticated('This server has no ADMIN_PASSWORD. Use single sign-on, or a viewer token.');
    const failed = !passwordMatches(sent, password);
    await limitGuesses(req, failed);
    if (failed) throw unauthenticated("That is not the password. It is the server's ADMIN_PASSWORD.");
    return createSession(db, req, settings);
  }

  async function signInAsViewer(req: Request, token: string): Promise<string> {
    if (isOpen(settings))
      throw new Problem(
        'conflict',
        'This server has no password, so everyone on it is the admin. Set ADMIN_PASSWORD to let people sign in.',
      );
    const tokenHash = hashToken(token);
    const viewer = await findViewer(db, tokenHash);
    await limitGuesses(req, !viewer);
    if (viewer) return createViewerSession(db, req, settings, tokenHash);
    throw unauthenticated(
      token.startsWith(AGENT_TOKEN_PREFIX)
        ? 'That is an agent token, which cannot sign in. A viewer token starts with "anv_".'
        : 'That token is unknown, revoked or replaced. Ask an admin for the current one.',
    );
  }

  return [
    on(routes.getSignInMethods, () => ({
      status: 200,
      body: {
        password: Boolean(settings.ADMIN_PASSWORD),
        sso: Boolean(settings.OIDC_ISSUER),
        token: !isOpen(settings),
      },
    })),

    on(routes.signIn, async ({ req, body: { password = '', token } }) => {
      refuseForeignOrigin(req, settings);
      if (token === undefined && isOpen(settings)) return { status: 204 };
      const cookie = await (token === undefined
        ? signInAsAdmin(req, password)
        : signInAsViewer(req, tokenIn(token)));
      return { status: 204, headers: { 'set-cookie': cookie } };
    }),

    on(routes.signOut, async ({ req }) => {
      refuseForeignOrigin(req, settings);
      const tokenHash = sessionHashOf(req, settings);
      if (tokenHash) {
        await deleteSession(db, tokenHash);
        wakeups.publish('credentials', null);
      }
      return { status: 204, headers: { 'set-cookie': setCookieHeader(req, settings, SESSION_COOKIE) } };
    }),
  ];
}
