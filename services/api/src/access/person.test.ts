import { readSettings } from '@agent-center/runtime';
import { expect, test } from 'vitest';
import { personOf } from './person.ts';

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

test.for(['checkout', 'checkout=', 'a=payments,b=billing'])(
  '%s is refused as reader groups',
  (OIDC_READER_GROUPS) => {
    expect(() => readSettings({ OIDC_READER_GROUPS })).toThrow(/OIDC_READER_GROUPS.*; between groups/);
  },
);
