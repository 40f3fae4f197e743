import { expect, test } from 'vitest';
import { eventKey } from './keys.ts';

const keyOf = (message: string) => eventKey({ kind: 'log', severity: 'high', message });

test.for([
  ['Deleting blk_-41002003', 'Deleting blk_73001'],
  ['Offset is -1.5', 'Offset is 20'],
  ['Refused by 192.0.2.7:80', 'Refused by a.example.com'],
  ['Wrote 0 bytes to /tmp/a', 'Wrote 2210 bytes (2.15 KB) to /var/lib/b.dat'],
  ['Closed after <1 sec', 'Closed after 00:07'],
  ['Peers: 1, 2, 3', 'Peers: 4'],
  ['Login at Fri Jun 17 07:07:00 2031', 'Login at Sun Jul  3 10:00:01 2031'],
])('"%s" folds with "%s"', ([one, other]) => {
  expect(keyOf(one)).toBe(keyOf(other));
});

test.for([
  ['GET /orders failed', 'PUT /orders failed'],
  ['Caught java.io.EOFException', 'Caught java.io.IOException'],
  ['node-1 is down', 'disk-1 is down'],
])('"%s" stays apart from "%s"', ([one, other]) => {
  expect(keyOf(one)).not.toBe(keyOf(other));
});

test.for([
  ['Connection 7 was refused', 'cT_ab3xm4g2l'],
  ['Wrote 3 MB to a.example.com', 'xHYvr8WTFYaS'],
])('the key of "%s" stays the same between releases, since folds store it', ([message, key]) => {
  expect(keyOf(message)).toBe(key);
});
