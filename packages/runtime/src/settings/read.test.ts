import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { basePathOf } from './fields.ts';
import { readSettings } from './read.ts';

test('with nothing set, it is one private server', () => {
  expect(readSettings({})).toMatchObject({
    HOST: '127.0.0.1',
    PORT: 8765,
    AGENT_CENTER_HOME: join(homedir(), '.agent-center'),
    ALLOW_INSECURE_BIND: false,
    TRUST_PROXY: false,
    RETENTION_DAYS: 90,
    RATE_LIMIT_PER_MINUTE: 600,
    INGEST_WAIT_MS: 2000,
  });
});

test.for([
  ['PORT', ' 80\r\n', 80],
  ['PORT', '', 8765],
  ['ADMIN_PASSWORD', '\n', undefined],
  ['ALLOW_INSECURE_BIND', 'True', true],
  ['ALLOW_INSECURE_BIND', '0', false],
  ['AGENT_CENTER_HOME', '~/feed', join(homedir(), 'feed')],
  ['DATABASE_URL', 'postgresql+psycopg://db/feed', 'postgresql://db/feed'],
  ['PUBLIC_URL', 'HTTPS://Feed.example/agents/', 'https://feed.example/agents'],
  ['TRUST_PROXY', '2', 2],
  ['TRUST_PROXY', 'true', true],
  ['TRUST_PROXY', 'loopback, 10.0.0.0/8', 'loopback, 10.0.0.0/8'],
])('%s=%j is %j', ([name, given, value]) => {
  expect(readSettings({ [name]: given })[name]).toBe(value);
});

test.for([
  ['PORT', '70000', /0 to 65535/],
  ['RETENTION_DAYS', '90d', /whole number/],
  ['RETENTION_DAYS', '-1', /whole number/],
  ['ALLOW_INSECURE_BIND', 'maybe', /true or false/],
  ['DATABASE_URL', 'sqlite:///feed.db', /SQLite is not supported/],
  ['DATABASE_URL', 'mysql://user:secret@db/feed', /postgresql:\/\//],
  ['REDIS_URL', 'redis:6379', /redis:\/\//],
  ['PUBLIC_URL', 'feed.example', /https:\/\//],
  ['API_URL', 'api:8765', /http:\/\//],
  ['LOG_LEVEL', 'loud', /debug, info/],
])('%s=%s is refused by name, with the fix', ([name, given, advice]) => {
  const read = () => readSettings({ [name]: given });
  expect(read).toThrow(`${name} is not valid.`);
  expect(read).toThrow(advice);
  expect(read).not.toThrow('secret');
});

test('the base path is the path of PUBLIC_URL', () => {
  const urls = [undefined, 'https://feed.example/', 'https://feed.example/a/b/'];
  expect(urls.map((PUBLIC_URL) => basePathOf(readSettings({ PUBLIC_URL })))).toEqual(['', '', '/a/b']);
});

test('a trace link may hold JSON, but no placeholder that would stay in it', () => {
  const read = (query: string): string | undefined =>
    readSettings({ TRACE_URL_TEMPLATE: ` https://traces.example.com/?${query}\n` }).TRACE_URL_TEMPLATE;

  expect(read('q={"a":{"id":"{trace_id}"}}')).toBe('https://traces.example.com/?q={"a":{"id":"{trace_id}"}}');
  for (const query of ['id={trace_id}&span={spanId}', 'id=${trace_id}', 'id={{trace_id}}'])
    expect(() => read(query)).toThrow('Use only {trace_id}, {span_id}');
});
