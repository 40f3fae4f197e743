import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readLabelledAsks, scoreFolding } from '../../../../test/support/labelled-asks.ts';
import { causeOf, titleOfCause } from './cause.ts';

const TUNING = new URL('../../../../test/fixtures/causes/tuning/', import.meta.url);

const ask = (fields) => ({
  type: 'input.needed',
  title: 'Stuck',
  body: '',
  blocked_on: null,
  actions: [],
  ...fields,
});
const titled = (title, body = '') => ({ title, body });
const approveAt = (url) => ({ title: 'Ship it?', actions: [{ label: 'Approve', url }] });

test.for(readdirSync(TUNING))('the labelled asks in %s fold by cause, and none is buried', (file) => {
  const { precision, recall, buried } = scoreFolding(readLabelledAsks(new URL(file, TUNING)), (each) =>
    causeOf(ask(each)),
  );

  expect(precision).toBeGreaterThanOrEqual(0.97);
  expect(recall).toBeGreaterThanOrEqual(file.includes('indirect') ? 0.5 : 0.75);
  expect(buried).toEqual([]);
});

test.for([
  [{ blocked_on: 'Legal  Review' }, { blocked_on: 'legal\u00a0review', title: 'Something else' }],
  [{ blocked_on: 'STRASSE' }, { blocked_on: 'Straße' }],
  [{ blocked_on: 'github.com credentials' }, titled('GH_TOKEN is no longer valid')],
  [titled('Registry token expired on runner-1'), titled('Registry token expired on runner-20')],
  [
    titled('Cannot push the weekly report', 'api.github.com: 401 Bad credentials'),
    titled('Blocked on the invoice export', 'api.github.com: 401 Bad credentials'),
  ],
  [titled('The token expired at 10:02'), titled('The token expired at 10:03')],
  [titled('Which region?', 'Either works.\r\n'), titled('which  REGION?', 'Either works.')],
  [
    { type: 'agent.silent', ...titled('Went silent: backup', 'It last fired at 09:00') },
    { type: 'agent.silent', ...titled('Went silent: backup', 'It last fired at 09:30') },
  ],
])('%j has the cause of %j', ([one, other]) => {
  expect(causeOf(ask(one))).toBe(causeOf(ask(other)));
});

test.for([
  [titled('Approve refund of $40 for order 1182'), titled('Approve refund of $95,000 for order 2002')],
  [titled('Flight 502'), titled('Flight 503')],
  [titled('Need permission to drop the orders table'), titled('Need permission to read the orders table')],
  [
    titled('shop: Claude Code needs permission to use Bash', 'In `/home/dev/shop`'),
    titled('shop: Claude Code needs permission to use WebFetch', 'In `/home/dev/shop`'),
  ],
  [titled('Disk full on db-1', 'OK to drop the audit table?'), titled('Disk full on db-1')],
  [titled('Disk full on db-1. Prune the customer backups?'), titled('Disk full on db-1')],
  [titled('Stripe key expired. A refund of $95,000 needs your OK'), titled('Stripe key expired')],
  [
    titled('Stuck', 'connect ECONNREFUSED 10.0.0.5:5432'),
    titled('Stuck', 'connect ECONNREFUSED 10.0.0.5:6379'),
  ],
  [titled('Migrate at 10:00?'), titled('Migrate at 22:00?')],
  [titled('Pay this?', '$40'), titled('Pay this?', '$95,000')],
  [approveAt('https://ci.example/1'), approveAt('https://ci.example/2')],
  [{ blocked_on: 'staging db' }, { blocked_on: 'prod db' }],
  [titled('The GitHub token has expired'), titled('The GitLab token has expired')],
  [titled('The GitHub token has expired'), titled('GitHub rate limit exceeded')],
  [titled('The GitHub token has expired'), titled('Review the PR that handles an expired GitHub token')],
])('%j has another cause than %j', ([one, other]) => {
  expect(causeOf(ask(one))).not.toBe(causeOf(ask(other)));
});

test('a cause stays the same between releases, since waiting asks store it', () => {
  const asks = [
    { blocked_on: 'legal review' },
    titled('The GitHub token has expired'),
    titled('Which region?'),
  ];

  expect(asks.map((each) => causeOf(ask(each)))).toMatchInlineSnapshot(`
    [
      "named.4SLgKxF_eWssePha",
      "failure.UqIEKHhAFNT0LjVW",
      "words.6XcRpclfYU3uY0zS",
    ]
  `);
});

test("a blocker has one ask's title only if that names the cause, and the other asks say the same", () => {
  const expired = ask(titled('The registry token has expired'));
  const vague = ask(titled('Blocked', 'api.github.com: 401 Bad credentials'));

  expect(titleOfCause(expired, [expired.title])).toBe(expired.title);
  expect(titleOfCause(expired, ['Cannot pull'])).toBe('registry: credentials refused');
  expect(titleOfCause(vague, [vague.title])).toBe('github: credentials refused');
});
