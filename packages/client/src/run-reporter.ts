import type { PostOptions } from './posting.ts';
import type { NewReport } from './report-run.ts';

const HEARTBEAT_MS = 60_000;
/** Several heartbeats may fail before the run is lost. */
const DEADLINE = '5m';

export type RunChange = Omit<NewReport, 'run_id' | 'at'>;
type Send = (report: NewReport, options: PostOptions) => Promise<unknown>;

/**
 * Reports a run for as long as its process lives. Each report says all that is known, so a later one makes up for
 * any that failed.
 */
export class RunReporter {
  #known: NewReport;
  #sentAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #heartbeat: AbortController | undefined;

  /** The first report is sent after `delayMs`, in the background. */
  constructor(
    private readonly send: Send,
    first: NewReport,
    delayMs = 0,
  ) {
    const started_at = new Date().toISOString();
    this.#known = {
      started_at,
      state: 'working',
      ...first,
      expect_again_in: first.expect_again_in ?? DEADLINE,
    };
    this.#beatIn(delayMs);
  }

  async report(change: RunChange): Promise<void> {
    await this.send(this.#after(change), {});
  }

  /** Ends the heartbeats. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#heartbeat?.abort();
  }

  #beatIn(ms: number): void {
    this.#timer = setTimeout(() => void this.#beat(), ms);
    // Work that can never finish must not keep Node alive. A browser's timer is a number.
    (this.#timer as { unref?: () => void }).unref?.();
  }

  async #beat(): Promise<void> {
    this.stop();
    this.#beatIn(HEARTBEAT_MS);
    this.#heartbeat = new AbortController();
    try {
      await this.send(this.#after({}), { wait: false, signal: this.#heartbeat.signal });
    } catch {
      // The work must go on without the server. Its last report says what is wrong.
    }
  }

  /** No two reports have the same time, so one that is overtaken changes nothing. */
  #after(change: RunChange): NewReport {
    const isNewState = change.state && change.state !== this.#known.state;
    this.#known = { ...this.#known, ...(isNewState && { detail: undefined }), ...change };
    this.#sentAt = Math.max(Date.now(), this.#sentAt + 1);
    return { ...this.#known, at: new Date(this.#sentAt).toISOString() };
  }
}
