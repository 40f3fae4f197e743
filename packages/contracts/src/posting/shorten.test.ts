import { expect, test } from 'vitest';
import { cases } from '../../../../test/fixtures/shorten.json';
import { SentRunReport } from '../runs/report.ts';
import { SentPost } from './post.ts';
import { LONGEST, shorten } from './shorten.ts';

const spelt = (pieces) => pieces.map(([piece, times]) => piece.repeat(times)).join('');

test.each(cases)('$name', ({ field, text, expected }) => {
  expect(shorten({ [field]: spelt(text) })).toEqual({ [field]: spelt(expected) });
});

test('the server takes whatever was cut, and keys and links stay whole', () => {
  const long = Object.fromEntries(Object.keys(LONGEST).map((field) => [field, 'a😀'.repeat(9000)]));
  const whole = {
    type: 'job.failed',
    run_id: 'k'.repeat(200),
    link: `https://example.com/${'l'.repeat(900)}`,
  };
  const sent = shorten({ ...long, ...whole });

  expect(sent).toMatchObject(whole);
  expect(SentPost.safeParse(sent).error).toBeUndefined();
  expect(SentRunReport.safeParse(sent).error).toBeUndefined();
});
