import type { AgentIdentity, Route } from '@agent-center/contracts';
import {
  type Guard,
  Problem,
  refuseForeignOrigin,
  type Settings,
  unauthenticated,
} from '@agent-center/runtime';
import type { IdentifyPod } from '@agent-center/runtime/kubernetes';
import type { Database } from '@agent-center/store';
import type { Request } from 'express';
import { type Identity, type Reader, readerOf } from './identity.ts';
import { identifier } from './strategies.ts';

// A type and not an interface, so that it counts as a record of guards.
export type Guards = {
  public: Guard<undefined>;
  anyone: Guard<Identity>;
  agent: Guard<AgentIdentity>;
  reader: Guard<Reader>;
  'full-reader': Guard<Reader>;
  admin: Guard<Reader>;
};

export function createGuards(db: Database, settings: Settings, pods?: IdentifyPod): Guards {
  const identify = identifier(db, settings, pods);

  async function anyone(req: Request, { method, unsafe }: Route): Promise<Identity> {
    const identity = await identify(req, unsafe ? ['token', 'open'] : ['token', 'cookie', 'open']);
    if (!identity) {
      throw unauthenticated(
        unsafe
          ? 'Send a viewer token, or use POST: this GET does not take the cookie.'
          : 'Sign in, or send a viewer token as "Authorization: Bearer anv_…".',
      );
    }
    // A browser adds the cookie, and its being local, to whatever any page sends.
    if (identity.caller.kind === 'admin' && (unsafe || method !== 'GET')) refuseForeignOrigin(req, settings);
    return identity;
  }

  async function reader(req: Request, route: Route): Promise<Reader> {
    const found = readerOf(await anyone(req, route));
    if (!found)
      throw unauthenticated(
        'An agent token cannot read the feed. Its own cards are at /api/v1/me/notifications.',
      );
    return found;
  }

  return {
    public: () => undefined,
    anyone,
    reader,
    async agent(req) {
      const { caller } = (await identify(req, ['token'])) ?? {};
      if (caller?.kind !== 'agent')
        throw unauthenticated('Send an agent token as "Authorization: Bearer an_…".');
      return caller;
    },
    async 'full-reader'(req, route) {
      const found = await reader(req, route);
      if (found.grant !== 'all')
        throw new Problem('forbidden', 'This concerns every fleet, so it needs a reader of them all.');
      return found;
    },
    async admin(req, route) {
      const found = await reader(req, route);
      if (!found.isAdmin)
        throw new Problem('forbidden', 'A viewer reads and triages. Sign in as the admin to do this.');
      return found;
    },
  };
}
