import { expect, test } from 'vitest';
import { rolesOf, toRolesForm } from './viewer-roles.ts';

test.each([
  { '*': 'reader' },
  { payments: 'responder', constructor: 'responder' },
  { payments: 'fleet_admin', search: 'reader' },
  { '*': 'reader', payments: 'fleet_admin' },
] as const)('saving the form untouched keeps %j', (roles) => {
  expect(rolesOf(toRolesForm(roles))).toEqual(roles);
});

test('fleets and exceptions that the form no longer shows grant nothing', () => {
  const form = toRolesForm({ '*': 'reader', payments: 'fleet_admin' });

  expect(rolesOf({ ...form, differs: false })).toEqual({ '*': 'reader' });
  expect(rolesOf({ ...form, differs: false, scope: 'some' })).toEqual({ payments: 'reader' });
  expect(rolesOf({ ...form, fleets: [] })).toEqual({ '*': 'reader' });
});
