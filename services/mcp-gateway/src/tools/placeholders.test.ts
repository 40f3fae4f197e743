import { expect, test } from 'vitest';
import { isPlaceholder, withoutPlaceholders } from './placeholders.ts';

test('the ways in which models write "no value" are placeholders', () => {
  const words = ['null', 'NULL', ' None\n', 'undefined', 'nil', 'N/A', 'n/a.', 'not provided', 'NOT_SET'];
  const punctuated = ['"null"', '<none>', '(empty)', '""', '[]', '{}', '-', '—'];
  expect([...words, ...punctuated].filter((value) => !isPlaceholder(value))).toEqual([]);
});

test('a value that only resembles one is not', () => {
  const values = ['null-1', 'None failed', 'nullable', 'na', 'unknown', '0', 'false', '*', '無', 0];
  expect([...values, '["none"]', '[null]'].filter(isPlaceholder)).toEqual([]);
});

test('a group key, which is required, is kept, and the model is told what that means', () => {
  expect(withoutPlaceholders({ group_key: 'null' }, [])).toEqual({
    args: { group_key: 'null' },
    notes: [expect.stringContaining('share one card')],
  });
});
