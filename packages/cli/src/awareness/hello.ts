import { renderSurface, type SurfaceView } from '@agent-center/api/surface';
import { SURFACE_CHARS } from '@agent-center/contracts/awareness-basics';

const channel = 'shop.prod';

function sampleAt(now: Date): SurfaceView {
  const sent = (
    id: string,
    minutesAgo: number,
  ): Pick<
    SurfaceView['states']['items'][0],
    'id' | 'channel' | 'at' | 'changed_at' | 'agent' | 'has_payload'
  > => {
    const at = new Date(now.getTime() - minutesAgo * 60_000).toISOString();
    return { id, channel, at, changed_at: at, agent: null, has_payload: false };
  };
  const event = { type: 'event', source: null, trigger: null } as const;
  const task = { type: 'task', status: 'open', changed_by: null, expires_at: null, note: null } as const;
  const guidance = { status: 'current', scope: 'kind:db.error' } as const;
  return {
    channels: [channel],
    events: {
      total: 250,
      items: [
        {
          ...sent('evt_91', 1),
          ...event,
          severity: 'crit',
          kind: 'db.error',
          message: 'No connection is free.',
          count: 37,
          has_payload: true,
        },
        {
          ...sent('evt_12', 6),
          ...event,
          severity: 'normal',
          kind: 'deploy',
          message: 'Checkout 4.2 went out.',
          count: 1,
        },
      ],
    },
    states: {
      total: 1,
      items: [
        {
          ...sent('state_40', 4),
          type: 'state',
          status: 'current',
          kind: 'release',
          message: 'on hold',
          expires_at: null,
        },
      ],
    },
    tasks: {
      total: 1,
      items: [
        {
          ...sent('task_44', 3),
          ...task,
          priority: 'high',
          kind: 'db.triage',
          message: 'See what holds the connections.',
        },
      ],
    },
    taskCounts: { open: 1, claimed: 0, blocked: 0 },
    guidance: [
      { ...sent('ins_2', 900), ...guidance, type: 'instruction', text: 'Name the affected customers first.' },
      {
        ...sent('learn_5', 600),
        ...guidance,
        type: 'learning',
        confidence: 0.8,
        text: 'Last time a deploy leaked them.',
      },
    ],
  };
}

export function hello(): void {
  const now = new Date();
  console.log(
    renderSurface(sampleAt(now), { now, maxChars: SURFACE_CHARS.default, window: '30m', newOnly: false })
      .text,
  );
  console.error(`
That sample is what a model is told of a channel. To make a real one, start \`agent-center serve\`, then:

  agent-center emit ${channel} 'Checkout 4.3 went out' --kind deploy
  agent-center listen ${channel}`);
}
