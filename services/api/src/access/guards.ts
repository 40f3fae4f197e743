import type { GrantedAgent, Route } from '@agent-center/contracts';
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
import { agentListener, type Listener, personListener } from '../awareness/listener.ts';
import { type Identity, type Reader, readerOf } from './identity.ts';
import { identifier } from './strategies.ts';

// A type and not an interface, so that it counts as a record of guards.
export type Guards = {
  public: Guard<undefined>;
  anyone: Guard<Identity>;
  agent: Guard<GrantedAgent>;
  listener: Guard<Listener>;
  reader: Guard<Reader>;
  'full-reader': Guard<Reader>;
  admin: Guard<Reader>;
};

function asReader(identity: Identity): Reader {
  const reader = readerOf(identity);
  if (!reader)
    throw unauthenticated(
      'An agent token cannot read the feed. Its own cards are at /api/v1/me/notifications.',
    );
  return reader;
}

function ofEveryFleet(reader: Reader): Reader {
  if (reader.grant !== 'all')
    throw new Problem('forbidden', 'This concerns every fleet, so it needs a reader of them all.');
  return reader;
}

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
    const isAmbient = identity.caller.kind === 'admin' || identity.person;
    if (isAmbient && (unsafe || method !== 'GET')) refuseForeignOrigin(req, settings);
    return identity;
  }

  const reader = async (req: Request, route: Route): Promise<Reader> => asReader(await anyone(req, route));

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
    async listener(req, route) {
      const identity = await anyone(req, route);
      const { caller } = identity;
      return caller.kind === 'agent'
        ? agentListener(caller)
        : personListener(ofEveryFleet(asReader(identity)));
    },
    'full-reader': async (req, route) => ofEveryFleet(await reader(req, route)),
    async admin(req, route) {
      const found = await reader(req, route);
      if (!found.isAdmin)
        throw new Problem('forbidden', 'A viewer reads and triages. Sign in as the admin to do this.');
      return found;
    },
  };
}
