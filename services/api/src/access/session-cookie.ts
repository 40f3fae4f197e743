import { createHmac } from 'node:crypto';
import { basePathOf, type Settings } from '@agent-center/runtime';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { Request } from 'express';

const NAME = 'agent_center_session';

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

/** Keyed with the password, so that changing it voids every session on every replica. */
export function hashSession(token: string, password: string): string {
  return createHmac('sha256', password).update(token).digest('hex');
}

export function sessionHashOf(req: Request, { ADMIN_PASSWORD }: Settings): string | undefined {
  const token = parseCookie(req.headers.cookie ?? '')[NAME];
  return token && ADMIN_PASSWORD ? hashSession(token, ADMIN_PASSWORD) : undefined;
}

/** With no token, it clears the cookie. */
export function sessionCookie(req: Request, settings: Settings, token = ''): string {
  return stringifySetCookie({
    name: NAME,
    value: token,
    httpOnly: true,
    sameSite: 'lax',
    secure: req.secure || Boolean(settings.PUBLIC_URL?.startsWith('https:')),
    path: basePathOf(settings) || '/',
    maxAge: token ? SESSION_SECONDS : 0,
  });
}
