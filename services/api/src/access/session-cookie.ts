import { createHmac } from 'node:crypto';
import { basePathOf, isOpen, type Settings } from '@agent-center/runtime';
import { addSession, type Database, newToken, type Person } from '@agent-center/store';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { Request } from 'express';

export const SESSION_COOKIE = 'agent_center_session';

const ADMIN_SECONDS = 30 * 24 * 3600;
/** Groups are read only at sign-on, so this is how long one that was taken away still holds. */
const PERSON_SECONDS = 12 * 3600;

/** Keyed with all that decides who gets in, so that changing any of it voids every session on every replica. */
function hashSession(token: string, settings: Settings): string {
  const { ADMIN_PASSWORD, OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_ADMIN_GROUPS, OIDC_READER_GROUPS } = settings;
  const key = JSON.stringify([
    ADMIN_PASSWORD,
    OIDC_ISSUER,
    OIDC_CLIENT_ID,
    OIDC_ADMIN_GROUPS,
    OIDC_READER_GROUPS,
  ]);
  return createHmac('sha256', key).update(token).digest('hex');
}

export function sessionHashOf(req: Request, settings: Settings): string | undefined {
  const token = parseCookie(req.headers.cookie ?? '')[SESSION_COOKIE];
  return token && !isOpen(settings) ? hashSession(token, settings) : undefined;
}

/** With no value, it clears the cookie. */
export function cookieOf(req: Request, settings: Settings, name: string, value = '', maxAge = 0): string {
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

/** Returns its cookie. With no person it is the admin's. */
export async function openSession(
  db: Database,
  req: Request,
  settings: Settings,
  person?: Person,
): Promise<string> {
  const [token, seconds] = [newToken(''), person ? PERSON_SECONDS : ADMIN_SECONDS];
  await addSession(db, hashSession(token, settings), new Date(Date.now() + seconds * 1000), person);
  return cookieOf(req, settings, SESSION_COOKIE, token, seconds);
}
