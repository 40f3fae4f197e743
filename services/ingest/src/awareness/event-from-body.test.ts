import { expect, test } from 'vitest';
import { eventFromBody } from './event-from-body.ts';

test.for([
  ['{"message": " Disk full "}', undefined, 'Disk full'],
  ['{"message": "No", "a": [{"b": "Yes"}]}', '$.a[0].b', 'Yes'],
  ['{"message": "Still this"}', 'not.there', 'Still this'],
  ['{"message": "Nor this"}', 'constructor', 'Nor this'],
  ['{"code": 0}', 'code', '0'],
  ['{"status": "failed", "run": {"id": 1}, "retries": 3}', undefined, 'status: failed, retries: 3'],
  ['[1, 2]', undefined, '[1,2]'],
  ['\n{not json\nmore', undefined, '{not json'],
  ['a\0b', undefined, 'a\ufffdb'],
  ['\x1b[31mDisk full\x1b[0m', undefined, 'Disk full'],
  ['', undefined, '(empty)'],
])('%j with the path %s says %j', ([body, path, message]) => {
  expect(eventFromBody(body, path).message).toBe(message);
});

test('what is too long or too deep is cut or kept as text, and never refused', () => {
  const deep = '['.repeat(5000) + ']'.repeat(5000);

  expect(eventFromBody(JSON.stringify({ message: '🚀'.repeat(5000) }), undefined).message).toSatisfy(
    (message) => message.length <= 2000 && message.isWellFormed(),
  );
  expect(eventFromBody(deep, undefined).payload).toBe(deep);
});
