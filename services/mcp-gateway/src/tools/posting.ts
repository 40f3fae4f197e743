import { CATEGORIES, type Category, IdempotencyKey, Key, postFields } from '@agent-center/contracts';
import { z } from 'zod';
import { reportRun, runFields } from './run-fields.ts';
import { tool, type Tool } from './tool.ts';

// A tool takes every field of a post but these three: the tool sets the category, `source` repeats the two
// flat fields, and free-form metadata would only spend a model's tokens.
const { category, source, metadata, ...toolFields } = postFields;
const { title, group_key: optionalKey, blocked_on, ...otherFields } = toolFields;
const group_key = Key.describe(optionalKey.description ?? '');
const queued = z
  .boolean()
  .optional()
  .describe('true if it is safe in the queue and not applied yet. Do not send it again');

const Posted = z.object({
  id: z.string().optional(),
  group_key: z.string(),
  category: z.enum(CATEGORIES),
  occurrences: z.int().optional().describe('How many times this card has fired'),
  created: z.boolean().optional().describe('true if this opened a new card'),
  deduplicated: z
    .boolean()
    .optional()
    .describe('true if the idempotency key had been used, so nothing changed'),
  queued,
});

/** Each posting tool repeats this, because a host may load one tool's description without the other's. */
const WRITING_ADVICE = [
  'The title is read in a list of hundreds, so make it stand alone, with the subject first: "Backup of orders failed: disk full", not "Error".',
  'The body says what happened, what you tried and what comes next. Never write "update:" or "as above", leave the log behind the link, and include no secrets.',
  'A post joins your open card with that group_key and makes it unread again, even if it was snoozed, so repeat yourself only when there is news. Once the card is archived or resolved, the next post opens a new one.',
  'For work that recurs, send expect_again_in with every post.',
  'A result that says queued is a success: do not send the post again.',
].join(' ');

function postingTool(category: Category, declared: Pick<Tool, 'name' | 'title' | 'description'>): Tool {
  const common = { title, group_key, ...otherFields, ...runFields, idempotency_key: IdempotencyKey };
  // Only asks form blockers, so blocked_on would mislead a model that reports activity.
  const input = category === 'attention' ? { ...common, blocked_on } : common;
  return tool({
    ...declared,
    description: `${declared.description}\n\n${WRITING_ADVICE}`,
    domain: 'notifications',
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
    input,
    output: Posted,
    async run({ run_name, run_link, run_state, ...post }, { ingest }) {
      const { status, card, warnings } = await ingest.post({ ...post, category });
      const change = { name: run_name, link: run_link, state: run_state };
      // A queue that is behind is not waited for twice.
      warnings.push(...(await reportRun(ingest, post.run_id, change, { wait: status !== 'queued' })));
      if (!card) {
        // Only a card shows what became of a key that held a secret.
        const isRedacted = warnings.some((warning) => warning.includes('group_key'));
        return {
          summary: 'Queued: it is safe, and will appear shortly.',
          output: { group_key: isRedacted ? '[redacted]' : post.group_key, category, queued: true },
          warnings,
        };
      }
      const summaries = {
        created: 'Opened a new card.',
        folded: `Updated your open card, now ×${card.occurrences}.`,
        replayed: 'Already posted with that idempotency key; nothing changed.',
      };
      return {
        summary: summaries[status],
        output: {
          id: card.id,
          group_key: card.group_key ?? post.group_key,
          category: card.category,
          occurrences: card.occurrences,
          created: status === 'created',
          deduplicated: status === 'replayed',
        },
        warnings,
      };
    },
  });
}

export const reportActivity = postingTool('activity', {
  name: 'report_activity',
  title: 'Report activity',
  description:
    'Tell your people about something that you did or that happened: a pull request opened, a deploy finished, a job failed. ' +
    'Call it once for each outcome, without being asked. If you are stopped until a person acts, call request_input instead. ' +
    'A routine run has low priority, a pull request normal, and production that is failing urgent.',
});

export const requestInput = postingTool('attention', {
  name: 'request_input',
  title: 'Ask for a person',
  description:
    'Put an ask under "Needs you", when you cannot go on until a person answers, approves or fixes something. Say what you need ' +
    'and where to reply: no answer comes back through this tool. Call resolve_notification once you have it. ' +
    'When what stops you would stop other agents too, name it in blocked_on as the host or service and what is wrong, and quote the error in the body. ' +
    'A decision has normal priority, and an expired credential that keeps customers waiting urgent.',
});

export const resolveNotification = tool({
  name: 'resolve_notification',
  domain: 'notifications',
  title: 'Resolve a card',
  description:
    'Archive your open card with this group_key, once your ask is answered or the trouble is over. A stale ask teaches people to ignore you. Resolving also ends expect_again_in. Nothing open is no error.',
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { group_key: Key.describe('The group_key that you posted with') },
  output: z.object({ resolved: z.boolean().optional(), id: z.string().optional(), queued }),
  async run({ group_key }, { ingest }) {
    const outcome = await ingest.resolve(group_key);
    const { warnings } = outcome;
    switch (outcome.status) {
      case 'resolved':
        return { summary: 'Resolved.', output: { resolved: true, id: outcome.id }, warnings };
      case 'nothing_open':
        return {
          summary: 'You have no open card with that group_key.',
          output: { resolved: false },
          warnings,
        };
      case 'queued':
        return { summary: 'Queued: the card will be resolved shortly.', output: { queued: true }, warnings };
    }
  },
});
