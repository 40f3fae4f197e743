import { ProblemError } from '@agent-center/client';
import { afterAll, expect, test, vi } from 'vitest';
import { fieldErrorOf, formErrorOf } from './field-errors.ts';

vi.hoisted(() => vi.stubGlobal('document', { baseURI: 'http://127.0.0.1/' }));
// Files share a worker, and Vue would take this for a browser's document.
afterAll(() => void vi.unstubAllGlobals());

const refusal = (loc: string, msg: string) =>
  new ProblemError({ status: 422, detail: `${loc}: ${msg}`, errors: [{ loc, msg }] } as any, new Headers());

test('a form tells nobody to send anything, and names no path', () => {
  const error = refusal('match.source_app', 'Too long. Send at most 60 characters.');

  expect(fieldErrorOf(error, 'source_app')).toBe('Too long. Use at most 60 characters.');
  expect(formErrorOf(error, ['source_app'])).toBeUndefined();
  expect(formErrorOf(error)).toBe('Source app: Too long. Use at most 60 characters.');
  expect(formErrorOf(refusal('fleets.3', 'Send a name.'))).toBe('Fleets: Use a name.');
});
