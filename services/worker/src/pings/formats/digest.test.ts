import type { Digest, DigestCard } from '@agent-center/contracts';
import { digestContentOf } from '@agent-center/store/digest';
import type { PendingPing } from '@agent-center/store/pings';
import { expect, test } from 'vitest';
import { emailOf } from './email.ts';
import { ntfyRequests } from './ntfy.ts';
import { slackRequests } from './slack.ts';
import { paragraphsOf, plainTextOf } from './styled-text.ts';

const ROOT = 'https://agents.test/feed';
const LINK = `${ROOT}/digest`;

/** Each of its lists has the same cards. */
function pingWith(titles: string[]): PendingPing {
  const items = titles.map(
    (title) =>
      ({
        id: '1',
        title,
        agent_name: 'Cron',
        agents: 2,
        state: 'lost',
        count: 30,
        usual: 1,
        path: '/card',
      }) as DigestCard as never,
  );
  const asks = { count: titles.length, path: '/list' };
  const digest: Digest = {
    since: '2031-05-02T16:00:00.000Z',
    until: '2031-05-05T07:00:00.000Z',
    fleet: null,
    path: '/digest',
    waiting: { asks, snoozed: asks, items },
    came: { asks, waiting: asks, activity: asks },
    settled: { asks, items },
    blockers: { ...asks, items },
    runs: { failed: asks, lost: asks, items },
    new: items,
    loud: items,
  };
  return {
    content: digestContentOf(digest, 'Europe/Berlin'),
    destination: { url: 'https://example.test/topic' },
  } as PendingPing;
}

const PERIOD = '2 May 2031, 18:00 to 5 May 2031, 09:00 (Europe/Berlin)';

test("a mail has a link below each line, and an agent's title cannot start a line", () => {
  const { subject, text } = emailOf(pingWith(['Pay?\r\n  https://other.test']), LINK, 'agents.test');

  expect(subject).toBe('Digest: 1 ask waiting, 1 run failed, 1 run lost');
  expect(text).toContain(`${PERIOD}\n\nSTILL WAITING\n1 ask\n  ${ROOT}/list\n`);
  expect(text).toContain(`• Cron: Pay? https://other.test\n  ${ROOT}/card\n`);
});

test('in Slack, only our own words are links', () => {
  const { blocks } = JSON.parse(slackRequests(pingWith(['Sign in here']), LINK)[0].body as string);
  const links = blocks
    .flatMap(({ elements: [section] }) => section.elements)
    .filter(({ type }) => type === 'link');

  expect(links).toContainEqual({ type: 'link', text: '1 failed run', url: `${ROOT}/list` });
  expect(links).toContainEqual({ type: 'link', text: 'Open', url: `${ROOT}/card` });
  expect(JSON.stringify(links)).not.toContain('Sign in');
});

test('the fullest digest is one message in ntfy, with its last section', () => {
  const { message } = JSON.parse(
    ntfyRequests(pingWith(Array(5).fill('語'.repeat(300))), LINK)[0].body as string,
  );

  expect(Buffer.byteLength(message)).toBeLessThan(4096);
  expect(message).toContain('Unusually loud\n• Cron (30 posts, usually up to 1): 語');
});

test('a worker that knows nothing of digests has a text to send, even if nothing happened', () => {
  expect(plainTextOf(paragraphsOf(pingWith([]).content))).toBe(
    `${PERIOD}\n\nNothing happened, and nothing waits.`,
  );
});
