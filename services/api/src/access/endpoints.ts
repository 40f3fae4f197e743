import { hash, timingSafeEqual } from 'node:crypto';
import { routes } from '@agent-center/contracts';
import {
  type Endpoint,
  Problem,
  refuseForeignOrigin,
  retryAfter,
  unauthenticated,
} from '@agent-center/runtime';
import { addSession, deleteSession, newToken, recordSignIn } from '@agent-center/store';
import type { ApiContext } from '../context.ts';
import { hashSession, SESSION_SECONDS, sessionCookie, sessionHashOf } from './session-cookie.ts';

const MAX_FAILURES = 5;
const FAILURE_WINDOW_MS = 60_000;

function isPassword(sent: string, password: string): boolean {
  const digest = (text: string): Buffer => hash('sha256', text.trim().normalize(), 'buffer');
  return timingSafeEqual(digest(sent), digest(password));
}

export function sessionEndpoints({ on, db, settings, wakeups }: ApiContext): Endpoint[] {
  return [
    on(routes.signIn, async ({ req, body }) => {
      refuseForeignOrigin(req, settings);
      const password = settings.ADMIN_PASSWORD;
      if (!password) return { status: 204 };

      const now = new Date();
      const failed = !isPassword(body.password, password);
      const client = (req.ip ?? '').slice(0, 64);
      const { failures, until } = await recordSignIn(db, {
        client,
        failed,
        now,
        windowMs: FAILURE_WINDOW_MS,
      });
      if (failures >= MAX_FAILURES) {
        const headers = retryAfter(until.getTime() - now.getTime());
        throw new Problem('rate-limited', 'Too many wrong passwords. Wait a minute, then try again.', {
          headers,
        });
      }
      if (failed) throw unauthenticated("That is not the password. It is the server's ADMIN_PASSWORD.");

      const token = newToken('');
      await addSession(db, hashSession(token, password), new Date(now.getTime() + SESSION_SECONDS * 1000));
      return { status: 204, headers: { 'set-cookie': sessionCookie(req, settings, token) } };
    }),

    on(routes.signOut, async ({ req }) => {
      refuseForeignOrigin(req, settings);
      const tokenHash = sessionHashOf(req, settings);
      if (tokenHash) {
        await deleteSession(db, tokenHash);
        wakeups.publish('credentials', null);
      }
      return { status: 204, headers: { 'set-cookie': sessionCookie(req, settings) } };
    }),
  ];
}
