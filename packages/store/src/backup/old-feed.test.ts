import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readMigrations } from '../migrations/files.ts';
import { HOLDINGS } from './old-feed.ts';
import { namesMadeBy } from './schema-objects.ts';

const PRISMA = new URL('../../../../prisma/', import.meta.url);
const migrations = await readMigrations(fileURLToPath(new URL('migrations', PRISMA)));

/** Services fill these by themselves, or their rows mean nothing without one of the holdings. */
const NOT_HOLDINGS = [
  'agent_changes',
  'card_block_times',
  'changed_asks',
  'erasures',
  'managed_things',
  'run_asks',
  'run_revisions',
  'run_steps',
  'runs',
  'scrub_salt',
  'span_trees',
  'throttles',
];

test('a backup finds every table of the schema in the migrations', () => {
  const schema = readFileSync(new URL('schema.prisma', PRISMA), 'utf8');
  const tables = [...schema.matchAll(/@@map\("(\w+)"\)/g)].map(([, name]) => name);

  expect(tables).toContain('cards');
  expect(namesMadeBy(migrations, 'TABLE')).toEqual(expect.arrayContaining(tables));
});

test('for each new table it is decided whether its rows keep a restore from going ahead', () => {
  const recent = migrations.filter(({ name }) => name >= '0037');
  const undecided = namesMadeBy(recent, 'TABLE').filter(
    (name) => !(name in HOLDINGS) && !NOT_HOLDINGS.includes(name),
  );

  expect(undecided, 'Add each to HOLDINGS in old-feed.ts, or to NOT_HOLDINGS here').toEqual([]);
  expect(namesMadeBy(migrations, 'TABLE')).toEqual(expect.arrayContaining(Object.keys(HOLDINGS)));
});
