import {
  EVERY_FLEET,
  hasRole,
  hasRoleAnywhere,
  type Match,
  MAX_RULES_PER_FLEET,
  newMessageId,
  type NewRule,
  type Role,
  routes,
  type Rule,
} from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  addRule,
  type Database,
  endRule,
  findAgentName,
  listRules,
  narrowed,
  releaseRule,
  type RuleRequest,
  setRuleLock,
} from '@agent-center/store';
import { z } from 'zod';
import type { Reader } from '../access/identity.ts';
import { fleetWithin, requireRole, requireRoleOver } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { withAgentSlug } from '../pings/agent-slug.ts';
import { applyToOpenCards, previewMatch } from './open-cards.ts';

function matchWithin(caller: Reader, role: Role, match: Match): Match {
  return withAgentSlug({ ...match, fleet: fleetWithin(caller, role, match.fleet, 'match.fleet') });
}

const noSuchRule = (): Problem =>
  new Problem('not-found', 'There is no rule with that id. It may have ended.');

function requestFor(caller: Reader, role: Role, id: string): RuleRequest {
  if (!z.guid().safeParse(id).success) throw noSuchRule();
  function authorize({ match: { fleet }, locked }: Rule): void {
    requireRoleOver(caller, role, fleet, noSuchRule);
    if (locked && !hasRole(caller.roles, 'fleet_admin', fleet ?? EVERY_FLEET))
      throw new Problem(
        'forbidden',
        'This rule is locked. Ask whoever administers its fleet to end or unlock it.',
      );
  }
  return { id, by: caller.name, now: new Date().toISOString(), authorize };
}

async function nameOf(db: Database, { action, priority }: NewRule, match: Match): Promise<string> {
  const { fleet, agent, type, category, source_app, tag } = match;
  // The readers of the rule's fleet see its name, so it must not name an agent of another fleet.
  const agentName = agent && (await findAgentName(db, narrowed('all', fleet), agent));
  const words = [
    action === 'set_priority' ? 'Set' : action.charAt(0).toUpperCase() + action.slice(1),
    match.priority,
    type,
    category ? { attention: 'asks', activity: 'activity' }[category] : !type && 'cards',
    agent && `from ${agentName ?? agent}`,
    source_app && `via ${source_app}`,
    tag && `tagged ${tag}`,
    fleet && `in ${fleet}`,
    priority && `to ${priority}`,
  ];
  return words.filter(Boolean).join(' ');
}

function ruleFrom(sent: NewRule, name: string, match: Match, by: string): Rule {
  const now = new Date();
  return {
    id: newMessageId(now.getTime()),
    name,
    action: sent.action,
    match,
    until: sent.until ?? null,
    priority: sent.priority ?? null,
    snooze_for: sent.snooze_for ?? null,
    locked: sent.locked ?? false,
    created_by: by,
    created_at: now.toISOString(),
  };
}

export function ruleEndpoints({ on, db }: ApiContext): Endpoint[] {
  return [
    on(routes.listRules, async ({ caller, query: { fleet, limit, cursor } }) => {
      const page = { limit: limit + 1, before: readCursor(z.guid(), cursor), now: new Date().toISOString() };
      const found = await listRules(db, narrowed(caller.grant, fleet), page);
      return { status: 200, body: toPage(found, limit, ({ id }) => id) };
    }),

    on(routes.addRule, async ({ caller, body }) => {
      const match = matchWithin(caller, 'responder', body.match);
      if (body.locked) requireRole(caller, 'fleet_admin', match.fleet ?? EVERY_FLEET);
      const rule = ruleFrom(body, body.name ?? (await nameOf(db, body, match)), match, caller.name);
      if (!(await addRule(db, rule)))
        throw new Problem('conflict', `A fleet may have ${MAX_RULES_PER_FLEET} rules. Delete one first.`);
      if (!body.apply_to_open) return { status: 201, body: rule };
      const { changed, undo } = await applyToOpenCards(db, rule);
      return { status: 201, body: { ...rule, changed, undo: body.undoable ? undo : undefined } };
    }),

    on(routes.previewRule, async ({ caller, body: { match } }) => {
      // With no fleet named, it previews the fleets that the caller's own rule would cover.
      const role = !match.fleet && hasRoleAnywhere(caller.roles, 'responder') ? 'responder' : 'reader';
      return { status: 200, body: await previewMatch(db, matchWithin(caller, role, match)) };
    }),

    on(routes.changeRule, async ({ caller, params, body }) => {
      const rule = await setRuleLock(db, requestFor(caller, 'fleet_admin', params.id), body.locked);
      if (!rule) throw noSuchRule();
      return { status: 200, body: rule };
    }),

    on(routes.deleteRule, async ({ caller, params }) => {
      const request = requestFor(caller, 'responder', params.id);
      const rule = await endRule(db, request);
      if (!rule) throw noSuchRule();
      await releaseRule(db, rule.id, request.now);
      return { status: 204 };
    }),
  ];
}
