import { describe, expect, test } from 'vitest';
import { describeFailure, failureIn, failureNamed } from './failure.ts';

/** An ask is written as in the labelled sets: "title | body". */
function failureOf(ask) {
  const [title, body = ''] = ask.split(' | ');
  return failureIn(title, body);
}

describe('the failure in an ask', () => {
  test.each([
    ['GitHub token expired', 'credential', 'github'],
    ['401 from api.github.com', 'credential', 'github'],
    ['GH_TOKEN is invalid', 'credential', 'github'],
    ['PyGithub says Bad credentials', 'credential', 'github'],
    ['GitHub rate limit exceeded | 403 Forbidden', 'rate-limit', 'github'],
    ['GitLab token expired', 'credential', 'gitlab'],
    ['Stopped | openai.RateLimitError: You exceeded your current quota', 'quota', 'openai'],
    ['The registry token has expired', 'credential', 'registry'],
    ['Registry token expired on runner-1', 'credential', 'registry'],
    ['Registry token expired on runner-20', 'credential', 'registry'],
    ['Zorblat rejects our key', 'credential', 'zorblat'],
    ['Blocked | 401 from https://api.zorblat.io/v1/things', 'credential', 'zorblat'],
    ['Blocked | zorblat.errors.AuthenticationError', 'credential', 'zorblat'],
    ['ZORBLAT_API_KEY is not set', 'no-credential', 'zorblat'],
    ['Is orders-db down?', 'unreachable', 'orders-db'],
    ['Blocked | connect ECONNREFUSED orders-db.internal:5432', 'unreachable', 'orders-db'],
    ['Cannot reach the orders database', 'unreachable', 'orders-db'],
    ['Cannot connect | getaddrinfo ENOTFOUND orders-db.corp.acme.com', 'dns', 'orders-db'],
    ['Cannot connect to orders-db | x509: certificate has expired', 'certificate', 'orders-db'],
    ['Cannot connect to orders-db | FATAL: too many connections', 'connections', 'orders-db'],
    ['Access denied to s3://reports-eu/2031/a.csv', 'permission', 'reports-eu'],
    ["Blocked | ENOSPC, write '/mnt/build/cache/1.tar'", 'disk', '/mnt/build'],
    ['Disk full on runner-1', 'disk', 'runner-1'],
    ['route-planner was OOMKilled', 'memory', 'route-planner'],
    ['The Gurobi license has expired', 'license', 'gurobi'],
    ['Could not get lock /mnt/shared/deploy-lock', 'lock', '/mnt/shared/deploy-lock'],
    ['Cannot post the GitHub digest | Slack token revoked', 'credential', 'slack'],
    ['GitHub token expired | It is not a rate limit, and GitLab works fine.', 'credential', 'github'],
    ['GitHub token expired | I replaced it, and still get 401.', 'credential', 'github'],
    ['Cannot deploy to staging | The GitHub token has expired.', 'credential', 'github'],
    ['Can you renew the GitHub token? | It was revoked.', 'credential', 'github'],
  ])('"%s" is %s of %s', (ask, sort, subject) => {
    expect(failureOf(ask)).toEqual({ sort, subject });
  });

  test.each([
    'GITHUB TOKEN EXPIRED',
    'github token expired',
    'Github Token Has Expired',
    'GitHub’s token isn’t valid',
    '**`GH_TOKEN`**  has\texpired',
    'Blocked | Tried twice.\r\n\r\n```\r\nHTTP 401 (https://api.github.com/graphql)\r\n```',
    'Blocked | Traceback (most recent call last):\n  File "/srv/zorblat/run.py", line 7, in main\ngithub.BadCredentialsException: 401',
    'Blocked | fatal: Authentication failed for https://bot:hunter2@github.com/acme/app',
  ])('%j is read as it comes', (ask) => {
    expect(failureOf(ask)).toEqual({ sort: 'credential', subject: 'github' });
  });

  test.each([
    ['Disk full on runner-1', 'Disk full on runner-2'],
    ['/mnt/build is full on runner-1', '/mnt/build is full on runner-2'],
    ['Disk full on alpha | In /var/lib/docker', 'Disk full on beta | In /var/lib/docker'],
    ['/mnt/disk1 is full', '/mnt/disk2 is full'],
    ['Cannot reach orders-db.staging.internal', 'Cannot reach orders-db.prod.internal'],
    ['Cannot reach orders-db.eu.internal', 'Cannot reach orders-db.us.internal'],
    ['Cannot reach ledger.shop.svc.cluster.local', 'Cannot reach ledger.bank.svc.cluster.local'],
    ['Cannot reach db.acme.com', 'Cannot reach db.globex.com'],
    ['Cannot reach 10.0.0.1', 'Cannot reach 10.0.0.2'],
    ['401 from acme.zendesk.com', '401 from globex.zendesk.com'],
    ['401 from acme.zendesk.com', '401 from acme.okta.com'],
    ['401 from acme.zorblat.com', '401 from globex.zorblat.com'],
    ['Zorblat token expired | 401 from acme.zorblat.com', 'Quux token expired | 401 from acme.quux.com'],
    ['401 from gitlab.com', '401 from gitlab.acme.com'],
    ['The staging Stripe key expired', 'The production Stripe key expired'],
    ['Stripe key expired | This is in staging.', 'Stripe key expired | This is in prod.'],
    ['STRIPE_TEST_KEY expired', 'STRIPE_LIVE_KEY expired'],
    ['Stripe API key is invalid', 'Stripe webhook secret is invalid'],
    ['Google Maps quota exceeded', 'Google Drive quota exceeded'],
    ['AWS Lambda is throttling us', 'AWS Athena is throttling us'],
    ['EC2 quota exceeded in us-east-1', 'EC2 quota exceeded in eu-west-1'],
    ['permission denied for table salaries', 'permission denied for table orders'],
    ['403 from https://github.com/acme/app', '403 from https://github.com/acme/infra'],
    ['403 from Drive for the folder "Close 2030"', '403 from Drive for the folder "Close 2031"'],
  ])('"%s" and "%s" are two things', (one, other) => {
    const subjects = [one, other].map((ask) => failureOf(ask)?.subject);

    expect(subjects).toEqual([expect.any(String), expect.any(String)]);
    expect(subjects[0]).not.toBe(subjects[1]);
  });

  test.each([
    'The credential expired in run 7',
    'The token expired at 10:02',
    'The new API key is invalid',
    'Token expired on runner-3',
    'The database is down',
    'Cannot connect to localhost:5432',
    '/tmp is full',
    'Could not get lock /var/lib/dpkg/lock',
    '403 from api.github.com',
    'Cannot finish the Salesforce export | The token expired.',
    'Blocked | GH_TOKEN and NPM_TOKEN are invalid',
    'Blocked | botocore.exceptions.ClientError: Rate exceeded',
  ])('"%s" does not say what failed', (ask) => {
    expect(failureOf(ask)).toEqual({ sort: expect.any(String), subject: undefined });
  });

  test.each([
    '',
    'Approve refund of $40 for order 1182',
    'Approve deploy to us-east-1?',
    'Drop the production orders table?',
    'Drop the production orders table? | The disk on orders-db is full, and I cannot write.',
    'Review the token cache | It rotates GitHub tokens.',
    'Review: handle expired GitHub tokens',
    'Choose a mirror | npmjs.org is down.',
    'Confirm the rerun | The first run got 401 from api.github.com.',
    'Stripe is down, switch to Adyen?',
    'PR #401 on GitHub has a conflict',
    'The GitHub token will be revoked on Friday',
    'The GitHub token expires in 3 days',
    'The GitHub token has not expired',
    'No 401 from GitHub so far',
    'GitHub token expired | This is fixed now.',
    'A user cannot log in to Salesforce | Her password expired.',
    'Refund wanted | The customer says that Stripe rejected her password.',
  ])('"%s" is no failure', (ask) => {
    expect(failureOf(ask)).toBeUndefined();
  });
});

describe('a name in blocked_on', () => {
  test.each([
    ['github.com credentials', 'GitHub token expired'],
    ['GitHub token', '401 from api.github.com'],
    ['GH_TOKEN', 'GitHub token expired'],
    ['GitHub API rate limit', 'Throttled by GitHub'],
    ['OpenAI quota', 'Out of OpenAI credit'],
    ['orders-db DNS', 'ENOTFOUND orders-db.internal'],
    ['orders database password', 'Password authentication failed for orders-db'],
    ['registry token', 'The registry token has expired'],
    ['Zorblat API key', 'ZORBLAT_API_KEY is invalid'],
    ['Docker Hub rate limit', '429 from registry-1.docker.io'],
    ['staging Stripe token', 'Stripe key expired in staging'],
    ['/mnt/build disk space', '/mnt/build is full'],
    ['runner-1 disk', 'Disk full on runner-1'],
  ])('"%s" is the failure in "%s", whatever its case and spacing', (name, ask) => {
    const spellings = [name, name.toUpperCase(), name.replaceAll(' ', ''), ` ${[...name].join(' ')}\n`];

    expect(failureOf(ask)?.subject).toBeDefined();
    for (const spelling of spellings) expect(failureNamed(spelling)).toEqual(failureOf(ask));
  });

  test.each([
    '',
    'legal review',
    'staging db',
    'github.com',
    'github.com credentials for the billing bot',
    'token',
    'API key',
    'new token',
    'staging token',
    'expired GitHub token',
    'GitHub access',
    'chaos monkey',
    'vault.acme.com token',
  ])('"%s" stands for no failure', (name) => {
    expect(failureNamed(name)).toBeUndefined();
  });

  test('names of different things differ', () => {
    const things = [
      'GitHub',
      'GitLab',
      'gitlab.acme.com',
      'acme.okta.com',
      'globex.okta.com',
      'prod GitHub',
      'db-1',
      'db-2',
    ];

    const subjects = things.map((thing) => failureNamed(`${thing} token`)?.subject);

    expect(new Set(subjects.filter(Boolean)).size).toBe(things.length);
  });
});

test("a blocker's title says what failed and how", () => {
  expect(describeFailure({ sort: 'credential', subject: 'github' })).toBe('github: credentials refused');
  expect(describeFailure({ sort: 'disk', subject: '/mnt/build' })).toBe('/mnt/build: disk full');
});
