import { expect, test } from 'vitest';
import { check } from '../input/check.ts';
import { SentPost } from './post.ts';

const read = (fields) => check(SentPost, { type: 'job.failed', title: 'Backup failed', ...fields });

const nested = (levels) => (levels === 0 ? 'end' : { inner: nested(levels - 1) });
const emoji = (length) => '🚀'.repeat(length);
const link = (length) => 'https://example.com/'.padEnd(length, 'a');

test.for([
  ['type', 100, (n) => ({ type: 'a'.repeat(n) })],
  ['title', 300, (n) => ({ title: emoji(n) })],
  ['body', 4000, (n) => ({ body: emoji(n) })],
  ['group_key', 200, (n) => ({ group_key: emoji(n) })],
  ['source.app', 60, (n) => ({ source: { app: emoji(n) } })],
  ['source.link', 2000, (n) => ({ source: { app: 'ci', link: link(n) } })],
  ['actions', 5, (n) => ({ actions: Array(n).fill({ label: 'Open', url: link(0) }) })],
  ['actions.0.label', 60, (n) => ({ actions: [{ label: emoji(n), url: link(0) }] })],
  ['actions.0.url', 2000, (n) => ({ actions: [{ label: 'Open', url: link(n) }] })],
  ['tags', 10, (n) => ({ tags: Array.from({ length: n }, (_, index) => `t${index}`) })],
  ['tags.0', 100, (n) => ({ tags: [emoji(n)] })],
  ['metadata', 32, (n) => ({ metadata: nested(n) })],
])('%s takes %i and no more', ([loc, limit, fieldsOf]) => {
  expect(read(fieldsOf(limit)).errors).toBeUndefined();
  expect(read(fieldsOf(limit + 1)).errors).toEqual([{ loc, msg: expect.stringContaining(String(limit)) }]);
});

test.for([
  [{ type: undefined }, 'type', /Required/],
  [{ type: 'job failed' }, 'type', /joined by dots/],
  [{ type: 'job..failed' }, 'type', /joined by dots/],
  [{ type: 'report_activity' }, 'type', /input\.needed.*category/],
  [{ type: 'Request_Input' }, 'type', /input\.needed.*category/],
  [{ title: ' ' }, 'title', /Required/],
  [{ category: 'ask' }, 'category', /activity, attention/],
  [{ priority: 'critical' }, 'priority', /min, low, normal, high, urgent/],
  [{ source: { app: 'ci', link: 'javascript:alert(1)' } }, 'source.link', /https:\/\//],
  [{ source_link: '/runs/7' }, 'source_link', /absolute/],
  [{ actions: [{ label: 'Open' }] }, 'actions.0.url', /Required/],
  [{ tags: 'shop' }, 'tags', /array/],
  [{ metadata: [] }, 'metadata', /object/],
])('%j is refused with what to send instead', ([fields, loc, advice]) => {
  expect(read(fields).errors).toContainEqual({ loc, msg: expect.stringMatching(advice) });
});

test('case and spaces around a type, category or priority do not matter', () => {
  const { value } = read({ type: ' Job.Failed ', category: 'ATTENTION ', priority: '\tHigh' });
  expect(value).toMatchObject({ type: 'job.failed', category: 'attention', priority: 'high' });
});

test('terminal codes are taken out of all that is shown, before its length is counted', () => {
  const red = (text) => `\x1b[31m${text}\x1b[0m`;
  const shown = (show) => ({
    title: show(emoji(300)),
    body: `${show('exit 1')}\n\tat main`,
    blocked_on: show('vpn'),
    source: { app: show('ci') },
    actions: [{ label: show('Logs'), url: link(0) }],
    tags: [show('prod')],
  });
  expect(read(shown(red))).toEqual(read(shown(String)));
});

test('a group key keeps its terminal codes, so that it still names its card', () => {
  expect(read({ group_key: '\x1b[1mbackup' }).value.group_key).toBe('\x1b[1mbackup');
});
