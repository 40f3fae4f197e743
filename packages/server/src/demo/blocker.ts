import type { DemoClients } from './clients.ts';
import type { PastEvent } from './history.ts';
import { type AgentName, type KeyedPost, source } from './templates.ts';

type BlockedAsk = Pick<PastEvent, 'agent' | 'post'>;

/** An ask of one of the agents that a registry's expired token has stopped. Each quotes its own tool's error. */
function blocked(
  agent: AgentName,
  { error, ...post }: Omit<KeyedPost, 'type'> & { body: string; error: string },
): BlockedAsk {
  return {
    agent,
    post: {
      ...post,
      type: 'credential.expired',
      category: 'attention',
      blocked_on: 'registry.example.com credentials',
      body: `${post.body}\n\n\`\`\`\n${error}\n\`\`\``,
    },
  };
}

const ANSWERED = blocked('Flaky Test Hunter', {
  group_key: 'test-image',
  title: 'Reruns cannot start without the test image',
  body: 'I will use the copy on the runner if there is one.',
  error:
    'Error: initializing source docker://registry.example.com/ci/tests:latest: unable to retrieve auth token: invalid username/password: unauthorized',
  ...source('ci', 'reruns/7718'),
});

const EARLIER: (BlockedAsk & { minutesAgo: number })[] = [
  {
    minutesAgo: 38,
    ...blocked('Dependency Gardener', {
      group_key: 'lockfile/shop',
      title: "I cannot install the shop's private packages",
      body: "This week's updates are waiting.",
      error:
        'npm error code E401\nnpm error 401 Unauthorized - GET https://registry.example.com/@example%2fui - token expired',
      ...source('ci', 'runs/7702'),
    }),
  },
  { minutesAgo: 33, ...ANSWERED },
  {
    minutesAgo: 26,
    ...blocked('Eval Runner', {
      group_key: 'eval/sandbox',
      title: "Tonight's evaluation is stuck before its first case",
      body: "The sandbox's pod is in `ImagePullBackOff`.",
      error:
        'Failed to pull image "registry.example.com/lab/sandbox:12": failed to authorize: failed to fetch oauth token: unexpected status: 401 Unauthorized',
      ...source('lab', 'runs/311'),
    }),
  },
  {
    minutesAgo: 14,
    ...blocked('Checkout Coder', {
      group_key: 'shop/preview',
      title: 'No preview for shop#481: the base image will not download',
      body: 'The change is ready, but I could not try it.',
      error:
        'Error response from daemon: Head "https://registry.example.com/v2/base/node/manifests/22": unauthorized: authentication required',
      ...source('code', 'shop/pull/481'),
    }),
  },
];

const LATEST = blocked('Image Builder', {
  group_key: 'push/search',
  title: 'The new search image is built, but its push was refused',
  body: 'Put a new token in the vault, and I will push again.',
  error:
    'ERROR: failed to push registry.example.com/search:2.9.1: unauthorized: the access token has expired',
  priority: 'high',
  ...source('vault', 'keys/registry'),
});

/** The asks that are in the blocker when the history ends. */
export const BLOCKED_ASKS: PastEvent[] = EARLIER.map((ask) => ({ ...ask, kind: 'fire' }));

/** One more agent joins the blocker, and one finds a way around it, which its row then says. */
export async function continueBlocker(clients: DemoClients): Promise<void> {
  await clients.resolve(ANSWERED.agent, ANSWERED.post);
  await clients.post(LATEST.agent, LATEST.post);
}
