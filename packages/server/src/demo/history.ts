import { type Message, newMessageId, SentPost, SentRunReport } from '@agent-center/contracts';
import type { MessageQueue } from '@agent-center/runtime/queue';
import { ASKS } from './asks.ts';
import type { AgentName, PostTemplate, KeyedPost } from './templates.ts';
import type { DemoClients } from './clients.ts';
import type { SeededRandom } from './random.ts';
import { REPORTS } from './reports.ts';

const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;
const DAYS = 30;
const MESSAGES_PER_JOB = 500;

export interface PastEvent {
  minutesAgo: number;
  agent: AgentName;
  kind: 'fire' | 'resolve';
  post: KeyedPost;
}

export interface PastReport extends Pick<PastEvent, 'minutesAgo' | 'agent'> {
  kind: 'run';
  report: SentRunReport;
}

/** How busy the agents were, from 0 to 1: most in the afternoon and the last 90 minutes, and least at weekends. */
function activityLevel(minutesAgo: number): number {
  if (minutesAgo < 90) return 1;
  const time = new Date(Date.now() - minutesAgo * MINUTE_MS);
  const daylight = (1 + Math.cos(((time.getHours() - 14) / 12) * Math.PI)) / 2;
  return (0.1 + 0.55 * daylight) * (time.getDay() % 6 === 0 ? 0.45 : 1);
}

function timesOf({ timesADay }: PostTemplate, random: SeededRandom): number[] {
  const candidates = Array.from({ length: timesADay * DAYS * 3 }, () => random.next() * DAYS * DAY_MINUTES);
  return candidates.filter((minutesAgo) => random.next() < activityLevel(minutesAgo));
}

function reports(template: PostTemplate, random: SeededRandom): PastEvent[] {
  const { agent, generate } = template;
  return timesOf(template, random).map((minutesAgo) => ({
    minutesAgo,
    agent,
    kind: 'fire',
    post: generate(random),
  }));
}

function answeredAsks(template: PostTemplate, random: SeededRandom): PastEvent[] {
  return timesOf(template, random).flatMap((answered): PastEvent[] => {
    // Most asks wait for some minutes, and a few until the next day.
    const waited = 0.1 * 6.5 ** ((random.next() + random.next() + random.next()) * 1.95);
    const ask = { agent: template.agent, post: template.generate(random) };
    return [
      { ...ask, kind: 'fire', minutesAgo: answered + waited },
      { ...ask, kind: 'resolve', minutesAgo: answered },
    ];
  });
}

export function generateHistory(random: SeededRandom): PastEvent[] {
  return [
    ...REPORTS.flatMap((template) => reports(template, random)),
    ...ASKS.flatMap((template) => answeredAsks(template, random)),
  ];
}

/** Ingest dates every post with the current time, so posts with earlier dates go straight into the queue. */
export async function enqueueHistory(
  clients: DemoClients,
  queue: MessageQueue,
  history: (PastEvent | PastReport)[],
): Promise<void> {
  const now = Date.now();
  const messages = history
    .toSorted((a, b) => b.minutesAgo - a.minutesAgo)
    .map((event): Message => {
      const { minutesAgo, agent } = event;
      const at = new Date(now - minutesAgo * MINUTE_MS).toISOString();
      const envelope = { id: newMessageId(now), agent_id: clients.agent(agent).id, at };
      if (event.kind === 'run')
        return { kind: 'run', ...envelope, report: SentRunReport.parse(event.report) };
      const { kind, post } = event;
      return kind === 'fire'
        ? { kind, ...envelope, post: SentPost.parse(post) }
        : { kind, ...envelope, group_key: post.group_key };
    });
  for (let from = 0; from < messages.length; from += MESSAGES_PER_JOB) {
    await queue.add({ messages: messages.slice(from, from + MESSAGES_PER_JOB) });
  }
}
