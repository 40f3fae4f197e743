import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadsFor, MAX_CHANGES, Steps } from './steps.ts';

const at = (version) => ({ epoch: 'e', version });
const range = (from, count) => Array.from({ length: count }, (_, n) => from + n);

/** A read of a feed in which version `n + 1` went to `fleets[n]`. It lists `limit` changes after `after`. */
function read(fleets: string[], after: number, limit = Infinity) {
  const upTo = Math.min(fleets.length, after + limit);
  const names = [...new Set(fleets)];
  const versionsOf = (name) =>
    range(after + 1, upTo - after).filter((version) => fleets[version - 1] === name);
  return new Steps({
    now: at(fleets.length),
    epochEnds: [at(fleets.length)],
    fleets: names.map((name) => ({ name, version: fleets.lastIndexOf(name) + 1, reset_version: 0 })),
    listed: { after, upTo, changes: names.map((fleet) => ({ fleet, versions: versionsOf(fleet) })) },
    tallies: { counts: [], spans: [] },
  });
}

test("a flood resets the streams that follow it, and another fleet's gets its own cards", () => {
  const steps = read(['quiet', ...Array(5000).fill('loud'), 'quiet'], 0);

  expect(steps.of(at(0), ['quiet'])).toEqual({ missed: [1, 5002], to: at(5002) });
  expect(steps.of(at(0), ['idle'])).toEqual({ missed: [], to: at(5002) });
  expect(steps.of(at(0), ['loud']).reset).toEqual({});
  expect(steps.of(at(0), 'all').reset).toEqual({});
  expect(steps.of(at(5000), 'all')).toEqual({ missed: [5001, 5002], to: at(5002) });
});

test('wherever the reads begin and end, a stream gets each of its changes once and in order', () => {
  const fleets = fc.array(fc.constantFrom('ours', 'theirs'), { minLength: 1, maxLength: 40 });
  const reads = fc.array(fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 10 })));
  const property = fc.property(fleets, reads, (feed, earlierReads) => {
    let cursor = at(0);
    const sent = [];
    for (const [after, limit] of [...earlierReads, [0, Infinity]]) {
      const step = read(feed, Math.min(after, feed.length), limit).of(cursor, ['ours']);
      sent.push(...step.missed);
      cursor = step.to;
    }
    expect(sent).toEqual(range(1, feed.length).filter((version) => feed[version - 1] === 'ours'));
    expect(cursor).toEqual(at(feed.length));
  });
  fc.assert(property, { seed: 8765 });
});

test('the smallest steps are loaded first, and steps that share their cards share a load', () => {
  const missing = (from, count) => ({ missed: range(from, count), to: at(0) });
  const [large, alike, small] = [missing(10, MAX_CHANGES), missing(10, MAX_CHANGES), missing(1, 2)];

  expect(loadsFor([large, alike, small]).map(({ steps, versions }) => [steps, versions.size])).toEqual([
    [[small], 2],
    [[large, alike], MAX_CHANGES],
  ]);
});
