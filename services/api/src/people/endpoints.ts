import { hasRole, routes } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { narrowed } from '@agent-center/store';
import { requireRole } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { shortNameOf } from './match-name.ts';
import { hasRoleInAny, peopleWithAccess } from './resolve-person.ts';

function byName(a: { name: string }, b: { name: string }): number {
  return shortNameOf(a.name).localeCompare(shortNameOf(b.name), 'en') || a.name.localeCompare(b.name, 'en');
}

export function peopleEndpoints(context: ApiContext): Endpoint[] {
  const { on } = context;
  return [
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
