import { expect, test } from 'vitest';
import { proxyFor } from './choose-proxy.ts';

const PROXY = 'http://proxy.test:3128/';
const isProxied = (url, NO_PROXY = '') =>
  Boolean(proxyFor(url, { HTTP_PROXY: PROXY, HTTPS_PROXY: PROXY, NO_PROXY }));

test.for([
  'localhost:8765',
  'app.localhost',
  'LOCALHOST.',
  '127.0.0.1',
  '127.9.9.9',
  '2130706433',
  '[::1]',
  '[::ffff:127.0.0.1]',
  '0.0.0.0',
  '[::]',
])('%s never goes through a proxy', (host) => expect(isProxied(`http://${host}`)).toBe(false));

test.for([
  ['*', 'https://a.test', false],
  ['a.test', 'https://a.test', false],
  ['a.test', 'https://b.a.test.', false],
  ['.a.test', 'https://a.test', false],
  [' b.test , *.A.test ', 'https://b.a.test', false],
  ['a.test', 'https://data.test', true],
  ['a.test', 'https://a.test.example', true],
  ['a.test:443', 'https://a.test', false],
  ['a.test:443', 'http://a.test', true],
  ['10.0.0.0/8', 'http://10.1.2.3:8765', false],
  ['10.0.0.0/8', 'http://11.1.2.3', true],
  ['10.1.2.3:80', 'http://10.1.2.3', false],
  ['2.3', 'http://10.1.2.3', true],
  ['fd00::/8', 'http://[fd00::1]', false],
  ['fd00::1', 'http://[fd00::1]', false],
  ['[fd00::1]:81', 'http://[fd00::1]', true],
  ['10.0.0.0/99,10.0.0.0/x,,.', 'http://10.1.2.3', true],
  ['', 'http://localhost.test', true],
] as const)('with NO_PROXY=%s, %s is proxied: %s', ([exempt, url, expected]) =>
  expect(isProxied(url, exempt)).toBe(expected),
);

test('each scheme has its own variable, and the one in lower case comes first unless it is empty', () => {
  const chosen = (env) => proxyFor('https://a.test', env)?.url.href;

  expect(chosen({ HTTP_PROXY: PROXY })).toBeUndefined();
  expect(chosen({ HTTPS_PROXY: 'http://other.test', https_proxy: PROXY })).toBe(PROXY);
  expect(chosen({ HTTPS_PROXY: ' proxy.test:3128\n', https_proxy: '' })).toBe(PROXY);
});

test.for([
  'socks5://me:hunter2@proxy.test',
  'http://me:12/hunter2@proxy.test',
  'http://me:hunter2#@proxy.test',
])('%s is refused, and not quoted', (HTTPS_PROXY) => {
  expect(() => proxyFor('https://a.test', { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is not valid(?!.*hunter2)/);
  expect(proxyFor('https://localhost', { HTTPS_PROXY })).toBeUndefined();
});
