import { check, routes, soleRole } from '@agent-center/contracts';
import { expect, test } from 'vitest';
import { rolesAfterChange, rolesOfNewViewer } from './sent-roles.ts';

const checked = (access) => check(routes.addViewer.body, { label: 'x', ...access });

test.for([
  [{}, { '*': 'responder' }],
  [
    { fleets: ['A', 'a ', 'b'], role: ' Fleet-Admin' },
    { a: 'fleet_admin', b: 'fleet_admin' },
  ],
  [{ roles: { ' Ops': 'fleet admin', ' * ': 'reader' } }, { ops: 'fleet_admin', '*': 'reader' }],
  [{ roles: { ops: 'reader', '*': 'reader' } }, { '*': 'reader' }],
  [{ roles: { constructor: 'reader' } }, { constructor: 'reader' }],
])('a new viewer with %j has %j', ([access, roles]) => {
  expect(rolesOfNewViewer(checked(access).value)).toEqual(roles);
});

test.for([
  [{ role: '' }, 'role', /blank/],
  [{ role: 'admin' }, 'role', /fleet_admin/],
  [{ roles: {} }, 'roles', /Name 1 to 100 fleets/],
  [{ roles: { 'a:b': 'reader' } }, 'roles', /name of a fleet/],
  [{ roles: { ops: 'reader', OPS: 'fleet_admin' } }, 'roles', /each fleet once/],
  [{ roles: { '*': 'responder', billing: 'reader' } }, 'roles', /lower role/],
  [{ roles: { ops: 'reader' }, role: 'reader' }, 'roles', /not both/],
])('%j is refused, since it might grant more than was meant', ([access, loc, advice]) => {
  expect(checked(access).errors).toEqual([{ loc, msg: expect.stringMatching(advice) }]);
});

const MIXED = { a: 'fleet_admin', b: 'reader' };
const changed = (roles, change) =>
  rolesAfterChange({ roles, role: soleRole(roles), fleets: roles['*'] ? null : Object.keys(roles) }, change);

test.for([
  [{ a: 'reader' }, { fleets: ['b'] }, { b: 'reader' }],
  [{ '*': 'responder' }, { role: 'reader' }, { '*': 'reader' }],
  [MIXED, { role: 'responder' }, { a: 'responder', b: 'responder' }],
  [MIXED, { fleets: ['b'] }, { b: 'reader' }],
  [{ '*': 'reader', a: 'responder' }, { fleets: ['a', 'b'] }, { a: 'responder', b: 'reader' }],
])('%j changed by %j is %j', ([before, change, after]) => {
  expect(changed(before, change)).toEqual(after);
});

test('a new fleet needs a role if the viewer has several', () => {
  expect(() => changed(MIXED, { fleets: ['a', 'c'] })).toThrow(/which it has in "c"/);
});
