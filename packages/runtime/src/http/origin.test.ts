import { expect, test } from 'vitest';
import { isLocal } from './origin.ts';

test.for([
  ['127.0.0.1', true],
  ['::1', true],
  ['::ffff:127.0.0.1', true],
  ['192.0.2.7', false],
  ['::ffff:192.0.2.7', false],
  [undefined, false],
])('a peer at %s that asks for localhost is local: %s', ([remoteAddress, local]) => {
  expect(isLocal({ socket: { remoteAddress }, headers: { host: 'localhost:8765' } })).toBe(local);
});
