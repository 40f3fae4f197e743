import assert from 'node:assert/strict';
import type { Feed } from './feed.ts';
import { prose } from './load/prose.ts';
import { send } from './load/send.ts';

export const FLEETS = Array.from({ length: 10 }, (_, index) => `load-${index}`);
const AGENTS_PER_FLEET = 100;
const AGENTS = FLEETS.length * AGENTS_PER_FLEET;
const MAX_BATCH = 500;
const SENDERS = 8;

/** Which agent sends an ask, by the numbers of its fleet and of the agent within it, and which of its asks it is. */
interface Place {
  fleet: number;
  agent: number;
  turn: number;
}

/** Gives the obstacle that an ask names, or nothing for a lone ask. */
export type Layout = (place: Place) => string | undefined;

/** Half of the asks are alone. The others are in blockers of four agents, two from each of two fleets. */
export const MANY_SMALL: Layout = ({ fleet, agent, turn }) =>
  agent < AGENTS_PER_FLEET / 2 ? undefined : `service ${turn}-${fleet >> 1}-${agent >> 1}`;

export const HUGE_BLOCKERS = 3;

/** Each fleet has twenty lone asks, and all the others are in three blockers that span the fleets. */
export const FEW_HUGE: Layout = ({ agent, turn }) =>
  turn === 0 && agent < 20 ? undefined : `service ${(agent + turn) % HUGE_BLOCKERS}`;

/** A blocker's asks have the higher priority, so Needs you has all of them before its first lone ask. */
function askAt(place: Place, layout: Layout): object {
  const blocked_on = layout(place);
  return {
    type: 'input.needed',
    category: 'attention',
    priority: blocked_on ? 'high' : 'normal',
    group_key: `ask-${place.turn}`,
    title: `${Object.values(place).join('-')} ${prose(28)}`,
    blocked_on,
  };
}

/** Posts `count` asks from 1,000 agents, and returns how many that was after rounding up to the same for each. */
export async function postOpenAsks(feed: Feed, count: number, layout: Layout): Promise<number> {
  const turns = Math.ceil(count / AGENTS);
  const batches: { token: string; places: Place[] }[] = [];
  for (const [fleet, name] of FLEETS.entries()) {
    for (const [agent, token] of (await feed.addAgents(AGENTS_PER_FLEET, name)).entries()) {
      const places = Array.from({ length: turns }, (_, turn) => ({ fleet, agent, turn }));
      while (places.length > 0) batches.push({ token, places: places.splice(0, MAX_BATCH) });
    }
  }
  async function sendBatches(): Promise<void> {
    for (let batch; (batch = batches.shift());) {
      const body = JSON.stringify({ items: batch.places.map((place) => askAt(place, layout)) });
      await send(feed.site.ingests[0], { path: '/ingest/notifications', token: batch.token, body });
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, sendBatches));
  assert.equal((await feed.admin.facets()).counts.attention, turns * AGENTS);
  return turns * AGENTS;
}
