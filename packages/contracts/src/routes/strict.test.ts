import { expect, test } from 'vitest';
import { z } from 'zod';
import { check } from '../input/check.ts';
import { routes } from './index.ts';

const declared = Object.entries(routes).map(([name, route]) => ({ name, route }));
const errorsOf = (name, body) => check(routes[name].body, body).errors;

const hook = { kind: 'webhook', url: 'https://example.com/hook' };
const mute = { match: { tag: 'noisy' }, action: 'mute' };
const device = { endpoint: hook.url, keys: { p256dh: 'a'.repeat(87), auth: 'a'.repeat(22) } };
const night = { from: '22:00', to: '07:00', time_zone: 'UTC' };

test.for([
  ['addViewer', { label: 'x', fleet: 'team0' }, 'fleet', 'Did you mean "fleets"?'],
  ['addViewer', { label: 'x', fleet: '' }, 'fleet', 'Did you mean "fleets"?'],
  ['addViewer', { label: 'x', Fleets: ['team0'] }, 'Fleets', 'Did you mean "fleets"?'],
  ['addViewer', { label: 'x', read_only: true }, 'read_only', 'Send only these: label, fleets, role, roles.'],
  ['addViewer', { name: 'x' }, 'name', 'Did you mean "label"?'],
  ['addAgent', { name: 'x', fleets: ['team0'] }, 'fleets', 'Did you mean "fleet"?'],
  ['changeGrants', { listne: [] }, 'listne', 'Did you mean "listen"?'],
  ['changeGrants', { grants: { listen: [] } }, 'grants', 'Send only these: listen, emit, instruct.'],
  ['importViewers', { items: [], fleets: ['team0'] }, 'fleets', 'Send only these: items.'],
  ['addDestination', { ...hook, fleet: 'team0' }, 'fleet', 'Did you mean "match.fleet"?'],
  ['addDestination', { ...hook, match: { fleets: ['a'] } }, 'match', 'Did you mean "fleet"?'],
  ['addDestination', { ...hook, minPriority: 'high' }, 'minPriority', 'Did you mean "min_priority"?'],
  ['changeDestination', { colour: 'red' }, 'colour', 'Send only these: name, '],
  ['registerDevice', { ...device, fleets: ['a'] }, 'fleets', 'Did you mean "match.fleet"?'],
  [
    'changeDevice',
    { quiet_hours: { ...night, days: [6] } },
    'quiet_hours',
    'Send only these: from, to, time_zone.',
  ],
  ['addRule', { ...mute, expires: '2031-01-01T00:00:00Z' }, 'expires', 'Did you mean "until"?'],
  ['addRule', { ...mute, untill: '2031-01-01T00:00:00Z' }, 'untill', 'Did you mean "until"?'],
  ['addRule', { ...mute, agent: 'backup' }, 'agent', 'Did you mean "match.agent"?'],
  ['triageBlocker', { action: 'archive', fleets: ['a'] }, 'fleets', 'Did you mean "fleet"?'],
  ['setEscalation', { severity: 'crit', fleets: ['a'] }, 'fleets', 'Did you mean "fleet"?'],
])('%s refuses %j, and says what to send', ([name, body, loc, advice]) => {
  expect(errorsOf(name, body)).toEqual([{ loc, msg: expect.stringContaining(`". ${advice}`) }]);
});

test.for([
  ['addViewer', { label: 'x', fleets: '' }, 'fleets'],
  ['addDestination', { ...hook, match: ' ' }, 'match'],
  ['addDestination', { ...hook, match: { tag: '' } }, 'match.tag'],
  ['addDestination', { ...hook, match: { fleet: '', category: 'attention' } }, 'match.fleet'],
  ['addRule', { ...mute, until: '' }, 'until'],
  ['triageBlocker', { action: 'archive', fleet: '' }, 'fleet'],
])('%s does not take the blank in %j to mean no limit', ([name, body, loc]) => {
  expect(errorsOf(name, body)).toEqual([{ loc, msg: expect.stringContaining('blank') }]);
});

test.for([
  ['addViewer', { label: 'x', fleets: null, note: null }],
  ['addAgent', { name: 'x', fleet: '', expect_again_in: '' }],
  ['addRule', { ...mute, match: { tag: 'noisy', type: '' }, until: null, name: '' }],
  ['registerDevice', { ...device, expirationTime: 1_900_000_000_000 }],
  [
    'changeDestination',
    { id: '1', kind: 'slack', host: 'a', created_at: 'then', gone_at: 'then', name: 'New' },
  ],
])('%s takes %j, which widens nothing', ([name, body]) => {
  expect(errorsOf(name, body)).toBeUndefined();
});

test.for([
  ['listDestinations', 'changeDestination'],
  ['listDevices', 'changeDevice'],
])('an item of %s can be sent back to %s', ([list, change]) => {
  const { shape } = routes[list].responses[200].schema.shape.items.element;
  const editable = {
    escalations_only: false,
    digests_only: false,
    digest: { at: '09:00', time_zone: 'UTC' },
    to: ['on-call@example.com'],
  };
  const item = Object.fromEntries(Object.keys(shape).map((name) => [name, editable[name] ?? 'as listed']));
  const edits = { match: {}, min_priority: 'high', quiet_hours: null };
  expect(errorsOf(change, { ...item, ...edits })).toBeUndefined();
});

test('null ends quiet hours, and leaving them out keeps them', () => {
  expect(check(routes.changeDevice.body, { quiet_hours: null }).value).toEqual({ quiet_hours: null });
  expect(check(routes.changeDevice.body, {}).value).toEqual({});
});

test.for(declared.filter(({ route }) => route.strict && route.body))(
  'the body of $name is as strict as its route, and its schema says so',
  ({ name, route }) => {
    expect(errorsOf(name, { zzz: 1 })).toEqual([
      { loc: 'zzz', msg: expect.stringContaining('There is no field "zzz".') },
    ]);
    expect(z.toJSONSchema(route.body, { io: 'input', unrepresentable: 'any' }).additionalProperties).toBe(
      false,
    );
  },
);
