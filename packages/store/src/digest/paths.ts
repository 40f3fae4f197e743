import type { Category, DigestRun } from '@agent-center/contracts';

/** With no `until`, the period ends now, and its links stay open at that end. */
export interface DigestQuery {
  since: string;
  until?: string;
  fleet?: string;
}

/** The dashboard's pages for what a digest counts and quotes. Their parameters have the names of the API's. */
export interface DigestPaths {
  digest: string;
  waiting: string;
  snoozed: string;
  came: Record<Category | 'waiting', string>;
  settled: string;
  agent: (slug: string) => string;
  card: (id: string) => string;
  blocker: (id: string) => string;
  runs: (state: DigestRun['state']) => string;
  run: (id: string) => string;
}

function page(path: string, parameters: Record<string, string | undefined>): string {
  const given = Object.entries(parameters).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  // A query may hold a colon as it is, which keeps a time readable in a mail.
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString().replaceAll('%3A', ':')}` : path;
}

export function pathsFor({ since, until, fleet }: DigestQuery): DigestPaths {
  const period = { since, until, fleet };
  return {
    digest: page('/digest', period),
    waiting: page('/', { fleet }),
    snoozed: page('/snoozed', { category: 'attention', fleet }),
    came: {
      attention: page('/all', { state: 'all', category: 'attention', time: 'waiting_since', ...period }),
      waiting: page('/', { time: 'waiting_since', ...period }),
      activity: page('/all', { state: 'all', category: 'activity', ...period }),
    },
    settled: page('/archived', { category: 'attention', time: 'archived_at', ...period }),
    agent: (agent) => page('/all', { state: 'all', agent, time: 'last_seen_at', ...period }),
    card: (card) => page('/all', { state: 'all', fleet, card }),
    blocker: (id) => page('/', { fleet, card: `blocker-${id}` }),
    runs: (state) => page('/now', { state, ...period }),
    run: (run) => page('/now', { run }),
  };
}
