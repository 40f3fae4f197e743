import { expect, test } from 'vitest';
import { maskVaryingParts } from './varying-parts.ts';

test.for([
  'https://example.com/a?b=c',
  'cdn.example.com',
  'gate.example.edu.hk:3128',
  'db.shop.svc:5432',
  'localhost:8080',
  'example.org/a/b',
  'ada@example.museum',
  'fe80::abcd:1',
  'aa:bb:cc:dd:ee:0f',
  '/var/lib/shop/orders',
  '~/notes',
  String.raw`C:\Temp\out`,
  'src/feed/list.ts',
  'report.pdf',
  'blk_-4100200300400500600',
  'req-abcdefab-cafe-4bad-beef-0123456789ab',
  '12 bytes',
  '2210 bytes (2.15 KB)',
  '1.5GiB',
  '3 MB/s',
  '40 seconds',
])('%s varies', (part) => {
  expect(maskVaryingParts(`Saw ${part} twice`)).toBe('Saw 0 twice');
});

test.for([
  'user_events.by_day',
  'java.net.ConnectException',
  'shop.order.id',
  'backup.sh',
  'Node.js',
  'read/write',
  'acme/shop',
  'чтение/запись',
  'Feed::add',
  '</feed>',
  '3 bugs',
  '3 s3 buckets',
])('%s does not', (part) => {
  expect(maskVaryingParts(`Saw ${part}, twice`)).toBe(`Saw ${part}, twice`);
});
