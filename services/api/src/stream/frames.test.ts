import { expect, test } from 'vitest';
import { Frames, parseEventId } from './frames.ts';
import { MAX_CHANGES, Steps } from './steps.ts';

const CARDS = [
  { id: '1', fleet: 'ours', version: 6 },
  { id: '2', fleet: 'theirs', version: 9 },
];

const CHANGES = {
  now: { epoch: 'e', version: 9 },
  epochEnds: [
    { epoch: 'e', version: 9 },
    { epoch: 'earlier', version: 5 },
  ],
  tallies: { counts: [], spans: [] },
  listed: { after: 0, upTo: 9, changes: CARDS.map(({ fleet, version }) => ({ fleet, versions: [version] })) },
  fleets: [
    { name: 'ours', version: 6, reset_version: 0 },
    { name: 'theirs', version: 9, reset_version: 8 },
  ],
};

/** Each event's name, and its id if it has one. */
function eventNamesAfter(lastId, grant, isFirst = false, changes = CHANGES) {
  const step = new Steps(changes).of(lastId && parseEventId(lastId), grant);
  const text = new Frames(changes, CARDS).eventsFor(step, grant, isFirst).join('');
  return [...text.matchAll(/^(?:id: (.+)\n)?event: (notification|counts|reset)$/gm)].map(([, id, event]) =>
    id ? `${event} ${id}` : event,
  );
}

test('a new stream starts with the counts, at the present', () => {
  expect(eventNamesAfter(undefined, 'all', true)).toEqual(['counts e-9']);
});

test("a stream gets its own fleets' changes, and nothing when there are none", () => {
  expect(eventNamesAfter('e-5', ['ours'])).toEqual(['notification e-6', 'counts e-9']);
  expect(eventNamesAfter('e-6', ['ours'])).toEqual([]);
});

test("a stream resumes from another writer's id", () => {
  expect(eventNamesAfter('earlier-5', ['ours'])).toEqual(['notification e-6', 'counts e-9']);
});

test("a resumed stream's first counts has no id, so being cut off there skips nothing", () => {
  expect(eventNamesAfter('e-5', ['ours'], true)).toEqual(['counts', 'notification e-6']);
});

test.for([
  ['is garbage', 'garbage', ['ours']],
  ["is another database's", 'other-5', ['ours']],
  ['lies in the future', 'e-10', ['ours']],
  ['a restore has lost', 'earlier-6', ['ours']],
  ['is from before a deletion', 'e-7', 'all'],
])('an id that %s gets a reset', ([, lastId, grant]) => {
  expect(eventNamesAfter(lastId, grant)).toEqual(['reset e-9', 'counts e-9']);
});

test('an id that is too old gets a reset', () => {
  const now = { epoch: 'e', version: 2000 };
  const versions = Array.from({ length: MAX_CHANGES + 1 }, (_, n) => now.version - n);
  const changes = {
    ...CHANGES,
    now,
    fleets: [{ name: 'ours', version: now.version, reset_version: 0 }],
    listed: { after: 2, upTo: now.version, changes: [{ fleet: 'ours', versions }] },
  };

  expect(eventNamesAfter('e-2', ['ours'], false, changes)).toEqual(['reset e-2000', 'counts e-2000']);
});

test('a stream that is still catching up gets no id beyond what it was sent', () => {
  const listed = { after: 0, upTo: 5, changes: [] };

  expect(eventNamesAfter('e-2', ['ours'], true, { ...CHANGES, listed })).toEqual(['counts e-5']);
});
