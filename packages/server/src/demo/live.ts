import { setTimeout as sleep } from 'node:timers/promises';
import type { Card, TriageAction } from '@agent-center/contracts';
import { ASKS } from './asks.ts';
import type { PostTemplate } from './templates.ts';
import type { DemoClients } from './clients.ts';
import type { SeededRandom } from './random.ts';
import type { PastEvent } from './history.ts';
import { REPORTS } from './reports.ts';

const HOUR_MS = 3_600_000;
const MAX_NEW_ASKS = 4;

type Ask = Pick<PastEvent, 'agent' | 'post'>;

/** The asks that are open when the demo starts. The longer one has waited, the more often it has asked. */
export function generateOpenAsks(random: SeededRandom): PastEvent[] {
  return ASKS.flatMap(({ agent, generate, waitedMinutes }) => {
    const [post, times] = [generate(random), Math.ceil(waitedMinutes / 150)];
    return Array.from({ length: times }, (_, time) => ({
      agent,
      post,
      kind: 'fire',
      minutesAgo: waitedMinutes * (1 - time / times),
    }));
  });
}

/** Leaves the feed as a team would: most of it read, a little snoozed, and some of that back again. */
export async function triageSampleCards(
  clients: DemoClients,
  openAsks: Ask[],
  random: SeededRandom,
): Promise<void> {
  const report = ({ agent, generate }: PostTemplate): Promise<void> => clients.post(agent, generate(random));
  const triage = (action: TriageAction, cards: Card[], until?: string): Promise<unknown> =>
    clients.operator.call('POST /api/v1/notifications/bulk', {
      body: { action, ids: cards.map(({ id }) => id), until },
    });

  // These posts are behind the history in the queue, so their replies show that the history has been applied.
  for (const template of REPORTS.slice(0, 3)) await report(template);
  const { body } = await clients.operator.call('GET /api/v1/notifications', { query: { limit: 200 } });
  const asks = body.items.filter(({ category, blocked_on }) => category === 'attention' && !blocked_on);
  const activity = body.items.filter(({ category }) => category === 'activity');

  await triage('read', [...activity.slice(6), ...asks.slice(2)]);
  const snoozed = [...asks.filter(({ priority }) => priority === 'low'), ...activity.slice(-2)];
  for (const [index, card] of snoozed.entries())
    await triage('snooze', [card], new Date(Date.now() + (index + 1) * 18 * HOUR_MS).toISOString());
  for (const template of REPORTS.slice(3, 7)) await report(template);
  for (const { agent, post } of openAsks) if (post.priority === 'high') await clients.post(agent, post);
}

/** Posts until `signal` aborts. It resolves only the asks that it opened, and leaves the others to the visitor. */
export async function postContinuously(
  clients: DemoClients,
  random: SeededRandom,
  signal: AbortSignal,
): Promise<never> {
  const byFrequency = <Each extends PostTemplate>(templates: Each[]): Each[] =>
    templates.flatMap((template) => Array<Each>(Math.ceil(template.timesADay)).fill(template));
  const [reports, asks] = [byFrequency(REPORTS), byFrequency(ASKS)];
  const waiting: Ask[] = [];
  for (;;) {
    await sleep(random.between(1000, 4000), undefined, { signal });
    const isAsk = random.next() < 0.12;
    const { agent, generate } = random.pick(isAsk ? asks : reports);
    const post = generate(random);
    await clients.post(agent, post);
    if (isAsk) waiting.push({ agent, post });
    for (const answered of waiting.splice(0, waiting.length - MAX_NEW_ASKS)) {
      await clients.resolve(answered.agent, answered.post);
    }
  }
}
