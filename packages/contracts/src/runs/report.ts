import { z } from 'zod';
import { choice, fields, line, Link, RunId, SentTime, Time } from '../input/input.ts';
import { LONGEST } from '../posting/shorten.ts';
import { DeadlineLength } from '../posting/post.ts';
import { REPORTED_STATES } from './state.ts';
import { isTerminalLink } from './terminal-link.ts';

/** A report after validation and normalisation. This form is queued. */
export const RunReport = z.object({
  run_id: z.string(),
  name: z.string().optional(),
  link: z.string().optional(),
  state: z.enum(REPORTED_STATES).optional(),
  detail: z.string().optional(),
  expect_again_in: z.int().optional(),
  folder: z.string().optional(),
  branch: z.string().optional(),
  terminal: z.string().optional(),
  terminal_link: z.string().optional(),
  started_at: Time.optional(),
  at: Time.optional(),
  input_tokens: z.int().optional(),
  output_tokens: z.int().optional(),
});
export type RunReport = z.infer<typeof RunReport>;

const Tokens = z.int().min(0).max(1e15);

/** The fields that a sender may write. The descriptions address a model, because an MCP tool reuses them. */
export const runReportFields = {
  run_id: RunId.describe('Names this run among your own, and no other: "nightly-2031-05-04"'),
  name: line(LONGEST.name).optional().describe('What the run is for, in a few words'),
  link: Link.optional().describe('An http(s) link to where a person can watch it'),
  state: choice(REPORTED_STATES).optional().describe('An open ask makes it waiting without being told'),
  detail: line(LONGEST.detail).optional().describe('One line on what it is doing, or why it waits or failed'),
  expect_again_in: DeadlineLength.optional().describe(
    'How long until its next post or report, with some slack, such as "15m". After that it is lost',
  ),
  folder: line(LONGEST.folder).optional().describe('The folder that it works in'),
  branch: line(LONGEST.branch).optional(),
  terminal: line(LONGEST.terminal).optional().describe('Where its terminal is, such as "tmux work:2.1"'),
  terminal_link: line(2000)
    .refine(
      isTerminalLink,
      'Send an http(s) link, or a link to a folder in an editor, such as vscode://file/src/shop.',
    )
    .optional()
    .describe('A link that opens its terminal or its editor'),
  started_at: SentTime.optional().describe('If it began before its first post or report'),
  at: SentTime.optional().describe('When this was true. It orders reports that overtake each other'),
  input_tokens: Tokens.optional().describe('The total so far'),
  output_tokens: Tokens.optional().describe('The total so far'),
} satisfies Record<keyof RunReport, z.ZodType>;

export const SentRunReport = fields(runReportFields);
export type SentRunReport = z.input<typeof SentRunReport>;
