import {
  fleetsOf,
  hasRole,
  matchName,
  type PersonSummary,
  routes,
  shortNameOf,
} from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import { audited, endAccess, type ListedPerson, listPeople, narrowed } from '@agent-center/store';
import { requireRole } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { releaseLostAsks } from './lost-asks.ts';
import { hasAdmin, hasRoleInAny, isMe, listNames, peopleWithAccess } from './resolve-person.ts';

function byName(a: { name: string }, b: { name: string }): number {
  return shortNameOf(a.name).localeCompare(shortNameOf(b.name), 'en') || a.name.localeCompare(b.name, 'en');
}

const toSummary = ({ ids: _, ...summary }: ListedPerson): PersonSummary => summary;

export function peopleEndpoints(context: ApiContext): Endpoint[] {
  const { on, db, wakeups } = context;

  /** Where the password has been removed, the admin is listed only while something of theirs is left to end. */
  async function everyone(): Promise<ListedPerson[]> {
    const people = await listPeople(db, new Date());
    return people.filter(({ kind, devices }) => kind !== 'admin' || hasAdmin(context) || devices.length > 0);
  }

  async function requirePerson(typed: string): Promise<ListedPerson> {
    const [person, ...others] = matchName(typed.trim(), await everyone());
    if (!person)
      throw new Problem(
        'not-found',
        'There is nobody with that name. `agent-center people list` shows everyone.',
      );
    if (others.length > 0)
      throw new Problem(
        'conflict',
        `That could be ${listNames([person, ...others])}. Send the name in full.`,
      );
    return person;
  }

  return [
    on(routes.listPeople, async () => ({
      status: 200,
      body: { items: (await everyone()).map(toSummary).sort(byName) },
    })),

    on(routes.signOutPerson, async ({ caller, params }) => {
      const { name, kind, ids, roles, asks } = await requirePerson(
        isMe(params.name) ? caller.name : params.name,
      );
      const ended = await audited(
        db,
        (tx) => endAccess(tx, ids, new Date()),
        (detail) => ({
          by: caller.name,
          action: 'person.sign_out',
          target: name,
          detail,
          fleets: fleetsOf(roles),
        }),
      );
      const releasedHere = await releaseLostAsks(context, name, caller.name);
      wakeups.publish('credentials', null);
      // The background sweep may have released some of them first.
      const released = kind === 'admin' ? releasedHere : Math.max(releasedHere, asks);
      return { status: 200, body: { name, ...ended, released } };
    }),

    on(routes.listAssignees, async ({ caller, query: { fleet } }) => {
      // As in other lists, a fleet that the caller cannot read looks empty.
      if (fleet && hasRole(caller.roles, 'reader', fleet)) requireRole(caller, 'responder', fleet);
      const fleets = narrowed(caller.grant, fleet);
      const people = (await peopleWithAccess(context)).filter((each) =>
        hasRoleInAny(each, 'responder', fleets),
      );
      return { status: 200, body: { items: people.map(({ name }) => ({ name })).sort(byName) } };
    }),
  ];
}
