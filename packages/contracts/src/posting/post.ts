import { z } from 'zod';
import { CATEGORIES, PRIORITIES } from '../cards/state.ts';
import { duration } from '../input/duration.ts';
import { choice, fields, Key, line, Link, text } from '../input/input.ts';
import { Metadata, SentMetadata } from './metadata.ts';
import { LONGEST } from './shorten.ts';

export const MAX_TAGS = 10;
export const MAX_POST_BYTES = 64 * 1024;
export const MAX_BATCH_POSTS = 500;
export const MAX_BATCH_BYTES = 1024 * 1024;

export const Action = z.object({ label: z.string(), url: z.string() });
export type Action = z.infer<typeof Action>;

/** A post after validation and normalisation. This form is queued, and is stored with each occurrence. */
export const Post = z
  .object({
    type: z.string(),
    title: z.string(),
    body: z.string(),
    category: z.enum(CATEGORIES),
    priority: z.enum(PRIORITIES),
    group_key: z.string().optional(),
    run_id: z.string().optional(),
    blocked_on: z.string().optional(),
    source: z.object({ app: z.string(), link: z.string().optional() }).optional(),
    actions: z.array(Action).optional(),
    tags: z.array(z.string()).optional(),
    metadata: Metadata.optional(),
    expect_again_in: z.int().optional().describe('In seconds'),
  })
  .meta({ id: 'Post' });
export type Post = z.infer<typeof Post>;

const PostType = line(100)
  .toLowerCase()
  .regex(
    /^[a-z0-9_-]+(\.[a-z0-9_-]+)*$/,
    'Send words of a-z, 0-9, _ and - joined by dots, such as "deploy.failed".',
  )
  .refine(
    (type) => type !== 'report_activity' && type !== 'request_input',
    'That is the name of an MCP tool. Say what happened, such as "input.needed", and choose the list with category: "attention" or "activity".',
  );

export const DeadlineLength = duration('400d');

/** The fields that a sender may write. The descriptions address a model, because the MCP tools reuse them. */
export const postFields = {
  type: PostType.describe(
    'What kind of thing happened, as dotted words: "pr.opened", "job.failed", "input.needed"',
  ),
  title: line(LONGEST.title).describe('One line that stands alone: what happened, or what you need'),
  body: text(LONGEST.body)
    .default('')
    .describe('The whole current state in a few lines of Markdown. It replaces the last body'),
  category: choice(CATEGORIES)
    .default('activity')
    .describe('"attention" only when you are stopped until a person acts'),
  priority: choice(PRIORITIES)
    .default('normal')
    .describe('How soon it matters, whether or not a person is needed'),
  group_key: Key.optional().describe(
    'Names the thing, not the run: "nightly-backup", "shop/pr-12". Posts with the same key fold into one card',
  ),
  // Unlike a report, a post takes any number here, because version 1.0.0 took such posts.
  run_id: Key.optional().describe(
    'Names this piece of work, such as "nightly-2031-05-04". Posts with the same one are shown as the steps of one run',
  ),
  blocked_on: line(LONGEST.blocked_on)
    .optional()
    .describe(
      'For an ask: the obstacle, if it would stop other agents too, such as "github.com credentials". Asks that name the same one are shown as one row. Leave it out for a decision of your own',
    ),
  source: fields({ app: line(60).optional(), link: Link.optional() })
    .optional()
    .describe('The tool where the work lives, and a link into it'),
  source_app: line(60)
    .optional()
    .describe('The tool where the work lives, such as "github". Taken from the link if left out'),
  source_link: Link.optional().describe('An http(s) link to where a person can see the work or reply'),
  actions: z
    .array(z.object({ label: line(60), url: Link }))
    .max(5)
    .optional()
    .describe('Up to 5 more links, shown as buttons'),
  tags: z.array(text(100).trim()).max(MAX_TAGS).optional().describe('Up to 10 short labels to filter by'),
  metadata: SentMetadata.optional().describe('Any JSON object, shown with the card'),
  expect_again_in: DeadlineLength.optional().describe(
    'For work that recurs: how long until you post to this group again, with some slack, such as "25h". If you do not, a person is told',
  ),
} satisfies Record<keyof Post | 'source_app' | 'source_link', z.ZodType>;

/** "https://app.slack.com/…" gives "slack". */
export function appOfLink(link: string): string {
  const { hostname } = new URL(link);
  const isAddress = /^[\d.]+$|^\[/.test(hostname);
  const name = hostname
    .replace(/\.((co|com|org|net|ac|gov|edu)\.[a-z]{2}|[^.]+)\.?$/, '')
    .split('.')
    .at(-1);
  return (isAddress || !name ? hostname : name).slice(0, 60);
}

export const SentPost = fields(postFields).transform(({ source_app, source_link, ...sent }): Post => {
  const link = sent.source?.link ?? source_link;
  const app = sent.source?.app ?? source_app ?? (link && appOfLink(link));
  return { ...sent, source: app ? { app, link } : undefined, tags: sent.tags?.filter(Boolean) };
});
export type SentPost = z.input<typeof SentPost>;

export const IdempotencyKey = Key.optional().describe(
  'Send the same key when you retry, and the post is counted once. Use a new one for each new event',
);
