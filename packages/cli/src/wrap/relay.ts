import { spawn } from 'node:child_process';
import { write } from 'node:fs';
import type { Socket } from 'node:net';
import { type Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { releasePipes } from './descriptors.ts';
import type { Tail } from './tail.ts';

/** How long output is still read after the job has ended, since a filter such as `tee` may lag behind it. */
const LINGER_MS = 250;
/** As much as a pipe can hold, so all that the job itself wrote is within it. */
const MAX_LINGER_BYTES = 2 ** 20;
const FULL_PIPE_RETRY_MS = 5;

async function writeAll(fd: number, bytes: Buffer): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    try {
      done += (await promisify(write)(fd, bytes, done)).bytesWritten;
    } catch (error) {
      // Another process has made the descriptor non-blocking.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      await sleep(FULL_PIPE_RETRY_MS);
    }
  }
}

/** Starts a `cat` that outlives this process. It copies `source` to `fd` once the returned function is called. */
function handOver(source: Readable, fd: number): () => void {
  const cat = spawn('/bin/sh', ['-c', 'read -r _ <&3; command -p cat'], {
    stdio: [source, fd, 'ignore', 'pipe'],
    cwd: '/',
    detached: true,
  });
  cat.on('error', () => undefined).unref();
  return () => (cat.stdio[3] as Socket | null)?.destroy();
}

/** Copies a job's output to one of this process's descriptors, byte for byte, and keeps its end in a `Tail`. */
export class Relay {
  /** The code of an error, such as ENOSPC, that lost some of the output. A reader that has left is none. */
  writeError: string | undefined;
  readonly #destination: Writable;
  readonly #sourceClosed: Promise<unknown>;
  readonly #flushed: Promise<unknown>;

  constructor(
    private readonly source: Readable,
    private readonly fd: number,
    tail: Tail,
  ) {
    this.#destination = new Writable({
      write: (bytes: Buffer, _, done) => void writeAll(fd, bytes).then(() => done(), done),
    });
    this.#sourceClosed = new Promise((resolve) => source.on('close', resolve));
    this.#flushed = new Promise((resolve) => this.#destination.on('close', resolve));
    // Standard error stays open, for a warning that the report has failed.
    if (fd === 1) this.#destination.on('finish', () => releasePipes([fd]));
    // Closing the job's pipe makes its next write fail, as this one did.
    this.#destination.on('error', ({ code }: NodeJS.ErrnoException) => {
      source.destroy();
      if (code !== 'EPIPE' && code !== 'ECONNRESET') this.writeError = code;
    });
    const decoder = new StringDecoder('utf8');
    source.on('data', (bytes: Buffer) => tail.add(decoder.write(bytes))).pipe(this.#destination);
  }

  /** Passes on the rest of an ended job's output. Children that it left behind can go on writing afterwards. */
  async finish(): Promise<void> {
    const { source, fd } = this;
    // Without back-pressure, a slow reader cannot keep the end of the output from the tail.
    source.unpipe(this.#destination);
    const tooMuch = new Promise<void>((resolve) => {
      let bytesRead = 0;
      source.resume().on('data', (bytes: Buffer) => {
        this.#destination.write(bytes);
        if ((bytesRead += bytes.length) > MAX_LINGER_BYTES) resolve();
      });
    });
    const tooLate = sleep(LINGER_MS, undefined, { ref: false }).then(() => nextTurn());
    await Promise.race([this.#sourceClosed, tooMuch, tooLate]);

    const startCopying = source.readable && process.platform !== 'win32' ? handOver(source, fd) : undefined;
    source.destroy();
    this.#destination.end();
    await this.#flushed;
    startCopying?.();
  }
}
