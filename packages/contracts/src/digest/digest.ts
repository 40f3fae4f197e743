import { z } from 'zod';
import { CATEGORIES, PRIORITIES } from '../cards/state.ts';
import { Time } from '../input/input.ts';

/** How many items each of a digest's lists has at most, so that it fits one screen. */
export const DIGEST_LENGTH = 5;

const path = z.string().describe("The dashboard's page that shows it");

const DigestCount = z
  .object({ count: z.int(), path: path.describe("The dashboard's list of exactly these") })
  .meta({ id: 'DigestCount' });
export type DigestCount = z.infer<typeof DigestCount>;

const agentFields = { agent_name: z.string(), agent_slug: z.string(), fleet: z.string() };

const DigestCard = z
  .object({
    id: z.string(),
    title: z.string(),
    ...agentFields,
    category: z.enum(CATEGORIES),
    priority: z.enum(PRIORITIES),
    at: Time.describe('When it began to wait, was settled or was opened, according to its list'),
    path,
  })
  .meta({ id: 'DigestCard' });
export type DigestCard = z.infer<typeof DigestCard>;

const DigestBlocker = z.object({
  id: z.string().describe("For one that has cleared, its last ask's"),
  title: z.string(),
  fleet: z.string().describe('That of the ask which gives it its title'),
  agents: z.int(),
  cards: z.int(),
  at: Time.describe('When it began to wait'),
  cleared_at: Time.nullable().describe('When its last ask was settled. Null while it stands'),
  path,
});
export type DigestBlocker = z.infer<typeof DigestBlocker>;

const DigestRun = z.object({
  id: z.string(),
  title: z.string().describe('Its name, or else its run_id'),
  detail: z.string().nullable(),
  ...agentFields,
  state: z.enum(['failed', 'lost']),
  at: Time.describe('When it failed or was lost'),
  path,
});
export type DigestRun = z.infer<typeof DigestRun>;

const LoudSource = z.object({
  id: z.string().nullable().describe("A group's newest card. Null if it is the agent that is loud"),
  title: z.string().nullable().describe("That card's"),
  ...agentFields,
  count: z.int().describe("The group's posts in the period, or the agent's cards"),
  usual: z.int().describe('Its most posts in as many days of the earlier period'),
  path,
});
export type LoudSource = z.infer<typeof LoudSource>;

export const Digest = z
  .object({
    since: Time,
    until: Time,
    fleet: z.string().nullable(),
    path,
    waiting: z
      .object({
        asks: DigestCount,
        snoozed: DigestCount,
        items: z.array(DigestCard).describe('The most urgent, apart from those of the listed blockers'),
      })
      .describe('The asks that wait now, whenever they came'),
    came: z.object({
      asks: DigestCount.describe('The asks, in any state, that began to wait in the period'),
      waiting: DigestCount.describe('Those of them that are still open'),
      activity: DigestCount.describe(
        'The activity cards, in any state, whose span of fires meets the period',
      ),
    }),
    settled: z
      .object({ asks: DigestCount, items: z.array(DigestCard).describe('The latest') })
      .describe('The asks that were resolved or archived in the period'),
    blockers: DigestCount.extend({
      items: z
        .array(DigestBlocker)
        .describe('The largest that stand, and then the largest that cleared in the period'),
    }).describe('It counts those that stand now'),
    runs: z
      .object({ failed: DigestCount, lost: DigestCount, items: z.array(DigestRun).describe('The latest') })
      .describe('The runs that failed or were lost in the period, and still are'),
    new: z.array(DigestCard).describe('Cards whose like their agent did not post in the earlier period'),
    loud: z
      .array(LoudSource)
      .nullable()
      .describe('Groups and agents far above their usual. Null if the earlier period is no longer counted'),
  })
  .meta({ id: 'Digest' });
export type Digest = z.infer<typeof Digest>;
