import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { GroupMonitor } from './group-monitor.ts';
import { isStopped, leadsGroup } from './process-info.ts';
import { FORWARDED_SIGNALS, raise, STOP_SIGNALS } from './signals.ts';

/** systemd and `timeout` signal this process first, and the rest of the job's processes a moment later. */
const GROUP_DELAY_MS = 50;
/** How long a job may take to stop after it was asked to. */
const STOP_WINDOW_MS = 5000;

interface Received {
  signal: NodeJS.Signals;
  at: number;
}

/** The system drops a waiting stop signal on SIGCONT, and the reverse, so the monitor may never see the earlier one. */
function cancels(later: NodeJS.Signals, earlier: NodeJS.Signals): boolean {
  return later === 'SIGCONT'
    ? STOP_SIGNALS.includes(earlier)
    : earlier === 'SIGCONT' && STOP_SIGNALS.includes(later);
}

/** With no monitor, only what a terminal sends is known to have reached the job. */
function isFromTerminal(signal: NodeJS.Signals): boolean {
  return process.platform === 'win32' || (isatty(0) && /^SIG(?:INT|QUIT|TSTP|WINCH)$/.test(signal));
}

/**
 * Gives the job each signal once. The job shares this process's group, which keeps the terminal and job control
 * working, so a signal to the group has reached it already and only one to this process alone is forwarded.
 */
export class SignalForwarder {
  #job: ChildProcess | undefined;
  #pending: Received[] = [];
  #isForwarding = false;
  #stopRequest: Received | undefined;

  constructor(private readonly monitor: GroupMonitor) {
    for (const signal of FORWARDED_SIGNALS) process.on(signal, () => this.#receive(signal));
    process.on('SIGCHLD', () => this.#stopWithJob());
  }

  forwardTo(job: ChildProcess): void {
    this.#job = job.once('exit', () => (this.#job = undefined));
  }

  #receive(signal: NodeJS.Signals): void {
    const isStop = STOP_SIGNALS.includes(signal);
    if (!this.#job) return isStop ? raise(signal) : undefined;
    const received = { signal, at: performance.now() };
    if (isStop) this.#stopRequest = received;
    if (signal === 'SIGCONT') this.#stopRequest = undefined;
    this.#pending.push(received);
    if (!this.#isForwarding) void this.#forwardPending();
  }

  async #forwardPending(): Promise<void> {
    this.#isForwarding = true;
    const { received } = this.monitor;
    // Taking one at a time keeps the gaps between signals, without which the system would merge equal ones.
    for (let next; (next = this.#pending.shift());) {
      const { signal, at } = next;
      await sleep(Math.max(0, at + GROUP_DELAY_MS - performance.now()));
      // SIGSTOP to the group stops the monitor too, and SIGCONT to this process alone leaves it so.
      if (signal === 'SIGCONT') this.#resumeIfStopped();
      const isMonitored = await this.monitor.catchUp();
      // Node handles signals after input, so this lets in those that the monitor has just reported.
      await nextTurn();
      const number = constants.signals[signal];
      if (!this.#pending.some((later) => cancels(later.signal, signal)))
        this.#deliver(signal, isMonitored ? received.has(number) : isFromTerminal(signal));
      // A shell reports signals that come close together only once.
      if (!this.#pending.some((later) => later.signal === signal)) received.delete(number);
    }
    this.#isForwarding = false;
    this.#stopWithJob();
  }

  #resumeIfStopped(): void {
    if (!this.monitor.isStopped) return;
    this.monitor.resume();
    this.#job?.kill('SIGCONT');
  }

  #deliver(signal: NodeJS.Signals, wasSentToGroup: boolean): void {
    const pid = this.#job?.pid;
    if (!pid) return;
    try {
      if (!wasSentToGroup) process.kill(pid, signal);
      // A job such as `timeout` makes a group of its own. In this process's place it would have led this group.
      else if (process.platform !== 'win32' && leadsGroup(pid) && leadsGroup(process.pid))
        process.kill(-pid, signal);
    } catch {
      // The job has just ended, or runs as a user whom the sender could not have signalled either.
    }
  }

  /**
   * A shell sees only this process, so it stops when the job obeys a stop signal. A job that was stopped by its
   * own id will be continued by its own id, and this process would then stay stopped for good.
   */
  #stopWithJob(): void {
    // A stop signal that is forwarded only after SIGCONT would stop the job again.
    if (this.#isForwarding) return;
    const [request, pid] = [this.#stopRequest, this.#job?.pid];
    if (!request || !pid || performance.now() - request.at > STOP_WINDOW_MS || !isStopped(pid)) return;
    this.#stopRequest = undefined;
    raise(request.signal);
  }
}
