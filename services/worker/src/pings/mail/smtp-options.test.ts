import { readSettings } from '@agent-center/runtime';
import { expect, test } from 'vitest';
import { mailServerOf } from './smtp-options.ts';

const serverOf = (env) => mailServerOf(readSettings({ SMTP_FROM: 'Feed <feed@Example.com>', ...env }));

test.for([
  [
    { SMTP_URL: 'smtp://relay:25/' },
    { host: 'relay', port: 25, secure: false, requireTLS: false, auth: undefined },
  ],
  [
    { SMTP_URL: 'smtp://a%40b.example:p%2Fw%@relay' },
    { port: 587, requireTLS: true, auth: { user: 'a@b.example', pass: 'p/w%' } },
  ],
  [
    { SMTP_URL: 'smtps://a:old@[::1]', SMTP_PASSWORD: 'p%40' },
    { host: '::1', port: 465, secure: true, auth: { pass: 'p%40' } },
  ],
  [{ SMTP_URL: 'smtp://relay:465' }, { secure: true }],
  [
    { SMTP_URL: 'smtp://a:b@relay', SMTP_STARTTLS: 'Off' },
    { requireTLS: false, ignoreTLS: true },
  ],
])('%j connects with %j', ([env, options]) => {
  expect(serverOf(env)).toMatchObject({ domain: 'example.com', options });
});

test.for([
  [{}, 'Set both'],
  [{ SMTP_URL: 'relay:587' }, 'smtp://user@host:587'],
  [{ SMTP_URL: 'smtp://a:p#w@relay' }, 'SMTP_PASSWORD'],
  [{ SMTP_URL: 'smtp://a@relay' }, 'Set SMTP_PASSWORD'],
  [{ SMTP_URL: 'smtp://relay', SMTP_PASSWORD: 'secret' }, 'names no user'],
  [{ SMTP_URL: 'smtp://relay', SMTP_FROM: 'Agent Center' }, 'SMTP_FROM is not valid'],
] as const)('%j is refused', ([env, advice]) => {
  expect(() => serverOf(env)).toThrow(advice);
});
