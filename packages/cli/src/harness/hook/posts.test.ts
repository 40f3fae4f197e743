import { expect, test } from 'vitest';
import { askPost, failurePost } from './posts.ts';

const EVENT = { kind: 'working', session: 'abc123', folder: '/home/dev/shop-token' } as const;

test.for([
  'postgres://app:hunter2@db/shop',
  'Authorization: Bearer hunter2',
  'API_KEY=hunter2',
  'deploy --password hunter2',
  '\x1b[1mAPI_TOKEN\x1b[0m=hunter2',
  `ghp_hunter2${'a'.repeat(30)}`,
  // The address is cut before its @, in the title and then in the body.
  ...[240, 970].map((length) => `${'.'.repeat(length)} https://app:hunter2${'a'.repeat(60)}@example.com`),
])('no card holds the secret in text %#', (text) => {
  for (const post of [
    askPost('codex', EVENT, { for: 'answer', subject: text, detail: text }),
    askPost('gemini', EVENT, { for: 'permission', subject: text, detail: text }),
    failurePost('hermes', EVENT, { error: text, detail: text }),
  ]) {
    expect(JSON.stringify(post)).not.toContain('hunter2');
    expect(post.body).toContain('redacted');
    expect(post.title).toMatch(/^shop-token: (Codex|Gemini CLI|Hermes) /);
  }
});
