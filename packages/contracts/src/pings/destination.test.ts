import { expect, test } from 'vitest';
import { check } from '../index.ts';
import { NewDestination } from './destination.ts';

const KEY = 'a'.repeat(32);

test.for([
  'a@x.example, b@x.example',
  ' a@X.example b@x.example\n',
  ['Ann <a@x.example>', 'mailto:b@x.example', 'a@x.example'],
  '"Last, First" <a@x.example>; b@x.example;',
])('%j names two recipients', (to) => {
  expect(NewDestination.parse({ kind: 'Email', to }).to).toEqual(['a@x.example', 'b@x.example']);
});

test.for([
  [{ kind: 'email' }, 'to', 'required for email'],
  [{ kind: 'email', to: 'on call' }, 'to.0', 'such as on-call@example.com'],
  [{ kind: 'email', to: Array.from({ length: 21 }, (_, n) => `a${n}@x.example`) }, 'to', '20'],
  [{ kind: 'pagerduty', routing_key: 'u+short' }, 'routing_key', 'not a key for the REST API'],
  [{ kind: 'pagerduty', routing_key: KEY, token: KEY }, 'token', 'only for ntfy'],
  [{ kind: 'slack', url: ' ' }, 'url', 'required for slack'],
] as const)('%j is refused at %s', ([sent, loc, advice]) => {
  expect(check(NewDestination, sent).errors?.[0]).toMatchObject({
    loc,
    msg: expect.stringContaining(advice),
  });
});
