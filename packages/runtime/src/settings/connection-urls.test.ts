import pg from 'pg';
import { expect, test } from 'vitest';
import { withParameters, withSearchPath } from './connection-urls.ts';

function readByDriver(url: string) {
  const { user, password, host, port, database, options } = new pg.Client(url)['connectionParameters'];
  return { user, password, host, port, database, options };
}

test.for([
  'postgresql://user:p%40ss%2Fword@db.example:6432/feed',
  'postgresql://user:50%off%2F%21@db.example/feed',
  'postgresql://user:two words@db.example/feed',
  'postgresql://user:ends%@db.example/feed',
  'postgresql://user@[::1]/feed?options=-c%20work_mem%3D8MB',
  'postgresql://user@db.example/feed?options=-c work_mem=8MB',
  'postgresql://user@/feed?host=/var/run/postgresql',
  'postgresql://user@%2Fvar%2Frun%2Fpostgresql/feed?password=a+b&password=c%2Bd',
])('a parameter is added to %s, and the driver reads the rest as before', (url) => {
  const password = '/p@ss w%rd&+';
  expect(readByDriver(withParameters(url, { other: password }))).toEqual(readByDriver(url));
  expect(readByDriver(withParameters(url, { password })).password).toBe(password);
});

test('a search path comes after the options that were there', () => {
  const url = withSearchPath('postgresql://db/feed?options=-c%20work_mem=8MB', 'a "b"');
  expect(readByDriver(url).options).toBe('-c work_mem=8MB -c search_path="a\\ ""b"""');
});
