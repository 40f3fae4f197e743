import {
  EVERY_FLEET,
  fleetsWith,
  type GrantedAgent,
  hasRoleAnywhere,
  type Role,
  type Route,
} from '@agent-center/contracts';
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
import { lacksRole, requireRole } from './require-role.ts';
import { createIdentify } from './strategies.ts';

// This is a type alias because an interface is not assignable to `Record<string, Guard>`.
export type Guards = {
  public: Guard<undefined>;
  anyone: Guard<Identity>;
  agent: Guard<GrantedAgent>;
  listener: Guard<Listener>;
  reader: Guard<Reader>;
  'full-reader': Guard<Reader>;
  responder: Guard<Reader>;
  'full-responder': Guard<Reader>;
  'fleet-admin': Guard<Reader>;
  admin: Guard<Reader>;
};

function requireReader(identity: Identity): Reader {
  const reader = readerOf(identity);
  if (!reader)
    throw unauthenticated(
      'An agent token cannot read the feed. Its own cards are at /api/v1/me/notifications.',
    );
  return reader;
}

function requireAllFleets(reader: Reader): Reader {
  if (reader.grant !== 'all')
    throw new Problem('forbidden', 'This concerns every fleet, so it needs a reader of them all.');
  return reader;
}

/** Narrowing the grant here means that a handler cannot forget the role. */
function narrowedTo(role: Role, reader: Reader): Reader {
  if (!hasRoleAnywhere(reader.roles, role)) throw lacksRole(role);
  return { ...reader, grant: fleetsWith(reader.roles, role) };
}

export function createGuards(db: Database, settings: Settings, pods?: IdentifyPod): Guards {
  const identify = createIdentify(db, settings, pods);

  async function anyone(req: Request, { method, unsafe }: Route): Promise<Identity> {
    const identity = await identify(req, unsafe ? ['token', 'open'] : ['token', 'cookie', 'open']);
    if (!identity) {
      throw unauthenticated(
        unsafe
          ? 'Send a viewer token, or use POST: this GET does not take the cookie.'
          : 'Sign in, or send a viewer token as "Authorization: Bearer anv_…".',
      );
    }
    // Any web page can make a browser send the cookie, or make a local request to an open server. A request
    // that changes something on the strength of either must therefore come from our own origin.
    const isAmbientCredential = identity.caller.kind === 'admin' || identity.hasSession || identity.person;
    if (isAmbientCredential && (unsafe || method !== 'GET')) refuseForeignOrigin(req, settings);
    return identity;
  }

  const reader = async (req: Request, route: Route): Promise<Reader> =>
    requireReader(await anyone(req, route));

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
        : personListener(requireAllFleets(requireReader(identity)));
    },
    'full-reader': async (req, route) => requireAllFleets(await reader(req, route)),
    responder: async (req, route) => narrowedTo('responder', await reader(req, route)),
    async 'full-responder'(req, route) {
      const found = requireAllFleets(await reader(req, route));
      requireRole(found, 'responder', EVERY_FLEET);
      return found;
    },
    'fleet-admin': async (req, route) => narrowedTo('fleet_admin', await reader(req, route)),
    async admin(req, route) {
      const found = await reader(req, route);
      if (!found.isAdmin)
        throw new Problem('forbidden', 'No role in a fleet allows this. Sign in as the admin to do it.');
      return found;
    },
  };
}
