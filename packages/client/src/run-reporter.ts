import type { PostOptions, Posted, Resolved } from './posting.ts';
import type { NewReport } from './report-run.ts';
import { isFailure, isFinal } from './retry.ts';

const HEARTBEAT_MS = 60_000;
/** Several heartbeats may fail before the run is lost. */
const DEADLINE = '5m';

export type RunChange = Omit<NewReport, 'run_id' | 'at'>;
type TimedChange = Omit<NewReport, 'run_id'>;
type Send = (report: NewReport, options: PostOptions) => Promise<unknown>;

const isRefusal = (error: unknown): boolean => isFailure(error) && isFinal(error);

/**
 * Reports a run for as long as its process lives. Each report repeats what the server has not taken yet, and nothing
 * else, which would undo what a wrapped job reports itself.
 */
export class RunReporter {
  readonly #heartbeat: NewReport;
  #unsent: TimedChange;
  #changedAt = Date.now();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #beating: AbortController | undefined;

  /** The first report is sent after `delayMs`, in the background. */
  constructor(
    private readonly send: Send,
    { run_id, expect_again_in = DEADLINE, ...first }: NewReport,
    delayMs = 0,
  ) {
    const at = new Date(this.#changedAt).toISOString();
    this.#heartbeat = { run_id, expect_again_in };
    this.#unsent = { started_at: at, at, state: 'working', ...first };
    this.#beatIn(delayMs);
  }

  async report(change: TimedChange, options: PostOptions = {}): Promise<void> {
    const before = this.#unsent;
    const isNewState = change.state && before.state && change.state !== before.state;
    // No two changes have the same time, so one that is overtaken changes nothing.
    this.#changedAt = Math.max(Date.now(), this.#changedAt + 1);
    const at = new Date(this.#changedAt).toISOString();
    const unsent = (this.#unsent = { ...before, ...(isNewState && { detail: undefined }), at, ...change });
    try {
      await this.#sendUnsent(options);
    } catch (error) {
      // Repeating it would have every later report refused too.
      if (isRefusal(error) && this.#unsent === unsent) this.#unsent = before;
      throw error;
    }
  }

  /** Ends the heartbeats, raises or resolves the run's card, and reports how the run ended. */
  async end(changeCard: () => Promise<Posted | Resolved>, last: TimedChange): Promise<void> {
    this.#stop();
    const { status } = await changeCard().catch(async (error: unknown) => {
      // A server that is away is not waited for twice.
      if (isRefusal(error)) await this.report(last).catch(() => undefined);
      throw error;
    });
    await this.report(last, { wait: status !== 'queued' });
  }

  async #sendUnsent(options: PostOptions): Promise<void> {
    const unsent = this.#unsent;
    await this.send({ ...this.#heartbeat, ...unsent }, options);
    this.#heartbeat.expect_again_in = unsent.expect_again_in ?? this.#heartbeat.expect_again_in;
    if (this.#unsent === unsent) this.#unsent = {};
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#beating?.abort();
  }

  #beatIn(ms: number): void {
    this.#timer = setTimeout(() => void this.#beat(), ms);
    // Work that can never finish must not keep Node alive. A browser's timer is a number.
    (this.#timer as { unref?: () => void }).unref?.();
  }

  async #beat(): Promise<void> {
    this.#stop();
    this.#beatIn(HEARTBEAT_MS);
    this.#beating = new AbortController();
    try {
      await this.#sendUnsent({ wait: false, signal: this.#beating.signal });
    } catch {
      // The work must go on without the server. Its last report says what is wrong.
    }
  }
}
