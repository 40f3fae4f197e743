import { shortenBody } from '@agent-center/contracts/shorten';
import { expect, test } from 'vitest';
import { pipedBody } from './piped-body.ts';

const traceback = (frames) =>
  `Traceback (most recent call last):\n${Array.from({ length: frames }, (_, line) => `  File "job.py", line ${line}\n`).join('')}KeyError: 'ledger'`;

test.each([3, 200, 700, 100_000])('a traceback of %i frames is cut as the SDK cuts it', async (frames) => {
  const text = traceback(frames);

  expect(await pipedBody(text.match(/[^]{1,4096}/g), { redact: true })).toBe(shortenBody(text));
});

test('a secret is redacted at either end', async () => {
  const body = await pipedBody([`PASSWORD=hunter2\n${traceback(5000)}\nAPI_TOKEN=hunter2`], { redact: true });

  expect(body).toMatch(/^PASSWORD=\[redacted]\n[^]*\nAPI_TOKEN=\[redacted]$/);
});
