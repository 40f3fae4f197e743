import {
  type Match,
  MAX_RULES_PER_FLEET,
  newMessageId,
  type NewRule,
  routes,
  type Rule,
} from '@agent-center/contracts';
import { type Endpoint, invalid, Problem } from '@agent-center/runtime';
import {
  addRule,
  allows,
  type Database,
  endRule,
  findAgentName,
  type Grant,
  listRules,
  narrowed,
  releaseRule,
} from '@agent-center/store';
import { z } from 'zod';
import { slugOf } from '../agents/slug.ts';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { applyToOpenCards, previewMatch } from './open-cards.ts';

/** A reader of some fleets writes rules for one of them at a time. An agent's name works as its slug. */
function matchWithin(grant: Grant, match: Match): Match {
  const fleet = match.fleet ?? (grant !== 'all' && grant.length === 1 ? grant[0] : undefined);
  if (grant !== 'all' && !fleet)
    throw invalid([
      { loc: 'match.fleet', msg: `Send one of the fleets that you read: ${grant.join(', ')}.` },
    ]);
  if (fleet && !allows(grant, fleet))
    throw new Problem('forbidden', 'match.fleet is not a fleet that you read.');
  return { ...match, fleet, agent: match.agent && slugOf(match.agent) };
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
      const match = matchWithin(caller.grant, body.match);
      const rule = ruleFrom(body, body.name ?? (await nameOf(db, body, match)), match, caller.name);
      if (!(await addRule(db, rule)))
        throw new Problem('conflict', `A fleet may have ${MAX_RULES_PER_FLEET} rules. Delete one first.`);
      if (!body.apply_to_open) return { status: 201, body: rule };
      const { changed, undo } = await applyToOpenCards(db, rule);
      return { status: 201, body: { ...rule, changed, undo: body.undoable ? undo : undefined } };
    }),

    on(routes.previewRule, async ({ caller, body }) => ({
      status: 200,
      body: await previewMatch(db, matchWithin(caller.grant, body.match)),
    })),

    on(routes.deleteRule, async ({ caller, params: { id } }) => {
      const now = new Date().toISOString();
      if (!z.guid().safeParse(id).success || !(await endRule(db, caller.grant, id, caller.name, now)))
        throw new Problem('not-found', 'There is no rule with that id. It may have ended.');
      await releaseRule(db, id.toLowerCase(), now);
      return { status: 204 };
    }),
  ];
}
