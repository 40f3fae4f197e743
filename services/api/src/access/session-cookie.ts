import { createHmac } from 'node:crypto';
import { basePathOf, isOpen, type Settings } from '@agent-center/runtime';
import {
  addSession,
  addViewerSession,
  type Database,
  newToken,
  type Person,
  PERSON_SESSION_SECONDS,
} from '@agent-center/store';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { Request } from 'express';

export const SESSION_COOKIE = 'agent_center_session';

const SESSION_SECONDS = 30 * 24 * 3600;

/**
 * Begins the cookie of a viewer token's session, and also its stored hash. An older replica takes every session
 * without a person for the admin's, but it looks only for bare hashes, and so never finds one of these.
 */
const VIEWER_PREFIX = 'viewer.';

/**
 * The hash is keyed with every setting that decides who may sign in, so changing one of them ends all
 * sessions on all replicas.
 */
function hashSession(token: string, settings: Settings): string {
  const { ADMIN_PASSWORD, OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_ADMIN_GROUPS, OIDC_READER_GROUPS } = settings;
  const key = JSON.stringify([
    ADMIN_PASSWORD,
    OIDC_ISSUER,
    OIDC_CLIENT_ID,
    OIDC_ADMIN_GROUPS,
    OIDC_READER_GROUPS,
  ]);
  const prefix = token.startsWith(VIEWER_PREFIX) ? VIEWER_PREFIX : '';
  return prefix + createHmac('sha256', key).update(token).digest('hex');
}

export function sessionHashOf(req: Request, settings: Settings): string | undefined {
  const token = parseCookie(req.headers.cookie ?? '')[SESSION_COOKIE];
  return token && !isOpen(settings) ? hashSession(token, settings) : undefined;
}

/** Builds a Set-Cookie value. Leave out `value` and `maxAge` to clear the cookie. */
export function setCookieHeader(
  req: Request,
  settings: Settings,
  name: string,
  value = '',
  maxAge = 0,
): string {
  return stringifySetCookie({
    name,
    value,
    httpOnly: true,
    sameSite: 'lax',
    secure: req.secure || Boolean(settings.PUBLIC_URL?.startsWith('https:')),
    path: basePathOf(settings) || '/',
    maxAge,
  });
}

/**
 * Stores a new session and returns its Set-Cookie value. A session without a person is the password admin's.
 */
export async function createSession(
  db: Database,
  req: Request,
  settings: Settings,
  person?: Person,
): Promise<string> {
  const [token, seconds] = [newToken(''), person ? PERSON_SESSION_SECONDS : SESSION_SECONDS];
  await addSession(db, hashSession(token, settings), new Date(Date.now() + seconds * 1000), person);
  return setCookieHeader(req, settings, SESSION_COOKIE, token, seconds);
}

/** Like `createSession`. The session stores no role, and so follows whatever becomes of the viewer's token. */
export async function createViewerSession(
  db: Database,
  req: Request,
  settings: Settings,
  viewerTokenHash: string,
): Promise<string> {
  const [token, expiresAt] = [newToken(VIEWER_PREFIX), new Date(Date.now() + SESSION_SECONDS * 1000)];
  await addViewerSession(db, hashSession(token, settings), expiresAt, viewerTokenHash);
  return setCookieHeader(req, settings, SESSION_COOKIE, token, SESSION_SECONDS);
}
