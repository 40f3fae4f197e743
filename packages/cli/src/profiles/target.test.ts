import { writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { testFolder } from '../../../../test/support/terminal.ts';
import { profilesPath, readProfiles, saveProfile } from './file.ts';
import { chooseTarget } from './target.ts';

const [HOME, WORK, ENV, FLAG] = ['home', 'work', 'env', 'flag'].map((name) => `https://${name}.example.com`);
const LOCAL = 'http://127.0.0.1:8765';

beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(AGENT_CENTER_|HOST$|PORT$)/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('AGENT_CENTER_HOME', testFolder());
  saveProfile('home', { url: HOME, agent_token: 'an_home' });
  saveProfile('work', { url: WORK, agent_token: 'an_work', viewer_token: 'anv_work' });
});
afterEach(() => void vi.unstubAllEnvs());

test.for([
  [{}, {}, [HOME, 'an_home', undefined]],
  [{}, { PROFILE: ' Work ' }, [WORK, 'an_work', 'anv_work']],
  [{ profile: 'home' }, { URL: ENV, TOKEN: 'anv_env' }, [HOME, 'an_home', undefined]],
  [{}, { URL: `${ENV}/`, PROFILE: 'work' }, [ENV, undefined, undefined]],
  [{}, { TOKEN: 'Bearer an_env\r\n' }, [LOCAL, 'an_env', undefined]],
  [{}, { URL: ENV, TOKEN: 'anv_env' }, [ENV, undefined, 'anv_env']],
  [{}, { URL: ENV, TOKEN: 'a.pods.jwt', VIEWER_TOKEN: 'anv_env' }, [ENV, 'a.pods.jwt', 'anv_env']],
  [{}, { URL: '', TOKEN: ' ' }, [HOME, 'an_home', undefined]],
  [{ url: FLAG }, {}, [FLAG, undefined, undefined]],
  [{ url: FLAG }, { TOKEN: 'an_env' }, [FLAG, 'an_env', undefined]],
  [{ url: FLAG }, { URL: ENV, TOKEN: 'an_env' }, [FLAG, undefined, undefined]],
  [{ url: `${ENV.toUpperCase()}/` }, { URL: ENV, TOKEN: 'an_env' }, [ENV, 'an_env', undefined]],
])('the flags %j and the variables %j choose %j', ([flags, variables, chosen]) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(`AGENT_CENTER_${name}`, value);
  const { url, agent, viewer } = chooseTarget(flags);
  expect([url, agent?.token, viewer?.token]).toEqual(chosen);
});

test('a token file is read again each time', () => {
  const tokenFile = `${testFolder()}/my token`;
  writeFileSync(tokenFile, '\ufefffirst\r\n');
  const { token } = chooseTarget({ tokenFile }).agent;
  expect(token()).toBe('first');
  writeFileSync(tokenFile, 'second');
  expect(token()).toBe('second');
});

test('a profile gains a second token, and loses both with a new address', () => {
  expect(saveProfile('home', { url: HOME, viewer_token: 'anv_home' })).toMatchObject({
    agent_token: 'an_home',
  });
  expect(saveProfile('home', { url: WORK })).toEqual({ url: WORK });
});

test('the file may have a BOM and CRLF, and keeps what a later release wrote', () => {
  const stored = { later: 1, profiles: { a: { url: HOME, later: 2 } } };
  writeFileSync(profilesPath(), `\ufeff${JSON.stringify(stored, null, 2).replaceAll('\n', '\r\n')}`);
  saveProfile('a', { url: HOME, agent_token: 'an_a' });
  expect(readProfiles()).toMatchObject(stored);
});

test('a mistake is named, and no token is quoted', () => {
  expect(() => chooseTarget({ profile: 'constructor' })).toThrow(
    /no profile "constructor". There are: home, work/,
  );
  expect(() => chooseTarget({ url: 'https://me:secret@example.com' })).toThrow(
    /^Take the user name and password out/,
  );
  writeFileSync(profilesPath(), '{"profiles": an_secret');
  expect(() => chooseTarget()).toThrow(/^\S+profiles.json cannot be read: it is not JSON\. Mend it/);
});
