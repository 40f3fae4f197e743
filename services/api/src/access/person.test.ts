import { readSettings } from '@agent-center/runtime';
import { expect, test } from 'vitest';
import { personOf, whyNoAccess } from './person.ts';

const env = {
  OIDC_ADMIN_GROUPS: 'sre, Platform Team; cn=root,ou=groups',
  OIDC_READER_GROUPS: 'checkout = Payments, billing;\nsupport=*; cn=ml,ou=groups=models;',
};
const given = (groups, more = {}) => personOf({ sub: 'id-1', groups }, readSettings({ ...env, ...more }));

test('groups give admin, chosen fleets, all of them, or nothing', () => {
  for (const group of ['sre', 'Platform Team', 'cn=root,ou=groups'])
    expect(given(group)).toMatchObject({ isAdmin: true, fleets: null });
  expect(given(['checkout', 'cn=ml,ou=groups'])).toMatchObject({
    isAdmin: false,
    fleets: ['billing', 'models', 'payments'],
  });
  expect(given(['checkout', 'support'])).toMatchObject({ isAdmin: false, fleets: null });
  for (const groups of [undefined, null, [], ['SRE'], ['ou=groups'], [{}]])
    expect(given(groups)).toBeUndefined();
});

test('the claim may be nested, and an unverified address is not a name', () => {
  const settings = readSettings({ ...env, OIDC_GROUPS_CLAIM: 'realm_access.roles' });
  const claims = { sub: 'id-1', email: 'on-call@example.test', realm_access: { roles: ['sre'] } };
  expect(personOf(claims, settings).name).toBe('on-call@example.test');
  expect(personOf({ ...claims, email_verified: false }, settings).name).toBe('id-1');
});

const google = readSettings({
  OIDC_GROUPS_CLAIM: 'email, hd',
  OIDC_ADMIN_GROUPS: 'Kube-Admin@example.test',
  OIDC_READER_GROUPS: 'example.test=*',
});

test.for([
  [{ email: 'kube-admin@Example.test', email_verified: true }, 'admin'],
  [{ email: 'kube-admin@example.test' }, 'admin'],
  [{ email: 'on-call@example.test', email_verified: true, hd: 'example.test' }, 'reader'],
  [{ email: 'on-call@example.test', email_verified: true }, 'no-group'],
  [{ email: '\u212aube-admin@example.test', email_verified: true }, 'no-group'],
  [{ email: 'kube-admin@example.test', email_verified: false }, 'unverified'],
  [{ email: 'kube-admin@example.test', email_verified: 'false' }, 'unverified'],
])('with addresses and domains for groups, %j is %s', ([sent, outcome]) => {
  const claims = { sub: 'id-1', ...sent };
  const person = personOf(claims, google);
  const role = person && (person.isAdmin ? 'admin' : 'reader');
  expect(role ?? whyNoAccess(claims, google).reason).toBe(outcome);
});

test.for([
  [{ _claim_names: { groups: 'src1' } }, 'too-many-groups', /application roles/],
  [{ hasgroups: true }, 'too-many-groups', /application roles/],
  [{ _claim_names: { address: 'src1' } }, 'no-group', /^Claims: sub, _claim_names$/],
  [{ iss: 'https://accounts.google.com' }, 'no-group', /OIDC_GROUPS_CLAIM=email,hd/],
])('%j is turned away as %s, and the log says what to do', ([sent, reason, advice]) => {
  expect(whyNoAccess({ sub: 'id-1', ...sent }, readSettings(env))).toEqual({
    reason,
    message: expect.stringMatching(advice),
  });
});

test.for([
  'checkout',
  'checkout=',
  'a=payments,b=billing',
  'a=admin:*',
  'a=:*',
  'a=reader:',
  'a=payments:reader',
  'a=reader:x,responder:y',
])('%s is refused as reader groups', (OIDC_READER_GROUPS) => {
  expect(() => readSettings({ OIDC_READER_GROUPS })).toThrow(/OIDC_READER_GROUPS.*; between groups/);
});

test('a person has, in each fleet, the highest role that any of their groups gives', () => {
  const OIDC_READER_GROUPS =
    'org:audit=Reader:*; leads = fleet-admin : Payments, billing; leads=reader:ml; checkout=payments,search';
  const rolesOf = (...groups) => given(groups, { OIDC_READER_GROUPS }).roles;
  expect(rolesOf('checkout')).toEqual({ payments: 'responder', search: 'responder' });
  expect(rolesOf('leads')).toEqual({ payments: 'fleet_admin', billing: 'fleet_admin', ml: 'reader' });
  expect(rolesOf('org:audit', 'leads', 'checkout')).toEqual({
    '*': 'reader',
    payments: 'fleet_admin',
    billing: 'fleet_admin',
    search: 'responder',
  });
});

test('groups of responders are read as version 1.0.0 read them, because its sessions are keyed with that', () => {
  const { OIDC_READER_GROUPS } = readSettings({ OIDC_READER_GROUPS: 'a=payments; b=responder:*' });
  expect(JSON.stringify(OIDC_READER_GROUPS)).toBe(
    '[{"group":"a","fleets":["payments"]},{"group":"b","fleets":["*"]}]',
  );
});
