import { setting } from '../../common/environment.ts';
import { oneLine, write } from '../../common/output.ts';
import {
  eventOf,
  fieldsOf,
  type Harness,
  type HookEvent,
  hookOf,
  type Payload,
} from '../harnesses/harness.ts';
import { harnessNamed } from '../harnesses/index.ts';
import { sendInBackground } from './pending-post.ts';
import { POLICY, runNotice } from './policy.ts';
import { recordEvent } from './record-event.ts';
import { forgetOldSessions, Session } from './session.ts';
import { type FetchedSurface, fetchSurface } from './surface.ts';
import { hooksAreOff, taskWordsAreOff } from './switch.ts';
import { runIdOf } from './wording.ts';

export interface HookOptions {
  profile?: string;
  home?: string;
  channels?: string;
  taskWords?: boolean;
  /** In seconds. */
  yourTurnAfter?: string;
}

interface TimedOptions extends HookOptions {
  /** When the hook must exit, as a value of `performance.now()`. */
  deadline: number;
}

/** Counted from the start of the process. A hook may take two seconds, and the rest is a margin for slow machines. */
const DEADLINE_MS = 1500;
/** The hook gets at least this long, even if starting the process used up the deadline. */
const MIN_WORK_MS = 250;
/** The wait for a surface ends this long before the deadline, so that there is still time to print the policy. */
const OUTPUT_RESERVE_MS = 100;
const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;

const decode = (chunks: Buffer[]): unknown => JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));

/** Reads until the JSON object is complete, because a harness may leave standard input open. */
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
      // The object is not complete yet, so read on.
    }
  }
  throw new Error('Standard input holds no JSON object.');
}

/**
 * Gives the model the policy and the whole surface when its context is fresh, and otherwise only what is new.
 * Returns the surface if the harness took it.
 */
async function addContext(
  harness: Harness,
  event: HookEvent,
  session: Session,
  isFresh: boolean,
  eventName: string,
  { profile, ...options }: TimedOptions,
): Promise<FetchedSurface | undefined> {
  const channels = setting('AGENT_CENTER_CHANNELS') ?? options.channels;
  const query = {
    reader: `${harness.id}/${session.id}`,
    newOnly: !isFresh,
    maxChars: harness.surfaceChars,
    profile,
  };
  const surface = channels
    ? await fetchSurface(
        { ...query, channels },
        Math.max(0, options.deadline - performance.now() - OUTPUT_RESERVE_MS),
      )
    : undefined;
  const notice = isFresh && harness.needsRunNotice && !event.isRunless && runNotice(runIdOf(event));
  const text = [isFresh && POLICY, notice, surface?.text].filter(Boolean).join('\n');
  const isTaken = !text || (await write(`${JSON.stringify(harness.context(text, eventName))}\n`));
  return isTaken ? surface : undefined;
}

async function handle(name: string | undefined, options: TimedOptions): Promise<void> {
  const { profile, home } = options;
  // The payload is read even when hooks are off, or the harness would be left writing to a closed pipe.
  const payload = await readPayload();
  if (hooksAreOff()) return;
  if (home) process.env.AGENT_CENTER_HOME = home;
  const harness = harnessNamed(name);
  const event = eventOf(harness, payload);
  if (!event) return;

  const session = Session.of(harness.id, event.session);
  const hook = hookOf(harness, payload);
  const isContextFresh = hook?.isContextFresh?.(payload);
  const isStart = isContextFresh === true && session.claim('start');
  if (isStart) forgetOldSessions();
  const mayBeDropped = isStart && harness.mayDropStartContext;
  if (mayBeDropped) session.repeatStartLater();
  const isFresh = isStart || (isContextFresh === false && session.takeRepeatedStart());
  const settings = {
    hasTaskWords: options.taskWords !== false && !taskWordsAreOff(),
    yourTurnAfterMs: options.yourTurnAfter === undefined ? undefined : Number(options.yourTurnAfter) * 1000,
  };
  const changes = recordEvent(harness, event, session, settings);
  const origin = { session: event.session, folder: event.folder, transcript: event.transcript };
  const delivered =
    changes && sendInBackground({ ...changes, harness: harness.id, origin, settings, profile });
  if (isFresh || isContextFresh === false) {
    const surface = await addContext(
      harness,
      event,
      session,
      isFresh,
      String(payload.hook_event_name),
      options,
    );
    if (!mayBeDropped) await surface?.acknowledge();
  }
  const joined = session.run && hook?.joinRun?.(payload, runIdOf(event));
  if (joined) await write(`${JSON.stringify(joined)}\n`);
  // A container may stop when its run ends and kill the background sender, so the last hook waits for it.
  if (event.kind === 'failed' || event.kind === 'ended') await delivered;
}

/**
 * Always exits with 0, by the deadline. Only its child processes use the network, so not even a DNS lookup can
 * delay it.
 */
export async function runHook(name: string | undefined, options: HookOptions): Promise<never> {
  const deadline = Math.max(DEADLINE_MS, performance.now() + MIN_WORK_MS);
  setTimeout(() => process.exit(0), deadline - performance.now());
  try {
    await handle(name, { ...options, deadline });
  } catch (error) {
    if (!hooksAreOff()) console.error(`agent-center hook: ${oneLine((error as Error).message)}`);
  }
  process.exit(0);
}
