import { oneLine } from '../../output.ts';
import { eventOf, fieldsOf, type Payload } from '../harnesses/harness.ts';
import { harnessNamed } from '../harnesses/index.ts';
import { dispatch } from './errand.ts';
import { POLICY } from './policy.ts';
import { react } from './react.ts';
import { Session } from './session.ts';
import { hooksAreOff } from './switch.ts';

export interface HookOptions {
  profile?: string;
  home?: string;
}

/** From the start of the process. The rest of the two seconds that a hook may take is for a slow machine. */
const DEADLINE_MS = 1500;
/** What is left for the work itself if starting took all of that. */
const LEAST_MS = 250;
const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;

const decode = (chunks: Buffer[]): unknown => JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));

/** Ends with the JSON and not with the input, which a harness may leave open. */
async function readPayload(): Promise<Payload> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_PAYLOAD_BYTES) throw new Error('The payload is over 32 MiB.');
    if (!chunk.subarray(-8).toString().trimEnd().endsWith('}')) continue;
    try {
      return fieldsOf(decode(chunks));
    } catch {
      // That brace was not the last.
    }
  }
  throw new Error('Standard input holds no JSON object.');
}

async function handle(name: string | undefined, { profile, home }: HookOptions): Promise<void> {
  // Read even when switched off, or the harness would be left writing to a closed pipe.
  const payload = await readPayload();
  if (hooksAreOff()) return;
  if (home) process.env.AGENT_CENTER_HOME = home;
  const harness = harnessNamed(name);
  const event = eventOf(harness, payload);
  if (!event) return;

  const session = Session.of(harness.id, event.session);
  if (event.kind === 'started' && session.claim('start')) {
    const output = harness.context(POLICY, String(payload.hook_event_name));
    await new Promise((resolve) => process.stdout.write(`${JSON.stringify(output)}\n`, resolve));
  }
  const errand = react(harness.id, event, session);
  if (!errand) return;
  const delivered = dispatch({ ...errand, harness: harness.id, session: session.id, profile });
  // A container may stop with its run, and take the courier along.
  if (event.kind === 'failed' || event.kind === 'ended') await delivered;
}

/** Always exits 0, and soon. It never touches the network itself: not even a name lookup can hold it up. */
export async function runHook(name: string | undefined, options: HookOptions): Promise<never> {
  setTimeout(() => process.exit(0), Math.max(LEAST_MS, DEADLINE_MS - performance.now()));
  try {
    await handle(name, options);
  } catch (error) {
    if (!hooksAreOff()) console.error(`agent-center hook: ${oneLine((error as Error).message)}`);
  }
  process.exit(0);
}
