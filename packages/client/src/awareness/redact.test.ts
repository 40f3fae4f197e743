import { expect, test } from 'vitest';
import { redact, redactCommand, redactJson } from './redact.ts';

const LONG = 'Ab3'.repeat(12);

test.each([
  [
    'postgres://shop:p@ss-w0rd@db.example:5432/orders?ssl=1',
    'postgres://shop:[redacted]@db.example:5432/orders?ssl=1',
  ],
  ['redis://:hunter2@cache', 'redis://:[redacted]@cache'],
  ['GET /a?access_token=abc123&page=2', 'GET /a?access_token=[redacted]&page=2'],
  ['DB_PASSWORD="two words" HOST=db', 'DB_PASSWORD=[redacted] HOST=db'],
  ['{"apiKey": "abc", "id": 7}', '{"apiKey": [redacted], "id": 7}'],
  [String.raw`body={\"secret\":\"abc\"}`, String.raw`body={\"secret\":[redacted]}`],
  ['Authorization: Basic dXNlcjpwdw==', 'Authorization: Basic [redacted]'],
  [`sent bearer ${LONG}`, 'sent bearer [redacted]'],
  ['login --password hunter2 --user me', 'login --password [redacted] --user me'],
  [`with an_${LONG}, ghp_${LONG} and AKIA${'A'.repeat(16)}`, 'with [redacted], [redacted] and [redacted]'],
  ['db_password     = hunter2', 'db_password     = [redacted]'],
  ['{"password"=>"hunter2"}', '{"password"=>[redacted]}'],
  ['+ curl -fsS -u me:hunter2 https://a.example', '+ curl -fsS -u me:[redacted] https://a.example'],
  ['+ mysqldump -u root -phunter2 shop', '+ mysqldump -u root -p[redacted] shop'],
  ['+ sshpass -p hunter2 ssh -p 22 db', '+ sshpass -p [redacted] ssh -p 22 db'],
  ['+ redis-cli -h cache -a hunter2 ping', '+ redis-cli -h cache -a [redacted] ping'],
  ['+ docker login -u me -p hunter2', '+ docker login -u me -p [redacted]'],
  ['-----BEGIN PGP PRIVATE KEY BLOCK-----\nlQdG', '-----BEGIN PGP PRIVATE KEY BLOCK-----\n[redacted]'],
  [`eyJ${LONG}.${LONG}.${LONG}`, '[redacted]'],
  [
    '-----BEGIN EC PRIVATE KEY-----\nMHcC\nAQEE\n-----END EC PRIVATE KEY-----',
    '-----BEGIN EC PRIVATE KEY-----\n[redacted]-----END EC PRIVATE KEY-----',
  ],
])('%j', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test.each([
  'https://shop.example:8443/orders/12?page=2#me@home',
  'mysql -p shop; mkdir -p out; docker run -u 1000:1000 -p 80:80 shop',
  'The token expired, and the password was wrong',
  'used tokens=1200 in commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
  `task-${LONG} for 123e4567-e89b-12d3-a456-426614174000`,
])('%j stays', (text) => {
  expect(redact(text)).toBe(text);
});

test("in a command's words, a secret is hidden whole", () => {
  const words = [
    'env',
    'API_TOKEN=a b',
    'login',
    '--password',
    'c d',
    '--secret=e&f',
    '--token',
    '--user',
    'me',
  ];
  expect(redactCommand(words)).toBe(
    'env API_TOKEN=[redacted] login --password [redacted] --secret=[redacted] --token --user me',
  );
});

test('in JSON, a name gives a secret away too', () => {
  const sent = {
    req: { headers: { Authorization: 'x', cookie: 'a=b' }, url: '/?\x1b[1mtoken\x1b[0m=abc' },
    tokens: 7,
  };
  expect(redactJson(sent)).toEqual({
    req: { headers: { Authorization: '[redacted]', cookie: '[redacted]' }, url: '/?token=[redacted]' },
    tokens: 7,
  });
});
