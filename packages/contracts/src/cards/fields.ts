import { z } from 'zod';
import { EscalationRuns } from '../escalations/run.ts';
import { Time } from '../input/input.ts';
import { Metadata } from '../posting/metadata.ts';
import { NextStep } from './next-step.ts';
import { CATEGORIES, PRIORITIES } from './state.ts';
import { Action } from '../posting/post.ts';
import { RuleMark } from '../rules/mark.ts';

// Every field of a card, declared once. The schemas on the wire, the store's reads and writes, and a
// new card's empty values are all derived from these three groups.

/** The ways in which a field can be stored, each with the values that it can hold. */
interface StorageValues {
  text: string;
  texts: string[];
  time: string;
  int: number;
  bigint: number;
  uuid: string;
  json: object;
  /** A bigint in the database, and text everywhere else. */
  cardId: string;
  /** Not stored with the card: `agent_name` is read from its agent's `name`. */
  fromAgent: string;
}
export type Storage = keyof StorageValues;

interface Field<Stored extends Storage = Storage, Schema extends z.ZodType = z.ZodType> {
  storage: Stored;
  schema: Schema;
}

function field<Stored extends Storage, Schema extends z.ZodType<StorageValues[Stored] | null>>(
  storage: Stored,
  schema: Schema,
): Field<Stored, Schema> {
  return { storage, schema };
}

/** What the card's own agent sees, as does every reader. */
export const AGENT_FIELDS = {
  id: field('cardId', z.string()),
  version: field(
    'bigint',
    z.int().describe('Rises with each change. Of two copies of a card, keep the higher'),
  ),
  agent_id: field('uuid', z.string()),
  agent_name: field('fromAgent', z.string()),
  agent_slug: field('fromAgent', z.string()),
  fleet: field('text', z.string()),
  group_key: field('text', z.string().nullable()),
  blocked_on: field('text', z.string().nullable().describe('The obstacle, as its agent named it')),
  run_id: field('text', z.string().nullable().describe('The run of its last fire, as its agent named it')),
  run: field('cardId', z.string().nullable().describe("That run's id")),
  category: field('text', z.enum(CATEGORIES)),
  type: field('text', z.string()),
  priority: field('text', z.enum(PRIORITIES)),
  title: field('text', z.string()),
  body: field('text', z.string()),
  source_app: field('text', z.string().nullable()),
  source_link: field('text', z.string().nullable()),
  actions: field('json', z.array(Action)),
  tags: field('texts', z.array(z.string())),
  occurrences: field('bigint', z.int().describe('How many times it has fired')),
  first_seen_at: field('time', Time),
  last_seen_at: field('time', Time),
  waiting_since: field('time', Time.nullable().describe('When it became an ask; null for activity')),
  read_at: field('time', Time.nullable()),
  snoozed_until: field('time', Time.nullable()),
  archived_at: field('time', Time.nullable()),
  regressed_at: field(
    'time',
    Time.nullable().describe(
      'When it came back after a read, a snooze or a mute. Reading the card clears it',
    ),
  ),
  expected_by: field(
    'time',
    Time.nullable().describe('When its agent counts as silent, unless it fires again'),
  ),
};

/** What readers of the feed see as well, and agents do not. */
export const READER_FIELDS = {
  triaged_by: field(
    'text',
    z
      .string()
      .nullable()
      .describe('Who last acted on it: "admin", "person:NAME", "viewer:LABEL", "agent:SLUG" or "rule:NAME"'),
  ),
  rule: field('json', RuleMark.nullable().describe('The rule that touched its last fire')),
  fingerprint: field(
    'text',
    z.string().describe('The same for titles that differ only in numbers, dates and links'),
  ),
  cause: field(
    'text',
    z.string().nullable().describe('Waiting asks that have the same one are a blocker. Null for activity'),
  ),
  reminded_at: field(
    'time',
    Time.nullable().describe('When a snooze last ran out and so made it ping again'),
  ),
  owner: field(
    'text',
    z.string().nullable().describe('Who has taken it: "admin", "person:NAME" or "viewer:LABEL"'),
  ),
  taken_at: field('time', Time.nullable().describe('When it first had an owner. A release leaves this')),
  notes: field('int', z.int().describe('How many notes people have left on it')),
  escalation: field('json', NextStep.nullable().describe('What comes next if nobody takes it')),
  escalated_at: field('time', Time.nullable().describe('When it first reached a step of an escalation')),
};

/** What only the code that changes cards needs. */
const WRITER_FIELDS = {
  /** It differs from `fleet` while the card has yet to follow an agent that was moved. */
  agent_fleet: field('fromAgent', z.string()),
  /** Names the group that the card is the open one of: see `groupsOfPost`. */
  group_id: field('text', z.string()),
  /** The length of its deadline, in seconds. */
  expect_again_in: field('int', z.int().nullable()),
  /** The alarm that was raised when its deadline passed. */
  alarm_id: field('cardId', z.string().nullable()),
  /** The cause that a person gave this very card, which it keeps whatever it says later. */
  chosen_cause: field('text', z.string().nullable()),
  /** Its `waiting_since` and its list bucket when it was counted among the waiting asks. Null if it is not. */
  counted_since: field('time', Time.nullable()),
  counted_bucket: field('int', z.int().nullable()),
  /** Its occurrences when it got its cause. Version 1.0.0 keeps none of these, so they show what it has changed. */
  counted_occurrences: field('bigint', z.int().nullable()),
  /** How far each escalation that applies to it has come. */
  escalation_runs: field('json', EscalationRuns.nullable()),
  /** The last run that posted it as an ask. While this is null, no run has to follow the card. */
  asked_by_run: field('cardId', z.string().nullable()),
  /** Writers never load it, since it can be large. It is null unless a change replaces it. */
  metadata: field('json', Metadata.nullable()),
};

export const CARD_FIELDS = { ...AGENT_FIELDS, ...READER_FIELDS, ...WRITER_FIELDS };
type CardFields = typeof CARD_FIELDS;

export type StoredCard = { [Name in keyof CardFields]: z.output<CardFields[Name]['schema']> };

type Shape<Fields extends Record<string, Field>> = { [Name in keyof Fields]: Fields[Name]['schema'] };

export function shapeOf<Fields extends Record<string, Field>>(fields: Fields): Shape<Fields> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, { schema }]) => [name, schema]),
  ) as Shape<Fields>;
}
