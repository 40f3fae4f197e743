import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slugOf } from './slug.ts';

test.for([
  ['My Bot!', 'my-bot'],
  ['  CI / nightly_2 ', 'ci-nightly-2'],
  ['Zoë', 'zoe'],
  ['Zoe\u0308', 'zoe'],
])('"%s" is %s', ([name, slug]) => {
  expect(slugOf(name)).toBe(slug);
});

test('names that ASCII cannot spell do not collide', () => {
  const names = ['部署', '备份', 'Бот 1', 'Кот 1', '🤖', '🚀', '1'];
  expect(new Set(names.map(slugOf)).size).toBe(names.length);
});

test('any slug is safe in a URL, and is its own slug', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (name) => {
    expect(slugOf(name)).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
    expect(slugOf(slugOf(name))).toBe(slugOf(name));
  });
  fc.assert(property, { seed: 8765 });
});
