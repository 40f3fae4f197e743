import { routes } from '@agent-center/contracts';
import { basePathOf, type Endpoint, Problem, publicUrlOf, RESPONDED } from '@agent-center/runtime';
import { endAccess, recordSignOn } from '@agent-center/store';
import { setDeviceFleets } from '@agent-center/store/pings';
import { parseCookie } from 'cookie';
import type { Request } from 'express';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { verifiedEmailOf } from './email-claim.ts';
import { idOfSubject } from './identity.ts';
import { type NoAccess, personOf, whyNoAccess } from './person.ts';
import type { FlowState, RunSignOnStep } from './provider.ts';
import { setCookieHeader, createSession } from './session-cookie.ts';

/** The state of an unfinished sign-on is kept in a cookie, so that any replica can finish it. */
const FLOW_COOKIE = 'agent_center_sign_on';
const FLOW_SECONDS = 600;

/**
 * Where to send the browser after sign-on. To prevent an open redirect it must start with exactly one slash,
 * and hold no backslash, space or control character that a browser could turn into a second one.
 */
const DashboardPath = z
  .string()
  .regex(/^\/(?!\/)[!-[\]-~]*$/)
  .catch('/');
const FlowCookie = z.object({ secrets: z.unknown(), next: DashboardPath });

function readFlowCookie(req: Request): z.infer<typeof FlowCookie> {
  try {
    return FlowCookie.parse(JSON.parse(parseCookie(req.headers.cookie ?? '')[FLOW_COOKIE] ?? ''));
  } catch {
    return { secrets: undefined, next: '/' };
  }
}

type FailureReason = 'unavailable' | 'refused' | NoAccess['reason'];

interface Redirect {
  status: 302;
  headers: { location: string; 'set-cookie': string[] };
}

export function signOnEndpoints({ on, db, settings, log, wakeups }: ApiContext): Endpoint[] {
  let discovered: Promise<RunSignOnStep> | undefined;

  /** The provider is discovered on first use, so that the server can start while the provider is down. */
  async function runStep(req: Request, flow: FlowState): ReturnType<RunSignOnStep> {
    discovered ??= import('./provider.ts').then(({ discoverProvider }) =>
      discoverProvider(settings.OIDC_ISSUER ?? '', settings),
    );
    const provider = await discovered.catch((error: unknown) => {
      discovered = undefined;
      throw error;
    });
    return provider(req, flow, publicUrlOf(req, settings) + routes.finishSignOn.path);
  }

  function toDashboard(req: Request, page: string, ...cookies: string[]): Redirect {
    const clearedFlowCookie = setCookieHeader(req, settings, FLOW_COOKIE);
    return {
      status: 302,
      headers: { location: basePathOf(settings) + page, 'set-cookie': [clearedFlowCookie, ...cookies] },
    };
  }

  function refuse(req: Request, refusal: FailureReason, error?: unknown): Redirect {
    // Log only the message and the code, because the error can hold the provider's whole reply with its
    // tokens.
    const { message, error: code } = (error ?? {}) as { message?: string; error?: string };
    log.warn({ refusal, cause: message, code }, 'A sign-on failed');
    return toDashboard(req, `/?sso=${refusal}`);
  }

  function requireProvider(): void {
    if (!settings.OIDC_ISSUER)
      throw new Problem('not-found', 'Single sign-on is off. OIDC_ISSUER turns it on.');
  }

  return [
    on(routes.startSignOn, async ({ req, res, query }) => {
      requireProvider();
      // The strategy sets `secrets` just before it redirects, which is the last chance to add a cookie.
      const flow = {
        set secrets(secrets: unknown) {
          const value = JSON.stringify({ secrets, next: DashboardPath.parse(query.next) });
          res.setHeader('set-cookie', setCookieHeader(req, settings, FLOW_COOKIE, value, FLOW_SECONDS));
        },
      };
      try {
        await Promise.race([runStep(req, flow), new Promise((resolve) => res.once('close', resolve))]);
        return res.headersSent ? RESPONDED : refuse(req, 'refused');
      } catch (error) {
        return refuse(req, 'unavailable', error);
      }
    }),

    on(routes.finishSignOn, async ({ req }) => {
      requireProvider();
      const { secrets, next } = readFlowCookie(req);
      if (!req.query.code) return refuse(req, 'refused', { error: req.query.error });
      const claims = await runStep(req, { secrets }).catch((error: unknown) => error as Error);
      if (!claims) return refuse(req, 'refused');
      if (claims instanceof Error) return refuse(req, 'unavailable', claims);

      const [granted, owner] = [personOf(claims, settings), idOfSubject(claims.sub)];
      if (!granted) {
        const { reason, message } = whyNoAccess(claims, settings);
        // Groups that were left out say nothing of whether the person has lost access.
        if (reason !== 'too-many-groups') await db.$transaction((tx) => endAccess(tx, [owner], new Date()));
        wakeups.publish('credentials', null);
        return refuse(req, reason, { message });
      }
      const person = { ...granted, email: verifiedEmailOf(claims) };
      await recordSignOn(db, person, new Date());
      await setDeviceFleets(db, owner, person.fleets ?? 'all');
      wakeups.publish('credentials', null);
      return toDashboard(req, next, await createSession(db, req, settings, person));
    }),
  ];
}
