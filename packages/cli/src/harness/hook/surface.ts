import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { actAs, chooseTarget } from '../../profiles/index.ts';
import { ENTRY } from '../entry.ts';
import { ERRAND_VARIABLE, noteTrouble } from './errand.ts';

// A hook has another process read its surface, since a process that is looking up a name cannot exit.
// That prints the text as a line of JSON, and acknowledges it only if it is then told that it was passed on.

export interface Listening {
  channels: string;
  reader: string;
  newOnly: boolean;
  maxChars?: number;
  profile?: string;
}

export interface Heard {
  /** Empty if there is no news, or no answer in time. */
  text: string;
  /** Resolves once the reader has moved on. */
  acknowledge: () => Promise<unknown>;
}

const PASSED_ON = 'passed on';

export async function hear(listening: Listening, limitMs: number): Promise<Heard> {
  const listener = spawn(process.execPath, [ENTRY, 'hook', 'listen'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
    env: { ...process.env, [ERRAND_VARIABLE]: JSON.stringify(listening) },
  });
  const ended = new Promise((resolve) => listener.once('close', resolve).once('error', resolve));
  listener.stdin.on('error', () => undefined);
  const said = once(createInterface(listener.stdout), 'line', {
    signal: AbortSignal.timeout(Math.ceil(limitMs)),
  });
  const [line] = (await Promise.race([said.catch(() => []), ended.then(() => [])])) as [string?];
  if (line === undefined) return { text: '', acknowledge: () => Promise.resolve() };
  return {
    text: JSON.parse(line) as string,
    acknowledge() {
      listener.stdin.end(PASSED_ON);
      return ended;
    },
  };
}

export async function listen(): Promise<void> {
  const { channels, profile, ...asked } = JSON.parse(process.env[ERRAND_VARIABLE] ?? '{}') as Listening;
  await noteTrouble(() =>
    actAs(
      chooseTarget({ profile }),
      'agent',
      async (client) => {
        const channel = client.channel(channels);
        const surface = await channel.listen(asked);
        console.log(JSON.stringify(surface.text));
        if ((await text(process.stdin)) === PASSED_ON) await channel.ack(surface);
      },
      { timeoutMs: 5000, retryForMs: 0 },
    ),
  );
}
